//! Following people turn by turn, for counts that are backward or go round the circle many times.

use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use super::counts::{self, TOO_LARGE};
use crate::Result;
use crate::circle::{Rule, Turn};
use crate::interrupt;
use crate::simd::{Level, vectorized};

/// Whole numbers below this are exact in an `f64`, and so are the remainders taken here.
pub(super) const MOST_EXACT: u64 = 1 << 52;

/// Those who have left are dropped after so many turns.
const TURNS_AT_ONCE: u64 = 128;

/// A seat in a circle of `n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Person {
    pub n: u64,
    pub seat: u64,
}

/// Someone who is still in after `turns`, with `ahead` people to be counted before them.
#[derive(Clone, Copy)]
pub(super) struct Waiting {
    pub turns: u64,
    pub ahead: u64,
    pub person: Person,
}

/// People of different circles, side by side on the same turn.
#[derive(Default)]
struct Lanes {
    ahead: Vec<f64>,
    /// The size of the circle: 1 for a survivor, and 0 for someone who has left.
    left: Vec<f64>,
    people: Vec<Person>,
}

/// Adds to `survivors` those of `waiting` who never leave. No count that they need may fail.
pub(super) fn follow(
    rule: &Rule,
    level: Level,
    mut waiting: Vec<Waiting>,
    survivors: &mut Vec<Person>,
) -> Result<()> {
    waiting.sort_unstable_by_key(|waiting| std::cmp::Reverse(waiting.turns));
    let largest = waiting.iter().map(|waiting| waiting.person.n).max().unwrap_or(0);
    let (mut lanes, mut counts, mut turn) = (Lanes::default(), Vec::new(), 0);
    loop {
        interrupt::check()?;
        if lanes.people.is_empty() {
            let Some(next) = waiting.last() else { return Ok(()) };
            turn = next.turns + 1;
        }
        counts::list(rule, turn..largest.min(turn + TURNS_AT_ONCE), &mut counts)?;
        for &count in &counts {
            lanes.admit(&mut waiting, turn);
            match count {
                _ if count == TOO_LARGE || count.unsigned_abs() >= MOST_EXACT => {
                    lanes.count_large(rule, turn)?;
                }
                1.. => vectorized!(level, _ => lanes.count((count - 1) as f64)),
                _ => vectorized!(level, _ => lanes.count(count as f64)),
            }
            turn += 1;
        }
        lanes.admit(&mut waiting, turn);
        lanes.drop_finished(survivors);
    }
}

impl Lanes {
    /// Takes in those whose next turn is `turn`.
    fn admit(&mut self, waiting: &mut Vec<Waiting>, turn: u64) {
        while let Some(Waiting { turns, ahead, person }) = waiting.pop_if(|it| it.turns < turn) {
            self.ahead.push(ahead as f64);
            self.left.push((person.n - turns) as f64);
            self.people.push(person);
        }
    }

    /// A turn that passes over `onward` people, less whole laps.
    #[inline(always)]
    fn count(&mut self, onward: f64) {
        for (ahead, left) in self.ahead.iter_mut().zip(&mut self.left) {
            take_turn(ahead, left, onward - (onward / *left).floor() * *left);
        }
    }

    fn count_large(&mut self, rule: &Rule, turn: u64) -> Result<()> {
        if let Some(formula) = counts::huge_formula(rule, turn) {
            return self.count_each(|left| formula.passed_over(Turn::numbered(turn, left)));
        }
        let count = counts::exact(rule, turn)?;
        let onward = if count.is_positive() { count - 1 } else { count };
        let small = onward.to_i128();
        self.count_each(|left| {
            Ok(match small {
                Some(onward) => onward.rem_euclid(left.into()) as u64,
                None => onward.mod_floor(&left.into()).to_u64().unwrap_or(0),
            })
        })
    }

    /// A turn that passes over `passed(left)` people where `left` are in.
    fn count_each(&mut self, passed: impl Fn(u64) -> Result<u64>) -> Result<()> {
        for (ahead, left) in self.ahead.iter_mut().zip(&mut self.left).filter(|it| *it.1 > 1.0) {
            take_turn(ahead, left, passed(*left as u64)? as f64);
        }
        interrupt::check()
    }

    fn drop_finished(&mut self, survivors: &mut Vec<Person>) {
        for lane in (0..self.people.len()).rev() {
            if self.left[lane] <= 1.0 {
                self.ahead.swap_remove(lane);
                let (left, person) = (self.left.swap_remove(lane), self.people.swap_remove(lane));
                survivors.extend((left == 1.0).then_some(person));
            }
        }
    }
}

/// Leaves `left` as it is for someone who has left or survived.
#[inline(always)]
fn take_turn(ahead: &mut f64, left: &mut f64, passed: f64) {
    let after = *ahead - passed - 1.0;
    let still_in = if after == -1.0 { 0.0 } else { *left - 1.0 };
    *ahead = if after < 0.0 { after + *left } else { after };
    *left = if *left > 1.0 { still_in } else { *left };
}
