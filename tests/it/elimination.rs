//! The `eliminate` command, against the literal simulation and published terms.

use crate::common::{Scratch, published, seeded, table};
use josephus::circle::{Counts, Rule, Simulation, Start};
use josephus::elimination::{Elimination, seat_at_turn, turn_of_seat};
use proptest::prelude::*;
use proptest::sample::select;

const ALGORITHMS: [&str; 6] = ["auto", "naive", "fenwick", "tree", "sweep", "trace"];

/// The last column.
fn terms(arguments: &str) -> Vec<u64> {
    let list = table(&format!("eliminate {arguments} --format list"));
    list.trim().split(", ").filter(|term| !term.is_empty()).map(|t| t.parse().unwrap()).collect()
}

#[track_caller]
fn assert_published(id: &str, ours: &[u64]) {
    let theirs = published(id);
    assert_eq!(ours[..theirs.len()], theirs, "{id}");
}

#[test]
fn published_orders_and_turns() {
    for algorithm in ALGORITHMS {
        let terms = |arguments| terms(&format!("{arguments} --algorithm {algorithm}"));
        assert_published("A321298", &terms("-n 1..20"));
        assert_published("A225381", &terms("-n 1..200 --seat 1 --columns turn"));
        assert_published("A054995", &terms("-n 1..200 -p 3 --last 1"));
        assert_published("A007495", &terms("-n 1..200 -p n --turn n"));
    }
}

#[test]
fn published_least_seats_of_the_last_few() {
    for (id, few) in [("A032435", 2), ("A032436", 3)] {
        let seats = terms(&format!("-n {few}..20 -p 1..n --last {few}"));
        let least: Vec<u64> = seats.chunks(few).map(|last| *last.iter().min().unwrap()).collect();
        assert_published(id, &least);
    }
}

/// Flags for a way to count, with the rule that they stand for.
fn countings() -> impl Strategy<Value = (String, Rule)> {
    let huge = Rule::big_step(josephus::BigUint::from(10u8).pow(30) + 1u8).unwrap();
    let varying =
        |flags: String, counts: josephus::Result<_>| (flags, Rule::counts(counts.unwrap()));
    prop_oneof![
        prop_oneof![1..9u64, 1..=u64::MAX]
            .prop_map(|p| (format!("-p {p}"), Rule::step(p).unwrap())),
        Just(("-p 10^30+1".to_owned(), huge)),
        (1..9u64, 1..999u64).prop_map(move |(a, b)| varying(
            format!("--counts {a},{b}"),
            Counts::repeating(&[a, b])
        )),
        (1..9u64).prop_map(move |a| varying(format!("--counts {a}.."), Counts::growing(a, 1))),
        "[UD]{0,4}DU{0,2}".prop_map(move |word| varying(
            format!("--pattern {word}"),
            Counts::from_pattern(&word)
        )),
    ]
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_algorithm_and_selection_agrees_with_the_literal_simulation(
        n in 6..300u64,
        (counting, rule) in countings(),
        (start, seat) in (select(&["--start", "--first-out"][..]), 1..=6u64),
        selection in 0..6usize,
    ) {
        let begun = if start == "--start" { Start::At } else { Start::FirstOut };
        let rule = rule.with_start(begun(seat.into())).unwrap();
        let mut rows: Vec<(u64, u64)> = (1..).zip(Simulation::new(n, &rule).unwrap()).collect();
        let (flags, is_wanted): (_, &dyn Fn(u64, u64) -> bool) = match selection {
            0 => ("", &|_, _| true),
            1 => ("--by-seat", &|_, _| true),
            2 => ("--last n//3", &|turn, _| turn > n - n / 3),
            3 => ("--turn 1,4..:3,n,n+1", &|turn, _| turn % 3 == 1 || turn == n),
            4 => ("--seat 3..n/2+2", &|_, seat| (3..=n / 2 + 2).contains(&seat)),
            _ => ("--seat 2..:2,3..:3", &|_, seat| seat % 2 == 0 || seat % 3 == 0),
        };
        rows.retain(|&(turn, seat)| is_wanted(turn, seat));
        if flags.contains("seat") {
            rows.sort_by_key(|&(_, seat)| seat);
        }
        let expected: String = rows.iter().map(|(turn, seat)| format!("{n},{turn},{seat}\n")).collect();
        let job = format!("-n {n} {counting} {start} {seat} {flags} --columns n,turn,seat --no-header");
        for algorithm in ALGORITHMS {
            prop_assert_eq!(&table(&format!("eliminate {job} --algorithm {algorithm}")), &expected, "{}", job);
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn turn_and_seat_are_inverses_beyond_any_simulation(
        n in (1u64 << 40)..=u64::MAX,
        p in 1..300u64,
        before_the_end in prop_oneof![0..100u64, any::<u64>()],
    ) {
        let (rule, turn) = (Rule::step(p).unwrap(), n - before_the_end % n);
        let seat = seat_at_turn(n, turn, &rule).unwrap();
        prop_assert_eq!(turn_of_seat(n, seat, &rule).unwrap(), turn);
    }
}

#[test]
fn a_huge_circle_answers_both_single_questions() {
    let seat = table("eliminate -n 10^200 -p 7 --turn n-5 --columns seat --no-header");
    let turn = table(&format!(
        "eliminate -n 10^200 -p 7 --seat {} --columns turn --no-header",
        seat.trim()
    ));
    assert_eq!(turn.trim(), format!("{}5", "9".repeat(199)));
}

#[test]
fn a_long_circle_is_the_same_on_any_threads() {
    let order: Vec<u64> = Elimination::new(150_000, &Rule::step(40).unwrap()).unwrap().collect();
    for options in ["--threads 1", "--threads 7 --simd none", "--threads 3 --double-check"] {
        assert!(terms(&format!("-n 150000 -p 40 {options}")) == order, "{options}");
        let turns = terms(&format!("-n 150000 -p 40 --by-seat --columns turn {options}"));
        assert!((1..).zip(&order).all(|(turn, &seat)| turns[seat as usize - 1] == turn));
    }
}

#[test]
fn single_questions_are_double_checked_at_any_size() {
    for job in [
        "-n 1e18,10^40 -p 1000 --last 3",
        "-n 1e18,10^40 -p 5 --seat 1..3",
        "-n 1e10 -p 1e6 --last 1",
    ] {
        assert_eq!(
            table(&format!("eliminate {job} --double-check")),
            table(&format!("eliminate {job}"))
        );
    }
}

#[test]
fn turns_and_seats_outside_the_circle_give_no_row() {
    assert_eq!(table("eliminate -n 1..3 --turn 3"), "n,p,turn,seat\n3,2,3,3\n");
    assert_eq!(table("eliminate -n 3 --seat 9 --algorithm naive"), "n,p,turn,seat\n");
    assert_eq!(terms("-n 3 --last 10^30"), [2, 1, 3]);
    assert_eq!(terms("-n 3 --last all"), [2, 1, 3]);
    assert_eq!(terms("-n 1..3 --last n-2"), [3]);
}

#[test]
fn a_b_file_with_one_row_for_each_n_is_indexed_by_n() {
    let b_file = |job| table(&format!("eliminate {job} --format bfile"));
    assert_eq!(b_file("-n 4..5 --last 1"), "4 1\n5 3\n");
    assert_eq!(b_file("-n 1..3 --turn n-1"), "2 2\n3 1\n");
    assert_eq!(b_file("-n 1..501 --turn 500 --columns n"), "500 500\n501 501\n");
    assert_eq!(b_file("-n 2"), "1 2\n2 1\n");
    assert_eq!(b_file("-n 2..3 --turn 1,3"), "1 2\n2 2\n3 3\n");
    // Only n = 100 has no row.
    assert_eq!(b_file("-n 3..200 --turn 'min(1,abs(n-100))' --limit 1"), "1 2\n");
}

#[test]
fn many_sizes_in_one_task_give_the_rows_of_each_alone() {
    for keys in
        ["--seat 1", "--last 2", "--last n//9", "--turn n//2,40", "--seat 2..n:7", "--by-seat"]
    {
        let job = format!("eliminate -n 1..300,400..900:7 {keys}");
        // Steps that use n are planned size by size.
        let expected = table(&format!("{job} -p 'n-n+2,7' --algorithm naive"));
        for method in ["", "--double-check", "--algorithm trace", "--algorithm tree"] {
            assert!(table(&format!("{job} -p 2,7 {method}")) == expected, "{keys} {method}");
        }
    }
}

#[test]
fn ranges_with_no_end_stream() {
    assert_eq!(terms("-n 1.. --limit 6"), [1, 2, 1, 2, 1, 3]);
    assert_eq!(terms("-n 1..1e30 --limit 6"), [1, 2, 1, 2, 1, 3]);
    assert_eq!(terms("-n 3 -p 1.. --turn 1 --limit 4"), [1, 2, 3, 1]);
    assert_eq!(terms("-n 10^30 -p 3 --turn 1..10^9 --limit 3"), [3, 6, 9]);
}

#[test]
fn shards_merge_into_the_whole() {
    Scratch::new().merges("eliminate -n 1..60,70000 -p 2..4 --by-seat", 3);
}

#[test]
fn bad_jobs_are_refused() {
    let scratch = Scratch::new();
    for (arguments, code, words) in [
        ("-n 9 --turn 1 --last 1", 2, "cannot be used with"),
        ("-n 9 --turn 1 --seat 1", 2, "cannot be used with"),
        ("-n 9 --last 1 --by-seat", 2, "cannot be used with"),
        ("-n 9 --seat 1 --by-seat", 2, "cannot be used with"),
        ("-n 9 -p 2 --pattern UD", 2, "--pattern"),
        ("-n 9 --last 0", 2, "--last"),
        ("-n 9 --last 2..3", 2, "--last takes one number"),
        ("-n 9 --turn -1", 2, "--turn"),
        ("-n 9 --start 10", 2, "--start"),
        ("-n 9 --counts 1,0", 2, "--counts"),
        ("-n 1e6 --shard 1/2 -o part.csv", 2, "one circle cannot be split"),
        ("-n 5 -p 1.. --turn 9", 2, "no step would ever give a row"),
        ("-n 1.. --turn n+1", 2, "no row would ever come"),
        ("-n 10^400", 3, "1e308 or more"),
        ("-n 1e15", 3, "147.8 TiB"),
        ("-n 1e15 --by-seat", 3, "7.2 PiB"),
        ("-n 10^30", 3, "of memory"),
        ("-n 10^400 --last 1 --algorithm fenwick", 3, "of memory"),
    ] {
        scratch.fails(&format!("josephus eliminate {arguments}"), code, words);
    }
}

#[test]
fn a_job_with_no_rows_can_be_double_checked() {
    for rule in ["-p 3", "--lives 2", "--line", "--rule last+1"] {
        for algorithm in ["auto", "naive", "fenwick", "tree", "sweep"] {
            let job = format!("eliminate -n 5,6 --seat 9 {rule} --algorithm {algorithm}");
            assert_eq!(table(&format!("{job} --double-check --no-header")), "", "{job}");
        }
    }
}
