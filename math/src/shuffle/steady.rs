//! Rules that count the same number on every turn after the first.

use num_bigint::BigUint;
use num_integer::Integer;

use crate::arithmetic::residue;
use crate::circle::{Count, Rule, Start};

/// Such a rule is the plain count with its step, turned round the circle.
#[derive(Clone, Debug)]
pub struct Steady {
    pub step: BigUint,
    /// The seat that leaves first, before it is taken modulo `n`.
    first_out: BigUint,
}

impl Steady {
    pub fn of(rule: &Rule) -> Option<Self> {
        let (first_count, step): (BigUint, BigUint) = match rule.count() {
            Count::Step(p) => ((*p).into(), (*p).into()),
            Count::BigStep(p) => (p.clone(), p.clone()),
            Count::Varying(counts) => (counts.at_turn(1).into(), counts.steady_count()?.into()),
            Count::Formula(_) | Count::Variant(_) => return None,
        };
        let first_out = match rule.start() {
            Start::At(seat) => seat + first_count - 1u8,
            Start::FirstOut(seat) => seat.clone(),
        };
        Some(Self { step, first_out })
    }

    /// How many seats on from the plain count's everything happens, in a circle of `n`.
    pub fn turned_by(&self, n: u64) -> u64 {
        (residue(&self.first_out, n) + n - residue(&self.step, n)) % n
    }

    /// Whether the order of leaving is an odd permutation.
    ///
    /// Card `m` joins the order for `m - 1` cards with `m - 1` inversions, and the circle then
    /// turns by `p`, which is `p (m - 1)` more swaps. In all that is `(p + 1) n (n - 1) / 2`.
    pub fn is_odd(&self, n: &BigUint) -> bool {
        let is_turn_odd = self.first_out.is_odd() != self.step.is_odd();
        (self.step.is_even() && n.bit(1)) != (is_turn_odd && n.is_even())
    }
}
