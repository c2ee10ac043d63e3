//! The exact sum of integers and fractions, and that of real numbers with its error.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Float, One, ToPrimitive, Zero};

use super::fields::digit_bytes;
use crate::Result;
use crate::engine::expr::{Number, Real};
use crate::engine::fraction::nearest_double;
use crate::engine::{Fraction, Kind, Value};

#[derive(Clone, Debug, Default)]
pub(super) struct Sum {
    pub terms: u64,
    /// Fewer than 2^64 words cannot overflow this.
    words: u128,
    others: Option<Box<Quotient>>,
    /// The doubles of the real terms, and their errors. Exact sums do not depend on the order.
    reals: Option<Box<[Quotient; 2]>>,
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

    /// The denominator must be a power of 2.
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
    /// The denominator of `error` must be a power of 2.
    pub fn of(terms: u64, total: Quotient, error: Option<Quotient>) -> Self {
        let reals = error.map(|error| Box::new([Quotient::zero(), error]));
        match total.numerator.to_u64().filter(|_| total.denominator.is_one()) {
            Some(word) => Self { terms, words: word.into(), others: None, reals },
            None => Self { terms, words: 0, others: Some(Box::new(total)), reals },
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
            Value::Double(double) => self.reals()[0].add_double(*double),
            Value::Real(real) => {
                let (double, error) = real.with_error();
                self.reals()[0].add_double(double);
                self.reals()[1].add_double(error);
            }
        }
        self.terms += 1;
    }

    pub fn merge(&mut self, other: &Self) {
        self.terms += other.terms;
        self.words += other.words;
        if let Some(others) = &other.others {
            self.others().add(&others.numerator, &others.denominator);
        }
        if let Some(reals) = &other.reals {
            for (sum, more) in self.reals().iter_mut().zip(&**reals) {
                sum.add(&more.numerator, &more.denominator);
            }
        }
    }

    fn reals(&mut self) -> &mut [Quotient; 2] {
        self.reals.get_or_insert_with(|| Box::new([Quotient::zero(), Quotient::zero()]))
    }

    /// A bound on the error of [`Self::total`], unless that is exact.
    pub fn error(&self) -> Option<&Quotient> {
        self.reals.as_ref().map(|reals| &reals[1])
    }

    fn others(&mut self) -> &mut Quotient {
        self.others.get_or_insert_with(|| Box::new(Quotient::zero()))
    }

    pub fn total(&self) -> Quotient {
        let mut total = self.others.as_deref().map_or_else(Quotient::zero, Quotient::clone);
        total.numerator += &total.denominator * self.words;
        if let Some([doubles, _]) = self.reals.as_deref() {
            total.add(&doubles.numerator, &doubles.denominator);
        }
        total
    }

    /// The sum over `divisor`, as a field of `kind`.
    pub fn divided(&self, divisor: u64, kind: Kind) -> Result<Value> {
        if self.terms == 0 {
            return Ok(Value::Empty);
        }
        let Quotient { numerator, denominator } = self.total();
        if kind == Kind::Number {
            return Ok(numerator.into());
        }
        let Some(error) = self.error() else {
            return Ok(Value::Fraction(Box::new(Fraction::new(numerator, denominator * divisor))));
        };
        let double =
            |above, below: BigInt| nearest_double(&Fraction::new_raw(above, below * divisor));
        let sum = double(numerator, denominator);
        if sum.is_infinite() {
            return Err(crate::Error::bad_input(
                "it is too large for a double; divide its terms by a constant",
            ));
        }
        let error = double(error.numerator.clone(), error.denominator.clone());
        Real::measured(sum, error).settled().map(Number::into)
    }

    /// The memory that it holds outside itself.
    pub fn bytes(&self) -> usize {
        let parts =
            self.others.as_deref().into_iter().chain(self.reals.iter().flat_map(|it| &**it));
        parts
            .map(|it| size_of_val(it) + digit_bytes(&it.numerator) + digit_bytes(&it.denominator))
            .sum()
    }
}
