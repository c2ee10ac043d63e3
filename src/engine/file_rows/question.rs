//! The rows of a file as one question: its tasks, its state and its cost.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::file::{InputFile, Record, Records};
use super::{SmallRows, filled, shards};
use crate::engine::{
    AnyQuestion, Choice, Estimate, Notes, Part, Progress, Question, Request, Rows, Spec, Value,
};
use crate::limits::{ensure_memory, ensure_time};
use crate::math::interrupt;
use crate::{Error, Result};

const TASK_SECONDS: f64 = 0.05;
/// Small rows share their work, so a task takes many. They make about half a megabyte of text.
const MOST_PAIRS: usize = 1 << 15;
/// Few, since what a task leaves undone waits for the rows before it.
const MOST_JOBS: usize = 32;

/// The cost is estimated from this many rows, spread over no more than these lines.
const SAMPLES: u64 = 32;
const SAMPLED_LINES: u64 = 100_000;

/// A task that holds pairs, with their order and their text.
const TASK_BYTES: f64 = 80.0 * MOST_PAIRS as f64;
/// A job with more rows than this may fill its task, and then keeps its memory while it waits.
const ROWS_OF_A_LONG_JOB: f64 = 1e4;

pub(super) struct FileRows {
    spec: Box<dyn Spec>,
    file: Arc<InputFile>,
    /// For the job of one row, which has one thread.
    request: Request,
    small: Option<Box<dyn SmallRows>>,
    /// The lines of this run, as [`shards::bounds`] gives them.
    bounds: (u64, u64),
    estimate: Estimate,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    /// The rows that begin on or before this line of the file are written.
    #[serde(rename = "line")]
    line: u64,
}

pub(super) struct State {
    records: Records,
    planned: u64,
    written: u64,
    /// Some rows of the next job are written, and the others are not.
    is_within_job: bool,
    /// The size of the next task of each kind. Both start small, so that the first rows come soon.
    pairs: usize,
    jobs: usize,
}

pub(super) struct Task {
    work: Work,
    /// The line of the last row that is done, or that will be when the pairs are.
    line: u64,
}

enum Work {
    /// With the sizes of the rows that stand for no pair.
    Pairs(Vec<[u64; 2]>, Vec<Value>),
    Jobs(Jobs),
}

#[derive(Default)]
struct Jobs {
    waiting: VecDeque<Record>,
    /// The job of the first row, if it has begun.
    begun: Option<Box<dyn Part>>,
    seconds_each: f64,
}

impl FileRows {
    pub fn new(spec: Box<dyn Spec>, file: Arc<InputFile>, request: &Request) -> Result<Self> {
        let bounds =
            request.shard.zip(file.lines).map(|(shard, lines)| shards::bounds(lines, shard));
        let method = match request.algorithm {
            Choice::Auto => "auto",
            Choice::Second => "a second algorithm",
            Choice::Named(name) => name,
        };
        let (rows, seconds) = (Some(0.0), Some(0.0));
        let mut question = Self {
            small: spec.small_rows(&file.columns.names, request)?,
            request: Request { threads: 1, shard: None, ..request.clone() },
            bounds: bounds.unwrap_or((0, u64::MAX)),
            estimate: Estimate {
                method: method.to_owned(),
                rows,
                seconds,
                first_row_seconds: 0.0,
                bytes: 0.0,
            },
            spec,
            file: file.clone(),
        };
        if let Some(first) = &file.first {
            let estimate = question.first_estimate(first);
            let estimate = estimate.map_err(|error| file.locate(first.line, error))?;
            // The first job has given the warnings, which every row would repeat.
            question.request.notes = Notes::default();
            question.estimate = question.whole_estimate(estimate, request.threads)?;
        }
        Ok(question)
    }

    fn job(&self, record: &Record) -> Result<Box<dyn AnyQuestion>> {
        let texts = record.numbers.iter().map(ToString::to_string);
        let columns = self.file.columns.names.iter().copied().zip(texts);
        filled(&*self.spec, columns)?.question(&self.request)
    }

    fn begin(&self, record: &Record) -> Result<Box<dyn Part>> {
        let job = self.job(record)?;
        ensure_feasible(&job.estimate())?;
        job.as_part()
    }

    fn first_estimate(&self, first: &Record) -> Result<Estimate> {
        let job = self.job(first)?;
        let estimate = job.estimate();
        ensure_feasible(&estimate)?;
        if estimate.rows.is_none() && !job.as_part()?.has_end() {
            return Err(Error::bad_input(
                "a range has no end, so the next row of the file would never be reached; give it an end",
            ));
        }
        Ok(estimate)
    }

    /// A row that is bad or too large is left out, as the run reports it in its place.
    fn whole_estimate(&self, first: Estimate, threads: usize) -> Result<Estimate> {
        let tasks = 4.0 * threads as f64;
        let Some(lines) = self.lines() else {
            let bytes = first.bytes + tasks * TASK_BYTES;
            return Ok(Estimate { rows: None, seconds: None, bytes, ..first });
        };
        let first_line = self.file.first.as_ref().map_or(0, |first| first.line);
        let count =
            (self.bounds.0 + lines).saturating_sub(self.bounds.0.max(first_line - 1)) as f64;
        let through = self.bounds.1.min(self.bounds.0 + SAMPLED_LINES);
        let mut records = self.file.records(&*self.spec)?.between(self.bounds.0, through);
        let stride = lines.min(SAMPLED_LINES).div_ceil(SAMPLES);
        let (mut samples, mut due) = (Vec::new(), 0);
        while let (true, Some(record)) = (records.peek().is_ok(), records.take()) {
            if record.line >= due {
                due = record.line + stride;
                samples.extend(self.row_estimate(&record, &first));
            }
        }
        let total = |of: fn(&Estimate) -> Option<f64>| {
            let sum: Option<f64> = samples.iter().map(of).sum();
            Some(sum? * count / samples.len().max(1) as f64)
        };
        let held = |job: &Estimate| {
            let is_long = job.rows.is_none_or(|rows| rows > ROWS_OF_A_LONG_JOB);
            job.bytes * count.min(if is_long { tasks } else { threads as f64 })
        };
        let pairs = TASK_BYTES * tasks.min(count / MOST_PAIRS as f64);
        Ok(Estimate {
            rows: total(|job| job.rows),
            seconds: total(|job| job.seconds),
            bytes: pairs + samples.iter().map(held).fold(0.0, f64::max),
            ..first
        })
    }

    fn row_estimate(&self, record: &Record, first: &Estimate) -> Option<Estimate> {
        let mut pairs = Vec::new();
        match self.small.as_ref().and_then(|small| small.add(&record.numbers, &mut pairs)) {
            None => Some(self.job(record).ok()?.estimate()).filter(|e| ensure_feasible(e).is_ok()),
            seconds => Some(Estimate {
                rows: Some(pairs.len() as f64),
                seconds,
                bytes: 0.0,
                ..first.clone()
            }),
        }
    }

    /// How many lines this run has, if that is known.
    fn lines(&self) -> Option<u64> {
        Some(self.file.lines?.min(self.bounds.1) - self.bounds.0)
    }

    fn plan_pairs(&self, state: &mut State) -> Option<Task> {
        let small = self.small.as_ref()?;
        let (mut pairs, mut seconds, before) = (Vec::new(), 0.0, state.planned);
        let mut unpaired = Vec::new();
        while let len = pairs.len()
            && len + unpaired.len() < state.pairs
            && seconds < TASK_SECONDS
            && let Ok(Some(record)) = state.records.peek()
            && let Some(cost) = small.add(&record.numbers, &mut pairs)
        {
            (seconds, state.planned) = (seconds + cost, record.line);
            if pairs.len() == len {
                unpaired.extend(self.size_in(record));
            }
            state.records.take();
        }
        state.pairs = (4 * state.pairs).min(MOST_PAIRS);
        let work = Work::Pairs(pairs, unpaired);
        (state.planned > before).then_some(Task { work, line: state.planned })
    }

    /// The circle of a row, if the file gives it.
    fn size_in(&self, record: &Record) -> Option<Value> {
        (self.file.columns.names.first() == Some(&"n")).then(|| record.numbers[0].clone())
    }

    fn plan_jobs(&self, state: &mut State) -> Task {
        let is_small = |record: &Record| {
            let small = self.small.as_ref();
            small.is_some_and(|small| small.add(&record.numbers, &mut Vec::new()).is_some())
        };
        let (mut jobs, line) = (Jobs::default(), state.planned);
        while jobs.waiting.len() < state.jobs
            && let Ok(Some(record)) = state.records.peek()
            && !is_small(record)
        {
            state.planned = record.line;
            jobs.waiting.extend(state.records.take());
        }
        Task { work: Work::Jobs(jobs), line }
    }

    /// Works until the task has had its time or made its text, and gives the last line done.
    fn run_jobs(&self, jobs: &mut Jobs, mut line: u64, rows: &mut Rows) -> Result<u64> {
        let (began, was_within_job, mut done) = (Instant::now(), jobs.begun.is_some(), 0.0);
        while let Some(record) = jobs.waiting.front() {
            let locate = |error| self.file.locate(record.line, error);
            let mut job =
                jobs.begun.take().map_or_else(|| self.begin(record).map_err(locate), Ok)?;
            rows.expect_sizes(self.size_in(record).into_iter());
            while !rows.is_stopped() && job.advance(rows).map_err(locate)? {
                interrupt::check()?;
                if rows.is_full() {
                    jobs.begun = Some(job);
                    jobs.seconds_each = TASK_SECONDS;
                    return Ok(line);
                }
            }
            (line, done) = (record.line, done + 1.0);
            jobs.waiting.pop_front();
            let seconds = began.elapsed().as_secs_f64();
            jobs.seconds_each = if was_within_job { TASK_SECONDS } else { seconds / done };
            // A checkpoint may have been waiting for the end of a long job.
            if was_within_job || seconds > TASK_SECONDS || rows.is_full() || rows.is_stopped() {
                break;
            }
        }
        Ok(line)
    }
}

fn ensure_feasible(job: &Estimate) -> Result<()> {
    ensure_memory(job.bytes, "this row")?;
    ensure_time(job.first_row_seconds, "this row")
}

impl Question for FileRows {
    type Saved = Saved;
    type State = State;
    type Task = Task;
    type Outcome = Task;

    fn estimate(&self) -> Estimate {
        self.estimate.clone()
    }

    /// The standard input ends too, though its length is not known.
    fn has_end(&self) -> bool {
        true
    }

    fn open(&self, saved: Option<Saved>) -> Result<State> {
        let line = saved.map_or(self.bounds.0, |saved| saved.line);
        let records = self.file.records(&*self.spec)?.between(line, self.bounds.1);
        Ok(State { records, planned: line, written: line, is_within_job: false, pairs: 1, jobs: 1 })
    }

    fn save(&self, state: &State) -> Saved {
        Saved { line: state.written }
    }

    fn can_save(&self, state: &State) -> bool {
        !state.is_within_job
    }

    fn plan(&self, state: &mut State) -> Result<Option<Task>> {
        if state.records.peek()?.is_none() {
            return Ok(None);
        }
        Ok(Some(self.plan_pairs(state).unwrap_or_else(|| self.plan_jobs(state))))
    }

    fn run(&self, mut task: Task, rows: &mut Rows) -> Result<Task> {
        match (&mut task.work, &self.small) {
            (Work::Jobs(jobs), _) => task.line = self.run_jobs(jobs, task.line, rows)?,
            (Work::Pairs(pairs, unpaired), small) => {
                rows.expect_sizes(pairs.iter().map(|&[n, _]| n.into()).chain(unpaired.drain(..)));
                small.as_ref().expect("it made the pairs").write(pairs, rows)?;
            }
        }
        Ok(task)
    }

    fn absorb(&self, state: &mut State, task: Task, _: &mut Rows) -> Result<Option<Task>> {
        state.written = task.line;
        let Work::Jobs(jobs) = &task.work else { return Ok(None) };
        state.is_within_job = jobs.begun.is_some();
        // A quarter of the time, so that rows may be slower than those before them.
        let fitting = (TASK_SECONDS / 4.0 / jobs.seconds_each) as usize;
        state.jobs = fitting.clamp(1, MOST_JOBS.min(2 * state.jobs));
        Ok((!jobs.waiting.is_empty()).then_some(task))
    }

    fn progress(&self, state: &State) -> Progress {
        // A pipe has an end too, which is no sooner than what has been read.
        let total = self.lines().unwrap_or(state.planned + 1) as f64;
        let done = state.written.saturating_sub(self.bounds.0) as f64;
        Progress { done, total: Some(total), unit: "lines" }
    }
}
