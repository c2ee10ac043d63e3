//! A job in canonical form: all that decides a table's bytes and its saved state.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::v1::with_floors_spelled_out;
use crate::text::abridged;

/// A command and its arguments. Each option is one word, `--flag` or `--flag=value`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct StoredJob(pub Vec<String>);

impl StoredJob {
    pub fn command(&self) -> &str {
        self.0.first().map_or("", String::as_str)
    }

    pub fn value_of(&self, flag: &str) -> Option<&str> {
        self.0.iter().find_map(|word| word.strip_prefix(flag)?.strip_prefix('='))
    }

    /// The words that give any of `flags`.
    pub fn words_of(&self, flags: &[&str]) -> Vec<String> {
        self.0.iter().filter(|word| flags.contains(&flag_of(word))).cloned().collect()
    }

    pub fn without(&self, flag: &str) -> Self {
        Self(self.0.iter().filter(|word| flag_of(word) != flag).cloned().collect())
    }

    /// Whether it has `--input` or an `@FILE`.
    pub fn reads_files(&self) -> bool {
        self.value_of("--input").is_some() || self.0.iter().any(|word| word.contains('@'))
    }

    /// The command that goes on with its work in `table`.
    pub fn resumption(&self, table: &Path) -> String {
        format!("josephus {self} {} --resume", Self(vec![format!("-o={}", table.display())]))
    }

    /// How `self` differs from `stored`, in words, if it does.
    pub fn difference(&self, stored: &Self) -> Option<String> {
        if self.command() != stored.command() {
            return Some(format!("that job is `{stored}`"));
        }
        let flags: BTreeSet<&str> = self.0.iter().chain(&stored.0).map(|w| flag_of(w)).collect();
        let compared = [self, stored].map(with_floors_spelled_out);
        let differences = flags.into_iter().filter_map(|flag| {
            let [now, then] = [self, stored].map(|job| Self(job.words_of(&[flag])));
            if flag == "--file-hash" {
                return now.changed_file(&then);
            }
            let show = |job: Self| match job.0.is_empty() {
                true => format!("no {flag}"),
                false => abridged(&job.to_string()),
            };
            (compared[0].words_of(&[flag]) != compared[1].words_of(&[flag]))
                .then(|| format!("that job has {} and this one {}", show(then), show(now)))
        });
        Some(differences.collect::<Vec<_>>().join("; ")).filter(|text| !text.is_empty())
    }

    /// Says which file has another hash in `stored`. Both hold only words of `--file-hash`.
    fn changed_file(&self, stored: &Self) -> Option<String> {
        self.0.iter().filter(|word| !stored.0.contains(word)).find_map(|word| {
            let (start, _) = word.rsplit_once('=')?;
            let name = start.split_once('=')?.1;
            stored.value_of(start).map(|_| format!("{name} has changed between the two runs"))
        })
    }
}

fn flag_of(word: &str) -> &str {
    word.split_once('=').map_or(word, |(flag, _)| flag)
}

/// As it would be typed.
impl fmt::Display for StoredJob {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let typed = |word: &String| match word.split_once('=') {
            Some((flag, value)) => {
                let is_plain =
                    |letter: char| letter.is_alphanumeric() || ".,:/^+-".contains(letter);
                let joint = if value.starts_with('-') { '=' } else { ' ' };
                match shlex::try_quote(value) {
                    Ok(quoted) if !value.chars().all(is_plain) => format!("{flag}{joint}{quoted}"),
                    _ => format!("{flag}{joint}{value}"),
                }
            }
            None => word.clone(),
        };
        out.write_str(&self.0.iter().map(typed).collect::<Vec<_>>().join(" "))
    }
}
