//! Sets of numbers that fit a machine word.

use std::fmt;

use super::set::Set;
use crate::Result;
use crate::math::progression::Progression;
use crate::math::runs::{self, Run};

/// A sorted, finite set of positive words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Words(pub(super) Set<u128>);

// Every member is a word and 0 is never one, so members and counts alike narrow without loss.
impl Words {
    /// `first..=last`, where `first` is at least 1.
    pub fn span(first: u64, last: u64) -> Result<Self> {
        let part = Progression::<u128>::new(first.into(), 1, Some(last.into()));
        Set::new(Vec::from_iter(part)).map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether no number between two members is missing.
    pub fn is_consecutive(&self) -> bool {
        self.0.is_consecutive()
    }

    pub fn first(&self) -> Option<u64> {
        self.0.first().map(|member| member as u64)
    }

    pub fn last(&self) -> Option<u64> {
        self.0.last().map(|member| member as u64)
    }

    pub fn len(&self) -> u64 {
        self.0.len().map_or(0, |len| len as u64)
    }

    pub fn contains(&self, x: u64) -> bool {
        self.next_from(x) == Some(x)
    }

    /// The least member that is at least `x`.
    pub fn next_from(&self, x: u64) -> Option<u64> {
        self.0.next_from(&x.into()).map(|member| member as u64)
    }

    pub fn count_below(&self, x: u64) -> u64 {
        self.0.count_below(&x.into()) as u64
    }

    /// Counts from 0.
    pub fn nth(&self, index: u64) -> Option<u64> {
        self.0.nth(&index.into()).map(|member| member as u64)
    }

    pub fn at_least(&self, least: u64) -> Self {
        Self(self.0.at_least(&least.into()))
    }

    pub fn at_most(&self, most: u64) -> Self {
        Self(self.0.at_most(&most.into()))
    }

    pub fn iter(&self) -> impl Iterator<Item = u64> + '_ {
        self.iter_from(0)
    }

    /// The members that are at least `x`, ascending.
    pub fn iter_from(&self, x: u64) -> impl Iterator<Item = u64> + '_ {
        self.runs_from(x).flat_map(runs::members)
    }

    /// The same, in runs.
    pub fn runs_from(&self, x: u64) -> impl Iterator<Item = Run> + '_ {
        let after = |run: &Run| self.run_from(run.last().checked_add(1)?, u64::MAX);
        std::iter::successors(self.run_from(x, u64::MAX), after)
    }

    /// The members in `from..=through`, ascending.
    pub fn between(&self, mut from: u64, through: u64) -> Vec<u64> {
        let mut listed = Vec::new();
        while let Some(run) =
            self.run_from(from, u64::MAX).and_then(|run| runs::up_to(run, through))
        {
            listed.extend(runs::members(run));
            if run.last() == through {
                break;
            }
            from = run.last() + 1;
        }
        listed
    }

    /// The run of 1 to `max_len` members that starts at [`Self::next_from`].
    pub fn run_from(&self, x: u64, max_len: u64) -> Option<Run> {
        let (first, stride, len) = self.0.run_from(&x.into(), max_len)?;
        Some(Run { first: first as u64, stride: stride as u64, len })
    }
}

impl fmt::Display for Words {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
