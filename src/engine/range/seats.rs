//! A range as the seats of `sizes`: it may use `p` too, and is asked about one seat at a time.

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use super::RangeSpec;
use super::spec::value;
use super::syntax::{Formula, STEP, Scope};
use crate::Result;
use crate::engine::expr::{Bounds, Number, Program};
use crate::math::sizes::SeatRange;

impl RangeSpec {
    /// A range that may use `p` as well as `n`. It has members only after [`Self::with_step`].
    pub fn parse_with_step(flag: &str, text: &str) -> Result<Self> {
        Self::parse_in(flag, text, Scope::WithStep)
    }

    pub fn with_step(&self, p: &BigUint) -> Self {
        let (mut range, p) = (self.clone(), Number::from(BigInt::from(p.clone())));
        for Formula { first, last, stride, .. } in &mut range.formulas {
            for program in [first, stride].into_iter().chain(last) {
                *program = program.with_value(STEP, &p);
            }
        }
        range
    }

    /// Whether `seat` is a member at `n`.
    pub fn contains(&self, n: &BigUint, seat: &BigUint) -> Result<bool> {
        if self.uses_n() { Ok(self.at(n)?.contains(seat)) } else { Ok(self.fixed.contains(seat)) }
    }

    /// The same, in machine words where the formulas allow.
    pub fn contains_word(&self, n: u64, seat: u64) -> Result<bool> {
        let size = Number::from_unsigned(n);
        let word = |program: &Program| value(program, &size).ok()?.word().map(i128::from);
        let add = |is_member: bool, formula: &Formula| {
            let (first, stride) = (word(&formula.first)?, word(&formula.stride)?);
            let last = formula.last.as_ref().map_or(Some(i128::MAX), word)?;
            let is_within = (first..=last).contains(&seat.into());
            (stride > 0)
                .then(|| is_member || (is_within && (i128::from(seat) - first) % stride == 0))
        };
        let quick = self.formulas.iter().try_fold(self.fixed_words.contains(seat), add);
        quick.map_or_else(|| self.contains(&n.into(), &seat.into()), Ok)
    }

    /// Whether each `n` in `least..=most` has members and no item that passes `n`, or else no `n`
    /// does, if bounds on the formulas show either. An item with no end passes only if it starts past.
    pub fn fits_throughout(&self, least: &BigUint, most: Option<&BigUint>) -> Option<bool> {
        // An item with no end can swallow another that passes `n`.
        let items = self.fixed.progressions().count() + self.formulas.len();
        let can_refute = !(self.is_open() && self.uses_n() && items > 1);
        let (more, size) = (most.map(|most| most - least), Bounds::size(least));
        let is_positive = |value: &Bounds| value.is_positive(more.as_ref());
        let is_at_most = |a: &Bounds, b: &Bounds| is_positive(&a.minus(b).opposite());
        let top = self.fixed.progressions().map(|(first, _, last)| last.unwrap_or(first)).max();
        if most.is_some() && top.as_ref() > most {
            return can_refute.then_some(false);
        }
        let mut fits = top.as_ref() <= Some(least);
        let (mut has_member, mut has_none) = (top.is_some(), top.is_none());
        for formula in &self.formulas {
            let (first, stride) = (formula.first.bounds(least), formula.stride.bounds(least));
            let starts_past = is_positive(&first.minus(&size));
            let Some(last) = formula.last.as_ref().map(|last| last.bounds(least)) else {
                if starts_past {
                    return can_refute.then_some(false);
                }
                let first_member = if is_positive(&first) { &first } else { &stride };
                fits &= is_at_most(&first, &size) && is_at_most(first_member, &size);
                (has_member, has_none) = (true, false);
                continue;
            };
            let is_forward =
                formula.last.as_ref() == Some(&formula.first) || is_at_most(&first, &last);
            if is_forward && (starts_past || is_at_most(&size, &last.minus(&stride))) {
                return can_refute.then_some(false);
            }
            fits &= is_at_most(&last, &size);
            has_member |= is_forward && (is_positive(&first) || is_at_most(&stride, &last));
            has_none &= is_positive(&last.opposite()) || is_positive(&first.minus(&last));
        }
        if has_none { Some(false) } else { (fits && has_member).then_some(true) }
    }

    /// A bound on the members at any `n`, unless a range uses `n` or has no end.
    pub fn most_members(&self) -> Option<BigUint> {
        self.fixed.len().filter(|_| !self.has_varying_range()).map(|len| len + self.formulas.len())
    }

    /// Every item, if their ends are linear in `n` and their strides constant. An open end is `n`.
    pub fn linear_ranges(&self) -> Option<Vec<SeatRange>> {
        let range = |[first, last, stride]: [Program; 3]| {
            let stride = stride.linear()?.as_constant().filter(|by| by.is_positive())?.clone();
            Some(SeatRange { first: first.linear()?, last: last.linear()?, stride })
        };
        self.items().map(range).collect()
    }

    /// The ends of one of [`Self::linear_ranges`] at `n`.
    pub fn ends_at(&self, index: usize, n: &BigUint) -> Option<[BigInt; 2]> {
        let ([first, last, _], n) = (self.items().nth(index)?, BigInt::from(n.clone()).into());
        Some([value(&first, &n).ok()?.into_big(), value(&last, &n).ok()?.into_big()])
    }

    /// The first, last and stride of each item.
    fn items(&self) -> impl Iterator<Item = [Program; 3]> + '_ {
        let constant = |number: BigUint| Program::constant(BigInt::from(number).into());
        let fixed = self.fixed.progressions().map(move |(first, stride, last)| {
            (constant(first), last.map(constant), constant(stride))
        });
        let formulas = self.formulas.iter().cloned().map(|f| (f.first, f.last, f.stride));
        let ended = |(first, last, stride): (_, Option<_>, _)| {
            [first, last.unwrap_or_else(|| Program::variable(0)), stride]
        };
        fixed.chain(formulas).map(ended)
    }
}
