//! A program run on many rows at once, an instruction at a time, in machine words.
//!
//! It is tried in 32-bit lanes, and again in 64-bit lanes if a value outgrows them. A row that
//! outgrows those too, meets an empty field, a number that is not whole, or errs is *doubtful*, and left
//! to the exact evaluator.

use std::ops::Range;

use super::lanes::{self, Lane, Lanes};
use super::operator::Operator;
use super::program::{Instruction, Program};
use crate::engine::{Column, Value};

/// A few registers of this many rows stay in the first-level cache.
pub(super) const ROWS: usize = 1024;

/// Neighbouring rows are alike, so narrow lanes are not tried again at once.
const WIDE_BATCHES: u32 = 32;

#[derive(Debug, Default)]
pub(super) struct Registers {
    narrow: Vec<Vec<i32>>,
    wide: Vec<Vec<i64>>,
    wide_batches_left: u32,
}

/// What the last value of a program is kept as.
pub(super) trait Results: Copy + Default {
    fn of(word: i64) -> Self;
}

impl Results for bool {
    fn of(word: i64) -> Self {
        word & 1 == 1
    }
}

impl Results for i64 {
    fn of(word: i64) -> Self {
        word
    }
}

/// For the first instructions of a program: `None` where a guard skips the last of them.
impl Results for Option<i64> {
    fn of(word: i64) -> Self {
        Some(word)
    }
}

/// In two's complement.
impl Results for u64 {
    fn of(word: i64) -> Self {
        word as u64
    }
}

/// Appends the value of each of `rows` to `results`, and returns the rows where that is not sure.
pub(super) fn run(
    program: &Program,
    columns: &[Column],
    rows: Range<usize>,
    registers: &mut Registers,
    results: &mut Vec<impl Results>,
) -> Vec<usize> {
    if registers.wide_batches_left == 0 {
        let narrow = Machine::new(rows.clone(), &mut registers.narrow);
        match narrow.run(program, columns, results) {
            Some(doubtful) => return doubtful,
            None => registers.wide_batches_left = WIDE_BATCHES,
        }
    }
    registers.wide_batches_left -= 1;
    let wide = Machine::new(rows, &mut registers.wide);
    wide.run(program, columns, results).expect("the widest lanes are never given up")
}

struct Machine<'a, L> {
    rows: Range<usize>,
    stack: Vec<Lanes<L>>,
    spare: &'a mut Vec<Vec<L>>,
    /// For each branch of `if` and right side of `&&` or `||` that is running: where its condition
    /// is on the stack, and the value of that for which it does not count.
    guards: Vec<(usize, i64)>,
    /// Empty until a row is doubtful.
    is_doubtful: Vec<bool>,
    needs_wider_lanes: bool,
}

impl<'a, L: Lane> Machine<'a, L> {
    fn new(rows: Range<usize>, spare: &'a mut Vec<Vec<L>>) -> Self {
        let (stack, guards, is_doubtful) = Default::default();
        Self { rows, stack, spare, guards, is_doubtful, needs_wider_lanes: false }
    }

    fn run<R: Results>(
        mut self,
        program: &Program,
        columns: &[Column],
        results: &mut Vec<R>,
    ) -> Option<Vec<usize>> {
        let mut instructions = program.instructions.iter();
        while let Some(instruction) = instructions.next() {
            let result = match *instruction {
                Instruction::Constant(ref number) => self.same(number.word()),
                Instruction::Branch { is_then, skip } => {
                    if !is_then {
                        self.guards.pop();
                    }
                    let condition = self.stack.len() - if is_then { 1 } else { 2 };
                    let not_taken = i64::from(!is_then);
                    self.guards.push((condition, not_taken));
                    match self.stack[condition] {
                        Lanes::Same(truth) if truth.as_() == not_taken => {
                            _ = instructions.nth(skip - 1)
                        }
                        _ => continue,
                    }
                    Lanes::Same(L::zero())
                }
                Instruction::Variable(column) => self.load(columns[column]),
                Instruction::Apply(operator) => self.apply(operator),
                Instruction::ShortCircuit { deciding, skip } => {
                    let (left, deciding) = (self.stack.len() - 1, i64::from(deciding));
                    match self.stack[left] {
                        Lanes::Same(truth) if truth.as_() == deciding => {
                            if instructions.len() < skip {
                                self.guards.push((left, deciding));
                            }
                            _ = instructions.nth(skip - 1)
                        }
                        _ => self.guards.push((left, deciding)),
                    }
                    continue;
                }
            };
            if self.needs_wider_lanes {
                return None;
            }
            self.stack.push(result);
        }
        // A guard is still open only where the program was cut short.
        let len = if self.guards.is_empty() { 0 } else { self.rows.len() };
        let skipped = Vec::from_iter((0..len).filter(|&row| !self.matters(row)));
        match self.pop() {
            Lanes::Same(lane) => results.resize(self.rows.end, R::of(lane.as_())),
            Lanes::Each(lanes) => {
                results.extend(lanes.iter().map(|lane| R::of(lane.as_())));
                self.spare.push(lanes);
            }
        }
        skipped.into_iter().for_each(|row| results[self.rows.start + row] = R::default());
        Some(self.rows.zip(self.is_doubtful).filter_map(|(row, is)| is.then_some(row)).collect())
    }

    fn pop(&mut self) -> Lanes<L> {
        self.stack.pop().expect("the parser balances the stack")
    }

    /// Whether the current instruction can still change the result of `row`.
    #[inline]
    fn matters(&self, row: usize) -> bool {
        self.is_doubtful.get(row) != Some(&true)
            && self.guards.iter().all(|&(left, deciding)| self.stack[left].at(row) != deciding)
    }

    /// Notes that `word`, the value in `row`, is not fit for a lane.
    #[cold]
    fn doubt(&mut self, row: usize, word: Option<i64>) -> L {
        if self.matters(row) {
            self.needs_wider_lanes |= word.and_then(i64::fit).is_some();
            self.is_doubtful.resize(self.rows.len(), false);
            self.is_doubtful[row] = true;
        }
        L::zero()
    }

    fn same(&mut self, word: Option<i64>) -> Lanes<L> {
        let lane = word.and_then(L::fit);
        if lane.is_none() {
            (0..self.rows.len()).for_each(|row| _ = self.doubt(row, word));
        }
        Lanes::Same(lane.unwrap_or_default())
    }

    /// A value for each row: from `all` if that succeeds, and otherwise from `one`, row by row.
    #[inline]
    fn each(
        &mut self,
        all: impl FnOnce(&mut [L]) -> bool,
        one: impl Fn(usize) -> Option<i64>,
    ) -> Lanes<L> {
        let mut register = self.spare.pop().unwrap_or_default();
        register.resize(self.rows.len(), L::zero());
        if !all(&mut register) {
            for (row, lane) in register.iter_mut().enumerate() {
                let word = if self.matters(row) { one(row) } else { Some(0) };
                *lane = word.and_then(L::fit).unwrap_or_else(|| self.doubt(row, word));
            }
        }
        Lanes::Each(register)
    }

    fn load(&mut self, column: Column) -> Lanes<L> {
        let word = |field: &Value| match field {
            Value::Word(word) => i64::try_from(*word).ok(),
            Value::Big(big) => i64::try_from(big).ok(),
            _ => None,
        };
        let rows = self.rows.clone();
        match column {
            Column::Same(field) => self.same(word(field)),
            Column::Values(fields) => self.each(|_| false, |row| word(&fields[rows.start + row])),
            Column::Words(words) => {
                let words = &words[rows];
                self.each(|out| lanes::load(words, out), |row| i64::try_from(words[row]).ok())
            }
        }
    }

    fn apply(&mut self, operator: Operator) -> Lanes<L> {
        if matches!(operator, Operator::And | Operator::Or | Operator::If) {
            self.guards.pop();
        }
        let mut operands = [(); 3].map(|()| Lanes::Same(L::zero()));
        for operand in operands[..operator.arity()].iter_mut().rev() {
            *operand = self.pop();
        }
        let [a, b, c] = &operands;
        let one = |row| operator.on_words([a.at(row), b.at(row), c.at(row)]);
        let result = match (a, b, c) {
            (Lanes::Same(_), Lanes::Same(_), Lanes::Same(_)) => {
                let row = (0..self.rows.len()).find(|&row| self.matters(row));
                self.same(row.map_or(Some(0), one))
            }
            _ => self.each(|out| lanes::apply(operator, &operands, out), one),
        };
        for operand in operands {
            if let Lanes::Each(register) = operand {
                self.spare.push(register);
            }
        }
        result
    }
}
