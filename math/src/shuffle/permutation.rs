//! A rearrangement of a deck.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use super::CycleType;
use crate::arithmetic::residue;
use crate::interrupt;
use crate::limits::ensure_memory;
use crate::shuffle::kernel::{CycleCounter, Link};
use crate::simd::Level;
use crate::{Error, Result};

const CARDS_BETWEEN_CHECKS: usize = 1 << 16;

/// A deck that began as `1..=n` from the top, after a shuffle.
///
/// Its cycles lead from `i` to the `i`-th card of the pile, and `Display` writes them, each from
/// its least card. Every method takes O(n) time and memory.
///
/// ```
/// # use josephus_math as josephus;
/// use josephus::shuffle::Permutation;
/// let shuffle = Permutation::from_pile(&[1, 5, 7, 3, 8, 6, 4, 2])?;
/// assert_eq!(shuffle.to_string(), "(1)(2 5 8)(3 7 4)(6)");
/// assert_eq!(shuffle.pow(&(-1).into()), shuffle.inverse());
/// assert_eq!(shuffle.then(&shuffle.inverse())?, Permutation::identity(8)?);
/// # Ok::<(), josephus::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Permutation {
    /// The pile, with cards counted from 0.
    cards: Vec<u32>,
}

impl Permutation {
    /// The deck `1..=n`, unshuffled.
    ///
    /// # Errors
    /// If `n` is 2^31 or more, or the deck does not fit in memory.
    pub fn identity(n: u64) -> Result<Self> {
        Ok(Self::from_cards((0..ensure_dealable(n)?).collect()))
    }

    /// The shuffle that leaves `pile`, top card first.
    ///
    /// # Errors
    /// Unless `pile` holds each of `1..=n` once.
    pub fn from_pile(pile: &[u64]) -> Result<Self> {
        let n = u64::from(ensure_dealable(pile.len() as u64)?);
        let mut is_present = vec![false; pile.len()];
        let mut fault = None;
        for &card in pile {
            let found = match (1..=n).contains(&card) {
                false => "is outside that",
                true if std::mem::replace(&mut is_present[card as usize - 1], true) => "repeats",
                true => continue,
            };
            fault = fault.or(Some((card, found)));
        }
        if let (Some((card, fault)), Some(missing)) = (fault, is_present.iter().position(|is| !is))
        {
            let advice = if card == 0 { "; cards count from 1" } else { "" };
            return Err(Error::bad_input(format!(
                "a pile of {n} cards holds each of 1..{n} once, and card {card} {fault}, while card {} is missing{advice}",
                missing + 1
            )));
        }
        Ok(Self::from_cards(pile.iter().map(|&card| card as u32 - 1).collect()))
    }

    /// `cards` must hold each of `0..n` once.
    pub(super) fn from_cards(cards: Vec<u32>) -> Self {
        Self { cards }
    }

    /// The number of cards.
    pub fn size(&self) -> u64 {
        self.cards.len() as u64
    }

    /// The deck after the shuffle, top card first.
    pub fn pile(&self) -> Vec<u64> {
        self.cards.iter().map(|&card| u64::from(card) + 1).collect()
    }

    /// Where each card ends, counted from the top: the pile of the inverse.
    pub fn positions(&self) -> Vec<u64> {
        self.inverse().pile()
    }

    /// The card at `place`, which is in the deck. Both count from 0.
    pub(super) fn card_at(&self, place: &BigUint) -> BigUint {
        self.cards[usize::try_from(place).expect("the place is in the deck")].into()
    }

    /// The shuffle that undoes this one.
    pub fn inverse(&self) -> Self {
        let mut positions = vec![0; self.cards.len()];
        for (position, &card) in (0..).zip(&self.cards) {
            positions[card as usize] = position;
        }
        Self::from_cards(positions)
    }

    /// This shuffle, and then `later`.
    ///
    /// # Errors
    /// If the two are for decks of different sizes.
    pub fn then(&self, later: &Self) -> Result<Self> {
        if self.size() != later.size() {
            return Err(Error::bad_input(format!(
                "a shuffle of {} cards cannot follow one of {}; use decks of one size",
                later.size(),
                self.size()
            )));
        }
        let mut cards = Vec::with_capacity(self.cards.len());
        for part in later.cards.chunks(CARDS_BETWEEN_CHECKS) {
            interrupt::check()?;
            cards.extend(part.iter().map(|&from| self.cards[from as usize]));
        }
        Ok(Self::from_cards(cards))
    }

    /// This shuffle, `times` over; a negative number undoes it. Each cycle is turned once, so
    /// `times` may be of any size.
    pub fn pow(&self, times: &BigInt) -> Self {
        interrupt::ignoring(|| self.try_pow(times))
    }

    /// [`Self::pow`], unless it is cancelled.
    #[doc(hidden)]
    pub fn try_pow(&self, times: &BigInt) -> Result<Self> {
        let mut cards = vec![0; self.cards.len()];
        let mut turns = std::collections::HashMap::new();
        self.for_each_cycle(|cycle| {
            let turn = *turns.entry(cycle.len()).or_insert_with(|| {
                let turn = residue(times.magnitude(), cycle.len() as u64) as usize;
                if times.is_negative() { cycle.len() - turn } else { turn }
            });
            for (&from, &to) in cycle.iter().zip(cycle[turn..].iter().chain(cycle)) {
                cards[from as usize] = to;
            }
        })?;
        Ok(Self::from_cards(cards))
    }

    /// The cycles, fixed points included, each from its least card and in the order of those.
    pub fn cycles(&self) -> Vec<Vec<u64>> {
        let mut cycles = Vec::new();
        let keep =
            |cycle: &[u32]| cycles.push(cycle.iter().map(|&card| u64::from(card) + 1).collect());
        interrupt::ignoring(|| self.for_each_cycle(keep));
        cycles
    }

    /// The lengths of the cycles.
    pub fn cycle_type(&self) -> CycleType {
        interrupt::ignoring(|| self.cycle_type_at(Level::best()))
    }

    #[doc(hidden)]
    pub fn cycle_type_at(&self, level: Level) -> Result<CycleType> {
        Ok(CycleType::from_lengths(CycleCounter::new(level).lengths(&mut self.cards.clone())?))
    }

    /// Like [`Self::cycle_type`], by following one card at a time.
    pub(crate) fn naive_cycle_type(&self) -> Result<CycleType> {
        let mut lengths = Vec::new();
        self.for_each_cycle(|cycle| lengths.push(cycle.len() as u32))?;
        Ok(CycleType::from_lengths(&lengths))
    }

    /// 1 for an even permutation, and -1 for an odd one.
    pub fn sign(&self) -> i8 {
        self.cycle_type().sign()
    }

    /// The least number of repeats that restores the deck.
    pub fn order(&self) -> BigUint {
        self.cycle_type().order()
    }

    #[doc(hidden)]
    pub fn for_each_cycle(&self, mut visit: impl FnMut(&[u32])) -> Result<()> {
        let mut is_seen = vec![false; self.cards.len()];
        let mut cycle = Vec::new();
        for first in 0..self.cards.len() as u32 {
            let mut card = first;
            while !std::mem::replace(&mut is_seen[card as usize], true) {
                if cycle.len().is_multiple_of(CARDS_BETWEEN_CHECKS) {
                    interrupt::check()?;
                }
                cycle.push(card);
                card = self.cards[card as usize];
            }
            if !cycle.is_empty() {
                visit(&cycle);
                cycle.clear();
            }
        }
        Ok(())
    }
}

impl fmt::Display for Permutation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut written = Ok(());
        let write = |cycle: &[u32]| {
            written = written.and_then(|()| {
                write!(f, "({}", cycle[0] + 1)?;
                cycle[1..].iter().try_for_each(|card| write!(f, " {}", card + 1))?;
                f.write_str(")")
            });
        };
        interrupt::ignoring(|| self.for_each_cycle(write));
        written
    }
}

/// A pile, a second one to compose it with, and their product or a copy to walk.
pub(super) const DEALT_BYTES_PER_CARD: f64 = 16.0;

/// Fails unless a deck of `n` cards can be held.
pub(super) fn ensure_dealable(n: u64) -> Result<u32> {
    ensure_memory(DEALT_BYTES_PER_CARD * n as f64, "the deck")?;
    if n > u32::MAX_CARDS as u64 {
        return Err(Error::unfinished(format!(
            "a deck of {n} cards is too large to deal; the most is 2^31-1"
        )));
    }
    Ok(n as u32)
}
