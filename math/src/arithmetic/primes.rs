//! Which numbers are prime.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use super::residue;
use super::residues::product;
use crate::Result;
use crate::interrupt;

/// Up to this length, `modpow` takes under a tenth of a second. It cannot be cancelled.
const QUICK_POWER_BITS: u64 = 4096;

/// Exact for every word.
pub fn is_prime_word(n: u64) -> bool {
    num_prime::nt_funcs::is_prime64(n)
}

/// Exact below 2^64. Above, the Baillie-PSW test, which no known composite passes.
// num-prime has this test only for an older, incompatible num-bigint.
pub fn is_prime(n: &BigUint) -> Result<bool> {
    Ok(match n.to_u64() {
        Some(n) => is_prime_word(n),
        None => !has_small_factor(n) && passes_strong_test(n)? && passes_lucas_test(n)?,
    })
}

/// Roughly how long [`is_prime`] takes on one core.
pub fn prime_test_seconds(n: &BigUint) -> f64 {
    let bits = n.bits() as f64;
    if has_small_factor(n) { 0.0 } else { 2e-12 * bits.powi(3) }
}

fn has_small_factor(n: &BigUint) -> bool {
    const PRIMES_TO_47: u64 = 614_889_782_588_491_410;
    residue(n, PRIMES_TO_47).gcd(&PRIMES_TO_47) != 1
}

/// The Miller-Rabin test to base 2, for odd `n > 2`.
pub(super) fn passes_strong_test(n: &BigUint) -> Result<bool> {
    let minus_one = n - 1u8;
    let twos = minus_one.trailing_zeros().unwrap_or(0);
    let mut power = power_of_two(&(&minus_one >> twos), n)?;
    if power.is_one() {
        return Ok(true);
    }
    for _ in 0..twos {
        interrupt::check()?;
        if power == minus_one {
            return Ok(true);
        }
        power = &power * &power % n;
    }
    Ok(false)
}

fn power_of_two(exponent: &BigUint, modulus: &BigUint) -> Result<BigUint> {
    if modulus.bits() <= QUICK_POWER_BITS {
        return Ok(BigUint::from(2u8).modpow(exponent, modulus));
    }
    (0..exponent.bits()).rev().try_fold(BigUint::one(), |power, bit| {
        interrupt::check().map(|()| ((&power * &power) << u8::from(exponent.bit(bit))) % modulus)
    })
}

/// The strong Lucas test with Selfridge's parameters, for odd `n > 2`.
pub(super) fn passes_lucas_test(n: &BigUint) -> Result<bool> {
    // Only for a square would the search for a discriminant never end.
    if n.sqrt().pow(2) == *n {
        return Ok(false);
    }
    let mut discriminant = 5i64;
    // Each candidate is 1 mod 4, so by reciprocity (D/n) = (n/|D|).
    while jacobi(n, discriminant.unsigned_abs().into()) != -1 {
        discriminant = -discriminant - 2 * discriminant.signum();
    }
    let times = |x: &BigUint, by: i64| {
        let product = x * by.unsigned_abs() % n;
        if by < 0 { (n - product) % n } else { product }
    };
    let half = |x: BigUint| (if x.is_odd() { x + n } else { x } >> 1u8) % n;
    let doubled_v = |v: &BigUint, q_power: &BigUint| (v * v + (n - q_power) * 2u8) % n;

    let q = (1 - discriminant) / 4;
    let plus_one = n + 1u8;
    let twos = plus_one.trailing_zeros().unwrap_or(0);
    let (mut u, mut v, mut q_power) = (BigUint::ZERO, BigUint::from(2u8), BigUint::one());
    for bit in (twos..plus_one.bits()).rev() {
        interrupt::check()?;
        u = &u * &v % n;
        v = doubled_v(&v, &q_power);
        q_power = &q_power * &q_power % n;
        if plus_one.bit(bit) {
            (u, v) = (half(&u + &v), half(times(&u, discriminant) + &v));
            q_power = times(&q_power, q);
        }
    }
    for _ in 0..twos {
        interrupt::check()?;
        if u.is_zero() || v.is_zero() {
            return Ok(true);
        }
        v = doubled_v(&v, &q_power);
        q_power = &q_power * &q_power % n;
    }
    Ok(false)
}

/// The Jacobi symbol, for an odd `bottom`.
pub(crate) fn jacobi(top: &BigUint, mut bottom: BigUint) -> i8 {
    let mut top = top % &bottom;
    let mut sign = 1;
    while let Some(twos) = top.trailing_zeros() {
        top >>= twos;
        // The bottom is 3 or 5 modulo 8.
        if twos % 2 == 1 && bottom.bit(1) != bottom.bit(2) {
            sign = -sign;
        }
        if top.bit(1) && bottom.bit(1) {
            sign = -sign;
        }
        (top, bottom) = (bottom % &top, top);
    }
    if bottom.bits() == 1 { sign } else { 0 }
}

/// The primes up to and including `limit`, ascending. The caller guards the memory.
pub fn primes_up_to(limit: u64) -> Vec<u64> {
    let mut primes = num_prime::nt_funcs::primes(limit.max(2) + 1);
    primes.retain(|&prime| prime <= limit);
    primes
}

/// `lcm(1..=n)`, which has about `1.44 n` bits. The caller guards the memory.
pub fn lcm_up_to(n: u64) -> BigUint {
    let powers: Vec<u64> = primes_up_to(n).iter().map(|&prime| prime.pow(n.ilog(prime))).collect();
    product(&powers)
}
