//! An expression on the rows of a table, and its value on many of them.

use super::batch::{self, Registers, Results};
use super::operator::Operator;
use super::parser::{Names, parse_whole};
use super::program::{Program, Step};
use super::types::Type;
use super::{Fault, Number, Token, Tokens};
use crate::engine::{Array, Column, Heading, Kind, Schema, Value};
use crate::{Error, Result};

/// The first row that has no value, and why.
pub(super) type Failure = (usize, Error);

/// An expression typed against a table's columns, such as that of `--add`.
#[derive(Clone, Debug)]
pub(crate) struct Formula {
    /// What a message calls it.
    pub(super) flag: String,
    pub(super) program: Program,
}

/// What one thread keeps from batch to batch.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    registers: Registers,
    stack: Vec<Option<Number>>,
    /// The first row of the last evaluation on which a `/` dropped a remainder.
    pub first_rounded: Option<usize>,
    /// Spares the search for that row.
    pub ignores_rounding: bool,
}

impl Formula {
    /// Reads `NAME=EXPR`, which defines one more column of `schema`.
    pub fn definition(flag: &str, text: &str, schema: &Schema) -> Result<(Heading, Self)> {
        let mut tokens = Tokens::new(text);
        let mut read = || {
            let name = new_name(&mut tokens, schema)?;
            let (program, kind) = parse_whole(&mut tokens, schema, Type::Double)?;
            let heading = Heading::named(name.to_owned().into(), kind.kind());
            Ok((heading, Self { flag: format!("{flag} {name}"), program }))
        };
        read().map_err(|fault: Fault| fault.report(flag, text))
    }

    pub fn flag(&self) -> &str {
        &self.flag
    }

    pub fn uses(&self, column: usize) -> bool {
        self.program.uses(column)
    }

    /// Whether some row may give an error.
    pub fn can_fail(&self) -> bool {
        let fails = |pair: &[Step]| matches!(pair[1], Step::Apply(operator) if can_fail(operator, &pair[0]));
        self.program.steps.windows(2).any(fails)
    }

    /// The value on each of `len` rows, or on those before the first that errs.
    pub fn values(
        &self,
        len: usize,
        columns: &[Column],
        scratch: &mut Scratch,
    ) -> (Array, Option<Failure>) {
        let (mut words, mut others) = (Vec::<u64>::with_capacity(len), Vec::new());
        let failure = self.run(len, columns, scratch, &mut words, |row, number| match number {
            Some(Number::Word(word)) => word as u64,
            _ => {
                others.push((row, Value::from(number)));
                0
            }
        });
        // Until here, each word is a signed one.
        if others.is_empty() && words.iter().fold(0, |union, word| union | word) as i64 >= 0 {
            return (Array::Words(words), failure.err());
        }
        let signed = |word: u64| Value::from(Number::Word(word as i64));
        let mut values: Vec<Value> = words.into_iter().map(signed).collect();
        others.into_iter().for_each(|(row, value)| values[row] = value);
        (Array::from_values(values), failure.err())
    }

    /// Fills `results` from machine words, and with `convert` of the exact value where they fail.
    pub(super) fn run<R: Results>(
        &self,
        len: usize,
        columns: &[Column],
        scratch: &mut Scratch,
        results: &mut Vec<R>,
        mut convert: impl FnMut(usize, Option<Number>) -> R,
    ) -> std::result::Result<(), Failure> {
        results.clear();
        let Scratch { registers, stack, first_rounded, ignores_rounding } = scratch;
        *first_rounded = None;
        let mut exactly = |row: usize, first_rounded: &mut Option<usize>| {
            let mut has_rounded = false;
            let field = |column: usize| Number::of(&columns[column].at(row));
            let value = self.program.run_noting(stack, field, &mut has_rounded);
            if has_rounded && !*ignores_rounding {
                first_rounded.get_or_insert(row);
            }
            value.map(|value| convert(row, value)).map_err(|error| (row, error.about(&self.flag)))
        };
        if len == 1 {
            return exactly(0, first_rounded).map(|result| results.push(result));
        }
        for start in (0..len).step_by(batch::ROWS) {
            let rows = start..len.min(start + batch::ROWS);
            let doubts_rounding = !*ignores_rounding && first_rounded.is_none();
            for row in batch::run(&self.program, columns, rows, doubts_rounding, registers, results)
            {
                results[row] =
                    exactly(row, first_rounded).inspect_err(|_| results.truncate(row))?;
            }
        }
        Ok(())
    }
}

/// Reads `NAME=`.
fn new_name<'a>(tokens: &mut Tokens<'a>, schema: &Schema) -> std::result::Result<&'a str, Fault> {
    let (token, span) = (tokens.current(), tokens.span());
    tokens.advance();
    let message = match token {
        Token::Name(name) if name.is_ascii() && tokens.take("=") => {
            // Whatever reads a table's header pays no heed to letter case.
            let mut names = schema.headings.iter().map(Heading::name);
            let Some(taken) = names.find(|taken| taken.eq_ignore_ascii_case(name)) else {
                return Ok(name);
            };
            format!("the table has a column `{taken}` already; choose another name")
        }
        _ => "write NAME=EXPR, as in 'gap=n-p', with a name of ASCII letters, digits and `_` that starts with no digit".to_owned(),
    };
    Err(Fault::new(span, message))
}

/// Sums and products of integers, which fail only on fields of millions of digits, count as safe.
pub(super) fn can_fail(operator: Operator, last_operand: &Step) -> bool {
    use Operator::*;
    match operator {
        Divide | FloorDivide | Ratio | Remainder => {
            !matches!(last_operand, Step::Constant(divisor) if divisor.nearest_double() != 0.0)
        }
        Power | PowerModulo | Isqrt | Ilog2 | Znorder | Josephus => true,
        Log | Exp | Sqrt | ToDouble | Prime | Fibonacci | Letters | Period => true,
        _ => false,
    }
}

impl Names for Schema {
    fn look_up(&self, name: &str) -> Option<std::result::Result<usize, String>> {
        let column = self.headings.iter().position(|heading| heading.name == name)?;
        Some(match self.headings[column].kind.is_numeric() {
            true => Ok(column),
            false => Err(format!("the column `{name}` is not one number; {}", self.advice())),
        })
    }

    fn kind(&self, column: usize) -> Kind {
        self.headings[column].kind
    }

    fn all(&self) -> Vec<&str> {
        let numbers = self.headings.iter().filter(|heading| heading.kind.is_numeric());
        numbers.map(Heading::name).collect()
    }

    fn advice(&self) -> String {
        format!("an expression on this table can use {}", self.all().join(", "))
    }
}
