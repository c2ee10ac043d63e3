//! The flags of `sizes`, and its job.

use super::{ALGORITHMS, SizesTable, schema};
use crate::Result;
use crate::engine::range::{RangeSpec, parse_word};
use crate::engine::{
    About, AnyQuestion, Checks, Chosen, Flag, Index, Integer, Job, Range, Request, Schema, Shape,
    Spec, Trial, erased, flags, text_or,
};
use crate::tables::grid::index_of;
use crate::tables::{Circles, CountingFlags, Survivor};

const DEFAULT_SEAT: &str = "1";
const DEFAULT_SIZES: &str = "1..";

const EXAMPLES: &str = "\
Examples:
  josephus sizes -p 3 --seat n --first 9          the circles in which the last seat is last
  josephus sizes -p 3..10 -n 1..10^300            those in which seat 1 is, for eight steps
  josephus sizes -p 4 --seat 1..p-1 -n 1..100     seats may depend on n and p
  josephus sizes --counts 1.. -n 1..10000         another rule, for which each n is tested";

flags! {
    /// The circles in which a given seat is last: the columns `p`, `seat` and `n`.
    pub struct Sizes {
        /// The numbers of people to search
        n: Option<Range> = Flag::range("-n", "RANGE").default(DEFAULT_SIZES),
        /// The seats that are to be last, which may use n and p: 1, n, (n+1)/2, 1..p-1
        seat: Option<Range> = Flag::range("--seat", "RANGE").default(DEFAULT_SEAT),
        /// Stop after K rows for each step
        first: Option<Integer> = Flag::number("--first", "K"),
        counting: CountingFlags,
    }
}

impl Sizes {
    /// The table for seat 1, step 2 and every number of people, until its methods say otherwise.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Spec for Sizes {
    fn about(&self) -> &'static About {
        &About {
            name: "sizes",
            summary: "The circles in which a given seat is last",
            examples: EXAMPLES,
            algorithms: ALGORITHMS,
            has_gpu_kernel: false,
            keys: &["-p", "--start", "--first-out", "--lives"],
            order: &["-p"],
        }
    }

    fn job(&self) -> Result<Box<dyn Job>> {
        let circles = self.counting.circles(text_or(&self.n, DEFAULT_SIZES))?;
        let parse =
            if circles.counting.has_p() { RangeSpec::parse_with_step } else { RangeSpec::parse };
        let seats = parse("--seat", text_or(&self.seat, DEFAULT_SEAT))?;
        let first =
            self.first.as_ref().map(|first| parse_word("--first", first.text())).transpose()?;
        Ok(Box::new(SizesJob { circles, seats, first }))
    }
}

impl Checks for Sizes {
    fn trials(&self) -> &'static [Trial] {
        &[Trial::Literal("-p 1..9,2^64 -n 1..200 --seat 1..p-1,(n+1)//2,n")]
    }

    /// Only its job tells this table from `steps`, which has the same columns.
    fn shapes(&self) -> &'static [Shape] {
        const UNCHECKED: Option<&str> = Some("whether each seat is one of --seat");
        const { &[Shape { is_assumed: false, unchecked: UNCHECKED, ..Shape::new(&["n"], &["seat"]) }] }
    }

    fn recomputed_by(&self) -> Option<Box<dyn Spec>> {
        Some(Box::new(Survivor { counting: self.counting.clone(), ..Survivor::default() }))
    }
}

#[derive(Clone)]
struct SizesJob {
    circles: Circles,
    seats: RangeSpec,
    first: Option<u64>,
}

impl Job for SizesJob {
    fn schema(&self) -> Result<Schema> {
        Ok(schema(&self.circles.counting))
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        let (sizes, Self { circles, seats, first }) = (self.circles.sizes()?, self.clone());
        SizesTable::new(circles.counting, sizes, seats, first, request).map(erased)
    }

    /// Only the first row of each of several steps has a key to go by.
    fn index(&self) -> Result<Index> {
        let steps = self.circles.counting.p_range().and_then(RangeSpec::fixed);
        match steps.filter(|steps| steps.first() != steps.last()) {
            Some(steps) if self.first == Some(1) => Ok(index_of(steps, &[])?.with_gaps_in(&["p"])),
            _ => Ok(Index::from_one()),
        }
    }

    fn set(&mut self, chosen: Chosen) -> Result<()> {
        self.circles.set(chosen)
    }

    fn chooses_nothing(&self) -> bool {
        let least = self.seats.fixed().and_then(|seats| seats.first());
        least.zip(self.circles.asked.last()).is_some_and(|(seat, largest)| seat > largest)
    }
}

#[cfg(test)]
mod tests {
    use crate::tables::testing::assert_resumable;

    #[test]
    fn the_table_can_be_stopped_within_a_step() {
        for job in [
            "sizes -p 3000 --seat n -n 1..10^80",
            "sizes -p 3,4 --seat 1..n/2 --first 200000 --format latex",
            "sizes -p 3 -n 1..9e6 --seat 'isqrt(n)..isqrt(n)+2'",
            "sizes --counts 1.. --first 60 --seat 1..9 --format markdown",
            "sizes --rule turn*turn%31+1 -n 1..2e6 --seat 1,n",
            "sizes -p 5 -n 2e8..2e8+9 --seat all --algorithm recurrence",
        ] {
            assert!(assert_resumable(job) > 1, "{job}");
        }
    }
}
