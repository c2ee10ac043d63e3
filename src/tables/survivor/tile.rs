//! Many survivors whose `n` and `p` are words. Each step climbs once through all the `n` that need it.

use std::sync::Arc;

use super::known::{Facts, KnownPlaces};
use crate::math::runs::Run;
use crate::math::simd::Level;
use crate::math::survivor::strip::{self, Strip};
use crate::math::survivor::{ClimbMethod, reach};

/// Storing one answer.
const CELL_SECONDS: f64 = 1.5e-9;

/// Evenly spaced steps, and the cells that are wanted of them.
pub struct SurvivorTile {
    steps: Run,
    method: ClimbMethod,
    /// Together they hold the steps, in circles no larger than the first that is wanted.
    starts: Vec<Arc<Strip>>,
    /// Sizes and steps, by ascending size.
    wanted: Vec<(Run, Run)>,
    cells: usize,
    positions: Vec<u64>,
    end: Option<Arc<Strip>>,
}

impl SurvivorTile {
    pub fn new(steps: Run, method: ClimbMethod) -> Self {
        let (starts, wanted, positions) = Default::default();
        Self { steps, method, starts, wanted, cells: 0, positions, end: None }
    }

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
    pub fn approach_seconds(&self) -> f64 {
        let cost = |start: &Strip| {
            strip::seconds(start.steps(), start.size, self.first_size(), self.method)
        };
        self.starts.iter().map(|start| cost(start)).sum()
    }

    /// The time from there to the last, which is not sliced.
    pub fn unsliced_seconds(&self) -> f64 {
        let last = self.wanted[self.wanted.len() - 1].0.last();
        strip::seconds(self.steps, self.first_size(), last, self.method)
            + CELL_SECONDS * self.cells as f64
    }

    /// Works for about `seconds`, less what it used. True once every cell has its answer.
    /// `buffer` gives an empty vector with room for so many answers.
    pub fn advance(
        &mut self,
        level: Level,
        buffer: impl FnOnce(usize) -> Vec<u64>,
        seconds: &mut f64,
    ) -> bool {
        let n = self.first_size();
        for start in &mut self.starts {
            while start.size < n {
                if *seconds <= 0.0 {
                    return false;
                }
                let cost = |to| strip::seconds(start.steps(), start.size, to, self.method);
                let to = reach(start.size, n, seconds, cost);
                Arc::make_mut(start).climb(to, self.method, level);
            }
        }
        let positions = self.starts.iter().flat_map(|start| &start.positions).copied().collect();
        let mut strip =
            Strip { first: self.steps.first, stride: self.steps.stride, size: n, positions };
        self.positions = buffer(self.cells);
        for &(sizes, steps) in &self.wanted {
            strip.climb_through(sizes, steps, self.method, level, &mut self.positions);
        }
        self.end = Some(Arc::new(strip));
        *seconds -= self.unsliced_seconds();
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
