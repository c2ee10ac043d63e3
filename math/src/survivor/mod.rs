//! Who is left last, and single questions about the order of leaving, with no circle in memory.
//!
//! [`survivor`] chooses an algorithm. [`naive`], [`recurrence`], [`binary`], [`jump`] and [`leap`]
//! each name one.
//! A rule with lives, in a line or from [`Rule::from_fn`] has no recurrence, so under it the circle is
//! simulated, in O(n log n) time and O(n) memory.
//! The functions that end in `_big` take numbers of any size.
//!
//! ```
//! # use josephus_math as josephus;
//! use josephus::circle::Rule;
//! use josephus::survivor::{seat_at_turn, survivor, turn_of_seat};
//! let rule = Rule::step(3)?;
//! assert_eq!(survivor(41, &rule)?, 31);
//! assert_eq!(seat_at_turn(41, 40, &rule)?, 16);
//! assert_eq!(turn_of_seat(41, 16, &rule)?, 40);
//! # Ok::<(), josephus::Error>(())
//! ```

mod class;
#[doc(hidden)]
pub mod cost;
#[doc(hidden)]
pub mod follower;
#[doc(hidden)]
pub mod kernel;
mod laps;
mod pairs;
#[doc(hidden)]
pub mod simulated;
#[allow(missing_docs)]
mod step;
#[doc(hidden)]
pub mod strip;
#[cfg(test)]
mod tests;
#[allow(missing_docs)]
mod trace;
mod turning;
#[doc(hidden)]
pub mod window;
#[allow(missing_docs)]
mod words;

use num_bigint::BigUint;
use num_traits::One;

#[doc(hidden)]
pub use self::class::SizeClass;
#[doc(hidden)]
pub use self::pairs::survivors_of_pairs;
#[doc(hidden)]
pub use self::step::{ClimbMethod, CountAtSize, Stepping, low_word, rotate_seats, rotation};
#[doc(hidden)]
pub use self::trace::{Trace, TraceState, Walker, reach};
pub(crate) use self::turning::{SignedSize, Spot};
#[doc(hidden)]
pub use self::words::{Divisor, Place, jump_rows};
use crate::circle::{Count, Rule, Simulation};
use crate::elimination::CircleKind;
use crate::interrupt;
use crate::limits::{ensure_time, rough};
use crate::{Error, Result};

/// The work between two looks at whether the run is cancelled.
const SLICE_SECONDS: f64 = 0.01;

/// The seat that is left last among `n`, by the fastest algorithm that takes `rule`.
///
/// O(1) time for `p = 2`, and otherwise the less of that of [`jump`] and [`leap`].
///
/// # Errors
/// If `n` is 0, the rule starts outside the circle, or the answer would take over a year.
///
/// ```
/// # use josephus_math as josephus;
/// use josephus::{circle::Rule, survivor::survivor};
/// assert_eq!(survivor(1_000_000_000_000, &Rule::step(10_000)?)?, 300_449_578_322);
/// # Ok::<(), josephus::Error>(())
/// ```
pub fn survivor(n: u64, rule: &Rule) -> Result<u64> {
    seat_at_turn(n, n, rule)
}

/// [`survivor`] for a circle of any size.
///
/// For a small `p`, the time is that of a few multiplications of numbers as long as `n`.
///
/// # Errors
/// As [`survivor`].
///
/// ```
/// # use josephus_math as josephus;
/// use josephus::{BigUint, circle::Rule, survivor::survivor_big};
/// let n = BigUint::from(2u8).pow(200) + 5u8;
/// assert_eq!(survivor_big(&n, &Rule::step(2)?)?, 11u8.into());
/// # Ok::<(), josephus::Error>(())
/// ```
pub fn survivor_big(n: &BigUint, rule: &Rule) -> Result<BigUint> {
    seat_at_turn_big(n, n, rule)
}

/// The survivor, by the literal simulation: O(n min(p, n)) time and O(n) memory. Takes every rule.
///
/// # Errors
/// As [`survivor`], and if the circle does not fit in memory.
///
/// ```
/// # use josephus_math as josephus;
/// use josephus::{circle::Rule, survivor::naive};
/// assert_eq!(naive(41, &Rule::step(3)?)?, 31);
/// # Ok::<(), josephus::Error>(())
/// ```
pub fn naive(n: u64, rule: &Rule) -> Result<u64> {
    ensure_time(n as f64 * naive_turn_seconds(n, rule), "the literal simulation")?;
    Simulation::new(n, rule)?.seats().try_fold(0, |_, seat| interrupt::check().and(seat))
}

/// The rough time of one turn of the literal simulation, which moves the people passed over.
pub(crate) fn naive_turn_seconds(n: u64, rule: &Rule) -> f64 {
    let count = match rule.count() {
        Count::Step(p) => *p as f64,
        Count::BigStep(p) => rough(p),
        Count::Varying(counts) => counts.at_turn(n / 2) as f64,
        Count::Formula(_) | Count::Variant(_) => return CircleKind::Literal.cost(n.max(1), rule).1,
    };
    15e-9 + 0.3e-9 * count.min(n as f64 / 8.0)
}

/// The survivor, by `J(n) = (J(n-1) + p) mod n`: O(n) time and O(1) memory.
///
/// # Errors
/// As [`survivor`], and for a rule with lives, in a line or from [`Rule::from_fn`].
///
/// ```
/// # use josephus_math as josephus;
/// use josephus::{circle::Rule, survivor::recurrence};
/// assert_eq!(recurrence(7, &Rule::step(u64::MAX)?)?, 5);
/// # Ok::<(), josephus::Error>(())
/// ```
pub fn recurrence(n: u64, rule: &Rule) -> Result<u64> {
    word_seat(ClimbMethod::Recurrence, n, n, rule)
}

/// The survivor, by the recurrence with each run of rows that does not wrap taken in one stride.
///
/// O(min(n, p log n)) time and O(1) memory. Where a short list of counts repeats, `p` is about
/// the sum of their magnitudes, and other varying counts take O(n) time.
///
/// # Errors
/// As [`recurrence`].
///
/// ```
/// # use josephus_math as josephus;
/// use josephus::{circle::Rule, survivor::jump};
/// assert_eq!(jump(u64::MAX, &Rule::step(1)?)?, u64::MAX);
/// # Ok::<(), josephus::Error>(())
/// ```
pub fn jump(n: u64, rule: &Rule) -> Result<u64> {
    word_seat(ClimbMethod::Jump, n, n, rule)
}

/// The survivor, by the recurrence with about `(n^2 / p)^(1/3)` rows taken in each leap.
///
/// O((n p)^(1/3) + p^(1/2)) time and O(1) memory, for `p` from `n^(1/2)` to `n^2`. Leaps take a
/// constant step, or counts that rise evenly, in the rows below 2^63 where they fit. Other rows and
/// rules are done as by [`survivor`].
///
/// # Errors
/// As [`survivor`].
///
/// ```
/// # use josephus_math as josephus;
/// use josephus::{circle::Rule, survivor::leap};
/// assert_eq!(leap(1_000_000_000, &Rule::step(1_000_000_000_000)?)?, 288_644_088);
/// # Ok::<(), josephus::Error>(())
/// ```
pub fn leap(n: u64, rule: &Rule) -> Result<u64> {
    word_seat(ClimbMethod::Leap, n, n, rule)
}

/// The survivor for `p = 2`, by moving the leading bit of `n` to its end: O(1) time and memory.
///
/// # Errors
/// As [`survivor`], and unless every turn after the first counts 2.
///
/// ```
/// # use josephus_math as josephus;
/// use josephus::{circle::Rule, survivor::binary};
/// assert_eq!(binary(0b110, &Rule::step(2)?)?, 0b101);
/// assert!(binary(6, &Rule::step(3)?).is_err());
/// # Ok::<(), josephus::Error>(())
/// ```
pub fn binary(n: u64, rule: &Rule) -> Result<u64> {
    if rule.steady_word() != Some(2) {
        return Err(Error::bad_input(
            "the binary rotation is for p = 2 alone; `survivor` takes any rule",
        ));
    }
    word_seat(ClimbMethod::Binary, n, n, rule)
}

/// The seat that leaves on `turn`, where turn `n` is the survivor's.
///
/// O(min(turn, p log n, (n p)^(1/3) + p^(1/2))) time and O(1) memory; for varying counts, see [`jump`].
///
/// # Errors
/// As [`survivor`], and if `turn` is outside `1..=n`.
///
/// ```
/// # use josephus_math as josephus;
/// use josephus::{circle::Rule, survivor::seat_at_turn};
/// let n = 9_876_543_210_987_654_321;
/// assert_eq!(seat_at_turn(n, n - 1, &Rule::step(12_031)?)?, 1_946_357_796_579_138_993);
/// # Ok::<(), josephus::Error>(())
/// ```
pub fn seat_at_turn(n: u64, turn: u64, rule: &Rule) -> Result<u64> {
    word_seat(ClimbMethod::Auto, n, turn, rule)
}

/// [`seat_at_turn`] for numbers of any size.
///
/// # Errors
/// As [`seat_at_turn`].
pub fn seat_at_turn_big(n: &BigUint, turn: &BigUint, rule: &Rule) -> Result<BigUint> {
    seat_by(ClimbMethod::Auto, n, turn, rule)
}

/// [`seat_at_turn_big`] with no leap, to check an answer that leaps may have found.
#[doc(hidden)]
pub fn seat_without_leaps(n: &BigUint, turn: &BigUint, rule: &Rule) -> Result<BigUint> {
    if !rule.support().recurrence {
        return simulated::seat_at_turn(n, turn, rule);
    }
    finish(Trace::seat_without_leaps(n, turn, rule)?)
}

pub(crate) fn seat_by(
    method: ClimbMethod,
    n: &BigUint,
    turn: &BigUint,
    rule: &Rule,
) -> Result<BigUint> {
    if matches!(method, ClimbMethod::Auto | ClimbMethod::Leap) && !rule.support().recurrence {
        return simulated::seat_at_turn(n, turn, rule);
    }
    finish(Trace::seat_by(method, n, turn, rule)?)
}

/// The turn on which `seat` leaves: the inverse of [`seat_at_turn`], in O(min(n, p log n)) time.
///
/// # Errors
/// As [`survivor`], and if `seat` is outside `1..=n`.
///
/// ```
/// # use josephus_math as josephus;
/// use josephus::{circle::Rule, survivor::turn_of_seat};
/// assert_eq!(turn_of_seat(41, 1, &Rule::step(3)?)?, 14);
/// # Ok::<(), josephus::Error>(())
/// ```
pub fn turn_of_seat(n: u64, seat: u64, rule: &Rule) -> Result<u64> {
    turn_of_seat_big(&n.into(), &seat.into(), rule).map(|turn| low_word(&turn))
}

/// [`turn_of_seat`] for numbers of any size.
///
/// # Errors
/// As [`turn_of_seat`].
pub fn turn_of_seat_big(n: &BigUint, seat: &BigUint, rule: &Rule) -> Result<BigUint> {
    if !rule.support().recurrence {
        return simulated::turn_of_seat(n, seat, rule);
    }
    let mut trace = Trace::turn_of_seat(n, seat, rule)?;
    // The estimate is for a typical seat, and this one may leave early.
    trace.advance(SLICE_SECONDS)?.map_or_else(|| finish(trace), Ok)
}

fn finish(mut trace: Trace) -> Result<BigUint> {
    ensure_time(trace.seconds(), "this question")?;
    loop {
        if let Some(answer) = trace.advance(SLICE_SECONDS)? {
            return Ok(answer);
        }
    }
}

fn word_seat(method: ClimbMethod, n: u64, turn: u64, rule: &Rule) -> Result<u64> {
    // The common case needs no estimate and no large numbers.
    let is_short = |p: u64| turn < 1 << 40 || (p < 1 << 40 && method != ClimbMethod::Recurrence);
    match *rule.count() {
        Count::Step(p) if is_short(p) && (1..=n).contains(&turn) && is_plain(rule) => {
            let size = n - turn + 1;
            Ok(climb_in_slices(Place { size, position: (p - 1) % size }, n, p, method)? + 1)
        }
        _ => Ok(low_word(&seat_by(method, &n.into(), &turn.into(), rule)?)),
    }
}

/// [`CountAtSize::climb`], which ends early if the run is cancelled.
fn climb_in_slices(mut from: Place, to: u64, p: u64, method: ClimbMethod) -> Result<u64> {
    let step = CountAtSize::Word(p);
    loop {
        interrupt::check()?;
        // These take some milliseconds at most, and often less than their estimate would.
        if to - from.size < 1 << 20 || (p < 1 << 16 && method != ClimbMethod::Recurrence) {
            return Ok(step.climb(from, to, method));
        }
        let cost = |to| step.word_seconds(from.size, to, method);
        let size = reach(from.size, to, &mut { SLICE_SECONDS }, cost);
        from = Place { size, position: step.climb(from, size, method) };
        if size == to {
            return Ok(from.position);
        }
    }
}

fn is_plain(rule: &Rule) -> bool {
    matches!(rule.start(), crate::circle::Start::At(seat) if seat.is_one())
}
