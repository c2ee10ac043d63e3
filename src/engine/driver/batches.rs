//! Running a job as batches of typed columns.

use std::fmt;

use super::running::Running;
use super::{Outcome, Prepared};
use crate::engine::{Batch, Heading, Value};
use crate::{Error, Result};

/// The rows of a table, in order, a [`Batch`] at a time. No batch is empty.
///
/// The workers keep only a few batches ahead of the reader, so a table with no end is read in
/// bounded memory. Dropping this stops them. An error, such as a failed
/// [`assert`](crate::tables::Table::assert), comes after the rows before it, and is the last item.
pub struct Batches {
    headings: Vec<Heading>,
    running: Option<Running>,
    error: Option<Error>,
    outcome: Option<Outcome>,
}

impl Prepared {
    pub fn batches(&self) -> Result<Batches> {
        let (headings, running) = (self.layout.shown_headings(), Some(self.start_unsaved()?));
        Ok(Batches { headings, running, error: None, outcome: None })
    }
}

impl Batches {
    /// The columns of every batch.
    pub fn headings(&self) -> &[Heading] {
        &self.headings
    }

    /// How the table ended, once it has, unless that was with an error.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// The rows one at a time, which is simpler and several times slower.
    pub fn rows(self) -> impl Iterator<Item = Result<Vec<Value>>> + Send {
        self.flat_map(|batch| match batch {
            Ok(batch) => batch.rows().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        })
    }
}

impl Iterator for Batches {
    type Item = Result<Batch>;

    fn next(&mut self) -> Option<Result<Batch>> {
        let mut batch = Batch::default();
        while batch.is_empty() {
            let Some(running) = &mut self.running else { return self.error.take().map(Err) };
            self.error = match running.settings.cancel.is_cancelled() {
                true => Some(Error::cancelled()),
                false => running.advance_typed(&mut batch).err(),
            };
            if let Some(ending) = running.ending.take() {
                running.report(true);
                match Outcome::new(running.sink.rows(), ending.verdict).unless_failed() {
                    Ok(outcome) => self.outcome = Some(outcome),
                    Err(failure) => self.error = Some(failure),
                }
            }
            self.running.take_if(|_| self.error.is_some() || self.outcome.is_some());
        }
        Some(Ok(batch))
    }
}

impl std::iter::FusedIterator for Batches {}

impl fmt::Debug for Batches {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Batches").field("headings", &self.headings).finish_non_exhaustive()
    }
}
