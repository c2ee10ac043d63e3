//! `--keep` and `impossible`, from the command line.

use crate::common::{Scratch, published, table};

fn list(arguments: &str) -> Vec<u64> {
    let line = table(&format!("{arguments} --format list"));
    line.trim().split(", ").map(|term| term.parse().unwrap()).collect()
}

#[test]
fn least_steps_match_the_published_terms() {
    assert_eq!(list("least-step -n 2..32:2 --keep 2..n:2"), published("A198791")[..16]);
    assert_eq!(list("least-step -n 2..54:2 --keep 1..n/2"), published("A343780"));
    for algorithm in ["naive", "backtrack", "backward", "join"] {
        let terms = list(&format!("least-step -n 2..18:2 --keep 2..n:2 --algorithm {algorithm}"));
        assert_eq!(terms, published("A198791")[..9], "{algorithm}");
    }
}

#[test]
fn counts_match_the_published_terms() {
    assert_eq!(list("impossible -n 1..20 --count"), published("A208849")[1..=20]);
    assert_eq!(table("impossible -n 9 --count --format bfile"), "9 509\n");
}

#[test]
fn impossible_sets_come_by_size_and_then_in_dictionary_order() {
    assert_eq!(table("impossible -n 1..9"), "n,keep\n9,1 2 5 8 9\n9,2 3 4 5 8\n9,2 5 6 7 8\n");
    let rows = table("impossible -n 18 --columns keep --no-header");
    let seats = |row: &str| row.split(' ').map(|seat| seat.parse().unwrap()).collect();
    let sets: Vec<Vec<u64>> = rows.lines().map(seats).collect();
    assert_eq!(sets.len(), 54);
    assert!(sets.is_sorted_by_key(|set| (set.len(), set)));
}

#[test]
fn one_set_is_found_or_the_circle_is_undecided() {
    let scratch = Scratch::new();
    let job = "josephus impossible -n 7,9,36,39,40,68 --any --effort 1";
    scratch.fails(&format!("{job} --double-check -o t.csv"), 0, "in 1 of 6 circles");
    assert!(
        scratch.read("t.csv").starts_with("n,verdict,leave,keep\n7,undecided,,\n9,impossible,")
    );
    assert!(scratch.ok("josephus verify t.csv").contains("none is missing"));
    assert!(scratch.ok("josephus verify t.csv --sample 9").contains("1 undecided rows"));
    scratch.ok(&format!("{job} --shard 1/2 -o s1.csv && {job} --shard 2/2 -o s2.csv"));
    scratch.fails("josephus merge s1.csv s2.csv -o merged.csv", 0, "in 1 of 6 circles");
    assert_eq!(scratch.read("merged.csv"), scratch.read("t.csv"));
    scratch.ok("josephus impossible -n 10^18-1 --any --columns n,leave > huge.csv");
    assert!(scratch.ok("josephus verify huge.csv").contains("1 of 1 rows"));
}

#[test]
fn verify_refuses_a_wrong_impossible_set() {
    let scratch = Scratch::new();
    for (row, code, words) in [
        ("9,impossible,7 6 4 3,1 2 5 8 9", 0, ""),
        ("9,impossible,1 2 3 4,5 6 7 8 9", 1, "some step"),
        ("9,impossible,3 4 6 7,1 2 5 8", 1, "keep"),
        ("9,impossible,,", 1, "verdict"),
        ("9,undecided,,1 2", 1, "keep"),
        ("9,impossible,3 4 6 10,1 2 5 8 9", 2, "seats in 1..9"),
    ] {
        scratch.write("t.csv", format!("n,verdict,leave,keep\n{row}\n"));
        let verify = "josephus verify t.csv --job 'impossible -n 9 --any' --sample 1";
        scratch.fails(verify, code, words);
    }
}

#[test]
fn steps_come_in_order_whatever_the_threads() {
    let command =
        "steps -n 8..11 --keep 1,3,n --first-out 2 -p 1..3000:7,5..4000:10,10^30..10^30+500";
    let expected = table(&format!("{command} --algorithm naive --threads 1"));
    assert!(expected.lines().count() > 20);
    assert_eq!(table(&format!("{command} --threads 3 --double-check")), expected);
    assert_eq!(list("steps -n 41 --keep 16,31 --first 1"), [3]);
    assert_eq!(list("steps -n 3 --keep all --limit 3"), [1, 2, 3]);
}

#[test]
fn circles_too_small_for_the_group_are_skipped() {
    assert_eq!(list("least-step -n 1..6 --keep 2,5 --columns n"), [5, 6]);
    assert_eq!(list("least-step -n 1..5 --keep 4.. --columns n"), [4, 5]);
    assert_eq!(list("least-step -n 1.. --keep 9000 -p 1 --limit 1 --columns n"), [9000]);
    assert_eq!(table("least-step -n 1..3 --keep 2 --format bfile"), "2 1\n3 3\n");
}

#[test]
fn check_keeps_its_three_verdicts_apart() {
    let scratch = Scratch::new();
    let check = |flags: &str| format!("josephus check always-possible {flags}");
    scratch.fails(&check("-n 10,11 --keep 1,2,5,8,9"), 0, "holds");
    scratch.fails(&check("-n 9..11 --keep 1,2,5,8,9"), 1, "counterexample: for n = 9");
    scratch.fails(&check("-n 10 --keep 2..n:2 -p 2..:2"), 1, "a second search agrees");
    scratch.fails(&check("-n 10 --keep 2,3 --first-out 3"), 1, "counterexample");
    scratch.fails(&check("-n 10 --keep 2..n:2 -p 1..86"), 3, "undecided");
    assert_eq!(table("least-step -n 9 --keep 1,2,5,8,9"), "n,keep,p\n9,1 2 5 8 9,\n");
    assert_eq!(table("steps -n 9 --keep 1,2,5,8,9"), "n,keep,p\n");
}

#[test]
fn bad_jobs_are_refused_with_their_cause() {
    let scratch = Scratch::new();
    for (arguments, code, words) in [
        ("least-step -n 1..4 --keep 5", 2, "--keep"),
        ("least-step -n 1.. --keep n+1", 2, "--keep"),
        ("steps -n 5..6 --keep 1,2", 2, "--first"),
        ("least-step -n 200 --keep 1,2 --algorithm join", 2, "128"),
        ("least-step -n 9 --keep 1,2 --algorithm sweep", 2, "backtrack"),
        ("steps -n 9 --keep 1,2 -p 1..99 --shard 1/2 -o part", 2, "--shard"),
        ("least-step -n 10^30 --keep 1,2", 3, "too large"),
        ("impossible -n 9.. --shard 1/2 -o part", 2, "--shard"),
        ("impossible -n 30 --algorithm naive", 2, "cover"),
        ("impossible -n 1..10^30", 3, "46"),
        ("impossible -n 9 --any --count", 2, "--count"),
        ("impossible -n 9 --effort 5", 2, "--any"),
        ("impossible -n 9 --any --effort 0", 2, "--effort"),
        ("impossible -n 9 --any --algorithm cover", 2, "--any"),
        ("impossible -n 9.. --any --shard 1/2 -o part", 2, "--shard"),
        ("impossible -n 9,10^7 --any", 3, "--columns n,verdict,leave"),
        ("impossible -n 10^30 --any --columns n,leave", 3, "10^18"),
    ] {
        scratch.fails(&format!("josephus {arguments}"), code, words);
    }
}

#[test]
fn no_circle_that_holds_the_group_is_passed_over() {
    let sizes = |flags: &str| table(&format!("least-step {flags} --columns n --format list"));
    assert_eq!(sizes("-n 1..12000 --keep 'n%5000*n+1'"), "5000, 10000\n");
    assert_eq!(sizes("-n 1.. --keep 1..4-n"), "2, 3\n");
}
