//! The flags that `steps`, `least-step` and `check` share.

use super::counting::StartArgs;
use crate::Result;
use crate::range::RangeSpec;
use crate::sweep::{AnyQuestion, Request};
use crate::table::Schema;
use crate::tables::steps::{Goal, SeatSearch};

#[derive(clap::Args)]
pub(super) struct StepSearchArgs {
    /// How many people: 41, 1..1000, 2..
    #[arg(short, value_name = "RANGE", allow_hyphen_values = true)]
    n: String,

    /// The steps to try: 1..1e6, 2..:2, 1..n
    #[arg(short, value_name = "RANGE", allow_hyphen_values = true, default_value = "1..")]
    p: String,

    /// The seat to be left last: 1, n, 1..10, all
    #[arg(long, value_name = "RANGE", allow_hyphen_values = true, default_value = "1")]
    seat: String,

    #[command(flatten)]
    start: StartArgs,
}

impl StepSearchArgs {
    pub fn schema(&self, goal: Goal) -> Result<Schema> {
        self.seat_search(goal)?.schema()
    }

    pub fn question(&self, goal: Goal, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        self.seat_search(goal)?.question(request)
    }

    fn seat_search(&self, goal: Goal) -> Result<SeatSearch> {
        Ok(SeatSearch {
            sizes: self.start.sizes(&self.n)?,
            seats: RangeSpec::parse("--seat", &self.seat)?,
            steps: RangeSpec::parse("-p", &self.p)?,
            start: self.start.start()?,
            goal,
        })
    }
}
