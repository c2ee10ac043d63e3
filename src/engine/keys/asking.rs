//! From a group of keys to its question, and from that one's rows to those of the table.

use std::ops::Range;
use std::sync::Arc;

use super::groups::Group;
use super::{Key, KeyList, Keyed, QuickRows};
use crate::engine::{
    AnyQuestion, Array, Batch, Chosen, Column, Job, Layout, Notes, Request, Rows, Schema, Text,
    Value, Verdict, column_of,
};
use crate::{Error, ErrorKind, Result};

/// How the numbers of a key stand in a row.
#[derive(Clone)]
pub(super) struct Columns {
    /// The places in a key of the flags that are columns of the job, along which keys are grouped.
    pub axes: Vec<usize>,
    /// The places of those columns.
    pub of_axes: Vec<usize>,
    /// The places in a key of the other flags, which get columns from `added_at` on.
    pub added: Vec<usize>,
    pub added_at: usize,
    /// How many fields a key carries. They follow the job's columns.
    pub carried: usize,
    /// A last column gives the place of each row's key.
    pub is_numbered: bool,
}

impl Columns {
    pub fn new(schema: &Schema, flags: &[&'static str], order: &[&str]) -> Self {
        let column = |flag: &str| schema.place(&column_of(flag));
        let (axes, added): (Vec<_>, _) =
            (0..flags.len()).partition(|&at| column(flags[at]).is_some());
        Self {
            of_axes: axes.iter().filter_map(|&at| column(flags[at])).collect(),
            added_at: order.iter().filter_map(|flag| column(flag)).max().map_or(0, |last| last + 1),
            axes,
            added,
            carried: 0,
            is_numbered: false,
        }
    }

    /// Whether the table's rows are just the job's.
    pub fn are_the_jobs(&self) -> bool {
        self.added.is_empty() && self.carried == 0 && !self.is_numbered
    }
}

pub(super) struct Asking {
    job: Box<dyn Job>,
    pub list: Arc<dyn KeyList>,
    pub columns: Columns,
    pub quick: Option<Box<dyn QuickRows>>,
    /// Whether a row may hold lists or text, and so take any amount of memory.
    pub has_long_rows: bool,
    request: Request,
    /// The job's rows, as they are.
    layout: Arc<Layout>,
}

impl Asking {
    pub fn new(Keyed { job, list, columns }: &Keyed, request: &Request) -> Result<Self> {
        let (schema, mut needed) = (job.schema()?, request.needed.clone());
        needed.drain(columns.added_at..columns.added_at + columns.added.len());
        needed.truncate(schema.headings.len());
        columns.of_axes.iter().for_each(|&column| needed[column] = true);
        if let Some(answer) = needed.last_mut() {
            *answer |= job.claim().is_some();
        }
        let mut read = schema.headings.iter().zip(&needed).filter(|(_, is_needed)| **is_needed);
        let has_long_rows = read.any(|(heading, _)| !heading.kind.is_numeric());
        let request = Request {
            needed,
            // It knows the columns by their places.
            filter: request
                .filter
                .clone()
                .filter(|_| columns.added.is_empty() && columns.carried == 0),
            shard: None,
            may_end_early: false,
            // Each group would repeat them.
            notes: Notes::default(),
            ..request.clone()
        };
        Ok(Self {
            job: job.clone(),
            list: list.clone(),
            columns: columns.clone(),
            quick: job.quick_rows(list.flags(), &request)?,
            has_long_rows,
            request,
            layout: Arc::new(Layout::whole(schema)),
        })
    }

    pub fn threads(&self) -> usize {
        self.request.threads
    }

    pub fn has_long_keys(&self) -> bool {
        self.job.has_long_keys()
    }

    pub fn has_verdict(&self) -> bool {
        self.job.claim().is_some()
    }

    /// A range passes over a circle that lacks the seats, but not over all of them.
    pub fn ensure_some_circle_fits(&self) -> Result<()> {
        if !self.list.has_end() && self.job.chooses_nothing() {
            return Err(Error::no_rows(
                "no circle of -n has any of these seats, turns or cards, so no row would ever come; choose some in 1..n",
            ));
        }
        let whole = (!self.list.needs_rows()).then(|| self.job.question(&self.request));
        whole.and_then(Result::err).filter(Error::is_for_want_of_rows).map_or(Ok(()), Err)
    }

    /// The question of one of so many groups. `None` if it has no rows, and needs none.
    pub fn question(&self, group: &Group, groups: usize) -> Result<Option<Box<dyn AnyQuestion>>> {
        let threads = self.threads().div_ceil(groups);
        self.question_for(group, &Request { threads, ..self.request.clone() })
    }

    /// The question of `key` alone, which gives its warnings to `notes`.
    pub fn question_of(&self, key: &Key, notes: &Notes) -> Result<Option<Box<dyn AnyQuestion>>> {
        let request = Request { threads: 1, notes: notes.clone(), ..self.request.clone() };
        self.question_for(&Group::of_one(key), &request).map_err(|error| self.locate(key, error))
    }

    fn question_for(
        &self,
        group: &Group,
        request: &Request,
    ) -> Result<Option<Box<dyn AnyQuestion>>> {
        let mut job = self.job.clone();
        for (flag, numbers) in self.list.flags().iter().zip(&group.numbers) {
            job.set(Chosen { flag, numbers })?;
        }
        match job.question(request) {
            Err(error) if error.is_for_want_of_rows() && !self.list.needs_rows() => Ok(None),
            question => question.map(Some),
        }
    }

    pub fn locate(&self, key: &Key, error: Error) -> Error {
        if error.kind() == ErrorKind::Cancelled { error } else { self.list.locate(key, error) }
    }

    /// What the job's `rows` for `key` make of its claim, if they fail it. It is said of the key,
    /// as a verdict on its group would depend on what else was in that.
    pub fn failure(&self, key: &Key, found: &Batch, rows: Range<usize>) -> Option<Verdict> {
        let answers = found.columns().last().filter(|_| self.has_verdict())?.column();
        let has = |value: Value| rows.clone().any(|row| *answers.at(row) == value);
        let (finding, failure) = match has(Value::Empty) {
            true => ("counterexample", ErrorKind::CheckFailed),
            false => has(Value::Undecided).then_some(("undecided", ErrorKind::Unfinished))?,
        };
        let flags = key.as_flags(self.list.flags());
        let message =
            format!("{finding}: the first is with {flags}; check that case alone to see why");
        Some(Verdict { message, failure: Some(failure) })
    }

    /// The `n` of `key`, if it has one.
    pub fn size_of(&self, key: &Key) -> Option<Value> {
        let at = self.list.flags().iter().position(|&flag| flag == "-n")?;
        self.list.has_circles().then(|| key.numbers[at].clone())
    }

    /// The job's rows that `work` makes, even if it then fails.
    pub fn collect<T>(&self, work: impl FnOnce(&mut Rows) -> T) -> (Batch, T) {
        let mut rows = Rows::new(&self.layout);
        let outcome = work(&mut rows);
        (rows.take_block(Text::default()).batch, outcome)
    }

    /// Adds the job's rows `found` to the table. `keys` has the key of each.
    pub fn write<'a>(
        &self,
        found: &Batch,
        keys: impl Iterator<Item = &'a Key> + Clone,
        rows: &mut Rows,
    ) {
        if found.is_empty() {
            return;
        }
        let column = |field: &dyn Fn(&Key) -> Value| {
            Array::from_values(keys.clone().take(found.len()).map(field).collect())
        };
        let Columns { added, added_at, carried, is_numbered, .. } = &self.columns;
        let added = Vec::from_iter(added.iter().map(|&at| column(&|key| key.numbers[at].clone())));
        let carried =
            Vec::from_iter((0..*carried).map(|at| column(&|key| key.carried[at].clone())));
        let places = is_numbered.then(|| column(&|key| key.place.into()));
        let (before, after) = found.columns().split_at(*added_at);
        let columns = before.iter().chain(&added).chain(after).chain(&carried).chain(&places);
        rows.batch(found.len(), &columns.map(Array::column).collect::<Vec<Column>>());
    }
}
