//! A block of lanes in registers, and the ways to take it down one row.

use fearless_simd::prelude::*;

/// The vectors of a block. Eight hide the three cycles that a row takes, and leave AVX2 registers
/// for the row's constants.
pub(super) const VECTORS: usize = 8;

/// An unsigned integer that holds one position.
pub(super) trait Lane: SimdIntElement + Into<u64> {
    type Vector<S: Simd>: SimdInt<S, Element = Self>;
    const MAX: u64;
    /// The low bits of `word`.
    fn wrap(word: u64) -> Self;
}

macro_rules! lanes {
    ($($lane:ty: $vector:ident),*) => {$(
        impl Lane for $lane {
            type Vector<S: Simd> = S::$vector;
            const MAX: u64 = <$lane>::MAX as u64;
            #[inline(always)]
            fn wrap(word: u64) -> Self {
                word as Self
            }
        }
    )*};
}
lanes!(u16: u16s, u32: u32s, u64: u64s);

/// `(a + b) mod row`, given `lowered = b - row` and `a + b < 2 * row`.
///
/// If the sum is below the row, taking the row from it wraps to something larger, so the minimum is
/// the remainder either way. `FULL` allows rows past half the range of a lane: a sum that saturates
/// is at least the row, and loses as it should.
#[inline(always)]
fn reduced<S: Simd, V: SimdInt<S>, const FULL: bool>(a: V, b: V, lowered: V) -> V {
    let sum = if FULL { a.saturating_add(b) } else { a + b };
    sum.min(a + lowered)
}

#[inline(always)]
pub(super) fn add_modulo<S: Simd, V: SimdInt<S>, const FULL: bool>(a: V, b: V, row: V) -> V {
    if FULL { reduced::<S, V, true>(a, b, b - row) } else { (a + b).min(a + b - row) }
}

pub(super) struct VectorLanes<S: Simd, L: Lane, const FULL: bool> {
    simd: S,
    vectors: [L::Vector<S>; VECTORS],
}

impl<S: Simd, L: Lane, const FULL: bool> VectorLanes<S, L, FULL> {
    const WIDTH: usize = L::Vector::<S>::LEN;
    pub const LANES: usize = VECTORS * Self::WIDTH;

    #[inline(always)]
    fn splat(&self, lane: L) -> L::Vector<S> {
        L::Vector::splat(self.simd, lane)
    }

    #[inline(always)]
    fn vector(simd: S, lanes: &[L], at: usize) -> L::Vector<S> {
        L::Vector::from_slice(simd, &lanes[at * Self::WIDTH..][..Self::WIDTH])
    }

    #[inline(always)]
    pub fn load(simd: S, lanes: &[L]) -> Self {
        let mut vectors = [Self::vector(simd, lanes, 0); VECTORS];
        for (at, vector) in vectors.iter_mut().enumerate() {
            *vector = Self::vector(simd, lanes, at);
        }
        Self { simd, vectors }
    }

    #[inline(always)]
    pub fn store(&self, lanes: &mut [L]) {
        for (at, vector) in self.vectors.iter().enumerate() {
            vector.store_slice(&mut lanes[at * Self::WIDTH..][..Self::WIDTH]);
        }
    }

    /// `k * stride mod row` in each lane `k`, for a stride below the row.
    #[inline(always)]
    pub fn offsets(simd: S, stride: u64, row: u64) -> Self {
        let mut vector = L::Vector::<S>::splat(simd, L::wrap(0));
        let mut offset = 0;
        for lane in vector.as_mut_slice() {
            *lane = L::wrap(offset);
            offset = if offset >= row - stride { offset - (row - stride) } else { offset + stride };
        }
        let mut block = Self { simd, vectors: [vector; VECTORS] };
        let (advance, row) = (block.splat(L::wrap(offset)), block.splat(L::wrap(row)));
        for next in &mut block.vectors[1..] {
            vector = add_modulo::<S, _, FULL>(vector, advance, row);
            *next = vector;
        }
        block
    }

    /// Adds `residues`, which are below the row: three operations.
    #[inline(always)]
    pub fn add_loaded(&mut self, residues: &[L], row: L) {
        let row = self.splat(row);
        for (at, x) in self.vectors.iter_mut().enumerate() {
            *x = add_modulo::<S, _, FULL>(*x, Self::vector(self.simd, residues, at), row);
        }
    }

    /// Adds `residues`, which are below twice the row: five operations.
    #[inline(always)]
    pub fn add_loaded_wrapping(&mut self, residues: &[L], row: L) {
        let row = self.splat(row);
        for (at, x) in self.vectors.iter_mut().enumerate() {
            let residue = Self::vector(self.simd, residues, at);
            *x = add_modulo::<S, _, FULL>(*x, residue.min(residue - row), row);
        }
    }

    /// Adds `residue + offsets`, which are below the row: four operations.
    #[inline(always)]
    pub fn add(&mut self, offsets: &Self, residue: L, lowered: L) {
        let (residue, lowered) = (self.splat(residue), self.splat(lowered));
        for (x, &offset) in self.vectors.iter_mut().zip(&offsets.vectors) {
            *x = reduced::<S, _, FULL>(*x + offset, residue, lowered);
        }
    }

    /// Adds `residue + offsets`, each of the two below the row: six operations, or seven if `FULL`.
    #[inline(always)]
    pub fn add_wrapping(&mut self, offsets: &Self, residue: L, lowered: L) {
        let (residue, lowered) = (self.splat(residue), self.splat(lowered));
        for (x, &offset) in self.vectors.iter_mut().zip(&offsets.vectors) {
            let step = reduced::<S, _, FULL>(offset, residue, lowered);
            *x = add_modulo::<S, _, FULL>(*x, step, residue - lowered);
        }
    }

    #[inline(always)]
    fn least(&self) -> L::Vector<S> {
        let [a, b, c, d, e, f, g, h] = self.vectors;
        (a.min(b).min(c.min(d))).min(e.min(f).min(g.min(h)))
    }

    #[inline(always)]
    pub fn any_zero(&self) -> bool {
        self.least().simd_eq(self.splat(L::wrap(0))).any_true()
    }

    /// Whether a lane is in `low..=low + width`.
    #[inline(always)]
    pub fn any_within(&self, low: L, width: L) -> bool {
        if low.into() | width.into() == 0 {
            return self.any_zero();
        }
        let mut distances = Self { simd: self.simd, vectors: self.vectors };
        for x in &mut distances.vectors {
            *x -= self.splat(low);
        }
        distances.least().simd_le(self.splat(width)).any_true()
    }
}
