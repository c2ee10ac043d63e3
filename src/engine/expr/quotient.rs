//! Arithmetic on quotients of integers, rewritten as arithmetic on integers.
//!
//! `p/n > 1.5` is `2*p > 3*n`, and `floor(n/2)` is `n//2`. So no fraction is built, the lanes can run
//! it, and whatever knows the shape of a formula of integers knows this one too.

use super::number::Number;
use super::operator::Operator::{self, *};
use super::program::{Code, Instruction, Program, applied};

/// A denominator is written out once for each use, so nested sums would double at every level.
const LONGEST_CODE: usize = 256;

#[derive(Clone)]
struct Quotient {
    above: Code,
    below: Code,
}

enum Term {
    /// Or a truth.
    Integer(Code),
    Quotient(Quotient),
    /// The square root of this integer.
    Root(Code),
    /// It may be any number.
    Other(Code),
}

impl Program {
    /// The same values, where `is_integer` tells which variables are integers.
    pub(super) fn with_integer_quotients(self, is_integer: impl Fn(usize) -> bool) -> Self {
        if self.instructions.iter().all(Instruction::keeps_integers) {
            return self;
        }
        let leaf = |leaf: &Instruction| match leaf {
            Instruction::Constant(Number::Fraction(exact)) => {
                let [above, below] = [exact.numer(), exact.denom()].map(|it| constant(it.clone()));
                Term::Quotient(Quotient { above, below })
            }
            Instruction::Variable(it) if !is_integer(*it) => Term::Other(vec![leaf.clone()]),
            _ if leaf.keeps_integers() => Term::Integer(vec![leaf.clone()]),
            _ => Term::Other(vec![leaf.clone()]),
        };
        Self::linked(self.fold(leaf, Term::of).into_code())
    }
}

impl Term {
    fn of(operator: Operator, operands: Vec<Self>) -> Self {
        let are_integers = operands.iter().all(|term| matches!(term, Self::Integer(_)));
        let rewritten = || {
            let quotients = operands.iter().map(Self::quotient).collect::<Option<Vec<_>>>()?;
            Self::of_quotients(operator, &quotients)
        };
        if (operator == Ratio || !are_integers)
            && let Some(term) = rewritten()
        {
            return term;
        }
        match (operator, &operands[..]) {
            (Sqrt, [Self::Integer(code)]) => return Self::Root(code.clone()),
            (Floor, [Self::Root(code)]) => return Self::Integer(applied(Isqrt, [code.clone()])),
            _ => {}
        }
        let mut codes = operands.into_iter().map(Self::into_code);
        let code = match operator {
            Floor | Ceil | Whole if are_integers => codes.next().expect("it has one operand"),
            _ => applied(operator, codes),
        };
        if operator.gives_integer(are_integers) { Self::Integer(code) } else { Self::Other(code) }
    }

    fn of_quotients(operator: Operator, operands: &[Quotient]) -> Option<Self> {
        let (above, below) = match (operator, operands) {
            (Floor, [a]) => return Some(Self::Integer(a.floor())),
            (Ceil, [a]) => return Some(Self::Integer(a.ceil())),
            (_, [a, b]) if operator.is_comparison() => {
                return Some(Self::Integer(applied(operator, over_one_denominator(a, b).0)));
            }
            (Negate, [a]) => (applied(Negate, [a.above.clone()]), a.below.clone()),
            (Abs, [a]) => (applied(Abs, [a.above.clone()]), applied(Abs, [a.below.clone()])),
            (Multiply, [a, b]) => (times(&a.above, &b.above), times(&a.below, &b.below)),
            (Ratio, [a, b]) => {
                // The divisor's own denominator moves up, where a 0 would go unseen.
                let b = b.with_positive_denominator();
                (times(&a.above, &b.below), times(&a.below, &b.above))
            }
            (Raise, [a, b]) if is_positive(&b.above) && b.below == constant(1) => {
                let raised = |base: &Code| applied(Power, [base.clone(), b.above.clone()]);
                (raised(&a.above), raised(&a.below))
            }
            (Add | Subtract | Remainder | Min | Max, [a, b]) => {
                let (aboves, below) = over_one_denominator(a, b);
                (applied(operator, aboves), below)
            }
            (If, [truth, a, b]) if is_positive(&a.below) && is_positive(&b.below) => {
                let ([then, otherwise], below) = over_one_denominator(a, b);
                (applied(If, [truth.above.clone(), then, otherwise]), below)
            }
            _ => return None,
        };
        Some(Self::Quotient(Quotient { above, below }))
    }

    fn quotient(&self) -> Option<Quotient> {
        match self {
            Self::Integer(code) if code.len() <= LONGEST_CODE => {
                Some(Quotient { above: code.clone(), below: constant(1) })
            }
            Self::Quotient(it) if it.above.len() + it.below.len() <= LONGEST_CODE => {
                Some(it.clone())
            }
            _ => None,
        }
    }

    fn into_code(self) -> Code {
        match self {
            Self::Integer(code) | Self::Other(code) => code,
            Self::Root(code) => applied(Sqrt, [code]),
            Self::Quotient(Quotient { above, below }) => applied(Ratio, [above, below]),
        }
    }
}

impl Quotient {
    fn floor(&self) -> Code {
        applied(FloorDivide, [self.above.clone(), self.below.clone()])
    }

    fn ceil(&self) -> Code {
        let Self { above, below } = self.with_positive_denominator();
        let raised = applied(Add, [above, applied(Subtract, [below.clone(), constant(1)])]);
        applied(FloorDivide, [raised, below])
    }

    /// Its numerator fails where the denominator is 0.
    fn with_positive_denominator(&self) -> Self {
        if is_positive(&self.below) {
            return self.clone();
        }
        let Self { above, below } = self.clone();
        Self { above: applied(OverSign, [above, below.clone()]), below: applied(Abs, [below]) }
    }
}

/// The numerators of `a` and `b` over one positive denominator, and that denominator.
fn over_one_denominator(a: &Quotient, b: &Quotient) -> ([Code; 2], Code) {
    let [a, b] = [a, b].map(Quotient::with_positive_denominator);
    if a.below == b.below {
        return ([a.above, b.above], a.below);
    }
    ([times(&a.above, &b.below), times(&b.above, &a.below)], times(&a.below, &b.below))
}

fn times(a: &Code, b: &Code) -> Code {
    match [a, b].map(|code| *code == constant(1)) {
        [true, _] => b.clone(),
        [_, true] => a.clone(),
        _ => applied(Multiply, [a.clone(), b.clone()]),
    }
}

fn constant(number: impl Into<Number>) -> Code {
    vec![Instruction::Constant(number.into())]
}

/// Whether it is a constant above 0.
fn is_positive(code: &Code) -> bool {
    matches!(&code[..], [Instruction::Constant(number)] if *number.big() > 0.into())
}
