//! Leaps give the same bytes as the algorithms that visit every row.

use josephus::circle::{Rule, Start};
use josephus::{BigUint, steps, survivor};

use crate::common::{Scratch, table};
use crate::driver::running::{Running, resumed_at};
use crate::plans::planned;

/// The `--simd` levels that this processor has.
pub fn levels() -> Vec<&'static str> {
    let works = |level: &&str| {
        Scratch::new().run(&format!("josephus survivor -n 5 --simd {level}")).code == 0
    };
    ["none", "neon", "avx2", "avx512"].into_iter().filter(works).collect()
}

/// Each job has rows, and they are the same by `auto`, and by leaps at each level, as by `reference`.
#[track_caller]
fn assert_agree(reference: &str, jobs: &[&str]) {
    let levels = levels();
    assert!(levels.contains(&"none"));
    for job in jobs {
        let right = table(&format!("{job} --algorithm {reference}"));
        assert!(right.lines().count() > 1, "{job} has no rows");
        assert!(table(job) == right, "{job}");
        for level in &levels {
            let job = format!("{job} --algorithm leap --simd {level}");
            assert!(table(&job) == right, "{job}");
        }
    }
}

/// The recurrence as a textbook has it.
fn plain_survivor(n: u64, p: u64) -> u64 {
    (2..=n).fold(0, |x, row| (x + p) % row) + 1
}

#[test]
fn survivors_agree_with_the_recurrence() {
    assert_agree(
        "recurrence",
        &[
            "survivor -n 3e6 -p 3e6",
            "survivor -n 3e6 -p 3000,1e5,1e9+7,1e11",
            "survivor -n 1e6 -p 1e6 --start 77",
            "survivor -n 1e6 -p 1e6 --first-out 999999",
            "survivor -n 1e5,3e5..3e5+2,5e5 -p 4e5..4e5+130",
            "survivor -n 3e5 -p 1e5..2e5:997",
            "survivor -n 5000..5020 -p 1..300",
            "survivor -n 1e6..1e6+4 -p n",
            "survivor -n 1e6..1e6+4 --counts 2..",
            "survivor -n 1e6 --counts 5..:3",
        ],
    );
}

#[test]
fn steps_above_a_word_agree_with_the_recurrence() {
    // No leap fits so small a circle, and the older algorithms must stand in.
    assert_agree("recurrence", &["survivor -n 1e5 -p 2^64+1,2^126,2^126+1,2^128+1"]);
}

/// An early turn climbs only the last rows, so it reaches huge circles and steps in little time.
#[test]
fn the_seat_of_a_turn_agrees_with_the_recurrence() {
    for (n, p) in [
        ("3e6", "3e6"),
        ("2^32+1e6", "2^32"),
        ("1e12", "2^64+1"),
        ("2^53+1e6", "10^24+7"),
        ("2^63-1", "2^63-25"),
        ("2^63-1", "10^33+1"),
        ("2^63+1e6", "2^100+3"),
    ] {
        let job = format!("eliminate -n {n} -p {p} --no-header");
        let seat = table(&format!("{job} --turn 2e6 --columns seat"));
        let numbers = table(&format!("{job} --turn 1 --columns n,p"));
        let (n, p) = numbers.trim().split_once(',').unwrap();
        let (n, p): (u128, u128) = (n.parse().unwrap(), p.parse().unwrap());
        let rows = n - 2_000_000 + 1..=n;
        let first = (p - 1) % rows.start();
        let position = rows.skip(1).fold(first, |x, row| (x + p) % row);
        assert_eq!(seat, format!("{}\n", position + 1), "{job}");

        let rule = Rule::big_step(p.into()).unwrap();
        let found = survivor::seat_at_turn_big(&n.into(), &2_000_000u32.into(), &rule);
        assert_eq!(found.unwrap(), BigUint::from(position + 1), "{job}");
    }
}

#[test]
fn one_circle_agrees_with_the_sweep() {
    assert_agree(
        "sweep",
        &[
            "steps -n 2e5 -p 2e5..2e5+300 --seat all",
            "steps -n 2e5 -p 1e5..4e5:1009 --seat all --start 9",
            "steps -n 2e5 -p 1..200 --seat all --first-out 9",
            "steps -n 2e5 -p 3,5000,1e5..1e5+70,2e5..3e5:5000,1e8+7,2^64+1 --seat all",
        ],
    );
}

#[test]
fn every_circle_agrees_with_the_sweep() {
    assert_agree(
        "sweep",
        &[
            "steps -n 1..1e5 -p 1e5..1e5+300",
            "steps -n 3..1e5 -p 1e5..1e5+300 --seat 3,n",
            "steps -n 9..1e5 -p 1e5..2e5:499 --start 5",
            "steps -n 1..1e5 -p 1e5..1e5+99,3e5..3e5+99,7e5 --first 2",
            "steps -n 2..1e5 -p 1e5..1e5+300 --seat n//2",
            "least-step -n 1..4000",
            "least-step -n 3..3000 --seat 3,n -p 3..:2",
            "least-step -n 2..3000 --seat n//2",
            "least-step -n 3000 --seat all",
            "check always-possible -n 5..2500 --seat 1,n --start 5",
        ],
    );
}

#[test]
fn the_library_agrees_with_the_recurrence() {
    for (n, p) in [(1, 7), (5_000, 5_000), (2_000_000, 1_999), (2_000_000, 10_000_000_019)] {
        let (rule, right) = (Rule::step(p).unwrap(), Ok(plain_survivor(n, p)));
        assert_eq!(survivor::leap(n, &rule), right, "{n} {p}");
        assert_eq!(survivor::survivor(n, &rule), right, "{n} {p}");
    }
    let (n, range) = (400_000, 400_000..=400_099);
    let seat = plain_survivor(n, *range.end());
    let found = steps::steps(n, seat, &Start::default(), range.clone()).unwrap();
    assert_eq!(
        Vec::from_iter(found),
        Vec::from_iter(range.filter(|&p| plain_survivor(n, p) == seat))
    );
}

#[test]
fn shards_merge_into_the_table_of_another_algorithm() {
    let scratch = Scratch::new();
    for (job, reference) in [
        ("survivor -n 2e5,4e5 -p 4e5..4e5+200", "recurrence"),
        ("steps -n 1..1e5 -p 1e5..1e5+300", "sweep"),
        ("least-step -n 1..4000", "sweep"),
    ] {
        for algorithm in ["leap", "auto"] {
            let merged = scratch.merges(&format!("{job} --algorithm {algorithm}"), 3);
            assert!(
                merged == scratch.ok(&format!("josephus {job} --algorithm {reference}")),
                "{job}"
            );
        }
    }
}

#[test]
fn a_run_that_is_killed_among_its_leaps_resumes() {
    for job in ["survivor -n 1e9 -p 1e12", "steps -n 1..1e6 -p 1e6..1e6+5000"] {
        let killed = (0..20).find_map(|_| {
            let scratch = Scratch::new();
            let flags = "-o t.csv --threads 1 --checkpoint-every 0.001";
            let mut run = Running::start(&scratch, &format!("{job} {flags}"));
            run.await_checkpoints(&scratch, 4);
            run.kill();
            (!scratch.path("t.csv").exists()).then_some(scratch)
        });
        let scratch = killed.unwrap_or_else(|| panic!("{job} is too short to interrupt"));
        let resumed = scratch.run(&format!("josephus {job} -o t.csv --resume --threads 2"));
        assert!(resumed.code == 0 && resumed_at(&resumed.stderr).is_some(), "{}", resumed.stderr);
        assert!(scratch.read("t.csv") == table(job), "{job}");
    }
}

#[test]
fn a_leap_is_checked_by_an_algorithm_that_does_not_leap() {
    for job in [
        "survivor -n 1e8 -p n",
        "survivor -n 1e8 --counts 2..",
        "survivor -n 1e12 -p 2^64+1",
        "survivor -n 1e8 -p 1e8..1e8+999",
        "steps -n 1e7 -p 1e7..1e7+1023",
        "least-step -n 1..1e6",
    ] {
        for algorithm in ["leap", "auto"] {
            let job = format!("{job} --algorithm {algorithm} --double-check");
            let line = planned(&job, "algorithm");
            let second =
                line.split_once(", checked by ").filter(|it| ["leap", "forecast"].contains(&it.0));
            let second = second.map(|(_, second)| second);
            assert!(second.is_some_and(|second| !second.contains("leap")), "{job}: {line}");
        }
    }
    for job in ["survivor -n 1e6 -p n", "steps -n 1..1e5 -p 1e5..1e5+99"] {
        assert!(table(&format!("{job} --algorithm leap --double-check")) == table(job), "{job}");
    }
}

#[test]
fn the_plan_knows_what_leaps_cost() {
    let job = "survivor -n 1e18 -p 1e18";
    assert_eq!(planned(job, "algorithm"), "leap");
    // Up to two days are told in hours.
    let time = planned(job, "time");
    assert!(time.contains(" days") || time.contains(" hours"), "{time}");
    assert!(planned(&format!("{job} --algorithm jump"), "time").contains(" years"));
    assert_eq!(planned("least-step -n 2..1e6 --seat n//2", "algorithm"), "sweep");
}

#[test]
fn counts_that_come_to_no_one_step_are_refused() {
    Scratch::new().fails("josephus survivor -n 9 --counts 1,2 --algorithm leap", 2, "one step");
}
