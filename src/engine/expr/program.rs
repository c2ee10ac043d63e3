//! A parsed expression, and its exact value on one row.

use smallvec::SmallVec;

use super::number::Number;
use super::operator::Operator;
use crate::Result;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Instruction {
    Constant(Number),
    Variable(usize),
    Apply(Operator),
    /// Follows the left side of `&&` or `||`. If that side is `deciding`, it is the result, and
    /// the next `skip` instructions (the right side and the operator) do not run.
    ShortCircuit {
        deciding: bool,
        skip: usize,
    },
    /// Comes before each branch of an `if`. Where that branch is not taken, its `skip` instructions do not
    /// run, and a value that is never read stands for it.
    Branch {
        is_then: bool,
        skip: usize,
    },
}

impl Instruction {
    /// Whether its value is an integer, if those of its operands and of all variables are.
    pub fn keeps_integers(&self) -> bool {
        match self {
            Self::Constant(number) => number.is_integer(),
            Self::Apply(operator) => operator.gives_integer(true),
            _ => true,
        }
    }
}

/// A part of a program, whose `skip`s are not yet set.
pub(super) type Code = Vec<Instruction>;

/// A well-typed expression, in postfix order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Program {
    pub(super) instructions: Vec<Instruction>,
}

/// What is known of a value: all of it, or only some property.
pub(super) trait Partial {
    /// `None` is the empty value.
    fn exact(value: Option<Number>) -> Self;

    fn as_exact(&self) -> Option<&Option<Number>>;
}

impl Program {
    /// Sets the `skip` of every instruction that has one.
    pub(super) fn linked(mut instructions: Vec<Instruction>) -> Self {
        let mut open = Vec::new();
        for end in 0..instructions.len() {
            if let Instruction::Branch { is_then: false, .. }
            | Instruction::Apply(Operator::And | Operator::Or | Operator::If) = instructions[end]
                && let Some(start) = open.pop()
            {
                match &mut instructions[start] {
                    Instruction::ShortCircuit { skip, .. } => *skip = end - start,
                    Instruction::Branch { skip, .. } => *skip = end - start - 1,
                    _ => unreachable!("only those two are opened"),
                }
            }
            if let Instruction::ShortCircuit { .. } | Instruction::Branch { .. } = instructions[end]
            {
                open.push(end);
            }
        }
        Self { instructions }
    }

    pub fn constant(number: Number) -> Self {
        Self { instructions: vec![Instruction::Constant(number)] }
    }

    pub fn variable(index: usize) -> Self {
        Self { instructions: vec![Instruction::Variable(index)] }
    }

    /// Whether its value is sure to be an integer, where those of its variables are.
    pub fn is_integer(&self) -> bool {
        let apply =
            |operator: Operator, are: Vec<bool>| operator.gives_integer(!are.contains(&false));
        self.fold(Instruction::keeps_integers, apply)
    }

    /// The same, rounded down.
    pub fn floor(self) -> Self {
        self.made_integer(Operator::Floor)
    }

    /// The same, rounded up.
    pub fn ceil(self) -> Self {
        self.made_integer(Operator::Ceil)
    }

    /// The same, but it fails where the value is not whole.
    pub fn whole(self) -> Self {
        self.made_integer(Operator::Whole)
    }

    fn made_integer(mut self, operator: Operator) -> Self {
        if !self.is_integer() {
            self.instructions.push(Instruction::Apply(operator));
        }
        self
    }

    /// What `apply` makes of each operator, from what `leaf` makes of constants and variables.
    /// Both sides of every condition are looked at.
    pub(super) fn fold<T>(
        &self,
        leaf: impl Fn(&Instruction) -> T,
        apply: impl Fn(Operator, Vec<T>) -> T,
    ) -> T {
        let mut stack = Vec::new();
        for instruction in &self.instructions {
            let value = match *instruction {
                Instruction::Branch { .. } | Instruction::ShortCircuit { .. } => continue,
                Instruction::Apply(operator) => {
                    apply(operator, stack.split_off(stack.len() - operator.arity()))
                }
                _ => leaf(instruction),
            };
            stack.push(value);
        }
        stack.pop().expect("the parser balances the stack")
    }

    /// [`Self::fold`], which gives up if any part does.
    pub(super) fn try_fold<T>(
        &self,
        leaf: impl Fn(&Instruction) -> Option<T>,
        apply: impl Fn(Operator, &[T]) -> Option<T>,
    ) -> Option<T> {
        self.fold(leaf, |operator, operands| {
            apply(operator, &operands.into_iter().collect::<Option<Vec<_>>>()?)
        })
    }

    pub fn uses(&self, variable: usize) -> bool {
        self.instructions.contains(&Instruction::Variable(variable))
    }

    /// The same, with `value` in place of `variable`.
    pub fn with_value(&self, variable: usize, value: &Number) -> Self {
        let mut program = self.clone();
        for instruction in program
            .instructions
            .iter_mut()
            .filter(|instruction| **instruction == Instruction::Variable(variable))
        {
            *instruction = Instruction::Constant(value.clone());
        }
        program.with_constants_folded()
    }

    /// Whether this is like `1-9`, which some other programs read as a range.
    pub fn is_difference_of_constants(&self) -> bool {
        matches!(
            self.instructions[..],
            [
                Instruction::Constant(_),
                Instruction::Constant(_),
                Instruction::Apply(Operator::Subtract)
            ]
        )
    }

    /// The exact value, where `None` is empty. `stack` is only there to be reused.
    pub fn run(
        &self,
        stack: &mut Vec<Option<Number>>,
        variable: impl Fn(usize) -> Option<Number>,
    ) -> Result<Option<Number>> {
        match &self.instructions[..] {
            [Instruction::Constant(number)] => return Ok(Some(number.clone())),
            [Instruction::Variable(index)] => return Ok(variable(*index)),
            _ => stack.clear(),
        }
        let mut instructions = self.instructions.iter();
        while let Some(instruction) = instructions.next() {
            match *instruction {
                Instruction::Constant(ref number) => stack.push(Some(number.clone())),
                Instruction::Branch { is_then, skip } => {
                    let condition = &stack[stack.len() - if is_then { 1 } else { 2 }];
                    let is_taken = (*condition == Some(Number::Word(1))) == is_then;
                    if !is_taken || *condition == Some(Number::Undecided) {
                        instructions.nth(skip - 1);
                        stack.push(None);
                    }
                }
                Instruction::Variable(index) => stack.push(variable(index)),
                Instruction::Apply(operator) => {
                    let below = stack.len() - operator.arity();
                    let result = operator.on_numbers(&stack[below..])?;
                    stack.truncate(below);
                    stack.push(result);
                }
                Instruction::ShortCircuit { deciding, skip } => {
                    if stack.last() == Some(&Some(Number::Word(deciding.into()))) {
                        instructions.nth(skip - 1);
                    }
                }
            }
        }
        Ok(stack.pop().flatten())
    }

    /// The value, if every instruction on the way to it gives a word. Otherwise [`Self::run`] must tell.
    pub fn run_in_words(&self, variables: &[u64]) -> Option<i64> {
        let mut stack = SmallVec::<[i64; 16]>::new();
        let mut instructions = self.instructions.iter();
        while let Some(instruction) = instructions.next() {
            let word = match *instruction {
                Instruction::Constant(ref number) => number.word()?,
                Instruction::Variable(index) => variables[index].try_into().ok()?,
                Instruction::Apply(operator) => {
                    let mut operands = [0; 3];
                    for operand in operands[..operator.arity()].iter_mut().rev() {
                        *operand = stack.pop()?;
                    }
                    operator.on_words(operands)?
                }
                Instruction::Branch { is_then, skip } => {
                    if (stack[stack.len() - if is_then { 1 } else { 2 }] == 1) == is_then {
                        continue;
                    }
                    instructions.nth(skip - 1);
                    0
                }
                Instruction::ShortCircuit { deciding, skip } => {
                    if stack.last() == Some(&deciding.into()) {
                        instructions.nth(skip - 1);
                    }
                    continue;
                }
            };
            stack.push(word);
        }
        stack.pop()
    }

    /// [`Self::run`] on values that are known in part. A condition that is not known has both of
    /// its sides run.
    pub(super) fn run_partly<T: Partial>(
        &self,
        variable: impl Fn(usize) -> T,
        apply: impl Fn(Operator, &[T]) -> T,
    ) -> Option<T> {
        let (mut stack, mut instructions) = (Vec::<T>::new(), self.instructions.iter());
        while let Some(instruction) = instructions.next() {
            match *instruction {
                Instruction::Constant(ref number) => {
                    stack.push(T::exact(Some(number.clone())));
                }
                Instruction::Variable(index) => stack.push(variable(index)),
                Instruction::Apply(operator) => {
                    let below = stack.len() - operator.arity();
                    let result = apply(operator, &stack[below..]);
                    stack.truncate(below);
                    stack.push(result);
                }
                Instruction::Branch { is_then, skip } => {
                    let condition = stack[stack.len() - if is_then { 1 } else { 2 }].as_exact();
                    if condition.is_some_and(|truth| (*truth == Some(1.into())) != is_then) {
                        instructions.nth(skip - 1);
                        stack.push(T::exact(None));
                    }
                }
                Instruction::ShortCircuit { deciding, skip } => {
                    if stack.last()?.as_exact() == Some(&Some(Number::Word(deciding.into()))) {
                        instructions.nth(skip - 1);
                    }
                }
            }
        }
        stack.pop()
    }

    /// The form in which a formula of integer variables runs many times.
    pub fn with_constants_folded(self) -> Self {
        self.simplified(|_| true)
    }

    /// Does, once, the arithmetic that no row can change, and rewrites quotients of integers. What
    /// fails is left for a row to meet.
    pub(super) fn simplified(self, is_integer: impl Fn(usize) -> bool) -> Self {
        let mut code = Code::with_capacity(self.instructions.len());
        self.instructions.into_iter().for_each(|instruction| push_folding(&mut code, instruction));
        Self::linked(code).with_integer_quotients(is_integer)
    }
}

/// The code of `operator` on `operands`, or its value if they are constants.
pub(super) fn applied(operator: Operator, operands: impl IntoIterator<Item = Code>) -> Code {
    let mut code = joined(operator, operands);
    let last = code.pop().expect("it ends with the operator");
    push_folding(&mut code, last);
    code
}

/// The code of `operator` on `operands`.
pub(super) fn joined(operator: Operator, operands: impl IntoIterator<Item = Code>) -> Code {
    let mut operands = operands.into_iter();
    let mut code = operands.next().unwrap_or_default();
    for (place, operand) in operands.enumerate() {
        code.extend(match operator {
            Operator::If => Some(Instruction::Branch { is_then: place == 0, skip: 0 }),
            Operator::And | Operator::Or => {
                Some(Instruction::ShortCircuit { deciding: operator == Operator::Or, skip: 0 })
            }
            _ => None,
        });
        code.extend(operand);
    }
    code.push(Instruction::Apply(operator));
    code
}

/// Appends `instruction`, or puts its value in place of its operands if they are constants.
fn push_folding(code: &mut Code, instruction: Instruction) {
    let constant = |instruction: &Instruction| match instruction {
        Instruction::Constant(number) => Some(Some(number.clone())),
        _ => None,
    };
    if let Instruction::Apply(operator) = instruction
        && let below = code.len() - operator.arity()
        && let Some(operands) = code[below..].iter().map(constant).collect::<Option<Vec<_>>>()
        && let Ok(Some(result)) = operator.on_numbers(&operands)
    {
        code.truncate(below);
        code.push(Instruction::Constant(result));
    } else {
        code.push(instruction);
    }
}
