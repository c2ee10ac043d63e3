//! The running sums of the counts, held so that the rank of a number among them is two loads away.

use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use crate::Result;
use crate::limits::ensure_memory;

/// So many sums are compared at once.
const LANES: usize = 16;

/// A bucket is at most as wide as the low bits that are kept of a sum.
const MOST_SHIFT: u32 = u16::BITS;

/// The buckets are cut anew when the mean number of sums in one leaves this range. With more, they
/// would often overflow the lanes, and with fewer the index would outgrow the sums.
const SUMS_A_BUCKET: std::ops::Range<f64> = 4.0..10.0;

/// The mean count that the index has room for, and what the first few counts may add to it.
const MOST_MEAN: u64 = 1 << 18;
const ALLOWANCE: u64 = 1 << 24;

/// `S(1) < S(2) < ...`, in buckets of `2^shift` consecutive numbers.
pub(super) struct Sums {
    /// The low 16 bits of each sum, and then [`LANES`] of padding.
    lows: Vec<u16>,
    /// How many sums lie below each bucket, up to the one after that of `last + 1`.
    below: Vec<usize>,
    shift: u32,
    last: u64,
    largest_count: u64,
}

impl Sums {
    pub fn new() -> Self {
        Self { lows: vec![0; LANES], below: vec![0; 2], shift: 2, last: 0, largest_count: 0 }
    }

    /// The memory for so many turns, whose counts have this mean.
    pub fn bytes(turns: f64, mean: f64) -> f64 {
        let buckets = (1.0 / SUMS_A_BUCKET.start).max(mean / f64::from(1 << MOST_SHIFT));
        turns * (2.0 + 8.0 * buckets)
    }

    /// Whether the index has room for `turns` counts that add up to `sum`.
    pub fn can_hold(turns: u64, sum: u64) -> bool {
        sum <= turns.saturating_mul(MOST_MEAN).min(1 << 62) + ALLOWANCE
    }

    pub fn turns(&self) -> u64 {
        (self.lows.len() - LANES) as u64
    }

    pub fn last(&self) -> u64 {
        self.last
    }

    pub fn largest_count(&self) -> u64 {
        self.largest_count
    }

    /// The low 16 bits of the sums after the first `turns`.
    pub fn lows_after(&self, turns: u64) -> &[u16] {
        &self.lows[turns as usize..]
    }

    /// Adds the next turns, up to the first whose count is backward or too large. False if there
    /// is such a turn.
    pub fn extend(&mut self, counts: &[i64]) -> Result<bool> {
        let (mut turns, mut last) = (self.turns(), self.last);
        for &count in counts {
            if count <= 0 || !Self::can_hold(turns + 1, last + count as u64) {
                break;
            }
            (turns, last) = (turns + 1, last + count as u64);
        }
        let taken = &counts[..(turns - self.turns()) as usize];
        if let Some(&largest) = taken.iter().max() {
            self.largest_count = self.largest_count.max(largest as u64);
            self.make_room(turns, last)?;
            self.push(taken, last);
        }
        Ok(taken.len() == counts.len())
    }

    fn make_room(&mut self, turns: u64, last: u64) -> Result<()> {
        let mean = last as f64 / turns as f64;
        let suits = |shift: u32| SUMS_A_BUCKET.contains(&(f64::from(1 << shift) / mean));
        let shift = [self.shift].into_iter().chain(0..MOST_SHIFT).find(|&shift| suits(shift));
        let shift = shift.unwrap_or(MOST_SHIFT);
        let (lows, buckets) = (turns as usize + LANES, buckets(last, shift));
        if lows > self.lows.capacity() || buckets > self.below.capacity() || shift != self.shift {
            let [lows, buckets] = [lows, buckets].map(|len| len + len / 16);
            let old = if shift == self.shift { 0 } else { self.below.len() };
            let bytes = 2.0 * lows as f64 + 8.0 * (buckets + old) as f64;
            ensure_memory(bytes, &format!("the list of the first {turns} counts"))?;
            self.lows.reserve_exact(lows - self.lows.len());
            if shift != self.shift {
                self.cut_anew(shift, buckets);
            }
            self.below.reserve_exact(buckets - self.below.len());
        }
        Ok(())
    }

    fn cut_anew(&mut self, shift: u32, capacity: usize) {
        let mut below = Vec::with_capacity(capacity);
        let starts = (0..buckets(self.last, shift) as u64).map(|bucket| bucket << shift);
        let simd = fearless_simd::Fallback::new();
        below.extend(starts.map(|start| self.rank(simd, start.min(self.last + 1)).0 as usize));
        (self.below, self.shift) = (below, shift);
    }

    fn push(&mut self, counts: &[i64], last: u64) {
        let (turns, first) = (self.turns() as usize, (self.last >> self.shift) as usize + 1);
        self.lows.truncate(turns);
        self.below.truncate(first);
        self.below.resize(buckets(last, self.shift), turns);
        // Each sum leaves its rank in the next bucket, and a second pass fills the gaps.
        self.lows.extend(counts.iter().zip(turns + 1..).map(|(&count, rank)| {
            self.last += count as u64;
            self.below[(self.last >> self.shift) as usize + 1] = rank;
            self.last as u16
        }));
        self.lows.extend([0; LANES]);
        let mut rank = turns;
        for below in &mut self.below[first..] {
            rank = rank.max(*below);
            *below = rank;
        }
    }

    /// How many sums are below `x`, which is at most `last + 1`, and whether `x` is one.
    #[inline(always)]
    pub fn rank<S: Simd>(&self, simd: S, x: u64) -> (u64, bool) {
        let bucket = (x >> self.shift) as usize;
        let ends = &self.below[bucket..bucket + 2];
        let (first, len, low) = (ends[0], ends[1] - ends[0], x as u16);
        if len > LANES {
            let found = self.lows[first..first + len].binary_search(&low);
            return ((first + found.unwrap_or_else(|at| at)) as u64, found.is_ok());
        }
        let lows = u16x16::from_slice(simd, &self.lows[first..first + LANES]);
        let in_bucket = (1 << len) - 1;
        let below = (lows.simd_lt(low).to_bitmask() & in_bucket).count_ones();
        (first as u64 + u64::from(below), lows.simd_eq(low).to_bitmask() & in_bucket != 0)
    }

    /// The sum of the first `turns` counts.
    pub fn sum(&self, turns: u64) -> u64 {
        let Some(index) = (turns as usize).checked_sub(1) else { return 0 };
        let bucket = self.below.partition_point(|&below| below <= index) - 1;
        (bucket as u64) << self.shift | u64::from(self.lows[index])
    }
}

fn buckets(last: u64, shift: u32) -> usize {
    ((last + 1) >> shift) as usize + 2
}
