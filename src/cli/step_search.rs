//! The flags that `steps`, `least-step` and `check` share.

use super::counting::StartArgs;
use crate::engine::range::RangeSpec;
use crate::engine::{Algorithm, AnyQuestion, Choice, Request, Schema};
use crate::tables::keep::{self, KeepGoal, KeepSearch};
use crate::tables::steps::{self, Goal, SeatSearch};
use crate::{Error, Result};

/// Those for a seat, then those for `--keep`. Both lists begin with `naive`.
pub(super) const ALGORITHMS: &[Algorithm] = &{
    let (for_seat, for_keep) = (steps::ALGORITHMS, keep::ALGORITHMS);
    let mut all = [for_seat[0]; steps::ALGORITHMS.len() + keep::ALGORITHMS.len() - 1];
    let mut at = 1;
    while at < all.len() {
        all[at] =
            if at < for_seat.len() { for_seat[at] } else { for_keep[at + 1 - for_seat.len()] };
        at += 1;
    }
    all
};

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

    /// The seats to be the last ones standing, in any order: 1..n/2, 2..n:2
    #[arg(long, value_name = "RANGE", allow_hyphen_values = true, conflicts_with = "seat")]
    keep: Option<String>,

    #[command(flatten)]
    start: StartArgs,
}

impl StepSearchArgs {
    pub fn schema(&self, goal: Goal) -> Result<Schema> {
        match self.keep_search(goal)? {
            Some(search) => keep::schema(&search),
            None => self.seat_search(goal)?.schema(),
        }
    }

    pub fn question(&self, goal: Goal, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        if let Some(search) = self.keep_search(goal)? {
            return keep::question(search, request);
        }
        let names: Vec<_> = steps::ALGORITHMS.iter().map(|algorithm| algorithm.name).collect();
        if let Choice::Named(name) = request.algorithm
            && !names.contains(&name)
        {
            return Err(Error::bad_input(format!(
                "--algorithm: {name} is for --keep; for a seat use {}",
                names.join(", ")
            )));
        }
        self.seat_search(goal)?.question(request)
    }

    fn keep_search(&self, goal: Goal) -> Result<Option<KeepSearch>> {
        let Some(keep) = &self.keep else { return Ok(None) };
        Ok(Some(KeepSearch {
            sizes: self.start.sizes(&self.n)?,
            keep: RangeSpec::parse("--keep", keep)?,
            steps: RangeSpec::parse("-p", &self.p)?,
            start: self.start.start()?,
            goal: match goal {
                Goal::Steps { first } => KeepGoal::Steps { first },
                Goal::Least => KeepGoal::Least,
                Goal::Check => KeepGoal::Check,
            },
        }))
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
