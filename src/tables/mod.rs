//! Whole tables, as the command line makes them: on every core, with checkpoints and shards.
//!
//! State a job as a [`Table`] of one of the specs: [`Survivor`], [`Sizes`], [`Steps`], [`LeastStep`],
//! [`Eliminate`], [`Shuffle`], [`Gergonne`], [`Check`], [`Certificate`] or [`Impossible`]. Each flag
//! of the command line is a method of the same name, except that `--where` is [`Table::filter`].
//! Then read it with [`Table::batches`], write it with [`Table::write`], or ask its cost with
//! [`Table::estimate`].
//!
//! ```
//! use josephus::tables::{Settings, Survivor, Table, Value};
//! let table = Table::new(Survivor::new(1..).p(3)).filter("survivor == n").columns("n");
//! let rows: Result<Vec<_>, _> = table.batches(&Settings::new())?.rows().take(3).collect();
//! assert_eq!(rows?, [[Value::Word(1)], [Value::Word(2)], [Value::Word(13)]]);
//! # Ok::<(), josephus::Error>(())
//! ```

pub(crate) mod certificate;
pub(crate) mod counting;
#[cfg(test)]
mod example;
pub(crate) mod gergonne;
#[cfg(all(test, feature = "gpu"))]
mod gpu_tests;
mod specs;
mod starts;
mod stored;
#[cfg(test)]
pub(crate) mod testing;

pub(crate) use counting::Counting;
pub use specs::*;
pub(crate) use starts::Starts;
pub use stored::{merge, merge_to, resume};

pub use crate::engine::{
    Array, Batch, Batches, Cancel, Device, Digits, Estimate, FileName, Format, Fraction, Heading,
    Integer, Kind as ColumnKind, Note, Outcome, Range, Settings, Share, Simd, Size, Status, Table,
    Value,
};

// Circles.
pub(crate) mod eliminate;
pub(crate) mod grid;
#[cfg(test)]
mod shard_bounds;
pub(crate) mod sizes;
pub(crate) mod survivor;

// Step searches.
pub(crate) mod step_backend;
pub(crate) mod steps;

// Groups.
pub(crate) mod impossible;
pub(crate) mod keep;
pub(crate) mod witness;

// Cards.
pub(crate) mod shuffle;
