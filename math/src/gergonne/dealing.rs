//! The trick without the formula: dealing the cards, and following them round by round.

use std::ops::RangeInclusive;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{RankLists, Trick, digits};
use crate::Result;
use crate::interrupt;
use crate::limits::{ensure_memory, rough};

impl Trick {
    /// [`Trick::position`] by literally dealing: O(cards) time a round, and O(cards) memory.
    ///
    /// # Errors
    /// As for [`Trick::position`], or if the deck does not fit in memory.
    pub fn naive_position(&self, ranks: &[u64]) -> Result<RangeInclusive<BigUint>> {
        self.ensure_ranks(ranks)?;
        ensure_memory(self.dealing_bytes(), "dealing the cards")?;
        // Every choice of card is dealt at once: a place is marked if the card may be there.
        let mut may_hold = vec![true; self.cards().to_usize().unwrap_or(usize::MAX)];
        let height = may_hold.len() / self.piles() as usize;
        for &rank in ranks {
            interrupt::check()?;
            let piles = self.deal(&may_hold);
            may_hold.fill(false);
            for pile in piles {
                let places = &mut may_hold[(rank as usize - 1) * height..];
                places.iter_mut().zip(pile).for_each(|(place, marked)| *place |= marked);
            }
        }
        let first = may_hold.iter().position(|&marked| marked).unwrap_or(0);
        let last = may_hold.iter().rposition(|&marked| marked).unwrap_or(0);
        Ok((first + 1).into()..=(last + 1).into())
    }

    pub(crate) fn dealing_bytes(&self) -> f64 {
        2.0 * rough(self.cards()) + 56.0 * self.piles() as f64
    }

    /// The piles that `deck` makes, each with its top card first.
    #[doc(hidden)]
    pub fn deal<T: Copy>(&self, deck: &[T]) -> Vec<Vec<T>> {
        let count = self.piles() as usize;
        let mut piles: Vec<_> =
            (0..count).map(|_| Vec::with_capacity(deck.len() / count)).collect();
        for row in deck.chunks(count) {
            piles.iter_mut().zip(row).for_each(|(pile, &card)| pile.push(card));
        }
        if !self.is_face_up() {
            piles.iter_mut().for_each(|pile| pile.reverse());
        }
        piles
    }

    /// The deck that `piles` make, with the pile at index `chosen` gathered at `rank`.
    #[doc(hidden)]
    pub fn gather<T: Copy>(mut piles: Vec<Vec<T>>, chosen: usize, rank: u64) -> Vec<T> {
        let pile = piles.remove(chosen);
        piles.insert(rank as usize - 1, pile);
        piles.concat()
    }

    /// [`Trick::position`] of valid ranks, by following the top and bottom cards through each deal.
    pub(crate) fn followed_position(&self, ranks: &[u64]) -> Result<RangeInclusive<BigUint>> {
        let height = self.cards() / self.piles();
        let follow = |place: BigUint| {
            ranks.iter().try_fold(place, |place, rank| {
                interrupt::check()?;
                let dealt_before = place / self.piles();
                let depth =
                    if self.is_face_up() { dealt_before } else { &height - 1u8 - dealt_before };
                Result::Ok(&height * (rank - 1) + depth)
            })
        };
        let (top, bottom) = (follow(BigUint::ZERO)? + 1u8, follow(self.cards() - 1u8)? + 1u8);
        Ok(if top <= bottom { top..=bottom } else { bottom..=top })
    }

    /// [`Trick::ranks_for`] by bisection: the card's place never falls as the key grows.
    pub(crate) fn bisected_ranks_for(&self, position: &BigUint) -> Result<RankLists<'_>> {
        let least_key = |is_past: &dyn Fn(RangeInclusive<BigUint>) -> bool| {
            let mut keys = self.key_range();
            let mut ranks = vec![0; self.rounds() as usize];
            while !keys.is_empty() {
                let middle = (&keys.start + &keys.end) >> 1u8;
                digits::split(&middle, self.piles(), &mut ranks);
                for (round, digit) in ranks.iter_mut().enumerate() {
                    *digit = self.rank_of_digit(round, *digit);
                }
                match is_past(self.followed_position(&ranks)?) {
                    true => keys.end = middle,
                    false => keys.start = middle + 1u8,
                }
            }
            Result::Ok(keys.start)
        };
        let start = least_key(&|places| places.start() >= position)?;
        Ok(RankLists::new(self, start..least_key(&|places| places.end() > position)?))
    }
}
