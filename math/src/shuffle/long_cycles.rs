//! The cycle type of a deck of any size.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LongCycles {
    /// For each length, the cards that lie on cycles of that length. Never empty.
    cards: BTreeMap<BigUint, BigUint>,
}

impl LongCycles {
    /// One cycle through `n` cards.
    pub fn single(n: &BigUint) -> Self {
        Self::from_cards([(n.clone(), n.clone())].into_iter())
    }

    /// From pairs of a length and a number of cards, in which a length may repeat.
    pub(super) fn from_cards(classes: impl Iterator<Item = (BigUint, BigUint)>) -> Self {
        let mut cards = BTreeMap::<BigUint, BigUint>::new();
        for (length, more) in classes.filter(|(_, cards)| !cards.is_zero()) {
            *cards.entry(length).or_default() += more;
        }
        Self { cards }
    }

    pub fn pow(self, times: &BigUint) -> Self {
        let split = |(length, cards)| (order_of_power(length, times), cards);
        Self::from_cards(self.cards.into_iter().map(split))
    }

    /// Each length and how many cycles have it, longest first.
    pub fn runs(&self) -> impl Iterator<Item = (&BigUint, BigUint)> {
        self.cards.iter().rev().map(|(length, cards)| (length, cards / length))
    }

    pub fn cycles(&self) -> BigUint {
        self.runs().map(|(_, count)| count).sum()
    }

    pub fn fixed_points(&self) -> BigUint {
        self.cards.get(&BigUint::one()).cloned().unwrap_or_default()
    }

    pub fn order(&self) -> BigUint {
        let mut lengths = self.cards.keys().rev();
        let longest = lengths.next().cloned().unwrap_or_default();
        lengths.fold(
            longest,
            |order, length| {
                if order.is_multiple_of(length) { order } else { order.lcm(length) }
            },
        )
    }

    pub fn longest_cycle(&self) -> BigUint {
        self.cards.keys().next_back().cloned().unwrap_or_default()
    }

    pub fn sign(&self) -> i8 {
        let odd_runs = self.runs().filter(|(length, count)| length.is_even() && count.is_odd());
        if odd_runs.count() % 2 == 0 { 1 } else { -1 }
    }
}

/// The order of `times` repeats of something of order `order`.
pub fn order_of_power(order: BigUint, times: &BigUint) -> BigUint {
    let shared = (times % &order).gcd(&order);
    order / shared
}
