//! One person, followed through the count in slices, with a small state that can be saved.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};
use serde::{Deserialize, Serialize};

use super::cost::{self, ln_ratio};
use super::follower::Follower;
use super::laps::{LapMap, Laps};
use super::step::{low_word, rotation};
use super::turning::Spot;
use super::{ClimbMethod, CountAtSize, Place, Stepping};
use crate::circle::Rule;
use crate::interrupt;
use crate::limits::rough;
use crate::{Error, Result};

/// Where the person stands, from 0 at the next to be counted, while `size` people are left.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TraceState {
    size: BigUint,
    position: BigUint,
    /// Work in progress that starts from that place, or under a backward step from its mirror image.
    laps: Option<Laps>,
}

impl TraceState {
    /// The one who is left at the end.
    pub fn survivor() -> Self {
        Self::new(BigUint::one(), BigUint::ZERO)
    }

    pub fn new(size: BigUint, position: BigUint) -> Self {
        Self { size, position, laps: None }
    }

    pub fn size(&self) -> &BigUint {
        &self.size
    }

    pub fn word_place(&self) -> Option<Place> {
        Some(Place { size: self.size.to_u64()?, position: self.position.to_u64()? })
    }

    /// Lets `change` move the person, in numbers that have a sign.
    pub(crate) fn change_signed<T>(&mut self, change: impl FnOnce(&mut Spot<BigInt>) -> T) -> T {
        let mut spot =
            Spot { size: self.size.clone().into(), position: self.position.clone().into() };
        let result = change(&mut spot);
        *self = Self::new(spot.size.into_parts().1, spot.position.into_parts().1);
        result
    }

    fn mirror(&mut self) {
        self.position = &self.size - &self.position - 1u8;
    }

    fn take_laps(&mut self, p: u64) -> Laps {
        self.laps.take().unwrap_or_else(|| Laps::new(&self.size * p - &self.position))
    }
}

impl From<Place> for TraceState {
    fn from(place: Place) -> Self {
        Self::new(place.size.into(), place.position.into())
    }
}

/// A person followed under one [`CountAtSize`], in either direction.
#[derive(Clone, Debug)]
pub struct Walker {
    pub state: TraceState,
    step: CountAtSize,
    method: ClimbMethod,
    /// Keeps its powers from slice to slice.
    map: Option<LapMap>,
}

impl Walker {
    pub fn new(state: TraceState, step: CountAtSize, method: ClimbMethod) -> Self {
        Self { state, step, method, map: None }
    }

    pub fn step(&self) -> &CountAtSize {
        &self.step
    }

    /// The time left to climb to a circle of `n`.
    pub fn seconds_to(&self, n: &BigUint) -> f64 {
        let whole = self.step.seconds(&self.state.size, n, self.method);
        let forward = self.step.mirrored(self.method);
        match (&self.state.laps, forward.as_ref().unwrap_or(&self.step)) {
            (Some(laps), &CountAtSize::Word(p)) => {
                let all = ln_ratio(n, &self.state.size) / (1.0 / (p - 1) as f64).ln_1p();
                whole * (1.0 - laps.done() as f64 / all.max(1.0)).max(0.0)
            }
            _ => whole,
        }
    }

    /// Does `work` under the forward step, if the step is the mirror image of one.
    fn in_mirror<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let forward = self.step.mirrored(self.method)?;
        let backward = std::mem::replace(&mut self.step, forward);
        self.state.mirror();
        let result = work(self);
        self.state.mirror();
        self.step = backward;
        Some(result)
    }

    /// Goes back in time for about `seconds`, less what it used. True once the circle has `n`.
    pub fn climb(&mut self, n: &BigUint, seconds: &mut f64) -> bool {
        if self.state.size >= *n {
            return true;
        }
        if let Some(is_done) = self.in_mirror(|walker| walker.climb(n, seconds)) {
            return is_done;
        }
        while self.state.size < *n {
            if *seconds <= 0.0 {
                return false;
            }
            match (self.state.word_place(), &self.step) {
                (Some(from), _) if from.size < u64::MAX => {
                    self.climb_in_words(from, n.to_u64().unwrap_or(u64::MAX), seconds);
                }
                (_, &CountAtSize::Word(p))
                    if self.state.laps.is_some()
                        || self.step.takes_laps(&self.state.size, n, self.method) =>
                {
                    self.climb_by_laps(p, n, seconds);
                }
                (_, CountAtSize::Turning { counts, phase })
                    if self.method != ClimbMethod::Recurrence =>
                {
                    *seconds -= counts.len() as f64 * self.step.big_stride(&self.state.size);
                    self.state.change_signed(|spot| counts.climb(spot, *phase, &n.clone().into()));
                }
                _ => {
                    *seconds -= self.step.big_stride(&self.state.size);
                    self.climb_one_stride(n);
                }
            }
        }
        true
    }

    /// The same in one slice, with no time spent on estimates.
    pub fn climb_at_once(&mut self, n: &BigUint) {
        if let Some((from, to)) = self.state.word_place().zip(n.to_u64()) {
            self.state = TraceState::new(n.clone(), self.step.climb(from, to, self.method).into());
        }
        while !self.climb(n, &mut { f64::MAX }) {}
    }

    /// Frees what only a climb in progress needs.
    pub fn rest(&mut self) {
        self.map = None;
    }

    /// The seat of the person, once the climb has reached the whole circle.
    pub fn seat(&self, rule: &Rule) -> BigUint {
        let TraceState { size: n, position, .. } = &self.state;
        let seat = position + rotation(n, rule, &self.step);
        if seat < *n { seat + 1u8 } else { seat - n + 1u8 }
    }

    fn climb_in_words(&mut self, from: Place, to: u64, seconds: &mut f64) {
        let cost = |to| self.step.word_seconds(from.size, to, self.method);
        let size = reach(from.size, to, seconds, cost);
        self.state = TraceState::new(size.into(), self.step.climb(from, size, self.method).into());
    }

    fn climb_by_laps(&mut self, p: u64, n: &BigUint, seconds: &mut f64) {
        let map = self.map.get_or_insert_with(|| LapMap::backward(p));
        let mut laps = self.state.take_laps(p);
        if map.climb(&mut laps, &(n * (p - 1)), seconds) {
            self.state = TraceState::new(n.clone(), n * p - laps.label);
        } else {
            self.state.laps = Some(laps);
        }
    }

    /// Takes every whole period that does not wrap, and then one row.
    fn climb_one_stride(&mut self, n: &BigUint) {
        let TraceState { size, position, .. } = &mut self.state;
        if let Some((sum, len)) =
            self.step.period().filter(|_| self.method != ClimbMethod::Recurrence)
        {
            let (mut periods, gain) = ((n - &*size) / len, &sum - len);
            if !gain.is_zero() {
                periods = periods.min((&*size - &*position - 1u8) / gain);
            }
            *size += &periods * len;
            *position += periods * sum;
        }
        if *size < *n {
            *size += 1u8;
            *position = (&*position + self.step.count(size)) % &*size;
        }
    }

    /// Goes forward in time for about `seconds`. True once the person is the next to leave.
    fn descend(&mut self, mut seconds: f64) -> bool {
        if let Some(leaves) = self.in_mirror(|walker| walker.descend(seconds)) {
            return leaves;
        }
        if let Some(mut place) = self.state.word_place() {
            let turns = (seconds / self.step.word_stride()) as u64;
            let leaves = self.step.descend(&mut place, turns.max(1));
            self.state = place.into();
            return leaves;
        }
        if let CountAtSize::Word(p @ 2..) = self.step {
            let map = self.map.get_or_insert_with(|| LapMap::forward(p));
            let mut laps = self.state.take_laps(p);
            let leaves = map.descend(&mut laps, &mut seconds);
            if leaves {
                let size = laps.label / p + 1u8;
                self.state = TraceState::new(size.clone(), (p - 1) % size);
            } else {
                self.state.laps = Some(laps);
            }
            return leaves;
        }
        while seconds > 0.0 {
            let turns =
                if let CountAtSize::Turning { counts, .. } = &self.step { counts.len() } else { 1 };
            seconds -= turns as f64 * self.step.big_stride(&self.state.size);
            if self.descend_one_stride() {
                return true;
            }
        }
        false
    }

    /// Takes every whole period that ends before the person, and then one turn.
    fn descend_one_stride(&mut self) -> bool {
        if let CountAtSize::Turning { counts, phase } = &self.step {
            return self.state.change_signed(|spot| counts.descend(spot, *phase));
        }
        let TraceState { size, position, .. } = &mut self.state;
        if let Some((sum, len)) = self.step.period() {
            let (periods, rest) = position.div_rem(&sum);
            *size -= periods * len;
            *position = rest;
        }
        let after = (&*position + &*size - self.step.count(size) % &*size) % &*size;
        if &after + 1u8 == *size {
            return true;
        }
        *size -= 1u8;
        *position = after;
        false
    }

    /// The time that a typical seat takes to leave: each look finds it with chance `1 / count`.
    fn seconds_to_leave(&self) -> f64 {
        let (size, forward) = (&self.state.size, self.step.mirrored(self.method));
        let step = forward.as_ref().unwrap_or(&self.step);
        let looks = rough(step.rows_a_lap().as_ref().map_or(size, |rows| rows.min(size)));
        match *step {
            _ if size.bits() <= 64 => looks * step.word_stride(),
            CountAtSize::Word(p @ 2..) => cost::split_laps(p, 1.0, size.bits()),
            _ => looks * step.big_stride(size),
        }
    }
}

/// How far past `from`, and at most to `to`, a climb gets in `seconds`, from which it is paid.
pub fn reach(from: u64, mut to: u64, seconds: &mut f64, cost: impl Fn(u64) -> f64) -> u64 {
    loop {
        let needed = cost(to);
        if needed <= *seconds || to - from <= 1 {
            *seconds -= needed + 50e-9;
            return to;
        }
        to = from + (to - from) / 2;
    }
}

#[derive(Clone, Debug)]
enum Person {
    Walker(Walker),
    Follower(Follower),
}

/// A single question about one circle, answered in slices, under a rule that has a recurrence.
#[derive(Clone, Debug)]
pub struct Trace {
    person: Person,
    n: BigUint,
    /// The rule, if the question is for a seat.
    seating: Option<Rule>,
}

impl Trace {
    /// Asks which seat leaves on `turn`.
    pub fn seat_at_turn(n: &BigUint, turn: &BigUint, rule: &Rule) -> Result<Self> {
        Self::seat_by(ClimbMethod::Auto, n, turn, rule)
    }

    /// The same with no leap, to check an answer that leaps may have found.
    pub fn seat_without_leaps(n: &BigUint, turn: &BigUint, rule: &Rule) -> Result<Self> {
        Self::seat_by(
            if n.bits() <= 64 { ClimbMethod::Jump } else { ClimbMethod::Second },
            n,
            turn,
            rule,
        )
    }

    /// The same, by a given method.
    pub fn seat_by(method: ClimbMethod, n: &BigUint, turn: &BigUint, rule: &Rule) -> Result<Self> {
        ensure_within("turn", turn, n, rule)?;
        let trace = |person| Self { person, n: n.clone(), seating: Some(rule.clone()) };
        let Some(step) = Stepping::new(rule, method).map(|stepping| stepping.at(n)) else {
            return Ok(trace(Person::Follower(Follower::leaving_on(low_word(turn), n, rule)?)));
        };
        if matches!(step, CountAtSize::Listed { .. }) && turn.bits() > 64 {
            return Err(Error::unfinished(
                "these counts are taken turn by turn, and 2^64 turns would take thousands of years; ask for an earlier turn",
            ));
        }
        let size = n - turn + 1u8;
        let position = (step.count(&size) - 1u8) % &size;
        Ok(trace(Person::Walker(Walker::new(TraceState::new(size, position), step, method))))
    }

    /// Asks on which turn `seat` leaves.
    pub fn turn_of_seat(n: &BigUint, seat: &BigUint, rule: &Rule) -> Result<Self> {
        ensure_within("seat", seat, n, rule)?;
        let person = match Stepping::new(rule, ClimbMethod::Auto).map(|stepping| stepping.at(n)) {
            Some(step) => {
                let position = (seat - 1u8 + n - rotation(n, rule, &step)) % n;
                Person::Walker(Walker::new(
                    TraceState::new(n.clone(), position),
                    step,
                    ClimbMethod::Auto,
                ))
            }
            None => Person::Follower(Follower::seated_at(low_word(seat), n, rule)?),
        };
        Ok(Self { person, n: n.clone(), seating: None })
    }

    /// An estimate of the work left. For the turn of a seat, it is that of a typical seat.
    pub fn seconds(&self) -> f64 {
        match (&self.person, &self.seating) {
            (Person::Walker(walker), Some(_)) => walker.seconds_to(&self.n),
            (Person::Walker(walker), None) => walker.seconds_to_leave(),
            (Person::Follower(follower), Some(_)) => follower.seconds_to_climb(),
            (Person::Follower(follower), None) => follower.seconds_to_leave(),
        }
    }

    /// Works for about `seconds`, and gives the answer if that was enough. Fails if the run is
    /// cancelled, or on the first turn that the answer needs and that has no count.
    pub fn advance(&mut self, mut seconds: f64) -> Result<Option<BigUint>> {
        interrupt::check()?;
        let Self { person, n, seating } = self;
        Ok(match (person, seating) {
            (Person::Walker(walker), Some(rule)) => {
                walker.climb(n, &mut seconds).then(|| walker.seat(rule))
            }
            (Person::Walker(walker), None) => {
                walker.descend(seconds).then(|| &*n - &walker.state.size + 1u8)
            }
            (Person::Follower(follower), Some(_)) => follower.climb(&mut seconds)?.map(Into::into),
            (Person::Follower(follower), None) => follower.descend(seconds)?.map(Into::into),
        })
    }

    pub fn state(&self) -> TraceState {
        match &self.person {
            Person::Walker(walker) => walker.state.clone(),
            Person::Follower(follower) => follower.place.into(),
        }
    }

    /// Goes on from a state of the same question.
    pub fn resume(&mut self, state: TraceState) {
        match &mut self.person {
            Person::Walker(walker) => walker.state = state,
            Person::Follower(follower) => {
                follower.place = state.word_place().unwrap_or(follower.place);
            }
        }
    }
}

pub(super) fn ensure_within(what: &str, number: &BigUint, n: &BigUint, rule: &Rule) -> Result<()> {
    rule.ensure_fits(n)?;
    if number.is_zero() || number > n {
        return Err(Error::bad_input(format!(
            "a circle of {n} has no {what} {number}; choose a {what} in 1..{n}"
        )));
    }
    Ok(())
}
