//! Tables that are a function of a cell.
//!
//! A [`Walk`] lists the cells in the order of the rows, with their costs, and knows the bounds of
//! its shard. A [`CellFunction`] makes their rows. [`CellTable`] joins the two into a [`Question`].

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Estimate, Progress, Question, Rows, Verdict};
use crate::Result;

const LONGEST_TASK_SECONDS: f64 = 0.1;
const TASK_TEXT_BYTES: f64 = 1e6;

/// The cells of a job, or of one shard of it, in order.
pub(crate) trait Walk: Send + Sync + 'static {
    /// One cell, or a run of cells that are too cheap to be listed one by one.
    type Cell: Send + 'static;
    /// A place between two cells. It is the table's saved state, and so a stored format.
    type Place: Clone + Send + Serialize + DeserializeOwned + 'static;
    /// What a task counts, for the saved state to keep. Most walks keep nothing: `()`.
    type Tally: Send + 'static;

    fn start(&self) -> Result<Self::Place>;

    /// Takes the next cell, and gives its cost in seconds. A run is cut to about `seconds`.
    /// An error leaves `at` as it was.
    fn take(&self, at: &mut Self::Place, seconds: f64) -> Result<Option<(Self::Cell, f64)>>;

    /// The work before `at`. Must be quick.
    fn progress(&self, at: &Self::Place) -> Progress;

    /// Moves `at` to the `end` of a task whose rows have been written.
    fn advance(at: &mut Self::Place, end: Self::Place, _: Self::Tally) {
        *at = end;
    }

    /// The place after two shards that follow each other.
    fn join(_earlier: Self::Place, later: Self::Place) -> Result<Self::Place> {
        Ok(later)
    }
}

/// The rows of a cell, which depend on no other cell.
pub(crate) trait CellFunction<W: Walk>: Send + Sync + 'static {
    /// Short enough that two threads finish a job of 50 ms together.
    const TASK_SECONDS: f64 = 0.002;

    /// Adds the rows of one task's `cells`, in order. Rows added before an error are written.
    fn rows(&self, walk: &W, cells: &[W::Cell], rows: &mut Rows) -> Result<W::Tally>;

    /// How many cells repay the set-up of a task that begins with `cells`. It is asked as each
    /// cell is added, and the greatest answer holds.
    fn fewest_cells(&self, _cells: &[W::Cell]) -> usize {
        1
    }

    /// Roughly how much text a cell makes, where that can be much for its cost.
    fn text_bytes(&self, _cell: &W::Cell) -> f64 {
        0.0
    }

    /// As [`Question::verdict`].
    fn verdict(&self, _end: &W::Place) -> Option<Verdict> {
        None
    }
}

pub(crate) struct CellTable<W, F> {
    pub estimate: Estimate,
    pub walk: W,
    pub function: F,
}

pub(crate) struct Places<P> {
    planned: P,
    absorbed: P,
}

impl<W: Walk, F: CellFunction<W>> Question for CellTable<W, F> {
    type Saved = W::Place;
    type State = Places<W::Place>;
    type Task = (Vec<W::Cell>, W::Place);
    type Outcome = (W::Tally, W::Place);

    fn estimate(&self) -> Estimate {
        self.estimate.clone()
    }

    fn open(&self, saved: Option<W::Place>) -> Result<Self::State> {
        let at = saved.map_or_else(|| self.walk.start(), Ok)?;
        Ok(Places { planned: at.clone(), absorbed: at })
    }

    fn save(&self, state: &Self::State) -> W::Place {
        state.absorbed.clone()
    }

    fn plan(&self, state: &mut Self::State) -> Result<Option<Self::Task>> {
        let (mut cells, mut fewest, mut seconds, mut text) = (Vec::new(), 1, 0.0, 0.0);
        while (seconds < F::TASK_SECONDS || cells.len() < fewest && seconds < LONGEST_TASK_SECONDS)
            && text < TASK_TEXT_BYTES
        {
            let (cell, cost) = match self.walk.take(&mut state.planned, F::TASK_SECONDS - seconds) {
                Ok(Some(taken)) => taken,
                Err(error) if cells.is_empty() => return Err(error),
                // The rows before a fault are written, and the next task meets it again.
                Ok(None) | Err(_) => break,
            };
            seconds += cost;
            text += self.function.text_bytes(&cell);
            cells.push(cell);
            fewest = fewest.max(self.function.fewest_cells(&cells));
        }
        Ok((!cells.is_empty()).then(|| (cells, state.planned.clone())))
    }

    fn run(&self, (cells, end): Self::Task, rows: &mut Rows) -> Result<Self::Outcome> {
        Ok((self.function.rows(&self.walk, &cells, rows)?, end))
    }

    fn absorb(
        &self,
        state: &mut Self::State,
        (tally, end): Self::Outcome,
        _: &mut Rows,
    ) -> Result<Option<Self::Task>> {
        W::advance(&mut state.absorbed, end, tally);
        Ok(None)
    }

    fn progress(&self, state: &Self::State) -> Progress {
        self.walk.progress(&state.absorbed)
    }

    fn combine(&self, earlier: W::Place, later: W::Place) -> Result<W::Place> {
        W::join(earlier, later)
    }

    fn verdict(&self, state: &Self::State) -> Option<Verdict> {
        self.function.verdict(&state.absorbed)
    }
}
