//! What earlier rows leave for later ones: for each step, the survivor of the last circle counted.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::math::runs::{self, Run};
use crate::math::survivor::TraceState;
use crate::math::survivor::strip::Strip;

/// Past this, the largest steps are counted afresh for each `n`.
pub const MOST_BYTES: usize = 16 << 20;

/// The memory of an entry, apart from its numbers.
const ENTRY_BYTES: usize = 160;

/// Known places of survivors. They are true whatever is asked next, and any may be forgotten.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Facts {
    pub strips: Vec<Arc<Strip>>,
    pub chains: Vec<ChainFact>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChainFact {
    /// Names the counts: `CountAtSize::key`, or under a formula a number that the table makes of the cell.
    pub key: BigUint,
    pub state: Arc<TraceState>,
}

#[derive(Clone, Default)]
pub struct KnownPlaces {
    /// By first step. None reaches into the next.
    strips: BTreeMap<u64, Arc<Strip>>,
    chains: BTreeMap<BigUint, Arc<TraceState>>,
}

impl KnownPlaces {
    /// Adds `facts`, in place of what was known of their steps.
    pub fn learn(&mut self, facts: Facts) {
        facts.strips.into_iter().for_each(|strip| self.insert(strip));
        self.chains.extend(facts.chains.into_iter().map(|fact| (fact.key, fact.state)));
    }

    pub fn facts(&self) -> Facts {
        let fact = |(key, state): (&BigUint, &Arc<TraceState>)| ChainFact {
            key: key.clone(),
            state: state.clone(),
        };
        let chains = self.chains.iter().map(fact).collect();
        Facts { strips: self.strips.values().cloned().collect(), chains }
    }

    /// Forgets the circles smaller than `least`, and whatever does not fit.
    pub fn trim(&mut self, least: &BigUint) {
        let mut bytes = 0;
        let mut fits = |more: usize| {
            bytes += ENTRY_BYTES + more;
            bytes <= MOST_BYTES
        };
        let least_word = u64::try_from(least).ok();
        self.strips.retain(|_, strip| {
            least_word.is_some_and(|least| strip.size >= least) && fits(8 * strip.positions.len())
        });
        self.chains.retain(|key, state| {
            state.size() >= least && fits((key.bits() / 8 + state.size().bits() / 4) as usize)
        });
    }

    /// The nearest known start for a climb to `n`.
    pub fn chain(&self, key: &BigUint, n: &BigUint) -> TraceState {
        let known = self.chains.get(key).filter(|state| state.size() <= n);
        known.map_or_else(TraceState::survivor, |state| TraceState::clone(state))
    }

    /// The nearest known starts for a climb to `n`, which together hold `steps`, in order.
    pub fn strips(&self, steps: Run, n: u64) -> Vec<Arc<Strip>> {
        let (mut pieces, mut rest) = (Vec::new(), Some(steps));
        while let Some(wanted) = rest {
            let piece = self.known_start(wanted, n).unwrap_or_else(|| {
                let mut later = self.strips.range(wanted.first..).map(|(&first, _)| first);
                let before = later.find(|&first| first > wanted.first).map(|first| first - 1);
                let unknown = before.and_then(|most| runs::up_to(wanted, most));
                Arc::new(Strip::new(unknown.unwrap_or(wanted)))
            });
            rest = runs::skip(wanted, piece.steps().len);
            pieces.push(piece);
        }
        pieces
    }

    fn known_start(&self, wanted: Run, n: u64) -> Option<Arc<Strip>> {
        let (_, strip) = self.strips.range(..=wanted.first).next_back()?;
        let start = runs::start_within(wanted, strip.steps()).filter(|_| strip.size <= n)?;
        Some(if start == strip.steps() { strip.clone() } else { Arc::new(strip.part(start)) })
    }

    fn insert(&mut self, strip: Arc<Strip>) {
        let (first, last) = (strip.first, strip.steps().last());
        while let Some((_, old)) = self.strips.range(..=last).next_back()
            && old.steps().last() >= first
        {
            let (old, steps) = (old.clone(), old.steps());
            self.strips.remove(&old.first);
            let above = runs::skip(steps, (last - old.first) / old.stride + 1);
            for kept in [runs::up_to(steps, first - 1), above].into_iter().flatten() {
                self.strips.insert(kept.first, Arc::new(old.part(kept)));
            }
        }
        self.strips.insert(first, strip);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::math::simd::Level;
    use crate::math::survivor::ClimbMethod;

    fn run() -> impl Strategy<Value = Run> {
        (1..60u64, 1..5u64, 1..30u64).prop_map(|(first, stride, len)| Run { first, stride, len })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn known_places_are_true(learnt in prop::collection::vec((run(), 1..50u64), 1..6), wanted in run()) {
            let at = |steps, size| {
                let mut strip = Strip::new(steps);
                strip.climb(size, ClimbMethod::Jump, Level::portable());
                strip
            };
            let mut known = KnownPlaces::default();
            let strips = learnt.iter().map(|&(steps, size)| Arc::new(at(steps, size))).collect();
            known.learn(Facts { strips, ..Facts::default() });
            let pieces = known.strips(wanted, 40);
            prop_assert!(pieces.iter().flat_map(|piece| runs::members(piece.steps())).eq(runs::members(wanted)));
            for piece in pieces {
                prop_assert!(piece.size <= 40);
                prop_assert_eq!(&piece.positions, &at(piece.steps(), piece.size).positions);
            }
        }
    }
}
