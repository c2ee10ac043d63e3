//! Choosing how to search one span of steps, and cutting the work into units.
//!
//! A checkpoint counts units, and is of use only if the same plan is chosen again. So a plan depends
//! on the job alone: its costs use only the floating point operations that every processor rounds alike.

use std::sync::Arc;

use num_integer::Integer;
use num_traits::ToPrimitive;

use super::join::Join;
use super::layout::TurnSplit;
use super::ring::{Group, Ring};
use super::span_plan::{Report, SLICE, SpanPlan, Unit, is_partial};
use super::tree::Frontier;
use super::turns::{Span, TreeIndex, TreeLevel, approximate};
use super::walk::{Emptying, Masks, Refilling, TurnWalk};
use crate::limits::ensure_memory;
use crate::simd::Level;
use crate::{BigUint, Error, Result};

/// The time to try one child in a tree, measured on a 2.3 GHz Zen 1 core.
const CHILD_SECONDS: f64 = 8e-9;

/// How to look for the steps that leave a group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The cheapest of the others, chosen again as the bound grows.
    #[default]
    Auto,
    /// The literal simulation of every step.
    Naive,
    /// Backtracking over residues, from the first turn on.
    Backtrack,
    /// Backtracking over residues, from the last turn back. Best where the group sits together.
    Backward,
    /// The residues of the first turns, matched with those of the next. For up to 128 people.
    Join,
    /// The cheapest method that `Auto` does not use, to confirm it.
    Second,
}

impl Method {
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Naive => "naive",
            Self::Backtrack => "backtrack",
            Self::Backward => "backward",
            Self::Join => "join",
            Self::Second => "second",
        }
    }

    /// Another method, to confirm that this one was right to find no step.
    #[doc(hidden)]
    pub fn confirmer(self) -> Self {
        match self {
            Self::Auto => Self::Second,
            Self::Second => Self::Auto,
            Self::Backward => Self::Backtrack,
            _ => Self::Backward,
        }
    }

    /// Fails if the method does not take circles of `n`.
    #[doc(hidden)]
    pub fn ensure_takes(self, n: u64) -> Result<()> {
        if self == Self::Join && n > 128 {
            return Err(Error::bad_input(format!(
                "join takes circles of up to 128 people, not {n}; use backtrack or backward"
            )));
        }
        Ok(())
    }
}

/// A method that is neither `Auto` nor `Second`, with its cost on one core.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub method: Method,
    pub seconds: f64,
    layout: Option<TurnSplit>,
}

pub(super) fn choose(ring: &Ring, span: &Span, method: Method) -> Choice {
    choose_by_leaps(ring, span, method, 1)
}

/// About what [`choose`] gives, at once for a circle of any size. No plan may depend on it.
pub(super) fn choose_roughly(ring: &Ring, span: &Span, method: Method) -> Choice {
    choose_by_leaps(ring, span, method, ring.turns() / 4096 + 1)
}

fn choose_by_leaps(ring: &Ring, span: &Span, method: Method, leap: u32) -> Choice {
    let choice = |method, seconds| Choice { method, seconds, layout: None };
    let (size, kept) = (f64::from(ring.size), f64::from(ring.kept));
    let gaps = ring.stretches.len() as f64;
    let naive = choice(Method::Naive, approximate(&span.len) * (size + 20.0 * size / kept) * 5e-9);
    let forward = || {
        let chance = |turn: f64| (size - kept - turn) / (size - turn);
        let children = tree_size(span, (ring.kept + 1..=ring.size).rev(), leap, chance);
        let weight = if ring.size <= 128 { 1.0 } else { unpacked_weight(gaps) };
        choice(Method::Backtrack, children * weight * CHILD_SECONDS)
    };
    let backward = || {
        let mean_gap = (size - kept) / gaps;
        let chance = |turn: f64| {
            // Gaps fill up, the smallest first.
            let open = 1.0 - (turn / (size - kept) / mean_gap) * (1.0 - 1.0 / gaps);
            ((turn + 1.0 + gaps) / (kept + 1.0 + turn) * open).min(1.0)
        };
        let children = gaps * tree_size(span, ring.kept + 1..=ring.size, leap, chance);
        choice(Method::Backward, backward_seconds(ring, children))
    };
    let join = || {
        let (layout, seconds) = TurnSplit::cheapest(ring, span)?;
        Some(Choice { method: Method::Join, seconds, layout: Some(layout) })
    };
    match method {
        Method::Naive => naive,
        Method::Backtrack => forward(),
        _ if ring.turns() == 0 && method != Method::Second => forward(),
        _ if ring.turns() == 0 => naive,
        Method::Backward => backward(),
        // With under two turns or a very short span, there are not two lists to join.
        Method::Join => join().unwrap_or_else(forward),
        Method::Auto | Method::Second => {
            let mut choices = vec![forward(), backward()];
            if choices.iter().all(|choice| choice.seconds > 1e-3) {
                choices.extend(join());
            }
            choices.sort_by(|left, right| left.seconds.total_cmp(&right.seconds));
            choices[usize::from(method == Method::Second)]
        }
    }
}

/// A state that needs a vector is this much slower than one in registers.
fn unpacked_weight(gaps: f64) -> f64 {
    10.0 + gaps / 2.0
}

pub(super) fn backward_seconds(ring: &Ring, children: f64) -> f64 {
    let gaps = ring.stretches.len() as f64;
    children * if gaps <= 4.0 { gaps.min(2.0) } else { unpacked_weight(gaps) } * CHILD_SECONDS
}

/// The expected number of children tried, if turn `i` lets `chance(i)` of them through.
/// Once the residues are single steps, `leap` turns in a row are taken to have one chance.
fn tree_size(
    span: &Span,
    sizes: impl Iterator<Item = u32>,
    leap: u32,
    chance: impl Fn(f64) -> f64,
) -> f64 {
    let (mut modulus, mut alive, mut total) = (BigUint::from(1u8), 1.0, 0.0);
    let mut residues = 1.0;
    let mut turns = sizes.enumerate();
    while let Some((turn, size)) = turns.next() {
        if modulus < span.len {
            modulus = modulus.lcm(&span.period(size).into());
            residues = approximate((&modulus).min(&span.len));
        } else if leap > 1 {
            let (each, leap) = (chance(turn as f64), f64::from(leap));
            let all = each.powf(leap);
            total += residues * alive * if each < 1.0 { (1.0 - all) / (1.0 - each) } else { leap };
            alive *= all;
            turns.nth(leap as usize - 2);
            continue;
        }
        total += residues * alive;
        alive *= chance(turn as f64);
    }
    total
}

/// The memory for the turns of a tree, which is known before the tree is chosen.
pub(super) fn turn_bytes(ring: &Ring) -> f64 {
    size_of::<TreeLevel<u128>>() as f64 * f64::from(ring.turns())
}

pub(super) fn plan(
    group: &Arc<Group>,
    ring: &Arc<Ring>,
    span: &Span,
    choice: Choice,
    level: Level,
) -> Result<Arc<dyn SpanPlan>> {
    if let Some(layout) = choice.layout {
        return Ok(Arc::new(Join::new(ring, span, layout, level)));
    }
    if choice.method == Method::Naive {
        return Ok(Arc::new(Scan::new(group, ring, span)));
    }
    let widest_fan = f64::from(ring.size).min(approximate(&span.len));
    let gaps = ring.stretches.len() as f64;
    let nodes = widest_fan + if choice.method == Method::Backward { gaps } else { 0.0 };
    ensure_memory(turn_bytes(ring) + 4.0 * nodes * (64.0 + 4.0 * gaps), "the tree of residues")?;
    let units = super::units::tree_units(ring, span, choice.method == Method::Backward);
    let builder = TreeBuilder { ring, span, units, level };
    match (choice.method, span.len.bits()) {
        (Method::Backward, ..64) => builder.backward::<u64>(),
        (Method::Backward, ..128) => builder.backward::<u128>(),
        (Method::Backward, _) => builder.grow::<BigUint>(Refilling::<Vec<u32>>::new(ring), true),
        (_, ..64) => builder.forward::<u64>(),
        (_, ..128) => builder.forward::<u128>(),
        _ => builder.grow::<BigUint>(Emptying(ring.clone()), false),
    }
}

struct TreeBuilder<'a> {
    ring: &'a Arc<Ring>,
    span: &'a Span,
    units: usize,
    level: Level,
}

impl TreeBuilder<'_> {
    fn forward<N: TreeIndex>(&self) -> Result<Arc<dyn SpanPlan>> {
        match self.ring.size {
            ..=64 => self.grow::<N>(Masks(self.ring.leavers() as u64), false),
            65..=128 => self.grow::<N>(Masks(self.ring.leavers()), false),
            _ => self.grow::<N>(Emptying(self.ring.clone()), false),
        }
    }

    fn backward<N: TreeIndex>(&self) -> Result<Arc<dyn SpanPlan>> {
        match self.ring.stretches.len() {
            1 => self.grow::<N>(Refilling::<[u32; 1]>::new(self.ring), true),
            2..=4 => self.grow::<N>(Refilling::<[u32; 4]>::new(self.ring), true),
            _ => self.grow::<N>(Refilling::<Vec<u32>>::new(self.ring), true),
        }
    }

    fn grow<N: TreeIndex>(
        &self,
        walk: impl TurnWalk,
        is_backward: bool,
    ) -> Result<Arc<dyn SpanPlan>> {
        let mut sizes: Vec<u32> = (self.ring.kept + 1..=self.ring.size).collect();
        if !is_backward {
            sizes.reverse();
        }
        Ok(Arc::new(Frontier::<N, _>::new(walk, self.span, sizes, self.units, self.level)?))
    }
}

/// The literal simulation of each step in a span.
struct Scan {
    group: Arc<Group>,
    span: Span,
    steps_in_unit: u64,
    is_partial: bool,
}

impl Scan {
    fn new(group: &Arc<Group>, ring: &Ring, span: &Span) -> Self {
        let steps_in_unit = (SLICE as u64 / 8 / group.n()).max(1);
        let is_partial = is_partial(ring, span);
        Self { group: group.clone(), span: span.clone(), steps_in_unit, is_partial }
    }
}

impl SpanPlan for Scan {
    fn layout(&self) -> [u64; 3] {
        let units = self.span.len.div_ceil(&self.steps_in_unit.into());
        [units.to_u64().unwrap_or(u64::MAX), 0, self.steps_in_unit]
    }

    fn unit(self: Arc<Self>, unit: u64) -> Box<dyn Unit> {
        Box::new((BigUint::from(unit) * self.steps_in_unit, self))
    }
}

impl Unit for (BigUint, Arc<Scan>) {
    fn advance(&mut self, limit: &BigUint) -> Result<Report> {
        let (first, scan) = self;
        let mut found = Vec::new();
        for t in (0..scan.steps_in_unit).map(|at| &*first + at).take_while(|t| t < limit) {
            if scan.group.is_left_by(&scan.span.step(&t))? {
                found.push(t);
            }
        }
        Ok(Report { found, is_partial: scan.is_partial, is_done: true })
    }
}
