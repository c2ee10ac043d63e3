//! Two lists of residues, matched 512 pairs at a time.
//!
//! The first turns fix `t` modulo `M`, and each residue that passes them leaves a circle: a
//! *prefix*. The next few turns depend on `t` modulo `N`, and each residue removes a *shape*: some
//! seats, measured from where the count stands, whatever the prefix was. A pair succeeds if every
//! seat of the shape is one that must leave.
//!
//! A unit fixes `t` modulo the part that `M` and `N` share, which makes them coprime. Number the
//! shapes so that shape `u` has `t = M u (mod N)`. The steps `r, r + M, r + 2M, ...` of a prefix
//! then meet the shapes `w, w + 1, w + 2, ...`, where `w = r / M (mod N)`. So prefixes sorted by `w`
//! meet nearly the same shapes as their neighbours, and only pairs below the bound are ever formed.

use std::sync::{Arc, Mutex, PoisonError};

use num_integer::Integer;
use num_traits::PrimInt;

use super::layout::TurnSplit;
use super::neighbours::{TurnRun, has_lone_leavers};
use super::ring::Ring;
use super::span_plan::{Report, SLICE, SpanPlan, Unit, is_partial};
use super::tree::{ResidueTree, Untried};
use super::turns::{Span, TreeIndex};
use super::walk::{Masks, TurnWalk};
use crate::groups::kernel::{AffineMap, LONGEST_SHAPE, Prefix, Shapes, Sieve};
use crate::interrupt;
use crate::limits::ensure_memory;
use crate::simd::Level;
use crate::{BigUint, Result};

/// The most prefixes that a unit holds at once.
const LARGEST_LOAD: usize = 3 << 22;

/// Prefixes are sorted in two passes; the second works on bins of about this many, within L2.
const BIN: f64 = 8192.0;
const BUCKET_BITS: u32 = 10;

/// The most residues in the table of the turns after the shape: 256 KiB, within L2.
const LARGEST_TAIL: u64 = 1 << 15;

/// Prefixes as `(r, seats that must leave)`, binned by the high bits of `w`.
type Bins = Vec<Vec<(u64, u64)>>;

pub(super) struct Join {
    ring: Arc<Ring>,
    span: Span,
    layout: TurnSplit,
    level: Level,
    /// Bins of finished units. Fresh pages would cost a third as much again as filling them does.
    spare_bins: Mutex<Vec<Bins>>,
}

impl Join {
    pub fn new(ring: &Arc<Ring>, span: &Span, layout: TurnSplit, level: Level) -> Self {
        Self { ring: ring.clone(), span: span.clone(), layout, level, spare_bins: Mutex::default() }
    }

    fn spare_bins(&self) -> impl std::ops::DerefMut<Target = Vec<Bins>> {
        self.spare_bins.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl SpanPlan for Join {
    fn layout(&self) -> [u64; 3] {
        [self.layout.classes, self.layout.prefix_turns.into(), self.layout.shape_turns.into()]
    }

    fn unit(self: Arc<Self>, class: u64) -> Box<dyn Unit> {
        let leavers = self.ring.leavers();
        match self.ring.size {
            ..=64 => Box::new(Class::new(self, class, leavers as u64)),
            _ => Box::new(Class::new(self, class, leavers)),
        }
    }
}

/// The steps of one class. Here `t` counts the steps of the class, and fits a word.
struct Class<W: PrimInt + Send + Sync + 'static> {
    join: Arc<Join>,
    class: u64,
    span: Span,
    tree: ResidueTree<u64, Masks<W>>,
    descent: Untried<u64, Masks<W>>,
    /// `M`, and the map from `r` to `w`.
    modulus: u64,
    first_shape: AffineMap,
    bins: Bins,
    bin_shift: u32,
    loaded: usize,
    /// The next bin to match; `None` while the bins are being filled.
    next_bin: Option<usize>,
    sorted: Vec<Prefix>,
    sieve: Option<Sieve>,
}

impl<W: PrimInt + Send + Sync + 'static> Class<W> {
    fn new(join: Arc<Join>, class: u64, leavers: W) -> Self {
        let (layout, span) = (join.layout, join.span.class(class, join.layout.classes));
        let size = join.ring.size - layout.prefix_turns;
        let period = |sizes: std::ops::RangeInclusive<u32>| {
            sizes.fold(1u64, |period, size| period.lcm(&span.period(size).into()))
        };
        let modulus = period(size + 1..=join.ring.size);
        let shapes = period(size + 1 - layout.shape_turns..=size);
        let inverse = ((modulus % shapes) as i64).extended_gcd(&(shapes as i64)).x;
        let first_shape =
            AffineMap::new(0, inverse.rem_euclid(shapes as i64) as u64, shapes as u32);
        let bins = (layout.prefixes / BIN).max(1.0) as u64;
        let turns = span.turns((size + 1..=join.ring.size).rev());
        let filter = |run: TurnRun| {
            let decides = |depth: &u32| {
                period(join.ring.size + 1 - depth..=join.ring.size).is_multiple_of(run.period)
            };
            let depth = (1..layout.prefix_turns).find(decides).unwrap_or(layout.prefix_turns);
            (depth as usize, run.filter(&span, 1, join.level))
        };
        let filters =
            TurnRun::all(&join.ring, &span, size, modulus).into_iter().map(filter).collect();
        let tree = ResidueTree { walk: Masks(leavers), turns, filters, level: join.level };
        Self {
            descent: Untried::new(0, tree.roots()),
            bin_shift: shapes.div_ceil(bins).next_power_of_two().ilog2(),
            join,
            class,
            span,
            tree,
            modulus,
            first_shape,
            bins: Vec::new(),
            loaded: 0,
            next_bin: None,
            sorted: Vec::new(),
            sieve: None,
        }
    }

    fn fill_bins(&mut self, limit: u64) -> Result<()> {
        if self.bins.is_empty() {
            let spare = self.join.spare_bins().pop();
            if spare.is_none() {
                ensure_memory(64.0 * self.join.layout.prefixes, "each thread of the join")?;
            }
            self.bins = spare.unwrap_or_default();
            let bins = (self.first_shape.modulus() >> self.bin_shift) as usize + 1;
            self.bins.resize(bins, Vec::new());
        }
        let (bins, first_shape, shift) = (&mut self.bins, self.first_shape, self.bin_shift);
        self.tree.descend(&mut self.descent, &limit, SLICE, |prefixes| {
            self.loaded += prefixes.len();
            for &(r, leavers) in prefixes {
                let leavers = leavers.to_u64().expect("at most 64 people are left");
                bins[(first_shape.at(r) >> shift) as usize].push((r, leavers));
            }
        });
        if self.descent.is_done() || self.loaded >= LARGEST_LOAD {
            self.next_bin = Some(0);
        }
        Ok(())
    }

    fn new_sieve(&self) -> Sieve {
        let Join { ring, layout, level, .. } = &*self.join;
        let size = ring.size - layout.prefix_turns;
        let tail_size = size - layout.shape_turns;
        let offset = |size| self.span.offset(size);
        let shape_turns =
            (tail_size + 1..=size).rev().map(|size| offset(size).scaled(self.modulus));
        let (mut tail_period, largest) = (1, LARGEST_TAIL.min((layout.matches / 8.0) as u64 + 1));
        let tail_sizes =
            (ring.kept + 1..=tail_size).rev().take(LONGEST_SHAPE).take_while(|&size| {
                let period = tail_period.lcm(&self.span.period(size).into());
                tail_period = if period <= largest { period } else { tail_period };
                period <= largest
            });
        let tail = Shapes::new(tail_size, tail_sizes.map(offset), false);
        let runs = TurnRun::all(ring, &self.span, size, self.first_shape.modulus().into());
        let filters = runs.iter().filter(|run| run.last <= tail_size && run.period > 1);
        let filters = filters.map(|run| run.filter(&self.span, self.modulus, *level)).collect();
        let shapes = Shapes::new(size, shape_turns, has_lone_leavers(ring)).with_filters(filters);
        Sieve::new(*level, shapes, self.modulus, &tail, tail_period as u32)
    }

    /// Moves a bin to `sorted`, in the order of `w >> shift`, and returns that shift.
    fn sort_bin(&mut self, bin: usize) -> u32 {
        let (bin, first_shape) = (&mut self.bins[bin], self.first_shape);
        let shift = self.bin_shift.saturating_sub(BUCKET_BITS);
        let bucket = |w: u32| (w >> shift) as usize % (1 << (self.bin_shift - shift));
        let mut next = [0u32; 1 << BUCKET_BITS];
        bin.iter().for_each(|&(r, _)| next[bucket(first_shape.at(r))] += 1);
        next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        self.sorted.resize(bin.len(), Prefix::default());
        for (r, leavers) in bin.drain(..) {
            let w = first_shape.at(r);
            let at = &mut next[bucket(w)];
            let base = r.wrapping_sub(self.modulus.wrapping_mul(w.into()));
            self.sorted[*at as usize] = Prefix { leavers, base, first_shape: w };
            *at += 1;
        }
        shift
    }

    /// Matches bins for a slice of time, and returns the values of `t` that pass the sieve.
    fn match_bins(&mut self, mut bin: usize, limit: u64) -> Result<Vec<u64>> {
        let (mut passed, mut work) = (Vec::new(), 0);
        while self.loaded > 0 && work < SLICE {
            interrupt::check()?;
            let shift = self.sort_bin(bin);
            let mut sieve = self.sieve.take().unwrap_or_else(|| self.new_sieve());
            work += self.sorted.len() + sieve.sift(&self.sorted, shift, limit, &mut passed);
            self.sieve = Some(sieve);
            self.loaded -= self.sorted.len();
            bin += 1;
        }
        self.next_bin = (self.loaded > 0).then_some(bin);
        Ok(passed)
    }
}

impl<W: PrimInt + Send + Sync + 'static> Unit for Class<W> {
    fn advance(&mut self, limit: &BigUint) -> Result<Report> {
        let (join, classes) = (self.join.clone(), self.join.layout.classes);
        let limit = u64::from_big(&((limit + (classes - 1 - self.class)) / classes));
        if self.next_bin.is_none() {
            self.fill_bins(limit)?;
        }
        let mut passed = self.next_bin.map_or(Ok(Vec::new()), |bin| self.match_bins(bin, limit))?;
        if !passed.is_empty() {
            let sizes = (join.ring.kept + 1..=join.ring.size).rev();
            let turns: Vec<_> = sizes.map(|size| (size, self.span.offset(size))).collect();
            let walk = &self.tree.walk;
            passed.retain(|&t| {
                let turn = |mask, &(size, offset): &(u32, AffineMap)| {
                    let offset = offset.at(t);
                    walk.allows(&mask, size, offset).then(|| walk.after(&mask, size, offset))
                };
                turns.iter().try_fold(walk.0, turn).is_some()
            });
        }
        let is_done = self.descent.is_done() && self.loaded == 0;
        if is_done {
            join.spare_bins().push(std::mem::take(&mut self.bins));
        }
        Ok(Report {
            found: passed.into_iter().map(|t| BigUint::from(t) * classes + self.class).collect(),
            is_partial: is_done && is_partial(&join.ring, &join.span),
            is_done,
        })
    }
}
