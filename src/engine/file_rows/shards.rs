//! How the rows of a file are cut into shards. This is frozen: see docs/architecture.md.

use crate::engine::Shard;

/// A shard has the rows that begin after the first of these lines, and no later than the second.
/// Every line counts, also a title or an empty one, so the bounds do not depend on how it is read.
pub(super) fn bounds(lines: u64, Shard { index, count }: Shard) -> (u64, u64) {
    let bound = |index: u64| (u128::from(lines) * u128::from(index) / u128::from(count)) as u64;
    (bound(index), if index + 1 == count { u64::MAX } else { bound(index + 1) })
}
