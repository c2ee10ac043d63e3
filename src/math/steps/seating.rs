//! Where a seat of a circle lies in the table of the recurrence.

use num_traits::ToPrimitive;

use crate::math::circle::Start;

/// Turns a question about a seat, under any start, into one about a position in a row of the
/// recurrence, which always counts from the first seat and from 0.
#[derive(Clone, Debug)]
pub(crate) struct Seating {
    start: Start,
    /// The start's seat. One past `u64` fits no circle, so it is never used.
    origin: u64,
    is_first_out: bool,
}

impl Seating {
    pub fn new(start: &Start) -> Self {
        Self {
            start: start.clone(),
            origin: start.seat().to_u64().unwrap_or(u64::MAX),
            is_first_out: matches!(start, Start::FirstOut(_)),
        }
    }

    pub fn start(&self) -> &Start {
        &self.start
    }

    /// How many of `n` people are counted out by the step.
    pub fn row(&self, n: u64) -> u64 {
        if self.is_first_out && n > 1 { n - 1 } else { n }
    }

    /// `None` for the seat that is first out, which no step can save.
    pub fn position(&self, n: u64, seat: u64) -> Option<u64> {
        let ahead = if seat >= self.origin { seat - self.origin } else { n - (self.origin - seat) };
        if self.is_first_out && n > 1 { ahead.checked_sub(1) } else { Some(ahead) }
    }

    /// A circle whose row is `row`, and its seat at `position`.
    pub fn circle_and_seat(&self, row: u64, position: u64) -> (u64, u64) {
        let shift = u64::from(self.is_first_out);
        let (n, ahead) = (row + shift, position + shift);
        let to_end = n - self.origin;
        (n, if ahead <= to_end { self.origin + ahead } else { ahead - to_end })
    }
}
