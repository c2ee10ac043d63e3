//! `sizes` under formulas, backward counts, lives and lines, against the literal simulation.

use josephus::tables::{Settings, Table};
use proptest::prelude::*;
use proptest::sample::select;

use crate::common::{Scratch, seeded, table};

/// The rows of a job whose words have no spaces in them, and its error.
fn outcome(job: &str) -> (String, Option<String>) {
    let mut text = Vec::new();
    let table = Table::from_words(&Vec::from_iter(job.split_whitespace())).unwrap();
    let outcome = table.no_header(true).write_to(&mut text, &Settings::new().threads(2));
    (String::from_utf8(text).unwrap(), outcome.err().map(|error| error.to_string()))
}

/// Counts that are small, huge, backward, 0 or without a value, and that change on some turn.
fn rule_in_turn() -> impl Strategy<Value = String> {
    let count = select(vec![
        "1",
        "3",
        "turn%2+1",
        "turn*turn%7+1",
        "letters(turn)+1",
        "turn+p",
        "prime(turn)",
        "turn^3",
        "2^turn",
        "2^52+turn%3-1",
        "0-3^turn",
        "(-1)^turn*(turn%5+1)",
        "70-turn",
        "1+9//(90-turn)^2",
    ]);
    (count.clone(), count, 1..100).prop_map(|(a, b, turn)| format!("if(turn<{turn},{a},{b})"))
}

fn seats() -> impl Strategy<Value = &'static str> {
    select(vec![
        "1",
        "1,n",
        "n,n-1,2,1..3",
        "(n+1)//2,isqrt(n)",
        "60-n..70-n:3",
        "all",
        "2..n:2",
        "1..30,n-30..n",
        "1,9//(100-n)",
    ])
}

fn start() -> impl Strategy<Value = &'static str> {
    select(vec![
        "",
        "",
        "--start 4",
        "--first-out 1",
        "--first-out 7",
        "--start n",
        "--first-out=n%9",
        "--start=1+5//(80-n)^2",
    ])
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn following_and_tracing_are_the_simulation(
        rule in rule_in_turn(), seats in seats(), start in start(),
        least in 1..30, stride in 1..3, first in proptest::option::of(1..9),
    ) {
        let steps = if rule.contains("+p") { "-p 1..3" } else { "" };
        let first = first.map_or(String::new(), |first| format!("--first {first}"));
        let sizes = format!("-n {least}..120:{stride},300");
        let job = format!("sizes --rule={rule} {steps} {sizes} --seat={seats} {start} {first}");
        let literal = outcome(&format!("{job} --algorithm naive"));
        for name in ["auto", "follow", "trace"] {
            prop_assert_eq!(&outcome(&format!("{job} --algorithm {name}")), &literal, "{}", name);
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_other_rule_and_its_double_check_are_the_simulation(
        rule in select(vec![
            "--rule p+1", "--rule n+p", "--rule p+turn", "--rule left//2+p", "--rule p+9//(40-left)^2",
            "--rule left*turn%5-9*p", "--rule last+p", "--rule before%3-p", "--lives 3", "--line",
            "--line --lives 2", "--lives 1",
        ]),
        seats in seats(), start in start(), least in 1..30,
    ) {
        let job = format!("sizes {rule} -p 1..3 -n {least}..110 --seat={seats} {start}");
        let literal = outcome(&format!("{job} --algorithm naive"));
        for way in ["", "--algorithm simulation", "--double-check"] {
            let (rows, error) = outcome(&format!("{job} {way}"));
            prop_assert_eq!(&error, &literal.1, "{}", way);
            prop_assert_eq!(&rows, &literal.0, "{}", way);
        }
    }
}

#[test]
fn a_search_ends_with_the_last_circle_that_holds_its_start() {
    let job = "sizes --counts 3,-3,2 --start 9-n --seat all --columns n --format list";
    assert_eq!(table(job), "5, 6, 7, 8\n");
}

#[test]
fn long_searches_agree_with_a_second_method() {
    let spelled = "sizes --rule 'letters(turn)+1' --format list";
    assert_eq!(table(&format!("{spelled} --seat n -n 1..3200")), {
        "1, 6, 7, 105, 181, 215, 821, 1907, 3176\n"
    });
    assert_eq!(table(&format!("{spelled} -n 329400..329430 --double-check")), "329414\n");
    assert_eq!(table("sizes --counts 2.. -n 1000..1300 --double-check --format list"), {
        "1262\n"
    });
}

#[test]
fn each_rule_gets_the_method_that_suits_it() {
    for (flags, method) in [
        ("--rule 'letters(turn)+1' --seat 1..n/2", "follow"),
        ("--rule 'letters(turn)+1' -n 1e9", "jump"),
        ("--rule turn+1 --seat 1,n", "forecast"),
        ("--counts 2.. --seat 1..20", "forecast"),
        ("--counts 2.. -n 1e10..", "jump"),
        ("--pattern UDD", "laps"),
        ("--pattern UDD --seat 1..n/2", "jump"),
        ("--rule p+1 -p 2", "laps"),
        ("--rule last+1", "simulation"),
    ] {
        let plan = table(&format!("sizes {flags} --dry-run"));
        assert!(plan.contains(&format!("algorithm  {method}\n")), "{plan}");
    }
}

#[test]
fn the_sums_keep_to_the_memory_allowed() {
    let (scratch, job) = (Scratch::new(), "josephus sizes --rule 'turn*turn%7+1'");
    scratch.fails(&format!("{job} -n 1..1e9 --memory 100M"), 3, "--memory");
    scratch.fails(&format!("{job} -n 1,3e6.. --memory 5M"), 3, "counts needs");
    scratch.fails(&format!("{job} -n 1e30.. --algorithm follow"), 3, "year");
}

#[test]
fn shards_of_a_followed_search_merge() {
    let scratch = Scratch::new();
    scratch.merges("sizes --rule 'letters(turn)+1' --seat 1,n -n 1..4000", 3);
    scratch.ok("josephus verify merged.csv");
}
