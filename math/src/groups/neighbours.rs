//! Ruling steps out by late turns, without the turns before them.
//!
//! If no two seats that must leave are neighbours, they never become so. Whether some turns in a row
//! remove two neighbours depends only on their own offsets, wherever the count has come to.

use num_integer::Integer;

use super::ring::Ring;
use super::turns::Span;
use crate::groups::kernel::{AffineMap, Filter, LONGEST_SHAPE, Shapes};
use crate::simd::Level;

/// A filter is worked out afresh for each class of steps.
const LONGEST_PERIOD: u64 = 1 << 13;

pub(super) fn has_lone_leavers(ring: &Ring) -> bool {
    ring.stretches.iter().all(|stretch| stretch.gap == 1)
}

/// Turns in a row, of which the first may have any offset.
pub(super) struct TurnRun {
    /// The circles of the first turn and of the last.
    first: u32,
    pub last: u32,
    /// The period in `t` of the other offsets.
    pub period: u64,
}

impl TurnRun {
    /// The runs from the turn of `size` on that `t` modulo `modulus` decides; none if the ring has
    /// neighbours that must leave.
    pub fn all(ring: &Ring, span: &Span, size: u32, modulus: u64) -> Vec<Self> {
        let mut runs: Vec<Self> = Vec::new();
        for size in (ring.kept + 1..size).rev().filter(|_| has_lone_leavers(ring)) {
            let period = u64::from(span.period(size));
            if !modulus.is_multiple_of(period) {
                continue;
            }
            let fits = |run: &&mut Self| {
                run.last == size + 1
                    && run.first - size < LONGEST_SHAPE as u32
                    && run.period.lcm(&period) <= LONGEST_PERIOD
            };
            match runs.last_mut().filter(fits) {
                Some(run) => (run.last, run.period) = (size, run.period.lcm(&period)),
                None => runs.push(Self { first: size + 1, last: size, period }),
            }
        }
        runs
    }

    /// Its filter of the numbers `u`, for `t = factor * u`.
    pub fn filter(&self, span: &Span, factor: u64, level: Level) -> Filter {
        let offsets = (self.last..self.first).rev().map(|size| span.offset(size).scaled(factor));
        let turns = std::iter::once(AffineMap::new(0, 0, self.first)).chain(offsets);
        Shapes::new(self.first, turns, true).filter(level, self.period as u32)
    }
}

/// For each turn from that of `size` on, the chance that it removes no neighbour of the others in its
/// run, if `t` is known modulo `modulus`.
pub(super) fn chances(
    ring: &Ring,
    span: &Span,
    size: u32,
    modulus: u128,
) -> impl Iterator<Item = f64> {
    let (is_lone, mut earlier) = (has_lone_leavers(ring), 0.0);
    (ring.kept + 1..=size).rev().map(move |size| {
        if !is_lone || !modulus.is_multiple_of(span.period(size).into()) {
            earlier = 0.0;
        }
        let chance: f64 = 1.0 - 2.0 * earlier / f64::from(size);
        earlier += 1.0;
        chance.max(0.1)
    })
}
