//! The survivors of ever larger circles under one rule, each found from those before where it can be.

use std::collections::HashMap;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use crate::Result;
use crate::arithmetic::add_mod;
use crate::circle::{Count, Formula, Rule, Start, Turn};
use crate::elimination::{Circle, CircleKind};
use crate::interrupt;
use crate::limits::{ensure_time, rough};
use crate::simd::Level;
use crate::survivor::cost::{FORMULA_ROW, formula_row};
use crate::survivor::{
    ClimbMethod, Place, Stepping, TraceState, Walker, naive, naive_turn_seconds, seat_by,
};

/// The bookkeeping for one size.
const SIZE_SECONDS: f64 = 300e-9;

/// The work between two looks at whether the run is cancelled.
const SLICE_SECONDS: f64 = 0.01;
const TURNS_AT_ONCE: u64 = 1 << 12;

/// The step of a rule that counts it on every turn, from seat 1.
pub fn plain_step(rule: &Rule) -> Option<BigUint> {
    match rule.count() {
        _ if *rule.start() != Start::default() => None,
        Count::BigStep(p) => Some(p.clone()),
        Count::Varying(counts) if Some(counts.at_turn(1)) != rule.steady_word().map(u128::from) => {
            None
        }
        _ => rule.steady_word().map(BigUint::from),
    }
}

/// Takes `at`, a size and its survivor under the plain step `p`, row by row to the size `n`.
#[inline]
pub fn row_by_row(at: &mut [u64; 2], p: u64, n: u64) -> u64 {
    let [size, seat] = at;
    while *size < n {
        *size += 1;
        *seat = add_mod(*seat - 1, if p < *size { p } else { p % *size }, *size) + 1;
    }
    *seat
}

pub struct Survivors {
    rule: Rule,
    way: Way,
    /// The climbs that larger circles can go on from, by the key of their step.
    walkers: HashMap<BigUint, Walker>,
}

enum Way {
    Climb(Stepping, ClimbMethod),
    /// A formula in `left` alone, and how far its one climb has come.
    Rows(Formula, Place),
    Alone(Alone),
}

/// How a circle is answered that shares no work with others.
#[derive(Clone, Copy)]
pub enum Alone {
    Recurrence(ClimbMethod),
    Simulation(CircleKind),
}

impl Alone {
    /// The survivor of `n`, under the rule of that circle.
    pub fn seat(self, n: &BigUint, rule: &Rule) -> Result<BigUint> {
        let size = n.to_u64().unwrap_or(u64::MAX);
        match self {
            Self::Simulation(CircleKind::Literal) => naive(size, rule).map(BigUint::from),
            Self::Simulation(kind) => {
                ensure_time(self.seconds(n, rule), "the simulation")?;
                let (mut circle, mut last) = (Circle::new(size, rule, kind, Level::best())?, None);
                for gone in (0..size).step_by(TURNS_AT_ONCE as usize) {
                    last = circle.next_seats((size - gone).min(TURNS_AT_ONCE))?.pop();
                }
                Ok(last.expect("a circle has people in it").into())
            }
            Self::Recurrence(method) => seat_by(method, n, n, rule),
        }
    }

    fn seconds(self, n: &BigUint, rule: &Rule) -> f64 {
        let size = n.to_u64().unwrap_or(u64::MAX);
        rough(n)
            * match self {
                Self::Recurrence(_) => formula_row(rule, n),
                Self::Simulation(CircleKind::Literal) => naive_turn_seconds(size, rule),
                Self::Simulation(kind) => kind.cost(size, rule).1,
            }
    }
}

impl Survivors {
    /// By the recurrence, which `rule` must have. `place` is from [`Self::place`].
    pub fn climbing(rule: Rule, method: ClimbMethod, place: Option<TraceState>) -> Self {
        let way = match (Stepping::new(&rule, method), rule.count()) {
            (Some(stepping), _) => Way::Climb(stepping, method),
            (None, Count::Formula(formula)) if formula.reads_only_left() => {
                let known = place.as_ref().and_then(TraceState::word_place);
                Way::Rows(formula.clone(), known.unwrap_or(Place::SURVIVOR))
            }
            (None, _) => Way::Alone(Alone::Recurrence(method)),
        };
        let mut survivors = Self { rule, way, walkers: HashMap::new() };
        place.into_iter().for_each(|place| survivors.go_on_from(place));
        survivors
    }

    pub fn simulating(rule: Rule, kind: CircleKind) -> Self {
        Self { rule, way: Way::Alone(Alone::Simulation(kind)), walkers: HashMap::new() }
    }

    /// Whether each circle's survivor follows from those of smaller ones.
    pub fn share_their_work(&self) -> bool {
        match &self.way {
            Way::Climb(stepping, _) => stepping.serves_larger_circles(),
            Way::Rows(..) => true,
            Way::Alone(_) => false,
        }
    }

    /// Whether the jump takes strides, and so differs from the recurrence.
    pub fn can_jump(&self) -> bool {
        matches!(&self.way, Way::Climb(stepping, _) if !matches!(stepping, Stepping::Listed(_)))
    }

    /// The way to take in place of [`Self::seat`], which lets each circle have its own rule.
    pub fn alone(&self) -> Option<Alone> {
        if let Way::Alone(alone) = self.way { Some(alone) } else { None }
    }

    fn go_on_from(&mut self, place: TraceState) {
        if let Way::Climb(Stepping::Same(step), method) = &self.way {
            self.walkers.insert(step.key(), Walker::new(place, step.clone(), *method));
        }
    }

    /// How far the climb has come, if one climb serves every size.
    pub fn place(&self) -> Option<TraceState> {
        match &self.way {
            Way::Climb(Stepping::Same(_), _) => {
                self.walkers.values().next().map(|walker| walker.state.clone())
            }
            Way::Rows(_, at) => Some(TraceState::new(at.size.into(), at.position.into())),
            _ => None,
        }
    }

    /// Takes note that `seat` is last among `n`, under a [`plain_step`].
    pub fn know(&mut self, n: BigUint, seat: &BigUint) {
        self.go_on_from(TraceState::new(n, seat - 1u8));
    }

    /// The time for a circle of `n`, with nothing known.
    pub fn first_seconds(&self, n: &BigUint) -> f64 {
        SIZE_SECONDS
            + match &self.way {
                Way::Climb(stepping, method) => stepping.at(n).seconds(&BigUint::one(), n, *method),
                Way::Rows(..) => rough(n) * formula_row(&self.rule, n),
                Way::Alone(alone) => alone.seconds(n, &self.rule),
            }
    }

    /// The time for a circle of `n`, after those just below it.
    pub fn next_seconds(&self, n: &BigUint) -> f64 {
        if self.share_their_work() { SIZE_SECONDS } else { self.first_seconds(n) }
    }

    /// The memory for a circle of `n`.
    pub fn bytes(&self, n: &BigUint) -> f64 {
        match self.way {
            Way::Alone(Alone::Simulation(kind)) => {
                kind.cost(n.to_u64().unwrap_or(u64::MAX), &self.rule).0
            }
            _ => 0.0,
        }
    }

    /// The survivor of `n`, which is no smaller than the sizes before, at a cost that is taken from
    /// `seconds`. `None` if they ran out, in a climb that can go on from [`Self::place`].
    pub fn seat(&mut self, n: &BigUint, seconds: &mut f64) -> Result<Option<BigUint>> {
        let cost = self.next_seconds(n);
        let (stepping, method) = match &mut self.way {
            Way::Climb(stepping, method) => (&*stepping, *method),
            Way::Rows(formula, at) => return by_rows(&self.rule, formula, at, n, seconds),
            Way::Alone(alone) => {
                *seconds -= cost;
                return alone.seat(n, &self.rule).map(Some);
            }
        };
        if !stepping.serves_larger_circles() {
            self.walkers.clear();
        }
        let step = stepping.at(n);
        let walker = (self.walkers.entry(step.key()))
            .or_insert_with(|| Walker::new(TraceState::survivor(), step, method));
        if matches!(stepping, Stepping::Same(_)) {
            if !walker.climb(n, seconds) {
                return ensure_time(walker.seconds_to(n), "the next circle").map(|()| None);
            }
        } else {
            while !walker.climb(n, &mut { SLICE_SECONDS }) {
                interrupt::check()?;
                ensure_time(walker.seconds_to(n), "the next circle")?;
            }
        }
        *seconds -= cost;
        Ok(Some(walker.seat(&self.rule)))
    }
}

/// [`Survivors::seat`] for a formula in `left` alone. `at` stops short of turn 1, which may have no count.
fn by_rows(
    rule: &Rule,
    formula: &Formula,
    at: &mut Place,
    n: &BigUint,
    seconds: &mut f64,
) -> Result<Option<BigUint>> {
    ensure_time(rough(n) * FORMULA_ROW, "the next circle")?;
    let size = n.to_u64().expect("a year is not enough for more");
    // The recurrence of this circle alone names the earliest turn that fails.
    let earliest = |error| seat_by(ClimbMethod::Auto, n, n, rule).err().unwrap_or(error);
    let passed =
        |left| formula.passed_over(Turn::numbered(size - left + 1, left)).map_err(earliest);
    let climbed = |at: Place, passed: u64| Place {
        size: at.size + 1,
        position: (at.position + passed + 1) % (at.size + 1),
    };
    while at.size + 1 < size {
        if *seconds <= 0.0 {
            return Ok(None);
        }
        *seconds -= FORMULA_ROW;
        *at = climbed(*at, passed(at.size + 1)?);
    }
    *seconds -= SIZE_SECONDS;
    let position = match rule.start() {
        _ if at.size == size => at.position,
        Start::FirstOut(_) => climbed(*at, 0).position,
        Start::At(_) => climbed(*at, passed(size)?).position,
    };
    Ok(Some((rule.start().seat() - 1u8 + position) % n + 1u8))
}
