//! `josephus least-step`: the least step that leaves a seat last.

use super::TableCommand;
use super::step_search::{ALGORITHMS, StepSearchArgs};
use crate::Result;
use crate::engine::{Algorithm, AnyQuestion, Request, Schema};
use crate::tables::steps::Goal;

const EXAMPLES: &str = "\
Examples:
  josephus least-step -n 1..100000 -o least-step.csv
  josephus least-step -n 12 --seat all
  josephus least-step -n 1..10000 --records p
  josephus least-step -n 17 --first-out 1 --seat 13
  josephus least-step -n 2..20:2 --keep 1..n/2";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct LeastStep {
    #[command(flatten)]
    search: StepSearchArgs,
}

impl TableCommand for LeastStep {
    const ALGORITHMS: &[Algorithm] = ALGORITHMS;
    const HAS_GPU_KERNEL: bool = true;

    fn schema(&self) -> Result<Schema> {
        self.search.schema(Goal::Least)
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        self.search.question(Goal::Least, request)
    }
}
