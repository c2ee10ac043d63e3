//! A running total over a long list, estimated from a few samples.

use num_bigint::BigUint;
use num_traits::Zero;

use crate::limits::rough;

/// Far past any job that can finish, and small enough that products stay finite.
const LARGEST: f64 = 1e70;

/// The total of the weights before each of a few indices. It is linear in between.
pub(crate) struct Profile(Vec<(BigUint, f64)>);

impl Profile {
    /// Samples `weight` about `samples` times, and at every index of a list no longer than that.
    pub fn new(len: &BigUint, samples: u32, weight: impl Fn(&BigUint) -> f64) -> Self {
        Self::of_stretches(len, samples, |middle, width| {
            // Rounding hides the last bits, in which the `ln` of the first releases differs from libm's.
            let weight = weight(middle).min(LARGEST * LARGEST * LARGEST);
            f64::from_bits(weight.to_bits() >> 40 << 40) * width.min(LARGEST)
        })
    }

    /// The same with nothing rounded or capped, for estimates. Its totals may be infinite.
    pub fn unbounded(len: &BigUint, samples: u32, weight: impl Fn(&BigUint) -> f64) -> Self {
        // `max` makes 0 of 0 times infinity.
        Self::of_stretches(len, samples, |middle, width| (weight(middle) * width).max(0.0))
    }

    /// `total` is given the middle index of a stretch, and its width.
    fn of_stretches(len: &BigUint, samples: u32, total: impl Fn(&BigUint, f64) -> f64) -> Self {
        // Costs change fastest at the start.
        let early = (1..=4).rev().map(|halvings| (len / samples) >> halvings);
        let mut knots = vec![(BigUint::ZERO, 0.0)];
        for end in early.chain((1..=samples).map(|step| len * step / samples)) {
            let (start, before) = &knots[knots.len() - 1];
            if end > *start {
                let total = before + total(&((start + &end) >> 1), rough(&(&end - start)));
                knots.push((end, total));
            }
        }
        Self(knots)
    }

    pub fn total(&self) -> f64 {
        self.0[self.0.len() - 1].1
    }

    /// The total before `index`, and `share` of the weight there.
    pub fn before(&self, index: &BigUint, share: f64) -> f64 {
        let after = self.0.partition_point(|(start, _)| start <= index);
        let Some((end, through)) = self.0.get(after) else { return self.total() };
        let (start, before) = &self.0[after - 1];
        let part = (rough(&(index - start)) + share) / rough(&(end - start));
        before + ((through - before) * part.min(1.0)).max(0.0)
    }

    /// The index and share at which the total reaches `fraction` of the whole.
    pub fn locate(&self, fraction: f64) -> (BigUint, f64) {
        let amount = fraction * self.total();
        let after = self.0.partition_point(|&(_, before)| before <= amount);
        let (start, before) = &self.0[after - 1];
        let Some((end, through)) = self.0.get(after).filter(|_| !self.total().is_zero()) else {
            return (start.clone(), 0.0);
        };
        let one = 1u64 << 52;
        let offset = (end - start) * ((amount - before) / (through - before) * one as f64) as u64;
        (start + &offset / one, rough(&(offset % one)) / one as f64)
    }
}
