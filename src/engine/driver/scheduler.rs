//! Runs a question's tasks on the workers, and absorbs them in order.

use std::collections::VecDeque;
use std::io::{Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use super::part::{Part, part};
use super::source::{Poll, Source, decode, encode};
use super::{AnyQuestion, Awaited, Estimate, Progress, Question, Verdict, Workers};
use crate::engine::{Layout, Rows, Text};
use crate::math::interrupt;
use crate::{Error, Result};

/// Enough that no worker waits while the oldest task is finished and written.
const TASKS_A_THREAD: usize = 4;

pub(crate) fn erased<Q: Question>(question: Q) -> Box<dyn AnyQuestion> {
    Box::new(Erased(Arc::new(question)))
}

struct Erased<Q>(Arc<Q>);

impl<Q: Question> AnyQuestion for Erased<Q> {
    fn estimate(&self) -> Estimate {
        self.0.estimate()
    }

    fn has_end(&self) -> bool {
        self.0.has_end()
    }

    fn start(
        &self,
        saved: Option<&mut dyn Read>,
        layout: &Arc<Layout>,
        workers: &Workers,
    ) -> Result<Box<dyn Source>> {
        Ok(Box::new(Scheduler {
            state: self.0.open(saved.map(decode).transpose()?)?,
            question: self.0.clone(),
            layout: layout.clone(),
            workers: workers.clone(),
            in_flight: VecDeque::new(),
            planning_error: None,
            is_torn: false,
            idle_rows: Vec::new(),
            spare_texts: Vec::new(),
        }))
    }

    fn as_part(&self, saved: Option<&[u8]>) -> Result<Box<dyn Part>> {
        part(self.0.clone(), saved)
    }

    fn combine(
        &self,
        earlier: &mut dyn Read,
        later: &mut dyn Read,
        out: &mut dyn Write,
    ) -> Result<()> {
        encode(&self.0.combine(decode(earlier)?, decode(later)?)?, out)
    }
}

type Pending<Q> = Receiver<(Rows, Result<<Q as Question>::Outcome>)>;

struct Scheduler<Q: Question> {
    question: Arc<Q>,
    state: Q::State,
    layout: Arc<Layout>,
    workers: Workers,
    in_flight: VecDeque<Pending<Q>>,
    /// Reported after the rows of the tasks planned before it.
    planning_error: Option<Error>,
    /// An error has left the state out of step with the rows given.
    is_torn: bool,
    idle_rows: Vec<Rows>,
    spare_texts: Vec<Text>,
}

impl<Q: Question> Scheduler<Q> {
    fn plan_ahead(&mut self) {
        let window = TASKS_A_THREAD * self.workers.pool.current_num_threads();
        while self.in_flight.len() < window && self.planning_error.is_none() {
            match self.question.plan(&mut self.state) {
                Ok(Some(task)) => {
                    let pending = self.spawn(task);
                    self.in_flight.push_back(pending);
                }
                Ok(None) => break,
                Err(error) => self.planning_error = Some(error),
            }
        }
    }

    fn spawn(&mut self, task: Q::Task) -> Pending<Q> {
        let mut rows = self.idle_rows.pop().unwrap_or_else(|| Rows::new(&self.layout));
        let question = self.question.clone();
        let (sender, receiver) = sync_channel(1);
        self.workers.spawn(move || {
            let run = || {
                let outcome = interrupt::check().and_then(|()| question.run(task, &mut rows));
                rows.flush();
                outcome
            };
            if let Ok(outcome) = catch_unwind(AssertUnwindSafe(run)) {
                // Nobody is listening once the table has ended.
                let _ = sender.send((rows, outcome));
            }
        });
        receiver
    }

    fn absorb(&mut self, outcome: Q::Outcome, rows: &mut Rows) -> Result<()> {
        let rest = self.question.absorb(&mut self.state, outcome, rows);
        self.is_torn |= rest.is_err();
        if let Some(rest) = rest? {
            let pending = self.spawn(rest);
            self.in_flight.push_front(pending);
        }
        Ok(())
    }
}

impl<Q: Question> Source for Scheduler<Q> {
    fn next(&mut self, patience: Duration, is_settling: bool) -> Result<Poll> {
        if !is_settling || self.in_flight.is_empty() || self.can_save() {
            self.plan_ahead();
        }
        let Some(oldest) = self.in_flight.front() else {
            return self.planning_error.take().map_or(Ok(Poll::Done), Err);
        };
        let (mut rows, outcome) = match oldest.recv_timeout(patience) {
            Ok(finished) => finished,
            Err(RecvTimeoutError::Timeout) => return Ok(Poll::Waiting),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Error::unfinished(
                    "a worker stopped on a fault in josephus; please report the command",
                ));
            }
        };
        self.in_flight.pop_front();
        // A task that saw the table end may have left its outcome unfinished.
        let absorbed = match outcome {
            Ok(_) if rows.is_stopped() => Ok(()),
            outcome => outcome.and_then(|outcome| self.absorb(outcome, &mut rows)),
        };
        rows.flush();
        let was_stopped = rows.is_stopped();
        let mut block = rows.take_block(self.spare_texts.pop().unwrap_or_default());
        self.idle_rows.push(rows);
        if !was_stopped {
            block.error = absorbed.err();
        }
        self.is_torn |= block.error.is_some() && (was_stopped || block.lines > 0);
        Ok(Poll::Block(block))
    }

    fn recycle(&mut self, text: Text) {
        self.spare_texts.push(text);
    }

    fn can_save(&self) -> bool {
        !self.is_torn && self.question.can_save(&self.state)
    }

    fn save(&self, out: &mut dyn Write) -> Result<()> {
        encode(&self.question.save(&self.state), out)
    }

    fn progress(&self) -> Progress {
        self.question.progress(&self.state)
    }

    fn awaited(&self) -> Option<Awaited> {
        self.question.awaited(&self.state)
    }

    fn verdict(&self) -> Option<Verdict> {
        self.question.verdict(&self.state)
    }
}
