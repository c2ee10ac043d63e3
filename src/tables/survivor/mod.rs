//! The table of survivors.
//!
//! The cells are cut into bands. While one band is written, the next is computed, in pieces that
//! start from what the bands before it found. A piece that takes long comes back after each slice.

mod band;
mod chains;
mod front;
mod job;
mod runs;
mod strip;
#[cfg(test)]
mod tests;
mod tiles;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::One;
use serde::{Deserialize, Serialize};

use self::band::{Band, Piece};
use self::front::{Facts, Front};
use self::job::{Job, ROW_SECONDS};
use super::Counting;
use super::grid::{Cell, Cursor, consecutive_from};
use crate::range::Numbers;
use crate::survivor::cost::rough;
use crate::survivor::{Method, Step};
use crate::sweep::{Algorithm, Estimate, Progress, Question, Request};
use crate::table::{Heading, Rows, Schema};
use crate::{Error, Result};

pub(crate) const ALGORITHMS: &[Algorithm] = &[
    Algorithm { name: "naive", cost: "O(n min(p, n)) a row", about: "the literal simulation" },
    Algorithm {
        name: "recurrence",
        cost: "O(n) for each p",
        about: "J(n) = (J(n-1) + p) mod n, for many p side by side",
    },
    Algorithm {
        name: "jump",
        cost: "O(p log n) for each p",
        about: "the recurrence, with each lap of the circle in one stride",
    },
    Algorithm {
        name: "ceiling",
        cost: "O(p log n) for each p",
        about: "d -> ceil(d p/(p-1)), by divide and conquer for a long n",
    },
    Algorithm { name: "binary", cost: "O(1) a row", about: "rotates the bits of n; p = 2 only" },
];

/// The work in one task, and the least for which a task of its own is worth planning.
const SLICE_SECONDS: f64 = 0.02;
const LEAST_TASK_SECONDS: f64 = 50e-6;

/// What is found again faster than this, for each step, is left out of a checkpoint.
const WORTH_SAVING_SECONDS: f64 = 2e-6;

pub(crate) fn schema(sizes: &Numbers, counting: &Counting) -> Schema {
    let names = ["n", "p", "survivor"].into_iter().filter(|&name| name != "p" || counting.has_p());
    let consecutive_from = consecutive_from(sizes, counting);
    Schema { headings: names.map(Heading::number).collect(), consecutive_from }
}

pub(crate) struct Survivors {
    job: Job,
    /// The time of this method, for each second of the grid's.
    slowness: f64,
    /// The first cell, and the time that its row spends on what later rows go on from.
    head_start: Option<(Cell, f64)>,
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
    front: Front,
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

struct Computing {
    band: Band,
    slots: Vec<Slot>,
    /// Those that have no task, with the ones not yet begun in front.
    idle: VecDeque<usize>,
    not_begun: usize,
    unfinished: usize,
    task_seconds: f64,
}

/// A piece, and what is known of it while a worker has it.
struct Slot {
    piece: Option<Piece>,
    starts: Facts,
    seconds: f64,
}

pub(crate) struct Task(Chore);

enum Chore {
    Compute(Vec<(usize, Piece)>),
    Write(Arc<Computed>, Range<u64>),
}

impl Survivors {
    pub fn new(sizes: Numbers, counting: Counting, request: &Request) -> Result<Self> {
        let job = Job::new(sizes, counting, request)?;
        let is_auto = job.method == Method::Auto && !job.is_naive;
        let own = if is_auto { None } else { job.grid.sum(|cell| job.costs.of(cell)) };
        let ratio = own.zip(job.grid.seconds()).map(|(own, auto)| own / auto);
        let slowness = ratio.filter(|ratio| ratio.is_finite()).unwrap_or(1.0);
        let first = job.grid.peek(&job.grid.start()?).cloned();
        let head_start = first.map(|cell| (cell.clone(), head_start(&job, &cell)));
        Ok(Self { job, slowness, head_start })
    }

    fn begin_band(&self, state: &mut State) {
        let job = &self.job;
        if state.error.is_some() || job.grid.peek(&state.planned).is_none() {
            return;
        }
        let (band, pieces) = match Band::new(job, &state.front, &state.planned, state.next_len) {
            Ok(cut) => cut,
            Err(error) => return state.error = Some(error),
        };
        state.next_len = (2 * band.len()).min(job.most_cells());
        state.planned = band.end.clone();
        state.unwritten_cells += band.len();
        let share =
            pieces.iter().map(|piece| piece.seconds).sum::<f64>() / (2 * job.threads) as f64;
        let slot = |piece: Piece| Slot {
            starts: piece.starts(),
            seconds: piece.seconds,
            piece: Some(piece),
        };
        let (count, slots) = (pieces.len(), pieces.into_iter().map(slot).collect());
        state.computing = Some(Computing {
            band,
            slots,
            idle: (0..count).collect(),
            not_begun: count,
            unfinished: count,
            task_seconds: share.clamp(LEAST_TASK_SECONDS, SLICE_SECONDS),
        });
    }

    fn end_band(&self, state: &mut State, Computing { band, slots, .. }: Computing) {
        let pieces: Vec<Piece> = slots.into_iter().filter_map(|slot| slot.piece).collect();
        let sizes = self.job.grid.sizes();
        let cell = band.cell(&self.job, 0);
        let first = cell.n.clone();
        if sizes.next_from(&(&first + 1u8)).is_some() {
            pieces.iter().for_each(|piece| state.front.learn(piece.end()));
        }
        // Steps that depend on `n`, and that the row before had no use for, seldom come back.
        let row = sizes.count_below(&first);
        let is_by_n = self.job.grid.fixed_steps().is_none() || !self.job.costs.is_carried_on(&cell);
        let before = (is_by_n && row.bits() > 0).then(|| sizes.nth(&(row - 1u8))).flatten();
        state.front.trim(&before.unwrap_or_default());
        state.writing.push_back((Arc::new(Computed { band, pieces }), 0));
    }

    fn plan_write(&self, state: &mut State) -> Option<Chore> {
        let (computed, next) = state.writing.iter_mut().find(|(c, next)| *next < c.band.len())?;
        let cells = computed.band.write_from(&self.job, *next);
        *next = cells.end;
        Some(Chore::Write(computed.clone(), cells))
    }

    fn seconds_left(&self, state: &State) -> Option<f64> {
        let grid = &self.job.grid;
        let unplanned = (grid.seconds()? - grid.seconds_before(&state.planned)).max(0.0);
        let head_start = match (&self.head_start, grid.peek(&state.planned)) {
            (Some((first, seconds)), Some(next)) if next.n == first.n => {
                seconds * share_left(&self.job, next) / share_left(&self.job, first)
            }
            _ => 0.0,
        };
        let slots = state.computing.iter().flat_map(|computing| &computing.slots);
        let computing: f64 = slots.map(|slot| slot.seconds).sum();
        Some(
            unplanned * self.slowness
                + head_start
                + computing
                + state.unwritten_cells as f64 * ROW_SECONDS,
        )
    }
}

/// The time to climb to the row of `first`, for the steps that the next row goes on with.
fn head_start(job: &Job, first: &Cell) -> f64 {
    let row = job.grid.steps_at(&first.n).ok();
    let Some((steps, len)) = row.as_ref().and_then(|steps| Some((steps, steps.len()?))) else {
        return 0.0;
    };
    let samples = (0..8u8).filter_map(|part| steps.nth(&(&len * (2 * part + 1) / 16u8)));
    let cells = samples
        .map(|p| Cell { n: first.n.clone(), p })
        .filter(|cell| job.costs.is_carried_on(cell));
    cells.map(|cell| job.costs.climb(&cell, &BigUint::one(), true) * rough(&len) / 8.0).sum()
}

/// The share of its row that is not before `cell`.
fn share_left(job: &Job, cell: &Cell) -> f64 {
    let Ok(steps) = job.grid.steps_at(&cell.n) else { return 1.0 };
    steps.len().map_or(1.0, |len| rough(&(&len - steps.count_below(&cell.p))) / rough(&len))
}

impl Computing {
    fn plan(&mut self) -> Option<Chore> {
        let (mut pieces, mut seconds) = (Vec::new(), 0.0);
        while seconds < self.task_seconds
            && let Some(index) = self.idle.pop_front()
        {
            self.not_begun = self.not_begun.saturating_sub(1);
            seconds += self.slots[index].seconds;
            pieces.extend(self.slots[index].piece.take().map(|piece| (index, piece)));
        }
        (!pieces.is_empty()).then_some(Chore::Compute(pieces))
    }

    /// Gives the time that the piece has gained.
    fn absorb(&mut self, index: usize, piece: Piece) -> f64 {
        if piece.is_done {
            self.unfinished -= 1;
        } else {
            self.idle.push_back(index);
        }
        let gained = (self.slots[index].seconds - piece.seconds).max(0.0);
        self.slots[index] =
            Slot { starts: piece.starts(), seconds: piece.seconds, piece: Some(piece) };
        gained
    }
}

impl Question for Survivors {
    type Saved = Saved;
    type State = State;
    type Task = Task;
    type Outcome = Task;

    fn estimate(&self) -> Estimate {
        let Self { job, head_start, slowness } = self;
        let first = head_start.as_ref().map(|(cell, _)| cell);
        let size = first.map_or(0.0, |cell| rough(&cell.n));
        let circles =
            job.grid.cells().map_or(job.threads as f64, |cells| cells.min(job.threads as f64));
        let held = match job.grid.sizes().len().is_some_and(|len| len.is_one()) {
            true => 0,
            false => job.row.as_ref().map_or(front::MOST_BYTES, |_| 0),
        };
        let long_numbers = first.map_or(0.0, |cell| 2.0 * (cell.n.bits() + cell.p.bits()) as f64);
        let each = long_numbers + if job.is_naive { 8.0 * size } else { 0.0 };
        Estimate {
            method: self.method_name().to_owned(),
            rows: job.grid.cells(),
            seconds: job
                .grid
                .seconds()
                .map(|all| all * slowness + head_start.as_ref().map_or(0.0, |h| h.1)),
            first_row_seconds: first
                .map_or(0.0, |cell| job.costs.climb(cell, &BigUint::one(), false)),
            bytes: (80 * job.most_cells() as usize + held) as f64 + circles * each,
        }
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
            front: Front::default(),
            next_len: self.job.most_cells(),
            error: None,
            seconds,
            unwritten_cells: 0,
        };
        state.front.learn(facts);
        // Progress then counts what the facts have gained.
        self.begin_band(&mut state);
        Ok(state)
    }

    fn save(&self, state: &State) -> Saved {
        let (mut front, starts): (_, Vec<Facts>) = match (state.writing.front(), &state.computing) {
            (Some((oldest, _)), _) => {
                (oldest.band.front.clone(), oldest.pieces.iter().map(Piece::starts).collect())
            }
            (_, Some(next)) => (
                next.band.front.clone(),
                next.slots.iter().map(|slot| slot.starts.clone()).collect(),
            ),
            _ => (state.front.clone(), Vec::new()),
        };
        starts.into_iter().for_each(|facts| front.learn(facts));
        let mut facts =
            self.job.grid.peek(&state.written).map(|_| front.facts()).unwrap_or_default();
        facts.strips.retain(|known| {
            let seconds = strip::seconds(known.steps(), 1, known.size, self.job.method);
            seconds > WORTH_SAVING_SECONDS * known.steps().len as f64
        });
        Saved { cursor: state.written.clone(), facts, seconds: state.seconds }
    }

    fn plan(&self, state: &mut State) -> Result<Option<Task>> {
        let waiting = state.writing.iter().filter(|(c, next)| *next < c.band.len()).count();
        if state.computing.is_none() && waiting <= 1 {
            self.begin_band(state);
        }
        // The next band begins before this one is written, so that no thread waits for it.
        let first_slice =
            state.computing.as_mut().filter(|next| next.not_begun > 0).and_then(Computing::plan);
        let chore = first_slice
            .or_else(|| self.plan_write(state))
            .or_else(|| state.computing.as_mut()?.plan());
        match (chore, &state.error) {
            (None, Some(error)) => Err(error.clone()),
            (chore, _) => Ok(chore.map(Task)),
        }
    }

    fn run(&self, mut task: Task, rows: &mut Rows) -> Result<Task> {
        match &mut task.0 {
            Chore::Compute(pieces) => {
                for (_, piece) in pieces {
                    piece.advance(&self.job, &mut { SLICE_SECONDS })?;
                }
            }
            Chore::Write(computed, cells) => {
                computed.band.write(&self.job, &computed.pieces, cells.clone(), rows);
            }
        }
        Ok(task)
    }

    fn absorb(&self, state: &mut State, task: Task, _: &mut Rows) -> Result<Option<Task>> {
        match task.0 {
            Chore::Compute(pieces) => {
                let computing = state.computing.as_mut().expect("its band is not yet computed");
                for (index, piece) in pieces {
                    state.seconds += computing.absorb(index, piece);
                }
                if let Some(computed) = state.computing.take_if(|band| band.unfinished == 0) {
                    self.end_band(state, computed);
                }
            }
            Chore::Write(computed, cells) => {
                state.unwritten_cells -= cells.end - cells.start;
                state.seconds += (cells.end - cells.start) as f64 * ROW_SECONDS;
                if cells.end == computed.band.len() {
                    state.written = computed.band.end.clone();
                    state.writing.pop_front();
                } else {
                    state.written.move_to(computed.band.cell(&self.job, cells.end));
                }
            }
        }
        Ok(None)
    }

    fn progress(&self, state: &State) -> Progress {
        // In the time of one row of the recurrence.
        let steps = |seconds: f64| seconds / crate::survivor::cost::ROW;
        let total = self.seconds_left(state).map(|left| steps(state.seconds + left));
        Progress { done: steps(state.seconds), total, unit: "steps" }
    }

    fn combine(&self, earlier: Saved, later: Saved) -> Result<Saved> {
        let cursor = Cursor::join(&earlier.cursor, later.cursor)?;
        Ok(Saved { cursor, facts: Facts::default(), seconds: earlier.seconds + later.seconds })
    }
}

impl Survivors {
    /// The algorithm that does most of the first row.
    fn method_name(&self) -> &'static str {
        let Self { job, head_start, .. } = self;
        let step = head_start.as_ref().map(|(cell, _)| job.step(cell));
        let is_long = head_start.as_ref().is_some_and(|(cell, _)| cell.n.bits() > 64);
        let is_dense = job.grid.sizes().is_consecutive()
            && job.grid.sizes().len().is_none_or(|len| !len.is_one());
        match (job.method, step) {
            _ if job.is_naive => "naive",
            (Method::Auto, Some(Step::Word(2))) if job.grid.is_one_cell() => "binary",
            (Method::Auto, Some(Step::Word(_))) if is_long => "ceiling",
            (Method::Auto, _) if is_dense => "recurrence",
            (Method::Second, Some(Step::Word(_))) if is_long => "jump",
            (Method::Second, Some(Step::Word(_))) => "ceiling",
            (Method::Second, _) if is_dense => "recurrence, turn by turn",
            (Method::Auto | Method::Jump, _) => "jump",
            (Method::Recurrence | Method::Second, _) => "recurrence",
            (Method::Ceiling, _) => "ceiling",
            (Method::Binary, _) => "binary",
        }
    }
}
