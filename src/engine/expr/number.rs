//! The numbers of expressions, and the limit on their size.

use std::borrow::Cow;

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::operator::Operator;
use super::real::{self, Real};
use crate::engine::{Fraction, Value, fraction};
use crate::{Error, Result};

pub(super) const MAX_DIGITS: i64 = 10_000_000;

/// A value of an expression. Truth is 1 and falsehood 0.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Number {
    Word(i64),
    /// Outside `i64`.
    Big(BigInt),
    /// Not whole.
    Fraction(Box<Fraction>),
    /// It may yet prove to be rational, or whole.
    Real(Real),
    /// It depends on a search whose bound ran out, or on a position that is left open.
    Undecided,
}

impl Eq for Number {}

impl Number {
    /// The number in a field, if it holds one.
    pub fn of(field: &Value) -> Option<Self> {
        match field {
            Value::Word(word) => Some(Self::from_unsigned(*word)),
            Value::Big(big) => Some(big.clone().into()),
            Value::Fraction(exact) => Some(Fraction::clone(exact).into()),
            Value::Real(real) => Some(real.clone().into()),
            // Release 0.2.0 stored doubles with no bound on their error.
            Value::Double(double) => Some(Real::measured(*double, 1e-13 * double.abs()).into()),
            // In a column of numbers, text is a range such as `12..13`.
            Value::Undecided | Value::Text(_) => Some(Self::Undecided),
            Value::Empty | Value::List(_) => None,
        }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Word(_) | Self::Big(_))
    }

    pub(super) fn is_exact(&self) -> bool {
        !matches!(self, Self::Real(_))
    }

    /// The value, if it is known to be rational.
    pub fn rational(&self) -> Option<Fraction> {
        match self {
            Self::Real(real) => real.rational()?.rational(),
            _ => Some(self.exact().into_owned()),
        }
    }

    /// The integer nearest to this times `10^places`. A half goes away from 0.
    pub fn rounded(&self, places: u32) -> Result<BigInt> {
        // This needs no gcd, which is slow on the long fractions that sums make.
        if let Self::Fraction(exact) = self {
            let (above, below) =
                (exact.numer().abs() * BigInt::from(10).pow(places), exact.denom());
            return Ok((above * 2 + below) / (below * 2) * exact.numer().signum());
        }
        let of = |operator, a: &Self, b: Self| real::apply(operator, [a, &b, &0.into()]);
        let sign: i8 = if real::compare(self, &0.into())?.is_lt() { -1 } else { 1 };
        let scaled = of(Operator::Multiply, self, (BigInt::from(10).pow(places) * sign).into())?;
        let raised = of(Operator::Add, &scaled, Fraction::new(1.into(), 2.into()).into())?;
        Ok(of(Operator::Floor, &raised, 0.into())?.into_big() * sign)
    }

    /// The square root, as a column holds it.
    pub fn square_root(&self) -> Result<Self> {
        match real::apply(Operator::Sqrt, [self, &0.into(), &0.into()])? {
            Self::Real(real) => real.settled(),
            exact => Ok(exact),
        }
    }

    /// Of an exact number only.
    pub(super) fn exact(&self) -> Cow<'_, Fraction> {
        match self {
            Self::Fraction(exact) => Cow::Borrowed(exact),
            _ => Cow::Owned(self.big().into_owned().into()),
        }
    }

    /// It may be infinite. That of a real number is only as near as its error says.
    pub(super) fn nearest_double(&self) -> f64 {
        match *self {
            Self::Word(word) => word as f64,
            Self::Real(ref real) => real.with_error().0,
            _ => fraction::nearest_double(&self.exact()),
        }
    }

    pub fn word(&self) -> Option<i64> {
        match self {
            Self::Word(word) => Some(*word),
            _ => None,
        }
    }

    /// Of an integer only.
    pub fn big(&self) -> Cow<'_, BigInt> {
        match self {
            Self::Word(word) => Cow::Owned((*word).into()),
            Self::Big(big) => Cow::Borrowed(big),
            _ => unreachable!("the parser lets only an integer through"),
        }
    }

    pub fn into_big(self) -> BigInt {
        match self {
            Self::Big(big) => big,
            _ => self.big().into_owned(),
        }
    }

    pub fn from_unsigned(word: u64) -> Self {
        i64::try_from(word).map_or_else(|_| Self::Big(word.into()), Self::Word)
    }
}

impl From<i64> for Number {
    fn from(word: i64) -> Self {
        Self::Word(word)
    }
}

impl From<BigInt> for Number {
    fn from(big: BigInt) -> Self {
        big.to_i64().map_or(Self::Big(big), Self::Word)
    }
}

impl From<Fraction> for Number {
    fn from(exact: Fraction) -> Self {
        if exact.is_integer() { exact.into_raw().0.into() } else { Self::Fraction(Box::new(exact)) }
    }
}

impl From<Real> for Number {
    fn from(real: Real) -> Self {
        Self::Real(real)
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        match number {
            Number::Word(word @ 0..) => Self::Word(word as u64),
            Number::Fraction(exact) => Self::Fraction(exact),
            Number::Real(real) => Self::Real(real),
            Number::Undecided => Self::Undecided,
            _ => number.into_big().into(),
        }
    }
}

pub(super) fn require(holds: bool, message: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::bad_input(message)) }
}

pub(super) fn not_whole(number: &Number) -> Error {
    let shown = match number {
        Number::Real(real) => {
            real.clone().settled().map_or("this".to_owned(), |it| Value::from(it).brief())
        }
        _ => crate::text::abridged(&number.exact().to_string()),
    };
    Error::bad_input(format!(
        "a whole number is needed, and {shown} is not one; round it with floor(...) or ceil(...), or divide with `//`, which rounds down"
    ))
}

pub(super) fn too_many_digits() -> Error {
    Error::bad_input("a number may have up to 10^7 digits, and this one would have more")
}

/// Fails if a number with this logarithm to base 10 has too many digits.
pub(super) fn ensure_size(log10: f64) -> Result<()> {
    // The margin is above the rounding of the logarithm, so that 10^(10^7) itself never passes.
    if log10 < MAX_DIGITS as f64 - 1e-8 { Ok(()) } else { Err(too_many_digits()) }
}

/// The logarithm to base 10 of the magnitude.
pub(super) fn log10(number: &BigInt) -> f64 {
    let dropped = number.bits().saturating_sub(64);
    let leading = (number.magnitude() >> dropped).to_f64().unwrap_or(f64::INFINITY);
    leading.log10() + dropped as f64 * std::f64::consts::LOG10_2
}

pub(super) fn product(a: &BigInt, b: &BigInt) -> Result<BigInt> {
    ensure_size(log10(a) + log10(b))?;
    Ok(a * b)
}

pub(super) fn power(base: &BigInt, exponent: &BigInt) -> Result<BigInt> {
    if exponent.is_zero() || (base.magnitude().is_one() && exponent.is_even()) {
        return Ok(BigInt::one());
    }
    if exponent.is_negative() && !base.magnitude().is_one() {
        return Err(Error::bad_input(
            "a negative exponent gives no whole number; for a fraction, put its minus sign in front, as in 2^-(n-1)",
        ));
    }
    if base.bits() <= 1 {
        return Ok(base.clone());
    }
    let exponent = exponent.to_u32().ok_or_else(too_many_digits)?;
    ensure_size(log10(base) * f64::from(exponent))?;
    // Factors of 2 are a shift, and going from the top bit down makes every large product a
    // square. `BigInt::pow` does neither.
    let twos = base.trailing_zeros().unwrap_or(0);
    let odd = base.magnitude() >> twos;
    let odd_power = (0..=exponent.ilog2()).rev().fold(BigUint::one(), |power, bit| {
        let square = &power * &power;
        if exponent >> bit & 1 == 1 { square * &odd } else { square }
    });
    let sign = if exponent % 2 == 1 { base.sign() } else { Sign::Plus };
    Ok(BigInt::from_biguint(sign, odd_power << (twos * u64::from(exponent))))
}

/// That of num-bigint is binary, and so far slower on long numbers than this one, which is Lehmer's.
pub(crate) fn gcd(a: &BigInt, b: &BigInt) -> BigInt {
    if let (Some(a), Some(b)) = (a.magnitude().to_u64(), b.magnitude().to_u64()) {
        return a.gcd(&b).into();
    }
    let [a, b] = [a, b].map(|it| dashu_int::UBig::from_le_bytes(&it.magnitude().to_bytes_le()));
    BigUint::from_bytes_le(&dashu_int::ops::Gcd::gcd(a, b).to_le_bytes()).into()
}
