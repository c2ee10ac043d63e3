//! A long list of words, held in eight bytes each.

use std::ops::{Deref, Range};
use std::sync::Arc;

/// Distinct words in ascending order. Its copies and parts share one block of memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Listed {
    all: Option<Arc<[u64]>>,
    part: Range<usize>,
}

impl Listed {
    pub fn new(words: Vec<u64>) -> Self {
        Self { part: 0..words.len(), all: Some(words.into()) }
    }

    /// How many are below `x`.
    pub fn rank(&self, x: &(impl Clone + TryInto<u64>)) -> usize {
        x.clone().try_into().map_or(self.len(), |x| self.partition_point(|&word| word < x))
    }

    pub fn part(&self, ranks: Range<usize>) -> Self {
        let start = self.part.start;
        Self { all: self.all.clone(), part: start + ranks.start..start + ranks.end }
    }

    /// The last of the consecutive members that begin with the one of this `rank`.
    pub fn end_of_stretch(&self, rank: usize) -> u64 {
        let rest = &self[rank..];
        let (mut inside, mut outside) = (0, rest.len());
        while outside - inside > 1 {
            let middle = inside.midpoint(outside);
            if rest[middle] - rest[0] == middle as u64 { inside = middle } else { outside = middle }
        }
        rest[inside]
    }
}

/// The first and last of each stretch of consecutive `words`, which ascend.
pub(super) fn stretches(words: &[u64]) -> impl Iterator<Item = [u64; 2]> + '_ {
    words.chunk_by(|a, b| b - a == 1).map(|stretch| [stretch[0], stretch[stretch.len() - 1]])
}

impl Deref for Listed {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        self.all.as_ref().map_or(&[], |all| &all[self.part.clone()])
    }
}

impl PartialEq for Listed {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Listed {}
