//! The k-th prime, quickly for a k near one that was asked before.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use once_cell::race::OnceBox;

use super::primes_up_to;
use crate::Lazy;

/// Counting primes cannot be cancelled, and this far it takes about a second.
pub const MOST_PRIMES: u64 = 1_000_000_000;

/// Its square is above the last of those.
const LARGEST_DIVISOR: u64 = 152_000;

/// The first 2 to this many primes are kept for ever, and later ones sieved as they are needed.
const LISTED_LOG2: usize = 22;

/// The odd numbers of a segment, at a byte each, stay in the second-level cache.
const SEGMENT: u64 = 1 << 19;

/// Sieving past this many primes takes about as long as counting those before them.
const FARTHEST_WALK: u64 = 1 << 20;

/// Enough for a formula that follows a few runs of primes at once, in either direction.
const SEGMENTS_A_THREAD: usize = 8;

/// The number of primes below each segment that has been sieved or follows one, and 0 for the rest.
/// A lock could be held at a `fork`, and never be released in the child.
static PRIMES_BELOW: [AtomicU32; (LARGEST_DIVISOR.pow(2) / SEGMENT) as usize] =
    [const { AtomicU32::new(0) }; _];

thread_local! {
    static RECENT: RefCell<VecDeque<SieveSegment>> = const { RefCell::new(VecDeque::new()) };
}

struct SieveSegment {
    index: u64,
    primes_below: u64,
    primes: Vec<u64>,
}

/// For `k` from 1 to [`MOST_PRIMES`].
pub fn nth_prime(k: u64) -> u64 {
    static LISTS: [OnceBox<Vec<u32>>; LISTED_LOG2 + 1] = [const { OnceBox::new() }; _];
    let count = k.next_power_of_two().max(1 << 10);
    if let Some(list) = LISTS.get(count.ilog2() as usize) {
        return list.get_or_init(|| Box::new(first_primes(count)))[k as usize - 1].into();
    }
    RECENT.with_borrow_mut(|recent| {
        recent.iter().find_map(|segment| segment.nth(k)).unwrap_or_else(|| {
            recent.truncate(SEGMENTS_A_THREAD - 1);
            recent.push_front(SieveSegment::holding(k));
            recent[0].nth(k).expect("the segment holds it")
        })
    })
}

fn first_primes(count: u64) -> Vec<u32> {
    let width = SEGMENT.min(16 * count);
    let odd = (0..).flat_map(|index| odd_primes(index * width, width));
    [2].into_iter().chain(odd).take(count as usize).map(|prime| prime as u32).collect()
}

/// The odd primes among `width` numbers from `low` on. Both are even.
fn odd_primes(low: u64, width: u64) -> Vec<u64> {
    static DIVISORS: Lazy<Vec<u64>> = Lazy::new(|| primes_up_to(LARGEST_DIVISOR));
    let mut is_prime = vec![true; width as usize / 2];
    is_prime[0] = low > 0;
    for &divisor in DIVISORS[1..].iter().take_while(|&divisor| divisor * divisor < low + width) {
        let first = (low.div_ceil(divisor) | 1).max(divisor) * divisor;
        let multiples = is_prime.iter_mut().skip((first - low) as usize / 2);
        multiples.step_by(divisor as usize).for_each(|slot| *slot = false);
    }
    // With no branch, as primes come at random.
    let mut primes = vec![0; is_prime.iter().filter(|&&is_prime| is_prime).count() + 1];
    let mut len = 0;
    for (at, &is_prime) in (0..).zip(&is_prime) {
        primes[len] = low + 2 * at + 1;
        len += usize::from(is_prime);
    }
    primes.truncate(len);
    primes
}

impl SieveSegment {
    /// For any `index` but 0, whose segment holds the even prime.
    fn new(index: u64, primes_below: impl FnOnce(&[u64]) -> u64) -> Self {
        let primes = odd_primes(index * SEGMENT, SEGMENT);
        let primes_below = primes_below(&primes);
        PRIMES_BELOW[index as usize].store(primes_below as u32, Relaxed);
        PRIMES_BELOW[index as usize + 1].store(primes_below as u32 + primes.len() as u32, Relaxed);
        Self { index, primes_below, primes }
    }

    fn nth(&self, k: u64) -> Option<u64> {
        self.primes.get(usize::try_from(k.checked_sub(self.primes_below + 1)?).ok()?).copied()
    }

    fn holding(k: u64) -> Self {
        let mut segment = Self::near(k).unwrap_or_else(|| {
            let prime = num_prime::nt_funcs::nth_prime(k);
            Self::new(prime / SEGMENT, |primes| k - primes.partition_point(|&p| p <= prime) as u64)
        });
        while segment.nth(k).is_none() {
            let Self { index, primes_below, primes } = segment;
            segment = match k > primes_below {
                true => Self::new(index + 1, |_| primes_below + primes.len() as u64),
                false => Self::new(index - 1, |primes| primes_below - primes.len() as u64),
            };
        }
        segment
    }

    /// The segment on the side of `k` of the nearest known boundary, if that is near.
    fn near(k: u64) -> Option<Self> {
        let counts = PRIMES_BELOW.iter().map(|below| u64::from(below.load(Relaxed)));
        let known = counts.zip(0..).filter(|&(below, _)| below > 0);
        let (below, index) = known.min_by_key(|(below, _)| below.abs_diff(k))?;
        (below.abs_diff(k) <= FARTHEST_WALK).then(|| match k > below {
            true => Self::new(index, |_| below),
            false => Self::new(index - 1, |primes| below - primes.len() as u64),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arithmetic::is_prime_word;

    #[test]
    fn primes_match_trial_and_the_published_ones() {
        for (k, expected) in (1..2100).zip((2..).filter(|&n| is_prime_word(n))) {
            assert_eq!(nth_prime(k), expected);
        }
        // A033844 and A006988.
        assert_eq!(nth_prime(1 << 22), 71_378_569);
        assert_eq!(nth_prime((1 << 22) + 1), 71_378_603);
        assert_eq!(nth_prime(10_000_000), 179_424_673);
        assert!(LARGEST_DIVISOR.pow(2) > 22_801_763_489 + 2 * SEGMENT);
    }

    #[test]
    fn sieved_primes_follow_each_other_across_segments_in_both_directions() {
        // The prime of A006988 for 10^8, and the 40,000 on each side.
        let (middle, prime) = (100_000_000, 2_038_074_743);
        let above = (prime..).filter(|&n| is_prime_word(n)).zip(middle..);
        let below = (0..prime).rev().filter(|&n| is_prime_word(n)).zip((0..middle).rev());
        for (expected, k) in above.take(40_000).chain(below.take(40_000)) {
            assert_eq!(nth_prime(k), expected, "{k}");
        }
    }
}
