//! The search under a rule other than the plain step, for seats or for a group.
//!
//! It keeps the bands, checkpoints and verdict of the plain search, and has its own way to find the
//! hits of a tile. A step whose count fails counts as a hit, until its row is about to be written.
//! So the table ends at the first failure that a row depends on, however the work was divided.

mod backend;
mod method;
#[cfg(test)]
mod tests;
mod waiting;

use std::sync::atomic::{AtomicBool, Ordering};

use num_bigint::BigUint;

pub(crate) use self::method::ALGORITHMS;
use self::method::RuleMethod;
pub(super) use self::waiting::Waiting;
use super::Goal;
use super::cases::Cases;
use super::ranks::Ranks;
use crate::engine::{Request, Rows, Value};
use crate::math::circle::Rule;
use crate::math::simd::Level;
use crate::math::steps::one_step::{count_out, follow};
use crate::tables::steps::band::{Ranked, Ready};
use crate::{Error, Result};

pub(super) struct RuleSearch {
    job: Cases,
    method: RuleMethod,
    /// For `check`: the method that tries each step found again.
    confirmer: Option<RuleMethod>,
    level: Level,
    threads: usize,
    /// Whether some hit may stand for a failure.
    may_have_failed: AtomicBool,
}

impl RuleSearch {
    pub fn new(job: &Cases, request: &Request) -> Result<Self> {
        if request.on_gpu {
            return Err(Error::unfinished(
                "--device: a search under --rule, --lives, --line or --held has no GPU kernel; use --device cpu",
            ));
        }
        let method = RuleMethod::choose(job, request.algorithm)?;
        let confirmer = (job.goal == Goal::Check).then(|| method.confirmer(job)).transpose()?;
        Ok(Self {
            job: job.clone(),
            method,
            confirmer,
            level: request.level,
            threads: request.threads,
            may_have_failed: false.into(),
        })
    }

    /// From now on each hit is tried again before it is written: it may stand for a failure.
    pub fn doubt_hits(&self) {
        self.may_have_failed.store(true, Ordering::Relaxed);
    }

    /// With nothing simplified, so that a second opinion does not share that with the first.
    fn rule(&self, n: u64, p: &BigUint) -> Result<Rule> {
        self.job.family.rule(p)?.as_stated().with_start(self.job.seating.start(n))
    }

    /// Whether `p` leaves `seats`, which ascend, last of `n`. None of them may be the first out,
    /// unless they are everyone.
    fn leaves(&self, method: RuleMethod, n: u64, seats: &[u64], p: &BigUint) -> Result<bool> {
        let rule = self.rule(n, p)?;
        let RuleMethod::Simulate(kind) = method else {
            return follow(n, &rule, self.job.seating.row(n), &self.positions(n, seats));
        };
        let is_other = |seat| seats.binary_search(&seat).is_err();
        count_out((n, &rule), (kind, self.level), n - seats.len() as u64, is_other)
    }

    fn positions(&self, n: u64, seats: &[u64]) -> Vec<u64> {
        seats.iter().filter_map(|&seat| self.job.seating.position(n, seat)).collect()
    }

    /// Writes the rows, up to the first whose step fails.
    pub fn write(&self, ready: &Ready, steps: &Ranks, rows: &mut Rows) -> Result<()> {
        let is_doubted = self.may_have_failed.load(Ordering::Relaxed);
        let again = self.confirmer.or(is_doubted.then_some(self.method));
        if again.is_none() && !self.job.is_group {
            super::task::write(ready, steps, self.job.goal, rows);
            return Ok(());
        }
        for (row, &rank) in ready.ranks.iter().enumerate() {
            if rank.is_none() && !self.job.goal.has_row_for_each_case() {
                rows.skip_key();
                continue;
            }
            let (n, seat) = (ready.sizes[row], ready.seats[row]);
            let seats = self.job.seats_of_case(n, seat)?;
            if let Some((method, p)) = again.zip(rank.map(|rank| steps.step(rank)))
                && !self.leaves(method, n, &seats, &p)?
            {
                return Err(Error::check_failed(format!(
                    "mismatch: the search says that step {p} leaves {} last of {n}, and a second count disagrees; run `josephus self-test`",
                    self.job.name(seat)
                )));
            }
            let kept = if self.job.is_group { Value::List(seats) } else { seat.into() };
            rows.push(&[n.into(), kept, steps.value(ready, row)]);
        }
        Ok(())
    }
}
