//! One small integer for each row, and the loops without branches that combine them.
//!
//! A lane keeps one bit spare. So a sum or a difference cannot overflow, and a comparison is the
//! sign bit of a difference: loops that vectorise on any processor.

use std::fmt::Debug;

use num_traits::{AsPrimitive, PrimInt, SaturatingMul, Signed, WrappingAdd};

use super::operator::Operator;
use super::sequences::letters_of_word;

pub(super) trait Lane:
    PrimInt + Signed + WrappingAdd + SaturatingMul + AsPrimitive<i64> + Default + Debug
{
    const BITS: u32;

    fn truncate(word: i64) -> Self;

    /// `word`, if it leaves a bit spare.
    fn fit(word: i64) -> Option<Self> {
        let bound = 1 << (Self::BITS - 2);
        (-bound..bound).contains(&word).then(|| Self::truncate(word))
    }

    /// Negative unless a bit is spare.
    fn excess(self) -> Self {
        self.wrapping_add(&(Self::one() << (Self::BITS as usize - 2)))
    }

    fn sign_bit(self) -> Self {
        self.unsigned_shr(Self::BITS - 1)
    }
}

impl Lane for i32 {
    const BITS: u32 = 32;

    fn truncate(word: i64) -> Self {
        word as i32
    }
}

impl Lane for i64 {
    const BITS: u32 = 64;

    fn truncate(word: i64) -> Self {
        word
    }
}

pub(super) enum Lanes<L> {
    Same(L),
    Each(Vec<L>),
}

impl<L: Lane> Lanes<L> {
    #[inline]
    pub fn at(&self, row: usize) -> i64 {
        match self {
            Self::Same(lane) => lane.as_(),
            Self::Each(lanes) => lanes[row].as_(),
        }
    }

    fn are_positive(&self) -> bool {
        match self {
            Self::Same(lane) => lane.is_positive(),
            Self::Each(lanes) => !lanes
                .iter()
                .fold(L::zero(), |union, &lane| union | (lane - L::one()))
                .is_negative(),
        }
    }

    /// The length of the longest lane. A negative one has every bit.
    fn bits(&self) -> u32 {
        let union = match self {
            Self::Same(lane) => *lane,
            Self::Each(lanes) => lanes.iter().fold(L::zero(), |union, &lane| union | lane),
        };
        L::BITS - union.leading_zeros()
    }
}

/// Copies `words` to `out`, and says whether they all fit.
pub(super) fn load<L: Lane>(words: &[u64], out: &mut [L]) -> bool {
    let mut union = 0;
    for (lane, &word) in out.iter_mut().zip(words) {
        *lane = L::truncate(word as i64);
        union |= word;
    }
    union >> (L::BITS - 2) == 0
}

/// Fills `out` with the results. False if the operator has no such loop, or a result does not fit.
pub(super) fn apply<L: Lane>(operator: Operator, [a, b, c]: &[Lanes<L>; 3], out: &mut [L]) -> bool {
    use Operator::*;
    let (one, fits) = (L::one(), |_| L::zero());
    let if_negative = |lane: L| lane & lane.signed_shr(L::BITS - 1);
    match operator {
        Add => zip(a, b, out, |a, b| a + b, L::excess),
        Subtract => zip(a, b, out, |a, b| a - b, L::excess),
        Negate => zip(a, b, out, |a, _| -a, L::excess),
        Abs => zip(a, b, out, |a, _| a.abs(), L::excess),
        OverSign if b.are_positive() => zip(a, b, out, |a, _| a, fits),
        Whole => zip(a, b, out, |a, _| a, fits),
        At => zip(a, b, out, |_, b| b, fits),
        Min => zip(a, b, out, |a, b| b + if_negative(a - b), fits),
        Max => zip(a, b, out, |a, b| a - if_negative(a - b), fits),
        Equal => zip(a, b, out, |a, b| L::truncate((a == b).into()), fits),
        NotEqual => zip(a, b, out, |a, b| ((a - b) | (b - a)).sign_bit(), fits),
        Less => zip(a, b, out, |a, b| (a - b).sign_bit(), fits),
        Greater => zip(a, b, out, |a, b| (b - a).sign_bit(), fits),
        LessOrEqual => zip(a, b, out, |a, b| (a - b - one).sign_bit(), fits),
        GreaterOrEqual => zip(a, b, out, |a, b| (b - a - one).sign_bit(), fits),
        Not => zip(a, b, out, |a, _| a ^ one, fits),
        And => zip(a, b, out, |a, b| a & b, fits),
        Or => zip(a, b, out, |a, b| a | b, fits),
        If => {
            select(a, b, c, out);
            true
        }
        Multiply if a.bits() + b.bits() <= L::BITS - 2 => zip(a, b, out, |a, b| a * b, fits),
        Multiply => zip(a, b, out, |a, b| a.saturating_mul(&b), L::excess),
        FloorDivide | Remainder => match *b {
            Lanes::Same(divisor) if divisor > L::zero() && a.bits().max(b.bits()) <= 31 => {
                let quotient = quotient_by(divisor);
                match operator {
                    Remainder => zip(a, b, out, |a, b| a - quotient(a) * b, fits),
                    _ => zip(a, b, out, |a, _| quotient(a), fits),
                }
            }
            _ => false,
        },
        Power if matches!(*a, Lanes::Same(base) if base == -one) => {
            zip(a, b, out, |_, b| one - ((b & one) << 1), fits)
        }
        Letters if a.bits() < L::BITS => {
            zip(a, b, out, |a, _| L::truncate(letters_of_word(a.as_() as u64) as i64), fits)
        }
        _ => false,
    }
}

fn select<L: Lane>(condition: &Lanes<L>, then: &Lanes<L>, otherwise: &Lanes<L>, out: &mut [L]) {
    out.fill(L::zero());
    for (branch, not_taken) in [(then, L::zero()), (otherwise, L::one())] {
        update(condition, branch, out, |lane, truth, value| lane | value & -(truth ^ not_taken));
    }
}

/// Replaces each lane of `out` with `change` of it and of that row in `a` and `b`.
#[inline]
fn update<L: Lane>(
    a: &Lanes<L>,
    b: &Lanes<L>,
    out: &mut [L],
    mut change: impl FnMut(L, L, L) -> L,
) {
    let mut set = |lane: &mut L, a, b| *lane = change(*lane, a, b);
    let lanes = out.iter_mut();
    match (a, b) {
        (Lanes::Each(a), Lanes::Each(b)) => {
            lanes.zip(a).zip(b).for_each(|((lane, &a), &b)| set(lane, a, b))
        }
        (Lanes::Each(a), &Lanes::Same(b)) => lanes.zip(a).for_each(|(lane, &a)| set(lane, a, b)),
        (&Lanes::Same(a), Lanes::Each(b)) => lanes.zip(b).for_each(|(lane, &b)| set(lane, a, b)),
        (&Lanes::Same(a), &Lanes::Same(b)) => lanes.for_each(|lane| set(lane, a, b)),
    }
}

/// Division by multiplication, for a dividend in `0..2^31` and a divisor in `1..2^31`.
fn quotient_by<L: Lane>(divisor: L) -> impl Fn(L) -> L {
    // With 2^shift >= 2^31 * divisor, rounding the reciprocal up adds less than 1/divisor to the
    // quotient, so its floor is exact.
    let divisor = divisor.as_() as u64;
    let shift = 31 + divisor.next_power_of_two().ilog2();
    let reciprocal = (1u64 << shift).div_ceil(divisor) as u32;
    move |a| L::truncate(((u64::from(a.as_() as u32) * u64::from(reciprocal)) >> shift) as i64)
}

/// Fills `out` with `operation` of each row, and says whether no result has a negative `check`.
#[inline]
fn zip<L: Lane>(
    a: &Lanes<L>,
    b: &Lanes<L>,
    out: &mut [L],
    operation: impl Fn(L, L) -> L,
    check: impl Fn(L) -> L,
) -> bool {
    let mut checks = L::zero();
    update(a, b, out, |_, a, b| {
        let lane = operation(a, b);
        checks = checks | check(lane);
        lane
    });
    !checks.is_negative()
}
