//! A leap for a block of steps at once, with positions in 32 bits and margins in single precision.

use fearless_simd::prelude::*;

use super::plan::{Fraction, Leap, Trend};

/// The last row of a leap in these lanes: three times it still fits one.
pub(super) const LAST_ROW: u64 = u32::MAX as u64 / 3;

/// A lap's number and the fraction of a lap share the 24 bits of a float.
pub(super) const MOST_LAPS: u64 = 127;

pub(super) const ROUNDING: f64 = f32::EPSILON as f64 / 2.0;

/// Vectors that go through a leap side by side, to hide the wait for each one's last result.
const VECTORS: usize = 4;

/// The lanes of a block are padded to a multiple of this, which suits every level.
pub(super) const PADDING: usize = VECTORS * 16;

/// Takes `positions` through `leap`, for `len` steps that are `stride` apart. A lane that is in doubt
/// gets `walk(lane, position)`. The lanes past `len` are padding, and get any value.
#[inline(always)]
pub(super) fn leap<S: Simd>(
    simd: S,
    leap: &Leap,
    (stride, len): (u64, usize),
    positions: &mut [u32],
    walk: &mut impl FnMut(usize, u32) -> u32,
) {
    let width = S::u32s::LEN;
    let (drift, laps) = (&leap.drift, leap.laps as u32);
    let Fraction { denominator: b, inverse, .. } = drift.fraction;
    let (word, real) = (|x: u32| S::u32s::splat(simd, x), |x: f64| S::f32s::splat(simd, x as f32));

    // `t * inverse / b` modulo 1 is the part of a lap before the row to look at. Rounding up keeps
    // a part of 0 from becoming nearly 1.
    let turn = ((inverse % b) << 32).div_ceil(b) as u32;
    let dropped = 8 + (laps + 1).next_power_of_two().ilog2();
    let part_unit = real(f64::from(1u32 << dropped) / 4_294_967_296.0);
    let per_lane = 1.0 / (len - 1).max(1) as f64;
    let along =
        |[first, last]: [f64; 2], more| (real(first + more), real((last - first) * per_lane));
    let ((slope, slope_gain), (middle, middle_gain)) =
        (along(drift.slopes, 0.0), along(leap.middles, 0.5));
    let (scale, per_row, bend) =
        (real(drift.scale), real(1.0 / drift.row as f64), real(-drift.bend));
    // With the guard added, a margin is in doubt if its bits are at most those of twice the guard.
    let (guard, doubtful) = (real(leap.guard), (2.0 * leap.guard as f32).to_bits());
    let end = word((drift.row + leap.rows()) as u32);
    let lane_shift = leap.rows().wrapping_mul(stride) as u32;

    let mut lane = S::f32s::from_fn(simd, |lane| lane as f32);
    let mut shift =
        S::u32s::from_fn(simd, |lane| lane as u32) * lane_shift + leap.shift() as u32 + end;
    let used = &mut positions[..len.next_multiple_of(VECTORS * width)];
    for (number, group) in used.chunks_exact_mut(VECTORS * width).enumerate() {
        let [mut starts, mut slopes, mut parts] = [[guard; VECTORS]; 3];
        let [mut sums, mut nearest] = [[word(u32::MAX); VECTORS]; 2];
        for at in 0..VECTORS {
            let x = S::u32s::from_slice(simd, &group[at * width..][..width]);
            let y = to_real::<S>(x).mul_add(scale, lane.mul_add(middle_gain, middle));
            let t = y.to_int::<S::i32s>().cast_unsigned();
            starts[at] = to_real::<S>(x * b as u32 - t * drift.row as u32).mul_add(per_row, guard);
            slopes[at] = lane.mul_add(slope_gain, slope);
            parts[at] = to_real::<S>((t * turn) >> dropped) * part_unit;
            sums[at] = x + shift + t * laps;
            (lane, shift) = (lane + width as f32, shift + lane_shift.wrapping_mul(width as u32));
        }
        if leap.trend == Trend::Mixed {
            for _ in 0..laps {
                for at in 0..VECTORS {
                    let bits =
                        margin::<S>(parts[at], starts[at], slopes[at], bend, &mut nearest[at]);
                    sums[at] -= bits >> 31;
                    parts[at] += 1.0;
                }
            }
            for sum in &mut sums {
                *sum += laps;
            }
        } else {
            let (before, way) =
                if leap.trend == Trend::Falling { (-1.0, 1.0) } else { (laps as f32, -1.0) };
            for part in &mut parts {
                *part += before;
            }
            let (mut reached, mut choices) = (parts, laps + 1);
            while choices > 1 {
                let half = way * (choices / 2) as f32;
                for (at, reached) in reached.iter_mut().enumerate() {
                    let u = *reached + half;
                    let bits = margin::<S>(u, starts[at], slopes[at], bend, &mut nearest[at]);
                    *reached = bits.cast_signed().simd_lt(0).select(*reached, u);
                }
                choices -= choices / 2;
            }
            for at in 0..VECTORS {
                sums[at] += (reached[at] - parts[at]).abs().to_int::<S::i32s>().cast_unsigned();
            }
        }
        let (mut landings, mut least) = (sums, nearest[0]);
        for at in 0..VECTORS {
            landings[at] = sums[at].min(sums[at] - end).min(sums[at] - (end + end));
            least = least.min(nearest[at]);
        }
        if least.simd_le(doubtful).any_true() {
            let mut mended = [[0; PADDING]; 2];
            for at in 0..VECTORS {
                landings[at].store_slice(&mut mended[0][at * width..][..width]);
                nearest[at].store_slice(&mut mended[1][at * width..][..width]);
            }
            mend(group, number * VECTORS * width..len, &mended, doubtful, walk);
        } else {
            for at in 0..VECTORS {
                landings[at].store_slice(&mut group[at * width..][..width]);
            }
        }
    }
}

#[inline(always)]
fn to_real<S: Simd>(signed: S::u32s) -> S::f32s {
    signed.cast_signed().to_float()
}

/// The bits of the margin after `u` laps. `nearest` keeps the least of them.
#[inline(always)]
fn margin<S: Simd>(
    u: S::f32s,
    start: S::f32s,
    slope: S::f32s,
    bend: S::f32s,
    nearest: &mut S::u32s,
) -> S::u32s {
    let bits = u.mul_add(bend, slope).mul_add(u, start).to_bits();
    *nearest = nearest.min(bits);
    bits
}

/// Out of line, so that the hot loop keeps its registers.
#[cold]
#[inline(never)]
fn mend(
    group: &mut [u32],
    lanes: std::ops::Range<usize>,
    [landings, nearest]: &[[u32; PADDING]; 2],
    doubtful: u32,
    walk: &mut impl FnMut(usize, u32) -> u32,
) {
    for ((x, lane), (&landing, &nearest)) in
        group.iter_mut().zip(lanes).zip(landings.iter().zip(nearest))
    {
        *x = if nearest <= doubtful { walk(lane, *x) } else { landing };
    }
}
