//! Many sizes of small circle in one task, which are planned without looking at each.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::route::{Route, RouteCost};
use super::short::Listed;
use super::writer::Writer;
use super::{Cell, Departures, TASK_SECONDS};
use crate::Result;
use crate::engine::range::Run;
use crate::tables::grid::Cursor;

/// With more steps than this, planning each size costs less than its circles do.
const MOST_STEPS: u64 = 32;

/// Shorter runs, as where strides interleave, are better gathered size by size into one task.
const FEWEST_SIZES: u64 = 8;

/// Listing the keys of one size.
const SECONDS_A_SIZE: f64 = 5e-7;

/// Up to this size, a circle that costs far more than its neighbours still fits in a task.
const HARMLESS_SIZE: u64 = 1 << 16;

/// Every step for each of these sizes, all by one route.
pub(super) struct SmallRows {
    sizes: Run,
    route: Route,
}

impl Departures {
    /// Moves `cursor` past a task's worth of whole rows, if the first and the last cost alike.
    pub(super) fn take_rows(&self, cursor: &mut Cursor) -> Option<SmallRows> {
        let steps = self.grid.fixed_steps().filter(|_| !self.router.lists_remaining)?;
        let width = steps.len()?.to_u64().filter(|&len| len <= MOST_STEPS)? as f64;
        let greatest = steps.last()?;
        let estimated = |n: u64| {
            let cell = Cell { n: n.into(), p: greatest.clone() };
            let cost = self.cost(&cell).ok().filter(|cost| self.is_foreseeable(n, cost))?;
            Some((cost, width * Self::load(&cell, &cost) + SECONDS_A_SIZE / TASK_SECONDS))
        };
        let first = self.grid.peek(cursor)?.n.to_u64()?;
        let (cost, load) = estimated(first)?;
        let mut most = (1.0 / load) as u64;
        while most >= FEWEST_SIZES {
            let mut after = cursor.clone();
            let run =
                self.grid.next_rows(&mut after, most).filter(|run| run.len >= FEWEST_SIZES)?;
            let last = &run.first + &run.stride * (run.len - 1);
            if let Some((last, last_load)) = last.to_u64().and_then(estimated)
                && (last.route, last.rows > 0.0) == (cost.route, cost.rows > 0.0)
                && last_load <= 2.0 * load
            {
                let sizes = Run { first, stride: run.stride.to_u64()?, len: run.len };
                *cursor = after;
                return Some(SmallRows { sizes, route: cost.route });
            }
            most = run.len / 2;
        }
        None
    }

    /// Whether the sizes near `n` can be trusted to take this route, and to be small jobs too.
    fn is_foreseeable(&self, n: u64, cost: &RouteCost) -> bool {
        let selection = &self.router.selection;
        if !selection.spec().uses_n() {
            return true;
        }
        let has_few_traced =
            !selection.may_change_abruptly() && !matches!(cost.route, Route::Simulate(_));
        (cost.rows > 0.0 || self.router.has_a_choice()) && (n <= HARMLESS_SIZE || has_few_traced)
    }

    pub(super) fn run_rows(&self, rows: &SmallRows, writer: &mut Writer) -> Result<()> {
        let SmallRows { sizes, route } = *rows;
        let (counting, mut circles) = (self.grid.counting(), Vec::new());
        for p in self.grid.steps_at(&sizes.first.into())?.iter() {
            let start = counting.fixed_start().cloned().unwrap_or_default();
            circles
                .push((counting.family.rule(&p)?.with_start(start)?, Cell { n: BigUint::ZERO, p }));
        }
        for n in (0..sizes.len).map(|index| sizes.first + index * sizes.stride) {
            let wanted = self.router.selection.word_keys(n)?;
            if wanted.is_empty() {
                continue;
            }
            let keys = Listed::in_words(n, wanted);
            for (rule, cell) in &mut circles {
                cell.n = n.into();
                if counting.fixed_start().is_none() {
                    *rule = self.grid.rule(cell)?;
                }
                self.answer(cell, rule, route, &keys, writer)?;
            }
        }
        Ok(())
    }
}
