//! Survivors of circles of any size that have the same counts, and so share their work.

use std::sync::Arc;

use num_bigint::BigUint;

use super::followers::Followers;
use super::known::{ChainFact, Facts, KnownPlaces};
use crate::limits::rough;
use crate::math::circle::Rule;
use crate::math::elimination::{Circle, CircleKind};
use crate::math::interrupt;
use crate::math::simd::Level;
use crate::math::survivor::cost::formula_row;
use crate::math::survivor::simulated::{TURNS_AT_ONCE, word_size};
use crate::math::survivor::{ClimbMethod, CountAtSize, TraceState, Walker, follower};
use crate::{Error, Result};

/// The bookkeeping for one cell.
const CELL_SECONDS: f64 = 300e-9;

/// How the survivor of a circle is found.
#[derive(Clone)]
pub enum Way {
    Climb(CountAtSize),
    /// By the recurrence, with each count from the rule's formula.
    Follow,
    Simulate(CircleKind),
}

impl Way {
    /// The time for a circle of `n` by itself, where that of `from` is known.
    pub fn seconds(&self, from: &BigUint, n: &BigUint, rule: &Rule, method: ClimbMethod) -> f64 {
        match self {
            Self::Climb(step) => step.seconds(from, n, method),
            Self::Follow => formula_row(rule, n) * rough(&(n - from)),
            Self::Simulate(kind) => rough(n) * kind.cost(word_size(n), rule).1,
        }
    }
}

pub struct Chain {
    rule: Rule,
    method: ClimbMethod,
    /// Ascending.
    sizes: Vec<BigUint>,
    climber: Climber,
    seats: Vec<BigUint>,
    /// Why the circle after those of `seats` has no survivor.
    failure: Option<Error>,
}

enum Climber {
    Walker {
        walker: Walker,
        key: BigUint,
        /// The state at the first size, once it has gone on from there.
        start: Option<Arc<TraceState>>,
    },
    Followers(Followers),
    /// Of one circle. It is too large to be saved, so a resumed run starts it again.
    Simulation {
        kind: CircleKind,
        circle: Option<Circle>,
        gone: u64,
    },
}

impl Chain {
    /// For a circle of `n`, which climbs from what is `known` under `key`.
    pub fn new(
        n: &BigUint,
        rule: Rule,
        way: Way,
        method: ClimbMethod,
        (known, key): (&KnownPlaces, BigUint),
    ) -> Result<Self> {
        let climber = match way {
            Way::Climb(step) => {
                let walker = Walker::new(known.chain(&key, n), step, method);
                Climber::Walker { walker, key: key.clone(), start: None }
            }
            Way::Follow => Climber::Followers(Followers::default()),
            Way::Simulate(kind) => Climber::Simulation { kind, circle: None, gone: 0 },
        };
        let mut chain =
            Self { rule, method, sizes: Vec::new(), climber, seats: Vec::new(), failure: None };
        chain.want(n, (known, key)).map(|_| chain)
    }

    /// Whether a circle of `n`, no smaller than those before and under the same counts, can join.
    pub fn takes(&self, n: &BigUint) -> bool {
        match &self.climber {
            Climber::Walker { .. } => true,
            Climber::Followers(followers) => followers.takes(n),
            Climber::Simulation { .. } => false,
        }
    }

    /// Asks for a circle that it [takes](Self::takes). Gives its place among the answers.
    pub fn want(&mut self, n: &BigUint, (known, key): (&KnownPlaces, BigUint)) -> Result<usize> {
        if let Climber::Followers(followers) = &mut self.climber {
            followers.want(n, &self.rule, key, known)?;
        }
        self.sizes.push(n.clone());
        Ok(self.sizes.len() - 1)
    }

    /// An answer, once the work is done.
    pub fn seat(&self, place: usize) -> Result<&BigUint> {
        self.seats
            .get(place)
            .ok_or_else(|| self.failure.clone().expect("only a failure leaves one out"))
    }

    pub fn is_simulated(&self) -> bool {
        matches!(self.climber, Climber::Simulation { .. })
    }

    fn first_size(&self) -> &BigUint {
        &self.sizes[0]
    }

    /// The time that is left of the work that is done in slices.
    pub fn approach_seconds(&self) -> f64 {
        let n = self.first_size();
        match &self.climber {
            Climber::Walker { walker, .. } => walker.seconds_to(n),
            Climber::Followers(followers) => followers.seconds(),
            Climber::Simulation { kind, gone, .. } => {
                rough(&(n - gone)) * kind.cost(word_size(n), &self.rule).1
            }
        }
    }

    /// The time for the rest, which is not sliced.
    pub fn unsliced_seconds(&self) -> f64 {
        let climb = match (&self.climber, self.sizes.last()) {
            (Climber::Walker { walker, .. }, Some(last)) => {
                walker.step().seconds(self.first_size(), last, self.method)
            }
            _ => 0.0,
        };
        climb + CELL_SECONDS * self.sizes.len() as f64
    }

    /// Works for about `seconds`, less what it used. True once every cell has its answer, or one
    /// has a failure, which waits for the rows before it.
    pub fn advance(&mut self, level: Level, seconds: &mut f64) -> Result<bool> {
        let is_done = self.work(level, seconds).or_else(|error| {
            self.failure = Some(error);
            interrupt::check().map(|()| true)
        })?;
        if is_done {
            *seconds -= self.unsliced_seconds();
        }
        Ok(is_done)
    }

    fn work(&mut self, level: Level, seconds: &mut f64) -> Result<bool> {
        let n = word_size(self.first_size());
        match &mut self.climber {
            Climber::Walker { walker, start, .. } => {
                if !walker.climb(&self.sizes[0], seconds) {
                    return Ok(false);
                }
                *start = Some(Arc::new(walker.state.clone()));
                for n in &self.sizes {
                    walker.climb_at_once(n);
                    self.seats.push(walker.seat(&self.rule));
                }
                walker.rest();
                Ok(true)
            }
            Climber::Followers(followers) => followers.advance(level, &mut self.seats, seconds),
            Climber::Simulation { kind, circle: slot, gone } => {
                let fresh = || Circle::new(n, &self.rule, *kind, level);
                let mut circle = slot.take().map_or_else(fresh, Ok)?;
                let most = ((*seconds / kind.cost(n, &self.rule).1) as u64).clamp(1, TURNS_AT_ONCE);
                while *seconds > 0.0 {
                    let seats =
                        follower::timed(seconds, || circle.next_seats(most.min(n - *gone)))?;
                    *gone += seats.len() as u64;
                    if *gone == n {
                        self.seats.push(seats[seats.len() - 1].into());
                        return Ok(true);
                    }
                }
                *slot = Some(circle);
                Ok(false)
            }
        }
    }

    pub fn starts(&self) -> Facts {
        match &self.climber {
            Climber::Walker { key, start: Some(start), .. } => {
                facts(vec![ChainFact { key: key.clone(), state: start.clone() }])
            }
            Climber::Followers(followers) => facts(followers.starts()),
            _ => self.end(),
        }
    }

    pub fn end(&self) -> Facts {
        facts(match &self.climber {
            Climber::Walker { walker, key, .. } => {
                vec![ChainFact { key: key.clone(), state: Arc::new(walker.state.clone()) }]
            }
            Climber::Followers(followers) => followers.end(),
            Climber::Simulation { .. } => Vec::new(),
        })
    }
}

fn facts(chains: Vec<ChainFact>) -> Facts {
    Facts { chains, ..Facts::default() }
}
