//! Sequences of the OEIS: computing them, checking b-files, and searching a local copy.

mod compare;
mod derived;
mod registry;
mod search;
mod stream;

pub(crate) use compare::compare;
pub(crate) use registry::{Entry, REGISTRY};
pub(crate) use search::{Query, search};
pub(crate) use stream::TermStream;

use crate::Result;

pub(crate) type Rows = Box<dyn Iterator<Item = Result<Vec<String>>>>;

/// Runs the table command with these arguments, lazily.
pub(crate) type Engine = fn(&str) -> Result<Rows>;

/// The terms of a sequence in decimal, from its offset on, with no end.
type Terms = Box<dyn Iterator<Item = Result<String>>>;
