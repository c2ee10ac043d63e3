//! The search as a question for the driver: its state, its tasks and its shards.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::band::{Band, Cursor, Ranked, SavedBand};
use super::cases::{Cases, too_large};
use super::cost::{BAND_LIMIT, Costs, STRETCHES, band_capacity, expected_span};
use super::ranks::{Ranks, band};
use super::rules::{RuleSearch, Waiting};
use super::solver::{Solver, Stage};
use super::tally::Tally;
use super::task::{Task, TileSearch, write};
use super::verdict::verdict;
use super::{Goal, SeatSearch};
use crate::engine::{Estimate, Notes, Progress, Question, Request, Rows, Verdict};
use crate::limits::rough;
use crate::math::steps::Shape;
use crate::stored::shards::bands::BandLimit;
use crate::stored::shards::steps::{self as shards, Split};
use crate::tables::steps::backend::{self, backend};
use crate::{Error, Result};

/// No further band is opened while those in hand have this many cases.
const MOST_LIVE_CASES: usize = 1 << 18;

/// A case in its band, and in two lists of targets.
const CASE_BYTES: f64 = 128.0;

pub(super) struct StepSearch {
    search: SeatSearch,
    job: Cases,
    solver: Solver,
    /// The solver's backend, unless the rule is the plain step.
    rules: Option<Arc<RuleSearch>>,
    /// Where a search that may never succeed says so.
    notes: Option<Notes>,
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
    bands: VecDeque<Band<Ranks>>,
    /// How many bands have left the front of `bands`.
    retired: u64,
    /// Where the next band begins.
    next: Cursor,
    paused: VecDeque<Box<TileSearch>>,
    /// Each tile that the backend has holds a reference to this, and so they are counted.
    backend_slots: Arc<()>,
    writes_in_flight: usize,
    tally: Tally,
    cells_tried: f64,
    waiting: Waiting,
}

impl StepSearch {
    pub fn new(search: &SeatSearch, request: &Request) -> Result<Self> {
        let job =
            if request.may_end_early { Cases::for_first_rows(search) } else { Cases::new(search) }?;
        let is_endless = search.goal.quota().is_none() && search.steps.is_open();
        if is_endless && !job.is_single()? {
            return Err(Error::bad_input(
                "-p has no end, so the table would never get past its first n and seat; add --first K, or give -p an end",
            ));
        }
        let rules = (!job.family.is_plain()).then(|| RuleSearch::new(&job, request).map(Arc::new));
        let rules = rules.transpose()?;
        let stretches =
            (!job.is_open && !is_endless).then(|| job.stretches(STRETCHES)).transpose()?;
        let costs = stretches.map(|all| match &rules {
            Some(rules) => rules.costs(&all),
            None => Costs::new(&all, job.goal.hits(), job.goal.has_row_for_each_case()),
        });
        let (split, after, through) = match request.shard {
            None => (Split::Cases, Cursor::START, Cursor::END),
            Some(shard) if costs.is_some() => shards::share(&job, shard)?,
            Some(_) => {
                return Err(Error::bad_input(
                    "--shard: a job with no end cannot be split; give -n an end, and -p too unless a search ends it",
                ));
            }
        };
        let (solver, estimate) = match rules.clone() {
            Some(rules) => {
                let (estimate, seating) =
                    (rules.estimate(costs.as_ref(), request)?, job.seating.clone());
                (Solver { backend: rules, seating, confirmer: None }, estimate)
            }
            None => plain_solver(&job, costs.as_ref(), request)?,
        };
        // A second opinion would say the same again.
        let may_warn = rules.is_some() && !request.algorithm.is_second();
        let notes = may_warn.then(|| request.running_notes.clone());
        Ok(Self {
            search: search.clone(),
            job,
            solver,
            rules,
            notes,
            split,
            after,
            through,
            costs,
            estimate,
        })
    }

    fn band(
        &self,
        after: Cursor,
        through: Cursor,
        limit: Option<&BandLimit>,
    ) -> Result<Band<Ranks>> {
        let mut band = band(&self.job, after, through, limit)?;
        self.split.restrict(&mut band, &self.job);
        Ok(band)
    }

    fn next_write(&self, state: &mut State) -> Option<Task> {
        if matches!(self.split, Split::HeldSteps(_)) {
            return None;
        }
        let band = state.bands.front_mut()?;
        let ready = band.take_ready(self.job.goal.quota() == Some(1), &mut state.tally);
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
        let from = band.planned;
        let steps = band.ranks.runs(from, band.tile_width(&*self.solver.backend));
        let lanes = steps.iter().map(|run| run.len as u64).sum();
        band.planned += lanes;
        let backend_slot = Some(Arc::clone(&state.backend_slots));
        let stage = Stage::Planned(steps, band.wanted.clone());
        Some(Task::Search(Box::new(TileSearch { band: number, from, lanes, stage, backend_slot })))
    }
}

/// The pass that finds `quota` steps for each of `cases` cases in circles up to `n`.
fn shape(job: &Cases, n: u64, cases: f64, quota: f64) -> Result<Shape> {
    let steps = job.step_range(n)?;
    let lanes = expected_span(n, cases, quota).min(steps.len).max(1.0);
    let largest_step = steps.first + steps.stride * (lanes - 1.0);
    let targets = cases.min(job.sizes.count_below(n) as f64 + 1.0);
    let (seats, row) = (job.seats(n)?, job.seating.row(n));
    let ends = [seats.first(), seats.nth(seats.len() / 2), seats.last()].into_iter().flatten();
    let positions = ends.filter_map(|seat| job.seating.position(n, seat));
    let reach = positions.map(|position| position.min(row - position)).max().unwrap_or(0);
    let (stride, share) = (steps.stride, cases / n as f64);
    Ok(Shape { lanes, runs: 1.0, largest_step, stride, top: n, targets, share, reach })
}

fn plain_solver(
    job: &Cases,
    costs: Option<&Costs>,
    request: &Request,
) -> Result<(Solver, Estimate)> {
    let first = shape(job, job.first_size(), 1.0, 1.0)?;
    let end = costs.map(Costs::total).zip(job.sizes.last());
    let (mut whole, mut cases) = (first, (1 << 19) as f64);
    if let Some((total, n)) = &end {
        cases = total.cases.min(band_capacity(*n) as f64);
        whole = shape(job, *n, cases, job.goal.hits())?;
    }
    let n = job.sizes.last().filter(|_| !job.is_open).unwrap_or(job.first_size());
    let methods = backend::choose(request, &whole, Ranks::new(job.steps.at(&n.into())?).is_list())?;
    let solver = Solver {
        backend: backend(request, methods)?,
        seating: job.seating.clone(),
        confirmer: (job.goal == Goal::Check).then(|| methods.others()),
    };
    let (backend, mut rows, mut seconds) = (&solver.backend, None, None);
    if let Some((total, n)) = end {
        let shares = request.shard.map_or(1.0, |s| s.count as f64);
        let passes = (total.cells / (whole.lanes * n as f64)).max(1.0);
        let confirming = solver.confirmer.map_or(0.0, |methods| {
            methods.seconds(&Shape { lanes: whole.lanes.min(total.rows) / 2.0, ..whole })
        });
        // The costs count no more steps than a word holds.
        let steps = job.steps.at(&n.into())?.len().filter(|_| job.goal.quota().is_none());
        let shares = shares / steps.map_or(1.0, |len| (rough(&len) / u64::MAX as f64).max(1.0));
        rows = Some(total.rows / shares);
        seconds = Some((backend.seconds(&whole) * passes + confirming) / shares);
    }
    let n = job.first_size();
    let first_seat = job.seats(n)?.first();
    let is_first_out = first_seat.is_some_and(|seat| job.seating.position(n, seat).is_none());
    let estimate = Estimate {
        method: backend::name(request, methods, &whole).to_owned(),
        rows,
        seconds,
        first_row_seconds: if is_first_out { 0.0 } else { backend.seconds(&first) },
        bytes: cases * CASE_BYTES + (request.threads << 20) as f64,
        is_median: false,
    };
    Ok((solver, estimate))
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
        if let Some(rules) = self.rules.as_ref().filter(|_| saved.is_some()) {
            rules.doubt_hits();
        }
        let fresh = || (self.after, Vec::new(), Tally::default());
        let (next, saved_bands, tally) =
            saved.map_or_else(fresh, |s| (s.through, s.bands, s.tally));
        let mut bands = VecDeque::new();
        for saved in saved_bands {
            let mut band = self.band(saved.after, saved.through, None)?;
            band.restore(saved)?;
            bands.push_back(band);
        }
        let (paused, backend_slots) = Default::default();
        Ok(State {
            bands,
            retired: 0,
            next,
            paused,
            backend_slots,
            writes_in_flight: 0,
            tally,
            cells_tried: 0.0,
            waiting: Waiting::default(),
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
            if Arc::strong_count(&state.backend_slots) > self.solver.backend.most_tiles() {
                return Ok(None);
            }
            if let Some(tile) = self.next_tile(state) {
                return Ok(Some(tile));
            }
            let live: usize = state.bands.iter().map(|band| band.len() + 1024).sum();
            let is_written = state.bands.is_empty() && state.writes_in_flight == 0;
            if self.job.passes_words && is_written && state.next >= self.through {
                return Err(too_large());
            }
            if state.next >= self.through || live >= MOST_LIVE_CASES {
                return Ok(None);
            }
            let limit = self.rules.as_ref().map_or(&BAND_LIMIT, |rules| rules.band_limit());
            let limit = (self.split == Split::Cases).then_some(limit);
            let mut band = match self.band(state.next, self.through, limit) {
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
                tile.backend_slot.take_if(|_| !matches!(tile.stage, Stage::Descending(_)));
                Ok(Some(tile))
            }
            Task::Write(ready, ranks) => {
                match &self.rules {
                    Some(rules) => rules.write(&ready, &ranks, rows)?,
                    None => write(&ready, &ranks, self.job.goal, rows),
                }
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
        if let Some((notes, band)) = self.notes.as_ref().zip(state.bands.front()) {
            state.waiting.watch(&self.job, band, notes);
        }
        Ok(None)
    }

    fn progress(&self, state: &State) -> Progress {
        let unit = "cells";
        let Some(costs) = &self.costs else {
            return Progress { done: state.cells_tried, total: None, unit };
        };
        let cells_to = |point| {
            costs.cells_to(self.job.circles_to(point))
                - costs.cells_to(self.job.circles_to(self.after))
        };
        let total = cells_to(self.through);
        let Some(band) = state.bands.front() else {
            return Progress { done: cells_to(state.next), total: Some(total), unit };
        };
        let cells = (band.tried - band.share.start) as f64 * band.top() as f64;
        let mut rest = band.expected_rest() * band.wanted.get().top() as f64;
        if self.job.is_group && rest > 0.0 {
            let left = band.share.end.saturating_sub(band.tried);
            rest = rest.max(self.job.odds(band.top()).min(left) as f64 * band.top() as f64);
        }
        if (band.after, band.through) == (self.after, self.through) {
            return Progress { done: cells, total: Some(cells + rest), unit };
        }
        let (before, after) = (cells_to(band.after), cells_to(band.through));
        let done = before + (after - before) * cells / (cells + rest).max(1.0);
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
        (self.job.goal == Goal::Check).then(|| verdict(&state.tally, &self.search, &self.job))
    }
}

/// `None` once the band is written: tiles are planned past its last answer.
fn band_of<'a>(state: &'a mut State, tile: &TileSearch) -> Option<&'a mut Band<Ranks>> {
    state.bands.get_mut(tile.band.checked_sub(state.retired)? as usize)
}
