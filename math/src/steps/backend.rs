//! The devices on which tiles are computed.

use super::{Descent, Seating, Shape};
use crate::Result;

/// A device that finds the hits of tiles. It is called from many threads at once.
pub trait Backend: Send + Sync {
    /// The rough time for this many steps, as one tile or many.
    fn seconds(&self, shape: &Shape) -> f64;

    /// How many steps the next tile should have. `shape.lanes` is how many the search still expects
    /// to need, which may be infinite. The search may send fewer.
    fn lanes(&self, shape: &Shape) -> u64;

    /// How many tiles may be planned or descending at once.
    fn most_tiles(&self) -> usize {
        usize::MAX
    }

    /// Works on `descent.tile` for a short time. It is called again until the descent is finished.
    fn advance(&self, descent: &mut Descent, seating: &Seating) -> Result<()>;
}

/// How long a task on the processor takes.
pub const TASK_SECONDS: f64 = 0.02;
