//! The flags that say how a circle is counted.

use super::{Check, Eliminate, LeastStep, Shuffle, Sizes, Survivor};
use crate::engine::range::{Numbers, RangeSpec, parse_ordered, parse_positive};
use crate::engine::{Flag, Integer, Range, flags, text_or};
use crate::limits::abridged;
use crate::math::circle::{Counts, Start};
use crate::tables::Steps;
use crate::tables::counting::{Counting, Steps as CountedSteps};
use crate::{Error, Result};

const DEFAULT_STEP: &str = "2";

flags! {
    struct StartFlags in [
        Survivor.counting.from, Eliminate.counting.from, Shuffle.counting.from, Sizes.counting.from,
        Steps.search.from, LeastStep.search.from, Check.search.from
    ] {
        /// Counting starts at this seat
        start: Option<Integer> = Flag::number("--start", "SEAT"),
        /// This seat leaves first, and the count goes on after it
        first_out: Option<Integer> = Flag::number("--first-out", "SEAT").excludes(&["--start"]),
    }
}

impl StartFlags {
    pub fn start(&self) -> Result<Start> {
        Ok(match (&self.start, &self.first_out) {
            (Some(seat), _) => Start::At(parse_positive("--start", seat.text())?),
            (_, Some(seat)) => Start::FirstOut(parse_positive("--first-out", seat.text())?),
            _ => Start::default(),
        })
    }

    /// The sizes in `n` that hold the starting seat.
    pub fn sizes(&self, n: &Option<Range>) -> Result<Numbers> {
        let n = text_or(n, "");
        let (sizes, start) = (Numbers::parse("-n", n)?, self.start()?);
        let fitting = sizes.at_least(start.seat());
        if fitting.is_empty() {
            let flag = if self.first_out.is_some() { "--first-out" } else { "--start" };
            let seat = abridged(&start.seat().to_string());
            return Err(Error::bad_input(format!(
                "{flag}: seat {seat} is outside every circle of -n {}; choose a seat in 1..n",
                abridged(n)
            )));
        }
        Ok(fitting)
    }
}

flags! {
    struct CountingFlags in [Survivor.counting, Eliminate.counting, Shuffle.counting, Sizes.counting] {
        /// Every p-th leaves: 3, 1..100, n, 1..n
        p: Option<Range> = Flag::range("-p", "RANGE").default(DEFAULT_STEP),
        from: StartFlags,
        /// Turn k counts the k-th number; a finite list repeats: 3,1,2 or 1..
        counts: Option<Range> = Flag::new("--counts", "LIST").excludes(&["-p"]),
        /// A repeating deal: U puts the top card under, D deals it down
        pattern: Option<String> = Flag::new("--pattern", "WORD").excludes(&["-p", "--counts"]),
    }
}

impl CountingFlags {
    pub fn sizes(&self, n: &Option<Range>) -> Result<Numbers> {
        self.from.sizes(n)
    }

    pub fn is_given(&self) -> bool {
        *self != Self::default()
    }

    pub fn counting(&self) -> Result<Counting> {
        let steps = if let Some(list) = &self.counts {
            let counts = Counts::new(None, parse_ordered("--counts", list.text())?);
            CountedSteps::Varying(counts.map_err(|error| error.about("--counts"))?)
        } else if let Some(word) = &self.pattern {
            CountedSteps::Varying(
                Counts::from_pattern(word).map_err(|error| error.about("--pattern"))?,
            )
        } else {
            CountedSteps::Range(RangeSpec::parse("-p", text_or(&self.p, DEFAULT_STEP))?)
        };
        Ok(Counting { steps, start: self.from.start()? })
    }
}
