//! The faro, Monge and milk shuffles in closed form.
//!
//! With the cards suitably numbered, each doubles them modulo an odd number. The Monge and milk
//! shuffles also fold the residues, so that `x` and `-x` are one card.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::{Kind, LongCycles};
use crate::arithmetic::{factor, multiplicative_order, power_modulo_word};
use crate::interrupt;
use crate::{Error, Result};

/// Past this many divisors, one row takes minutes.
const MOST_LENGTHS: usize = 1 << 20;

#[derive(Clone, Debug)]
pub struct Doubling {
    modulus: BigUint,
    is_folded: bool,
    /// The cards that never move, outside the nonzero residues.
    still_cards: u8,
}

impl Doubling {
    /// `None` for the other kinds. `n` is at least 1.
    pub fn of(kind: Kind, n: &BigUint) -> Option<Self> {
        let (modulus, is_folded, still_cards) = match (kind, n.is_even()) {
            (Kind::Josephus | Kind::Elimination | Kind::Reverse, _) => return None,
            (Kind::FaroOut, true) => (n - 1u8, false, 2),
            (Kind::FaroIn, true) => (n + 1u8, false, 0),
            (Kind::FaroOut | Kind::FaroIn, false) => (n.clone(), false, 1),
            (Kind::Monge, true) => (n * 2u8 + 1u8, true, 0),
            (Kind::Monge, false) | (Kind::Milk, _) => (n * 2u8 - 1u8, true, 1),
        };
        Some(Self { modulus, is_folded, still_cards })
    }

    /// The same for a Monge or milk shuffle and a reversal, in either order.
    pub fn reversed(kind: Kind, n: &BigUint) -> Option<Self> {
        let (modulus, still_cards) = match (kind, n.is_even()) {
            (Kind::Monge, true) => (n * 2u8 - 1u8, 1),
            (Kind::Monge, false) | (Kind::Milk, _) => (n * 2u8 + 1u8, 0),
            _ => return None,
        };
        Some(Self { modulus, is_folded: true, still_cards })
    }

    /// The order, which is also the length of the longest cycle, that of the residue 1.
    pub fn order(&self) -> Result<BigUint> {
        let order = order_of_two(&self.modulus)?;
        let half = &order >> 1;
        let reaches_minus_one = || two_to_the(&half, &self.modulus) + 1u8 == self.modulus;
        Ok(if self.is_folded && order.is_even() && reaches_minus_one() { half } else { order })
    }

    /// The `phi(d)` residues whose multiples are `d` in number lie on cycles of length `ord_d(2)`.
    /// Folding halves that length where -1 is a power of 2 modulo `d`: where the orders modulo the
    /// prime powers of `d` are even and all hold the same power of 2.
    pub fn cycles_from_divisors(&self) -> Result<LongCycles> {
        let classes = residues_by_order(&2u8.into(), &self.modulus)?;
        Ok(self.with_still_cards(classes.into_iter().map(|((order, agrees), residues)| {
            let is_halved = self.is_folded && agrees && order.is_even();
            (order >> u8::from(is_halved), residues >> u8::from(self.is_folded))
        })))
    }

    /// `k` shuffles bring back `gcd(2^k - 1, m)` residues, and negate `gcd(2^k + 1, m)`.
    /// The modulus is not factored here, and the order is checked rather than trusted.
    pub fn cycles_from_fixed_points(&self) -> Result<LongCycles> {
        let order = order_of_two(&self.modulus)?;
        if !(two_to_the(&order, &self.modulus) + &self.modulus - 1u8).is_multiple_of(&self.modulus)
        {
            let modulus = &self.modulus;
            return Err(Error::check_failed(format!("2^{order} is not 1 modulo {modulus}")));
        }
        let cards = cards_by_length(&order, |times| self.cards_restored_by(times))?;
        Ok(self.with_still_cards(cards.into_iter()))
    }

    /// Among the cards that are nonzero residues.
    fn cards_restored_by(&self, times: &BigUint) -> BigUint {
        let power = two_to_the(times, &self.modulus);
        let restored = (&power + &self.modulus - 1u8).gcd(&self.modulus) - 1u8;
        if !self.is_folded {
            return restored;
        }
        (restored + (power + 1u8).gcd(&self.modulus) - 1u8) >> 1
    }

    fn with_still_cards(&self, moving: impl Iterator<Item = (BigUint, BigUint)>) -> LongCycles {
        LongCycles::from_cards(moving.chain([(BigUint::one(), self.still_cards.into())]))
    }
}

/// How many nonzero residues lie on cycles of each length, under multiplying by the unit `base`. They
/// are also told apart by whether the orders modulo all their prime powers hold the same power of 2.
pub(super) fn residues_by_order(
    base: &BigUint,
    modulus: &BigUint,
) -> Result<BTreeMap<(BigUint, bool), BigUint>> {
    let mut classes = BTreeMap::<(BigUint, bool), BigUint>::new();
    for (prime, exponent) in factor(modulus)? {
        let earlier = classes.clone();
        let mut order = order_of(base, &prime)?;
        let (mut power, mut totient) = (prime.clone(), &prime - 1u8);
        for raised in 0..exponent {
            interrupt::check()?;
            if raised > 0 {
                (power, totient) = (power * &prime, totient * &prime);
                if !power_modulo(base, &order, &power).is_one() {
                    order *= &prime;
                }
            }
            *classes.entry((order.clone(), true)).or_default() += &totient;
            for ((other, agrees), residues) in &earlier {
                interrupt::check()?;
                let agrees = *agrees && other.trailing_zeros() == order.trailing_zeros();
                *classes.entry((other.lcm(&order), agrees)).or_default() += residues * &totient;
            }
            ensure_few(classes.len())?;
        }
    }
    Ok(classes)
}

/// How many cards lie on cycles of each length that divides `order`, by Möbius inversion of the
/// number of cards that so many shuffles restore.
pub(super) fn cards_by_length(
    order: &BigUint,
    restored_by: impl Fn(&BigUint) -> BigUint,
) -> Result<BTreeMap<BigUint, BigUint>> {
    let primes = factor(order)?;
    let mut lengths = vec![BigUint::one()];
    for (prime, exponent) in &primes {
        let coprime = lengths.len();
        ensure_few(coprime.saturating_mul(*exponent as usize + 1))?;
        for at in 0..coprime * *exponent as usize {
            lengths.push(&lengths[at] * prime);
        }
    }
    let mut cards = BTreeMap::new();
    for times in &lengths {
        interrupt::check()?;
        cards.insert(times.clone(), restored_by(times));
    }
    lengths.sort_unstable();
    for (prime, _) in &primes {
        interrupt::check()?;
        for length in lengths.iter().rev().filter(|length| length.is_multiple_of(prime)) {
            let sooner = cards[&(length / prime)].clone();
            cards.entry(length.clone()).and_modify(|cards| *cards -= sooner);
        }
    }
    Ok(cards)
}

pub(super) fn order_of(unit: &BigUint, modulus: &BigUint) -> Result<BigUint> {
    Ok(multiplicative_order(unit, modulus)?
        .expect("a shuffle can be undone, so it multiplies by a unit"))
}

fn order_of_two(odd: &BigUint) -> Result<BigUint> {
    order_of(&2u8.into(), odd)
}

fn power_modulo(base: &BigUint, exponent: &BigUint, modulus: &BigUint) -> BigUint {
    match (base.to_u64(), exponent.to_u64(), modulus.to_u64()) {
        (Some(base), Some(exponent), Some(modulus)) => {
            power_modulo_word(base, exponent, modulus).into()
        }
        _ => base.modpow(exponent, modulus),
    }
}

fn two_to_the(exponent: &BigUint, modulus: &BigUint) -> BigUint {
    power_modulo(&2u8.into(), exponent, modulus)
}

fn ensure_few(lengths: usize) -> Result<()> {
    if lengths <= MOST_LENGTHS {
        return Ok(());
    }
    Err(Error::unfinished(
        "counting these cycles means trying over a million lengths; ask for the order alone",
    ))
}
