//! Counts that the seats hold: whoever leaves sets the next count to theirs.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{Count, CountFormula, Formula, Reads, Rule, Turn};
use crate::runs::Spaced;
use crate::{Error, Result};

/// Evenly spaced counts of any sign and size. The stride is above 0, and `len` is `None` if they
/// reach past every circle.
pub type HeldStretch = Spaced<BigInt, Option<u64>>;

/// The count that each seat holds. The list repeats round the circle.
#[derive(Debug, Default)]
pub struct HeldCounts {
    parts: Vec<Part>,
    /// The number of seats up to the end of each part. No circle has more than `u64::MAX`.
    ends: Vec<u64>,
}

/// The first count and the stride of a stretch. A file may list millions, so words are kept small.
#[derive(Debug)]
enum Part {
    Words(i64, i64),
    Big(Box<(BigInt, BigInt)>),
}

impl HeldCounts {
    /// Gives these counts to the next seats, unless one of them is 0.
    pub fn push(&mut self, Spaced { first, stride, len }: HeldStretch) -> Result<()> {
        if !first.is_positive() {
            let (index, rest) = (-&first).div_rem(&stride);
            if rest.is_zero() && len.is_none_or(|len| index < len.into()) {
                return Err(Error::bad_input(format!(
                    "seat {} holds 0, which reaches nobody; 1 takes the next person, and -1 the one before",
                    index + self.seats() + 1u8
                )));
            }
        }
        self.ends.push(self.seats().saturating_add(len.unwrap_or(u64::MAX)));
        self.parts.push(match (first.to_i64(), stride.to_i64()) {
            (Some(first), Some(stride)) => Part::Words(first, stride),
            _ => Part::Big(Box::new((first, stride))),
        });
        Ok(())
    }

    fn seats(&self) -> u64 {
        self.ends.last().copied().unwrap_or(0)
    }

    /// The part that holds `seat`, and how many of its counts come before.
    fn find(&self, seat: u64) -> (&Part, u64) {
        let index = (seat - 1) % self.seats();
        if self.seats() == self.parts.len() as u64 {
            return (&self.parts[index as usize], 0);
        }
        let at = self.ends.partition_point(|&end| end <= index);
        (&self.parts[at], index - at.checked_sub(1).map_or(0, |previous| self.ends[previous]))
    }
}

impl Rule {
    /// The same step for the first count. After that, whoever leaves sets the next count to the one
    /// that their seat holds.
    ///
    /// Seat 1 holds the first of `counts`, wherever the count starts, and the list repeats round
    /// the circle. A count may have any size, and `-c` takes the `c`-th person backward. Such a
    /// rule is always simulated, with the circle in memory.
    ///
    /// # Errors
    /// If the list is empty or holds a 0, or the rule is not a plain step.
    ///
    /// ```
    /// # use josephus_math as josephus;
    /// use josephus::circle::{Rule, Simulation};
    /// let rule = Rule::step(4)?.with_held([2, 5, -1, 3, 4, -2])?;
    /// assert_eq!(Vec::from_iter(Simulation::new(6, &rule)?), [4, 1, 3, 2, 5, 6]);
    /// # Ok::<(), josephus::Error>(())
    /// ```
    pub fn with_held(self, counts: impl IntoIterator<Item: Into<BigInt>>) -> Result<Self> {
        let first = match self.count() {
            Count::Step(p) => (*p).into(),
            Count::BigStep(p) => p.clone(),
            _ => return Err(Error::bad_input("held counts need a plain step for the first count")),
        };
        let mut held = HeldCounts::default();
        for count in counts {
            held.push(Spaced { first: count.into(), stride: BigInt::one(), len: Some(1) })?;
        }
        Self::held(first, Arc::new(held))?.with_start(self.start().clone())
    }

    /// [`Self::with_held`], for a list that many steps share.
    #[doc(hidden)]
    pub fn held(first: BigUint, counts: Arc<HeldCounts>) -> Result<Self> {
        if first.is_zero() {
            return Err(Error::bad_input("the step p must be at least 1"));
        }
        if counts.seats() == 0 {
            return Err(Error::bad_input("the list of held counts is empty; give at least one"));
        }
        Ok(Self::formula(Formula::new(Held { first, counts })))
    }
}

#[derive(Debug)]
struct Held {
    first: BigUint,
    counts: Arc<HeldCounts>,
}

impl CountFormula for Held {
    fn reads(&self) -> Reads {
        Reads::Seats
    }

    fn count(&self, turn: Turn) -> Result<BigInt> {
        if turn.number == 1 {
            return Ok(self.first.clone().into());
        }
        Ok(match self.counts.find(turn.last) {
            (&Part::Words(first, stride), index) => BigInt::from(stride) * index + first,
            (Part::Big(part), index) => &part.1 * index + &part.0,
        })
    }

    fn word(&self, turn: Turn) -> Option<i64> {
        if turn.number == 1 {
            return self.first.to_i64();
        }
        let (&Part::Words(first, stride), index) = self.counts.find(turn.last) else { return None };
        (i128::from(stride) * i128::from(index) + i128::from(first)).try_into().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::circle::{Simulation, Start};

    #[test]
    fn the_start_is_kept_and_the_seats_keep_their_counts() {
        let rule = Rule::step(1).unwrap().with_start(Start::At(2u8.into())).unwrap();
        let rule = rule.with_held([2, -1]).unwrap();
        assert_eq!(Vec::from_iter(Simulation::new(5, &rule).unwrap()), [2, 1, 4, 3, 5]);
    }

    #[test]
    fn unsound_lists_and_rules_are_refused() {
        let step = || Rule::step(3).unwrap();
        for (rule, cause) in [
            (step().with_held([0; 0]), "empty"),
            (step().with_held([4, 0]), "seat 2 holds 0"),
            (step().in_line().unwrap().with_held([1]), "plain step"),
            (step().with_held([1]).unwrap().with_lives(2), "one step"),
        ] {
            assert!(rule.unwrap_err().to_string().contains(cause), "{cause}");
        }
    }
}
