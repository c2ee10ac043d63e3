//! Shuffling card by card, as the instructions say: the oracle for every other method.

use std::collections::VecDeque;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;

use super::kind::ensure_cards;
use super::moves::at_most;
use super::{Kind, Move, Permutation, Shuffle};
use crate::Result;

impl Shuffle {
    /// Like [`Shuffle::deal`], with the order of leaving from `seats`, and repeats by squaring.
    pub(crate) fn deal_by_hand<Seats: Iterator<Item = Result<u64>>>(
        &self,
        n: u64,
        seats: impl Fn() -> Result<Seats>,
    ) -> Result<Permutation> {
        ensure_cards(n)?;
        repeated(self.once(n, |step| by_hand(step, n, &seats))?, &self.times)
    }
}

fn by_hand<Seats: Iterator<Item = Result<u64>>>(
    step: &Move,
    n: u64,
    seats: &impl Fn() -> Result<Seats>,
) -> Result<Permutation> {
    let size = ensure_cards(n)?;
    let deck: Vec<u32> = (0..size).collect();
    let cut_off = |cards: &BigInt| deck.split_at(at_most(cards, size) as usize);
    Ok(Permutation::from_cards(match step {
        // One turn may pass over the whole deck.
        Move::Plain(kind @ (Kind::Josephus | Kind::Elimination)) => {
            return kind.stack::<1>(n, seats()?);
        }
        Move::Plain(Kind::Monge) => over_and_under(&deck),
        Move::Plain(Kind::Milk) => milk(&deck),
        Move::Plain(Kind::FaroOut) => {
            let (top, bottom) = deck.split_at(deck.len().div_ceil(2));
            riffle(top, bottom)
        }
        Move::Plain(Kind::FaroIn) => {
            let (top, bottom) = deck.split_at(deck.len() / 2);
            riffle(bottom, top)
        }
        Move::Plain(Kind::Reverse) => deck.iter().rev().copied().collect(),
        Move::Cut(cards) => put_under(&deck, at_most(&cards.mod_floor(&size.into()), size)),
        Move::Piles(piles) => deal_and_gather(&deck, (0..at_most(piles, size)).rev()),
        Move::FaroOut(cards) => {
            let (cut, lower) = cut_off(cards);
            drop_in_turn(lower, cut)
        }
        Move::FaroIn(cards) => {
            let (cut, lower) = cut_off(cards);
            drop_in_turn(cut, lower)
        }
        Move::Given(given) => given.pile().iter().map(|&card| deck[card as usize - 1]).collect(),
        Move::Increment(stride) => {
            deal_round_a_ring(&deck, at_most(&stride.mod_floor(&size.into()), size))
        }
        Move::ReverseTop(cards) => {
            let (top, lower) = cut_off(cards);
            top.iter().rev().chain(lower).copied().collect()
        }
        Move::Gather(order) => {
            deal_and_gather(&deck, order.positions().into_iter().map(|rank| rank as u32))
        }
        Move::Repeated(step, times) => return repeated(by_hand(step, n, seats)?, times),
    }))
}

fn repeated(once: Permutation, times: &BigInt) -> Result<Permutation> {
    let once = if times.is_negative() { once.inverse() } else { once };
    let times = times.magnitude();
    (0..times.bits()).rev().try_fold(Permutation::identity(once.size())?, |so_far, bit| {
        let twice = so_far.then(&so_far)?;
        if times.bit(bit) { twice.then(&once) } else { Ok(twice) }
    })
}

fn deal_round_a_ring(deck: &[u32], stride: u32) -> Vec<u32> {
    let (mut ring, mut place) = (vec![0; deck.len()], 0);
    for &card in deck {
        ring[place] = card;
        place = (place + stride as usize) % deck.len();
    }
    ring
}

fn over_and_under(deck: &[u32]) -> Vec<u32> {
    let mut pile = VecDeque::with_capacity(deck.len());
    for (dealt, &card) in deck.iter().enumerate() {
        if dealt % 2 == 1 { pile.push_front(card) } else { pile.push_back(card) }
    }
    pile.into()
}

fn milk(deck: &[u32]) -> Vec<u32> {
    let mut pile = VecDeque::with_capacity(deck.len());
    let mut hand = deck.iter().copied();
    while let Some(bottom) = hand.next_back() {
        pile.push_front(bottom);
        if let Some(top) = hand.next() {
            pile.push_front(top);
        }
    }
    pile.into()
}

fn put_under(deck: &[u32], cards: u32) -> Vec<u32> {
    let mut hand = VecDeque::from(deck.to_vec());
    (0..cards).for_each(|_| hand.rotate_left(1));
    hand.into()
}

/// `ranks` has an entry for each pile, and the pile with the least goes on top.
fn deal_and_gather(deck: &[u32], ranks: impl Iterator<Item = u32> + Clone) -> Vec<u32> {
    let mut dealt: Vec<(u32, u32)> = ranks.cycle().zip(deck.iter().copied()).collect();
    // The sort is stable, so each pile keeps its order.
    dealt.sort_by_key(|&(rank, _)| rank);
    dealt.into_iter().map(|(_, card)| card).collect()
}

/// Each packet lets its bottom card fall in turn, for as long as it has any.
fn drop_in_turn(first: &[u32], second: &[u32]) -> Vec<u32> {
    let mut pile = VecDeque::with_capacity(first.len() + second.len());
    let mut packets = [first.iter(), second.iter()];
    while packets.iter().any(|packet| packet.len() > 0) {
        packets
            .iter_mut()
            .filter_map(|packet| packet.next_back())
            .for_each(|&card| pile.push_front(card));
    }
    pile.into()
}

/// `leading` has as many cards as `following`, or one more.
fn riffle(leading: &[u32], following: &[u32]) -> Vec<u32> {
    let mut following = following.iter();
    leading.iter().flat_map(|card| [Some(card), following.next()]).flatten().copied().collect()
}
