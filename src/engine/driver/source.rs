//! A question with its types erased, and the stream of blocks that it becomes.

use std::io::{BufWriter, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Awaited, Estimate, Part, Progress, Verdict, Workers};
use crate::engine::{Block, Layout, Text};
use crate::{Error, Result};

pub(crate) trait AnyQuestion: Send + Sync {
    fn estimate(&self) -> Estimate;

    fn has_end(&self) -> bool;

    /// Starts work, after the state that `saved` holds if there is one.
    fn start(
        &self,
        saved: Option<&mut dyn Read>,
        layout: &Arc<Layout>,
        workers: &Workers,
    ) -> Result<Box<dyn Source>>;

    /// Starts work within the tasks of another question, after what [`Part::save`] gave if that
    /// is there. Every question of a spec can.
    fn as_part(&self, _saved: Option<&[u8]>) -> Result<Box<dyn Part>> {
        Err(Error::unfinished(
            "this question cannot be a part of another; please report the command",
        ))
    }

    /// [`Question::combine`](super::Question::combine), on stored states.
    fn combine(
        &self,
        earlier: &mut dyn Read,
        later: &mut dyn Read,
        out: &mut dyn Write,
    ) -> Result<()>;
}

#[allow(
    clippy::large_enum_variant,
    reason = "it is only returned, and a box would cost each block"
)]
pub(crate) enum Poll {
    Block(Block),
    Waiting,
    Done,
}

/// The blocks of a table, in order.
pub(crate) trait Source: Send {
    /// Waits at most `patience`. While `is_settling`, begins no new work if that would put off the
    /// moment at which it can be saved.
    fn next(&mut self, patience: Duration, is_settling: bool) -> Result<Poll>;

    /// Takes back a block's buffer, to use it again.
    fn recycle(&mut self, _text: Text) {}

    fn can_save(&self) -> bool;

    /// Writes the state that follows the blocks given so far.
    fn save(&self, out: &mut dyn Write) -> Result<()>;

    fn progress(&self) -> Progress;

    fn awaited(&self) -> Option<Awaited>;

    fn verdict(&self) -> Option<Verdict>;
}

pub(crate) fn encode(value: &impl Serialize, out: &mut dyn Write) -> Result<()> {
    // Each number is a write of its own, and a state may have 10^9.
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let encoded = ciborium::into_writer(value, &mut out).and_then(|()| Ok(out.flush()?));
    encoded.map_err(|error| match error {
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
