//! A rule, reduced to a count for each size of circle and a rotation at the end.

use std::ops::Range;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::Place;
use super::turning::{Spot, Turning};
use super::words::{self, Divisor, reduced};
use crate::arithmetic::add_mod;
use crate::circle::{Count, Counts, LONGEST_CYCLE, Rule, Start};
use crate::leap;

/// Under a smaller step, the jump is faster than leaps in every row.
const LEAST_STEP_TO_LEAP: u64 = 1 << 14;

/// How to climb from a small circle to a larger one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClimbMethod {
    Auto,
    Recurrence,
    Jump,
    /// Leaps wherever they fit, and otherwise as `Auto`.
    Leap,
    /// The iteration on labels. It needs one step that fits a word; other rules are jumped.
    Ceiling,
    /// That iteration for `p = 2`, where it is a shift.
    Binary,
    /// Whichever is fastest of the loops that `Auto` would not use.
    Second,
}

/// The count that is used while the circle has a given size.
#[derive(Clone, Debug)]
pub enum CountAtSize {
    Word(u64),
    Big(BigUint),
    /// The count at `size` is `counts[(size + phase) mod counts.len()]`.
    Cycle {
        counts: Arc<[u64]>,
        sum: u128,
        phase: u64,
    },
    /// The same, where some counts go backward.
    Turning {
        counts: Arc<Turning>,
        phase: u64,
    },
    /// Turn 1 is at the size whose low word is `n`. No turn past `u64::MAX` is asked for.
    Listed {
        counts: Arc<Counts>,
        n: u64,
    },
}

/// The [`CountAtSize`] of a rule, for circles of every size.
#[derive(Clone, Debug)]
pub enum Stepping {
    Same(CountAtSize),
    /// Turn `k` counts `first + stride * (k - 1)` among `size = n - k + 1` people. Less whole
    /// laps, that is `first + stride * n` on every turn.
    Growing {
        first: u64,
        stride: u64,
    },
    Cycle {
        counts: Arc<[u64]>,
        sum: u128,
    },
    Turning(Arc<Turning>),
    Listed(Arc<Counts>),
}

impl Stepping {
    /// `None` unless the rule is a step or a list that `method` can take as one.
    pub fn new(rule: &Rule, method: ClimbMethod) -> Option<Self> {
        let counts = match rule.lead().map_or(rule, |lead| &lead.later).count() {
            Count::Step(p) => return Some(Self::Same(CountAtSize::Word(*p))),
            Count::BigStep(p) => return Some(Self::Same(CountAtSize::Big(p.clone()))),
            Count::Varying(counts) => counts,
            Count::Formula(formula) => {
                let counts = formula.cycle().filter(|_| method != ClimbMethod::Second)?;
                return Some(Self::Turning(Arc::new(Turning::new(counts))));
            }
            Count::Variant(_) => return None,
        };
        let simpler = match counts.steady_count() {
            Some(p) => Some(Self::Same(CountAtSize::Word(p))),
            None if method == ClimbMethod::Second => None,
            None => Self::growing(counts).or_else(|| Self::cycle(counts)),
        };
        simpler.or_else(|| Some(Self::Listed(Arc::new(counts.clone()))))
    }

    fn growing(counts: &Counts) -> Option<Self> {
        let [only] = counts.stretches() else { return None };
        let has_no_lead = counts.at_turn(2) == u128::from(only.first) + u128::from(only.stride);
        let growing = Self::Growing { first: only.first, stride: only.stride };
        (only.len.is_none() && has_no_lead).then_some(growing)
    }

    fn cycle(counts: &Counts) -> Option<Self> {
        let len = counts.stretches().iter().try_fold(0, |len, s| s.len?.checked_add(len));
        let len = len.filter(|&len| len <= LONGEST_CYCLE)?;
        // Turn 1 need not be part of what repeats. Sizes rise as turns fall.
        let by_size = (2..len + 2).rev().map(|turn| u64::try_from(counts.at_turn(turn)).ok());
        let counts: Arc<[u64]> = by_size.collect::<Option<_>>()?;
        Some(Self::Cycle { sum: counts.iter().copied().map(u128::from).sum(), counts })
    }

    /// The one step that the counts come to in a circle of `n`, if they do. Such steps can climb
    /// side by side, in vectors.
    pub fn one_step(&self, n: &BigUint) -> Option<BigUint> {
        matches!(self, Self::Same(_) | Self::Growing { .. }).then(|| self.at(n).key())
    }

    /// Whether each size of circle comes to one step, which is its own.
    pub fn has_step_for_each_size(&self) -> bool {
        matches!(self, Self::Growing { .. })
    }

    /// Whether the climb to one circle is the start of the climb to larger ones.
    pub fn serves_larger_circles(&self) -> bool {
        matches!(self, Self::Same(_) | Self::Cycle { .. } | Self::Turning(_))
    }

    /// How many counts repeat, if they are words.
    pub fn period(&self) -> Option<u64> {
        match self {
            Self::Same(CountAtSize::Word(_)) => Some(1),
            Self::Cycle { counts, .. } => Some(counts.len() as u64),
            Self::Turning(counts) => Some(counts.len()),
            Self::Same(_) | Self::Growing { .. } | Self::Listed(_) => None,
        }
    }

    /// Right for every turn of a circle of `n` but the first, which [`rotation`] mends.
    pub fn at(&self, n: &BigUint) -> CountAtSize {
        let phase = |len: u64| (len - low_word(&(n % len))) % len;
        match self {
            Self::Same(step) => step.clone(),
            Self::Growing { first, stride } => CountAtSize::from(n * stride + first),
            Self::Cycle { counts, sum } => CountAtSize::Cycle {
                counts: counts.clone(),
                sum: *sum,
                phase: phase(counts.len() as u64),
            },
            Self::Turning(counts) => {
                CountAtSize::Turning { counts: counts.clone(), phase: phase(counts.len()) }
            }
            Self::Listed(counts) => CountAtSize::Listed { counts: counts.clone(), n: low_word(n) },
        }
    }
}

impl From<BigUint> for CountAtSize {
    fn from(p: BigUint) -> Self {
        p.to_u64().map_or(Self::Big(p), Self::Word)
    }
}

impl CountAtSize {
    /// Two steps of one [`Stepping`], or two plain steps, count alike if their keys are equal.
    pub fn key(&self) -> BigUint {
        match self {
            Self::Big(p) => p.clone(),
            Self::Word(key)
            | Self::Cycle { phase: key, .. }
            | Self::Turning { phase: key, .. }
            | Self::Listed { n: key, .. } => (*key).into(),
        }
    }

    /// The forward step whose mirror image this is, if `method` may use that. The room behind a
    /// person climbs under a count of `-c` as the position does under `c`.
    pub fn mirrored(&self, method: ClimbMethod) -> Option<Self> {
        let Self::Turning { counts, .. } = self else { return None };
        counts.only_count.filter(|_| method != ClimbMethod::Recurrence).map(Self::Word)
    }

    /// The count while the circle has `size` people, or a forward one that takes the same person.
    pub(super) fn count(&self, size: &BigUint) -> BigUint {
        match self {
            Self::Word(p) => (*p).into(),
            Self::Big(p) => p.clone(),
            Self::Cycle { counts, phase, .. } => {
                counts[low_word(&((size + phase) % counts.len())) as usize].into()
            }
            Self::Turning { counts, phase } => {
                counts.residue(&BigInt::from(size.clone()), *phase).magnitude() + size
            }
            Self::Listed { counts, n } => listed_count(counts, *n, low_word(size)).into(),
        }
    }

    /// That count, less whole laps.
    #[inline]
    fn residue(&self, size: u64) -> u64 {
        match self {
            Self::Word(p) => reduced(*p, size),
            Self::Big(p) => low_word(&(p % size)),
            Self::Cycle { counts, phase, .. } => {
                let len = counts.len() as u64;
                reduced(counts[add_mod(size % len, *phase, len) as usize], size)
            }
            Self::Turning { counts, phase } => counts.residue(&i128::from(size), *phase) as u64,
            Self::Listed { counts, n } => {
                (listed_count(counts, *n, size) % u128::from(size)) as u64
            }
        }
    }

    /// The sum of the counts that repeat, and how many they are, if all go forward.
    pub(super) fn period(&self) -> Option<(BigUint, u64)> {
        match self {
            Self::Word(p) => Some(((*p).into(), 1)),
            Self::Big(p) => Some((p.clone(), 1)),
            Self::Cycle { counts, sum, .. } => Some(((*sum).into(), counts.len() as u64)),
            Self::Turning { .. } | Self::Listed { .. } => None,
        }
    }

    /// The same, where a circle that fits a word can hold a whole period.
    fn word_period(&self) -> Option<(u64, u64)> {
        match self {
            Self::Word(p) => Some((*p, 1)),
            Self::Cycle { counts, sum, .. } => Some((sum.to_u64()?, counts.len() as u64)),
            Self::Big(_) | Self::Turning { .. } | Self::Listed { .. } => None,
        }
    }

    /// Where the person at `from` stood when the circle still had `to` people.
    pub fn climb(&self, from: Place, to: u64, method: ClimbMethod) -> u64 {
        if let Some(forward) = self.mirrored(method) {
            let behind = Place { position: from.size - 1 - from.position, ..from };
            return to - 1 - forward.climb(behind, to, method);
        }
        let Some((step, rows)) = self.leaps(from.size, to, method) else {
            return self.climb_without_leaps(from, to, method);
        };
        let position = self.climb_without_leaps(from, rows.start, method);
        let position = leap::climb_alone(step, position, rows.clone());
        self.climb_without_leaps(Place { size: rows.end, position }, to, method)
    }

    /// The rows of a climb that `method` leaps through, if there are any.
    #[inline]
    pub(super) fn leaps(
        &self,
        from: u64,
        to: u64,
        method: ClimbMethod,
    ) -> Option<(leap::Steps, Range<u64>)> {
        let p = match (self, method) {
            (&Self::Word(p), ClimbMethod::Auto) if p >= LEAST_STEP_TO_LEAP => p.into(),
            (&Self::Word(p), ClimbMethod::Leap) => p.into(),
            (Self::Big(p), ClimbMethod::Auto | ClimbMethod::Leap) => p.to_u128()?,
            _ => return None,
        };
        let step = leap::Steps::single(p)?;
        let rival = |rows: Range<u64>| self.seconds_without_leaps(rows.start, rows.end, method);
        let rows =
            step.load().rows_to_leap(from..to, (method == ClimbMethod::Auto).then_some(&rival));
        (!rows.is_empty()).then_some((step, rows))
    }

    fn climb_without_leaps(&self, from: Place, to: u64, method: ClimbMethod) -> u64 {
        if let Self::Word(p) = *self {
            return match method {
                ClimbMethod::Auto | ClimbMethod::Leap | ClimbMethod::Binary if p == 2 => {
                    words::doubling(from, to)
                }
                ClimbMethod::Auto | ClimbMethod::Leap | ClimbMethod::Binary | ClimbMethod::Jump => {
                    words::jump(from, to, p)
                }
                ClimbMethod::Recurrence => words::rows(from, to, p),
                ClimbMethod::Second if p / from.size > 8 => {
                    // A small circle has many laps to a row.
                    let size = to.min(p / 8);
                    let position = words::divide_rows(from, size, p);
                    words::ceiling(Place { size, position }, to, p)
                }
                ClimbMethod::Ceiling | ClimbMethod::Second => words::ceiling(from, to, p),
            };
        }
        if method == ClimbMethod::Second
            && let Some(position) = self.climb_as_written(from, to)
        {
            return position;
        }
        if let Self::Turning { counts, phase } = self
            && method != ClimbMethod::Recurrence
        {
            let mut spot = Spot { size: i128::from(from.size), position: from.position.into() };
            while spot.size < to.into() {
                counts.climb(&mut spot, *phase, &to.into());
            }
            return spot.position as u64;
        }
        let period = self.word_period().filter(|_| method != ClimbMethod::Recurrence);
        let Place { mut size, mut position } = from;
        while size < to {
            size += 1;
            position = add_mod(position, self.residue(size), size);
            // The room behind the position only shrinks, so if a period ends with some, no row
            // of it wraps. A cycle is not all ones, so `sum > len`.
            if let Some((sum, len)) = period.filter(|&(sum, len)| size - position > sum - len) {
                let periods = ((size - position - 1) / (sum - len)).min((to - size) / len);
                size += periods * len;
                position += periods * sum;
            }
        }
        position
    }

    /// The recurrence with arithmetic of its own, for the counts that have no second method.
    fn climb_as_written(&self, from: Place, to: u64) -> Option<u64> {
        let mut sizes = (from.size..to).map(|before| u128::from(before) + 1);
        let position = sizes.try_fold(from.position.into(), |position: u128, size| {
            let count = match self {
                Self::Big(p) => (p.iter_u64_digits().rev())
                    .fold(0, |rest, digit| (rest << 64 | u128::from(digit)) % size),
                Self::Listed { counts, n } => listed_count(counts, *n, size as u64) % size,
                _ => return None,
            };
            Some((position + count) % size)
        });
        position.map(|position| position as u64)
    }

    /// Follows a person forward through at most `turns` turns that need a look. Returns true if
    /// the person is then the next to leave.
    pub(super) fn descend(&self, place: &mut Place, turns: u64) -> bool {
        if let Self::Turning { counts, phase } = self {
            let mut spot = Spot { size: i128::from(place.size), position: place.position.into() };
            let leaves =
                (0..turns.div_ceil(counts.len())).any(|_| counts.descend(&mut spot, *phase));
            *place = Place { size: spot.size as u64, position: spot.position as u64 };
            return leaves;
        }
        let period = self.word_period().map(|(sum, len)| (Divisor::new(sum), len));
        for _ in 0..turns {
            if let Some((by_sum, len)) = period {
                let (periods, position) = by_sum.div_rem(place.position);
                *place = Place { size: place.size - periods * len, position };
            }
            let after = add_mod(place.position, place.size - self.residue(place.size), place.size);
            if after == place.size - 1 {
                return true;
            }
            *place = Place { size: place.size - 1, position: after };
        }
        false
    }
}

fn listed_count(counts: &Counts, n: u64, size: u64) -> u128 {
    counts.at_turn(n.wrapping_sub(size).wrapping_add(1))
}

pub fn low_word(number: &BigUint) -> u64 {
    number.iter_u64_digits().next().unwrap_or(0)
}

/// The seat, from 0, that `step` takes for position 0 in a circle of `n`.
///
/// The start and the first count only decide who leaves first. All that follows is the same,
/// turned round the circle.
pub fn rotation(n: &BigUint, rule: &Rule, step: &CountAtSize) -> BigUint {
    let start = rule.start().seat() - 1u8;
    match first_count(rule).map(BigUint::from).or_else(|| Some(rule.lead()?.count.clone())) {
        Some(count) => (start + count + n - step.count(n) % n) % n,
        None => start,
    }
}

/// Applies [`rotation`] to `seats`, each found from seat 1 for its size and step. The start must
/// be within every circle.
pub fn rotate_seats(rule: &Rule, seats: &mut [u64], sizes: &[u64], steps: &[u64]) {
    let (start, first_count) = (low_word(rule.start().seat()) - 1, first_count(rule));
    if start == 0 && first_count.is_none() {
        return;
    }
    for ((seat, &n), &p) in seats.iter_mut().zip(sizes).zip(steps) {
        let mut position = add_mod(*seat - 1, start, n);
        if let Some(count) = first_count {
            position = add_mod(add_mod(position, reduced(count, n), n), n - reduced(p, n), n);
        }
        *seat = position + 1;
    }
}

/// The count of turn 1, where it may differ from that of the rule's [`CountAtSize`].
pub(super) fn first_count(rule: &Rule) -> Option<u64> {
    match (rule.start(), rule.count()) {
        (Start::FirstOut(_), _) => Some(1),
        // Only later counts grow past a word.
        (_, Count::Varying(counts)) if !rule.is_simplified() => Some(counts.at_turn(1) as u64),
        _ => None,
    }
}
