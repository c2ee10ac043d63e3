//! The driver: threads, order, progress and cancelling, for any [`Question`].

mod batches;
mod cancel;
mod double_check;
mod methods;
mod part;
mod prepared;
mod question;
mod request;
mod running;
mod scheduler;
mod settings;
pub(crate) mod source;
#[cfg(test)]
mod tests;
mod to_file;
mod workers;

pub use batches::Batches;
pub use cancel::Cancel;
pub(crate) use double_check::double_checked;
pub(crate) use methods::{Algorithm, Choice, Entry, Methods, methods};
pub(crate) use part::{Part, PartOutcome, PartTask};
pub use prepared::Outcome;
#[cfg(feature = "cli")]
pub(crate) use prepared::closed_pipe;
pub(crate) use prepared::{Prepared, Wants};
pub use question::Estimate;
pub(crate) use question::{Awaited, Progress, Question, Verdict};
pub(crate) use request::{Request, Shard};
pub(crate) use running::percent;
pub(crate) use scheduler::erased;
pub use settings::{Device, Note, Settings, Simd, Status};
pub(crate) use settings::{Machine, Notes};
pub(crate) use source::AnyQuestion;
pub(crate) use workers::Workers;
