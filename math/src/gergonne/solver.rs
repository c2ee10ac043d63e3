//! The trick in both directions by a chosen method, and what that costs.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Trick;
use crate::Result;
use crate::limits::rough;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TrickMethod {
    Naive,
    Follow,
    Digits,
}

/// The lists of ranks that surely reach each position.
type Crib = BTreeMap<BigUint, Vec<Vec<u64>>>;

pub struct Solver {
    trick: Trick,
    method: TrickMethod,
    dealt_crib: OnceLock<Result<Crib>>,
}

/// The rough cost of listing ranks with their positions.
pub struct Cost {
    /// The time before the first list.
    pub set_up_seconds: f64,
    pub row_seconds: f64,
    pub shared_bytes: f64,
    pub thread_bytes: f64,
}

impl Solver {
    pub fn new(trick: Trick, method: TrickMethod) -> Self {
        Self { trick, method, dealt_crib: OnceLock::new() }
    }

    pub fn trick(&self) -> &Trick {
        &self.trick
    }

    /// [`Self::position`], where the method and the trick allow it in machine words.
    #[inline]
    pub fn word_position(&self, ranks: &[u64]) -> Option<(u64, u64)> {
        (self.method == TrickMethod::Digits).then(|| self.trick.word_position(ranks))?
    }

    pub fn position(&self, ranks: &[u64]) -> Result<RangeInclusive<BigUint>> {
        match self.method {
            TrickMethod::Naive => self.trick.naive_position(ranks),
            TrickMethod::Follow => self.trick.followed_position(ranks),
            TrickMethod::Digits => self.trick.position(ranks),
        }
    }

    /// The lists that reach `position`, by their index.
    pub fn ranks_for(
        &self,
        position: &BigUint,
    ) -> Result<impl Fn(&BigUint) -> Option<Vec<u64>> + '_> {
        let (mut solved, mut dealt) = (None, None);
        match self.method {
            TrickMethod::Digits => solved = Some(self.trick.ranks_for(position)?),
            TrickMethod::Follow => solved = Some(self.trick.bisected_ranks_for(position)?),
            TrickMethod::Naive => {
                let crib = self.dealt_crib.get_or_init(|| deal_crib(&self.trick));
                dealt = crib.as_ref().map_err(Clone::clone)?.get(position);
            }
        }
        Ok(move |index: &BigUint| match &solved {
            Some(lists) => lists.get(index),
            None => dealt?.get(index.to_usize()?).cloned(),
        })
    }

    /// The cost of [`Self::position`].
    pub fn position_cost(&self) -> Cost {
        let (rounds, limbs) = (self.trick.rounds() as f64, self.limbs());
        let dealing =
            if self.method == TrickMethod::Naive { self.trick.dealing_bytes() } else { 0.0 };
        let row_seconds = match self.method {
            TrickMethod::Naive => rounds * (2e-7 + 3e-9 * dealing),
            TrickMethod::Follow => rounds * (2e-7 + 5e-8 * (self.trick.cards().bits() / 64) as f64),
            TrickMethod::Digits => 5e-8 + 1.5e-8 * rounds + 2e-7 * limbs * limbs.sqrt(),
        };
        let thread_bytes = dealing + self.list_bytes();
        Cost { set_up_seconds: 0.0, row_seconds, shared_bytes: 0.0, thread_bytes }
    }

    /// The cost of [`Self::ranks_for`].
    pub fn ranks_cost(&self) -> Cost {
        let (one, lists) = (self.position_cost(), self.trick.all_ranks().total());
        let most = self.trick.most_lists();
        let probes = most.bits() as f64 * (1e-7 + 1e-8 * self.limbs());
        match self.method {
            TrickMethod::Naive => Cost {
                set_up_seconds: one.row_seconds * rough(&lists),
                row_seconds: 3e-7 + 1e-8 * self.trick.rounds() as f64,
                shared_bytes: self.list_bytes() * rough(&lists),
                ..one
            },
            TrickMethod::Follow => {
                let set_up_seconds = one.row_seconds * (2.0 * lists.bits() as f64);
                let row_seconds = set_up_seconds / rough(&most).max(1.0) + probes;
                Cost { set_up_seconds, row_seconds, ..one }
            }
            TrickMethod::Digits => Cost { row_seconds: 3e-7 + one.row_seconds + probes, ..one },
        }
    }

    fn list_bytes(&self) -> f64 {
        64.0 + 24.0 * self.trick.rounds() as f64
    }

    fn limbs(&self) -> f64 {
        (self.trick.rounds() as f64 * (self.trick.piles() as f64).log2() / 64.0).floor()
    }
}

fn deal_crib(trick: &Trick) -> Result<Crib> {
    let mut crib = Crib::new();
    for ranks in trick.all_ranks() {
        let (first, last) = trick.naive_position(&ranks)?.into_inner();
        if first == last {
            crib.entry(first).or_default().push(ranks);
        }
    }
    Ok(crib)
}
