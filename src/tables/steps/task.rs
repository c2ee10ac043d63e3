//! What the workers do: search a tile, or turn answers into rows.

use std::ops::Range;
use std::sync::Arc;

use super::Goal;
use super::band::Ready;
use super::ranks::Ranks;
use super::solver::Stage;
use crate::engine::{Column, Rows, Value};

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

pub(super) fn write(ready: &Ready, steps: &Ranks, goal: Goal, rows: &mut Rows) {
    let mut start = 0;
    if !goal.has_row_for_each_case() {
        for gap in (0..ready.ranks.len()).filter(|&row| ready.ranks[row].is_none()) {
            write_run(ready, start..gap, steps, rows);
            rows.skip_key();
            start = gap + 1;
        }
    }
    write_run(ready, start..ready.ranks.len(), steps, rows);
}

fn write_run(ready: &Ready, run: Range<usize>, steps: &Ranks, rows: &mut Rows) {
    const BATCH: usize = 4096;
    for start in run.clone().step_by(BATCH) {
        let batch = start..run.end.min(start + BATCH);
        let [sizes, seats] =
            [&ready.sizes, &ready.seats].map(|all| Column::Words(&all[batch.clone()]));
        match steps.words(&ready.ranks[batch.clone()]) {
            Some(words) => rows.batch(words.len(), &[sizes, seats, Column::Words(&words)]),
            None => {
                let values: Vec<Value> = batch.map(|row| steps.value(ready, row)).collect();
                rows.batch(values.len(), &[sizes, seats, Column::Values(&values)]);
            }
        }
    }
}
