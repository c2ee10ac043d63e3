//! The tasks of `sizes`: whole steps, or some sizes of one step where each size is tested.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::following::LEAST_SIZES;
use super::search::{Found, SizeCursor, SizeSearch};
use super::{Effort, SizeMethod, SizesTable, StepPlan};
use crate::engine::{Column, Estimate, Progress, Question, Rows, Value};
use crate::limits::rough;
use crate::math::sizes::ClassSearch;
use crate::math::survivor::cost::ln_ratio;
use crate::text::abridged;
use crate::{Error, Result};

const TASK_SECONDS: f64 = 0.03;

/// The most steps in a task, since their cost is judged by the first.
const MOST_STEPS: f64 = 256.0;

/// Past so many steps that are shown to end, the rest go unmentioned.
const MOST_NOTES: usize = 5;

pub(crate) struct State {
    at: SizeCursor,
    planned: SizeCursor,
    notes: usize,
}

pub(crate) struct Task {
    at: SizeCursor,
    last_step: BigUint,
    /// Given where the task is a part of one step.
    last_size: Option<BigUint>,
    classes: Option<ClassSearch>,
}

pub(crate) struct Outcome {
    rest: Task,
    held: Option<Vec<[Value; 2]>>,
    /// Whether the task is done. An error does not count if `--first` is met before it.
    is_done: Result<bool>,
    notes: Vec<String>,
}

impl SizesTable {
    /// The last size of a task that starts from `n`, if the sizes of `step` are shared out.
    fn end_of_part(&self, step: &StepPlan, n: &BigUint) -> Option<BigUint> {
        let has_one_step = self.steps.len().is_some_and(|len| len.is_one());
        if step.skips_sizes() || (self.first.is_some() && !has_one_step) {
            return None;
        }
        let n = self.counting.start.next_size(&self.sizes, n).ok()??;
        let Effort { alone, each, .. } = step.effort(&n);
        // Each part climbs to its first size anew. With `--first`, it may not be needed at all.
        let is_wasteful = self.first.is_some() && each > 30.0 * TASK_SECONDS;
        if is_wasteful || alone > each + TASK_SECONDS / 10.0 {
            return None;
        }
        // Later sizes may cost more, so a part is no longer than all before it.
        let before = self.sizes.count_below(&n);
        let least = if step.method == SizeMethod::Follow { LEAST_SIZES as f64 } else { 0.0 };
        let more = (TASK_SECONDS / each).clamp(least, rough(&before) + 1000.0) as u64;
        let block = step.forecast().and_then(|rise| rise.block(&n));
        let more = more.max(block.map_or(0, |block| block.len as u64));
        let last = self.sizes.nth(&(before + more))?;
        step.last.as_ref().is_none_or(|end| last < *end).then_some(last)
    }

    /// Works on `task` for a moment. True once it is done.
    fn search(&self, task: &mut Task, found: &mut Found, notes: &mut Vec<String>) -> Result<bool> {
        let Task { at, last_step, last_size, classes } = task;
        let seconds = &mut { 2.0 * TASK_SECONDS };
        while let Some(p) = self.steps.next_from(&at.p).filter(|p| p <= last_step) {
            at.p.clone_from(&p);
            let step = &self.step(p)?;
            let last = last_size.as_ref().or(step.last.as_ref());
            if !(SizeSearch { table: self, step, at, found, seconds, costs: None, classes })
                .run(last)?
            {
                return Ok(false);
            }
            if let Some(last) = last_size {
                at.n = &*last + 1u8;
                break;
            }
            if let (Some(1), 0, Found::Written(rows)) = (self.first, at.found, &mut *found) {
                rows.skip_key();
            }
            notes.extend(self.note(step, at.found));
            *at = SizeCursor::after_step(&step.p);
        }
        Ok(true)
    }

    /// Why a search with no last size has ended, unless that is for `--first`.
    fn note(&self, step: &StepPlan, found: u64) -> Option<String> {
        let is_full = self.first.is_some_and(|first| found >= first);
        let end = step.end.as_ref().filter(|_| self.sizes.is_open() && !is_full)?;
        let [p, last] = [&step.p, &end.last].map(|number| abridged(&number.to_string()));
        let subject = if self.counting.has_p() { format!("p = {p}") } else { "this rule".into() };
        Some(format!("{subject} has no more rows: past n = {last}, {}", end.why()))
    }

    fn tell(&self, state: &mut State, note: &str) {
        state.notes += 1;
        match state.notes {
            ..=MOST_NOTES => self.notes.tell(note),
            count if count == MOST_NOTES + 1 => {
                self.notes.tell("more steps are shown to have no more rows, and are not listed");
            }
            _ => {}
        }
    }

    /// The share of the step at `at` that is done.
    fn share_of_step(&self, at: &SizeCursor) -> f64 {
        let of_rows = self.first.map_or(0.0, |first| at.found as f64 / first as f64);
        let of_sizes = self.step(at.p.clone()).ok().filter(|_| !at.n.is_zero()).map(|step| {
            let Some(last) = &step.last else { return 0.0 };
            match step.skips_sizes() {
                true => ln_ratio(&at.n, &BigUint::one()) / ln_ratio(&(last + 1u8), &BigUint::one()),
                false => {
                    let [done, all] = [&at.n, &(last + 1u8)].map(|n| self.sizes.count_below(n));
                    rough(&((done << 64) / all.max(BigUint::one()))) / 2f64.powi(64)
                }
            }
        });
        of_rows.max(of_sizes.unwrap_or(0.0)).min(1.0)
    }
}

impl Question for SizesTable {
    type Saved = SizeCursor;
    type State = State;
    type Task = Task;
    type Outcome = Outcome;

    fn estimate(&self) -> Estimate {
        let step_at = |index: BigUint| self.step(self.steps.nth(&index)?).ok();
        // Nothing tells how soon `--first` is met, and the end of `-n` may never be approached.
        let seconds = self.steps.len().filter(|_| self.first.is_none()).and_then(|len| {
            let Some(step) = step_at(&len / 2u8) else { return Some(0.0) };
            Some(rough(&len) * self.seconds_to(&step, step.last.as_ref()?))
        });
        let approach = step_at(BigUint::ZERO).zip(self.sizes.first());
        let first_row_seconds = approach.map_or(0.0, |(step, n)| {
            self.seconds_to(&step, step.last.as_ref().map_or(&n, |last| last.min(&n)))
        });
        let largest = self.sizes.last().or(self.sizes.first()).unwrap_or_default();
        // What only later rows need is refused when the search comes to them.
        let certain = if self.may_stop_early { self.sizes.first() } else { Some(largest.clone()) };
        let steps = self.steps.len().as_ref().map_or(f64::INFINITY, rough);
        let held = step_at(BigUint::ZERO).zip(certain).map_or(0.0, |(step, n)| {
            let n = step.last.as_ref().map_or(&n, |last| last.min(&n));
            let at_once = if step.method.takes_sums() { steps } else { f64::INFINITY };
            step.effort(n).bytes * at_once.min(self.followers.most as f64)
        });
        Estimate {
            method: self.method.name().to_owned(),
            rows: None,
            seconds,
            first_row_seconds,
            bytes: 4e6 + held + 4.0 * largest.bits() as f64,
            is_median: false,
        }
    }

    fn has_end(&self) -> bool {
        !self.is_endless
    }

    fn open(&self, saved: Option<SizeCursor>) -> Result<State> {
        let at = saved.unwrap_or_default();
        if at.place.as_ref().is_some_and(|place| *place.size() > at.n) {
            return Err(Error::bad_input("the saved state is damaged (it is ahead of its search)"));
        }
        Ok(State { planned: at.clone(), at, notes: 0 })
    }

    fn save(&self, state: &State) -> SizeCursor {
        state.at.clone()
    }

    fn plan(&self, State { at, planned, .. }: &mut State) -> Result<Option<Task>> {
        if planned.p < at.p {
            *planned = at.clone();
        }
        let Some(p) = self.steps.next_from(&planned.p) else { return Ok(None) };
        let step = self.step(p.clone())?;
        let seconds = step.last.as_ref().map(|last| self.seconds_to(&step, last));
        let is_short = seconds.is_some_and(|seconds| seconds < TASK_SECONDS);
        let last_size = (!is_short).then(|| self.end_of_part(&step, &planned.n)).flatten();
        let mut last_step = p.clone();
        let next = match &last_size {
            Some(last) => SizeCursor { p: p.clone(), n: last + 1u8, ..SizeCursor::default() },
            // The rest of a step that has been shared out must know how many rows came before it.
            None if self.first.is_some() && planned.n > at.n => return Ok(None),
            None => {
                if self.first.is_some() && !planned.n.is_zero() {
                    *planned = at.clone();
                }
                let more = seconds.map_or(0.0, |each| (TASK_SECONDS / each).min(MOST_STEPS));
                let last = self.steps.nth(&(self.steps.count_below(&p) + more as u64));
                last_step = last.or(self.steps.last()).unwrap_or(last_step);
                SizeCursor::after_step(&last_step)
            }
        };
        Ok(Some(Task {
            at: SizeCursor { p, ..std::mem::replace(planned, next) },
            last_step,
            last_size,
            classes: None,
        }))
    }

    fn run(&self, mut task: Task, rows: &mut Rows) -> Result<Outcome> {
        let mut held = (self.first.is_some() && task.last_size.is_some()).then(Vec::new);
        let mut found = held.as_mut().map_or(Found::Written(rows), Found::Held);
        let mut notes = Vec::new();
        let is_done = self.search(&mut task, &mut found, &mut notes);
        Ok(Outcome { rest: task, held, is_done, notes })
    }

    fn absorb(&self, state: &mut State, outcome: Outcome, rows: &mut Rows) -> Result<Option<Task>> {
        let Outcome { rest, held, is_done, notes } = outcome;
        let mut found = rest.at.found;
        if let (Some(held), Some(first)) = (held, self.first) {
            if state.at.p > rest.last_step {
                return Ok(None);
            }
            found = state.at.found;
            for row in held.iter().take(first.saturating_sub(found) as usize) {
                self.write(rows, &rest.last_step, 1, row.each_ref().map(Column::Same));
                found += 1;
            }
            if found >= first {
                state.at = SizeCursor::after_step(&rest.last_step);
                return Ok(None);
            }
        }
        notes.iter().for_each(|note| self.tell(state, note));
        let is_done = is_done?;
        // Only `--first` reads the count, and without it the count would depend on the tasks.
        state.at = SizeCursor { found: self.first.map_or(0, |_| found), ..rest.at.clone() };
        Ok((!is_done).then_some(rest))
    }

    fn progress(&self, State { at, .. }: &State) -> Progress {
        let steps = rough(&self.steps.count_below(&at.p));
        if self.is_endless && !self.steps.is_open() {
            return match at.n.bits() <= 64 {
                true => Progress { done: rough(&at.n), total: None, unit: "sizes" },
                false => {
                    let digits = ln_ratio(&at.n, &BigUint::one()) / std::f64::consts::LN_10;
                    Progress { done: digits, total: None, unit: "digits of n" }
                }
            };
        }
        let total = self.steps.len().as_ref().map(rough);
        Progress { done: steps + self.share_of_step(at), total, unit: "steps" }
    }
}
