//! What the text of a formula shows of how its value changes: that it rises evenly, that it
//! repeats, or that only its first turn stands out.

use num_integer::Integer;

use super::counter::{LEFT, N, TURN};
use super::number::Number;
use super::operator::Operator::{self, *};
use super::program::{Code, Instruction, Program, joined};

/// Each `period` turns later, the value is greater by `rise`.
#[derive(Clone, Copy)]
struct Repeat {
    period: i64,
    rise: i64,
    constant: Option<i64>,
}

impl Program {
    /// Whether it is a sum of multiples of `variables` and a rest, where the factors and the rest
    /// use none of them.
    pub(super) fn is_affine_in(&self, variables: &[usize]) -> bool {
        let leaf = |instruction: &Instruction| {
            Some(matches!(instruction, Instruction::Variable(it) if variables.contains(it)))
        };
        let apply = |operator, varies: &[bool]| match (operator, varies) {
            _ if !varies.contains(&true) => Some(false),
            (Negate | Add | Subtract, _) | (If, [false, ..]) => Some(true),
            (Multiply, [a, b]) if a != b => Some(true),
            _ => None,
        };
        self.try_fold(leaf, apply).is_some()
    }

    /// The same from turn 2 on, less the branches that only turn 1 takes, if it has any.
    pub(super) fn after_first_turn(&self) -> Option<Self> {
        use Instruction::Constant;
        let apply = |operator, mut operands: Vec<Code>| match (operator, &operands[..]) {
            (If, [condition, ..]) if matches!(condition[..], [Constant(_)]) => {
                let taken = if condition[0] == Constant(1.into()) { 1 } else { 2 };
                operands.swap_remove(taken)
            }
            _ => match later_truth(operator, &operands) {
                Some(truth) => vec![Constant(Number::Word(truth.into()))],
                None => joined(operator, operands),
            },
        };
        let kept = self.fold(|leaf| vec![leaf.clone()], apply);
        (kept.len() < self.instructions.len()).then(|| Self::linked(kept))
    }

    /// A number of turns after which the value surely repeats, where each variable gains
    /// `gain(variable)` on a turn.
    pub(super) fn period(&self, gain: impl Fn(usize) -> Option<i64>) -> Option<u64> {
        let leaf = |instruction: &Instruction| match instruction {
            Instruction::Constant(number) if number.is_integer() => {
                Some(Repeat { period: 1, rise: 0, constant: number.word() })
            }
            Instruction::Variable(it) => {
                Some(Repeat { period: 1, rise: gain(*it)?, constant: None })
            }
            _ => None,
        };
        let Repeat { period, rise, .. } = self.try_fold(leaf, repeat)?;
        (rise == 0).then_some(period as u64)
    }
}

/// The outcome of a comparison that is the same on every turn but the first.
fn later_truth(operator: Operator, operands: &[Code]) -> Option<bool> {
    use Instruction::{Constant, Variable};
    let [a, b] = operands else { return None };
    // Two pairs that between them compare in every way that the operands can from turn 2 on.
    let [soon, late] = match (&a[..], &b[..]) {
        ([Variable(TURN)], &[Constant(Number::Word(it @ ..=2))]) => [[2, it, 0], [3, it, 0]],
        (&[Constant(Number::Word(it @ ..=2))], [Variable(TURN)]) => [[it, 2, 0], [it, 3, 0]],
        ([Variable(LEFT)], [Variable(N)]) => [[1, 2, 0]; 2],
        ([Variable(N)], [Variable(LEFT)]) => [[2, 1, 0]; 2],
        _ => return None,
    };
    let truth = operator.is_comparison().then(|| operator.on_words(soon))??;
    (operator.on_words(late) == Some(truth)).then_some(truth == 1)
}

fn repeat(operator: Operator, operands: &[Repeat]) -> Option<Repeat> {
    let lcm = |a: i64, b: &Repeat| (a / a.gcd(&b.period)).checked_mul(b.period);
    let period = operands.iter().try_fold(1, lcm)?;
    let rise_of = |it: &Repeat| it.rise.checked_mul(period / it.period);
    // After so many periods, the rise is a multiple of `modulus`.
    let periods = |it: &Repeat, modulus: i64| Some(modulus / it.rise.checked_abs()?.gcd(&modulus));
    let (periods, rise) = match (operator, operands) {
        // The rules below are those of whole numbers.
        _ if !operator.gives_integer(true) => return None,
        _ if operands.iter().all(|it| it.rise == 0) => (1, 0),
        (Negate, [a]) => (1, a.rise.checked_neg()?),
        (Add, [a, b]) => (1, rise_of(a)?.checked_add(rise_of(b)?)?),
        (Subtract, [a, b]) => (1, rise_of(a)?.checked_sub(rise_of(b)?)?),
        (Multiply, [a, b]) => (1, (a.rise | b.rise).checked_mul(a.constant.or(b.constant)?)?),
        (Remainder, [a, Repeat { constant: Some(by @ 1..), .. }]) => (periods(a, *by)?, 0),
        (FloorDivide, [a, Repeat { constant: Some(by @ 1..), .. }]) => {
            let periods = periods(a, *by)?;
            (periods, a.rise / (by / periods))
        }
        (Power, [Repeat { constant: Some(-1), .. }, b]) => (periods(b, 2)?, 0),
        _ => return None,
    };
    Some(Repeat { period: period.checked_mul(periods)?, rise, constant: None })
}
