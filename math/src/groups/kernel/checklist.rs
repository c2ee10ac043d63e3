//! A bit for each pattern that has a given number of set bits.
//!
//! With a bit for every pattern of 24 it would take 2 MiB, and crossing off would wait for memory.
//! Numbered in ascending order, those of one weight take at most 330 KiB, within L2.

use crate::Lazy;

const HALF: u32 = 12;
const HALVES: usize = 1 << HALF;

/// The low halves, by weight, and the place of each among those of its weight.
struct LowHalves {
    of_weight: [Vec<u16>; HALF as usize + 1],
    ranks: [u16; HALVES],
}

static LOW_HALVES: Lazy<LowHalves> = Lazy::new(|| {
    let mut halves = LowHalves { of_weight: Default::default(), ranks: [0; HALVES] };
    for (low, rank) in (0u16..).zip(&mut halves.ranks) {
        let alike = &mut halves.of_weight[low.count_ones() as usize];
        *rank = alike.len() as u16;
        alike.push(low);
    }
    halves
});

pub struct Checklist {
    weight: u32,
    len: u32,
    /// For each high half, how many patterns come before those that have it.
    before: Box<[u32; HALVES]>,
    crossed_off: Vec<u64>,
}

impl Checklist {
    const WIDEST: u32 = 2 * HALF;

    /// The patterns of `width` bits, of which `weight` are set.
    pub fn new(width: u32, weight: u32) -> Self {
        assert!(width <= Self::WIDEST, "the census opens no more seats");
        let (mut before, mut len) = (Box::new([0; HALVES]), 0);
        for (high, before) in (0u32..).zip(before.iter_mut()) {
            *before = len;
            if high << HALF >> width == 0 {
                let lows = lows(weight, high);
                len += lows.partition_point(|&low| u32::from(low) >> width == 0) as u32;
            }
        }
        Self { weight, len, before, crossed_off: vec![0; len.div_ceil(64) as usize] }
    }

    #[inline(always)]
    pub fn cross_off(&mut self, patterns: &[u32]) {
        let (before, ranks, words) = (&*self.before, &LOW_HALVES.ranks, &mut self.crossed_off[..]);
        let rank = |pattern: u32| {
            debug_assert_eq!(pattern.count_ones(), self.weight);
            let (high, low) = (pattern as usize / HALVES % HALVES, pattern as usize % HALVES);
            before[high] + u32::from(ranks[low])
        };
        let mut mark = |rank: u32| words[rank as usize / 64] |= 1 << (rank % 64);
        // A load may wait for the address of every store before it, so it is faster to look
        // several ranks up before any is marked.
        let (batches, rest) = patterns.as_chunks::<8>();
        for batch in batches {
            let mut batch = *batch;
            batch.iter_mut().for_each(|pattern| *pattern = rank(*pattern));
            batch.into_iter().for_each(&mut mark);
        }
        rest.iter().for_each(|&pattern| mark(rank(pattern)));
    }

    /// How many patterns are not crossed off.
    #[inline(always)]
    pub fn count_left(&self) -> usize {
        (self.len - self.crossed_off.iter().map(|word| word.count_ones()).sum::<u32>()) as usize
    }

    /// Every `stride`-th of those patterns, in ascending order.
    pub fn left(&self, stride: usize) -> Vec<u32> {
        let (mut patterns, mut passed) = (Vec::new(), 0);
        for (index, word) in (0u32..).zip(&self.crossed_off).filter(|(_, word)| **word != !0) {
            let mut left = !word & u64::MAX >> (64 * index + 64).saturating_sub(self.len);
            let end = passed + left.count_ones() as usize;
            while patterns.len() * stride < end {
                (passed..patterns.len() * stride).for_each(|_| left &= left - 1);
                passed = patterns.len() * stride;
                patterns.push(self.pattern(64 * index + left.trailing_zeros()));
            }
            passed = end;
        }
        patterns
    }

    fn pattern(&self, rank: u32) -> u32 {
        let high = self.before.partition_point(|&before| before <= rank) - 1;
        let low = lows(self.weight, high as u32)[(rank - self.before[high]) as usize];
        (high as u32) << HALF | u32::from(low)
    }
}

/// The low halves that make up `weight` with `high`, in ascending order.
fn lows(weight: u32, high: u32) -> &'static [u16] {
    let weight = weight.wrapping_sub(high.count_ones());
    LOW_HALVES.of_weight.get(weight as usize).map_or(&[], Vec::as_slice)
}

#[cfg(test)]
mod tests {
    use super::Checklist;

    #[test]
    fn what_is_left_is_what_was_not_crossed_off() {
        for (width, weight) in
            [(0, 0), (5, 2), (11, 11), (12, 6), (13, 1), (13, 7), (23, 21), (24, 3)]
        {
            let all = (0..1u32 << width).filter(|pattern| pattern.count_ones() == weight);
            let (gone, left): (Vec<_>, Vec<_>) = all.partition(|pattern| pattern % 7 > 3);
            let mut list = Checklist::new(width, weight);
            list.cross_off(&gone);
            assert_eq!(list.count_left(), left.len());
            for stride in [1, 2, 33, 100] {
                assert!(list.left(stride).iter().eq(left.iter().step_by(stride)));
            }
        }
    }
}
