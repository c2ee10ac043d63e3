//! Ranges that may depend on `n`.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use super::set::{Parts, Set};
use super::syntax::{Formula, Item, Scope, parse_list};
use super::{Numbers, Words, unambiguous};
use crate::engine::expr::{Bounds, Number, Program};
use crate::math::progression::Progression;
use crate::{Error, Result};

/// A list of numbers and ranges that may use `n`, and so gives a set for each `n`.
///
/// Members below 1 are dropped, and a range that runs backwards for some `n` is empty there.
#[derive(Clone, Debug)]
pub(crate) struct RangeSpec {
    flag: String,
    /// The items that do not use `n`.
    pub(super) fixed: Numbers,
    pub(super) fixed_words: Words,
    pub(super) formulas: Vec<Formula>,
}

impl RangeSpec {
    pub fn parse(flag: &str, text: &str) -> Result<Self> {
        Self::parse_in(flag, text, Scope::WithN)
    }

    /// Numbers of any sign, each held with [`SIGNED_OFFSET`](super::SIGNED_OFFSET) added.
    pub fn parse_raised(flag: &str, text: &str) -> Result<Self> {
        Self::parse_in(flag, text, Scope::Signed)
    }

    pub fn of(flag: &str, fixed: Numbers) -> Self {
        Self { flag: flag.to_owned(), fixed_words: fixed.words(), fixed, formulas: Vec::new() }
    }

    pub(super) fn parse_in(flag: &str, text: &str, scope: Scope) -> Result<Self> {
        let (mut parts, mut formulas) = (Parts::default(), Vec::new());
        parse_list(flag, text, scope, |item| match item {
            Item::Constant(part) => parts.push(part),
            Item::Formula(formula) => formulas.push(formula),
        })?;
        let fixed = Numbers(parts.into_set().map_err(|error| error.about(flag))?);
        Ok(Self { flag: flag.to_owned(), fixed_words: fixed.words(), fixed, formulas })
    }

    pub fn uses_n(&self) -> bool {
        !self.formulas.is_empty()
    }

    pub fn is_open(&self) -> bool {
        self.fixed.is_open() || self.formulas.iter().any(|formula| formula.last.is_none())
    }

    /// Whether an item that uses `n` can stand for several numbers.
    pub fn has_varying_range(&self) -> bool {
        self.formulas.iter().any(|formula| formula.last.as_ref() != Some(&formula.first))
    }

    /// The members, unless they depend on `n`.
    pub fn fixed(&self) -> Option<&Numbers> {
        (!self.uses_n()).then_some(&self.fixed)
    }

    /// Whether each `n` in `least..=most` has one member, or else none, if bounds on the formulas
    /// show either. With `is_within`, members above `n` do not count.
    pub fn has_one_throughout(
        &self,
        least: &BigUint,
        most: Option<&BigUint>,
        is_within: bool,
    ) -> Option<bool> {
        let fixed_up_to = |n: Option<&BigUint>| match n.filter(|_| is_within) {
            Some(n) => self.fixed.count_below(&(n + 1u8)).to_u64(),
            None => self.fixed.len()?.to_u64(),
        };
        let mut members = fixed_up_to(Some(least)).filter(|&members| members <= 1)?;
        if fixed_up_to(most) != Some(members) || self.has_varying_range() {
            return None;
        }
        let more = most.map(|most| most - least);
        let holds = |claim: &Bounds| claim.is_positive(more.as_ref());
        for formula in &self.formulas {
            let member = formula.first.bounds(least);
            let excess = member.minus(&Bounds::size(least));
            if holds(&member) && (!is_within || holds(&excess.opposite())) {
                members += 1;
            } else if !(holds(&member.opposite()) || (is_within && holds(&excess))) {
                return None;
            }
        }
        (members <= 1).then_some(members == 1)
    }

    /// Whether bounds on the formulas show that no `n` in `least..=most` has a member in `1..=n`.
    pub fn has_none_within(&self, least: &BigUint, most: &BigUint) -> bool {
        let more = most - least;
        let holds = |claim: Bounds| claim.is_positive(Some(&more));
        let has_none = |formula: &Formula| {
            let first = formula.first.bounds(least);
            let last = formula.last.as_ref().map(|last| last.bounds(least));
            holds(first.minus(&Bounds::size(least)))
                || last.is_some_and(|last| holds(last.opposite()) || holds(first.minus(&last)))
        };
        self.fixed.first().is_none_or(|first| first > *most) && self.formulas.iter().all(has_none)
    }

    pub fn at(&self, n: &BigUint) -> Result<Numbers> {
        if !self.uses_n() {
            return Ok(self.fixed.clone());
        }
        let number = BigInt::from(n.clone()).into();
        let varying = self.formulas.iter().filter_map(|formula| formula.at(&number).transpose());
        let parts = self.fixed.0.parts().map(Ok).chain(varying).collect::<Result<_>>();
        parts.and_then(Set::new).map(Numbers).map_err(|error| {
            let place = if n.bits() <= 256 { format!("n = {n}") } else { "a large n".to_owned() };
            error.about(format!("{} {self}, at {place}", self.flag))
        })
    }

    /// The members in `1..=n`.
    pub fn within(&self, n: &BigUint) -> Result<Numbers> {
        Ok(self.at(n)?.at_most(n))
    }

    /// [`Self::within`], in machine words where the formulas allow.
    pub fn words_within(&self, n: u64) -> Result<Words> {
        self.small_words(n).map_or_else(|| Ok(self.within(&n.into())?.words()), Ok)
    }

    /// `None` if a formula needs big integers or fails.
    fn small_words(&self, n: u64) -> Option<Words> {
        if !self.uses_n() {
            return Some(self.fixed_words.at_most(n));
        }
        let (n, most) = (Number::from_unsigned(n), u128::from(n));
        let word = |program: &Program| value(program, &n).ok()?.word();
        let fixed = self.fixed_words.0.parts();
        let mut parts: Vec<_> = fixed.filter_map(|part| part.clipped(&0, Some(&most))).collect();
        for formula in &self.formulas {
            let stride = word(&formula.stride).filter(|&stride| stride > 0)?;
            let first = first_positive(i128::from(word(&formula.first)?), &stride.into());
            let last = match &formula.last {
                Some(last) => most.min(word(last)?.max(0) as u128),
                None => most,
            };
            parts.extend(Progression::new(first as u128, stride as u128, Some(last)));
        }
        Set::new(parts).ok().map(Words)
    }
}

impl Formula {
    fn at(&self, n: &Number) -> Result<Option<Progression<BigUint>>> {
        let big = |program: &Program| value(program, n).map(Number::into_big);
        let (first, stride) = (big(&self.first)?, big(&self.stride)?);
        let last = self.last.as_ref().map(big).transpose()?;
        if !stride.is_positive() {
            return Err(Error::bad_input("the stride must be at least 1; max(1, ...) keeps it so"));
        }
        let natural = |x: BigInt| x.try_into().unwrap_or_default();
        let first = first_positive(first, &stride);
        Ok(Progression::new(natural(first), natural(stride), last.map(natural)))
    }
}

pub(super) fn value(program: &Program, n: &Number) -> Result<Number> {
    program.run(&mut Vec::new(), |_| Some(n.clone()))?.ok_or_else(super::syntax::no_value)
}

fn first_positive<T: Integer + Signed>(first: T, stride: &T) -> T {
    if first.is_positive() { first } else { (first - T::one()).mod_floor(stride) + T::one() }
}

/// As a stored job has it, and as it can be pasted after a flag: with spaces only where it needs them.
impl fmt::Display for RangeSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let fixed = (!self.fixed.is_empty()).then(|| self.fixed.to_string());
        let formulas = self.formulas.iter().map(|formula| formula.text.clone());
        let list = fixed.into_iter().chain(formulas).collect::<Vec<_>>().join(",");
        f.write_str(&unambiguous(&list.replace(", ", ",")))
    }
}
