//! Counts that are computed on each turn from the state of the circle.

use std::fmt::{self, Debug};
use std::num::NonZeroI64;
use std::ops::Deref;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;

use crate::interrupt;
use crate::{Error, Result};

/// The circle as a turn begins, from which [`Rule::from_fn`](super::Rule::from_fn) makes a count.
///
/// The count stands in a gap: at first the one before the starting seat, and later the one where
/// the last to leave sat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn {
    /// From 1.
    pub number: u64,
    /// How many are still in.
    pub left: u64,
    /// The seat that left last, or 0 on turn 1.
    pub last: u64,
    /// How many are still in at seats below the gap: from 0 to `left`.
    pub before: u64,
}

impl Turn {
    #[doc(hidden)]
    pub fn new(number: u64, left: u64, last: u64, before: u64) -> Self {
        Self { number, left, last, before }
    }

    /// For a count that reads neither `last` nor `before`.
    #[doc(hidden)]
    #[inline]
    pub fn numbered(number: u64, left: u64) -> Self {
        Self { number, left, last: 0, before: 0 }
    }

    /// How many people there were at first.
    pub fn n(&self) -> u64 {
        self.left + (self.number - 1)
    }
}

/// What a count depends on, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reads {
    /// The turn's number alone, so every circle has the same list of counts.
    Turn,
    /// Also `n` or `left`.
    Size,
    /// Also `last` or `before`, which only a simulation knows.
    Seats,
}

/// The count of each turn. The last person leaves with no count, so `left` is at least 2.
#[doc(hidden)]
pub trait CountFormula: Debug + Send + Sync + RefUnwindSafe {
    fn reads(&self) -> Reads;

    /// Negative for a backward count. Where it is 0 or has no value, the error names the turn.
    fn count(&self, turn: Turn) -> Result<BigInt>;

    /// The same, quickly. `None` leaves it to [`Self::count`]: it may be large, or fail.
    fn word(&self, _turn: Turn) -> Option<i64> {
        None
    }

    /// [`Self::passed_over`], if the count is so large that it is better reduced than built.
    fn passed_over_if_huge(&self, _turn: Turn) -> Option<u64> {
        None
    }

    /// The counts of the turns from `first` on in a circle of `n`, with a 0 for each that is left to
    /// [`Self::count`]. Not for [`Reads::Seats`], and `n` is ignored under [`Reads::Turn`].
    fn list_words(&self, n: u64, first: u64, counts: &mut [i64]) {
        list_one_by_one(self, n, first, counts);
    }

    /// The counts from turn 1 on, if they are a short list that repeats.
    fn cycle(&self) -> Option<&[i64]> {
        None
    }

    /// Whether it reads `left` alone, so that a small circle is the end of every larger one.
    fn reads_only_left(&self) -> bool {
        false
    }

    /// How many people a forward count to the same person would pass over, less whole laps.
    fn passed_over(&self, turn: Turn) -> Result<u64> {
        if let Some(count) = self.word(turn) {
            return Ok(passed_over(count, turn.left));
        }
        if let Some(passed) = self.passed_over_if_huge(turn) {
            return Ok(passed);
        }
        let count = self.count(turn)?;
        let onward = if count.is_positive() { count - 1 } else { count };
        Ok(onward.mod_floor(&turn.left.into()).iter_u64_digits().next().unwrap_or(0))
    }
}

/// [`CountFormula::list_words`], with nothing shared between turns.
pub fn list_one_by_one(
    formula: &(impl CountFormula + ?Sized),
    n: u64,
    first: u64,
    counts: &mut [i64],
) {
    for (at, count) in counts.iter_mut().enumerate() {
        let number = first + at as u64;
        *count = formula.word(Turn::numbered(number, n.saturating_sub(number - 1))).unwrap_or(0);
    }
}

/// [`CountFormula::passed_over`], for a count other than 0.
#[inline]
fn passed_over(count: i64, left: u64) -> u64 {
    let skipped = count.unsigned_abs().wrapping_sub(1);
    let skipped = if skipped < left { skipped } else { skipped % left };
    if count > 0 { skipped } else { left - 1 - skipped }
}

/// A shared [`CountFormula`], which equals only its own clones.
#[derive(Clone, Debug)]
pub struct Formula(Arc<dyn CountFormula>);

impl Formula {
    /// So many counts stay in the nearest cache.
    pub const TURNS_AT_ONCE: usize = 1024;

    #[doc(hidden)]
    pub fn new(formula: impl CountFormula + 'static) -> Self {
        Self(Arc::new(formula))
    }

    /// Lists how many are passed over on the turns from `first` on in a circle of `n`, whatever the
    /// start. A failure comes with the index of the earliest turn that has one.
    pub fn list_passes(
        &self,
        n: u64,
        first: u64,
        passes: &mut [u64],
    ) -> std::result::Result<(), (usize, Error)> {
        let counted = passes.len().min((n - first).try_into().unwrap_or(usize::MAX));
        passes[counted..].fill(0);
        let mut words = vec![0; counted.min(Self::TURNS_AT_ONCE)];
        for (index, passes) in passes[..counted].chunks_mut(Self::TURNS_AT_ONCE).enumerate() {
            let done = index * Self::TURNS_AT_ONCE;
            let first = first + done as u64;
            self.list_words(n, first, &mut words[..passes.len()]);
            for (at, (pass, &count)) in passes.iter_mut().zip(&words).enumerate() {
                let number = first + at as u64;
                let left = n - (number - 1);
                *pass = match count {
                    0 => interrupt::check()
                        .and_then(|()| self.passed_over(Turn::numbered(number, left)))
                        .map_err(|error| (done + at, error))?,
                    _ => passed_over(count, left),
                };
            }
        }
        Ok(())
    }
}

impl Deref for Formula {
    type Target = dyn CountFormula;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Formula {}

/// A program's own rule.
pub(super) struct Closure<F>(pub F);

impl<F> Debug for Closure<F> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Closure")
    }
}

impl<F: Fn(Turn) -> NonZeroI64 + Send + Sync + RefUnwindSafe> CountFormula for Closure<F> {
    fn reads(&self) -> Reads {
        Reads::Seats
    }

    fn count(&self, turn: Turn) -> Result<BigInt> {
        Ok(self.0(turn).get().into())
    }

    fn word(&self, turn: Turn) -> Option<i64> {
        Some(self.0(turn).get())
    }
}
