//! The sweep: evenly spaced steps, with no division in any cell.
//!
//! A block of lanes stays in registers while it goes down a chunk of rows. The residue of lane `k`
//! is the residue of lane 0 plus `k * stride`, so a cell is three additions and a minimum.

use fearless_simd::prelude::*;
use num_traits::ToPrimitive;

use super::{Collector, Progression, Target, remainder, targets_between};
use crate::kernel::{Level, vectorized};

/// The vectors of a block. Eight hide the three cycles that a row takes, and leave AVX2 registers
/// for the row's constants.
const VECTORS: usize = 8;

/// The rows of a chunk, over which loading and storing a block is spread.
const CHUNK_ROWS: usize = 512;

/// Fewer where each row has its own table of offsets, so that the tables stay in the first cache.
const TABLED_CHUNK_ROWS: usize = 64;

/// In rows shorter than this many blocks, the residues wrap within a block so often that the longer
/// sum for it costs less than guessing the branch wrong.
const CROWDED_BLOCKS: u64 = 4;

/// The number of 16-bit lanes in a block. A multiple of it leaves no lane idle at any width.
pub(crate) fn block_lanes(level: Level) -> usize {
    VECTORS * level.bits().max(128) as usize / 16
}

/// Takes `positions`, one for each of `steps`, from row `above` down to row `last`.
pub(crate) fn sweep(
    level: Level,
    steps: &Progression,
    positions: &mut [u64],
    (above, last): (u64, u64),
    targets: &[Target],
    collector: &mut Collector,
) {
    let mut pass = Pass { steps, positions, row: above, last, targets, collector };
    vectorized!(level, simd => pass.run(simd));
}

trait Lane: SimdIntElement + Into<u64> {
    const MAX: u64;
    /// The low bits of `word`.
    fn wrap(word: u64) -> Self;
}

macro_rules! lanes {
    ($($lane:ty),*) => {$(
        impl Lane for $lane {
            const MAX: u64 = <$lane>::MAX as u64;
            #[inline(always)]
            fn wrap(word: u64) -> Self {
                word as Self
            }
        }
    )*};
}
lanes!(u16, u32, u64);

struct Pass<'a> {
    steps: &'a Progression,
    positions: &'a mut [u64],
    /// The row that `positions` are in.
    row: u64,
    last: u64,
    targets: &'a [Target],
    collector: &'a mut Collector,
}

impl Pass<'_> {
    /// Each row is done in the narrowest lanes that hold it.
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S) {
        // The margin keeps the short sum, which needs room for a block's offsets, in use.
        self.down_to::<S, S::u16s, false>(simd, 1 << 15);
        self.down_to::<S, S::u16s, true>(simd, (1 << 16) - 1024);
        self.down_to::<S, S::u32s, false>(simd, 1 << 31);
        self.down_to::<S, S::u64s, true>(simd, u64::MAX);
    }

    /// `FULL` is needed where the sum of two positions may not fit in a lane.
    #[inline(always)]
    fn down_to<S: Simd, V: SimdInt<S, Element: Lane>, const FULL: bool>(
        &mut self,
        simd: S,
        limit: u64,
    ) {
        let last = self.last.min(limit);
        if self.row >= last {
            return;
        }
        let lanes = VECTORS * V::LEN;
        let mut positions: Vec<_> = self.positions.iter().map(|&x| V::Element::wrap(x)).collect();
        positions.resize(positions.len().next_multiple_of(lanes), V::Element::wrap(0));

        let stride = self.steps.stride.to_u64().unwrap_or(u64::MAX);
        let span = stride.saturating_mul(lanes as u64);
        let mut offsets = [V::splat(simd, V::Element::wrap(0)); VECTORS];
        for lane in 0..lanes {
            offsets[lane / V::LEN][lane % V::LEN] =
                V::Element::wrap(stride.wrapping_mul(lane as u64));
        }
        let mut tables = Vec::new();
        let mut chunk = Chunk::default();
        let mut targets = targets_between(self.targets, self.row, last);

        while self.row < last {
            let is_tabled = span > self.row || span > V::Element::MAX - last;
            let most = if is_tabled { TABLED_CHUNK_ROWS } else { CHUNK_ROWS };
            let len = (last - self.row).min(most as u64) as usize;
            let count = targets.iter().take_while(|t| t.row - self.row <= len as u64).count();
            let (here, later) = targets.split_at(count);
            chunk.prepare(self.steps, self.row, len, lanes, here);
            if is_tabled {
                tables.clear();
                for row in self.row + 1..=self.row + len as u64 {
                    tables.push(offsets_in_row::<S, V, FULL>(simd, self.steps, row));
                }
            }
            // `lowered` is the residue less the row, so it is past this when a block's lanes wrap.
            let is_crowded = self.row / CROWDED_BLOCKS < span;
            let wraps_from = V::Element::wrap(if is_crowded { 0 } else { span.wrapping_neg() });

            for (index, block) in positions.chunks_exact_mut(lanes).enumerate() {
                let mut x = offsets;
                for (vector, slice) in x.iter_mut().zip(block.chunks_exact(V::LEN)) {
                    *vector = V::from_slice(simd, slice);
                }
                let mut done = 0;
                for (number, stop) in chunk.stops.iter().enumerate() {
                    let rows = done..stop.rows;
                    let residues = chunk.residues[rows.clone()].iter();
                    let residues = residues.zip(&chunk.lowered[rows.clone()]);
                    if is_tabled {
                        for ((&residue, &lowered), table) in residues.zip(&tables[rows]) {
                            long_sum::<S, V, FULL>(simd, &mut x, table, residue, lowered);
                        }
                    } else {
                        for (&residue, &lowered) in residues {
                            if lowered >= wraps_from {
                                long_sum::<S, V, FULL>(simd, &mut x, &offsets, residue, lowered);
                            } else {
                                short_sum::<S, V, FULL>(simd, &mut x, &offsets, residue, lowered);
                            }
                        }
                    }
                    done = stop.rows;
                    if number < here.len() && any_within(simd, &x, stop) {
                        store(&x, block);
                        let first_lane = index * lanes;
                        let used = lanes.min(self.steps.len - first_lane);
                        scan(self.collector, here[number], first_lane, &block[..used]);
                    }
                }
                store(&x, block);
                chunk.next_block::<S, V, FULL>(simd);
            }
            self.row += len as u64;
            targets = later;
        }
        for (wide, narrow) in self.positions.iter_mut().zip(positions) {
            *wide = narrow.into();
        }
    }
}

/// A pause, after `rows` rows of a chunk, to look for a lane in `low..=low + width`.
struct Stop<L> {
    rows: usize,
    low: L,
    width: L,
}

/// What each row of a chunk needs, for the block whose turn it is.
struct Chunk<L> {
    /// The block's first step, modulo the row.
    residues: [L; CHUNK_ROWS],
    /// The same less the row, wrapped.
    lowered: [L; CHUNK_ROWS],
    /// The distance between blocks, modulo the row.
    advances: [L; CHUNK_ROWS],
    /// One for each target, and one more at the end of the chunk.
    stops: Vec<Stop<L>>,
    len: usize,
}

impl<L: Lane> Default for Chunk<L> {
    fn default() -> Self {
        let zeros = [L::wrap(0); CHUNK_ROWS];
        Self { residues: zeros, lowered: zeros, advances: zeros, stops: Vec::new(), len: 0 }
    }
}

impl<L: Lane> Chunk<L> {
    fn prepare(
        &mut self,
        steps: &Progression,
        above: u64,
        len: usize,
        lanes: usize,
        targets: &[Target],
    ) {
        self.len = len;
        remainders(&steps.first, above, &mut self.residues[..len]);
        remainders(&(&steps.stride * lanes), above, &mut self.advances[..len]);
        for (at, (lowered, &residue)) in
            self.lowered[..len].iter_mut().zip(&self.residues).enumerate()
        {
            *lowered = L::wrap(residue.into().wrapping_sub(above + 1 + at as u64));
        }
        self.stops.clear();
        self.stops.extend(targets.iter().map(|target| Stop {
            rows: (target.row - above) as usize,
            low: L::wrap(target.position),
            width: L::wrap(target.width()),
        }));
        self.stops.push(Stop { rows: len, low: L::wrap(0), width: L::wrap(0) });
    }

    #[inline(always)]
    fn next_block<S: Simd, V: SimdInt<S, Element = L>, const FULL: bool>(&mut self, simd: S) {
        for at in (0..self.len).step_by(V::LEN) {
            let lanes = at..at + V::LEN;
            let residue = V::from_slice(simd, &self.residues[lanes.clone()]);
            let row = residue - V::from_slice(simd, &self.lowered[lanes.clone()]);
            let advance = V::from_slice(simd, &self.advances[lanes.clone()]);
            let next = add_modulo::<S, V, FULL>(residue, advance, row);
            next.store_slice(&mut self.residues[lanes.clone()]);
            (next - row).store_slice(&mut self.lowered[lanes]);
        }
    }
}

/// Fills `residues` with `number` modulo the rows after `above`.
fn remainders<L: Lane>(number: &num_bigint::BigUint, above: u64, residues: &mut [L]) {
    let first_row = above + 1;
    match number.to_u64() {
        Some(word) if word < first_row => residues.fill(L::wrap(word)),
        // From one row to the next the residue falls by the quotient. While that is at most the
        // row, adding the row once puts it right.
        Some(word) if word / first_row <= first_row => {
            let (mut quotient, mut residue) = (word / first_row, word % first_row);
            residues[0] = L::wrap(residue);
            for (at, slot) in residues.iter_mut().enumerate().skip(1) {
                if residue >= quotient {
                    residue -= quotient;
                } else {
                    residue = first_row + at as u64 - (quotient - residue);
                    quotient -= 1;
                }
                *slot = L::wrap(residue);
            }
        }
        _ => {
            for (at, slot) in residues.iter_mut().enumerate() {
                *slot = L::wrap(remainder(number, first_row + at as u64));
            }
        }
    }
}

/// `k * stride mod row` for each lane `k` of a block.
#[inline(always)]
fn offsets_in_row<S: Simd, V: SimdInt<S, Element: Lane>, const FULL: bool>(
    simd: S,
    steps: &Progression,
    row: u64,
) -> [V; VECTORS] {
    let stride = remainder(&steps.stride, row);
    let mut vector = V::splat(simd, V::Element::wrap(0));
    let mut offset = 0;
    for lane in vector.as_mut_slice() {
        *lane = V::Element::wrap(offset);
        offset = if offset >= row - stride { offset - (row - stride) } else { offset + stride };
    }
    let advance = V::splat(simd, V::Element::wrap(offset));
    let row = V::splat(simd, V::Element::wrap(row));
    let mut table = [vector; VECTORS];
    for at in 1..VECTORS {
        table[at] = add_modulo::<S, V, FULL>(table[at - 1], advance, row);
    }
    table
}

/// `(a + b) mod row`, given `lowered = b - row` and `a + b < 2 * row`.
///
/// If the sum is below the row, taking the row from it wraps to something larger, so the minimum is
/// the remainder either way. A sum that saturates is at least the row, and loses as it should.
#[inline(always)]
fn reduced<S: Simd, V: SimdInt<S>, const FULL: bool>(a: V, b: V, lowered: V) -> V {
    let sum = if FULL { a.saturating_add(b) } else { a + b };
    sum.min(a + lowered)
}

#[inline(always)]
fn add_modulo<S: Simd, V: SimdInt<S>, const FULL: bool>(a: V, b: V, row: V) -> V {
    if FULL { reduced::<S, V, true>(a, b, b - row) } else { (a + b).min(a + b - row) }
}

/// One row in which every lane's `residue + offset` is below the row.
#[inline(always)]
fn short_sum<S: Simd, V: SimdInt<S>, const FULL: bool>(
    simd: S,
    x: &mut [V; VECTORS],
    offsets: &[V; VECTORS],
    residue: V::Element,
    lowered: V::Element,
) {
    let (residue, lowered) = (V::splat(simd, residue), V::splat(simd, lowered));
    for at in 0..VECTORS {
        x[at] = reduced::<S, V, FULL>(x[at] + offsets[at], residue, lowered);
    }
}

/// One row, for any offsets below the row.
#[inline(always)]
fn long_sum<S: Simd, V: SimdInt<S>, const FULL: bool>(
    simd: S,
    x: &mut [V; VECTORS],
    offsets: &[V; VECTORS],
    residue: V::Element,
    lowered: V::Element,
) {
    let (residue, lowered) = (V::splat(simd, residue), V::splat(simd, lowered));
    let row = residue - lowered;
    for at in 0..VECTORS {
        let step = reduced::<S, V, FULL>(offsets[at], residue, lowered);
        x[at] = add_modulo::<S, V, FULL>(x[at], step, row);
    }
}

#[inline(always)]
fn any_within<S: Simd, V: SimdInt<S, Element: Lane>>(
    simd: S,
    x: &[V; VECTORS],
    stop: &Stop<V::Element>,
) -> bool {
    let mut nearest = x[0];
    if stop.low.into() == 0 {
        for &vector in &x[1..] {
            nearest = nearest.min(vector);
        }
    } else {
        let low = V::splat(simd, stop.low);
        nearest -= low;
        for &vector in &x[1..] {
            nearest = nearest.min(vector - low);
        }
    }
    nearest.simd_le(V::splat(simd, stop.width)).any_true()
}

#[inline(always)]
fn store<S: Simd, V: SimdInt<S>>(x: &[V; VECTORS], block: &mut [V::Element]) {
    for at in 0..VECTORS {
        x[at].store_slice(&mut block[at * V::LEN..][..V::LEN]);
    }
}

/// Kept out of line, so that the hot loop keeps its registers.
#[cold]
#[inline(never)]
fn scan<L: Lane>(collector: &mut Collector, target: Target, first_lane: usize, block: &[L]) {
    collector.scan(target, first_lane, block.iter().map(|&x| x.into()));
}
