//! The lists of ranks whose keys lie in an interval, in dictionary order.
//!
//! The first rank is the key's lowest digit, so dictionary order is not the order of the keys. But
//! the keys of an interval that share a lowest digit are an interval again once it is removed, and
//! can be counted. So any list is found from its index, one rank at a time.

use std::ops::Range;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::{Trick, digits};
use crate::Result;

/// A lazy iterator over lists of ranks, from [`Trick::ranks_for`] or [`Trick::all_ranks`].
#[derive(Clone, Debug)]
pub struct RankLists<'a> {
    trick: &'a Trick,
    keys: Range<BigUint>,
    next: BigUint,
}

impl Trick {
    /// The lists of ranks that surely bring the card to `position`, in dictionary order.
    /// There may be none. They are solved for, not searched.
    ///
    /// # Errors
    /// If the position is outside the deck.
    ///
    /// ```
    /// # use josephus_math as josephus;
    /// let trick = josephus::gergonne::Trick::with_cards(3, 21u8.into())?.face_up();
    /// assert_eq!(trick.ranks_for(&11u8.into())?.collect::<Vec<_>>(), [[2, 2, 2]]);
    /// assert_eq!(trick.ranks_for(&2u8.into())?.next(), None);
    /// # Ok::<(), josephus::Error>(())
    /// ```
    pub fn ranks_for(&self, position: &BigUint) -> Result<RankLists<'_>> {
        self.ensure_position(position)?;
        let keys = self.key_range().end;
        let start = ((position - 1u8) * &keys).div_ceil(self.cards());
        Ok(RankLists::new(self, start..position * &keys / self.cards()))
    }

    /// Every list of ranks, in dictionary order.
    pub fn all_ranks(&self) -> RankLists<'_> {
        RankLists::new(self, self.key_range())
    }
}

impl<'a> RankLists<'a> {
    pub(super) fn new(trick: &'a Trick, keys: Range<BigUint>) -> Self {
        let end = keys.end.max(keys.start.clone());
        Self { trick, keys: keys.start..end, next: BigUint::ZERO }
    }

    /// How many lists there are in all, passed or not.
    pub fn total(&self) -> BigUint {
        &self.keys.end - &self.keys.start
    }

    /// The list at `index`, from 0, found without passing those before it.
    pub fn get(&self, index: &BigUint) -> Option<Vec<u64>> {
        if *index >= self.total() {
            return None;
        }
        let (trick, piles) = (self.trick, self.trick.piles());
        let mut ranks = vec![0; trick.rounds() as usize];
        if self.keys == trick.key_range() {
            digits::split(index, piles, &mut ranks);
            return Some(ranks.iter().rev().map(|digit| digit + 1).collect());
        }
        let (mut keys, mut index, mut round) = (self.keys.clone(), index.clone(), 0);
        while !(&keys.end - &keys.start).is_one() {
            ranks[round] = self.take_digit(round, &mut keys, &mut index);
            round += 1;
        }
        digits::split(&keys.start, piles, &mut ranks[round..]);
        for (round, digit) in ranks.iter_mut().enumerate() {
            *digit = trick.rank_of_digit(round, *digit);
        }
        Some(ranks)
    }

    /// The lowest digit of the key at `index`. Narrows `keys` and `index` to what lies above it.
    fn take_digit(&self, round: usize, keys: &mut Range<BigUint>, index: &mut BigUint) -> u64 {
        let piles = self.trick.piles();
        let split = |key: &BigUint| {
            let (above, digit) = key.div_rem(&piles.into());
            (above, digit.to_u64().unwrap_or(0))
        };
        let ((start, start_digit), (end, end_digit)) = (split(&keys.start), split(&keys.end));
        let laps = &end - &start;
        let below = |digit: u64| &laps * digit + end_digit.min(digit) - start_digit.min(digit);
        let before = |rank: u64| match self.trick.is_mirrored(round) {
            true => below(piles) - below(piles - (rank - 1)),
            false => below(rank - 1),
        };
        let (mut rank, mut highest) = (1, piles);
        while rank < highest {
            let middle = highest - (highest - rank) / 2;
            if before(middle) <= *index { rank = middle } else { highest = middle - 1 }
        }
        *index -= before(rank);
        let digit = self.trick.digit_of_rank(round, rank);
        *keys = start + u8::from(digit < start_digit)..end + u8::from(digit < end_digit);
        digit
    }
}

impl Iterator for RankLists<'_> {
    type Item = Vec<u64>;

    fn next(&mut self) -> Option<Vec<u64>> {
        let ranks = self.get(&self.next)?;
        self.next += 1u8;
        Some(ranks)
    }
}
