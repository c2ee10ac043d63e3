//! The typed fields that rows are made of.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

/// One field of a row. It is displayed as in a CSV file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// No value, as where a search found none.
    Empty,
    /// An integer that fits a `u64`.
    Word(u64),
    /// Any other integer: negative, or large.
    Big(BigInt),
    /// Seats, cards or lengths.
    List(Vec<u64>),
    /// Anything else. In a column of numbers, expressions read this as empty.
    Text(String),
}

impl Value {
    /// The integer in this field, if it holds one.
    pub fn to_integer(&self) -> Option<BigInt> {
        match self {
            Self::Word(word) => Some((*word).into()),
            Self::Big(number) => Some(number.clone()),
            _ => None,
        }
    }

    /// The field for a message, with the middle of a long one left out.
    pub(crate) fn brief(&self) -> String {
        match self {
            Self::Empty => "(empty)".to_owned(),
            _ => crate::limits::abridged(&self.to_string()),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => out.pad(""),
            Self::Word(word) => word.fmt(out),
            Self::Big(number) => number.fmt(out),
            Self::List(words) => {
                out.pad(&words.iter().map(u64::to_string).collect::<Vec<_>>().join(" "))
            }
            Self::Text(text) => out.pad(text),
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
    pub fn at(self, row: usize) -> std::borrow::Cow<'a, Value> {
        use std::borrow::Cow;
        match self {
            Self::Same(value) => Cow::Borrowed(value),
            Self::Words(words) => Cow::Owned(Value::Word(words[row])),
            Self::Values(values) => Cow::Borrowed(&values[row]),
        }
    }
}
