//! A question that is a part of another, which runs its tasks among its own.

use std::any::Any;
use std::sync::Arc;

use super::source::{decode, encode};
use super::{Awaited, Question};
use crate::engine::Rows;
use crate::math::interrupt;
use crate::{Error, Result};

/// A task of a [`Part`], for any thread to run.
pub(crate) type PartTask = Box<dyn FnOnce(&mut Rows) -> Result<PartOutcome> + Send>;

pub(crate) type PartOutcome = Box<dyn Any + Send>;

/// An open question with its types erased. Its tasks are absorbed in the order planned.
pub(crate) trait Part: Send {
    /// As [`Question::plan`], but an error waits until nothing is in flight.
    fn plan(&mut self) -> Result<Option<PartTask>>;

    fn absorb(&mut self, outcome: PartOutcome, rows: &mut Rows) -> Result<Option<PartTask>>;

    /// If so, and there is no task to plan, it has ended.
    fn is_idle(&self) -> bool;

    /// `None` if it has no end.
    fn share_done(&self) -> Option<f64>;

    fn awaited(&self) -> Option<Awaited>;

    fn can_save(&self) -> bool;

    fn save(&self) -> Result<Vec<u8>>;

    /// Does all of its tasks on this thread.
    fn finish(&mut self, rows: &mut Rows) -> Result<()> {
        while let Some(first) = self.plan()? {
            let mut next = Some(first);
            while let Some(task) = next {
                interrupt::check()?;
                next = self.absorb(task(rows)?, rows)?;
            }
        }
        Ok(())
    }
}

pub(super) fn part<Q: Question>(question: Arc<Q>, saved: Option<&[u8]>) -> Result<Box<dyn Part>> {
    let saved = saved.map(|mut saved| decode(&mut saved)).transpose()?;
    Ok(Box::new(Open { state: question.open(saved)?, question, in_flight: 0, error: None }))
}

struct Open<Q: Question> {
    question: Arc<Q>,
    state: Q::State,
    in_flight: usize,
    error: Option<Error>,
}

impl<Q: Question> Open<Q> {
    fn lend(&mut self, task: Q::Task) -> PartTask {
        self.in_flight += 1;
        let question = self.question.clone();
        Box::new(move |rows| Ok(Box::new(question.run(task, rows)?)))
    }
}

impl<Q: Question> Part for Open<Q> {
    fn plan(&mut self) -> Result<Option<PartTask>> {
        if self.error.is_none() {
            match self.question.plan(&mut self.state) {
                Ok(task) => return Ok(task.map(|task| self.lend(task))),
                Err(error) => self.error = Some(error),
            }
        }
        self.error.clone().filter(|_| self.is_idle()).map_or(Ok(None), Err)
    }

    fn absorb(&mut self, outcome: PartOutcome, rows: &mut Rows) -> Result<Option<PartTask>> {
        self.in_flight -= 1;
        let outcome = *outcome.downcast().expect("it comes from a task of this part");
        let rest = self.question.absorb(&mut self.state, outcome, rows)?;
        Ok(rest.map(|task| self.lend(task)))
    }

    fn is_idle(&self) -> bool {
        self.in_flight == 0
    }

    fn share_done(&self) -> Option<f64> {
        self.question.progress(&self.state).fraction()
    }

    fn awaited(&self) -> Option<Awaited> {
        self.question.awaited(&self.state)
    }

    fn can_save(&self) -> bool {
        self.question.can_save(&self.state)
    }

    fn save(&self) -> Result<Vec<u8>> {
        let mut saved = Vec::new();
        encode(&self.question.save(&self.state), &mut saved).map(|()| saved)
    }
}
