//! Looking ahead over a range of sizes, without working through it.

use num_bigint::BigUint;
use num_traits::One;

use crate::engine::range::{Numbers, RangeSpec};
use crate::stored::shards::profile::Profile;

/// A formula such as `n^n` takes tens of microseconds to give a step that is this much longer than
/// `n`, and seconds to give the longest allowed.
const LONG_STEP_BITS: u64 = 1 << 15;

/// One leap over empty sizes is at most 2 to this power.
const MOST_DOUBLINGS: u32 = 1 << 10;

/// About the sum of `weight` over `sizes`, which have an end.
pub(crate) fn sum_over(sizes: &Numbers, samples: u32, weight: impl Fn(&BigUint) -> f64) -> f64 {
    let at = |index: &BigUint| sizes.nth(index).map_or(0.0, |n| weight(&n));
    Profile::unbounded(&sizes.len().unwrap_or_default(), samples, at).total()
}

/// An index into `sizes` past which the steps take too long to compute for a mere estimate.
pub(crate) fn long_steps_from(sizes: &Numbers, steps: &RangeSpec) -> Option<BigUint> {
    let indices = (1..64).map(|doublings| BigUint::one() << doublings).filter(|_| steps.uses_n());
    let is_long = |n: &BigUint| {
        let largest = steps.at(n).ok().and_then(|steps| steps.last().or_else(|| steps.first()));
        largest.is_some_and(|p| p.bits() > LONG_STEP_BITS + 4 * n.bits())
    };
    let mut sizes = indices.map_while(|index| Some((sizes.nth(&index)?, index)));
    sizes.find(|(n, _)| is_long(n)).map(|(_, index)| index)
}

/// The end of a stretch of sizes from `least` on that `is_empty`, which is given its first and last
/// size. It is `least` itself if there is no such stretch.
pub(crate) fn past_empty_sizes(
    least: &BigUint,
    is_empty: impl Fn(&BigUint, &BigUint) -> bool,
) -> BigUint {
    let holds = |len: &BigUint| is_empty(least, &(least + len - 1u8));
    let bits = (0..MOST_DOUBLINGS).take_while(|&bit| holds(&(BigUint::one() << bit))).count();
    let mut len = BigUint::ZERO;
    for bit in (0..bits).rev() {
        let longer = &len + (BigUint::one() << bit);
        if holds(&longer) {
            len = longer;
        }
    }
    least + len
}
