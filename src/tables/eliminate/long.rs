//! One circle that takes many tasks.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::route::{Route, RouteCost, Router, SECONDS_A_ROW, roughly};
use super::short::{Listed, seats_at, write_departed};
use super::writer::Writer;
use super::{Cell, Departures, TASK_SECONDS, rows_a_task};
use crate::engine::range::{Numbers, Words};
use crate::math::circle::Rule;
use crate::math::elimination::{Findings, SharedSimulation, misfit};
use crate::math::survivor::{Trace, TraceState};
use crate::{Error, Result};

/// How long a slow single question runs before it hands back the rest.
const SLICE_SECONDS: f64 = 0.1;

pub(super) struct LongCircle {
    cell: Cell,
    rule: Rule,
    keys: Numbers,
    word_keys: Words,
    pub cost: RouteCost,
    pub simulation: Option<SharedSimulation<Words>>,
}

/// How far a long circle has come.
#[derive(Clone)]
pub(super) struct LongStage {
    pub circle: Arc<LongCircle>,
    /// The rows of all lesser keys are written.
    pub next_key: BigUint,
    /// How many turns are simulated.
    pub gone: u64,
    /// The single question of the next key, where it is under way.
    pub trace: Option<TraceState>,
    /// The work left in that question, for progress.
    pub seconds_left: Option<f64>,
}

/// A task's share of a long circle.
pub(super) enum LongShare {
    /// Simulates a batch, and writes the rows of its turns from `least_turn` on.
    Batch {
        gone: u64,
        least_turn: u64,
    },
    /// Writes these seats' rows, after the last batch.
    Seats(Numbers),
    Questions(Numbers),
    /// One slow question. With `answer`, it is the question that confirms it.
    Slow {
        key: BigUint,
        trace: Box<Trace>,
        answer: Option<BigUint>,
    },
}

impl LongShare {
    /// Where the circle stands while this is the rest of a share.
    pub fn paused_stage(&self, circle: Arc<LongCircle>) -> Option<LongStage> {
        let Self::Slow { key, trace, answer } = self else { return None };
        let (state, seconds_left) = (answer.is_none().then(|| trace.state()), trace.seconds());
        Some(LongStage {
            circle,
            next_key: key.clone(),
            gone: 0,
            trace: state,
            seconds_left: Some(seconds_left),
        })
    }
}

impl LongStage {
    pub fn is_finished(&self) -> bool {
        self.circle.keys.next_from(&self.next_key).is_none()
    }

    /// For progress.
    pub fn seconds_spent(&self) -> f64 {
        let LongCircle { keys, cost, simulation, .. } = &*self.circle;
        let written = roughly(Some(&keys.count_below(&self.next_key))) / cost.rows;
        let Some(simulation) = simulation else {
            let on_next_row = |left: f64| (cost.seconds / cost.rows - left).max(0.0);
            return cost.seconds * written + self.seconds_left.map_or(0.0, on_next_row);
        };
        let writing = cost.rows * SECONDS_A_ROW;
        (cost.seconds - writing) * self.gone as f64 / simulation.last_turn as f64
            + writing * written
    }

    /// Moves past the next `most` keys, or all that are left, and returns them.
    fn take_keys(&mut self, most: f64) -> Numbers {
        let rest = self.circle.keys.at_least(&self.next_key);
        let last = rest.nth(&((most as u64).max(1) - 1).into());
        let last = last.unwrap_or_else(|| self.circle.cell.n.clone());
        self.next_key = &last + 1u8;
        rest.at_most(&last)
    }
}

impl Departures {
    /// The stage of `cell` at which these are its findings, and no row is written.
    pub(super) fn begin(&self, cell: &Cell, findings: Findings) -> Result<LongStage> {
        let (rule, keys) = (self.grid.rule(cell)?, self.router.selection.keys(&cell.n)?);
        let (cost, word_keys) = (self.router.cost(&cell.n, &rule, &keys)?, keys.words());
        let (gone, mut simulation) = (findings.gone(), None);
        if self.router.lists_remaining {
            cost.ensure_room_for_lists()?;
        } else if let Route::Simulate(kind) = cost.route {
            let n = match gone {
                0 => cost.simulated_size(&cell.n)?,
                // The memory is already held.
                _ => cell.n.to_u64().ok_or_else(misfit)?,
            };
            let wanted = self.router.selection.is_by_seat().then(|| word_keys.clone());
            let last_turn = word_keys.last().filter(|_| wanted.is_none()).unwrap_or(n);
            let batch = (TASK_SECONDS * cost.turns / cost.seconds).min(rows_a_task(cell)).max(1.0);
            let (circle, way) = ((n, rule.clone()), (kind, self.level));
            simulation = Some(SharedSimulation::new(
                circle,
                way,
                last_turn,
                batch as u64,
                wanted,
                findings,
            )?);
        }
        let circle = LongCircle { cell: cell.clone(), rule, keys, word_keys, cost, simulation };
        Ok(LongStage {
            circle: Arc::new(circle),
            next_key: 1u8.into(),
            gone,
            trace: None,
            seconds_left: None,
        })
    }

    /// Moves `stage` past the next share. Rows by seat wait until the circle `is_simulated`.
    pub(super) fn next_share(
        &self,
        stage: &mut LongStage,
        is_simulated: bool,
    ) -> Result<Option<LongShare>> {
        let circle = stage.circle.clone();
        let LongCircle { cell, rule, keys, cost, simulation, .. } = &*circle;
        match simulation {
            Some(simulation) if stage.gone < simulation.last_turn => {
                let (gone, written) = (stage.gone, stage.next_key.to_u64().unwrap_or(u64::MAX));
                stage.gone = simulation.end_of_batch(gone);
                if simulation.wanted.is_none() {
                    stage.next_key = written.max(stage.gone + 1).into();
                }
                Ok(Some(LongShare::Batch { gone, least_turn: written.max(gone + 1) }))
            }
            Some(simulation) if simulation.wanted.is_none() => Err(misfit()),
            Some(_) => {
                Ok(is_simulated.then(|| LongShare::Seats(stage.take_keys(rows_a_task(cell)))))
            }
            None if self.router.lists_remaining => {
                Ok(Some(LongShare::Questions(stage.take_keys(cost.rows_a_share))))
            }
            None => {
                let key = keys.next_from(&stage.next_key).ok_or_else(misfit)?;
                let mut trace = Box::new(self.router.trace(&cell.n, &key, rule, false)?);
                let seconds = trace.seconds().max(cost.seconds / cost.rows);
                if seconds < TASK_SECONDS && stage.trace.is_none() {
                    let most = rows_a_task(cell).min(TASK_SECONDS / seconds);
                    return Ok(Some(LongShare::Questions(stage.take_keys(most))));
                }
                if let Some(state) = stage.trace.take() {
                    trace.resume(state);
                }
                stage.next_key = &key + 1u8;
                Ok(Some(LongShare::Slow { key, trace, answer: None }))
            }
        }
    }

    /// Returns the rest of the share, if there is any.
    pub(super) fn run_share(
        &self,
        circle: &LongCircle,
        share: LongShare,
        writer: &mut Writer,
    ) -> Result<Option<LongShare>> {
        let LongCircle { cell, rule, word_keys, cost, simulation, .. } = circle;
        match share {
            LongShare::Batch { gone, least_turn } => {
                let simulation = simulation.as_ref().ok_or_else(misfit)?;
                let seats = simulation.run_batch(gone)?;
                let reached = gone + seats.len() as u64;
                if simulation.wanted.is_none() {
                    let turns = word_keys.between(least_turn, reached);
                    writer.write(cell, &turns, &seats_at(&turns, gone, seats));
                }
                if reached < simulation.end_of_batch(gone) {
                    match simulation.failure() {
                        // It matters only to the rows of those who are still seated.
                        Err(error)
                            if simulation.wanted.is_some() && error != Error::cancelled() => {}
                        failure => failure?,
                    }
                }
            }
            LongShare::Seats(seats) => {
                let simulation = simulation.as_ref().ok_or_else(misfit)?;
                let (seats, turns) = (seats.words().between(1, u64::MAX), simulation.turns());
                let before = seats.first().map_or(0, |&first| word_keys.count_below(first));
                let turns = &turns[before as usize..][..seats.len()];
                write_departed(writer, cell, &seats, turns, simulation.failure())?;
            }
            LongShare::Questions(keys) => {
                self.answer(cell, rule, cost.route, &Listed::new(&cell.n, &keys), writer)?;
            }
            LongShare::Slow { key, mut trace, answer } => {
                match (trace.advance(SLICE_SECONDS)?, answer) {
                    (None, answer) => return Ok(Some(LongShare::Slow { key, trace, answer })),
                    (Some(answer), None) if cost.route == Route::TraceBothWays => {
                        *trace = self.router.trace(&cell.n, &answer, rule, true)?;
                        return Ok(Some(LongShare::Slow { key, trace, answer: Some(answer) }));
                    }
                    (Some(answer), None) => writer.write_big(cell, key, answer),
                    (Some(traced_back), Some(answer)) => {
                        Router::confirm(
                            cell,
                            self.router.selection.is_by_seat(),
                            &key,
                            &traced_back,
                        )?;
                        writer.write_big(cell, key, answer);
                    }
                }
            }
        }
        Ok(None)
    }
}
