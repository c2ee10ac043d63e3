//! The rules that a table runs over.

use num_bigint::BigUint;

use crate::engine::range::RangeSpec;
use crate::engine::{Choice, Column, Heading, Rows};
use crate::math::circle::{Counts, Rule, Start, Support};
use crate::{Error, Result};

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
        self.p_range().is_some()
    }

    /// The range of `p`, if the rule has one.
    pub fn p_range(&self) -> Option<&RangeSpec> {
        if let Steps::Range(range) = &self.steps { Some(range) } else { None }
    }

    /// The methods that its rules allow, which are the same for every `p`.
    pub fn support(&self) -> Result<Support> {
        Ok(self.rule(&1u8.into())?.support())
    }

    /// Columns of numbers: `n`, then `p` if the rule has one, then `others`.
    pub fn headings(&self, others: &[&'static str]) -> Vec<Heading> {
        let cell = if self.has_p() { &["n", "p"][..] } else { &["n"] };
        let others = others.iter().copied().map(Heading::number);
        cell.iter().copied().map(Heading::key).chain(others).collect()
    }

    /// Adds rows under [`Self::headings`]. The second column is `p`, wanted or not.
    pub fn write<const N: usize>(&self, rows: &mut Rows, len: usize, mut columns: [Column; N]) {
        if self.has_p() {
            return rows.batch(len, &columns);
        }
        columns.swap(0, 1);
        rows.batch(len, &columns[1..]);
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

/// The refusal of a choice of algorithm that the rule does not support.
pub(super) fn unsupported(choice: Choice) -> Error {
    Error::bad_input(match choice {
        Choice::Named(name) => {
            format!("--algorithm {name} does not take this rule; leave the flag out")
        }
        _ => "--double-check: only one algorithm takes this rule; leave the flag out".to_owned(),
    })
}
