//! What stays the same through a survivor table: its cells, its method and its costs.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::One;

use super::buffers::Buffers;
use super::shards;
use super::ways::{Approach, Ways, choose};
use crate::engine::Request;
use crate::engine::range::{Numbers, Run};
use crate::math::circle::Rule;
use crate::math::runs;
use crate::math::simd::Level;
use crate::math::survivor::Method;
use crate::tables::Counting;
use crate::tables::grid::Grid;
use crate::{Error, Result};

/// The answers of a band take 8 bytes a cell, and three or four bands are held at once.
const CELLS_A_THREAD: u64 = 1 << 16;
const MOST_CELLS: u64 = 1 << 20;

/// Formatting a row of words.
pub(super) const ROW_SECONDS: f64 = 25e-9;

pub(super) struct Plan {
    pub grid: Grid,
    pub method: Method,
    pub approach: Approach,
    pub level: Level,
    pub threads: usize,
    /// The rule for `p = 1`, if there is a `p`. It holds the start, or seat 1 if that depends on `n`.
    pub rule: Rule,
    /// The steps of every row, if they are the same few words.
    pub row: Option<Vec<Run>>,
    pub ways: Arc<Ways>,
    pub buffers: Buffers,
}

impl Plan {
    pub fn new(sizes: Numbers, counting: Counting, request: &Request) -> Result<Self> {
        let counting = counting.for_choice(request.algorithm, &sizes);
        let (method, approach) = choose(request.algorithm, counting.support()?)?;
        let ways = Arc::new(Ways::new(&sizes, &counting, method, approach)?);
        let (weight, own) = (shards::weight(&sizes, &counting)?, ways.clone());
        let rule = counting.family.rule(&BigUint::one())?.with_start(counting.start.shared())?;
        let grid = Grid::with_shard_weight(sizes, counting, request.shard, weight, move |cell| {
            own.seconds(cell)
        })?;
        let (level, threads) = (request.level, request.threads.max(1));
        let buffers = Buffers::new(2 * most_cells(threads) as usize);
        let mut job =
            Self { grid, method, approach, level, threads, rule, row: None, ways, buffers };
        job.row = job.fixed_row();
        job.ensure_taken()?;
        Ok(job)
    }

    fn fixed_row(&self) -> Option<Vec<Run>> {
        let steps = self.grid.fixed_steps()?;
        if !self.grid.counting().has_p() {
            return self.rule.steady_word().map(|p| vec![runs::single(p)]);
        }
        let steps = (self.ways.is_step_p() && steps.fits_words()).then(|| steps.words())?;
        (steps.len() <= self.most_cells()).then(|| steps.runs_from(0).collect())
    }

    fn ensure_taken(&self) -> Result<()> {
        let steps_are_words = self.grid.counting().support()?.steady_count
            && self.grid.fixed_steps().and_then(Numbers::last).is_none_or(|p| p.bits() <= 64);
        let is_two = |row: &[Run]| matches!(row, [Run { first: 2, len: 1, .. }]);
        let refusal = match self.method {
            Method::Binary if !self.row.as_deref().is_some_and(is_two) => {
                "binary is for -p 2 alone"
            }
            Method::Leap if !self.ways.can_leap() => {
                "leap needs one step p, or counts that rise evenly"
            }
            Method::Ceiling if !steps_are_words => "ceiling needs one step p, below 2^64",
            _ => return Ok(()),
        };
        Err(Error::bad_input(format!("--algorithm {refusal}; jump and recurrence take this rule")))
    }

    /// The most cells in a band.
    pub fn most_cells(&self) -> u64 {
        most_cells(self.threads)
    }
}

fn most_cells(threads: usize) -> u64 {
    (CELLS_A_THREAD * threads as u64).min(MOST_CELLS)
}
