//! `--held` in files, shards, verdicts and pictures.

use crate::common::Scratch;

const HELD: &str = "--held 7,-3,2..40:5,-10^30";

#[test]
fn shards_merge_and_the_table_verifies() {
    for job in [
        "survivor -n 1..90 -p 1..3 --start n",
        "eliminate -n 1..40 -p 5",
        "sizes -n 1..200 --seat 1..9",
        "shuffle -n 1..60",
        "steps -n 30 -p 1..900 --seat all",
        "least-step -n 1..20 --seat all",
    ] {
        let scratch = Scratch::new();
        scratch.merges(&format!("{job} {HELD}"), 3);
        scratch.ok("josephus verify merged.csv");
        let report = scratch.ok("josephus verify merged.csv --sample 20");
        assert!(!report.contains("assumed"), "{job}: {report}");
    }
}

#[test]
fn verify_tells_one_list_from_another() {
    let scratch = Scratch::new();
    for job in ["survivor -n 1..30", "least-step -n 2..12"] {
        scratch.ok(&format!("josephus {job} --held 2,5,-1 > t.csv"));
        let verify = format!("josephus verify t.csv --sample 99 --job '{job} --held");
        assert!(scratch.ok(&format!("{verify} 2,5,-1'")).contains("agree"));
        scratch.fails(&format!("{verify} 2,-1,5'"), 1, "t.csv, line");
    }
}

#[test]
fn a_file_keeps_its_order_and_its_repeats() {
    let scratch = Scratch::new();
    scratch.write("held.csv", "count\r\n3\r\n1\r\n7\r\n2\r\n4\r\n-8\r\n4\r\n");
    let order = |list| scratch.ok(&format!("josephus eliminate -n 9 -p 20 --held {list}"));
    assert_eq!(order("@held.csv"), order("3,1,7,2,4,-8,4"));
    scratch.write("zero.txt", "3 1 0");
    scratch.fails("josephus survivor -n 9 --held @zero.txt", 2, "seat 3 holds 0");
}

#[test]
fn check_proves_a_counterexample_from_one_lap_of_steps() {
    // Whoever else leaves first holds a count that takes seat 1 next.
    let check = "josephus check always-possible -n 3 --held 1,-1,1";
    Scratch::new().fails(check, 1, "period 3 from p = 1 on");
}

#[test]
fn a_drawing_names_the_counts() {
    let svg = Scratch::new().ok("josephus draw circle -n 6 -p 4 --held 2,5,-1 -o c.svg; cat c.svg");
    assert!(svg.contains("first count 4, holding 2,5,-1"), "{svg}");
}
