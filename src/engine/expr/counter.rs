//! The formula of `--rule` for one step, and its value on one turn or on many.

use std::cell::RefCell;

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::batch::{self, Registers};
use super::{Number, Program};
use crate::engine::{Column, Value};
use crate::math::circle::{CountFormula, Reads, Turn, list_one_by_one};
use crate::math::interrupt;
use crate::{Error, Result};

pub(super) const FLAG: &str = "--rule";

pub(super) const VARIABLES: [&str; 6] = ["n", "p", "turn", "left", "last", "before"];
pub(super) const N: usize = 0;
pub(super) const P: usize = 1;
pub(super) const TURN: usize = 2;
pub(super) const LEFT: usize = 3;
pub(super) const LAST: usize = 4;
pub(super) const BEFORE: usize = 5;

/// Fewer turns than this do not repay the start of a batch.
const SHORTEST_BATCH: usize = 16;

/// What one thread keeps from batch to batch.
#[derive(Default)]
struct Scratch {
    registers: Registers,
    turns: Vec<u64>,
    lefts: Vec<u64>,
    counts: Vec<i64>,
}

#[derive(Debug)]
pub(super) struct Counter {
    program: Program,
    /// For messages.
    p: Option<BigUint>,
}

impl Counter {
    pub fn new(program: &Program, p: Option<BigUint>) -> Self {
        let with_step = |p: &BigUint| program.with_value(P, &BigInt::from(p.clone()).into());
        Self { program: p.as_ref().map_or_else(|| program.clone(), with_step), p }
    }

    fn exactly(&self, turn: Turn) -> Result<Option<Number>> {
        let variables = variables(turn);
        self.program.run(&mut Vec::new(), |at| Some(Number::from_unsigned(variables[at])))
    }

    fn list_batch(&self, n: u64, first: u64, counts: &mut [i64], scratch: &mut Scratch) {
        let Scratch { registers, turns, lefts, counts: results } = scratch;
        let turn = |row: usize| {
            let number = first + row as u64;
            Turn::numbered(number, n.saturating_sub(number - 1))
        };
        let (rows, size) = (0..counts.len(), Value::Word(n));
        turns.clear();
        turns.extend(rows.clone().map(|row| turn(row).number));
        lefts.clear();
        if self.program.uses(LEFT) {
            lefts.extend(rows.clone().map(|row| turn(row).left));
        }
        let mut columns = [Column::Same(&size); LEFT + 1];
        (columns[TURN], columns[LEFT]) = (Column::Words(turns), Column::Words(lefts));
        results.clear();
        let doubtful = batch::run(&self.program, &columns, rows, registers, results);
        counts.copy_from_slice(results);
        // A count that is no word will be computed again, and its neighbours are likely to be none.
        let mut is_word = true;
        for row in doubtful {
            is_word = is_word
                && interrupt::check().is_ok()
                && self.passed_over_if_huge(turn(row)).is_none();
            let word = is_word.then(|| self.exactly(turn(row)).ok()??.word()).flatten();
            is_word = word.is_some();
            counts[row] = word.unwrap_or(0);
        }
    }
}

/// Whether it reads nothing but `left` and `p`.
pub(super) fn reads_only_left(program: &Program) -> bool {
    ![N, TURN, LAST, BEFORE].iter().any(|&variable| program.uses(variable))
}

/// `p` has been replaced by its value.
fn variables(turn: Turn) -> [u64; VARIABLES.len()] {
    [turn.n(), 0, turn.number, turn.left, turn.last, turn.before]
}

impl CountFormula for Counter {
    fn reads(&self) -> Reads {
        let uses = |variables: [usize; 2]| variables.iter().any(|&it| self.program.uses(it));
        if uses([LAST, BEFORE]) {
            Reads::Seats
        } else if uses([N, LEFT]) {
            Reads::Size
        } else {
            Reads::Turn
        }
    }

    fn count(&self, turn: Turn) -> Result<BigInt> {
        let cause = match self.exactly(turn) {
            Ok(Some(count)) if !count.big().is_zero() => return Ok(count.into_big()),
            Ok(Some(_)) => Error::bad_input(
                "the count is 0, which reaches nobody; a count of 1 takes the next person",
            ),
            Ok(None) => Error::bad_input("the count has no value; give it one with `if`"),
            Err(error) => error,
        };
        let step = self.p.as_ref().map(|p| format!(" with p = {p}")).unwrap_or_default();
        let circle = match self.reads() {
            Reads::Turn => String::new(),
            _ => format!(" of n = {}", turn.n()),
        };
        Err(cause.about(format!("{FLAG}, on turn {}{circle}{step}", turn.number)))
    }

    fn word(&self, turn: Turn) -> Option<i64> {
        self.program.run_in_words(&variables(turn)).filter(|&count| count != 0)
    }

    fn passed_over_if_huge(&self, turn: Turn) -> Option<u64> {
        // A list may run past the last turn that has a count.
        if turn.left < 2 || !self.program.may_be_huge() {
            return None;
        }
        let count = self.program.run_reduced(&variables(turn), turn.left)?;
        let onward = count.residue.checked_sub((!count.is_negative).into());
        Some(onward.unwrap_or(turn.left - 1))
    }

    fn list_words(&self, n: u64, first: u64, counts: &mut [i64]) {
        thread_local! {
            static SCRATCH: RefCell<Scratch> = RefCell::default();
        }
        if counts.len() < SHORTEST_BATCH {
            return list_one_by_one(self, n, first, counts);
        }
        SCRATCH.with_borrow_mut(|scratch| {
            for (index, counts) in counts.chunks_mut(batch::ROWS).enumerate() {
                self.list_batch(n, first + (index * batch::ROWS) as u64, counts, scratch);
            }
        });
    }

    fn reads_only_left(&self) -> bool {
        reads_only_left(&self.program)
    }
}
