//! A count such as `2^turn`, reduced modulo the size of the circle without being built.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::number::{self, Number};
use super::operator::Operator::{self, Abs, Add, Fibonacci, If, Multiply, Negate, Power, Subtract};
use super::program::{Instruction, Partial, Program};
use crate::math::arithmetic::power_modulo_word;

/// A shorter number is quicker to build than to reduce.
const LEAST_BITS: f64 = 128.0;

const LOG2_OF_GOLDEN_RATIO: f64 = 0.694_241_913_630_617_3;

/// What is kept of a whole number other than 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reduced {
    pub residue: u64,
    pub is_negative: bool,
    /// Bounds on the binary logarithm of its magnitude, which settle the sign of a difference.
    least: f64,
    most: f64,
}

#[derive(Clone)]
enum Term {
    Exact(Option<Number>),
    Huge(Reduced),
    Unknown,
}

impl Partial for Term {
    fn exact(value: Option<Number>) -> Self {
        Self::Exact(value)
    }

    fn as_exact(&self) -> Option<&Option<Number>> {
        if let Self::Exact(value) = self { Some(value) } else { None }
    }
}

impl Program {
    pub(super) fn may_be_huge(&self) -> bool {
        self.instructions
            .iter()
            .any(|instruction| matches!(instruction, Instruction::Apply(Power | Fibonacci)))
    }

    /// The value modulo `modulus`, if it is huge. Otherwise [`Self::run`] must tell.
    pub(super) fn run_reduced(&self, variables: &[u64], modulus: u64) -> Option<Reduced> {
        let variable = |at: usize| Term::Exact(Some(Number::from_unsigned(variables[at])));
        let apply = |operator, operands: &[Term]| {
            Term::of(operator, operands, modulus).unwrap_or(Term::Unknown)
        };
        if let Term::Huge(value) = self.run_partly(variable, apply)? { Some(value) } else { None }
    }
}

impl Term {
    fn of(operator: Operator, operands: &[Self], modulus: u64) -> Option<Self> {
        let reduced = |term: &Self| term.reduced(modulus);
        let built = match (operator, operands) {
            (Power, [base, exponent]) => {
                reduced(base).zip(exponent.word()).map(|(base, to)| base.power(to, modulus))
            }
            (Fibonacci, [k]) => k.word().map(|k| Reduced::fibonacci(k, modulus)),
            _ => None,
        };
        if let Some(huge) = built.filter(Reduced::is_huge) {
            return Some(Self::Huge(huge));
        }
        let exact: Option<Vec<_>> = operands.iter().map(|it| it.as_exact().cloned()).collect();
        if let Some(numbers) = exact {
            return operator.on_numbers(&numbers).ok().map(Self::Exact);
        }
        let value = match (operator, operands) {
            (If, [Self::Exact(truth), then, otherwise]) => {
                return Some(if *truth == Some(1.into()) { then } else { otherwise }.clone());
            }
            (Add | Subtract, [a, b]) if b.word() == Some(0) => reduced(a)?,
            (Add, [a, b]) if a.word() == Some(0) => reduced(b)?,
            (Negate, [a]) => reduced(a)?.negated(modulus),
            (Abs, [a]) => reduced(a).map(|a| if a.is_negative { a.negated(modulus) } else { a })?,
            (Add, [a, b]) => reduced(a)?.sum(reduced(b)?, modulus)?,
            (Subtract, [a, b]) => reduced(a)?.sum(reduced(b)?.negated(modulus), modulus)?,
            (Multiply, [a, b]) => reduced(a)?.product(reduced(b)?, modulus),
            _ => return None,
        };
        value.is_huge().then_some(Self::Huge(value))
    }

    fn word(&self) -> Option<u64> {
        self.as_exact()?.as_ref()?.word()?.to_u64()
    }

    fn reduced(&self, modulus: u64) -> Option<Reduced> {
        match self {
            Self::Exact(Some(number)) if number.is_integer() => Reduced::of(&number.big(), modulus),
            Self::Huge(value) => Some(*value),
            _ => None,
        }
    }
}

impl Reduced {
    /// Widens the bounds by more than their rounding.
    fn new(residue: u128, modulus: u64, is_negative: bool, [least, most]: [f64; 2]) -> Self {
        let (least, most) = (least * (1.0 - 1e-9) - 1e-9, most * (1.0 + 1e-9) + 1e-9);
        let residue = (residue % u128::from(modulus)) as u64;
        Self { residue, is_negative, least: least.max(0.0), most }
    }

    fn of(number: &BigInt, modulus: u64) -> Option<Self> {
        if number.is_zero() {
            return None;
        }
        let log2 = number::log10(number) / std::f64::consts::LOG10_2;
        let residue = number.mod_floor(&modulus.into()).to_u128()?;
        Some(Self::new(residue, modulus, number.is_negative(), [log2; 2]))
    }

    fn is_huge(&self) -> bool {
        self.least >= LEAST_BITS && self.most.is_finite()
    }

    fn negated(self, modulus: u64) -> Self {
        Self { residue: (modulus - self.residue) % modulus, is_negative: !self.is_negative, ..self }
    }

    /// `None` where the two may nearly cancel.
    fn sum(self, other: Self, modulus: u64) -> Option<Self> {
        let (larger, smaller) =
            if self.least < other.least { (other, self) } else { (self, other) };
        let bounds = match self.is_negative == other.is_negative {
            true => [larger.least, self.most.max(other.most) + 1.0],
            false if larger.least > smaller.most + 1.0 => [larger.least - 1.0, larger.most],
            false => return None,
        };
        let residue = u128::from(self.residue) + u128::from(other.residue);
        Some(Self::new(residue, modulus, larger.is_negative, bounds))
    }

    fn product(self, other: Self, modulus: u64) -> Self {
        let residue = u128::from(self.residue) * u128::from(other.residue);
        let bounds = [self.least + other.least, self.most + other.most];
        Self::new(residue, modulus, self.is_negative != other.is_negative, bounds)
    }

    fn power(self, exponent: u64, modulus: u64) -> Self {
        let residue = power_modulo_word(self.residue, exponent, modulus).into();
        let bounds = [self.least, self.most].map(|log2| log2 * exponent as f64);
        Self::new(residue, modulus, self.is_negative && exponent.is_odd(), bounds)
    }

    /// The bounds hold from `k = 1` on.
    fn fibonacci(k: u64, modulus: u64) -> Self {
        let m = u128::from(modulus);
        // F(2j) = F(j) (2 F(j+1) - F(j)), and F(2j+1) = F(j)^2 + F(j+1)^2.
        let (this, _) = (0..u64::BITS - k.leading_zeros()).rev().fold((0, 1), |(a, b), bit| {
            let (even, odd) = (a * ((2 * b + m - a) % m) % m, (a * a % m + b * b % m) % m);
            if k >> bit & 1 == 1 { (odd, (even + odd) % m) } else { (even, odd) }
        });
        let log2 = k as f64 * LOG2_OF_GOLDEN_RATIO - 5f64.sqrt().log2();
        Self::new(this, modulus, false, [log2 - 0.5, log2 + 0.5])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::expr::CountExpression;

    #[test]
    fn a_reduced_count_has_the_residue_and_sign_of_the_whole_one() {
        for text in [
            "2^turn",
            "(-3)^turn",
            "turn^turn-turn%3",
            "2^turn-3^turn",
            "2^turn-2^(turn-turn%4)",
            "2^turn-2^200",
            "10^60-turn*2^turn",
            "abs(5-2^turn)*(turn-250)",
            "-(2^turn+1)^3+turn%2",
            "turn%2+fibonacci(turn)",
            "fibonacci(turn+1)-fibonacci(turn)*(turn%30)",
            "if(turn%2==0 && turn>9,7^turn,-2^turn)",
        ] {
            let (program, mut reduced) = (CountExpression::parse(text).unwrap().program, 0);
            for (turn, modulus) in (1..400).zip([2, 3, 64, 1001, u64::MAX, 1 << 63, 97].repeat(57))
            {
                let Some(value) = program.run_reduced(&[turn; 6], modulus) else { continue };
                let whole = program.run(&mut Vec::new(), |_| Some(Number::from_unsigned(turn)));
                let whole = whole.unwrap().unwrap().into_big();
                assert!(whole.bits() > 128, "{text} on turn {turn}");
                assert_eq!(
                    (BigInt::from(value.residue), value.is_negative),
                    (whole.mod_floor(&modulus.into()), whole.is_negative()),
                    "{text} on turn {turn}"
                );
                reduced += 1;
            }
            assert!(reduced > 50, "{text}");
        }
    }
}
