//! The rows in which `leap.wgsl` is proved, and the seats that it can watch for.

use std::ops::Range;

use num_traits::ToPrimitive;

use super::block::DeviceLanes;
use super::{LEAST_ORDER, TEAM, THREAD_LANES};
use crate::steps::kernel::Target;

/// Three times it still fits a lane.
pub(super) const LAST_LEAP_ROW: u64 = u32::MAX as u64 / 3;

/// The shader finds `p / row` in single precision.
const MOST_QUOTIENT: f64 = (1 << 17) as f64;

/// The rows from which all of `blocks` may leap. Each of the shader's three bounds on the
/// denominators is at least [`LEAST_ORDER`] there.
pub(super) fn rows_to_leap(blocks: &[DeviceLanes]) -> Range<u64> {
    let order = LEAST_ORDER as f64;
    let first_row = |DeviceLanes { steps, .. }: &DeviceLanes| {
        let [step, stride] =
            [&steps.last(), &steps.stride].map(|number| number.to_f64().unwrap_or(f64::INFINITY));
        let span = stride * (steps.len.min(TEAM * THREAD_LANES) - 1) as f64;
        let by_curve = (step * (order / 0.9).powi(3)).sqrt();
        by_curve.max(span * (order / 0.8).powi(2)).max(step / MOST_QUOTIENT)
    };
    let first = blocks.iter().map(first_row).fold((order / 0.2).powi(2), f64::max);
    (first.ceil() as u64).min(LAST_LEAP_ROW)..LAST_LEAP_ROW
}

/// How far `target` is from the nearer end of its row, unless watching so far would put too many
/// leaps in doubt.
pub(super) fn reach_of(target: &Target) -> Option<u64> {
    let reach = (target.position + target.width()).min(target.row - target.position);
    ((32 * u128::from(reach)).pow(2) <= target.row.into()).then_some(reach)
}
