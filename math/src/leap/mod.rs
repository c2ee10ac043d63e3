//! Leaps: many rows of the recurrence `x = (x + p) mod row` at once.
//!
//! Over a short run of rows, the number of times that the count wraps is nearly a straight line,
//! whose floor sum has a closed form. Only one row in each lap of its slope can round otherwise,
//! and a leap looks at those alone. docs/internals/leaps.md has the proof.

mod cost;
mod kernel;
mod plan;
mod planner;
mod steps;
#[cfg(test)]
mod tests;
mod walk;

use std::ops::Range;

use self::cost::LeapLayout;
pub use self::cost::Load;
use self::plan::LeapSetup;
use self::planner::Planner;
use self::steps::LARGEST_STEP;
pub(crate) use self::steps::LAST_ROW;
pub use self::steps::Steps;
use self::walk::walk;
use crate::simd::{Level, vectorized};

/// The rows that are walked where no leap fits, before the next try.
const WALKED_ROWS: u64 = 4;

/// What to tell of the rows that are crossed.
pub struct Watch<'a> {
    /// The positions wanted are at most this, or at least the row less this.
    pub reach: u64,
    /// Takes a lane, a row and its position there. The lanes of one row come in order.
    pub report: &'a mut dyn FnMut(usize, u64, u64),
}

/// [`climb`] for one step.
pub(crate) fn climb_alone(step: Steps, position: u64, rows: Range<u64>) -> u64 {
    let mut positions = [position];
    climb(Level::portable(), step, &mut positions, rows, None);
    positions[0]
}

/// Takes `positions`, one for each of `steps`, from the first of some rows to the row after them. A
/// watch hears of each of those rows.
pub fn climb(
    level: Level,
    steps: Steps,
    positions: &mut [u64],
    Range { start: mut from, end: to }: Range<u64>,
    mut watch: Option<Watch>,
) {
    assert!(to <= LAST_ROW && steps.last() <= LARGEST_STEP && positions.len() == steps.len);
    let reach = watch.as_ref().map(|watch| watch.reach);
    let load = Load { reach: reach.unwrap_or(0) as f64, bits: level.bits(), ..steps.load() };
    while from < to {
        // The best layout changes slowly.
        let mut last = to.min(from + (from / 16).max(1 << 10));
        if from < kernel::LAST_ROW {
            last = last.min(kernel::LAST_ROW);
        }
        let layout = load.layout(from, last);
        for (first_lane, positions) in
            (0..).step_by(layout.lanes).zip(positions.chunks_mut(layout.lanes))
        {
            let steps = Steps { first: steps.nth(first_lane), len: positions.len(), ..steps };
            let mut walk = |lane: usize, x, rows| match &mut watch {
                None => walk(steps.nth(lane), x, rows, None, |_, _| ()),
                Some(Watch { reach, report }) => {
                    walk(steps.nth(lane), x, rows, Some(*reach), |row, x| {
                        report(first_lane + lane, row, x)
                    })
                }
            };
            let stretch = Leg { steps, layout, reach: reach.unwrap_or(0), rows: (from, last) };
            if layout.order == 0 {
                (0..).zip(positions).for_each(|(lane, x)| *x = walk(lane, *x, (from, last)));
            } else if layout.in_vectors {
                vectorized!(level, simd => stretch.in_vectors(simd, positions, &mut walk));
            } else {
                stretch.one_by_one(positions, &mut walk);
            }
        }
        from = last;
    }
}

/// One block of steps, through rows that have one layout.
struct Leg {
    steps: Steps,
    layout: LeapLayout,
    reach: u64,
    rows: (u64, u64),
}

type LeapWalk<'a> = &'a mut dyn FnMut(usize, u64, (u64, u64)) -> u64;

impl Leg {
    fn planner(&self, rounding: f64) -> Planner {
        let block = LeapSetup::new(self.steps, self.reach, rounding);
        Planner::new(block, self.layout.prices, self.layout.order, self.rows.0)
    }

    fn one_by_one(&self, positions: &mut [u64], walk: LeapWalk) {
        let (mut planner, (mut row, last)) = (self.planner(plan::ROUNDING), self.rows);
        let per_lane = 1.0 / (self.steps.len - 1).max(1) as f64;
        while row < last {
            let leap = planner.next(row, last);
            let end = leap.map_or(last.min(row + WALKED_ROWS), |leap| row + leap.rows());
            for (lane, x) in positions.iter_mut().enumerate() {
                let (offset, share) =
                    (self.steps.nth(lane) - self.steps.first, lane as f64 * per_lane);
                let landing = leap.as_ref().and_then(|leap| leap.land(*x, offset, share));
                *x = landing.unwrap_or_else(|| walk(lane, *x, (row, end)));
            }
            row = end;
        }
    }

    #[inline(always)]
    fn in_vectors<S: fearless_simd::Simd>(&self, simd: S, positions: &mut [u64], walk: LeapWalk) {
        let (mut planner, (mut row, last)) = (self.planner(kernel::ROUNDING), self.rows);
        let Steps { stride, len, .. } = self.steps;
        let mut lanes: Vec<u32> = positions.iter().map(|&x| x as u32).collect();
        lanes.resize(len.next_multiple_of(kernel::PADDING), 0);
        while row < last {
            let leap = planner.next(row, last);
            let end = leap.map_or(last.min(row + WALKED_ROWS), |leap| row + leap.rows());
            let mut walk = |lane, x: u32| walk(lane, x.into(), (row, end)) as u32;
            match &leap {
                Some(leap) => kernel::leap(simd, leap, (stride, len), &mut lanes, &mut walk),
                None => (0..len).zip(&mut lanes).for_each(|(lane, x)| *x = walk(lane, *x)),
            }
            row = end;
        }
        positions.iter_mut().zip(lanes).for_each(|(x, lane)| *x = lane.into());
    }
}
