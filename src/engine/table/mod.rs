//! A table as its user states it: a spec, and the options that every table has.

mod files;
mod layout;
mod run;
mod summary;

use std::fmt;

pub(super) use self::layout::{column, number_column};
use super::{
    About, Answers, Digits, Fields, Flag, Flags, Format, Integer, Shard, Spec, StoredJob, flags,
    read_words, write_words,
};
use crate::Result;

/// A job: a question, and what to do with its rows. It is plain data, and computes nothing until it
/// is read, written or estimated. That is also when a mistake in it is reported.
///
/// ```
/// use josephus::tables::{LeastStep, Settings, Table};
/// let table = Table::new(LeastStep::new(10..)).filter("p > 3*n").limit(2);
/// let mut csv = Vec::new();
/// table.write_to(&mut csv, &Settings::new())?;
/// assert_eq!(csv, b"n,seat,p\n133,1,513\n151,1,731\n");
/// # Ok::<(), josephus::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table {
    spec: Box<dyn Spec>,
    pub(crate) options: Options,
}

flags! {
    struct Options with option_setters {
        /// `table` is aligned, `list` is the last column on one line, `bfile` an index and that column
        format: Option<Format> =
            Flag::new("--format", "FORMAT").default("csv").under("Rows and columns"),
        /// Which columns, in which order: n,p
        columns: Option<String> = Flag::unspaced("--columns", "NAMES"),
        /// Leave out the header line
        no_header: Option<bool> = Flag::switch("--no-header"),
        /// Round fractions and real numbers to K decimal places; `exact` prints a fraction as 1/7
        digits: Option<Digits> = Flag::unspaced("--digits", "K"),
        /// One more column, which later options may use: 'r=p/n'; it may be repeated
        add: Vec<String> = Flag::unspaced("--add", "NAME=EXPR"),
        /// Keep the rows where this holds: 'p > n && isprime(n)'
        filter: Option<String> = Flag::unspaced("--where", "EXPR"),
        /// Stop, with exit code 1, at the first row where this fails
        assert: Option<String> = Flag::unspaced("--assert", "EXPR"),
        /// One row for each combination of the values of these columns: n,p
        group_by: Option<String> = Flag::unspaced("--group-by", "NAMES"),
        /// What to say of all rows, or of each group: 'count,min(p),max(p),sum(p),mean(p/n),s=sd(p)'
        summary: Option<String> = Flag::unspaced("--summary", "LIST"),
        /// Keep the rows of the summary where this holds: 'count > 1'
        having: Option<String> = Flag::unspaced("--having", "EXPR"),
        /// Keep the rows where this column reaches a new maximum
        records: Option<String> = Flag::new("--records", "COLUMN"),
        /// Stop after this many rows
        limit: Option<Integer> = Flag::number("--limit", "K"),
        /// The first index of a b-file [default: the first n or key, if each has one row, or else 1]
        offset: Option<Integer> = Flag::number("--offset", "INDEX"),
        /// `naive` is the literal simulation; `josephus algorithms` lists all
        algorithm: Option<String> = Flag::new("--algorithm", "NAME").default("auto").under("Method"),
        /// Compute everything with a second algorithm too; a mismatch is exit code 1
        double_check: Option<bool> = Flag::switch("--double-check"),
        /// Do share I of N, counting from 1; `josephus merge` joins the shares
        shard: Option<Share> = Flag::unspaced("--shard", "I/N"),
        /// Refuse a file of --input or @FILE unless it has this hash; a stored job has one for each
        file_hash: Vec<String> = Flag::new("--file-hash", "FILE=SHA256"),
    }
}

Options!(Table[options]);

/// Share `I` of `N`, counting from 1, for [`Table::shard`]. It is made from the pair `(I, N)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Share(String);

impl From<(u32, u32)> for Share {
    fn from((number, count): (u32, u32)) -> Self {
        Self(format!("{number}/{count}"))
    }
}

impl Share {
    fn shard(&self) -> Result<Shard> {
        let number = |text: &str| text.trim().parse::<u32>().ok().map(u64::from);
        match self.0.split_once('/').and_then(|(i, n)| number(i).zip(number(n))) {
            Some((number, count)) if (1..=count).contains(&number) => {
                Ok(Shard { index: number - 1, count })
            }
            _ => Err(crate::Error::bad_input("a shard is I/N with I from 1 to N, such as 1/8")),
        }
    }
}

impl super::Spelled for Share {
    fn read(text: &str) -> Result<Self> {
        let share = Self(text.to_owned());
        share.shard().map(|_| share)
    }

    fn spelled(&self) -> Option<String> {
        Some(self.0.clone())
    }
}

impl Table {
    /// The table of a spec such as [`Survivor`](crate::tables::Survivor), with every row and its
    /// usual columns.
    pub fn new(spec: impl Into<Self>) -> Self {
        spec.into()
    }

    pub(crate) fn of(spec: impl Spec + 'static) -> Self {
        Self { spec: Box::new(spec), options: Options::default() }
    }

    pub(crate) fn about(&self) -> &'static About {
        self.spec.about()
    }

    /// Its job, ready to be asked for keys that give these `flags`.
    pub(crate) fn answers(&self, flags: &[&'static str]) -> Result<Answers> {
        Answers::new(&*self.spec_with_lists(&Default::default())?, flags)
    }

    pub(crate) fn spec(&self) -> &dyn Spec {
        &*self.spec
    }

    pub(crate) fn spec_mut(&mut self) -> &mut dyn Flags {
        &mut *self.spec
    }

    /// The job in canonical form, as a manifest holds it. [`from_words`](Self::from_words) reads
    /// it back, and so does the command line.
    pub fn words(&self) -> Vec<String> {
        let mut words = write_words(&self.clone().fields());
        words.insert(0, self.about().name.to_owned());
        words
    }

    pub(crate) fn job(&self) -> StoredJob {
        StoredJob(self.words())
    }

    /// A stored job as this release would write it, so that it can be compared with this one.
    fn restated(&self, stored: &StoredJob) -> Result<StoredJob> {
        let Some((_, flags)) =
            stored.0.split_first().filter(|(name, _)| *name == self.about().name)
        else {
            return Ok(stored.clone());
        };
        Ok(self.with_flags(flags).map_err(|error| error.about("the stored job"))?.job())
    }

    /// A table of the same command that has only these flags.
    fn with_flags(&self, flags: &[String]) -> Result<Self> {
        let mut table = Self { spec: self.spec.blank(), options: Options::default() };
        read_words(flags, table.fields())?;
        Ok(table)
    }
}

impl Flags for Table {
    fn fields(&mut self) -> Fields<'_> {
        let mut fields = self.spec.fields();
        fields.extend(self.options.fields());
        fields
    }
}

/// The job as it would be typed after `josephus`.
impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.job().fmt(out)
    }
}
