//! The recurrence `x = (x + p) mod row` for many steps `p` at once.
//!
//! Each step has a lane, which holds the survivor's position `x`, counting from 0. The loops take
//! their lanes down a range of rows, and report the lanes that meet a [`Target`] on the way.

mod block;
mod chunk;
mod reciprocal;
mod scattered;
mod sweep;

use std::ops::Range;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::runs::Spaced;

pub use reciprocal::{RECIPROCAL_LIMIT, reciprocal};
pub use scattered::sweep_scattered;
pub use sweep::{block_lanes, sweep};

/// Evenly spaced steps, one for each lane.
pub type LaneRun = Spaced<BigUint, usize>;

impl LaneRun {
    pub fn nth(&self, index: usize) -> BigUint {
        &self.first + &self.stride * index
    }

    pub fn last(&self) -> BigUint {
        self.nth(self.len.saturating_sub(1))
    }

    /// The steps, if they all fit in a word.
    pub fn words(&self) -> Option<impl Iterator<Item = u64> + use<>> {
        self.last().to_u64()?;
        let (first, stride) = (self.first.to_u64()?, self.stride.to_u64().unwrap_or(0));
        Some((0..self.len as u64).map(move |index| first + stride * index))
    }
}

/// The positions `position, position + stride, ...` of one row: `len` of them, all below `row`.
/// They stand for the cases `case, case + 1, ...`, which are the caller's to number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub row: u64,
    pub position: u64,
    pub stride: u32,
    pub len: u32,
    pub case: u32,
}

impl Target {
    pub fn single(row: u64, position: u64, case: u32) -> Self {
        Self { row, position, stride: 1, len: 1, case }
    }

    pub fn cases(&self) -> Range<u32> {
        self.case..self.case + self.len
    }

    pub fn position_of(&self, case: u32) -> u64 {
        self.position + u64::from(self.stride) * u64::from(case - self.case)
    }

    /// The distance from the first position to the last.
    pub fn width(&self) -> u64 {
        u64::from(self.stride) * u64::from(self.len - 1)
    }

    /// The case that `position` stands for, if any.
    #[inline(always)]
    pub fn case_at(&self, position: u64) -> Option<u32> {
        let offset = position.wrapping_sub(self.position);
        if offset > self.width() {
            return None;
        }
        match u64::from(self.stride) {
            1 => Some(self.case + offset as u32),
            stride => offset.is_multiple_of(stride).then(|| self.case + (offset / stride) as u32),
        }
    }
}

/// The step of lane `lane` puts the survivor at the position that `case` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hit {
    pub case: u32,
    pub lane: u32,
}

/// A set of cases, one bit for each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CaseSet(Vec<u64>);

impl CaseSet {
    /// The cases `0..len`.
    pub fn full(len: usize) -> Self {
        Self(vec![u64::MAX; len.div_ceil(64)])
    }

    /// No case, with room for those of `other`.
    pub fn empty_like(other: &Self) -> Self {
        Self(vec![0; other.0.len()])
    }

    /// The members among `cases`, in order.
    pub fn among(&self, cases: Range<u32>) -> impl Iterator<Item = u32> {
        let mut next = cases.start;
        std::iter::from_fn(move || {
            while next < cases.end {
                let bits = self.0[next as usize / 64] >> (next % 64);
                if bits == 0 {
                    next = (next + 1).next_multiple_of(64);
                } else {
                    next += bits.trailing_zeros() + 1;
                    return (next <= cases.end).then_some(next - 1);
                }
            }
            None
        })
    }

    pub fn insert(&mut self, case: u32) {
        self.0[case as usize / 64] |= 1 << (case % 64);
    }

    #[inline(always)]
    pub fn contains(&self, case: u32) -> bool {
        self.0[case as usize / 64] >> (case % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn remove(&mut self, case: u32) {
        self.0[case as usize / 64] &= !(1 << (case % 64));
    }
}

/// Collects the hits on cases that are still open. Those of one case come in order of lane.
#[derive(Clone, Debug)]
pub struct Collector {
    pub open: CaseSet,
    /// A case closes at its first hit.
    pub first_only: bool,
    pub hits: Vec<Hit>,
}

impl Collector {
    /// Looks at the positions, in the target's row, of the lanes from `first_lane` on.
    #[inline]
    pub fn scan(
        &mut self,
        target: Target,
        first_lane: usize,
        positions: impl Iterator<Item = u64>,
    ) {
        for (lane, position) in (first_lane as u32..).zip(positions) {
            if let Some(case) = target.case_at(position)
                && self.open.contains(case)
            {
                self.hits.push(Hit { case, lane });
                if self.first_only {
                    self.open.remove(case);
                }
            }
        }
    }
}

/// The targets in the rows after `above`, up to `last`. `targets` is sorted by row.
pub fn targets_between(targets: &[Target], above: u64, last: u64) -> &[Target] {
    let rest = &targets[targets.partition_point(|target| target.row <= above)..];
    &rest[..rest.partition_point(|target| target.row <= last)]
}
