//! Specs: a job as plain data, which can be written as words and read back.
//!
//! A flag is declared once, as a field in [`flags!`]. That gives it its typed setter, its place in
//! stored jobs, and its option and help on the command line.

mod flag;
mod list_files;
mod values;
mod words;

use std::fmt::Debug;

pub(crate) use flag::{Field, Fields, Flag, Flags, Give, Spelled, choices, flags};
pub(crate) use list_files::{holds_piles, list_files, read_list_files, read_some_list_files};
pub(crate) use values::text_or;
pub use values::{FileName, Integer, Range, Size};
pub(crate) use words::{ensure_complete, read_words, write_words};

use super::file_rows::text_of;
use super::range::Numbers;
use super::{Algorithm, AnyQuestion, Index, Request, Schema, SmallRows};
use crate::Result;

/// What is the same for every table of one kind.
pub(crate) struct About {
    /// The command, and the first word of a stored job.
    pub name: &'static str,
    pub summary: &'static str,
    pub examples: &'static str,
    /// Without `auto`.
    pub algorithms: &'static [Algorithm],
    pub has_gpu_kernel: bool,
}

/// The parameters of one kind of table, from which come its columns and its question.
pub(crate) trait Spec: Flags + Boxed + Debug + Send + Sync {
    fn about(&self) -> &'static About;

    fn schema(&self) -> Result<Schema>;

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>>;

    /// How a b-file numbers the rows. It may take as long as listing the circles does.
    fn index(&self) -> Result<Index> {
        Ok(Index::from_one())
    }

    /// The circles that the table is asked about, if `-n` gives them.
    fn circles(&self) -> Result<Option<Numbers>> {
        text_of(&mut *self.cloned(), "-n").map(|sizes| Numbers::parse("-n", &sizes)).transpose()
    }

    /// The condition that every row must meet, in a table whose verdict sets the exit code.
    fn claim(&self) -> Option<&'static str> {
        None
    }

    /// The flags that `--input` takes from a file with this `header`, by their columns' names, `n`
    /// first.
    fn input_columns(&self, _header: &[String]) -> &'static [&'static str] {
        &[]
    }

    /// A quicker way than a job for each row, for a file that has these `columns`.
    fn small_rows(&self, _columns: &[&str], _: &Request) -> Result<Option<Box<dyn SmallRows>>> {
        Ok(None)
    }
}

pub(crate) trait Boxed {
    fn cloned(&self) -> Box<dyn Spec>;

    /// The same kind of spec, with no flag given.
    fn blank(&self) -> Box<dyn Spec>;
}

impl<S: Spec + Clone + Default + 'static> Boxed for S {
    fn cloned(&self) -> Box<dyn Spec> {
        Box::new(self.clone())
    }

    fn blank(&self) -> Box<dyn Spec> {
        Box::new(Self::default())
    }
}

impl Clone for Box<dyn Spec> {
    fn clone(&self) -> Self {
        (**self).cloned()
    }
}
