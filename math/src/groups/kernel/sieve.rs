//! Testing a shape against 512 circles at once.
//!
//! The circles of a block are transposed, so that a row says in which of them one seat must leave.
//! The circles that a shape fits are then the AND of its seats' rows.

use fearless_simd::{Simd, prelude::*, u64x8};

use super::AffineMap;
use super::shapes::{Shape, Shapes};
use crate::simd::{Level, vectorized};

const WORDS: usize = 8;
pub const BLOCK: usize = 64 * WORDS;

/// Shapes tested before their matches are followed up: 8 KiB of results, within L1.
const ROUND: usize = 128;
const MATCHES: usize = 64;

/// Shapes that share one estimate of which prefixes meet them below the limit.
const STRIDE: usize = 8;

/// A circle after the first turns, and the steps that lead to it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Prefix {
    pub leavers: u64,
    /// With shape `u`, it stands for `t = base + modulus * u`, wrapping.
    pub base: u64,
    pub first_shape: u32,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([u64; WORDS]);

/// The shapes that a run of prefixes meets, and the filter that their matches then pass through.
pub struct Sieve {
    level: Level,
    shapes: Shapes,
    modulus: u64,
    /// The shapes numbered `held`, less those that can never fit.
    window: Vec<Shape>,
    held: std::ops::Range<u64>,
    /// The seats that the turns after the shape remove, for each residue of `t`.
    tail: Vec<u64>,
    tail_index: AffineMap,
}

impl Sieve {
    pub fn new(level: Level, shapes: Shapes, modulus: u64, tail: &Shapes, period: u32) -> Self {
        let mut window = Vec::new();
        vectorized!(level, simd => tail.extend(simd, &mut window, 0, period.into()));
        let tail = window.drain(..).map(|shape| shape.mask).collect();
        let tail_index = AffineMap::new(0, 1, period);
        Self { level, shapes, modulus, window, held: 0..0, tail, tail_index }
    }

    /// Adds to `passed` every `t` below `limit` at which a prefix fits its shape and the tail, and
    /// perhaps others below `limit`. Returns a measure of the work done.
    ///
    /// The prefixes are in the order of `first_shape >> shift`.
    pub fn sift(
        &mut self,
        mut prefixes: &[Prefix],
        shift: u32,
        limit: u64,
        passed: &mut Vec<u64>,
    ) -> usize {
        let (reach, mut work) = (limit.div_ceil(self.modulus), 0);
        while let Some(prefix) = prefixes.first() {
            // Where prefixes are scarce a block stays part empty, rather than span all the shapes.
            let floor = u64::from(prefix.first_shape >> shift << shift);
            let ceiling = floor + (1 << shift) + 16 * reach + 4096;
            let near = &prefixes[..prefixes.len().min(BLOCK)];
            let is_near =
                |prefix: &Prefix| u64::from(prefix.first_shape >> shift) <= ceiling >> shift;
            let block;
            (block, prefixes) = prefixes.split_at(near.partition_point(is_near));
            let firsts = block.iter().map(|prefix| prefix.first_shape);
            let (least, most) = firsts.fold((u32::MAX, 0), |(a, b), w| (a.min(w), b.max(w)));
            let numbers = u64::from(least)..u64::from(most) + reach;
            work += vectorized!(self.level, simd => {
                self.slide(simd, floor, numbers.end);
                let from = self.window.partition_point(|shape| shape.number < numbers.start);
                let end = self.window.partition_point(|shape| shape.number < numbers.end);
                self.sift_block(simd, block, &self.window[from..end], limit, passed);
                2 * (end - from)
            });
        }
        work
    }

    /// Makes the window hold the shapes `floor..end`.
    #[inline(always)]
    fn slide<S: Simd>(&mut self, simd: S, floor: u64, end: u64) {
        if !self.held.contains(&floor) {
            self.window.clear();
            self.held = floor..floor;
        }
        let stale = self.window.partition_point(|shape| shape.number < floor);
        if stale > self.window.len() / 2 {
            self.window.drain(..stale);
            self.held.start = floor;
        }
        self.held.end = self.shapes.extend(simd, &mut self.window, self.held.end, end);
    }

    #[inline(always)]
    fn sift_block<S: Simd>(
        &self,
        simd: S,
        block: &[Prefix],
        shapes: &[Shape],
        limit: u64,
        passed: &mut Vec<u64>,
    ) {
        let rows = transposed(simd, block);
        let (turns, mut reach) =
            (self.shapes.turns(), Reach::new(block, limit.div_ceil(self.modulus)));
        let mut fits = [Row([0; WORDS]); ROUND];
        let mut occupied = [0u8; ROUND];
        let (mut words, mut pairs) = ([0u16; ROUND * WORDS + 64], [0u16; ROUND * WORDS]);
        for shapes in shapes.chunks(ROUND) {
            occupied.fill(0);
            let results = fits.chunks_mut(STRIDE).zip(occupied.chunks_mut(STRIDE));
            for (shapes, (fits, occupied)) in shapes.chunks(STRIDE).zip(results) {
                let in_reach = u64x8::splat(simd, reach.advance(shapes));
                for ((shape, fit), occupied) in shapes.iter().zip(fits).zip(occupied) {
                    let mut all = in_reach;
                    for &seat in &shape.seats[..turns] {
                        all &= u64x8::from_slice(simd, &rows[usize::from(seat) % 64].0);
                    }
                    all.store_slice(&mut fit.0);
                    *occupied = !all.simd_eq(u64x8::splat(simd, 0)).to_bitmask() as u8;
                }
            }
            let mut count = list_set_bits(&occupied, &mut words);
            // Each pass takes one match from each word, and lists again the few words with more.
            while count > 0 {
                let mut again = 0;
                for (at, pair) in pairs[..count].iter_mut().enumerate() {
                    let entry = usize::from(words[at]);
                    let (shape, word) = (entry / WORDS % ROUND, entry % WORDS);
                    let bits = &mut fits[shape].0[word];
                    *pair = (shape * BLOCK + bits.trailing_zeros() as usize * WORDS + word) as u16;
                    *bits &= *bits - 1;
                    words[again] = entry as u16;
                    again += usize::from(*bits != 0);
                }
                for pairs in pairs[..count].chunks(MATCHES) {
                    self.follow_up(simd, pairs, block, shapes, limit, passed);
                }
                count = again;
            }
        }
    }

    /// Closes up the circle of each pair over the seats of its shape, and tries the tail on it.
    /// `pext` would do the first part, but takes 50 ns on the first two generations of Zen.
    #[inline(always)]
    fn follow_up<S: Simd>(
        &self,
        simd: S,
        pairs: &[u16],
        block: &[Prefix],
        shapes: &[Shape],
        limit: u64,
        passed: &mut Vec<u64>,
    ) {
        let parts = |pair: u16| {
            let (shape, prefix) =
                (&shapes[usize::from(pair) / BLOCK], &block[usize::from(pair) % BLOCK]);
            (shape, prefix, prefix.base.wrapping_add(self.modulus.wrapping_mul(shape.number)))
        };
        let [mut leavers, mut holes, mut positions, mut tails] = [[0; MATCHES]; 4];
        for (at, &pair) in pairs.iter().enumerate().take(MATCHES) {
            let (shape, prefix, t) = parts(pair);
            (leavers[at], holes[at], positions[at]) =
                (prefix.leavers, shape.mask, shape.position.into());
            tails[at] = self.tail[self.tail_index.at(t) as usize];
        }
        let splat = |word: u64| u64x8::splat(simd, word);
        let size = splat(u64::from(self.shapes.size) - self.shapes.turns() as u64);
        let mut fitting = 0;
        for first in (0..pairs.len()).step_by(WORDS) {
            let load =
                |words: &[u64; MATCHES]| u64x8::from_slice(simd, &words[first..first + WORDS]);
            let (mut leavers, mut holes, position) =
                (load(&leavers), load(&holes), load(&positions));
            for _ in 0..self.shapes.turns() {
                let negated = splat(0) - holes;
                leavers ^= (leavers ^ (leavers >> 1)) & (holes | negated);
                holes = (holes & !negated) >> 1;
            }
            let leavers = (leavers >> position) | (leavers << (size - position));
            fitting |= (load(&tails) & !leavers).simd_eq(splat(0)).to_bitmask() << first;
        }
        fitting &= u64::MAX >> (MATCHES - pairs.len());
        while fitting != 0 {
            let (_, _, t) = parts(pairs[fitting.trailing_zeros() as usize]);
            passed.extend((t < limit).then_some(t));
            fitting &= fitting - 1;
        }
    }
}

/// Which prefixes of a block meet a shape below the limit, eight prefixes to a bit. Without this,
/// most of the matches of a block that spans many shapes would be beyond the limit.
struct Reach {
    /// No prefix from this bit on meets an earlier shape.
    starts: [u64; 65],
    /// No prefix up to this bit meets this shape or a later one.
    ends: [u64; 65],
    begun: usize,
    ended: usize,
}

impl Reach {
    #[inline(always)]
    fn new(block: &[Prefix], shapes_met: u64) -> Self {
        let (mut starts, mut ends, mut end) = ([u64::MAX; 65], [u64::MAX; 65], 0);
        for (bit, prefixes) in block.chunks(WORDS).enumerate() {
            for prefix in prefixes {
                starts[bit] = starts[bit].min(prefix.first_shape.into());
                end = end.max(u64::from(prefix.first_shape) + shapes_met);
            }
            ends[bit] = end;
        }
        for bit in (0..64).rev() {
            starts[bit] = starts[bit].min(starts[bit + 1]);
        }
        Self { starts, ends, begun: 0, ended: 0 }
    }

    /// The bits for `shapes`, which come after those of the last call.
    #[inline(always)]
    fn advance(&mut self, shapes: &[Shape]) -> u64 {
        while self.starts[self.begun] <= shapes[shapes.len() - 1].number {
            self.begun += 1;
        }
        while self.ends[self.ended] <= shapes[0].number {
            self.ended += 1;
        }
        let from = |bit: usize| u64::MAX.unbounded_shl(bit as u32);
        from(self.ended) & !from(self.begun)
    }
}

/// Bit `b` of word `w` of row `s` is bit `s` of circle `b * WORDS + w`.
#[inline(always)]
fn transposed<S: Simd>(simd: S, block: &[Prefix]) -> [Row; 64] {
    let mut rows = [Row([0; WORDS]); 64];
    for (word, prefix) in rows.iter_mut().flat_map(|row| &mut row.0).zip(block) {
        *word = prefix.leavers;
    }
    for width in [32, 16, 8, 4, 2, 1] {
        let low_halves = u64x8::splat(simd, u64::MAX / ((1 << width) + 1));
        for square in rows.chunks_exact_mut(2 * width) {
            let (upper, lower) = square.split_at_mut(width);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let (a, b) = (u64x8::from_slice(simd, &upper.0), u64x8::from_slice(simd, &lower.0));
                let swapped = ((a >> width as u32) ^ b) & low_halves;
                (a ^ (swapped << width as u32)).store_slice(&mut upper.0);
                (b ^ swapped).store_slice(&mut lower.0);
            }
        }
    }
    rows
}

/// Writes the places of the set bits, and counts them. Writing eight at a time, wanted or not,
/// keeps the branch predictable.
#[inline(always)]
fn list_set_bits(bytes: &[u8; ROUND], places: &mut [u16; ROUND * WORDS + 64]) -> usize {
    let mut count = 0;
    for (index, word) in bytes.as_chunks::<8>().0.iter().enumerate() {
        let mut bits = u64::from_le_bytes(*word);
        let (mut at, end) = (count, count + bits.count_ones() as usize);
        while at < end {
            for place in &mut places[at..at + 8] {
                *place = (64 * index as u32 + bits.trailing_zeros()) as u16;
                bits &= bits.wrapping_sub(1);
            }
            at += 8;
        }
        count = end;
    }
    count
}
