//! The flags of `certificate`, and its job.

use super::{ALGORITHMS, CertificateTable, schema};
use crate::Result;
use crate::engine::range::{Numbers, RangeSpec};
use crate::engine::{
    About, AnyQuestion, Checks, Chosen, Flag, Index, Job, Range, Request, RowCheck, Schema, Shape,
    Spec, Trial, erased, flags, text_or,
};
use crate::tables::grid::{Within, index_of};
use crate::tables::steps;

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
}

impl Spec for Certificate {
    fn about(&self) -> &'static About {
        &About {
            name: "certificate",
            summary: "A step that leaves a seat last, built from the proof",
            examples: EXAMPLES,
            algorithms: ALGORITHMS,
            has_gpu_kernel: false,
            keys: &[],
            order: &[],
        }
    }

    fn keys_of_calls(&self) -> &'static [&'static str] {
        &["-n", "--seat"]
    }

    fn job(&self) -> Result<Box<dyn Job>> {
        let sizes = Numbers::parse("-n", text_or(&self.n, ""))?;
        let seats = RangeSpec::parse("--seat", text_or(&self.seat, "1"))?;
        Ok(Box::new(CertificateJob { sizes, seats }))
    }
}

impl Checks for Certificate {
    fn trials(&self) -> &'static [Trial] {
        &[Trial::Literal("-n 1..24 --seat all")]
    }

    fn shapes(&self) -> &'static [Shape] {
        const { &[steps::check::SEAT] }
    }

    fn row_check(&self, _: &Shape) -> Option<Result<RowCheck>> {
        Some(steps::check::row_check(&Default::default(), &Default::default()))
    }
}

#[derive(Clone)]
struct CertificateJob {
    sizes: Numbers,
    seats: RangeSpec,
}

impl Job for CertificateJob {
    fn schema(&self) -> Result<Schema> {
        schema(&self.sizes, &self.seats)
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        CertificateTable::new(&self.sizes, self.seats.clone(), request).map(erased)
    }

    fn circles(&self) -> Option<Numbers> {
        Some(self.sizes.clone())
    }

    fn set(&mut self, chosen: Chosen) -> Result<()> {
        match chosen.flag {
            "-n" => self.sizes = chosen.set()?,
            "--seat" => self.seats = chosen.range()?,
            _ => return Err(chosen.is_no_key()),
        }
        Ok(())
    }

    fn index(&self) -> Result<Index> {
        index_of(&self.sizes, &[&Within(&self.seats)])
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
