//! The spec of `certificate`.

use crate::Result;
use crate::engine::range::{Numbers, RangeSpec};
use crate::engine::{
    About, AnyQuestion, Flag, Index, Range, Request, Schema, Spec, erased, flags, text_or,
};
use crate::tables::certificate::{self, CertificateTable};
use crate::tables::grid::{Within, index_of};

const EXAMPLES: &str = "\
Examples:
  josephus certificate -n 5 --seat all
  josephus certificate -n 1000 --seat 777 --format list

The step has about 0.43 n digits, and is checked before it is printed.
For the least step that leaves a seat last, use least-step.";

flags! {
    /// A step that leaves a seat last, built from the proof: the columns `n`, `seat` and `p`.
    pub struct Certificate {
        /// The number of people: a number, a range or a list
        n: Option<Range> = Flag::range("-n", "RANGE").required(),
        /// The seats to leave last; may use n, or be `all`
        seat: Option<Range> = Flag::range("--seat", "RANGE").default("1"),
    }
}

impl Certificate {
    /// The table for these numbers of people.
    pub fn new(n: impl Into<Range>) -> Self {
        Self::default().n(n)
    }

    fn cells(&self) -> Result<(Numbers, RangeSpec)> {
        let sizes = Numbers::parse("-n", text_or(&self.n, ""))?;
        Ok((sizes, RangeSpec::parse("--seat", text_or(&self.seat, "1"))?))
    }
}

impl Spec for Certificate {
    fn about(&self) -> &'static About {
        &About {
            name: "certificate",
            summary: "A step that leaves a seat last, built from the proof",
            examples: EXAMPLES,
            algorithms: certificate::ALGORITHMS,
            has_gpu_kernel: false,
        }
    }

    fn schema(&self) -> Result<Schema> {
        let (sizes, seats) = self.cells()?;
        certificate::schema(&sizes, &seats)
    }

    fn index(&self) -> Result<Index> {
        let (sizes, seats) = self.cells()?;
        index_of(&sizes, &[&Within(&seats)])
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        let (sizes, seats) = self.cells()?;
        Ok(erased(CertificateTable::new(&sizes, seats, request)?))
    }
}

#[cfg(test)]
mod tests {
    use crate::tables::testing::assert_resumable;

    #[test]
    fn the_table_can_be_stopped_anywhere() {
        assert!(assert_resumable("certificate -n 1..60,1000 --seat 2..n:2") > 2);
    }
}
