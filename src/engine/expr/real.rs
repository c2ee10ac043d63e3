//! What the operators and functions mean on fractions and doubles.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::number::{self, Number, require};
use super::operator::Operator::{self, *};
use crate::engine::{Fraction, fraction};
use crate::{Error, Result};

/// The result, where an operand or the result is no integer. The parser has checked the kinds.
pub(super) fn apply(operator: Operator, [a, b, c]: [&Number; 3]) -> Result<Number> {
    let has_double = [a, b].iter().any(|operand| matches!(operand, Number::Double(_)));
    let holds = |test: fn(Ordering) -> bool| Ok(Number::Word(test(compare(a, b)).into()));
    match operator {
        Equal => holds(Ordering::is_eq),
        NotEqual => holds(Ordering::is_ne),
        Less => holds(Ordering::is_lt),
        LessOrEqual => holds(Ordering::is_le),
        Greater => holds(Ordering::is_gt),
        GreaterOrEqual => holds(Ordering::is_ge),
        Whole if a.exact().is_integer() => Ok(a.exact().into_owned().into()),
        Whole => Err(number::not_whole(crate::engine::Value::from(a.clone()))),
        Floor => Ok(floor(&a.exact()).into()),
        Ceil => Ok((-floor(&-a.exact().into_owned())).into()),
        Numerator => Ok(a.exact().numer().clone().into()),
        Denominator => Ok(a.exact().denom().clone().into()),
        Exp => finite(libm::exp(a.nearest_double())),
        Log => {
            require(compare(a, &0.into()).is_gt(), "log needs a number above 0")?;
            let (rest, twos) = split(a);
            // Near 1, the digits that matter are those that rounding the fraction would lose.
            if let (Number::Fraction(exact), 0.5..2.0, 0) = (a, rest, twos) {
                let excess =
                    Fraction::new_raw(exact.numer() - exact.denom(), exact.denom().clone());
                return finite(libm::log1p(fraction::nearest_double(&excess)));
            }
            finite(libm::log(rest) + f64::from(twos) * std::f64::consts::LN_2)
        }
        Sqrt => {
            require(compare(a, &0.into()).is_ge(), "sqrt needs a number of at least 0")?;
            let (rest, twos) = split(a);
            finite(libm::scalbn(libm::sqrt(rest), twos / 2))
        }
        RaiseModulo if [a, b, c].iter().all(|it| it.is_integer()) && !b.big().is_negative() => {
            Ok(PowerModulo
                .on_numbers(&[a, b, c].map(|it| Some(it.clone())))?
                .expect("none is empty"))
        }
        PowerModulo | RaiseModulo => {
            let power = Raise.on_numbers(&[Some(a.clone()), Some(b.clone())])?;
            apply(Remainder, [&power.expect("neither operand is empty"), c, c])
        }
        Raise if !has_double && b.is_integer() => power(&a.exact(), &b.big()),
        _ if has_double || operator == Raise => on_doubles(operator, a, b),
        _ => on_fractions(operator, &a.exact(), &b.exact()),
    }
}

fn on_fractions(operator: Operator, a: &Fraction, b: &Fraction) -> Result<Number> {
    use number::product;
    if matches!(operator, Ratio | Remainder) {
        require(!b.is_zero(), "division by zero")?;
    }
    let left = || product(a.numer(), b.denom());
    let right = || product(b.numer(), a.denom());
    let common = || product(a.denom(), b.denom());
    let fraction = match operator {
        Negate => -a,
        Abs => Fraction::new_raw(a.numer().abs(), a.denom().clone()),
        Min => std::cmp::min_by(a, b, |a, b| fraction::compare(a, b)).clone(),
        Max => std::cmp::max_by(a, b, |a, b| fraction::compare(a, b)).clone(),
        Add => reduced(left()? + right()?, common()?),
        Subtract => reduced(left()? - right()?, common()?),
        Multiply => reduced(product(a.numer(), b.numer())?, common()?),
        Ratio => reduced(left()?, right()?),
        Remainder => reduced(left()?.mod_floor(&right()?.abs()), common()?),
        _ => unreachable!("{operator:?} takes no fraction"),
    };
    Ok(fraction.into())
}

fn on_doubles(operator: Operator, a: &Number, b: &Number) -> Result<Number> {
    let (x, y) = (a.nearest_double(), b.nearest_double());
    finite(x).and(finite(y))?;
    // A sum can spare so small a term, but a factor taken for 0 would be all the answer.
    let vanishes = |number: &Number, nearest: f64| matches!(number, Number::Fraction(exact) if !exact.is_zero() && !nearest.is_normal());
    require(
        !(matches!(operator, Multiply | Ratio | Remainder | Raise)
            && (vanishes(a, x) || vanishes(b, y))),
        "a fraction is too small for double precision, which ends near 2.2e-308; work with its log",
    )?;
    let divides = matches!(operator, Ratio | Remainder);
    require(
        !(divides && y == 0.0 || operator == Raise && x == 0.0 && y < 0.0),
        "division by zero",
    )?;
    finite(match operator {
        Negate => -x,
        Abs => x.abs(),
        Min => x.min(y),
        Max => x.max(y),
        Add => x + y,
        Subtract => x - y,
        Multiply => x * y,
        Ratio => x / y,
        // Just below a multiple of y, the remainder can round up to y itself.
        Remainder => x.rem_euclid(y).min(y.abs().next_down()),
        Raise if x < 0.0 => {
            let exponent = b.exact();
            require(exponent.is_integer(), "a power of a negative number needs a whole exponent")?;
            // A large exponent loses its parity as a double.
            libm::pow(-x, y) * if exponent.numer().is_odd() { -1.0 } else { 1.0 }
        }
        Raise => libm::pow(x, y),
        _ => unreachable!("{operator:?} takes no double"),
    })
}

fn compare(a: &Number, b: &Number) -> Ordering {
    let exact_double = |number: &Number| match *number {
        Number::Double(double) => Some(double),
        Number::Word(word) if word.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS => Some(word as f64),
        _ => None,
    };
    match (exact_double(a), exact_double(b)) {
        (Some(a), Some(b)) => a.total_cmp(&b),
        _ => fraction::compare(&a.exact(), &b.exact()),
    }
}

fn floor(fraction: &Fraction) -> BigInt {
    fraction.numer().div_floor(fraction.denom())
}

fn power(base: &Fraction, exponent: &BigInt) -> Result<Number> {
    let raised = |part| number::power(part, &exponent.abs());
    let power = Fraction::new_raw(raised(base.numer())?, raised(base.denom())?);
    require(!(exponent.is_negative() && power.is_zero()), "division by zero")?;
    Ok(if exponent.is_negative() { power.recip() } else { power }.into())
}

/// `Ratio::new` would use the slower gcd.
fn reduced(above: BigInt, below: BigInt) -> Fraction {
    let common = number::gcd(&above, &below) * below.signum();
    Fraction::new_raw(above / &common, below / common)
}

/// A number as `rest * 2^twos`, where `twos` is even, and 0 unless no double is near the number.
fn split(number: &Number) -> (f64, i32) {
    let nearest = number.nearest_double();
    if nearest.is_normal() {
        return (nearest, 0);
    }
    let exact = number.exact();
    let twos = fraction::rough_log2(&exact) / 2 * 2;
    (fraction::nearest_double(&fraction::scaled(&exact, -twos)), twos as i32)
}

pub(super) fn finite(double: f64) -> Result<Number> {
    let message = "a value overflows double precision, which ends near 1.8e308; work with its log";
    // Adding 0 turns -0 into 0.
    double
        .is_finite()
        .then_some(Number::Double(double + 0.0))
        .ok_or_else(|| Error::bad_input(message))
}
