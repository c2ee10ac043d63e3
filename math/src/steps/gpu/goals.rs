//! What a search is looking for, on the device.

use std::sync::Arc;

use wgpu::BufferUsages;

use super::{Gpu, LAST_ROW};
use crate::steps::kernel::{CaseSet, Target};
use crate::{Error, Result};

/// Targets and open cases, uploaded once for all the tiles that want them.
pub struct Goals {
    pub(super) gpu: Arc<Gpu>,
    pub(super) targets: Vec<Target>,
    pub(super) open: CaseSet,
    pub(super) first_only: bool,
    /// One past the last case.
    pub(super) cases: u32,
    pub(super) target_buffer: wgpu::Buffer,
    pub(super) open_buffer: wgpu::Buffer,
}

impl Goals {
    /// `targets` are sorted by row and by case, and there is at least one.
    pub fn new(
        gpu: &Arc<Gpu>,
        targets: &[Target],
        open: &CaseSet,
        first_only: bool,
    ) -> Result<Self> {
        let last = targets.last().expect("a tile with no target is finished from the start");
        if last.row > LAST_ROW {
            return Err(Error::unfinished(
                "the GPU takes circles of up to 2^31 people; use --device cpu for larger ones",
            ));
        }
        let cases = last.cases().end;
        let mut open_bits = vec![0u32; cases.div_ceil(32) as usize];
        open.among(0..cases).for_each(|case| open_bits[case as usize / 32] |= 1 << (case % 32));
        let words = Vec::from_iter(targets.iter().flat_map(|target| {
            let Target { row, position, stride, case, .. } = *target;
            [row as u32, position as u32, target.width() as u32, stride, case]
        }));
        gpu.guard(|| {
            Ok(Self {
                gpu: Arc::clone(gpu),
                targets: targets.to_vec(),
                open: open.clone(),
                first_only,
                cases,
                target_buffer: gpu.upload(&words, BufferUsages::STORAGE)?,
                open_buffer: gpu.upload(&open_bits, BufferUsages::STORAGE)?,
            })
        })
    }

    /// Room for the hits of this many lanes, unless they are far from random.
    pub(super) fn room_for_hits(&self, lanes: usize) -> usize {
        let expected = self.targets.iter().map(|target| {
            let hits = lanes as f64 / target.row as f64;
            // In a random order, about ln(k) + 1 of k hits are the least so far.
            let kept = if self.first_only && hits > 1.0 { hits.ln() + 1.0 } else { hits };
            f64::from(target.len) * kept
        });
        (2.0 * expected.sum::<f64>()).min(f64::from(1 << 23)) as usize + 4096
    }
}
