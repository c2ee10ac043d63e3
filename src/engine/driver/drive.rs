//! The main loop: blocks go through the sink to the destination, with checkpoints between them.

use std::io::Read;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::destination::{Stream, Wants};
use super::meter::{Meter, percent};
use super::source::{Source, Step};
use super::store::{Opened, Store};
use super::{AnyQuestion, Destination, Display, Job, Shards, Verdict, Workers, signals};
use crate::engine::{Cut, Layout, Sink, SinkState};
use crate::limits::{ensure_memory, ensure_time};
use crate::{ErrorKind, Result};

/// The longest wait for a block before looking at signals, progress and the clock.
const PATIENCE: Duration = Duration::from_millis(25);

/// After this long with nothing to write, the reader is asked whether it is still there.
const SILENCE: Duration = Duration::from_millis(500);

/// After a signal, how long to wait for a state that can be saved.
const SETTLING_TIME: Duration = Duration::from_millis(1_300);

/// A job that is ready to run.
pub(crate) struct Sweep {
    /// Given where the table goes to a file.
    pub job: Option<Job>,
    pub question: Box<dyn AnyQuestion>,
    pub layout: Arc<Layout>,
    pub threads: usize,
    pub is_shard: bool,
    /// Finished shards, whose rows and states come before any work.
    pub shards: Option<Shards>,
}

impl Sweep {
    pub fn ensure_feasible(&self) -> Result<()> {
        let estimate = self.question.estimate();
        ensure_memory(estimate.bytes, "this job")?;
        ensure_time(estimate.first_row_seconds, "the first row")
    }

    /// The table, to be taken a block at a time.
    pub fn pull(&self) -> Result<Pull> {
        self.ensure_feasible()?;
        self.start(None)
    }

    pub(crate) fn start(&self, saved: Option<(SinkState, &mut dyn Read)>) -> Result<Pull> {
        let workers = Workers::new(self.threads)?;
        let has_begun = saved.is_some();
        let (sink, state) = saved.unzip();
        let source = match &self.shards {
            Some(shards) if !has_begun => shards.source(&*self.question, &self.layout, &workers)?,
            _ => self.question.start(state, &self.layout, &workers)?,
        };
        let sink = Sink::new(self.layout.clone(), self.is_shard, sink.unwrap_or_default());
        Ok(Pull { source, sink, is_shard: self.is_shard, has_begun, ending: None })
    }
}

/// How a table ended.
#[derive(Clone, Debug)]
pub(crate) struct Ending {
    pub verdict: Option<Verdict>,
    pub is_cut_short: bool,
}

/// A table in the making.
pub(crate) struct Pull {
    source: Box<dyn Source>,
    sink: Sink,
    is_shard: bool,
    has_begun: bool,
    ending: Option<Ending>,
}

impl Pull {
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// Passes the next bytes of the table to `write`, if they come within a moment.
    pub fn advance(
        &mut self,
        is_settling: bool,
        write: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        if !std::mem::replace(&mut self.has_begun, true) {
            write(self.sink.begin(self.source.progress().total.is_none()))?;
        }
        let ending = match self.source.next(PATIENCE, is_settling)? {
            Step::Waiting => return Ok(()),
            Step::Done => {
                let verdict = self.source.verdict().filter(|_| !self.is_shard);
                Ending { verdict, is_cut_short: false }
            }
            Step::Block(block) => {
                let (bytes, cut) = self.sink.accept(&block);
                write(bytes)?;
                let Some(cut) = cut else {
                    self.source.recycle(block.text);
                    return block.error.map_or(Ok(()), Err);
                };
                Ending { verdict: verdict_on(cut), is_cut_short: true }
            }
        };
        write(self.sink.finish())?;
        self.ending = Some(ending);
        Ok(())
    }

    /// What a checkpoint would hold now, if one can be made.
    #[cfg(test)]
    pub fn snapshot(&self) -> Option<(SinkState, Vec<u8>)> {
        let mut state = Vec::new();
        self.source.can_save().then(|| self.source.save(&mut state).unwrap())?;
        Some((self.sink.state().clone(), state))
    }

    fn save(&self, store: &mut Store) -> Result<()> {
        signals::while_saving(|| store.save(self.sink.state(), &*self.source))
    }

    fn place(&self) -> String {
        let rows = || format!("row {}", self.sink.rows() + 1);
        self.source.progress().fraction().map_or_else(rows, percent)
    }
}

fn verdict_on(cut: Cut) -> Option<Verdict> {
    let (message, kind) = match cut {
        Cut::Limit => return None,
        Cut::FailedAssertion(message) => (message, ErrorKind::CheckFailed),
        Cut::EmptyInBfile { index, column } => {
            let cause = match column {
                "p" => "no step was found; widen -p if it has an end, or".to_owned(),
                _ => {
                    format!("`{column}` is not one number; keep the rows --where '{column}>0', or")
                }
            };
            let end = format!("the b-file ends before index {index}");
            (format!("{end}, where {cause} use another --format"), ErrorKind::Unfinished)
        }
    };
    Some(Verdict { message, failure: Some(kind) })
}

/// One run of a job.
pub(crate) struct Drive {
    pub sweep: Sweep,
    pub display: Display,
}

impl Drive {
    /// Writes the table, and gives its verdict. After a signal, or once the reader has left, there
    /// is none.
    pub fn to(self, destination: Destination) -> Result<Option<Verdict>> {
        self.sweep.ensure_feasible()?;
        let (path, restart, interval, canonical) = match destination {
            Destination::Stdout => return self.stream(Stream::stdout()),
            Destination::Stream(path) => return self.stream(Stream::at(&path)?),
            Destination::File { path, restart, checkpoint_every, canonical } => {
                (path, restart, checkpoint_every, canonical)
            }
        };
        let job = self.sweep.job.as_ref().expect("a run with a file has its job");
        let (mut store, pull) = match Store::open(&path, job, restart, canonical)? {
            Opened::Complete(manifest) => {
                self.display.notice(format_args!("{} is already complete", path.display()));
                return Ok(manifest.verdict());
            }
            Opened::Fresh(store) => (store, self.sweep.start(None)),
            Opened::Resumed(store, mut checkpoint, warning) => {
                warning.inspect(|warning| Display::Notices.notice(warning));
                let state: &mut dyn Read = &mut checkpoint.state;
                let pull = self.sweep.start(checkpoint.header.sink.map(|sink| (sink, state)));
                if let Ok(pull) = &pull {
                    self.display.notice(format_args!("resumed at {}", pull.place()));
                }
                (store, pull)
            }
        };
        let outcome = pull.and_then(|pull| self.fill(&mut store, pull, interval));
        outcome.map_err(|error| store.abandon(error))
    }

    fn stream(&self, mut out: Stream) -> Result<Option<Verdict>> {
        self.feed(&mut |bytes| out.write(bytes))
    }

    /// Passes the table's bytes to `take`, for as long as it asks for more. After a silence, it is
    /// asked with no bytes.
    pub fn feed(&self, take: &mut dyn FnMut(&[u8]) -> Result<Wants>) -> Result<Option<Verdict>> {
        let mut pull = self.sweep.start(None)?;
        let mut meter = Meter::new(self.display, pull.source.progress());
        let (mut wants, mut last_asked) = (Wants::More, Instant::now());
        loop {
            let mut write = |bytes: &[u8]| {
                if wants == Wants::More && !bytes.is_empty() {
                    wants = meter.aside(|| take(bytes))?;
                    last_asked = Instant::now();
                }
                Ok(())
            };
            let advanced = pull.advance(false, &mut write);
            if pull.ending.is_none() && (advanced.is_err() || signals::received().is_some()) {
                // Rows held for alignment are right, whatever came after them.
                let released = write(pull.sink.finish());
                return advanced.and(released).map(|()| None);
            }
            if wants == Wants::More && pull.ending.is_none() && last_asked.elapsed() > SILENCE {
                (wants, last_asked) = (take(&[])?, Instant::now());
            }
            if wants == Wants::NoMore {
                let verdict = pull.ending.and_then(|ending| ending.verdict);
                return Ok(verdict.filter(|verdict| verdict.failure.is_some()));
            }
            if let Some(ending) = pull.ending.take() {
                meter.finish(pull.sink.rows());
                return Ok(ending.verdict);
            }
            meter.update(|| pull.source.progress(), pull.sink.rows());
        }
    }

    fn fill(
        &self,
        store: &mut Store,
        mut pull: Pull,
        interval: Duration,
    ) -> Result<Option<Verdict>> {
        signals::allow_time_to_save();
        let mut meter = Meter::new(self.display, pull.source.progress());
        let (mut last_save, mut signalled) = (Instant::now(), None);
        let mut is_settling = false;
        let ending = loop {
            let mut has_write_failed = false;
            let mut write =
                |bytes: &[u8]| store.write(bytes).inspect_err(|_| has_write_failed = true);
            if let Err(error) = pull.advance(is_settling, &mut write) {
                let can_go_on = error.kind() == ErrorKind::Unfinished && !has_write_failed;
                if can_go_on && pull.source.can_save() && pull.source.progress().done > 0.0 {
                    pull.save(store)?;
                }
                return Err(error);
            }
            if let Some(ending) = pull.ending.take() {
                break ending;
            }
            signalled = signalled.or(signals::received().map(|_| Instant::now()));
            is_settling = signalled.is_some() || last_save.elapsed() >= interval;
            let is_saved = is_settling && pull.source.can_save();
            if is_saved {
                pull.save(store)?;
                (last_save, is_settling) = (Instant::now(), false);
            }
            if signalled.is_some_and(|since| is_saved || since.elapsed() > SETTLING_TIME) {
                drop(meter);
                let kept = if is_saved {
                    "the work so far is saved"
                } else {
                    "the last checkpoint stands"
                };
                let place = pull.place();
                self.display
                    .notice(format_args!("stopped at {place}; {kept}: go on with --resume"));
                return Ok(None);
            }
            meter.update(|| pull.source.progress(), pull.sink.rows());
        };
        let mut state = (self.sweep.is_shard && !ending.is_cut_short).then(Vec::new);
        if let Some(state) = &mut state {
            pull.source.save(state)?;
        }
        let (rows, verdict) = (pull.sink.rows(), ending.verdict);
        signals::while_saving(|| store.commit(rows, verdict.as_ref(), state.as_deref()))?;
        meter.finish(rows);
        Ok(verdict)
    }
}
