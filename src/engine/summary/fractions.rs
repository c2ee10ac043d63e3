//! The exact sum of many fractions, in a time that is nearly proportional to their number.
//!
//! The common denominator of `p/n` up to `n = N` has 0.43 N digits, so to add each term to one
//! fraction would take time N^2. A term is split instead into partial fractions, whose denominators
//! are powers of primes. Those of one prime add up in a machine word, and the primes meet only once.

use hashbrown::HashMap;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::fields::digit_bytes;
use super::quotient::Quotient;
use crate::engine::Fraction;
use crate::math::arithmetic::factor_word;

/// Terms with no more denominators than this are not worth splitting.
const FEW_DENOMINATORS: usize = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct Fractions {
    /// The terms whose denominators are no words.
    rest: Quotient,
    /// The sum of the numerators for each denominator, until those are many.
    unsplit: HashMap<u64, BigInt>,
    by_prime: HashMap<u64, Part>,
    /// The integers, with those that splitting has left over.
    whole: BigInt,
}

/// A fraction below 1, over the highest power of its prime that has divided a denominator.
#[derive(Clone, Copy, Debug)]
struct Part {
    residue: u64,
    power: u64,
}

impl Fractions {
    pub fn add(&mut self, numerator: &BigInt, denominator: &BigInt) {
        match denominator.to_u64() {
            Some(1) => self.whole += numerator,
            Some(word) => self.add_over_word(numerator, word),
            None => self.rest.add(numerator, denominator),
        }
    }

    fn add_over_word(&mut self, numerator: &BigInt, denominator: u64) {
        *self.unsplit.entry(denominator).or_default() += numerator;
        if self.unsplit.len() > FEW_DENOMINATORS {
            self.split();
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.rest.merge(&other.rest);
        self.whole += &other.whole;
        other.unsplit.iter().for_each(|(&below, above)| self.add_over_word(above, below));
        other.by_prime.iter().for_each(|(&prime, &part)| self.add_part(prime, part));
    }

    fn split(&mut self) {
        for (denominator, mut numerator) in std::mem::take(&mut self.unsplit) {
            let above = numerator.mod_floor(&denominator.into()).to_u128().expect("it is a word");
            // A square, as in `sd`, is factored far sooner through its root.
            let root = denominator.isqrt();
            let (base, times) =
                if root * root == denominator { (root, 2) } else { (denominator, 1) };
            for (prime, exponent) in factor_word(base) {
                let power = prime.pow(exponent * times);
                let cofactor = denominator / power;
                let residue = (above * inverse(cofactor % power, power) % u128::from(power)) as u64;
                numerator -= residue * cofactor;
                self.add_part(prime, Part { residue, power });
            }
            self.whole += numerator / denominator;
        }
    }

    fn add_part(&mut self, prime: u64, more: Part) {
        let part = self.by_prime.entry(prime).or_insert(Part { residue: 0, ..more });
        let power = part.power.max(more.power);
        let [a, b] = [*part, more].map(|it| it.residue * (power / it.power));
        let carries = a >= power - b;
        *part = Part { residue: if carries { a - (power - b) } else { a + b }, power };
        if carries {
            self.whole += 1u8;
        }
    }

    /// Over the least common denominator of the terms, however they were divided or split.
    pub fn total(&self) -> Quotient {
        let mut total = joined(&Vec::from_iter(self.by_prime.values().copied()));
        total.numerator += &total.denominator * &self.whole;
        self.unsplit.iter().for_each(|(&below, above)| total.add(above, &below.into()));
        total.merge(&self.rest);
        total
    }

    /// The total in lowest terms.
    pub fn reduced(mut self) -> Fraction {
        if self.by_prime.is_empty() || !self.rest.denominator.is_one() {
            return self.total().reduced();
        }
        // Parts in lowest terms have such a sum, which spares the gcd of two long numbers.
        self.split();
        for part in self.by_prime.values_mut() {
            let common = part.residue.gcd(&part.power);
            *part = Part { residue: part.residue / common, power: part.power / common };
        }
        self.total().cancelled(&BigInt::one())
    }

    /// The memory that it holds, with itself.
    pub fn bytes(&self) -> usize {
        let numerators: usize = self.unsplit.values().chain([&self.whole]).map(digit_bytes).sum();
        let maps = self.unsplit.allocation_size() + self.by_prime.allocation_size();
        size_of::<Self>() + self.rest.bytes() + numerators + maps
    }
}

/// The sum of parts of different primes. Halving keeps the factors of each product alike in size.
fn joined(parts: &[Part]) -> Quotient {
    match parts {
        [] => Quotient::default(),
        [part] => Quotient { numerator: part.residue.into(), denominator: part.power.into() },
        _ => {
            let (a, b) = parts.split_at(parts.len() / 2);
            let (a, b) = (joined(a), joined(b));
            Quotient {
                numerator: a.numerator * &b.denominator + b.numerator * &a.denominator,
                denominator: a.denominator * b.denominator,
            }
        }
    }
}

/// The inverse of `number`, which is prime to `modulus`.
fn inverse(number: u64, modulus: u64) -> u128 {
    let (mut larger, mut smaller, mut before, mut factor) = (modulus, number, 0i128, 1i128);
    while smaller > 1 {
        (before, factor) = (factor, before - i128::from(larger / smaller) * factor);
        (larger, smaller) = (smaller, larger % smaller);
    }
    factor.rem_euclid(modulus.into()) as u128
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(40))]

        #[test]
        fn split_terms_add_up_as_they_do_one_by_one(
            terms in prop::collection::vec((
                prop_oneof![-9..9i128, any::<i128>()],
                prop_oneof![
                    6 => 1..400u128,
                    2 => (1..1u128 << 32).prop_map(|root| root * root),
                    1 => (0..64u32).prop_map(|twos| 1 << twos),
                    1 => (0..99u128).prop_map(|less| u128::from(u64::MAX) - less),
                ],
            ), 0..300),
            last in prop_oneof![Just(1), 1u128 << 64..],
            cut in 0..300usize,
        ) {
            let (mut plain, mut halves) = (Quotient::default(), <[Fractions; 2]>::default());
            for (at, (above, below)) in terms.into_iter().chain([(1, last)]).enumerate() {
                plain.add(&above.into(), &below.into());
                halves[usize::from(at < cut)].add(&above.into(), &below.into());
            }
            let [mut all, other] = halves;
            all.merge(&other);
            let Quotient { numerator, denominator } = all.total();
            prop_assert_eq!((&numerator, &denominator), (&plain.numerator, &plain.denominator));
            prop_assert_eq!(all.reduced().into_raw(), Fraction::new(numerator, denominator).into_raw());
        }
    }
}
