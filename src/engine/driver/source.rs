//! A question with its types erased, and the stream of blocks that it becomes.

use std::io::{Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Cancel, Estimate, Progress, Verdict};
use crate::engine::{Block, Layout, Text};
use crate::math::interrupt;
use crate::{Error, Result};

pub(crate) trait AnyQuestion: Send + Sync {
    fn estimate(&self) -> Estimate;

    /// Starts work, after the state that `saved` holds if there is one.
    fn start(
        &self,
        saved: Option<&mut dyn Read>,
        layout: &Arc<Layout>,
        workers: &Workers,
    ) -> Result<Box<dyn Source>>;

    /// [`Question::combine`](super::Question::combine), on stored states.
    fn combine(
        &self,
        earlier: &mut dyn Read,
        later: &mut dyn Read,
        out: &mut dyn Write,
    ) -> Result<()>;
}

pub(crate) enum Step {
    Block(Block),
    Waiting,
    Done,
}

/// The blocks of a table, in order.
pub(crate) trait Source: Send {
    /// Waits at most `patience`. While `is_settling`, begins no new work if that would put off the
    /// moment at which it can be saved.
    fn next(&mut self, patience: Duration, is_settling: bool) -> Result<Step>;

    /// Takes back a block's buffer, to use it again.
    fn recycle(&mut self, _text: Text) {}

    fn can_save(&self) -> bool;

    /// Writes the state that follows the blocks given so far.
    fn save(&self, out: &mut dyn Write) -> Result<()>;

    fn progress(&self) -> Progress;

    fn verdict(&self) -> Option<Verdict>;
}

/// The threads that run the tasks of one run.
#[derive(Clone)]
pub(crate) struct Workers {
    pub pool: Arc<rayon::ThreadPool>,
    is_stopped: Arc<AtomicBool>,
}

impl Workers {
    pub fn new(threads: usize) -> Result<Self> {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|cause| {
                Error::unfinished(format!(
                    "cannot start {threads} threads ({cause}); lower --threads"
                ))
            })?;
        Ok(Self { pool: Arc::new(pool), is_stopped: Arc::default() })
    }

    /// Tasks that have not begun never do, and long ones fail at their next look.
    pub(super) fn stop(&self) {
        self.is_stopped.store(true, Ordering::SeqCst);
    }

    pub(super) fn stop_with(&self, cancel: &Cancel) {
        cancel.pass_on_to(&self.is_stopped);
    }

    /// Does `work` on this thread, so that it notices when the run is stopped.
    pub(super) fn watching<T>(&self, work: impl FnOnce() -> T) -> T {
        interrupt::watching(&self.is_stopped, work)
    }

    /// Tasks begin in the order given.
    pub(super) fn spawn(&self, task: impl FnOnce() + Send + 'static) {
        let is_stopped = self.is_stopped.clone();
        self.pool.spawn_fifo(move || interrupt::watching(&is_stopped, task));
    }
}

pub(crate) fn encode(value: &impl Serialize, out: &mut dyn Write) -> Result<()> {
    ciborium::into_writer(value, out).map_err(|error| match error {
        ciborium::ser::Error::Io(cause) => {
            crate::engine::files::write_error("the checkpoint", &cause)
        }
        ciborium::ser::Error::Value(cause) => {
            Error::unfinished(format!("the state cannot be saved: {cause}"))
        }
    })
}

pub(crate) fn decode<T: DeserializeOwned>(input: &mut dyn Read) -> Result<T> {
    ciborium::from_reader(input)
        .map_err(|cause| Error::bad_input(format!("the saved state is damaged ({cause})")))
}
