//! A job that is ready to run, and running it as a stream of text.

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::running::Running;
use super::source::Source;
use super::{AnyQuestion, Estimate, Settings, Verdict, Workers};
use crate::engine::files::write_error;
use crate::engine::{Layout, RowCost, Shards, Sink, SinkState, Summarising};
use crate::limits::{ensure_memory, ensure_time};
use crate::{Error, Result};

/// After this long with nothing to write, the reader is asked whether it is still there.
const SILENCE: Duration = Duration::from_millis(500);

pub(crate) struct Prepared {
    pub question: Box<dyn AnyQuestion>,
    pub layout: Arc<Layout>,
    pub settings: Settings,
    /// Finished shards, whose rows and states come before any work.
    pub shards: Option<Shards>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wants {
    More,
    NoMore,
}

/// How a table ended, where nothing failed.
#[derive(Clone, Debug)]
pub struct Outcome {
    rows: u64,
    verdict: Option<Verdict>,
}

impl Outcome {
    pub(super) fn new(rows: u64, verdict: Option<Verdict>) -> Self {
        Self { rows, verdict }
    }

    /// How many rows the table has.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// What the table concludes, if it is one that does, such as [`Check`](crate::tables::Check).
    pub fn verdict(&self) -> Option<&str> {
        self.verdict.as_ref().map(|verdict| verdict.message.as_str())
    }

    /// Makes an error of a verdict of failure.
    pub(crate) fn unless_failed(self) -> Result<Self> {
        match self.verdict {
            Some(Verdict { message, failure: Some(kind) }) => Err(Error::new(kind, message)),
            _ => Ok(self),
        }
    }
}

impl Prepared {
    /// The estimate for the whole job, and the spans that its time and memory are taken from.
    pub fn plan(&self) -> (Estimate, RowCost) {
        let own = self.estimate();
        let rows = self.layout.cost(own.rows.unwrap_or_default());
        let seconds = rows.seconds + own.seconds.unwrap_or_default().into();
        let bytes = rows.bytes + own.bytes.into();
        let whole = Estimate {
            seconds: own.seconds.map(|_| seconds.figure()),
            bytes: bytes.figure(),
            ..own
        };
        (whole, RowCost { seconds, bytes })
    }

    /// The question's estimate, with the memory for text that is held back. A summary's groups are
    /// left out, as they are measured while they come.
    pub fn estimate(&self) -> Estimate {
        let estimate = self.question.estimate();
        let held = estimate.rows.map_or(0.0, |rows| self.layout.held_bytes(rows));
        // A summary waits for all the work, unless shards have done it.
        let is_waiting = self.layout.summarised.is_some() && self.shards.is_none();
        let threads = self.settings.machine.threads().unwrap_or(1) as f64;
        let wait = estimate.seconds.filter(|_| is_waiting).map_or(0.0, |all| all / threads);
        let first_row_seconds =
            if wait > estimate.first_row_seconds { wait } else { estimate.first_row_seconds };
        Estimate { bytes: estimate.bytes + held, first_row_seconds, ..estimate }
    }

    pub fn ensure_feasible(&self) -> Result<()> {
        let estimate = self.estimate();
        self.settings.machine.within_memory(|| ensure_memory(estimate.bytes, "this job"))?;
        ensure_time(estimate.first_row_seconds, "the first row")
    }

    /// Starts work, from the beginning or after what was `saved`.
    pub fn start(&self, saved: Option<(SinkState, &mut dyn Read)>) -> Result<Running> {
        let workers = Workers::new(&self.settings.machine)?;
        let has_begun = saved.is_some();
        let (sink, state) = saved.unzip();
        let source = self.settings.machine.within_memory(|| self.source(state, &workers))?;
        let sink = Sink::new(self.layout.clone(), sink.unwrap_or_default());
        let settings = self.settings.clone();
        Ok(Running { source, sink, settings, workers, has_begun, last_report: None, ending: None })
    }

    fn source(
        &self,
        mut saved: Option<&mut dyn Read>,
        workers: &Workers,
    ) -> Result<Box<dyn Source>> {
        let rows = self.layout.summarised.as_ref().unwrap_or(&self.layout);
        let table = match (saved.as_deref_mut(), &self.shards) {
            (Some(state), _) => self.question.start(Some(state), rows, workers)?,
            (None, None) => self.question.start(None, rows, workers)?,
            (None, Some(shards)) => {
                shards.source(&*self.question, rows, Sink::shard_header(&self.layout), workers)?
            }
        };
        let Some(summary) = &rows.summary else { return Ok(table) };
        let writer = (!self.layout.is_shard).then(|| (self.layout.clone(), workers.clone()));
        Summarising::start(table, summary, writer, saved)
    }

    /// Starts a run that has nothing to save, so that its workers can stop as soon as it is cancelled.
    pub(super) fn start_unsaved(&self) -> Result<Running> {
        self.ensure_feasible()?;
        let running = self.start(None)?;
        running.workers.stop_with(&self.settings.cancel);
        Ok(running)
    }

    /// Writes the table to `out`, which errors call `name`, until a broken pipe says that its reader
    /// has left.
    pub fn write_to(&self, out: &mut dyn Write, name: &str) -> Result<Outcome> {
        self.feed(&mut |bytes| match out.write_all(bytes).and_then(|()| out.flush()) {
            Ok(()) => Ok(Wants::More),
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(Wants::NoMore),
            Err(cause) => Err(write_error(name, &cause)),
        })
    }

    /// Passes the table's bytes to `take`, for as long as it asks for more. After a silence, it is
    /// asked with no bytes.
    pub fn feed(&self, take: &mut dyn FnMut(&[u8]) -> Result<Wants>) -> Result<Outcome> {
        let mut running = self.start_unsaved()?;
        let (mut wants, mut last_asked) = (Wants::More, Instant::now());
        loop {
            let mut write = |bytes: &[u8]| {
                if wants == Wants::More && !bytes.is_empty() {
                    wants = take(bytes)?;
                    last_asked = Instant::now();
                }
                Ok(())
            };
            let mut advanced = running.advance(false, &mut write);
            if running.ending.is_none() && self.settings.cancel.is_cancelled() {
                advanced = Err(Error::cancelled());
            }
            if let Err(error) = advanced {
                // Rows held for alignment are right, whatever came after, and a `tabular` must end.
                let _ = write(running.sink.finish());
                return Err(error);
            }
            if wants == Wants::More && running.ending.is_none() && last_asked.elapsed() > SILENCE {
                (wants, last_asked) = (take(&[])?, Instant::now());
            }
            if wants == Wants::NoMore {
                let verdict = match running.ending.take() {
                    Some(ending) => ending.verdict,
                    // The question has ended before a summary's first row.
                    None if running.sink.is_summary() && running.sink.rows() > 0 => {
                        running.source.verdict()
                    }
                    None if self.layout.has_verdict => return Err(closed_pipe()),
                    None => None,
                };
                let failure = verdict.filter(|verdict| verdict.failure.is_some());
                return Ok(Outcome::new(running.sink.rows(), failure));
            }
            if let Some(ending) = running.ending.take() {
                running.report(true);
                return Ok(Outcome::new(running.sink.rows(), ending.verdict));
            }
        }
    }
}

/// For a run whose reader left while a verdict was still to come.
pub(crate) fn closed_pipe() -> Error {
    Error::unfinished("the reader closed the pipe before the verdict, so there is none")
        .caused_by(&io::ErrorKind::BrokenPipe.into())
}
