//! A list of counts of which some go backward.

use num_bigint::BigInt;

use super::{CountFormula, Counts, Formula, Reads, Rule, Stretch, Turn};
use crate::{Error, Result};

/// A longer list of counts is read turn by turn, which keeps memory constant.
pub const LONGEST_CYCLE: u64 = 1 << 12;

/// A [`Stretch`] whose first count has a sign, and a magnitude that fits a word.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct SignedStretch {
    pub first: i128,
    pub stride: u64,
    pub len: Option<u64>,
}

impl SignedStretch {
    #[doc(hidden)]
    pub fn single(count: i64) -> Self {
        Self { first: count.into(), stride: 1, len: Some(1) }
    }

    fn forward(&self) -> Option<Stretch> {
        Some(Stretch { first: self.first.try_into().ok()?, stride: self.stride, len: self.len })
    }

    fn index_of_zero(&self) -> Option<u64> {
        let distance =
            u64::try_from(-self.first).ok().filter(|to| to.is_multiple_of(self.stride))?;
        Some(distance / self.stride).filter(|&index| self.len.is_none_or(|len| index < len))
    }
}

impl Rule {
    /// The list `counts`, repeated for ever, in which `-c` takes the `c`-th person backward.
    ///
    /// Each count begins at the gap where the last to leave sat, or at first before seat 1.
    ///
    /// # Errors
    /// If the list is empty or holds a 0.
    ///
    /// ```
    /// # use josephus_math as josephus;
    /// use josephus::circle::{Rule, Simulation};
    /// let order: Vec<u64> = Simulation::new(8, &Rule::signed_counts(&[3, 3, -3, -3])?)?.collect();
    /// assert_eq!(order, [3, 6, 2, 7, 4, 1, 8, 5]);
    /// # Ok::<(), josephus::Error>(())
    /// ```
    pub fn signed_counts(counts: &[i64]) -> Result<Self> {
        rule_of(counts.iter().copied().map(SignedStretch::single).collect())
    }
}

/// The rule of these counts, repeated for ever. Their strides are not 0.
pub fn rule_of(stretches: Vec<SignedStretch>) -> Result<Rule> {
    let (mut ends, mut turns) = (Vec::new(), 0);
    for stretch in &stretches {
        if let Some(index) = stretch.index_of_zero() {
            return Err(Error::bad_input(format!(
                "the count of turn {} is 0, which reaches nobody; 1 takes the next person, and -1 the one before",
                turns + u128::from(index) + 1
            )));
        }
        turns += u128::from(stretch.len.unwrap_or(u64::MAX));
        ends.push(turns);
    }
    if let Some(forward) = stretches.iter().map(SignedStretch::forward).collect() {
        return Counts::new(None, forward).map(Rule::counts);
    }
    let mut counts = SignedCounts { stretches, ends, cycle: None };
    if turns <= LONGEST_CYCLE.into() {
        counts.cycle =
            (1..=turns as u64).map(|turn| counts.word(Turn::numbered(turn, 2))).collect();
    }
    Ok(Rule::formula(Formula::new(counts)))
}

#[derive(Debug)]
struct SignedCounts {
    stretches: Vec<SignedStretch>,
    /// The number of turns up to the end of each stretch.
    ends: Vec<u128>,
    cycle: Option<Vec<i64>>,
}

impl SignedCounts {
    /// The stretch that holds `turn`, and how many of its counts come before.
    fn find(&self, turn: Turn) -> (SignedStretch, u64) {
        let index = u128::from(turn.number - 1) % self.ends[self.ends.len() - 1];
        let at = self.ends.partition_point(|&end| end <= index);
        let before = at.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        (self.stretches[at], (index - before) as u64)
    }
}

impl CountFormula for SignedCounts {
    fn reads(&self) -> Reads {
        Reads::Turn
    }

    fn count(&self, turn: Turn) -> Result<BigInt> {
        let (stretch, index) = self.find(turn);
        Ok(BigInt::from(stretch.stride) * index + stretch.first)
    }

    fn word(&self, turn: Turn) -> Option<i64> {
        let (stretch, index) = self.find(turn);
        let rise = i128::from(stretch.stride).checked_mul(index.into())?;
        rise.checked_add(stretch.first)?.try_into().ok()
    }

    fn list_words(&self, n: u64, first: u64, counts: &mut [i64]) {
        let Some(cycle) = &self.cycle else {
            return super::list_one_by_one(self, n, first, counts);
        };
        let (earlier, later) = cycle.split_at(((first - 1) % cycle.len() as u64) as usize);
        let repeated = later.iter().chain(earlier).cycle();
        counts.iter_mut().zip(repeated).for_each(|(slot, &count)| *slot = count);
    }

    fn cycle(&self) -> Option<&[i64]> {
        self.cycle.as_deref()
    }
}
