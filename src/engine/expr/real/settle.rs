//! Settling what doubles leave in doubt: a sign, a floor, or the digits to print.

use std::cell::Cell;
use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;

use super::ball::Ball;
use super::closed_form::Form;
use super::interval::Interval;
use super::{Real, compare};
use crate::engine::expr::number::{self, Number, require};
use crate::engine::expr::operator::Operator;
use crate::engine::expr::rational;
use crate::engine::fraction;
use crate::math::interrupt;
use crate::{Error, ErrorKind, Result};

const FIRST_BITS: usize = 128;

/// About 78,000 digits.
const MOST_BITS: f64 = (1 << 18) as f64;

/// A double is printed if its relative error is below this: at most half a unit of its 12th digit.
const PRINTED_ERROR: f64 = 5e-13;

/// One unit of that digit must do where no more can be computed.
const GREATEST_ERROR: f64 = 1e-12;

impl Real {
    /// What `decide` makes of the first interval that is narrow enough for it. Where none is, the
    /// search ends some way past `wanted` bits, and past the length of the numbers that it met.
    fn refined<T>(&self, wanted: f64, decide: impl Fn(&Interval) -> Option<T>) -> Result<T> {
        let mut bits = FIRST_BITS;
        loop {
            let (longest, mut overflows) = (Cell::new(0.0f64), false);
            // No number of bits that can be reached would help with a longer one.
            let meet = |len: u64| {
                longest.set(
                    longest
                        .get()
                        .max(Some(len as f64).filter(|&len| len < MOST_BITS).unwrap_or(0.0)),
                )
            };
            let leaf = |number: &Number| {
                if number.is_exact() {
                    meet(number.exact().numer().bits() + number.exact().denom().bits());
                }
                Interval::of(number, bits)
            };
            let interval = self.fold(leaf, |node, [a, b]| {
                let (a, b) = (a?, b?);
                let interval = a.apply(node.operator, &b, bits);
                match &interval {
                    Some(it) if it.sign().is_some() => meet(it.log2().unsigned_abs()),
                    Some(_) => {}
                    None => {
                        overflows |= matches!(node.operator, Operator::Exp | Operator::Raise)
                            && a.sign().is_some()
                    }
                }
                interval
            });
            if let Some(decided) = interval.as_ref().and_then(&decide) {
                return Ok(decided);
            }
            if bits as f64 >= (1024.0 + wanted + 4.0 * longest.get()).min(MOST_BITS) {
                require(
                    !overflows,
                    "a real number may have a size from 10^-(10^11) to 10^(10^11); work with the log of this one",
                )?;
                return Err(self.unsettled(bits));
            }
            interrupt::check()?;
            bits *= 2;
        }
    }

    fn unsettled(&self, bits: usize) -> Error {
        let is_measured = self.fold(|leaf| !leaf.is_exact(), |_, [a, b]| a || b);
        Error::unfinished(match is_measured {
            true => "a sum of real numbers has too few sure digits for this; sum integers instead, as in --add 'y=floor(x*10^30)'".to_owned(),
            false => format!(
                "{} digits cannot tell two real numbers apart, and nothing proves them equal; write the formula another way, or allow for a tie, as in abs(a-b) < 1e-30",
                bits * 3 / 10
            ),
        })
    }

    /// The value, if its form shows that it is rational.
    pub(crate) fn rational(&self) -> Option<Number> {
        let leaf = |number: &Number| match number {
            Number::Real(Real { ball, .. }) => (ball.radius == 0.0)
                .then(|| Form::Rational(fraction::from_double(ball.middle).into())),
            _ => Some(Form::Rational(number.clone())),
        };
        match self.fold(leaf, |node, operands| Form::of(node.operator, operands))? {
            Form::Rational(number) => Some(number),
            _ => None,
        }
    }

    pub(super) fn sign(&self) -> Result<Ordering> {
        if let Some(exact) = self.rational() {
            return compare(&exact, &0.into());
        }
        let separation = self.separation_bits().filter(|&bits| bits < MOST_BITS);
        self.refined(separation.unwrap_or(0.0), |interval| {
            let is_zero = separation.is_some_and(|bits| interval.log2() as f64 <= -bits);
            interval.sign().or(is_zero.then_some(Ordering::Equal))
        })
    }

    /// The floor, and whether that is all of it.
    pub(super) fn floor(&self) -> Result<(Number, bool)> {
        let is_above = |floor: i64| self.ball.ends()[0] > floor as f64;
        if let Some(floor) = self.ball.floor().filter(|&floor| is_above(floor)) {
            return Ok((floor.into(), false));
        }
        if let Some(exact) = self.rational() {
            return Ok((rational::apply(Operator::Floor, &exact, &exact)?, exact.is_integer()));
        }
        // The only integer that it can be near, and which side of that it is on, if that is sure.
        let (near, side) = self.refined(0.0, |interval| match interval.log2() {
            ..-1 => Some(Ok((BigInt::ZERO, interval.sign()))),
            log2 if log2 as f64 > MOST_BITS - 64.0 && interval.is_narrower(log2 - 8) => {
                Some(Err(Error::bad_input("a real number may be rounded to an integer of up to 78,000 digits, and this one would have more")))
            }
            _ => interval.is_narrower(-2).then(|| {
                let [low, high] = interval.ends();
                let near = high.numer().div_floor(high.denom());
                let is_above = *low.numer() > &near * low.denom();
                Ok((near, is_above.then_some(Ordering::Greater)))
            }),
        })??;
        let side = side.map_or_else(|| compare(&self.clone().into(), &near.clone().into()), Ok)?;
        Ok(((near - u8::from(side.is_lt())).into(), side.is_eq()))
    }

    /// The nearest double, of a number other than 0. It may be 0 or infinite.
    fn nearest_double(&self) -> Result<f64> {
        self.refined(0.0, |it| it.is_narrower(it.log2() - 80).then(|| it.nearest_double()))
    }

    /// The same number for a column: exact if it is found to be a short decimal, and otherwise with
    /// a double that has 12 right digits.
    pub(crate) fn settled(self) -> Result<Number> {
        if self.ball.is_within(PRINTED_ERROR) && !self.ball.may_be_short() {
            return Ok(self.into());
        }
        if let Some(exact) = self.rational() {
            return Ok(exact);
        }
        if self.node.is_none() && self.ball.is_within(GREATEST_ERROR) {
            return Ok(self.into());
        }
        if !self.ball.is_within(0.5) && self.sign()?.is_eq() {
            return Ok(0.into());
        }
        let nearest = self.nearest_double()?;
        if nearest.abs() >= 0.5
            && nearest == nearest.round()
            && let Ok((whole, true)) = self.floor()
        {
            return Ok(whole);
        }
        require(
            nearest.is_normal(),
            "a column of real numbers holds sizes from 1e-307 to 1e308; work with the log of this one, or its floor",
        )?;
        if let Some(short) = short_decimal(nearest)
            && compare(&self.clone().into(), &short).is_ok_and(Ordering::is_eq)
        {
            return Ok(short);
        }
        // The digits that plain doubles give stay, if they are right, so that tables compare equal.
        let Ball { middle, .. } = self.ball;
        let stays = (middle - nearest).abs() <= PRINTED_ERROR * nearest.abs()
            && [middle, nearest]
                .map(|it| [it.floor(), it.ceil()])
                .windows(2)
                .all(|it| it[0] == it[1]);
        let shown = if stays { middle } else { nearest };
        let ball = Ball::rounded(shown, (shown - nearest).abs() + 1e-20 * nearest.abs());
        Ok(Self { ball, ..self }.into())
    }

    /// Of a settled number: its double or, where that is whole, enough digits to show that it is not.
    pub(crate) fn decimal(&self) -> String {
        let middle = self.ball.middle;
        if middle != middle.round() {
            return middle.to_string();
        }
        self.past_the_point().unwrap_or_else(|_| format!("{middle:e}"))
    }

    /// Fails if its digits would look whole, though it may not be.
    pub(crate) fn ensure_printable(&self) -> Result<()> {
        let middle = self.ball.middle;
        // Its 12 digits end before the point, and `decimal` gives it an exponent.
        let is_large_sum = self.node.is_none() && middle.abs() >= 1e12;
        if middle != middle.round() || is_large_sum {
            return Ok(());
        }
        self.past_the_point().map(drop).map_err(|error| match error.kind() {
            ErrorKind::Unfinished => Error::unfinished(format!(
                "nothing tells this number from {middle}, or proves them equal; write the formula another way, or round it with --digits"
            )),
            _ => error,
        })
    }

    fn past_the_point(&self) -> Result<String> {
        self.refined(0.0, |interval| {
            let [low, high] = interval.ends().map(|end| fraction::past_the_point(&end));
            low.filter(|low| Some(low) == high.as_ref())
        })
    }

    /// Of a settled number: the same for equal numbers, and seldom for others.
    pub(crate) fn bucket(&self) -> u64 {
        // The offset keeps round numbers away from the edges.
        let bucket = |double: f64| (double.to_bits() + 0x555) >> 12;
        let [low, high] = self.ball.ends().map(bucket);
        if low == high { low } else { bucket(self.nearest_double().unwrap_or(self.ball.middle)) }
    }
}

/// The decimal of up to 12 significant digits that `double` is nearest to, if there is one.
fn short_decimal(double: f64) -> Option<Number> {
    let text = format!("{double:e}");
    let (digits, tens) = text.split_once('e')?;
    let digits = digits.replace('.', "");
    let places = digits.trim_start_matches('-').len() as i64 - 1;
    if places >= 12 {
        return None;
    }
    let tens = tens.parse::<i64>().ok()? - places;
    let scale = number::power(&10.into(), &tens.abs().into()).ok()?.into();
    let operator = if tens < 0 { Operator::Ratio } else { Operator::Multiply };
    rational::apply(operator, &digits.parse::<i64>().ok()?.into(), &scale).ok()
}
