//! The order of leaving under every rule: its table, its picture, and `verify`.

use crate::common::Scratch;

const RULES: [&str; 7] = [
    "--counts 3,3,-3,-3",
    "--rule 'prime(turn)' --start n//2+1",
    "-p 2,5 --rule 'p+left%3' --first-out n",
    "-p 2,5 --rule 'p+last+before'",
    "-p 3,10^30 --line --start n",
    "-p 4,10^30 --lives 9",
    "-p 6 --lives 20 --line --first-out n//2+1",
];

#[test]
fn every_selection_and_algorithm_gives_the_literal_rows() {
    let scratch = Scratch::new();
    for rule in RULES {
        for selection in ["", "--by-seat", "--last 2", "--seat 1,n", "--turn n//2+1"] {
            let job = format!("josephus eliminate -n 200,1..40 {rule} {selection}");
            let literal = scratch.ok(&format!("{job} --algorithm naive"));
            for flags in ["", "--double-check", "--algorithm tree"] {
                assert_eq!(scratch.ok(&format!("{job} {flags}")), literal, "{job} {flags}");
            }
        }
    }
}

#[test]
fn shards_merge_and_the_table_verifies() {
    for rule in RULES {
        let scratch = Scratch::new();
        scratch.merges(&format!("eliminate -n 1..60 {rule}"), 3);
        assert!(scratch.ok("josephus verify merged.csv").contains("none is missing"));
        let report = scratch.ok("josephus verify merged.csv --sample 20");
        assert!(report.contains("20 of") && !report.contains("assumed"), "{report}");
    }
}

#[test]
fn verify_holds_a_bare_table_to_the_rule_of_its_job() {
    let scratch = Scratch::new();
    for job in ["eliminate -n 9 -p 3", "least-step -n 2..12"] {
        scratch.ok(&format!("josephus {job} --lives 2 > t.csv"));
        let verify = format!("josephus verify t.csv --sample 99 --job '{job}");
        assert!(scratch.ok(&format!("{verify} --lives 2'")).contains("all agree"));
        scratch.fails(&format!("{verify} --line'"), 1, "t.csv, line");
    }
}

#[test]
fn the_rows_of_a_file_take_the_rule() {
    let scratch = Scratch::new();
    scratch.write("in.csv", "n,p\n7,2\n3,3\n");
    let rows = scratch.ok("josephus eliminate --input in.csv --line --last 1 --columns seat");
    assert_eq!(rows, "seat\n3\n1\n");
}

#[test]
fn a_failing_turn_ends_the_rows_and_spares_those_that_do_not_need_it() {
    let scratch = Scratch::new();
    for (n, rule) in [(9, "4-turn"), (9, "4-turn+0*last"), (300_000, "4-turn+0*last")] {
        for algorithm in ["auto", "naive", "fenwick", "tree"] {
            let job = format!(
                "josephus eliminate -n {n} --rule {rule} --algorithm {algorithm} --columns turn,seat --no-header"
            );
            let failures =
                [("", "1,3\n2,5\n3,6\n"), ("--seat 3,5,7", "1,3\n2,5\n"), ("--last 1", "")];
            for (selection, rows) in failures {
                let finished = scratch.run(&format!("{job} {selection}"));
                assert_eq!((finished.code, &*finished.stdout), (2, rows), "{job} {selection}");
                assert!(finished.stderr.contains("turn 4"), "{}", finished.stderr);
            }
            for selection in ["--turn 2,3", "--seat 5,6"] {
                assert_eq!(scratch.ok(&format!("{job} {selection}")), "2,5\n3,6\n");
            }
        }
    }
}

#[test]
fn lives_past_counting_are_taken_in_rounds_or_refused() {
    let (scratch, job) = (Scratch::new(), "josephus eliminate -n 1000 -p 7 --lives 1e18");
    // Each round takes a life from everyone, so the last round begins as the plain count does.
    let first = scratch.ok(&format!("{job} --double-check --turn 1 --format list"));
    assert_eq!(first, "7\n");
    scratch.fails(&format!("{job} --algorithm naive"), 3, "years");
    scratch.fails(&format!("{job} --algorithm trace"), 2, "trace needs counts that");
}

#[test]
fn a_drawing_names_its_rule_and_a_line_is_straight() {
    let scratch = Scratch::new();
    let drawn = |flags: &str| {
        scratch.ok(&format!("josephus draw circle -n 7 {flags} -o c.svg"));
        scratch.read("c.svg")
    };
    let captions = [
        ("--counts 3,-3", "A circle of 7, counting 3,-3"),
        (
            "--rule p+last -p 3 --start n-1",
            "A circle of 7, counting p+last with p = 3, from seat 6",
        ),
        ("--rule 'prime(turn)'", "A circle of 7, counting prime(turn)"),
        ("--lives 3 --line", "A line of 7, step 2, 3 lives each"),
    ];
    for (flags, caption) in captions {
        assert!(drawn(flags).contains(caption), "{flags}");
    }
    let svg = drawn("--line");
    let heights = svg.split("<circle ").skip(1).map(|disc| disc.split('"').nth(3).unwrap());
    assert_eq!(Vec::from_iter(heights), ["4000"; 7]);
    assert!(svg.contains("Seat 3 survives"));
    scratch.fails("josephus draw circle -n 7 --rule turn-3 -o c.svg", 2, "turn 3");
}
