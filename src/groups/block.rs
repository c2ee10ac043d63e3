//! The sets of one size that agree on the seats round the start, and which of them no step leaves.

use super::census::{binomial, period};
use super::cover::Cover;
use super::turns::{Span, Turn};
use super::walk::{Masks, Walk};
use crate::kernel::Level;

/// Sets of `kept` seats among `n`.
///
/// Bit 0 is the first of `open` seats that vary. The others are fixed: half of them begin the circle
/// and half end it, so that the mirror image of a block is a block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub n: u32,
    pub kept: u32,
    pub open: u32,
    /// The fixed seats that are in the sets.
    pub fixed: u64,
}

impl Block {
    pub fn open_mask(&self) -> u64 {
        (1 << self.open) - 1
    }

    pub fn fixed_leavers(&self) -> u64 {
        ((1 << self.n) - 1) ^ self.open_mask() ^ self.fixed
    }

    /// The bit of seat 1.
    pub fn start(&self) -> u32 {
        (self.n - (self.n - self.open) / 2) % self.n
    }

    pub fn sets(&self) -> f64 {
        self.kept.checked_sub(self.fixed.count_ones()).map_or(0.0, |kept| binomial(self.open, kept))
    }

    /// The sets that no step leaves, with seat 1 as bit 0. With a `cover`, most are crossed off first.
    pub fn impossible_sets(&self, cover: Option<Level>) -> Vec<u64> {
        let every_step = Span { first: 1u8.into(), stride: 1u8.into(), len: period(self.n).into() };
        let turns = every_step.turns::<u64>((self.kept + 1..=self.n).rev());
        let (steps_for_a_set, search_work) = self.expectations(&turns);
        let is_worth_it = self.sets() * search_work > (self.open_mask() / 16) as f64;
        let cover = cover.filter(|_| is_worth_it).map(|level| {
            let mut cover = Cover::new(self, &turns, steps_for_a_set, level);
            cover.run(search_work);
            cover
        });
        let (all, start) = ((1u64 << self.n) - 1, self.start());
        subsets(self.open, self.kept - self.fixed.count_ones())
            .filter(|&open| cover.as_ref().is_none_or(|cover| !cover.has_seen(open)))
            .map(|open| open | self.fixed)
            .map(|set| (set >> start | set << (self.n - start)) & all)
            .filter(|set| !has_step(&turns, all ^ set, 0))
            .collect()
    }

    /// For a typical set, how many residues leave it, and the work of finding one.
    fn expectations(&self, turns: &[Turn<u64>]) -> (f64, f64) {
        let (mut nodes, mut work) = (1.0, 0.0);
        for turn in turns {
            work += nodes * f64::from(turn.fan + 4) / 2.0;
            nodes *= f64::from(turn.fan) * f64::from(turn.size - self.kept) / f64::from(turn.size);
        }
        // The sets that the cover misses are those with few steps, which take longer.
        (nodes, 2.0 * work / nodes.max(1.0) + 4.0 * turns.len() as f64)
    }
}

/// Whether some residue that extends `residue` sends out exactly the `leavers`.
fn has_step(turns: &[Turn<u64>], leavers: u64, residue: u64) -> bool {
    let Some((turn, later)) = turns.split_first() else { return true };
    let (walk, mut offset) = (Masks(leavers), turn.offset.at(residue));
    for child in 0..turn.fan {
        if walk.allows(&leavers, turn.size, offset) {
            let residue = residue + turn.modulus * u64::from(child);
            if has_step(later, walk.after(&leavers, turn.size, offset), residue) {
                return true;
            }
        }
        offset = turn.next_offset(offset);
    }
    false
}

/// The numbers below `2^bits` with `ones` set bits, in ascending order.
fn subsets(bits: u32, ones: u32) -> impl Iterator<Item = u64> {
    let next = |&set: &u64| {
        let carried = set + (set & set.wrapping_neg());
        (set != 0).then(|| carried | (set ^ carried) >> 2 >> set.trailing_zeros())
    };
    std::iter::successors(Some((1 << ones) - 1), next).take_while(move |set| set >> bits == 0)
}
