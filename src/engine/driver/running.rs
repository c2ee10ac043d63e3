//! A table in the making: its blocks, in order, on their way through the sink.

use std::time::{Duration, Instant};

use super::source::{Poll, Source};
use super::{Settings, Status, Verdict, Workers};
use crate::engine::{Batch, Block, Cut, Sink};
use crate::{ErrorKind, Result};

/// The longest wait for a block before looking at the cancel token, progress and the clock.
const PATIENCE: Duration = Duration::from_millis(25);

const REPORT_INTERVAL: Duration = Duration::from_millis(50);

/// How a table ended.
#[derive(Clone, Debug)]
pub(crate) struct Ending {
    pub verdict: Option<Verdict>,
    pub is_cut_short: bool,
}

pub(crate) struct Running {
    pub(super) source: Box<dyn Source>,
    pub(super) sink: Sink,
    pub(super) settings: Settings,
    pub(super) workers: Workers,
    /// Whether what comes before the first row has been written.
    pub(super) has_begun: bool,
    pub(super) last_report: Option<Instant>,
    pub ending: Option<Ending>,
}

impl Running {
    /// Passes the next bytes of the table to `write`, if they come within a moment.
    pub fn advance(
        &mut self,
        is_settling: bool,
        write: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        if !std::mem::replace(&mut self.has_begun, true) {
            write(self.sink.begin(self.source.progress().total.is_none()))?;
        }
        let ending = self.step(is_settling, |sink, block| {
            let (bytes, cut) = sink.accept(block);
            write(bytes).map(|()| cut)
        })?;
        if ending.is_some() {
            write(self.sink.finish())?;
        }
        self.ending = ending;
        Ok(())
    }

    /// Puts the next rows in `batch`, if they come within a moment. An error comes after them.
    pub(super) fn advance_typed(&mut self, batch: &mut Batch) -> Result<()> {
        self.ending = self.step(false, |sink, block| {
            let cut = sink.accept_typed(block);
            *batch = std::mem::take(&mut block.batch);
            Ok(cut)
        })?;
        Ok(())
    }

    fn step(
        &mut self,
        is_settling: bool,
        accept: impl FnOnce(&mut Sink, &mut Block) -> Result<Option<Cut>>,
    ) -> Result<Option<Ending>> {
        if self.last_report.is_none_or(|last| last.elapsed() >= REPORT_INTERVAL) {
            self.report(false);
        }
        match self.workers.watching(|| self.source.next(PATIENCE, is_settling))? {
            Poll::Waiting => Ok(None),
            Poll::Done => {
                let verdict = self.source.verdict().filter(|_| !self.sink.is_shard());
                Ok(Some(Ending { verdict, is_cut_short: false }))
            }
            Poll::Block(mut block) => match self.pass_on(&mut block, accept)? {
                // The question has ended before a summary's first row, so its verdict stands.
                Some(Cut::Limit) if self.sink.is_summary() => {
                    Ok(Some(Ending { verdict: self.source.verdict(), is_cut_short: true }))
                }
                Some(cut) => Ok(Some(Ending { verdict: verdict_on(cut), is_cut_short: true })),
                None => {
                    self.source.recycle(block.text);
                    block.error.map_or(Ok(None), Err)
                }
            },
        }
    }

    fn pass_on(
        &mut self,
        block: &mut Block,
        accept: impl FnOnce(&mut Sink, &mut Block) -> Result<Option<Cut>>,
    ) -> Result<Option<Cut>> {
        let cut = accept(&mut self.sink, block)?;
        if let (Some(Cut::FailedAssertion(_)), Some(tell)) =
            (&cut, &self.settings.on_counterexample)
        {
            for (heading, field) in &mut block.failed_row {
                if heading.kind == crate::engine::Kind::Double {
                    *field = field.clone().into_double();
                }
            }
            tell(&block.failed_row);
        }
        Ok(cut)
    }

    pub(super) fn report(&mut self, is_finished: bool) {
        self.last_report = Some(Instant::now());
        if let Some(report) = &self.settings.on_progress {
            let (progress, rows) = (self.source.progress(), self.sink.rows());
            report(&Status { progress, awaited: self.source.awaited(), rows, is_finished });
        }
    }

    /// What a checkpoint would hold now, if one can be made.
    #[cfg(test)]
    pub fn snapshot(&self) -> Option<(crate::engine::SinkState, Vec<u8>)> {
        let mut state = Vec::new();
        self.source.can_save().then(|| self.source.save(&mut state).unwrap())?;
        Some((self.sink.state().clone(), state))
    }

    pub(super) fn place(&self) -> String {
        let rows = || format!("row {}", self.sink.rows() + 1);
        let place = self.source.progress().fraction().map_or_else(rows, percent);
        match self.source.awaited() {
            Some(awaited) => format!("{place}, with {awaited}"),
            None => place,
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.workers.stop();
    }
}

fn verdict_on(cut: Cut) -> Option<Verdict> {
    let (message, kind) = match cut {
        Cut::Limit => return None,
        Cut::FailedAssertion(message) => (message, ErrorKind::CheckFailed),
        Cut::UnsettledRecord(message) => (message, ErrorKind::Unfinished),
        Cut::EmptyInBfile { index, cause } => (
            format!("the b-file ends before index {index}, where {cause}, or use another --format"),
            ErrorKind::Unfinished,
        ),
    };
    Some(Verdict { message, failure: Some(kind) })
}

/// Rounded down, with the digits that it takes to tell some work from none.
pub(crate) fn percent(fraction: f64) -> String {
    let percent = 100.0 * fraction;
    let decimals = if percent > 0.0 { (-percent.log10()).ceil().clamp(0.0, 12.0) } else { 0.0 };
    let scale = 10f64.powf(decimals);
    format!("{:.*}%", decimals as usize, (percent * scale).floor() / scale)
}

#[cfg(test)]
mod tests {
    #[test]
    fn little_work_is_not_shown_as_none() {
        let shown = [0.0, 0.000_034, 0.005, 0.379, 0.999_9, 1.0].map(super::percent);
        assert_eq!(shown, ["0%", "0.003%", "0.5%", "37%", "99%", "100%"]);
    }
}
