//! Which steps or sizes each shard of `sizes` takes.

use num_bigint::BigUint;
use num_traits::One;

use crate::engine::Shard;
use crate::engine::range::Numbers;
use crate::{Error, Result};

/// The steps and the sizes of a shard. Several steps are shared out, and else the sizes of the one.
pub(crate) fn cut(
    steps: &Numbers,
    sizes: &Numbers,
    has_first: bool,
    shard: Shard,
) -> Result<(Numbers, Numbers)> {
    let cut = if steps.len().is_some_and(|len| len.is_one()) {
        share(sizes, shard).filter(|_| !has_first).map(|sizes| (steps.clone(), sizes))
    } else {
        let has_end = has_first || !sizes.is_open();
        share(steps, shard).filter(|_| has_end).map(|steps| (steps, sizes.clone()))
    };
    cut.ok_or_else(|| {
        Error::bad_input(
            "--shard: a job with no end, or one step with --first, cannot be split; give -p and -n ends, and --first only with several steps",
        )
    })
}

/// Each shard has as many numbers as the next, give or take one. The last is never empty, so its
/// final state is that of the whole job.
fn share(numbers: &Numbers, Shard { index, count }: Shard) -> Option<Numbers> {
    let len = numbers.len()?;
    let [from, until] = [index, index + 1].map(|shards| &len * shards / count);
    let last = if until > from { numbers.nth(&(until - 1u8))? } else { BigUint::ZERO };
    Some(numbers.at_least(&numbers.nth(&from)?).at_most(&last))
}
