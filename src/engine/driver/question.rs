//! What a question supplies to the driver.

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::engine::Rows;
use crate::{ErrorKind, Result};

/// A table, as a state that can be saved and three steps: plan, run, absorb.
///
/// The driver plans tasks ahead, runs them on any thread (starting them in the order planned), and
/// absorbs their outcomes in the order planned. The table is each task's rows, followed by the rows
/// that absorbing it adds. It ends when nothing is in flight and `plan` has no task.
///
/// A task should take 2 to 100 ms and make at most about 1 MB of text: progress and checkpoints
/// wait for nothing else. One that can take longer calls `interrupt::check` as it goes.
pub(crate) trait Question: Send + Sync + 'static {
    /// A stored format: it depends on the job alone, never on threads, tiles or the processor.
    type Saved: Serialize + DeserializeOwned;
    type State: Send;
    type Task: Send + 'static;
    type Outcome: Send + 'static;

    /// Must be quick. The driver refuses a job that would not fit in memory or in a year.
    fn estimate(&self) -> Estimate;

    /// Whether the table ends by itself, as one must to have a summary.
    fn has_end(&self) -> bool {
        let estimate = self.estimate();
        estimate.rows.or(estimate.seconds).is_some()
    }

    /// The state at the start, or after `saved`.
    fn open(&self, saved: Option<Self::Saved>) -> Result<Self::State>;

    /// All that has been absorbed. Tasks in flight are planned again after a resume.
    fn save(&self, state: &Self::State) -> Self::Saved;

    /// While this is false and a checkpoint is due, the driver absorbs and does not plan. It must
    /// be true once nothing is in flight.
    fn can_save(&self, _state: &Self::State) -> bool {
        true
    }

    /// The next task, or `None` if there is none until more has been absorbed.
    fn plan(&self, state: &mut Self::State) -> Result<Option<Self::Task>>;

    /// Rows added before an error are still written.
    fn run(&self, task: Self::Task, rows: &mut Rows) -> Result<Self::Outcome>;

    /// A task returned here is the rest of the one absorbed, and keeps its place in the order.
    fn absorb(
        &self,
        state: &mut Self::State,
        outcome: Self::Outcome,
        rows: &mut Rows,
    ) -> Result<Option<Self::Task>>;

    /// How much has been absorbed. Must be quick.
    fn progress(&self, state: &Self::State) -> Progress;

    /// The case that holds up the table, where one may do so for long. Must be quick.
    fn awaited(&self, _state: &Self::State) -> Option<Awaited> {
        None
    }

    /// Folds the final states of shards, in their order. `merge` writes the shards' rows end to
    /// end, opens the unsharded question from the folded state, and runs whatever is left.
    fn combine(&self, _earlier: Self::Saved, later: Self::Saved) -> Result<Self::Saved> {
        Ok(later)
    }

    /// What to say on stderr after the last row. Not asked of a shard, nor after `--limit` or
    /// `--assert` has cut the table short.
    fn verdict(&self, _state: &Self::State) -> Option<Verdict> {
        None
    }
}

/// The rough cost of a job, or of its shard, on one core.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The algorithm that will run, with `auto` resolved.
    pub method: String,
    /// The rows, before any filter. `None` where that is not known, or there is no end.
    pub rows: Option<f64>,
    /// The time on one core, or on one GPU. `None` where that is not known, or there is no end.
    pub seconds: Option<f64>,
    /// The time until the first row.
    pub first_row_seconds: f64,
    /// The most memory held at once, by all threads together.
    pub bytes: f64,
    /// Whether the times are medians of waits that have no finite mean. A run may then take many
    /// times as long.
    pub is_median: bool,
}

/// Work done, in a unit that is proportional to time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Progress {
    pub done: f64,
    /// An estimate will do; `None` for a job with no end.
    pub total: Option<f64>,
    /// A plural, such as "cells".
    pub unit: &'static str,
}

impl Progress {
    pub fn fraction(&self) -> Option<f64> {
        let fraction = self.done / self.total?;
        Some(if fraction.is_nan() { 0.0 } else { fraction.clamp(0.0, 1.0) })
    }
}

/// A case and how far it has come, each as a noun and a number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Awaited {
    pub case: (&'static str, u64),
    pub reached: (&'static str, u64),
}

impl fmt::Display for Awaited {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { case: (case, number), reached: (unit, count) } = self;
        write!(out, "{case} {number} at {unit} {count}")
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Verdict {
    pub message: String,
    /// Sets the exit code; `None` is success.
    pub failure: Option<ErrorKind>,
}
