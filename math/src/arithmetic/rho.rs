//! Pollard's rho, in Brent's form, on limbs that are allocated once.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::One;

use crate::Result;
use crate::interrupt;

const STEPS_FOR_EACH_GCD: u64 = 1 << 10;

/// A proper divisor of the odd composite `n`, unless `work` (in products of limbs) runs out.
pub(super) fn divisor(n: &BigUint, work: &mut u64) -> Result<Option<BigUint>> {
    let modulus = Montgomery::new(n);
    let len = modulus.limbs.len();
    for offset in 1.. {
        let [mut hare, mut tortoise, mut product, mut gap, mut out] =
            [(); 5].map(|()| vec![0; len]);
        product[0] = 1;
        for step in 1u64.. {
            let Some(left) = work.checked_sub((len * (len + 2)) as u64) else { return Ok(None) };
            *work = left;
            modulus.multiply_add(&hare, &hare, offset, &mut out);
            std::mem::swap(&mut hare, &mut out);
            let is_ahead = hare.iter().rev().ge(tortoise.iter().rev());
            gap.copy_from_slice(if is_ahead { &hare } else { &tortoise });
            subtract(&mut gap, if is_ahead { &tortoise } else { &hare });
            modulus.multiply_add(&product, &gap, 0, &mut out);
            std::mem::swap(&mut product, &mut out);
            if step.is_power_of_two() {
                tortoise.copy_from_slice(&hare);
            }
            // Small factors all show within a few hundred steps, and would merge in one gcd.
            if step % STEPS_FOR_EACH_GCD == 0 || (step < STEPS_FOR_EACH_GCD && step % 16 == 0) {
                interrupt::check()?;
                let halves = product.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]);
                match BigUint::new(halves.collect()).gcd(n) {
                    divisor if divisor.is_one() => {}
                    divisor if divisor == *n => break,
                    divisor => return Ok(Some(divisor)),
                }
            }
        }
    }
    Ok(None)
}

/// Montgomery's product divides by a power of 2. The rho needs only some quadratic map, and
/// products up to a unit, so nothing is converted.
struct Montgomery {
    limbs: Vec<u64>,
    /// `-1/n` modulo 2^64.
    inverse: u64,
}

impl Montgomery {
    fn new(n: &BigUint) -> Self {
        let limbs = n.to_u64_digits();
        // Each of Newton's steps doubles the bits that are right.
        let newton = |x: u64, _| x.wrapping_mul(2u64.wrapping_sub(limbs[0].wrapping_mul(x)));
        Self { inverse: (0..6).fold(1, newton).wrapping_neg(), limbs }
    }

    /// `out = (a * b + offset) / 2^(64 len)` modulo `n`.
    #[inline]
    fn multiply_add(&self, a: &[u64], b: &[u64], offset: u64, out: &mut [u64]) {
        let (n, len) = (&self.limbs[..], self.limbs.len());
        let (b, out) = (&b[..len], &mut out[..len]);
        let wide = u128::from;
        out.fill(0);
        out[0] = offset;
        let mut top = 0;
        for &limb in a {
            let mut sum = wide(out[0]) + wide(limb) * wide(b[0]);
            let times = (sum as u64).wrapping_mul(self.inverse);
            let mut reduced = wide(sum as u64) + wide(times) * wide(n[0]);
            for at in 1..len {
                sum = (sum >> 64) + wide(out[at]) + wide(limb) * wide(b[at]);
                reduced = (reduced >> 64) + wide(sum as u64) + wide(times) * wide(n[at]);
                out[at - 1] = reduced as u64;
            }
            top += (sum >> 64) + (reduced >> 64);
            out[len - 1] = top as u64;
            top >>= 64;
        }
        if top != 0 || out.iter().rev().ge(n.iter().rev()) {
            subtract(out, n);
        }
    }
}

/// Wraps, so that a carry out of `from` cancels.
#[inline]
fn subtract(from: &mut [u64], other: &[u64]) {
    let mut borrow = 0;
    for (limb, &other) in from.iter_mut().zip(other) {
        let difference = i128::from(*limb) - i128::from(other) + borrow;
        (*limb, borrow) = (difference as u64, difference >> 64);
    }
}
