//! The text of `--summary`, such as `count,s=sd(p/n)`.

use super::plan::{FUNCTIONS, Function};
use crate::engine::expr::suggestion;
use crate::text::excerpt;
use crate::{Error, Result};

pub(crate) struct Item {
    /// The name of its column.
    pub(super) name: String,
    /// The function and its argument, unless it is `count`.
    pub(super) measure: Option<(Function, String)>,
}

impl Item {
    pub fn list(text: &str) -> Result<Vec<Self>> {
        let mut depth = 0;
        let is_between_items = |letter: char| {
            depth += nesting(letter);
            letter == ',' && depth == 0
        };
        text.split(is_between_items).map(Self::parse).collect()
    }

    fn parse(item: &str) -> Result<Self> {
        let (name, call) = match item.split_once('=').filter(|(name, _)| !name.contains('(')) {
            Some((name, call)) => (Some(checked_name(name.trim())?), call.trim()),
            None => (None, item.trim()),
        };
        if call == "count" {
            return Ok(Self { name: name.unwrap_or(call).to_owned(), measure: None });
        }
        let (word, rest) = call.split_once('(').unwrap_or((call, ""));
        let word = word.trim();
        let known = FUNCTIONS.iter().find(|(known, _)| *known == word);
        let argument = rest.strip_suffix(')').map(str::trim).filter(|it| is_one_argument(it));
        let Some((&(_, function), argument)) = known.zip(argument) else {
            let hint = match known.is_some() || word == "count" {
                true => String::new(),
                false => suggestion(word, &["count", "min", "max", "sum", "mean", "sd"]),
            };
            return Err(Error::bad_input(format!(
                "--summary: cannot read `{}`.{hint} Each item is count, min(x), max(x), sum(x), mean(x) or sd(x), for an expression x, and may begin with NAME=",
                excerpt(item.trim())
            )));
        };
        let words = call.split(|letter| !is_in_name(letter)).filter(|word| !word.is_empty());
        let name = name.map_or_else(|| Vec::from_iter(words).join("_"), str::to_owned);
        Ok(Self { name, measure: Some((function, argument.to_owned())) })
    }

    pub fn argument(&self) -> Option<&str> {
        self.measure.as_ref().map(|(_, argument)| argument.as_str())
    }

    /// The argument, unless it is only the name of a column.
    pub fn formula(&self) -> Option<&str> {
        self.argument().filter(|argument| !is_name(argument))
    }
}

fn nesting(letter: char) -> i64 {
    i64::from(letter == '(') - i64::from(letter == ')')
}

/// What is between the outer brackets of `max(p)/min(p)` is not.
fn is_one_argument(text: &str) -> bool {
    let deeper = |depth: i64, letter| Some(depth + nesting(letter)).filter(|&depth| depth >= 0);
    !text.is_empty() && text.chars().try_fold(0, deeper).is_some()
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(is_in_name)
}

fn checked_name(name: &str) -> Result<&str> {
    Some(name).filter(|name| name.is_ascii() && is_name(name)).ok_or_else(|| {
        Error::bad_input(format!(
            "--summary: `{}` is no name; use ASCII letters, digits and `_`, and start with no digit",
            excerpt(name)
        ))
    })
}
