//! Which rows and columns are written, and in which format.

use std::sync::Arc;

use num_bigint::BigInt;

use super::{Heading, Schema, aligned};
use crate::engine::expr::{Condition, Formula};
use crate::engine::{Digits, Summary, choices};

choices! {
    /// How a table is written as text.
    pub enum Format {
        /// Commas between the fields.
        Csv = "csv",
        /// Tabs between the fields.
        Tsv = "tsv",
        /// A JSON object on each line.
        Jsonl = "jsonl",
        /// Aligned columns, for people to read.
        Table = "table",
        /// The last column, on one line.
        List = "list",
        /// An index and the last column, as the OEIS takes them.
        Bfile = "bfile",
        /// A pipe table, for a page.
        Markdown = "markdown",
        /// A `tabular`, for a paper.
        Latex = "latex",
    }
}

/// The form in which rows leave the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Text,
    Typed,
}

#[derive(Clone)]
pub(crate) struct Layout {
    /// The question's columns, and then those of `--add`.
    pub schema: Schema,
    pub added: Vec<Formula>,
    /// Places in the schema. `list` and `bfile` show one column.
    pub shown: Vec<usize>,
    pub format: Format,
    pub has_header: bool,
    pub digits: Option<Digits>,
    pub filter: Option<Arc<Condition>>,
    /// The condition, and its text.
    pub assertion: Option<(Arc<Condition>, String)>,
    pub records: Option<usize>,
    pub limit: Option<u64>,
    pub first_index: BigInt,
    /// The b-file's index follows a key, so it cannot go on past a key that has no row.
    pub stops_at_gaps: bool,
    /// The exit code tells whether something held, so a reader that leaves early cuts that off.
    pub has_verdict: bool,
    pub form: Form,
    /// Two algorithms' lines are compared, so they must not depend on where blocks end.
    pub is_double_checked: bool,
    /// A shard keeps its lines as they are, for `merge` to finish.
    pub is_shard: bool,
    /// What the rows are folded into, in place of being written.
    pub summary: Option<Arc<Summary>>,
    /// Where these are the rows of a summary: the layout of those folded into it.
    pub summarised: Option<Arc<Layout>>,
}

impl Layout {
    /// Every row and column, typed.
    pub fn whole(schema: Schema) -> Self {
        Self {
            shown: Vec::from_iter(0..schema.headings.len()),
            schema,
            added: Vec::new(),
            format: Format::Csv,
            has_header: false,
            digits: None,
            filter: None,
            assertion: None,
            records: None,
            limit: None,
            first_index: 1.into(),
            stops_at_gaps: false,
            has_verdict: false,
            form: Form::Typed,
            is_double_checked: false,
            is_shard: false,
            summary: None,
            summarised: None,
        }
    }

    /// How many columns come from the question.
    pub fn supplied(&self) -> usize {
        self.schema.headings.len() - self.added.len()
    }

    /// Whether an expression reads the row of another `n`.
    pub fn has_calls(&self) -> bool {
        let mut conditions = self.filter.iter().chain(self.assertion.iter().map(|(test, _)| test));
        self.added.iter().any(Formula::has_calls) || conditions.any(|test| test.has_calls())
    }

    /// For each column of the schema, whether anything reads it.
    pub fn needed(&self) -> Vec<bool> {
        let conditions = || self.filter.iter().chain(self.assertion.iter().map(|(test, _)| test));
        let is_needed = |column| {
            self.shown.contains(&column)
                || self.records == Some(column)
                || self.added.iter().any(|formula| formula.uses(column))
                || conditions().any(|condition| condition.uses(column))
        };
        (0..self.schema.headings.len()).map(is_needed).collect()
    }

    pub fn shown_headings(&self) -> Vec<Heading> {
        self.shown.iter().map(|&column| self.schema.headings[column].clone()).collect()
    }

    pub fn shown_names(&self) -> Vec<&str> {
        self.shown.iter().map(|&column| self.schema.headings[column].name()).collect()
    }

    /// The memory for text that is held back, in a table of `rows` before any limit.
    pub fn held_bytes(&self, rows: f64) -> f64 {
        if self.format != Format::Table || self.is_shard || self.summarised.is_some() {
            return 0.0;
        }
        aligned::bytes(self.limit.map_or(rows, |limit| rows.min(limit as f64)), self.shown.len())
    }

    pub(super) fn separator(&self) -> &'static str {
        if matches!(self.format, Format::Csv | Format::Jsonl) { "," } else { "\t" }
    }
}
