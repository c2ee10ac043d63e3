//! The forecast: dropping most steps long before the last row.
//!
//! The position in an early row fixes that in a later one to within a bound. A step whose forecast
//! misses every target is dropped, and the others go on. docs/internals/forecast.md has the proof.

mod bound;
pub mod cost;
#[cfg(test)]
mod tests;
mod window;

use std::ops::Range;

use self::bound::{Bound, Row, Sector};
use crate::runs::Run;
use crate::simd::Level;
use crate::steps::kernel::{CaseSet, Collector, LaneRun, Target, sweep, sweep_scattered};

/// The range of the proof.
pub const LARGEST_STEP: u64 = 1 << 40;
pub const LAST_ROW: u64 = (1 << 31) - 1;

/// The cells of the recurrence, and the rows of the bound, in a piece of work of a few milliseconds.
const CELLS_AT_ONCE: u64 = 1 << 28;
const ROWS_AT_ONCE: u64 = 1 << 22;

/// Evenly spaced steps on their way down the rows. It can be paused, so that no task is long.
#[derive(Clone, Debug)]
pub struct Forecast {
    level: Level,
    steps: Run,
    goals: Vec<(Target, Row)>,
    bound: Bound,
    /// The row that the positions are in.
    row: u64,
    /// The next row in which the steps are looked at.
    stop: u64,
    /// The positions of all the steps, until the first stop.
    early: Vec<u64>,
    /// For each step that is left: how far it is above the least, its position, and the goals that
    /// it may yet meet.
    offsets: Vec<u32>,
    positions: Vec<u32>,
    open: Vec<Range<u32>>,
}

impl Forecast {
    /// Lane `k` has the `k`th of `steps`, and is asked about the `targets` in the `k`th of `asked`,
    /// which are in order of row. The steps should be about [`cost::block_len`] in number.
    pub fn new(
        level: Level,
        steps: Run,
        targets: &[Target],
        asked: impl Iterator<Item = Range<u32>>,
    ) -> Self {
        let rows = || targets.iter().map(|target| target.row);
        assert!(steps.last() <= LARGEST_STEP && rows().all(|row| row <= LAST_ROW));
        let span = u32::try_from(steps.last() - steps.first).expect("a block is not so wide");
        let stride = if span == 0 { 1 } else { steps.stride };
        let len = steps.len as usize;
        let first_row = cost::first_row(steps.last() as f64, stride as f64) as u64;
        Self {
            level,
            steps: Run { stride, ..steps },
            goals: targets.iter().map(|&target| (target, Row::new(target.row))).collect(),
            bound: Bound::new(steps, first_row),
            row: 1,
            stop: rows().min().map_or(1, |row| row.min(first_row)),
            early: vec![0; len],
            offsets: (0..=span).step_by(stride as usize).collect(),
            positions: Vec::new(),
            open: asked.take(len).collect(),
        }
    }

    pub fn is_finished(&self) -> bool {
        self.offsets.is_empty()
    }

    /// Works for a few milliseconds, and says about how long. `meet` takes each target that is met,
    /// with the lane and its position. The lanes of one target come in order.
    pub fn advance(&mut self, meet: &mut dyn FnMut(Target, usize, u64)) -> f64 {
        let lanes = self.offsets.len() as u64;
        let (above, last) = (self.row, self.stop.min(self.row + CELLS_AT_ONCE / (lanes + 128)));
        if self.early.is_empty() {
            let (steps, rows) =
                ((self.steps.first, &self.offsets[..]), (above as u32, last as u32));
            sweep_scattered(self.level, steps, &mut self.positions, rows);
        } else {
            let top = self.goals.iter().map(|goal| goal.0.row).max().unwrap_or(0);
            if self.bound.end() < top {
                let rows = ROWS_AT_ONCE.min(top - self.bound.end());
                self.bound.extend_to(self.bound.end() + rows);
                return cost::bound_seconds(rows as f64);
            }
            self.sweep_early(last);
        }
        self.row = last;
        if last == self.stop {
            self.sift(meet);
        }
        cost::piece_seconds(self.level, lanes as f64, (last - above) as f64)
    }

    /// While no step has been dropped, the sweep proper is faster.
    fn sweep_early(&mut self, last: u64) {
        let Run { first, stride, len } = self.steps;
        let steps = LaneRun { first: first.into(), stride: stride.into(), len: len as usize };
        let none = &mut Collector { open: CaseSet::default(), first_only: false, hits: Vec::new() };
        sweep(self.level, &steps, &mut self.early, (self.row, last), &[], none);
        if last == self.stop {
            self.positions = std::mem::take(&mut self.early).iter().map(|&x| x as u32).collect();
        }
    }

    /// Reports the goals that are met in this row, and drops each step that can meet no later one.
    fn sift(&mut self, meet: &mut dyn FnMut(Target, usize, u64)) {
        let (here, mut kept) = (Row::new(self.row), 0);
        self.stop = self.row + cost::rows_between_stops(self.row);
        for at in 0..self.offsets.len() {
            let (offset, x) = (self.offsets[at], self.positions[at]);
            let mut open = self.open[at].clone();
            while !open.is_empty() {
                let (target, row) = &self.goals[open.start as usize];
                if target.row > self.row {
                    let step = self.steps.first + u64::from(offset);
                    if may_meet(self.bound.forecast(step, x, &here, row), target, row) {
                        self.stop = self.stop.min(target.row);
                        (self.offsets[kept], self.positions[kept]) = (offset, x);
                        self.open[kept] = open;
                        kept += 1;
                        break;
                    }
                } else if target.case_at(x.into()).is_some() {
                    meet(*target, (u64::from(offset) / self.steps.stride) as usize, x.into());
                }
                open.start += 1;
            }
        }
        self.offsets.truncate(kept);
        self.positions.truncate(kept);
        self.open.truncate(kept);
    }
}

/// Whether `sector` holds one of the positions of `target`, which is in `row`.
#[inline(always)]
fn may_meet(sector: Sector, target: &Target, row: &Row) -> bool {
    // From the first of those positions. Where the sector is less than the circle, this is positive.
    let start = sector.start + (2.0 - target.position as i64 as f64 * row.reciprocal);
    let start = start - start as i64 as f64;
    let end = start + sector.width;
    if sector.width >= 1.0 || end >= 1.0 {
        return true;
    }
    let (low, high) = ((start * row.size) as u32, (end * row.size) as u32);
    u64::from(low) <= target.width() && high / target.stride * target.stride >= low
}
