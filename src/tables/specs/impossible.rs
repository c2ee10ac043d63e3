//! The spec of `impossible`.

use crate::engine::range::{Numbers, parse_word};
use crate::engine::{
    About, AnyQuestion, Flag, Index, Integer, Range, Request, Schema, Spec, erased, flags, text_or,
};
use crate::tables::grid::index_of;
use crate::tables::impossible::{self, ImpossibleTable};
use crate::tables::witness::{self, WitnessTable};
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

    fn sizes(&self) -> Result<Numbers> {
        Numbers::parse("-n", text_or(&self.n, ""))
    }

    /// The effort, if one set a circle is asked for.
    fn effort_for_any(&self) -> Result<Option<u64>> {
        match (self.any == Some(true), &self.effort) {
            (true, Some(effort)) => parse_word("--effort", effort.text()).map(Some),
            (false, Some(_)) => Err(Error::bad_input(
                "--effort limits the search for one set; add --any, or leave it out to list them all",
            )),
            (is_any, None) => Ok(is_any.then_some(USUAL_EFFORT)),
        }
    }
}

impl Spec for Impossible {
    fn about(&self) -> &'static About {
        &About {
            name: "impossible",
            summary: "The sets of seats that no step can leave",
            examples: EXAMPLES,
            algorithms: impossible::ALGORITHMS,
            has_gpu_kernel: false,
        }
    }

    fn schema(&self) -> Result<Schema> {
        if self.effort_for_any()?.is_some() {
            return Ok(witness::schema());
        }
        Ok(impossible::schema(self.count == Some(true)))
    }

    fn index(&self) -> Result<Index> {
        let has_one_row_each = self.count == Some(true) || self.any == Some(true);
        if has_one_row_each { index_of(&self.sizes()?, &[]) } else { Ok(Index::from_one()) }
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        if let Some(effort) = self.effort_for_any()? {
            return Ok(erased(WitnessTable::new(&self.sizes()?, effort, request)?));
        }
        Ok(erased(ImpossibleTable::new(&self.sizes()?, self.count == Some(true), request)?))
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
