//! Sets of numbers of any size.

use std::fmt;

use num_bigint::BigUint;

use super::set::{Parts, Set};
use super::syntax::{Scope, parse_list};
use super::{BigRun, Words};
use crate::Result;
use crate::math::progression::Progression;

/// A sorted set of positive integers, perhaps with no end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Numbers(pub(super) Set<BigUint>);

impl Numbers {
    pub fn parse(flag: &str, text: &str) -> Result<Self> {
        let mut parts = Parts::default();
        parse_list(flag, text, Scope::Constants, |item| {
            item.constant().into_iter().for_each(|part| parts.push(part));
        })?;
        parts.into_set().map(Self).map_err(|error| error.about(flag))
    }

    /// None of `members` is 0.
    pub fn of(members: impl IntoIterator<Item = BigUint>) -> Result<Self> {
        let mut parts = Parts::default();
        for member in members {
            parts.push(Progression {
                first: member.clone(),
                stride: 1u8.into(),
                last: Some(member),
            });
        }
        parts.into_set().map(Self)
    }

    /// `first..=last`, where `first` is at least 1.
    pub fn span(first: BigUint, last: BigUint) -> Result<Self> {
        Set::new(Vec::from_iter(Progression::new(first, 1u8.into(), Some(last)))).map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_open(&self) -> bool {
        self.0.is_open()
    }

    /// Whether no number between two members is missing.
    pub fn is_consecutive(&self) -> bool {
        self.0.is_consecutive()
    }

    pub fn first(&self) -> Option<BigUint> {
        self.0.first()
    }

    /// `None` if the set is empty or has no end.
    pub fn last(&self) -> Option<BigUint> {
        self.0.last()
    }

    /// `None` if there is no end.
    pub fn len(&self) -> Option<BigUint> {
        self.0.len()
    }

    /// The member, if there is just one.
    pub fn only(&self) -> Option<BigUint> {
        self.last().filter(|last| self.first().as_ref() == Some(last))
    }

    /// From [`Self::periodic_from`] on, the set repeats with this period.
    pub fn period(&self) -> BigUint {
        self.0.period()
    }

    pub fn periodic_from(&self) -> BigUint {
        self.0.periodic_from()
    }

    /// The first, stride and last of the progressions whose union is the set. They may overlap.
    pub fn progressions(&self) -> impl Iterator<Item = (BigUint, BigUint, Option<BigUint>)> + '_ {
        self.0.parts().map(|part| (part.first, part.stride, part.last))
    }

    pub fn contains(&self, x: &BigUint) -> bool {
        self.next_from(x).as_ref() == Some(x)
    }

    /// The least member that is at least `x`.
    pub fn next_from(&self, x: &BigUint) -> Option<BigUint> {
        self.0.next_from(x)
    }

    pub fn count_below(&self, x: &BigUint) -> BigUint {
        self.0.count_below(x)
    }

    /// Counts from 0.
    pub fn nth(&self, index: &BigUint) -> Option<BigUint> {
        self.0.nth(index)
    }

    pub fn at_least(&self, least: &BigUint) -> Self {
        Self(self.0.at_least(least))
    }

    pub fn at_most(&self, most: &BigUint) -> Self {
        Self(self.0.at_most(most))
    }

    pub fn iter(&self) -> impl Iterator<Item = BigUint> + '_ {
        std::iter::successors(self.first(), |member| self.next_from(&(member + 1u8)))
    }

    /// The run of 1 to `max_len` members that starts at [`Self::next_from`].
    pub fn run_from(&self, x: &BigUint, max_len: u64) -> Option<BigRun> {
        self.0.run_from(x, max_len).map(|(first, stride, len)| BigRun { first, stride, len })
    }

    /// The members that fit a word.
    pub fn words(&self) -> Words {
        Words(self.0.words())
    }

    /// Whether [`Self::words`] is the whole set.
    pub fn fits_words(&self) -> bool {
        self.is_empty() || self.last().is_some_and(|last| last.bits() <= 64)
    }
}

impl fmt::Display for Numbers {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
