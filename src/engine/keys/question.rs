//! The rows of a list of keys as one question: its tasks and its state.

use std::collections::VecDeque;
use std::iter::{Peekable, repeat, repeat_n};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::asking::Asking;
use super::begun::Begun;
use super::lot::{Lot, Taken};
use super::{Key, Keys, cost};
use crate::engine::{
    Awaited, Batch, Estimate, Notes, PartOutcome, PartTask, Progress, Question, Request, Rows,
    Value, Verdict,
};
use crate::stored::shards::share_of_places;
use crate::{Error, ErrorKind, Result};

/// Keys share work only within a lot, so a lot may have many.
pub(super) const MOST_KEYS: usize = 1 << 17;
const MOST_BITS_OF_KEYS: u64 = 1 << 27;

/// The next lot is grouped and begun while the last of the one before is done.
pub(super) const MOST_LOTS: usize = 2;

const QUICK_SECONDS: f64 = 0.05;
/// They make about half a megabyte of text.
pub(super) const ROWS_A_TASK: usize = 1 << 15;

pub(super) struct KeyedRows {
    asking: Asking,
    /// This run has the keys past the first place, up to the second.
    bounds: (u64, u64),
    /// Where the first rows may be all that is wanted, or the keys come slowly.
    starts_small: bool,
    estimate: Estimate,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Saved {
    /// The keys up to this place are written. In a file, it is the line on which a row begins.
    line: u64,
    /// The first counterexample among them, as a verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    refuted: Option<String>,
    /// The same for the first that was left undecided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    undecided: Option<String>,
    /// The lots of the keys that follow, in a job with long keys.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    begun: Vec<Begun>,
}

impl Saved {
    fn note(&mut self, failures: impl IntoIterator<Item = Verdict>) {
        for Verdict { message, failure } in failures {
            let is_refuted = failure == Some(ErrorKind::CheckFailed);
            if is_refuted { &mut self.refuted } else { &mut self.undecided }.get_or_insert(message);
        }
    }
}

pub(super) struct State {
    unread: Peekable<Keys>,
    /// Keys that are read, and in no lot.
    waiting: VecDeque<Key>,
    /// Each has a number, by which its tasks know it.
    lots: VecDeque<(u64, Lot)>,
    /// The number of the lot that is being grouped.
    grouping: Option<u64>,
    lots_made: u64,
    /// For the next lot, or task of quick rows.
    most_keys: usize,
    written: Saved,
    /// Some rows of the next key may be written, and the others are not.
    is_within_key: bool,
    /// The tasks in flight that write keys. Those keys come before the lots.
    writing: usize,
}

pub(super) enum Task {
    /// The cells, the keys that are needed with how many cells each has, and the last place.
    Quick(Vec<[u64; 3]>, Vec<(Key, usize)>, u64),
    Group(u64, Vec<Key>),
    Compute(Origin, PartTask),
    Write(Taken),
}

pub(super) enum Outcome {
    Grouped(u64, Lot),
    Computed(Origin, (Batch, Result<PartOutcome>)),
    Written(u64, Vec<Verdict>),
}

pub(super) struct Origin {
    lot: u64,
    group: usize,
    /// The keys of a lot that streams.
    streamed: Option<Arc<[Key]>>,
}

impl KeyedRows {
    pub fn new(asking: Asking, request: &Request) -> Result<Self> {
        let bounds = match (request.shard, asking.list.len()) {
            (None, _) => (0, u64::MAX),
            (Some(shard), Some(len)) => share_of_places(len, shard),
            (Some(_), None) => {
                return Err(Error::bad_input(
                    "--shard: this job has no end, or too many cases to count; give each range an end",
                ));
            }
        };
        let starts_small = request.may_end_early || asking.list.len().is_none();
        let estimate = cost::estimate(&asking, bounds, request)?;
        Ok(Self { asking, bounds, starts_small, estimate })
    }

    fn plan_quick(&self, state: &mut State) -> Option<Task> {
        let quick = self.asking.quick.as_ref()?;
        let (mut cells, mut kept, mut seconds, mut last) = (Vec::new(), Vec::new(), 0.0, None);
        let (most, keeps_all) =
            (state.most_keys.min(ROWS_A_TASK), !self.asking.columns.are_the_jobs());
        while let before = cells.len()
            && before.max(kept.len()) < most
            && seconds < QUICK_SECONDS
            && let Some(Ok(key)) = state.unread.peek()
            && let Some(cost) = quick.add(&key.numbers, &mut cells)
            && let Some(Ok(key)) = state.unread.next()
        {
            (seconds, last) = (seconds + cost, Some(key.place));
            if keeps_all || cells.len() == before {
                kept.push((key, cells.len() - before));
            }
        }
        let task = Task::Quick(cells, kept, last?);
        state.most_keys = MOST_KEYS.min(4 * state.most_keys);
        state.writing += 1;
        Some(task)
    }

    fn plan_grouping(&self, state: &mut State) -> Option<Task> {
        let quick = self.asking.quick.as_ref();
        let is_quick = |key: &Key| quick.and_then(|it| it.add(&key.numbers, &mut vec![])).is_some();
        let bits = |key: &Key| -> u64 {
            key.numbers
                .iter()
                .chain(&key.carried)
                .map(|it| if let Value::Big(big) = it { big.bits() } else { 0 })
                .sum()
        };
        let mut held: u64 = state.waiting.iter().map(bits).sum();
        while state.waiting.len() < state.most_keys
            && held < MOST_BITS_OF_KEYS
            && let Some(Ok(key)) =
                state.unread.next_if(|key| key.as_ref().is_ok_and(|key| !is_quick(key)))
        {
            held += bits(&key);
            state.waiting.push_back(key);
        }
        state.waiting.front()?;
        state.lots_made += 1;
        state.grouping = Some(state.lots_made);
        let keys = state.waiting.iter().take(state.most_keys);
        Some(Task::Group(state.lots_made, keys.cloned().collect()))
    }

    fn plan_computing(&self, state: &mut State) -> Option<Task> {
        let lots = state.lots.iter_mut().enumerate();
        lots.filter(|(at, (_, lot))| *at == 0 || !lot.streams()).find_map(|(_, (number, lot))| {
            let (group, task) = lot.lend(&self.asking)?;
            let streamed = lot.streams().then(|| lot.keys.clone());
            Some(Task::Compute(Origin { lot: *number, group, streamed }, task))
        })
    }

    fn plan_writing(&self, state: &mut State) -> Result<Option<Task>> {
        let Some((_, lot)) = state.lots.front_mut() else { return Ok(None) };
        let error = match lot.take(ROWS_A_TASK) {
            Ok(taken) => {
                if lot.taken == lot.keys.len() {
                    state.lots.pop_front();
                }
                state.writing += usize::from(taken.is_some());
                return Ok(taken.map(Task::Write));
            }
            Err(error) => error,
        };
        if lot.streams() || !matches!(error.kind(), ErrorKind::BadInput | ErrorKind::Unfinished) {
            let key = lot.is_next_alone().then(|| &lot.keys[lot.taken]);
            return Err(key.iter().fold(error, |error, key| self.asking.locate(key, error)));
        }
        // Ever smaller lots find the key at fault, and write the rows before it.
        state.most_keys =
            if lot.is_next_alone() { 1 } else { (lot.keys.len() - lot.taken).div_ceil(4) };
        for (_, lot) in state.lots.drain(..).rev() {
            let untaken = lot.keys[lot.taken..].iter().cloned();
            untaken.rev().for_each(|key| state.waiting.push_front(key));
        }
        state.grouping = None;
        Ok(None)
    }

    fn write_quick(
        &self,
        cells: &[[u64; 3]],
        keys: &[(Key, usize)],
        rows: &mut Rows,
    ) -> Result<()> {
        let Asking { quick, columns, list, .. } = &self.asking;
        let quick = quick.as_ref().expect("it made the cells");
        if list.has_circles() {
            let others = keys.iter().filter_map(|(key, _)| self.asking.size_of(key));
            rows.expect_sizes(cells.iter().map(|cell| cell[0].into()).chain(others));
        }
        if columns.are_the_jobs() {
            return quick.write(cells, rows);
        }
        let (found, outcome) = self.asking.collect(|rows| quick.write(cells, rows));
        self.asking.write(&found, keys.iter().flat_map(|(key, len)| repeat_n(key, *len)), rows);
        outcome
    }

    fn write(&self, Taken { keys, rows: answers, .. }: &Taken, rows: &mut Rows) -> Result<()> {
        let (mut found, mut outcome) = (Batch::default(), Ok(()));
        for (key, batch, own) in answers {
            // In a group, a key that would be refused by itself is only passed over.
            if own.is_empty() && keys.len() > 1 && self.asking.list.needs_rows() {
                outcome = self.asking.question_of(&keys[*key], &Notes::default()).map(drop);
            }
            if outcome.is_err() {
                break;
            }
            found.push_from(batch, own.clone());
        }
        rows.expect_sizes(answers.iter().filter_map(|(key, ..)| self.asking.size_of(&keys[*key])));
        let owners = answers.iter().flat_map(|(key, _, own)| repeat_n(&keys[*key], own.len()));
        self.asking.write(&found, owners, rows);
        outcome
    }
}

impl Question for KeyedRows {
    type Saved = Saved;
    type State = State;
    type Task = Task;
    type Outcome = Outcome;

    fn estimate(&self) -> Estimate {
        self.estimate.clone()
    }

    fn has_end(&self) -> bool {
        self.asking.list.has_end()
    }

    fn open(&self, saved: Option<Saved>) -> Result<State> {
        let mut written = saved.unwrap_or(Saved { line: self.bounds.0, ..Saved::default() });
        let mut unread = self.asking.list.keys(written.line, self.bounds.1)?.peekable();
        let mut lots = VecDeque::new();
        for (number, begun) in (1..).zip(std::mem::take(&mut written.begun)) {
            let keys = unread.by_ref().take(begun.keys).collect::<Result<Vec<_>>>()?;
            lots.push_back((number, Lot::resumed(&self.asking, &keys, &begun)?));
        }
        Ok(State {
            unread,
            waiting: VecDeque::new(),
            lots_made: lots.len() as u64,
            lots,
            grouping: None,
            most_keys: if self.starts_small { 1 } else { MOST_KEYS },
            written,
            is_within_key: false,
            writing: 0,
        })
    }

    fn save(&self, state: &State) -> Saved {
        let lots = state.lots.iter().filter(|_| self.asking.has_long_keys());
        Saved { begun: lots.map_while(|(_, lot)| lot.save()).collect(), ..state.written.clone() }
    }

    fn can_save(&self, state: &State) -> bool {
        match self.asking.has_long_keys() {
            true => state.writing == 0 && state.lots.iter().all(|(_, lot)| lot.is_at_rest()),
            false => !state.is_within_key,
        }
    }

    fn plan(&self, state: &mut State) -> Result<Option<Task>> {
        if let Some(task) = self.plan_writing(state)?.or_else(|| self.plan_computing(state)) {
            return Ok(Some(task));
        }
        // The search for work may have ended a group.
        if let Some(task) = self.plan_writing(state)? {
            return Ok(Some(task));
        }
        if state.grouping.is_some() || state.lots.len() >= MOST_LOTS {
            return Ok(None);
        }
        if state.lots.is_empty() && state.waiting.is_empty() {
            if let Some(Err(error)) = state.unread.peek() {
                return Err(error.clone());
            }
            if let Some(task) = self.plan_quick(state) {
                return Ok(Some(task));
            }
        }
        Ok(self.plan_grouping(state))
    }

    fn run(&self, task: Task, rows: &mut Rows) -> Result<Outcome> {
        Ok(match task {
            Task::Quick(cells, keys, last) => {
                self.write_quick(&cells, &keys, rows)?;
                Outcome::Written(last, Vec::new())
            }
            Task::Group(number, keys) => Outcome::Grouped(number, Lot::new(&self.asking, &keys)?),
            Task::Compute(origin, task) => {
                let (found, outcome) = self.asking.collect(task);
                if let Some(keys) = &origin.streamed {
                    self.asking.write(&found, repeat(&keys[0]), rows);
                }
                Outcome::Computed(origin, (found, outcome))
            }
            Task::Write(taken) => {
                self.write(&taken, rows)?;
                let last = taken.rows.last().map_or(0, |(key, ..)| taken.keys[*key].place);
                let failures = taken.rows.iter().filter_map(|(key, found, own)| {
                    self.asking.failure(&taken.keys[*key], found, own.clone())
                });
                Outcome::Written(last, failures.collect())
            }
        })
    }

    fn absorb(&self, state: &mut State, outcome: Outcome, rows: &mut Rows) -> Result<Option<Task>> {
        match outcome {
            Outcome::Grouped(number, lot) if state.grouping == Some(number) => {
                let len = lot.keys.len();
                state.grouping = None;
                state.most_keys =
                    MOST_KEYS.min(if len < state.most_keys { 2 * len } else { 4 * len });
                state.waiting.drain(..len);
                state.lots.push_back((number, lot));
            }
            Outcome::Grouped(..) => {}
            Outcome::Computed(origin, computed) => {
                if let Some(keys) = &origin.streamed {
                    // Later tasks of the key may have rows, which must not follow its error.
                    if let Err(error) = computed.1 {
                        return Err(self.asking.locate(&keys[0], error));
                    }
                    state.is_within_key = true;
                    state.written.note(self.asking.failure(
                        &keys[0],
                        &computed.0,
                        0..computed.0.len(),
                    ));
                }
                let lot = state.lots.iter_mut().find(|(number, _)| *number == origin.lot);
                let absorbed =
                    lot.and_then(|(_, lot)| lot.absorb(&self.asking, origin.group, computed));
                let (more, rest) = absorbed.unwrap_or_default();
                if let Some(keys) = &origin.streamed {
                    self.asking.write(&more, repeat(&keys[0]), rows);
                    state.written.note(self.asking.failure(&keys[0], &more, 0..more.len()));
                }
                return Ok(rest.map(|rest| Task::Compute(origin, rest)));
            }
            Outcome::Written(place, failures) => {
                (state.written.line, state.is_within_key) = (place, false);
                state.writing -= 1;
                state.written.note(failures);
            }
        }
        Ok(None)
    }

    fn progress(&self, state: &State) -> Progress {
        let ahead: f64 = state.lots.iter().map(|(_, lot)| lot.keys_ahead()).sum();
        let done = state.written.line.saturating_sub(self.bounds.0) as f64 + ahead;
        let total = match self.asking.list.len() {
            _ if state.lots.iter().any(|(_, lot)| lot.awaits_without_bound()) => None,
            Some(len) => Some((len.min(self.bounds.1) - self.bounds.0) as f64),
            // A pipe has an end too, which is no sooner than what has been read.
            None => self.has_end().then_some(done + 1.0),
        };
        Progress { done, total, unit: "cases" }
    }

    fn awaited(&self, state: &State) -> Option<Awaited> {
        state.lots.iter().find_map(|(_, lot)| lot.awaited())
    }

    fn combine(&self, earlier: Saved, later: Saved) -> Result<Saved> {
        Ok(Saved {
            line: later.line,
            refuted: earlier.refuted.or(later.refuted),
            undecided: earlier.undecided.or(later.undecided),
            begun: Vec::new(),
        })
    }

    fn verdict(&self, state: &State) -> Option<Verdict> {
        let (message, failure) = match state.written.clone() {
            Saved { refuted: Some(message), .. } => (message, Some(ErrorKind::CheckFailed)),
            Saved { undecided: Some(message), .. } => (message, Some(ErrorKind::Unfinished)),
            _ => ("it holds in each of these cases, which is no proof for others".to_owned(), None),
        };
        self.asking.has_verdict().then_some(Verdict { message, failure })
    }
}
