//! Factoring, with a bounded effort.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::{is_prime, primes_up_to, rho};
use crate::interrupt;
use crate::{Error, Result};

const TRIAL_BITS: u64 = 12;

/// The work allowed to Pollard's rho. It is a count and not a time, so that every machine gives the
/// same answer. It lasts a few seconds, and finds prime factors of about 15 digits.
const RHO_WORK: u64 = 1 << 29;

/// Past this size, testing one cofactor for primality takes longer than the whole of the rho.
const LARGEST_COFACTOR_BITS: u64 = 1 << 14;

/// The primes that divide `n`, ascending, each with its exponent. 0 and 1 have none.
pub fn factor_word(n: u64) -> Vec<(u64, u32)> {
    if n < 2 {
        return Vec::new();
    }
    let factors = num_prime::nt_funcs::factorize64(n);
    factors.into_iter().map(|(prime, exponent)| (prime, exponent as u32)).collect()
}

/// Like [`factor_word`], at any size. Gives up, with an error, after some seconds.
pub fn factor(n: &BigUint) -> Result<Vec<(BigUint, u32)>> {
    factor_within(n, RHO_WORK)
}

pub(super) fn factor_within(n: &BigUint, mut work: u64) -> Result<Vec<(BigUint, u32)>> {
    let mut factors = BTreeMap::<BigUint, u32>::new();
    let mut rest = n.clone();
    if rest.bits() > 64 {
        for prime in primes_up_to(1 << TRIAL_BITS).into_iter().map(BigUint::from) {
            let exponent = divide_out(&mut rest, &prime);
            factors.extend((exponent > 0).then_some((prime, exponent)));
        }
    }
    let mut unsplit = vec![(rest, 1)];
    while let Some((part, times)) = unsplit.pop() {
        interrupt::check()?;
        if let Some(word) = part.to_u64() {
            for (prime, exponent) in factor_word(word) {
                *factors.entry(prime.into()).or_default() += exponent * times;
            }
        } else if part.bits() > LARGEST_COFACTOR_BITS {
            return Err(too_hard(&part));
        } else if is_prime(&part)? {
            *factors.entry(part).or_default() += times;
        } else if let Some((root, exponent)) = as_power(&part) {
            unsplit.push((root, exponent * times));
        } else {
            let divisor = rho::divisor(&part, &mut work)?.ok_or_else(|| too_hard(&part))?;
            unsplit.extend([(&part / &divisor, times), (divisor, times)]);
        }
    }
    Ok(factors.into_iter().collect())
}

fn too_hard(part: &BigUint) -> Error {
    Error::unfinished(format!(
        "the answer needs the prime factors of a number of about {:.0} digits, which has no factor \
         small enough to find; every number below 2^64 can be factored",
        (part.bits() as f64 * std::f64::consts::LOG10_2).ceil()
    ))
}

/// Removes every factor `divisor` from `n`, and counts them. Squaring makes 10^100000 quick.
fn divide_out(n: &mut BigUint, divisor: &BigUint) -> u32 {
    if !(&*n % divisor).is_zero() {
        return 0;
    }
    let pairs = divide_out(n, &(divisor * divisor));
    let (quotient, remainder) = n.div_rem(divisor);
    if remainder.is_zero() {
        *n = quotient;
    }
    2 * pairs + u32::from(remainder.is_zero())
}

/// `n` as a proper power, given that it has no factor that trial division finds.
fn as_power(n: &BigUint) -> Option<(BigUint, u32)> {
    primes_up_to(n.bits() / TRIAL_BITS).into_iter().find_map(|exponent| {
        let root = n.nth_root(exponent as u32);
        (root.pow(exponent as u32) == *n).then_some((root, exponent as u32))
    })
}
