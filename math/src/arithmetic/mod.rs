//! Primes, factors and multiplicative orders, in machine words and at any size.

mod factors;
mod nth_prime;
mod orders;
mod primes;
mod residues;
mod rho;
#[cfg(test)]
mod tests;

pub use factors::{factor, factor_word};
pub use nth_prime::{MOST_PRIMES, nth_prime};
pub use orders::{multiplicative_order, multiplicative_order_word, power_modulo_word};
pub(crate) use primes::jacobi;
pub use primes::{is_prime, is_prime_word, lcm_up_to, prime_test_seconds, primes_up_to};
pub use residues::{add_mod, for_each_residue, lcm_with_word, residue};
