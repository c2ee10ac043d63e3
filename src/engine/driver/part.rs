//! A question that is a part of another, and runs within that one's tasks.

use std::sync::Arc;

use super::Question;
use crate::Result;
use crate::engine::Rows;

pub(crate) trait Part: Send {
    /// Plans, runs and absorbs one task on this thread. `false` says that none was left.
    fn advance(&mut self, rows: &mut Rows) -> Result<bool>;

    fn has_end(&self) -> bool;
}

pub(super) fn part<Q: Question>(question: Arc<Q>) -> Result<Box<dyn Part>> {
    Ok(Box::new(Alone { state: question.open(None)?, question, rest: None }))
}

struct Alone<Q: Question> {
    question: Arc<Q>,
    state: Q::State,
    rest: Option<Q::Task>,
}

impl<Q: Question> Part for Alone<Q> {
    fn advance(&mut self, rows: &mut Rows) -> Result<bool> {
        if self.rest.is_none() {
            self.rest = self.question.plan(&mut self.state)?;
        }
        let Some(task) = self.rest.take() else { return Ok(false) };
        let outcome = self.question.run(task, rows)?;
        // A task that saw the table end may have left its outcome unfinished.
        if !rows.is_stopped() {
            self.rest = self.question.absorb(&mut self.state, outcome, rows)?;
        }
        Ok(true)
    }

    fn has_end(&self) -> bool {
        self.question.progress(&self.state).total.is_some()
    }
}
