//! The sweep for steps that are close together but not evenly spaced, such as a forecast leaves.

use fearless_simd::prelude::*;

use super::block::VectorLanes;
use crate::simd::{Level, vectorized};

/// The rows over which loading and storing a block is spread.
const CHUNK_ROWS: usize = 1024;

/// The lanes of a block at the widest level.
const MOST_LANES: usize = 128;

/// Adding this to a double below 2^51 leaves the nearest whole number in the low bits.
const ROUNDER: f64 = (1u64 << 52) as f64;

/// Takes `positions` from row `above` to row `last`, which is below 2^31. Their steps are
/// `least + offsets`, which ascend and are at most 2^48.
pub fn sweep_scattered(
    level: Level,
    (least, offsets): (u64, &[u32]),
    positions: &mut [u32],
    (above, last): (u32, u32),
) {
    vectorized!(level, simd => {
        let mut reciprocals = [0.0; CHUNK_ROWS];
        for above in (above..last).step_by(CHUNK_ROWS) {
            let reciprocals = &mut reciprocals[..CHUNK_ROWS.min((last - above) as usize)];
            for (at, reciprocal) in reciprocals.iter_mut().enumerate() {
                *reciprocal = 1.0 / f64::from((above + 1 + at as u32).cast_signed());
            }
            through_chunk(simd, (least, offsets), positions, above, reciprocals);
        }
    });
}

/// `reciprocals` are those of the rows after `above`.
#[inline(always)]
fn through_chunk<S: Simd>(
    simd: S,
    (least, mut offsets): (u64, &[u32]),
    mut positions: &mut [u32],
    above: u32,
    reciprocals: &[f64],
) {
    let (mut residues, mut lowered) = ([0u32; CHUNK_ROWS], [0u32; CHUNK_ROWS]);
    while let Some(&first) = offsets.first() {
        // The steps of a block differ by less than the row.
        let most = offsets.len().min(VectorLanes::<S, u32, false>::LANES);
        let len = offsets[..most].partition_point(|&offset| offset - first <= above);
        let (mut lanes, mut gaps) = ([0; MOST_LANES], [0; MOST_LANES]);
        lanes[..len].copy_from_slice(&positions[..len]);
        for (gap, offset) in gaps.iter_mut().zip(&offsets[..len]) {
            *gap = offset - first;
        }

        // The rounded quotient is within 1 of the true one, so the rest is within a row of 0.
        let step = least + u64::from(first);
        let slots = residues.iter_mut().zip(&mut lowered);
        for (at, (reciprocal, (residue, lowered))) in reciprocals.iter().zip(slots).enumerate() {
            let row = above + 1 + at as u32;
            let quotient = (step as f64 * reciprocal + ROUNDER).to_bits() as u32;
            let rest = (step as u32).wrapping_sub(quotient.wrapping_mul(row));
            *residue = rest.min(rest.wrapping_add(row));
            *lowered = residue.wrapping_sub(row);
        }

        let stays_below = !gaps[len - 1];
        let gaps = VectorLanes::<S, u32, false>::load(simd, &gaps);
        let mut x = VectorLanes::load(simd, &lanes);
        for (&residue, &lowered) in residues[..reciprocals.len()].iter().zip(&lowered) {
            if lowered <= stays_below {
                x.add(&gaps, residue, lowered);
            } else {
                x.add_wrapping(&gaps, residue, lowered);
            }
        }
        x.store(&mut lanes);
        positions[..len].copy_from_slice(&lanes[..len]);
        (offsets, positions) = (&offsets[len..], &mut positions[len..]);
    }
}
