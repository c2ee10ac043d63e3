//! The rough time that an expression takes on one row.

use super::operator::Operator::{self, *};
use super::program::{Instruction, Program};
use crate::engine::{Kind, Schema, Span};

/// A part of an expression.
struct Part {
    is_integer: bool,
    constant: Option<i64>,
    nanoseconds: Span,
}

impl Program {
    pub(super) fn seconds(&self, schema: &Schema) -> Span {
        let leaf = |leaf: &Instruction| {
            let (is_integer, constant) = match leaf {
                &Instruction::Variable(at) => {
                    (schema.headings.get(at).is_none_or(|it| it.kind == Kind::Number), None)
                }
                Instruction::Constant(number) => (number.is_integer(), number.word()),
                _ => (true, None),
            };
            Part { is_integer, constant, nanoseconds: Span::default() }
        };
        let apply = |operator: Operator, parts: Vec<Part>| {
            let of_integers = parts.iter().all(|part| part.is_integer);
            let is_integer = operator.gives_integer(of_integers);
            let inexact = Span::from(if of_integers && is_integer { 0.0 } else { 150.0 });
            let own = nanoseconds(operator, &parts) + inexact;
            let nanoseconds = parts.iter().enumerate().fold(own, |sum, (at, part)| {
                let may_be_skipped = at > 0 && matches!(operator, And | Or | If);
                sum + if may_be_skipped { part.nanoseconds.or_none() } else { part.nanoseconds }
            });
            Part { is_integer, constant: None, nanoseconds }
        };
        self.fold(leaf, apply).nanoseconds * 1e-9
    }
}

/// On words. Where the time grows with their values, it has no bound.
fn nanoseconds(operator: Operator, operands: &[Part]) -> Span {
    let constant = |at: usize| operands[at].constant;
    match operator {
        FloorDivide | Remainder if constant(1).is_some() => 1.5.into(),
        FloorDivide | Remainder | Isqrt | Ilog2 | Letters => 6.0.into(),
        Power | Raise if constant(0) == Some(-1) || constant(1) == Some(2) => 6.0.into(),
        // The power may outgrow a word.
        Power | Raise if matches!(constant(1), Some(..=16)) => Span::new(6.0, 600.0),
        Gcd | Lcm | IsPrime | Prime => 80.0.into(),
        PowerModulo | RaiseModulo => 150.0.into(),
        Znorder => 1200.0.into(),
        Josephus if matches!(constant(1), Some(..=8)) => 80.0.into(),
        Power | Raise | Josephus | Fibonacci | Period => Span::new(50.0, f64::INFINITY),
        At => Span::new(300.0, f64::INFINITY),
        _ => 0.5.into(),
    }
}
