//! Choosing each leap. Any choice that fits is exact, so all of this is only about speed.
//!
//! `p / a` falls slowly as the row `a` grows, and so passes one after another the fractions of a
//! Farey sequence. The two that it lies between are the candidates, and each gives the other's
//! inverse.

use super::cost::Prices;
use super::plan::{Drift, Fraction, Leap, LeapSetup, Trend, greater, lesser};

/// Where the margins turn, each lap is looked at, so more laps than this are split at the turn.
const MOST_MIXED_LAPS: f64 = 12.0;

#[derive(Clone, Copy)]
struct Ratio {
    numerator: u64,
    denominator: u64,
}

pub(super) struct Planner {
    block: LeapSetup,
    prices: Prices,
    /// The largest denominator.
    order: u64,
    /// Neighbours in the Farey sequence, on each side of `p / a` for the middle step.
    below: Ratio,
    above: Ratio,
}

impl Planner {
    /// For rows from `row` on, in which `p / a` is below `a`.
    pub fn new(block: LeapSetup, prices: Prices, order: u64, row: u64) -> Self {
        let whole = Ratio { numerator: 0, denominator: 1 };
        let mut planner = Self { block, prices, order, below: whole, above: whole };
        planner.find_neighbours(row);
        planner
    }

    /// Twice `b p - A a`, near enough, for the middle step.
    #[inline(always)]
    fn excess(&self, ratio: Ratio, row: u64) -> i128 {
        let Ratio { numerator, denominator } = ratio;
        let span = u128::from(self.block.steps.stride) * (self.block.steps.len as u128 - 1);
        self.block.excess(numerator, denominator, row) + (span * u128::from(denominator)) as i128
    }

    /// Goes down the Stern-Brocot tree, with each run of turns the same way taken at once.
    fn find_neighbours(&mut self, row: u64) {
        let zero = Ratio { numerator: 0, denominator: 1 };
        let whole = (self.excess(zero, row) / i128::from(2 * row + 1)) as u64;
        self.below = Ratio { numerator: whole, denominator: 1 };
        self.above = Ratio { numerator: whole + 1, denominator: 1 };
        while self.below.denominator + self.above.denominator <= self.order {
            let (under, over) = (self.excess(self.below, row), -self.excess(self.above, row));
            let (moved, toward, turns) = match under >= over {
                true => (&mut self.below, self.above, under / over),
                false => (&mut self.above, self.below, (over - 1) / under.max(1)),
            };
            let turns =
                (turns as u64).clamp(1, (self.order - moved.denominator) / toward.denominator);
            moved.numerator += turns * toward.numerator;
            moved.denominator += turns * toward.denominator;
        }
    }

    /// The best leap from `row` that does not pass `last`, if one fits.
    #[inline(always)]
    pub fn next(&mut self, row: u64, last: u64) -> Option<Leap> {
        if last - row < self.order {
            self.order = (last - row).div_ceil(2);
            self.find_neighbours(row);
        }
        while self.excess(self.below, row) < 0 {
            let Self { below, above, order, .. } = *self;
            let times = (order + above.denominator) / below.denominator;
            self.below = Ratio {
                numerator: times * below.numerator - above.numerator,
                denominator: times * below.denominator - above.denominator,
            };
            self.above = below;
        }
        let (low, high) = (self.below.denominator, self.above.denominator);
        let per_row = 1.0 / (2.0 * row as i64 as f64 + 1.0);
        let rows_left = (last - row) as i64 as f64;
        let candidate = |Ratio { numerator, denominator }, inverse| {
            let drift =
                self.block.drift(Fraction { numerator, denominator, inverse }, row, per_row)?;
            let laps = self.most_laps(&drift, rows_left);
            Some((self.merit(&drift, laps), drift, laps as u64))
        };
        // Neighbours have `A_above b_below - A_below b_above = 1`.
        let (_, drift, mut laps) = match (
            candidate(self.below, high),
            candidate(self.above, high * low.div_ceil(high) - low),
        ) {
            (Some(below), Some(above)) => {
                if below.0 >= above.0 {
                    below
                } else {
                    above
                }
            }
            (below, above) => below.or(above)?,
        };
        laps = laps.min(self.prices.most_laps);
        while laps > 0 {
            match self.block.leap(drift, laps) {
                None => laps = laps * 3 / 4,
                leap => return leap.filter(|leap| leap.rows() <= last - row),
            }
        }
        None
    }

    /// About how many laps fit and are worth taking. It is a whole number, and may be 0.
    #[inline(always)]
    fn most_laps(&self, drift: &Drift, rows_left: f64) -> f64 {
        let Drift { slopes: [low, high], bend, scale, .. } = *drift;
        let b = drift.fraction.denominator as i64 as f64;
        let room = greater(0.98 - scale * (b / 4.0 + 2.0 * self.block.reach + 16.0), 0.0);
        let lasts = |slope: f64| {
            let (square, limit) = (slope * slope, 4.0 * bend * room);
            let turns_in_time = slope > 0.0 && square < limit;
            let root = if turns_in_time { limit } else { square - limit.copysign(slope) }.sqrt();
            let (over, under) = if turns_in_time {
                (slope + root, 2.0 * bend)
            } else {
                (2.0 * room, slope.abs() + root)
            };
            over / under
        };
        let mut laps = lesser(lesser(lasts(low), lasts(high)), rows_left / b);
        if laps > MOST_MIXED_LAPS {
            laps = lesser(laps, self.prices.laps_worth_the_doubt(b, scale));
            if drift.trend(laps) == Trend::Mixed {
                laps = lesser(laps, greater(low / (2.0 * bend), MOST_MIXED_LAPS));
            }
        }
        laps as i64 as f64
    }

    /// Rows for each unit of time.
    #[inline(always)]
    fn merit(&self, drift: &Drift, laps: f64) -> f64 {
        let rows = laps * drift.fraction.denominator as i64 as f64;
        let looks = match drift.trend(laps) {
            Trend::Mixed => laps,
            _ => f64::from(u64::BITS - (laps as i64).leading_zeros()),
        };
        rows / (self.prices.leap + self.prices.look * looks)
    }
}
