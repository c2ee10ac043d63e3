//! A double, and a bound on how far the true value is from it.
//!
//! It rests on IEEE arithmetic, and on the error of under one unit in the last place that `libm`
//! states for `log`, `exp` and `pow`. So it is the same on every machine.

use std::cmp::Ordering;

use crate::engine::expr::number::Number;
use crate::engine::expr::operator::Operator::{self, *};
use crate::engine::{Fraction, fraction};

/// Relative errors: of one correctly rounded operation, and of a function of `libm`.
const ROUNDING: f64 = f64::EPSILON / 2.0;
const FUNCTION: f64 = f64::EPSILON;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Ball {
    pub middle: f64,
    pub radius: f64,
}

impl Ball {
    const UNKNOWN: Self = Self { middle: 0.0, radius: f64::INFINITY };

    /// `inherited` is the error that the operands cause, and `own` the relative error of `middle`.
    fn new(middle: f64, inherited: f64, own: f64) -> Self {
        // The factor covers the rounding of the radius itself, and the last term any underflow.
        let radius = (inherited + own * middle.abs()) * (1.0 + 1e-9) + f64::MIN_POSITIVE;
        if radius.is_finite() { Self { middle, radius } } else { Self::UNKNOWN }
    }

    /// The double nearest to a number that is within `error` of the true value.
    pub fn rounded(nearest: f64, error: f64) -> Self {
        Self::new(nearest, error, ROUNDING)
    }

    pub fn of(number: &Number) -> Self {
        match *number {
            Number::Real(ref real) => real.ball,
            Number::Word(word) if word.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS => {
                Self { middle: word as f64, radius: 0.0 }
            }
            _ => Self::rounded(number.nearest_double(), 0.0),
        }
    }

    /// The first operand of `Sqrt`, `Log` and `Raise` is positive.
    pub fn apply(operator: Operator, operands: [&Number; 2]) -> Self {
        let [Self { middle: x, radius: dx }, Self { middle: y, radius: dy }] =
            operands.map(Self::of);
        // A bound on the error of log(x).
        let dlog = || dx / (x - dx);
        // exp(d) - 1 <= d + d^2, for d up to 1.
        let exponential = |power: f64, d: f64| match d <= 1.0 {
            true => Self::new(power, power * (d + d * d), FUNCTION),
            false => Self::UNKNOWN,
        };
        match (operator, operands[0]) {
            (Add, _) => Self::rounded(x + y, dx + dy),
            (Subtract, _) => Self::rounded(x - y, dx + dy),
            (Negate, _) => Self { middle: -x, radius: dx },
            (Multiply, _) => Self::rounded(x * y, x.abs() * dy + y.abs() * dx + dx * dy),
            (Ratio, _) if y.abs() > 2.0 * dy => {
                let least = y.abs() - dy;
                Self::rounded(x / y, dx / least + (x / y).abs() * (dy / least))
            }
            (Exp, _) => exponential(libm::exp(x), dx),
            (Log, Number::Fraction(exact)) if (0.5..2.0).contains(&x) => Self::log_near_one(exact),
            (Log, Number::Big(_) | Number::Fraction(_)) if !x.is_normal() => {
                Self::log_past_doubles(&operands[0].exact())
            }
            _ if x <= 2.0 * dx => Self::UNKNOWN,
            (Log, _) => Self::new(libm::log(x), dlog(), FUNCTION),
            (Sqrt, _) => Self::rounded(x.sqrt(), dx / (x.sqrt() + (x - dx).sqrt())),
            (Raise, _) => {
                let d = y.abs() * dlog() + dy * (libm::log(x).abs() + dlog());
                exponential(libm::pow(x, y), d)
            }
            _ => Self::UNKNOWN,
        }
    }

    /// The digits that matter are those that rounding the fraction would lose.
    fn log_near_one(exact: &Fraction) -> Self {
        let excess = Fraction::new_raw(exact.numer() - exact.denom(), exact.denom().clone());
        let excess = fraction::nearest_double(&excess);
        Self::new(libm::log1p(excess), 2.0 * ROUNDING * excess.abs(), FUNCTION)
    }

    fn log_past_doubles(exact: &Fraction) -> Self {
        let twos = fraction::rough_log2(exact) / 2 * 2;
        let rest = fraction::nearest_double(&fraction::scaled(exact, -twos));
        Self::new(libm::log(rest) + twos as f64 * std::f64::consts::LN_2, 0.0, 2.0 * FUNCTION)
    }

    /// Doubles that the true value lies between.
    pub fn ends(self) -> [f64; 2] {
        match self.radius {
            0.0 => [self.middle; 2],
            _ => [(self.middle - self.radius).next_down(), (self.middle + self.radius).next_up()],
        }
    }

    /// `None` if the two overlap.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        match (self.ends(), other.ends()) {
            ([_, high], [low, _]) if high < low => Some(Ordering::Less),
            ([low, _], [_, high]) if low > high => Some(Ordering::Greater),
            _ => None,
        }
    }

    pub fn floor(self) -> Option<i64> {
        let [low, high] = self.ends().map(f64::floor);
        (low == high && low.abs() < 1e18).then_some(low as i64)
    }

    pub fn is_within(self, relative_error: f64) -> bool {
        self.radius <= relative_error * self.middle.abs()
    }

    /// Whether it may hold an integer, or a decimal of up to 12 significant digits.
    pub fn may_be_short(self) -> bool {
        let places = (11.0 - libm::log10(self.middle.abs()).floor()).max(0.0);
        let scale = libm::exp10(places);
        let scaled = self.middle * scale;
        // The last term covers the rounding of `scaled`.
        !scale.is_finite() || (scaled - scaled.round()).abs() <= self.radius * scale + 1e-3
    }
}
