//! One large number modulo many words.

use std::hint::select_unpredictable;
use std::ops::Range;

use num_bigint::BigUint;
use num_integer::Integer;

use crate::Result;
use crate::interrupt;

/// Below this length a tree's products cost more than the divisions that they save.
const TREE_BITS: u64 = 1 << 12;

/// `number mod modulus`, with no allocation.
pub fn residue(number: &BigUint, modulus: u64) -> u64 {
    number.iter_u64_digits().rev().fold(0, |high, digit| match high {
        0 => digit % modulus,
        _ => ((u128::from(high) << 64 | u128::from(digit)) % u128::from(modulus)) as u64,
    })
}

/// The least common multiple of `number` and a positive `word`.
pub fn lcm_with_word(number: BigUint, word: u64) -> BigUint {
    let missing = word / word.gcd(&residue(&number, word));
    number * missing
}

/// Visits each of the positive `moduli`, ascending, with the residue of `number`.
///
/// A remainder tree: the number is reduced by the product of each half of the moduli in turn.
pub fn for_each_residue(
    number: &BigUint,
    moduli: Range<u64>,
    visit: &mut impl FnMut(u64, u64),
) -> Result<()> {
    interrupt::check()?;
    let count = moduli.end.saturating_sub(moduli.start);
    if number.bits() <= TREE_BITS || count < 64 {
        for (group, product) in word_groups(moduli) {
            let shared = residue(number, product);
            group.for_each(|modulus| visit(modulus, shared % modulus));
        }
        return Ok(());
    }
    let middle = moduli.start + count / 2;
    for half in [moduli.start..middle, middle..moduli.end] {
        if (count / 2).saturating_mul(half.end.ilog2().into()) >= number.bits() {
            for_each_residue(number, half, visit)?;
        } else {
            let words: Vec<u64> = word_groups(half.clone()).map(|(_, product)| product).collect();
            for_each_residue(&(number % product(&words)), half, visit)?;
        }
    }
    Ok(())
}

/// Cuts `moduli` into runs whose products fit a word.
fn word_groups(mut moduli: Range<u64>) -> impl Iterator<Item = (Range<u64>, u64)> {
    std::iter::from_fn(move || {
        let first = moduli.next()?;
        let mut product = first;
        while let Some(larger) = product.checked_mul(moduli.start).filter(|_| !moduli.is_empty()) {
            product = larger;
            moduli.start += 1;
        }
        Some((first..moduli.start, product))
    })
}

/// Halves of equal size let the subquadratic multiplications do the work.
pub(super) fn product(words: &[u64]) -> BigUint {
    if words.len() <= 32 {
        return words.iter().product();
    }
    let (low, high) = words.split_at(words.len() / 2);
    product(low) * product(high)
}

/// `(x + r) mod size`, for `x < size` and `r <= size`, with no overflow.
#[inline(always)]
pub fn add_mod(x: u64, r: u64, size: u64) -> u64 {
    let (wrapped, is_short) = x.overflowing_sub(size - r);
    select_unpredictable(is_short, x.wrapping_add(r), wrapped)
}
