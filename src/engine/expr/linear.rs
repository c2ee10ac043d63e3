//! Telling whether a formula is linear in its variable, but for rounding.

use num_traits::Signed;

use super::operator::Operator;
use super::program::{Instruction, Program};
use crate::math::sizes::Linear;

impl Program {
    /// `None` unless it is made of sums, and of products, quotients and remainders by constants.
    pub fn linear(&self) -> Option<Linear> {
        let leaf = |leaf: &Instruction| match leaf {
            Instruction::Constant(number) => {
                number.is_integer().then(|| Linear::constant(number.clone().into_big()))
            }
            _ => Some(Linear::size()),
        };
        self.try_fold(leaf, apply)
    }
}

fn apply(operator: Operator, operands: &[Linear]) -> Option<Linear> {
    use Operator::*;
    let divisor = |b: &Linear| b.as_constant().filter(|b| b.is_positive()).cloned();
    Some(match (operator, operands) {
        (Negate, [a]) => a.times(&(-1).into()),
        (Add, [a, b]) => a.plus(b),
        (Subtract, [a, b]) => a.minus(b),
        (Multiply, [a, b]) => match a.as_constant() {
            Some(factor) => b.times(factor),
            None => a.times(b.as_constant()?),
        },
        (FloorDivide, [a, b]) => a.over(&divisor(b)?),
        (Remainder, [a, b]) => a.modulo(&divisor(b)?),
        _ => return None,
    })
}
