//! What a formula in `n` is sure to lie between, for every `n` from some size on.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed};

use super::operator::Operator;
use super::program::{Instruction, Program};

/// Lines have this many binary places, and are rounded away from the value that they bound.
const PLACES: u32 = 64;

/// `start + slope * t`, where `t` is how far `n` is past the least size.
#[derive(Clone)]
struct Line {
    start: BigInt,
    slope: BigInt,
}

impl Line {
    fn level(height: &BigInt) -> Self {
        Self { start: height << PLACES, slope: BigInt::ZERO }
    }

    fn map(&self, change: impl Fn(&BigInt) -> BigInt) -> Self {
        Self { start: change(&self.start), slope: change(&self.slope) }
    }

    fn zip(&self, other: &Self, join: impl Fn(&BigInt, &BigInt) -> BigInt) -> Self {
        Self { start: join(&self.start, &other.start), slope: join(&self.slope, &other.slope) }
    }
}

/// A line under a whole number, and one over it, where they are known.
#[derive(Clone, Default)]
pub(crate) struct Bounds {
    low: Option<Line>,
    high: Option<Line>,
    constant: Option<BigInt>,
}

impl Bounds {
    fn constant(number: BigInt) -> Self {
        let line = Some(Line::level(&number));
        Self { low: line.clone(), high: line, constant: Some(number) }
    }

    fn between(low: Option<Line>, high: Option<Line>) -> Self {
        Self { low, high, constant: None }
    }

    /// `n` itself, from `least` on.
    pub fn size(least: &BigUint) -> Self {
        let line =
            Line { start: BigInt::from(least.clone()) << PLACES, slope: BigInt::one() << PLACES };
        Self::between(Some(line.clone()), Some(line))
    }

    /// Whether the value is surely 1 or more at the least size and the `more` after it, or at all.
    pub fn is_positive(&self, more: Option<&BigUint>) -> bool {
        let Some(Line { start, slope }) = &self.low else { return false };
        let ends_above =
            |more: &BigUint| (start + slope * BigInt::from(more.clone())).is_positive();
        start.is_positive() && more.map_or(!slope.is_negative(), ends_above)
    }

    /// The value that is positive just where this one is not.
    pub fn opposite(&self) -> Self {
        Self::constant(BigInt::one()).minus(self)
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    fn plus(&self, other: &Self) -> Self {
        let sum =
            |a: &Option<Line>, b: &Option<Line>| Some(a.as_ref()?.zip(b.as_ref()?, |x, y| x + y));
        Self::between(sum(&self.low, &other.low), sum(&self.high, &other.high))
    }

    fn negated(&self) -> Self {
        let negated = |line: &Option<Line>| line.as_ref().map(|line| line.map(|x| -x));
        Self::between(negated(&self.high), negated(&self.low))
    }

    /// A number that the value is never below, if that is at least `floor`.
    fn least(&self, floor: u8) -> Option<BigInt> {
        let low = self.low.as_ref().filter(|low| !low.slope.is_negative())?;
        let least = Integer::div_ceil(&low.start, &(BigInt::one() << PLACES));
        (least >= BigInt::from(floor)).then_some(least)
    }

    fn times(&self, other: &Self) -> Option<Self> {
        let factor = other.least(0)?;
        let scaled = |line: &Option<Line>| line.as_ref().map(|line| line.map(|x| x * &factor));
        if other.constant.is_some() {
            return Some(Self::between(scaled(&self.low), scaled(&self.high)));
        }
        self.least(0).map(|_| Self::between(scaled(&self.low), None))
    }

    fn over(&self, divisor: &BigInt) -> Self {
        let rounded = self.minus(&Self::constant(divisor - 1u8));
        Self::between(
            rounded.low.map(|line| line.map(|x| x.div_floor(divisor))),
            self.high.as_ref().map(|line| line.map(|x| Integer::div_ceil(x, divisor))),
        )
    }

    fn lesser(&self, other: &Self) -> Self {
        let lows = self.low.as_ref().zip(other.low.as_ref());
        let highs = self.high.iter().chain(&other.high);
        Self::between(
            lows.map(|(a, b)| a.zip(b, |x, y| x.min(y).clone())),
            highs.min_by(|a, b| (&a.slope, &a.start).cmp(&(&b.slope, &b.start))).cloned(),
        )
    }

    fn of(operator: Operator, operands: &[Self]) -> Option<Self> {
        use Operator::*;
        let one = Self::constant(BigInt::one());
        let up_to = |most: &Self| Self::between(one.low.clone(), most.high.clone());
        match (operator, operands) {
            (Negate, [a]) => Some(a.negated()),
            (Add, [a, b]) => Some(a.plus(b)),
            (Subtract, [a, b]) => Some(a.minus(b)),
            (Multiply, [a, b]) if a.constant.is_some() => b.times(a),
            (Multiply, [a, b]) => a.times(b),
            (FloorDivide, [a, b]) => {
                b.constant.as_ref().filter(|b| b.is_positive()).map(|b| a.over(b))
            }
            (Remainder | PowerModulo, [.., m]) => m.least(1).map(|_| up_to(m).minus(&one)),
            // 2^b >= b + 1.
            (Power, [a, b]) if a.constant.is_some() => {
                a.least(2).and(b.least(0)).map(|_| Self::between(b.plus(&one).low, None))
            }
            // a^b >= a * a.
            (Power, [a, b]) if b.least(2).is_some() => a.least(1).and_then(|_| a.times(a)),
            (Min, [a, b]) => Some(a.lesser(b)),
            (Max, [a, b]) => Some(a.negated().lesser(&b.negated()).negated()),
            (Isqrt | Gcd | Josephus, [a, ..]) => a.least(1).map(|_| up_to(a)),
            (Ilog2, [a]) => a.least(2).map(|_| up_to(a)),
            _ => None,
        }
    }
}

impl Program {
    /// What the value lies between, wherever it has one, as its variable runs on from `least`.
    pub fn bounds(&self, least: &BigUint) -> Bounds {
        let leaf = |leaf: &Instruction| match leaf {
            Instruction::Constant(number) if number.is_integer() => {
                Bounds::constant(number.clone().into_big())
            }
            Instruction::Variable(_) => Bounds::size(least),
            _ => Bounds::default(),
        };
        self.fold(leaf, |operator, operands| Bounds::of(operator, &operands).unwrap_or_default())
    }
}
