//! One leap: whether it fits, and what it does to a position. The names are those of
//! docs/internals/leaps.md.

use super::Steps;

/// The proof needs a guard no larger than this.
const LARGEST_GUARD: f64 = 1.0 / 16.0;

/// Below 1 by far more than the rounding of the test itself.
const MOST_DRIFT: f64 = 0.999;

/// For [`Leap::land`]: four times that of a double, as its coefficients are no finer than it is.
pub(super) const ROUNDING: f64 = 2.0 * f64::EPSILON;

/// A fraction `A / b` in lowest terms, with `-1 / A` modulo `b`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fraction {
    pub numerator: u64,
    pub denominator: u64,
    pub inverse: u64,
}

/// What all leaps of one block of steps have in common.
#[derive(Clone, Copy, Debug)]
pub(super) struct LeapSetup {
    pub steps: Steps,
    /// The largest step, and how far it is above the least.
    pub largest: f64,
    pub span: f64,
    /// A leap is in doubt if it may pass a position this near to either end of its row.
    pub reach: f64,
    /// The relative error of one operation on the margins.
    pub rounding: f64,
}

/// How the drift `E` runs, for one fraction from one row. `E = slope u - bend u^2` after `u` laps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Drift {
    pub fraction: Fraction,
    pub row: u64,
    /// `b / a`.
    pub scale: f64,
    /// For the least step and for the largest.
    pub slopes: [f64; 2],
    pub bend: f64,
    /// `b (2p - 1) - A (2a + 1)` for the least step.
    excess: i64,
}

/// Which way the margins run from lap to lap, where that is the same for every step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trend {
    Rising,
    Falling,
    Mixed,
}

/// A leap that fits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leap {
    pub drift: Drift,
    pub laps: u64,
    pub trend: Trend,
    pub guard: f64,
    /// The middle of the drift's range, for the least step and for the largest.
    pub middles: [f64; 2],
}

impl LeapSetup {
    pub fn new(steps: Steps, reach: u64, rounding: f64) -> Self {
        let span = steps.stride as f64 * (steps.len - 1) as f64;
        Self { steps, largest: steps.first as f64 + span, span, reach: reach as f64, rounding }
    }

    /// `b (2p - 1) - A (2a + 1)` for the least step. The products may wrap; what they differ by
    /// does not, as the fraction is near `p / a`.
    #[inline(always)]
    pub fn excess(&self, numerator: u64, denominator: u64, row: u64) -> i128 {
        let over = (2 * self.steps.first - 1).wrapping_mul(denominator.into());
        over.wrapping_sub(u128::from(numerator) * u128::from(2 * row + 1)) as i128
    }

    /// `per_row` is `1 / (2 row + 1)`. `None` if the fraction is far from `p / a`.
    #[inline(always)]
    pub fn drift(&self, fraction: Fraction, row: u64, per_row: f64) -> Option<Drift> {
        let excess = self.excess(fraction.numerator, fraction.denominator, row).try_into().ok()?;
        let b = fraction.denominator as i64 as f64;
        let slope = excess as f64 * per_row * b;
        Some(Drift {
            fraction,
            row,
            scale: b / row as i64 as f64,
            slopes: [slope, slope + 2.0 * self.span * per_row * b * b],
            bend: (2.0 * self.largest - self.span - 1.0) * per_row * per_row * b * b * b,
            excess,
        })
    }

    /// How far a computed margin can be from the true one, or from a position within reach.
    #[inline(always)]
    pub fn guard(&self, drift: &Drift, m: f64) -> f64 {
        let Drift { scale, slopes: [low, high], bend, .. } = *drift;
        let b = drift.fraction.denominator as i64 as f64;
        let rows_over_a = m * scale;
        let noise = (b + 5.0 * m + 22.0) / 8.0;
        let curve = (self.largest * rows_over_a / 3.0 + self.span / 4.0) * rows_over_a * m * b;
        let size = 3.0 + (low.abs() + (high - low) + bend * m) * m;
        let guard = scale * (noise + curve + self.reach) + self.rounding * (16.0 * size + b / 64.0);
        #[cfg(test)]
        let guard = guard * super::tests::guard_factor();
        guard
    }

    /// The leap of `laps` laps, if it fits.
    #[inline(always)]
    pub fn leap(&self, drift: Drift, laps: u64) -> Option<Leap> {
        let m = laps as i64 as f64;
        let guard = self.guard(&drift, m);
        let ends = drift.slopes.map(|slope| {
            let peak = lesser(greater(slope / (2.0 * drift.bend), 0.0), m);
            (lesser((slope - drift.bend * m) * m, 0.0), (slope - drift.bend * peak) * peak)
        });
        let range = greater(ends[0].1 - ends[0].0, ends[1].1 - ends[1].0);
        let rounding_of_t = 16.0 * self.rounding * (drift.fraction.denominator as i64 + 2) as f64;
        let fits = guard <= LARGEST_GUARD && range + 2.0 * (guard + rounding_of_t) < MOST_DRIFT;
        let middles = ends.map(|(least, most)| (least + most) / 2.0);
        fits.then_some(Leap { drift, laps, trend: drift.trend(m), guard, middles })
    }
}

/// `f64::min`, less its care for NaN, which costs the planner a tenth of its time.
#[inline(always)]
pub(super) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(super) fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

impl Drift {
    #[inline(always)]
    pub fn trend(&self, m: f64) -> Trend {
        match self.slopes {
            [_, ..=0.0] => Trend::Falling,
            [low, _] if low >= 2.0 * self.bend * m => Trend::Rising,
            _ => Trend::Mixed,
        }
    }
}

impl Leap {
    /// How many rows it crosses.
    #[inline(always)]
    pub fn rows(&self) -> u64 {
        self.laps * self.drift.fraction.denominator
    }

    /// What it adds to every position under the least step, apart from `m t` and the count.
    #[inline(always)]
    pub fn shift(&self) -> i128 {
        let Drift { fraction, excess, .. } = self.drift;
        let over = i128::from(excess) - i128::from(fraction.numerator) * i128::from(self.rows());
        (i128::from(self.laps) * (over - 1)) >> 1
    }

    /// Where position `x` lands, under the step that is `offset` above the least and `share` of the
    /// way to the largest. `None` if the leap is in doubt.
    #[inline(always)]
    pub fn land(&self, x: u64, offset: u128, share: f64) -> Option<u64> {
        let Drift { fraction: Fraction { denominator: b, inverse, .. }, row, scale, bend, .. } =
            self.drift;
        let between = |[first, last]: [f64; 2]| first + (last - first) * share;
        let t = (x as i64 as f64 * scale + between(self.middles) + 0.5) as i64 as u64;
        let start = x.wrapping_mul(b).wrapping_sub(t.wrapping_mul(row)) as i64 as f64;
        let (start, slope) = (start / row as i64 as f64, between(self.drift.slopes));
        let first = (t * inverse % b) as i64 as f64 / b as i64 as f64;
        let mut nearest = 1.0;
        let mut is_above = |lap: u64| {
            let u = first + lap as i64 as f64;
            let margin = start + (slope - bend * u) * u;
            nearest = lesser(margin.abs(), nearest);
            margin >= 0.0
        };
        let count = match self.trend {
            Trend::Mixed => (0..self.laps).filter(|&lap| is_above(lap)).count() as u64,
            Trend::Falling => bisect(self.laps, |count| is_above(count - 1)),
            Trend::Rising => bisect(self.laps, |count| is_above(self.laps - count)),
        };
        let lane_shift = (offset * u128::from(self.rows())) as i128;
        let z = i128::from(x) + i128::from(self.laps * t + count) + self.shift() + lane_shift;
        let end = i128::from(row + self.rows());
        let landing = z + if z < 0 {
            end
        } else if z >= end {
            -end
        } else {
            0
        };
        (nearest > self.guard).then_some(landing as u64)
    }
}

/// The greatest count in `1..=most` that holds, or 0. It tests that count and the next.
#[inline(always)]
fn bisect(most: u64, mut holds: impl FnMut(u64) -> bool) -> u64 {
    let (mut count, mut choices) = (0, most + 1);
    while choices > 1 {
        let half = choices / 2;
        count = std::hint::select_unpredictable(holds(count + half), count + half, count);
        choices -= half;
    }
    count
}
