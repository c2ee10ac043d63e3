//! Arithmetic on exact fractions.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::number::{self, Number, product, require};
use super::operator::Operator::{self, *};
use crate::Result;
use crate::engine::Fraction;

/// `operator` on exact numbers. An exponent is whole.
pub(super) fn apply(operator: Operator, a: &Number, b: &Number) -> Result<Number> {
    if matches!(operator, Ratio | Remainder) {
        require(*b != 0.into(), "division by zero")?;
    }
    if let (Ratio, &Number::Word(a), &Number::Word(b)) = (operator, a, b) {
        let common = i128::from(a.unsigned_abs().gcd(&b.unsigned_abs())) * i128::from(b.signum());
        let [above, below] = [a, b].map(|word| BigInt::from(i128::from(word) / common));
        return Ok(Fraction::new_raw(above, below).into());
    }
    let (a, b) = (a.exact(), b.exact());
    let left = || product(a.numer(), b.denom());
    let right = || product(b.numer(), a.denom());
    let common = || product(a.denom(), b.denom());
    let fraction = match operator {
        Floor => a.numer().div_floor(a.denom()).into(),
        Numerator => a.numer().clone().into(),
        Denominator => a.denom().clone().into(),
        Negate => -&*a,
        Add => reduced(left()? + right()?, common()?),
        Subtract => reduced(left()? - right()?, common()?),
        Multiply => reduced(product(a.numer(), b.numer())?, common()?),
        Ratio => reduced(left()?, right()?),
        Remainder => reduced(left()?.mod_floor(&right()?.abs()), common()?),
        Raise => power(&a, b.numer())?,
        _ => unreachable!("{operator:?} takes no fraction"),
    };
    Ok(fraction.into())
}

fn power(base: &Fraction, exponent: &BigInt) -> Result<Fraction> {
    let raised = |part| number::power(part, &exponent.abs());
    let power = Fraction::new_raw(raised(base.numer())?, raised(base.denom())?);
    require(!(exponent.is_negative() && power.is_zero()), "division by zero")?;
    Ok(if exponent.is_negative() { power.recip() } else { power })
}

/// `Ratio::new` would use the slower gcd.
fn reduced(above: BigInt, below: BigInt) -> Fraction {
    let common = number::gcd(&above, &below) * below.signum();
    Fraction::new_raw(above / &common, below / common)
}
