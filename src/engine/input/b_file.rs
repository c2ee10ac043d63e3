//! The terms of a b-file, perhaps after a spreadsheet has been through it.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::layout::not_a_pair;
use super::number::ungrouped;
use super::{B_FILE_COLUMNS, Lines, TableReader, integer};
use crate::{Error, Result};

/// A line of a b-file.
pub(crate) struct Term {
    pub line: u64,
    pub index: i64,
    pub value: BigInt,
}

pub(crate) struct BFile {
    reader: TableReader,
    places: [usize; 2],
}

impl BFile {
    pub fn new(lines: Lines) -> Result<Self> {
        let reader = TableReader::b_file(lines)?;
        let [index, value] = B_FILE_COLUMNS.map(|name| reader.column(name));
        Ok(Self { reader, places: [index?, value?] })
    }

    pub fn name(&self) -> &str {
        self.reader.name()
    }

    pub fn next_term(&mut self) -> Result<Option<Term>> {
        let Some(row) = self.reader.next_row()? else { return Ok(None) };
        let line = row.line();
        let pair = pair(self.places.map(|place| row.field(place)));
        let locate = |error: Error| error.about(format_args!("{}, line {line}", self.name()));
        let (index, value) = pair.map_err(locate)?;
        Ok(Some(Term { line, index, value }))
    }
}

/// A b-file holds no fractions, so a comma in a number separates thousands.
fn pair(fields: [&str; 2]) -> Result<(i64, BigInt)> {
    let malformed = || not_a_pair(&fields.join(" "));
    let index =
        integer(&ungrouped(fields[0]))?.and_then(|index| index.to_i64()).ok_or_else(malformed)?;
    Ok((index, integer(&ungrouped(fields[1]))?.ok_or_else(malformed)?))
}
