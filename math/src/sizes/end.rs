//! Showing that a search has no more rows. Where no argument here applies, nothing is claimed.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{Linear, SeatRange};

/// The most classes of sizes, seats in a range, and powers of 2 that are gone through.
const MOST_CLASSES: u64 = 1 << 10;
const MOST_SEATS: u64 = 1 << 6;
const MOST_POWERS: u64 = 1 << 16;

/// No size past `last` is a row.
#[derive(Clone, Debug)]
pub struct End {
    pub last: BigUint,
    pub reason: Reason,
}

/// Each of these covers those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Outside,
    StepOne,
    StepTwo,
}

/// The sizes searched: past `from`, whether one is among them depends on it modulo `period` alone.
pub struct Sizes<'a> {
    pub from: BigUint,
    pub period: BigUint,
    pub contains: &'a dyn Fn(&BigUint) -> bool,
}

impl End {
    /// Past `last`, no seat wanted is in the circle.
    pub fn outside(last: BigUint) -> Self {
        Self { last, reason: Reason::Outside }
    }

    /// The end for `seats`, under the plain step `p` or else any rule. `ends_at` gives the first
    /// and last of the range with some index, in a circle of some size.
    pub fn of(
        seats: &[SeatRange],
        p: Option<&BigUint>,
        sizes: &Sizes,
        ends_at: impl Fn(usize, &BigUint) -> Option<[BigInt; 2]>,
    ) -> Option<Self> {
        let mut end = Self::outside(BigUint::ZERO);
        for (index, range) in seats.iter().enumerate() {
            let by_residues = |p| by_residues(range, p, sizes, &|n| ends_at(index, n));
            let (last, reason) = match (outside_past(range), p.and_then(ToPrimitive::to_u8)) {
                (Some(last), _) => (last, Reason::Outside),
                (None, Some(1)) => {
                    let below_the_last_seat = range.last.minus(&Linear::size()).negative_past();
                    (below_the_last_seat.or_else(|| by_residues(1))?, Reason::StepOne)
                }
                (None, Some(2)) => (by_residues(2)?, Reason::StepTwo),
                _ => return None,
            };
            end = Self { last: end.last.max(last.into_parts().1), reason: end.reason.max(reason) };
        }
        Some(end)
    }

    /// Why, as the end of a sentence.
    pub fn why(&self) -> &'static str {
        match self.reason {
            Reason::Outside => "no larger circle has a seat of --seat",
            Reason::StepOne => "step 1 leaves seat n, which --seat names in no larger circle of -n",
            Reason::StepTwo => {
                "step 2 leaves the odd seat 2n+1-2^k, with 2^k the least power of 2 above n, which --seat names in no larger circle of -n"
            }
        }
    }
}

/// A size past which the range begins after seat `n`, ends before seat 1, or runs backwards.
fn outside_past(SeatRange { first, last, .. }: &SeatRange) -> Option<BigInt> {
    let one = Linear::constant(BigInt::one());
    let margins = [Linear::size().minus(first), last.minus(&one), last.minus(first)];
    margins.iter().filter_map(Linear::negative_past).min()
}

/// The survivor is `n` for step 1, and `2n + 1 - w` for step 2, with `w` a power of 2 above `n`.
///
/// Along a class of sizes `n + period * t`, the ends of the range are exactly linear in `t`. So the
/// survivor can be in the range only if `w`, which is 0 for step 1, has a certain residue.
fn by_residues(
    range: &SeatRange,
    p: u8,
    sizes: &Sizes,
    ends_at: &dyn Fn(&BigUint) -> Option<[BigInt; 2]>,
) -> Option<BigInt> {
    let period = range.first.run.lcm(&range.last.run).lcm(&sizes.period.clone().into());
    let classes = period.to_u64().filter(|&classes| classes <= MOST_CLASSES)?;
    let rise = |end: &Linear| &end.rise * &period / &end.run;
    let gain = &period * p - rise(&range.first);
    let is_parallel = rise(&range.first) == rise(&range.last);
    let mut last = BigInt::from(sizes.from.clone());
    for n in (1..=classes).map(|class| &sizes.from + class).filter(sizes.contains) {
        let [first, end] = ends_at(&n)?;
        let seats = ((end - &first).div_floor(&range.stride) + 1u8).max(BigInt::ZERO);
        let (seats, modulus) = match seats.to_u64().filter(|&seats| seats <= MOST_SEATS) {
            Some(seats) if is_parallel => (seats, gain.abs()),
            _ => (1, gain.gcd(&range.stride)),
        };
        let excess = BigInt::from(n) * p + (p - 1) - first;
        for w in (0..seats).map(|seat| &excess - &range.stride * seat) {
            if p == 1 && !w.is_zero() && (modulus.is_zero() || !w.is_multiple_of(&modulus)) {
                continue;
            }
            if p == 1 || may_be_large_power_of_two(&w, &modulus) {
                return None;
            }
            // Past this size, `w` has every factor 2 of the modulus.
            last = last.max(BigInt::one() << modulus.trailing_zeros()?);
        }
    }
    Some(last)
}

/// Whether a power of 2 that has every factor 2 of `modulus` can be `residue` modulo it.
fn may_be_large_power_of_two(residue: &BigInt, modulus: &BigInt) -> bool {
    let Some(twos) = modulus.trailing_zeros() else { return true };
    let (residue, first) = (residue.mod_floor(modulus), (BigInt::one() << twos) % modulus);
    if residue.trailing_zeros().is_some_and(|own| own < twos) {
        return false;
    }
    let mut power = first.clone();
    for _ in 0..MOST_POWERS {
        if power == residue {
            return true;
        }
        power = (power << 1) % modulus;
        if power == first {
            return false;
        }
    }
    true
}
