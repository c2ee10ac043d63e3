//! The search as a question for the driver: its state, its tasks and its shards.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::band::{Band, SavedBand};
use super::cases::{Cases, Cursor, Cut, band_capacity};
use super::cost::{Costs, expected_span};
use super::ranks::Ranks;
use super::tally::Tally;
use super::task::{Solver, Stage, Task, TileSearch, write};
use super::{Goal, SeatSearch};
use crate::engine::{Choice, Estimate, Progress, Question, Request, Rows, Shard, Verdict};
use crate::limits::rough;
use crate::math::steps::{Method, Shape};
use crate::tables::step_backend::{backend, methods};
use crate::{Error, Result};

/// The hits that a tile may be expected to bring back, where a case can have more than one.
const MOST_HITS: f64 = (1 << 18) as f64;

/// No further band is opened while those in hand have this many cases.
const MOST_LIVE_CASES: usize = 1 << 18;

/// A case in its band, and in two lists of targets.
const CASE_BYTES: f64 = 128.0;

/// How a shard takes its part.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Split {
    /// It searches some of the cases. Without shards, that is all of them.
    Cases,
    /// It tries some of the steps on all the cases, and leaves the rows to `merge`.
    HeldSteps(Shard),
    /// It tries some of the steps on the only case, and writes each that works.
    WrittenSteps(Shard),
}

pub(super) struct StepSearch {
    search: SeatSearch,
    job: Cases,
    solver: Solver,
    split: Split,
    /// The cases between these two points are this run's.
    after: Cursor,
    through: Cursor,
    /// `None` if the sizes have no end.
    costs: Option<Costs>,
    estimate: Estimate,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    /// The cases between these two points are written, or in `bands`.
    after: Cursor,
    through: Cursor,
    bands: Vec<SavedBand>,
    tally: Tally,
}

pub(super) struct State {
    bands: VecDeque<Band>,
    /// How many bands have left the front of `bands`.
    retired: u64,
    /// Where the next band begins.
    next: Cursor,
    paused: VecDeque<Box<TileSearch>>,
    tickets: Arc<()>,
    writes_in_flight: usize,
    tally: Tally,
    cells_tried: f64,
}

impl StepSearch {
    pub fn new(search: &SeatSearch, request: &Request) -> Result<Self> {
        let job = Cases::new(search)?;
        let is_endless = search.goal.quota().is_none() && search.steps.is_open();
        if is_endless && !job.is_single()? {
            return Err(Error::bad_input(
                "-p has no end, so the table would never get past its first n and seat; add --first K, or give -p an end",
            ));
        }
        let is_list =
            |n: Option<u64>| Ok(Ranks::new(search.steps.at(&n.unwrap_or(1).into())?).is_list());
        let last = job.sizes.last().filter(|_| !job.is_open);
        let methods = methods(request, is_list(last.or(Some(job.first_size())))?);
        let solver = Solver {
            backend: backend(request, methods)?,
            seating: job.seating.clone(),
            confirmer: (search.goal == Goal::Check).then(|| methods.others()),
        };
        let costs = (!job.is_open && !is_endless).then(|| Costs::new(&job)).transpose()?;
        let estimate = Estimate {
            method: String::new(),
            rows: None,
            seconds: None,
            first_row_seconds: 0.0,
            bytes: 0.0,
        };
        let (search, split, after, through) =
            (search.clone(), Split::Cases, Cursor::START, Cursor::END);
        let mut question = Self { search, job, solver, split, after, through, costs, estimate };
        if let Some(shard) = request.shard {
            question.take_share(shard)?;
        }
        question.estimate = question.make_estimate(request)?;
        Ok(question)
    }

    fn take_share(&mut self, shard: Shard) -> Result<()> {
        let Some(costs) = &self.costs else {
            return Err(Error::bad_input(
                "--shard: a job with no end cannot be split; give -n an end, and -p too unless a search ends it",
            ));
        };
        if self.job.goal.quota().is_none() && self.job.is_single()? {
            self.split = Split::WrittenSteps(shard);
        } else if self.job.gather(self.after, self.through, Cut::WhenFull, |_, _| ())?
            == self.through
        {
            self.split = Split::HeldSteps(shard);
        } else {
            self.after = costs.boundary(&self.job, shard.index, shard.count)?;
            self.through = costs.boundary(&self.job, shard.index + 1, shard.count)?;
        }
        Ok(())
    }

    fn quota(&self) -> f64 {
        self.job.goal.quota().map_or(f64::INFINITY, |quota| quota as f64)
    }

    /// The pass that finds `quota` steps for each of `cases` cases in circles up to `n`.
    fn shape(&self, n: u64, cases: f64, quota: f64) -> Result<Shape> {
        let steps = self.job.step_range(n)?;
        let lanes = expected_span(n, cases, quota).min(steps.len).max(1.0);
        let largest_step = steps.first + steps.stride * (lanes - 1.0);
        let targets = cases.min(self.job.sizes.count_below(n) as f64 + 1.0);
        Ok(Shape { lanes, runs: 1.0, largest_step, top: n, targets })
    }

    fn make_estimate(&self, request: &Request) -> Result<Estimate> {
        let backend = &self.solver.backend;
        let first = self.shape(self.job.first_size(), 1.0, 1.0)?;
        let (mut whole, mut cases) = (first, (1 << 19) as f64);
        let (mut rows, mut seconds) = (None, None);
        if let (Some(costs), Some(n)) = (&self.costs, self.job.sizes.last()) {
            let (total, shares) = (costs.total(), request.shard.map_or(1.0, |s| s.count as f64));
            cases = total.cases.min(band_capacity(n) as f64);
            whole = self.shape(n, cases, self.quota())?;
            let passes = (total.cells / (whole.lanes * n as f64)).max(1.0);
            let confirming = self.solver.confirmer.map_or(0.0, |methods| {
                methods.seconds(&Shape { lanes: whole.lanes.min(total.rows) / 2.0, ..whole })
            });
            rows = Some(total.rows / shares);
            seconds = Some((backend.seconds(&whole) * passes + confirming) / shares);
        }
        if request.algorithm == Choice::Named(Method::Reciprocal.name())
            && !Method::Reciprocal.takes(whole.largest_step, whole.top)
        {
            return Err(Error::bad_input(
                "--algorithm: reciprocal takes steps and circles below 2^48; sweep and jump take any",
            ));
        }
        let n = self.job.first_size();
        let first_seat = self.job.seats(n)?.first();
        let is_first_out =
            first_seat.is_some_and(|seat| self.job.seating.position(n, seat).is_none());
        Ok(Estimate {
            method: backend.method(&whole),
            rows,
            seconds,
            first_row_seconds: if is_first_out { 0.0 } else { backend.seconds(&first) },
            bytes: cases * CASE_BYTES + (request.threads << 20) as f64,
        })
    }

    fn band(&self, after: Cursor, through: Cursor, cut: Cut) -> Result<Band> {
        let mut band = Band::new(&self.job, after, through, cut)?;
        if let Split::HeldSteps(shard) | Split::WrittenSteps(shard) = self.split {
            let span = expected_span(band.top(), band.len() as f64, self.quota()) as u64;
            band.restrict(share_of(&band.share, span, shard));
        }
        Ok(band)
    }

    fn next_write(&self, state: &mut State) -> Option<Task> {
        if matches!(self.split, Split::HeldSteps(_)) {
            return None;
        }
        let band = state.bands.front_mut()?;
        let ready = band.take_ready(self.job.goal.has_row_for_each_case(), &mut state.tally);
        let (ranks, is_written) = (Arc::clone(&band.ranks), band.is_written());
        if is_written {
            state.bands.pop_front();
            state.retired += 1;
        }
        // A band with no rows still ends in a task, so that the driver is never kept waiting.
        (is_written || !ready.ranks.is_empty()).then(|| {
            state.writes_in_flight += 1;
            Task::Write(ready, ranks)
        })
    }

    fn next_tile(&self, state: &mut State) -> Option<Task> {
        let mut bands = (state.retired..).zip(&mut state.bands);
        let (number, band) = bands.find(|(_, band)| band.has_steps_to_plan())?;
        let (from, wanted) = (band.planned, band.wanted.get());
        let shape = Shape {
            lanes: (band.swept - band.share.start) as f64 + band.expected_rest(),
            runs: 1.0,
            largest_step: rough(&band.ranks.step(from)),
            top: wanted.top(),
            targets: wanted.targets.len() as f64,
        };
        let mut most = self.solver.backend.lanes(&shape);
        if !wanted.first_only {
            most = most.min(((MOST_HITS / band.density) as u64).max(256));
        }
        let steps =
            band.ranks.runs(from, most.clamp(1, u32::MAX.into()).min(band.share.end - from));
        let lanes = steps.iter().map(|run| run.len as u64).sum();
        band.planned += lanes;
        let ticket = Some(Arc::clone(&state.tickets));
        let stage = Stage::Planned(steps, band.wanted.clone());
        Some(Task::Search(Box::new(TileSearch { band: number, from, lanes, stage, ticket })))
    }
}

/// A shard's part of the first `span` of `ranks`.
fn share_of(ranks: &Range<u64>, span: u64, Shard { index, count }: Shard) -> Range<u64> {
    let span = u128::from(span.min(ranks.end - ranks.start));
    let boundary = |index| ranks.start + (span * u128::from(index) / u128::from(count)) as u64;
    boundary(index)..boundary(index + 1)
}

impl Question for StepSearch {
    type Saved = Saved;
    type State = State;
    type Task = Task;
    /// `None` for rows that are written.
    type Outcome = Option<Box<TileSearch>>;

    fn estimate(&self) -> Estimate {
        self.estimate.clone()
    }

    fn open(&self, saved: Option<Saved>) -> Result<State> {
        let fresh = || (self.after, Vec::new(), Tally::default());
        let (next, saved_bands, tally) =
            saved.map_or_else(fresh, |s| (s.through, s.bands, s.tally));
        let mut bands = VecDeque::new();
        for saved in saved_bands {
            let mut band = self.band(saved.after, saved.through, Cut::Never)?;
            band.restore(saved)?;
            bands.push_back(band);
        }
        let (paused, tickets) = Default::default();
        Ok(State {
            bands,
            retired: 0,
            next,
            paused,
            tickets,
            writes_in_flight: 0,
            tally,
            cells_tried: 0.0,
        })
    }

    fn save(&self, state: &State) -> Saved {
        let bands = state.bands.iter().map(Band::save).collect();
        Saved { after: self.after, through: state.next, bands, tally: state.tally.clone() }
    }

    fn can_save(&self, state: &State) -> bool {
        state.writes_in_flight == 0
    }

    fn plan(&self, state: &mut State) -> Result<Option<Task>> {
        loop {
            if let Some(write) = self.next_write(state) {
                return Ok(Some(write));
            }
            while let Some(tile) = state.paused.pop_front() {
                if band_of(state, &tile).is_some_and(|band| band.expected_rest() > 0.0) {
                    return Ok(Some(Task::Search(tile)));
                }
            }
            if Arc::strong_count(&state.tickets) > self.solver.backend.most_tiles() {
                return Ok(None);
            }
            if let Some(tile) = self.next_tile(state) {
                return Ok(Some(tile));
            }
            let live: usize = state.bands.iter().map(|band| band.len() + 1024).sum();
            if state.next >= self.through || live >= MOST_LIVE_CASES {
                return Ok(None);
            }
            let cut = if self.split == Split::Cases { Cut::WhenFullOrSlow } else { Cut::Never };
            let mut band = match self.band(state.next, self.through, cut) {
                // The rows of the bands before it come first.
                Err(_) if !state.bands.is_empty() => return Ok(None),
                band => band?,
            };
            band.settle();
            state.next = band.through;
            state.bands.push_back(band);
        }
    }

    fn run(&self, task: Task, rows: &mut Rows) -> Result<Self::Outcome> {
        match task {
            Task::Search(mut tile) => {
                tile.stage = self.solver.advance(tile.stage)?;
                tile.ticket.take_if(|_| !matches!(tile.stage, Stage::Descending(_)));
                Ok(Some(tile))
            }
            Task::Write(ready, ranks) => {
                write(&ready, &ranks, rows);
                Ok(None)
            }
        }
    }

    fn absorb(
        &self,
        state: &mut State,
        outcome: Self::Outcome,
        _: &mut Rows,
    ) -> Result<Option<Task>> {
        let Some(tile) = outcome else {
            state.writes_in_flight -= 1;
            return Ok(None);
        };
        let Some(band) = band_of(state, &tile) else { return Ok(None) };
        match tile.stage {
            Stage::Found(hits) => {
                band.absorb(tile.from, tile.lanes, hits);
                state.cells_tried += tile.lanes as f64 * band.top() as f64;
            }
            Stage::Disputed(hit) => {
                let (n, seat) = band.case(hit.case);
                let p = band.ranks.step(tile.from + u64::from(hit.lane));
                return Err(Error::check_failed(format!(
                    "mismatch: the search says that step {p} leaves seat {seat} last of {n}, and the second algorithm disagrees; run `josephus self-test`"
                )));
            }
            _ => state.paused.push_back(tile),
        }
        Ok(None)
    }

    fn progress(&self, state: &State) -> Progress {
        let unit = "cells";
        let Some(costs) = &self.costs else {
            return Progress { done: state.cells_tried, total: None, unit };
        };
        let cells_to =
            |point| costs.cells_to(&self.job, point) - costs.cells_to(&self.job, self.after);
        let total = cells_to(self.through);
        let Some(band) = state.bands.front() else {
            return Progress { done: cells_to(state.next), total: Some(total), unit };
        };
        let tried = (band.swept - band.share.start) as f64 * band.top() as f64;
        let rest = band.expected_rest() * band.wanted.get().top() as f64;
        if (band.after, band.through) == (self.after, self.through) {
            return Progress { done: tried, total: Some(tried + rest), unit };
        }
        let (before, after) = (cells_to(band.after), cells_to(band.through));
        let done = before + (after - before) * tried / (tried + rest).max(1.0);
        Progress { done, total: Some(total), unit }
    }

    fn combine(&self, mut earlier: Saved, mut later: Saved) -> Result<Saved> {
        if let (Some(first), Some(second)) = (earlier.bands.pop(), later.bands.pop()) {
            earlier.bands.push(first.followed_by(second, self.job.goal.quota())?);
            return Ok(earlier);
        }
        let is_same_cases = (earlier.after, earlier.through) == (later.after, later.through);
        if !is_same_cases && earlier.through != later.after {
            return Err(Error::bad_input("the shards do not fit together; make them all again"));
        }
        Ok(Saved {
            through: later.through,
            tally: earlier.tally.followed_by(later.tally),
            ..earlier
        })
    }

    fn verdict(&self, state: &State) -> Option<Verdict> {
        (self.job.goal == Goal::Check).then(|| state.tally.verdict(&self.search))
    }
}

/// `None` once the band is written: tiles are planned past its last answer.
fn band_of<'a>(state: &'a mut State, tile: &TileSearch) -> Option<&'a mut Band> {
    state.bands.get_mut(tile.band.checked_sub(state.retired)? as usize)
}
