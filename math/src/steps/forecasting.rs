//! Taking a tile through a forecast, one block of its steps after another.

use std::collections::VecDeque;

use num_traits::ToPrimitive;

use super::kernel::Collector;
use super::{Shape, Tile};
use crate::forecast::Forecast;
use crate::forecast::cost::{Load, block_len};
use crate::runs::{self, Run};
use crate::simd::Level;

/// Each step is looked at once for each target, which is slower than the sweep where they are many.
const MOST_TARGETS: f64 = 1024.0;

/// The time by the forecast's own costs, unless the tile is outside its range.
pub(super) fn seconds(level: Level, shape: &Shape) -> Option<f64> {
    let Shape { lanes, runs, largest_step: step, stride, top, targets, share, .. } = *shape;
    let load = Load { step, stride, len: (lanes / runs).max(1.0), top: top as f64, targets, share };
    (load.is_in_range() && targets <= MOST_TARGETS).then(|| runs * load.seconds(level))
}

/// A tile for which [`seconds`] has a time.
pub(super) struct Forecasting {
    /// The steps that have not set out, and the lane of the first.
    waiting: VecDeque<Run>,
    next_lane: usize,
    /// The block in hand, and its first lane.
    block: Option<(Forecast, usize)>,
}

impl Forecasting {
    pub fn new(tile: &Tile) -> Self {
        let runs = tile.steps.iter().filter(|run| run.len > 0).map(|run| Run {
            first: run.first.to_u64().expect("the steps are in the forecast's range"),
            stride: run.stride.to_u64().unwrap_or(1),
            len: run.len as u64,
        });
        Self { waiting: runs.collect(), next_lane: 0, block: None }
    }

    /// Works for a few milliseconds, and says about how long. `None` once all is done.
    pub fn advance(&mut self, level: Level, tile: &Tile, found: &mut Collector) -> Option<f64> {
        if self.block.as_ref().is_none_or(|(block, _)| block.is_finished()) {
            let run = self.waiting.pop_front()?;
            let best = block_len(run.first as f64, run.stride as f64);
            let len = run.len.div_ceil(((run.len + best / 2) / best).max(1));
            if let Some(rest) = runs::skip(run, len) {
                self.waiting.push_front(rest);
            }
            let targets = &tile.wanted.targets;
            let asked = std::iter::repeat(0..targets.len() as u32);
            let block = Forecast::new(level, Run { len, ..run }, targets, asked);
            self.block = Some((block, self.next_lane));
            self.next_lane += len as usize;
        }
        let (block, first_lane) = self.block.as_mut()?;
        Some(block.advance(&mut |target, lane, x| {
            found.scan(target, *first_lane + lane, [x].into_iter());
        }))
    }
}
