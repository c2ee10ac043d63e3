//! Fractions that are left unreduced, as to reduce one costs far more than to add to it.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::fields::digit_bytes;
use crate::engine::Fraction;
use crate::engine::expr::gcd;

/// A sum over the least common denominator of its terms.
#[derive(Clone, Debug)]
pub(super) struct Quotient {
    pub numerator: BigInt,
    pub denominator: BigInt,
}

impl Default for Quotient {
    fn default() -> Self {
        Self { numerator: BigInt::ZERO, denominator: BigInt::one() }
    }
}

impl Quotient {
    pub fn add(&mut self, numerator: &BigInt, denominator: &BigInt) {
        if *denominator == self.denominator {
            return self.numerator += numerator;
        }
        let (mut times, remainder) = self.denominator.div_rem(denominator);
        if !remainder.is_zero() {
            let common = gcd(denominator, &remainder);
            let missing = denominator / &common;
            times = times * &missing + remainder / common;
            self.numerator *= &missing;
            self.denominator *= missing;
        }
        self.numerator += times * numerator;
    }

    pub fn merge(&mut self, other: &Self) {
        self.add(&other.numerator, &other.denominator);
    }

    /// Adds the first or second `power` of `double`. The denominator must be a power of 2.
    pub fn add_double(&mut self, double: f64, power: u32) {
        let (mantissa, exponent, sign) = num_traits::Float::integer_decode(double);
        if mantissa == 0 {
            return;
        }
        let zeros = mantissa.trailing_zeros();
        let odd = (i128::from(mantissa >> zeros) * i128::from(sign)).pow(power);
        let twos = (i64::from(exponent) + i64::from(zeros)) * i64::from(power);
        match twos + self.denominator.bits() as i64 - 1 {
            shift @ ..0 => {
                self.denominator <<= -shift;
                self.numerator <<= -shift;
                self.numerator += odd;
            }
            shift if shift < odd.unsigned_abs().leading_zeros().into() => {
                self.numerator += odd << shift
            }
            shift => self.numerator += BigInt::from(odd) << shift,
        }
    }

    /// In lowest terms, given the greatest `common` divisor of its two parts.
    pub fn cancelled(self, common: &BigInt) -> Fraction {
        Fraction::new_raw(self.numerator / common, self.denominator / common)
    }

    pub fn reduced(self) -> Fraction {
        let common = gcd(&self.numerator, &self.denominator);
        self.cancelled(&common)
    }

    /// The memory that it holds outside itself.
    pub fn bytes(&self) -> usize {
        digit_bytes(&self.numerator) + digit_bytes(&self.denominator)
    }
}
