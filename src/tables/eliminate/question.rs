//! The order of tasks, and what is saved between them.

use std::sync::Arc;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::long::{LongCircle, LongShare, LongStage};
use super::remaining::SEATS_A_TASK;
use super::route::{Route, RouteCost};
use super::rows::SmallRows;
use super::short::SmallCircles;
use super::writer::Writer;
use super::{Cell, Departures, TASK_SECONDS, rows_a_task};
use crate::Result;
use crate::engine::{Estimate, Progress, Question, Rows};
use crate::limits::ensure_time;
use crate::math::elimination::{CircleKind, Findings, SharedSimulation, Snapshot, misfit};
use crate::math::survivor::TraceState;
use crate::tables::grid::Cursor;

/// Circles of more bytes are simulated one at a time.
const SHARED_BYTES: f64 = (16 << 20) as f64;

/// The time to plan one size.
const PLANNING_SECONDS: f64 = 5e-6;

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    /// Before the first circle that is not finished.
    cursor: Cursor,
    /// How far that circle has come, if it is begun.
    begun: Option<Begun>,
}

#[derive(Serialize, Deserialize)]
struct Begun {
    /// The rows of all lesser turns, or seats, are written.
    next_key: BigUint,
    circle: Option<Snapshot>,
    /// Where rows go by seat: the turn of each seat wanted, or 0 while it is still taken.
    turns: Arc<Vec<u64>>,
    trace: Option<TraceState>,
}

#[derive(Clone)]
struct Place {
    cursor: Cursor,
    stage: Option<LongStage>,
}

pub(crate) struct State {
    planned: Place,
    absorbed: Place,
    in_flight: usize,
}

impl State {
    /// Whether every batch that is planned for the circle being written has been absorbed.
    fn is_simulation_at_rest(&self) -> bool {
        let Some(absorbed) = &self.absorbed.stage else { return true };
        let planned =
            self.planned.stage.as_ref().filter(|s| Arc::ptr_eq(&s.circle, &absorbed.circle));
        let is_at_rest = |simulation: &SharedSimulation<_>| {
            absorbed.gone == planned.map_or(simulation.last_turn, |s| s.gone)
        };
        absorbed.circle.simulation.as_ref().is_none_or(is_at_rest)
    }
}

enum Work {
    Rows(SmallRows),
    Small(Vec<SmallCircles>),
    Long(Arc<LongCircle>, LongShare),
}

pub(crate) struct Task {
    work: Work,
    /// The cursor before the task's first circle.
    from: Cursor,
    to: Place,
}

pub(crate) struct Outcome {
    reached: Place,
    rest: Option<Task>,
}

impl Departures {
    /// The share of a task that a circle takes, in time, in text or in turns held at once.
    pub(super) fn load(cell: &Cell, cost: &RouteCost) -> f64 {
        let text = cost.rows / rows_a_task(cell) + cost.listed / SEATS_A_TASK;
        (cost.seconds / TASK_SECONDS).max(text).max(cost.turns / 2e5)
    }

    /// Moves `cursor` past a task's worth of small circles: none, if the next is long.
    fn take_task(&self, cursor: &mut Cursor) -> Result<Option<Work>> {
        if let Some(n) = self.grid.peek(cursor).map(|cell| &cell.n) {
            let next = self.router.selection.past_empty_sizes(n);
            if next > *n {
                self.grid.skip_to(cursor, &next);
                return Ok(Some(Work::Small(Vec::new())));
            }
        }
        if let Some(rows) = self.take_rows(cursor) {
            return Ok(Some(Work::Rows(rows)));
        }
        let circles = self.take_small(cursor)?;
        Ok((!circles.is_empty()).then_some(Work::Small(circles)))
    }

    /// Plans the sizes one by one.
    fn take_small(&self, cursor: &mut Cursor) -> Result<Vec<SmallCircles>> {
        let (mut taken, mut room) = (Vec::new(), 1.0);
        while room > 0.0 {
            match self.take_run(cursor, room) {
                Ok(Some((circles, load))) => {
                    taken.push(circles);
                    room -= load + PLANNING_SECONDS / TASK_SECONDS;
                }
                // The error comes again, after the rows before it.
                Err(error) if taken.is_empty() => return Err(error),
                Ok(None) | Err(_) => break,
            }
        }
        Ok(taken)
    }

    /// Takes small circles of one size that about fill `room`, and gives their load.
    fn take_run(&self, cursor: &mut Cursor, room: f64) -> Result<Option<(SmallCircles, f64)>> {
        let Some(first) = self.grid.peek(cursor) else { return Ok(None) };
        let keys = self.router.selection.keys(&first.n)?;
        let cost_of = |cell: &Cell| self.router.cost(&cell.n, &self.grid.rule(cell)?, &keys);
        let cost = cost_of(first)?;
        let load = Self::load(first, &cost);
        if load > 4.0 || cost.bytes > SHARED_BYTES {
            return Ok(None);
        }
        let mut most = (room / load).ceil() as u64;
        loop {
            let mut after = cursor.clone();
            let Some(cells) = self.grid.next_run(&mut after, most)? else { return Ok(None) };
            let steps = &cells.steps;
            // A greater step may cost far more, or take another route.
            let last =
                Cell { n: cells.n.clone(), p: &steps.first + &steps.stride * (steps.len - 1) };
            let last_cost = if steps.len == 1 { cost } else { cost_of(&last)? };
            let last_load = Self::load(&last, &last_cost);
            if last_cost.route == cost.route && last_load <= 2.0 * load {
                *cursor = after;
                let load = steps.len as f64 * (load + last_load) / 2.0;
                return Ok(Some((SmallCircles { cells, keys, cost }, load)));
            }
            most = steps.len / 2;
        }
    }
}

impl Question for Departures {
    type Saved = Saved;
    type State = State;
    type Task = Task;
    type Outcome = Outcome;

    fn estimate(&self) -> Estimate {
        let first =
            self.grid.start().ok().and_then(|start| self.cost(self.grid.peek(&start)?).ok());
        let largest = std::cell::Cell::new(first.map_or(0.0, |cost| cost.bytes));
        let first_route = first.filter(|cost| cost.rows > 0.0).map(|cost| cost.route.name());
        let routes = std::cell::RefCell::new(Vec::from_iter(first_route));
        let start = self.grid.sizes().first().unwrap_or_default();
        let least = self.router.selection.past_empty_sizes(&start);
        let rows = self.grid.sum_from(&least, |cell| {
            let Ok(cost) = self.cost(cell) else { return 0.0 };
            largest.set(largest.get().max(cost.bytes));
            if cost.rows > 0.0 && !routes.borrow().contains(&cost.route.name()) {
                routes.borrow_mut().push(cost.route.name());
            }
            cost.rows
        });
        let others = if self.grid.is_one_cell() { 0.0 } else { self.threads as f64 };
        let seconds = match least == start {
            true => self.grid.seconds(),
            false => self.grid.sum_from(&least, |cell| self.cost(cell).map_or(0.0, |c| c.seconds)),
        };
        // A job too long to finish is run for its first rows. Each circle is checked in its turn.
        let largest = match seconds.is_some_and(|seconds| ensure_time(seconds, "").is_ok()) {
            true => largest.get(),
            false => first.map_or(0.0, |cost| cost.bytes),
        };
        Estimate {
            method: match &routes.into_inner()[..] {
                [] => self.router.name_without_rows().to_owned(),
                routes => routes.join(", "),
            },
            rows,
            seconds,
            first_row_seconds: first.map_or(0.0, |cost| cost.first_row_seconds),
            bytes: largest + others * largest.min(SHARED_BYTES),
            is_median: false,
        }
    }

    fn open(&self, saved: Option<Saved>) -> Result<State> {
        let Saved { cursor, begun } = match saved {
            Some(saved) => saved,
            None => Saved { cursor: self.grid.start()?, begun: None },
        };
        let mut stage = None;
        if let Some(Begun { next_key, circle, turns, trace }) = begun {
            let cell = self.grid.peek(&cursor).ok_or_else(misfit)?;
            let start = self.begin(cell, Findings { snapshot: circle, turns })?;
            stage = Some(LongStage { next_key, trace, ..start });
        }
        let place = Place { cursor, stage };
        Ok(State { planned: place.clone(), absorbed: place, in_flight: 0 })
    }

    fn save(&self, state: &State) -> Saved {
        let begun = state.absorbed.stage.as_ref().map(|stage| {
            let Findings { snapshot, turns } = stage
                .circle
                .simulation
                .as_ref()
                .map(SharedSimulation::findings)
                .unwrap_or_default();
            let (next_key, trace) = (stage.next_key.clone(), stage.trace.clone());
            Begun { next_key, circle: snapshot, turns, trace }
        });
        Saved { cursor: state.absorbed.cursor.clone(), begun }
    }

    fn can_save(&self, state: &State) -> bool {
        // The literal simulation starts again, so before its first row it has nothing to save.
        let Place { cursor, stage } = &state.absorbed;
        let has_nothing = stage.as_ref().is_some_and(|stage| {
            stage.circle.cost.route == Route::Simulate(CircleKind::Literal)
                && stage.next_key == 1u8.into()
                && self.grid.seconds_before(cursor) == 0.0
        });
        state.is_simulation_at_rest() && !has_nothing
    }

    fn plan(&self, state: &mut State) -> Result<Option<Task>> {
        let State { planned, absorbed, in_flight } = state;
        let from = planned.cursor.clone();
        let stage = match &mut planned.stage {
            Some(stage) => stage,
            unbegun => {
                if let Some(work) = self.take_task(&mut planned.cursor)? {
                    *in_flight += 1;
                    return Ok(Some(Task { work, from, to: planned.clone() }));
                }
                let Some(cell) = self.grid.peek(&from) else { return Ok(None) };
                if *in_flight > 0 && self.cost(cell)?.bytes > SHARED_BYTES {
                    return Ok(None);
                }
                unbegun.insert(self.begin(cell, Findings::default())?)
            }
        };
        // Each share of `remaining` holds a circle of its own.
        if self.router.lists_remaining && *in_flight > 0 && stage.circle.cost.bytes > SHARED_BYTES {
            return Ok(None);
        }
        let is_caught_up =
            |done: &LongStage| Arc::ptr_eq(&done.circle, &stage.circle) && done.gone == stage.gone;
        let is_simulated = absorbed.stage.as_ref().is_some_and(is_caught_up);
        let Some(share) = self.next_share(stage, is_simulated)? else { return Ok(None) };
        let work = Work::Long(stage.circle.clone(), share);
        if stage.is_finished() {
            planned.stage = None;
            self.grid.next_cell(&mut planned.cursor)?;
        }
        *in_flight += 1;
        Ok(Some(Task { work, from, to: planned.clone() }))
    }

    fn run(&self, Task { work, from, to }: Task, rows: &mut Rows) -> Result<Outcome> {
        let writer =
            &mut Writer::new(rows, self.grid.counting(), self.router.selection.is_by_seat());
        match work {
            Work::Rows(sizes) => self.run_rows(&sizes, writer)?,
            Work::Small(runs) => runs.iter().try_for_each(|run| self.run_small(run, writer))?,
            Work::Long(circle, share) => {
                if let Some(rest) = self.run_share(&circle, share, writer)? {
                    let stage = rest.paused_stage(circle.clone());
                    let reached = Place { cursor: from.clone(), stage };
                    let rest = Some(Task { work: Work::Long(circle, rest), from, to });
                    return Ok(Outcome { reached, rest });
                }
            }
        }
        Ok(Outcome { reached: to, rest: None })
    }

    fn absorb(&self, state: &mut State, outcome: Outcome, _: &mut Rows) -> Result<Option<Task>> {
        state.absorbed = outcome.reached;
        state.in_flight -= usize::from(outcome.rest.is_none());
        Ok(outcome.rest)
    }

    fn progress(&self, state: &State) -> Progress {
        let Place { cursor, stage } = &state.absorbed;
        let done =
            self.grid.seconds_before(cursor) + stage.as_ref().map_or(0.0, LongStage::seconds_spent);
        Progress { done, total: self.grid.seconds(), unit: "seconds of work" }
    }

    fn combine(&self, earlier: Saved, later: Saved) -> Result<Saved> {
        Ok(Saved { cursor: Cursor::join(&earlier.cursor, later.cursor)?, begun: later.begun })
    }
}
