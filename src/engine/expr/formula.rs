//! An expression on the rows of a table, and its value on many of them.

use std::cell::RefCell;
use std::sync::Arc;

use super::batch::{self, Registers, Results};
use super::call::{Call, Made};
use super::operator::Operator;
use super::parser::{Names, parse_whole};
use super::program::{Instruction, Program};
use super::types::Type;
use super::{Fault, Number, Token, Tokens};
use crate::engine::{Array, Column, Derivation, Heading, Kind, Schema, Span, Value};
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
    /// The variables below this one are columns, and the others are `calls`.
    columns: usize,
    calls: Arc<[Call]>,
}

/// What one thread keeps from batch to batch.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub(super) registers: Registers,
    pub(super) stack: Vec<Option<Number>>,
    /// The calls of the formula that ran last.
    made: Vec<Made>,
}

impl Formula {
    /// Reads `NAME=EXPR`, which defines one more column of `schema`.
    pub fn definition(flag: &str, text: &str, schema: &Schema) -> Result<(Heading, Self)> {
        let mut tokens = Tokens::new(text);
        let mut read = || {
            let name = new_name(&mut tokens, schema)?;
            let formula = Self::read(format!("{flag} {name}"), &mut tokens, schema, Type::Real)?;
            let mut heading = Heading::named(name.to_owned().into(), formula.kind.kind());
            heading.set_derivation(Derivation::Added(formula.clone()));
            Ok((heading, formula))
        };
        read().map_err(|fault: Fault| fault.report(flag, text))
    }

    /// Reads an expression for one more column, which is named by its text.
    pub fn unnamed(flag: &str, text: &str, schema: &Schema) -> Result<(Heading, Self)> {
        let formula = Self::read(flag.to_owned(), &mut Tokens::new(text), schema, Type::Real);
        let formula = formula.map_err(|fault| fault.report(flag, text))?;
        Ok((Heading::named(text.to_owned().into(), formula.kind.kind()), formula))
    }

    /// Reads all that is left of `tokens`.
    pub(super) fn read(
        flag: String,
        tokens: &mut Tokens,
        schema: &Schema,
        wanted: Type,
    ) -> std::result::Result<Self, Fault> {
        let scope = Scope { schema, calls: RefCell::default() };
        let (program, kind) = parse_whole(tokens, &scope, wanted)?;
        if asks_if_carried_is_undecided(&program, schema) {
            let problem = "a file does not show which of its empty fields were undecided; for a column of --input, write isempty";
            return Err(Fault::new(tokens.span_since(0), problem));
        }
        let (columns, calls) = (schema.headings.len(), scope.calls.into_inner().into());
        Ok(Self { flag, program, kind, columns, calls })
    }

    pub fn uses(&self, column: usize) -> bool {
        (column < self.columns && self.program.uses(column))
            || self.calls.iter().any(|call| call.uses(column))
    }

    pub fn has_calls(&self) -> bool {
        !self.calls.is_empty()
    }

    /// Each call that `row` made when this last ran, as `survivor(5)`, with its value.
    pub(super) fn calls_on(&self, row: usize, scratch: &Scratch) -> Vec<(String, Value)> {
        let mut calls = Vec::new();
        for made in &scratch.made {
            let call = &self.calls[made.variable - self.columns];
            let call = made.on(row).map(|(n, value)| (call.written(n), value));
            let is_new = call.as_ref().is_some_and(|call| !calls.contains(call));
            calls.extend(call.filter(|_| is_new));
        }
        calls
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
        convert: impl FnMut(usize, Option<Number>) -> Result<R>,
    ) -> std::result::Result<(), Failure> {
        scratch.made.clear();
        if !self.has_calls() {
            return self.run_on_variables(len, columns, scratch, results, convert);
        }
        let (mut len, mut outcome, mut made) = (len, Ok(()), Vec::<Made>::new());
        for instruction in &self.program.instructions {
            if let Instruction::Variable(variable) = *instruction
                && variable >= self.columns
                && made.iter().all(|made| made.variable != variable)
            {
                let (call, known) =
                    (&self.calls[variable - self.columns], self.variables(columns, &made));
                let (next, failure) = call.make((&self.program, variable), len, &known, scratch);
                if let Some((row, error)) = failure {
                    (len, outcome) = (row, Err((row, error.about(&self.flag))));
                }
                made.push(next);
            }
        }
        let variables = self.variables(columns, &made);
        let outcome =
            self.run_on_variables(len, &variables, scratch, results, convert).and(outcome);
        scratch.made = made;
        outcome
    }

    /// A column for each variable, which is empty for a call that is not yet `made`.
    fn variables<'a>(&self, columns: &[Column<'a>], made: &'a [Made]) -> Vec<Column<'a>> {
        let mut variables = columns[..self.columns].to_vec();
        variables.resize(self.columns + self.calls.len(), Column::Same(&Value::Empty));
        made.iter().for_each(|made| variables[made.variable] = made.values.column());
        variables
    }

    fn run_on_variables<R: Results>(
        &self,
        len: usize,
        columns: &[Column],
        Scratch { registers, stack, .. }: &mut Scratch,
        results: &mut Vec<R>,
        mut convert: impl FnMut(usize, Option<Number>) -> Result<R>,
    ) -> std::result::Result<(), Failure> {
        results.clear();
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

fn asks_if_carried_is_undecided(program: &Program, schema: &Schema) -> bool {
    let is_carried = |at: usize| schema.headings.get(at).is_some_and(|it| it.is_carried);
    let leaf =
        |leaf: &Instruction| (matches!(*leaf, Instruction::Variable(at) if is_carried(at)), false);
    let apply = |operator, parts: Vec<(bool, bool)>| {
        let reads = parts.iter().any(|&(reads, _)| reads);
        (reads, parts.iter().any(|&(_, asks)| asks) || (reads && operator == Operator::IsUndecided))
    };
    program.fold(leaf, apply).1
}

/// Sums and products of integers, which fail only on fields of millions of digits, count as safe.
pub(super) fn can_fail(operator: Operator, last_operand: Option<&Instruction>) -> bool {
    use Operator::*;
    match operator {
        FloorDivide | Ratio | OverSign | Remainder => {
            !matches!(last_operand, Some(Instruction::Constant(divisor)) if *divisor != 0.into())
        }
        Power | PowerModulo | Raise | RaiseModulo | Isqrt | Ilog2 | Znorder | Josephus => true,
        Log | Exp | Sqrt | Whole | Prime | Fibonacci | Letters | Period | At => true,
        _ => false,
    }
}

/// The columns of a table, and after them a variable for each call that has been read.
struct Scope<'a> {
    schema: &'a Schema,
    calls: RefCell<Vec<Call>>,
}

impl Names for Scope<'_> {
    fn look_up(&self, name: &str) -> Option<std::result::Result<usize, String>> {
        let column = self.schema.place(name)?;
        Some(match self.kind(column).is_numeric() {
            true => Ok(column),
            false => Err(format!("the column `{name}` is not one number; {}", self.advice())),
        })
    }

    fn kind(&self, variable: usize) -> Kind {
        let headings = &self.schema.headings;
        let of_call = || self.calls.borrow()[variable - headings.len()].kind();
        headings.get(variable).map_or_else(of_call, Heading::kind)
    }

    fn call(&self, column: usize) -> Option<std::result::Result<usize, String>> {
        let mut calls = self.calls.borrow_mut();
        let variable = self.schema.headings.len() + calls.len();
        let call = Call::new(self.schema, column).map_err(|error| error.to_string());
        Some(call.map(|call| calls.push(call)).map(|()| variable))
    }

    fn all(&self) -> Vec<&str> {
        let numbers = self.schema.headings.iter().filter(|heading| heading.kind.is_numeric());
        numbers.map(Heading::name).collect()
    }

    fn callable(&self) -> Vec<&str> {
        self.all().into_iter().filter(|&name| name != "n").collect()
    }

    fn advice(&self) -> String {
        format!("an expression on this table can use {}", self.all().join(", "))
    }
}
