//! Specs: a job as plain data, which can be written as words and read back.
//!
//! A flag is declared once, as a field in [`flags!`]. That gives it its typed setter, its place in
//! stored jobs, and its option and help on the command line.

mod canonical;
mod checks;
mod flag;
mod input;
mod list_files;
mod values;
mod words;

use std::fmt::Debug;
use std::io::{self, Write};

pub(crate) use checks::{Checks, FoundRow, RowCheck, Shape, Trial};
pub(crate) use flag::{Field, Fields, Flag, Flags, Give, Spelled, choices, flags};
pub(crate) use input::InputFlags;
pub(crate) use list_files::{holds_piles, list_files, read_list_files, read_some_list_files};
pub(crate) use values::text_or;
pub use values::{FileName, Integer, Range, Size};
pub(crate) use words::{ensure_complete, read_words, write_words};

use super::{Algorithm, Job};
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
    /// The flags that [`Job::set`] takes. A column of a file may stand for each. A job needs the
    /// first, such as `-n`, or else another of them that [implies](Flag::unless) it.
    pub keys: &'static [&'static str],
    /// The flags by which the rows ascend first. One that is written as a range comes after them.
    pub order: &'static [&'static str],
}

/// The flags of one kind of table, as they were given.
pub(crate) trait Spec: Flags + Checks + Boxed + Debug + Send + Sync {
    fn about(&self) -> &'static About;

    /// Parses them. Each that [may vary](Flag::varying) is one number here.
    fn job(&self) -> Result<Box<dyn Job>>;

    /// The flags that [`Job::set`] takes for a call such as `p(n-1)`. A table that reads no file has no
    /// [keys](About::keys), and may still have these.
    fn keys_of_calls(&self) -> &'static [&'static str] {
        self.about().keys
    }

    /// What the command line says after the last row, for whoever is to use the table.
    fn footnote(&self) -> Option<String> {
        None
    }

    fn game(&self) -> Option<&dyn Game> {
        None
    }
}

/// What `--play` does in the terminal, in place of writing a table.
pub(crate) trait Game {
    /// The help of `--play`, and the flags that it excludes.
    fn flag(&self) -> Flag;

    fn set_up(&self) -> Result<Play>;
}

pub(crate) type Play = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()>>;

/// `spec` with a stand-in for each of `flags`, whose numbers come from keys.
pub(crate) fn with_keys(spec: &dyn Spec, flags: &[&str]) -> Result<Box<dyn Spec>> {
    let mut spec = spec.cloned();
    for &flag in flags {
        spec.field(flag).expect("each key is a flag").read(match flag {
            "-n" => "1..",
            // A lone number would be the name of a card of `--deck`.
            "--card" => "1..1",
            _ => "1",
        })?;
    }
    ensure_complete(&spec.fields())?;
    Ok(spec)
}

/// The keys of which a job needs one: the first, and any that implies it.
pub(crate) fn leading_keys(spec: &dyn Spec) -> Vec<Flag> {
    let (keys, mut spec) = (spec.about().keys, spec.cloned());
    let flags = Vec::from_iter(spec.fields().into_iter().map(|(flag, _)| flag));
    let key = |name: &str| flags.iter().find(|it| it.name == name && keys.contains(&name)).copied();
    let first = keys.first().and_then(|name| key(name));
    first.into_iter().chain(first.and_then(|first| key(first.implied_by?))).collect()
}

/// The value of `flag`, if it is given.
pub(crate) fn text_of(spec: &dyn Spec, flag: &str) -> Option<String> {
    spec.cloned().field(flag)?.texts().pop().map(|text| text.trim().to_owned())
}

/// The name of the column that stands for `flag`.
pub(crate) fn column_of(flag: &str) -> String {
    flag.trim_start_matches('-').replace('-', "_")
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
