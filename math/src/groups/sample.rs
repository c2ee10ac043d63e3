//! The size of the backward tree, from a sample of its branches.
//!
//! The cost model takes the turns to be independent. Going back they are not: an offset that is small
//! in one circle is often small in the others that share a factor with it. In large circles the tree
//! is then many times wider than the model says.

use num_integer::Integer;
use num_traits::ToPrimitive;

use super::ring::Ring;
use super::turns::{Span, TreeIndex};
use super::walk::{Refilling, TurnWalk};
use crate::BigUint;

/// About how many nodes stand for each level of the tree.
const NODES: f64 = 512.0;

/// About how many children a backward search of `span` tries. The same on every run.
pub(super) fn backward_children(ring: &Ring, span: &Span) -> f64 {
    let walk = Refilling::<Vec<u32>>::new(ring);
    let mut nodes = Vec::from_iter(walk.roots().into_iter().map(|state| (BigUint::ZERO, state)));
    let (mut weight, mut total, mut draw) = (1.0, 0.0, 0.0f64);
    for turn in span.turns::<BigUint>(ring.kept + 1..=ring.size) {
        let mut allowed = Vec::new();
        for node @ (t, state) in &nodes {
            let within_span = || (&span.len - t).div_ceil(&turn.modulus).to_u32();
            let fan = (turn.is_partial && turn.fan > 1).then(within_span).flatten();
            let fan = fan.map_or(turn.fan, |fan| fan.min(turn.fan));
            let mut offset = t.through(&turn.offset);
            for child in 0..fan {
                if walk.allows(state, turn.size, offset) {
                    allowed.push((node, child, offset));
                }
                offset = turn.next_offset(offset);
            }
            total += weight * f64::from(fan);
        }
        let share = (NODES / allowed.len() as f64).min(1.0);
        // Multiples of the golden ratio fall evenly, and keep step with no period of the turns.
        allowed.retain(|_| {
            draw = (draw + 0.618_033_988_749_895).fract();
            draw < share
        });
        weight /= share;
        let children = allowed.into_iter().map(|((t, state), child, offset)| {
            (t.plus_multiple(&turn.modulus, child), walk.after(state, turn.size, offset))
        });
        nodes = children.collect();
    }
    total
}
