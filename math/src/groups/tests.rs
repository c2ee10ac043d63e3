//! Every method against the literal simulation.

use std::collections::BTreeSet;
use std::sync::Arc;

use proptest::prelude::*;

use super::block::SeatSets;
use super::cover::Cover;
use super::segment::Segments;
use super::set_search::SetSearch;
use super::*;
use crate::circle::{Rule, Simulation, Start};

const SEARCHES: [Method; 5] =
    [Method::Auto, Method::Second, Method::Backtrack, Method::Backward, Method::Join];

fn part(first: impl Into<BigUint>, stride: u64, len: Option<u64>) -> Progression {
    let first = first.into();
    let last = len.map(|len| &first + u128::from(stride) * u128::from(len - 1));
    Progression { first, stride: stride.into(), last }
}

fn search(
    group: &Group,
    parts: &[Progression],
    wanted: Option<u64>,
    method: Method,
) -> GroupSearch {
    GroupSearch::new(Arc::new(group.clone()), parts.to_vec(), wanted, method, Level::best())
        .unwrap()
}

fn all_steps(mut search: GroupSearch) -> Vec<BigUint> {
    std::iter::from_fn(|| search.next_step().unwrap()).collect()
}

/// The group that `p` leaves after `turns` turns.
fn left_by(n: u64, turns: usize, p: &BigUint, start: Start) -> Group {
    let rule = Rule::big_step(p.clone()).unwrap().with_start(start.clone()).unwrap();
    let seats: Vec<u64> = Simulation::new(n, &rule).unwrap().skip(turns).collect();
    Group::new(n, &seats, start).unwrap()
}

fn start(n: u64, seat: u64, is_first_out: bool) -> Start {
    let seat = (1 + seat % n).into();
    if is_first_out { Start::FirstOut(seat) } else { Start::At(seat) }
}

#[track_caller]
fn assert_methods_match_the_scan(group: &Group, parts: &[Progression], wanted: Option<u64>) {
    let members = |part: &Progression| {
        let steps = std::iter::successors(Some(part.first.clone()), |p| Some(p + &part.stride));
        steps.take_while(|p| Some(p) <= part.last.as_ref()).collect::<Vec<_>>()
    };
    let steps: BTreeSet<_> = parts.iter().flat_map(members).collect();
    let good = steps.into_iter().filter(|p| group.is_left_by(p).unwrap());
    let expected: Vec<_> = good.take(wanted.map_or(usize::MAX, |wanted| wanted as usize)).collect();
    for level in Level::available() {
        for method in SEARCHES.into_iter().chain([Method::Naive]) {
            let search =
                GroupSearch::new(Arc::new(group.clone()), parts.to_vec(), wanted, method, level);
            match search {
                Ok(search) => assert_eq!(all_steps(search), expected, "{method:?} {level:?}"),
                Err(_) => assert!(method == Method::Join && group.n() > 128),
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn any_group_in_any_range_matches_the_scan(
        (n, mask) in (1..15u64, any::<u16>()),
        (seat, is_first_out) in any::<(u64, bool)>(),
        parts in prop::collection::vec((1..2000u64, 1..13u64, 1..1200u64), 1..4),
        wanted in prop::option::of(1..6u64),
    ) {
        let seats: Vec<u64> = (1..=n).filter(|seat| mask >> seat & 1 == 1).collect();
        prop_assume!(!seats.is_empty());
        let group = Group::new(n, &seats, start(n, seat, is_first_out)).unwrap();
        let parts: Vec<_> = parts.iter().map(|&(first, stride, len)| part(first, stride, Some(len))).collect();
        assert_methods_match_the_scan(&group, &parts, wanted);
    }

    #[test]
    fn large_circles_and_steps_match_the_scan(
        n in prop::sample::select(vec![30u64, 63, 64, 65, 66, 127, 128, 129, 200]),
        turns in prop_oneof![0..4usize, 4..30usize],
        (seat, is_first_out) in any::<(u64, bool)>(),
        (bits, stride, index) in (prop::sample::select(vec![0u32, 63, 64, 128, 300]), 1..9u64, 0..400u64),
    ) {
        let steps = part(BigUint::from(1u8) << bits, stride, Some(400));
        let group = left_by(n, turns, &(&steps.first + stride * index), start(n, seat, is_first_out));
        assert_methods_match_the_scan(&group, &[steps], None);
    }

    /// Too far for the scan, so the methods check each other, and must meet a planted step.
    #[test]
    fn methods_agree_on_long_ranges(n in 22..30u64, turns in 9..16usize, p in 1..2_000_000u64, stride in 1..4u64) {
        let group = left_by(n, turns, &(1 + stride * p).into(), Start::default());
        let parts = [part(1u8, stride, Some(p + 1))];
        let steps = all_steps(search(&group, &parts, None, Method::Backtrack));
        prop_assert_eq!(steps.last(), parts[0].last.as_ref());
        prop_assert!(steps.iter().all(|p| group.is_left_by(p).unwrap()));
        prop_assert_eq!(all_steps(search(&group, &parts, None, Method::Join)), steps);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(25))]

    /// The join filters steps by late turns only where no two who leave are neighbours; the tree never does.
    #[test]
    fn filters_lose_no_step(
        (n, turns) in prop_oneof![(18..30u64, 6..10usize), (62..68u64, 4..7usize)],
        (p, stride) in (1..3_000_000u64, 1..4u64),
    ) {
        let is_spread = |group: &Group| neighbours::has_lone_leavers(&group.ring().unwrap());
        let mut groups = (p..).map(|p| (p, left_by(n, turns, &(1 + stride * p).into(), Start::default())));
        let (p, group) = groups.find(|(_, group)| is_spread(group)).unwrap();
        let parts = [part(1u8, stride, Some(p + 1))];
        let steps = all_steps(search(&group, &parts, None, Method::Backtrack));
        prop_assert_eq!(steps.last(), parts[0].last.as_ref());
        prop_assert_eq!(all_steps(search(&group, &parts, None, Method::Join)), steps);
    }
}

#[test]
fn alternate_seats_have_the_same_steps_with_and_without_filters() {
    for n in (22..=32).step_by(2) {
        let group = Group::new(n, &Vec::from_iter((2..=n).step_by(2)), Start::default()).unwrap();
        let steps = |method| all_steps(search(&group, &[part(1u8, 1, None)], Some(8), method));
        assert_eq!(steps(Method::Join), steps(Method::Backtrack), "{n}");
    }
}

#[test]
fn a_group_that_sits_together_or_alternates_has_the_same_steps_by_every_method() {
    let cases = [
        (1..=10).collect::<Vec<_>>(),
        (2..=20).step_by(2).collect(),
        (3..=7).chain(12..=16).collect(),
    ];
    for seats in cases {
        let group = Group::new(20, &seats, Start::default()).unwrap();
        let steps = SEARCHES
            .map(|method| all_steps(search(&group, &[part(1u8, 1, None)], Some(6), method)));
        assert!(steps.iter().all(|found| found.len() == 6 && *found == steps[0]), "{steps:?}");
    }
}

#[test]
fn a_least_step_may_pass_64_bits() {
    let group = Group::new(3001, &(1..=2994).collect::<Vec<_>>(), Start::default()).unwrap();
    let least = |method| search(&group, &[part(2u8, 1, None)], Some(2), method);
    let steps = all_steps(least(Method::Backward));
    assert!(steps[1].bits() > 64 && group.is_left_by(&steps[1]).unwrap(), "{steps:?}");
    assert_eq!(all_steps(least(Method::Backtrack)), steps);
}

/// A span of 2^130 steps needs the widest index. Its first steps are those of the first period.
#[test]
fn every_index_type_gives_the_same_residues() {
    let group = Arc::new(left_by(20_000, 2, &12_345u32.into(), Start::default()));
    let (ring, limit) = (Arc::new(group.ring().unwrap()), BigUint::from(1u64 << 31));
    let expected = all_steps(search(&group, &[part(1u8, 1, Some(1 << 31))], None, Method::Auto));
    assert!(expected.contains(&12_345u32.into()));
    for bits in [62, 63, 64, 126, 127, 130] {
        for method in [Method::Backtrack, Method::Backward] {
            let one = || BigUint::from(1u8);
            let span = turns::Span { first: one(), stride: one(), len: (one() << bits) + 5u8 };
            let choice = plan::choose(&ring, &span, method);
            let plan = plan::plan(&group, &ring, &span, choice, Level::best()).unwrap();
            let units = (0..plan.layout()[0]).map(|unit| plan.clone().unit(unit).advance(&limit));
            let mut steps: Vec<_> =
                units.flat_map(|report| report.unwrap().found).map(|t| span.step(&t)).collect();
            steps.sort();
            assert_eq!(steps, expected, "{method:?} {bits}");
        }
    }
}

#[test]
fn searches_end_where_no_step_exists() {
    let hopeless = Group::new(9, &[2, 3, 4, 5, 8], Start::default()).unwrap();
    let broken = Group::new(9, &[2, 3], Start::FirstOut(3u8.into())).unwrap();
    let evens = Group::new(10, &[2, 4, 6, 8, 10], Start::default()).unwrap();
    for method in SEARCHES.into_iter().chain([Method::Naive]) {
        for (group, steps, is_refuted) in [
            (&hopeless, part(1u8, 1, None), true),
            (&hopeless, part(7u8, 1, Some(504)), true),
            (&hopeless, part(7u8, 1, Some(503)), false),
            (&broken, part(5u8, 1, Some(1)), true),
            (&evens, part(2u8, 2, None), true),
            (&evens, part(1u8, 1, Some(86)), false),
        ] {
            let mut search = search(group, &[steps], None, method);
            assert_eq!(search.next_step(), Ok(None));
            assert_eq!(search.is_refuted(), is_refuted, "{method:?} {group:?}");
        }
    }
}

fn mask(seats: impl IntoIterator<Item = u64>) -> u64 {
    seats.into_iter().map(|seat| 1 << (seat - 1)).sum()
}

fn impossible_by_simulation(n: u32) -> BTreeSet<u64> {
    let census = Census::new(n.into(), CensusMethod::Naive, Level::best()).unwrap();
    census.take().unwrap().into_iter().map(mask).collect()
}

#[test]
fn the_census_matches_the_scan() {
    for n in 0..=13 {
        let census = |method, level| Census::new(n, method, level).unwrap().take().unwrap();
        let expected = census(CensusMethod::Naive, Level::best());
        assert_eq!(census(CensusMethod::Backtrack, Level::best()), expected, "{n}");
        for level in Level::available() {
            assert_eq!(census(CensusMethod::Cover, level), expected, "{n}");
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(40))]

    /// These sizes have impossible sets, which a faulty cover would cross off.
    #[test]
    fn the_cover_crosses_off_only_possible_sets(
        n in prop::sample::select(vec![15u32, 18, 20, 21, 24, 25]),
        turns in 4..11u32,
        (fixed, fixed_seats) in (any::<u64>(), 0..3u32),
    ) {
        let open = (n - 2 * fixed_seats).min(16 + n % 2);
        let block = SeatSets { n, kept: n - turns, open, fixed: ((fixed | fixed >> 7) % (1 << (n - open))) << open };
        prop_assume!(block.sets() > 0.0);
        prop_assert_eq!(block.impossible_by_cover(Level::best()).unwrap(), block.impossible_by_search(Level::best()).unwrap());
    }

    #[test]
    fn the_cover_alone_leaves_exactly_the_impossible_sets(
        (n, turns) in (9..14u32, 1..9u32),
        (fixed, fixed_seats) in (any::<u64>(), 0..4u32),
    ) {
        let open = n - 2 * fixed_seats;
        let block = SeatSets { n, kept: n - turns, open, fixed: (fixed % (1 << (n - open))) << open };
        prop_assume!(block.sets() > 0.0);
        let sets = (0..1 << open).map(|pattern| block.set(pattern));
        let sets: BTreeSet<_> = sets.filter(|set| set.count_ones() == block.kept).collect();
        let expected = &sets & &impossible_by_simulation(n);
        let segments = Segments::new(n, block.kept);
        for level in Level::available() {
            let mut cover = Cover::new(&block, &segments, level);
            (0..200).find(|_| cover.run_round() <= expected.len());
            let left: BTreeSet<_> = cover.left(1).map(|pattern| block.set(pattern)).collect();
            prop_assert_eq!(&left, &expected);
        }
    }

    #[test]
    fn a_segment_removes_the_seats_that_the_simulation_does(
        (n, kept, residue) in (2..47u32, 1..46u32, any::<u64>()),
    ) {
        prop_assume!(kept < n);
        for segment in Segments::new(n, kept).list {
            let rule = Rule::big_step(BigUint::from(residue) + 1u8).unwrap();
            let rule = if segment.is_free { rule.with_start(Start::FirstOut(1u8.into())).unwrap() } else { rule };
            let seats = Simulation::new(segment.size.into(), &rule).unwrap().take(segment.turns as usize);
            prop_assert_eq!(segment.shape(residue), mask(seats));
        }
    }

    #[test]
    fn both_ends_find_a_set_that_a_step_leaves(n in 14..47u64, turns in 1..46usize, p in 1..u64::MAX) {
        prop_assume!(turns < n as usize);
        let group = left_by(n, turns, &p.into(), Start::default());
        let set = mask(group.seats().to_vec());
        prop_assert!(SetSearch::from_both_ends(n as u32, group.seats().len() as u32, Level::best()).has_step(set).unwrap());
    }
}

#[test]
fn both_ends_fail_on_exactly_the_impossible_sets() {
    for n in [9, 11, 12, 15] {
        let mut searches: Vec<_> =
            (1..n).map(|kept| SetSearch::from_both_ends(n, kept, Level::best())).collect();
        let fails = |set: &u64| !searches[set.count_ones() as usize - 1].has_step(*set).unwrap();
        assert_eq!(
            (1..(1 << n) - 1).filter(fails).collect::<BTreeSet<_>>(),
            impossible_by_simulation(n)
        );
    }
}

#[test]
fn blocks_and_their_mirror_images_make_up_the_circle() {
    for (n, open_seats, count) in [(12, 8, 13), (15, 12, 26), (18, 14, 54)] {
        let mut census = Census::new(n, CensusMethod::Cover, Level::best()).unwrap();
        let whole = census.take().unwrap();
        census.open_seats = open_seats;
        assert_eq!((whole.len(), census.take().unwrap()), (count, whole));
    }
}

#[test]
fn bad_groups_are_refused() {
    let message =
        |n, seats: &[u64]| Group::new(n, seats, Start::default()).unwrap_err().to_string();
    assert!(message(5, &[]).contains("at least one seat"));
    assert!(message(5, &[2, 6]).contains("no seat 6"));
    assert!(message(5, &[0]).contains("no seat 0"));
    assert!(message(0, &[1]).contains("at least 1 person"));
    assert!(message(1 << 40, &[1]).contains("too large"));
    assert!(count_possible_sets(47).is_err());
}

#[test]
fn cancelled_work_stops() {
    let group = Group::new(20, &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10], Start::default()).unwrap();
    let block = SeatSets { n: 18, kept: 9, open: 18, fixed: 0 };
    let cancelled = Some(crate::Error::cancelled());
    crate::interrupt::watching(&Arc::new(true.into()), || {
        assert_eq!(group.is_left_by(&3u8.into()).err(), cancelled);
        assert_eq!(least_step(&group).err(), cancelled);
        for method in SEARCHES.into_iter().chain([Method::Naive]) {
            let mut steps = steps(&group, .., method).unwrap();
            assert_eq!(steps.next().unwrap().err(), cancelled, "{method:?}");
        }
        for method in [CensusMethod::Naive, CensusMethod::Backtrack, CensusMethod::Cover] {
            assert_eq!(Census::new(9, method, Level::best()).unwrap().take().err(), cancelled);
        }
        assert_eq!(block.impossible_by_search(Level::best()).err(), cancelled);
        assert_eq!(block.impossible_by_cover(Level::best()).err(), cancelled);
    });
    assert_eq!(least_step(&group), Ok(Some(93_313u32.into())));
}
