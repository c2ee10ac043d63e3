//! The formula of `--rule` as its step `p` varies: what a search for a step needs of it.

use num_bigint::BigInt;

use super::batch::{self, Registers};
use super::counter::{BEFORE, LAST, LEFT, N, P, TURN, reads_only_left};
use super::polynomial::Form;
use super::{CountExpression, Number, Program};
use crate::engine::{Column, Value};
use crate::math::circle::Turn;
use crate::math::steps::Period;
use crate::math::steps::side_by_side::StepCounts;

/// A period is looked for in no larger circle, and in none with more states than this, since the
/// formula is worked out for each. Few periods there are short enough to be of use.
const LARGEST_CIRCLE: u64 = 1 << 10;
const MOST_STATES: u64 = 1 << 16;

impl CountExpression {
    /// Whether it reads only `p` and `left`, so that a large circle ends as the smaller ones do.
    pub fn serves_every_circle(&self) -> bool {
        reads_only_left(&self.program)
    }

    pub fn step_counts(&self) -> impl StepCounts {
        Batch { program: &self.program, registers: Registers::default(), counts: Vec::new() }
    }

    /// A period in a circle of `n`, where `counted` are in when the first count begins, if the
    /// form of every count that could be asked for proves one.
    pub fn period(&self, n: u64, counted: u64) -> Option<Period> {
        let most = |variable, most| if self.program.uses(variable) { most } else { 0 };
        if n > LARGEST_CIRCLE || n * (most(LAST, n) + 1) * (most(BEFORE, n) + 1) > MOST_STATES {
            return None;
        }
        let mut period = Period::of(1);
        for left in 2..=counted {
            for last in 0..=most(LAST, n) {
                for before in 0..=most(BEFORE, left) {
                    let values = values(Turn::new(n - left + 1, left, last, before));
                    let form = self.program.form(|variable| match variable {
                        P => Form::step(),
                        _ => Form::Constant(Some(Number::from(BigInt::from(values[variable])))),
                    });
                    period = period.and(form.period_as_count(left)?)?;
                }
            }
        }
        Some(period)
    }
}

/// Of each variable but `p`.
fn values(turn: Turn) -> [u64; 6] {
    let mut values = [0; 6];
    (values[N], values[TURN], values[LEFT]) = (turn.n(), turn.number, turn.left);
    (values[LAST], values[BEFORE]) = (turn.last, turn.before);
    values
}

struct Batch<'a> {
    program: &'a Program,
    registers: Registers,
    counts: Vec<u64>,
}

impl StepCounts for Batch<'_> {
    fn counts(&mut self, turn: Turn, steps: &[u64]) -> &[u64] {
        let values = values(turn).map(Value::Word);
        let mut columns = values.each_ref().map(Column::Same);
        columns[P] = Column::Words(steps);
        self.counts.clear();
        for first in (0..steps.len()).step_by(batch::ROWS) {
            let lanes = first..steps.len().min(first + batch::ROWS);
            let Self { program, registers, counts } = self;
            for doubtful in batch::run(program, &columns, lanes, registers, counts) {
                counts[doubtful] = 0;
            }
        }
        &self.counts
    }
}
