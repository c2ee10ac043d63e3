//! How forecasts are best arranged, and what they then cost. None of this changes an answer.

use crate::simd::Level;

/// Nanoseconds on an AMD Zen 5: for a row of the bound, for a row of one block of eight vectors, for
/// one forecast, and to set out with a block of steps.
const BOUND_ROW: f64 = 1.2;
const BLOCK_ROW: f64 = 2.8;
const LOOK: f64 = 10.0;
const SET_OUT: f64 = 20e3;

/// A forecast from row `a` to row `n` has a width of about this, times `1/L(a) - 1/L(n)`.
const WIDTH_BY_CURVE: f64 = 2.0;

/// Their state then stays in the second cache.
const MOST_STEPS: f64 = (1 << 17) as f64;

fn block_lanes(level: Level) -> f64 {
    f64::from(level.bits().max(128) / 4)
}

/// How many steps, from `least` on and `stride` apart, should share a bound. More of them share its
/// cost, but it is wider by the share that they differ by.
pub fn block_len(least: f64, stride: f64) -> u64 {
    let len = (200.0 * least / stride).sqrt().min(least / (4.0 * stride)).min(MOST_STEPS);
    len.min(f64::from(u32::MAX / 2) / stride) as u64 + 1
}

/// The first row in which to drop steps. Before it too few would go, or a block's steps would differ
/// by more than the row.
pub(super) fn first_row(step: f64, stride: f64) -> f64 {
    (8.0 * step.sqrt()).max(if stride > 1.0 { 256.0 * stride } else { 16.0 })
}

/// A look costs as much as some hundreds of rows, and the share that it drops falls with the row.
pub(super) fn rows_between_stops(row: u64) -> u64 {
    (32 * row.isqrt()).min(row / 2 + 1)
}

pub(super) fn bound_seconds(rows: f64) -> f64 {
    1e-9 * BOUND_ROW * rows
}

/// The time to take so many steps through so many rows, and to look at them.
pub(super) fn piece_seconds(level: Level, lanes: f64, rows: f64) -> f64 {
    1e-9 * ((lanes / block_lanes(level)).ceil() * rows * BLOCK_ROW + lanes * LOOK)
}

/// Evenly spaced steps and what each is asked, as far as the cost depends on them.
#[derive(Clone, Copy, Debug)]
pub struct Load {
    /// The largest.
    pub step: f64,
    pub stride: f64,
    pub len: f64,
    /// The last row.
    pub top: f64,
    /// The targets of one step, and the share of a row that they cover.
    pub targets: f64,
    pub share: f64,
}

impl Load {
    /// Whether the proof covers it.
    pub fn is_in_range(&self) -> bool {
        // The step may have been rounded.
        self.step < (super::LARGEST_STEP - 1) as f64 && self.top <= super::LAST_ROW as f64
    }

    pub fn seconds(&self, level: Level) -> f64 {
        let Self { step, stride, len, top, targets, share } = *self;
        let middle = (step - stride * (len - 1.0) / 2.0).max(step / 2.0);
        let block = len / (len / block_len(middle, stride) as f64).round().max(1.0);
        let first = first_row(middle, stride).min(top);
        // The integral over the rows of the share of the steps that is left.
        let by_curve = 2.0 * WIDTH_BY_CURVE * (middle * top).cbrt();
        let by_steps = top * stride * (block - 1.0) / (2.0 * middle);
        let rows = (first + targets * (by_curve + by_steps) + share * top).min(top);
        let looks = targets + rows.sqrt() / 32.0;
        let each = rows * BLOCK_ROW / block_lanes(level) + looks * LOOK;
        // Far above the step, a window holds few laps of the circle, and its bound is wider.
        let few_laps = (1.0 + top / (256.0 * middle)).min(2.0);
        1e-9 * len * few_laps * (each + (top * (BOUND_ROW + BLOCK_ROW) + SET_OUT) / block)
    }
}
