//! Multiplicative orders: start from a multiple, and take out each prime while the power stays 1.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::{factor, factor_word};
use crate::Result;
use crate::interrupt;

/// `base^exponent mod modulus`, for a modulus of at least 1.
pub fn power_modulo_word(base: u64, exponent: u64, modulus: u64) -> u64 {
    let times = |a: u64, b: u64| match a.checked_mul(b) {
        Some(product) => product % modulus,
        None => (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64,
    };
    let bits = (0..u64::BITS - exponent.leading_zeros()).rev();
    bits.fold(1 % modulus, |power, bit| {
        let square = times(power, power);
        if exponent >> bit & 1 == 1 { times(square, base) } else { square }
    })
}

/// The least `k >= 1` with `a^k = 1 mod m`; `None` if `m` is 0 or shares a factor with `a`.
pub fn multiplicative_order_word(a: u64, m: u64) -> Option<u64> {
    if m == 0 || a.gcd(&m) != 1 {
        return None;
    }
    let totient = |(prime, exponent): (u64, u32)| prime.pow(exponent - 1) * (prime - 1);
    let mut order = factor_word(m).into_iter().map(totient).fold(1, num_integer::lcm);
    for (prime, _) in factor_word(order) {
        while order % prime == 0 && power_modulo_word(a, order / prime, m) == 1 {
            order /= prime;
        }
    }
    Some(order)
}

/// Like [`multiplicative_order_word`], at any size. Fails where [`factor`] does.
pub fn multiplicative_order(a: &BigUint, m: &BigUint) -> Result<Option<BigUint>> {
    if m.bits() == 0 {
        return Ok(None);
    }
    let a = a % m;
    if let (Some(a), Some(m)) = (a.to_u64(), m.to_u64()) {
        return Ok(multiplicative_order_word(a, m).map(BigUint::from));
    }
    // The binary gcd is quadratic in its larger argument, so reduce that first.
    if a.bits() == 0 || !(m % &a).gcd(&a).is_one() {
        return Ok(None);
    }
    if let Some(order) = short_order(&a, m)? {
        return Ok(Some(order.into()));
    }
    let mut multiple = BTreeMap::<BigUint, u32>::new();
    for (prime, exponent) in factor(m)? {
        for (divisor, times) in factor(&(&prime - 1u8))?.into_iter().chain([(prime, exponent - 1)])
        {
            let most = multiple.entry(divisor).or_default();
            *most = times.max(*most);
        }
    }
    let mut order: BigUint = multiple.iter().map(|(prime, &times)| prime.pow(times)).product();
    // One power for each prime, at about bits^3 apiece.
    let seconds = 1e-12 * (m.bits() as f64).powi(3) * multiple.len() as f64;
    crate::limits::ensure_time(seconds, "the multiplicative order")?;
    for (prime, times) in multiple {
        interrupt::check()?;
        order /= prime.pow(times);
        let mut power = a.modpow(&order, m);
        while !power.is_one() {
            interrupt::check()?;
            power = power.modpow(&prime, m);
            order *= &prime;
        }
    }
    Ok(Some(order))
}

/// Moduli such as `2^k - 1` and `2^k + 1` may defy factoring, yet 2 has a short order in them.
fn short_order(a: &BigUint, m: &BigUint) -> Result<Option<u64>> {
    const WORD_PRODUCTS_ALLOWED: u64 = 1 << 30;
    let affordable = WORD_PRODUCTS_ALLOWED / (m.bits().div_ceil(64) * a.bits().div_ceil(64));
    let mut power = BigUint::one();
    for order in 1..=affordable.min(2 * m.bits()) {
        interrupt::check()?;
        power = &power * a % m;
        if power.is_one() {
            return Ok(Some(order));
        }
    }
    Ok(None)
}
