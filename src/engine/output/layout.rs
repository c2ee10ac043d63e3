//! Which rows and columns are written, and in which format.

use std::sync::Arc;

use num_bigint::BigInt;

use super::Schema;
use crate::engine::expr::Condition;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    Csv,
    Tsv,
    Jsonl,
    Table,
    List,
    Bfile,
}

#[derive(Clone)]
pub(crate) struct Layout {
    pub schema: Schema,
    /// Places in the schema. `list` and `bfile` show one column.
    pub shown: Vec<usize>,
    pub format: Format,
    pub has_header: bool,
    pub filter: Option<Arc<Condition>>,
    /// The condition, and its text.
    pub assertion: Option<(Arc<Condition>, String)>,
    pub records: Option<usize>,
    pub limit: Option<u64>,
    pub first_index: BigInt,
    /// Whether workers drop rows that are no record within their own block. That is faster, but
    /// makes the lines depend on where blocks end.
    pub thins_records: bool,
}

impl Layout {
    /// For each column of the schema, whether anything reads it.
    pub fn needed(&self) -> Vec<bool> {
        let conditions = || self.filter.iter().chain(self.assertion.iter().map(|(test, _)| test));
        let is_needed = |column| {
            self.shown.contains(&column)
                || self.records == Some(column)
                || conditions().any(|condition| condition.uses(column))
        };
        (0..self.schema.headings.len()).map(is_needed).collect()
    }

    pub fn shown_names(&self) -> Vec<&'static str> {
        self.shown.iter().map(|&column| self.schema.headings[column].name).collect()
    }

    pub(super) fn separator(&self) -> &'static str {
        if matches!(self.format, Format::Csv | Format::Jsonl) { "," } else { "\t" }
    }
}
