//! What the sweep works out once for a chunk of rows, and shares among its blocks.

use fearless_simd::prelude::*;
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::block::{Lane, add_modulo};
use super::{LaneRun, Target};
use crate::arithmetic::residue;

/// The rows of a chunk, over which loading and storing a block is spread.
pub(super) const CHUNK_ROWS: usize = 512;

/// The part of the ramp that one block reads in one chunk: half of a small first cache.
const RAMP_BYTES: u64 = 16 << 10;

/// With fewer rows in a chunk, the ramp saves less than it costs.
const FEWEST_RAMP_ROWS: u64 = 96;

/// Where more than one row in this many has a target, testing every row costs less than guessing
/// wrong which to test. Shards of a search meet this all the time.
const DENSE_ONE_IN: usize = 4;

/// A pause after `rows` rows of a chunk, to look for a lane in `low..=low + width`.
#[derive(Clone, Copy)]
pub(super) struct Stop<L> {
    pub rows: usize,
    pub low: L,
    pub width: L,
}

/// What each row of a chunk needs, for the block whose turn it is.
pub(super) struct Chunk<L> {
    pub rows: [L; CHUNK_ROWS],
    /// The block's first step, modulo the row.
    pub residues: [L; CHUNK_ROWS],
    /// The same less the row, wrapped.
    pub lowered: [L; CHUNK_ROWS],
    /// The distance between blocks, modulo the row.
    advances: [L; CHUNK_ROWS],
    /// Every row is tested for a lane at position 0, in place of stopping for each target.
    pub is_dense: bool,
    /// One for each target unless `is_dense`, and one more at the end of the chunk.
    pub stops: Vec<Stop<L>>,
    pub len: usize,
}

impl<L: Lane> Chunk<L> {
    pub fn new() -> Self {
        let zeros = [L::wrap(0); CHUNK_ROWS];
        Self {
            rows: zeros,
            residues: zeros,
            lowered: zeros,
            advances: zeros,
            is_dense: false,
            stops: vec![],
            len: 0,
        }
    }

    /// Moves to the `len` rows after `above`, and to the first block of `lanes` lanes.
    #[inline(always)]
    pub fn prepare(
        &mut self,
        steps: &LaneRun,
        above: u64,
        len: usize,
        lanes: usize,
        targets: &[Target],
    ) {
        self.len = len.min(CHUNK_ROWS);
        remainders(&steps.first, above, &mut self.residues[..len]);
        remainders(&(&steps.stride * lanes), above, &mut self.advances[..len]);
        for at in 0..self.len {
            let row = above + 1 + at as u64;
            self.rows[at] = L::wrap(row);
            self.lowered[at] = L::wrap(self.residues[at].into().wrapping_sub(row));
        }
        self.stops.clear();
        self.is_dense = targets.len() > len / DENSE_ONE_IN
            && targets.iter().all(|target| target.position == 0 && target.len == 1);
        let targets = if self.is_dense { &[] } else { targets };
        self.stops.extend(targets.iter().map(|target| Stop {
            rows: (target.row - above) as usize,
            low: L::wrap(target.position),
            width: L::wrap(target.width()),
        }));
        self.stops.push(Stop { rows: len, low: L::wrap(0), width: L::wrap(0) });
    }

    #[inline(always)]
    pub fn next_block<S: Simd, const FULL: bool>(&mut self, simd: S) {
        let width = L::Vector::<S>::LEN;
        for at in (0..self.len).step_by(width) {
            let lanes = at..at + width;
            let row = L::Vector::<S>::from_slice(simd, &self.rows[lanes.clone()]);
            let residue = L::Vector::<S>::from_slice(simd, &self.residues[lanes.clone()]);
            let advance = L::Vector::<S>::from_slice(simd, &self.advances[lanes.clone()]);
            let next = add_modulo::<S, _, FULL>(residue, advance, row);
            next.store_slice(&mut self.residues[lanes.clone()]);
            (next - row).store_slice(&mut self.lowered[lanes]);
        }
    }
}

/// Fills `residues` with `number` modulo the rows after `above`.
fn remainders<L: Lane>(number: &BigUint, above: u64, residues: &mut [L]) {
    let first_row = above + 1;
    match number.to_u64() {
        Some(word) if word < first_row => residues.fill(L::wrap(word)),
        // From one row to the next the residue falls by the quotient. While that is at most the
        // row, adding the row once puts it right.
        Some(word) if word / first_row <= first_row / 16 => {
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
        Some(word) => {
            for (at, slot) in residues.iter_mut().enumerate() {
                *slot = L::wrap(word % (first_row + at as u64));
            }
        }
        None => {
            for (at, slot) in residues.iter_mut().enumerate() {
                *slot = L::wrap(residue(number, first_row + at as u64));
            }
        }
    }
}

/// Consecutive integers, from which the residues of consecutive steps are loaded.
pub(super) struct Ramp<L> {
    first: L,
    values: Vec<L>,
}

impl<L: Lane> Ramp<L> {
    const IN_CACHE: u64 = RAMP_BYTES / size_of::<L>() as u64;

    pub fn new() -> Self {
        Self { first: L::wrap(0), values: Vec::new() }
    }

    /// How many rows after `above` can share a ramp, if that is worth while. It holds every residue
    /// of short rows. In longer ones the residue falls by the quotient from row to row.
    pub fn rows(steps: &LaneRun, above: u64) -> Option<usize> {
        if !steps.stride.is_one() {
            return None;
        }
        if above < Self::IN_CACHE {
            return Some(CHUNK_ROWS);
        }
        let rows = Self::IN_CACHE / (steps.first.to_u64()? / above).max(1);
        (rows >= FEWEST_RAMP_ROWS).then_some(CHUNK_ROWS.min(rows as usize))
    }

    /// The first value and the values of a ramp for most rows of `chunk`, and `lanes` steps.
    #[inline(always)]
    pub fn cover(&mut self, chunk: &Chunk<L>, lanes: usize) -> (L, &[L]) {
        let (first_row, last_row) = (chunk.rows[0].into(), chunk.rows[chunk.len - 1].into());
        let (high, low) = (chunk.residues[0].into(), chunk.residues[chunk.len - 1].into());
        let whole = last_row + CHUNK_ROWS as u64;
        let (first, end) =
            if first_row <= Self::IN_CACHE || low > high || high + lanes as u64 > first_row {
                // The residues pass through 0.
                if last_row <= 4 * Self::IN_CACHE { (0, whole) } else { (0, 0) }
            } else {
                (low, high.min(low + Self::IN_CACHE) + lanes as u64)
            };
        if self.first.into() != first {
            self.first = L::wrap(first);
            self.values.clear();
        }
        let (known, len) = (self.values.len(), (end - first) as usize);
        self.values.extend((known..len).map(|at| L::wrap(first + at as u64)));
        (self.first, &self.values)
    }
}
