//! Real numbers, which carry their error.
//!
//! A [`Real`] is a double with a bound on its error, and the formula that it came from. The double
//! settles nearly every comparison. The rest go to the formula: its closed form may be rational, and
//! otherwise it is computed again with more and more digits. So an answer is true, or it is an error.

mod ball;
mod closed_form;
mod interval;
mod radicals;
mod settle;
#[cfg(test)]
mod tests;
mod text;

use std::cmp::Ordering;
use std::sync::Arc;

use num_integer::Integer;

use self::ball::Ball;
use super::number::{self, Number, require};
use super::operator::Operator::{self, *};
use super::rational;
use crate::Result;
use crate::engine::fraction;

/// A column that uses an earlier one twice doubles its formula, and dropping a formula recurses.
const MOST_OPERATIONS: u32 = 2000;

/// A number that came from a root, a logarithm or an exponential.
#[derive(Clone, Debug)]
pub struct Real {
    ball: Ball,
    /// `None` if the ball is all that is known.
    node: Option<Arc<Node>>,
}

#[derive(Debug)]
struct Node {
    operator: Operator,
    /// The second is 0 where there is only one.
    operands: [Number; 2],
    /// In the whole formula.
    operations: u32,
}

impl Real {
    /// A number of which it is only known that it rounds to `nearest`, give or take `error`.
    pub(crate) fn measured(nearest: f64, error: f64) -> Self {
        Self { ball: Ball::rounded(nearest, error), node: None }
    }

    /// A double, with which arithmetic stays in doubles until something is in doubt.
    pub(super) fn double(middle: f64) -> Self {
        Self { ball: Ball { middle, radius: 0.0 }, node: None }
    }

    /// Its double, and a bound on the error of that.
    pub(crate) fn with_error(&self) -> (f64, f64) {
        (self.ball.middle, self.ball.radius)
    }

    /// About how much memory its formula holds.
    pub(crate) fn bytes(&self) -> usize {
        self.node.as_ref().map_or(0, |node| node.operations as usize * (size_of::<Node>() + 32))
    }

    /// What `apply` makes of each operation, from what `leaf` makes of the numbers with no formula.
    fn fold<'a, T>(
        &'a self,
        leaf: impl Fn(&Number) -> T,
        mut apply: impl FnMut(&'a Node, [T; 2]) -> T,
    ) -> T {
        let Some(root) = self.node.as_deref() else { return leaf(&self.clone().into()) };
        // Each node that has been entered, and how many of its operands have.
        let (mut path, mut values) = (vec![(root, 0)], Vec::new());
        while let Some((node, entered)) = path.pop() {
            if let Some(operand) = node.operands.get(entered) {
                path.push((node, entered + 1));
                match node_of(operand) {
                    Some(inner) => path.push((inner, 0)),
                    None => values.push(leaf(operand)),
                }
            } else {
                let [b, a] = [(); 2].map(|()| values.pop().expect("both operands were entered"));
                values.push(apply(node, [a, b]));
            }
        }
        values.pop().expect("the root has a value")
    }
}

/// Numbers that nothing tells apart, or proves equal, are not equal.
impl PartialEq for Real {
    fn eq(&self, other: &Self) -> bool {
        match (&self.node, &other.node) {
            (None, None) => self.ball == other.ball,
            _ => compare(&self.clone().into(), &other.clone().into()).is_ok_and(Ordering::is_eq),
        }
    }
}

fn node_of(number: &Number) -> Option<&Node> {
    if let Number::Real(real) = number { real.node.as_deref() } else { None }
}

/// Whether the two are one formula of the same numbers.
fn is_same(a: &Number, b: &Number) -> bool {
    let mut pairs = smallvec::SmallVec::<[_; 8]>::from_iter([(a, b)]);
    while let Some((a, b)) = pairs.pop() {
        match (node_of(a), node_of(b)) {
            (Some(a), Some(b)) if a.operator == b.operator => {
                pairs.extend(a.operands.iter().zip(&b.operands));
            }
            _ if a.is_exact() && a == b => {}
            _ => return false,
        }
    }
    true
}

/// The true order of any two numbers.
pub(crate) fn compare(a: &Number, b: &Number) -> Result<Ordering> {
    match (a, b) {
        (Number::Word(a), Number::Word(b)) => Ok(a.cmp(b)),
        _ if a.is_exact() && b.is_exact() => Ok(fraction::compare(&a.exact(), &b.exact())),
        _ => match Ball::of(a).compare(Ball::of(b)) {
            Some(order) => Ok(order),
            None if is_same(a, b) => Ok(Ordering::Equal),
            None => node(Subtract, a, b).sign(),
        },
    }
}

/// The result, where an operand or the result may be no integer.
pub(super) fn apply(operator: Operator, [a, b, c]: [&Number; 3]) -> Result<Number> {
    let of = |operator, a: &Number, b: &Number| apply(operator, [a, b, &0.into()]);
    let sign = |number| compare(number, &0.into());
    let zero = &Number::Word(0);
    match operator {
        _ if operator.is_comparison() => {
            let holds = operator.on_words([compare(a, b)? as i64, 0, 0]);
            Ok(holds.expect("words compare").into())
        }
        Min | Max => Ok(if compare(a, b)?.is_lt() == (operator == Min) { a } else { b }.clone()),
        Abs if sign(a)?.is_lt() => of(Negate, a, zero),
        Abs => Ok(a.clone()),
        Ceil => of(Negate, &of(Floor, &of(Negate, a, zero)?, zero)?, zero),
        Whole => whole(a)?.ok_or_else(|| number::not_whole(a)),
        PowerModulo | RaiseModulo => match whole(b)? {
            Some(b) if a.is_integer() && c.is_integer() && sign(&b)?.is_ge() => {
                let operands = [a.clone(), b, c.clone()].map(Some);
                Ok(PowerModulo.on_numbers(&operands)?.expect("no operand is empty"))
            }
            _ => of(Remainder, &of(Raise, a, b)?, c),
        },
        Log => {
            require(sign(a)?.is_gt(), "log needs a number above 0")?;
            applied(Log, a, zero)
        }
        Sqrt => match sign(a)? {
            Ordering::Equal => Ok(0.into()),
            sign => require(sign.is_gt(), "sqrt needs a number of at least 0")
                .and(applied(Sqrt, a, zero)),
        },
        Exp => applied(Exp, a, zero),
        Raise if !(a.is_exact() && b.is_integer()) => match sign(a)? {
            Ordering::Greater => applied(Raise, a, b),
            Ordering::Equal => of(Raise, zero, &(sign(b)? as i64).into()),
            Ordering::Less => {
                let b = whole(b)?;
                require(b.is_some(), "a power of a negative number needs a whole exponent")?;
                let b = b.unwrap_or(Number::Word(0));
                let power = of(Raise, &of(Negate, a, zero)?, &b)?;
                if b.big().is_odd() { of(Negate, &power, zero) } else { Ok(power) }
            }
        },
        _ if a.is_exact() && b.is_exact() => rational::apply(operator, a, b),
        Floor => match a {
            Number::Real(real) => Ok(real.floor()?.0),
            _ => unreachable!("an exact number has been dealt with"),
        },
        Remainder => {
            let modulus = of(Abs, b, zero)?;
            let times = of(Floor, &of(Ratio, a, &modulus)?, zero)?;
            of(Subtract, a, &of(Multiply, &times, &modulus)?)
        }
        Ratio if sign(b)?.is_eq() => Err(crate::Error::bad_input("division by zero")),
        Multiply | Ratio if a == zero || b == zero => Ok(0.into()),
        Subtract | Ratio if Ball::of(a) == Ball::of(b) && is_same(a, b) => {
            Ok(i64::from(operator == Ratio).into())
        }
        _ => applied(operator, a, b),
    }
}

/// The number as an integer, if it is one.
fn whole(number: &Number) -> Result<Option<Number>> {
    Ok(match number {
        Number::Real(real) => Some(real.floor()?).filter(|floor| floor.1).map(|floor| floor.0),
        _ => number.is_integer().then(|| number.clone()),
    })
}

fn applied(operator: Operator, a: &Number, b: &Number) -> Result<Number> {
    let real = node(operator, a, b);
    require(
        real.node.as_ref().is_some_and(|node| node.operations <= MOST_OPERATIONS),
        "a real number may take up to 2000 operations, with those of the columns that it uses",
    )?;
    Ok(real.into())
}

fn node(operator: Operator, a: &Number, b: &Number) -> Real {
    let earlier: u32 = [a, b].into_iter().filter_map(node_of).map(|node| node.operations).sum();
    let node = Node { operator, operands: [a.clone(), b.clone()], operations: earlier + 1 };
    Real { ball: Ball::apply(operator, [a, b]), node: Some(Arc::new(node)) }
}
