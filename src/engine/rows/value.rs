//! The typed fields that rows are made of.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive, Zero};

use super::fraction::{self, Fraction};
use crate::Result;
use crate::engine::expr::{self, Number, Real};
use crate::engine::input::decimal;

/// One field of a row. It is displayed as in a CSV file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// No value, as where a search has shown that there is none.
    Empty,
    /// A search reached its bound first, so there may be a value or none. It is displayed as empty.
    Undecided,
    /// An integer that fits a `u64`.
    Word(u64),
    /// Any other integer: negative, or large.
    Big(BigInt),
    /// Seats, cards or lengths.
    List(Vec<u64>),
    /// Anything else. In a column of numbers, expressions read this as empty.
    Text(String),
    /// An exact fraction, which may be whole. It is displayed as a decimal.
    Fraction(Box<Fraction>),
    /// A number in double precision. It is finite, and never -0.
    Double(f64),
    /// A real number with its formula. It leaves the engine as a [`Self::Double`].
    #[doc(hidden)]
    Real(Real),
}

// No double here is NaN.
impl Eq for Value {}

impl Value {
    /// The integer in this field, if it holds one.
    pub fn to_integer(&self) -> Option<BigInt> {
        match self {
            Self::Word(word) => Some((*word).into()),
            Self::Big(number) => Some(number.clone()),
            _ => None,
        }
    }

    /// The double nearest to the number in this field, if it holds one. That may be infinite.
    pub fn to_f64(&self) -> Option<f64> {
        match self {
            Self::Word(word) => Some(*word as f64),
            Self::Big(number) => Some(fraction::nearest_double(&number.clone().into())),
            Self::Fraction(exact) => Some(fraction::nearest_double(exact)),
            Self::Double(double) => Some(*double),
            Self::Real(real) => Some(real.with_error().0),
            _ => None,
        }
    }

    /// The field as a column of real numbers gives it to Rust and Python. An exact number stays so
    /// where a double would lose it, or its units.
    pub(crate) fn into_double(self) -> Self {
        match (&self, self.to_f64()) {
            (Self::Real(_), Some(double)) => Self::Double(double),
            (Self::Fraction(exact), Some(double))
                if exact.is_zero() || (double.is_normal() && double.abs() < 2f64.powi(53)) =>
            {
                Self::Double(double)
            }
            _ => self,
        }
    }

    /// Whether the field is written as empty: it has no value, or is undecided.
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty | Self::Undecided)
    }

    pub(crate) fn is_number(&self) -> bool {
        !matches!(self, Self::Empty | Self::Undecided | Self::List(_) | Self::Text(_))
    }

    /// The true order of numbers of any kinds, unless nothing can settle it. Fields that hold none
    /// come last, and are all equal.
    #[inline]
    pub(crate) fn try_compare(&self, other: &Self) -> Result<Ordering> {
        Ok(match (self, other) {
            (Self::Word(a), Self::Word(b)) => a.cmp(b),
            (Self::Big(a), Self::Big(b)) => a.cmp(b),
            (Self::Fraction(a), Self::Fraction(b)) => fraction::compare(a, b),
            (Self::Double(a), Self::Double(b)) => a.total_cmp(b),
            (Self::Double(a), b) | (b, Self::Double(a)) if b.to_f64() == Some(*a) => {
                Ordering::Equal
            }
            _ => match [self, other].map(|it| Number::of(it).filter(|_| it.is_number())) {
                [Some(a), Some(b)] => return expr::compare(&a, &b),
                [a, b] => a.is_none().cmp(&b.is_none()),
            },
        })
    }

    /// The same, where numbers that nothing tells apart count as equal.
    #[inline]
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        self.try_compare(other).unwrap_or(Ordering::Equal)
    }

    /// Whether it is undecided, or only a span such as `12..13`, where one number is needed.
    pub(crate) fn is_open(&self) -> bool {
        matches!(self, Self::Undecided | Self::Text(_))
    }

    /// A number with its kind and nothing lost: `-7`, `3/1` or `1.5e0`. Any other field gives no
    /// text. A stored format.
    pub(crate) fn exact_text(&self) -> String {
        match self {
            Self::Word(_) | Self::Big(_) => self.to_string(),
            Self::Fraction(exact) => format!("{}/{}", exact.numer(), exact.denom()),
            Self::Double(double) => format!("{double:e}"),
            Self::Real(real) => real.exact_text(),
            Self::Empty | Self::Undecided | Self::List(_) | Self::Text(_) => String::new(),
        }
    }

    /// The reverse of [`Self::exact_text`]. `None` if the text is damaged.
    pub(crate) fn from_exact_text(text: &str) -> Option<Self> {
        if text.is_empty() {
            Some(Self::Empty)
        } else if text.contains('~') {
            Real::from_exact_text(text).map(Self::Real)
        } else if let Some((above, below)) = text.split_once('/') {
            let below = decimal(below).filter(Signed::is_positive)?;
            Some(Self::Fraction(Box::new(Fraction::new_raw(decimal(above)?, below))))
        } else if text.contains('e') {
            Self::double(text.parse().ok()?)
        } else {
            decimal(text).map(Self::from)
        }
    }

    /// `None` unless `double` is finite.
    fn double(double: f64) -> Option<Self> {
        // Adding 0 turns -0 into 0.
        double.is_finite().then_some(Self::Double(double + 0.0))
    }

    /// The field for a message, with the middle of a long one left out.
    pub(crate) fn brief(&self) -> String {
        match self {
            Self::Empty => "(empty)".to_owned(),
            Self::Undecided => "(undecided)".to_owned(),
            _ => crate::text::abridged(&self.to_string()),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty | Self::Undecided => out.pad(""),
            Self::Word(word) => word.fmt(out),
            Self::Big(number) => number.fmt(out),
            Self::List(words) => {
                out.pad(&words.iter().map(u64::to_string).collect::<Vec<_>>().join(" "))
            }
            Self::Text(text) => out.pad(text),
            Self::Fraction(exact) => out.pad(&fraction::decimal(exact)),
            Self::Double(double) => double.fmt(out),
            Self::Real(real) => out.pad(&real.decimal()),
        }
    }
}

impl From<u64> for Value {
    fn from(word: u64) -> Self {
        Self::Word(word)
    }
}

impl From<BigInt> for Value {
    fn from(number: BigInt) -> Self {
        number.to_u64().map_or(Self::Big(number), Self::Word)
    }
}

impl From<BigUint> for Value {
    fn from(number: BigUint) -> Self {
        BigInt::from(number).into()
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// One column of a batch of rows.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Column<'a> {
    /// The same field in every row.
    Same(&'a Value),
    Words(&'a [u64]),
    Values(&'a [Value]),
}

impl<'a> Column<'a> {
    pub fn slice(self, rows: std::ops::Range<usize>) -> Self {
        match self {
            Self::Same(_) => self,
            Self::Words(words) => Self::Words(&words[rows]),
            Self::Values(values) => Self::Values(&values[rows]),
        }
    }

    #[inline]
    pub fn at(self, row: usize) -> Cow<'a, Value> {
        match self {
            Self::Same(value) => Cow::Borrowed(value),
            Self::Words(words) => Cow::Owned(Value::Word(words[row])),
            Self::Values(values) => Cow::Borrowed(&values[row]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_kind_are_ordered_and_stored_exactly() {
        let ascending = "-1e300 -100 -99 -1/3 0e0 1/10 2e-1 1 3/2 9007199254740993 \
            18446744073709551616/1 18446744073709551617 ";
        let read = |text| Value::from_exact_text(text).unwrap();
        for (i, a) in ascending.split(' ').enumerate() {
            assert_eq!(read(a).exact_text(), a);
            for (j, b) in ascending.split(' ').enumerate() {
                assert_eq!(read(a).compare(&read(b)), i.cmp(&j), "{a} and {b}");
            }
        }
        for damaged in ["1/0", "1e999", "1.5", "-"] {
            assert_eq!(Value::from_exact_text(damaged), None, "{damaged}");
        }
    }
}
