//! Arithmetic progressions: the parts that ranges are made of.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

/// `BigUint`, or `u128` holding only words, so that no sum or product of two overflows.
pub trait Whole:
    Integer + Clone + fmt::Display + From<u64> + Into<BigInt> + TryFrom<BigInt> + TryInto<u64>
{
    fn plus(&self, other: &Self) -> Self {
        self.clone() + other.clone()
    }

    fn minus(&self, other: &Self) -> Self {
        self.clone() - other.clone()
    }

    fn successor(&self) -> Self {
        self.clone() + Self::one()
    }
}

impl Whole for u128 {}
impl Whole for BigUint {}

/// `first, first + stride, ..., last`. A lone number has stride 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Progression<T> {
    pub first: T,
    pub stride: T,
    /// `None` if there is no end. [`Self::new`] lowers it to a member.
    pub last: Option<T>,
}

impl<T: Whole> Progression<T> {
    /// The members up to `limit`, if there are any.
    pub fn new(first: T, stride: T, limit: Option<T>) -> Option<Self> {
        let mut progression = Self { first, stride, last: None };
        if let Some(limit) = limit {
            if limit < progression.first {
                return None;
            }
            let last = progression.nth(&progression.strides_in(limit - progression.first.clone()));
            if last == progression.first {
                progression.stride = T::one();
            }
            progression.last = Some(last);
        }
        Some(progression)
    }

    /// `first..=last`, which is not empty.
    pub fn span([first, last]: [u64; 2]) -> Self {
        Self { first: first.into(), stride: T::one(), last: Some(last.into()) }
    }

    pub fn strides_in(&self, distance: T) -> T {
        if self.stride.is_one() { distance } else { distance / self.stride.clone() }
    }

    /// Ignores the end.
    pub fn nth(&self, index: &T) -> T {
        self.first.clone() + self.stride.clone() * index.clone()
    }

    pub fn reaches(&self, x: &T) -> bool {
        self.last.as_ref().is_none_or(|last| x <= last)
    }

    pub fn count_below(&self, x: &T) -> T {
        match &self.last {
            _ if *x <= self.first => T::zero(),
            Some(last) if last < x => self.strides_in(last.minus(&self.first)).successor(),
            _ => self.strides_in(x.minus(&self.first) - T::one()).successor(),
        }
    }

    pub fn next_from(&self, x: &T) -> Option<T> {
        self.reaches(x).then(|| self.nth(&self.count_below(x))).filter(|next| self.reaches(next))
    }

    pub fn contains(&self, x: &T) -> bool {
        self.next_from(x).as_ref() == Some(x)
    }

    /// The members from `least` up to `most`.
    pub fn clipped(&self, least: &T, most: Option<&T>) -> Option<Self> {
        let limit = self.last.iter().chain(most).min().cloned();
        Self::new(self.next_from(least)?, self.stride.clone(), limit)
    }

    /// The common members, by the Chinese remainder theorem.
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let own = self.clipped(&other.first, other.last.as_ref())?;
        if other.stride.is_one() {
            return Some(own);
        }
        let [first, stride, other_first, other_stride]: [BigInt; 4] =
            [&own.first, &own.stride, &other.first, &other.stride].map(|x| x.clone().into());
        let euclid = stride.extended_gcd(&other_stride);
        let (gap, misfit) = (other_first - &first).div_rem(&euclid.gcd);
        if misfit != BigInt::ZERO {
            return None;
        }
        let cycle = other_stride / euclid.gcd;
        let first = first + (gap * euclid.x).mod_floor(&cycle) * &stride;
        Self::new(first.try_into().ok()?, (stride * cycle).try_into().ok()?, own.last)
    }
}

impl<T: Whole> fmt::Display for Progression<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.last {
            Some(last) if *last == self.first => write!(f, "{last}")?,
            Some(last) => write!(f, "{}..{last}", self.first)?,
            None => write!(f, "{}..", self.first)?,
        }
        if self.stride.is_one() { Ok(()) } else { write!(f, ":{}", self.stride) }
    }
}
