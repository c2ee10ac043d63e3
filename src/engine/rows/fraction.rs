//! Exact fractions, and the way between them and doubles.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::float::FloatCore;
use num_traits::{One, Signed, ToPrimitive, Zero};

/// An exact fraction, in lowest terms and with a positive denominator.
// `BigRational` is built on an older, incompatible num-bigint, and so are its conversions.
pub type Fraction = num_rational::Ratio<BigInt>;

/// The exact value of a finite double.
pub(crate) fn from_double(double: f64) -> Fraction {
    let (significand, exponent, sign) = double.integer_decode();
    if significand == 0 {
        return Fraction::zero();
    }
    let twos = significand.trailing_zeros();
    let odd = BigInt::from(significand >> twos) * sign;
    scaled(&odd.into(), i64::from(exponent) + i64::from(twos))
}

/// `fraction * 2^exponent`, which is not reduced.
pub(crate) fn scaled(fraction: &Fraction, exponent: i64) -> Fraction {
    Fraction::new_raw(fraction.numer() << exponent.max(0), fraction.denom() << (-exponent).max(0))
}

/// The logarithm to base 2 of the magnitude, give or take 1.
pub(crate) fn rough_log2(fraction: &Fraction) -> i64 {
    fraction.numer().bits() as i64 - fraction.denom().bits() as i64
}

/// The nearest double, or the even one of two. It may be infinite.
pub(crate) fn nearest_double(fraction: &Fraction) -> f64 {
    const PRECISION: u32 = f64::MANTISSA_DIGITS;
    /// The least double is 2 to the minus this.
    const MOST_PLACES: i64 = 1074;
    let exact = |part: &BigInt| part.to_f64().filter(|_| part.bits() <= PRECISION.into());
    if let (Some(above), Some(below)) = (exact(fraction.numer()), exact(fraction.denom())) {
        return above / below;
    }
    // The quotient has two or three bits more than a double keeps.
    let places = (i64::from(PRECISION) - rough_log2(fraction)).min(MOST_PLACES) + 2;
    let (above, below) = scaled(fraction, places).into_raw();
    let (quotient, remainder) = above.magnitude().div_rem(below.magnitude());
    let extra = quotient.bits().saturating_sub(PRECISION.into()).max(2);
    let quotient = quotient.to_u64().expect("it has 56 bits at most");
    let (kept, rest, half) = (quotient >> extra, quotient % (1 << extra), 1 << (extra - 1));
    let rounds_up = rest > half || (rest == half && (!remainder.is_zero() || kept % 2 == 1));
    let exponent = (extra as i64 - places).min(i32::MAX.into()) as i32;
    let size = libm::scalbn((kept + u64::from(rounds_up)) as f64, exponent);
    if above.is_negative() { -size } else { size }
}

/// `Ratio::cmp` recurses along a continued fraction, which can be longer than the stack.
pub(crate) fn compare(a: &Fraction, b: &Fraction) -> Ordering {
    (a.numer() * b.denom()).cmp(&(b.numer() * a.denom()))
}

/// All the digits of a whole number, and otherwise the shortest that read back as the nearest double,
/// unless that is whole.
pub(super) fn decimal(fraction: &Fraction) -> String {
    if fraction.denom().is_one() {
        return fraction.numer().to_string();
    }
    let nearest = nearest_double(fraction);
    if nearest.is_normal() && nearest != nearest.round() {
        return nearest.to_string();
    }
    if nearest.abs() >= 1.0 {
        return past_the_point(fraction).expect("it is not whole");
    }
    // No double is near, so a power of ten is set apart.
    let tens = (rough_log2(fraction) as f64 * std::f64::consts::LOG10_2) as i64;
    let power = |tens: i64| BigInt::from(10).pow(tens.max(0) as u32);
    let rest = Fraction::new_raw(fraction.numer() * power(-tens), fraction.denom() * power(tens));
    let rest = format!("{:e}", nearest_double(&rest));
    let (digits, more_tens) = rest.split_once('e').expect("the format has an exponent");
    format!("{digits}e{}", tens + more_tens.parse::<i64>().expect("an exponent is an integer"))
}

/// Rounded to three significant digits of its distance from the nearest integer. `None` if that is 0.
pub(crate) fn past_the_point(fraction: &Fraction) -> Option<String> {
    let (above, below) = (fraction.numer().abs(), fraction.denom());
    let rest = &above % below;
    let distance = Some((below - &rest).min(rest)).filter(|distance| !distance.is_zero())?;
    let fewest = (below.bits() - distance.bits()) as f64 * std::f64::consts::LOG10_2;
    let scale = |places: u32| BigInt::from(10).pow(places);
    let places = (fewest as u32..).find(|&places| &distance * scale(places) >= *below)? + 2;
    let rounded = (above * scale(places) * 2 + below) / (below * 2) * fraction.numer().signum();
    Some(with_point(&rounded, places).trim_end_matches('0').to_owned())
}

/// `scaled / 10^places`, with all its places.
pub(super) fn with_point(scaled: &BigInt, places: u32) -> String {
    let (digits, places) = (scaled.magnitude().to_string(), places as usize);
    let sign = if scaled.is_negative() { "-" } else { "" };
    let mut text =
        format!("{sign}{}{digits}", "0".repeat((places + 1).saturating_sub(digits.len())));
    if places > 0 {
        text.insert(text.len() - places, '.');
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn decimals_are_short_and_only_whole_numbers_look_whole() {
        let huge = BigInt::from(10).pow(400);
        for (above, below, text) in [
            (5.into(), 3.into(), "1.6666666666666667"),
            ((-3).into(), 2.into(), "-1.5"),
            (BigInt::one() << 65, 2.into(), "18446744073709551616"),
            (BigInt::from(3).pow(40), 2.into(), "6078832729528464400.5"),
            (1 - (BigInt::one() << 70), BigInt::one() << 70, "-0.999999999999999999999153"),
            (1.into(), BigInt::from(10).pow(320) * 3, "3.333333333333333e-321"),
            ((-25).into(), huge, "-2.5e-399"),
        ] {
            assert_eq!(decimal(&Fraction::new(above, below)), text);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn the_nearest_double_is_the_one_that_its_decimal_reads_as(digits: i128, tens in -370..320i32) {
            let power = |tens: i32| BigInt::from(10).pow(tens.max(0) as u32);
            let fraction = Fraction::new(digits * power(tens), power(-tens));
            prop_assert_eq!(nearest_double(&fraction), format!("{digits}e{tens}").parse::<f64>().unwrap());
        }

        #[test]
        fn a_tie_goes_to_the_even_double(bits in prop_oneof![0..9u64, 0..f64::MAX.to_bits()]) {
            let [low, high] = [bits, bits + 1].map(|bits| from_double(f64::from_bits(bits)));
            prop_assert_eq!(nearest_double(&low).to_bits(), bits);
            prop_assert_eq!(nearest_double(&scaled(&(low + high), -1)).to_bits(), bits + bits % 2);
        }
    }
}
