//! The sets of one size that agree on the seats round the start, and which of them no step leaves.

use super::census::binomial;
use super::cover::Cover;
use super::segment::{Segments, rotated};
use super::set_search::SetSearch;
use crate::Result;
use crate::interrupt;
use crate::simd::Level;

const SAMPLE: usize = 32;

/// What a node of a search costs, where crossing off one set costs 1.
const NODE_WORK: usize = 24;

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

    /// The sets that no step leaves. Sets are crossed off for as long as that beats searching.
    pub fn impossible_by_cover(&self, level: Level) -> Result<Vec<u64>> {
        let mut search = SetSearch::from_both_ends(self.n, self.kept, level);
        let segments = Segments::new(self.n, self.kept);
        let mut cover = Cover::new(self, &segments, level);
        let (mut left, round) = (self.sets() as usize, cover.round_work());
        // Before the first round, the guess is that it would cross off half.
        let mut share = 0.5;
        while left > SAMPLE {
            // The sets that the cover misses have few steps, so only a sample shows what they cost.
            let before = search.nodes();
            for pattern in cover.left(left / SAMPLE).take(SAMPLE) {
                search.has_step(self.set(pattern))?;
            }
            let work_for_a_set = (NODE_WORK * (search.nodes() - before) / SAMPLE) as f64;
            let pays = |left: usize, share: f64| left as f64 * share * work_for_a_set > round;
            if !pays(left, share) {
                break;
            }
            while pays(left, share) {
                interrupt::check()?;
                let earlier = std::mem::replace(&mut left, cover.run_round());
                share = 1.0 - left as f64 / earlier as f64;
            }
        }
        self.impossible_among(cover.left(1), search)
    }

    fn impossible_among(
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
