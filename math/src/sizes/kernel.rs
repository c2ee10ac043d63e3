//! The early laps of many people at once, while their labels are close together.
//!
//! Sixteen neighbours then lie among a few dozen running sums, which fit in two vectors. A binary
//! search within those ranks them all.

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, mask32x16, u16x32};

use super::sums::Sums;

const LANES: usize = 16;

/// So many sums are searched at once.
const WINDOW: usize = 32;

/// With no larger count, the sums of a window differ by less than their low bits can tell.
const MOST_COUNT: u64 = u16::MAX as u64 / WINDOW as u64;

/// With more turns than this between neighbours, each is ranked faster alone.
const MOST_TURNS_APART: u64 = 16;

/// Offsets stay below this, so that a lap cannot overflow them.
const MOST_OFFSET: u64 = 1 << 29;

/// People whose sizes ascend and whose labels never descend. Laps keep them so.
pub(super) struct Crowd {
    /// What the offsets are added to.
    least_label: u64,
    least_n: u64,
    /// The offsets of `len` people, and room for a vector after them.
    labels: Vec<i32>,
    sizes: Vec<i32>,
    len: usize,
}

impl Crowd {
    /// From each person's label and size, if they are in order and close enough.
    pub fn new(people: impl Iterator<Item = [u64; 2]> + Clone) -> Option<Self> {
        let ([least_label, least_n], last) = (people.clone().next()?, people.clone().last()?);
        let is_in_order = people.clone().is_sorted_by(|a, b| a[0] <= b[0] && a[1] < b[1]);
        if !is_in_order || (last[0] - least_label).max(last[1] - least_n) >= MOST_OFFSET {
            return None;
        }
        let offsets = people.map(|[label, n]| ((label - least_label) as i32, (n - least_n) as i32));
        let (labels, sizes): (Vec<_>, Vec<_>) = offsets.chain([(0, 0); LANES]).unzip();
        Some(Self { least_label, least_n, len: labels.len() - LANES, labels, sizes })
    }

    /// The label and size of each who is still in.
    pub fn people(&self) -> impl Iterator<Item = [u64; 2]> {
        let offsets = self.labels.iter().zip(&self.sizes).take(self.len);
        offsets.map(|(&label, &n)| [self.least_label + label as u64, self.least_n + n as u64])
    }

    /// Takes one lap, unless the crowd has thinned out or its last label is past `turns`.
    #[inline(always)]
    pub fn lap<S: Simd>(&mut self, simd: S, sums: &Sums, turns: u64) -> bool {
        if self.len < LANES || sums.largest_count() > MOST_COUNT {
            return false;
        }
        let (len, last) = (self.len, self.labels[self.len - 1]);
        let rank =
            |offset: i32| sums.rank(simd, (self.least_label + offset as u64).min(sums.last())).0;
        let (first_turns, last_turns) = (rank(0), rank(last));
        if last as u64 >= MOST_OFFSET
            || last_turns + WINDOW as u64 > turns.min(sums.turns())
            || last_turns - first_turns > MOST_TURNS_APART * len as u64
        {
            return false;
        }
        self.labels[len..len + LANES].fill(last);
        let mut kept = 0;
        for at in (0..len).step_by(LANES) {
            let labels = i32x16::from_slice(simd, &self.labels[at..at + LANES]);
            let sizes = i32x16::from_slice(simd, &self.sizes[at..at + LANES]);
            let (first, last) = (self.labels[at], self.labels[at + LANES - 1]);
            let label = self.least_label + first as u64;
            let turns = sums.rank(simd, label).0;
            let lows = sums.lows_after(turns);
            let (more, leave) = ranks(simd, lows, label as u16, labels - first, last - first);
            let stay = !leave & ((1 << (len - at).min(LANES)) - 1);
            let next = labels + sizes - more - (turns - first_turns) as i32;
            let mask = mask32x16::from_bitmask(simd, stay);
            next.compress(mask).store_slice(&mut self.labels[kept..kept + LANES]);
            sizes.compress(mask).store_slice(&mut self.sizes[kept..kept + LANES]);
            kept += stay.count_ones() as usize;
        }
        self.least_label += self.least_n - first_turns;
        self.len = kept;
        true
    }
}

/// For each of `offsets` from a label, how many of the sums from that label on are below it, and a
/// bit for whether it is one. `lows` and `low` are the low bits of those sums and of the label.
#[inline(always)]
fn ranks<S: Simd>(
    simd: S,
    mut lows: &[u16],
    mut low: u16,
    mut offsets: i32x16<S>,
    mut last: i32,
) -> (i32x16<S>, u64) {
    // A lane's index is held as the indices of its four bytes, as a swizzle wants them.
    const FIRST: i32 = 0x0302_0100;
    const NEXT: i32 = 0x0404_0404;
    let (mut ranks, mut are_sums) = (i32x16::splat(simd, 0), 0);
    loop {
        let window = &lows[..WINDOW];
        let (early, late) = (u16x32::from_slice(simd, window) - low).widen();
        let (early, late) = (early.cast_signed(), late.cast_signed());
        let mut index = i32x16::splat(simd, FIRST);
        for step in [16, 8, 4, 2, 1] {
            let sum = early.concat_swizzle_dyn(late, (index + (step - 1) * NEXT).to_bytes());
            index = sum.simd_lt(offsets).select(index + step * NEXT, index);
        }
        are_sums |= early.concat_swizzle_dyn(late, index.to_bytes()).simd_eq(offsets).to_bitmask();
        ranks += index >> 26;
        // The next window begins with the last sum of this one.
        let span = i32::from(window[WINDOW - 1].wrapping_sub(low));
        if last <= span {
            return (ranks, are_sums);
        }
        (lows, low) = (&lows[WINDOW - 1..], window[WINDOW - 1]);
        (offsets, last) = (offsets - span, last - span);
    }
}
