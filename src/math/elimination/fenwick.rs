//! The textbook O(n log n) simulation. It shares no step with the faster methods, and checks them.

use crate::Result;
use crate::math::circle::{Rule, Start};
use crate::math::interrupt;

/// `sums[i]` is the number of people left in the `i & -i` seats that end with seat `i`.
#[derive(Clone, Debug)]
pub(super) struct Fenwick {
    sums: Vec<u64>,
    /// The rank of the next person to be counted.
    pub rank: u64,
}

impl Fenwick {
    pub const BYTES_A_SEAT: f64 = 8.0;

    pub fn over(words: &[u64], rank: u64) -> Result<Self> {
        let mut sums = vec![0; 64 * words.len() + 1];
        for seat in 1..sums.len() {
            if seat.is_multiple_of(1 << 20) {
                interrupt::check()?;
            }
            sums[seat] += words[(seat - 1) / 64] >> ((seat - 1) % 64) & 1;
            let parent = seat + lowest_bit(seat);
            if parent < sums.len() {
                sums[parent] += sums[seat];
            }
        }
        Ok(Self { sums, rank })
    }

    /// Counts out `turn`, with `left` people in the circle, and returns the seat that leaves.
    pub fn take(&mut self, rule: &Rule, turn: u64, left: u64) -> u64 {
        if turn > 1 || !matches!(rule.start(), Start::FirstOut(_)) {
            self.rank = (self.rank + rule.passed_over(turn, left)) % left;
        }
        let (mut before, mut rank) = (0, self.rank);
        for bit in (0..=self.sums.len().ilog2()).rev() {
            let end = before + (1 << bit);
            match self.sums.get_mut(end) {
                Some(sum) if *sum <= rank => (before, rank) = (end, rank - *sum),
                // The blocks that are not passed are exactly those that hold the seat.
                Some(sum) => *sum -= 1,
                None => {}
            }
        }
        before as u64 + 1
    }
}

fn lowest_bit(number: usize) -> usize {
    number & number.wrapping_neg()
}
