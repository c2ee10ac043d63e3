//! What `check` concludes about groups.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::ErrorKind;
use crate::engine::Verdict;
use crate::engine::range::RangeSpec;

/// The circles that ended one way. A stored format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Cases {
    count: u64,
    first: u64,
    last: u64,
}

impl Cases {
    pub fn add(&mut self, n: u64) {
        let first = if self.count == 0 { n } else { self.first };
        *self = Self { count: self.count + 1, first, last: n };
    }
}

/// A stored format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Findings {
    pub held: Cases,
    pub refuted: Cases,
    /// How many of those a second search would have taken too long to confirm.
    pub refuted_once: u64,
    pub undecided: Cases,
    /// The largest least step, and the first `n` that has it.
    pub hardest: Option<(BigUint, u64)>,
}

impl Findings {
    pub fn verdict(&self, keep: &RangeSpec, steps: &RangeSpec) -> Verdict {
        let total = self.held.count + self.refuted.count + self.undecided.count;
        let share = |cases: &Cases| format!("{} of {total} circles", cases.count);
        let (message, failure) = if self.refuted.count > 0 {
            let mut message = format!(
                "counterexample: for n = {}, no step in {steps} leaves the seats {keep}; \
                 every residue was ruled out ({})",
                self.refuted.first,
                share(&self.refuted)
            );
            message += &match self.refuted_once {
                0 => ", and a second search agrees".to_owned(),
                count => format!("; {count} too large to confirm by a second search"),
            };
            if self.undecided.count > 0 {
                message += &format!("; {} undecided within -p", share(&self.undecided));
            }
            (message, Some(ErrorKind::CheckFailed))
        } else if self.undecided.count > 0 {
            let message = format!(
                "undecided within -p {steps}: for n = {}, none of those steps leaves the seats {keep} ({}); widen -p",
                self.undecided.first,
                share(&self.undecided)
            );
            (message, Some(ErrorKind::Unfinished))
        } else {
            let Cases { count, first, last } = self.held;
            let range = match count {
                1 => format!("n = {first}"),
                _ => format!("{count} circles from n = {first} to {last}"),
            };
            let hardest =
                self.hardest.as_ref().map(|(p, n)| format!("; hardest: n = {n}, p = {p}"));
            let hardest = hardest.unwrap_or_default();
            let message = format!(
                "always-possible holds for the seats {keep}, {range}, each step confirmed by simulation{hardest}"
            );
            (message, None)
        };
        Verdict { message, failure }
    }
}
