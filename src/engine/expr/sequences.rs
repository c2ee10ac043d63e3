//! The sequences that expressions know by name.

use std::sync::OnceLock;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use super::number::{self, require};
use crate::math::arithmetic;
use crate::{Error, Result};

/// The first 2 to this many primes are looked up, and later ones found by counting.
const LISTED_PRIMES_LOG2: usize = 22;

/// Counting cannot be cancelled, and this far it takes about a second.
const MOST_PRIMES: u64 = 1_000_000_000;

pub(super) fn prime(k: &BigInt) -> Result<u64> {
    static LISTS: [OnceLock<Vec<u64>>; LISTED_PRIMES_LOG2 + 1] = [const { OnceLock::new() }; _];
    let k = k.to_u64().filter(|k| (1..=MOST_PRIMES).contains(k));
    let k = k.ok_or_else(|| Error::bad_input("prime(k) needs a k from 1 to 10^9"))?;
    let count = k.next_power_of_two().max(16);
    let Some(list) = LISTS.get(count.ilog2() as usize) else {
        return Ok(num_prime::nt_funcs::nth_prime(k));
    };
    // From 6 on, the k-th prime is below k (log k + log log k), by Rosser's theorem.
    let log = (count as f64).ln();
    let list =
        list.get_or_init(|| arithmetic::primes_up_to((count as f64 * (log + log.ln())) as u64));
    Ok(list[k as usize - 1])
}

pub(super) fn fibonacci(k: &BigInt) -> Result<BigInt> {
    const LOG10_OF_GOLDEN_RATIO: f64 = 0.208_987_640_249_978_73;
    require(!k.is_negative(), "fibonacci(k) needs a k of at least 0")?;
    let k = k.to_u64().ok_or_else(number::too_many_digits)?;
    number::ensure_size(k as f64 * LOG10_OF_GOLDEN_RATIO - 5f64.sqrt().log10())?;
    // F(2j) = F(j) (2 F(j+1) - F(j)), and F(2j+1) = F(j)^2 + F(j+1)^2.
    let (mut this, mut next) = (BigInt::ZERO, BigInt::from(1));
    for bit in (0..u64::BITS - k.leading_zeros()).rev() {
        let (even, odd) = (&this * (&next * 2 - &this), &this * &this + &next * &next);
        (this, next) = if k >> bit & 1 == 1 { (odd.clone(), even + odd) } else { (even, odd) };
    }
    Ok(this)
}

/// `lcm(1..n)`.
pub(super) fn period(n: &BigInt) -> Result<BigInt> {
    require(n.is_positive(), "period(n) needs an n of at least 1")?;
    let n = n.to_u64().ok_or_else(number::too_many_digits)?;
    // Near the limit, its natural logarithm is within 0.1% of n.
    number::ensure_size(0.999 * n as f64 * std::f64::consts::LOG10_E)?;
    let period = arithmetic::lcm_up_to(n).into();
    number::ensure_size(number::log10(&period)).map(|()| period)
}

#[rustfmt::skip]
const UNITS: [&str; 20] = [
    "", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
];

const TENS: [&str; 10] =
    ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

#[rustfmt::skip]
const POWERS_OF_A_THOUSAND: [&str; 22] = [
    "", "thousand", "million", "billion", "trillion", "quadrillion", "quintillion", "sextillion",
    "septillion", "octillion", "nonillion", "decillion", "undecillion", "duodecillion",
    "tredecillion", "quattuordecillion", "quindecillion", "sexdecillion", "septendecillion",
    "octodecillion", "novemdecillion", "vigintillion",
];

/// The letters in the US English name of `k`, with no "and".
pub(super) fn letters(k: &BigInt) -> Result<usize> {
    let (mut rest, mut letters) = (k.magnitude().clone(), 0);
    for power in POWERS_OF_A_THOUSAND {
        let (higher, group) = rest.div_rem(&1000u32.into());
        if let Some(group @ 1..) = group.to_usize() {
            letters += letters_of_group(group) + power.len();
        }
        rest = higher;
    }
    let is_named = !k.is_negative() && rest == BigUint::ZERO;
    require(is_named, "letters(k) needs a k from 0 to 10^66-1, where the usual names end")?;
    Ok(if letters == 0 { "zero".len() } else { letters })
}

fn letters_of_group(group: usize) -> usize {
    match group {
        0..20 => UNITS[group].len(),
        20..100 => TENS[group / 10].len() + UNITS[group % 10].len(),
        _ => UNITS[group / 100].len() + "hundred".len() + letters_of_group(group % 100),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn primes_match_trial_and_the_published_ones() {
        for (k, expected) in (1..1100).zip((2..).filter(|&n| arithmetic::is_prime_word(n))) {
            assert_eq!(prime(&k.into()).unwrap(), expected);
        }
        // A033844 and A006988.
        assert_eq!(prime(&(1 << 22).into()).unwrap(), 71_378_569);
        assert_eq!(prime(&((1 << 22) + 1).into()).unwrap(), 71_378_603);
        assert_eq!(prime(&10_000_000.into()).unwrap(), 179_424_673);
    }

    #[test]
    fn fibonacci_numbers_and_periods_match_their_definitions() {
        let (mut this, mut next, mut lcm) = (BigInt::from(1), BigInt::from(1), BigInt::from(1));
        for k in (1..300).map(BigInt::from) {
            lcm = lcm.lcm(&k);
            assert_eq!((&fibonacci(&k).unwrap(), &period(&k).unwrap()), (&this, &lcm));
            (this, next) = (next.clone(), this + next);
        }
    }

    #[test]
    fn letters_are_those_of_the_name() {
        for (k, name) in [
            (0u64, "zero"),
            (19, "nineteen"),
            (40, "forty"),
            (121, "one hundred twenty one"),
            (1000, "one thousand"),
            (2_000_813_000_090, "two trillion eight hundred thirteen million ninety"),
        ] {
            assert_eq!(letters(&k.into()).unwrap(), name.replace(' ', "").len(), "{name}");
        }
    }
}
