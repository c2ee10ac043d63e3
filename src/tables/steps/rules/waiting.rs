//! Saying that a search with no end is still looking, since under a rule it may never succeed.

use std::time::{Duration, Instant};

use crate::engine::Notes;
use crate::tables::steps::band::{Band, Ranked};
use crate::tables::steps::cases::Cases;
use crate::tables::steps::ranks::Ranks;
use crate::text::abridged;

/// A case is overdue after this many times the steps that chance would need.
const OVERDUE: u64 = 20;

const FIRST_WAIT: Duration = Duration::from_secs(1);
const FIRST_WAIT_IF_NOT_OVERDUE: Duration = Duration::from_secs(5);
const GROWTH: u32 = 4;

pub(in crate::tables::steps) struct Waiting {
    /// The case that the next row waits for, and the rank after its last step.
    case: (u64, u64, u64),
    since: Instant,
    /// How long it may wait before the next warning, if it is overdue.
    wait: Duration,
    /// The same for any other. It never starts again, or a table of slow rows would warn of each.
    ordinary_wait: Duration,
}

impl Default for Waiting {
    fn default() -> Self {
        let (wait, ordinary_wait) = (FIRST_WAIT, FIRST_WAIT_IF_NOT_OVERDUE);
        Self { case: (0, 0, 0), since: Instant::now(), wait, ordinary_wait }
    }
}

impl Waiting {
    /// `band` is the one that the next row comes from.
    pub fn watch(&mut self, job: &Cases, band: &Band<Ranks>, notes: &Notes) {
        let is_endless = band.share.end == u64::MAX && band.tried > band.share.start;
        let Some(case @ (n, seat, from)) = band.awaited().filter(|_| is_endless) else { return };
        if case != self.case {
            (self.case, self.since, self.wait) = (case, Instant::now(), FIRST_WAIT);
        }
        let waited = self.since.elapsed();
        if waited < FIRST_WAIT {
            return;
        }
        let is_overdue = (band.tried - from) / OVERDUE > job.odds(n);
        let wait = if is_overdue { &mut self.wait } else { &mut self.ordinary_wait };
        if waited < *wait {
            return;
        }
        *wait = waited * GROWTH;
        let step = |rank| abridged(&band.ranks.step(rank).to_string());
        let end = match band.end_of_awaited() {
            Some(rank) => format!(", which would be known at p = {}", step(rank)),
            None => ", and then this search never ends".to_owned(),
        };
        notes.warn(format!(
            "still looking for a step that leaves {} last of n = {n}: none from p = {} to {} does. Under this rule there may be no such step{end}; -p 1..N bounds the search",
            job.name(seat),
            step(from.min(band.tried - 1)),
            step(band.tried - 1),
        ));
    }
}
