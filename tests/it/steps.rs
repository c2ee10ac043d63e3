//! `steps`, `least-step` and `check always-possible`, as a user runs them.

use crate::common::{Scratch, published, table};

/// The last column of a table.
fn last_column(arguments: &str) -> Vec<u64> {
    let list = table(&format!("{arguments} --format list"));
    list.trim().split(", ").map(|term| term.parse().unwrap()).collect()
}

#[test]
fn least_steps_are_the_published_ones() {
    let terms = published("A187788");
    for algorithm in ["auto", "naive", "follow", "recurrence", "jump", "reciprocal", "sweep"] {
        let arguments = format!("least-step -n 2..{} --algorithm {algorithm}", terms.len() + 1);
        assert_eq!(last_column(&arguments), terms, "{algorithm}");
    }
}

#[test]
fn every_seat_has_the_published_step() {
    let triangle = published("A321781");
    assert!(last_column("least-step -n 2..13 --seat all -p 2..").starts_with(&triangle[1..]));

    let hardest = published("A396910");
    let mut steps =
        last_column(&format!("least-step -n 1..{} --seat all", hardest.len())).into_iter();
    let found: Vec<_> = (1..=hardest.len()).filter_map(|n| steps.by_ref().take(n).max()).collect();
    assert_eq!(found, hardest);
}

#[test]
fn the_verdict_keeps_three_outcomes_apart() {
    let scratch = Scratch::new();
    let check = |arguments: &str| format!("josephus check always-possible {arguments}");
    scratch.fails(&check("-n 1..30 --seat all"), 0, "holds for n = 1..30, every seat: 465 cases");
    scratch.fails(&check("-n 1..200"), 0, "hardest case: n = 151, seat 1, least step 731");
    scratch.fails(&check("-n 6..8 -p 1..5"), 3, "undecided within -p 1..5");
    scratch.fails(&check("-n 2 --seat 2 -p 2"), 3, "undecided");
    scratch.fails(&check("-n 2 --seat 2 -p 2..:2"), 1, "no step of -p 2..:2 leaves seat 2");
    scratch.fails(&check("-n 3..9 --seat all --first-out 3 -p 1..4"), 1, "that seat leaves first");
}

#[test]
fn a_b_file_counts_by_n_only_where_each_n_has_one_row() {
    assert_eq!(table("least-step -n 1..4 --seat 3 --format bfile"), "3 1\n4 6\n");
    assert_eq!(table("least-step -n 1..4 --seat n-2 --format bfile"), "3 5\n4 4\n");
    assert_eq!(table("least-step -n 2 --seat all --format bfile"), "1 2\n2 1\n");
    assert_eq!(table("steps -n 5..6 --first 1 --format bfile"), "5 4\n6 3\n");
}

#[test]
fn jobs_with_no_end_stream() {
    assert_eq!(table("steps -n 5 | head -3"), "n,seat,p\n5,1,4\n5,1,8\n");
    assert_eq!(table("least-step -n 3.. | head -3"), "n,seat,p\n3,1,5\n4,1,2\n");
    assert_eq!(table("least-step -n 3,1e8 --limit 1"), "n,seat,p\n3,1,5\n");
}

#[test]
fn every_kind_of_shard_merges_to_the_bytes_and_verdict_of_one_run() {
    for job in [
        "least-step -n 1..700",
        "least-step -n 1..60 -p 1..n --seat 1,n",
        "least-step -n 1..9 --seat all -p 6..:6 --first-out 2",
        "check always-possible -n 1..90 --seat all",
        "check always-possible -n 1..50 -p 1..2",
        "check always-possible -n 1000..1520 --seat all -p 1..40",
        "check always-possible -n 1..12 --seat all -p 4^n..4^n+20",
        "steps -n 1..40 --first 7",
        "steps -n 30 --first 50",
        "steps -n 30 -p 1..3000",
        "steps -n 5..30 --seat 2,3 -p 10^30..10^30+300",
    ] {
        Scratch::new().merges(job, 3);
    }
}

#[test]
fn a_limit_hides_no_failure_among_its_rows() {
    let check = |job: &str| Scratch::new().run(&format!("josephus check always-possible {job}"));
    assert_eq!(check("-n 9..10 --keep 1,2,5,8,9 --limit 1").code, 1);
    assert_eq!(check("-n 9..10 --keep 1,2,5,8,9 --limit 1 --assert 'n<5 || n>6'").code, 1);
    assert_eq!(check("-n 6.. -p 1..5 --limit 3").code, 3);
    assert_eq!(check("-n 6.. -p 1..5 --limit 1").code, 0);
}

#[test]
fn a_seat_in_one_circle_of_many_is_found() {
    let job = "steps -n 1..30000 --seat 'n+abs(n-20001)' -p 1 --no-header";
    assert_eq!(table(job), "20001,20001,1\n");
}
