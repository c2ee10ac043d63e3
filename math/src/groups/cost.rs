//! How long a search is likely to take. It is only reported: no plan depends on it.

use super::plan::{self, Choice, Method};
use super::ring::Ring;
use super::sample;
use super::turns::{Progression, Span};
use crate::BigUint;

/// `n` choose this many is already far more steps than any search could try.
const MOST_CHOSEN: u32 = 256;

/// A backward tree is sampled, in some milliseconds, if it is worth that and its circle is small.
const LEAST_SAMPLED_SECONDS: f64 = 0.005;
const LARGEST_SAMPLED_CIRCLE: u32 = 256;

/// The time of a search on one core, if its steps fall at random.
#[derive(Clone, Copy, Debug)]
pub struct SearchCost {
    /// The method for the longest progression.
    pub method: Method,
    pub seconds: f64,
    /// The group is too large for its time to be worked out in full.
    pub is_lower_bound: bool,
}

/// The steps to try for `wanted` that succeed, which one in `n` choose `k` does.
pub(super) fn typical_steps(ring: &Ring, wanted: Option<u64>) -> BigUint {
    let chosen = ring.kept.min(ring.turns()).min(MOST_CHOSEN);
    let choose = |len: BigUint, taken| len * (ring.size - taken) / (taken + 1);
    let steps = (0..chosen).fold(wanted.unwrap_or(1).into(), choose);
    // Seats that all sit together are left more often. This fits A343780 from term 27 to term 42.
    if ring.stretches.len() == 1 { steps >> (2 * chosen / 7) } else { steps }
}

impl SearchCost {
    pub fn nothing(method: Method) -> Self {
        Self { method, seconds: 0.0, is_lower_bound: false }
    }

    /// Where all steps are wanted and they have no end, it is the time to the first.
    pub(super) fn new(
        ring: &Ring,
        parts: &[Progression],
        wanted: Option<u64>,
        method: Method,
    ) -> Self {
        let (mut cost, mut longest) = (Self::nothing(method), BigUint::ZERO);
        let mut left = typical_steps(ring, wanted);
        for part in parts {
            let len = part.expected_len(&left, wanted);
            if len == BigUint::ZERO {
                break;
            }
            cost.is_lower_bound |= len == left && ring.kept.min(ring.turns()) > MOST_CHOSEN;
            if wanted.is_some() {
                left -= &len;
            }
            let stops_early = wanted.is_some() || part.last.is_none();
            let span = Span { first: part.first.clone(), stride: part.stride.clone(), len };
            let choice = plan::choose_roughly(ring, &span, method);
            cost.seconds += seconds_in_bands(ring, &span, choice, stops_early);
            if span.len > longest {
                (cost.method, longest) = (choice.method, span.len);
            }
        }
        cost
    }
}

/// The cost of a choice is that of one pass over `span`, but a search goes band by band. If a pass
/// costs the power `a` of its length, bands that triple cost `(2/3)^a / (1 - 3^-a)` passes, and
/// about half as much again where the search ends at a random step, in a band that it must finish.
fn seconds_in_bands(ring: &Ring, span: &Span, choice: Choice, stops_early: bool) -> f64 {
    let is_sampled = choice.seconds > LEAST_SAMPLED_SECONDS && ring.size <= LARGEST_SAMPLED_CIRCLE;
    let (pass, passes) = match choice.method {
        Method::Naive => return choice.seconds,
        Method::Backward if is_sampled => {
            let sampled = plan::backward_seconds(ring, sample::backward_children(ring, span));
            // A sample can die out, or miss the few branches that hold most of the tree.
            (sampled.max(choice.seconds), 2.1)
        }
        Method::Backward => (choice.seconds, 2.1),
        // The costs of a join are from runs of seconds. The recorded runs of minutes, terms 29 and
        // 30 of A198791, took three times as long for their size.
        Method::Join => (choice.seconds * (choice.seconds / 10.0).sqrt().clamp(1.0, 3.0), 1.3),
        _ => (choice.seconds, 1.3),
    };
    pass * passes * if stops_early { 1.4 } else { 1.0 }
}
