//! Asking a job for chosen cases.
//!
//! A *key* is one number for each of some flags, such as `-n` and `-p`. It stands for the job that
//! has those numbers, and the table for a list of keys is those jobs' rows, end to end. The keys
//! may come from a file, from the ranges of flags such as `--lives`, or from a program. They are
//! sorted into [groups] that share their work, and the rows are put back in the order of the list.

mod asking;
mod begun;
mod cost;
mod file;
mod groups;
mod listed;
mod lot;
mod others;
mod question;
mod ranges;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use smallvec::SmallVec;

use self::asking::Asking;
pub(super) use self::file::{InputSteps, flag_columns, input_steps, read_all_input};
pub(crate) use self::listed::Answers;
pub(crate) use self::others::{Lookup, OtherCircles};
use self::question::KeyedRows;
use super::input::Mentions;
use super::range::Numbers;
use super::{AnyQuestion, Heading, Index, Job, Request, Rows, Schema, Spec, Value, erased};
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct Key {
    /// Places rise along a list. A checkpoint holds the last that is written.
    place: u64,
    /// The line of the file that it comes from, if any.
    line: u64,
    /// Integers, in the order of the flags.
    numbers: SmallVec<[Value; 3]>,
    /// The fields that it [carries](KeyList::carried).
    carried: Box<[Value]>,
}

impl Key {
    pub fn new(place: u64, numbers: impl IntoIterator<Item = Value>) -> Self {
        Self { place, line: place, numbers: numbers.into_iter().collect(), carried: Box::default() }
    }

    pub fn first(&self) -> &Value {
        &self.numbers[0]
    }

    /// As `-n 7 --lives 2`.
    fn as_flags(&self, flags: &[&str]) -> String {
        let each =
            flags.iter().zip(&self.numbers).map(|(flag, it)| format!("{flag} {}", it.brief()));
        Vec::from_iter(each).join(" ")
    }
}

type Keys = Box<dyn Iterator<Item = Result<Key>> + Send>;

/// Where keys come from.
trait KeyList: Send + Sync {
    /// The flag of each number of a key, such as `-n`.
    fn flags(&self) -> &[&'static str];

    /// Those of the flags that the file of `--input` gives.
    fn input_flags(&self) -> &[&'static str] {
        self.flags()
    }

    /// The names of the other columns of a file that the job uses. Each row has those of its key.
    fn carried(&self) -> &[String] {
        &[]
    }

    /// The names of those that it does not use.
    fn unread(&self) -> &[String] {
        &[]
    }

    /// The keys whose places are past `after`, up to `through`.
    fn keys(&self, after: u64, through: u64) -> Result<Keys>;

    /// The same for an estimate, which must not use up a pipe.
    fn sample(&self, after: u64, through: u64) -> Result<Keys> {
        self.keys(after, through)
    }

    /// The last place, if it is known.
    fn len(&self) -> Option<u64>;

    /// Roughly the fewest keys that it has, where they are too many to count.
    fn fewest(&self) -> f64 {
        0.0
    }

    fn has_end(&self) -> bool {
        true
    }

    /// Whether it is an error that a key's circle lacks the seats, the start or the steps. A range
    /// passes over such a circle.
    fn needs_rows(&self) -> bool {
        true
    }

    /// Whether the circles are its own, and not those of `-n`.
    fn has_circles(&self) -> bool {
        self.flags().contains(&"-n")
    }

    /// Says in `error` which key it is about.
    fn locate(&self, _: &Key, error: Error) -> Error {
        error
    }

    /// What a run says at its start.
    fn notes(&self) -> &[String] {
        &[]
    }
}

/// The rows of keys that take less time to answer than a question takes to set up.
pub(crate) trait QuickRows: Send + Sync {
    /// Adds a cell for each row of `key`, which begins with its `n`, and gives their most seconds.
    /// `None` adds nothing, and leaves the key to a question.
    fn add(&self, key: &[Value], cells: &mut Vec<[u64; 3]>) -> Option<f64>;

    /// Adds the row of each cell, in order.
    fn write(&self, cells: &[[u64; 3]], rows: &mut Rows) -> Result<()>;
}

/// How much of the file of `--input` a job reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    /// Such a job has only columns.
    Header,
    Once,
    /// As a double check does.
    Twice,
}

/// The job of `spec`, which takes keys from its `--input` and its ranges, if it has any.
pub(super) fn job_of(
    spec: &dyn Spec,
    mentioned: &Mentions,
    reading: Reading,
) -> Result<Box<dyn Job>> {
    let (mut spec, varied) = ranges::without_varied(spec)?;
    let file: Option<Arc<dyn KeyList>> = match reading {
        Reading::Header => file::InputHeader::read(&*spec, mentioned)?.map(|it| Arc::new(it) as _),
        _ => file::InputFile::open(&*spec, mentioned, reading == Reading::Twice)?
            .map(|it| Arc::new(it) as _),
    };
    if let Some(file) = &file {
        spec = super::with_keys(&*spec, file.flags())?;
    }
    let job = spec.job()?;
    let list = match file {
        None if varied.is_empty() => return Ok(job),
        Some(file) if varied.is_empty() => file,
        file => Arc::new(ranges::Ranges::new(file, &*spec, &job.schema()?, varied)?),
    };
    Ok(Box::new(Keyed::new(job, spec.about().order, list)?))
}

/// A job that is asked for a list of keys.
#[derive(Clone)]
struct Keyed {
    job: Box<dyn Job>,
    list: Arc<dyn KeyList>,
    columns: asking::Columns,
}

impl Keyed {
    /// A flag that has no column gets one, after those of the flags in `order`.
    fn new(job: Box<dyn Job>, order: &[&str], list: Arc<dyn KeyList>) -> Result<Self> {
        let mut columns = asking::Columns::new(&job.schema()?, list.flags(), order);
        columns.carried = list.carried().len();
        if !job.always_ends(list.flags()) {
            (columns.axes, columns.of_axes) = Default::default();
        }
        Ok(Self { job, list, columns })
    }
}

impl Job for Keyed {
    fn schema(&self) -> Result<Schema> {
        let heading = |&key: &usize| Heading::key_named(super::column_of(self.list.flags()[key]));
        let (mut headings, at) = (self.job.schema()?.headings, self.columns.added_at);
        headings.splice(at..at, self.columns.added.iter().map(heading));
        headings.extend(self.list.carried().iter().map(|name| Heading::carried(name)));
        headings.extend(self.columns.is_numbered.then_some(Heading::number("key")));
        Ok(Schema { headings })
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        self.list.notes().iter().for_each(|note| request.notes.tell(note));
        let asking = Asking::new(self, request)?;
        asking.ensure_some_circle_fits()?;
        KeyedRows::new(asking, request).map(erased)
    }

    fn circles(&self) -> Option<Numbers> {
        self.job.circles().filter(|_| !self.list.has_circles())
    }

    /// Where the first circles have one key each, the index may or may not be `n`.
    fn index(&self) -> Result<Index> {
        let is_by_n = self.circles().is_some_and(|sizes| sizes.is_consecutive());
        let Some(at) = self.list.flags().iter().position(|&flag| flag == "-n" && is_by_n) else {
            return Ok(Index::from_one());
        };
        let keys = Vec::from_iter(self.list.sample(0, 1 << 10)?.map_while(Result::ok));
        let repeats = keys.windows(2).any(|pair| pair[0].numbers[at] == pair[1].numbers[at]);
        Ok(if repeats { Index::from_one() } else { Index::UNKNOWN })
    }

    fn input_flags(&self) -> &[&'static str] {
        self.list.input_flags()
    }

    fn unread_columns(&self) -> &[String] {
        self.list.unread()
    }

    fn claim(&self) -> Option<&'static str> {
        self.job.claim()
    }
}
