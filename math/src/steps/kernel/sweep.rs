//! The sweep: evenly spaced steps, with no division in any cell.
//!
//! A block of lanes stays in registers while it goes down a chunk of rows. The residues of
//! consecutive steps are consecutive, so they are loaded from a ramp of the integers, and a cell is
//! an addition, a subtraction and a minimum. Where the ramp would not stay in the cache, or the
//! steps are strided, the residues cost one addition more.

use fearless_simd::prelude::*;
use num_traits::ToPrimitive;

use super::block::{Lane, VECTORS, VectorLanes};
use super::chunk::{CHUNK_ROWS, Chunk, Ramp};
use super::{Collector, LaneRun, Target, targets_between};
use crate::arithmetic::residue;
use crate::simd::{Level, vectorized};

/// Fewer rows where each has its own table of offsets, so that the tables stay in the first cache.
const TABLED_CHUNK_ROWS: usize = 64;

/// In rows shorter than this many blocks, the residues wrap within a block so often that always
/// reducing them costs less than guessing the branch wrong.
const CROWDED_BLOCKS: u64 = 2;

/// The number of 16-bit lanes in a block. A multiple of it leaves no lane idle at any width.
pub fn block_lanes(level: Level) -> usize {
    VECTORS * level.bits().max(128) as usize / 16
}

/// Takes `positions`, one for each of `steps`, from row `above` down to row `last`.
pub fn sweep(
    level: Level,
    steps: &LaneRun,
    positions: &mut [u64],
    (above, last): (u64, u64),
    targets: &[Target],
    collector: &mut Collector,
) {
    let mut pass = Pass { steps, positions, row: above, last, targets, collector };
    // Each row is done in the narrowest lanes that hold it, and a block's offsets above it.
    vectorized!(level, simd => pass.down_to::<_, u16, false>(simd, 1 << 15));
    vectorized!(level, simd => pass.down_to::<_, u16, true>(simd, (1 << 16) - 1024));
    vectorized!(level, simd => pass.down_to::<_, u32, false>(simd, 1 << 31));
    vectorized!(level, simd => pass.down_to::<_, u64, true>(simd, u64::MAX));
}

struct Pass<'a> {
    steps: &'a LaneRun,
    positions: &'a mut [u64],
    /// The row that `positions` are in.
    row: u64,
    last: u64,
    targets: &'a [Target],
    collector: &'a mut Collector,
}

impl Pass<'_> {
    /// Finds which lanes of a block meet `targets`. Out of line, so that the hot loop keeps its
    /// registers.
    #[cold]
    #[inline(never)]
    fn scan<L: Lane>(&mut self, targets: &[Target], first_lane: usize, block: &[L]) {
        const GROUP: usize = 16;
        for &target in targets {
            if target.len == 1 && !self.collector.open.contains(target.case) {
                continue;
            }
            let (low, high) = (L::wrap(target.position), L::wrap(target.position + target.width()));
            let groups =
                (first_lane..self.steps.len).step_by(GROUP).zip(block.as_chunks::<GROUP>().0);
            for (first, group) in groups {
                if group.iter().fold(false, |any, &x| any | (low <= x) & (x <= high)) {
                    let used = group.iter().take(self.steps.len - first);
                    self.collector.scan(target, first, used.map(|&x| x.into()));
                }
            }
        }
    }

    /// `FULL` is needed where the sum of two positions may not fit in a lane.
    #[inline(always)]
    fn down_to<S: Simd, L: Lane, const FULL: bool>(&mut self, simd: S, limit: u64) {
        let last = self.last.min(limit);
        if self.row >= last {
            return;
        }
        let lanes = VectorLanes::<S, L, FULL>::LANES;
        let mut positions: Vec<L> = self.positions.iter().map(|&x| L::wrap(x)).collect();
        positions.resize(positions.len().next_multiple_of(lanes), L::wrap(0));

        let stride = self.steps.stride.to_u64().unwrap_or(u64::MAX);
        let span = stride.saturating_mul(lanes as u64);
        let offsets: Vec<L> = (0..lanes as u64).map(|k| L::wrap(stride.wrapping_mul(k))).collect();
        let offsets = VectorLanes::<S, L, FULL>::load(simd, &offsets);
        let (mut chunk, mut ramp, mut tables) = (Chunk::<L>::new(), Ramp::<L>::new(), Vec::new());
        let mut targets = targets_between(self.targets, self.row, last);

        while self.row < last {
            let is_tabled = span > self.row || span > L::MAX - last;
            // The saturating sum has no use for the ramp: it needs the residue less the row too.
            let ramp_rows = Ramp::<L>::rows(self.steps, self.row).filter(|_| !is_tabled && !FULL);
            let most = if is_tabled { TABLED_CHUNK_ROWS } else { ramp_rows.unwrap_or(CHUNK_ROWS) };
            let len = (last - self.row).min(most as u64) as usize;
            let (here, later) = targets.split_at(count_within(targets, self.row + len as u64));
            chunk.prepare(self.steps, self.row, len, lanes, here);

            // The residue less the row is at least this when the residues of a block wrap.
            let is_crowded = self.row / CROWDED_BLOCKS < span;
            let wraps_from = L::wrap(if is_crowded { 0 } else { span.wrapping_neg() });
            let work = ChunkSweep { positions: &mut positions, targets: here, pass: self };
            if is_tabled {
                tables.clear();
                for row in work.pass.row + 1..=work.pass.row + len as u64 {
                    tables.push(VectorLanes::offsets(
                        simd,
                        residue(&work.pass.steps.stride, row),
                        row,
                    ));
                }
                work.run(
                    simd,
                    &mut chunk,
                    #[inline(always)]
                    |x: &mut VectorLanes<S, L, FULL>, chunk, at| {
                        x.add_wrapping(&tables[at], chunk.residues[at], chunk.lowered[at]);
                    },
                );
            } else {
                let ramp = match ramp_rows {
                    Some(_) => ramp.cover(&chunk, work.positions.len()),
                    None => (L::wrap(0), &[][..]),
                };
                work.run(
                    simd,
                    &mut chunk,
                    #[inline(always)]
                    |x: &mut VectorLanes<S, L, FULL>, chunk, at| {
                        let (residue, lowered) = (chunk.residues[at], chunk.lowered[at]);
                        let start = residue.into().wrapping_sub(ramp.0.into()) as usize;
                        let loaded = ramp.1.get(start..).and_then(|rest| rest.get(..lanes));
                        match (loaded.filter(|_| !FULL), lowered >= wraps_from) {
                            (Some(residues), false) => x.add_loaded(residues, chunk.rows[at]),
                            (Some(residues), true) => {
                                x.add_loaded_wrapping(residues, chunk.rows[at])
                            }
                            (None, false) => x.add(&offsets, residue, lowered),
                            (None, true) => x.add_wrapping(&offsets, residue, lowered),
                        }
                    },
                );
            }
            self.row += len as u64;
            targets = later;
        }
        for (wide, narrow) in self.positions.iter_mut().zip(positions) {
            *wide = narrow.into();
        }
    }
}

fn count_within(targets: &[Target], last: u64) -> usize {
    targets.iter().take_while(|target| target.row <= last).count()
}

/// Every block, down one chunk.
struct ChunkSweep<'a, 'p, L> {
    positions: &'a mut [L],
    targets: &'a [Target],
    pass: &'a mut Pass<'p>,
}

impl<L: Lane> ChunkSweep<'_, '_, L> {
    #[inline(always)]
    fn run<S: Simd, const FULL: bool>(
        self,
        simd: S,
        chunk: &mut Chunk<L>,
        next_row: impl Fn(&mut VectorLanes<S, L, FULL>, &Chunk<L>, usize),
    ) {
        let lanes = VectorLanes::<S, L, FULL>::LANES;
        for (index, stored) in self.positions.chunks_exact_mut(lanes).enumerate() {
            let mut x = VectorLanes::load(simd, stored);
            let len = chunk.len.min(CHUNK_ROWS);
            // Each inner loop holds nothing but the rows' arithmetic, so that it keeps its registers.
            let mut at = 0;
            while chunk.is_dense && at < len {
                let mut has_zero = false;
                while at < len && !has_zero {
                    next_row(&mut x, chunk, at);
                    has_zero = x.any_zero();
                    at += 1;
                }
                if has_zero {
                    x.store(stored);
                    let row = self.pass.row + at as u64;
                    self.pass.scan(
                        targets_between(self.targets, row - 1, row),
                        index * lanes,
                        stored,
                    );
                    x = VectorLanes::load(simd, stored);
                }
            }
            for (number, stop) in chunk.stops.iter().enumerate() {
                while at < stop.rows.min(len) {
                    next_row(&mut x, chunk, at);
                    at += 1;
                }
                if number + 1 < chunk.stops.len() && x.any_within(stop.low, stop.width) {
                    x.store(stored);
                    self.pass.scan(&self.targets[number..=number], index * lanes, stored);
                    x = VectorLanes::load(simd, stored);
                }
            }
            x.store(stored);
            chunk.next_block::<S, FULL>(simd);
        }
    }
}
