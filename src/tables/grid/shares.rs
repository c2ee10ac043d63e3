//! A grid's cost: in all, so far, and in equal shares.

use std::borrow::Cow;

use num_bigint::BigUint;

use super::profile::Profile;
use super::{Cell, Cursor, Grid};
use crate::engine::Estimate;
use crate::engine::range::Numbers;
use crate::limits::rough;
use crate::{Error, Result};

// FROZEN, like `profile`, `row` and `bound` below: the bounds of users' stored shards depend on them.
const SIZE_SAMPLES: u32 = 128;
const STEP_SAMPLES: u32 = 24;

impl Grid {
    /// For a table with a row for each cell, where a thread needs `bytes` for one.
    pub fn estimate(&self, method: &str, threads: usize, bytes: impl Fn(&Cell) -> f64) -> Estimate {
        let first = self.first.as_ref().filter(|&cell| self.is_before_end(cell));
        let n = self.sizes.last().or_else(|| self.sizes.first()).unwrap_or_default();
        let rows = self.cells();
        let threads = (threads as f64).min(rows.unwrap_or(f64::MAX)).max(1.0);
        Estimate {
            method: method.to_owned(),
            rows,
            seconds: self.seconds(),
            first_row_seconds: first.map_or(0.0, &self.cost),
            bytes: first.map_or(0.0, |first| threads * bytes(&Cell { n, p: first.p.clone() })),
        }
    }

    /// The rough time for this shard, if it has an end.
    pub fn seconds(&self) -> Option<f64> {
        Some(self.weight_before(self.costs.as_ref()?, &*self.cost, self.end.as_ref()))
    }

    /// The part of [`Self::seconds`] before `at`. With no end, it only grows roughly with time.
    pub fn seconds_before(&self, at: &Cursor) -> f64 {
        match (&self.costs, &at.next) {
            (Some(costs), next) => self.weight_before(costs, &*self.cost, next.as_ref()),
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
        self.sum(|_| 1.0).map(f64::round)
    }

    /// About the sum of `weight` over this shard, if it has an end.
    pub fn sum(&self, weight: impl Fn(&Cell) -> f64) -> Option<f64> {
        self.costs.as_ref()?;
        Some(self.weight_before(&self.profile(&weight)?, &weight, self.end.as_ref()))
    }

    pub(super) fn profile(&self, weight: &dyn Fn(&Cell) -> f64) -> Option<Profile> {
        let row_total =
            |index: &BigUint| Some(self.row(&self.sizes.nth(index)?, weight)?.1.total());
        Some(Profile::new(&self.sizes.len()?, SIZE_SAMPLES, |index| {
            row_total(index).unwrap_or(0.0)
        }))
    }

    fn row(
        &self,
        n: &BigUint,
        weight: &dyn Fn(&Cell) -> f64,
    ) -> Option<(Cow<'_, Numbers>, Profile)> {
        let steps = self.steps_at(n).ok()?;
        let at =
            |index: &BigUint| steps.nth(index).map_or(0.0, |p| weight(&Cell { n: n.clone(), p }));
        let profile = Profile::new(&steps.len()?, STEP_SAMPLES, at);
        Some((steps, profile))
    }

    /// The weight from the start of this shard to `cell`.
    fn weight_before(
        &self,
        profile: &Profile,
        weight: &dyn Fn(&Cell) -> f64,
        cell: Option<&Cell>,
    ) -> f64 {
        let before = |cell: Option<&Cell>| {
            let Some(Cell { n, p }) = cell else { return profile.total() };
            let row = self.row(n, weight).filter(|(_, row)| row.total() > 0.0);
            let share =
                row.map(|(steps, row)| row.before(&steps.count_below(p), 0.0) / row.total());
            profile.before(&self.sizes.count_below(n), share.unwrap_or(0.0))
        };
        (before(cell) - before(self.first.as_ref())).max(0.0)
    }

    /// The first cell of shard `index`.
    pub(super) fn bound(
        &self,
        weight: &dyn Fn(&Cell) -> f64,
        index: u64,
        count: u64,
    ) -> Result<Option<Cell>> {
        let Some(weights) = self.costs.as_ref().and_then(|_| self.profile(weight)) else {
            return Err(Error::bad_input(
                "--shard: a job with no end cannot be split; give every range an end",
            ));
        };
        if index == 0 {
            return Ok(self.first.clone());
        }
        let (row, share) = weights.locate(index as f64 / count as f64);
        let Some(n) = self.sizes.nth(&row).filter(|_| index < count) else { return Ok(None) };
        self.steps_at(&n)?;
        let Some((steps, profile)) = self.row(&n, weight) else { return Ok(None) };
        let (column, share) = profile.locate(share);
        let p = steps.nth(&(column + u8::from(share > 0.5)));
        Ok(p.map(|p| Cell { n: n.clone(), p }).or_else(|| self.cell_after_row(&n)))
    }
}
