//! What the workers do: find a tile's hits, confirm them, and turn answers into rows.

use std::sync::Arc;

use super::band::{Latest, Ready};
use super::ranks::Ranks;
use crate::Result;
use crate::engine::{Column, Rows, Value};
use crate::math::steps::kernel::{Hit, Progression};
use crate::math::steps::{Confirmation, Descent, Methods, Seating, Tile};
use crate::tables::step_backend::{Backend, TASK_SECONDS};

pub(super) enum Task {
    Search(Box<TileSearch>),
    Write(Ready, Arc<Ranks>),
}

/// One tile of one band. It goes back to the planner after each short stretch of work.
pub(super) struct TileSearch {
    /// Counts the bands opened since the search began or was resumed.
    pub band: u64,
    /// The rank of the first step, and how many steps there are.
    pub from: u64,
    pub lanes: u64,
    pub stage: Stage,
    /// Held until the backend is done with the tile, so that the planner can count those it has.
    pub ticket: Option<Arc<()>>,
}

pub(super) enum Stage {
    Planned(Vec<Progression>, Latest),
    Descending(Descent),
    Confirming(Confirmation),
    Found(Vec<Hit>),
    /// The second algorithm did not find this hit.
    Disputed(Hit),
}

pub(super) struct Solver {
    pub backend: Box<dyn Backend>,
    pub seating: Seating,
    /// How each hit is confirmed, if it is.
    pub confirmer: Option<Methods>,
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

pub(super) fn write(ready: &Ready, steps: &Ranks, rows: &mut Rows) {
    const BATCH: usize = 4096;
    let circles = ready.sizes.chunks(BATCH).zip(ready.seats.chunks(BATCH));
    for ((sizes, seats), ranks) in circles.zip(ready.ranks.chunks(BATCH)) {
        let mut add = |p: Column| {
            rows.batch(ranks.len(), &[Column::Words(sizes), Column::Words(seats), p]);
        };
        match steps.words(ranks) {
            Some(words) => add(Column::Words(&words)),
            None => {
                let values: Vec<Value> = ranks.iter().map(|&rank| steps.value(rank)).collect();
                add(Column::Values(&values));
            }
        }
    }
}
