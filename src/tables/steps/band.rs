//! One band: its cases, the steps found for them and not yet written, and how far it has looked.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use num_integer::Integer;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::cost::expected_rest;
use super::tally::Tally;
use crate::limits::rough;
use crate::math::arithmetic::lcm_up_to;
use crate::math::steps::kernel::{CaseSet, Hit};
use crate::math::steps::{Backend, Seating, Shape, Wanted};
use crate::{BigUint, Error, Result};

/// The rows of one task: under a megabyte of text.
const MOST_ROWS: usize = 1 << 15;

/// The hits that a tile may be expected to bring back, where a case can have more than one.
const MOST_HITS: f64 = (1 << 18) as f64;

/// The point just after a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cursor {
    pub n: u64,
    pub seat: u64,
}

impl Cursor {
    pub const START: Self = Self { n: 0, seat: 0 };
    pub const END: Self = Self::after_circle(u64::MAX);

    pub const fn after_circle(n: u64) -> Self {
        Self { n, seat: u64::MAX }
    }
}

/// The steps of a band, each known by its rank: a word, however large the step.
pub trait Ranked {
    fn step(&self, rank: u64) -> BigUint;

    /// The gap between steps, or 1 if they are not evenly spaced.
    fn stride(&self) -> f64;

    /// Whether the circles have steps of their own, and the band tries all that lie between.
    fn is_shared(&self) -> bool;

    /// Whether a step is one of those asked for in the circle of `n`.
    fn is_for(&self, n: u64, rank: u64) -> bool;
}

struct Case {
    n: u64,
    seat: u64,
    /// The ranks of the steps found and not yet written.
    held: SmallVec<[u64; 1]>,
    /// No step at all can do it, or no further one.
    is_exhausted: bool,
}

/// At rank `rank`, the cases that are still open close.
pub struct Cutoff {
    pub rank: u64,
    pub cases: Range<u32>,
    /// The steps repeat those from this rank on, so a case with a hit among them stays open.
    pub repeats_from: Option<u64>,
}

/// The distance after which steps that repeat with `period` meet a row
/// as they did before; `None` if no search could go so far.
///
/// Steps that agree modulo lcm(1..row) count alike, so a seat that no step of such a stretch saves is
/// saved by no later one.
pub fn period_in_row(period: &BigUint, row: u64) -> Option<BigUint> {
    // lcm(1..row) is at least 2^row from 7 on.
    (row <= period.bits() + 64).then(|| period.lcm(&lcm_up_to(row)))
}

/// What has been written of the first case that is not wholly written.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Front {
    rows: u64,
    last_rank: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SavedBand {
    /// The band holds the cases between these two points.
    pub after: Cursor,
    pub through: Cursor,
    /// The ranks `from..tried` have been tried.
    pub from: u64,
    #[serde(rename = "swept")]
    pub tried: u64,
    /// How many cases are wholly written.
    pub written: u64,
    pub front: Front,
    /// For each later case, how many of `ranks` are its own.
    pub counts: Vec<u64>,
    pub ranks: Vec<u64>,
}

impl SavedBand {
    /// Adds the next share of the same band's steps.
    pub fn followed_by(self, later: Self, quota: Option<u64>) -> Result<Self> {
        if (self.through, self.tried, self.counts.len())
            != (later.through, later.from, later.counts.len())
        {
            return Err(Error::bad_input("the shards do not fit together; make them all again"));
        }
        let (mut counts, mut ranks) = (Vec::with_capacity(self.counts.len()), Vec::new());
        let (mut first, mut second) = (self.ranks.iter(), later.ranks.iter());
        for (&a, &b) in self.counts.iter().zip(&later.counts) {
            let count = (a + b).min(quota.unwrap_or(u64::MAX));
            let end = ranks.len() + count as usize;
            ranks.extend(first.by_ref().take(a as usize).chain(second.by_ref().take(b as usize)));
            ranks.truncate(end);
            counts.push(count);
        }
        Ok(Self { tried: later.tried, counts, ranks, ..self })
    }
}

/// What a band wants now. A tile reads it when it starts, and so skips what earlier ones found.
#[derive(Clone, Default)]
pub struct Latest(Arc<Mutex<Arc<Wanted>>>);

impl Latest {
    pub fn get(&self) -> Arc<Wanted> {
        Arc::clone(&self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn set(&self, wanted: Wanted) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Arc::new(wanted);
    }
}

/// Rows that are ready to be written.
#[derive(Default)]
pub struct Ready {
    pub sizes: Vec<u64>,
    pub seats: Vec<u64>,
    pub ranks: Vec<Option<u64>>,
    /// The rows, ascending, that have no rank only because their steps ran out.
    pub undecided: Vec<usize>,
}

pub struct Band<R> {
    pub after: Cursor,
    pub through: Cursor,
    pub ranks: Arc<R>,
    pub wanted: Latest,
    /// The ranks to try, of which those below `tried` are done and below `planned` are under way.
    pub share: Range<u64>,
    pub tried: u64,
    pub planned: u64,
    /// The hits to expect from each step.
    density: f64,
    cases: Vec<Case>,
    quota: Option<u64>,
    open: CaseSet,
    open_count: usize,
    /// How many were open when `wanted` was made, and how many more steps they seemed to need.
    noted: (usize, f64),
    written: usize,
    front: Front,
    /// The next is last.
    cutoffs: Vec<Cutoff>,
    /// Tiles that finished before an earlier one, by first rank.
    early: BTreeMap<u64, (u64, Vec<Hit>)>,
}

impl<R: Ranked> Band<R> {
    /// The band of the `cases` between two points, which are pairs of a size and a seat.
    pub fn new(
        (after, through): (Cursor, Cursor),
        cases: Vec<(u64, u64)>,
        seating: &Seating,
        quota: Option<u64>,
        ranks: R,
        share: Range<u64>,
        mut cutoffs: Vec<Cutoff>,
    ) -> Self {
        let case = |(n, seat)| Case {
            n,
            seat,
            held: SmallVec::new(),
            is_exhausted: seating.position(n, seat).is_none(),
        };
        let cases: Vec<Case> = cases.into_iter().map(case).collect();
        let mut open = CaseSet::full(cases.len());
        let lost = (0..).zip(&cases).filter(|(_, case)| case.is_exhausted);
        let lost = lost.map(|(index, _)| open.remove(index)).count();
        let (wanted, first_only) = (Latest::default(), quota == Some(1) && !ranks.is_shared());
        wanted.set(Wanted::new(seating, cases.iter().map(|c| (c.n, c.seat)), &open, first_only));
        cutoffs.sort_by_key(|cutoff| cutoff.rank);
        cutoffs.reverse();

        let mut band = Self {
            after,
            through,
            ranks: Arc::new(ranks),
            wanted,
            tried: share.start,
            planned: share.start,
            share,
            density: 0.0,
            quota,
            open,
            open_count: cases.len() - lost,
            cases,
            noted: (0, 0.0),
            written: 0,
            front: Front::default(),
            cutoffs,
            early: BTreeMap::new(),
        };
        band.note_open_cases();
        band
    }

    /// The most steps that its next tile on `backend` should have. Some must be left to plan.
    pub fn tile_width(&self, backend: &dyn Backend) -> u64 {
        let wanted = self.wanted.get();
        let mut most = backend.lanes(&Shape {
            lanes: (self.tried - self.share.start) as f64 + self.expected_rest(),
            runs: 1.0,
            largest_step: rough(&self.ranks.step(self.planned)),
            stride: self.ranks.stride(),
            reach: wanted.reach,
            top: wanted.top(),
            targets: wanted.targets.len() as f64,
            share: wanted.share,
        });
        if !wanted.first_only {
            most = most.min(((MOST_HITS / self.density) as u64).max(256));
        }
        most.clamp(1, u32::MAX.into()).min(self.share.end - self.planned)
    }

    /// Leaves only these ranks to try. What the others hold is not known, so nothing is ruled out.
    pub fn restrict(&mut self, share: Range<u64>) {
        (self.tried, self.planned) = (share.start, share.start);
        self.cutoffs.retain(|cutoff| cutoff.repeats_from.is_none());
        self.share = share;
    }

    pub fn save(&self) -> SavedBand {
        let unwritten = &self.cases[self.written..];
        SavedBand {
            after: self.after,
            through: self.through,
            from: self.share.start,
            tried: if self.open_count == 0 { self.share.end } else { self.tried },
            written: self.written as u64,
            front: self.front,
            counts: unwritten.iter().map(|case| case.held.len() as u64).collect(),
            ranks: unwritten.iter().flat_map(|case| case.held.iter().copied()).collect(),
        }
    }

    pub fn restore(&mut self, saved: SavedBand) -> Result<()> {
        if saved.written.checked_add(saved.counts.len() as u64) != Some(self.cases.len() as u64) {
            return Err(Error::bad_input("the saved state belongs to another search; start again"));
        }
        (self.written, self.front) = (saved.written as usize, saved.front);
        (self.tried, self.planned) = (saved.tried, saved.tried);
        let mut ranks = saved.ranks.into_iter();
        for (case, count) in self.cases[self.written..].iter_mut().zip(saved.counts) {
            case.held.extend(ranks.by_ref().take(count as usize));
        }
        for index in 0..self.cases.len() {
            if index < self.written || self.is_full(index) {
                self.close(index as u32);
            }
        }
        self.settle();
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.cases.len()
    }

    /// The largest circle.
    pub fn top(&self) -> u64 {
        self.cases.last().map_or(1, |case| case.n)
    }

    pub fn case(&self, index: u32) -> (u64, u64) {
        (self.cases[index as usize].n, self.cases[index as usize].seat)
    }

    /// The circle and seat that the next row waits for, and the rank after their last step.
    pub fn awaited(&self) -> Option<(u64, u64, u64)> {
        let case =
            self.cases.get(self.written).filter(|_| self.open.contains(self.written as u32))?;
        let last = case.held.last().copied().or(self.front.last_rank);
        Some((case.n, case.seat, last.map_or(self.share.start, |rank| rank + 1)))
    }

    /// The last rank that the awaited case will try if it finds nothing, where there is one.
    pub fn end_of_awaited(&self) -> Option<u64> {
        let own = self.cutoffs.iter().rfind(|it| it.cases.contains(&(self.written as u32)))?;
        own.rank.checked_sub(1).filter(|_| own.rank < u64::MAX)
    }

    pub fn has_steps_to_plan(&self) -> bool {
        self.open_count > 0 && self.planned < self.share.end
    }

    pub fn is_written(&self) -> bool {
        self.written == self.cases.len()
    }

    /// How many more steps are likely to be tried.
    pub fn expected_rest(&self) -> f64 {
        let left = if self.open_count == 0 { 0 } else { self.share.end.saturating_sub(self.tried) };
        self.noted.1.min(left as f64)
    }

    /// Takes the hits of the `lanes` steps from rank `from`. Tiles may come in any order.
    pub fn absorb(&mut self, from: u64, lanes: u64, hits: Vec<Hit>) {
        self.early.insert(from, (lanes, hits));
        while let Some((lanes, hits)) = self.early.remove(&self.tried) {
            for Hit { case, lane } in hits {
                let rank = self.tried + u64::from(lane);
                if self.open.contains(case) && self.ranks.is_for(self.cases[case as usize].n, rank)
                {
                    self.cases[case as usize].held.push(rank);
                    if self.is_full(case as usize) {
                        self.close(case);
                    }
                }
            }
            self.tried += lanes;
        }
        self.settle();
    }

    fn front_of(&self, index: usize) -> Front {
        if index == self.written { self.front } else { Front::default() }
    }

    fn is_full(&self, index: usize) -> bool {
        self.quota == Some(self.front_of(index).rows + self.cases[index].held.len() as u64)
    }

    fn close(&mut self, case: u32) {
        self.open_count -= usize::from(self.open.contains(case));
        self.open.remove(case);
    }

    /// Closes the cases that the steps tried so far leave no hope for.
    pub fn settle(&mut self) {
        while let Some(cutoff) = self.cutoffs.pop_if(|cutoff| cutoff.rank <= self.tried) {
            for index in self.open.among(cutoff.cases).collect::<Vec<_>>() {
                let front = self.front_of(index as usize);
                let case = &mut self.cases[index as usize];
                if let Some(from) = cutoff.repeats_from {
                    if case.held.last().copied().or(front.last_rank) >= Some(from) {
                        continue;
                    }
                    case.is_exhausted = true;
                }
                self.close(index);
            }
        }
        if self.tried >= self.share.end {
            (self.open, self.open_count) = (CaseSet::empty_like(&self.open), 0);
        }
        // A closed case costs a tile little, and leaving it out costs a pass over all the others.
        if self.open_count < self.noted.0 - self.noted.0 / 8 {
            self.wanted.set(self.wanted.get().narrowed(&self.open));
            self.note_open_cases();
        }
        if let Some(quota) = self.quota.filter(|&quota| quota > 1) {
            let (top, tried) = (self.top() as f64, (self.tried - self.share.start) as f64);
            self.noted.1 = (quota as f64 * top - tried).max(top);
        }
    }

    fn note_open_cases(&mut self) {
        let wanted = self.wanted.get();
        let rest = match self.quota {
            Some(quota) => {
                expected_rest(&wanted, self.open_count) + (quota - 1) as f64 * self.top() as f64
            }
            None => f64::INFINITY,
        };
        self.noted = (self.open_count, rest);
        self.density = wanted.targets.iter().map(|t| f64::from(t.len) / t.row as f64).sum();
    }

    /// The next rows that nothing still unknown can come before. With `lists_misses`, a case that
    /// has no step is among them.
    pub fn take_ready(&mut self, lists_misses: bool, tally: &mut Tally) -> Ready {
        let mut ready = Ready::default();
        let mut hardest = None;
        while ready.ranks.len() < MOST_ROWS
            && let Some(case) = self.cases.get_mut(self.written)
        {
            let is_open = self.open.contains(self.written as u32);
            let count = case.held.len().min(MOST_ROWS);
            if let Some(&last) = case.held[..count].last() {
                ready.ranks.extend(case.held.drain(..count).map(Some));
                self.front = Front { rows: self.front.rows + count as u64, last_rank: Some(last) };
                if hardest.is_none_or(|(rank, _, _)| last > rank) {
                    hardest = Some((last, case.n, case.seat));
                }
            } else if !is_open && lists_misses {
                ready.undecided.extend((!case.is_exhausted).then_some(ready.ranks.len()));
                ready.ranks.push(None);
                tally.add_failure(case.n, case.seat, case.is_exhausted);
            }
            ready.sizes.resize(ready.ranks.len(), case.n);
            ready.seats.resize(ready.ranks.len(), case.seat);
            if is_open || !case.held.is_empty() {
                break;
            }
            case.held.shrink_to_fit();
            tally.add_case(case.n);
            (self.written, self.front) = (self.written + 1, Front::default());
        }
        if let Some((rank, n, seat)) = hardest {
            tally.add_step(n, seat, self.ranks.step(rank));
        }
        ready
    }
}
