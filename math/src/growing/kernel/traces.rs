//! Many cards traced backward side by side, in 32 bits.
//!
//! A lane holds `below`, the number of interleaved cards below its own, which turns negative once
//! the card is untouched. With `half = below / 2`, undoing the stage `s` takes it to
//! `half - 3` from the inner end of the right side, `s - 5 - half` from its outer end,
//! `2s - 5 - half` from the inner end of the left side, and `s - 3 + half` from its outer end.
//! Guy's shuffle is `rilo` with 2 in place of each 3.

use fearless_simd::prelude::*;

use super::lanes_of;
use crate::growing::{Follower, Spot, Walk};
use crate::simd::{Level, vectorized};

/// Fewer cards are quicker one by one.
const FEWEST_CARDS: usize = 3;

/// Vectors that go side by side, to hide the wait for each one's last result.
const VECTORS: usize = 6;
const MOST_LANES: usize = VECTORS * 16;

/// The stages between two looks at the lanes. A card that ended among them is traced again.
const STRETCH: u64 = 64;

/// Twice this fits a lane.
pub(crate) const LAST_STAGE: u64 = (1 << 30) - 1;

struct Lanes {
    below: [i32; MOST_LANES],
    stage: [i32; MOST_LANES],
    walk: [usize; MOST_LANES],
    /// For each vector, a bit for each lane that has a card.
    busy: [u64; VECTORS],
    /// The first walk that has not been offered a lane.
    next: usize,
}

/// Takes cards up to [`LAST_STAGE`], and leaves to the caller those that are too few to be worth lanes.
pub(crate) fn advance(follower: &Follower, level: Level, walks: &mut [Walk], effort: &mut u64) {
    let sides = follower.shuffle.0.map(|it| (it.right_leads, it.right_is_inner, it.left_is_inner));
    macro_rules! for_each_code {
        ($(($a:literal, $b:literal, $c:literal))*) => {
            match sides.unwrap_or((true, true, false)) {
                $(($a, $b, $c) => {
                    vectorized!(level, simd => run::<_, $a, $b, $c>(simd, follower, walks, effort))
                })*
            }
        };
    }
    for_each_code! {
        (true, true, true) (true, true, false) (true, false, true) (true, false, false)
        (false, true, true) (false, true, false) (false, false, true) (false, false, false)
    }
}

#[inline(always)]
fn run<S: Simd, const RIGHT_LEADS: bool, const RIGHT_IS_INNER: bool, const LEFT_IS_INNER: bool>(
    simd: S,
    follower: &Follower,
    walks: &mut [Walk],
    effort: &mut u64,
) {
    let width = S::i32s::LEN;
    let (zeros, walk) = ([0; MOST_LANES], [0; MOST_LANES]);
    let mut lanes = Lanes { below: zeros, stage: zeros, walk, busy: [0; VECTORS], next: 0 };
    for vector in 0..VECTORS {
        lanes.refill(vector, width, (1 << width) - 1, follower, walks, effort);
    }
    let near = S::i32s::splat(simd, if follower.shuffle.0.is_some() { -3 } else { -2 });
    let count =
        |busy: [u64; VECTORS]| busy.iter().map(|bits| bits.count_ones() as usize).sum::<usize>();
    while *effort > 0 && count(lanes.busy) >= FEWEST_CARDS {
        let [mut below, mut right, mut left] = [[near; VECTORS]; 3];
        let mut signs = [S::i32s::splat(simd, 0); VECTORS];
        for at in 0..VECTORS {
            let stage = S::i32s::from_slice(simd, &lanes.stage[at * width..][..width]);
            below[at] = S::i32s::from_slice(simd, &lanes.below[at * width..][..width]);
            right[at] = if RIGHT_IS_INNER { near } else { stage - 5 };
            left[at] = if LEFT_IS_INNER { stage + stage - 5 } else { stage + near };
        }
        for _ in 0..STRETCH {
            for at in 0..VECTORS {
                let half = below[at] >> 1;
                let from_right = if RIGHT_IS_INNER { near + half } else { right[at] - half };
                let from_left = if LEFT_IS_INNER { left[at] - half } else { left[at] + half };
                let (odd, even) =
                    if RIGHT_LEADS { (from_right, from_left) } else { (from_left, from_right) };
                below[at] = (below[at] & 1).simd_eq(0).select(even, odd);
                signs[at] |= below[at];
                right[at] -= 1;
                left[at] -= if LEFT_IS_INNER { 2 } else { 1 };
            }
        }
        let mut ended = [0; VECTORS];
        for at in 0..VECTORS {
            let (has_ended, lane) = (signs[at].simd_lt(0), at * width..(at + 1) * width);
            let stage = S::i32s::from_slice(simd, &lanes.stage[lane.clone()]);
            let before = S::i32s::from_slice(simd, &lanes.below[lane.clone()]);
            has_ended.select(before, below[at]).store_slice(&mut lanes.below[lane.clone()]);
            has_ended.select(stage, stage - STRETCH as i32).store_slice(&mut lanes.stage[lane]);
            ended[at] = has_ended.to_bitmask() & lanes.busy[at];
        }
        for (vector, ended) in ended.into_iter().enumerate().filter(|&(_, ended)| ended != 0) {
            lanes.refill(vector, width, ended, follower, walks, effort);
        }
        *effort = effort.saturating_sub(STRETCH);
    }
    for (vector, busy) in lanes.busy.into_iter().enumerate() {
        lanes_of(busy).for_each(|bit| lanes.put_back(vector * width + bit, follower, walks));
    }
}

impl Lanes {
    fn put_back(&self, lane: usize, follower: &Follower, walks: &mut [Walk]) {
        let stage = self.stage[lane] as u64;
        let place = follower.shuffle.cards_below(Spot { stage, place: self.below[lane] as u64 });
        walks[self.walk[lane]].spot = Spot { stage, place: place as u64 };
    }

    /// Finishes the cards in these lanes of a vector, and gives each lane the next that needs one.
    #[inline(never)]
    fn refill(
        &mut self,
        vector: usize,
        width: usize,
        bits: u64,
        follower: &Follower,
        walks: &mut [Walk],
        effort: &mut u64,
    ) {
        for bit in lanes_of(bits) {
            let lane = vector * width + bit;
            if self.busy[vector] >> bit & 1 == 1 {
                self.put_back(lane, follower, walks);
                *effort =
                    effort.saturating_sub(follower.trace(&mut walks[self.walk[lane]], STRETCH));
                self.busy[vector] &= !(1 << bit);
            }
            while let Some(walk) = walks.get_mut(self.next).filter(|_| *effort > 0) {
                self.next += 1;
                if !follower.is_over(walk) {
                    self.below[lane] = follower.shuffle.cards_below(walk.spot) as i32;
                    self.stage[lane] = walk.spot.stage as i32;
                    self.walk[lane] = self.next - 1;
                    self.busy[vector] |= 1 << bit;
                    break;
                }
            }
        }
    }
}
