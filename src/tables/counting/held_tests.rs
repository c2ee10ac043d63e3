//! Tables under `--held`, against a plain list of people that shares no code with them.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};
use proptest::prelude::*;
use proptest::sample::select;

use crate::tables::testing::{assert_resumable, csv, try_csv};
use crate::testing::seeded;

/// No circle here is larger, so a range with no end is listed this far.
const MOST_SEATS: i64 = 5000;

#[derive(Clone, Debug)]
struct Game {
    flags: String,
    held: Vec<BigInt>,
    start: usize,
    is_first_out: bool,
}

impl Game {
    fn order(&self, n: usize, p: impl Into<BigInt>) -> Vec<usize> {
        let (mut people, mut gap) = (Vec::from_iter(1..=n), self.start - 1);
        let mut count = if self.is_first_out { 1.into() } else { p.into() };
        let mut order = Vec::new();
        while !people.is_empty() {
            let place = &count + gap - u8::from(count.is_positive());
            gap = place.mod_floor(&people.len().into()).to_usize().unwrap();
            let seat = people.remove(gap);
            count = self.held[(seat - 1) % self.held.len()].clone();
            order.push(seat);
        }
        order
    }

    fn survivor(&self, n: usize, p: usize) -> usize {
        self.order(n, p)[n - 1]
    }

    fn rows(&self, job: &str) -> String {
        csv(&format!("{job} {} --no-header", self.flags))
    }
}

/// The text of an item, and its counts.
fn item() -> impl Strategy<Value = (String, Vec<BigInt>)> {
    let sign = || select(vec![1, -1]);
    let small = (1..90i64, sign()).prop_map(|(count, sign)| BigInt::from(count * sign));
    let near_seam = (select(vec![63, 64, 200]), -9..9i64, sign())
        .prop_map(|(bits, offset, sign)| ((BigInt::from(1) << bits) + offset) * sign);
    let single = prop_oneof![4 => small, 1 => near_seam].prop_map(|it| (it.to_string(), vec![it]));
    let firsts = vec![-7, 1, 35, (1 << 63) - 5, -(1 << 63) - 5, (1i128 << 70) + 1];
    let range = (select(firsts), select(vec![2, 6, 1i128 << 62, 1 << 80]), 1..9i128);
    let range = range.prop_map(|(first, stride, len)| {
        let text = format!("{first}..{}:{stride}", first + stride * (len - 1));
        (text, (0..len).map(|index| (first + stride * index).into()).collect())
    });
    prop_oneof![4 => single, 1 => range]
}

fn game() -> impl Strategy<Value = Game> {
    let items = prop::collection::vec(item(), 1..7);
    let (is_open, is_first_out) = (prop::bool::weighted(0.2), prop::bool::weighted(0.3));
    (items, is_open, 1..4usize, is_first_out).prop_map(
        |(mut items, is_open, start, is_first_out)| {
            if is_open {
                let counts = (0..MOST_SEATS).map(|index| (2 * index - 9).into());
                items.push(("-9..:2".to_owned(), counts.collect()));
            }
            let (texts, counts): (Vec<_>, Vec<_>) = items.into_iter().unzip();
            let flag = if is_first_out { "--first-out" } else { "--start" };
            let flags = format!("'--held={}' {flag} {start}", texts.join(", "));
            Game { flags, held: counts.concat(), start, is_first_out }
        },
    )
}

fn options() -> impl Strategy<Value = &'static str> {
    select(vec!["", "--double-check", "--algorithm naive", "--threads 3 --simd none"])
}

fn lines(rows: impl IntoIterator<Item = impl ToString>) -> String {
    rows.into_iter().map(|row| row.to_string() + "\n").collect()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn orders_and_piles_are_those_of_the_list(
        game in game(),
        n in prop_oneof![3..70usize, select(vec![511, 513, 4097])],
        p in select(vec![1, 2, 7, 1 << 63, 1u128 << 100]),
        options in options(),
    ) {
        let (order, cell) = (game.order(n, p), format!("-n {n} -p {p} {options}"));
        prop_assert_eq!(game.rows(&format!("eliminate {cell} --columns seat")), lines(&order));
        let turns = (1..=3).map(|seat| order.iter().position(|&it| it == seat).unwrap() + 1);
        let job = format!("eliminate {cell} --seat 1..3 --columns turn");
        prop_assert_eq!(game.rows(&job), lines(turns));
        let pile = Vec::from_iter(order.iter().map(usize::to_string)).join(" ");
        let job = format!("shuffle {cell} --kind elimination --columns pile");
        prop_assert_eq!(game.rows(&job), pile + "\n");
    }

    #[test]
    fn survivors_and_sizes_are_those_of_the_list(game in game(), options in options()) {
        let cells = (3..=30).flat_map(|n| (1..=3).map(move |p| (n, p)));
        let rows = cells.map(|(n, p)| format!("{n},{p},{}", game.survivor(n, p)));
        prop_assert_eq!(game.rows(&format!("survivor -n 3..30 -p 1..3 {options}")), lines(rows));
        let sizes = (3..=50).filter(|&n| [1, 2, n].contains(&game.survivor(n, 3)));
        let job = format!("sizes -n 3..50 -p 3 --seat 1,2,n --columns n {options}");
        prop_assert_eq!(game.rows(&job), lines(sizes));
    }

    #[test]
    fn endless_searches_find_the_least_step_or_that_there_is_none(
        game in game(),
        (first, stride) in (1..9usize, 1..4usize),
        command in select(vec!["least-step", "check always-possible"]),
        options in options(),
    ) {
        let least = |n, works: &dyn Fn(&[usize]) -> bool| {
            let step = (first..99).step_by(stride).find(|&p| works(&game.order(n, p)));
            step.map_or("none".to_owned(), |p| p.to_string())
        };
        let found = |seats| {
            let job = format!("{command} -n 3..8 {seats} -p {first}..:{stride} {options}");
            let rows = game.rows(&format!("{job} --where !isundecided(p) --columns n,p"));
            rows.replace(",\n", ",none\n")
        };
        let cases = (3..=8).flat_map(|n| (1..=n).map(move |seat| (n, seat)));
        let rows = cases.map(|(n, seat)| format!("{n},{}", least(n, &|it| it[n - 1] == seat)));
        prop_assert_eq!(found("--seat all"), lines(rows));
        let are_ends = |n, order: &[usize]| order[n - 2..].iter().all(|seat| [1, n].contains(seat));
        let rows = (3..=8).map(|n| format!("{n},{}", least(n, &|it| are_ends(n, it))));
        prop_assert_eq!(found("--keep 1,n"), lines(rows));

        let steps = (1..=40).filter(|&p| game.survivor(7, p) == 2);
        let job = format!("steps -n 7 --seat 2 -p 1..40 --columns p {options}");
        prop_assert_eq!(game.rows(&job), lines(steps));
    }
}

#[test]
fn a_start_that_moves_with_n_leaves_the_counts_in_their_seats() {
    let game = |start| {
        let (flags, held) = ("--held 3,-1,4 --start n//2+1".to_owned(), [3, -1, 4]);
        Game { flags, held: held.map(BigInt::from).into(), start, is_first_out: false }
    };
    let survivor = |n: usize| game(n / 2 + 1).survivor(n, 2);
    assert_eq!(game(1).rows("survivor -n 1..60 --columns survivor"), lines((1..=60).map(survivor)));
    let sizes = (1..=60).filter(|&n| survivor(n) <= 3);
    assert_eq!(game(1).rows("sizes -n 1..60 --seat 1..3 --columns n"), lines(sizes));
    let starts = lines((1..=9).map(|start| game(start).survivor(9, 2)));
    assert_eq!(
        csv("survivor -n 9 --held 3,-1,4 --start 1..9 --columns survivor --no-header"),
        starts
    );
}

const LONG_JOBS: [&str; 5] = [
    "eliminate -n 150000 -p 5 --where turn%999==0",
    "survivor -n 1..300 -p 1..3",
    "sizes -n 1..600 --seat 1..9",
    "shuffle -n 1..200",
    "least-step -n 1..50 --seat all",
];

#[test]
fn jobs_go_on_from_any_stop() {
    for job in LONG_JOBS {
        assert!(assert_resumable(&format!("{job} --held 7,-3,2..40:5")) > 0, "{job}");
    }
}

#[test]
fn unsound_lists_and_other_rules_are_refused() {
    for (flags, cause) in [
        ("--held 3,0", "seat 2 holds 0"),
        ("--held 3,-4..:2", "seat 4 holds 0"),
        ("--held 1..,3", "never reached"),
        ("--held 2,n", "`n` has no meaning"),
        ("--held 5-9", "a difference"),
        ("--held=-10^30..-5", "smallest"),
        ("--held 3 --lives 2", "cannot be used with"),
        ("--held 3 --line", "cannot be used with"),
        ("--held 3 --rule p", "cannot be used with"),
        ("--held 3 --counts 2", "cannot be used with"),
        ("--held 3 --pattern UD", "cannot be used with"),
        ("--held 3 --algorithm recurrence", "--algorithm"),
    ] {
        let error = try_csv(&format!("survivor -n 9 {flags}")).unwrap_err().to_string();
        assert!(error.contains(cause), "{flags}: {error}");
    }
}
