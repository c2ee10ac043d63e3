//! The table of departures: who leaves on which turn.
//!
//! Small circles go many to a task. A long one is cut into shares, and can be saved between them.

mod long;
mod question;
mod quick;
mod remaining;
mod route;
mod rows;
mod selection;
mod short;
pub(super) mod spec;
#[cfg(test)]
mod tests;
mod writer;

use super::Counting;
use super::grid::{Cell, Grid, RowFactor};
use crate::engine::Request;
use crate::engine::range::{Numbers, RangeSpec};
use crate::math::simd::Level;
pub(super) use crate::stored::shards::eliminate as shards;
use crate::{Error, Result};
pub(crate) use route::ALGORITHMS;
use route::{RouteCost, Router};
pub(crate) use selection::Selection;

const TASK_SECONDS: f64 = 0.01;

/// How many of a circle's rows make half a megabyte of text, at most.
fn rows_a_task(cell: &Cell) -> f64 {
    let digits = 0.3 * (3 * cell.n.bits() + cell.p.bits()) as f64;
    (5e5 / (digits + 8.0)).max(1.0)
}

pub(crate) struct Departures {
    grid: Grid,
    router: Router,
    level: Level,
    threads: usize,
}

impl Departures {
    pub fn new(
        sizes: Numbers,
        counting: Counting,
        selection: Selection,
        lists_remaining: bool,
        request: &Request,
    ) -> Result<Self> {
        // A selection that is malformed for every n is refused before any output.
        let has_endless_steps = counting.p_range().is_some_and(RangeSpec::is_open);
        for n in sizes.first().into_iter().chain(sizes.last()) {
            if selection.keys(&n)?.is_empty() && has_endless_steps {
                return Err(Error::bad_input(format!(
                    "a circle of {n} has none of these turns or seats, so no step would ever give a row; choose some in 1..{n}"
                )));
            }
        }
        let never_has_a_row = |least| selection.has_one_throughout(&least, None) == Some(false);
        if sizes.is_open() && sizes.first().is_some_and(never_has_a_row) {
            return Err(Error::no_rows(
                "no circle of -n has any of these turns or seats, so no row would ever come; choose some in 1..n",
            ));
        }
        let counting = counting.for_choice(request.algorithm, &sizes);
        let router =
            Router::new(selection, lists_remaining, request.algorithm, counting.support()?)?;
        let (routes, rules) = (router.clone(), counting.clone());
        let seconds =
            move |cell: &Cell| cost(&routes, &rules, cell).map_or(0.0, |cost| cost.seconds);
        let weight = shards::weight(&counting, &router.selection)?;
        let grid = Grid::with_shard_weight(sizes, counting, request.shard, weight, seconds)?;
        if request.shard.is_some() && grid.is_one_cell() {
            return Err(Error::bad_input(
                "--shard: one circle cannot be split, as each turn depends on those before; shard a range of -n or -p, or use --resume",
            ));
        }
        Ok(Self { grid, router, level: request.level, threads: request.threads })
    }

    fn cost(&self, cell: &Cell) -> Result<RouteCost> {
        cost(&self.router, self.grid.counting(), cell)
    }
}

fn cost(router: &Router, counting: &Counting, cell: &Cell) -> Result<RouteCost> {
    router.cost(&cell.n, &counting.rule_at(&cell.n, &cell.p)?, &router.selection.keys(&cell.n)?)
}
