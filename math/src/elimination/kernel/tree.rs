//! A wide tree of counts over the bitmap: from a rank to a seat.

use super::tier::{Counter, Tier, fetch_ahead};
use super::word::Picker;
use crate::simd::{Level, vectorized};

/// Each list of tiers runs upwards, and a tier has the narrowest counters that it can.
#[derive(Clone, Debug)]
pub struct CountTree {
    short: Vec<Tier<i16, 32>>,
    medium: Vec<Tier<i32, 16>>,
    long: Vec<Tier<i64, 8>>,
}

impl CountTree {
    /// The most memory that a tree takes, even while it is built, for each byte of the bitmap.
    pub const OVERHEAD: f64 = 0.3;

    pub fn over(words: &[u64], level: Level) -> Self {
        let mut tree = Self { short: Vec::new(), medium: Vec::new(), long: Vec::new() };
        if words.len() > 1 {
            let (lowest, mut totals) = vectorized!(level, _ => {
                Tier::over(words.iter().map(|word| word.count_ones().into()), u64::BITS.ilog2())
            });
            let mut bits = lowest.node_bits();
            tree.short.push(lowest);
            stack(&mut tree.short, &mut totals, &mut bits);
            stack(&mut tree.medium, &mut totals, &mut bits);
            stack(&mut tree.long, &mut totals, &mut bits);
        }
        tree
    }

    /// The seat of the person of this rank.
    pub fn find(&self, words: &[u64], level: Level, rank: u64) -> u64 {
        let picker = Picker::new(level);
        vectorized!(level, _ => {
            let search = enter(&self.short, enter(&self.medium, enter(&self.long, rank)));
            search / 64 * 64 + picker.select(words[(search / 64) as usize], search % 64) + 1
        })
    }

    /// Removes the people of these ranks, one after another, and replaces each rank by the seat.
    ///
    /// A tier's counts depend on no tier below it, so the whole batch passes through each tier in
    /// turn. No search then waits for the one before, and their cache misses overlap.
    pub fn take(&mut self, words: &mut [u64], level: Level, ranks: &mut [u64]) {
        self.long.iter_mut().rev().for_each(|tier| tier.descend(level, ranks));
        self.medium.iter_mut().rev().for_each(|tier| tier.descend(level, ranks));
        self.short.iter_mut().rev().for_each(|tier| tier.descend(level, ranks));
        let picker = Picker::new(level);
        vectorized!(level, _ => take_from_words(words, picker, ranks));
    }
}

#[inline(always)]
fn enter<C: Counter, const WAYS: usize>(tiers: &[Tier<C, WAYS>], mut search: u64) -> u64 {
    for tier in tiers.iter().rev() {
        search = tier.enter(search);
    }
    search
}

#[inline(always)]
fn take_from_words(words: &mut [u64], picker: Picker, searches: &mut [u64]) {
    for at in 0..searches.len() {
        fetch_ahead(words, u64::BITS.ilog2(), searches, at);
        let search = &mut searches[at];
        let word = &mut words[(*search / 64) as usize];
        let bit = picker.select(*word, *search % 64);
        *word ^= 1 << bit;
        *search = *search / 64 * 64 + bit + 1;
    }
}

/// Adds tiers until one node covers everything, or the counters are full.
fn stack<C: Counter, const WAYS: usize>(
    tiers: &mut Vec<Tier<C, WAYS>>,
    totals: &mut Vec<u64>,
    bits: &mut u32,
) {
    while totals.len() > 1 && *bits < 8 * size_of::<C>() as u32 {
        let (tier, above) = Tier::over(totals.iter().copied(), *bits);
        (*totals, *bits) = (above, tier.node_bits());
        tiers.push(tier);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seats_past_32_bits_are_found() {
        // Pages that are never written take no memory.
        let mut words = vec![0u64; (1 << 26) + 2];
        let seats = [1, 1 << 31, (1 << 32) - 1, 1 << 32, (1 << 32) + 1, (1 << 32) + 128];
        let seat_people = |words: &mut [u64]| {
            seats.iter().for_each(|seat| words[(seat - 1) / 64] |= 1 << ((seat - 1) % 64));
        };
        seat_people(&mut words);
        let tree = CountTree::over(&words, Level::best());
        for level in Level::available() {
            seat_people(&mut words);
            let mut ranks = [4, 4, 2, 0, 1, 0];
            tree.clone().take(&mut words, level, &mut ranks);
            assert_eq!(ranks, [4, 5, 2, 0, 3, 1].map(|at| seats[at] as u64));
        }
    }

    #[test]
    fn the_fullest_counters_do_not_wrap() {
        fn check<C: Counter, const WAYS: usize>(child_bits: u32) {
            let size = (WAYS as u64) << child_bits;
            for level in Level::available() {
                let full = std::iter::repeat_n(1 << child_bits, WAYS);
                let mut searches = [size - 1, size / 2, size / 2 - 1, 0, size - 5];
                Tier::<C, WAYS>::over(full, child_bits).0.descend(level, &mut searches);
                assert_eq!(searches, [size - 1, size / 2, size / 2 - 1, 0, size - 2]);
            }
        }
        check::<i16, 32>(11);
        check::<i32, 16>(28);
        check::<i64, 8>(59);
    }
}
