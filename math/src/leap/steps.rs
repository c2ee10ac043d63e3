//! The steps that leap side by side, and how far they can go.

use crate::runs::Run;

/// The last row that a leap can reach.
pub(crate) const LAST_ROW: u64 = (1 << 63) - 1;

/// No leap fits a step that is above the square of its row.
pub(super) const LARGEST_STEP: u128 = 1 << 126;

/// Evenly spaced steps, at least one, and none above [`LARGEST_STEP`].
#[derive(Clone, Copy, Debug)]
pub struct Steps {
    pub first: u128,
    pub stride: u64,
    pub len: usize,
}

impl Steps {
    pub fn single(p: u128) -> Option<Self> {
        (p <= LARGEST_STEP).then_some(Self { first: p, stride: 1, len: 1 })
    }

    pub(super) fn nth(&self, lane: usize) -> u128 {
        self.first + u128::from(self.stride) * lane as u128
    }

    pub(super) fn last(&self) -> u128 {
        self.nth(self.len - 1)
    }
}

impl From<Run> for Steps {
    fn from(run: Run) -> Self {
        Self { first: run.first.into(), stride: run.stride, len: run.len as usize }
    }
}
