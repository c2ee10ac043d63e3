//! The exact sum of integers, fractions or doubles.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Float, One, ToPrimitive, Zero};

use super::fields::digit_bytes;
use crate::engine::fraction::nearest_double;
use crate::engine::{Fraction, Kind, Value};

#[derive(Clone, Debug, Default)]
pub(super) struct Sum {
    pub terms: u64,
    /// Fewer than 2^64 words cannot overflow this.
    words: u128,
    others: Option<Box<Quotient>>,
}

/// A sum over the least common denominator of its terms. To reduce it would cost far more than to add.
#[derive(Clone, Debug)]
pub(super) struct Quotient {
    pub numerator: BigInt,
    pub denominator: BigInt,
}

impl Quotient {
    fn zero() -> Self {
        Self { numerator: BigInt::ZERO, denominator: BigInt::one() }
    }

    fn add(&mut self, numerator: &BigInt, denominator: &BigInt) {
        if *denominator == self.denominator {
            return self.numerator += numerator;
        }
        let (mut times, remainder) = self.denominator.div_rem(denominator);
        if !remainder.is_zero() {
            // The library's gcd is slow unless its arguments are of one size.
            let common = (denominator % &remainder).gcd(&remainder);
            let missing = denominator / &common;
            times = times * &missing + remainder / common;
            self.numerator *= &missing;
            self.denominator *= missing;
        }
        self.numerator += times * numerator;
    }

    /// A column of doubles holds no other fractions, so the denominator is a power of 2.
    fn add_double(&mut self, double: f64) {
        let (mantissa, exponent, sign) = double.integer_decode();
        if mantissa == 0 {
            return;
        }
        let zeros = mantissa.trailing_zeros();
        let odd = i128::from(mantissa >> zeros) * i128::from(sign);
        let shift = i64::from(exponent) + i64::from(zeros) + self.denominator.bits() as i64 - 1;
        match shift {
            ..0 => {
                self.denominator <<= -shift;
                self.numerator <<= -shift;
                self.numerator += odd;
            }
            0..64 => self.numerator += odd << shift,
            _ => self.numerator += BigInt::from(odd) << shift,
        }
    }
}

impl Sum {
    pub fn of(terms: u64, total: Quotient) -> Self {
        match total.numerator.to_u64().filter(|_| total.denominator.is_one()) {
            Some(word) => Self { terms, words: word.into(), others: None },
            None => Self { terms, words: 0, others: Some(Box::new(total)) },
        }
    }

    #[inline]
    pub fn add_word(&mut self, word: u64) {
        self.terms += 1;
        self.words += u128::from(word);
    }

    /// Passes over a field that is no number.
    pub fn add(&mut self, field: &Value) {
        match field {
            Value::Empty | Value::Undecided | Value::List(_) | Value::Text(_) => return,
            Value::Word(word) => return self.add_word(*word),
            Value::Big(number) => self.others().add(number, &BigInt::one()),
            Value::Fraction(fraction) => self.others().add(fraction.numer(), fraction.denom()),
            Value::Double(double) => self.others().add_double(*double),
        }
        self.terms += 1;
    }

    pub fn merge(&mut self, other: &Self) {
        self.terms += other.terms;
        self.words += other.words;
        if let Some(others) = &other.others {
            self.others().add(&others.numerator, &others.denominator);
        }
    }

    fn others(&mut self) -> &mut Quotient {
        self.others.get_or_insert_with(|| Box::new(Quotient::zero()))
    }

    pub fn total(&self) -> Quotient {
        let mut total = self.others.as_deref().map_or_else(Quotient::zero, Quotient::clone);
        total.numerator += &total.denominator * self.words;
        total
    }

    /// The sum over `divisor`, as a field of `kind`. `None` where that is too large for a double.
    pub fn divided(&self, divisor: u64, kind: Kind) -> Option<Value> {
        if self.terms == 0 {
            return Some(Value::Empty);
        }
        let Quotient { numerator, denominator } = self.total();
        match kind {
            Kind::Double => {
                Value::double(nearest_double(&Fraction::new_raw(numerator, denominator * divisor)))
            }
            Kind::Fraction => {
                Some(Value::Fraction(Box::new(Fraction::new(numerator, denominator * divisor))))
            }
            _ => Some(numerator.into()),
        }
    }

    /// The memory that it holds outside itself.
    pub fn bytes(&self) -> usize {
        self.others.as_deref().map_or(0, |others| {
            size_of_val(others) + digit_bytes(&others.numerator) + digit_bytes(&others.denominator)
        })
    }
}
