//! The recurrence for any list of steps, dividing by way of each row's reciprocal.
//!
//! It shares no arithmetic with the sweep, so each can confirm the other.
//!
//! A lane holds its position less `(row - 1) / 2`, the middle of the row. Adding `p - 1/2` gives a
//! sum `s`, measured from the middle of the next row, and the new position is `s` less the nearest
//! multiple of that row. `s / row` is at least `1 / (2 row)` from a tie, and is computed to within
//! `2^-51 s / row`, so the nearest multiple is found whenever `s < 2^50`. Everything else is a
//! multiple of 1/2 below `2^52`, and exact.

use fearless_simd::prelude::*;

use super::{Collector, Target, targets_between};
use crate::simd::{Level, vectorized};

/// Steps and rows must be below this.
pub const RECIPROCAL_LIMIT: u64 = 1 << 49;

/// Adding this and taking it away rounds to the nearest integer.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// The lanes that go down the rows together: with their steps, they stay in the first cache.
const BLOCK_LANES: usize = 512;

/// Takes `positions`, one for each of `steps`, from row `above` down to row `last`.
pub fn reciprocal(
    level: Level,
    steps: &[u64],
    positions: &mut [u64],
    (above, last): (u64, u64),
    targets: &[Target],
    collector: &mut Collector,
) {
    assert!(last < RECIPROCAL_LIMIT && steps.iter().all(|&p| p < RECIPROCAL_LIMIT));
    let targets = targets_between(targets, above, last);
    let blocks = steps.chunks(BLOCK_LANES).zip(positions.chunks_mut(BLOCK_LANES));
    for (index, (steps, positions)) in blocks.enumerate() {
        let first_lane = index * BLOCK_LANES;
        vectorized!(level, simd => {
            run(simd, steps, positions, (above, last), targets, first_lane, collector);
        });
    }
}

fn middle(row: u64) -> f64 {
    (row as f64 - 1.0) / 2.0
}

#[inline(always)]
fn run<S: Simd>(
    simd: S,
    steps: &[u64],
    positions: &mut [u64],
    (above, last): (u64, u64),
    mut targets: &[Target],
    first_lane: usize,
    collector: &mut Collector,
) {
    let width = S::f64s::LEN;
    let zero = S::f64s::splat(simd, 0.0);
    let mut lanes = vec![(zero, zero); steps.len().div_ceil(width)];
    for (lane, (&p, &x)) in steps.iter().zip(positions.iter()).enumerate() {
        lanes[lane / width].0[lane % width] = x as f64 - middle(above);
        lanes[lane / width].1[lane % width] = p as f64 - 0.5;
    }
    let rounder = S::f64s::splat(simd, ROUNDER);
    for row in above + 1..last + 1 {
        let inverse = S::f64s::splat(simd, 1.0 / row as f64);
        let negated = S::f64s::splat(simd, -(row as f64));
        for (x, step) in &mut lanes {
            let sum = *x + *step;
            *x = (sum.mul_add(inverse, rounder) - rounder).mul_add(negated, sum);
        }
        while let Some((target, later)) = targets.split_first().filter(|(t, _)| t.row == row) {
            targets = later;
            let reach = target.width() as f64 / 2.0;
            let centre = S::f64s::splat(simd, target.position as f64 + reach - middle(row));
            let reach = S::f64s::splat(simd, reach);
            for (index, (x, _)) in lanes.iter().enumerate() {
                if (*x - centre).abs().simd_le(reach).any_true() {
                    let used = &x.as_slice()[..width.min(steps.len() - index * width)];
                    let found = used.iter().map(|x| (x + middle(row)) as i64 as u64);
                    collector.scan(*target, first_lane + index * width, found);
                }
            }
        }
    }
    for (lane, x) in positions.iter_mut().enumerate() {
        *x = (lanes[lane / width].0[lane % width] + middle(last)) as u64;
    }
}
