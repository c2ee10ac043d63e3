//! Following a seat from lap to lap until it leaves, under a rule in `turn` alone.
//!
//! Give the *labels* 1, 2, 3, ... to people as they are counted. The labels that leave are the
//! running sums of the counts, in every circle. Whoever is passed over with the label `x`, after `r`
//! have left, is next counted with the label `x + n - r`. Under counts near `c`, a seat leaves after
//! about `c` such laps, however large the circle.

use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use fearless_simd::Simd;

use super::counts::{self, TOO_LARGE};
use super::kernel::Crowd;
use super::sums::Sums;
use super::turns::{self, MOST_EXACT, Person, Waiting};
use crate::circle::Rule;
use crate::interrupt;
use crate::limits::ensure_time;
use crate::simd::{Level, vectorized};
use crate::{Error, Result};

/// The counts are listed this many at a time.
const TURNS_AT_ONCE: u64 = 1 << 12;

/// Turns are taken in vectors, so laps that average fewer than this, after the first few, are slower.
const TURNS_A_LAP: u64 = 8;
const LAPS_ON_TRIAL: u64 = 16;

/// The time for a person's lap, a person's turn, a lap backward, and listing a count.
const LAP_SECONDS: f64 = 1.5e-9;
const TURN_SECONDS: f64 = 0.5e-9;
const LAP_BACK_SECONDS: f64 = 25e-9;
const COUNT_SECONDS: f64 = 10e-9;

/// The running sums of one rule, which all threads share and which grow as larger circles come.
pub struct RunningSums {
    rule: Rule,
    level: Level,
    listed: RwLock<Listed>,
}

struct Listed {
    /// They stop before the first count that is backward or too large.
    sums: Sums,
    /// The turns up to this one have a count.
    turns: u64,
    /// Why the next turn has none.
    failure: Option<Error>,
}

/// A person, and the label with which they are next counted.
#[derive(Clone, Copy)]
struct Labelled {
    label: u64,
    person: Person,
}

impl RunningSums {
    /// Seats count from the start of `rule`, as if that were seat 1.
    pub fn new(rule: Rule, level: Level) -> Self {
        let listed = Listed { sums: Sums::new(), turns: 0, failure: None };
        Self { rule, level, listed: RwLock::new(listed) }
    }

    fn listed(&self) -> RwLockReadGuard<'_, Listed> {
        self.listed.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lists the counts of a circle of `n`. Gives the largest circle up to `n` whose counts all have
    /// a value, and the error of the circles above that.
    pub fn reach(&self, n: u64) -> Result<(u64, Option<Error>)> {
        let is_short = |listed: &Listed| listed.turns + 1 < n && listed.failure.is_none();
        if is_short(&self.listed()) {
            ensure_time(n as f64 * COUNT_SECONDS, "the list of counts")?;
            assert!(n < MOST_EXACT, "a year is not enough for so many turns");
            let listed = &mut *self.listed.write().unwrap_or_else(PoisonError::into_inner);
            let mut counts = Vec::new();
            while is_short(listed) {
                interrupt::check()?;
                let first = listed.turns + 1;
                let outcome =
                    counts::list(&self.rule, first..n.min(first + TURNS_AT_ONCE), &mut counts);
                if listed.sums.turns() == listed.turns {
                    listed.sums.extend(&counts)?;
                }
                listed.turns += counts.len() as u64;
                interrupt::check()?;
                listed.failure = outcome.err();
            }
        }
        let listed = self.listed();
        Ok((n.min(listed.turns + 1), listed.failure.clone().filter(|_| listed.turns + 1 < n)))
    }

    /// Those of `people` who survive, in order. Their circles ascend, and are within
    /// [`Self::reach`]. This is fastest if they are many and near in size.
    pub fn survivors(&self, people: &[Person]) -> Result<Vec<Person>> {
        let (mut waiting, mut survivors) = (Vec::new(), Vec::new());
        if let Some(first) = people.first() {
            let sums = &self.listed().sums;
            let mut people = self.after_early_laps(sums, people, first.n - 1)?;
            let mut laps = 0u64;
            while !people.is_empty() {
                interrupt::check()?;
                let due = laps.saturating_sub(LAPS_ON_TRIAL) * TURNS_A_LAP;
                vectorized!(self.level, simd => lap(simd, sums, due, &mut people, &mut waiting));
                laps += 1;
            }
        }
        turns::follow(&self.rule, self.level, waiting, &mut survivors)?;
        survivors.sort_unstable();
        Ok(survivors)
    }

    /// Those who are still in once the vectors have taken what laps they can, within `turns`.
    fn after_early_laps(
        &self,
        sums: &Sums,
        people: &[Person],
        turns: u64,
    ) -> Result<Vec<Labelled>> {
        // The first seat of each circle, then the second, and so on: such seats mostly ascend.
        let mut columns: Vec<Vec<Person>> = Vec::new();
        for circle in people.chunk_by(|a, b| a.n == b.n) {
            columns.resize(columns.len().max(circle.len()), Vec::new());
            columns.iter_mut().zip(circle).for_each(|(column, &person)| column.push(person));
        }
        let mut still_in = Vec::new();
        for column in columns {
            let crowd = Crowd::new(column.iter().map(|person| [person.seat, person.n]));
            // Narrower vectors have no quick swizzle across a window.
            let Some(mut crowd) = crowd.filter(|_| self.level.bits() >= 512) else {
                still_in
                    .extend(column.iter().map(|&person| Labelled { label: person.seat, person }));
                continue;
            };
            while vectorized!(self.level, simd => crowd.lap(simd, sums, turns)) {
                interrupt::check()?;
            }
            let mut column = column.into_iter();
            still_in.extend(crowd.people().filter_map(|[label, n]| {
                column.find(|person| person.n == n).map(|person| Labelled { label, person })
            }));
        }
        Ok(still_in)
    }

    /// The survivor of `n`, found by going back from their last label to their first. `None` unless
    /// the running sums reach so far, and a circle of `n` has fewer laps than turns.
    pub fn trace(&self, n: u64) -> Option<u64> {
        let sums = &self.listed().sums;
        let last = (n - 1 <= sums.turns()).then(|| sums.sum(n - 1) + 1)?;
        (last / n <= n).then(|| vectorized!(self.level, simd => first_label(simd, sums, n, last)))
    }
}

/// Takes `people` one lap on, and drops those who leave. Those who are past the sums, alone, or
/// short of the turns that are `due`, go on turn by turn.
#[inline(always)]
fn lap<S: Simd>(
    simd: S,
    sums: &Sums,
    due: u64,
    people: &mut Vec<Labelled>,
    waiting: &mut Vec<Waiting>,
) {
    let (end, mut kept) = (sums.last() + 1, 0);
    let lanes = people.as_mut_slice();
    for index in 0..lanes.len() {
        let Labelled { label, person } = lanes[index];
        let (turns, leaves) = sums.rank(simd, label.min(end));
        let left = person.n - turns;
        if left == 1 || turns < due || label >= end {
            wait(sums, lanes[index], turns, waiting);
            continue;
        }
        // A person leaves once, so a wrong guess here costs less than waiting for each answer.
        if !leaves {
            lanes[kept] = Labelled { label: label + left, person };
            kept += 1;
        }
    }
    people.truncate(kept);
}

#[cold]
fn wait(sums: &Sums, Labelled { label, person }: Labelled, turns: u64, waiting: &mut Vec<Waiting>) {
    let ahead = (label - sums.sum(turns) - 1) % (person.n - turns);
    waiting.push(Waiting { turns, ahead, person });
}

/// The label before `x` is the `(x - n)`-th of those that do not leave.
#[inline(always)]
fn first_label<S: Simd>(simd: S, sums: &Sums, n: u64, mut label: u64) -> u64 {
    while label > n {
        let passed = label - n;
        loop {
            let (turns, leaves) = sums.rank(simd, label);
            if label - turns == passed && !leaves {
                break;
            }
            label = (passed + turns).min(label - 1);
        }
    }
    label
}

/// The rough costs in a circle of `n`, from a few of its counts.
pub struct SizeCosts {
    /// To follow one seat among many.
    pub seat_seconds: f64,
    /// For [`RunningSums::trace`], if it applies.
    pub trace_seconds: Option<f64>,
    /// To list the counts, and to hold their sums.
    pub list_seconds: f64,
    pub bytes: f64,
}

impl SizeCosts {
    pub fn new(rule: &Rule, n: u64) -> Self {
        let mut counts = Vec::new();
        let mut count = |turn: u64| {
            // A failure is reported when the search comes to it.
            let _ = counts::list(rule, turn..turn.saturating_add(8).min(n), &mut counts);
            let size = |&count: &i64| if count > TOO_LARGE { count as f64 } else { f64::INFINITY };
            (counts.iter().map(size).sum::<f64>() / counts.len() as f64).max(1.0)
        };
        // Doubling, so that a count such as 2^turn is never computed for a late turn.
        let (mut turns, mut mean) = (0, 1.0);
        while turns < n - 1 {
            let more = (turns / 2).max(8).min(n - 1 - turns);
            let sum = mean * turns as f64 + count(turns + more / 2 + 1) * more as f64;
            if !Sums::can_hold(turns + more, sum as u64) {
                break;
            }
            turns += more;
            mean = sum / turns as f64;
        }
        let [turns, size] = [turns, n].map(|number| number as f64);
        let by_turns = |left: f64| left * left / size / 2.0 * TURN_SECONDS;
        let by_laps = mean * LAP_SECONDS + by_turns(size - turns);
        let has_trace = turns + 1.0 >= size && mean <= size;
        Self {
            seat_seconds: by_laps.min(by_turns(size)) + 4.0 * LAP_SECONDS,
            trace_seconds: has_trace.then(|| mean * (size + 1.0).ln() * LAP_BACK_SECONDS),
            list_seconds: size * COUNT_SECONDS,
            bytes: Sums::bytes(turns, mean),
        }
    }
}
