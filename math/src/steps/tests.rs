use num_bigint::BigUint;
use proptest::prelude::*;

use super::*;
use crate::arithmetic::residue;
use crate::circle::Simulation;
use crate::steps::kernel::{Collector, Target, reciprocal, sweep};
use crate::testing::seeded;

fn simulated(n: u64, p: BigUint, start: &Start) -> u64 {
    let rule = Rule::big_step(p).unwrap().with_start(start.clone()).unwrap();
    Simulation::new(n, &rule).unwrap().last().unwrap()
}

fn tile(steps: Vec<LaneRun>, cases: &[(u64, u64)], start: &Start, first_only: bool) -> Tile {
    let open = CaseSet::full(cases.len());
    let wanted = Wanted::new(&Seating::new(start), cases.iter().copied(), &open, first_only);
    Tile { steps, wanted: Arc::new(wanted) }
}

/// Pauses often, so that every test also crosses slices.
fn finish(descent: &mut Descent, methods: Mixture, start: &Start) {
    while !descent.is_finished() {
        descent.advance(methods, &Seating::new(start), 2e-5).unwrap();
    }
}

fn any_start() -> impl Strategy<Value = Start> {
    (1..4u8, any::<bool>()).prop_map(|(seat, is_first_out)| match is_first_out {
        true => Start::FirstOut(seat.into()),
        false => Start::At(seat.into()),
    })
}

fn any_run(most: usize) -> impl Strategy<Value = LaneRun> {
    let near =
        |power: u32| (0..600u32).prop_map(move |k| (BigUint::from(1u8) << power) + k - 300u32);
    let first = prop_oneof![
        4 => (1..100_000u32).prop_map(BigUint::from),
        1 => near(16), 1 => near(32), 1 => near(47), 1 => near(64), 1 => near(130),
    ];
    let stride = prop_oneof![4 => Just(1u8.into()), 2 => (2..9u8).prop_map(BigUint::from), 1 => near(9), 1 => near(64)];
    (first, stride, 1..most).prop_map(|(first, stride, len)| LaneRun { first, stride, len })
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_method_finds_the_hits_of_the_simulation(
        runs in prop::collection::vec(any_run(150), 1..3),
        sizes in prop::collection::btree_set(1..70u64, 1..4),
        (first_seat, seat_stride, seat_count) in (1..4u64, 1..4usize, prop_oneof![1..3usize, Just(99)]),
        start in any_start(),
        first_only: bool,
    ) {
        let sizes = sizes.into_iter().filter(|&n| &BigUint::from(n) >= start.seat());
        let seats = |n| (first_seat..=n).step_by(seat_stride).take(seat_count);
        let cases: Vec<_> = sizes.flat_map(|n| seats(n).map(move |seat| (n, seat))).collect();
        let steps: Vec<_> = runs.iter().flat_map(|run| (0..run.len).map(|k| run.nth(k))).collect();
        let mut expected = Vec::new();
        for circle in cases.chunk_by(|a, b| a.0 == b.0) {
            for (lane, p) in (0..).zip(&steps) {
                let found = (circle[0].0, simulated(circle[0].0, p.clone(), &start));
                let case = cases.binary_search(&found).ok();
                expected.extend(case.map(|case| Hit { case: case as u32, lane }));
            }
        }
        expected.sort();
        if first_only {
            expected.dedup_by_key(|hit| hit.case);
        }

        let tile = tile(runs, &cases, &start, first_only);
        for allowed in TileMethod::ALL.chunks(1).filter(|m| m[0].takes(tile.shape().largest_step, 1)) {
            let is_vector = matches!(allowed[0], TileMethod::Sweep | TileMethod::Forecast | TileMethod::Reciprocal);
            for level in if is_vector { Level::available() } else { vec![Level::best()] } {
                let methods = Mixture { allowed, level };
                let mut descent = Descent::new(tile.clone());
                finish(&mut descent, methods, &start);
                let mut confirmation = Confirmation::new(descent);
                finish(&mut confirmation.descent, methods.others(), &start);
                prop_assert_eq!(confirmation.into_hits(), Ok(expected.clone()), "{:?}", methods);
            }
        }
    }

    /// The simulation cannot reach these rows, so the loops start there, from any positions.
    #[test]
    fn the_loops_match_plain_division_where_lanes_widen(
        run in any_run(300),
        seam in prop::sample::select(vec![
            700, 1 << 15, (1 << 16) - 1024, 1 << 16, 1 << 31, 1 << 32, (1 << 49) - 700, 1 << 63, u64::MAX - 600,
        ]),
        seed: u64,
    ) {
        let rows = (seam - 600, seam + 600);
        let before: Vec<u64> = (0..run.len as u64)
            .map(|lane| if lane % 5 == 0 { rows.0 - 1 } else { seed.wrapping_mul(lane) % rows.0 })
            .collect();
        let mut after = before.clone();
        for (lane, x) in after.iter_mut().enumerate() {
            let p = run.nth(lane);
            for row in rows.0 + 1..=rows.1 {
                *x = ((u128::from(*x) + u128::from(residue(&p, row))) % u128::from(row)) as u64;
            }
        }
        let last_lane = run.len - 1;
        let targets = [Target::single(rows.1, after[last_lane], 0)];
        let words = run.words().filter(|_| run.last().bits() < 49 && rows.1 < 1 << 49);
        let words: Option<Vec<u64>> = words.map(Iterator::collect);
        for level in Level::available() {
            for words in [None].into_iter().chain(words.as_ref().map(Some)) {
                let mut positions = before.clone();
                let mut found = Collector { open: CaseSet::full(1), first_only: false, hits: vec![] };
                match words {
                    None => sweep(level, &run, &mut positions, rows, &targets, &mut found),
                    Some(words) => reciprocal(level, words, &mut positions, rows, &targets, &mut found),
                }
                prop_assert_eq!(&positions, &after);
                prop_assert_eq!(found.hits.last(), Some(&Hit { case: 0, lane: last_lane as u32 }));
            }
        }
    }
}

#[test]
fn a_wrong_hit_is_not_confirmed() {
    let start = Start::default();
    let steps = vec![LaneRun { first: 1u8.into(), stride: 1u8.into(), len: 20 }];
    let mut descent = Descent::new(tile(steps, &[(5, 1), (7, 1)], &start, true));
    let wrong = Hit { case: 1, lane: 9 };
    descent.finish_with(vec![Hit { case: 0, lane: 3 }, wrong]);
    let mut confirmation = Confirmation::new(descent);
    finish(&mut confirmation.descent, Mixture::fastest(Level::best(), false).others(), &start);
    assert_eq!(confirmation.into_hits(), Err(wrong));
}

#[test]
fn a_second_opinion_shares_no_method_with_the_first() {
    let level = Level::best();
    let named = TileMethod::ALL.chunks(1).map(|allowed| Mixture { allowed, level });
    let automatic = [false, true].map(|is_list| Mixture::fastest(level, is_list));
    for first in named.chain(automatic).chain(automatic.map(Mixture::others)) {
        assert!(first.others().allowed.iter().all(|method| !first.allowed.contains(method)));
    }
}

#[test]
fn least_steps_match_the_simulation() {
    let start = Start::default();
    let least = |n, seat| (1u64..).find(|&p| simulated(n, p.into(), &start) == seat).unwrap();
    assert_eq!(least_steps(2..=150, 2).unwrap(), Vec::from_iter((2..=150).map(|n| least(n, 2))));
    assert_eq!(least_steps_by_seat(70).unwrap(), Vec::from_iter((1..=70).map(|s| least(70, s))));
}

#[test]
fn the_last_steps_of_a_word_are_tried() {
    let (start, range) = (Start::default(), u64::MAX - 300..=u64::MAX);
    let seat = simulated(9, u64::MAX.into(), &start);
    let expected = range.clone().filter(|&p| simulated(9, p.into(), &start) == seat);
    assert!(steps(9, seat, &start, range).unwrap().eq(expected));
}

#[test]
fn a_huge_circle_takes_the_jump() {
    assert_eq!(steps(1 << 62, 1, &Start::default(), 1..=50).unwrap().collect::<Vec<_>>(), [2]);
}

#[test]
fn bad_questions_are_refused() {
    let start = Start::default();
    assert!(steps(5, 6, &start, 1..=9).is_err());
    assert!(steps(5, 1, &start, 0..=9).is_err());
    assert!(least_step(0, 1, &start).is_err());
    assert!(least_step(5, 1, &Start::At(6u8.into())).is_err());
    assert!(least_step(1 << 50, 3, &start).is_err());
    assert!(least_steps(1..=u64::MAX, 1).is_err());
}

#[test]
fn cancelled_work_stops() {
    let (start, cancelled) = (Start::default(), Some(Error::cancelled()));
    interrupt::watching(&Arc::new(true.into()), || {
        assert_eq!(least_step(7, 1, &start).err(), cancelled);
        assert_eq!(least_steps(1..=7, 1).err(), cancelled);
        assert_eq!(least_steps_by_seat(7).err(), cancelled);
        for allowed in [&[TileMethod::Naive], &[TileMethod::Follow]] {
            let run = LaneRun { first: 1u8.into(), stride: 1u8.into(), len: 1 };
            let mut descent = Descent::new(tile(vec![run], &[(9, 1)], &start, false));
            let methods = Mixture { allowed, level: Level::best() };
            assert_eq!(descent.advance(methods, &Seating::new(&start), 1.0).err(), cancelled);
        }
        // The iterator has no way to fail, so it must not lose steps.
        assert!(steps(5, 1, &start, 1..=20).unwrap().eq([4, 8, 15, 18, 19]));
    });
}
