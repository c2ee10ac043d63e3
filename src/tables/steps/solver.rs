//! Finding a tile's hits and confirming them, a short stretch of work at a time.

use std::sync::Arc;

use super::band::Latest;
use crate::Result;
use crate::math::steps::kernel::{Hit, LaneRun};
use crate::math::steps::{Backend, Confirmation, Descent, Mixture, Seating, TASK_SECONDS, Tile};

pub enum Stage {
    Planned(Vec<LaneRun>, Latest),
    Descending(Descent),
    Confirming(Confirmation),
    Found(Vec<Hit>),
    /// The second algorithm did not find this hit.
    Disputed(Hit),
}

pub struct Solver {
    pub backend: Arc<dyn Backend>,
    pub seating: Seating,
    /// How each hit is confirmed, if it is.
    pub confirmer: Option<Mixture>,
}

impl Solver {
    pub fn advance(&self, mut stage: Stage) -> Result<Stage> {
        if let Stage::Planned(steps, wanted) = stage {
            stage = Stage::Descending(Descent::new(Tile { steps, wanted: wanted.get() }));
        }
        if let Stage::Descending(mut descent) = stage {
            if !descent.is_finished() {
                self.backend.advance(&mut descent, &self.seating)?;
            }
            stage = match (descent.is_finished(), self.confirmer) {
                (false, _) => Stage::Descending(descent),
                (true, None) => Stage::Found(descent.into_hits()),
                (true, Some(_)) => Stage::Confirming(Confirmation::new(descent)),
            };
        }
        match (stage, self.confirmer) {
            (Stage::Confirming(mut confirmation), Some(methods)) => {
                confirmation.descent.advance(methods, &self.seating, 2.0 * TASK_SECONDS)?;
                if !confirmation.descent.is_finished() {
                    return Ok(Stage::Confirming(confirmation));
                }
                Ok(confirmation.into_hits().map_or_else(Stage::Disputed, Stage::Found))
            }
            (stage, _) => Ok(stage),
        }
    }
}
