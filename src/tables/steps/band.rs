//! One band: its cases, the steps found for them and not yet written, and how far it has looked.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::cases::{Cases, Cursor, Cut};
use super::cost::expected_rest;
use super::ranks::{Ranks, cycle};
use super::tally::Tally;
use crate::engine::range::{Numbers, Words};
use crate::math::steps::Wanted;
use crate::math::steps::kernel::{CaseSet, Hit};
use crate::{Error, Result};

/// The rows of one task: under a megabyte of text.
const MOST_ROWS: usize = 1 << 15;

struct Case {
    n: u64,
    seat: u64,
    /// The ranks of the steps found and not yet written.
    held: SmallVec<[u64; 1]>,
    /// No step at all can do it, or no further one.
    is_exhausted: bool,
}

/// At rank `rank`, the cases that are still open close.
struct Deadline {
    rank: u64,
    cases: Range<u32>,
    /// The steps repeat those from this rank on, so a case with a hit among them stays open.
    repeats_from: Option<u64>,
}

/// What has been written of the first case that is not wholly written.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Front {
    rows: u64,
    last_rank: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedBand {
    /// The band holds the cases between these two points.
    pub after: Cursor,
    pub through: Cursor,
    /// The ranks `from..swept` have been tried.
    pub from: u64,
    pub swept: u64,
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
        if (self.through, self.swept, self.counts.len())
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
        Ok(Self { swept: later.swept, counts, ranks, ..self })
    }
}

/// What a band wants now. A tile reads it when it starts, and so skips what earlier ones found.
#[derive(Clone, Default)]
pub(super) struct Latest(Arc<Mutex<Arc<Wanted>>>);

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
pub(super) struct Ready {
    pub sizes: Vec<u64>,
    pub seats: Vec<u64>,
    pub ranks: Vec<Option<u64>>,
}

pub(super) struct Band {
    pub after: Cursor,
    pub through: Cursor,
    pub ranks: Arc<Ranks>,
    pub wanted: Latest,
    /// The ranks to try, of which those below `swept` are done and below `planned` are under way.
    pub share: Range<u64>,
    pub swept: u64,
    pub planned: u64,
    /// The hits to expect from each step.
    pub density: f64,
    cases: Vec<Case>,
    quota: Option<u64>,
    open: CaseSet,
    open_count: usize,
    /// How many were open when `wanted` was made, and how many more steps they seemed to need.
    noted: (usize, f64),
    written: usize,
    front: Front,
    /// Where circles with steps of their own share a sweep of all steps: each n, and its steps.
    own_steps: Vec<(u64, Words)>,
    /// The next is last.
    deadlines: Vec<Deadline>,
    /// Tiles that finished before an earlier one, by first rank.
    early: BTreeMap<u64, (u64, Vec<Hit>)>,
}

impl Band {
    /// The band that starts after `after`, with all its steps to try.
    pub fn new(job: &Cases, after: Cursor, through: Cursor, cut: Cut) -> Result<Self> {
        let mut cases = Vec::new();
        let through = job.gather(after, through, cut, |n, seat| {
            let is_exhausted = job.seating.position(n, seat).is_none();
            cases.push(Case { n, seat, held: SmallVec::new(), is_exhausted });
        })?;
        let mut open = CaseSet::full(cases.len());
        let lost = (0..).zip(&cases).filter(|(_, case)| case.is_exhausted);
        let lost = lost.map(|(index, _)| open.remove(index)).count();

        let (first, last) = (cases.first().map_or(1, |c| c.n), cases.last().map_or(1, |c| c.n));
        let is_shared = job.steps.uses_n() && first < last;
        let steps = match (is_shared, cases.is_empty()) {
            (false, false) => job.steps.at(&first.into())?,
            _ => Numbers::parse("-p", "1..")?,
        };
        let ranks = Arc::new(Ranks::new(steps));
        let quota = job.goal.quota();
        let wanted = Latest::default();
        let first_only = quota == Some(1) && !is_shared;
        wanted.set(Wanted::new(
            &job.seating,
            cases.iter().map(|c| (c.n, c.seat)),
            &open,
            first_only,
        ));

        let mut band = Self {
            after,
            through,
            share: 0..ranks.len(),
            ranks,
            wanted,
            swept: 0,
            planned: 0,
            density: 0.0,
            quota,
            open,
            open_count: cases.len() - lost,
            cases,
            noted: (0, 0.0),
            written: 0,
            front: Front::default(),
            own_steps: Vec::new(),
            deadlines: Vec::new(),
            early: BTreeMap::new(),
        };
        band.set_deadlines(job, is_shared)?;
        (band.swept, band.planned) = (band.share.start, band.share.start);
        band.note_open_cases();
        Ok(band)
    }

    fn set_deadlines(&mut self, job: &Cases, is_shared: bool) -> Result<()> {
        let (mut next, mut hull) = (0, Range { start: u64::MAX, end: 0 });
        let mut may_cycle = true;
        for circle in self.cases.chunk_by(|a, b| a.n == b.n) {
            let (n, cases) = (circle[0].n, next..next + circle.len() as u32);
            next = cases.end;
            let own = is_shared.then(|| job.steps.at(&n.into())).transpose()?;
            let steps = own.as_ref().unwrap_or(self.ranks.steps());
            let found = cycle(steps, job.seating.row(n));
            may_cycle &= found.is_some();
            self.deadlines.extend(found.map(|cycle| Deadline {
                rank: self.ranks.rank_from(&cycle.until),
                cases: cases.clone(),
                repeats_from: Some(self.ranks.rank_from(&cycle.from)),
            }));
            if let Some(own) = own {
                let words = own.words();
                let end = if own.fits_words() { words.last().unwrap_or(0) } else { u64::MAX };
                hull = hull.start.min(words.first().map_or(u64::MAX, |p| p - 1))..hull.end.max(end);
                self.deadlines.push(Deadline { rank: end, cases, repeats_from: None });
                self.own_steps.push((n, words));
            } else if !may_cycle {
                break;
            }
        }
        if is_shared {
            self.share = hull.start.min(hull.end)..hull.end;
        }
        self.deadlines.sort_by_key(|deadline| deadline.rank);
        self.deadlines.reverse();
        Ok(())
    }

    /// Leaves only these ranks to try. What the others hold is not known, so nothing is ruled out.
    pub fn restrict(&mut self, share: Range<u64>) {
        (self.swept, self.planned) = (share.start, share.start);
        self.deadlines.retain(|deadline| deadline.repeats_from.is_none());
        self.share = share;
    }

    pub fn save(&self) -> SavedBand {
        let unwritten = &self.cases[self.written..];
        SavedBand {
            after: self.after,
            through: self.through,
            from: self.share.start,
            swept: if self.open_count == 0 { self.share.end } else { self.swept },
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
        (self.swept, self.planned) = (saved.swept, saved.swept);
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

    pub fn has_steps_to_plan(&self) -> bool {
        self.open_count > 0 && self.planned < self.share.end
    }

    pub fn is_written(&self) -> bool {
        self.written == self.cases.len()
    }

    /// How many more steps are likely to be tried.
    pub fn expected_rest(&self) -> f64 {
        let left = if self.open_count == 0 { 0 } else { self.share.end.saturating_sub(self.swept) };
        self.noted.1.min(left as f64)
    }

    /// Takes the hits of the `lanes` steps from rank `from`. Tiles may come in any order.
    pub fn absorb(&mut self, from: u64, lanes: u64, hits: Vec<Hit>) {
        self.early.insert(from, (lanes, hits));
        while let Some((lanes, hits)) = self.early.remove(&self.swept) {
            for Hit { case, lane } in hits {
                let rank = self.swept + u64::from(lane);
                if self.open.contains(case) && self.is_own_step(case, rank) {
                    self.cases[case as usize].held.push(rank);
                    if self.is_full(case as usize) {
                        self.close(case);
                    }
                }
            }
            self.swept += lanes;
        }
        self.settle();
    }

    fn is_own_step(&self, case: u32, rank: u64) -> bool {
        self.own_steps.is_empty() || {
            let n = self.cases[case as usize].n;
            self.own_steps[self.own_steps.partition_point(|own| own.0 < n)].1.contains(rank + 1)
        }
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
        while let Some(deadline) = self.deadlines.pop_if(|deadline| deadline.rank <= self.swept) {
            for index in self.open.among(deadline.cases).collect::<Vec<_>>() {
                let front = self.front_of(index as usize);
                let case = &mut self.cases[index as usize];
                if let Some(from) = deadline.repeats_from {
                    if case.held.last().copied().or(front.last_rank) >= Some(from) {
                        continue;
                    }
                    case.is_exhausted = true;
                }
                self.close(index);
            }
        }
        if self.swept >= self.share.end {
            (self.open, self.open_count) = (CaseSet::empty_like(&self.open), 0);
        }
        // A closed case costs a tile little, and leaving it out costs a pass over all the others.
        if self.open_count < self.noted.0 - self.noted.0 / 8 {
            self.wanted.set(self.wanted.get().narrowed(&self.open));
            self.note_open_cases();
        }
        if let Some(quota) = self.quota.filter(|&quota| quota > 1) {
            let (top, tried) = (self.top() as f64, (self.swept - self.share.start) as f64);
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

    /// The next rows that nothing still unknown can come before.
    pub fn take_ready(&mut self, has_row_for_each_case: bool, tally: &mut Tally) -> Ready {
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
            } else if !is_open && has_row_for_each_case {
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
