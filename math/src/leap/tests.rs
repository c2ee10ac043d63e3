use std::cell::Cell;

use num_integer::Integer;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::plan::{Fraction, Leap, Trend};
use super::*;
use crate::testing::seeded;

thread_local!(static GUARD_FACTOR: Cell<f64> = const { Cell::new(1.0) });

pub(super) fn guard_factor() -> f64 {
    GUARD_FACTOR.get()
}

/// The recurrence as it is written, and the rows `from..to` with a position within `reach` of an end.
fn literal(p: u128, mut x: u64, (from, to): (u64, u64), reach: u64) -> (u64, Vec<(u64, u64)>) {
    let mut near = Vec::new();
    for row in from..to {
        if x <= reach || row - x <= reach {
            near.push((row, x));
        }
        x = ((u128::from(x) + p) % u128::from(row + 1)) as u64;
    }
    (x, near)
}

/// A leap that is asked for, whether or not the planner would choose it.
#[derive(Clone, Copy, Debug)]
struct Forced {
    row: u64,
    p: u128,
    fraction: Fraction,
    laps: u64,
}

impl Forced {
    fn leap(&self, rounding: f64) -> Option<Leap> {
        // With a stride of 0, the lanes try many positions under one step.
        let block = LeapSetup::new(Steps { first: self.p, stride: 0, len: 1 }, 0, rounding);
        let per_row = 1.0 / (2.0 * self.row as f64 + 1.0);
        block.leap(block.drift(self.fraction, self.row, per_row)?, self.laps)
    }

    /// How many of `positions` land with no doubt, and how many of those land wrongly or pass a 0.
    fn outcomes(&self, positions: &[u64]) -> (usize, usize) {
        let Some(leap) = self.leap(plan::ROUNDING) else { return (0, 0) };
        let rows = (self.row, self.row + leap.rows());
        let right: Vec<_> = positions.iter().map(|&x| literal(self.p, x, rows, 0)).collect();
        let mut landings: Vec<_> = positions.iter().map(|&x| leap.land(x, 0, 0.0)).collect();
        let fits_lanes = rows.1 <= kernel::LAST_ROW && self.laps <= kernel::MOST_LAPS;
        if let Some(leap) = self.leap(kernel::ROUNDING).filter(|_| fits_lanes) {
            for level in Level::available() {
                let mut lanes: Vec<u32> = positions.iter().map(|&x| x as u32).collect();
                lanes.resize(positions.len().next_multiple_of(kernel::PADDING), 0);
                let (steps, doubt) = ((0, positions.len()), &mut |_, _| u32::MAX);
                vectorized!(level, simd => kernel::leap(simd, &leap, steps, &mut lanes, doubt));
                landings.extend(
                    lanes[..positions.len()].iter().map(|&x| (x != u32::MAX).then_some(x.into())),
                );
            }
        }
        let sure =
            landings.iter().zip(right.iter().cycle()).filter_map(|(x, right)| Some(((*x)?, right)));
        let wrong = sure.clone().filter(|(x, (right, zeros))| x != right || !zeros.is_empty());
        (sure.count(), wrong.count())
    }

    /// Positions for which some margin is within a few guards of 0, and the ends of the row.
    fn aimed_positions(&self, seed: u64) -> Vec<u64> {
        let Some(leap) = self.leap(kernel::ROUNDING).or(self.leap(plan::ROUNDING)) else {
            return vec![];
        };
        let Fraction { denominator: b, inverse, .. } = self.fraction;
        let mut positions = vec![0, 1, self.row - 1];
        for try_number in 0..6u64 {
            let mixed = seed.wrapping_mul(2 * try_number + 1).rotate_left(17);
            // The late laps have gathered the most error.
            let (t, lap) = (mixed % (b + 1), self.laps - 1 - (mixed >> 40) % self.laps / 2);
            let u = (t * inverse % b) as f64 / b as f64 + lap as f64;
            let drift = (leap.drift.slopes[0] - leap.drift.bend * u) * u;
            for part in -12..=12 {
                let margin = f64::from(part) * leap.guard / guard_factor() / 10.0;
                let beside = ((margin - drift) / leap.drift.scale) as i128;
                let x = i128::from(t) * i128::from(self.row) / i128::from(b) + beside;
                positions.extend(u64::try_from(x).ok().filter(|&x| x < self.row));
            }
        }
        positions
    }
}

/// Leaps from one of `rows`, with a slope that is near enough to fit more often than not.
fn forced(
    rows: impl Strategy<Value = u64>,
    shapes: impl Strategy<Value = (u64, u64)>,
) -> impl Strategy<Value = Forced> {
    // With a numerator of 1 or -1 the positions of a lap are in order, which is the worst case.
    let numerator = prop_oneof![Just(1u64), Just(u64::MAX), any::<u64>()];
    (rows, shapes, numerator, 0..7u64, -1.0..1.0f64).prop_map(
        |(row, (b, laps), part, whole, off)| {
            let part = if part == u64::MAX { b - 1 } else { part % b };
            let numerator = (whole * b + part..).find(|a| a.gcd(&b) == 1).unwrap();
            let inverse = (0..b).find(|inverse| (inverse * numerator + 1) % b == 0).unwrap();
            let on_the_line = i128::from(numerator) * i128::from(row) / i128::from(b);
            let p = on_the_line + (off * row as f64 / (laps * b * b) as f64) as i128;
            let fraction = Fraction { numerator, denominator: b, inverse };
            Forced { row, p: p.max(1) as u128, fraction, laps }
        },
    )
}

fn small_leaps() -> impl Strategy<Value = Forced> {
    forced(300..6_000u64, (1..=24u64, prop::sample::select(vec![1u64, 1, 2, 3, 8])))
}

/// At the seams of floats and lanes, with long laps, or with short ones and many.
fn large_leaps() -> impl Strategy<Value = Forced> {
    let seams =
        vec![1 << 20, 1 << 24, kernel::LAST_ROW, 1 << 31, 1 << 32, 1 << 53, LAST_ROW - 9_000];
    let rows = (prop::sample::select(seams), 0..6_000u64).prop_map(|(seam, back)| seam - back);
    forced(rows, prop_oneof![(1..500u64, 1..6u64), (1..6u64, 6..200u64), (6..40u64, 6..64u64)])
}

/// The totals of [`Forced::outcomes`] over seeded leaps.
fn totals(
    cases: u32,
    leaps: impl Strategy<Value = Forced>,
    positions: impl Fn(&Forced, u64) -> Vec<u64>,
) -> (usize, usize) {
    let mut runner = TestRunner::new(seeded(cases));
    let leaps = (leaps, any::<u64>());
    (0..runner.config().cases).fold((0, 0), |(sure, wrong), _| {
        let (leap, seed) = leaps.new_tree(&mut runner).unwrap().current();
        let found = leap.outcomes(&positions(&leap, seed));
        (sure + found.0, wrong + found.1)
    })
}

fn every_position() -> (usize, usize) {
    totals(200, small_leaps(), |leap, _| (0..leap.row).collect())
}

fn near_the_guard() -> (usize, usize) {
    totals(400, large_leaps(), Forced::aimed_positions)
}

#[test]
fn every_position_of_small_circles_lands_where_the_recurrence_does() {
    let (sure, wrong) = every_position();
    assert!(sure > 200_000 && wrong == 0, "{wrong} of {sure}");
}

#[test]
fn margins_near_the_guard_land_where_the_recurrence_does() {
    let (sure, wrong) = near_the_guard();
    assert!(sure > 5_000 && wrong == 0, "{wrong} of {sure}");
}

#[test]
fn both_of_those_tests_fail_with_too_small_a_guard() {
    GUARD_FACTOR.set(0.25);
    assert!(every_position().1 > 0);
    GUARD_FACTOR.set(0.7);
    assert!(near_the_guard().1 > 0);
}

#[test]
fn the_forced_leaps_have_every_trend() {
    let mut runner = TestRunner::new(seeded(1));
    let leaps = (0..400).map(|_| large_leaps().new_tree(&mut runner).unwrap().current());
    let trends: Vec<_> =
        leaps.filter_map(|leap| Some(leap.leap(kernel::ROUNDING)?.trend)).collect();
    assert!(
        [Trend::Rising, Trend::Falling, Trend::Mixed].iter().all(|trend| trends.contains(trend))
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_climb_matches_the_recurrence_and_misses_nothing_that_it_watches(
        seam in prop::sample::select(vec![
            2_500, 70_000, 1 << 20, 1 << 24, kernel::LAST_ROW + 1_000, (1 << 31) + 1_000, (1 << 32) + 1_000, 1 << 53, LAST_ROW,
        ]),
        rows in 0..2_499u64,
        // `p` is near a fraction of the row, or so large that leaps are short or do not fit.
        (numerator, denominator, beside) in (0..40u128, 1..8u128, 1..3_000u128),
        squared in prop::option::weighted(0.3, 0..22u32),
        (stride, len) in (prop_oneof![4 => Just(1u64), 1 => 2..9u64, 1 => 9..1u64 << 40], prop_oneof![Just(1usize), 2..70usize, 255..258usize]),
        reach in prop::option::of(prop_oneof![Just(0u64), 1..40u64]),
        seed: u64,
    ) {
        let (from, row) = (seam - rows, u128::from(seam));
        let first = squared.map_or(row * numerator / denominator, |less| (row * row) >> (less + 1)) + beside;
        let steps = Steps { first, stride, len };
        // Counting back from a position near an end makes sure that there is something to see.
        let start = |lane: usize| {
            let mixed = seed.wrapping_mul(2 * lane as u64 + 1).rotate_left(23);
            let seen_at = from + mixed % (rows + 1);
            let x = [0, seen_at - 1, 7 % seen_at, mixed % seen_at][lane % 4];
            let back = |x, row: u64| ((u128::from(x) + u128::from(row) - steps.nth(lane) % u128::from(row)) % u128::from(row)) as u64;
            (from + 1..=seen_at).rev().fold(x, back) % from
        };
        let starts: Vec<u64> = (0..len).map(start).collect();
        let right: Vec<_> = (0..len).map(|lane| literal(steps.nth(lane), starts[lane], (from, seam), reach.unwrap_or(0))).collect();
        for level in Level::available() {
            let (mut positions, mut seen) = (starts.clone(), vec![Vec::new(); len]);
            let report = &mut |lane: usize, row, x| seen[lane].push((row, x));
            climb(level, steps, &mut positions, from..seam, reach.map(|reach| Watch { reach, report }));
            for lane in 0..len {
                prop_assert_eq!(positions[lane], right[lane].0, "lane {} at {}", lane, level.name());
                prop_assert!(reach.is_none() || seen[lane] == right[lane].1, "lane {}", lane);
            }
        }
    }
}
