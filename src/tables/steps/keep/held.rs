//! What shards find, kept for `merge` to write.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::math::groups::GroupSearch;
use crate::stored::shards::groups::bound;

/// For each circle, a bound and the least steps found below it. A stored format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Held(BTreeMap<u64, Below>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Below {
    bound: BigUint,
    steps: Vec<BigUint>,
}

impl Held {
    pub fn begin(&mut self, whole: &GroupSearch) {
        let below = Below { bound: bound(whole), steps: Vec::new() };
        self.0.insert(whole.group().n(), below);
    }

    pub fn take_steps_from(&mut self, share: &mut GroupSearch) {
        if let Some(below) = self.0.get_mut(&share.group().n()) {
            below.steps.extend(std::iter::from_fn(|| share.take()));
        }
    }

    /// Keeps the `wanted` least steps of both.
    pub fn add(&mut self, mut other: Self, wanted: usize) {
        for (n, below) in &mut self.0 {
            let Some(more) = other.0.remove(n) else { continue };
            // Only the steps below both bounds are known to be all that there are.
            below.bound = more.bound.min(below.bound.clone());
            below.steps.extend(more.steps);
            below.steps.retain(|step| *step < below.bound);
            below.steps.sort();
            below.steps.dedup();
            below.steps.truncate(wanted);
        }
    }

    /// `search`, less what the shards have done of it.
    pub fn hand_to(&mut self, search: GroupSearch) -> GroupSearch {
        match self.0.remove(&search.group().n()) {
            Some(Below { bound, steps }) => search.after(bound, steps),
            None => search,
        }
    }
}
