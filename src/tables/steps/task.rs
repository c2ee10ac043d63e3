//! What the workers do: search a tile, or turn answers into rows.

use std::sync::Arc;

use super::ranks::Ranks;
use crate::engine::{Column, Rows, Value};
use crate::math::steps::Stage;
use crate::math::steps::band::Ready;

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
    pub backend_slot: Option<Arc<()>>,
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
