//! An expression on the rows of a table, and its value on many of them.

use super::batch::{self, Registers, Results};
use super::operator::Operator;
use super::parser::{Names, parse_whole};
use super::program::{Instruction, Program};
use super::types::Type;
use super::{Fault, Number, Token, Tokens};
use crate::engine::{Array, Column, Heading, Kind, Schema, Span, Value};
use crate::{Error, Result};

/// The first row that has no value, and why.
pub(super) type Failure = (usize, Error);

/// An expression typed against a table's columns, such as that of `--add`.
#[derive(Clone, Debug)]
pub(crate) struct Formula {
    /// What a message calls it.
    pub(super) flag: String,
    pub(super) program: Program,
    pub(super) kind: Type,
}

/// What one thread keeps from batch to batch.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    registers: Registers,
    stack: Vec<Option<Number>>,
}

impl Formula {
    /// Reads `NAME=EXPR`, which defines one more column of `schema`.
    pub fn definition(flag: &str, text: &str, schema: &Schema) -> Result<(Heading, Self)> {
        let mut tokens = Tokens::new(text);
        let mut read = || {
            let name = new_name(&mut tokens, schema)?;
            let (program, kind) = parse_whole(&mut tokens, schema, Type::Real)?;
            let heading = Heading::named(name.to_owned().into(), kind.kind());
            Ok((heading, Self { flag: format!("{flag} {name}"), program, kind }))
        };
        read().map_err(|fault: Fault| fault.report(flag, text))
    }

    /// Reads an expression for one more column, which is named by its text.
    pub fn unnamed(flag: &str, text: &str, schema: &Schema) -> Result<(Heading, Self)> {
        let parsed = parse_whole(&mut Tokens::new(text), schema, Type::Real);
        let (program, kind) = parsed.map_err(|fault| fault.report(flag, text))?;
        let heading = Heading::named(text.to_owned().into(), kind.kind());
        Ok((heading, Self { flag: flag.to_owned(), program, kind }))
    }

    pub fn uses(&self, column: usize) -> bool {
        self.program.uses(column)
    }

    /// The rough time for one row of `schema`.
    pub fn seconds(&self, schema: &Schema) -> Span {
        self.program.seconds(schema)
    }

    /// Whether some row may give an error.
    pub fn can_fail(&self) -> bool {
        self.program.instructions.windows(2).any(|pair| {
            matches!(pair[1], Instruction::Apply(operator) if can_fail(operator, Some(&pair[0])))
        })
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
            Some(Number::Word(word)) => Ok(word as u64),
            _ => {
                others.push((row, number.map_or(Ok(Value::Empty), |number| self.field(number))?));
                Ok(0)
            }
        });
        // Until here, each word is a signed one.
        if self.kind == Type::Integer
            && others.is_empty()
            && words.iter().fold(0, |union, word| union | word) as i64 >= 0
        {
            return (Array::Words(words), failure.err());
        }
        let signed = |word: u64| self.exact_field(Number::Word(word as i64));
        let mut values: Vec<Value> = words.into_iter().map(signed).collect();
        others.into_iter().for_each(|(row, value)| values[row] = value);
        (Array::from_values(values), failure.err())
    }

    fn field(&self, number: Number) -> Result<Value> {
        Ok(self.exact_field(if let Number::Real(real) = number { real.settled()? } else { number }))
    }

    /// The type of a field follows from the expression, and never from the row.
    fn exact_field(&self, number: Number) -> Value {
        match self.kind != Type::Integer && number.is_integer() {
            true => Value::Fraction(Box::new(number.into_big().into())),
            false => number.into(),
        }
    }

    /// Fills `results` from machine words, and with `convert` of the exact value where they fail.
    pub(super) fn run<R: Results>(
        &self,
        len: usize,
        columns: &[Column],
        scratch: &mut Scratch,
        results: &mut Vec<R>,
        mut convert: impl FnMut(usize, Option<Number>) -> Result<R>,
    ) -> std::result::Result<(), Failure> {
        results.clear();
        let Scratch { registers, stack } = scratch;
        let mut exactly = |row: usize| {
            let value = self.program.run(stack, |column| Number::of(&columns[column].at(row)));
            value.and_then(|it| convert(row, it)).map_err(|error| (row, error.about(&self.flag)))
        };
        if len == 1 {
            return exactly(0).map(|result| results.push(result));
        }
        for start in (0..len).step_by(batch::ROWS) {
            let rows = start..len.min(start + batch::ROWS);
            for row in batch::run(&self.program, columns, rows, registers, results) {
                results[row] = exactly(row).inspect_err(|_| results.truncate(row))?;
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
pub(super) fn can_fail(operator: Operator, last_operand: Option<&Instruction>) -> bool {
    use Operator::*;
    match operator {
        FloorDivide | Ratio | OverSign | Remainder => {
            !matches!(last_operand, Some(Instruction::Constant(divisor)) if *divisor != 0.into())
        }
        Power | PowerModulo | Raise | RaiseModulo | Isqrt | Ilog2 | Znorder | Josephus => true,
        Log | Exp | Sqrt | Whole | Prime | Fibonacci | Letters | Period => true,
        _ => false,
    }
}

impl Names for Schema {
    fn look_up(&self, name: &str) -> Option<std::result::Result<usize, String>> {
        let column = self.place(name)?;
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
