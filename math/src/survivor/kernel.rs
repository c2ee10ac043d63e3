//! The survivor's recurrence for many evenly spaced steps at once, one step to a lane.

use fearless_simd::{Simd, SimdBase};

use super::words::reduced;
use crate::simd::{Level, vectorized};

/// The most steps in one call. Their lanes stay in the nearest cache.
pub const MOST_LANES: usize = 1024;

/// The largest circles in which a position plus a residue fits 16 and 32 bits.
pub(crate) const LARGEST_IN_16_BITS: u64 = 1 << 15;
pub(crate) const LARGEST_IN_32_BITS: u64 = 1 << 31;

/// Vectors in one turn of the loop: a fifth faster than one, in 32-bit lanes on Zen 1.
const UNROLLED: usize = 4;

/// So that no vector straddles two cache lines.
#[repr(align(64))]
struct Aligned<T>(T);

/// Takes `positions[j]`, under the step `first + j * stride`, from a circle of `from` to one of
/// `to`, which is at most [`LARGEST_IN_32_BITS`].
pub fn climb(level: Level, positions: &mut [u64], first: u64, stride: u64, from: u64, to: u64) {
    assert!(from <= to && to <= LARGEST_IN_32_BITS && positions.len() <= MOST_LANES);
    let seam = LARGEST_IN_16_BITS.clamp(from, to);
    if from < seam {
        vectorized!(level, simd => climb_16(simd, positions, first, stride, from, seam));
    }
    if seam < to {
        vectorized!(level, simd => climb_32(simd, positions, first, stride, seam, to));
    }
}

macro_rules! climb_in {
    ($name:ident, $lane:ty, $vector:ident) => {
        #[inline(always)]
        fn $name<S: Simd>(
            simd: S,
            positions: &mut [u64],
            first: u64,
            stride: u64,
            from: u64,
            to: u64,
        ) {
            let width = <S::$vector>::LEN;
            let mut lanes = Aligned([0; MOST_LANES]);
            let lanes = &mut lanes.0[..positions.len().next_multiple_of(UNROLLED * width)];
            for (lane, &position) in lanes.iter_mut().zip(&*positions) {
                *lane = position as $lane;
            }
            let indices = <S::$vector>::from_fn(simd, |index| index as $lane);
            for size in from + 1..to + 1 {
                let (residue, gap) = (reduced(first, size), reduced(stride, size));
                let sizes = <S::$vector>::splat(simd, size as $lane);
                let mut residues = if gap * (width as u64) < size {
                    let sums = indices * gap as $lane + residue as $lane;
                    // Below `size`, the difference wraps round and is the larger of the two.
                    sums.min(sums - sizes)
                } else {
                    let mut next = residue;
                    <S::$vector>::from_fn(simd, |_| {
                        let this = next;
                        next = (this + gap).min((this + gap).wrapping_sub(size));
                        this as $lane
                    })
                };
                let advance = <S::$vector>::splat(simd, reduced(gap * width as u64, size) as $lane);
                if residue + gap * lanes.len() as u64 <= size {
                    // No residue of this row wraps.
                    for group in lanes.chunks_exact_mut(UNROLLED * width) {
                        for chunk in group.chunks_exact_mut(width) {
                            let sums = <S::$vector>::from_slice(simd, chunk) + residues;
                            sums.min(sums - sizes).store_slice(chunk);
                            residues += advance;
                        }
                    }
                } else {
                    for chunk in lanes.chunks_exact_mut(width) {
                        let sums = <S::$vector>::from_slice(simd, chunk) + residues;
                        sums.min(sums - sizes).store_slice(chunk);
                        residues = (residues + advance).min(residues + (advance - sizes));
                    }
                }
            }
            for (position, &lane) in positions.iter_mut().zip(&*lanes) {
                *position = lane.into();
            }
        }
    };
}

climb_in!(climb_16, u16, u16s);
climb_in!(climb_32, u32, u32s);

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn lanes_match_the_recurrence(
            len in prop_oneof![1..70usize, MOST_LANES - 1..=MOST_LANES],
            first in prop_oneof![1..70_000u64, 1..u64::MAX / 2],
            stride in prop_oneof![Just(1u64), 1..3000u64, 1..1u64 << 50],
            near in prop::sample::select(vec![40, 1050, LARGEST_IN_16_BITS + 20, LARGEST_IN_32_BITS]),
            rows in 0..40u64,
            seed: u64,
        ) {
            let from = near - rows;
            let start: Vec<u64> = (0..len as u64).map(|j| seed.wrapping_mul(j + 1) % from).collect();
            let literal = |(j, &x): (u64, &u64)| {
                (from + 1..=near).fold(x, |x, size| (x + (first + j * stride) % size) % size)
            };
            let expected: Vec<u64> = (0..).zip(&start).map(literal).collect();
            for level in Level::available() {
                let mut positions = start.clone();
                climb(level, &mut positions, first, stride, from, near);
                prop_assert_eq!(&positions, &expected, "{}", level.name());
            }
        }
    }
}
