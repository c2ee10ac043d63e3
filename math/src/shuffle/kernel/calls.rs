//! The elimination shuffle as arithmetic, with no deck in memory.
//!
//! Number the `p * n` calls of a whole count from 0. Call `x < n` goes to seat `x`, turn `t` ends
//! on call `p * t + p - 1`, and call `n + y` goes to whoever was spared for the `y`-th time, on call
//! `y + y / (p - 1)`. So
//!
//! ```text
//! x < n:  x -> p * x + p - 1          x = n + y:  x -> y + y / (p - 1)
//! ```
//!
//! permutes the calls, and leads from a turn to the seat that leaves on it without passing another
//! number below `n`. Its cycles are the shuffle's, one for one.

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, u64x4};

use super::marks::is_one_cycle;
use crate::Result;
use crate::simd::{Level, vectorized};

const LANES: usize = 8;
const VECTORS: usize = 6;

/// The number of calls that are followed side by side.
pub const PROBES: usize = LANES * VECTORS;

/// The permutation of the calls for `n` people and a step `p`.
#[derive(Clone, Copy, Debug)]
pub struct Calls {
    n: i32,
    p: i32,
    /// `ceil(log2(p - 1))`.
    shift: u32,
    /// `ceil(2^(31 + shift) / (p - 1))`. It is too large by less than 1, so a `y` below 2^31 gains
    /// less than `2^-shift <= 1 / (p - 1)`, which cannot reach the next integer.
    reciprocal: u32,
}

impl Calls {
    /// `None` unless `p` is at least 2 and there are fewer than 2^31 calls.
    pub fn new(n: u64, p: u64) -> Option<Self> {
        if n == 0 || p < 2 || n.checked_mul(p)? > i32::MAX as u64 {
            return None;
        }
        let shift = (p - 1).next_power_of_two().ilog2();
        let reciprocal = (1u64 << (31 + shift)).div_ceil(p - 1) as u32;
        Some(Self { n: n as i32, p: p as i32, shift, reciprocal })
    }

    pub fn len(&self) -> u32 {
        (self.n * self.p) as u32
    }

    /// Whether `p - 1` is a power of 2 and `p` times any call fits a lane: a step is then twice as
    /// fast.
    pub fn only_shifts(&self) -> bool {
        self.reciprocal == 1 << 31 && self.len().checked_mul(self.p as u32).is_some()
    }

    /// Whether any of the calls `starts` leads back to itself within `steps` steps.
    pub fn any_returns(&self, level: Level, starts: &[u32; PROBES], steps: u32) -> bool {
        match self.only_shifts() {
            true => vectorized!(level, simd => self.probe::<_, true>(simd, starts, steps)),
            false => vectorized!(level, simd => self.probe::<_, false>(simd, starts, steps)),
        }
    }

    /// Whether the shuffle is one cycle.
    pub fn is_one_cycle(&self, level: Level) -> Result<bool> {
        match self.only_shifts() {
            true => vectorized!(level, simd => self.walk::<_, true>(simd)),
            false => vectorized!(level, simd => self.walk::<_, false>(simd)),
        }
    }

    #[inline(always)]
    fn probe<S: Simd, const SHIFTS: bool>(
        &self,
        simd: S,
        starts: &[u32; PROBES],
        steps: u32,
    ) -> bool {
        let starts = load(simd, starts);
        let mut at = starts;
        let mut returned = starts[0].simd_lt(0);
        for _ in 0..steps {
            for (at, &start) in at.iter_mut().zip(&starts) {
                *at = self.step::<S, SHIFTS>(*at);
                returned |= at.simd_eq(start);
            }
        }
        returned.any_true()
    }

    #[inline(always)]
    fn walk<S: Simd, const SHIFTS: bool>(&self, simd: S) -> Result<bool> {
        is_one_cycle(
            self.len(),
            #[inline(always)]
            |walkers: &mut [u32; PROBES], marks| {
                let mut at = load(simd, walkers);
                let mut steps = 0;
                loop {
                    steps += 1;
                    let mut least = i32x8::splat(simd, i32::MAX);
                    for at in &mut at {
                        *at = self.step::<S, SHIFTS>(*at);
                        least = least.min(*at);
                    }
                    if least.simd_lt(marks as i32).any_true() {
                        break;
                    }
                }
                for (at, walkers) in at.iter().zip(walkers.chunks_exact_mut(LANES)) {
                    at.cast_unsigned().store_slice(walkers);
                }
                steps
            },
        )
    }

    /// Each lane works out both branches; the one not taken may wrap.
    #[inline(always)]
    fn step<S: Simd, const SHIFTS: bool>(&self, x: i32x8<S>) -> i32x8<S> {
        let y = x - self.n;
        if !SHIFTS {
            return y.simd_lt(0).select(x * self.p + (self.p - 1), y + self.divide(y));
        }
        // The wrong branch is the larger: negative, or `p * n` and more.
        let (turn, lap) = ((x << self.shift) + x + (self.p - 1), y + (y >> self.shift));
        turn.cast_unsigned().min(lap.cast_unsigned()).cast_signed()
    }

    #[inline(always)]
    fn divide<S: Simd>(&self, y: i32x8<S>) -> i32x8<S> {
        const LOW: u64 = u32::MAX as u64;
        let pairs: u64x4<S> = y.bitcast();
        let reciprocal = u64::from(self.reciprocal);
        let even = ((pairs & LOW) * reciprocal) >> 32;
        let odd = ((pairs >> 32) * reciprocal) & !LOW;
        let high_halves: i32x8<S> = (even | odd).bitcast();
        high_halves >> (self.shift - 1)
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, calls: &[u32; PROBES]) -> [i32x8<S>; VECTORS] {
    let mut vectors = [i32x8::splat(simd, 0); VECTORS];
    for (vector, calls) in vectors.iter_mut().zip(calls.chunks_exact(LANES)) {
        *vector = i32x8::from_slice(simd, bytemuck::cast_slice(calls));
    }
    vectors
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn step_at(level: Level, calls: &Calls, x: u32) -> i32 {
        vectorized!(level, simd => {
            let x = i32x8::splat(simd, x as i32);
            let next = match calls.only_shifts() {
                true => calls.step::<_, true>(x),
                false => calls.step::<_, false>(x),
            };
            assert_eq!(next[0], next[7]);
            next[0]
        })
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn a_step_is_exact_up_to_the_last_call(p in prop_oneof![2..40u64, 2..1u64 << 31], back in 0..100u64) {
            let (most, most_shifted) = (i32::MAX as u64 / p, u64::from(u32::MAX) / p / p);
            prop_assert!(Calls::new(most + 1, p).is_none());
            let n = [most, most_shifted, most_shifted + 1][back as usize % 3].clamp(1, most);
            let calls = Calls::new(n, p).unwrap();
            for x in [(n * p - 1).saturating_sub(back), n.saturating_sub(back), back.min(n), n] {
                let expected = x.checked_sub(n).map_or(p * x + p - 1, |y| y + y / (p - 1));
                for level in Level::available() {
                    prop_assert_eq!(step_at(level, &calls, x as u32) as u64, expected);
                }
            }
        }
    }
}
