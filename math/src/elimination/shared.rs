//! One long simulation, which many tasks take forward in turn.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Circle, CircleKind, Seats, Simulator, Snapshot, note_turns};
use crate::circle::Rule;
use crate::simd::Level;
use crate::{Error, Result};

/// What a long simulation has found, as far as it is needed to go on.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// `None` at the start. The literal simulation is never saved, and starts again.
    pub snapshot: Option<Snapshot>,
    /// Where rows go by seat: the turn of each seat wanted, or 0 while it is still taken.
    pub turns: Arc<Vec<u64>>,
}

/// A long simulation, cut into batches of equally many turns.
///
/// The task of a batch holds the lock only while it simulates, and formats its rows outside. A task
/// that gets there early runs the earlier batches too, and leaves their seats for their own tasks, so
/// none ever waits for a task that has not started.
pub struct SharedSimulation<S> {
    n: u64,
    pub last_turn: u64,
    batch_turns: u64,
    rule: Rule,
    kind: CircleKind,
    level: Level,
    /// The seats whose turns are to be noted, where rows go by seat.
    pub wanted: Option<S>,
    state: Mutex<Guarded>,
}

struct Guarded {
    /// Built by the first batch, so that circles that are only planned take no memory.
    circle: Option<Circle>,
    gone: u64,
    findings: Findings,
    /// The seats of finished batches, by how many had left before them.
    waiting: HashMap<u64, Vec<u64>>,
    /// Why the count has stopped short of `last_turn`.
    failure: Option<Error>,
}

impl Findings {
    /// How many have left.
    pub fn gone(&self) -> u64 {
        self.snapshot.as_ref().map_or(0, |snapshot| snapshot.turn)
    }
}

impl<S: Seats> SharedSimulation<S> {
    /// Goes on from `findings` with the turns `1..=last_turn`, `batch_turns` at a time.
    pub fn new(
        (n, rule): (u64, Rule),
        (kind, level): (CircleKind, Level),
        last_turn: u64,
        batch_turns: u64,
        wanted: Option<S>,
        mut findings: Findings,
    ) -> Result<Self> {
        let gone = findings.gone();
        if gone == 0 {
            findings = Findings::default();
        } else if gone > last_turn
            || findings.turns.len() as u64 != wanted.as_ref().map_or(0, S::len)
        {
            return Err(misfit());
        }
        let waiting = HashMap::new();
        let state = Mutex::new(Guarded { circle: None, gone, findings, waiting, failure: None });
        Ok(Self { n, last_turn, batch_turns, rule, kind, level, wanted, state })
    }

    /// How many have left after the batch that follows `gone`.
    pub fn end_of_batch(&self, gone: u64) -> u64 {
        self.last_turn.min(gone + self.batch_turns)
    }

    /// The seats that leave in the batch that follows `gone`: too few, if there is a
    /// [`Self::failure`].
    pub fn run_batch(&self, gone: u64) -> Result<Vec<u64>> {
        let state = &mut *self.lock();
        loop {
            if let Some(seats) = state.waiting.remove(&gone) {
                return Ok(seats);
            }
            if state.failure.is_some() {
                return Ok(Vec::new());
            }
            let circle = match &mut state.circle {
                Some(circle) => circle,
                unbuilt => unbuilt.insert(self.build(&mut state.findings, state.gone)?),
            };
            let end = self.end_of_batch(state.gone);
            let (seats, outcome) = circle.seats_until_failure(end - state.gone);
            state.failure = outcome.err();
            if let Some(wanted) = &self.wanted {
                let turns = Arc::make_mut(&mut state.findings.turns);
                note_turns(wanted, state.gone, &seats, turns);
            }
            state.waiting.insert(state.gone, seats);
            state.gone = end;
        }
    }

    /// The error of the turn at which the count has stopped, if it has.
    pub fn failure(&self) -> Result<()> {
        self.lock().failure.clone().map_or(Ok(()), Err)
    }

    fn build(&self, findings: &mut Findings, gone: u64) -> Result<Circle> {
        let seats_wanted = self.wanted.as_ref().map_or(0, S::len) as usize;
        let circle = match (findings.snapshot.clone(), self.kind) {
            (None, _) if gone == 0 => Circle::new(self.n, &self.rule, self.kind, self.level)?,
            (Some(from), CircleKind::Indexed(method)) => {
                Circle::Indexed(Simulator::resume(self.n, &self.rule, method, self.level, from)?)
            }
            _ => return Err(misfit()),
        };
        // Kept until now in case of an error. Any longer, and the bitmap would be copied.
        findings.snapshot = None;
        if gone == 0 {
            findings.turns = Arc::new(vec![0; seats_wanted]);
        }
        Ok(circle)
    }

    /// All that the batches run so far have found. Nothing large is copied.
    pub fn findings(&self) -> Findings {
        let state = self.lock();
        match &state.circle {
            None => state.findings.clone(),
            Some(Circle::Literal(_)) => Findings::default(),
            Some(Circle::Indexed(simulator)) => Findings {
                snapshot: Some(simulator.snapshot()),
                turns: state.findings.turns.clone(),
            },
        }
    }

    /// The turns of the seats wanted, once every batch has run.
    pub fn turns(&self) -> Arc<Vec<u64>> {
        self.lock().findings.turns.clone()
    }

    fn lock(&self) -> MutexGuard<'_, Guarded> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn misfit() -> Error {
    Error::bad_input("the checkpoint does not fit this circle; delete it and start again")
}
