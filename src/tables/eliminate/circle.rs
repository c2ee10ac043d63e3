//! Simulating a circle, for one task or for many in turn.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::route::{Engine, Quote};
use crate::engine::range::Words;
use crate::limits::ensure_memory;
use crate::math::circle::{Rule, Simulation};
use crate::math::elimination::{Simulator, Snapshot};
use crate::math::simd::Level;
use crate::{Error, Result};

/// The size of a circle that is to be simulated.
pub(super) fn simulated_size(n: &BigUint, quote: &Quote) -> Result<u64> {
    ensure_memory(quote.bytes, "the circle")?;
    n.to_u64().ok_or_else(|| Error::unfinished("a circle past 2^64 cannot be simulated"))
}

pub(super) enum Circle {
    Literal(Simulation),
    Indexed(Simulator),
}

impl Circle {
    pub fn new(n: u64, rule: &Rule, engine: Engine, level: Level) -> Result<Self> {
        match engine {
            Engine::Literal => Simulation::new(n, rule).map(Self::Literal),
            Engine::Indexed(method) => Simulator::new(n, rule, method, level).map(Self::Indexed),
        }
    }

    /// The next `len` seats to leave. There must be as many people.
    pub fn next_seats(&mut self, len: u64) -> Vec<u64> {
        match self {
            Self::Literal(simulation) => simulation.take(len as usize).collect(),
            Self::Indexed(simulator) => {
                let mut seats = vec![0; len as usize];
                simulator.fill(&mut seats);
                seats
            }
        }
    }
}

/// Notes, in the order of the seats `wanted`, the turns of those among `seats`, who follow `gone`.
pub(super) fn note_turns(wanted: &Words, gone: u64, seats: &[u64], turns: &mut [u64]) {
    let departures = seats.iter().zip(gone + 1..);
    if let Some(first) = wanted.first().filter(|_| wanted.is_consecutive()) {
        for (seat, turn) in departures {
            if let Some(slot) = seat.checked_sub(first).and_then(|at| turns.get_mut(at as usize)) {
                *slot = turn;
            }
        }
    } else {
        for (&seat, turn) in departures.filter(|(seat, _)| wanted.contains(**seat)) {
            turns[wanted.count_below(seat) as usize] = turn;
        }
    }
}

/// What a long simulation has found, as far as it is needed to go on.
#[derive(Clone, Debug, Default)]
pub(super) struct Findings {
    /// `None` at the start. The literal simulation is never saved, and starts again.
    pub snapshot: Option<Snapshot>,
    /// Where rows go by seat: the turn of each seat wanted, or 0 while it is still taken.
    pub turns: Arc<Vec<u64>>,
}

/// A long simulation, cut into legs of equally many turns.
///
/// The task of a leg holds the lock only while it simulates, and formats its rows outside. A task
/// that gets there early runs the earlier legs too, and leaves their seats for their own tasks, so
/// none ever waits for a task that has not started.
pub(super) struct Relay {
    pub n: u64,
    pub last_turn: u64,
    pub leg_turns: u64,
    pub rule: Rule,
    pub engine: Engine,
    pub level: Level,
    /// The seats whose turns are to be noted, where rows go by seat.
    pub wanted: Option<Words>,
    pub baton: Mutex<Baton>,
}

pub(super) struct Baton {
    /// Built by the first leg, so that circles that are only planned take no memory.
    circle: Option<Circle>,
    gone: u64,
    findings: Findings,
    /// The seats of finished legs, by how many had left before them.
    waiting: HashMap<u64, Vec<u64>>,
}

impl Baton {
    pub fn new(findings: Findings) -> Mutex<Self> {
        let gone = findings.snapshot.as_ref().map_or(0, |snapshot| snapshot.turn);
        Mutex::new(Self { circle: None, gone, findings, waiting: HashMap::new() })
    }
}

impl Relay {
    /// How many have left after the leg that follows `gone`.
    pub fn end_of_leg(&self, gone: u64) -> u64 {
        self.last_turn.min(gone + self.leg_turns)
    }

    /// The seats that leave in the leg that follows `gone`.
    pub fn run_leg(&self, gone: u64) -> Result<Vec<u64>> {
        let baton = &mut *self.lock();
        loop {
            if let Some(seats) = baton.waiting.remove(&gone) {
                return Ok(seats);
            }
            let circle = match &mut baton.circle {
                Some(circle) => circle,
                unbuilt => unbuilt.insert(self.build(&mut baton.findings, baton.gone)?),
            };
            let end = self.end_of_leg(baton.gone);
            let seats = circle.next_seats(end - baton.gone);
            if let Some(wanted) = &self.wanted {
                let turns = Arc::make_mut(&mut baton.findings.turns);
                note_turns(wanted, baton.gone, &seats, turns);
            }
            baton.waiting.insert(baton.gone, seats);
            baton.gone = end;
        }
    }

    fn build(&self, findings: &mut Findings, gone: u64) -> Result<Circle> {
        let seats_wanted = self.wanted.as_ref().map_or(0, Words::len) as usize;
        let circle = match (findings.snapshot.take(), self.engine) {
            (None, _) if gone == 0 => Circle::new(self.n, &self.rule, self.engine, self.level)?,
            (Some(from), Engine::Indexed(method)) => {
                Circle::Indexed(Simulator::resume(self.n, &self.rule, method, self.level, from)?)
            }
            // An earlier leg has failed to resume, and its error comes first.
            _ => return Err(misfit()),
        };
        if gone == 0 {
            findings.turns = Arc::new(vec![0; seats_wanted]);
        }
        Ok(circle)
    }

    /// All that the legs run so far have found. Nothing large is copied.
    pub fn findings(&self) -> Findings {
        let baton = self.lock();
        match &baton.circle {
            None => baton.findings.clone(),
            Some(Circle::Literal(_)) => Findings::default(),
            Some(Circle::Indexed(simulator)) => Findings {
                snapshot: Some(simulator.snapshot()),
                turns: baton.findings.turns.clone(),
            },
        }
    }

    /// The turns of the seats wanted, once every leg has run.
    pub fn turns(&self) -> Arc<Vec<u64>> {
        self.lock().findings.turns.clone()
    }

    fn lock(&self) -> MutexGuard<'_, Baton> {
        self.baton.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn misfit() -> Error {
    Error::bad_input("the checkpoint does not fit this circle; delete it and start again")
}
