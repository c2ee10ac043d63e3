//! Whether a b-file of departures is indexed by `n`.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::Selection;
use crate::range::Numbers;
use crate::tables::{Counting, Steps};

/// The least `n` that has a row, if from there on each consecutive `n` has exactly one.
///
/// Ranges in terms of `n` can be any formula, so this judges by the first sizes, by sizes that
/// double from there, and by the last.
pub(super) fn first_of_single_rows(
    sizes: &Numbers,
    counting: &Counting,
    selection: &Selection,
) -> Option<BigUint> {
    let rows = |n: &BigUint| {
        let circles = match &counting.steps {
            Steps::Range(steps) => steps.at(n).ok()?.len()?,
            Steps::Varying(_) => BigUint::one(),
        };
        Some(circles * selection.keys(n).ok()?.len()?)
    };
    let first = sizes.first().filter(|_| sizes.is_consecutive())?;
    let offsets = (0..64).chain((6..64).map(|bits| 1u64 << bits));
    let probes = offsets.map(|offset| &first + offset).take_while(|n| sizes.contains(n));
    let mut probes = probes.chain(sizes.last());
    let has_no_row = |n: &BigUint| rows(n).is_some_and(|rows| rows.is_zero());
    let has_one_row = |n: BigUint| rows(&n).is_some_and(|rows| rows.is_one());

    // Bisect for the first circle that is large enough to have a row.
    let (mut low, mut high) = (first.clone(), probes.find(|n| !has_no_row(n))?);
    if !has_one_row(high.clone()) {
        return None;
    }
    while low < high {
        let middle: BigUint = (&low + &high) >> 1u8;
        if has_no_row(&middle) { low = middle + 1u8 } else { high = middle }
    }
    (has_one_row(low.clone()) && probes.all(has_one_row)).then_some(low)
}
