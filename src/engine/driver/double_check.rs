//! Two algorithms side by side: a line is given only once both have made it.

use std::io::{Read, Write};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::source::{Poll, Source, decode, encode};
use super::{AnyQuestion, Awaited, Estimate, Progress, Verdict, Workers};
use crate::engine::{Batch, Block, Layout, NamedRow};
use crate::text::abridged;
use crate::{Error, Result};

pub(crate) fn double_checked(questions: [Box<dyn AnyQuestion>; 2]) -> Box<dyn AnyQuestion> {
    Box::new(Pair(questions))
}

struct Pair([Box<dyn AnyQuestion>; 2]);

impl AnyQuestion for Pair {
    fn estimate(&self) -> Estimate {
        let [first, second] = self.0.each_ref().map(|question| question.estimate());
        Estimate {
            method: format!("{}, checked by {}", first.method, second.method),
            rows: first.rows,
            seconds: first.seconds.zip(second.seconds).map(|(a, b)| a + b),
            first_row_seconds: first.first_row_seconds + second.first_row_seconds,
            bytes: first.bytes + second.bytes,
            is_median: first.is_median,
        }
    }

    fn has_end(&self) -> bool {
        self.0[0].has_end()
    }

    fn start(
        &self,
        mut saved: Option<&mut dyn Read>,
        layout: &Arc<Layout>,
        workers: &Workers,
    ) -> Result<Box<dyn Source>> {
        let mut start = |question: &dyn AnyQuestion| -> Result<Side> {
            let (lead, source) = match saved.as_deref_mut() {
                Some(saved) => (decode(saved)?, question.start(Some(saved), layout, workers)?),
                None => (Lead::default(), question.start(None, layout, workers)?),
            };
            let Estimate { method, seconds, .. } = question.estimate();
            let weight = seconds.unwrap_or(1.0).max(1e-9);
            let (batch, is_done, error) = (Batch::default(), false, None);
            Ok(Side {
                failed_row: NamedRow::new(),
                method,
                weight,
                source,
                lead,
                matched: 0,
                batch,
                is_done,
                error,
            })
        };
        Ok(Box::new(Lockstep {
            sides: [start(&*self.0[0])?, start(&*self.0[1])?],
            has_failed: false,
        }))
    }

    fn combine(
        &self,
        earlier: &mut dyn Read,
        later: &mut dyn Read,
        out: &mut dyn Write,
    ) -> Result<()> {
        for question in &self.0 {
            // A finished shard has matched all its lines.
            let _: (Lead, Lead) = (decode(earlier)?, decode(later)?);
            encode(&Lead::default(), out)?;
            question.combine(earlier, later, out)?;
        }
        Ok(())
    }
}

/// What one algorithm has made and the other not yet. A stored format.
#[derive(Default, Serialize, Deserialize)]
struct Lead {
    #[serde(with = "serde_bytes")]
    lines: Vec<u8>,
    failed_assertion: Option<String>,
}

struct Side {
    method: String,
    /// Its share of the work.
    weight: f64,
    source: Box<dyn Source>,
    lead: Lead,
    /// How much of `lead.lines` has been given.
    matched: usize,
    /// The rows of the lines not yet given, where rows leave typed.
    batch: Batch,
    failed_row: NamedRow,
    is_done: bool,
    error: Option<Error>,
}

impl Side {
    fn unmatched(&self) -> &[u8] {
        &self.lead.lines[self.matched..]
    }

    fn has_ended(&self) -> bool {
        self.is_done || self.error.is_some() || self.lead.failed_assertion.is_some()
    }

    fn is_needed(&self) -> bool {
        self.unmatched().is_empty() && !self.has_ended()
    }

    fn share_done(&self) -> f64 {
        let progress = self.source.progress();
        progress.fraction().unwrap_or(progress.done)
    }

    fn advance(&mut self, patience: Duration, is_settling: bool) -> Result<()> {
        match self.source.next(patience, is_settling)? {
            Poll::Block(block) => {
                self.lead.lines.drain(..std::mem::take(&mut self.matched));
                self.lead.lines.extend_from_slice(block.text.as_bytes());
                self.batch.append(&block.batch);
                self.lead.failed_assertion = block.failed_assertion;
                self.failed_row = block.failed_row;
                self.error = block.error;
                self.source.recycle(block.text);
            }
            Poll::Waiting => {}
            Poll::Done => self.is_done = true,
        }
        Ok(())
    }

    fn claim(&self) -> String {
        let line = self.unmatched().split(|&byte| byte == b'\n').next().unwrap_or_default();
        let claim = match self.unmatched() {
            [] => "ends the table".to_owned(),
            _ => format!("gives `{}`", abridged(&String::from_utf8_lossy(line))),
        };
        format!("{} {claim}", self.method)
    }
}

struct Lockstep {
    sides: [Side; 2],
    has_failed: bool,
}

impl Lockstep {
    fn side_to_advance(&mut self, is_settling: bool) -> Option<&mut Side> {
        let is_unsettled = |side: &Side| !side.has_ended() && !side.source.can_save();
        match self.sides.iter().position(is_unsettled).filter(|_| is_settling) {
            Some(unsettled) => Some(&mut self.sides[unsettled]),
            None => (self.sides.iter_mut().filter(|side| side.is_needed()))
                .min_by(|a, b| a.share_done().total_cmp(&b.share_done())),
        }
    }

    fn take_agreed_lines(&mut self) -> Vec<u8> {
        let [first, second] = self.sides.each_ref().map(Side::unmatched);
        let shorter = first.len().min(second.len());
        let same = match first[..shorter] == second[..shorter] {
            true => shorter,
            false => first.iter().zip(second).take_while(|(a, b)| a == b).count(),
        };
        let whole_lines = memchr::memrchr(b'\n', &first[..same]).map_or(0, |end| end + 1);
        let agreed = first[..whole_lines].to_vec();
        self.sides.iter_mut().for_each(|side| side.matched += whole_lines);
        agreed
    }
}

fn mismatch(first: &str, second: &str) -> Error {
    Error::check_failed(format!(
        "mismatch: {first}, but {second}. Run `josephus self-test`, and please report the command"
    ))
}

impl Source for Lockstep {
    fn next(&mut self, patience: Duration, is_settling: bool) -> Result<Poll> {
        if let Some(side) = self.side_to_advance(is_settling) {
            side.advance(patience, is_settling)?;
        }
        let mut block = Block::of_lines(self.take_agreed_lines());
        for side in self.sides.iter_mut().filter(|side| block.lines > 0 && !side.batch.is_empty()) {
            block.batch = side.batch.select(0..block.lines as usize);
            side.batch = side.batch.select(block.lines as usize..side.batch.len());
        }
        if self.sides.iter().any(Side::is_needed) {
            return Ok(Poll::Block(block));
        }
        let [first, second] = &self.sides;
        let mut ended = self.sides.iter().filter(|side| side.unmatched().is_empty());
        let failure_of = |side: &Side| side.source.verdict().and_then(|verdict| verdict.failure);
        if let Some(error) = ended.find_map(|side| side.error.clone()) {
            block.error = Some(error);
        } else if !first.unmatched().is_empty() || !second.unmatched().is_empty() {
            block.error = Some(mismatch(&first.claim(), &second.claim()));
        } else if first.is_done != second.is_done {
            block.error = Some(mismatch("--assert fails with one algorithm", "not with the other"));
        } else if first.lead.failed_assertion != second.lead.failed_assertion {
            // A summary has no line that would show this.
            block.error =
                Some(mismatch("--assert fails with both algorithms", "not at the same row"));
        } else if !first.is_done {
            block.failed_assertion = first.lead.failed_assertion.clone();
            block.failed_row = first.failed_row.clone();
        } else if failure_of(first) != failure_of(second) {
            block.error = Some(mismatch("the rows agree", "the verdicts do not"));
        } else if block.lines == 0 {
            return Ok(Poll::Done);
        }
        self.has_failed = block.error.is_some();
        Ok(Poll::Block(block))
    }

    fn can_save(&self) -> bool {
        !self.has_failed && self.sides.iter().all(|side| side.source.can_save())
    }

    fn save(&self, out: &mut dyn Write) -> Result<()> {
        for side in &self.sides {
            let failed_assertion = side.lead.failed_assertion.clone();
            encode(&Lead { lines: side.unmatched().to_vec(), failed_assertion }, out)?;
            side.source.save(out)?;
        }
        Ok(())
    }

    fn progress(&self) -> Progress {
        let [first, second] = &self.sides;
        let progress = first.source.progress();
        let Some(total) = progress.total else { return progress };
        let weighted = first.weight * first.share_done() + second.weight * second.share_done();
        Progress { done: total * weighted / (first.weight + second.weight), ..progress }
    }

    fn awaited(&self) -> Option<Awaited> {
        let needed = self.sides.iter().filter(|side| side.is_needed());
        needed.min_by(|a, b| a.share_done().total_cmp(&b.share_done()))?.source.awaited()
    }

    fn verdict(&self) -> Option<Verdict> {
        self.sides[0].source.verdict()
    }
}
