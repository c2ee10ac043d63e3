//! The `growing` table: Guy's and Kimberling's shuffles.
//!
//! A wait has no finite mean, so a task does not finish its cards: it takes some of the open ones a
//! few milliseconds further. Later cards thus go on while one is slow, and a checkpoint may fall anywhere.

mod check;
mod cost;
mod pool;
pub(super) mod spec;
#[cfg(test)]
mod tests;

use std::ops::Range;

use pool::{Entry, Pool, Saved};
use spec::{GrowingJob, past_limit};

use crate::engine::range::Words;
use crate::engine::{
    Awaited, Estimate, Methods, Progress, Question, Request, Rows, Shard, Value, methods,
};
use crate::math::growing::{Follower, Goal, LIMIT, Method, Shuffle, Walk};
use crate::math::simd::Level;
use crate::stored::shards::{even_share, growing::stages_before};
use crate::{Error, Result};

methods! {
    const ALGORITHMS;
    const METHODS: Methods<Method, Goal> = for "this question";

    "naive" => Method::Naive, cost "O(t^2) to stage t", about "shuffles the whole deck";
    "stepwise" => Method::Stepwise, cost "O(t) a row",
        about "follows one card, a stage at a time";
    "vector" => Method::Fast, cost "O(t/log t) a card, O(t) a stage",
        about "cards side by side, which leap over many stages at once or are traced back";
}

/// A task's effort is about 5 ms.
const TASK_EFFORT: u64 = 2_000_000;

/// What each row of positions takes of that, which also bounds the rows of a task.
const ROW_EFFORT: u64 = 40;

/// So many stages cost about as much as a row.
const NEAR: u64 = 1024;

pub(crate) struct GrowingTable {
    shuffle: Shuffle,
    goal: Goal,
    method: Method,
    level: Level,
    threads: usize,
    /// The cards, or for [`Goal::Card`] the stages.
    keys: Words,
    /// The flag of a range with no end.
    endless: Option<&'static str>,
    /// The keys of this shard, by their places among all.
    share: Range<u64>,
    /// Where each card stops: at the stages of its rows, or else at the bound.
    stops: Words,
    is_bounded: bool,
}

impl GrowingTable {
    fn new(job: &GrowingJob, request: &Request) -> Result<Self> {
        let (goal, flag, keys) = job.keys()?;
        let stages = job.stages.as_ref().filter(|_| goal == Goal::Position);
        let has_endless_stages = stages.is_some_and(|stages| stages.is_open());
        if has_endless_stages && keys.first() != keys.last() {
            let problem = "--stage has no end, so no card after the first would have a row; end it";
            return Err(Error::bad_input(problem));
        }
        let endless = keys.is_open().then_some(flag).or(has_endless_stages.then_some("--stage"));
        let keys = keys.words().at_most(LIMIT);
        let share = match (request.shard, endless) {
            (None, _) => 0..keys.len(),
            (Some(_), Some(flag)) => return Err(Shard::of_endless(flag)),
            (Some(Shard { index, count }), None) if goal == Goal::Card => {
                stages_before(&keys, index, count)..stages_before(&keys, index + 1, count)
            }
            (Some(Shard { index, count }), None) => even_share(&(0..keys.len()), index, count),
        };
        let bound = job.within.unwrap_or(LIMIT);
        let choices = (Method::Fast, &[Method::Stepwise][..]);
        Ok(Self {
            shuffle: job.shuffle,
            goal,
            method: METHODS.choose(request.algorithm, &goal, choices, |_, _| false)?,
            level: request.level,
            threads: request.threads,
            keys,
            endless,
            share,
            stops: stages.map_or(Words::span(bound, bound)?, |it| it.words().at_most(LIMIT)),
            is_bounded: goal != Goal::Stage || job.within.is_some(),
        })
    }

    fn follower(&self) -> Follower {
        Follower::new(self.shuffle, self.goal, self.method, self.level)
    }

    /// Writes the rows of `entry` that are known and not yet written.
    fn write(&self, entry: &mut Entry, rows: &mut Rows) -> Result<()> {
        let Walk { key, spot, .. } = entry.walk;
        let number = |number: u64| if number == 0 { Value::Empty } else { number.into() };
        for (stage, place) in entry.positions.drain(..) {
            rows.push(&[key.into(), stage.into(), number(place)]);
        }
        let answer = match self.goal {
            _ if !entry.is_over => return Ok(()),
            Goal::Position => return Ok(()),
            Goal::Card => self.shuffle.untouched_card(spot).into(),
            Goal::Stage if self.shuffle.is_found(spot) => spot.stage.into(),
            Goal::Stage if self.shuffle.is_stuck(spot) => Value::Empty,
            Goal::Stage if self.is_bounded => Value::Undecided,
            Goal::Stage => {
                return Err(Error::unfinished(format!(
                    "card {key} is undecided at stage 5*10^17, which is the limit; give --within"
                )));
            }
        };
        rows.push(&[key.into(), answer]);
        Ok(())
    }
}

impl Question for GrowingTable {
    type Saved = Saved;
    type State = Pool;
    /// Open walks, and their places among the keys.
    type Task = (Vec<u64>, Vec<Walk>);
    /// The same, each with the rows that it found.
    type Outcome = Vec<(u64, Entry)>;

    fn estimate(&self) -> Estimate {
        cost::estimate(self)
    }

    fn open(&self, saved: Option<Saved>) -> Result<Pool> {
        Ok(Pool::new(saved.unwrap_or_else(|| Saved::before(self.share.start)), self.threads))
    }

    fn save(&self, pool: &Pool) -> Saved {
        pool.save()
    }

    fn plan(&self, pool: &mut Pool) -> Result<Option<Self::Task>> {
        let (follower, until) = (self.follower(), self.stops.first().unwrap_or(LIMIT));
        let left = self.share.end.saturating_sub(pool.next_place()) as usize;
        let first = self.keys.nth(pool.next_place()).unwrap_or(u64::MAX);
        pool.admit(self.keys.iter_from(first).take(left).map(|key| follower.start(key, until)));
        match self.endless {
            Some(flag) if pool.is_empty() => Err(past_limit(flag)),
            _ => Ok(pool.lend()),
        }
    }

    fn run(&self, (places, mut walks): Self::Task, _: &mut Rows) -> Result<Self::Outcome> {
        let mut entries = Vec::from_iter(walks.iter().copied().map(Entry::new));
        let (mut follower, mut effort) = (self.follower(), TASK_EFFORT);
        while let Some(first) = entries.iter().position(|it| !it.is_over).filter(|_| effort > 0) {
            // Cards whose rows come thick and fast are not kept in step with a later, slow one.
            let is_near =
                |walk: &&Walk| walk.spot.place == 0 || walk.until < walk.spot.stage + NEAR;
            let near = walks[first..].iter().take_while(is_near).count();
            let end =
                if near > 0 && self.goal == Goal::Position { first + near } else { walks.len() };
            effort = follower.advance(&mut walks[first..end], effort)?;
            for (entry, walk) in entries[first..end].iter_mut().zip(&mut walks[first..end]) {
                if !entry.is_over && follower.is_over(walk) {
                    if self.goal == Goal::Position {
                        entry.positions.push((walk.until, walk.spot.place));
                        effort = effort.saturating_sub(ROW_EFFORT);
                    }
                    match self.stops.next_from(walk.until + 1) {
                        Some(until) => walk.until = until,
                        None => entry.is_over = true,
                    }
                }
                entry.walk = *walk;
            }
        }
        Ok(places.into_iter().zip(entries).collect())
    }

    fn absorb(
        &self,
        pool: &mut Pool,
        entries: Self::Outcome,
        rows: &mut Rows,
    ) -> Result<Option<Self::Task>> {
        pool.take_back(entries, |before, after| cost::stages_walked(self, before, after));
        pool.write(|entry| self.write(entry, rows)).map(|()| None)
    }

    fn progress(&self, pool: &Pool) -> Progress {
        let done = pool.stages_walked();
        let total = cost::stages_left(self, pool).map(|left| done + left);
        Progress { done, total, unit: "stages" }
    }

    fn awaited(&self, pool: &Pool) -> Option<Awaited> {
        let walk = pool.open_walks().next().filter(|_| self.goal != Goal::Card)?;
        Some(Awaited { case: ("card", walk.key), reached: ("stage", walk.spot.stage) })
    }
}
