//! What every way of searching a span has in common: units of work, and what they report.

use std::sync::Arc;

use num_integer::Integer;

use super::ring::Ring;
use super::turns::Span;
use crate::{BigUint, Result};

/// The children that a tree tries before it reports: 10 to 20 ms.
pub(super) const SLICE: usize = 1 << 21;

/// The search of one span, as units that can run in any order.
pub(super) trait SpanPlan: Send + Sync {
    /// The number of units, then two numbers that tell this division of the work from others.
    fn layout(&self) -> [u64; 3];
    fn unit(self: Arc<Self>, unit: u64) -> Box<dyn Unit>;
}

pub(super) trait Unit: Send {
    /// Goes on for some milliseconds, looking only at `t` below `limit`.
    fn advance(&mut self, limit: &BigUint) -> Result<Report>;
}

pub(super) struct Report {
    /// Values of `t`, in any order.
    pub found: Vec<BigUint>,
    /// Steps beyond the span might still succeed.
    pub is_partial: bool,
    pub is_done: bool,
}

/// Whether a span is shorter than the period after which the turns of `ring` repeat.
pub(super) fn is_partial(ring: &Ring, span: &Span) -> bool {
    let mut period = BigUint::from(1u8);
    (ring.kept + 1..=ring.size).any(|size| {
        period = period.lcm(&span.period(size).into());
        period > span.len
    })
}
