//! A program run on many rows at once, a step at a time, in machine words.
//!
//! Every lane lies in `-2^62..2^62`, so a sum or a difference cannot overflow, and a comparison is
//! the sign bit of a difference: loops that vectorise on any processor. A row that leaves that
//! range, meets an empty field or errs is marked as doubtful, and is left to the exact evaluator.

use std::ops::Range;

use super::operator::Operator;
use super::program::{Program, Step};
use crate::table::{Column, Value};

/// A few registers of this many rows stay in the first-level cache.
pub(super) const ROWS: usize = 1024;

const BOUND: i64 = 1 << 62;

/// Negative unless `word` is fit for a lane.
fn excess(word: i64) -> i64 {
    word.wrapping_add(BOUND)
}

#[derive(Debug, Default)]
pub(super) struct Registers {
    spare: Vec<Vec<i64>>,
    /// Empty until a row is doubtful.
    is_doubtful: Vec<bool>,
}

/// One value for each row.
enum Lanes<'a> {
    Same(i64),
    Column(&'a [i64]),
    Register(Vec<i64>),
}

enum View<'a> {
    Same(i64),
    Each(&'a [i64]),
}

impl Lanes<'_> {
    #[inline]
    fn view(&self) -> View<'_> {
        match self {
            Self::Same(word) => View::Same(*word),
            Self::Column(words) => View::Each(words),
            Self::Register(words) => View::Each(words),
        }
    }

    #[inline]
    fn at(&self, row: usize) -> i64 {
        match self.view() {
            View::Same(word) => word,
            View::Each(words) => words[row],
        }
    }
}

/// Appends the truth of each of `rows` to `holds`, and returns the rows where that is not sure.
pub(super) fn run(
    program: &Program,
    columns: &[Column],
    rows: Range<usize>,
    registers: &mut Registers,
    holds: &mut Vec<bool>,
) -> Vec<usize> {
    registers.is_doubtful.clear();
    let mut machine = Machine { len: rows.len(), stack: Vec::new(), guards: Vec::new(), registers };
    let mut steps = program.steps.iter();
    while let Some(step) = steps.next() {
        let result = match *step {
            Step::Constant(ref number) => machine.same(number.word()),
            Step::Variable(column) => machine.load(columns[column], rows.clone()),
            Step::Apply(operator) => machine.apply(operator),
            Step::ShortCircuit { deciding, skip } => {
                let left = machine.stack.len() - 1;
                match machine.stack[left] {
                    Lanes::Same(truth) if truth == i64::from(deciding) => _ = steps.nth(skip - 1),
                    _ => machine.guards.push((left, deciding.into())),
                }
                continue;
            }
        };
        machine.stack.push(result);
    }
    let result = machine.pop();
    match result.view() {
        View::Same(truth) => holds.resize(rows.end, truth != 0),
        View::Each(truths) => holds.extend(truths.iter().map(|&truth| truth as u8 & 1 == 1)),
    }
    machine.recycle(result);
    rows.zip(&registers.is_doubtful).filter(|(_, is)| **is).map(|(row, _)| row).collect()
}

struct Machine<'a, 's> {
    len: usize,
    stack: Vec<Lanes<'a>>,
    /// For each `&&` and `||` whose right side is running: where its left side is on the stack,
    /// and the value of it that decides.
    guards: Vec<(usize, i64)>,
    registers: &'s mut Registers,
}

impl<'a> Machine<'a, '_> {
    fn pop(&mut self) -> Lanes<'a> {
        self.stack.pop().expect("the parser balances the stack")
    }

    fn recycle(&mut self, lanes: Lanes) {
        if let Lanes::Register(register) = lanes {
            self.registers.spare.push(register);
        }
    }

    fn register(&mut self) -> Vec<i64> {
        let mut register = self.registers.spare.pop().unwrap_or_default();
        register.resize(self.len, 0);
        register
    }

    /// Whether the current step can still change the result of `row`.
    #[inline]
    fn matters(&self, row: usize) -> bool {
        self.registers.is_doubtful.get(row) != Some(&true)
            && self.guards.iter().all(|&(left, deciding)| self.stack[left].at(row) != deciding)
    }

    #[cold]
    fn doubt(&mut self, row: usize) -> i64 {
        if self.matters(row) {
            self.registers.is_doubtful.resize(self.len, false);
            self.registers.is_doubtful[row] = true;
        }
        0
    }

    fn same(&mut self, word: Option<i64>) -> Lanes<'a> {
        let word = word.filter(|&word| excess(word) >= 0);
        if word.is_none() {
            (0..self.len).for_each(|row| _ = self.doubt(row));
        }
        Lanes::Same(word.unwrap_or(0))
    }

    #[inline]
    fn row_by_row(&mut self, word: impl Fn(&Self, usize) -> Option<i64>) -> Lanes<'a> {
        let mut register = self.register();
        for (row, lane) in register.iter_mut().enumerate() {
            *lane = match word(self, row) {
                Some(word) if excess(word) >= 0 => word,
                _ => self.doubt(row),
            };
        }
        Lanes::Register(register)
    }

    fn load(&mut self, column: Column<'a>, rows: Range<usize>) -> Lanes<'a> {
        let word = |field: &Value| match field {
            Value::Word(word) => i64::try_from(*word).ok(),
            Value::Big(big) => i64::try_from(big).ok(),
            _ => None,
        };
        match column {
            Column::Same(field) => self.same(word(field)),
            Column::Values(fields) => self.row_by_row(|_, row| word(&fields[rows.start + row])),
            Column::Words(words) => match &words[rows] {
                words if all_bits(bytemuck::cast_slice(words)) < BOUND as u64 => {
                    Lanes::Column(bytemuck::cast_slice(words))
                }
                words => self.row_by_row(|_, row| i64::try_from(words[row]).ok()),
            },
        }
    }

    fn apply(&mut self, operator: Operator) -> Lanes<'a> {
        if matches!(operator, Operator::And | Operator::Or) {
            self.guards.pop();
        }
        let mut operands = [const { Lanes::Same(0) }; 3];
        for operand in operands[..operator.arity()].iter_mut().rev() {
            *operand = self.pop();
        }
        let result = match &operands {
            &[Lanes::Same(a), Lanes::Same(b), Lanes::Same(c)] => {
                let matters = (0..self.len).any(|row| self.matters(row));
                self.same(if matters { operator.on_words([a, b, c]) } else { Some(0) })
            }
            [a, b, c] => self.vectorised(operator, a, b).unwrap_or_else(|| {
                self.row_by_row(|machine, row| match machine.matters(row) {
                    true => operator.on_words([a.at(row), b.at(row), c.at(row)]),
                    false => Some(0),
                })
            }),
        };
        operands.into_iter().for_each(|operand| self.recycle(operand));
        result
    }

    /// The result by a loop with no branch, if the operator has one and every lane stays in range.
    fn vectorised(&mut self, operator: Operator, a: &Lanes, b: &Lanes) -> Option<Lanes<'a>> {
        use Operator::*;
        let sign = |word: i64| (word as u64 >> 63) as i64;
        let bits = |lanes: &Lanes| match lanes.view() {
            View::Same(word) => word as u64,
            View::Each(words) => all_bits(words),
        };
        let mut register = self.register();
        let out = &mut register[..];
        let fits = match operator {
            Add => zip(a, b, out, |a, b| a + b, excess),
            Subtract => zip(a, b, out, |a, b| a - b, excess),
            Negate => zip(a, b, out, |a, _| -a, excess),
            Abs => zip(a, b, out, |a, _| a.abs(), excess),
            Min => zip(a, b, out, |a, b| b + ((a - b) & ((a - b) >> 63)), |_| 0),
            Max => zip(a, b, out, |a, b| a - ((a - b) & ((a - b) >> 63)), |_| 0),
            Equal => zip(a, b, out, |a, b| sign(((a ^ b) - 1) & !(a ^ b)), |_| 0),
            NotEqual => zip(a, b, out, |a, b| sign((a - b) | (b - a)), |_| 0),
            Less => zip(a, b, out, |a, b| sign(a - b), |_| 0),
            Greater => zip(a, b, out, |a, b| sign(b - a), |_| 0),
            LessOrEqual => zip(a, b, out, |a, b| sign(a - b - 1), |_| 0),
            GreaterOrEqual => zip(a, b, out, |a, b| sign(b - a - 1), |_| 0),
            Not => zip(a, b, out, |a, _| a ^ 1, |_| 0),
            And => zip(a, b, out, |a, b| a & b, |_| 0),
            Or => zip(a, b, out, |a, b| a | b, |_| 0),
            Multiply if (bits(a) | bits(b)) >> 31 == 0 => {
                zip(a, b, out, |a, b| i64::from(a as u32) * i64::from(b as u32), |_| 0)
            }
            Multiply => zip(a, b, out, i64::saturating_mul, excess),
            Divide | Remainder => match *b {
                Lanes::Same(divisor @ 1..0x8000_0000) if bits(a) >> 31 == 0 => {
                    // With 2^shift >= 2^31 * divisor, rounding the reciprocal up adds less than
                    // 1/divisor to a quotient of a dividend below 2^31, so its floor is exact.
                    let shift = 31 + (divisor as u64).next_power_of_two().ilog2();
                    let reciprocal = (1u64 << shift).div_ceil(divisor as u64) as u32;
                    let quotient =
                        move |a: i64| (u64::from(a as u32) * u64::from(reciprocal)) >> shift;
                    let multiple =
                        move |a: i64| u64::from(quotient(a) as u32) * u64::from(divisor as u32);
                    match operator {
                        Divide => zip(a, b, out, |a, _| quotient(a) as i64, |_| 0),
                        _ => zip(a, b, out, |a, _| a - multiple(a) as i64, |_| 0),
                    }
                }
                _ => false,
            },
            _ => false,
        };
        if !fits {
            self.registers.spare.push(register);
            return None;
        }
        Some(Lanes::Register(register))
    }
}

fn all_bits(words: &[i64]) -> u64 {
    words.iter().fold(0, |bits, &word| bits | word as u64)
}

/// Fills `out` with `operation` of each row, and says whether no result has a negative `check`.
#[inline]
fn zip(
    a: &Lanes,
    b: &Lanes,
    out: &mut [i64],
    operation: impl Fn(i64, i64) -> i64,
    check: impl Fn(i64) -> i64,
) -> bool {
    let mut checks = 0;
    let mut set = |lane: &mut i64, a, b| {
        *lane = operation(a, b);
        checks |= check(*lane);
    };
    let lanes = out.iter_mut();
    match (a.view(), b.view()) {
        (View::Each(a), View::Each(b)) => {
            lanes.zip(a).zip(b).for_each(|((lane, &a), &b)| set(lane, a, b))
        }
        (View::Each(a), View::Same(b)) => lanes.zip(a).for_each(|(lane, &a)| set(lane, a, b)),
        (View::Same(a), View::Each(b)) => lanes.zip(b).for_each(|(lane, &b)| set(lane, a, b)),
        (View::Same(_), View::Same(_)) => return false,
    }
    checks >= 0
}
