//! The columns that a table has.

use num_bigint::BigUint;

/// What a column's fields hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Number,
    List,
    Text,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Heading {
    pub name: &'static str,
    pub kind: Kind,
    pub shown_by_default: bool,
}

impl Heading {
    pub const fn new(name: &'static str, kind: Kind) -> Self {
        Self { name, kind, shown_by_default: true }
    }

    pub const fn number(name: &'static str) -> Self {
        Self::new(name, Kind::Number)
    }

    /// The same column, left out unless `--columns` names it.
    pub const fn on_request(self) -> Self {
        Self { shown_by_default: false, ..self }
    }
}

/// Every column that a question supplies, in the order in which it supplies them.
#[derive(Clone, Debug)]
pub(crate) struct Schema {
    pub headings: Vec<Heading>,
    /// The first `n`, if each consecutive `n` has one row: a b-file's index is then `n`.
    pub consecutive_from: Option<BigUint>,
}
