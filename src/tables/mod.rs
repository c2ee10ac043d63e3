//! Whole tables, as the command line makes them: on every core, with checkpoints and shards.
//!
//! State a job as a [`Table`] of one of the specs: [`Survivor`], [`Sizes`], [`Steps`], [`LeastStep`],
//! [`Eliminate`], [`Shuffle`], [`Bring`], [`Growing`], [`Gergonne`], [`Check`], [`Certificate`] or
//! [`Impossible`]. Each flag of the command line is a method of the same name, except that `--where` is
//! [`Table::filter`]. Then read it with [`Table::batches`], write it with [`Table::write`], or ask its cost with
//! [`Table::estimate`].
//!
//! ```
//! use josephus::tables::{Settings, Survivor, Table, Value};
//! let table = Table::new(Survivor::new(1..).p(3)).filter("survivor == n").columns("n");
//! let rows: Result<Vec<_>, _> = table.batches(&Settings::new())?.rows().take(3).collect();
//! assert_eq!(rows?, [[Value::Word(1)], [Value::Word(2)], [Value::Word(13)]]);
//! # Ok::<(), josephus::Error>(())
//! ```

pub(crate) mod counting;
pub(crate) mod grid;
#[cfg(test)]
mod shard_bounds;
mod stored;
#[cfg(test)]
pub(crate) mod testing;

pub(crate) mod bring;
pub(crate) mod certificate;
pub(crate) mod eliminate;
pub(crate) mod gergonne;
pub(crate) mod growing;
pub(crate) mod impossible;
pub(crate) mod shuffle;
pub(crate) mod sizes;
pub(crate) mod steps;
pub(crate) mod survivor;

pub use bring::moves::Moves;
pub(crate) use counting::{Circles, Counting, CountingFlags, Starts};
pub use shuffle::deck::Deck;
pub use shuffle::kinds::Kinds;
pub(crate) use shuffle::spec::KindFlags;
pub(crate) use steps::backend::{close_gpu, gpu_name};
pub use steps::spec::Conjecture;
pub use stored::{merge, merge_to, resume};

pub use crate::engine::{
    Array, Batch, Batches, Cancel, Device, Digits, Estimate, FileName, Format, Fraction, Heading,
    Integer, Kind as ColumnKind, Note, Outcome, Range, Settings, Share, Simd, Size, Status, Table,
    Value,
};

macro_rules! tables {
    ($($folder:ident::$spec:ident,)*) => {
        $(pub use $folder::spec::$spec;

        impl From<$spec> for Table {
            fn from(spec: $spec) -> Self {
                Self::of(spec)
            }
        })*

        /// One table of each kind, with no flag given, in the order of the help.
        pub(crate) fn blank_tables() -> Vec<Table> {
            vec![$($spec::default().into()),*]
        }
    };
}

tables! {
    survivor::Survivor,
    sizes::Sizes,
    steps::Steps,
    steps::LeastStep,
    eliminate::Eliminate,
    shuffle::Shuffle,
    bring::Bring,
    growing::Growing,
    gergonne::Gergonne,
    steps::Check,
    certificate::Certificate,
    impossible::Impossible,
}
