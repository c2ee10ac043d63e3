//! The type of each part of an expression, which follows from its text and never from a row.

use std::ops::Range;

use super::Fault;
use super::operator::Operator::{self, *};
use crate::engine::Kind;

/// Of two types of number, arithmetic gives the later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Type {
    Integer,
    Fraction,
    Real,
    Truth,
}

impl Type {
    pub fn of(kind: Kind) -> Self {
        match kind {
            Kind::Fraction => Self::Fraction,
            Kind::Double => Self::Real,
            _ => Self::Integer,
        }
    }

    /// The kind of column that holds it.
    pub fn kind(self) -> Kind {
        match self {
            Self::Fraction => Kind::Fraction,
            Self::Real => Kind::Double,
            Self::Integer | Self::Truth => Kind::Number,
        }
    }
}

/// A value that the instructions so far leave on the stack.
pub(super) struct Operand {
    pub kind: Type,
    pub span: Range<usize>,
    /// Where its instructions end.
    pub end: usize,
}

impl Operand {
    /// Fails unless this can serve as a `wanted`. Only a row can tell whether a number is whole.
    pub fn require(&self, wanted: Type) -> Result<(), Fault> {
        let message = match (self.kind, wanted) {
            (Type::Truth, Type::Truth) => return Ok(()),
            (Type::Truth, _) => {
                "this is true or false, where a number is needed; if(CONDITION,1,0) makes one"
            }
            (_, Type::Truth) => {
                "this is a number, where a condition is needed; compare it, as in `n % 2 == 1`"
            }
            (Type::Real, Type::Fraction) => "this may be irrational, where a fraction is needed",
            _ => return Ok(()),
        };
        Err(Fault::new(self.span.clone(), message))
    }
}

pub(super) fn needs_integers(operator: Operator) -> bool {
    matches!(
        operator,
        Gcd | Lcm | IsPrime | Znorder | Josephus | Prime | Fibonacci | Letters | Period
    )
}

/// The type of `operator` on `operands`, and the operators that compute it on their types.
pub(super) fn resolve(
    operator: Operator,
    operands: &[Operand],
) -> Result<(Type, Vec<Operator>), Fault> {
    let operands = match operator {
        If => operands[0].require(Type::Truth).map(|()| &operands[1..])?,
        _ => operands,
    };
    let wanted = match operator {
        And | Or | Not => Type::Truth,
        Equal | NotEqual | IsEmpty | IsUndecided | If => operands[0].kind.max(Type::Real),
        Numerator | Denominator => Type::Fraction,
        _ => Type::Real,
    };
    operands.iter().try_for_each(|operand| operand.require(wanted))?;
    let widest = operands.iter().fold(Type::Integer, |widest, operand| widest.max(operand.kind));
    let kind = match operator {
        _ if operator.is_comparison() => Type::Truth,
        IsPrime | IsEmpty | IsUndecided => Type::Truth,
        _ if needs_integers(operator) => Type::Integer,
        FloorDivide | Isqrt | Ilog2 | Floor | Ceil | Numerator | Denominator => Type::Integer,
        Ratio => widest.max(Type::Fraction),
        Log | Exp | Sqrt => Type::Real,
        Power if operands[1].kind != Type::Integer => Type::Real,
        _ => widest,
    };
    let operators = match (operator, widest) {
        (_, Type::Integer) => vec![operator],
        (Power, _) => vec![Raise],
        (FloorDivide, _) => vec![Ratio, Floor],
        (Isqrt | Ilog2, _) => vec![Floor, operator],
        _ => vec![operator],
    };
    Ok((kind, operators))
}
