//! `josephus steps`: the steps that leave a seat last.

use super::TableCommand;
use super::step_search::{ALGORITHMS, StepSearchArgs};
use crate::Result;
use crate::engine::range::parse_word;
use crate::engine::{Algorithm, AnyQuestion, Request, Schema};
use crate::tables::steps::Goal;

const EXAMPLES: &str = "\
Examples:
  josephus steps -n 5 --first 10 --format list
  josephus steps -n 41 --seat 31 -p 1..1000
  josephus steps -n 2..20 --seat all --first 3
  josephus steps -n 2000 | head";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Steps {
    #[command(flatten)]
    search: StepSearchArgs,

    /// Stop after K steps for each n and seat
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    first: Option<String>,
}

impl Steps {
    fn goal(&self) -> Result<Goal> {
        let first = self.first.as_deref().map(|first| parse_word("--first", first));
        Ok(Goal::Steps { first: first.transpose()? })
    }
}

impl TableCommand for Steps {
    const ALGORITHMS: &[Algorithm] = ALGORITHMS;
    const HAS_GPU_KERNEL: bool = true;

    fn schema(&self) -> Result<Schema> {
        self.search.schema(self.goal()?)
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        self.search.question(self.goal()?, request)
    }
}
