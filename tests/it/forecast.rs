//! Forecasts give the same bytes as the algorithms that drop nothing.

use crate::common::{Scratch, merges, published, table};
use crate::leaps::levels;
use crate::plans::planned;

/// Each job has rows, and they are the same by `auto`, and by forecasts at each level, as by `reference`.
#[track_caller]
fn assert_agree(reference: &str, jobs: &[&str]) {
    let levels = levels();
    for job in jobs {
        let right = table(&format!("{job} --algorithm {reference}"));
        assert!(right.lines().count() > 1, "{job} has no rows");
        assert!(table(job) == right, "{job}");
        for level in &levels {
            let job = format!("{job} --algorithm forecast --simd {level}");
            assert!(table(&job) == right, "{job}");
        }
    }
}

#[test]
fn steps_are_those_of_the_sweep() {
    assert_agree(
        "sweep",
        &[
            "steps -n 3e4 -p 1..3000 --seat 1..200",
            "steps -n 9000 -p 9000..19000:3 --seat 1,77,n//2,n --start 500",
            "steps -n 4000,4001,7000 -p 1..5000 --seat 2..n:100 --first-out n-3",
            "steps -n 2000 -p 5,700..900,1e5..2e5:777,2^40-9..2^40+9,2^64..2^64+9 --seat 1..300",
            "least-step -n 5000 --seat 1,2,n",
            "least-step -n 1..150",
            "check always-possible -n 40..44 --seat all",
        ],
    );
}

#[test]
fn sizes_are_those_of_the_jump() {
    assert_agree(
        "jump",
        &[
            "sizes --counts 2.. -n 1..2500 --seat 1,n//2,n-9..n",
            "sizes --rule n -n 1..2000 --seat 1..40:3 --start 30",
            "sizes --rule 3*n+p -p 1..2 -n 7..3000:4 --seat 1..n/9 --first-out n-2",
            "sizes --counts 5..:3 -n 1..90,500..900,1000..3000:70 --seat 2..n:7 --start n//2+1",
            "sizes --rule n --seat 1..3 --first 9",
            "sizes --rule 2^31*n+1 -n 300..700 --seat 1..30",
        ],
    );
}

#[test]
fn the_published_diagonals_are_found() {
    for (id, seat) in [("A386305", "1"), ("A386312", "n")] {
        let job = format!("sizes --counts 2.. --seat {seat} -n 1..1e5 --columns n --no-header");
        assert_eq!(planned(&job, "algorithm"), "forecast");
        let terms = published(id).into_iter().filter(|&n| n <= 100_000);
        assert_eq!(table(&job), String::from_iter(terms.map(|n| format!("{n}\n"))));
    }
}

#[test]
fn a_formula_that_fails_stops_the_search_where_it_does_under_the_jump() {
    let run = |algorithm| {
        let job = "sizes --rule n -n 1..999 --seat '1..9+0//(n-700)'";
        let finished = Scratch::new().run(&format!("josephus {job} --algorithm {algorithm}"));
        (finished.code, finished.stdout, finished.stderr)
    };
    let by_jump = run("jump");
    assert!(by_jump.0 != 0);
    assert_eq!(run("forecast"), by_jump);
}

#[test]
fn shards_merge_to_the_whole() {
    merges("steps -n 2e4 -p 2e4..3e4 --seat 1..20 --algorithm forecast", 3);
    merges("sizes --counts 2.. -n 1..9000 --seat 1..5 --algorithm forecast", 3);
}

#[test]
fn auto_forecasts_where_there_are_few_targets_and_many_steps() {
    for (job, is_forecast) in [
        ("steps -n 1e7 -p 1e7..1e7+2^16", true),
        ("least-step -n 1e6 --seat 1..9", true),
        ("sizes --rule n -n 1..1e7", true),
        ("steps -n 1e7 -p 1e7..1e7+2^16 --seat all", false),
        ("steps -n 1e7 -p 1e7..1e7+3", false),
        ("least-step -n 1..1e6", false),
        ("sizes --counts 2.. -n 1e7", false),
    ] {
        assert_eq!(planned(job, "algorithm") == "forecast", is_forecast, "{job}");
    }
}

#[test]
fn a_forecast_is_checked_by_an_algorithm_that_drops_nothing() {
    for (job, second) in [
        ("steps -n 5000 -p 5000..9000 --seat 1..9", "reciprocal"),
        ("sizes --counts 2.. -n 1..2000", "recurrence"),
    ] {
        let checked = format!("{job} --algorithm forecast --double-check");
        assert_eq!(planned(&checked, "algorithm"), format!("forecast, checked by {second}"));
        assert_eq!(table(&checked), table(job));
    }
}

#[test]
fn circles_that_share_a_step_are_refused() {
    Scratch::new().fails("josephus sizes -p 3 -n 1..9 --algorithm forecast", 2, "rises evenly");
}
