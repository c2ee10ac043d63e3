//! Where a join divides the turns, and what that costs.

use num_integer::Integer;
use num_traits::ToPrimitive;

use super::neighbours::chances;
use super::ring::Ring;
use super::turns::{Span, approximate};
use crate::groups::kernel::{BLOCK, LONGEST_SHAPE};

/// The most prefixes that a unit has on average.
const USUAL_LOAD: f64 = (1 << 22) as f64;

/// The most shapes that one prefix meets.
const LONGEST_WINDOW: f64 = (1 << 16) as f64;

/// Nanoseconds on a 2.3 GHz Zen 1 core with AVX2, from the profiles of 44 to 52 people.
mod cost {
    pub const PREFIX: f64 = 45.0;
    pub const SHAPE: f64 = 10.0;
    pub const BLOCK_ROW: f64 = 1.2;
    pub const BLOCK_SHAPE: f64 = 5.0;
    pub const MATCH: f64 = 25.0;
    pub const CLASS: f64 = 30_000.0;
    pub const EMPTY_CLASS: f64 = 5_000.0;
}

/// Where the turns are divided.
#[derive(Clone, Copy, Debug)]
pub(super) struct TurnSplit {
    pub prefix_turns: u32,
    pub shape_turns: u32,
    pub classes: u64,
    /// The expected prefixes and matches of a class.
    pub prefixes: f64,
    pub matches: f64,
}

impl TurnSplit {
    /// The best layout, and its time in seconds.
    pub fn cheapest(ring: &Ring, span: &Span) -> Option<(Self, f64)> {
        let len = span.len.to_u128().filter(|_| ring.size <= 128 && span.len.bits() < 120)?;
        let chance = |turn: u32| f64::from(ring.turns() - turn) / f64::from(ring.size - turn);
        let period = |turn: u32| u128::from(span.period(ring.size - turn));
        let (mut modulus, mut alive, mut best) = (1u128, 1.0, None::<(Self, f64)>);
        for prefix_turns in 0..ring.turns() {
            let size = ring.size - prefix_turns;
            let window = approximate(&span.len) / modulus as f64;
            let (mut shapes, mut passing) = (1u128, 1.0);
            let longest = (ring.turns() - prefix_turns).min(LONGEST_SHAPE as u32);
            for shape_turns in (1..=longest).filter(|_| size <= 64 && window <= LONGEST_WINDOW) {
                shapes = shapes.lcm(&period(prefix_turns + shape_turns - 1));
                passing *= chance(prefix_turns + shape_turns - 1);
                let (shared, prefixes) = (shapes.gcd(&modulus), modulus as f64 * alive);
                let least_classes = (prefixes / USUAL_LOAD).max(len as f64 / (1u64 << 62) as f64);
                let classes =
                    shared * divisor_from(modulus / shared, least_classes / shared as f64);
                if shapes / shared >= 1 << 31 || classes >= 1 << 40 || len / classes >= 1 << 63 {
                    continue;
                }
                // A turn that the class decides leaves whole classes empty, and the others fuller.
                let decided =
                    (0..prefix_turns).take_while(|&turn| classes.is_multiple_of(period(turn)));
                // The share that the turns from the shape on, or those after it, do not rule out.
                let allowed = |modulus: u128, skipped: u32| -> f64 {
                    chances(ring, span, size, modulus).skip(skipped as usize).product()
                };
                let with_shapes = classes.lcm(&shapes);
                let count =
                    classes as f64 * decided.map(chance).product::<f64>() * allowed(classes, 0);
                let possible = allowed(with_shapes, 0) / allowed(classes, 0);
                let passing = passing * allowed(with_shapes, shape_turns) / allowed(classes, 0);
                let prefixes = prefixes * allowed(modulus, 0);
                let shapes = (shapes / shared) as f64;
                let spread = (shapes * count * BLOCK as f64 / prefixes).min(shapes);
                let block_shapes = (prefixes / BLOCK as f64 + count) * (window + spread) * possible;
                let matches = prefixes * (window + spread / 32.0 + 16.0) * passing;
                let nanoseconds = classes as f64 * cost::EMPTY_CLASS
                    + prefixes * cost::PREFIX
                    + count * (cost::CLASS + (shapes + window) * cost::SHAPE)
                    + block_shapes * (cost::BLOCK_SHAPE + f64::from(shape_turns) * cost::BLOCK_ROW)
                    + matches * cost::MATCH;
                if best.is_none_or(|(_, seconds)| nanoseconds * 1e-9 < seconds) {
                    let (classes, prefixes, matches) =
                        (classes as u64, prefixes / count, matches / count);
                    let layout = Self { prefix_turns, shape_turns, classes, prefixes, matches };
                    best = Some((layout, nanoseconds * 1e-9));
                }
            }
            modulus = modulus.lcm(&period(prefix_turns));
            alive *= chance(prefix_turns);
            if modulus > len {
                break;
            }
        }
        best
    }
}

/// A small divisor of `number` that is at least `least`, or else `number`. No prime of it is above 128.
fn divisor_from(number: u128, least: f64) -> u128 {
    let mut divisor = 1;
    while (divisor as f64) < least && divisor < number {
        let rest = number / divisor;
        let mut factors = (2..=128).filter(|&factor| rest.is_multiple_of(factor));
        let enough = factors.clone().find(|factor| (divisor * factor) as f64 >= least);
        divisor *= enough.or(factors.next()).unwrap_or(rest);
    }
    divisor
}
