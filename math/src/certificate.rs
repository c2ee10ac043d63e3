//! For any seat, a step that leaves it last: built from a proof, with no search.
//!
//! Let `L = lcm(1..=n)`, and let `P` be the largest prime up to `n`. As `P > n/2`, every other size
//! of circle divides `L/P`. A step that is 0 modulo `L/P` changes the survivor's seat only as the
//! circle grows to `P`, and there its residue modulo `P` can choose any seat up to `P`. A step that
//! is 1 modulo `L/P` does the same for the last `P` seats.
//!
//! ```
//! # use josephus_math as josephus;
//! use josephus::certificate::Certificates;
//! assert_eq!(Certificates::new(5)?.step(2)?, 36u8.into());
//! # Ok::<(), josephus::Error>(())
//! ```

use num_bigint::BigUint;
use num_traits::{One, Zero};

use crate::arithmetic::{
    for_each_residue, is_prime_word, lcm_up_to, lcm_with_word, power_modulo_word, residue,
};
use crate::circle::Rule;
use crate::interrupt;
use crate::limits::{ensure_memory, ensure_time};
use crate::{Error, Result, survivor};

/// The steps for one size of circle, which share their set-up.
#[derive(Clone, Debug)]
pub struct Certificates {
    n: u64,
    /// `P`, or 1 for a circle of one.
    prime: u64,
    /// `L/P`.
    cofactor: BigUint,
}

impl Certificates {
    /// Prepares for a circle of `n`. This costs about one product of numbers of `1.44 n` bits.
    ///
    /// # Errors
    /// If `n` is 0, or a step would not fit in memory or take over a year to check.
    pub fn new(n: u64) -> Result<Self> {
        ensure_feasible(n, step_seconds(n as f64))?;
        let prime = (2..=n).rev().find(|&size| is_prime_word(size)).unwrap_or(1);
        Ok(Self { n, prime, cofactor: lcm_up_to(n) / prime })
    }

    /// A step of at most `lcm(1..=n)` that leaves `seat` last. It is seldom the least such step.
    ///
    /// The recurrence checks it first, in about O(n^1.5 log n) time and O(n) memory.
    ///
    /// # Errors
    /// If the seat is outside `1..=n`, or the check fails.
    pub fn step(&self, seat: u64) -> Result<BigUint> {
        let (base, wanted) = self.congruences(seat)?;
        let prime = self.prime;
        let inverse =
            power_modulo_word(residue(&self.cofactor, prime), prime.saturating_sub(2), prime);
        let times = u128::from(wanted + prime - base) * u128::from(inverse) % u128::from(prime);
        let mut step = &self.cofactor * times + base;
        if step.is_zero() {
            step = &self.cofactor * prime;
        }
        let mut position = 0;
        for_each_residue(&step, 2..self.n + 1, &mut |size, residue| {
            position += residue;
            position -= if position >= size { size } else { 0 };
        })?;
        self.confirmed(step, seat, position + 1)
    }

    /// [`Self::new`] by folding `lcm` over the sizes: O(n^2) time.
    #[doc(hidden)]
    pub fn naive(n: u64) -> Result<Self> {
        ensure_feasible(n, naive_step_seconds(n as f64))?;
        let is_prime =
            |&size: &u64| (2..=size.isqrt()).all(|divisor| !size.is_multiple_of(divisor));
        let prime = (2..=n).rev().find(is_prime).unwrap_or(1);
        let mut cofactor = BigUint::one();
        for size in (2..=n).filter(|&size| size != prime) {
            interrupt::check()?;
            cofactor = lcm_with_word(cofactor, size);
        }
        Ok(Self { n, prime, cofactor })
    }

    /// [`Self::step`] by trying the multiples of `L/P` in turn, and counting the circle out.
    #[doc(hidden)]
    pub fn naive_step(&self, seat: u64) -> Result<BigUint> {
        let (base, wanted) = self.congruences(seat)?;
        let mut step = BigUint::from(base);
        while step.is_zero() || residue(&step, self.prime) != wanted {
            interrupt::check()?;
            step += &self.cofactor;
        }
        let last = survivor::naive(self.n, &Rule::big_step(step.clone())?)?;
        self.confirmed(step, seat, last)
    }

    /// What the step must be modulo `L/P`, and modulo `P`.
    fn congruences(&self, seat: u64) -> Result<(u64, u64)> {
        let Self { n, prime, .. } = *self;
        if !(1..=n).contains(&seat) {
            return Err(Error::bad_input(format!(
                "there is no seat {seat} among {n}; choose one in 1..{n}"
            )));
        }
        Ok(if seat <= prime { (0, seat - 1) } else { (1, (seat + 1 + prime - n) % prime) })
    }

    fn confirmed(&self, step: BigUint, seat: u64, last: u64) -> Result<BigUint> {
        if last == seat {
            return Ok(step);
        }
        Err(Error::check_failed(format!(
            "the step built for seat {seat} of {} leaves seat {last} last; this is a bug or a hardware fault",
            self.n
        )))
    }
}

fn ensure_feasible(n: u64, seconds: f64) -> Result<()> {
    if n == 0 {
        return Err(Error::bad_input("a circle needs at least 1 person"));
    }
    ensure_time(seconds, "checking the certificate")?;
    ensure_memory(bytes(n as f64), "the certificate")
}

/// Roughly how long one checked step takes.
#[doc(hidden)]
pub fn step_seconds(n: f64) -> f64 {
    1e-6 + 3e-8 * n + (1e-10 * n * n).min(1.2e-8 * n * n.sqrt())
}

#[doc(hidden)]
pub fn naive_step_seconds(n: f64) -> f64 {
    1e-6 + 5e-8 * n + 8e-10 * n * n
}

/// The primes and the remainder tree, or the simulated circle.
#[doc(hidden)]
pub fn bytes(n: f64) -> f64 {
    10.0 * n
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_seat_of_small_circles_survives_the_literal_count() {
        for n in 1..=70 {
            let (fast, naive) = (Certificates::new(n).unwrap(), Certificates::naive(n).unwrap());
            for seat in 1..=n {
                let step = fast.step(seat).unwrap();
                assert_eq!(step, naive.naive_step(seat).unwrap());
                assert_eq!(survivor::naive(n, &Rule::big_step(step).unwrap()).unwrap(), seat);
            }
            assert!(fast.step(0).is_err() && fast.step(n + 1).is_err());
        }
    }

    #[test]
    fn a_wrong_step_is_caught_by_the_check() {
        let mut certificates = Certificates::new(5_000).unwrap();
        assert_eq!(certificates.step(77), Certificates::naive(5_000).unwrap().naive_step(77));
        certificates.cofactor /= 4_993u16;
        assert_eq!(certificates.step(77).unwrap_err().kind(), crate::ErrorKind::CheckFailed);
    }

    #[test]
    fn cancelled_work_stops() {
        let circle = Certificates::new(50).unwrap();
        interrupt::watching(&std::sync::Arc::new(true.into()), || {
            assert_eq!(circle.step(7), Err(Error::cancelled()));
            assert_eq!(circle.naive_step(7), Err(Error::cancelled()));
            assert_eq!(Certificates::naive(50).err(), Some(Error::cancelled()));
        });
    }

    #[test]
    fn impossible_sizes_are_refused() {
        assert!(Certificates::new(0).is_err() && Certificates::new(u64::MAX).is_err());
    }
}
