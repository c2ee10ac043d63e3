//! What the Python bindings need of the engine. None of it is part of the stable API.

pub mod answers;
#[allow(missing_docs, reason = "its fields are those of `Flag` and `About`")]
pub mod tables;

use std::ffi::OsString;
use std::io;

use crate::engine::Cancel;
pub use crate::math::Lazy;
use crate::math::interrupt;
use crate::math::simd::Level;
pub use crate::tools::guess::{Effort, Guess, guess_table, guess_terms};
use crate::{Error, Result};

/// Runs the `josephus` command on the `arguments` after its name, and gives its exit code.
///
/// It takes over the process's signals, standard output and standard error.
pub fn run_command(arguments: Vec<OsString>) -> u8 {
    crate::cli::run_arguments(std::iter::once("josephus".into()).chain(arguments))
}

/// Runs `work` on this thread, so that its long loops fail once `cancel` is cancelled.
pub fn watching<T>(cancel: &Cancel, work: impl FnOnce() -> T) -> T {
    interrupt::watching(cancel.flag(), work)
}

/// Makes the lazy globals of the crates that we use, so that no `fork` finds one half made.
pub fn prepare_for_fork() {
    std::hint::black_box((Level::best(), hashbrown::DefaultHashBuilder::default()));
}

/// Whether a run that was given `cancel` is writing a checkpoint.
pub fn is_saving(cancel: &Cancel) -> bool {
    cancel.is_saving()
}

/// What the system said, if `error` comes from opening, reading or writing a file.
pub fn io_cause(error: &Error) -> Option<io::Error> {
    error.io_cause()
}

/// Fails, with the size needed, unless this thread's run can have `bytes` more memory for `what`.
pub fn ensure_memory(bytes: f64, what: &str) -> Result<()> {
    crate::limits::ensure_memory(bytes, what)
}

/// An error of the kind [`BadInput`](crate::ErrorKind::BadInput).
pub fn bad_input(message: impl Into<String>) -> Error {
    Error::bad_input(message)
}

/// An error of the kind [`Unfinished`](crate::ErrorKind::Unfinished).
pub fn unfinished(message: impl Into<String>) -> Error {
    Error::unfinished(message)
}
