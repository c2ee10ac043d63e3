//! The laps of counts that repeat: each class of sizes has its own, and the classes take turns.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::SeatRange;
use super::laps::{Bounds, Halt, Side};
use crate::Result;
use crate::circle::Rule;
use crate::limits::{ensure_time, rough};
use crate::survivor::cost::ln_ratio;
use crate::survivor::{ClimbMethod, SignedSize, SizeClass, Spot, TraceState, Walker};

/// The bookkeeping for one turn of a class.
const TURN_SECONDS: f64 = 400e-9;

pub struct ClassSearch {
    period: u64,
    goal: Goal,
    /// By remainder. Each is set up at its first turn.
    classes: Vec<Option<(SizeClass, Walker)>>,
    /// The least size of each class that may yet be a row, with its remainder.
    queue: BinaryHeap<Reverse<(BigUint, usize)>>,
}

impl ClassSearch {
    /// With `by_jump`, each lap is reached from the start of the one before by the jump of
    /// [`survivor`](crate::survivor), which shares no code with the laps.
    pub fn new(period: u64, seats: &[SeatRange], by_jump: bool) -> Self {
        let remainders = 0..period as usize;
        let classes = remainders.clone().map(|_| None).collect();
        let queue = remainders.map(|remainder| Reverse((remainder.into(), remainder))).collect();
        Self { period, goal: Goal::new(seats, by_jump), classes, queue }
    }

    /// The rough time from a circle of `first` to one of `last`, if all classes are like `class`.
    pub fn seconds(class: &SizeClass, first: &BigUint, last: &BigUint) -> f64 {
        let (period, rate) = (class.period(), class.laps_an_e_fold());
        // Until a circle holds a period's counts, each is a lap of its own.
        let dense = BigUint::from((rate * period as f64) as u128);
        let (dense, seam) = ((&dense).clamp(first, last), BigUint::from(u64::MAX));
        let seam = (&seam).clamp(dense, last);
        let in_words = 1.0 + rough(&(dense - first)) / period as f64 + rate * ln_ratio(seam, dense);
        let beyond = rate * ln_ratio(last, seam) * lap_seconds(period, Some(last.bits() / 2));
        period as f64 * (in_words * lap_seconds(period, None) + beyond)
    }

    /// No smaller size is a row, but for those that were given.
    pub fn least(&self) -> &BigUint {
        &self.queue.peek().expect("there is a class").0.0
    }

    /// Works on the class with the least size from `from` on, for about `seconds` at most, less what
    /// it used. Gives that size and its survivor, if the survivor may be one of the seats wanted.
    /// `rule` gives the rule of a size's class.
    pub fn advance(
        &mut self,
        from: &BigUint,
        last: Option<&BigUint>,
        rule: impl FnOnce(&BigUint) -> Result<Rule>,
        seconds: &mut f64,
    ) -> Result<Option<[BigUint; 2]>> {
        let period = self.period;
        *seconds -= TURN_SECONDS;
        let mut least = loop {
            let mut least = self.queue.peek_mut().expect("there is a class");
            if least.0.0 >= *from {
                break least;
            }
            let size = &mut least.0.0;
            *size += (from - &*size + (period - 1)) / period * period;
        };
        let Reverse((n, remainder)) = &mut *least;
        if last.is_some_and(|last| *n > *last) {
            return Ok(None);
        }
        let (class, walker) = match &mut self.classes[*remainder] {
            Some(known) => known,
            unknown => {
                let class = SizeClass::new(&rule(n)?, n, period).expect("the counts repeat");
                let method =
                    if self.goal.by_jump { ClimbMethod::Second } else { ClimbMethod::Auto };
                let mut walker = Walker::new(TraceState::survivor(), class.step().clone(), method);
                walker.climb_at_once(&((&*n - 1u8) % period + 1u8));
                unknown.insert((class, walker))
            }
        };
        // One step has quicker climbs, which its check does not share. A list has only the jump.
        if self.goal.by_jump || period == 1 {
            walker.climb(n, seconds);
        } else if walker.state.size() < n {
            Goal::new(&[], false).walk(class, &BigInt::ZERO, walker, n, seconds);
        }
        if walker.state.size() < n {
            return ensure_time(walker.seconds_to(n), "the next circle").map(|()| None);
        }
        // No class runs far ahead of the others, whose rows may end the search.
        let far = &*n << (1 + n.bits() / 16);
        let through = last.map_or(&far, |last| last.min(&far));
        let halt = self.goal.walk(class, &class.offset, walker, through, seconds);
        let size = walker.state.size();
        let is_least = size == n;
        let (next, found) = match halt {
            Halt::Candidates(seat) if is_least => (size + period, Some([size.clone(), seat])),
            Halt::Passed => (size + period, None),
            // A later size waits for its turn, when it is found again.
            Halt::Candidates(_) | Halt::Paused => (size.clone(), None),
        };
        *n = next;
        Ok(found)
    }
}

/// The seats at which a walk halts, and how it goes from lap to lap.
struct Goal {
    big: Bounds<BigInt>,
    words: Option<Bounds<i128>>,
    by_jump: bool,
}

impl Goal {
    fn new(seats: &[SeatRange], by_jump: bool) -> Self {
        let big = Bounds::new(seats);
        Self { words: big.in_words().filter(|_| !by_jump), big, by_jump }
    }

    /// [`ClassWalk::run`], in words while there is room for another period.
    fn walk(
        &self,
        class: &SizeClass,
        offset: &BigInt,
        walker: &mut Walker,
        through: &BigUint,
        seconds: &mut f64,
    ) -> Halt<BigUint> {
        let period = class.period();
        let place = walker.state.word_place().filter(|place| place.size <= u64::MAX - period);
        if let (Some(bounds), Some(place), Some(offset)) = (&self.words, place, &offset.to_i128()) {
            let through = through.to_u64().unwrap_or(u64::MAX).into();
            let each = lap_seconds(period, None);
            let mut spot = Spot { size: place.size.into(), position: place.position.into() };
            let halt = ClassWalk { class, bounds, offset, through, each, jump: None }
                .run(&mut spot, seconds);
            let [size, position] = [spot.size, spot.position].map(i128::unsigned_abs);
            walker.state = TraceState::new(size.into(), position.into());
            return halt.map(|seat| seat.unsigned_abs().into());
        }
        let each = lap_seconds(period, Some(walker.state.size().bits()));
        let (through, jump) = (through.clone().into(), self.by_jump.then_some(jump as _));
        let walk = ClassWalk { class, bounds: &self.big, offset, through, each, jump };
        walker.state.change_signed(|spot| walk.run(spot, seconds)).map(|seat| seat.into_parts().1)
    }
}

/// The time of one lap, in words or on numbers of `bits`.
fn lap_seconds(period: u64, bits: Option<u64>) -> f64 {
    (10 + period) as f64 * bits.map_or(8e-9, |bits| 150e-9 + 0.06e-9 * bits as f64)
}

/// Moves `spot` on by `rows` with the jump.
fn jump(class: &SizeClass, spot: &mut Spot<BigInt>, rows: BigInt) {
    let state = TraceState::new(spot.size.magnitude().clone(), spot.position.magnitude().clone());
    let mut walker = Walker::new(state, class.step().clone(), ClimbMethod::Second);
    walker.climb_at_once((&spot.size + rows).magnitude());
    *spot = walker.state.change_signed(|spot| spot.clone());
}

struct ClassWalk<'a, T> {
    class: &'a SizeClass,
    bounds: &'a Bounds<T>,
    offset: &'a T,
    through: T,
    /// The time of a lap.
    each: f64,
    jump: Option<fn(&SizeClass, &mut Spot<T>, T)>,
}

impl<T: SignedSize> ClassWalk<'_, T> {
    /// Moves `spot` on, never past `through`. At a candidate, the halt holds its survivor.
    fn run(&self, spot: &mut Spot<T>, seconds: &mut f64) -> Halt<T> {
        let (class, period) = (self.class, T::from(self.class.period().into()));
        let mut left = (self.through.clone() - spot.size.clone()) / period.clone();
        loop {
            *seconds -= self.each;
            let lap = class.lap(spot, self.offset, left.clone());
            let at = [spot.size.clone(), lap.seat.clone() + T::one()];
            let slope = |side: &Side<T>| {
                side.per_seat.clone() * lap.rise.clone() + side.per_size.clone() * period.clone()
            };
            if let Some((from, _)) = self.bounds.first_span(&at, &lap.periods, slope) {
                class.slide(spot, &lap, from.clone());
                return Halt::Candidates(at[1].clone() + from * lap.rise);
            }
            if lap.periods == left {
                class.slide(spot, &lap, left);
                return Halt::Passed;
            }
            left = left - lap.periods.clone() - T::one();
            if let Some(jump) = self.jump {
                jump(class, spot, (lap.periods + T::one()) * period.clone());
            } else {
                class.slide(spot, &lap, lap.periods.clone());
                class.pass(spot);
            }
            if *seconds <= 0.0 {
                return Halt::Paused;
            }
        }
    }
}
