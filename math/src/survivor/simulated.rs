//! Single questions under a rule that has no recurrence, answered with the circle in memory.

use num_bigint::BigUint;

use super::trace::ensure_within;
use crate::Result;
use crate::circle::Rule;
use crate::elimination::{Circle, CircleKind};
use crate::limits::{ensure_time, rough};
use crate::simd::Level;

/// Between two looks at whether the run is cancelled.
pub const TURNS_AT_ONCE: u64 = 1 << 12;

/// A larger circle is refused for its time or its memory.
pub fn word_size(n: &BigUint) -> u64 {
    n.try_into().unwrap_or(u64::MAX)
}

pub(super) fn seat_at_turn(n: &BigUint, turn: &BigUint, rule: &Rule) -> Result<BigUint> {
    ensure_within("turn", turn, n, rule)?;
    let (mut circle, mut turns) = (circle(n, turn, rule)?, word_size(turn));
    loop {
        let seats = circle.next_seats(turns.min(TURNS_AT_ONCE))?;
        turns -= seats.len() as u64;
        if turns == 0 {
            return Ok(seats[seats.len() - 1].into());
        }
    }
}

pub(super) fn turn_of_seat(n: &BigUint, seat: &BigUint, rule: &Rule) -> Result<BigUint> {
    ensure_within("seat", seat, n, rule)?;
    let (mut circle, n, seat) = (circle(n, n, rule)?, word_size(n), word_size(seat));
    let mut gone = 0;
    loop {
        let (seats, outcome) = circle.seats_until_failure((n - gone).min(TURNS_AT_ONCE));
        if let Some(index) = seats.iter().position(|&leaver| leaver == seat) {
            return Ok((gone + index as u64 + 1).into());
        }
        outcome?;
        gone += seats.len() as u64;
    }
}

fn circle(n: &BigUint, turns: &BigUint, rule: &Rule) -> Result<Circle> {
    let (n, kind) = (word_size(n), CircleKind::FASTEST);
    ensure_time(rough(turns) * kind.cost(n, rule).1, "the simulation")?;
    Circle::new(n, rule, kind, Level::best())
}
