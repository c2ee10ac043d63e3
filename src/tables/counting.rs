//! The rules that a table runs over.

use num_bigint::BigUint;

use crate::Result;
use crate::engine::range::RangeSpec;
use crate::math::circle::{Counts, Rule, Start};

#[derive(Clone)]
pub(crate) struct Counting {
    pub steps: Steps,
    pub start: Start,
}

#[derive(Clone)]
pub(crate) enum Steps {
    /// A rule for each step.
    Range(RangeSpec),
    /// One rule, and no `p` column.
    Varying(Counts),
}

impl Counting {
    pub fn has_p(&self) -> bool {
        matches!(self.steps, Steps::Range(_))
    }

    /// The rule for the step `p`, which varying counts ignore.
    pub fn rule(&self, p: &BigUint) -> Result<Rule> {
        let rule = match &self.steps {
            Steps::Range(_) => Rule::big_step(p.clone())?,
            Steps::Varying(counts) => Rule::counts(counts.clone()),
        };
        rule.with_start(self.start.clone())
    }
}
