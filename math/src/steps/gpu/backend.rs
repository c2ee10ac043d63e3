//! Tiles on a GPU: how wide they are, and what they cost.

use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use super::{AdapterKind, DeviceSearch, Goals, Gpu};
use crate::Result;
use crate::simd::Level;
use crate::steps::{Backend, Descent, Seating, Shape, Wanted};

/// How long a task waits on the device before it reports back.
const TASK_TIME: Duration = Duration::from_millis(50);

/// While one tile is read back and absorbed, the others keep the device busy. More would add to the
/// work done past the last answer, and look for cases that are already found.
const MOST_TILES: usize = 3;

/// A search is cut into this many tiles, if they are still large enough to fill the device.
const TILES_A_SEARCH: f64 = 12.0;

/// What a kind of adapter is taken to be like. The speed of a discrete GPU is that of the sweep on
/// an NVIDIA H200, and the rest are guesses. They shape tiles and estimates, never an answer.
struct Profile {
    /// The fewest and the most lanes of a tile. 2^20 give each of 128 multiprocessors 16 warps.
    lanes: (f64, f64),
    cells_a_second: f64,
}

/// However few the lanes, a row must wait for the one before.
const ROW_SECONDS: f64 = 1e-7;

impl Profile {
    fn of(kind: AdapterKind) -> Self {
        let (least_bits, most_bits, cells_a_second) = match kind {
            AdapterKind::Discrete => (18, 20, 3.5e12),
            AdapterKind::Integrated | AdapterKind::Unknown => (16, 18, 1e11),
            AdapterKind::Software => (11, 14, 1e8),
        };
        Self { lanes: (2f64.powi(least_bits), 2f64.powi(most_bits)), cells_a_second }
    }
}

/// One run's use of a device, which other runs may be using too.
pub struct OnGpu {
    gpu: Arc<Gpu>,
    profile: Profile,
    level: Level,
    may_leap: bool,
    uploads: Mutex<Vec<(Weak<Wanted>, Arc<Goals>)>>,
}

impl OnGpu {
    /// `level` is for the processor's samples.
    pub fn new(gpu: Arc<Gpu>, level: Level, may_leap: bool) -> Self {
        Self { profile: Profile::of(gpu.kind), gpu, level, may_leap, uploads: Mutex::default() }
    }

    fn goals(&self, wanted: &Arc<Wanted>) -> Result<Arc<Goals>> {
        let mut uploads = self.uploads.lock().unwrap_or_else(PoisonError::into_inner);
        uploads.retain(|(known, _)| known.strong_count() > 0);
        let key = Arc::downgrade(wanted);
        if let Some((_, goals)) = uploads.iter().find(|(known, _)| known.ptr_eq(&key)) {
            return Ok(Arc::clone(goals));
        }
        let goals = Goals::new(&self.gpu, &wanted.targets, &wanted.open, wanted.first_only)?;
        let goals = Arc::new(goals);
        uploads.push((key, Arc::clone(&goals)));
        Ok(goals)
    }
}

impl Backend for OnGpu {
    /// That of the sweep, since the leap has not been timed on a GPU.
    fn seconds(&self, shape: &Shape) -> f64 {
        shape.top as f64 * (shape.lanes / self.profile.cells_a_second).max(ROW_SECONDS)
    }

    fn lanes(&self, shape: &Shape) -> u64 {
        let (least, most) = self.profile.lanes;
        let lanes = (shape.lanes / TILES_A_SEARCH).clamp(least, most).min(shape.lanes);
        (lanes as u64).max(1).next_multiple_of(2048)
    }

    fn most_tiles(&self) -> usize {
        MOST_TILES
    }

    fn advance(&self, descent: &mut Descent, _: &Seating) -> Result<()> {
        let tile = &descent.tile;
        let mut search = match descent.on_gpu.take() {
            Some(search) => search,
            None => Box::new(DeviceSearch::new(
                self.goals(&tile.wanted)?,
                &tile.steps,
                self.level,
                self.may_leap,
            )?),
        };
        match search.advance(TASK_TIME)? {
            Some(hits) => descent.finish_with(hits),
            None => descent.on_gpu = Some(search),
        }
        Ok(())
    }
}
