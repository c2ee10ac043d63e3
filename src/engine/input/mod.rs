//! Reading files as people really have them: re-saved, pasted, compressed or downloaded.

mod header;
mod layout;
mod lines;
mod number;
mod sequence;
mod source;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use header::column_name;
pub(crate) use lines::Lines;
pub(crate) use number::{integer, is_spreadsheet_rounding, real};
pub(crate) use sequence::{BFile, Term, terms, words};
pub(crate) use table::TableReader;

pub(crate) use crate::limits::excerpt;
