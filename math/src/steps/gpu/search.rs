//! The hits of some steps, in as many batches as they need.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Goals;
use super::batch::{BatchResult, DeviceBatch};
use super::block::DeviceLanes;
use crate::Result;
use crate::simd::Level;
use crate::steps::kernel::{Hit, LaneRun};

/// A search that can be paused. The device goes on with what it was sent in the meantime.
pub struct DeviceSearch {
    goals: Arc<Goals>,
    /// For the samples.
    level: Level,
    may_leap: bool,
    batch: Option<DeviceBatch>,
    /// The blocks of the batches to come. The next is last.
    waiting: Vec<Vec<DeviceLanes>>,
    hits: Vec<Hit>,
    /// The hits that a batch has room for.
    pub(super) capacity: usize,
    /// The row in which every lane is at position 0. Tests skip ahead to the widest rows.
    pub(super) first_row: u64,
    pub(super) overflows: u32,
}

impl DeviceSearch {
    /// The lanes are `runs`, end to end, and there is at least one.
    pub fn new(goals: Arc<Goals>, runs: &[LaneRun], level: Level, may_leap: bool) -> Result<Self> {
        Ok(Self {
            capacity: goals.room_for_hits(runs.iter().map(|run| run.len).sum()),
            waiting: vec![DeviceLanes::cut(runs)?],
            goals,
            level,
            may_leap,
            batch: None,
            hits: Vec::new(),
            first_row: 0,
            overflows: 0,
        })
    }

    /// Goes on for about `time`. At the end, gives the hits on open cases, in no order.
    pub fn advance(&mut self, time: Duration) -> Result<Option<Vec<Hit>>> {
        let (goals, deadline) = (Arc::clone(&self.goals), Instant::now() + time);
        goals.gpu.guard(|| {
            while let Some(mut batch) = self.next_batch()? {
                match batch.advance(&goals, deadline)? {
                    Some(BatchResult::Hits(hits)) => self.hits.extend(hits),
                    Some(BatchResult::Overflow) => self.split(&batch.blocks)?,
                    None => {
                        self.batch = Some(batch);
                        return Ok(None);
                    }
                }
            }
            Ok(Some(std::mem::take(&mut self.hits)))
        })
    }

    fn next_batch(&mut self) -> Result<Option<DeviceBatch>> {
        if self.batch.is_some() {
            return Ok(self.batch.take());
        }
        let start = |blocks| {
            DeviceBatch::new(
                blocks,
                &self.goals,
                self.level,
                self.first_row,
                self.capacity,
                self.may_leap,
            )
        };
        self.waiting.pop().map(start).transpose()
    }

    /// A lane meets each target at most once, so with room for that many the splitting ends.
    fn split(&mut self, blocks: &[DeviceLanes]) -> Result<()> {
        let had_room = self.capacity >= self.goals.targets.len();
        self.capacity = self.capacity.max(self.goals.targets.len());
        self.overflows += 1;
        match DeviceLanes::halves(blocks) {
            Some([first, second]) => self.waiting.extend([second, first]),
            None if had_room => return Err(self.goals.gpu.fail("it found more hits than exist")),
            None => self.waiting.push(blocks.to_vec()),
        }
        Ok(())
    }
}
