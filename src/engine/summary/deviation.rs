//! The sample standard deviation, from the exact sums of the terms and of their squares.

use num_bigint::BigInt;
use num_traits::Signed;

use super::quotient::Quotient;
use super::sum::{Sum, measured};
use crate::engine::expr::Number;
use crate::engine::fraction::{nearest_double, rough_log2, scaled};
use crate::engine::{Fraction, Value};
use crate::{Error, Result};

/// A longer variance takes seconds to reduce, which would only show whether its root is rational.
const MOST_BITS_TO_REDUCE: u64 = 1 << 18;

pub(super) fn deviation(sum: &Sum, squares: &Sum) -> Result<Value> {
    let count = sum.terms;
    if count < 2 {
        return Ok(Value::Empty);
    }
    let (first, second) = (sum.total(), squares.total());
    let mut square =
        Quotient { numerator: -first.numerator.pow(2), denominator: first.denominator.pow(2) };
    square.add(&(second.numerator * count), &second.denominator);
    let variance = Quotient { denominator: square.denominator * count * (count - 1), ..square };
    if variance.numerator.is_negative() {
        return Err(Error::bad_input("the saved sums are damaged; compute the summary again"));
    }
    if let Some(error) = squares.error() {
        // A deviation is a length, so it moves by no more than the length of its terms' errors.
        let error = root(error.numerator.clone(), &error.denominator * (count - 1));
        let nearest = root(variance.numerator, variance.denominator);
        return measured(nearest, error + (error + nearest) * f64::EPSILON);
    }
    let variance = match variance.denominator.bits() <= MOST_BITS_TO_REDUCE {
        true => variance.reduced(),
        false => Fraction::new_raw(variance.numerator, variance.denominator),
    };
    Ok(match Number::from(variance).square_root()? {
        whole if whole.is_integer() => Value::Fraction(Box::new(whole.into_big().into())),
        root => root.into(),
    })
}

/// The square root of a quotient that may itself be out of the range of doubles.
fn root(above: BigInt, below: BigInt) -> f64 {
    let square = Fraction::new_raw(above, below);
    let twos = rough_log2(&square) / 2;
    libm::scalbn(nearest_double(&scaled(&square, -2 * twos)).sqrt(), twos as i32)
}
