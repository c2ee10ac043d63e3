//! The steps of one workgroup.

use std::ops::Range;

use num_bigint::BigUint;

use super::{BLOCK_LANES, MOST_STEP_BITS};
use crate::steps::kernel::LaneRun;
use crate::{Error, Result};

/// Up to [`BLOCK_LANES`] evenly spaced steps, in the lanes from `first_lane` on.
#[derive(Clone, Debug)]
pub(super) struct DeviceLanes {
    pub first_lane: u32,
    pub steps: LaneRun,
}

impl DeviceLanes {
    /// The blocks of these runs, laid end to end.
    pub fn cut(runs: &[LaneRun]) -> Result<Vec<Self>> {
        let (mut blocks, mut first_lane) = (Vec::new(), 0);
        for run in runs {
            if run.last().bits() > MOST_STEP_BITS {
                return Err(Error::unfinished(format!(
                    "the GPU takes steps below 2^{MOST_STEP_BITS}; use --device cpu for larger ones"
                )));
            }
            let whole = Self { first_lane, steps: run.clone() };
            let starts = (0..run.len).step_by(BLOCK_LANES);
            blocks.extend(starts.map(|from| whole.part(from, BLOCK_LANES.min(run.len - from))));
            first_lane += run.len as u32;
        }
        Ok(blocks)
    }

    pub fn lanes(&self) -> Range<u32> {
        self.first_lane..self.first_lane + self.steps.len as u32
    }

    pub fn part(&self, from: usize, len: usize) -> Self {
        let stride = if len == 1 { 1u8.into() } else { self.steps.stride.clone() };
        let steps = LaneRun { first: self.steps.nth(from), stride, len };
        Self { first_lane: self.first_lane + from as u32, steps }
    }

    /// The same lanes in two halves; `None` for a single lane.
    pub fn halves(blocks: &[Self]) -> Option<[Vec<Self>; 2]> {
        let [only] = blocks else {
            let (left, right) = blocks.split_at(blocks.len() / 2);
            return Some([left.to_vec(), right.to_vec()]);
        };
        let (len, half) = (only.steps.len, only.steps.len / 2);
        (half > 0).then(|| [vec![only.part(0, half)], vec![only.part(half, len - half)]])
    }
}

/// How many 32-bit words the shader reads for each block's first step, and for its stride.
#[derive(Clone, Copy, Debug)]
pub(super) struct Widths {
    pub step: u32,
    pub stride: u32,
}

impl Widths {
    pub fn of(blocks: &[DeviceLanes]) -> Self {
        let widest = |number: fn(&LaneRun) -> &BigUint| {
            blocks.iter().map(|block| number(&block.steps).bits()).fold(1, u64::max).div_ceil(32)
        };
        let (step, stride) = (widest(|steps| &steps.first), widest(|steps| &steps.stride));
        Self { step: step as u32, stride: stride as u32 }
    }

    /// The shader's `blocks`.
    pub fn encode(self, blocks: &[DeviceLanes]) -> Vec<u32> {
        let mut words = Vec::new();
        for DeviceLanes { first_lane, steps } in blocks {
            words.extend([*first_lane, steps.len as u32]);
            for (number, width) in [(&steps.first, self.step), (&steps.stride, self.stride)] {
                let digits = number.iter_u32_digits();
                words.extend(std::iter::repeat_n(0, width as usize - digits.len()));
                words.extend(digits.rev());
            }
        }
        words
    }
}
