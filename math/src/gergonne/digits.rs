//! Digits in any base that fits a word, lowest first. Halving keeps both ways subquadratic.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{Pow, ToPrimitive};

pub(super) fn join(digits: &[u64], base: u64) -> BigUint {
    if digits.len() <= 64 {
        return digits.iter().rfold(BigUint::ZERO, |number, &digit| number * base + digit);
    }
    let (low, high) = digits.split_at(digits.len() / 2);
    join(high, base) * BigUint::from(base).pow(low.len()) + join(low, base)
}

/// Fills `digits`, which must be enough to hold `number`.
pub(super) fn split(number: &BigUint, base: u64, digits: &mut [u64]) {
    if let Some(mut word) = number.to_u64() {
        digits.iter_mut().for_each(|digit| (word, *digit) = word.div_rem(&base));
        return;
    }
    let (low, high) = digits.split_at_mut(digits.len() / 2);
    let (quotient, remainder) = number.div_rem(&BigUint::from(base).pow(low.len()));
    split(&remainder, base, low);
    split(&quotient, base, high);
}
