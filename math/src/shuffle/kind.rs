//! The shuffles that need no number of their own.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;

use super::permutation::ensure_dealable;
use super::{Permutation, Steady};
use crate::circle::{Rule, Simulation};
use crate::elimination::{Method, Simulator};
use crate::interrupt;
use crate::simd::Level;
use crate::{Error, Result};

/// A way to shuffle. Each variant shows its pile for 8 cards, with `p = 2` where it counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// `1 5 7 3 8 6 4 2`: cards are counted out and stack up, the last one on top.
    Josephus,
    /// `2 4 6 8 3 7 5 1`: the order of leaving.
    Elimination,
    /// `8 6 4 2 1 3 5 7`: each card in turn goes over, then under, the new pile.
    Monge,
    /// `4 5 3 6 2 7 1 8`: the top and bottom cards drop together.
    Milk,
    /// `1 5 2 6 3 7 4 8`: a perfect riffle that keeps the top card on top.
    FaroOut,
    /// `5 1 6 2 7 3 8 4`: a perfect riffle that makes the top card second.
    FaroIn,
    /// `8 7 6 5 4 3 2 1`: the deck is turned over.
    Reverse,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Josephus,
        Self::Elimination,
        Self::Monge,
        Self::Milk,
        Self::FaroOut,
        Self::FaroIn,
        Self::Reverse,
    ];

    /// The name that `Display` writes and `FromStr` reads, such as `faro-out`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Josephus => "josephus",
            Self::Elimination => "elimination",
            Self::Monge => "monge",
            Self::Milk => "milk",
            Self::FaroOut => "faro-out",
            Self::FaroIn => "faro-in",
            Self::Reverse => "reverse",
        }
    }

    /// Whether cards are counted out. The other kinds ignore the [`Rule`].
    pub fn counts(self) -> bool {
        matches!(self, Self::Josephus | Self::Elimination)
    }

    /// Shuffles `n` cards once, in O(n log n) time at most and O(n) memory.
    ///
    /// # Errors
    /// If `n` is 0, the rule starts outside the deck, or the deck does not fit in memory.
    ///
    /// ```
    /// # use josephus_math as josephus;
    /// use josephus::{circle::Rule, shuffle::Kind};
    /// assert_eq!(Kind::Milk.deal(5, &Rule::step(2)?)?.pile(), [3, 2, 4, 1, 5]);
    /// # Ok::<(), josephus::Error>(())
    /// ```
    pub fn deal(self, n: u64, rule: &Rule) -> Result<Permutation> {
        self.deal_at(n, rule, Level::best())
    }

    pub(super) fn deal_at(self, n: u64, rule: &Rule, level: Level) -> Result<Permutation> {
        let n = ensure_cards(n)?;
        let (half, larger_half) = (n / 2, n.div_ceil(2));
        let pile = |card_at: &dyn Fn(u32) -> u32| (0..n).map(card_at).collect();
        Ok(Permutation::from_cards(match self {
            Self::Josephus | Self::Elimination => {
                return self.stack::<4096>(n.into(), seats(n.into(), rule, Method::Auto, level)?);
            }
            Self::Monge => {
                pile(&|at| if at < half { 2 * (half - at) - 1 } else { 2 * (at - half) })
            }
            Self::Milk => pile(&|at| match n - 1 - at {
                below if below % 2 == 0 => n - 1 - below / 2,
                below => below / 2,
            }),
            Self::FaroOut => pile(&|at| at / 2 + at % 2 * larger_half),
            Self::FaroIn => pile(&|at| at / 2 + (1 - at % 2) * half),
            Self::Reverse => (0..n).rev().collect(),
        }))
    }

    /// Whether the shuffle is an odd permutation, from its inversions. `None` where the counts vary.
    pub(super) fn is_odd(self, n: &BigUint, steady: Option<&Steady>) -> Option<bool> {
        // The parities repeat with period 8.
        let small = n.iter_u32_digits().next().unwrap_or(0) % 8 + 8;
        let (half, larger_half) = (small / 2, small.div_ceil(2));
        let inversions = match self {
            Self::Elimination => steady?.is_odd(n).into(),
            Self::Josephus => u32::from(steady?.is_odd(n)) + small * (small - 1) / 2,
            Self::Monge => half,
            Self::Milk => small * half,
            Self::FaroOut => half * larger_half - half * (half + 1) / 2,
            Self::FaroIn => half * (half + 1) / 2,
            Self::Reverse => small * (small - 1) / 2,
        };
        Some(inversions % 2 == 1)
    }

    /// The pile that a counting kind makes of the seats, given in their order of leaving.
    pub(super) fn stack<const SEATS_BETWEEN_CHECKS: usize>(
        self,
        n: u64,
        mut seats: impl Iterator<Item = Result<u64>>,
    ) -> Result<Permutation> {
        let mut cards = Vec::with_capacity(n as usize);
        seats.try_for_each(|seat| {
            cards.push(seat? as u32 - 1);
            if cards.len().is_multiple_of(SEATS_BETWEEN_CHECKS) {
                interrupt::check()
            } else {
                Ok(())
            }
        })?;
        if self == Self::Josephus {
            cards.reverse();
        }
        Ok(Permutation::from_cards(cards))
    }
}

/// The seats in their order of leaving, at a chosen level.
pub(super) fn seats(
    n: u64,
    rule: &Rule,
    method: Method,
    level: Level,
) -> Result<impl Iterator<Item = Result<u64>> + use<>> {
    Ok(Simulator::new(n, rule, method, level)?.seats())
}

/// The same seats, counted person by person.
pub(super) fn literal_seats(
    n: u64,
    rule: &Rule,
) -> Result<impl Iterator<Item = Result<u64>> + use<>> {
    let mut circle = Simulation::new(n, rule)?;
    Ok(std::iter::from_fn(move || circle.try_next().transpose()))
}

pub(super) fn no_cards() -> Error {
    Error::bad_input("a deck needs at least 1 card")
}

/// Fails unless `n` cards are a deck, and one that can be held.
pub(super) fn ensure_cards(n: u64) -> Result<u32> {
    if n == 0 {
        return Err(no_cards());
    }
    ensure_dealable(n)
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = Self::ALL.iter().find(|kind| kind.name().eq_ignore_ascii_case(name));
        known.copied().ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|kind| kind.name()).collect();
            let names = names.join(", ");
            Error::bad_input(format!("no shuffle is called {name:?}; the kinds are {names}"))
        })
    }
}
