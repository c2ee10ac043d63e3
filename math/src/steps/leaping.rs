//! Taking a tile down its rows by leaps, without missing a target on the way.
//!
//! Targets near an end of their rows, such as seat 1, are found by watching as the leaps pass. At
//! any other target the leaps must stop, which only pays where such targets are far apart.

use std::ops::Range;

use num_traits::ToPrimitive;

use super::kernel::{Collector, LaneRun, Target, targets_between};
use crate::leap::{self, Load, Steps, Watch};
use crate::simd::Level;

/// What the cost of a tile depends on.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The number of steps.
    pub lanes: f64,
    /// The number of evenly spaced runs that they form.
    pub runs: f64,
    pub largest_step: f64,
    /// The largest gap within a run.
    pub stride: f64,
    /// The last row.
    pub top: u64,
    /// The number of targets to test.
    pub targets: f64,
    /// The shares of their rows that they stretch over, added up.
    pub share: f64,
    /// How far from the nearer end of its row a target can be.
    pub reach: u64,
}

pub(super) fn load(level: Level, shape: &Shape) -> Load {
    let len = (shape.lanes / shape.runs).max(1.0);
    Load { step: shape.largest_step, stride: shape.stride, len, reach: 0.0, bits: level.bits() }
}

/// The reach of the watch if there is to be one, and the time, for the rows after `above`. `None`
/// if leaps do not fit there, or the targets leave no room for them.
pub(super) fn plan(level: Level, shape: &Shape, above: u64) -> Option<(Option<u64>, f64)> {
    let load = load(level, shape);
    let is_in_range = shape.top <= leap::LAST_ROW && shape.stride < u64::MAX as f64;
    if !is_in_range || !load.rows_that_fit().contains(&above) {
        return None;
    }
    let leaping = load.seconds(above..shape.top);
    let stopping = (shape.targets - 1.0).max(0.0) * load.seconds(above..above + 1);
    let by_stops = (stopping <= leaping).then_some((None, leaping + stopping));
    let watched = Load { reach: shape.reach as f64, ..load };
    let by_watch =
        watched.can_watch(above).then(|| (Some(shape.reach), watched.seconds(above..shape.top)));
    let (reach, seconds) =
        by_stops.into_iter().chain(by_watch).min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some((reach, shape.runs * seconds))
}

/// As `kernel::sweep`, for rows and a reach from [`plan`].
pub(super) fn leap(
    level: Level,
    run: &LaneRun,
    positions: &mut [u64],
    Range { start: above, end: last }: Range<u64>,
    (targets, reach): (&[Target], Option<u64>),
    collector: &mut Collector,
) {
    let first = run.first.to_u128().expect("a step that leaps is below the square of its row");
    let steps = Steps { first, stride: run.stride.to_u64().unwrap_or(1), len: run.len };
    let (mut row, mut stops) = (above, targets);
    if let Some(reach) = reach {
        let report = &mut |lane, row: u64, x| {
            for &target in targets_between(targets, row - 1, row) {
                collector.scan(target, lane, [x].into_iter());
            }
        };
        leap::climb(level, steps, positions, above..last, Some(Watch { reach, report }));
        (row, stops) = (last, targets_between(targets, last - 1, last));
    }
    for &target in stops {
        leap::climb(level, steps, positions, row..target.row, None);
        row = target.row;
        collector.scan(target, 0, positions.iter().copied());
    }
    leap::climb(level, steps, positions, row..last, None);
}
