//! Leaps for many cards side by side, in doubles. A fused multiply-add gives the small difference of
//! two large products exactly.

use fearless_simd::prelude::*;

use super::lanes_of;
use crate::growing::doubling::{Doubling, EXPONENT_MASKS};
use crate::growing::{Follower, Walk};
use crate::simd::{Level, vectorized};

/// Fewer cards are quicker one by one.
pub(crate) const FEWEST_CARDS: usize = 4;

/// Vectors that leap side by side, to hide the wait for each one's landing.
const VECTORS: usize = 4;
const MOST_LANES: usize = VECTORS * 8;

/// As for a single card, but larger, since a refusal stops every lane.
const SLACK: u32 = 12;

/// Every whole number that a lane needs is a double while its edge is below this.
const LAST_EDGE: i64 = 1 << 51;

/// A card that starts a call by this stage is far from that edge.
pub(crate) const LAST_STAGE: u64 = 1 << 48;

/// A double from this to twice it is whole, and its low bits are what it exceeds this by.
const WHOLE: f64 = (1u64 << 52) as f64;

/// The effort that a card gets by itself, while it cannot leap in a lane.
const EFFORT_ALONE: u64 = 256;

#[derive(Default)]
#[repr(align(64))]
struct Lanes {
    x: [f64; MOST_LANES],
    edge: [f64; MOST_LANES],
    /// Nearly `1 / edge`. It only serves the guess.
    inverse: [f64; MOST_LANES],
    /// 2 to the length of a leap.
    scale: [f64; MOST_LANES],
    /// What a leap adds to the edge.
    gain: [f64; MOST_LANES],
    margin: [f64; MOST_LANES],
    /// No leap passes this edge.
    last: [f64; MOST_LANES],
    walk: [usize; MOST_LANES],
    /// A bit for each lane that has a card.
    busy: u64,
    /// The first walk that has not been offered a lane.
    next: usize,
}

/// Leaves to the caller the cards that are too few to be worth lanes.
pub(crate) fn advance(follower: &Follower, level: Level, walks: &mut [Walk], effort: &mut u64) {
    // Without a fused multiply-add in the processor, lanes are slower than words.
    while *effort > 0 && level.bits() > 0 {
        let open = walks.iter().filter(|walk| !follower.is_over(walk));
        if open.take(FEWEST_CARDS).count() < FEWEST_CARDS {
            return;
        }
        vectorized!(level, simd => run(simd, follower, walks, effort));
    }
}

/// Runs until the effort is spent, or so many cards are over that the rest fit fewer vectors.
#[inline(always)]
fn run<S: Simd>(simd: S, follower: &Follower, walks: &mut [Walk], effort: &mut u64) {
    let width = S::f64s::LEN;
    let mut lanes = Lanes::default();
    for lane in 0..VECTORS * width {
        lanes.fill(lane, follower, walks, effort);
    }
    let vectors = (lanes.busy.count_ones() as usize).div_ceil(width).min(VECTORS);
    let fewest = (vectors.saturating_sub(1) * width + 1).max(FEWEST_CARDS) as u32;
    let growth = follower.shuffle.growth() as f64;
    while *effort > 0 && lanes.busy != 0 {
        let refused = match vectors {
            1 => leap::<S, 1>(simd, &mut lanes, growth, effort),
            2 => leap::<S, 2>(simd, &mut lanes, growth, effort),
            3 => leap::<S, 3>(simd, &mut lanes, growth, effort),
            _ => leap::<S, VECTORS>(simd, &mut lanes, growth, effort),
        };
        lanes.mend(refused, follower, walks, effort);
        if lanes.busy.count_ones() < fewest {
            break;
        }
    }
    for lane in lanes_of(lanes.busy) {
        walks[lanes.walk[lane]].spot = follower.shuffle.spot(lanes.doubling(lane, follower));
    }
}

/// Leaps in the first `COUNT` vectors until the effort is spent or some lanes are refused. Gives those.
#[inline(always)]
fn leap<S: Simd, const COUNT: usize>(
    simd: S,
    lanes: &mut Lanes,
    growth: f64,
    effort: &mut u64,
) -> u64 {
    let width = S::f64s::LEN;
    let real = |x: f64| S::f64s::splat(simd, x);
    let load =
        |all: &[f64; MOST_LANES], at: usize| S::f64s::from_slice(simd, &all[at * width..][..width]);
    let [mut xs, mut edges, mut inverses] = [[real(0.0); COUNT]; 3];
    for at in 0..COUNT {
        (xs[at], edges[at]) = (load(&lanes.x, at), load(&lanes.edge, at));
        inverses[at] = load(&lanes.inverse, at);
    }
    let (mut refused, mut left) = (0, *effort);
    while refused == 0 && left > 0 {
        for at in 0..COUNT {
            let (x, scale, margin) = (xs[at], load(&lanes.scale, at), load(&lanes.margin, at));
            let edge = edges[at] + load(&lanes.gain, at);
            let guess = x.mul_add(inverses[at] * scale, real(WHOLE - 0.5));
            let wraps = guess - WHOLE;
            let rest = wraps.mul_add_precise(real(2.0 * growth) - edge, x * scale);
            let landing = weight::<S>(guess).mul_add(real(growth), rest);
            let is_refused = !(wraps.simd_ge(0.0)
                & wraps.simd_lt(scale)
                & edge.simd_le(load(&lanes.last, at))
                & landing.min(edge - landing).simd_gt(margin));
            let bits = (is_refused.to_bitmask() << (at * width)) & lanes.busy;
            if bits == 0 {
                (xs[at], edges[at]) = (landing, edge);
            } else {
                refused |= bits;
                xs[at] = is_refused.select(x, landing);
                edges[at] = is_refused.select(edges[at], edge);
            }
            // One step of Newton's method follows the edge.
            inverses[at] *= (-edge).mul_add(inverses[at], real(2.0));
        }
        left = left.saturating_sub(COUNT as u64);
    }
    for at in 0..COUNT {
        xs[at].store_slice(&mut lanes.x[at * width..][..width]);
        edges[at].store_slice(&mut lanes.edge[at * width..][..width]);
        inverses[at].store_slice(&mut lanes.inverse[at * width..][..width]);
    }
    *effort = left;
    refused
}

/// The weight of the whole number by which `guess` exceeds [`WHOLE`], if that is below 2^42.
#[inline(always)]
fn weight<S: Simd>(guess: S::f64s) -> S::f64s {
    let part = |bit: usize| (guess.to_bits() & (EXPONENT_MASKS[bit] % (1 << 42))) << bit as u32;
    let sum = (part(0) + WHOLE.to_bits() + part(1)) + (part(2) + part(3)) + (part(4) + part(5));
    S::f64s::from_bits(sum) - WHOLE
}

impl Lanes {
    fn doubling(&self, lane: usize, follower: &Follower) -> Doubling {
        let growth = follower.shuffle.growth();
        Doubling { x: self.x[lane] as i64, edge: self.edge[lane] as i64, growth }
    }

    /// Gives `lane` this card, if it can leap there and end by the edge `last`.
    fn take(&mut self, lane: usize, doubling: Doubling, last: i64) -> bool {
        let is_fit = doubling.edge < LAST_EDGE && !doubling.is_at_centre();
        let Some(len) = doubling.leap_len(SLACK, last).filter(|_| is_fit) else { return false };
        self.x[lane] = doubling.x as f64;
        self.edge[lane] = doubling.edge as f64;
        self.inverse[lane] = 1.0 / doubling.edge as f64;
        self.scale[lane] = (1i64 << len) as f64;
        self.gain[lane] = (doubling.growth * i64::from(len)) as f64;
        self.margin[lane] = doubling.margin(len) as f64;
        // The length is chosen again when the edge has doubled.
        self.last[lane] = last.min(2 * doubling.edge) as f64;
        true
    }

    /// Takes a walk on by itself until it can leap in `lane`, is over, or has had all the effort.
    fn seat(
        &mut self,
        lane: usize,
        follower: &Follower,
        walk: &mut Walk,
        effort: &mut u64,
    ) -> bool {
        let shuffle = follower.shuffle;
        follower.skip_idle_stages(walk);
        while !follower.is_over(walk) && *effort > 0 {
            let doubling = shuffle.doubling(walk.spot);
            if doubling.is_some_and(|it| self.take(lane, it, shuffle.edge(walk.until))) {
                return true;
            }
            *effort = effort.saturating_sub(follower.walk(walk, EFFORT_ALONE));
        }
        false
    }

    /// Gives an idle lane the next walk that needs one.
    #[inline(never)]
    fn fill(&mut self, lane: usize, follower: &Follower, walks: &mut [Walk], effort: &mut u64) {
        while let Some(walk) = walks.get_mut(self.next).filter(|_| *effort > 0) {
            self.next += 1;
            if self.seat(lane, follower, walk, effort) {
                self.walk[lane] = self.next - 1;
                self.busy |= 1 << lane;
                return;
            }
        }
        // This stays 0 in an idle lane, where another leftover might become a slow subnormal number.
        self.inverse[lane] = 0.0;
    }

    /// Does the refused leaps a stage at a time.
    #[inline(never)]
    fn mend(&mut self, refused: u64, follower: &Follower, walks: &mut [Walk], effort: &mut u64) {
        for lane in lanes_of(refused) {
            let (walk, mut doubling) = (&mut walks[self.walk[lane]], self.doubling(lane, follower));
            let last = follower.shuffle.edge(walk.until);
            doubling.step_to(last.min(doubling.edge + self.gain[lane] as i64));
            if self.take(lane, doubling, last) {
                continue;
            }
            walk.spot = follower.shuffle.spot(doubling);
            if !self.seat(lane, follower, walk, effort) {
                self.busy &= !(1 << lane);
                self.fill(lane, follower, walks, effort);
            }
        }
    }
}
