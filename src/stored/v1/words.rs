//! The words of a version 1 job, in today's language.

use super::super::StoredJob;
use super::cells::with_cells_as_before;
use super::formula::{self, Part, Slashes, Type};
use super::input::reading_as_before;
use super::lists::with_lists_as_before;
use crate::engine::range::unambiguous;
use crate::text::excerpt;
use crate::{Error, Result};

const NO_FORMULA: [&str; 10] = [
    "--input",
    "--map",
    "--file-hash",
    "--shard",
    "--pattern",
    "--format",
    "--columns",
    "--algorithm",
    "--group-by",
    "--records",
];

const NO_LIST: [&str; 6] = ["--add", "--where", "--assert", "--having", "--rule", "--kind"];

/// The same job in today's words: `//` for each `/` between integers, a space in a list that could
/// be taken for a number with thousands commas, and what it made of `--input` and `@FILE`.
pub fn migrated(job: &StoredJob) -> Result<StoredJob> {
    let job = &with_cells_as_before(&with_lists_as_before(job))?;
    let mut words = job.0.clone();
    for word in Reading::of(job).words {
        let Some((_, slashes)) = &word.formula else {
            let word = excerpt(&job.0[word.place]);
            return Err(Error::bad_input(format!("its job has `{word}`, which is no formula")));
        };
        let text = doubled(word.text, &slashes.between_integers);
        let text = if NO_LIST.contains(&word.flag) { text } else { unambiguous(&text) };
        words[word.place] = format!("{}{text}", word.opening);
    }
    Ok(reading_as_before(StoredJob(words)))
}

/// The form in which today's jobs are compared. It has `//` for each `/` that means the same, so a
/// command of version 1 that has kept its meaning, such as `--keep 1..n/2`, is its migrated job.
pub fn with_floors_spelled_out(job: &StoredJob) -> StoredJob {
    let mut words = job.0.clone();
    for word in Reading::of(job).words {
        if let Some((_, slashes)) = &word.formula {
            let text = doubled(word.text, &slashes.under_floors);
            words[word.place] = format!("{}{text}", word.opening);
        }
    }
    StoredJob(words)
}

pub(super) fn doubled(text: &str, slashes: &[usize]) -> String {
    let letters = text.char_indices();
    letters
        .flat_map(|(at, letter)| [letter].repeat(1 + usize::from(slashes.contains(&at))))
        .collect()
}

/// A word whose value is a formula, or a list of them.
pub(super) struct Word<'a> {
    place: usize,
    pub flag: &'a str,
    /// Such as `-n=` or `--add=r=`.
    opening: &'a str,
    text: &'a str,
    pub formula: Option<(Part, Slashes)>,
}

/// The formulas of a job, and the columns that it defines.
pub(super) struct Reading<'a> {
    pub words: Vec<Word<'a>>,
    columns: Vec<(String, Part)>,
    has_small_circles: bool,
}

impl<'a> Reading<'a> {
    pub fn of(job: &'a StoredJob) -> Self {
        let is_short =
            |number: &str| number.len() <= 15 && number.bytes().all(|b| b.is_ascii_digit());
        let is_small = |sizes: &str| sizes.split([',', '.', ':', ' ']).all(is_short);
        // The sizes that `sizes` finds can outgrow any bound that has no end.
        let has_small_circles =
            job.value_of("-n").is_some_and(is_small) && job.command() != "sizes";
        let mut reading = Self { words: Vec::new(), columns: Vec::new(), has_small_circles };
        for (place, word) in job.0.iter().enumerate() {
            match word.split_once('=') {
                Some(("--summary", list)) => reading.add_measures(list),
                Some((flag, value)) if !NO_FORMULA.contains(&flag) && !value.contains('@') => {
                    let named = value.split_once('=').filter(|_| flag == "--add");
                    let text = named.map_or(value, |(_, text)| text);
                    let formula = formula::read(text, &|name| reading.column(name));
                    if let Some(((name, _), (part, _))) = named.zip(formula.as_ref()) {
                        reading.columns.push((name.to_owned(), part.clone()));
                    }
                    let opening = &word[..word.len() - text.len()];
                    reading.words.push(Word { place, flag, opening, text, formula });
                }
                _ => {}
            }
        }
        reading
    }

    /// A table's own columns, and the variables of a rule, were all integers.
    pub fn column(&self, name: &str) -> Part {
        let defined = self.columns.iter().rfind(|(known, _)| known == name);
        let own = || Part {
            is_whole: true,
            may_be_negative: name == "sign",
            reads_p: name == "p",
            is_small: self.has_small_circles && matches!(name, "n" | "left" | "turn"),
            ..Part::default()
        };
        defined.map_or_else(own, |(_, part)| part.clone())
    }

    fn add_measures(&mut self, list: &str) {
        for (function, argument) in measures(list) {
            let Part { kind, may_be_wrong, may_be_negative, reads_p, .. } = self.column(argument);
            let may_cancel = matches!(function, "sum" | "mean") && may_be_negative;
            let may_be_wrong = may_be_wrong || (may_cancel && kind == Type::Double);
            let kind = if function == "mean" { kind.max(Type::Fraction) } else { kind };
            let part = Part { kind, may_be_wrong, reads_p, ..Part::default() };
            self.columns.push((format!("{function}_{argument}"), part));
        }
    }
}

/// The function and the column of each item of `--summary` but `count`.
pub(super) fn measures(list: &str) -> impl Iterator<Item = (&str, &str)> {
    list.split(',').filter_map(|item| item.strip_suffix(')')?.split_once('('))
}
