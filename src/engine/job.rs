//! Jobs: the flags of a table, parsed.

use super::range::{Numbers, RangeSpec};
use super::{AnyQuestion, Index, QuickRows, Request, Schema};
use crate::{BigInt, BigUint, Error, Result};

/// One table with its flags parsed, from which come its columns and its question.
pub(crate) trait Job: Cloned + Send + Sync {
    fn schema(&self) -> Result<Schema>;

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>>;

    /// The circles that the table is asked about, if `-n` gives them.
    fn circles(&self) -> Option<Numbers> {
        None
    }

    /// How a b-file numbers the rows. It may take as long as listing the circles does.
    fn index(&self) -> Result<Index> {
        Ok(Index::from_one())
    }

    /// The condition that every row must meet, in a table whose verdict sets the exit code. It
    /// is that the last column is not empty.
    fn claim(&self) -> Option<&'static str> {
        None
    }

    /// The flags that the columns of `--input` give.
    fn input_flags(&self) -> &[&'static str] {
        &[]
    }

    /// The columns of that file which the job does not name.
    fn unread_columns(&self) -> &[String] {
        &[]
    }

    /// How to get one row for each `n` and `p`, if these flags may give several.
    fn several_rows(&self) -> Option<&'static str> {
        None
    }

    /// Gives other numbers to one of the table's [keys](super::About::keys). The job was parsed
    /// with that flag.
    fn set(&mut self, chosen: Chosen) -> Result<()> {
        Err(chosen.is_no_key())
    }

    /// Whether the work for a key that gives these `flags` is sure to end. If not, keys are asked one
    /// by one, so that none holds back the rows of those before it.
    fn always_ends(&self, _flags: &[&str]) -> bool {
        true
    }

    /// Whether a key may take far longer than its estimate, so that a checkpoint must be able to
    /// fall within it. The rows of such a job hold only words.
    fn has_long_keys(&self) -> bool {
        false
    }

    /// Whether its circles are sure to lack the chosen seats, turns or cards, whatever the counting.
    /// Its table is then empty, and a range of keys with no end would never come to a row.
    fn chooses_nothing(&self) -> bool {
        false
    }

    /// A quicker way than a question for small keys that give these `flags`.
    fn quick_rows(&self, _flags: &[&str], _: &Request) -> Result<Option<Box<dyn QuickRows>>> {
        Ok(None)
    }
}

pub(crate) trait Cloned {
    fn cloned(&self) -> Box<dyn Job>;
}

impl<J: Job + Clone + 'static> Cloned for J {
    fn cloned(&self) -> Box<dyn Job> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Job> {
    fn clone(&self) -> Self {
        (**self).cloned()
    }
}

/// The numbers that some keys give a flag, in ascending order. There are several only if the flag
/// is a column of the job.
#[derive(Clone, Copy)]
pub(crate) struct Chosen<'a> {
    pub flag: &'static str,
    pub numbers: &'a [BigInt],
}

impl Chosen<'_> {
    pub fn integer(self) -> BigInt {
        self.numbers[0].clone()
    }

    pub fn positive(self) -> Result<BigUint> {
        self.at_least_one(&self.numbers[0])
    }

    pub fn word(self) -> Result<u64> {
        let too_large = || Error::bad_input("the largest number allowed here is 2^64-1");
        self.positive()?.try_into().map_err(|_| too_large().about(self.flag))
    }

    pub fn set(self) -> Result<Numbers> {
        let members = self.numbers.iter().map(|number| self.at_least_one(number));
        Numbers::of(members.collect::<Result<Vec<_>>>()?)
    }

    fn at_least_one(self, number: &BigInt) -> Result<BigUint> {
        number.to_biguint().filter(|number| number.bits() > 0).ok_or_else(|| {
            let number = crate::text::abridged(&number.to_string());
            Error::bad_input(format!("{}: it must be at least 1, and is {number}", self.flag))
        })
    }

    pub fn range(self) -> Result<RangeSpec> {
        Ok(RangeSpec::of(self.flag, self.set()?))
    }

    pub fn is_no_key(self) -> Error {
        Error::bad_input(format!("{} cannot change from row to row in this table", self.flag))
    }
}
