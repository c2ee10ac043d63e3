//! When a rule comes back to the same counts as its step `p` grows.
//!
//! This is the only ground on which a search under a rule says that there is no step.

use num_bigint::BigUint;
use num_integer::Integer;

use crate::circle::Variant;

/// From the step `from` on, `p` and `p + len` send the same people out, or fail on the same turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Period {
    pub from: BigUint,
    pub len: u64,
}

impl Period {
    /// One that holds from the first step.
    pub fn of(len: u64) -> Self {
        Self { from: 1u8.into(), len }
    }

    /// The period of two counts together; `None` if no search could run through it.
    pub fn and(self, other: Self) -> Option<Self> {
        Some(Self { len: checked_lcm(self.len, other.len)?, from: self.from.max(other.from) })
    }

    /// Under lives or in a line, where `counted` people are in when the first count begins.
    pub fn of_variant(variant: &Variant, counted: u64) -> Option<Self> {
        let with_lap = |len, left| checked_lcm(len, variant.lap(left).try_into().ok()?);
        (2..=counted).try_fold(1, with_lap).map(Self::of)
    }
}

pub fn checked_lcm(a: u64, b: u64) -> Option<u64> {
    a.checked_mul(b / a.gcd(&b))
}
