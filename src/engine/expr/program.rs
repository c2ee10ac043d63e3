//! A parsed expression, and its exact value on one row.

use num_traits::ToPrimitive;

use super::number::{self, Number};
use super::operator::Operator;
use crate::Result;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Constant(Number),
    Variable(usize),
    Apply(Operator),
    /// Follows the left side of `&&` or `||`. If that side is `deciding`, it is the result, and
    /// the next `skip` steps (the right side and the operator) do not run.
    ShortCircuit {
        deciding: bool,
        skip: usize,
    },
}

/// A well-typed expression, in postfix order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Program {
    pub(super) steps: Vec<Step>,
}

impl Program {
    pub fn constant(number: Number) -> Self {
        Self { steps: vec![Step::Constant(number)] }
    }

    pub fn variable(index: usize) -> Self {
        Self { steps: vec![Step::Variable(index)] }
    }

    pub fn uses(&self, variable: usize) -> bool {
        self.steps.contains(&Step::Variable(variable))
    }

    /// Whether this is like `1-9`, which some other programs read as a range.
    pub fn is_difference_of_constants(&self) -> bool {
        matches!(
            self.steps[..],
            [Step::Constant(_), Step::Constant(_), Step::Apply(Operator::Subtract)]
        )
    }

    /// The exact value, where `None` is empty. `stack` is only there to be reused.
    pub fn run(
        &self,
        stack: &mut Vec<Option<Number>>,
        variable: impl Fn(usize) -> Option<Number>,
    ) -> Result<Option<Number>> {
        match &self.steps[..] {
            [Step::Constant(number)] => return Ok(Some(number.clone())),
            [Step::Variable(index)] => return Ok(variable(*index)),
            _ => stack.clear(),
        }
        let mut steps = self.steps.iter();
        while let Some(step) = steps.next() {
            match *step {
                Step::Constant(ref number) => stack.push(Some(number.clone())),
                Step::Variable(index) => stack.push(variable(index)),
                Step::Apply(operator) => {
                    let below = stack.len() - operator.arity();
                    let result = operator.on_numbers(&stack[below..])?;
                    stack.truncate(below);
                    stack.push(result);
                }
                Step::ShortCircuit { deciding, skip } => {
                    if stack.last() == Some(&Some(Number::Word(deciding.into()))) {
                        steps.nth(skip - 1);
                    }
                }
            }
        }
        Ok(stack.pop().flatten())
    }

    /// Fails at once where arithmetic on large constants is sure to pass the digit limit, as in
    /// `10^9999999 * 10^9999999`, whose factors alone take seconds to build.
    pub fn ensure_size(&self) -> Result<()> {
        let mut stack: Vec<Size> = Vec::new();
        for step in &self.steps {
            let size = match step {
                Step::Constant(number) => Size::Exact(number.clone()),
                Step::Variable(_) => Size::Unknown,
                Step::Apply(operator) => {
                    Size::of(*operator, &stack.split_off(stack.len() - operator.arity()))
                }
                Step::ShortCircuit { .. } => return Ok(()),
            };
            if let Size::Log10(log10) = size {
                number::ensure_size(log10)?;
            }
            stack.push(size);
        }
        Ok(())
    }

    /// Does, once, the arithmetic that no row can change. What fails is left for a row to meet.
    pub fn with_constants_folded(self) -> Self {
        let mut steps: Vec<Step> = Vec::with_capacity(self.steps.len());
        let mut open_circuits = Vec::new();
        for step in self.steps {
            match step {
                Step::ShortCircuit { .. } => open_circuits.push(steps.len()),
                Step::Apply(Operator::And | Operator::Or) => {
                    let end = steps.len();
                    if let Some(at) = open_circuits.pop()
                        && let Step::ShortCircuit { skip, .. } = &mut steps[at]
                    {
                        *skip = end - at;
                    }
                }
                Step::Apply(operator) => {
                    let below = steps.len() - operator.arity();
                    if let Some(result) = folded(operator, &steps[below..]) {
                        steps.truncate(below);
                        steps.push(Step::Constant(result));
                        continue;
                    }
                }
                _ => {}
            }
            steps.push(step);
        }
        Self { steps }
    }
}

fn folded(operator: Operator, operands: &[Step]) -> Option<Number> {
    let constant = |step: &Step| match step {
        Step::Constant(number) => Some(Some(number.clone())),
        _ => None,
    };
    let operands: Vec<_> = operands.iter().map(constant).collect::<Option<_>>()?;
    operator.on_numbers(&operands).ok()?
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
        use Operator::{Add, Divide, Multiply, Power, Subtract};
        let [a, b] = operands else { return Self::Unknown };
        if let (Add | Subtract | Multiply | Divide | Power, Self::Exact(a), Self::Exact(b)) =
            (operator, a, b)
            && let (Some(a), Some(b)) = (a.word(), b.word())
            && let Some(word) = operator.on_words([a, b, 0])
        {
            return Self::Exact(word.into());
        }
        let (Some(left), Some(right)) = (a.log10(), b.log10()) else { return Self::Unknown };
        match (operator, b) {
            (Multiply, _) => Self::Log10(left + right),
            (Power, Self::Exact(exponent)) if left > 0.0 => {
                Self::Log10(left * exponent.big().to_f64().unwrap_or(f64::INFINITY))
            }
            (Power, _) if left > 0.0 => Self::Log10(left * 10f64.powf(right)),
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
