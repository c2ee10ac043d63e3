//! A grid's cost: in all, and so far.

use std::borrow::Cow;

use num_bigint::BigUint;

use super::{Cell, Cursor, Grid, long_steps_from};
use crate::engine::range::Numbers;
use crate::engine::{Estimate, Request};
use crate::limits::rough;
use crate::stored::shards::profile::Profile;

const SIZE_SAMPLES: u32 = 128;
const STEP_SAMPLES: u32 = 24;

impl Grid {
    /// For a table with a row for each cell, where a thread needs `bytes` for one.
    pub fn estimate(
        &self,
        method: &str,
        request: &Request,
        bytes: impl Fn(&Cell) -> f64,
    ) -> Estimate {
        let first = self.first.as_ref().filter(|&cell| self.is_before_end(cell));
        let n = self.sizes.last().filter(|_| !request.may_end_early);
        let n = n.or_else(|| self.sizes.first()).unwrap_or_default();
        let rows = self.cells();
        let threads = (request.threads as f64).min(rows.unwrap_or(f64::MAX)).max(1.0);
        Estimate {
            method: method.to_owned(),
            rows,
            seconds: self.seconds(),
            first_row_seconds: first.map_or(0.0, &self.cost),
            bytes: first.map_or(0.0, |first| threads * bytes(&Cell { n, p: first.p.clone() })),
            is_median: false,
        }
    }

    /// The rough time for this shard, if it has an end.
    pub fn seconds(&self) -> Option<f64> {
        Some(self.weight_before(&self.sizes, self.costs.as_ref()?, &*self.cost, self.end.as_ref()))
    }

    /// The part of [`Self::seconds`] before `at`. With no end, it only grows roughly with time.
    pub fn seconds_before(&self, at: &Cursor) -> f64 {
        match (&self.costs, &at.next) {
            (Some(costs), next) => {
                self.weight_before(&self.sizes, costs, &*self.cost, next.as_ref())
            }
            (None, Some(cell)) => self.cells_before(cell) * (self.cost)(cell),
            (None, None) => 0.0,
        }
    }

    /// About how many cells of the whole job come before `cell`.
    pub fn cells_before(&self, cell: &Cell) -> f64 {
        let Ok(steps) = self.steps_at(&cell.n) else { return 0.0 };
        let width = steps.len().map_or(0.0, |len| rough(&len));
        rough(&self.sizes.count_below(&cell.n)) * width + rough(&steps.count_below(&cell.p))
    }

    /// About how many cells this shard has, if it has an end.
    pub fn cells(&self) -> Option<f64> {
        self.sum_from(&BigUint::ZERO, |_| 1.0).map(f64::round)
    }

    /// About the sum of `weight` over this shard, if it has an end. It is 0 where `n` is below `least`.
    pub fn sum_from(&self, least: &BigUint, weight: impl Fn(&Cell) -> f64) -> Option<f64> {
        self.costs.as_ref()?;
        let sizes = self.sizes.at_least(least);
        let weight = |cell: &Cell| if cell.n < *least { 0.0 } else { weight(cell) };
        Some(self.weight_before(
            &sizes,
            &self.estimated(&sizes, &weight)?,
            &weight,
            self.end.as_ref(),
        ))
    }

    /// The running total of `weight` over the rows of `sizes`. Where their steps grow too long to
    /// compute quickly, a row is taken to go on growing as the same power of `n`.
    pub(super) fn estimated(
        &self,
        sizes: &Numbers,
        weight: &dyn Fn(&Cell) -> f64,
    ) -> Option<Profile> {
        let len = sizes.len()?;
        let size = |index: &BigUint| sizes.nth(index).unwrap_or_default();
        let total = |n: &BigUint| self.estimated_row(n, weight).map_or(0.0, |(_, row)| row.total());
        let long = self.counting.p_range().and_then(|steps| long_steps_from(sizes, steps));
        let trend = long.map(|index| {
            let (near, far) = (size(&(&index >> 1u8)), size(&index));
            let known = total(&far);
            let power = (known / total(&near)).ln() / (rough(&far) / rough(&near)).ln();
            (far, known, if power > 0.0 { power.min(4.0) } else { 0.0 })
        });
        Some(Profile::unbounded(&len, SIZE_SAMPLES, |index| match (size(index), &trend) {
            (n, Some((far, known, power))) if n >= *far => {
                known * (rough(&n) / rough(far)).powf(*power)
            }
            (n, _) => total(&n),
        }))
    }

    fn estimated_row(
        &self,
        n: &BigUint,
        weight: &dyn Fn(&Cell) -> f64,
    ) -> Option<(Cow<'_, Numbers>, Profile)> {
        let steps = self.steps_at(n).ok()?;
        let at =
            |index: &BigUint| steps.nth(index).map_or(0.0, |p| weight(&Cell { n: n.clone(), p }));
        let profile = Profile::unbounded(&steps.len()?, STEP_SAMPLES, at);
        Some((steps, profile))
    }

    /// The weight from the start of this shard to `cell`, by a `profile` of `sizes`.
    fn weight_before(
        &self,
        sizes: &Numbers,
        profile: &Profile,
        weight: &dyn Fn(&Cell) -> f64,
        cell: Option<&Cell>,
    ) -> f64 {
        let before = |cell: Option<&Cell>| {
            let Some(Cell { n, p }) = cell else { return profile.total() };
            let row = self.estimated_row(n, weight).filter(|(_, row)| row.total().is_normal());
            let share =
                row.map(|(steps, row)| row.before(&steps.count_below(p), 0.0) / row.total());
            profile.before(&sizes.count_below(n), share.unwrap_or(0.0))
        };
        let through = before(cell);
        if through.is_finite() { (through - before(self.first.as_ref())).max(0.0) } else { through }
    }
}
