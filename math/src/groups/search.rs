//! The steps that leave a group, in ascending order, as work that can be shared out and saved.
//!
//! The steps are searched in bands, each three times as wide as the last. Within a band, the steps
//! found so far lower the bound for the work that is left.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use num_integer::Integer;
use num_traits::One;
use serde::{Deserialize, Serialize};

use super::cost::{SearchCost, typical_steps};
use super::plan::{self, Method};
use super::ring::{Group, Ring};
use super::span_plan::{Report, SpanPlan, Unit, is_partial};
use super::turns::{Progression, Span, approximate};
use crate::interrupt;
use crate::limits::ensure_memory;
use crate::simd::Level;
use crate::{BigUint, Result};

const FIRST_WIDTH: u32 = 256;

/// A band's cost grows as the 3/4 power of its width, and about half of the band that holds the
/// least step is wasted. The total is then flat for ratios from 2 to 4.
const GROWTH: u32 = 3;

/// Bands stop growing once they hold this many steps, which are kept until they can be sorted.
const ENOUGH_FOR_A_BAND: usize = 1 << 14;

/// How far a search has come. A stored format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Position {
    /// The band is `from..end`; every step below it has been dealt with.
    from: BigUint,
    end: BigUint,
    /// Which progression is being searched in the band.
    part: usize,
    /// How that search is divided. If a later version divides it otherwise, it starts again.
    layout: (String, [u64; 3]),
    /// The first unit not finished.
    unit: u64,
    /// The units so far leave it open whether the progression holds a step.
    is_open: bool,
    /// The least steps seen in the band.
    found: BTreeSet<BigUint>,
    /// Steps of earlier bands that have not been taken.
    ready: VecDeque<BigUint>,
    /// How many steps the earlier bands held.
    settled: u64,
    /// The progressions shown to hold no step.
    #[serde(rename = "barren")]
    ruled_out: BTreeSet<usize>,
}

/// A unit of a search, which runs a slice at a time.
pub struct SearchUnit {
    number: u64,
    unit: Box<dyn Unit>,
    limit: BigUint,
    report: Option<Report>,
}

impl SearchUnit {
    pub fn advance(&mut self) -> Result<()> {
        interrupt::check()?;
        self.report = Some(self.unit.advance(&self.limit)?);
        Ok(())
    }
}

/// The search of one progression in one band.
struct BandSearch {
    span: Span,
    plan: Arc<dyn SpanPlan>,
    units: u64,
    next_unit: u64,
    unfinished: BTreeSet<u64>,
    paused: VecDeque<SearchUnit>,
    most_unfinished: usize,
}

pub struct GroupSearch {
    group: Arc<Group>,
    ring: Option<Arc<Ring>>,
    parts: Vec<Progression>,
    wanted: Option<u64>,
    method: Method,
    level: Level,
    at: Position,
    stage: Option<BandSearch>,
}

impl GroupSearch {
    /// Looks for the `wanted` least steps in `parts`, or for all of them.
    pub fn new(
        group: Arc<Group>,
        parts: Vec<Progression>,
        wanted: Option<u64>,
        method: Method,
        level: Level,
    ) -> Result<Self> {
        method.ensure_takes(group.n())?;
        let ring = group.ring().map(Arc::new);
        let at = Position::default();
        let mut search = Self { group, ring, parts, wanted, method, level, at, stage: None };
        if search.ring.is_none() {
            search.at.ruled_out.extend(0..search.parts.len());
        }
        search.open_band(FIRST_WIDTH.into());
        Ok(search)
    }

    pub fn resumed(self, at: Position) -> Self {
        Self { at, stage: None, ..self }
    }

    /// Goes on from `bound`, given the least of the wanted steps below it, in order.
    pub fn after(mut self, bound: BigUint, steps: Vec<BigUint>) -> Self {
        (self.at.settled, self.at.ready) = (steps.len() as u64, steps.into());
        self.at.end = bound.clone();
        self.open_band(bound);
        self
    }

    /// The same search, over other steps.
    pub fn over(self, parts: Vec<Progression>) -> Result<Self> {
        Self::new(self.group, parts, self.wanted, self.method, self.level)
    }

    pub fn parts(&self) -> &[Progression] {
        &self.parts
    }

    pub fn wanted(&self) -> Option<u64> {
        self.wanted
    }

    /// How many people are counted and how many of them stay, unless the group loses its first out.
    pub fn counted_and_kept(&self) -> Option<(u32, u32)> {
        self.ring.as_ref().map(|ring| (ring.size, ring.kept))
    }

    pub fn position(&self) -> &Position {
        &self.at
    }

    pub fn group(&self) -> &Arc<Group> {
        &self.group
    }

    /// The next step in ascending order, if it is known yet.
    pub fn take(&mut self) -> Option<BigUint> {
        self.at.ready.pop_front()
    }

    pub fn has_steps(&self) -> bool {
        !self.at.ready.is_empty()
    }

    /// No more steps will be found, though some may wait to be taken.
    pub fn is_over(&self) -> bool {
        self.at.from == self.at.end
    }

    pub fn found_nothing(&self) -> bool {
        self.is_over() && self.at.settled == 0
    }

    /// The search is over and its failure is final: the steps had no end, or held every residue.
    pub fn is_refuted(&self) -> bool {
        let Some(ring) = &self.ring else { return true };
        let is_whole = |part: &Progression| match &part.last {
            None => true,
            Some(last) => {
                let span = part.span_between(&part.first, &(last + 1u8));
                part.stride.is_one() && span.is_some_and(|span| !is_partial(ring, &span))
            }
        };
        self.found_nothing() && self.parts.iter().any(is_whole)
    }

    /// The expected time, on one core, to go through every residue.
    pub fn exhaustion_seconds(&self) -> f64 {
        let Some(ring) = &self.ring else { return 0.0 };
        let seconds = |part: &Progression| {
            let mut span =
                Span { first: part.first.clone(), stride: part.stride.clone(), len: One::one() };
            for size in (ring.kept + 1..=ring.size).take(1 << 10) {
                span.len = span.len.lcm(&span.period(size).into());
            }
            plan::choose(ring, &span, self.method).seconds
        };
        self.parts.iter().map(seconds).fold(0.0, f64::max)
    }

    /// The next slice to run, or `None` until more has been absorbed. `threads` run them.
    pub fn next_work(&mut self, threads: usize) -> Result<Option<SearchUnit>> {
        if self.stage.is_none() && !self.is_over() {
            self.stage = Some(self.open_stage(threads)?);
        }
        let bound = self.bound().clone();
        let Some(stage) = &mut self.stage else { return Ok(None) };
        let limit = stage.span.count_below(&bound);
        if let Some(work) = stage.paused.pop_front() {
            return Ok(Some(SearchUnit { limit, ..work }));
        }
        if stage.next_unit == stage.units || stage.unfinished.len() >= stage.most_unfinished {
            return Ok(None);
        }
        let number = stage.next_unit;
        stage.next_unit += 1;
        stage.unfinished.insert(number);
        Ok(Some(SearchUnit { number, unit: stage.plan.clone().unit(number), limit, report: None }))
    }

    /// Takes back a slice that has run.
    pub fn absorb(&mut self, mut work: SearchUnit) {
        let room = self.room();
        let stage = self.stage.as_mut().expect("a stage outlasts its work");
        let report = work.report.take().expect("the work has run");
        self.at.is_open |= report.is_partial || !report.found.is_empty();
        self.at.found.extend(report.found.iter().map(|t| stage.span.step(t)));
        while self.at.found.len() as u64 > room {
            self.at.found.pop_last();
        }
        if !report.is_done {
            stage.paused.push_back(work);
            return;
        }
        stage.unfinished.remove(&work.number);
        self.at.unit = stage.unfinished.first().copied().unwrap_or(stage.next_unit);
        if self.at.unit == stage.units {
            self.close_stage();
        }
    }

    /// How many more steps are wanted.
    fn room(&self) -> u64 {
        self.wanted.map_or(u64::MAX, |wanted| wanted - self.at.settled)
    }

    /// Only steps below this are still of use in the band.
    fn bound(&self) -> &BigUint {
        let is_full = self.at.found.len() as u64 == self.room();
        self.at.found.last().filter(|_| is_full).unwrap_or(&self.at.end)
    }

    fn span_of(&self, part: usize) -> Option<Span> {
        let span = || self.parts[part].span_between(&self.at.from, &self.at.end);
        (!self.at.ruled_out.contains(&part)).then(span).flatten()
    }

    fn open_stage(&mut self, threads: usize) -> Result<BandSearch> {
        let ring = self.ring.as_ref().expect("a broken group has no bands");
        let span = self.span_of(self.at.part).expect("the part was chosen for its span");
        if self.method != Method::Naive {
            // Choosing looks at every turn, which is slow in a circle that does not fit.
            ensure_memory(plan::turn_bytes(ring), "the tree of residues")?;
        }
        let choice = plan::choose(ring, &span, self.method);
        let plan = plan::plan(&self.group, ring, &span, choice, self.level)?;
        let layout = (choice.method.name().to_owned(), plan.layout());
        if layout != self.at.layout {
            (self.at.layout, self.at.unit) = (layout, 0);
        }
        Ok(BandSearch {
            span,
            units: plan.layout()[0],
            plan,
            next_unit: self.at.unit,
            unfinished: BTreeSet::new(),
            paused: VecDeque::new(),
            // The units of a join are large in memory, and in the work that a checkpoint loses.
            most_unfinished: if choice.method == Method::Join {
                2 * threads - 1
            } else {
                4 * threads
            },
        })
    }

    fn close_stage(&mut self) {
        // A bound that was lowered cuts branches short, and they then prove nothing.
        if !self.at.is_open && *self.bound() == self.at.end {
            self.at.ruled_out.insert(self.at.part);
        }
        (self.stage, self.at.unit, self.at.is_open) = (None, 0, false);
        if !self.choose_part(self.at.part + 1) {
            let found = std::mem::take(&mut self.at.found);
            let growth = if found.len() < ENOUGH_FOR_A_BAND { GROWTH } else { 1 };
            self.at.settled += found.len() as u64;
            self.at.ready.extend(found);
            self.open_band((&self.at.end - &self.at.from) * growth);
        }
    }

    fn choose_part(&mut self, first: usize) -> bool {
        let part = (first..self.parts.len()).find(|&part| self.span_of(part).is_some());
        self.at.part = part.unwrap_or(0);
        part.is_some()
    }

    /// Begins the next band at the next step that is worth trying, if there is one.
    fn open_band(&mut self, width: BigUint) {
        let parts = self.parts.iter().enumerate();
        let live: Vec<_> = parts.filter(|(at, _)| !self.at.ruled_out.contains(at)).collect();
        let next = live.iter().filter_map(|(_, part)| part.next_from(&self.at.end)).min();
        let Some(from) = next.filter(|_| self.room() > 0) else {
            self.at.from = self.at.end.clone();
            return;
        };
        // A progression may be far denser than those before it, so it starts on a narrow band.
        let is_fresh = live.iter().any(|(_, part)| part.first == from);
        let width = if is_fresh { FIRST_WIDTH.into() } else { width };
        let later_starts = live.iter().map(|(_, part)| &part.first).filter(|first| **first > from);
        self.at.end = later_starts.fold(&from + width, |end, first| end.min(first.clone()));
        self.at.from = from;
        self.choose_part(0);
    }

    /// The steps of the first progression that one would expect to try.
    fn expected_span(&self, ring: &Ring) -> Option<Span> {
        let part = self.parts.first()?;
        let len = part.expected_len(&typical_steps(ring, self.wanted), self.wanted);
        Some(Span { first: part.first.clone(), stride: part.stride.clone(), len })
    }

    pub fn cost(&self) -> SearchCost {
        let Some(ring) = &self.ring else { return SearchCost::nothing(self.method) };
        SearchCost::new(ring, &self.parts, self.wanted, self.method)
    }

    /// A guess at the share of the work that is done, which never reaches 1 while it goes on.
    pub fn share_done(&self) -> f64 {
        let Some(span) = self.ring.as_ref().and_then(|ring| self.expected_span(ring)) else {
            return 0.0;
        };
        let units = self.at.layout.1[0].max(1) as f64;
        let in_band = approximate(&(&self.at.end - &self.at.from)) * self.at.unit as f64 / units;
        let before = approximate(&self.at.from);
        let tried = (before - approximate(&span.first) + in_band) / approximate(&span.stride);
        let share = (tried / approximate(&span.len)).max(0.0).powf(0.75);
        if share < 0.5 { share } else { 1.0 - 0.25 / share }
    }

    /// Runs on this thread until the next step is known.
    pub fn next_step(&mut self) -> Result<Option<BigUint>> {
        while !self.has_steps()
            && let Some(mut work) = self.next_work(1)?
        {
            work.advance()?;
            self.absorb(work);
        }
        Ok(self.take())
    }
}
