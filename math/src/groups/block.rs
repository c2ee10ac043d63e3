//! The sets of one size that agree on the seats round the start, and which of them no step leaves.

use super::segment::rotated;
use super::set_search::SetSearch;
use crate::Result;
use crate::simd::Level;

/// Sets of `kept` seats among `n`.
///
/// Bit 0 is the first of `open` seats that vary. The others are fixed: half of them begin the circle
/// and half end it, so that the mirror image of a block is a block.
#[derive(Clone, Copy, Debug)]
pub(super) struct SeatSets {
    pub n: u32,
    pub kept: u32,
    pub open: u32,
    /// The fixed seats that are in the sets.
    pub fixed: u64,
}

impl SeatSets {
    /// How many of the open seats are in each set.
    pub fn open_kept(&self) -> u32 {
        self.kept - self.fixed.count_ones()
    }

    /// The bit of seat 1.
    pub fn start(&self) -> u32 {
        (self.n - (self.n - self.open) / 2) % self.n
    }

    pub fn sets(&self) -> f64 {
        self.kept.checked_sub(self.fixed.count_ones()).map_or(0.0, |kept| binomial(self.open, kept))
    }

    /// The set with this pattern of open seats, with seat 1 as bit 0.
    pub fn set(&self, pattern: u64) -> u64 {
        rotated(pattern | self.fixed, self.n - self.start(), self.n)
    }

    /// The sets that no step leaves, by a search for each.
    pub fn impossible_by_search(&self, level: Level) -> Result<Vec<u64>> {
        let search = SetSearch::forward(self.n, self.kept, level);
        self.impossible_among(subsets(self.open, self.open_kept()), search)
    }

    pub fn impossible_among(
        &self,
        patterns: impl Iterator<Item = u64>,
        mut search: SetSearch,
    ) -> Result<Vec<u64>> {
        let mut impossible = Vec::new();
        for set in patterns.map(|pattern| self.set(pattern)) {
            if !search.has_step(set)? {
                impossible.push(set);
            }
        }
        Ok(impossible)
    }
}

/// The numbers below `2^bits` with `ones` set bits, in ascending order.
fn subsets(bits: u32, ones: u32) -> impl Iterator<Item = u64> {
    let next = |&set: &u64| {
        let carried = set + (set & set.wrapping_neg());
        (set != 0).then(|| carried | (set ^ carried) >> 2 >> set.trailing_zeros())
    };
    std::iter::successors(Some((1 << ones) - 1), next).take_while(move |set| set >> bits == 0)
}

pub(super) fn binomial(n: u32, k: u32) -> f64 {
    let factor = |product, i: u32| product * f64::from(n.saturating_sub(i)) / f64::from(i + 1);
    (0..k).fold(1.0, factor)
}
