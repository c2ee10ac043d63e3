//! Sets of up to 32 seats, with people who left put back among them, eight sets at a time.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*, u32x8};

const LANES: usize = 8;

/// Lists of patterns, end to end. A pattern has a bit for each person, set if that person stays.
#[derive(Default)]
pub struct Patterns {
    /// Longer than `len`, so that the last vector of a list can be read and written whole.
    words: Vec<u32>,
    len: usize,
}

impl Patterns {
    pub fn only(pattern: u32) -> Self {
        Self { words: vec![pattern; LANES], len: 1 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn as_slice(&self) -> &[u32] {
        &self.words[..self.len]
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds the patterns `list` of `later`, each spread out so that the bits of `holes` are clear.
    ///
    /// There are at most `turns` holes. Always making that many keeps the branches predictable.
    #[inline(always)]
    pub fn extend_reseated<S: Simd>(
        &mut self,
        simd: S,
        later: &Self,
        list: Range<usize>,
        holes: u32,
        turns: u32,
    ) {
        let (first, count) = (self.len, list.len());
        self.len += count;
        if self.words.len() < self.len + LANES {
            self.words.resize(2 * self.len + LANES, 0);
        }
        let padded = count.next_multiple_of(LANES);
        let sources = later.words[list.start..][..padded].chunks(4 * LANES);
        let targets = self.words[first..][..padded].chunks_mut(4 * LANES);
        for (sources, targets) in sources.zip(targets) {
            match sources.len() / LANES {
                1 => reseat::<S, 1>(simd, sources, targets, holes, turns),
                2 => reseat::<S, 2>(simd, sources, targets, holes, turns),
                3 => reseat::<S, 3>(simd, sources, targets, holes, turns),
                _ => reseat::<S, 4>(simd, sources, targets, holes, turns),
            }
        }
    }
}

/// `pdep` would do this, but takes 50 ns on the first two generations of Zen.
#[inline(always)]
fn reseat<S: Simd, const VECTORS: usize>(
    simd: S,
    sources: &[u32],
    targets: &mut [u32],
    mut holes: u32,
    turns: u32,
) {
    let mut vectors = [u32x8::splat(simd, 0); VECTORS];
    for (vector, source) in vectors.iter_mut().zip(sources.chunks_exact(LANES)) {
        *vector = u32x8::from_slice(simd, source);
    }
    for _ in 0..turns {
        let from_the_lowest_hole = u32x8::splat(simd, holes | holes.wrapping_neg());
        holes &= holes.wrapping_sub(1);
        for vector in &mut vectors {
            *vector += *vector & from_the_lowest_hole;
        }
    }
    for (vector, target) in vectors.iter().zip(targets.chunks_exact_mut(LANES)) {
        vector.store_slice(target);
    }
}
