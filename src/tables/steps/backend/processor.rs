//! How wide a tile suits the processor.

use crate::Result;
use crate::math::forecast::cost::block_len;
use crate::math::steps::{Backend, Descent, Mixture, Seating, Shape, TASK_SECONDS, TileMethod};

/// With fewer steps in a tile, vector loops spend over a tenth of their time on each row's set-up.
const VECTOR_LANES: f64 = 1024.0;

/// Their positions then stay in the second cache.
const MOST_LANES: f64 = 65_536.0;

/// Enough that the work done past the last answer, and the wait for the last thread, are small.
pub const TILES_A_THREAD: f64 = 16.0;

pub struct Processor {
    pub methods: Mixture,
    pub threads: usize,
}

impl Processor {
    /// The steps of a tile, if it is to be a forecast. Each tile makes its own bound, so they are wide.
    fn lanes_to_forecast(&self, shape: &Shape) -> Option<u64> {
        let best = block_len(shape.largest_step, shape.stride) as f64;
        let share = (shape.lanes / self.threads as f64).clamp(1.0, best * TILES_A_THREAD);
        let lanes = (share / (share / best).round().max(1.0)).ceil();
        let largest_step = shape.largest_step + shape.stride * lanes;
        let method = self.methods.plan(&Shape { lanes, largest_step, ..*shape }).0;
        (method == TileMethod::Forecast).then_some(lanes as u64)
    }
}

impl Backend for Processor {
    fn seconds(&self, shape: &Shape) -> f64 {
        self.methods.seconds(shape)
    }

    fn lanes(&self, shape: &Shape) -> u64 {
        if let Some(lanes) = self.lanes_to_forecast(shape) {
            return lanes;
        }
        let largest_step = shape.largest_step + VECTOR_LANES;
        let seconds = |lanes| self.seconds(&Shape { lanes, largest_step, ..*shape });
        let seconds_a_lane = seconds(VECTOR_LANES) / VECTOR_LANES;
        let share = shape.lanes / self.threads as f64;
        let lanes = (TASK_SECONDS / seconds_a_lane).min(share / TILES_A_THREAD).min(MOST_LANES);
        if seconds_a_lane > seconds(1.0) / 2.0 {
            return (lanes as u64).max(1);
        }
        (lanes.max(VECTOR_LANES.min(share)).max(1.0) as u64).next_multiple_of(256)
    }

    fn advance(&self, descent: &mut Descent, seating: &Seating) -> Result<()> {
        descent.advance(self.methods, seating, 2.0 * TASK_SECONDS)
    }
}
