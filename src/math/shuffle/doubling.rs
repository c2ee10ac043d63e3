//! The faro, Monge and milk shuffles in closed form.
//!
//! With the cards suitably numbered, each doubles them modulo an odd number. The Monge and milk
//! shuffles also fold the residues, so that `x` and `-x` are one card.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use super::Kind;
use crate::math::arithmetic::{factor, multiplicative_order, power_modulo_word};
use crate::math::interrupt;
use crate::{Error, Result};

/// Past this many divisors, one row takes minutes.
const MOST_LENGTHS: usize = 1 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Doubling {
    modulus: BigUint,
    is_folded: bool,
    /// The cards that never move, outside the nonzero residues.
    still_cards: u8,
}

impl Doubling {
    /// `None` for the kinds that count. `n` is at least 1.
    pub fn of(kind: Kind, n: &BigUint) -> Option<Self> {
        let (modulus, is_folded, still_cards) = match (kind, n.is_even()) {
            (Kind::Josephus | Kind::Elimination, _) => return None,
            (Kind::FaroOut, true) => (n - 1u8, false, 2),
            (Kind::FaroIn, true) => (n + 1u8, false, 0),
            (Kind::FaroOut | Kind::FaroIn, false) => (n.clone(), false, 1),
            (Kind::Monge, true) => (n * 2u8 + 1u8, true, 0),
            (Kind::Monge, false) | (Kind::Milk, _) => (n * 2u8 - 1u8, true, 1),
        };
        Some(Self { modulus, is_folded, still_cards })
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
        // Residues, by their order and by whether every prime power so far agrees on the twos.
        let mut classes = BTreeMap::<(BigUint, bool), BigUint>::new();
        for (prime, exponent) in factor(&self.modulus)? {
            let earlier = classes.clone();
            let mut order = order_of_two(&prime)?;
            let (mut power, mut totient) = (prime.clone(), &prime - 1u8);
            for raised in 0..exponent {
                interrupt::check()?;
                if raised > 0 {
                    (power, totient) = (power * &prime, totient * &prime);
                    if !two_to_the(&order, &power).is_one() {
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
        Ok(self.with_still_cards(classes.into_iter().map(|((order, agrees), residues)| {
            let is_halved = self.is_folded && agrees && order.is_even();
            (order >> u8::from(is_halved), residues >> u8::from(self.is_folded))
        })))
    }

    /// `k` shuffles bring back `gcd(2^k - 1, m)` residues, and negate `gcd(2^k + 1, m)`. Möbius
    /// inversion over the divisors `k` of the order leaves the cards on cycles of length `k`.
    /// The modulus is not factored here, and the order is checked rather than trusted.
    pub fn cycles_from_fixed_points(&self) -> Result<LongCycles> {
        let order = order_of_two(&self.modulus)?;
        if !(two_to_the(&order, &self.modulus) + &self.modulus - 1u8).is_multiple_of(&self.modulus)
        {
            let modulus = &self.modulus;
            return Err(Error::check_failed(format!("2^{order} is not 1 modulo {modulus}")));
        }
        let primes = factor(&order)?;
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
            cards.insert(times.clone(), self.cards_restored_by(times));
        }
        lengths.sort_unstable();
        for (prime, _) in &primes {
            interrupt::check()?;
            for length in lengths.iter().rev().filter(|length| length.is_multiple_of(prime)) {
                let sooner = cards[&(length / prime)].clone();
                cards.entry(length.clone()).and_modify(|cards| *cards -= sooner);
            }
        }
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

fn order_of_two(odd: &BigUint) -> Result<BigUint> {
    Ok(multiplicative_order(&2u8.into(), odd)?.expect("2 is a unit modulo an odd number"))
}

fn two_to_the(exponent: &BigUint, modulus: &BigUint) -> BigUint {
    match (exponent.to_u64(), modulus.to_u64()) {
        (Some(exponent), Some(modulus)) => power_modulo_word(2, exponent, modulus).into(),
        _ => BigUint::from(2u8).modpow(exponent, modulus),
    }
}

fn ensure_few(lengths: usize) -> Result<()> {
    if lengths <= MOST_LENGTHS {
        return Ok(());
    }
    Err(Error::unfinished(
        "counting these cycles means trying over a million lengths; ask for the order alone",
    ))
}

/// The cycle type of a deck of any size, where every length divides the longest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LongCycles {
    /// For each length, the cards that lie on cycles of that length. Never empty.
    cards: BTreeMap<BigUint, BigUint>,
}

impl LongCycles {
    /// One cycle through `n` cards.
    pub fn single(n: &BigUint) -> Self {
        Self::from_cards([(n.clone(), n.clone())].into_iter())
    }

    fn from_cards(classes: impl Iterator<Item = (BigUint, BigUint)>) -> Self {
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

    /// Also the length of the longest cycle.
    pub fn order(&self) -> BigUint {
        self.cards.keys().next_back().cloned().unwrap_or_default()
    }

    pub fn sign(&self) -> i8 {
        let odd_runs = self.runs().filter(|(length, count)| length.is_even() && count.is_odd());
        if odd_runs.count() % 2 == 0 { 1 } else { -1 }
    }
}

/// The order of `times` repeats of something of order `order`.
pub(crate) fn order_of_power(order: BigUint, times: &BigUint) -> BigUint {
    let shared = (times % &order).gcd(&order);
    order / shared
}
