//! Formulas in `n` that are linear but for rounding, such as `n-1` and `(n+1)/2`.

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

/// A formula `f` with `f(n + run) = f(n) + rise`, and `low <= run * f(n) - rise * n <= high`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Linear {
    pub(super) rise: BigInt,
    /// Positive, and never reduced, since it is the period of the rounding.
    pub(super) run: BigInt,
    pub(super) low: BigInt,
    pub(super) high: BigInt,
}

/// The seats `first, first + stride, ...`, up to `last`.
#[derive(Clone, Debug)]
pub struct SeatRange {
    pub first: Linear,
    pub last: Linear,
    pub stride: BigInt,
}

/// A [`SeatRange`] with small numbers and no rounding. Each end is a factor of `n` and a constant.
pub struct WordRange {
    ends: [[i32; 2]; 2],
    stride: u32,
}

impl WordRange {
    /// The members in `1..=n`.
    #[inline]
    pub fn within(&self, n: u64) -> impl Iterator<Item = u64> {
        let (n, stride) = (i128::from(n), i128::from(self.stride));
        let [first, last] = self.ends.map(|[rise, at_0]| i128::from(rise) * n + i128::from(at_0));
        let mut next = if first > 0 { first } else { (first - 1).rem_euclid(stride) + 1 };
        std::iter::from_fn(move || {
            let seat = next;
            next += stride;
            (seat <= last.min(n)).then_some(seat as u64)
        })
    }
}

impl SeatRange {
    pub fn in_words(&self) -> Option<WordRange> {
        let end = |end: &Linear| {
            let is_exact = end.run.is_one() && end.low == end.high;
            Some([end.rise.to_i32()?, end.low.to_i32()?]).filter(|_| is_exact)
        };
        Some(WordRange {
            ends: [end(&self.first)?, end(&self.last)?],
            stride: self.stride.to_u32()?,
        })
    }

    /// `1..n`.
    pub fn all() -> Self {
        Self { first: Linear::constant(BigInt::one()), last: Linear::size(), stride: BigInt::one() }
    }

    /// Whether it holds no more seats in a large circle than in a small one.
    pub fn is_narrow(&self) -> bool {
        !self.last.minus(&self.first).rise.is_positive()
    }
}

impl Linear {
    pub fn constant(value: BigInt) -> Self {
        Self { rise: BigInt::ZERO, run: BigInt::one(), low: value.clone(), high: value }
    }

    /// `n` itself.
    pub fn size() -> Self {
        Self { rise: BigInt::one(), ..Self::constant(BigInt::ZERO) }
    }

    pub fn as_constant(&self) -> Option<&BigInt> {
        (self.rise.is_zero() && self.run.is_one()).then_some(&self.low)
    }

    pub fn plus(&self, other: &Self) -> Self {
        let sum = |own: &BigInt, others: &BigInt| own * &other.run + others * &self.run;
        Self {
            rise: sum(&self.rise, &other.rise),
            run: &self.run * &other.run,
            low: sum(&self.low, &other.low),
            high: sum(&self.high, &other.high),
        }
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.times(&-BigInt::one()))
    }

    pub fn times(&self, factor: &BigInt) -> Self {
        let mut bounds = [&self.low * factor, &self.high * factor];
        bounds.sort();
        let [low, high] = bounds;
        Self { rise: &self.rise * factor, run: self.run.clone(), low, high }
    }

    /// The quotient by a positive `divisor`, rounded down.
    pub fn over(&self, divisor: &BigInt) -> Self {
        let low = &self.low - &self.run * (divisor - 1u8);
        Self { run: &self.run * divisor, low, ..self.clone() }
    }

    /// The remainder by a positive `divisor`.
    pub fn modulo(&self, divisor: &BigInt) -> Self {
        let run = &self.run * divisor;
        Self { rise: BigInt::ZERO, high: &run * (divisor - 1u8), run, low: BigInt::ZERO }
    }

    /// A size past which the value is always below 0, if there is one.
    pub(super) fn negative_past(&self) -> Option<BigInt> {
        if self.rise.is_negative() {
            return Some((&self.high / -&self.rise).max(BigInt::ZERO));
        }
        (self.rise.is_zero() && self.high.is_negative()).then_some(BigInt::ZERO)
    }
}
