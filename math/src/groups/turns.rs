//! What each turn asks of the step.
//!
//! A search looks at the steps `first + stride * t` for `t` below a length. A turn in a circle of
//! `size` sees only its offset, `(step - 1) mod size`, and so only `t` modulo a divisor of `size`.

use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use crate::BigUint;
use crate::arithmetic::residue;
use crate::groups::kernel::AffineMap;
use crate::limits::rough;
use crate::runs::Spaced;

/// The steps that a search is asked to try.
pub type Progression = crate::progression::Progression<BigUint>;

impl Progression {
    pub fn every_step() -> Self {
        Self { first: One::one(), stride: One::one(), last: None }
    }

    /// How many of its steps a search would try, which is all of them unless it stops early.
    pub(super) fn expected_len(&self, typical: &BigUint, wanted: Option<u64>) -> BigUint {
        let Some(last) = &self.last else { return typical.clone() };
        let all = (last - &self.first) / &self.stride + 1u8;
        if wanted.is_some() { all.min(typical.clone()) } else { all }
    }

    pub(super) fn span_between(&self, from: &BigUint, end: &BigUint) -> Option<Span> {
        let first = self.next_from(from).filter(|first| first < end)?;
        let end = self.last.as_ref().map_or(end.clone(), |last| end.clone().min(last + 1u8));
        let len = (end - &first).div_ceil(&self.stride);
        Some(Span { first, stride: self.stride.clone(), len })
    }
}

/// The steps `first + stride * t`, for `t` in `0..len`.
pub(super) type Span = Spaced<BigUint, BigUint>;

impl Span {
    pub(super) fn step(&self, t: &BigUint) -> BigUint {
        &self.first + &self.stride * t
    }

    /// The number of values of `t` whose step is below `bound`.
    pub(super) fn count_below(&self, bound: &BigUint) -> BigUint {
        if *bound <= self.first {
            return BigUint::zero();
        }
        (bound - &self.first).div_ceil(&self.stride).min(self.len.clone())
    }

    /// The steps whose `t` is `class` modulo `classes`.
    pub(super) fn class(&self, class: u64, classes: u64) -> Self {
        Self {
            first: self.step(&class.into()),
            stride: &self.stride * classes,
            len: (&self.len + (classes - 1 - class)) / classes,
        }
    }

    /// The offset of a turn in a circle of `size`, as a function of `t`.
    pub(super) fn offset(&self, size: u32) -> AffineMap {
        let first = u64::from(remainder(&self.first, size)) + u64::from(size) - 1;
        AffineMap::new(first, remainder(&self.stride, size).into(), size)
    }

    /// The period in `t` of that offset.
    pub(super) fn period(&self, size: u32) -> u32 {
        size / size.gcd(&remainder(&self.stride, size))
    }

    /// The turns of circles of `sizes`, in that order. `N` must hold twice the length.
    pub(super) fn turns<N: TreeIndex>(
        &self,
        sizes: impl Iterator<Item = u32>,
    ) -> Vec<TreeLevel<N>> {
        let mut modulus = BigUint::from(1u8);
        let turn = |size: u32| {
            let period = self.period(size);
            let fan = period / period.gcd(&remainder(&modulus, period));
            let leap =
                u64::from(remainder(&modulus, size)) * u64::from(remainder(&self.stride, size));
            let before = N::from_big((&modulus).min(&self.len));
            // Once past the length, a residue stands for one step, and has no children to tell apart.
            let fan = if modulus <= self.len { fan } else { 1 };
            modulus *= fan;
            TreeLevel {
                size,
                offset: self.offset(size),
                modulus: before,
                fan: self.len.to_u32().map_or(fan, |len| fan.min(len)),
                leap: (leap % u64::from(size)) as u32,
                is_partial: modulus > self.len,
            }
        };
        sizes.map(turn).collect()
    }
}

fn remainder(number: &BigUint, modulus: u32) -> u32 {
    residue(number, modulus.into()) as u32
}

/// One level of the tree of residues.
#[derive(Clone, Debug)]
pub(super) struct TreeLevel<N> {
    pub size: u32,
    pub offset: AffineMap,
    /// The turns before this one fix `t` modulo this, which is capped at the span's length.
    pub modulus: N,
    /// How many residues each of those splits into. A turn with a fan of 1 is a free filter.
    pub fan: u32,
    /// What adding `modulus` to `t` adds to the offset.
    pub leap: u32,
    /// The span is too short to hold every residue that this turn tells apart.
    pub is_partial: bool,
}

impl<N> TreeLevel<N> {
    /// The offset of the next child.
    #[inline(always)]
    pub fn next_offset(&self, offset: u32) -> u32 {
        let sum = offset + self.leap;
        sum.min(sum.wrapping_sub(self.size))
    }
}

/// A type that holds `t`.
pub(super) trait TreeIndex:
    Clone + Ord + Send + Sync + Into<BigUint> + for<'a> std::ops::AddAssign<&'a Self> + 'static
{
    fn from_big(number: &BigUint) -> Self;
    fn plus_multiple(&self, modulus: &Self, times: u32) -> Self;
    fn through(&self, map: &AffineMap) -> u32;
}

impl TreeIndex for u64 {
    fn from_big(number: &BigUint) -> Self {
        number.to_u64().expect("the index type is chosen to fit the span")
    }

    #[inline(always)]
    fn plus_multiple(&self, modulus: &Self, times: u32) -> Self {
        self + modulus * Self::from(times)
    }

    #[inline(always)]
    fn through(&self, map: &AffineMap) -> u32 {
        map.at(*self)
    }
}

impl TreeIndex for u128 {
    fn from_big(number: &BigUint) -> Self {
        number.to_u128().expect("the index type is chosen to fit the span")
    }

    #[inline(always)]
    fn plus_multiple(&self, modulus: &Self, times: u32) -> Self {
        self + modulus * Self::from(times)
    }

    #[inline(always)]
    fn through(&self, map: &AffineMap) -> u32 {
        map.at_wide(*self)
    }
}

impl TreeIndex for BigUint {
    fn from_big(number: &BigUint) -> Self {
        number.clone()
    }

    fn plus_multiple(&self, modulus: &Self, times: u32) -> Self {
        self + modulus * times
    }

    fn through(&self, map: &AffineMap) -> u32 {
        map.at(remainder(self, map.modulus()).into())
    }
}

pub(super) fn approximate(number: &BigUint) -> f64 {
    rough(number).min(f64::MAX)
}
