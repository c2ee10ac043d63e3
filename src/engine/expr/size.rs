//! Refusing a number that has too many digits, before any of it is built.

use num_traits::ToPrimitive;

use super::number::{self, Number};
use super::operator::Operator::{self, *};
use super::program::{Instruction, Program};
use crate::Result;

impl Program {
    /// Fails at once where arithmetic on large constants is sure to pass the digit limit, as in
    /// `10^9999999 * 10^9999999`, whose factors alone take seconds to build.
    pub fn ensure_size(&self) -> Result<()> {
        let leaf = |leaf: &Instruction| match leaf {
            Instruction::Constant(number) if number.is_integer() => Ok(Size::Exact(number.clone())),
            _ => Ok(Size::Unknown),
        };
        let apply = |operator, mut operands: Vec<Result<Size>>| {
            if matches!(operator, If | And | Or) {
                // The others may never run.
                operands.truncate(1);
            }
            let size = Size::of(operator, &operands.into_iter().collect::<Result<Vec<_>>>()?);
            if let Size::Log10(log10) = size {
                number::ensure_size(log10)?;
            }
            Ok(size)
        };
        self.fold(leaf, apply).map(drop)
    }
}

/// What is known of a value without building anything large.
enum Size {
    Exact(Number),
    /// Positive, with about this logarithm.
    Log10(f64),
    Unknown,
}

impl Size {
    fn of(operator: Operator, operands: &[Size]) -> Self {
        let [a, b] = operands else { return Self::Unknown };
        if let (
            Add | Subtract | Multiply | FloorDivide | Ratio | Power | Raise,
            Self::Exact(a),
            Self::Exact(b),
        ) = (operator, a, b)
            && let (Some(a), Some(b)) = (a.word(), b.word())
            && let Some(word) = operator.on_words([a, b, 0])
        {
            return Self::Exact(word.into());
        }
        let (Some(left), Some(right)) = (a.log10(), b.log10()) else { return Self::Unknown };
        match (operator, b) {
            (Multiply, _) => Self::Log10(left + right),
            (Power | Raise, Self::Exact(exponent)) if left > 0.0 => {
                Self::Log10(left * exponent.big().to_f64().unwrap_or(f64::INFINITY))
            }
            (Power | Raise, _) if left > 0.0 => Self::Log10(left * 10f64.powf(right)),
            (Ratio, _) if left > right => Self::Log10(left - right),
            (Add | Subtract, _) if left > right + 20.0 => Self::Log10(left),
            _ => Self::Unknown,
        }
    }

    fn log10(&self) -> Option<f64> {
        match self {
            Self::Exact(number) => (*number.big() > 0.into()).then(|| number::log10(&number.big())),
            Self::Log10(log10) => Some(*log10),
            Self::Unknown => None,
        }
    }
}
