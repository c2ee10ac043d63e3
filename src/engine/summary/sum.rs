//! The exact sum of integers and fractions, and that of real numbers with its error.

use num_bigint::BigInt;
use num_traits::{One, ToPrimitive};

use super::fractions::Fractions;
use super::quotient::Quotient;
use crate::engine::expr::{Number, Real, gcd};
use crate::engine::fraction::nearest_double;
use crate::engine::{Fraction, Kind, Value};
use crate::{Error, Result};

#[derive(Clone, Debug, Default)]
pub(super) struct Sum {
    pub terms: u64,
    /// Fewer than 2^64 words cannot overflow this.
    words: u128,
    others: Option<Box<Fractions>>,
    /// The doubles of the real terms, and their errors. Exact sums do not depend on the order.
    reals: Option<Box<[Quotient; 2]>>,
}

impl Sum {
    /// The denominator of `error` must be a power of 2.
    pub fn of(terms: u64, total: Quotient, error: Option<Quotient>) -> Self {
        let reals = error.map(|error| Box::new([Quotient::default(), error]));
        let mut sum = Self { terms, words: 0, others: None, reals };
        match total.numerator.to_u64().filter(|_| total.denominator.is_one()) {
            Some(word) => sum.words = word.into(),
            None => sum.others().add(&total.numerator, &total.denominator),
        }
        sum
    }

    #[inline]
    pub fn add_word(&mut self, word: u64) {
        self.terms += 1;
        self.words += u128::from(word);
    }

    /// Adds the first or second `power` of a field, and that of its error. It passes over a field
    /// that is no number.
    pub fn add(&mut self, field: &Value, power: u32) {
        let mut add_exact = |above: &BigInt, below: &BigInt| match power {
            1 => self.others().add(above, below),
            _ => self.others().add(&(above * above), &(below * below)),
        };
        match field {
            Value::Empty | Value::Undecided | Value::List(_) | Value::Text(_) => return,
            Value::Word(word) => match word.checked_pow(power) {
                Some(word) => return self.add_word(word),
                None => add_exact(&(*word).into(), &BigInt::one()),
            },
            Value::Big(number) => add_exact(number, &BigInt::one()),
            Value::Fraction(fraction) => add_exact(fraction.numer(), fraction.denom()),
            Value::Double(double) => self.reals()[0].add_double(*double, power),
            Value::Real(real) => {
                let (double, error) = real.with_error();
                self.reals()[0].add_double(double, power);
                self.reals()[1].add_double(error, power);
            }
        }
        self.terms += 1;
    }

    pub fn merge(&mut self, other: &Self) {
        self.terms += other.terms;
        self.words += other.words;
        if let Some(others) = &other.others {
            self.others().merge(others);
        }
        if let Some(reals) = &other.reals {
            self.reals().iter_mut().zip(&**reals).for_each(|(sum, more)| sum.merge(more));
        }
    }

    fn reals(&mut self) -> &mut [Quotient; 2] {
        self.reals.get_or_insert_default()
    }

    /// The sum of the errors of the real terms, if there are any.
    pub fn error(&self) -> Option<&Quotient> {
        self.reals.as_ref().map(|reals| &reals[1])
    }

    fn others(&mut self) -> &mut Fractions {
        self.others.get_or_insert_default()
    }

    pub fn total(&self) -> Quotient {
        let mut total = self.others.as_deref().map_or_else(Quotient::default, Fractions::total);
        total.numerator += &total.denominator * self.words;
        if let Some([doubles, _]) = self.reals.as_deref() {
            total.merge(doubles);
        }
        total
    }

    /// The sum over `divisor`, as a field of `kind`.
    pub fn divided(&self, divisor: u64, kind: Kind) -> Result<Value> {
        if self.terms == 0 {
            return Ok(Value::Empty);
        }
        if kind == Kind::Number {
            return Ok(self.total().numerator.into());
        }
        if let Some(error) = self.error() {
            let double = |Quotient { numerator, denominator }| {
                nearest_double(&Fraction::new_raw(numerator, denominator * divisor))
            };
            return measured(double(self.total()), double(error.clone()));
        }
        let (above, below) =
            self.others.clone().map_or_else(Fraction::default, |it| it.reduced()).into_raw();
        let numerator = above + &below * self.words;
        let common = gcd(&numerator, &divisor.into());
        let quotient = Quotient { numerator, denominator: below * divisor };
        Ok(Value::Fraction(Box::new(quotient.cancelled(&common))))
    }

    /// The memory that it holds outside itself.
    pub fn bytes(&self) -> usize {
        let reals = self.reals.iter().flat_map(|it| &**it).map(|it| size_of_val(it) + it.bytes());
        reals.chain(self.others.as_deref().map(Fractions::bytes)).sum()
    }
}

/// The field for a result that is within `error` of what rounds to `nearest`.
pub(super) fn measured(nearest: f64, error: f64) -> Result<Value> {
    if nearest.is_infinite() {
        return Err(Error::bad_input(
            "it is too large for a double; divide its terms by a constant",
        ));
    }
    Real::measured(nearest, error).settled().map(Number::into)
}
