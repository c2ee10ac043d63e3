use crate::common::{Scratch, published, table};

/// How many published terms are quick, where not all are. `scripts/check-oeis` checks the rest.
const QUICK_TERMS: &[(&str, usize)] = &[
    ("A057983", 9),
    ("A057984", 9),
    ("A060751", 7),
    ("A060752", 7),
    ("A119485", 15),
    ("A119486", 6),
    ("A163783", 11),
    ("A163784", 10),
    ("A163785", 17),
    ("A163786", 19),
    ("A163787", 12),
    ("A163788", 9),
    ("A163789", 5),
    ("A163790", 8),
    ("A163791", 7),
    ("A163792", 9),
    ("A163793", 9),
    ("A163794", 7),
    ("A163795", 10),
    ("A163796", 8),
    ("A163797", 12),
    ("A163798", 5),
    ("A163799", 8),
    ("A163800", 13),
    ("A198791", 16),
    ("A208848", 22),
    ("A208849", 22),
    ("A343780", 16),
    ("A386305", 11),
    ("A386312", 9),
];

/// Each sequence's id and offset.
fn sequences() -> impl Iterator<Item = (&'static str, u64)> {
    let lines = include_str!("../../data/oeis.tsv").lines().filter(|line| line.starts_with('A'));
    lines.map(|line| (&line[..7], line.split('\t').nth(1).unwrap().parse().unwrap()))
}

fn b_file(offset: u64, terms: &[u64]) -> String {
    (offset..).zip(terms).map(|(index, term)| format!("{index} {term}\n")).collect()
}

#[test]
fn every_quick_published_term_is_reproduced() {
    for (id, offset) in sequences() {
        let mut terms = published(id);
        terms.truncate(QUICK_TERMS.iter().find(|quick| quick.0 == id).map_or(terms.len(), |q| q.1));
        let computed = table(&format!("oeis {id} --terms {}", terms.len()));
        assert_eq!(computed, b_file(offset, &terms), "{id}");
    }
}

#[test]
fn the_list_is_complete_and_its_commands_make_the_same_terms() {
    let (list, scratch) = (table("oeis --list"), Scratch::new());
    assert_eq!(list.lines().filter(|line| line.starts_with('A')).count(), sequences().count());
    for (id, offset) in sequences() {
        let mut lines = list.lines().skip_while(|line| !line.starts_with(id));
        assert!(lines.next().unwrap().ends_with(&format!("(offset {offset})")), "{id}");
        if let Some(command) = lines.next().filter(|line| line.starts_with(' ')) {
            let (made, terms) = (scratch.ok(&format!("{command} --limit 4")), published(id));
            let pile =
                terms.iter().fold("pile\n".to_owned(), |text, card| format!("{text}{card} "));
            let b_files = [b_file(offset, &terms[..4]), b_file(offset + 1, &terms[1..5])];
            assert!(b_files.contains(&made) || made.starts_with(&pile), "{id}");
        }
    }
}

#[test]
fn ids_are_read_in_any_usual_spelling() {
    for id in ["A054995", "a054995", "054995", "54995", "A54995"] {
        assert_eq!(table(&format!("oeis {id} --terms 2")), "1 1\n2 2\n");
    }
    for id in ["A000001", "fibonacci", "''"] {
        Scratch::new().fails(&format!("josephus oeis {id}"), 2, "--list");
    }
    Scratch::new().fails("josephus oeis A054995 --terms 0", 2, "--terms");
}

#[test]
fn a_finite_sequence_ends() {
    let scratch = Scratch::new();
    let whole = scratch.run("josephus oeis A059952 | tee b.txt");
    assert_eq!((whole.code, whole.stdout.lines().count(), whole.stderr.as_str()), (0, 52, ""));
    let more = scratch.run("josephus oeis A059952 --terms 60");
    assert_eq!((more.code, more.stdout), (0, whole.stdout));
    assert!(more.stderr.contains("only 52 terms"));
    let longer = "echo 53 1 >> b.txt; josephus oeis A059952 --verify b.txt";
    scratch.fails(longer, 1, "ends at index 52");
}

#[test]
fn sparse_lists_pass_64_bits() {
    let terms = table("oeis A081614 --terms 300");
    let n = terms.split_whitespace().last().unwrap();
    assert!(n.len() > 40);
    assert_eq!(table(&format!("survivor -n {n} -p 3 --format list")), "1\n");
}

#[test]
fn time_runs_out_even_in_the_middle_of_a_slow_term() {
    let scratch = Scratch::new();
    let finished = scratch.run("timeout 60 josephus oeis A343780");
    assert_eq!(finished.code, 0);
    assert!(finished.stdout.starts_with("1 2\n") && finished.stderr.contains("--terms"));
    scratch.fails("josephus oeis A343780 --terms 99 --seconds 0.1", 3, "of 99 terms");
    scratch.fails("echo 99 1 | josephus oeis A343780 --verify - --seconds 0.1", 3, "index 99");
    assert_eq!(scratch.ok("josephus oeis A006257 --terms 1e15 | head -1"), "0 0\n");
}

#[test]
fn b_files_are_read_as_they_are_found() {
    let (scratch, text) = (Scratch::new(), b_file(1, &published("A187788")[..20]));
    let mut files = super::resaved(&text);
    files.extend(
        ["\t", "   ", ",", "; ", "\u{A0}", ":", ": ", " : "]
            .map(|gap| text.replace(' ', gap).into_bytes()),
    );
    files.push(format!("Least steps\nn a(n)\n{}", text.replace('\n', " # checked\n")).into_bytes());
    files.push(format!("```\n{text}```\n").into_bytes());
    files.push(format!("Table of n, a(n) for n = 1..20\n{text}").into_bytes());
    let cells = |line: &str| format!("| {} |\n", line.replace(' ', " | "));
    let rows: String = text.lines().map(cells).collect();
    files.push(format!("| n | p |\n|:-:|--|\n{rows}").into_bytes());
    let swap = |line: &str| line.split(' ').rev().collect::<Vec<_>>().join(";") + "\n";
    let swapped: String = text.lines().map(|line| format!("seen;{}", swap(line))).collect();
    files.insert(0, format!("Remarks;A(n);N\n{swapped}").into_bytes());
    for file in files {
        scratch.write("b.txt", file);
        let verdict = scratch.ok("josephus oeis A187788 --verify b.txt");
        assert_eq!(verdict, "20 terms agree with A187788, from index 1 to 20\n");
    }
    scratch.write("b.txt", &text);
    let verdict = scratch.ok("tail -n +4 b.txt | josephus oeis A187788 --verify - --terms 2");
    assert_eq!(
        verdict,
        "2 terms agree with A187788, from index 4 to 5; the sequence starts at 1\n"
    );
}

#[test]
fn a_wrong_b_file_gets_its_first_fault_and_the_cause() {
    let scratch = Scratch::new();
    let fails = |id: &str, text: &str, code: i32, words: &str| {
        scratch.write("b.txt", text);
        scratch.fails(&format!("josephus oeis {id} --verify b.txt"), code, words);
    };
    let id = "A187788";
    fails(
        id,
        "# c\n1 2\n2 5\n3 9\n4 0\n",
        1,
        "line 4: index 3 differs: the file has 9, and A187788 has 2\n",
    );
    fails(id, "1 2\n2 \u{2212}5\n", 1, "the file has -5");
    fails(id, "1 2\n3 2\n", 1, "index 3 follows 1");
    fails(id, &b_file(0, &published(id)), 1, "add 1 to every index");
    fails(id, &b_file(2, &published(id)), 1, "subtract 1 from every index");
    // Here the first term agrees by chance.
    fails("A007495", &b_file(2, &published("A007495")), 1, "subtract 1 from every index");
    fails(id, "1 2\n2 5 7\n", 2, "line 2");
    fails(id, "#DIV/0! 2\n2 5\n", 2, "line 1: `#DIV/0!` is not a number");
    fails(id, "# only this\n", 2, "no terms");
    fails(id, "1 5.94631E+11\n", 2, "spreadsheet");
    fails(id, "9223372036854775807 1\n", 3, "too far");
    fails(id, "-9223372036854775808 1\n-9223372036854775807 1\n", 1, "starts at index 1");

    let terms = table("oeis A081614 --terms 90");
    let (index, term) = terms.lines().last().unwrap().split_once(' ').unwrap();
    let rounded = format!("{index} {:0<1$}", &term[..15], term.len());
    fails("A081614", &rounded, 1, "15 digits");
}

#[test]
fn an_extra_first_row_is_noticed() {
    let scratch = Scratch::new();
    let verify = |flags: &str| {
        scratch.ok(&format!("josephus least-step -n 1..30 --format bfile {flags} > b.txt"));
        let finished = scratch.run("josephus oeis A187788 --verify b.txt");
        assert_eq!(finished.code, 1);
        finished.stderr
    };
    assert!(verify("").ends_with("so remove it and subtract 1 from every index\n"));
    assert!(verify("--offset 0").ends_with("so remove it\n"));

    // A first term that is merely wrong is not an extra row.
    scratch.write("b.txt", "1 7\n2 5\n3 2\n4 4\n");
    scratch.fails("josephus oeis A187788 --verify b.txt", 1, "and A187788 has 2\n");
}

#[test]
fn the_first_term_too_long_for_the_oeis_is_named() {
    let scratch = Scratch::new();
    let made = scratch.run("josephus oeis A081614 --terms 4000 | tee b.txt");
    let mut rows = made.stdout.lines().map(|line| line.split_once(' ').unwrap());
    let (index, term) = rows.find(|(_, term)| term.len() > 1000).unwrap();
    assert_eq!((made.code, term.len(), made.stdout.lines().count()), (0, 1001, 4000));
    assert!(made.stderr.starts_with(&format!("the term at index {index} has over 1000 digits")));
    assert_eq!(made.stderr.lines().count(), 1);

    let verified = scratch.run("josephus oeis A081614 --verify b.txt");
    assert_eq!((verified.code, verified.stderr), (0, made.stderr));
    let allowed =
        scratch.run(&format!("sed '/^{index} /,$d' b.txt | josephus oeis A081614 --verify -"));
    assert_eq!((allowed.code, allowed.stderr.as_str()), (0, ""));
}

fn shipped(name: &str) -> String {
    std::fs::read_to_string(format!("{}/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn the_shipped_b_files_begin_with_all_the_published_terms() {
    let groups = ["198791", "208849", "343780"].map(|number| ("groups", number));
    let sizes = ["385328", "385513", "386305", "386312"].map(|number| ("sizes", number));
    for (folder, number) in groups.into_iter().chain(sizes) {
        let (id, offset) = sequences().find(|(id, _)| id.ends_with(number)).unwrap();
        let file = shipped(&format!("{folder}/b{number}.txt"));
        assert!(file.starts_with(&b_file(offset, &published(id))), "{id}");
    }
}

#[test]
fn the_shipped_single_cycles_are_the_published_ones() {
    let decks = shipped("single-cycle/p3-20-to-1e6.csv");
    for p in 3..=20 {
        let sizes = decks.lines().filter_map(|row| row.strip_suffix(&format!(",{p}")));
        let sizes: Vec<u64> = sizes.map(|n| n.parse().unwrap()).collect();
        let mut terms = published(&format!("A{}", 163_780 + p));
        terms.retain(|&n| n <= 1_000_000);
        assert_eq!(sizes, terms, "p = {p}");
    }
}

#[test]
fn the_shipped_counts_of_sets_give_the_published_circles() {
    let counts = shipped("groups/b208849.txt");
    let counts = counts.lines().map(|line| line.split_once(' ').unwrap().1.parse::<u64>().unwrap());
    let (full, short): (Vec<_>, _) =
        (0..).zip(counts).skip(1).partition(|&(n, sets)| sets == 1 << n);
    for (id, circles) in [("A119485", full), ("A119486", short)] {
        let sizes: Vec<u64> = circles.into_iter().map(|(n, _)| n).collect();
        assert!(sizes.starts_with(&published(id)), "{id}");
    }
}

#[test]
fn slow_terms_stop_in_silence_when_the_reader_leaves() {
    let finished = Scratch::new().run("josephus oeis A343780 --terms 99 | head -1");
    assert_eq!((finished.code, finished.stderr.as_str()), (0, ""));
    assert_eq!(finished.stdout.lines().count(), 1);
}
