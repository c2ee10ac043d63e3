//! A condition on the rows of a table.

use super::batch::{self, Registers};
use super::operator::Operator;
use super::parser::{Names, Type, parse};
use super::program::{Program, Step};
use super::{Fault, Number, Token, Tokens};
use crate::engine::{Column, Kind, Schema, Value};
use crate::{Error, Result};

/// The expression of `--where` or `--assert`, typed against a table's columns.
///
/// It does not hold on a row where it is left undecided by an empty field.
#[derive(Clone, Debug)]
pub(crate) struct Condition {
    flag: String,
    program: Program,
}

/// Buffers that one thread reuses from batch to batch.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    registers: Registers,
    stack: Vec<Option<Number>>,
}

impl Condition {
    pub fn parse(flag: &str, text: &str, schema: &Schema) -> Result<Self> {
        let program = read(text, schema).map_err(|fault| fault.report(flag, text))?;
        Ok(Self { flag: flag.to_owned(), program: program.with_constants_folded() })
    }

    pub fn uses(&self, column: usize) -> bool {
        self.program.uses(column)
    }

    /// Whether a row with another number in `column` is sure to be rejected, and with no error.
    pub fn requires_equal(&self, column: usize, value: u64) -> bool {
        #[derive(Clone, Copy, Default)]
        struct Part {
            requires: bool,
            can_fail: bool,
        }
        let sides = [Step::Variable(column), Step::Constant(Number::from_unsigned(value))];
        let steps = &self.program.steps;
        let mut stack: Vec<Part> = Vec::new();
        for (at, step) in steps.iter().enumerate() {
            let operator = match step {
                Step::Apply(operator) => *operator,
                Step::ShortCircuit { .. } => continue,
                Step::Constant(_) | Step::Variable(_) => {
                    stack.push(Part::default());
                    continue;
                }
            };
            let parts = stack.split_off(stack.len() - operator.arity());
            let requires = match operator {
                Operator::Equal => sides.iter().all(|side| steps[at - 2..at].contains(side)),
                Operator::And => parts[0].requires || (parts[1].requires && !parts[0].can_fail),
                _ => false,
            };
            let can_fail =
                can_fail(operator, &steps[at - 1]) || parts.iter().any(|part| part.can_fail);
            stack.push(Part { requires, can_fail });
        }
        stack[0].requires
    }

    /// Sets `holds` to the truth on each of `len` rows, or on those before the first that errs.
    pub fn evaluate(
        &self,
        len: usize,
        columns: &[Column],
        scratch: &mut Scratch,
        holds: &mut Vec<bool>,
    ) -> std::result::Result<(), (usize, Error)> {
        holds.clear();
        let Scratch { registers, stack } = scratch;
        let mut exactly = |row: usize| {
            let truth = self.program.run(stack, |column| number(&columns[column].at(row)));
            truth
                .map(|truth| truth == Some(Number::Word(1)))
                .map_err(|error| (row, error.about(&self.flag)))
        };
        if len == 1 {
            return exactly(0).map(|truth| holds.push(truth));
        }
        for start in (0..len).step_by(batch::ROWS) {
            let rows = start..len.min(start + batch::ROWS);
            for row in batch::run(&self.program, columns, rows, registers, holds) {
                holds[row] = exactly(row).inspect_err(|_| holds.truncate(row))?;
            }
        }
        Ok(())
    }
}

fn read(text: &str, schema: &Schema) -> std::result::Result<Program, Fault> {
    let mut tokens = Tokens::new(text);
    if tokens.current() == Token::End {
        return Err(tokens.expected("a condition, such as `n > 5`"));
    }
    let (program, result) = parse(&mut tokens, schema)?;
    if tokens.current() != Token::End {
        return Err(tokens.expected("an operator"));
    }
    result.require(Type::Truth)?;
    Ok(program)
}

/// Sums and products, which fail only on fields of millions of digits, count as safe.
fn can_fail(operator: Operator, last_operand: &Step) -> bool {
    use Operator::*;
    match operator {
        Divide | Remainder => {
            !matches!(last_operand, Step::Constant(divisor) if *divisor != 0.into())
        }
        Power | PowerModulo | Isqrt | Ilog2 | Znorder | Josephus => true,
        _ => false,
    }
}

fn number(field: &Value) -> Option<Number> {
    match field {
        Value::Word(word) => Some(Number::from_unsigned(*word)),
        Value::Big(big) => Some(big.clone().into()),
        _ => None,
    }
}

impl Names for Schema {
    fn look_up(&self, name: &str) -> Option<std::result::Result<usize, String>> {
        let column = self.headings.iter().position(|heading| heading.name == name)?;
        Some(match self.headings[column].kind {
            Kind::Number => Ok(column),
            _ => Err(format!("the column `{name}` is not one number; {}", self.advice())),
        })
    }

    fn all(&self) -> Vec<&str> {
        let numbers = self.headings.iter().filter(|heading| heading.kind == Kind::Number);
        numbers.map(|heading| heading.name()).collect()
    }

    fn advice(&self) -> String {
        format!("an expression on this table can use {}", self.all().join(", "))
    }
}
