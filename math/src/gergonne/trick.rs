//! The trick's parameters, and the digit formula.
//!
//! Count from 0, with `N` cards, `M` piles, `r` rounds and `Q = M^r`. A face-up round at rank `k`
//! takes the card at `x` to `floor((x + kN) / M)`. Nested floors collapse, so all the rounds take
//! it to `floor((x + KN) / Q)`, where the *key* `K` has the ranks for its digits in base `M`, the
//! first round's lowest. Dealing face down mirrors the deck before each round, which turns `k` into
//! `M - 1 - k` in the last round but one, the last but three, and so on.

use std::ops::{Range, RangeInclusive};

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{Pow, ToPrimitive, Zero};

use super::digits;
use crate::{Error, Result};

const MAX_DIGITS: f64 = 1e7;

/// A deck, a number of piles and of rounds, and a way to deal.
///
/// ```
/// # use josephus_math as josephus;
/// // The 21-card trick: gather the pile in the middle three times.
/// let trick = josephus::gergonne::Trick::with_cards(3, 21u8.into())?.face_up();
/// assert_eq!(trick.position(&[2, 2, 2])?, 11u8.into()..=11u8.into());
/// # Ok::<(), josephus::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trick {
    piles: u64,
    cards: BigUint,
    rounds: usize,
    is_face_up: bool,
    /// `piles^rounds`.
    keys: BigUint,
}

impl Trick {
    /// The classical trick: `piles^piles` cards, dealt face down `piles` times.
    ///
    /// # Errors
    /// If there are fewer than 2 piles, or the number of cards has over 10^7 digits.
    pub fn new(piles: u64) -> Result<Self> {
        let keys = count_keys(piles, piles)?;
        Ok(Self { piles, cards: keys.clone(), rounds: piles as usize, is_face_up: false, keys })
    }

    /// Any deck, dealt face down for the least number of rounds with `piles^rounds >= cards`.
    ///
    /// # Errors
    /// If there are fewer than 2 piles, or the cards do not make equal piles.
    pub fn with_cards(piles: u64, cards: BigUint) -> Result<Self> {
        count_keys(piles, 1)?;
        if cards.is_zero() || !(&cards % piles).is_zero() {
            return Err(Error::bad_input(format!(
                "the cards do not make {piles} equal piles; their number must be a positive multiple of {piles}"
            )));
        }
        // One round less than the logarithm says, so that its rounding cannot overshoot.
        let estimate = (cards.bits() - 1) as f64 / (piles as f64).log2() - 1.0;
        let mut rounds = estimate.max(1.0) as usize;
        let mut keys = count_keys(piles, rounds as u64)?;
        while keys < cards {
            keys *= piles;
            rounds += 1;
        }
        Ok(Self { piles, cards, rounds, is_face_up: false, keys })
    }

    /// The same trick, with this many rounds.
    ///
    /// # Errors
    /// If `rounds` is 0, or `piles^rounds` has over 10^7 digits.
    pub fn with_rounds(self, rounds: u64) -> Result<Self> {
        if rounds == 0 {
            return Err(Error::bad_input("the trick needs at least 1 round"));
        }
        Ok(Self { keys: count_keys(self.piles, rounds)?, rounds: rounds as usize, ..self })
    }

    /// The same trick, dealt face up, which keeps each pile in the order of the deck.
    #[must_use]
    pub fn face_up(self) -> Self {
        Self { is_face_up: true, ..self }
    }

    /// The number of piles.
    pub fn piles(&self) -> u64 {
        self.piles
    }

    /// The number of cards.
    pub fn cards(&self) -> &BigUint {
        &self.cards
    }

    /// The number of rounds, and so of ranks.
    pub fn rounds(&self) -> u64 {
        self.rounds as u64
    }

    /// Whether the cards are dealt face up.
    pub fn is_face_up(&self) -> bool {
        self.is_face_up
    }

    /// Every position at which the card may end, given one rank for each round.
    ///
    /// It costs a few products and quotients of numbers the size of `piles^rounds`.
    ///
    /// # Errors
    /// If the number of ranks is wrong, or one is outside `1..=piles`.
    ///
    /// ```
    /// # use josephus_math as josephus;
    /// let trick = josephus::gergonne::Trick::new(4)?;
    /// assert_eq!(trick.position(&[3, 4, 1, 2])?, 126u8.into()..=126u8.into());
    /// # Ok::<(), josephus::Error>(())
    /// ```
    pub fn position(&self, ranks: &[u64]) -> Result<RangeInclusive<BigUint>> {
        self.ensure_ranks(ranks)?;
        let key_digits: Vec<u64> = self.key_digits(ranks).collect();
        let key = digits::join(&key_digits, self.piles);
        if self.cards == self.keys {
            return Ok(&key + 1u8..=key + 1u8);
        }
        let top = key * &self.cards;
        Ok(&top / &self.keys + 1u8..=(top + &self.cards).div_ceil(&self.keys))
    }

    /// [`Self::position`] of valid ranks, if the trick fits machine words.
    #[doc(hidden)]
    pub fn word_position(&self, ranks: &[u64]) -> Option<(u64, u64)> {
        let (cards, keys) = (u128::from(self.cards.to_u64()?), u128::from(self.keys.to_u64()?));
        let key = self.key_digits(ranks).rfold(0, |key, digit| key * self.piles + digit);
        if cards == keys {
            return Some((key + 1, key + 1));
        }
        let top = u128::from(key) * cards;
        Some(((top / keys) as u64 + 1, (top + cards).div_ceil(keys) as u64))
    }

    /// Changes `ranks` to the next list in dictionary order, or from the last to the first.
    #[inline]
    #[doc(hidden)]
    pub fn advance_ranks(&self, ranks: &mut [u64]) {
        for rank in ranks.iter_mut().rev() {
            let carries = *rank == self.piles;
            *rank = if carries { 1 } else { *rank + 1 };
            if !carries {
                break;
            }
        }
    }

    /// No position is surely reached by more lists of ranks than this.
    #[doc(hidden)]
    pub fn most_lists(&self) -> BigUint {
        &self.keys / &self.cards
    }

    /// A number of rounds, no less than this trick's, with which every position can be reached.
    #[doc(hidden)]
    pub fn rounds_to_reach_all(&self) -> u64 {
        let (mut rounds, mut lists) = (self.rounds(), self.keys.clone());
        // A stretch twice as long as the deck holds two multiples of its size, wherever it lies.
        while lists < &self.cards * 2u8 && !lists.is_multiple_of(&self.cards) {
            rounds += 1;
            lists *= self.piles;
        }
        rounds
    }

    /// The least position from `position` on that some ranks surely reach.
    #[doc(hidden)]
    pub fn next_sure_position(&self, position: &BigUint) -> Option<BigUint> {
        if self.keys < self.cards || *position > self.cards {
            return None;
        }
        // Position t is sure when (t-1)Q..=tQ holds two multiples of N, which is when
        // (t-1)(Q-N)..=t(Q-N) holds one.
        let spare = &self.keys - &self.cards;
        if spare.is_zero() {
            return Some(position.clone());
        }
        let multiple = ((position - 1u8) * &spare).next_multiple_of(&self.cards);
        Some(multiple.div_ceil(&spare).max(position.clone()))
    }

    pub(crate) fn key_range(&self) -> Range<BigUint> {
        BigUint::ZERO..self.keys.clone()
    }

    /// Whether a greater rank in `round` (from 0) makes a smaller digit of the key.
    pub(super) fn is_mirrored(&self, round: usize) -> bool {
        !self.is_face_up && (self.rounds - round).is_even()
    }

    pub(super) fn rank_of_digit(&self, round: usize, digit: u64) -> u64 {
        if self.is_mirrored(round) { self.piles - digit } else { digit + 1 }
    }

    pub(super) fn digit_of_rank(&self, round: usize, rank: u64) -> u64 {
        if self.is_mirrored(round) { self.piles - rank } else { rank - 1 }
    }

    fn key_digits(&self, ranks: &[u64]) -> impl DoubleEndedIterator<Item = u64> {
        ranks.iter().enumerate().map(|(round, &rank)| self.digit_of_rank(round, rank))
    }

    #[doc(hidden)]
    pub fn ensure_rank_count(&self, count: u128) -> Result<()> {
        if count == self.rounds as u128 {
            return Ok(());
        }
        Err(Error::bad_input(format!(
            "one rank is needed for each round: that is {}, not {count}",
            self.rounds
        )))
    }

    #[doc(hidden)]
    pub fn ensure_ranks(&self, ranks: &[u64]) -> Result<()> {
        self.ensure_rank_count(ranks.len() as u128)?;
        match ranks.iter().find(|rank| !(1..=self.piles).contains(rank)) {
            None => Ok(()),
            Some(rank) => Err(Error::bad_input(format!(
                "there is no rank {rank} among {0} piles; a rank is in 1..{0}",
                self.piles
            ))),
        }
    }

    #[doc(hidden)]
    pub fn ensure_position(&self, position: &BigUint) -> Result<()> {
        if !position.is_zero() && *position <= self.cards {
            return Ok(());
        }
        Err(Error::bad_input(match self.cards.to_u128() {
            Some(cards) => format!("a position is outside the deck; choose one in 1..{cards}"),
            None => {
                "a position is outside the deck; choose one from 1 to the number of cards".into()
            }
        }))
    }
}

fn count_keys(piles: u64, rounds: u64) -> Result<BigUint> {
    if piles < 2 {
        return Err(Error::bad_input("the trick needs at least 2 piles"));
    }
    if (piles as f64).log10() * rounds as f64 >= MAX_DIGITS {
        return Err(Error::bad_input(format!(
            "a number may have up to 10^7 digits, and {piles}^{rounds}, the number of ways to gather the piles, has more"
        )));
    }
    Ok(BigUint::from(piles).pow(rounds))
}
