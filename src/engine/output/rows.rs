//! What a worker does with rows: `--add`, `--where`, `--assert`, and formatting or collecting.

use std::cmp::Ordering;
use std::sync::Arc;

use num_bigint::BigInt;
use smallvec::SmallVec;

use super::lines::LineWriter;
use super::{Batch, Column, Form, Heading, Layout, Text, Value};
use crate::Error;
use crate::engine::expr::Scratch;
use crate::engine::{Array, Groups};

/// In place of a record's key: the row that failed the assertion is written in any case.
pub(super) const ALWAYS_KEPT: &[u8] = b"!";

/// In place of a record's key that is undecided. The rest of the line describes the row.
pub(super) const UNDECIDED: &[u8] = b"?";

/// The line of a key that has no row, in a b-file whose index is that key.
pub(super) const GAP: &[u8] = b"?";

/// The columns of some rows, with no allocation unless they are many.
type Columns<'a> = SmallVec<[Column<'a>; 16]>;

/// Conditions are evaluated on this many rows at a time, which stay in the nearest cache.
const ROWS_AT_ONCE: usize = 2048;

/// Calls such as `survivor(n-1)` share their work among this many rows.
const ROWS_WITH_CALLS: usize = 1 << 14;

/// Some fields of one row, each with its heading.
pub(crate) type NamedRow = Vec<(Heading, Value)>;

/// Consecutive rows of a table.
#[derive(Debug, Default)]
pub(crate) struct Block {
    /// With `--records`, each line starts with its key and a tab.
    pub text: Text,
    /// The rows, where they leave typed. With `--records`, their keys are one more column, in which
    /// text describes a row whose key is undecided.
    pub batch: Batch,
    /// The rows, where they are folded into a summary.
    pub groups: Option<Box<Groups>>,
    /// A b-file's first index, where only the rows can tell it.
    pub first_index: Option<BigInt>,
    pub lines: u64,
    /// Says that the last line failed the assertion.
    pub failed_assertion: Option<String>,
    /// The fields that it names, unless it was read from a file.
    pub failed_row: NamedRow,
    /// What went wrong after the last line.
    pub error: Option<Error>,
}

impl Block {
    pub fn of_lines(lines: Vec<u8>) -> Self {
        let count = memchr::memchr_iter(b'\n', &lines).count() as u64;
        Self { text: lines.into(), lines: count, ..Self::default() }
    }
}

/// Takes a question's rows, with the fields in the order of its schema.
pub(crate) struct Rows {
    layout: Arc<Layout>,
    /// Typed rows need lines only for a double check to compare.
    writer: Option<LineWriter>,
    /// The size of the block before, for which the next makes room at once.
    last_len: usize,
    block: Block,
    highest_key: Option<Value>,
    scratch: Scratch,
    holds: Vec<bool>,
    kept: Vec<usize>,
    /// How many of the rows in hand come before an error, or up to a failed assertion.
    reached: usize,
    /// The rows that wait for more, if the layout has calls.
    waiting: Option<Batch>,
}

impl Rows {
    pub fn new(layout: &Arc<Layout>) -> Self {
        Self {
            layout: layout.clone(),
            writer: (layout.summary.is_none()
                && (layout.form == Form::Text || layout.is_double_checked))
                .then(|| LineWriter::new(layout)),
            last_len: 0,
            block: Block::default(),
            highest_key: None,
            scratch: Scratch::default(),
            holds: Vec::new(),
            kept: Vec::new(),
            reached: 0,
            waiting: layout.has_calls().then(Batch::default),
        }
    }

    /// Whether the table has ended, so that more rows would be dropped.
    pub fn is_stopped(&self) -> bool {
        self.block.failed_assertion.is_some() || self.block.error.is_some()
    }

    pub fn push(&mut self, row: &[Value]) {
        self.batch(1, &row.iter().map(Column::Same).collect::<Columns>());
    }

    pub fn batch(&mut self, len: usize, columns: &[Column]) {
        debug_assert_eq!(columns.len(), self.layout.supplied());
        if let Some(waiting) = &mut self.waiting {
            waiting.extend(columns.iter().copied(), 0..len, 0);
            if waiting.len() >= ROWS_WITH_CALLS {
                self.flush();
            }
            return;
        }
        let layout = &self.layout;
        if layout.added.is_empty()
            && layout.filter.is_none()
            && layout.assertion.is_none()
            && layout.records.is_none()
            && self.first_undecided(columns, 0..len).is_none()
            && layout.doubtful_columns().next().is_none()
        {
            return self.add(columns, 0..len);
        }
        self.work_on(len, columns, ROWS_AT_ONCE);
    }

    /// Deals with the rows that wait. Until then, they cannot [stop](Self::is_stopped) the table.
    pub fn flush(&mut self) {
        if let Some(rows) = self.waiting.as_mut().map(std::mem::take) {
            self.work_on(rows.len(), &joined(&[], rows.columns()), ROWS_WITH_CALLS);
        }
    }

    fn work_on(&mut self, len: usize, columns: &[Column], at_once: usize) {
        for start in (0..len).step_by(at_once) {
            if self.is_stopped() {
                return;
            }
            let end = len.min(start + at_once);
            let part: Columns = columns.iter().map(|column| column.slice(start..end)).collect();
            self.reached = end - start;
            let added = self.added_columns(&part);
            self.sift(&joined(&part, &added));
        }
    }

    /// Says that the next key has no row, in a table of at most one row a key.
    pub fn skip_key(&mut self) {
        if self.layout.stops_at_gaps {
            self.flush();
        }
        if self.layout.stops_at_gaps && !self.is_stopped() {
            self.block.text.push(GAP);
            self.block.text.push(b"\n");
            self.block.lines += 1;
        }
    }

    /// Says that a file asks about these circles, which `--group-by n` lists even with no rows.
    pub fn expect_sizes(&mut self, sizes: impl Iterator<Item = Value>) {
        if let Some(summary) = self.layout.summary.as_ref().filter(|summary| summary.is_by_size()) {
            let groups = self.block.groups.get_or_insert_with(|| Box::new(Groups::new(summary)));
            sizes.for_each(|n| groups.add_group(&[n]));
        }
    }

    /// Hands over the lines so far, and goes on in `spare`.
    pub fn take_block(&mut self, mut spare: Text) -> Block {
        self.flush();
        spare.clear();
        (self.highest_key, self.last_len) = (None, self.block.lines as usize);
        std::mem::replace(&mut self.block, Block { text: spare, ..Block::default() })
    }

    /// The columns of `--add`, as far as the first row on which one errs.
    fn added_columns(&mut self, supplied: &[Column]) -> Vec<Array> {
        let mut added = Vec::with_capacity(self.layout.added.len());
        for formula in &self.layout.added {
            let columns = joined(supplied, &added);
            let (values, failure) = formula.values(self.reached, &columns, &mut self.scratch);
            if let Some((row, error)) = failure {
                self.reached = row;
                self.block.error = Some(self.name_row(error, &columns, row));
            }
            drop(columns);
            added.push(values);
        }
        added
    }

    fn sift(&mut self, columns: &[Column]) {
        self.apply_filter(columns);
        self.stop_at_undecided(columns);
        self.stop_at_unprintable(columns);
        let failed = self.apply_assertion(columns);
        let kept = std::mem::take(&mut self.kept);
        match self.layout.records {
            Some(key_column) => self.add_records(columns, &kept, key_column),
            None => self.add(columns, kept.iter().copied()),
        }
        self.kept = kept;
        if let Some(row) = failed {
            if self.layout.records.is_some() {
                self.add_key(ALWAYS_KEPT);
            }
            self.add(columns, row..row + 1);
        }
    }

    fn add(&mut self, columns: &[Column], rows: impl ExactSizeIterator<Item = usize> + Clone) {
        self.block.lines += rows.len() as u64;
        if let Some(summary) = &self.layout.summary {
            let groups = self.block.groups.get_or_insert_with(|| Box::new(Groups::new(summary)));
            return groups.fold(columns, rows);
        }
        if self.layout.form == Form::Typed {
            let shown = self.layout.shown.iter().chain(&self.layout.records);
            self.block.batch.extend(shown.map(|&at| columns[at]), rows.clone(), self.last_len);
        }
        if let Some(writer) = &self.writer {
            writer.write_rows(columns, rows, &mut self.block.text);
        }
    }

    fn add_key(&mut self, key: &[u8]) {
        self.block.text.push(key);
        self.block.text.push(b"\t");
    }

    fn stop_at_unprintable(&mut self, columns: &[Column]) {
        if self.layout.doubtful_columns().next().is_none() {
            return;
        }
        let failure = |&row: &usize| Some((row, self.layout.ensure_printable(columns, row).err()?));
        if let Some((row, error)) = self.kept.iter().find_map(failure) {
            self.stop_at(row, error, columns);
        }
    }

    fn apply_filter(&mut self, columns: &[Column]) {
        self.kept.clear();
        let Some(filter) = &self.layout.filter else {
            return self.kept.extend(0..self.reached);
        };
        let outcome = filter.evaluate(self.reached, columns, &mut self.scratch, &mut self.holds);
        if let Err((row, error)) = outcome {
            self.reached = row;
            self.block.error = Some(self.name_row(error, columns, row));
        }
        let holds: &[u8] = bytemuck::cast_slice(&self.holds);
        self.kept.extend(memchr::memchr_iter(1, holds));
    }

    /// The first of `rows` that is undecided in a column that the summary measures, and that column.
    fn first_undecided(
        &self,
        columns: &[Column],
        rows: impl Iterator<Item = usize> + Clone,
    ) -> Option<(usize, usize)> {
        let measured = self.layout.summary.iter().flat_map(|summary| summary.measured());
        let first_in = |at: usize| match columns[at] {
            Column::Same(field) => rows.clone().next().filter(|_| field.is_open()),
            Column::Values(fields) => rows.clone().find(|&row| fields[row].is_open()),
            Column::Words(_) => None,
        };
        measured.filter_map(|at| Some((first_in(at)?, at))).min()
    }

    /// An undecided field could change a total.
    fn stop_at_undecided(&mut self, columns: &[Column]) {
        let Some((row, at)) = self.first_undecided(columns, self.kept.iter().copied()) else {
            return;
        };
        let heading = &self.layout.schema.headings[at];
        let error = Error::unfinished(format!(
            "--summary: {}, or leave such rows out with --where '!isundecided({})'",
            heading.undecided(),
            heading.name
        ));
        self.stop_at(row, error, columns);
    }

    fn stop_at(&mut self, row: usize, error: Error, columns: &[Column]) {
        self.block.error = Some(self.name_row(error, columns, row));
        self.reached = row;
        self.kept.retain(|&kept| kept < row);
    }

    /// Keeps the rows before the first that fails, and gives that one if it is a counterexample.
    fn apply_assertion(&mut self, columns: &[Column]) -> Option<usize> {
        let (assertion, text) = self.layout.assertion.as_ref()?;
        if self.kept.is_empty() {
            return None;
        }
        // The assertion must not see rows that the filter dropped: they may divide by zero.
        let gathered: Vec<Gathered>;
        let gathered_columns: Vec<Column>;
        let seen = if self.kept.len() == self.reached {
            columns
        } else {
            let gather = |(place, column): (usize, &Column)| match assertion.uses(place) {
                true => Gathered::new(column, &self.kept),
                false => Gathered::Same(Value::Empty),
            };
            gathered = columns.iter().enumerate().map(gather).collect();
            gathered_columns = gathered.iter().map(Gathered::column).collect();
            &gathered_columns
        };
        self.holds.clear();
        let outcome = assertion.evaluate(self.kept.len(), seen, &mut self.scratch, &mut self.holds);
        let evaluated = outcome.as_ref().err().map_or(self.kept.len(), |(place, _)| *place);
        if let Some(place) = memchr::memchr(0, bytemuck::cast_slice(&self.holds[..evaluated])) {
            let row = self.kept[place];
            let (mut at, calls) =
                (self.describe(columns, row), assertion.calls_on(place, &self.scratch));
            at.extend(calls.iter().map(|(call, value)| format!(", {call}={}", value.brief())));
            let open = columns.iter().position(|it| *it.at(row) == Value::Undecided);
            let open_call = calls.iter().find(|(_, value)| *value == Value::Undecided);
            let open = open.map(|at| self.layout.schema.headings[at].undecided());
            if let Some(open) = open.or(open_call.map(|(call, _)| format!("{call} is undecided"))) {
                self.block.error = Some(Error::unfinished(format!(
                    "--assert: {text} fails at {at}, but that is no counterexample: {open}"
                )));
                self.reached = row;
                self.kept.truncate(place);
                return None;
            }
            self.block.failed_assertion = Some(format!("counterexample: {text} fails at {at}"));
            self.block.failed_row = self.named(columns, row);
            self.block.error = None;
            self.reached = row + 1;
            self.kept.truncate(place);
            return Some(row);
        }
        if let Err((place, error)) = outcome {
            self.reached = self.kept[place];
            self.block.error = Some(self.name_row(error, columns, self.reached));
            self.kept.truncate(place);
        }
        None
    }

    /// Dropping the rows that are no record within their own block saves the sink most of its work.
    fn add_records(&mut self, columns: &[Column], rows: &[usize], key_column: usize) {
        for &row in rows {
            let value = columns[key_column].at(row);
            if value.is_open() {
                self.add_undecided_record(columns, row, key_column);
            }
            let is_below = |highest: &Value| value.try_compare(highest).is_ok_and(Ordering::is_le);
            if !value.is_number() || self.highest_key.as_ref().is_some_and(is_below) {
                continue;
            }
            match *value {
                Value::Word(word) => self.add_key(itoa::Buffer::new().format(word).as_bytes()),
                _ => self.add_key(value.exact_text().as_bytes()),
            }
            self.add(columns, row..row + 1);
            if !self.layout.is_double_checked {
                self.highest_key = Some(value.into_owned());
            }
        }
    }

    /// The table ends before such a row, as it may be a record. So only its description is of use.
    fn add_undecided_record(&mut self, columns: &[Column], row: usize, key_column: usize) {
        let description = self.describe(columns, row);
        self.add_key(UNDECIDED);
        if self.layout.form == Form::Typed {
            let (key, mut columns) = (Value::Text(description), Columns::from_slice(columns));
            columns[key_column] = Column::Same(&key);
            return self.add(&columns, row..row + 1);
        }
        self.block.text.push((description + "\n").as_bytes());
        self.block.lines += 1;
    }

    fn name_row(&self, error: Error, columns: &[Column], row: usize) -> Error {
        error.about(format_args!("at the row {}", self.describe(columns, row)))
    }

    /// The row as `n=7, p=3`.
    fn describe(&self, columns: &[Column], row: usize) -> String {
        let field =
            |(heading, value): &(Heading, Value)| format!("{}={}", heading.name, value.brief());
        self.named(columns, row).iter().map(field).collect::<Vec<_>>().join(", ")
    }

    /// Which other columns have a value depends on the algorithm, so only those that are read and
    /// the leading ones, which name the row, are given.
    fn named(&self, columns: &[Column], row: usize) -> NamedRow {
        let needed = self.layout.needed();
        let headings = self.layout.schema.headings.iter().zip(columns).zip(needed);
        let fields = headings.filter_map(|((heading, column), is_needed)| {
            let value = column.at(row);
            let names_the_row = heading.names_the_row && *value != Value::Empty;
            (is_needed || names_the_row).then(|| (heading.clone(), value.into_owned()))
        });
        fields.collect()
    }
}

fn joined<'a>(supplied: &[Column<'a>], added: &'a [Array]) -> Columns<'a> {
    supplied.iter().copied().chain(added.iter().map(Array::column)).collect()
}

/// Some rows of a column.
enum Gathered {
    Same(Value),
    Words(Vec<u64>),
    Values(Vec<Value>),
}

impl Gathered {
    fn new(column: &Column, rows: &[usize]) -> Self {
        match column {
            Column::Same(value) => Self::Same((*value).clone()),
            Column::Words(words) => Self::Words(rows.iter().map(|&row| words[row]).collect()),
            Column::Values(all) => Self::Values(rows.iter().map(|&row| all[row].clone()).collect()),
        }
    }

    fn column(&self) -> Column<'_> {
        match self {
            Self::Same(value) => Column::Same(value),
            Self::Words(words) => Column::Words(words),
            Self::Values(values) => Column::Values(values),
        }
    }
}
