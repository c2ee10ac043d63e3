//! Counts that change from turn to turn.

use std::sync::Arc;

use crate::runs::Spaced;
use crate::{Error, Result};

/// Evenly spaced counts, which have no end if `len` is `None`.
pub type Stretch = Spaced<u64, Option<u64>>;

impl Stretch {
    fn single(count: u64) -> Self {
        Self { first: count, stride: 0, len: Some(1) }
    }

    fn nth(&self, index: u64) -> u128 {
        u128::from(self.first) + u128::from(self.stride) * u128::from(index)
    }

    fn turns(&self) -> u64 {
        self.len.unwrap_or(u64::MAX)
    }
}

/// How many people are counted on each turn. Clones share the list, however long it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts {
    /// The count of turn 1, where it is not part of what repeats.
    lead: Option<u64>,
    cycle: Arc<[Stretch]>,
    /// The number of turns up to the end of each stretch.
    ends: Arc<[u128]>,
}

impl Counts {
    /// The list `counts`, repeated for ever.
    ///
    /// # Errors
    /// If the list is empty or holds a 0.
    ///
    /// ```
    /// # use josephus_math as josephus;
    /// let counts = josephus::circle::Counts::repeating(&[3, 1, 2])?;
    /// assert_eq!(counts.at_turn(4), 3);
    /// # Ok::<(), josephus::Error>(())
    /// ```
    pub fn repeating(counts: &[u64]) -> Result<Self> {
        Self::new(None, counts.iter().copied().map(Stretch::single).collect())
    }

    /// The counts `first, first + stride, first + 2 * stride, ...`
    ///
    /// # Errors
    /// If `first` is 0.
    ///
    /// ```
    /// # use josephus_math as josephus;
    /// let counts = josephus::circle::Counts::growing(1, 1)?;
    /// assert_eq!(counts.at_turn(7), 7);
    /// # Ok::<(), josephus::Error>(())
    /// ```
    pub fn growing(first: u64, stride: u64) -> Result<Self> {
        Self::new(None, vec![Stretch { first, stride, len: None }])
    }

    /// The counts of a repeating deal: `U` puts the top card under and `D` deals it down.
    ///
    /// # Errors
    /// If the word holds another letter, or no `D`.
    ///
    /// ```
    /// # use josephus_math as josephus;
    /// let counts = josephus::circle::Counts::from_pattern("DU")?;
    /// assert_eq!([1, 2, 3].map(|turn| counts.at_turn(turn)), [1, 2, 2]);
    /// # Ok::<(), josephus::Error>(())
    /// ```
    pub fn from_pattern(word: &str) -> Result<Self> {
        let mut counts = Vec::new();
        let mut under = 0;
        for letter in word.chars() {
            match letter {
                'U' | 'u' => under += 1,
                'D' | 'd' => counts.push(std::mem::take(&mut under) + 1),
                _ => {
                    return Err(Error::bad_input(format!(
                        "a pattern is made of U (under) and D (down), and {letter:?} is neither"
                    )));
                }
            }
        }
        let Some(&first) = counts.first() else {
            return Err(Error::bad_input(
                "a pattern with no D never deals a card; add one, as in UUD",
            ));
        };
        if under == 0 {
            return Self::repeating(&counts);
        }
        // The U's that end the word join the first count of each later repeat.
        let cycle = counts[1..].iter().copied().chain([first + under]);
        Self::new(Some(first), cycle.map(Stretch::single).collect())
    }

    #[doc(hidden)]
    pub fn new(lead: Option<u64>, cycle: Vec<Stretch>) -> Result<Self> {
        if cycle.is_empty() || cycle.iter().any(|stretch| stretch.len == Some(0)) {
            return Err(Error::bad_input("the list of counts is empty; give at least one"));
        }
        if lead == Some(0) || cycle.iter().any(|stretch| stretch.first == 0) {
            return Err(Error::bad_input("a count of 0 reaches nobody; counts start at 1"));
        }
        let mut turns = 0;
        let mut end_of = |stretch: &Stretch| {
            turns += u128::from(stretch.turns());
            turns
        };
        let ends = cycle.iter().map(&mut end_of).collect();
        Ok(Self { lead, cycle: cycle.into(), ends })
    }

    /// The count of `turn`. Turns count from 1; turn 0 is read as turn 1.
    pub fn at_turn(&self, turn: u64) -> u128 {
        let index = match self.lead {
            Some(lead) if turn <= 1 => return lead.into(),
            Some(_) => turn - 2,
            None => turn.saturating_sub(1),
        };
        let index = u128::from(index) % self.ends[self.ends.len() - 1];
        let at = self.ends.partition_point(|&end| end <= index);
        let before = at.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        self.cycle[at].nth((index - before) as u64)
    }

    #[doc(hidden)]
    pub fn stretches(&self) -> &[Stretch] {
        &self.cycle
    }

    /// The count of every turn after the first, if they are all the same.
    #[doc(hidden)]
    pub fn steady_count(&self) -> Option<u64> {
        let count = self.cycle[0].first;
        let is_steady = |s: &Stretch| s.first == count && (s.stride == 0 || s.len == Some(1));
        self.cycle.iter().all(is_steady).then_some(count)
    }
}
