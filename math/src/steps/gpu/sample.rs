//! The lanes of a batch that the processor follows too.

use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use super::block::DeviceLanes;
use super::{BLOCK_LANES, Goals, Gpu};
use crate::simd::Level;
use crate::steps::kernel::{Collector, Hit, sweep};
use crate::{Error, Result};

/// One block of the processor's sweep at 32 bits. A row of it takes some nanoseconds, which is less
/// than a row takes a GPU however few its lanes, so the processor keeps up while it waits.
const SAMPLE_LANES: usize = 64;

/// A row's map `x -> (x + p) mod row` is one to one, so a wrong cell anywhere in a lane stays wrong.
/// The last positions thus vouch for every cell of these lanes, whether or not they have hits.
pub(super) struct Sample {
    /// Where its lanes lie in the shader's `positions`.
    pub slots: Range<usize>,
    block: DeviceLanes,
    level: Level,
    row: u64,
    positions: Vec<u64>,
    collector: Collector,
}

impl Sample {
    /// Some lanes of `blocks`, picked afresh each time, at position 0 in `row`.
    pub fn new(blocks: &[DeviceLanes], goals: &Goals, level: Level, row: u64) -> Self {
        let random = RandomState::new().hash_one(());
        let index = random as u32 as usize % blocks.len();
        let lanes = blocks[index].steps.len;
        let len = lanes.min(SAMPLE_LANES);
        // The first and last lanes of a block get their turn as often as the others.
        let from = ((random >> 32) as usize % lanes / len * len).min(lanes - len);
        let slot = index * BLOCK_LANES + from;
        Self {
            slots: slot..slot + len,
            block: blocks[index].part(from, len),
            level,
            row,
            positions: vec![0; len],
            collector: Collector {
                open: goals.open.clone(),
                first_only: goals.first_only,
                hits: Vec::new(),
            },
        }
    }

    pub fn advance_to(&mut self, row: u64, goals: &Goals) {
        let Self { block, level, positions, collector, .. } = self;
        if self.row == 0 {
            for &target in goals.targets.iter().take_while(|target| target.row == 1) {
                collector.scan(target, 0, positions.iter().copied());
            }
            self.row = 1;
        }
        if self.row < row {
            sweep(*level, &block.steps, positions, (self.row, row), &goals.targets, collector);
            self.row = row;
        }
    }

    /// Compares with the device's last `positions` of these lanes, and with all its `hits`. Those
    /// are sorted, and hold one for each case if only the first is wanted.
    pub fn check(&self, positions: &[u32], hits: &[Hit], goals: &Goals) -> Result<()> {
        let lanes = self.block.lanes();
        let is_beaten = |hit: &Hit| {
            let first = hits.binary_search_by_key(&hit.case, |found| found.case);
            goals.first_only && first.is_ok_and(|at| hits[at].lane < lanes.start)
        };
        let own =
            self.collector.hits.iter().map(|hit| Hit { lane: lanes.start + hit.lane, ..*hit });
        let mut expected = Vec::from_iter(own.filter(|hit| !is_beaten(hit)));
        expected.sort_unstable();
        if hits.iter().filter(|hit| lanes.contains(&hit.lane)).eq(&expected)
            && positions.iter().map(|&x| u64::from(x)).eq(self.positions.iter().copied())
        {
            return Ok(());
        }
        let (steps, row) = (&self.block.steps, self.row);
        let steps = format!("{}..{}:{}", steps.first, steps.last(), steps.stride);
        Err(mismatch(&goals.gpu, &format!("the steps {steps} in circles of up to {row}")))
    }
}

pub(super) fn mismatch(gpu: &Gpu, subject: &str) -> Error {
    Error::check_failed(format!(
        "mismatch: {} and the processor disagree on {subject}. Trust no result from this GPU and driver, saved work included; run `josephus self-test --device gpu`",
        gpu.name
    ))
}
