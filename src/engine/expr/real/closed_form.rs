//! Finding that a root, or a formula in logarithms, is a rational number.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use crate::engine::expr::number::{self, Number};
use crate::engine::expr::operator::Operator::{self, *};
use crate::engine::expr::rational;

/// No longer number is built in the search.
const MOST_BITS: f64 = 1e6;

/// All but the first are irrational. Every number here is exact, and a base is positive and not 1.
#[derive(Clone)]
pub(super) enum Form {
    Rational(Number),
    Root {
        base: Number,
        exponent: Number,
    },
    Logarithm {
        factor: Number,
        base: Number,
    },
    /// A logarithm to the base `over`.
    Quotient {
        factor: Number,
        base: Number,
        over: Number,
    },
    Exponential(Number),
}

use Form::*;

impl Form {
    /// `None` is a number of no known form.
    pub fn of(operator: Operator, operands: [Option<Self>; 2]) -> Option<Self> {
        let [a, b] = match (operator, operands) {
            (
                Multiply,
                [Some(Rational(Number::Word(0))), _] | [_, Some(Rational(Number::Word(0)))],
            )
            | (Ratio, [Some(Rational(Number::Word(0))), _]) => return Some(Rational(0.into())),
            (_, [a, b]) => [a?, b?],
        };
        let one = Number::Word(1);
        match (operator, a, b) {
            (Negate, a, _) => Self::of(Multiply, [Some(a), Some(Rational((-1).into()))]),
            (Sqrt, a, _) => {
                Self::of(Raise, [Some(a), exactly(Ratio, &one, &2.into()).map(Rational)])
            }
            (Raise, Rational(base), Rational(exponent)) => power(base, exponent),
            (Raise, Root { base, exponent }, Rational(b)) => {
                power(base, exactly(Multiply, &exponent, &b)?)
            }
            (Raise, Exponential(a), Rational(b)) => Some(exponential(exactly(Multiply, &a, &b)?)),
            (Raise, Rational(Number::Word(1)), _) => Some(Rational(one)),
            (Log, Rational(base), _) => Some(logarithm(one, base)),
            (Log, Root { base, exponent }, _) => Some(logarithm(exponent, base)),
            (Log, Exponential(a), _) => Some(Rational(a)),
            (Exp, Rational(a), _) => Some(exponential(a)),
            (Exp, Logarithm { factor, base }, _) => power(base, factor),
            (_, Rational(a), Rational(b)) => exactly(operator, &a, &b).map(Rational),
            (Add | Subtract, a, Rational(Number::Word(0)))
            | (Add, Rational(Number::Word(0)), a) => Some(a),
            (Multiply | Ratio, Exponential(a), Exponential(b)) => {
                Some(exponential(exactly(if operator == Ratio { Subtract } else { Add }, &a, &b)?))
            }
            (Multiply | Ratio, Logarithm { factor, base }, Rational(by))
            | (Multiply, Rational(by), Logarithm { factor, base }) => {
                Some(logarithm(exactly(operator, &factor, &by)?, base))
            }
            (
                Add | Subtract | Ratio,
                Logarithm { factor: f, base: a },
                Logarithm { factor: g, base: b },
            ) => of_logarithms(operator, [f, a], [g, b]),
            (Raise, Rational(a), Quotient { factor, base, over }) => {
                power(base, exactly(Multiply, &factor, &rational_log(&a, &over)?)?)
            }
            (Multiply | Ratio, Quotient { factor, base, over }, Rational(by))
            | (Multiply, Rational(by), Quotient { factor, base, over }) => {
                Some(Quotient { factor: exactly(operator, &factor, &by)?, base, over })
            }
            (Add | Subtract | Ratio, a, b) => {
                let ((Quotient { over, .. }, _) | (_, Quotient { over, .. })) = (&a, &b) else {
                    return None;
                };
                match of_logarithms(operator, a.times_log(over)?, b.times_log(over)?)? {
                    Logarithm { factor, base } => {
                        of_logarithms(Ratio, [factor, base], [one, over.clone()])
                    }
                    other => Some(other),
                }
            }
            _ => None,
        }
    }

    /// The factor and the base of the logarithm that this times `log a` is.
    fn times_log(&self, a: &Number) -> Option<[Number; 2]> {
        match self {
            Rational(factor) => Some([factor.clone(), a.clone()]),
            Quotient { factor, base, over } => {
                Some([exactly(Multiply, factor, &rational_log(a, over)?)?, base.clone()])
            }
            _ => None,
        }
    }
}

fn exactly(operator: Operator, a: &Number, b: &Number) -> Option<Number> {
    rational::apply(operator, a, b).ok()
}

fn logarithm(factor: Number, base: Number) -> Form {
    if factor == 0.into() || base == 1.into() {
        Rational(0.into())
    } else {
        Logarithm { factor, base }
    }
}

fn exponential(exponent: Number) -> Form {
    if exponent == 0.into() { Rational(1.into()) } else { Exponential(exponent) }
}

fn power(base: Number, exponent: Number) -> Option<Form> {
    let (times, degree) = exponent.exact().into_owned().into_raw();
    let root = |part: &BigInt| {
        // A root of a higher degree than this is between 1 and 2.
        let degree = degree.clone().min(part.bits().into()).to_u32()?;
        Some(part.nth_root(degree)).filter(|root| root.pow(degree) == *part)
    };
    let exact = base.exact().into_owned();
    let Some((above, below)) = root(exact.numer()).zip(root(exact.denom())) else {
        return Some(Root { base, exponent });
    };
    let bits = (above.bits().max(below.bits()) - 1) as f64 * times.magnitude().to_f64()?;
    if bits > MOST_BITS && !times.is_one() {
        return None;
    }
    exactly(Raise, &exactly(Ratio, &above.into(), &below.into())?, &times.into()).map(Rational)
}

/// `operator` on `f log a` and `g log b`.
fn of_logarithms(operator: Operator, [f, a]: [Number; 2], [g, b]: [Number; 2]) -> Option<Form> {
    if let Some(log) = rational_log(&a, &b) {
        let factor = exactly(operator, &exactly(Multiply, &f, &log)?, &g)?;
        return Some(if operator == Ratio { Rational(factor) } else { logarithm(factor, b) });
    }
    let join = match operator {
        Add => Multiply,
        Subtract => Ratio,
        _ => return Some(Quotient { factor: exactly(Ratio, &f, &g)?, base: a, over: b }),
    };
    let common = Number::from(f.exact().denom().lcm(g.exact().denom()));
    let raised = |base, factor: &Number| match power(base, exactly(Multiply, factor, &common)?)? {
        Rational(power) => Some(power),
        _ => None,
    };
    let base = exactly(join, &raised(a, &f)?, &raised(b, &g)?)?;
    Some(logarithm(exactly(Ratio, &1.into(), &common)?, base))
}

/// `log a / log b`, if it is rational.
fn rational_log(a: &Number, b: &Number) -> Option<Number> {
    let [a, b] = [a, b].map(|it| it.exact().into_owned().into_raw());
    let [is_a_small, is_b_small] = [&a, &b].map(|(above, below)| above < below);
    let above_one = |(x, y): (BigInt, BigInt)| if x < y { (y, x) } else { (x, y) };
    let [(a_above, a_below), (b_above, b_below)] = [a, b].map(above_one);
    let log = integer_log(a_above, b_above)?;
    let agrees = match [&a_below, &b_below].map(One::is_one) {
        [false, false] => integer_log(a_below, b_below)? == log,
        [a, b] => a && b,
    };
    agrees
        .then(|| exactly(Multiply, &log, &if is_a_small == is_b_small { 1 } else { -1 }.into()))?
}

/// The same for integers above 1, by Euclid's algorithm on their logarithms.
fn integer_log(a: BigInt, b: BigInt) -> Option<Number> {
    // Each is a^i b^j, and comes with its i and j.
    let (mut large, mut small) = ((a, [1i64, 0]), (b, [0, 1]));
    while !large.0.is_one() {
        if large.0 < small.0 {
            std::mem::swap(&mut large, &mut small);
        }
        let times =
            (number::log10(&large.0) / number::log10(&small.0) * (1.0 - 1e-9)).max(1.0) as i64;
        let (rest, remainder) = large.0.div_rem(&number::power(&small.0, &times.into()).ok()?);
        if !remainder.is_zero() {
            return None;
        }
        large = (rest, [0, 1].map(|at| large.1[at] - times * small.1[at]));
    }
    let [i, j] = large.1;
    exactly(Ratio, &(-j).into(), &i.into())
}
