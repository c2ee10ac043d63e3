//! The spec of `impossible`.

use crate::Result;
use crate::engine::range::Numbers;
use crate::engine::{
    About, AnyQuestion, Flag, Range, Request, Schema, Spec, erased, flags, text_or,
};
use crate::tables::impossible::{self, ImpossibleTable};

const EXAMPLES: &str = "\
Examples:
  josephus impossible -n 1..12
  josephus impossible -n 1..28 --count --format bfile -o b208849.txt --resume

Each further person about doubles the time. For one set, use check always-possible --keep.";

flags! {
    /// The sets of seats that no step can leave: the columns `n` and `keep`.
    pub struct Impossible {
        /// The number of people: a number, a range or a list
        n: Option<Range> = Flag::range("-n", "RANGE").required(),
        /// Count the sets instead, as n,impossible,possible; the full and empty sets are possible
        count: Option<bool> = Flag::switch("--count"),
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
        Ok(impossible::schema(&self.sizes()?, self.count == Some(true)))
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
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
    }
}
