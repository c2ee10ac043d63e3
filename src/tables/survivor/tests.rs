use num_bigint::BigUint;
use proptest::prelude::*;

use crate::math::circle::Rule;
use crate::math::survivor::survivor_big;
use crate::tables::testing::{assert_resumable, csv};
use crate::testing::seeded;

fn sizes() -> impl Strategy<Value = &'static str> {
    prop::sample::select(vec!["1..70", "41", "3..200:7", "1,2,5,8..12,90", "150..160"])
}

fn counting() -> impl Strategy<Value = &'static str> {
    prop::sample::select(vec![
        "-p 1",
        "-p 2",
        "-p 1..140",
        "-p 5..900:7,11,12",
        "-p n",
        "-p 1..n",
        "-p 2,n-1..n+20",
        "-p n%3+1..n:2",
        "-p 1..3*n:n//9+1",
        "-p 2^64-20..2^64+2",
        "-p 10^50,n^20",
        "--counts 1..",
        "--counts 2^63..:2^60",
        "--counts 3,1,2",
        "--counts 5,1..",
        "--pattern DU",
        "--pattern UDDUU",
    ])
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn every_algorithm_writes_what_the_simulation_does(
        n in sizes(),
        counting in counting(),
        start in prop::sample::select(vec!["", "", "--start 3", "--first-out 1", "--first-out 4"]),
        algorithm in prop::sample::select(vec!["auto", "auto --double-check", "recurrence", "jump"]),
        threads in 1..4,
    ) {
        let job = format!("survivor -n {n} {counting} {start} --threads {threads} --algorithm");
        let [fast, literal] = [algorithm, "naive"].map(|name| csv(&format!("{job} {name}")));
        prop_assert!(fast == literal);
    }
}

/// Compares about 300 rows, and the last, with answers that share nothing.
#[track_caller]
fn assert_rows_stand_alone(arguments: &str, rows: usize) {
    let table = csv(&format!("survivor {arguments} --no-header"));
    assert_eq!(table.lines().count(), rows, "{arguments}");
    for line in table.lines().step_by(rows / 300 + 1).chain(table.lines().last()) {
        let fields: Vec<BigUint> = line.split(',').map(|field| field.parse().unwrap()).collect();
        let rule = Rule::big_step(fields[1].clone()).unwrap();
        assert_eq!(survivor_big(&fields[0], &rule).unwrap(), fields[2], "{arguments}: {line}");
    }
}

#[test]
fn tables_of_many_bands_match_single_questions() {
    assert_rows_stand_alone("-n 1..200000 -p 70000 --threads 1", 200_000);
    assert_rows_stand_alone("-n 1..30000 -p 2..5,9,70000..70009 --threads 1", 450_000);
    assert_rows_stand_alone("-n 3e7 -p n..n+15 --threads 2", 16);
    assert_rows_stand_alone("-n 1..150 -p 1..1500 --threads 1", 225_000);
    assert_rows_stand_alone("-n 9,20,21 -p 1..70001 --threads 1", 210_003);
    assert_rows_stand_alone("-n 1..600 -p 1..n --threads 1", 180_300);
    assert_rows_stand_alone("-n 1..5000 -p n --threads 2", 5000);
    assert_rows_stand_alone("-n 32760..32775 -p 32700..32899 --threads 3", 3200);
    assert_rows_stand_alone("-n 2^31-3..2^31+3 -p 1..200", 1400);
    assert_rows_stand_alone("-n 2^64-3..2^64+3 -p 1..20", 140);
    assert_rows_stand_alone("-n 10^40..10^40+5000 -p 3,4 --threads 1", 10_002);
    assert_rows_stand_alone("-n 1..2^70:2^65 -p 5", 32);
}

#[test]
fn few_steps_and_many_sizes_match_the_simulation() {
    for counting in ["-p 2..5", "-p 2,3,7..40:3 --first-out 2", "-p 1..15", "-p 900..915"] {
        let job = format!("survivor -n 2..640 {counting} --threads 2 --algorithm");
        assert!(csv(&format!("{job} auto")) == csv(&format!("{job} naive")), "{counting}");
    }
}

#[test]
fn a_range_of_starts_matches_the_simulation() {
    let countings = [
        "-p 3",
        "-p 1..4,n",
        "--pattern UUDUD",
        "--counts 5,1..",
        "--counts 3,-2",
        "--rule turn*p+left -p 1,2",
        "--rule last+1",
        "-p 3 --lives 2",
    ];
    for counting in countings {
        for start in ["--start 1..n", "--first-out 2..30:3"] {
            let job = format!("survivor -n 1..24 {counting} {start} --algorithm");
            assert_eq!(csv(&format!("{job} auto")), csv(&format!("{job} naive")), "{job}");
        }
    }
}

#[test]
fn a_table_goes_on_from_any_stop() {
    for arguments in [
        "-n 1..200 -p 1..700",
        "-n 30000..30200 -p 900..1300",
        "-n 1..500 -p 1..n",
        "-n 1..9000 --counts 3,1,2",
        "-n 10^30..10^30+4000 -p 3",
    ] {
        assert!(assert_resumable(&format!("survivor {arguments}")) > 2, "{arguments}");
    }
}

#[test]
fn one_long_row_goes_on_from_any_stop() {
    for arguments in [
        "-n 1e18 -p 4e5",
        "-n 5e7 -p 7 --algorithm recurrence",
        "-n 3e5 -p 1e6..1e6+999",
        "-n 10^25 -p 1e5",
        "-n 3e6 --counts 5,1..",
    ] {
        assert!(assert_resumable(&format!("survivor {arguments}")) > 1, "{arguments}");
    }
}

#[test]
fn a_b_file_is_indexed_by_n_where_a_formula_gives_each_one_step() {
    let b_file = |job| csv(&format!("survivor {job} --format bfile"));
    assert_eq!(b_file("-n 5.. -p 2^n --limit 2"), "5 5\n6 5\n");
    assert_eq!(b_file("-n 1..5 -p n-2"), "3 3\n4 1\n5 4\n");
    // Only n = 100 has no step.
    assert_eq!(b_file("-n 3..200 -p 'min(1,abs(n-100))' --limit 1"), "1 3\n");
}
