//! The lemma: what the fractional parts in a window of rows add up to, whatever the positions are.
//! The names are those of docs/internals/forecast.md.

use crate::runs::Run;

/// The most rows of a window. The proof of the model's rounding needs fewer than 2^16.
const MOST_ROWS: u64 = (1 << 15) - 1;

/// With more bins, they no longer fit the first cache.
const MOST_BINS: u64 = 1 << 14;

/// The error that a window's length may add to each row, and the bins, in units of `1/L` and `L`.
const DRIFT_ALLOWED: f64 = 0.4;
const BINS_BY_CURVE: f64 = 12.0;

/// Covers the rounding of the model, and of every operation on a window's sums.
const ROUNDING: f64 = 1.0 / 1024.0;

/// The windows of some steps, in the rows of the least.
#[derive(Clone, Debug)]
pub(super) struct Windows {
    /// `2q - 1`, for the least step `q`.
    twice_h: u64,
    /// `1 - h_0 / h_1`.
    delta: f64,
    /// `W`, which is odd.
    pub rows: u64,
    /// How many of the model's points lie in each equal part of the unit interval.
    bins: Vec<u16>,
}

impl Windows {
    pub fn new(steps: Run) -> Self {
        let delta = (steps.last() - steps.first) as f64 / (steps.last() as f64 - 0.5);
        Self { twice_h: 2 * steps.first - 1, delta, rows: 1, bins: vec![0; 2] }
    }

    /// Chooses the length and the bins for windows near `row`. Any choice gives a true bound.
    pub fn suit(&mut self, row: u64) {
        let a = row as f64;
        let bend = self.twice_h as f64 / (2.0 * a * a);
        let allowed = DRIFT_ALLOWED * bend.cbrt();
        // One over the length at which each term of the drift would use up what is allowed.
        let by_slope = (bend / 4.0 + 0.5 / a) / allowed;
        let by_steps = (bend * self.delta / (24.0 * allowed)).sqrt();
        let by_cube = (bend / (12.0 * a * allowed)).cbrt();
        self.rows = (((by_slope + by_steps + by_cube).recip() as u64).min(MOST_ROWS)) | 1;
        let bins = ((BINS_BY_CURVE / bend.cbrt()) as u64).min(self.rows).clamp(16, MOST_BINS);
        self.bins.resize(bins.next_power_of_two() as usize, 0);
    }

    /// Lower bounds on the sums of `f` and of `1 - f`, for the window of each step in the cell that
    /// starts at `r`. The square of `r` must be above the least step.
    pub fn least_sums(&mut self, r: u64) -> [f64; 2] {
        let (w, start) = (self.rows as f64, r as f64);
        let (h, middle) = (self.twice_h as f64 / 2.0, start + w / 2.0);
        let bend = h / (middle * middle);
        let spread = w * w * (bend + 1.0 / start) / 4.0
            + bend * w * w * w * (self.delta / 24.0 + 1.0 / (6.0 * middle))
            + h * (w * w) * (w * w) / (12.0 * start * start * start)
            + ROUNDING;
        let slope = ((u128::from(self.twice_h) << 64) / u128::from(2 * r + self.rows)) as u64;
        let half_bend = (bend * (1.0 - self.delta / 2.0) * (1u64 << 63) as f64) as u64;
        let [least, most] = self.range_of_model(slope, half_bend);
        [least - spread, w - most - spread].map(|sum| sum.max(0.0))
    }

    /// Bounds on the sum of the fractional parts of `θ + slope y - half_bend y^2` over the window,
    /// for every `θ`. The coefficients are in units of 2^-64.
    fn range_of_model(&mut self, slope: u64, half_bend: u64) -> [f64; 2] {
        let (half, bins) = (self.rows / 2, &mut self.bins[..]);
        let (count, dropped) = (bins.len() as i32, 32 - bins.len().ilog2());
        // From `y = -half` on, by differences.
        let mut value = half.wrapping_mul(slope.wrapping_add(half_bend.wrapping_mul(half)));
        value = value.wrapping_neg();
        let mut rise = slope.wrapping_add(half_bend.wrapping_mul((2 * half).wrapping_sub(1)));
        let mut total = 0;
        for _ in 0..self.rows {
            let part = value >> 32;
            total += part;
            bins[(part >> dropped) as usize] += 1;
            value = value.wrapping_add(rise);
            rise = rise.wrapping_sub(half_bend.wrapping_mul(2));
        }
        // As `θ` passes a bin, every part grows by its width, and those in the top bin wrap.
        let (rows, mut gain, mut least, mut most) = (self.rows as i32, 0, 0, 0);
        for &points in bins.iter().rev() {
            gain += rows - i32::from(points) * count;
            (least, most) = (least.min(gain), most.max(gain));
        }
        bins.fill(0);
        let total = total as f64 / (1u64 << 32) as f64;
        [least - rows, most + rows].map(|gain| total + f64::from(gain) / f64::from(count))
    }
}
