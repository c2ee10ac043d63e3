//! Where a seat of a circle lies in the table of the recurrence.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use num_traits::ToPrimitive;

use crate::circle::Start;

/// The seat that the start names in each circle that is searched.
pub trait Origin: Debug + Send + Sync + RefUnwindSafe {
    fn seat(&self, n: u64) -> u64;
}

impl Origin for u64 {
    fn seat(&self, _: u64) -> u64 {
        *self
    }
}

/// Turns a question about a seat, under any start, into one about a position in a row of the
/// recurrence, which always counts from the first seat and from 0.
#[derive(Clone, Debug)]
pub struct Seating {
    origin: Arc<dyn Origin>,
    is_first_out: bool,
}

impl Seating {
    pub fn new(start: &Start) -> Self {
        // A seat past `u64` fits no circle, so it is never used.
        Self::moving(matches!(start, Start::FirstOut(_)), start.seat().to_u64().unwrap_or(u64::MAX))
    }

    /// For a start whose seat depends on the circle.
    pub fn moving(is_first_out: bool, origin: impl Origin + 'static) -> Self {
        Self { origin: Arc::new(origin), is_first_out }
    }

    pub fn start(&self, n: u64) -> Start {
        let seat = self.origin.seat(n).into();
        if self.is_first_out { Start::FirstOut(seat) } else { Start::At(seat) }
    }

    pub fn first_out(&self, n: u64) -> Option<u64> {
        self.is_first_out.then(|| self.origin.seat(n))
    }

    /// How many of `n` people are counted out by the step.
    #[inline]
    pub fn row(&self, n: u64) -> u64 {
        if self.is_first_out && n > 1 { n - 1 } else { n }
    }

    /// A circle whose row is `row`.
    #[inline]
    pub fn circle(&self, row: u64) -> u64 {
        row + u64::from(self.is_first_out)
    }

    /// `None` for the seat that is first out, which no step can save.
    #[inline]
    pub fn position(&self, n: u64, seat: u64) -> Option<u64> {
        let origin = self.origin.seat(n);
        let ahead = if seat >= origin { seat - origin } else { n - (origin - seat) };
        if self.is_first_out && n > 1 { ahead.checked_sub(1) } else { Some(ahead) }
    }

    /// [`Self::circle`], and its seat at `position`.
    #[inline]
    pub fn circle_and_seat(&self, row: u64, position: u64) -> (u64, u64) {
        let (n, ahead) = (self.circle(row), position + u64::from(self.is_first_out));
        let origin = self.origin.seat(n);
        (n, if ahead <= n - origin { origin + ahead } else { ahead - (n - origin) })
    }
}
