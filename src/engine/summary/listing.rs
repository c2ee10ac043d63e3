//! The order of a summary's rows, with the circles that have no group among them.

use std::iter::Peekable;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::Groups;
use crate::engine::expr::Number;
use crate::engine::{Array, Block, Layout, Rows, Text, Value};
use crate::{Error, Result};

const GROUPS_A_BLOCK: usize = 4096;

/// What is still to be given of some finished groups.
pub(super) struct Listing {
    ascending: Peekable<std::vec::IntoIter<usize>>,
    /// The next circle of `-n`, if some have no group. They are not stored, as they may be many.
    next_size: Option<BigUint>,
    /// The key of the next row, if that is a b-file's index.
    next_index: Option<BigInt>,
}

impl Listing {
    /// Unless the groups `are_final`, others may yet fill their gaps.
    pub fn new(groups: &Groups, are_final: bool) -> Self {
        let (summary, ascending) = (&groups.summary, groups.keys.ascending());
        let sizes = summary.sizes.as_ref();
        let lacking = sizes.filter(|sizes| are_final && sizes.len() != Some(groups.len().into()));
        let first = ascending.first().filter(|_| summary.is_indexed_by_key);
        Self {
            next_size: lacking.and_then(|sizes| sizes.first()),
            next_index: first.and_then(|&group| whole(&groups.keys.of(group)[0])),
            ascending: ascending.into_iter().peekable(),
        }
    }

    pub fn next_index(&self) -> Option<BigInt> {
        self.next_index.clone()
    }

    pub fn is_done(&self) -> bool {
        self.ascending.len() == 0 && self.next_size.is_none()
    }

    /// The next groups, in their stored form.
    pub fn lines(&mut self, groups: &Groups) -> Vec<u8> {
        groups.lines(self.ascending.by_ref().take(GROUPS_A_BLOCK))
    }

    /// The next rows of the summary, which any thread may write.
    pub fn next_page(&mut self, groups: &Groups) -> Page {
        let mut page = Page { lines: Vec::new(), gap: None, error: None };
        while page.lines.len() < GROUPS_A_BLOCK && page.gap.is_none() {
            let line = match self.next_line(groups) {
                Ok(Some(line)) => line,
                Ok(None) => break,
                Err(error) => return Page { error: Some(error), ..page },
            };
            if let (Line::Group(group), true) = (&line, groups.summary.is_indexed_by_key) {
                match &mut self.next_index {
                    Some(index) if whole(&groups.keys.of(*group)[0]).as_ref() == Some(index) => {
                        *index += 1
                    }
                    _ => page.gap = Some(page.lines.len()),
                }
            }
            page.lines.push(line);
        }
        page
    }

    fn next_line(&mut self, groups: &Groups) -> Result<Option<Line>> {
        if let Some((n, sizes)) = self.next_size.take().zip(groups.summary.sizes.as_ref()) {
            self.next_size = sizes.next_from(&(&n + 1u8));
            let n = Value::from(n);
            if self.ascending.peek().is_none_or(|&group| groups.keys.of(group)[0] != n) {
                return Ok(Some(Line::NoGroup(n)));
            }
        }
        let Some(group) = self.ascending.next() else { return Ok(None) };
        if self.ascending.peek().is_some_and(|&next| groups.keys.are_too_close(group, next)) {
            let key = Vec::from_iter(groups.keys.of(group).iter().map(Value::brief)).join(", ");
            return Err(Error::unfinished(format!(
                "--group-by: nothing tells whether two keys near {key} are equal; group by integers, as in --add 'y=floor(x*10^9)'"
            )));
        }
        Ok(Some(Line::Group(group)))
    }
}

/// Consecutive rows of a summary.
pub(super) struct Page {
    lines: Vec<Line>,
    /// The line before which a b-file lacks an index.
    gap: Option<usize>,
    /// What went wrong after the last line.
    error: Option<Error>,
}

enum Line {
    Group(usize),
    /// A circle.
    NoGroup(Value),
}

impl Page {
    pub fn into_block(self, groups: &Groups, layout: &Arc<Layout>) -> Block {
        let mut rows = Rows::new(layout);
        let (before, after) = self.lines.split_at(self.gap.unwrap_or(self.lines.len()));
        let mut written = write(before, groups, &mut rows);
        if written.is_ok() && self.gap.is_some() {
            rows.skip_key();
            written = write(after, groups, &mut rows);
        }
        let mut block = rows.take_block(Text::default());
        block.error = block.error.or(written.err()).or(self.error);
        block
    }
}

/// Adds the rows before the first that fails.
fn write(lines: &[Line], groups: &Groups, rows: &mut Rows) -> Result<()> {
    let width = groups.summary.schema.headings.len();
    let mut columns =
        Vec::from_iter((0..width).map(|_| Array::Words(Vec::with_capacity(lines.len()))));
    let (mut row, mut len) = (Vec::new(), 0);
    let outcome = lines.iter().try_for_each(|line| {
        match line {
            Line::Group(group) => groups.row(*group, &mut row)?,
            Line::NoGroup(n) => groups.row_of_none(n.clone(), &mut row),
        }
        columns.iter_mut().zip(row.drain(..)).for_each(|(column, field)| column.push(field));
        len += 1;
        Ok(())
    });
    if len > 0 {
        rows.batch(len, &Vec::from_iter(columns.iter().map(Array::column)));
    }
    outcome
}

/// A quotient that is whole serves as an index too.
fn whole(key: &Value) -> Option<BigInt> {
    Number::of(key).filter(Number::is_integer).map(Number::into_big)
}
