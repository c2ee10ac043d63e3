//! The choice of a method, and of the one that checks it.

use crate::common::{Scratch, table};

fn planned(job: &str) -> String {
    let plan = table(&format!("{job} --dry-run"));
    let line = plan.lines().find_map(|line| line.strip_prefix("algorithm"));
    line.unwrap().trim_start_matches([':', ' ']).to_owned()
}

#[test]
fn a_second_opinion_avoids_the_code_of_the_first_in_every_row() {
    for (job, first, second) in [
        // A small circle would be checked by `ceiling`, and a long one by `jump`.
        ("survivor -n 100,10^30 -p 3", "ceiling", "jump"),
        ("survivor -n 100,10^30 -p 3", "jump", "ceiling"),
        ("survivor -n 1..50 -p 3 --lives 2", "auto", "naive"),
        ("survivor -n 1..50 -p 3 --lives 2", "naive", "simulation"),
        ("eliminate -n 5..90 -p 3", "fenwick", "sweep-then-tree"),
        // With nothing to count, `naive`, `fenwick` and `follow` are one.
        ("shuffle -n 2..30:2 --kind faro-in --columns pile", "naive", "deal"),
        ("sizes -n 1..300 --counts 1,2,4 --seat 1", "simulation", "recurrence"),
        ("least-step -n 1..60", "follow", "sweep"),
        ("least-step -n 9 --rule p+turn^2 -p 2^70..", "auto", "naive"),
        ("least-step -n 2..14:2 --keep 1..n/2", "backtrack", "backward"),
        ("least-step -n 2..14:2 --keep 1..n/2", "backward", "backtrack"),
        ("gergonne --piles 3 --cards 27", "follow", "digits"),
        ("certificate -n 3..9", "naive", "crt"),
        ("impossible -n 9", "backtrack", "cover"),
    ] {
        let checked = format!("{job} --algorithm {first} --double-check");
        let plan = planned(&checked);
        assert!(plan.ends_with(&format!(", checked by {second}")), "{checked}: {plan}");
        assert_eq!(table(&checked), table(job), "{checked}");
    }
}

#[test]
fn counts_with_no_second_method_are_checked_by_other_arithmetic() {
    for rule in ["-p 2^64,2^64+1,10^60+7", "--counts 1..9999,5", "--counts 2^63.."] {
        let job = format!("survivor -n 1..70,99 {rule}");
        let literal = table(&format!("{job} --algorithm naive"));
        assert_eq!(table(&format!("{job} --double-check")), literal, "{job}");
    }
}

#[test]
fn each_key_has_its_own_second_opinion() {
    let scratch = Scratch::new();
    scratch.write("pairs.csv", "n,p\n100,3\n1000000000000000000000000000000,3\n41,2\n");
    let job = "josephus survivor --input pairs.csv";
    for first in ["auto", "jump", "ceiling", "leap"] {
        assert_eq!(
            scratch.ok(&format!("{job} --algorithm {first} --double-check")),
            scratch.ok(job)
        );
    }
}

#[test]
fn a_refusal_says_what_the_method_needs_and_which_take_the_job() {
    let refusal =
        "--algorithm jump needs counts that do not depend on who has left; use auto, naive\n";
    Scratch::new().fails("josephus survivor -n 9 --lives 2 --algorithm jump", 2, refusal);
}

#[test]
fn a_sample_is_verified_whichever_method_made_it() {
    for job in [
        "gergonne --piles 3 --cards 27 --algorithm follow",
        "sizes -n 1..99 -p 3 --algorithm laps",
        "survivor -n 1..99 -p 3 --algorithm ceiling",
    ] {
        let report = Scratch::new()
            .ok(&format!("josephus {job} -o t.csv && josephus verify t.csv --sample 2"));
        assert!(report.contains("all agree with a second algorithm"), "{job}: {report}");
    }
}
