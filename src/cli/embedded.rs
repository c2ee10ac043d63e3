//! Running a table command inside another command.

use std::collections::VecDeque;

use super::table::Table;
use super::table_command::Invocation;
use crate::engine::{Format, Pull, Verdict};
use crate::{Error, Result};

/// The rows of a table command, as they are asked for. Dropping them stops the work.
pub(crate) fn rows(
    arguments: &[String],
) -> Result<impl Iterator<Item = Result<Vec<String>>> + use<>> {
    rows_of(Table::parse(arguments)?)
}

pub(crate) fn rows_of(
    mut invocation: Invocation,
) -> Result<impl Iterator<Item = Result<Vec<String>>> + use<>> {
    invocation.options.rows.format = Format::Tsv;
    invocation.options.rows.no_header = true;
    let mut lines = Lines::of(&invocation)?;
    let split = |line: String| line.trim_end_matches('\n').split('\t').map(str::to_owned).collect();
    let mut has_ended = false;
    Ok(std::iter::from_fn(move || match lines.next() {
        Some(line) => Some(line.map(split)),
        None if std::mem::replace(&mut has_ended, true) => None,
        None => {
            let verdict = lines.verdict()?;
            Some(Err(Error::new(verdict.failure?, &verdict.message)))
        }
    }))
}

/// A table's lines, each with its line end.
pub(crate) struct Lines {
    pull: Pull,
    unread: VecDeque<u8>,
    /// How much of `unread` is known to hold no line end.
    searched: usize,
    error: Option<Error>,
    has_failed: bool,
}

impl Lines {
    pub fn of(invocation: &Invocation) -> Result<Self> {
        let pull = invocation.sweep()?.pull()?;
        Ok(Self { pull, unread: VecDeque::new(), searched: 0, error: None, has_failed: false })
    }

    pub fn verdict(&self) -> Option<&Verdict> {
        self.pull.ending()?.verdict.as_ref()
    }
}

impl Iterator for Lines {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Result<String>> {
        loop {
            if let Some(at) = self.unread.range(self.searched..).position(|&byte| byte == b'\n') {
                let end = std::mem::take(&mut self.searched) + at;
                return Some(Ok(self.unread.drain(..=end).map(char::from).collect()));
            }
            self.searched = self.unread.len();
            if self.has_failed || self.pull.ending().is_some() {
                return self.error.take().map(Err);
            }
            let mut keep = |bytes: &[u8]| {
                self.unread.extend(bytes);
                Ok(())
            };
            self.error = self.pull.advance(false, &mut keep).err();
            self.has_failed = self.error.is_some();
        }
    }
}
