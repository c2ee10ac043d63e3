//! Reading files as people really have them: re-saved, pasted, compressed or downloaded.

mod b_file;
mod decimal;
pub(crate) mod fields;
mod frame;
mod header;
mod layout;
mod lines;
mod list;
mod map;
mod misshapen;
mod names;
mod number;
mod roles;
mod source;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use b_file::{BFile, Term};
pub(crate) use decimal::{decimal, is_digits};
pub(crate) use frame::untyped;
pub(crate) use header::{B_FILE_COLUMNS, column_name};
pub(crate) use lines::{Lines, is_read_once};
pub(crate) use list::{List, words};
pub(crate) use map::ColumnMap;
pub(crate) use names::{names_in_file, typed_names};
pub(crate) use number::{
    Likeness, exact, integer, is_spreadsheet_rounding, likeness, real, typed_integer,
};
pub(crate) use roles::{Mentions, Roles, Vocabulary};
pub(crate) use table::{Row, TableReader};

pub(crate) use crate::text::excerpt;
