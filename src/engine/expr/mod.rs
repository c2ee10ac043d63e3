//! The expression language: conditions on rows, computed columns, and the arithmetic inside numbers and ranges.
//!
//! Text becomes a flat postfix [`Program`], and nothing here recurses, so no input can overflow
//! the stack. A program runs on one row exactly, or on many rows in machine words.

mod batch;
mod bounds;
mod call;
mod condition;
mod cost;
mod count;
mod count_steps;
mod counter;
mod curve;
mod formula;
mod huge;
mod lanes;
mod linear;
mod number;
mod operator;
mod parser;
mod polynomial;
mod program;
mod quotient;
mod rational;
mod real;
mod sequences;
mod shape;
mod size;
#[cfg(test)]
mod tests;
mod token;
mod types;

pub(crate) use bounds::Bounds;
pub(crate) use condition::Condition;
pub(crate) use count::CountExpression;
pub(crate) use curve::Curve;
pub(crate) use formula::{Formula, Scratch};
pub(crate) use number::{Number, gcd};
pub(crate) use parser::{Names, Variables, parse_arithmetic, parse_number};
pub(crate) use program::Program;
pub(crate) use real::{Real, compare};
pub(crate) use token::{Fault, Token, Tokens};

/// A sentence for a message, with a space before it, if `word` may be a slip for one of `names`.
pub(crate) fn suggestion(word: &str, names: &[&str]) -> String {
    let near = nearest_name(word, names.iter().copied());
    near.map(|near| format!(" Did you mean `{near}`?")).unwrap_or_default()
}

/// The name that `word` is most likely a slip for, if any is near.
pub(crate) fn nearest_name<'a>(
    word: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    let distance = |name: &str| {
        let name = name.to_lowercase();
        let edits = strsim::osa_distance(&word, &name);
        let is_part =
            length >= 3 && name.len() >= 3 && (name.contains(&word) || word.contains(&name));
        (is_part || 3 * edits <= length.max(name.len())).then_some(edits)
    };
    let near = names.into_iter().filter_map(|name| Some((distance(name)?, name)));
    near.min_by_key(|&(edits, _)| edits).map(|(_, name)| name)
}
