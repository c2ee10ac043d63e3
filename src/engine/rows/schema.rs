//! The columns that a table has.

use std::borrow::Cow;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use crate::engine::OtherCircles;
use crate::engine::expr::Formula;

/// What a column's fields hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// An integer of any size. Where there is none, the field is empty, or text such as `12..13`.
    Number,
    /// Seats, cards or lengths.
    List,
    /// Text, such as the cycles of a shuffle.
    Text,
    /// An exact fraction, or an empty field.
    Fraction,
    /// A real number, or an empty field. It is given in double precision, but as an exact fraction
    /// if it is rational and either 2^53 or more, or too small for a double.
    Double,
}

impl Kind {
    /// Whether a field is one number, so that it can be compared and computed with.
    pub(crate) fn is_numeric(self) -> bool {
        matches!(self, Self::Number | Self::Fraction | Self::Double)
    }
}

/// How a column is found for another `n`, as in `survivor(n-2)`.
pub(crate) enum Derivation {
    Table(Arc<OtherCircles>),
    Added(Formula),
}

impl fmt::Debug for Derivation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Derivation").finish_non_exhaustive()
    }
}

/// The name and kind of a column.
#[derive(Clone, Debug)]
pub struct Heading {
    pub(crate) name: Cow<'static, str>,
    pub(crate) kind: Kind,
    pub(crate) shown_by_default: bool,
    /// A message about a row gives this field, even if nothing else reads it.
    pub(crate) names_the_row: bool,
    /// It is read from `--input`.
    pub(crate) is_carried: bool,
    /// Why a field can be empty, and what to do about it.
    pub(crate) if_empty: Option<&'static str>,
    /// It never changes, and a public type must stay safe to hold across a panic.
    pub(crate) derivation: Option<Arc<AssertUnwindSafe<Derivation>>>,
}

impl Heading {
    /// The name, as in a header line.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What its fields hold.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub(crate) const fn new(name: &'static str, kind: Kind) -> Self {
        Self::named(Cow::Borrowed(name), kind)
    }

    pub(crate) const fn named(name: Cow<'static, str>, kind: Kind) -> Self {
        Self {
            name,
            kind,
            shown_by_default: true,
            names_the_row: false,
            is_carried: false,
            if_empty: None,
            derivation: None,
        }
    }

    /// A column of `--input`. Only all of the file's rows could tell that it has no fraction.
    pub(crate) fn carried(name: &str) -> Self {
        Self {
            is_carried: true,
            ..Self::named(name.to_owned().into(), Kind::Fraction).on_request()
        }
    }

    pub(crate) fn derivation(&self) -> Option<&Derivation> {
        self.derivation.as_deref().map(|derivation| &derivation.0)
    }

    pub(crate) fn set_derivation(&mut self, derivation: Derivation) {
        self.derivation = Some(Arc::new(AssertUnwindSafe(derivation)));
    }

    pub(crate) const fn number(name: &'static str) -> Self {
        Self::new(name, Kind::Number)
    }

    /// A number that says which row this is.
    pub(crate) const fn key(name: &'static str) -> Self {
        let mut heading = Self::number(name);
        heading.names_the_row = true;
        heading
    }

    pub(crate) fn key_named(name: String) -> Self {
        Self { names_the_row: true, ..Self::named(name.into(), Kind::Number) }
    }

    /// The same column, left out unless `--columns` names it.
    pub(crate) const fn on_request(mut self) -> Self {
        self.shown_by_default = false;
        self
    }

    pub(crate) const fn if_empty(mut self, advice: &'static str) -> Self {
        self.if_empty = Some(advice);
        self
    }

    /// What to say where the field is undecided.
    pub(crate) fn undecided(&self) -> String {
        let cause = self
            .if_empty
            .unwrap_or("a search reached its bound or a position is open; widen the bound");
        format!("`{}` is undecided, as {cause}", self.name)
    }
}

/// Every column that a question supplies, in the order in which it supplies them.
#[derive(Clone, Debug)]
pub(crate) struct Schema {
    pub headings: Vec<Heading>,
}

impl Schema {
    pub fn place(&self, name: &str) -> Option<usize> {
        self.headings.iter().position(|heading| heading.name == name)
    }
}
