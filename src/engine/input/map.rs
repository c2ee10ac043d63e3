//! The names that `--map` gives to a file's columns.

use super::{column_name, excerpt};
use crate::{Error, Result};

/// The name of any column that the user says to leave unread.
pub(super) const IGNORED: &str = "_";

/// Our names for a file's columns, as in `n=people,survivor=J(n)`.
#[derive(Clone, Debug, Default)]
pub(crate) struct ColumnMap {
    /// Our name, and the file's as it was typed.
    pairs: Vec<(String, String)>,
}

impl ColumnMap {
    pub fn parse(text: &str) -> Result<Self> {
        let mut pairs: Vec<(String, String)> = Vec::new();
        let malformed = |piece: &str| {
            let piece = excerpt(piece);
            refuse(format!("`{piece}` is not NAME=COLUMN; write as in 'n=people,survivor=J(n)'"))
        };
        for piece in text.split(',') {
            match (piece.split_once('='), pairs.last_mut()) {
                (Some((name, label)), _) if !name.trim().is_empty() && !label.trim().is_empty() => {
                    pairs.push((column_name(name), label.to_owned()));
                }
                // The comma is the label's own, as in `J(n,k)`.
                (None, Some((_, label))) if !piece.is_empty() => *label += &format!(",{piece}"),
                _ => return Err(malformed(piece)),
            }
        }
        for (at, (name, label)) in pairs.iter().enumerate() {
            for (other_name, other_label) in &pairs[..at] {
                let is_same_name = name == other_name && name != IGNORED;
                if is_same_name || column_name(label) == column_name(other_label) {
                    let twice = excerpt(if is_same_name { name } else { label });
                    return Err(refuse(format!("{twice} is named twice; name it once")));
                }
            }
        }
        Ok(Self { pairs })
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    /// Fails if a column is given a name that is not among those `read`, as a slip would be.
    pub fn ensure_read(&self, read: &[&str]) -> Result<()> {
        match self.pairs.iter().find(|(name, _)| name != IGNORED && !read.contains(&name.as_str()))
        {
            None => Ok(()),
            Some((name, _)) => Err(refuse(format!(
                "{} is not a column that is read here; those are {}",
                excerpt(name),
                read.join(", ")
            ))),
        }
    }

    /// `header` under our names, if it has every column of the map. A column whose name the map
    /// gives to another is left with none.
    pub(super) fn rename(&self, header: &[String]) -> Option<Vec<String>> {
        let rename = |old: &String| {
            let pair = self.pairs.iter().find(|(_, label)| column_name(label) == *old);
            let is_displaced = self.pairs.iter().any(|(name, _)| name == old);
            match pair {
                Some((name, _)) => name.clone(),
                None if is_displaced => String::new(),
                None => old.clone(),
            }
        };
        let has_all = self.pairs.iter().all(|(_, label)| header.contains(&column_name(label)));
        has_all.then(|| header.iter().map(rename).collect())
    }

    /// `wanted`, which completes "found no header with ...", and what the map asks for.
    pub(super) fn add_to(&self, wanted: &str) -> String {
        let labels: Vec<String> = self.pairs.iter().map(|(_, label)| excerpt(label)).collect();
        match self.is_empty() {
            true => wanted.to_owned(),
            false => format!("{}, as --map says, and so with {wanted}", labels.join(" and ")),
        }
    }
}

fn refuse(problem: String) -> Error {
    Error::bad_input(problem).about("--map")
}
