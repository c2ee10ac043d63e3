//! How many cycles of each length a permutation has.

use num_bigint::BigUint;
use num_integer::Integer;

use crate::arithmetic::{lcm_with_word, residue};

/// The lengths of a permutation's cycles, fixed points included.
///
/// ```
/// # use josephus_math as josephus;
/// use josephus::shuffle::Permutation;
/// let cycle_type = Permutation::from_pile(&[1, 5, 7, 3, 8, 6, 4, 2])?.cycle_type();
/// assert!(cycle_type.lengths().eq([3, 3, 1, 1]));
/// assert_eq!(cycle_type.order(), 3u8.into());
/// # Ok::<(), josephus::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CycleType {
    /// Each length and how many cycles have it, longest first.
    runs: Vec<(u64, u64)>,
}

impl CycleType {
    pub(crate) fn from_lengths(lengths: &[u32]) -> Self {
        Self::from_runs(lengths.iter().map(|&length| (length.into(), 1)).collect())
    }

    /// From pairs of a length and a count, in any order, in which a length may repeat.
    pub(crate) fn from_runs(mut runs: Vec<(u64, u64)>) -> Self {
        runs.sort_unstable_by_key(|&(length, _)| std::cmp::Reverse(length));
        runs.dedup_by(|later, earlier| {
            let is_repeat = later.0 == earlier.0;
            earlier.1 += if is_repeat { later.1 } else { 0 };
            is_repeat
        });
        Self { runs }
    }

    /// Each length and how many cycles have it, longest first.
    #[doc(hidden)]
    pub fn runs(&self) -> &[(u64, u64)] {
        &self.runs
    }

    /// The length of every cycle, longest first.
    pub fn lengths(&self) -> impl Iterator<Item = u64> {
        self.runs.iter().flat_map(|&(length, count)| (0..count).map(move |_| length))
    }

    /// The number of cycles, fixed points included.
    #[inline]
    pub fn cycles(&self) -> u64 {
        self.runs.iter().map(|&(_, count)| count).sum()
    }

    /// The number of cards that stay in place.
    #[inline]
    pub fn fixed_points(&self) -> u64 {
        self.runs.last().map_or(0, |&(length, count)| if length == 1 { count } else { 0 })
    }

    /// The length of the longest cycle; 0 for no cards.
    #[inline]
    pub fn longest_cycle(&self) -> u64 {
        self.runs.first().map_or(0, |&(length, _)| length)
    }

    /// 1 for an even permutation, and -1 for an odd one.
    #[inline]
    pub fn sign(&self) -> i8 {
        let odd_runs = self.runs.iter().filter(|(length, count)| length % 2 == 0 && count % 2 == 1);
        if odd_runs.count() % 2 == 0 { 1 } else { -1 }
    }

    /// The least number of repeats that restores the deck: the lcm of the lengths.
    pub fn order(&self) -> BigUint {
        let mut lengths = self.runs.iter().map(|&(length, _)| length);
        let mut order = 1u64;
        while let Some(length) = lengths.next() {
            let missing = length / length.gcd(&(order % length));
            match order.checked_mul(missing) {
                Some(larger) => order = larger,
                None => return lengths.fold(BigUint::from(order) * missing, lcm_with_word),
            }
        }
        order.into()
    }

    /// The cycle type after `times` repeats, or after undoing that many.
    pub fn pow(&self, times: &BigUint) -> Self {
        let split = |&(length, count): &(u64, u64)| {
            let parts = length.gcd(&residue(times, length));
            (length / parts, count * parts)
        };
        Self::from_runs(self.runs.iter().map(split).collect())
    }
}
