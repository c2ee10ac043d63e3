//! The count for `n` cards, grown from the count for `n - 1`.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::permutation::ensure_dealable;
use crate::Result;
use crate::circle::{Rule, Turn};
use crate::elimination::{Method, Simulator};
use crate::interrupt;
use crate::shuffle::kernel::Link;
use crate::simd::Level;

/// Counting one card out takes about as long as moving this many entries, or as adding a card.
const MOVES_PER_COUNTED_CARD: u64 = 64;

/// For each seat, how many people leave after it: its card's place in the Josephus pile, from 0.
///
/// Once the first person has left a circle of `n`, the rest are a circle of `n - 1` that starts
/// `p` seats on. So one more card is one more entry and a rotation by `p`, and the entries live in
/// a window that slides down a buffer, so that the rotation moves only `p` of them.
#[derive(Debug, Default)]
pub(super) struct GrowingDeck<T> {
    buffer: Vec<T>,
    start: usize,
    len: usize,
    step: BigUint,
}

impl<T: Link> GrowingDeck<T> {
    /// The places for `n` cards and the plain count by `step`: grown from the last answer if that
    /// is cheaper than counting them out. `n` is at least 1, and fits `T`.
    pub fn places(&mut self, n: u64, step: &BigUint, level: Level) -> Result<&[T]> {
        if n > self.buffer.len() as u64 / 2 {
            ensure_dealable(n)?;
        }
        if *step != self.step || n < self.len as u64 {
            self.len = 0;
            self.step.clone_from(step);
        }
        let rule = Rule::big_step(step.clone())?;
        let moved = step.to_u64().map_or(n, |step| step.min(n));
        if (n - self.len as u64) * (MOVES_PER_COUNTED_CARD + moved) <= n * MOVES_PER_COUNTED_CARD {
            for size in self.len as u64 + 1..=n {
                interrupt::check()?;
                self.grow(rule.try_passed_over(Turn::numbered(1, size))? as usize)?;
            }
        } else {
            self.refill(Simulator::new(n, &rule, Method::Auto, level)?)?;
        }
        Ok(&self.buffer[self.start..][..self.len])
    }

    /// Leaves no cards if it is cancelled.
    fn refill(&mut self, mut circle: Simulator) -> Result<()> {
        let n = circle.left() as usize;
        self.len = 0;
        self.slide_to_end(n)?;
        let start = self.buffer.len() - n;
        let mut seats = [0; 256];
        while let left @ 1.. = circle.left() as usize {
            interrupt::check()?;
            let gone = circle.fill(&mut seats)?;
            for (&seat, later) in seats[..gone].iter().zip((0..left).rev()) {
                self.buffer[start + seat as usize - 1] = T::new(later);
            }
        }
        (self.start, self.len) = (start, n);
        Ok(())
    }

    /// Adds a card. In the larger circle, `passed_over` people are counted before the first leaves.
    fn grow(&mut self, passed_over: usize) -> Result<()> {
        if self.start <= passed_over {
            self.slide_to_end(self.len + 1)?;
        }
        let end = self.start + self.len;
        self.buffer[self.start - 1] = T::new(self.len);
        self.start -= passed_over + 1;
        self.buffer.copy_within(end - passed_over..end, self.start);
        self.len += 1;
        Ok(())
    }

    /// Leaves room for at least `room` entries before the window, which is no longer than that.
    fn slide_to_end(&mut self, room: usize) -> Result<()> {
        if self.buffer.len() < 2 * room {
            let size = 2 * room + room / 4;
            self.buffer.reserve_exact(size - self.buffer.len());
            // Fresh pages from the system can take seconds for each gigabyte.
            while self.buffer.len() < size {
                interrupt::check()?;
                self.buffer.resize(size.min(self.buffer.len() + (1 << 20)), T::default());
            }
        }
        let start = self.buffer.len() - self.len;
        self.buffer.copy_within(self.start..self.start + self.len, start);
        self.start = start;
        Ok(())
    }
}
