//! A column as a function of `n`, such as `survivor(n-2)`.
//!
//! In a program, a *call* is its argument, a variable of its own, and the operator `At`. Before the
//! program runs, each such variable is given a column. The instructions that lead up to it show which
//! rows reach the call, and with what argument, so a guard keeps it from being made.

#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::fmt;

use super::Number;
use super::batch;
use super::formula::{Failure, Formula, Scratch};
use super::program::{Instruction, Program};
use crate::engine::{Array, Column, Derivation, Key, Kind, Lookup, Schema, Value};
use crate::{Error, Result};

pub(super) struct Call {
    name: String,
    kind: Kind,
    /// The columns of the calling row whose values the other row has too.
    kept: Vec<usize>,
    lookup: Lookup,
    /// How each column of the other row is found, as far as the one that is called.
    steps: Vec<Step>,
}

enum Step {
    Unread,
    LookedUp,
    Computed(Formula),
}

/// What a call came to on the rows in hand.
#[derive(Debug)]
pub(super) struct Made {
    pub variable: usize,
    /// The rows that reached it with a number, in order.
    rows: Vec<usize>,
    keys: Vec<Key>,
    /// For every row.
    pub values: Array,
}

impl Made {
    /// The argument and the value on `row`, if that made the call.
    pub fn on(&self, row: usize) -> Option<(&Value, Value)> {
        let key = &self.keys[self.rows.binary_search(&row).ok()?];
        Some((key.first(), self.values.column().at(row).into_owned()))
    }
}

impl Call {
    pub fn new(schema: &Schema, column: usize) -> Result<Self> {
        let headings = &schema.headings;
        let name = headings[column].name();
        if name == "n" {
            return Err(Error::bad_input("`n` is no function; write n*(...) for a product"));
        }
        let Some(Derivation::Table(table)) = headings[0].derivation() else {
            return Err(Error::bad_input(format!(
                "`{name}` is no function of n in the rows of a summary"
            )));
        };
        let mut is_read = Vec::from_iter((0..=column).map(|at| at == column));
        let (mut steps, mut names) = (Vec::new(), Vec::new());
        for at in (0..=column).rev() {
            steps.push(match headings[at].derivation() {
                _ if !is_read[at] => Step::Unread,
                Some(Derivation::Added(formula)) => {
                    (0..at).for_each(|earlier| is_read[earlier] |= formula.uses(earlier));
                    Step::Computed(formula.clone())
                }
                _ => {
                    names.push(headings[at].name());
                    Step::LookedUp
                }
            });
        }
        steps.reverse();
        names.reverse();
        Ok(Self {
            name: name.to_owned(),
            kind: headings[column].kind,
            kept: table.kept_columns().filter_map(|name| schema.place(&name)).collect(),
            lookup: table.lookup(&names)?,
            steps,
        })
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn uses(&self, column: usize) -> bool {
        self.kept.contains(&column)
    }

    /// As `survivor(5)`.
    pub fn written(&self, argument: &Value) -> String {
        format!("{}({})", self.name, argument.brief())
    }

    /// Makes the call that is `variable` of `program` on each of `len` rows, or on those before
    /// the first that errs.
    pub fn make(
        &self,
        (program, variable): (&Program, usize),
        len: usize,
        columns: &[Column],
        scratch: &mut Scratch,
    ) -> (Made, Option<Failure>) {
        let (arguments, mut failure) = arguments(program, variable, len, columns, scratch);
        let (rows, keys): (Vec<_>, Vec<_>) = (arguments.into_iter())
            .map(|(row, n)| {
                let kept = self.kept.iter().map(|&at| columns[at].at(row).into_owned());
                (row, Key::new(0, [n].into_iter().chain(kept)))
            })
            .unzip();
        let (found, error) = self.values(&keys);
        if let Some((at, error)) = error {
            failure = Some((rows[at], error.about(self.written(keys[at].first()))));
        }
        // Where there is no call, the value is never read, or its argument makes it empty.
        let mut values = Array::Words(Vec::with_capacity(len));
        let mut found = rows.iter().zip(found.values()).peekable();
        for row in 0..len {
            values.push(found.next_if(|(at, _)| **at == row).map_or(Value::Word(0), |it| it.1));
        }
        drop(found);
        (Made { variable, rows, keys, values }, failure)
    }

    /// The column for each of `keys`, or for those before the first that errs.
    fn values(&self, keys: &[Key]) -> (Array, Option<Failure>) {
        let (looked_up, mut failure) = self.lookup.rows(keys);
        let (mut looked_up, mut row) = (looked_up.into_iter(), Vec::<Option<Array>>::new());
        for step in &self.steps {
            row.push(match step {
                Step::Unread => None,
                Step::LookedUp => looked_up.next(),
                Step::Computed(formula) => {
                    let unread = Column::Same(&Value::Empty);
                    let columns = row.iter().map(|all| all.as_ref().map_or(unread, Array::column));
                    let len = failure.as_ref().map_or(keys.len(), |(at, _)| *at);
                    let (values, earlier) =
                        formula.values(len, &Vec::from_iter(columns), &mut Scratch::default());
                    failure = earlier.or(failure);
                    Some(values)
                }
            });
        }
        (row.pop().flatten().expect("the last step is the column that is called"), failure)
    }
}

impl fmt::Debug for Call {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}(...)", self.name)
    }
}

/// Each row that reaches `variable` with a number as the argument, and that number.
fn arguments(
    program: &Program,
    variable: usize,
    len: usize,
    columns: &[Column],
    Scratch { registers, stack, .. }: &mut Scratch,
) -> (Vec<(usize, Value)>, Option<Failure>) {
    let end = program.instructions.iter().position(|it| *it == Instruction::Variable(variable));
    let end = end.expect("only a call that is in the program is made");
    let [before, through] =
        [end, end + 1].map(|end| Program { instructions: program.instructions[..end].to_vec() });
    let mut exactly = |row: usize| -> Result<Option<Number>> {
        let is_reached = Cell::new(false);
        through.run(stack, |at| {
            is_reached.set(at == variable);
            Number::of(&columns[at].at(row))
        })?;
        Ok(stack.pop().flatten().filter(|n| is_reached.get() && *n != Number::Undecided))
    };
    let (mut words, mut arguments) = (Vec::<Option<i64>>::new(), Vec::with_capacity(len));
    for start in (0..len).step_by(batch::ROWS) {
        let rows = start..len.min(start + batch::ROWS);
        let doubtful = batch::run(&before, columns, rows.clone(), registers, &mut words);
        let mut doubtful = doubtful.into_iter().peekable();
        for row in rows {
            let word = Ok(words[row].map(Number::Word));
            match doubtful.next_if_eq(&row).map_or(word, &mut exactly) {
                Ok(n) => arguments.extend(n.map(|n| (row, n.into()))),
                Err(error) => return (arguments, Some((row, error))),
            }
        }
    }
    (arguments, None)
}
