//! The order of a summary's rows, with the circles that have no group among them.

use std::iter::Peekable;

use num_bigint::{BigInt, BigUint};

use super::Groups;
use crate::engine::expr::Number;
use crate::engine::{Rows, Value};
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

    /// Adds the next rows of the summary.
    pub fn write(&mut self, groups: &Groups, rows: &mut Rows) -> Result<()> {
        let mut row = Vec::new();
        for _ in 0..GROUPS_A_BLOCK {
            if rows.is_stopped() || !self.next_row(groups, &mut row)? {
                break;
            }
            if groups.summary.is_indexed_by_key {
                match &mut self.next_index {
                    Some(index) if whole(&row[0]).as_ref() == Some(index) => *index += 1,
                    _ => rows.skip_key(),
                }
            }
            rows.push(&row);
        }
        Ok(())
    }

    /// Gives `false` if there is none.
    fn next_row(&mut self, groups: &Groups, row: &mut Vec<Value>) -> Result<bool> {
        if let Some((n, sizes)) = self.next_size.take().zip(groups.summary.sizes.as_ref()) {
            self.next_size = sizes.next_from(&(&n + 1u8));
            let n = Value::from(n);
            if self.ascending.peek().is_none_or(|&group| groups.keys.of(group)[0] != n) {
                groups.row_of_none(n, row);
                return Ok(true);
            }
        }
        let Some(group) = self.ascending.next() else { return Ok(false) };
        if self.ascending.peek().is_some_and(|&next| groups.keys.compare(group, next).is_eq()) {
            let key = Vec::from_iter(groups.keys.of(group).iter().map(Value::brief)).join(", ");
            return Err(Error::unfinished(format!(
                "--group-by: nothing tells whether two keys near {key} are equal; group by integers, as in --add 'y=floor(x*10^9)'"
            )));
        }
        groups.row(group, row).map(|()| true)
    }
}

/// A quotient that is whole serves as an index too.
fn whole(key: &Value) -> Option<BigInt> {
    Number::of(key).filter(Number::is_integer).map(Number::into_big)
}
