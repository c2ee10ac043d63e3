//! A spec as the words of a stored job, and back.

use super::{Field, Fields, Flag};
use crate::text::excerpt;
use crate::{Error, Result};

/// A number that is longer than this in decimal stays as it was typed, such as `10^100000`.
const LONGEST_SPELLED_OUT: usize = 200;

/// The canonical words: one for each flag, `--flag` or `--flag=value`, with defaults left out.
pub(crate) fn write_words(fields: &Fields) -> Vec<String> {
    // With no `-p`, a column of the input that is named like a step would be taken for it.
    let has_input = fields.iter().any(|(flag, field)| flag.name == "--input" && is_given(*field));
    let word = |flag: &Flag, typed: String| {
        let is_short = |text: &String| text.len() <= LONGEST_SPELLED_OUT.max(2 * typed.len());
        let value = (flag.canonical)(&typed).filter(is_short);
        let value = value.as_deref().unwrap_or(typed.trim());
        let joint = if flag.name.is_empty() || flag.is_switch() { "" } else { "=" };
        let is_needed = flag.default != Some(value) || (has_input && flag.name == "-p");
        is_needed.then(|| format!("{}{joint}{value}", flag.name))
    };
    let given = fields
        .iter()
        .flat_map(|(flag, field)| field.texts().into_iter().map(move |text| (flag, text)));
    given.filter_map(|(flag, text)| word(flag, text)).collect()
}

/// Reads flags into their fields. A value follows `=`, or is the next word.
pub(crate) fn read_words(words: &[impl AsRef<str>], mut fields: Fields) -> Result<()> {
    let mut words = words.iter().map(AsRef::as_ref);
    while let Some(word) = words.next() {
        let (name, value) = match word.split_once('=') {
            _ if !word.starts_with('-') => ("", Some(word)),
            Some((name, value)) => (name, Some(value)),
            None => (word, None),
        };
        let Some((flag, field)) = fields.iter_mut().find(|(flag, _)| flag.name == name) else {
            let word = excerpt(word);
            return Err(Error::bad_input(format!("`{word}` is not a flag of this table")));
        };
        let value = match (flag.is_switch(), value) {
            (true, None) => Ok(""),
            (true, Some(_)) => Err(Error::bad_input("it takes no value")),
            (false, value) => {
                value.or_else(|| words.next()).ok_or_else(|| Error::bad_input("it needs a value"))
            }
        };
        let read = value.and_then(|value| match is_given(*field) && !field.repeats() {
            true => Err(Error::bad_input("it is given twice; give it once")),
            false => field.read(value),
        });
        read.map_err(|error| error.about(flag.label()))?;
    }
    ensure_complete(&fields)
}

/// Fails if a flag that is needed is missing, or two are given that exclude each other.
pub(crate) fn ensure_complete(fields: &Fields) -> Result<()> {
    let given = fields.iter().filter(|(_, field)| is_given(*field));
    let given: Vec<&str> = given.map(|(flag, _)| flag.name).collect();
    for (flag, _) in fields {
        if !given.contains(&flag.name) {
            // A file may have a column for it.
            let mut sources = flag.implied_by.into_iter().chain(["--input"]);
            if flag.is_required && !sources.any(|source| given.contains(&source)) {
                let or = flag.implied_by.map_or(String::new(), |other| format!(" or {other}"));
                return Err(Error::bad_input(format!("{} is missing; give it{or}", flag.label())));
            }
        } else if let Some(other) = flag.excludes.iter().find(|other| given.contains(other)) {
            return Err(Error::bad_input(format!(
                "{} cannot be used with {other}; leave one of them out",
                flag.name
            )));
        }
    }
    Ok(())
}

fn is_given(field: &dyn Field) -> bool {
    !field.texts().is_empty()
}
