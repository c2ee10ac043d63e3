//! `josephus check`: a conjecture, over a range.

use super::TableCommand;
use super::step_search::{ALGORITHMS, StepSearchArgs};
use crate::Result;
use crate::engine::{Algorithm, AnyQuestion, Request, Schema};
use crate::tables::steps::Goal;

const EXAMPLES: &str = "\
Examples:
  josephus check always-possible -n 1..2000 --seat all -o steps.csv
  josephus check always-possible -n 7 -p 1..5
  josephus check always-possible -n 9 --keep 1,2,5,8,9

The verdict goes to stderr. Exit codes: 0 it holds, 1 a counterexample, 3 undecided within -p.";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Conjecture {
    /// For each n and seat, some step leaves that seat last
    AlwaysPossible,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Check {
    /// The conjecture to check
    conjecture: Conjecture,

    #[command(flatten)]
    search: StepSearchArgs,
}

impl Check {
    fn goal(&self) -> Goal {
        match self.conjecture {
            Conjecture::AlwaysPossible => Goal::Check,
        }
    }
}

impl TableCommand for Check {
    const ALGORITHMS: &[Algorithm] = ALGORITHMS;
    const HAS_GPU_KERNEL: bool = true;

    fn schema(&self) -> Result<Schema> {
        self.search.schema(self.goal())
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        self.search.question(self.goal(), request)
    }
}
