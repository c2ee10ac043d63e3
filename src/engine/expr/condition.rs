//! A condition on the rows of a table.

use super::formula::{Failure, Formula, Scratch, can_fail};
use super::operator::Operator;
use super::program::Instruction;
use super::types::Type;
use super::{Number, Tokens};
use crate::engine::{Column, Schema, Span, Value};
use crate::{Error, Result};

/// The expression of `--where` or `--assert`, typed against a table's columns.
///
/// It does not hold on a row where an empty field leaves it with no value.
#[derive(Clone, Debug)]
pub(crate) struct Condition(Formula);

impl Condition {
    pub fn parse(flag: &str, text: &str, schema: &Schema) -> Result<Self> {
        let formula = Formula::read(flag.to_owned(), &mut Tokens::new(text), schema, Type::Truth);
        formula.map(Self).map_err(|fault| fault.report(flag, text))
    }

    pub fn has_calls(&self) -> bool {
        self.0.has_calls()
    }

    /// Each call that `row` made in the last evaluation, as `survivor(5)`, with its value.
    pub fn calls_on(&self, row: usize, scratch: &Scratch) -> Vec<(String, Value)> {
        self.0.calls_on(row, scratch)
    }

    pub fn uses(&self, column: usize) -> bool {
        self.0.uses(column)
    }

    pub fn seconds(&self, schema: &Schema) -> Span {
        self.0.seconds(schema)
    }

    /// Whether a row with another number in `column` is sure to be rejected, and with no error.
    pub fn requires_equal(&self, column: usize, value: u64) -> bool {
        #[derive(Default)]
        struct Part {
            leaf: Option<Instruction>,
            requires: bool,
            can_fail: bool,
        }
        let sides =
            [Instruction::Variable(column), Instruction::Constant(Number::from_unsigned(value))];
        let leaf = |leaf: &Instruction| Part { leaf: Some(leaf.clone()), ..Part::default() };
        let apply = |operator, parts: Vec<Part>| {
            let has = |side| parts.iter().any(|part| part.leaf.as_ref() == Some(side));
            let requires = match operator {
                Operator::Equal => sides.iter().all(has),
                Operator::And => parts[0].requires || (parts[1].requires && !parts[0].can_fail),
                _ => false,
            };
            let can_fail = can_fail(operator, parts[parts.len() - 1].leaf.as_ref())
                || parts.iter().any(|part| part.can_fail);
            Part { leaf: None, requires, can_fail }
        };
        self.0.program.fold(leaf, apply).requires
    }

    /// Sets `holds` to the truth on each of `len` rows, or on those before the first that errs.
    pub fn evaluate(
        &self,
        len: usize,
        columns: &[Column],
        scratch: &mut Scratch,
        holds: &mut Vec<bool>,
    ) -> std::result::Result<(), Failure> {
        self.0.run(len, columns, scratch, holds, |_, truth| match truth {
            Some(Number::Undecided) => Err(Error::unfinished(
                "this needs a value that is undecided, as the bound of a search ran out or a position is open; guard with !isundecided(...), or raise the bound",
            )),
            _ => Ok(truth == Some(Number::Word(1))),
        })
    }
}
