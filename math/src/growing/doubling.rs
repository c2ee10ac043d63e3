//! Every growing shuffle doubles a number modulo a modulus that grows. Long division does the same
//! with a fixed modulus, so one division guesses many stages, and the landing tests the guess.
//!
//! docs/internals/growing.md has the proofs, with the same letters.

use super::{Shuffle, Spot};

/// Within this of the centre, a card may be found, and the doubling may not describe its stage.
const CENTRE: i64 = 3;

/// The guess must be right to a small part of 1, and the weight must fit a double.
const LONGEST_LEAP: u32 = 42;
const SHORTEST_LEAP: u32 = 4;

/// A leap is this many stages shorter than the edge has bits. One more would halve the refusals.
const SLACK: u32 = 9;

/// For each bit of an exponent, the powers of two whose exponent has that bit.
pub(super) const EXPONENT_MASKS: [u64; 6] = [
    0xAAAA_AAAA_AAAA_AAAA,
    0xCCCC_CCCC_CCCC_CCCC,
    0xF0F0_F0F0_F0F0_F0F0,
    0xFF00_FF00_FF00_FF00,
    0xFFFF_0000_FFFF_0000,
    0xFFFF_FFFF_0000_0000,
];

/// A card, where a stage takes `x` to `2x` or `2x - (edge - growth)`, and adds `growth` to `edge`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Doubling {
    /// Above 0 and below `edge`.
    pub x: i64,
    pub edge: i64,
    /// 2 or 4.
    pub growth: i64,
}

impl Shuffle {
    pub(super) fn growth(self) -> i64 {
        if self.0.is_some_and(|code| code.right_is_inner == code.left_is_inner) { 4 } else { 2 }
    }

    /// The edge of every card after `stage`.
    pub(super) fn edge(self, stage: u64) -> i64 {
        let offset = self.0.map_or(3, |code| {
            let lead = if code.right_leads { 1 } else { -1 };
            match (code.right_is_inner, code.left_is_inner) {
                (true, true) => 6 + lead,
                (false, false) => -6 + lead,
                (true, false) => 2 + lead,
                (false, true) => 2 - lead,
            }
        });
        self.growth() * (stage as i64 + 1) + offset
    }

    /// The doubling of a card that the next stage takes in, unless it is at the centre or an edge.
    pub(super) fn doubling(self, Spot { stage, place }: Spot) -> Option<Doubling> {
        let (edge, t, p) = (self.edge(stage), stage as i64 + 1, place as i64);
        let z = match self.0.map(|code| (code.right_is_inner, code.left_is_inner)) {
            None => 2 * p - edge,
            Some((true, true)) => 2 * p + 1,
            Some((false, false)) => 4 * t - 2 * p - 5,
            Some((true, false)) => 2 * (p - t) - 3,
            Some((false, true)) => alternating(t) * (2 * (p - t) + 1),
        };
        let doubling = Doubling { x: (z + edge) / 2, edge, growth: self.growth() };
        (CENTRE < z.abs() && z.abs() < edge).then_some(doubling)
    }

    pub(super) fn spot(self, doubling: Doubling) -> Spot {
        let stage = (doubling.edge - self.edge(0)) / doubling.growth;
        let (z, t) = (doubling.centred(), stage + 1);
        let place = match self.0.map(|code| (code.right_is_inner, code.left_is_inner)) {
            None => doubling.x,
            Some((true, true)) => (z.abs() - 1) / 2,
            Some((false, false)) if z.abs() == 1 => 0,
            Some((false, false)) => (4 * t - 5 - z.abs()) / 2,
            Some((true, false)) => t + (z + 3) / 2,
            Some((false, true)) => t + (alternating(t) * z - 1) / 2,
        };
        Spot { stage: stage as u64, place: place as u64 }
    }
}

fn alternating(t: i64) -> i64 {
    1 - 2 * (t & 1)
}

/// The sum of `e * 2^e` over the bits `e` of `wraps`.
#[inline(always)]
fn weight(wraps: u64) -> u64 {
    let [a, b, c, d, e, f] = EXPONENT_MASKS.map(|mask| wraps & mask);
    (a + 2 * b) + 4 * (c + 2 * d) + 16 * (e + 2 * f)
}

impl Doubling {
    fn centred(self) -> i64 {
        2 * self.x - self.edge
    }

    pub fn is_at_centre(self) -> bool {
        self.centred().abs() <= CENTRE
    }

    /// The stages of a leap that leaves `slack` bits and ends by the edge `last`.
    pub fn leap_len(self, slack: u32, last: i64) -> Option<u32> {
        let room = (last - self.edge) >> self.growth.trailing_zeros();
        let len = self.edge.ilog2().saturating_sub(slack).min(LONGEST_LEAP);
        Some(room.min(len.into()) as u32).filter(|&len| len >= SHORTEST_LEAP)
    }

    /// A wrong guess, or a card that met the centre, lands at most this far inside an edge.
    pub fn margin(self, len: u32) -> i64 {
        (self.growth + CENTRE) << (len - 1)
    }

    /// Goes on to the edge `last`, or to the centre if that comes first.
    pub fn leap_to(&mut self, last: i64) {
        while self.edge < last && !self.is_at_centre() {
            let len = self.leap_len(SLACK, last);
            if len.is_none_or(|len| !self.leaps(len, last)) {
                self.step_to(last.min(self.edge + self.growth * i64::from(len.unwrap_or(64))));
            }
        }
    }

    /// The same, a stage at a time.
    pub fn step_to(&mut self, last: i64) {
        while self.edge < last && !self.is_at_centre() {
            let wrapped = self.centred() + self.growth;
            self.x = std::hint::select_unpredictable(self.centred() > 0, wrapped, 2 * self.x);
            self.edge += self.growth;
        }
    }

    /// Makes a run of leaps that end by the edge `last`. It is false if one was refused.
    fn leaps(&mut self, len: u32, last: i64) -> bool {
        let (Self { mut x, mut edge, growth }, margin) = (*self, self.margin(len));
        let (gain, bits) = (growth * i64::from(len), edge.ilog2());
        // The reciprocal follows its tangent, from below, while that is close enough.
        let mut reciprocal = ((1 << (64 + len)) / edge as u128) as u64;
        let slope = (u128::from(reciprocal) * gain as u128 / edge as u128) as u64 + 2;
        let last = last.min(edge + gain + (1 << (bits / 2)).min(gain * (1 << 52 >> bits)));
        let mut is_safe = true;
        while edge + gain <= last {
            let wraps = ((u128::from(x as u64) * u128::from(reciprocal)) >> 64) as i64;
            // The terms may overflow, but their sum fits.
            let rest = (x << len).wrapping_sub((edge + gain - 2 * growth).wrapping_mul(wraps));
            let landing =
                rest.wrapping_add((weight(wraps as u64) as i64) << growth.trailing_zeros());
            is_safe = margin < landing && landing < edge + gain - margin;
            if !is_safe {
                break;
            }
            (x, edge, reciprocal) = (landing, edge + gain, reciprocal - slope);
        }
        (self.x, self.edge) = (x, edge);
        is_safe
    }
}
