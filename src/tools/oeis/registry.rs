//! Each sequence, with the OEIS's own offset and conventions, and how the engine makes it.

use super::derived::{self, last_column};
use super::{Terms, rows};
use crate::engine::Settings;
use crate::engine::input::excerpt;
use crate::math::Lazy;
use crate::{Error, Result};

/// A line of `entries.tsv`.
pub(crate) struct Entry {
    pub id: &'static str,
    /// The index of the first term.
    pub offset: u64,
    /// The first terms, where the OEIS fixes them by convention and no circle or deck gives them.
    convention: Vec<&'static str>,
    /// The command whose last column has the other terms. With none, [`derived::terms`] has them.
    table: Option<&'static str>,
    pub meaning: &'static str,
}

pub(crate) static REGISTRY: Lazy<Vec<Entry>> = Lazy::new(|| {
    let lines = include_str!("entries.tsv").lines().skip(1);
    lines.map(|line| Entry::read(line).expect("the tests read every line")).collect()
});

impl Entry {
    fn read(line: &'static str) -> Option<Self> {
        let [id, offset, convention, table, meaning] = Vec::from_iter(line.split('\t'))[..] else {
            return None;
        };
        let convention = convention.split_terminator(',').collect();
        let table = Some(table).filter(|table| !table.is_empty());
        Some(Self { id, offset: offset.parse().ok()?, convention, table, meaning })
    }

    /// Takes `A006257`, `a006257`, `006257` and `6257`.
    pub fn find(id: &str) -> Result<&'static Self> {
        let number = |id: &str| id.strip_prefix(['A', 'a']).unwrap_or(id).parse::<u32>().ok();
        REGISTRY.iter().find(|entry| number(entry.id) == number(id.trim())).ok_or_else(|| {
            Error::bad_input(format!(
                "{} is not a sequence that this program computes; `josephus oeis --list` shows the {} \
                 that it does",
                excerpt(id),
                REGISTRY.len()
            ))
        })
    }

    /// The plain command that writes the b-file, less any first terms that are a convention.
    pub fn command(&self) -> Option<String> {
        let table = self.table?;
        // A b-file has one number a row.
        if table.ends_with("--columns pile") {
            return Some(format!("josephus {table}"));
        }
        let offset = self.offset + self.convention.len() as u64;
        Some(format!("josephus {table} --format bfile --offset {offset}"))
    }

    pub(super) fn terms(&'static self, settings: &Settings) -> Result<Terms> {
        let computed = match self.table {
            Some(table) => last_column(rows(table, settings)?),
            None => derived::terms(self.id, settings)?,
        };
        Ok(Box::new(self.convention.iter().map(|&term| Ok(term.to_owned())).chain(computed)))
    }
}
