//! `--digits`: how numbers that need not be whole are written.

use super::{Value, fraction};
use crate::engine::Spelled;
use crate::engine::expr::Number;
use crate::{Error, Result};

const MOST_PLACES: u32 = 10_000;

/// How a column of fractions or real numbers is written as text, for
/// [`Table::digits`](crate::tables::Table::digits). A number of places converts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Digits {
    /// Rounded to this many decimal places. A half goes away from 0.
    Places(u32),
    /// A fraction as `1/7`. An irrational number is written as usual.
    Exact,
}

impl From<u32> for Digits {
    fn from(places: u32) -> Self {
        Self::Places(places)
    }
}

impl Spelled for Digits {
    fn read(text: &str) -> Result<Self> {
        match text.trim() {
            "exact" => Ok(Self::Exact),
            places => Self::Places(places.parse().unwrap_or(u32::MAX)).checked(),
        }
    }

    fn spelled(&self) -> Option<String> {
        Some(match self {
            Self::Places(places) => places.to_string(),
            Self::Exact => "exact".to_owned(),
        })
    }
}

impl Digits {
    pub(crate) fn checked(self) -> Result<Self> {
        match self {
            Self::Places(places) if places > MOST_PLACES => Err(Error::bad_input(format!(
                "write a number of decimal places from 0 to {MOST_PLACES}, or `exact`"
            ))),
            _ => Ok(self),
        }
    }

    /// Fails where the last place of a real number cannot be settled.
    pub(crate) fn text(self, field: &Value) -> Result<String> {
        let Some(number) = Number::of(field).filter(|_| field.is_number()) else {
            return Ok(field.to_string());
        };
        Ok(match self {
            Self::Places(places) => fraction::with_point(&number.rounded(places)?, places),
            Self::Exact => number.rational().map_or_else(|| field.to_string(), |it| it.to_string()),
        })
    }
}
