//! The order of leaving, one seat at a time.

use super::{Method, Simulator};
use crate::Result;
use crate::circle::Rule;
use crate::interrupt;
use crate::simd::Level;

/// Seats found ahead of the reader: enough for a full batch.
const LOOKAHEAD: u64 = 512;

/// The seats in their order of leaving, found as they are asked for.
///
/// It takes 1.3 bits of memory a person, and O(log n) time a seat whatever the counts.
/// [`Method`] says what lives add.
///
/// ```
/// # use josephus_math as josephus;
/// use josephus::circle::Rule;
/// use josephus::elimination::Elimination;
/// let order = Elimination::new(1_000_000, &Rule::step(400_000)?)?;
/// assert_eq!(order.take(3).collect::<Vec<_>>(), [400_000, 800_000, 200_000]);
/// # Ok::<(), josephus::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Elimination {
    simulator: Simulator,
    found: Vec<u64>,
    /// How many of `found` have been handed out.
    given: usize,
}

impl Elimination {
    /// Seats `n` people, in O(n / 64) time.
    ///
    /// # Errors
    /// If `n` is 0, the rule starts outside the circle, or the circle does not fit in memory.
    pub fn new(n: u64, rule: &Rule) -> Result<Self> {
        Self::with_method(n, rule, Method::Auto)
    }

    /// Like [`Elimination::new`], at the cost in time and memory that `method` states.
    ///
    /// # Errors
    /// As for [`Elimination::new`].
    ///
    /// ```
    /// # use josephus_math as josephus;
    /// use josephus::circle::Rule;
    /// use josephus::elimination::{Elimination, Method};
    /// let order = Elimination::with_method(41, &Rule::step(3)?, Method::Fenwick)?;
    /// assert_eq!(order.last(), Some(31));
    /// # Ok::<(), josephus::Error>(())
    /// ```
    pub fn with_method(n: u64, rule: &Rule, method: Method) -> Result<Self> {
        let simulator = Simulator::new(n, rule, method, Level::best())?;
        Ok(Self { simulator, found: Vec::new(), given: 0 })
    }

    #[inline(never)]
    fn look_ahead(&mut self) {
        self.found.resize(self.simulator.left().min(LOOKAHEAD) as usize, 0);
        // No public rule holds a formula that can fail.
        interrupt::ignoring(|| self.simulator.fill(&mut self.found));
        self.given = 0;
    }
}

impl Iterator for Elimination {
    type Item = u64;

    #[inline]
    fn next(&mut self) -> Option<u64> {
        if self.given == self.found.len() {
            self.look_ahead();
        }
        let seat = *self.found.get(self.given)?;
        self.given += 1;
        Some(seat)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.simulator.left() + (self.found.len() - self.given) as u64;
        usize::try_from(left).map_or((usize::MAX, None), |left| (left, Some(left)))
    }
}

impl ExactSizeIterator for Elimination {}

impl std::iter::FusedIterator for Elimination {}
