//! The engine: all that a table needs apart from its mathematics.

pub(crate) mod cells;
mod driver;
pub(crate) mod expr;
pub(crate) mod input;
mod output;
pub(crate) mod range;
mod rows;

pub(crate) use driver::*;
pub(crate) use output::*;
pub(crate) use rows::*;
