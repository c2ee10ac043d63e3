//! `steps`, `least-step` and `check` under other rules.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::common::{Scratch, table};

#[test]
fn a_rule_that_is_the_plain_step_takes_its_methods() {
    for (seats, algorithm) in [("--seat all", "leap"), ("--keep 1,n", "backtrack")] {
        let plain = format!("least-step -n 2..12 {seats} --algorithm {algorithm}");
        for rule in ["--rule p", "--lives 1"] {
            assert_eq!(table(&format!("{plain} {rule}")), table(&plain));
        }
    }
}

#[test]
fn a_start_in_n_is_the_start_of_each_circle() {
    for seats in ["--seat all", "--keep 2,n"] {
        for flag in ["--start", "--first-out"] {
            let rows = |n: &str, seat: &str| {
                table(&format!("least-step -n {n} {seats} {flag} {seat} --no-header"))
            };
            let each = (4..=9).map(|n| rows(&n.to_string(), &(n - 3).to_string()));
            assert_eq!(rows("1..9", "n-3"), each.collect::<String>());
        }
    }
}

#[test]
fn the_verdict_says_what_was_shown() {
    let scratch = Scratch::new();
    for (job, code, words) in [
        (
            "-n 2..9 --rule p+turn",
            0,
            "under --rule: 8 cases, each step confirmed by a second algorithm; nothing is shown",
        ),
        (
            "-n 6 --seat 6 --rule '6*p'",
            1,
            "no step of -p 1.. leaves seat 6 last of 6, as the counts have period 10 from p = 1 on",
        ),
        (
            "-n 6 --seat 6 --rule '6*p' -p 1..9",
            3,
            "undecided within -p 1..9: none of those steps leaves seat 6",
        ),
        // There is no step here either, but the form does not prove it.
        ("-n 6 --seat 6 --rule '6*prime(p)' -p 1..999", 3, "a later step may do so, or none"),
        ("-n 4 --keep 2,4 --rule '4*p'", 1, "leaves the seats 2,4 last of 4"),
        ("-n 5 --keep 1,n --line --first-out n", 1, "as seat 5 leaves first"),
    ] {
        scratch.fails(&format!("josephus check always-possible {job}"), code, words);
    }
}

#[test]
fn a_search_that_may_never_end_says_so_after_its_rows() {
    let scratch = Scratch::new();
    scratch.write("in.csv", "n\n2\n3\n");
    for sizes in ["-n 2..4", "--input in.csv"] {
        let script =
            format!("exec josephus least-step {sizes} --seat n --rule '3*(p//2+1)' --quiet 2>&1");
        let mut child = scratch.command(&script).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().take(3);
        let lines = Vec::from_iter(lines.map(Result::unwrap));
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(lines[..2], ["n,seat,p", "2,2,1"]);
        for words in
            ["seat 3 last of n = 3", "none from p = 1 to", "may be no such step", "-p 1..N"]
        {
            assert!(lines[2].contains(words), "{}", lines[2]);
        }
    }
}

#[test]
fn shards_merge_into_the_table_and_it_verifies() {
    for job in [
        "least-step -n 1..30 --rule 'p+turn^2' -p 1..500",
        "least-step -n 1..2 --seat all --rule '2*p'",
        "check always-possible -n 9 --seat all --lives 3 -p 1..400",
        "steps -n 12 --line -p 1..300",
        "steps -n 6..9 --keep 1,3,n --rule p+last --first 2 -p 1..900",
        "least-step -n 1..40 --first-out n-2",
    ] {
        let scratch = Scratch::new();
        scratch.merges(job, 3);
        assert!(scratch.ok("josephus verify merged.csv").contains("none is missing"), "{job}");
    }
}

#[test]
fn a_failure_that_a_shard_meets_ends_the_merge() {
    let scratch = Scratch::new();
    let job = "least-step -n 2 --seat all --rule '2*p-4'";
    scratch.ok(&format!("for i in 1 2 3; do josephus {job} --shard $i/3 -o s$i.csv || exit; done"));
    for script in [format!("josephus {job}"), "josephus merge s?.csv -o t.csv".to_owned()] {
        scratch.fails(&script, 2, "p = 2: the count is 0");
    }
}

#[test]
fn rows_from_a_file_take_a_rule() {
    let script = "printf 'n,seat\\n3,3\\n3,1\\n' | josephus least-step --input - --rule '3*p'";
    assert_eq!(Scratch::new().ok(script), "n,seat,p\n3,3,\n3,1,2\n");
}
