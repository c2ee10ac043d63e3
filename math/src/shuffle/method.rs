//! The ways to find a shuffle's cycles, and what each costs.

use num_bigint::BigUint;
use num_traits::One;

use super::counted::{full_count_seconds, one_cycle_needs_deck, one_cycle_seconds};
use super::kind::{literal_seats, seats};
use super::permutation::DEALT_BYTES_PER_CARD;
use super::{CycleType, Permutation, Shuffle};
use crate::Result;
use crate::circle::Rule;
use crate::elimination::{self, CircleKind};
use crate::limits::rough;
use crate::simd::Level;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CycleMethod {
    Naive,
    Fenwick,
    Follow,
    Deal,
    Grow,
    Sieve,
    Divisors,
    FixedPoints,
    Parity,
    Affine,
    /// Follows chosen cards, and finds no cycles.
    Trace,
}

impl CycleMethod {
    /// Whether a deck is cheaper after a slightly smaller one with the same step.
    pub fn grows_decks(self) -> bool {
        matches!(self, Self::Grow | Self::Sieve)
    }

    /// What this method comes to for one deck, which is dealt if the method has no formula for it.
    pub fn for_deck(self, shuffle: &Shuffle, n: &BigUint) -> Self {
        match self {
            Self::Affine if shuffle.affine(n).is_none() => Self::Deal,
            Self::FixedPoints if !shuffle.is_doubling() && shuffle.affine(n).is_none() => {
                Self::Follow
            }
            _ => self,
        }
    }

    pub fn deal(self, shuffle: &Shuffle, n: u64, rule: &Rule, level: Level) -> Result<Permutation> {
        let by_hand = |method| shuffle.deal_by_hand(n, || seats(n, rule, method, level));
        match self {
            Self::Naive => shuffle.deal_by_hand(n, || literal_seats(n, rule)),
            Self::Fenwick => by_hand(elimination::Method::Fenwick),
            Self::Follow => by_hand(elimination::Method::Auto),
            _ => shuffle.deal_at(n, rule, level),
        }
    }

    pub fn cycle_type(self, dealt: &Permutation, level: Level) -> Result<CycleType> {
        match self {
            Self::Naive | Self::Fenwick | Self::Follow => dealt.naive_cycle_type(),
            _ => dealt.cycle_type_at(level),
        }
    }

    /// Roughly how long one deck takes, with its cards listed `lists` times, from the times
    /// measured for each card.
    pub fn seconds(self, shuffle: &Shuffle, size: &BigUint, step: &BigUint, lists: usize) -> f64 {
        let (n, p, bits) = (float(size), float(step), size.bits() as f64);
        let kinds = shuffle.moves();
        let counted = kinds.iter().filter(|kind| kind.counts()).count() as f64;
        let dealing = |counting: f64, passes: f64| {
            let listing = 20e-9 * n * lists as f64;
            counted * counting * n + (kinds.len() as f64 + passes) * full_count_seconds(n) + listing
        };
        let squarings = 3.0 + shuffle.repeats().bits() as f64;
        // Pollard's rho takes about the fourth root of a word, and gives up on much more.
        let factoring = 2e-6 + 2e-8 * (bits.min(100.0) / 4.0).exp2();
        1e-7 + match self {
            Self::Naive => dealing(1e-8 + 2e-10 * p.min(n), squarings),
            Self::Fenwick => dealing(1e-8 * bits, squarings),
            Self::Follow => dealing(2e-8, squarings),
            Self::Deal => dealing(2e-8, if shuffle.repeats().is_one() { 0.0 } else { 4.0 }),
            Self::Grow => full_count_seconds(n),
            Self::Sieve => one_cycle_seconds(size, step) / 2.0,
            Self::Divisors | Self::Affine => factoring,
            Self::FixedPoints => factoring + 1e-6 * bits.min(1e4),
            Self::Parity | Self::Trace => 0.0,
        }
    }

    /// The bytes and the seconds of the counting alone, which lives or a formula can make the most
    /// of a deal.
    pub fn counting_cost(self, shuffle: &Shuffle, n: u64, rule: &Rule) -> (f64, f64) {
        let circle = match self {
            Self::Naive => CircleKind::Literal,
            Self::Fenwick => CircleKind::Indexed(elimination::Method::Fenwick),
            _ => CircleKind::Indexed(elimination::Method::Auto),
        };
        let (bytes, seconds_a_turn) = circle.cost(n, rule);
        let counted = shuffle.moves().iter().filter(|step| step.counts()).count();
        (bytes, counted as f64 * n as f64 * seconds_a_turn)
    }

    /// The memory for one deck, where a card that is held takes `listed` bytes more.
    pub fn bytes(self, n: &BigUint, step: &BigUint, listed: f64) -> f64 {
        let per_card = match self {
            Self::Divisors | Self::FixedPoints | Self::Parity | Self::Affine | Self::Trace => {
                return 0.0;
            }
            Self::Sieve if !one_cycle_needs_deck(n, step) => return 0.0,
            Self::Naive | Self::Fenwick | Self::Follow => 2.0 * DEALT_BYTES_PER_CARD,
            Self::Deal | Self::Grow | Self::Sieve => DEALT_BYTES_PER_CARD,
        };
        float(n) * (per_card + listed)
    }
}

fn float(number: &BigUint) -> f64 {
    rough(number).min(1e100)
}
