//! The sets of one size that agree on the seats round the start, and which of them no step leaves.

use super::census::{binomial, period};
use super::cover::Cover;
use super::turns::{Span, Turn};
use super::walk::{Masks, Walk};
use crate::kernel::Level;

const SAMPLE: usize = 32;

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
        let (steps_for_a_set, mut search_work) = self.expectations(&turns);
        let is_worth_it = self.sets() * search_work > (self.open_mask() / 16) as f64;
        let (all, start) = ((1u64 << self.n) - 1, self.start());
        let seats = |open: u64| {
            let set = open | self.fixed;
            (set >> start | set << (self.n - start)) & all
        };
        let every_set = || subsets(self.open, self.kept - self.fixed.count_ones());
        let first_patience = 2 * search_work as usize + 256;
        let mut hunt = Hunt { turns: &turns, first_patience, work: 0, deadline: 0 };
        let mut unseen = None;
        if let Some(level) = cover.filter(|_| is_worth_it) {
            let mut cover = Cover::new(self, &turns, steps_for_a_set, level);
            // The sets that the cover misses have few steps, so a sample shows what they really cost.
            loop {
                cover.run(search_work);
                let is_unseen = |open: &u64| !cover.has_seen(*open);
                let left =
                    unseen.get_or_insert_with(|| every_set().filter(is_unseen).collect::<Vec<_>>());
                left.retain(is_unseen);
                hunt.work = 0;
                for &open in left.iter().step_by(left.len() / SAMPLE + 1) {
                    hunt.has_step(all ^ seats(open));
                }
                search_work = hunt.work as f64 / SAMPLE as f64;
                if !cover.is_paying(search_work) {
                    break;
                }
            }
        }
        let unseen = unseen.unwrap_or_else(|| every_set().collect());
        unseen.into_iter().map(seats).filter(|set| !hunt.has_step(all ^ set)).collect()
    }

    /// For a typical set, how many residues leave it, and the work of finding one.
    fn expectations(&self, turns: &[Turn<u64>]) -> (f64, f64) {
        let (mut nodes, mut work) = (1.0, 0.0);
        for turn in turns {
            work += nodes * f64::from(turn.fan + 6) / 2.0;
            nodes *= f64::from(turn.fan) * f64::from(turn.size - self.kept) / f64::from(turn.size);
        }
        (nodes, 2.0 * work / nodes.max(1.0) + 4.0 * turns.len() as f64)
    }
}

/// The search for any step that leaves one set.
///
/// A few early choices can lead into a huge subtree with no step, so the search starts again, in
/// another order and with more patience, until it finds a step or exhausts the tree.
struct Hunt<'a> {
    turns: &'a [Turn<u64>],
    first_patience: usize,
    work: usize,
    deadline: usize,
}

impl Hunt<'_> {
    fn has_step(&mut self, leavers: u64) -> bool {
        let mut patience = self.first_patience;
        loop {
            self.deadline = self.work + patience;
            if let Some(has_step) = self.descend(self.turns, leavers, 0) {
                return has_step;
            }
            patience += patience / 4;
        }
    }

    /// Whether some residue that extends `residue` sends out the `leavers`; `None` if time ran out.
    fn descend(&mut self, turns: &[Turn<u64>], mut leavers: u64, residue: u64) -> Option<bool> {
        let walk = Masks(leavers);
        let filters = turns.iter().take_while(|turn| turn.fan == 1);
        let mut passed = 0;
        for turn in filters {
            let offset = turn.offset.at(residue);
            self.work += 2;
            if !walk.allows(&leavers, turn.size, offset) {
                return Some(false);
            }
            (leavers, passed) = (walk.after(&leavers, turn.size, offset), passed + 1);
        }
        let Some((turn, later)) = turns[passed..].split_first() else { return Some(true) };
        self.work += 3 + turn.fan as usize / 2;
        if self.work > self.deadline {
            return None;
        }
        let (mut offset, mut children) = (turn.offset.at(residue), 0u64);
        for child in 0..turn.fan {
            children |= u64::from(walk.allows(&leavers, turn.size, offset)) << child;
            offset = turn.next_offset(offset);
        }
        let scrambled = (self.work as u32).wrapping_mul(0x9e37_79b9);
        let first = ((u64::from(scrambled) * u64::from(turn.fan)) >> 32) as u32;
        children = children.rotate_right(first);
        while children != 0 {
            let residue =
                residue + turn.modulus * u64::from((children.trailing_zeros() + first) % 64);
            let leavers = walk.after(&leavers, turn.size, turn.offset.at(residue));
            if self.descend(later, leavers, residue)? {
                return Some(true);
            }
            children &= children - 1;
        }
        Some(false)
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
