//! FROZEN: where shards are cut. Other bounds would leave gaps or overlaps between stored shards.

use std::ops::Range;

use crate::engine::Shard;

/// Which of a job's `circles` a shard takes. Each has the same weight, as the effort is the same.
pub(super) fn share(circles: u64, Shard { index, count }: Shard) -> Range<u64> {
    let bound = |shards: u64| (u128::from(circles) * u128::from(shards) / u128::from(count)) as u64;
    bound(index)..bound(index + 1)
}
