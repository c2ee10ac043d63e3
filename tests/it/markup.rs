//! `--format markdown` and `--format latex`.

use crate::common::{Scratch, table};

const CYCLES: &str = "shuffle -n 3,4 -p 2 --columns n,fixed_points,pile";

#[test]
fn numbers_are_aligned_right_and_names_stay_text() {
    let piles = table("shuffle -n 3,4 -p 2 --columns fixed_points,pile --no-header");
    let rows = |start: &str, between: &str, end: &str| -> String {
        let row = |(n, line): (u8, &str)| format!("{n},{line}").replace(',', between);
        (3..).zip(piles.lines()).map(|line| format!("{start}{}{end}\n", row(line))).collect()
    };
    let (markdown, latex) = (rows("| ", " | ", " |"), rows("", " & ", " \\\\"));
    assert_eq!(
        table(&format!("{CYCLES} --format markdown")),
        format!("| n | fixed\\_points | pile |\n| --: | --: | :-- |\n{markdown}")
    );
    assert_eq!(table(&format!("{CYCLES} --format markdown --no-header")), markdown);
    let tabular = |body: &str| format!("\\begin{{tabular}}{{rrl}}\n{body}\\end{{tabular}}\n");
    assert_eq!(
        table(&format!("{CYCLES} --format latex")),
        tabular(&format!("n & fixed\\_points & pile \\\\\n\\hline\n{latex}"))
    );
    assert_eq!(table(&format!("{CYCLES} --format latex --no-header")), tabular(&latex));
}

#[test]
fn a_tabular_is_closed_however_the_table_ends() {
    for (flags, code, rows) in [
        ("--limit 2", 0, "1 \\\\\n2 \\\\\n"),
        ("--assert 'n < 2'", 1, "1 \\\\\n2 \\\\\n"),
        ("--where '1/(3-n) >= 0'", 2, "1 \\\\\n2 \\\\\n"),
        ("--where 'n > 9'", 0, ""),
    ] {
        let job =
            format!("josephus survivor -n 1..9 --columns n --format latex --no-header {flags}");
        let finished = Scratch::new().run(&job);
        assert_eq!(finished.code, code, "{flags}");
        assert_eq!(finished.stdout, format!("\\begin{{tabular}}{{r}}\n{rows}\\end{{tabular}}\n"));
    }
}

#[test]
fn shards_merge_to_the_same_bytes() {
    for format in ["markdown", "latex"] {
        for flags in ["", "--no-header", "--records survivor --limit 9", "--assert 'n < 50'"] {
            Scratch::new().merges(&format!("survivor -n 1..99 -p 3 --format {format} {flags}"), 3);
        }
    }
}

#[test]
fn stored_tables_are_verified() {
    for format in ["markdown", "latex", "markdown --no-header"] {
        let (scratch, job) = (Scratch::new(), format!("shuffle -n 1..30 -p 3 --format {format}"));
        let by_job = format!("josephus verify copy --job '{job}'");
        assert!(scratch.ok(&format!("josephus {job} -o t; josephus verify t")).contains("30 rows"));
        assert!(scratch.ok(&format!("cp t copy; {by_job}")).contains("missing"));
        if format == "markdown" {
            let report = scratch.ok("josephus verify copy");
            assert!(report.contains("30 of 30") && !report.contains("fixed"), "{report}");
        }
        scratch.ok("sed -i '9s/ 3 / 4 /' t copy");
        scratch.fails("josephus verify t", 1, "line 9");
        scratch.fails(&by_job, 1, "line 9");
    }
}

#[test]
fn empty_fields_are_read_back_from_markdown() {
    let (scratch, job) =
        (Scratch::new(), "least-step -n 1..9 -p 1..3 --columns p --format markdown");
    assert!(scratch.ok(&format!("josephus {job} | tee t")).contains("|  |\n"));
    assert!(scratch.ok(&format!("josephus verify t --job '{job}'")).contains("all 9 rows"));
}
