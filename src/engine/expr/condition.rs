//! A condition on the rows of a table.

use super::formula::{Failure, Formula, Scratch, can_fail};
use super::operator::Operator;
use super::parser::parse_whole;
use super::program::Step;
use super::types::Type;
use super::{Number, Tokens};
use crate::Result;
use crate::engine::{Column, Schema};

/// The expression of `--where` or `--assert`, typed against a table's columns.
///
/// It does not hold on a row where it is left undecided by an empty field.
#[derive(Clone, Debug)]
pub(crate) struct Condition(Formula);

impl Condition {
    pub fn parse(flag: &str, text: &str, schema: &Schema) -> Result<Self> {
        let parsed = parse_whole(&mut Tokens::new(text), schema, Type::Truth);
        let (program, _) = parsed.map_err(|fault| fault.report(flag, text))?;
        Ok(Self(Formula { flag: flag.to_owned(), program }))
    }

    pub fn flag(&self) -> &str {
        self.0.flag()
    }

    pub fn uses(&self, column: usize) -> bool {
        self.0.uses(column)
    }

    /// Whether a row with another number in `column` is sure to be rejected, and with no error.
    pub fn requires_equal(&self, column: usize, value: u64) -> bool {
        #[derive(Clone, Copy, Default)]
        struct Part {
            requires: bool,
            can_fail: bool,
        }
        let sides = [Step::Variable(column), Step::Constant(Number::from_unsigned(value))];
        let steps = &self.0.program.steps;
        let mut stack: Vec<Part> = Vec::new();
        for (at, step) in steps.iter().enumerate() {
            let operator = match step {
                Step::Apply(operator) => *operator,
                Step::ShortCircuit { .. } | Step::Branch { .. } => continue,
                Step::Constant(_) | Step::Rounded(_) | Step::Variable(_) => {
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
    ) -> std::result::Result<(), Failure> {
        self.0.run(len, columns, scratch, holds, |_, truth| truth == Some(Number::Word(1)))
    }
}
