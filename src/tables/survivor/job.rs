//! What stays the same through a survivor table: its cells, its method and its costs.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::One;

use super::buffers::Buffers;
use super::shards;
use super::ways::{Approach, Ways};
use crate::Result;
use crate::engine::Request;
use crate::engine::range::{Numbers, Run};
use crate::math::circle::Rule;
use crate::math::runs;
use crate::math::simd::Level;
use crate::math::survivor::ClimbMethod;
use crate::tables::Counting;
use crate::tables::grid::Grid;

/// The answers of a band take 8 bytes a cell, and three or four bands are held at once.
const CELLS_A_THREAD: u64 = 1 << 16;
const MOST_CELLS: u64 = 1 << 20;

pub(super) struct Plan {
    pub grid: Grid,
    pub method: ClimbMethod,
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
        let ways = Arc::new(Ways::new(&sizes, &counting, request.algorithm)?);
        let Ways { method, approach, .. } = *ways;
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

    /// The most cells in a band.
    pub fn most_cells(&self) -> u64 {
        most_cells(self.threads)
    }
}

fn most_cells(threads: usize) -> u64 {
    (CELLS_A_THREAD * threads as u64).min(MOST_CELLS)
}
