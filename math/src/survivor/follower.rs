//! One person, followed turn by turn under a formula that does not read who has left.

use std::time::Instant;

use num_bigint::BigUint;

use super::Place;
use super::cost::FORMULA_ROW;
use super::step::low_word;
use crate::arithmetic::add_mod;
use crate::circle::{Count, Formula, Reads, Rule, Start, Turn};
use crate::interrupt;
use crate::{Error, Result};

const TURNS_AT_ONCE: u64 = Formula::TURNS_AT_ONCE as u64;

/// A climb meets the first turns last. Before one this long, they are tried for a failure.
const LONG_CLIMB: u64 = 1 << 20;

#[derive(Clone, Debug)]
pub struct Follower {
    formula: Formula,
    n: u64,
    /// The starting seat, from 0.
    start: u64,
    is_first_chosen: bool,
    /// A climb leaves it short of turn 1, so that it does not depend on the start.
    pub place: Place,
}

/// Runs `work`, and takes its time from `seconds`. No estimate would do: one turn of a formula may
/// take a nanosecond or a second.
pub fn timed<T>(seconds: &mut f64, work: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = work();
    *seconds -= began.elapsed().as_secs_f64();
    result
}

impl Follower {
    /// The one who leaves on `turn`, which is in `1..=n`.
    pub fn leaving_on(turn: u64, n: &BigUint, rule: &Rule) -> Result<Self> {
        let formula = match rule.count() {
            Count::Formula(formula) if formula.reads() < Reads::Seats => formula.clone(),
            _ => {
                return Err(Error::bad_input(
                    "this rule depends on who has left, so it has no recurrence and must be simulated",
                ));
            }
        };
        let n = u64::try_from(n).map_err(|_| {
            Error::unfinished(
                "these counts are taken turn by turn, in circles below 2^64; ask for a smaller n",
            )
        })?;
        // Just after the turn, that person would stand behind all who are left.
        let size = n - turn;
        let place = if size == 0 { Place::SURVIVOR } else { Place { size, position: size } };
        let start = low_word(rule.start().seat()) - 1;
        let is_first_chosen = matches!(rule.start(), Start::FirstOut(_));
        Ok(Self { formula, n, start, is_first_chosen, place })
    }

    /// The one who sits at `seat`, which is in `1..=n`.
    pub fn seated_at(seat: u64, n: &BigUint, rule: &Rule) -> Result<Self> {
        let first = Self::leaving_on(1, n, rule)?;
        let position = add_mod(seat - 1, first.n - first.start, first.n);
        Ok(Self { place: Place { size: first.n, position }, ..first })
    }

    pub fn formula(&self) -> &Formula {
        &self.formula
    }

    pub fn n(&self) -> u64 {
        self.n
    }

    pub fn seconds_to_climb(&self) -> f64 {
        FORMULA_ROW * (self.n - self.place.size) as f64
    }

    pub fn seconds_to_leave(&self) -> f64 {
        FORMULA_ROW * self.place.size as f64 / 2.0
    }

    fn first_pass(&self) -> Result<u64> {
        if self.is_first_chosen || self.n == 1 {
            return Ok(0);
        }
        self.formula.passed_over(Turn::numbered(1, self.n))
    }

    /// Fails on the first turn before `end` that has no count.
    fn ensure_counts(&self, end: u64) -> Result<()> {
        self.first_pass()?;
        let mut passes = vec![0; Formula::TURNS_AT_ONCE];
        for first in (2..end).step_by(passes.len()) {
            interrupt::check()?;
            let passes = &mut passes[..(end - first).min(TURNS_AT_ONCE) as usize];
            self.formula.list_passes(self.n, first, passes).map_err(|(_, error)| error)?;
        }
        Ok(())
    }

    /// Goes back in time for about `seconds`, less what it used, and gives the seat if that was enough.
    pub fn climb(&mut self, seconds: &mut f64) -> Result<Option<u64>> {
        if self.place == Place::SURVIVOR && self.n > LONG_CLIMB {
            self.ensure_counts(TURNS_AT_ONCE)?;
        }
        let mut passes = Vec::new();
        while self.place.size < self.n - 1 {
            if *seconds <= 0.0 {
                return Ok(None);
            }
            interrupt::check()?;
            timed(seconds, || self.climb_some(&mut passes))?;
        }
        let position = add_mod(self.place.position, self.first_pass()? + 1, self.n);
        Ok(Some(add_mod(position, self.start, self.n) + 1))
    }

    fn climb_some(&mut self, passes: &mut Vec<u64>) -> Result<()> {
        let Place { mut size, mut position } = self.place;
        // Whole blocks of turns are what a shared list keeps.
        let last = self.n - size;
        let first = (last - (last - 1) % TURNS_AT_ONCE).max(2);
        passes.resize((last - first + 1) as usize, 0);
        if let Err((_, error)) = self.formula.list_passes(self.n, first, passes) {
            // To look for the earliest failure would take as long as the climb.
            let end = if first > LONG_CLIMB { 0 } else { first };
            return self.ensure_counts(end).and(Err(error));
        }
        for pass in passes.iter().rev() {
            size += 1;
            position = add_mod(position, pass + 1, size);
        }
        self.place = Place { size, position };
        Ok(())
    }

    /// Goes forward in time for about `seconds`, and gives the turn of leaving if that was enough.
    pub fn descend(&mut self, mut seconds: f64) -> Result<Option<u64>> {
        let mut passes = Vec::new();
        loop {
            interrupt::check()?;
            let turn = timed(&mut seconds, || self.descend_some(&mut passes))?;
            if turn.is_some() || seconds <= 0.0 {
                return Ok(turn);
            }
        }
    }

    fn descend_some(&mut self, passes: &mut Vec<u64>) -> Result<Option<u64>> {
        let Place { mut size, mut position } = self.place;
        // The person may leave at once, so no more turns are computed ahead than have gone.
        let gone = self.n - size;
        passes.resize(gone.clamp(1, TURNS_AT_ONCE).min(size) as usize, 0);
        let mut outcome = Ok(None);
        if gone == 0 {
            passes[0] = self.first_pass()?;
        } else if let Err((counted, error)) = self.formula.list_passes(self.n, gone + 1, passes) {
            passes.truncate(counted);
            outcome = Err(error);
        }
        for &pass in &*passes {
            if pass == position {
                return Ok(Some(self.n - size + 1));
            }
            position = add_mod(position, size - pass - 1, size);
            size -= 1;
        }
        self.place = Place { size, position };
        outcome
    }
}
