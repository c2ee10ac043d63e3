//! Tables under counts that repeat, against the literal simulation and the recurrence.

use num_bigint::BigUint;
use proptest::prelude::*;

use crate::tables::testing::{assert_resumable, csv};
use crate::testing::seeded;

fn rules() -> impl Strategy<Value = String> {
    let list = |count: BoxedStrategy<i64>| {
        let counts = prop::collection::vec(count.prop_map(|count| count.to_string()), 1..5);
        counts.prop_map(|counts| format!("--counts={}", counts.join(",")))
    };
    let others = vec![
        "--pattern UUDUD",
        "--pattern DUUDU",
        "--counts=2,-2",
        "--counts=-3,3",
        "--rule 2-left%2",
        "--rule (n+2*turn)%3*2-1",
        "--rule left%35+1",
        "--rule turn%3+left%2+1",
        "--rule p+turn%2 -p 1..3",
        "--rule (turn%p+1)*(-1)^n -p 1..4",
    ];
    prop_oneof![
        3 => list((1..5i64).boxed()),
        4 => list(prop_oneof![-4..0i64, 1..5i64].boxed()),
        1 => list(prop_oneof![-90..0i64, 1..90i64, Just(i64::MAX), Just(i64::MIN)].boxed()),
        4 => prop::sample::select(others).prop_map(str::to_owned),
    ]
}

fn starts() -> impl Strategy<Value = &'static str> {
    prop::sample::select(vec!["", "", "--start 2", "--start 31", "--first-out 1", "--first-out 9"])
}

fn seats() -> impl Strategy<Value = &'static str> {
    prop::sample::select(vec!["1", "n", "1..3,n-2..n", "n//2..n//2+3", "n%7+1", "1..n/3", "all"])
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn laps_give_the_rows_of_the_simulation(
        rule in rules(),
        start in starts(),
        seats in seats(),
        sizes in prop::sample::select(vec!["1..330", "7..500:3", "2..400:4,451", "1..9,40..300:2"]),
    ) {
        let job = format!("survivor -n {sizes} {rule} {start}");
        prop_assert_eq!(csv(&job), csv(&format!("{job} --algorithm naive")), "{}", job);
        let job = format!("sizes -n {sizes} {rule} {start} --seat {seats} --algorithm");
        prop_assert_eq!(csv(&format!("{job} laps")), csv(&format!("{job} naive")), "{}", job);
    }

}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn laps_cross_the_seam_of_words(rule in rules(), start in starts()) {
        // Counts near 2^63 would take years.
        prop_assume!(!rule.contains("922"));
        let rows = |job: &str| {
            let table = csv(&format!("{job} {rule} {start} --no-header"));
            let mut rows = Vec::from_iter(table.lines().map(str::to_owned));
            rows.sort();
            rows
        };
        let table = rows("survivor -n 2^64-40..2^64+9 --columns n,survivor");
        let sizes = "sizes -n 2^64-40..2^64+9 --seat all --columns n,seat --algorithm";
        prop_assert_eq!(&rows(&format!("{sizes} laps")), &table, "{}", rule);
    }
}

#[test]
fn each_size_that_the_laps_find_has_that_survivor() {
    for rule in ["--pattern UUDUD", "--counts 3,-1,4 --start 5", "--counts=-3", "--rule 2-left%2"] {
        let job = format!("sizes {rule} --seat 1..6,n -n 1..10^40 --columns n,seat --no-header");
        let found = csv(&format!("{job} --double-check"));
        let sizes = Vec::from_iter(found.lines().map(|row| row.split_once(',').unwrap().0));
        assert!(sizes.last().unwrap().len() > 36, "{rule}");
        assert_eq!(csv(&format!("survivor {rule} -n {} --no-header", sizes.join(","))), found);
    }
}

#[test]
fn a_list_of_one_count_is_searched_as_the_step() {
    let rows = |rule| csv(&format!("sizes {rule} -n 1..10^300 --columns seat,n"));
    assert_eq!([rows("--counts 3"), rows("--pattern UUD")], [rows("-p 3"), rows("-p 3")]);
}

#[test]
fn a_backward_step_leaves_the_mirror_image() {
    for (n, p) in [("10^9", "n"), ("10^400", "7"), ("2^64-1", "2")] {
        let number = |sign, column| {
            let job = format!("survivor -n {n} --rule={sign}{p} --columns {column} --no-header");
            csv(&job).trim().parse::<BigUint>().unwrap()
        };
        assert_eq!(number("", "survivor") + number("-", "survivor"), number("", "n") + 1u8);
    }
}

#[test]
fn a_backward_diagonal_is_forecast() {
    for flags in
        ["--rule=-n --seat 1..9,n-30..n:3", "--rule=-n-turn --first-out n//2 --seat 1..n/9"]
    {
        let rows = |name| csv(&format!("sizes -n 1..600,4000..4300 {flags} --algorithm {name}"));
        assert_eq!(rows("forecast"), rows("simulation"), "{flags}");
    }
}

#[test]
fn a_search_by_laps_goes_on_from_any_stop() {
    for job in ["--counts 900,3,-7 -n 1..10^40", "--rule p+left%2 -p 2,300 --start 2 --first 150"] {
        assert!(assert_resumable(&format!("sizes {job} --seat 1..3")) > 0, "{job}");
    }
}

#[test]
fn shards_by_laps_make_the_whole_table() {
    for job in ["survivor -n 1..2000 --rule p+left%3 -p 1..7", "sizes --pattern DUUDU -n 1..10^30"]
    {
        let shard = |index| csv(&format!("{job} --no-header --shard {index}/3"));
        assert_eq!((1..=3).map(shard).collect::<String>(), csv(&format!("{job} --no-header")));
    }
}
