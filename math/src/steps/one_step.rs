//! Trying one step under any rule. No turn is counted that the answer does not need, so a formula
//! fails only where the literal simulation would, if it stopped as soon as it knew.

use super::side_by_side::stay_in;
use crate::Result;
use crate::circle::{Rule, Turn};
use crate::elimination::{Circle, CircleKind};
use crate::interrupt;
use crate::simd::Level;

/// The turns between two looks at whether the answer is known, or the run cancelled.
const MOST_TURNS: u64 = 256;

/// Whether those at `positions`, among the `counted` of `n` who are in when the first count begins,
/// are the last ones standing. The rule must support the recurrence.
pub fn follow(n: u64, rule: &Rule, counted: u64, positions: &[u64]) -> Result<bool> {
    let mut positions = positions.to_vec();
    for left in (positions.len() as u64 + 1..=counted).rev() {
        if left % MOST_TURNS == 0 {
            interrupt::check()?;
        }
        let passed_over = rule.try_passed_over(Turn::numbered(n - left + 1, left))?;
        if !stay_in(&mut positions, passed_over, left) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Gives the seats of the first `turns` turns to `goes_on`, and says whether it took them all.
pub fn count_out(
    (n, rule): (u64, &Rule),
    (kind, level): (CircleKind, Level),
    turns: u64,
    mut goes_on: impl FnMut(u64) -> bool,
) -> Result<bool> {
    let mut circle = Circle::new(n, rule, kind, level)?;
    let mut done = 0;
    while done < turns {
        let len = (done + 2).min(MOST_TURNS).min(turns - done);
        let (seats, outcome) = circle.seats_until_failure(len);
        if !seats.into_iter().all(&mut goes_on) {
            return Ok(false);
        }
        outcome?;
        done += len;
    }
    Ok(true)
}
