//! The shards of `growing --stage`.

use crate::engine::range::Words;

/// How many of `stages` come before the shard `index`. A trace takes as long as its stage is large,
/// so the squares of the stages are shared evenly.
pub(crate) fn stages_before(stages: &Words, index: u64, count: u64) -> u64 {
    let (Some(first), Some(last)) = (stages.first(), stages.last()) else { return 0 };
    let [low, high] = [first, last + 1].map(|stage| u128::from(stage).pow(2));
    let (each, rest) = ((high - low) / u128::from(count), (high - low) % u128::from(count));
    let square = low + each * u128::from(index) + rest * u128::from(index) / u128::from(count);
    stages.count_below(square.isqrt() as u64)
}
