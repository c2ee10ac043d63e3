//! Rough times on one core, in seconds: for estimates, and for cutting work into slices.
//!
//! The constants were read from `benches/survivor.rs` on an AMD Zen 1.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{ClimbMethod, CountAtSize};
use crate::circle::{Count, Rule, Turn};
use crate::limits::rough;

/// A row of the recurrence with no division.
pub const ROW: f64 = 1.1e-9;
/// A row or a lap with a division.
const DIVISION: f64 = 15e-9;
/// A lap with a multiplication in its place.
pub(super) const LAP: f64 = 6e-9;
/// A lap of the jump on the digits of the size.
const DIGIT_LAP: f64 = 2.5e-9;
/// A row whose count is looked up by its turn.
const LISTED_ROW: f64 = 40e-9;
/// A row whose count comes from a formula, for one circle and for one of many side by side.
pub const FORMULA_ROW: f64 = 8e-9;
pub const FORMULA_LANE: f64 = 0.3e-9;
/// A row whose count comes from a formula and is no word.
const LONG_FORMULA_ROW: f64 = 250e-9;
/// One limb of a large number, divided by a word.
const LIMB: f64 = 15e-9;

/// A row of the recurrence under the formula of `rule`, judged by one early turn of a circle of `n`.
pub fn formula_row(rule: &Rule, n: &BigUint) -> f64 {
    let n = n.to_u64().unwrap_or(u64::MAX).max(2);
    let turn = (n / 2).min(1 << 12);
    match rule.count() {
        Count::Formula(it) if it.word(Turn::numbered(turn, n - turn + 1)).is_none() => {
            LONG_FORMULA_ROW
        }
        _ => FORMULA_ROW,
    }
}

/// `ln(a / b)`, for positive numbers of any size.
pub fn ln_ratio(a: &BigUint, b: &BigUint) -> f64 {
    let parts = |x: &BigUint| {
        let exponent = x.bits().saturating_sub(64);
        (rough(&(x >> exponent)), exponent as f64)
    };
    let ((a, a_exponent), (b, b_exponent)) = (parts(a), parts(b));
    (a / b).ln() + (a_exponent - b_exponent) * std::f64::consts::LN_2
}

/// Multiplying numbers of these lengths.
pub fn product(bits: u64, other_bits: u64) -> f64 {
    let limbs = |bits: u64| (bits / 64 + 1) as f64;
    let (short, long) = (limbs(bits.min(other_bits)), limbs(bits.max(other_bits)));
    50e-9 + 4e-9 * long * short.sqrt()
}

/// Climbing from the size `from` through `rows` rows, under the step `p`.
fn word_climb(from: f64, rows: f64, p: f64, method: ClimbMethod) -> f64 {
    let rows_below = |size: f64| (size - from).clamp(0.0, rows);
    let laps_above = |size: f64| p * ((rows - rows_below(size)) / from.max(size)).ln_1p();
    let divisions = DIVISION * rows_below(4.0 * p.sqrt());
    match method {
        ClimbMethod::Auto | ClimbMethod::Leap | ClimbMethod::Binary if p == 2.0 => LAP,
        ClimbMethod::Recurrence => divisions + ROW * rows,
        ClimbMethod::Ceiling => DIVISION * laps_above(0.0),
        ClimbMethod::Second => DIVISION * (rows_below(p / 8.0) + laps_above(p / 8.0)),
        ClimbMethod::Auto | ClimbMethod::Leap | ClimbMethod::Binary | ClimbMethod::Jump => {
            let slow_laps = laps_above(p.max(p * p * p / 64.0));
            divisions
                + ROW * rows_below(p)
                + DIGIT_LAP * laps_above(p)
                + (LAP - DIGIT_LAP) * slow_laps
        }
    }
}

impl CountAtSize {
    /// Climbing from the size `from` to the size `to`.
    pub fn seconds(&self, from: &BigUint, to: &BigUint, method: ClimbMethod) -> f64 {
        if let Some(forward) = self.mirrored(method) {
            return forward.seconds(from, to, method);
        }
        let seam = BigUint::from(u64::MAX);
        let seam = (&seam).clamp(from, to);
        let in_words = match (from.to_u64(), seam.to_u64()) {
            (Some(from), Some(to)) => self.word_seconds(from, to, method),
            _ => 0.0,
        };
        if seam == to {
            return in_words;
        }
        match *self {
            Self::Word(p) if self.takes_laps(seam, to, method) => {
                in_words + split_laps(p, ln_ratio(to, seam), to.bits())
            }
            _ => in_words + self.strides(seam, to, method) * self.big_stride(to),
        }
    }

    pub(super) fn word_seconds(&self, from: u64, to: u64, method: ClimbMethod) -> f64 {
        let plain = |from, to| self.seconds_without_leaps(from, to, method);
        match self.leaps(from, to, method) {
            Some((step, rows)) => {
                plain(from, rows.start) + plain(rows.end, to) + step.load().seconds(rows)
            }
            None => plain(from, to),
        }
    }

    /// Whether leaps cross most of the rows that would otherwise take most of the time.
    pub fn is_mostly_leaps(&self, to: u64, method: ClimbMethod) -> bool {
        if let Some(forward) = self.mirrored(method) {
            return forward.is_mostly_leaps(to, method);
        }
        let plain = |from, to| self.seconds_without_leaps(from, to, method);
        self.leaps(1, to, method)
            .is_some_and(|(_, rows)| 2.0 * plain(rows.start, rows.end) > plain(1, to))
    }

    pub(super) fn seconds_without_leaps(&self, from: u64, to: u64, method: ClimbMethod) -> f64 {
        match self {
            Self::Word(p) => word_climb(from as f64, (to - from) as f64, *p as f64, method),
            _ => self.strides(&from.into(), &to.into(), method) * self.word_stride(),
        }
    }

    /// Whether large circles go by divide and conquer, and not stride by stride.
    pub(super) fn takes_laps(&self, from: &BigUint, to: &BigUint, method: ClimbMethod) -> bool {
        let is_worth_it = || self.strides(from, to, method) > 8.0;
        matches!(self, Self::Word(2..))
            && (matches!(method, ClimbMethod::Ceiling | ClimbMethod::Binary)
                || matches!(method, ClimbMethod::Auto | ClimbMethod::Leap) && is_worth_it())
    }

    /// The rows that are looked at each time the count passes a person, if periods can be skipped.
    pub(super) fn rows_a_lap(&self) -> Option<BigUint> {
        match self {
            Self::Turning { counts, .. } => Some(counts.rows_a_lap().into()),
            _ => self.period().map(|(sum, _)| sum),
        }
    }

    /// The rows that must be looked at: all, until the circle holds a period, and then a period's
    /// worth on each lap.
    pub(super) fn strides(&self, from: &BigUint, to: &BigUint, method: ClimbMethod) -> f64 {
        if let Self::Turning { counts, .. } = self
            && let Some(last_lap) = counts.last_lap().filter(|_| method != ClimbMethod::Recurrence)
        {
            let before = (last_lap as f64 - rough(from)).max(0.0);
            return (before + counts.len() as f64).min(rough(&(to - from)));
        }
        match self.rows_a_lap() {
            Some(sum) if method != ClimbMethod::Recurrence && sum < *to => {
                let first_lap = from.max(&sum);
                let growth = match rough(&(to - first_lap)) / rough(first_lap) {
                    share if share < 1.0 && share > 0.0 => share.ln_1p(),
                    _ => ln_ratio(to, first_lap),
                };
                // `min` drops the NaN of an infinite sum times no growth.
                rough(&(first_lap - from)) + (rough(&sum) * growth).min(rough(&(to - first_lap)))
            }
            _ => rough(&(to - from)),
        }
    }

    /// Looking at one row of a circle that fits a word.
    pub(super) fn word_stride(&self) -> f64 {
        match self {
            Self::Word(_) => 1.5 * LAP,
            Self::Cycle { .. } | Self::Turning { .. } => DIVISION,
            Self::Big(p) => DIVISION + LIMB * (p.bits() / 64) as f64,
            Self::Listed { .. } => LISTED_ROW,
        }
    }

    /// Looking at one row of a larger circle.
    pub(super) fn big_stride(&self, size: &BigUint) -> f64 {
        let count_bits = if let Self::Big(p) = self { p.bits() } else { 64 };
        300e-9 + 3.0 * product(size.bits(), count_bits)
    }
}

/// The laps of step `p` that multiply the size by `e^growth`, on labels of up to `bits` bits.
pub(super) fn split_laps(p: u64, growth: f64, bits: u64) -> f64 {
    if p == 2 {
        return product(bits, 1);
    }
    let laps = p as f64 * growth;
    let digits = bits as f64 / (p as f64).log2();
    let run = laps.min(digits) * (p as f64).log2();
    laps * LAP + (laps / digits).max(1.0) * 4.0 * product(bits, run as u64)
}
