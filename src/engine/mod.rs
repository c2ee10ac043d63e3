//! The engine: all that a table needs apart from its mathematics.
//!
//! A [`Table`] is a [`Spec`] and the options on its rows. The driver runs the spec's [`Question`],
//! and its rows leave as text or as batches of typed columns.

pub(crate) mod cells;
pub(crate) mod driver;
pub(crate) mod expr;
pub(crate) mod input;
mod job;
mod keys;
mod output;
pub(crate) mod range;
mod rows;
mod span;
mod spec;
mod summary;
mod table;

pub(crate) use crate::stored::*;
pub use driver::*;
pub(crate) use job::{Chosen, Job};
pub(crate) use keys::{Answers, Key, Lookup, OtherCircles, QuickRows};
pub use output::*;
pub use rows::*;
pub(crate) use span::Span;
pub use spec::*;
pub(crate) use summary::*;
pub(crate) use table::Options;
pub use table::{Share, Table};
