//! A step among people who have several lives, or who stand in a line, and its literal count.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::Result;
use crate::interrupt;
use crate::limits::rough;

/// Every `step`-th person loses a life, and leaves with the last one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variant {
    pub step: BigUint,
    pub lives: u64,
    /// Whether the count turns back at each end, where it counts the end person once.
    pub in_line: bool,
}

impl Variant {
    /// After how many people the count is back where it was, with `left` still in.
    pub fn lap(&self, left: u64) -> u128 {
        if self.in_line { (2 * u128::from(left - 1)).max(1) } else { left.into() }
    }

    /// How many of `left` people one count passes over, less whole laps.
    pub fn passed_over(&self, left: u64) -> u128 {
        match (self.step.to_u64(), u64::try_from(self.lap(left))) {
            (Some(step), Ok(lap)) if step <= lap => (step - 1).into(),
            (Some(step), Ok(lap)) => ((step - 1) % lap).into(),
            _ => u128::try_from((&self.step - 1u8) % self.lap(left)).expect("less than a lap"),
        }
    }

    /// For estimates: how many a typical count passes over in a circle of `n`.
    pub fn mean_passed_over(&self, n: u64) -> f64 {
        rough(&self.step).min(self.lap(n) as f64 / 4.0)
    }

    /// The bytes of the literal count, and its mean seconds a turn.
    pub fn literal_cost(&self, n: u64) -> (f64, f64) {
        let counting = self.lives as f64 * (3.0 + self.mean_passed_over(n));
        let closing_the_gap = 0.2 * n as f64;
        (Players::BYTES_A_SEAT * n as f64, 1e-9 * (20.0 + counting + closing_the_gap))
    }
}

/// The people of a [`Variant`], counted one by one.
#[derive(Clone, Debug)]
pub(super) struct Players {
    variant: Variant,
    /// The seat and the lives of each who is still in, by seat.
    people: Vec<(u64, u64)>,
    /// The index of the next to be counted.
    next: usize,
    is_onward: bool,
}

impl Players {
    pub const BYTES_A_SEAT: f64 = 16.0;

    pub fn new(n: u64, variant: &Variant, next: usize) -> Self {
        let people = (1..=n).map(|seat| (seat, variant.lives)).collect();
        Self { variant: variant.clone(), people, next, is_onward: true }
    }

    pub fn len(&self) -> usize {
        self.people.len()
    }

    /// Counts until someone has no life left, and gives that seat.
    pub fn count_out(&mut self) -> Result<u64> {
        let passed_over = self.variant.passed_over(self.len() as u64);
        while self.len() > 1 {
            interrupt::check()?;
            (0..passed_over).for_each(|_| self.pass());
            self.people[self.next].1 -= 1;
            if self.people[self.next].1 == 0 {
                break;
            }
            self.pass();
        }
        Ok(self.remove_next())
    }

    /// The next to be counted leaves, whatever their lives.
    pub fn remove_next(&mut self) -> u64 {
        let gap = self.next;
        self.pass();
        self.next -= usize::from(self.next > gap);
        self.people.remove(gap).0
    }

    fn pass(&mut self) {
        let last = self.len() - 1;
        if !self.variant.in_line || last == 0 {
            self.next = if self.next == last { 0 } else { self.next + 1 };
            return;
        }
        if self.next == 0 || self.next == last {
            self.is_onward = self.next == 0;
        }
        self.next = if self.is_onward { self.next + 1 } else { self.next - 1 };
    }
}
