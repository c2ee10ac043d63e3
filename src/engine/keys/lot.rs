//! A lot: consecutive keys of a list, whose groups are worked on together.

use std::ops::Range;
use std::sync::Arc;

use super::Key;
use super::asking::Asking;
use super::begun::Begun;
use super::groups::{Group, compare_at, first_difference, groups};
use crate::engine::{AnyQuestion, Awaited, Batch, Estimate, Part, PartOutcome, PartTask, Value};
use crate::limits::{ensure_memory, ensure_time};
use crate::math::interrupt;
use crate::{Error, Result};

/// Setting up this many questions takes some hundredths of a second.
const MOST_GROUPS: usize = 1 << 10;

/// A lot's rows are held until their turn comes.
const MOST_ROWS: f64 = (1 << 19) as f64;

/// Lists that take this long to make fill some tens of megabytes at most.
const SECONDS_OF_LONG_ROWS: f64 = 0.05;

/// Nothing of a group is written or saved until it ends. So one that takes each thread longer than
/// this is halved, unless that would add more than `MOST_WASTE` to the work.
const LONG_SECONDS: f64 = 0.5;
const MOST_WASTE: f64 = 0.15;

pub(super) struct Lot {
    pub keys: Arc<[Key]>,
    groups: Vec<Asked>,
    /// For each key, its group.
    group_of: Vec<usize>,
    /// For each key, its rows among those of its group, once that is answered.
    rows_of: Vec<Range<usize>>,
    /// The groups before this one have begun.
    begun: usize,
    running: Vec<Running>,
    /// The rows of the keys before this one are on their way to the table.
    pub taken: usize,
}

struct Asked {
    members: Vec<usize>,
    estimate: Option<Estimate>,
    stage: Stage,
}

enum Stage {
    Waiting(Box<dyn AnyQuestion>),
    Running,
    /// The rows, key by key.
    Answered(Arc<Batch>),
    Failed(Error),
}

struct Running {
    group: usize,
    part: Box<dyn Part>,
    found: Batch,
}

/// The rows of some consecutive keys of a lot.
pub(super) struct Taken {
    pub keys: Arc<[Key]>,
    /// The place of each key in the lot, and its rows.
    pub rows: Vec<(usize, Arc<Batch>, Range<usize>)>,
}

impl Lot {
    /// As many of the first `keys` as are best asked together.
    pub fn new(asking: &Asking, keys: &[Key]) -> Result<Self> {
        let mut lot = Self::of_first(asking, keys)?;
        while lot.keys.len() > 1 {
            let (earlier, later) = lot.keys.split_at(lot.keys.len() / 2);
            let is_too_large = lot.is_too_large(asking);
            if !is_too_large && !lot.has_long_group(asking) {
                break;
            }
            let earlier = Self::of_first(asking, earlier)?;
            let most_seconds = (1.0 + MOST_WASTE) * lot.seconds();
            if !is_too_large
                && earlier.seconds() + Self::of_first(asking, later)?.seconds() > most_seconds
            {
                break;
            }
            lot = earlier;
        }
        Ok(lot)
    }

    /// The lot of `keys` that a checkpoint holds.
    pub fn resumed(asking: &Asking, keys: &[Key], begun: &Begun) -> Result<Self> {
        let mut lot = Self::of_first(asking, keys)?;
        let question = match &lot.groups[..] {
            [Asked { stage: Stage::Waiting(question), .. }] if keys.len() == begun.keys => question,
            _ => return Err(Error::bad_input("the saved state is damaged (it has other keys)")),
        };
        match &begun.state {
            Some(state) => {
                let part = question.as_part(Some(state))?;
                lot.running.push(Running { group: 0, part, found: begun.found() });
                lot.groups[0].stage = Stage::Running;
            }
            None => lot.sort_out(0, &begun.found(), asking),
        }
        lot.begun = 1;
        Ok(lot)
    }

    /// Whether it is at a point from which it can be resumed, or has nothing to save.
    pub fn is_at_rest(&self) -> bool {
        let has_failed = self.streams() && matches!(self.groups[0].stage, Stage::Failed(_));
        self.groups.len() > 1
            || (self.taken == 0 && !has_failed && self.running.iter().all(|it| it.part.can_save()))
    }

    /// `None` unless it is one group, which has begun.
    pub fn save(&self) -> Option<Begun> {
        let keys = self.keys.len();
        match (&self.groups[..], &self.running[..]) {
            ([_], [Running { part, found, .. }]) => {
                Begun::new(keys, Some(part.save().ok()?), found)
            }
            ([Asked { stage: Stage::Answered(found), .. }], _) => Begun::new(keys, None, found),
            _ => None,
        }
    }

    fn of_first(asking: &Asking, mut keys: &[Key]) -> Result<Self> {
        let mut all = groups(keys, &asking.columns.axes);
        if let Some(surplus) = all.get(MOST_GROUPS).and_then(|group| group.members.iter().min()) {
            keys = &keys[..*surplus];
            all = groups(keys, &asking.columns.axes);
        }
        let (mut group_of, count) = (vec![0; keys.len()], all.len());
        let ask = |(index, group): (usize, Group)| {
            interrupt::check()?;
            group.members.iter().for_each(|&member| group_of[member] = index);
            let (estimate, stage) = match asking.question(&group, count) {
                Ok(Some(question)) => (Some(question.estimate()), Stage::Waiting(question)),
                Ok(None) => (None, Stage::Answered(Arc::default())),
                Err(error) => (None, Stage::Failed(error)),
            };
            Ok(Asked { members: group.members, estimate, stage })
        };
        let groups = all.into_iter().enumerate().map(ask).collect::<Result<_>>()?;
        let (keys, rows_of, running) = (keys.into(), vec![0..0; keys.len()], Vec::new());
        Ok(Self { keys, groups, group_of, rows_of, begun: 0, running, taken: 0 })
    }

    fn total(&self, of: impl Fn(&Estimate) -> Option<f64>) -> f64 {
        let estimates = self.groups.iter().filter_map(|group| group.estimate.as_ref());
        estimates.map(|estimate| of(estimate).unwrap_or(f64::INFINITY)).sum()
    }

    fn seconds(&self) -> f64 {
        self.total(|estimate| estimate.seconds)
    }

    fn is_too_large(&self, asking: &Asking) -> bool {
        self.total(|estimate| estimate.rows) > MOST_ROWS
            || (asking.has_long_rows && self.seconds() > SECONDS_OF_LONG_ROWS)
    }

    fn has_long_group(&self, asking: &Asking) -> bool {
        let most = LONG_SECONDS * asking.threads() as f64;
        let shared = self.groups.iter().filter(|group| group.members.len() > 1);
        let mut estimates = shared.filter_map(|group| group.estimate.as_ref());
        estimates.any(|estimate| estimate.seconds.is_none_or(|seconds| seconds > most))
    }

    /// The rows of a lone key may be any number, so they are written as they come, and not held.
    pub fn streams(&self) -> bool {
        self.keys.len() == 1
    }

    /// The next task, with its group.
    pub fn lend(&mut self, asking: &Asking) -> Option<(usize, PartTask)> {
        let mut at = 0;
        while at < self.running.len() || self.begin_next() {
            let Some(Running { group, part, .. }) = self.running.get_mut(at) else { continue };
            match part.plan() {
                Ok(Some(task)) => return Some((*group, task)),
                Ok(None) if !part.is_idle() => at += 1,
                Ok(None) => {
                    let Running { group, found, .. } = self.running.remove(at);
                    self.sort_out(group, &found, asking);
                }
                Err(error) => self.fail(at, error),
            }
        }
        None
    }

    /// Whether there was a group to begin, and room for it.
    fn begin_next(&mut self) -> bool {
        let bytes = |group: usize| self.groups[group].estimate.as_ref().map_or(0.0, |it| it.bytes);
        let held: f64 = self.running.iter().map(|running| bytes(running.group)).sum();
        let group = self.begun;
        if group == self.groups.len()
            || (held > 0.0 && ensure_memory(held + bytes(group), "").is_err())
        {
            return false;
        }
        self.begun += 1;
        if let Asked { stage: Stage::Waiting(question), estimate: Some(estimate), .. } =
            &self.groups[group]
        {
            self.groups[group].stage =
                match ensure_feasible(estimate).and_then(|()| question.as_part(None)) {
                    Ok(part) => {
                        self.running.push(Running { group, part, found: Batch::default() });
                        Stage::Running
                    }
                    Err(error) => Stage::Failed(error),
                };
        }
        true
    }

    fn fail(&mut self, running: usize, error: Error) {
        self.groups[self.running.remove(running).group].stage = Stage::Failed(error);
    }

    /// Takes what a task of `group` has found, and gives the rest of that task. A lot that streams
    /// keeps no rows, and gives those that came of taking it.
    pub fn absorb(
        &mut self,
        asking: &Asking,
        group: usize,
        (found, outcome): (Batch, Result<PartOutcome>),
    ) -> Option<(Batch, Option<PartTask>)> {
        let streams = self.streams();
        let at = self.running.iter().position(|running| running.group == group)?;
        let running = &mut self.running[at];
        let (mut more, rest) = asking.collect(|rows| running.part.absorb(outcome?, rows));
        if !streams {
            running.found.append(&found);
            running.found.append(&std::mem::take(&mut more));
        }
        Some((more, rest.map_err(|error| self.fail(at, error)).ok().flatten()))
    }

    /// Finds which rows of a group are whose.
    fn sort_out(&mut self, group: usize, found: &Batch, asking: &Asking) {
        let (axes, of_axes) = (&asking.columns.axes, &asking.columns.of_axes);
        let field = |column: usize, row: usize| found.columns()[column].column().at(row);
        let mut order = Vec::from_iter(0..found.len());
        order.sort_by(|&a, &b| {
            first_difference(of_axes.iter().map(|&at| field(at, a).compare(&field(at, b))))
        });
        let compare = |row: usize, key: &[Value]| {
            first_difference(
                axes.iter().zip(of_axes).map(|(&at, &of)| field(of, row).compare(&key[at])),
            )
        };
        let Asked { members, stage, .. } = &mut self.groups[group];
        members.sort_by(|&a, &b| compare_at(axes, &self.keys[a].numbers, &self.keys[b].numbers));
        let mut start = 0;
        for &member in &*members {
            let key = &self.keys[member].numbers;
            start += order[start..].iter().take_while(|&&row| compare(row, key).is_lt()).count();
            let len = order[start..].iter().take_while(|&&row| compare(row, key).is_eq()).count();
            self.rows_of[member] = start..start + len;
        }
        let mut sorted = Batch::default();
        order.into_iter().for_each(|row| sorted.push_from(found, row..row + 1));
        *stage = Stage::Answered(Arc::new(sorted));
    }

    /// The next keys that are answered, up to about `most_rows` rows.
    ///
    /// # Errors
    /// That of the next key's group, which may be the fault of another of its keys.
    pub fn take(&mut self, most_rows: usize) -> Result<Option<Taken>> {
        let mut taken = Taken { keys: self.keys.clone(), rows: Vec::new() };
        let mut count = 0;
        while self.taken < self.keys.len() && count < most_rows {
            match &self.groups[self.group_of[self.taken]].stage {
                Stage::Answered(found) => {
                    let rows = self.rows_of[self.taken].clone();
                    count += rows.len().max(1);
                    taken.rows.push((self.taken, found.clone(), rows));
                }
                Stage::Failed(error) if count == 0 => return Err(error.clone()),
                _ => break,
            }
            self.taken += 1;
        }
        Ok((count > 0).then_some(taken))
    }

    /// Whether the next key is the only one of its group.
    pub fn is_next_alone(&self) -> bool {
        self.groups[self.group_of[self.taken]].members.len() == 1
    }

    /// Groups begin in the order of their first keys, so the earliest holds up the others.
    pub fn awaited(&self) -> Option<Awaited> {
        self.running.first()?.part.awaited()
    }

    /// If so, nothing can be said of the time that is left.
    pub fn awaits_without_bound(&self) -> bool {
        self.running.iter().any(|it| it.part.awaited().is_some() && it.part.share_done().is_none())
    }

    /// How many keys' worth of work is done and not yet taken.
    pub fn keys_ahead(&self) -> f64 {
        let keys = |group: &Asked| group.members.len() as f64;
        let answered =
            self.groups.iter().filter(|group| matches!(group.stage, Stage::Answered(..)));
        let running = self.running.iter().map(|Running { group, part, .. }| {
            part.share_done().unwrap_or(0.0) * keys(&self.groups[*group])
        });
        answered.map(keys).chain(running).sum::<f64>() - self.taken as f64
    }
}

pub(super) fn ensure_feasible(estimate: &Estimate) -> Result<()> {
    ensure_memory(estimate.bytes, "this row")?;
    ensure_time(estimate.first_row_seconds, "this row")
}
