//! Cells whose `n` and `p` are words. Each step climbs once through all the `n` that need it.

use std::sync::Arc;

use super::job::Job;
use crate::engine::range::Run;
use crate::math::runs::{self, width};
use crate::math::survivor::kernel::MOST_LANES;
use crate::math::survivor::known::{Facts, KnownPlaces};
use crate::math::survivor::reach;
use crate::math::survivor::strip::{self, Strip};

/// A row of lanes has a fixed cost of about 60 lanes.
pub(super) const NARROWEST_LANES: u64 = 128;

/// Storing one answer.
const CELL_SECONDS: f64 = 1.5e-9;

/// Evenly spaced steps, and the cells that are wanted of them.
pub(super) struct Tile {
    steps: Run,
    /// Together they hold the steps, in circles no larger than the first that is wanted.
    starts: Vec<Arc<Strip>>,
    /// Sizes and steps, by ascending size.
    wanted: Vec<(Run, Run)>,
    cells: usize,
    positions: Vec<u64>,
    end: Option<Arc<Strip>>,
}

impl Tile {
    pub fn steps(&self) -> Run {
        self.steps
    }

    /// Asks for these cells, after all that were asked for before. Gives their place in the answers.
    pub fn want(&mut self, sizes: Run, steps: Run) -> usize {
        self.wanted.push((sizes, steps));
        let cells = self.cells + (sizes.len * steps.len) as usize;
        std::mem::replace(&mut self.cells, cells)
    }

    /// Once all its cells are asked for.
    pub fn start_from(&mut self, known: &KnownPlaces) {
        self.starts = known.strips(self.steps, self.first_size());
    }

    /// The answers, from 0 and before any rotation.
    pub fn positions(&self) -> &[u64] {
        &self.positions
    }

    pub fn first_size(&self) -> u64 {
        self.wanted[0].0.first
    }

    /// The time to reach the first size that is wanted.
    pub fn approach_seconds(&self, job: &Job) -> f64 {
        let cost = |start: &Strip| {
            strip::seconds(start.steps(), start.size, self.first_size(), job.method)
        };
        self.starts.iter().map(|start| cost(start)).sum()
    }

    /// The time from there to the last, which is not sliced.
    pub fn unsliced_seconds(&self, job: &Job) -> f64 {
        let last = self.wanted[self.wanted.len() - 1].0.last();
        strip::seconds(self.steps, self.first_size(), last, job.method)
            + CELL_SECONDS * self.cells as f64
    }

    /// Works for about `seconds`, less what it used. True once every cell has its answer.
    pub fn advance(&mut self, job: &Job, seconds: &mut f64) -> bool {
        let n = self.first_size();
        for start in &mut self.starts {
            while start.size < n {
                if *seconds <= 0.0 {
                    return false;
                }
                let cost = |to| strip::seconds(start.steps(), start.size, to, job.method);
                let to = reach(start.size, n, seconds, cost);
                Arc::make_mut(start).climb(to, job.method, job.level);
            }
        }
        let positions = self.starts.iter().flat_map(|start| &start.positions).copied().collect();
        let mut strip =
            Strip { first: self.steps.first, stride: self.steps.stride, size: n, positions };
        self.positions = job.buffers.take(self.cells);
        for &(sizes, steps) in &self.wanted {
            strip.climb_through(sizes, steps, job.method, job.level, &mut self.positions);
        }
        self.end = Some(Arc::new(strip));
        *seconds -= self.unsliced_seconds(job);
        true
    }

    pub fn into_positions(self) -> Vec<u64> {
        self.positions
    }

    pub fn starts(&self) -> Facts {
        Facts { strips: self.starts.clone(), ..Facts::default() }
    }

    pub fn end(&self) -> Facts {
        Facts { strips: self.end.iter().cloned().collect(), ..Facts::default() }
    }
}

/// Tiles for `columns`, narrow enough that each thread has some.
pub(super) fn cut(job: &Job, columns: &[Run], first_size: u64) -> Vec<Tile> {
    let share = width(columns).div_ceil(job.threads as u64);
    let mut tiles = Vec::new();
    for &run in columns {
        let in_lanes = first_size <= strip::lanes_until(run, job.method);
        let widest = if in_lanes { share.max(NARROWEST_LANES) } else { share.div_ceil(2) };
        let len = run.len.div_ceil(run.len.div_ceil(widest.min(MOST_LANES as u64)));
        let mut rest = Some(run);
        while let Some(run) = rest {
            let steps = Run { len: len.min(run.len), ..run };
            let (starts, wanted, positions) = Default::default();
            tiles.push(Tile { steps, starts, wanted, cells: 0, positions, end: None });
            rest = runs::skip(run, len);
        }
    }
    tiles
}
