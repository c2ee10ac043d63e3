//! Two floats of any length that a real number lies between. Each operation rounds outward.

use std::cmp::Ordering;

use dashu_float::round::mode::{Down, Up};
use dashu_float::{Context, Repr};
use dashu_int::IBig;
use dashu_int::ops::BitTest;
use num_bigint::BigInt;

use crate::engine::expr::number::Number;
use crate::engine::expr::operator::Operator::{self, *};
use crate::engine::{Fraction, fraction};

type Float = Repr<2>;

/// `exp` of a longer number would overflow the exponent of a float.
const LONGEST_EXPONENT: i64 = 40;

#[derive(Clone)]
pub(super) struct Interval {
    low: Float,
    high: Float,
}

/// A function of `Context`, rounded down on the first arguments and up on the second.
macro_rules! outward {
    ($bits:expr, $function:ident($($low:expr),+)($($high:expr),+)) => {
        Context::<Down>::new($bits).$function($($low),+).ok()
            .zip(Context::<Up>::new($bits).$function($($high),+).ok())
            .map(|(low, high)| Interval { low: low.value().into_repr(), high: high.value().into_repr() })
    };
}

impl Interval {
    /// Of an exact number, or of the ball of a real one.
    pub fn of(number: &Number, bits: usize) -> Option<Self> {
        let integer = |integer: &BigInt| {
            let integer = IBig::from_le_bytes(&integer.to_signed_bytes_le());
            let low = Context::<Down>::new(bits).convert_int(integer.clone()).value().into_repr();
            Self { low, high: Context::<Up>::new(bits).convert_int(integer).value().into_repr() }
        };
        match number {
            Number::Real(real) => {
                let [low, high] = real.ball.ends().map(|end| Float::try_from(end).ok());
                real.ball.radius.is_finite().then_some(Self { low: low?, high: high? })
            }
            Number::Fraction(it) => integer(it.numer()).apply(Ratio, &integer(it.denom()), bits),
            _ => Some(integer(&number.big())),
        }
    }

    /// `None` where the operands are too wide to give a result.
    pub fn apply(&self, operator: Operator, other: &Self, bits: usize) -> Option<Self> {
        let Self { low, high } = self;
        let corners = [low, high].into_iter().flat_map(|a| [(a, &other.low), (a, &other.high)]);
        match operator {
            Add => outward!(bits, add(low, &other.low)(high, &other.high)),
            Subtract => outward!(bits, sub(low, &other.high)(high, &other.low)),
            Negate => Some(Self { low: -high.clone(), high: -low.clone() }),
            Multiply => hull(corners.map(|(a, b)| outward!(bits, mul(a, b)(a, b)))),
            Ratio if other.sign().is_some_and(Ordering::is_ne) => {
                hull(corners.map(|(a, b)| outward!(bits, div(a, b)(a, b))))
            }
            Exp if self.log2() <= LONGEST_EXPONENT => outward!(bits, exp(low, None)(high, None)),
            _ if self.sign() != Some(Ordering::Greater) => None,
            Sqrt => outward!(bits, sqrt(low)(high)),
            Log => self.log(bits),
            Raise => {
                let log = self.log(bits)?.apply(Multiply, other, bits)?;
                log.apply(Exp, other, bits)
            }
            _ => None,
        }
    }

    /// Of positive numbers. One logarithm serves both ends, as log(b) <= log(a) + (b-a)/a.
    fn log(&self, bits: usize) -> Option<Self> {
        let up = Context::<Up>::new(bits);
        let low = Context::<Down>::new(bits).ln(&self.low, None).ok()?.value().into_repr();
        let width = up.sub(&self.high, &self.low).ok()?.value();
        let mut rise = up.div(width.repr(), &self.low).ok()?.value();
        if !low.significand().is_zero() {
            let last_place = Float::new(IBig::ONE, (log2(&low) + 1 - bits as i64) as isize);
            rise = up.add(rise.repr(), &last_place).ok()?.value();
        }
        Some(Self { high: up.add(&low, rise.repr()).ok()?.value().into_repr(), low })
    }

    /// How every number in it compares with 0, if all do alike.
    pub fn sign(&self) -> Option<Ordering> {
        let [low, high] = [&self.low, &self.high].map(|end| end.significand().cmp(&IBig::ZERO));
        (low == high).then_some(low)
    }

    /// Every number in it is below 2 to this power in magnitude.
    pub fn log2(&self) -> i64 {
        log2(&self.low).max(log2(&self.high))
    }

    /// Whether its ends differ by less than 2 to this `power`.
    pub fn is_narrower(&self, power: i64) -> bool {
        let width = Context::<Up>::new(64).sub(&self.high, &self.low);
        width.is_ok_and(|width| log2(width.value().repr()) <= power)
    }

    /// The double nearest to its low end, which may be infinite.
    pub fn nearest_double(&self) -> f64 {
        match self.log2() {
            ..-1100 => 0.0,
            1100.. => f64::INFINITY,
            _ => fraction::nearest_double(&exact(&self.low)),
        }
    }

    /// Its ends, not in lowest terms. They take as many bits as [`Self::log2`] is far from 0.
    pub fn ends(&self) -> [Fraction; 2] {
        [&self.low, &self.high].map(exact)
    }
}

fn exact(float: &Float) -> Fraction {
    let significand = BigInt::from_signed_bytes_le(&float.significand().to_le_bytes());
    let exponent = if float.significand().is_zero() { 0 } else { float.exponent() as i64 };
    fraction::scaled(&significand.into(), exponent)
}

fn log2(float: &Float) -> i64 {
    match float.significand().is_zero() {
        true => i64::MIN / 4,
        false => {
            float.significand().clone().into_parts().1.bit_len() as i64 + float.exponent() as i64
        }
    }
}

fn hull(parts: impl Iterator<Item = Option<Interval>>) -> Option<Interval> {
    let joined =
        |a: Interval, b: Interval| Interval { low: a.low.min(b.low), high: a.high.max(b.high) };
    parts.reduce(|a, b| Some(joined(a?, b?)))?
}
