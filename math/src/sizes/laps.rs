//! From lap to lap, to the next sizes at which the survivor may be one of the seats wanted.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use super::SeatRange;
use crate::limits::rough;
use crate::survivor::cost::ln_ratio;

/// With sizes and steps of 64 bits, factors and constants of these many cannot overflow an `i128`.
const FACTOR_BITS: u64 = 40;
const CONSTANT_BITS: u64 = 120;

/// The condition `per_seat * seat + per_size * n + constant >= 0`.
pub(super) struct Side<T> {
    pub per_seat: T,
    pub per_size: T,
    constant: T,
}

/// The two ends of each range of seats.
pub(super) struct Bounds<T>(Vec<[Side<T>; 2]>);

/// Why a walk stopped where it did.
#[derive(Debug, PartialEq, Eq)]
pub enum Halt<T> {
    /// From here through this size the survivor rises by `p`, and lies between the ends of a range,
    /// give or take their rounding. The formulas themselves must say which sizes are rows.
    Candidates(T),
    /// No size is a row, through this one.
    Passed,
    /// No size is a row, before this one.
    Paused,
}

pub struct LapSearch {
    big: LapWalk<BigInt>,
    words: Option<LapWalk<i128>>,
}

struct LapWalk<T> {
    p: T,
    bounds: Bounds<T>,
    by_labels: bool,
}

impl LapSearch {
    /// With `by_labels`, the laps come from the iteration `d -> ceil(d p / (p - 1))`.
    pub fn new(p: &BigUint, seats: &[SeatRange], by_labels: bool) -> Self {
        let big = LapWalk { p: p.clone().into(), bounds: Bounds::new(seats), by_labels };
        let words = p.to_u64().zip(big.bounds.in_words());
        Self { words: words.map(|(p, bounds)| LapWalk { p: p.into(), bounds, by_labels }), big }
    }

    /// The rough time from a circle of 1 to one of `n`.
    pub fn seconds(p: &BigUint, n: &BigUint) -> f64 {
        let laps_to = |n: &BigUint| match n > p {
            true => rough(p) + (rough(p) - 1.0) * ln_ratio(n, p),
            false => rough(n),
        };
        let in_words = laps_to(n.min(&u64::MAX.into()));
        in_words * lap_seconds(None) + (laps_to(n) - in_words) * lap_seconds(Some(n.bits() / 2))
    }

    /// Moves `size`, and `seat` which is its survivor, on by about `seconds` of work, less what it
    /// used, and never past `through`.
    pub fn walk(
        &self,
        size: &mut BigUint,
        seat: &mut BigUint,
        through: Option<&BigUint>,
        seconds: &mut f64,
    ) -> Halt<BigUint> {
        if let (Some(walk), Some(n), Some(survivor)) = (&self.words, size.to_u64(), seat.to_u64()) {
            let through = through.and_then(ToPrimitive::to_u64).unwrap_or(u64::MAX);
            let mut at = [n, survivor].map(i128::from);
            let halt = walk.walk(&mut at, &through.into(), lap_seconds(None), seconds);
            [*size, *seat] = at.map(|word| word.unsigned_abs().into());
            return halt.map(|last| last.unsigned_abs().into());
        }
        let through = through.cloned().unwrap_or_else(|| &*size << 64).into();
        let mut at = [size.clone(), seat.clone()].map(BigInt::from);
        let halt = self.big.walk(&mut at, &through, lap_seconds(Some(size.bits())), seconds);
        [*size, *seat] = at.map(|number| number.into_parts().1);
        halt.map(|last| last.into_parts().1)
    }
}

/// The time of one lap, in words or on numbers of `bits`.
fn lap_seconds(bits: Option<u64>) -> f64 {
    bits.map_or(20e-9, |bits| 600e-9 + 0.4e-9 * bits as f64)
}

impl<T> Halt<T> {
    pub(super) fn map<U>(self, change: impl FnOnce(T) -> U) -> Halt<U> {
        match self {
            Self::Candidates(last) => Halt::Candidates(change(last)),
            Self::Passed => Halt::Passed,
            Self::Paused => Halt::Paused,
        }
    }
}

impl<T: Integer + Signed + Clone> LapWalk<T> {
    /// `at` is a size and its survivor.
    fn walk(&self, at: &mut [T; 2], through: &T, each: f64, seconds: &mut f64) -> Halt<T> {
        let each = each * self.bounds.0.len() as f64;
        let slope = |side: &Side<T>| side.per_seat.clone() * self.p.clone() + side.per_size.clone();
        loop {
            *seconds -= each;
            let left = through.clone() - at[0].clone();
            let rows = if self.p.is_one() { left.clone() } else { self.rest_of_lap(at) };
            let (is_last, rows) = (rows >= left, rows.min(left));
            if let Some((from, to)) = self.bounds.first_span(at, &rows, slope) {
                let last = at[0].clone() + to;
                self.move_within_lap(at, from);
                return Halt::Candidates(last);
            }
            self.move_within_lap(at, rows);
            if is_last {
                return Halt::Passed;
            }
            self.wrap(at);
            if *seconds <= 0.0 {
                return Halt::Paused;
            }
        }
    }

    /// The label `d`, which is the same throughout a lap: the survivor is `p n + 1 - d`.
    fn label(&self, [size, seat]: &[T; 2]) -> Option<T> {
        // Below the step there are many labels to a size, and a large one could overflow a word.
        let is_small = || self.p <= (0..5).fold(T::one() + T::one(), |x, _| x.clone() * x);
        let has_label = self.by_labels && *size >= self.p && is_small();
        has_label.then(|| self.p.clone() * size.clone() + T::one() - seat.clone())
    }

    /// How many more sizes the lap has.
    fn rest_of_lap(&self, at: &[T; 2]) -> T {
        let q = self.p.clone() - T::one();
        match self.label(at) {
            Some(label) => (label - T::one()) / q - at[0].clone(),
            None => (at[0].clone() - at[1].clone()) / q,
        }
    }

    fn move_within_lap(&self, [size, seat]: &mut [T; 2], rows: T) {
        *seat = seat.clone() + self.p.clone() * rows.clone();
        *size = size.clone() + rows;
    }

    /// From the last size of a lap to the first of the next.
    fn wrap(&self, at: &mut [T; 2]) {
        let size = at[0].clone() + T::one();
        let seat = match self.label(at) {
            Some(mut label) => {
                let q = self.p.clone() - T::one();
                while label <= q.clone() * size.clone() {
                    label = label.clone() + Integer::div_ceil(&label, &q);
                }
                self.p.clone() * size.clone() + T::one() - label
            }
            None => match at[1].clone() + self.p.clone() - size.clone() {
                seat if seat <= size => seat,
                seat => (seat - T::one()) % size.clone() + T::one(),
            },
        };
        *at = [size, seat];
    }
}

impl Bounds<BigInt> {
    pub fn new(seats: &[SeatRange]) -> Self {
        let sides = |SeatRange { first, last, .. }: &SeatRange| {
            [
                Side { per_seat: first.run.clone(), per_size: -&first.rise, constant: -&first.low },
                Side {
                    per_seat: -&last.run,
                    per_size: last.rise.clone(),
                    constant: last.high.clone(),
                },
            ]
        };
        Self(seats.iter().map(sides).collect())
    }

    pub fn in_words(&self) -> Option<Bounds<i128>> {
        let word = |number: &BigInt, bits| number.to_i128().filter(|_| number.bits() <= bits);
        let side = |side: &Side<BigInt>| {
            Some(Side {
                per_seat: word(&side.per_seat, FACTOR_BITS)?,
                per_size: word(&side.per_size, FACTOR_BITS)?,
                constant: word(&side.constant, CONSTANT_BITS)?,
            })
        };
        let ranges = self.0.iter().map(|[first, last]| Some([side(first)?, side(last)?]));
        ranges.collect::<Option<_>>().map(Bounds)
    }
}

impl<T: Integer + Signed + Clone> Bounds<T> {
    /// The earliest span of `t` in `0..=most` such that both sides of a range hold `t` circles on
    /// from `at`, a size and its survivor. `slope` is what each circle adds to a side.
    #[inline]
    pub fn first_span(
        &self,
        at: &[T; 2],
        most: &T,
        slope: impl Fn(&Side<T>) -> T,
    ) -> Option<(T, T)> {
        let [size, seat] = at;
        let span = |sides: &[Side<T>; 2]| {
            let (mut from, mut to) = (T::zero(), most.clone());
            for side @ Side { per_seat, per_size, constant } in sides {
                let start = per_seat.clone() * seat.clone()
                    + per_size.clone() * size.clone()
                    + constant.clone();
                let slope = slope(side);
                let end = start.clone() + slope.clone() * most.clone();
                match (start.is_negative(), end.is_negative()) {
                    (true, true) => return None,
                    (true, false) => from = from.max((-start - T::one()) / slope + T::one()),
                    (false, true) => to = to.min(start / -slope),
                    (false, false) => {}
                }
            }
            (from <= to).then_some((from, to))
        };
        self.0.iter().filter_map(span).min()
    }
}
