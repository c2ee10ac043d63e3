//! The typed fields that rows are made of.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

/// One field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    /// No value: a search that found none, or a column that nobody asked for.
    Empty,
    Word(u64),
    /// An integer outside `u64`: negative, or large.
    Big(BigInt),
    List(Vec<u64>),
    /// In a column of numbers, expressions read this as empty.
    Text(String),
}

impl Value {
    /// The field for a message, with the middle of a long one left out.
    pub(crate) fn brief(&self) -> String {
        let text = match self {
            Self::Empty => "(empty)".to_owned(),
            Self::Word(word) => word.to_string(),
            Self::Big(number) => number.to_string(),
            Self::List(words) => words.iter().map(u64::to_string).collect::<Vec<_>>().join(" "),
            Self::Text(text) => text.clone(),
        };
        crate::limits::abridged(&text)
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

impl Column<'_> {
    pub fn slice(self, rows: std::ops::Range<usize>) -> Self {
        match self {
            Self::Same(_) => self,
            Self::Words(words) => Self::Words(&words[rows]),
            Self::Values(values) => Self::Values(&values[rows]),
        }
    }

    #[inline]
    pub fn at(&self, row: usize) -> std::borrow::Cow<'_, Value> {
        use std::borrow::Cow;
        match self {
            Self::Same(value) => Cow::Borrowed(value),
            Self::Words(words) => Cow::Owned(Value::Word(words[row])),
            Self::Values(values) => Cow::Borrowed(&values[row]),
        }
    }
}
