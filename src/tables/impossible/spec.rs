//! The flags of `impossible`, and its job.

use super::witness::{self, WitnessTable};
use super::{ALGORITHMS, ImpossibleTable, schema};
use crate::engine::range::{Numbers, parse_word};
use crate::engine::{
    About, AnyQuestion, Chosen, Flag, Index, Integer, Job, Range, Request, Schema, Spec, erased,
    flags, text_or,
};
use crate::tables::grid::index_of;
use crate::{Error, Result};

const USUAL_EFFORT: u64 = 10;

const EXAMPLES: &str = "\
Examples:
  josephus impossible -n 1..12
  josephus impossible -n 1..28 --count --format bfile -o b208849.txt --resume
  josephus impossible -n 36..200 --any --columns n,verdict,leave

Each further person about doubles the time, except with --any.
For one set, use check always-possible --keep.";

flags! {
    /// The sets of seats that no step can leave: the columns `n` and `keep`.
    pub struct Impossible {
        /// The number of people: a number, a range or a list
        n: Option<Range> = Flag::range("-n", "RANGE").required(),
        /// Count the sets instead, as n,impossible,possible; the full and empty sets are possible
        count: Option<bool> = Flag::switch("--count"),
        /// Look for just one set in each circle, of any size, as n,verdict,leave,keep; finding none proves nothing
        any: Option<bool> = Flag::switch("--any").excludes(&["--count"]),
        /// With --any: how many million orders of leaving to try in a circle; 10 unless given
        effort: Option<Integer> = Flag::number("--effort", "E"),
    }
}

impl Impossible {
    /// The table for these numbers of people.
    pub fn new(n: impl Into<Range>) -> Self {
        Self::default().n(n)
    }
}

impl Spec for Impossible {
    fn about(&self) -> &'static About {
        &About {
            name: "impossible",
            summary: "The sets of seats that no step can leave",
            examples: EXAMPLES,
            algorithms: ALGORITHMS,
            has_gpu_kernel: false,
            keys: &[],
            order: &[],
        }
    }

    fn keys_of_calls(&self) -> &'static [&'static str] {
        &["-n"]
    }

    fn job(&self) -> Result<Box<dyn Job>> {
        let sought = match (self.any == Some(true), &self.effort) {
            (true, Some(effort)) => Sought::One { effort: parse_word("--effort", effort.text())? },
            (true, None) => Sought::One { effort: USUAL_EFFORT },
            (false, Some(_)) => {
                return Err(Error::bad_input(
                    "--effort limits the search for one set; add --any, or leave it out to list them all",
                ));
            }
            (false, None) => Sought::All { are_counted: self.count == Some(true) },
        };
        Ok(Box::new(ImpossibleJob { sizes: Numbers::parse("-n", text_or(&self.n, ""))?, sought }))
    }
}

#[derive(Clone)]
struct ImpossibleJob {
    sizes: Numbers,
    sought: Sought,
}

/// Which of a circle's impossible sets are asked for.
#[derive(Clone, Copy)]
enum Sought {
    All { are_counted: bool },
    One { effort: u64 },
}

impl Job for ImpossibleJob {
    fn schema(&self) -> Result<Schema> {
        Ok(match self.sought {
            Sought::All { are_counted } => schema(are_counted),
            Sought::One { .. } => witness::schema(),
        })
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        match self.sought {
            Sought::All { are_counted } => {
                ImpossibleTable::new(&self.sizes, are_counted, request).map(erased)
            }
            Sought::One { effort } => WitnessTable::new(&self.sizes, effort, request).map(erased),
        }
    }

    fn circles(&self) -> Option<Numbers> {
        Some(self.sizes.clone())
    }

    fn several_rows(&self) -> Option<&'static str> {
        matches!(self.sought, Sought::All { are_counted: false }).then_some("add --count")
    }

    fn set(&mut self, chosen: Chosen) -> Result<()> {
        chosen.set().map(|sizes| self.sizes = sizes)
    }

    fn index(&self) -> Result<Index> {
        match self.sought {
            Sought::All { are_counted: false } => Ok(Index::from_one()),
            _ => index_of(&self.sizes, &[]),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::tables::testing::assert_resumable;

    #[test]
    fn the_table_can_be_stopped_anywhere() {
        assert!(assert_resumable("impossible -n 1,2,9,12") > 5);
        assert!(assert_resumable("impossible -n 15 --count --algorithm backtrack") > 5);
        assert!(assert_resumable("impossible -n 1,9,13 --algorithm naive") > 0);
        assert!(assert_resumable("impossible -n 1..9,11..13,36,39 --any --effort 1") > 5);
    }
}
