//! The flags that say how a circle is counted.

use crate::engine::range::{Numbers, RangeSpec, parse_ordered, parse_positive};
use crate::limits::abridged;
use crate::math::circle::{Counts, Start};
use crate::tables::{Counting, Steps};
use crate::{Error, Result};

pub(super) const DEFAULT_STEP: &str = "2";

#[derive(clap::Args)]
pub(super) struct StartArgs {
    /// Counting starts at this seat
    #[arg(long, value_name = "SEAT", allow_hyphen_values = true)]
    start: Option<String>,

    /// This seat leaves first, and the count goes on after it
    #[arg(long, value_name = "SEAT", allow_hyphen_values = true, conflicts_with = "start")]
    first_out: Option<String>,
}

impl StartArgs {
    pub fn start(&self) -> Result<Start> {
        Ok(match (&self.start, &self.first_out) {
            (Some(seat), _) => Start::At(parse_positive("--start", seat)?),
            (_, Some(seat)) => Start::FirstOut(parse_positive("--first-out", seat)?),
            _ => Start::default(),
        })
    }

    /// The sizes in `n` that hold the starting seat.
    pub fn sizes(&self, n: &str) -> Result<Numbers> {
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

#[derive(clap::Args)]
pub(super) struct CountingArgs {
    /// Every p-th leaves: 3, 1..100, n, 1..n [default: 2]
    #[arg(short, value_name = "RANGE", allow_hyphen_values = true)]
    p: Option<String>,

    #[command(flatten)]
    start: StartArgs,

    /// Turn k counts the k-th number; a finite list repeats: 3,1,2 or 1..
    #[arg(long, value_name = "LIST", allow_hyphen_values = true, conflicts_with = "p")]
    counts: Option<String>,

    /// A repeating deal: U puts the top card under, D deals it down
    #[arg(long, value_name = "WORD", conflicts_with_all = ["p", "counts"])]
    pattern: Option<String>,
}

impl CountingArgs {
    pub fn sizes(&self, n: &str) -> Result<Numbers> {
        self.start.sizes(n)
    }

    pub fn is_given(&self) -> bool {
        let StartArgs { start, first_out } = &self.start;
        [&self.p, &self.counts, &self.pattern, start, first_out].iter().any(|flag| flag.is_some())
    }

    pub fn counting(&self) -> Result<Counting> {
        let steps = if let Some(list) = &self.counts {
            let counts = Counts::new(None, parse_ordered("--counts", list)?);
            Steps::Varying(counts.map_err(|error| error.about("--counts"))?)
        } else if let Some(word) = &self.pattern {
            Steps::Varying(Counts::from_pattern(word).map_err(|error| error.about("--pattern"))?)
        } else {
            Steps::Range(RangeSpec::parse("-p", self.p.as_deref().unwrap_or(DEFAULT_STEP))?)
        };
        Ok(Counting { steps, start: self.start.start()? })
    }
}
