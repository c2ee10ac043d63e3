//! The arithmetic of the count, which needs no knowledge of who sits where.

use crate::circle::{Count, Rule, Start};

/// The count of every turn after the first, if it is one machine word.
pub(super) fn steady_step(rule: &Rule) -> Option<u64> {
    match rule.count() {
        Count::Step(step) => Some(*step),
        Count::BigStep(_) => None,
        Count::Varying(counts) => counts.steady_count(),
    }
}

/// Lists how many are passed over, less whole laps, on the turns after the first `gone` of `n`.
pub(super) fn list(rule: &Rule, n: u64, gone: u64, passes: &mut [u64]) {
    let left = n - gone;
    match steady_step(rule) {
        Some(step) if step - 1 <= left - passes.len() as u64 => passes.fill(step - 1),
        Some(step) => {
            (0..).zip(&mut *passes).for_each(|(at, pass)| *pass = (step - 1) % (left - at))
        }
        None => {
            for (at, pass) in (0..).zip(&mut *passes) {
                *pass = rule.passed_over(gone + at + 1, left - at);
            }
        }
    }
    if let (0, Some(first)) = (gone, passes.first_mut()) {
        let is_chosen = matches!(rule.start(), Start::FirstOut(_));
        *first = if is_chosen { 0 } else { rule.passed_over(1, n) };
    }
}

/// Replaces each pass by the rank of the person who then leaves, and returns the last.
pub(super) fn into_ranks(mut rank: u64, mut left: u64, passes: &mut [u64]) -> u64 {
    for slot in passes {
        // rank <= left and the pass is below left, so one subtraction reduces their sum.
        rank += *slot;
        rank = rank.min(rank.wrapping_sub(left));
        *slot = rank;
        left -= 1;
    }
    rank
}
