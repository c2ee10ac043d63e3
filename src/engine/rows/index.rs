//! How a b-file numbers the rows of a table.

use num_bigint::BigUint;
use num_traits::One;

/// The index of a table from which no row is filtered out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Index {
    /// That of the first row. `None` where that cannot be told.
    pub first: Option<BigUint>,
    /// The columns of a key that has one row, or else leaves a gap that only the run shows. The
    /// question reports each by [`Rows::skip_key`](crate::engine::Rows::skip_key).
    pub gaps_in: &'static [&'static str],
}

impl Index {
    pub const UNKNOWN: Self = Self { first: None, gaps_in: &[] };

    /// For a list, a stride or a triangle.
    pub fn from_one() -> Self {
        Self::from(BigUint::one())
    }

    pub fn with_gaps_in(self, gaps_in: &'static [&'static str]) -> Self {
        Self { gaps_in, ..self }
    }
}

impl From<BigUint> for Index {
    fn from(first: BigUint) -> Self {
        Self { first: Some(first), gaps_in: &[] }
    }
}
