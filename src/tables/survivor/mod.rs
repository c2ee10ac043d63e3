//! The table of survivors.
//!
//! The cells are cut into bands. While one band is written, the next is computed, in pieces that
//! start from what the bands before it found. A piece that takes long comes back after each slice.

mod band;
mod batch;
mod blocks;
mod buffers;
mod chain;
mod class_climb;
mod classes;
mod computing;
mod cost;
mod followers;
mod job;
mod known;
mod links;
mod pairs;
mod piece;
#[cfg(test)]
mod rule_tests;
pub(super) mod spec;
#[cfg(test)]
mod tests;
mod tile;
mod ways;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::band::Band;
use self::computing::{Computing, SLICE_SECONDS};
use self::cost::TableCost;
use self::job::Plan;
use self::known::{Facts, KnownPlaces};
pub(crate) use self::pairs::Pairs;
use self::piece::{NARROWEST_LANES, Piece};
pub(crate) use self::ways::ALGORITHMS;
use self::ways::ROW_SECONDS;
use super::Counting;
use super::grid::Cursor;
use crate::engine::range::Numbers;
use crate::engine::{Estimate, Progress, Question, Request, Rows};
use crate::math::survivor::strip;
pub(super) use crate::stored::shards::survivor as shards;
use crate::{Error, Result};

/// What is found again faster than this, for each step, is left out of a checkpoint.
const WORTH_SAVING_SECONDS: f64 = 2e-6;

pub(crate) struct Survivors {
    job: Plan,
    cost: TableCost,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    /// Before the first row not yet written.
    cursor: Cursor,
    facts: Facts,
    /// The estimated time of the work so far.
    seconds: f64,
}

pub(crate) struct State {
    written: Cursor,
    /// Bands that are computed and not all written, each with the first cell that has no task yet.
    writing: VecDeque<(Arc<Computed>, u64)>,
    computing: Option<Computing>,
    /// After the last band, and what is known there.
    planned: Cursor,
    known: KnownPlaces,
    next_len: u64,
    /// It waits for the rows before it.
    error: Option<Error>,
    seconds: f64,
    unwritten_cells: u64,
}

pub(crate) struct Computed {
    band: Band,
    pieces: Vec<Piece>,
}

pub(crate) struct Task(Action);

enum Action {
    Compute(Vec<(usize, Piece)>),
    Write(Arc<Computed>, Range<u64>),
}

impl Survivors {
    pub fn new(sizes: Numbers, counting: Counting, request: &Request) -> Result<Self> {
        let job = Plan::new(sizes, counting, request)?;
        Ok(Self { cost: TableCost::new(&job)?, job })
    }

    fn begin_band(&self, state: &mut State) {
        let job = &self.job;
        if state.error.is_some() || job.grid.peek(&state.planned).is_none() {
            return;
        }
        let (band, pieces) = match Band::new(job, &state.known, &state.planned, state.next_len) {
            Ok(cut) => cut,
            Err(error) => return state.error = Some(error),
        };
        state.next_len = (2 * band.len()).min(job.most_cells());
        state.planned = band.end.clone();
        state.unwritten_cells += band.len();
        state.computing = Some(Computing::new(band, pieces, job.threads));
    }

    fn end_band(&self, state: &mut State, (band, pieces): (Band, Vec<Piece>)) {
        let sizes = self.job.grid.sizes();
        let cell = band.cell(&self.job, 0);
        let first = cell.n.clone();
        if sizes.next_from(&(&first + 1u8)).is_some() {
            pieces.iter().for_each(|piece| state.known.learn(piece.end()));
        }
        // Steps that depend on `n`, and that the row before had no use for, seldom come back.
        let row = sizes.count_below(&first);
        let is_by_n = self.job.grid.fixed_steps().is_none() || !self.job.ways.is_carried_on(&cell);
        let before = (is_by_n && row.bits() > 0).then(|| sizes.nth(&(row - 1u8))).flatten();
        state.known.trim(&before.unwrap_or_default());
        state.writing.push_back((Arc::new(Computed { band, pieces }), 0));
    }

    fn plan_write(&self, state: &mut State) -> Option<Action> {
        let (computed, next) = state.writing.iter_mut().find(|(c, next)| *next < c.band.len())?;
        let cells = computed.band.write_from(&self.job, *next);
        *next = cells.end;
        Some(Action::Write(computed.clone(), cells))
    }
}

impl Question for Survivors {
    type Saved = Saved;
    type State = State;
    type Task = Task;
    type Outcome = Task;

    fn estimate(&self) -> Estimate {
        self.cost.estimate(&self.job)
    }

    fn open(&self, saved: Option<Saved>) -> Result<State> {
        let fresh = || {
            Ok::<_, Error>(Saved {
                cursor: self.job.grid.start()?,
                facts: Facts::default(),
                seconds: 0.0,
            })
        };
        let Saved { cursor, facts, seconds } = saved.map_or_else(fresh, Ok)?;
        let mut state = State {
            written: cursor.clone(),
            writing: VecDeque::new(),
            computing: None,
            planned: cursor,
            known: KnownPlaces::default(),
            // Bands start small and double, so that `--limit` and `head` do not wait for a full one.
            next_len: (NARROWEST_LANES * self.job.threads as u64).min(self.job.most_cells()),
            error: None,
            seconds,
            unwritten_cells: 0,
        };
        state.known.learn(facts);
        // Progress then counts what the facts have gained.
        self.begin_band(&mut state);
        Ok(state)
    }

    fn save(&self, state: &State) -> Saved {
        let (mut known, starts): (_, Vec<Facts>) = match (state.writing.front(), &state.computing) {
            (Some((oldest, _)), _) => {
                (oldest.band.known.clone(), oldest.pieces.iter().map(Piece::starts).collect())
            }
            (_, Some(next)) => (next.band.known.clone(), next.starts()),
            _ => (state.known.clone(), Vec::new()),
        };
        starts.into_iter().for_each(|facts| known.learn(facts));
        let mut facts =
            self.job.grid.peek(&state.written).map(|_| known.facts()).unwrap_or_default();
        facts.strips.retain(|held| {
            let seconds = strip::seconds(held.steps(), 1, held.size, self.job.method);
            seconds > WORTH_SAVING_SECONDS * held.steps().len as f64
        });
        Saved { cursor: state.written.clone(), facts, seconds: state.seconds }
    }

    fn plan(&self, state: &mut State) -> Result<Option<Task>> {
        let waiting = state.writing.iter().filter(|(c, next)| *next < c.band.len()).count();
        if state.computing.is_none() && waiting <= 1 {
            self.begin_band(state);
        }
        // The next band begins before this one is written, so that no thread waits for it.
        let compute = |state: &mut State| state.computing.as_mut()?.lend().map(Action::Compute);
        let action = match &state.computing {
            Some(next) if !next.has_all_begun() => compute(state),
            _ => self.plan_write(state).or_else(|| compute(state)),
        };
        match (action, &state.error) {
            (None, Some(error)) => Err(error.clone()),
            (action, _) => Ok(action.map(Task)),
        }
    }

    fn run(&self, mut task: Task, rows: &mut Rows) -> Result<Task> {
        match &mut task.0 {
            Action::Compute(pieces) => {
                for (_, piece) in pieces {
                    piece.advance(&self.job, &mut { SLICE_SECONDS })?;
                }
            }
            Action::Write(computed, cells) => {
                computed.band.write(&self.job, &computed.pieces, cells.clone(), rows)?;
            }
        }
        Ok(task)
    }

    fn absorb(&self, state: &mut State, task: Task, _: &mut Rows) -> Result<Option<Task>> {
        match task.0 {
            Action::Compute(pieces) => {
                let computing = state.computing.as_mut().expect("its band is not yet computed");
                for (index, piece) in pieces {
                    state.seconds += computing.take_back(index, piece);
                }
                if let Some(computed) = state.computing.take_if(|band| band.is_done()) {
                    self.end_band(state, computed.finish());
                }
            }
            Action::Write(computed, cells) => {
                state.unwritten_cells -= cells.end - cells.start;
                state.seconds += (cells.end - cells.start) as f64 * ROW_SECONDS;
                if cells.end == computed.band.len() {
                    state.written = computed.band.end.clone();
                    state.writing.pop_front();
                    let pieces = Arc::into_inner(computed).into_iter().flat_map(|last| last.pieces);
                    pieces.for_each(|piece| piece.recycle(&self.job));
                } else {
                    state.written.move_to(computed.band.cell(&self.job, cells.end));
                }
            }
        }
        Ok(None)
    }

    fn progress(&self, state: &State) -> Progress {
        // In the time of one row of the recurrence.
        let steps = |seconds: f64| seconds / crate::math::survivor::cost::ROW;
        let computing = state.computing.as_ref().map_or(0.0, Computing::seconds_left);
        let planned = state.seconds + computing + state.unwritten_cells as f64 * ROW_SECONDS;
        let left = self.cost.seconds_after(&self.job, &state.planned);
        let total = left.map(|left| steps(planned + left));
        Progress { done: steps(state.seconds), total, unit: "steps" }
    }

    fn combine(&self, earlier: Saved, later: Saved) -> Result<Saved> {
        let cursor = Cursor::join(&earlier.cursor, later.cursor)?;
        Ok(Saved { cursor, facts: Facts::default(), seconds: earlier.seconds + later.seconds })
    }
}
