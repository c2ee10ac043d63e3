//! Reading files as people really have them: re-saved, pasted, compressed or downloaded.

mod header;
mod layout;
mod lines;
mod number;
mod sequence;
mod source;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use header::column_name;
pub(crate) use lines::Lines;
pub(crate) use number::{integer, is_spreadsheet_rounding, real};
pub(crate) use sequence::{BFile, Term, terms, words};
pub(crate) use table::TableReader;

/// A user's text, cut short and with no control characters, for a message.
pub(crate) fn excerpt(text: &str) -> String {
    const SHOWN: usize = 60;
    let visible = |c: char| if c.is_control() { ' ' } else { c };
    let mut shown: String = text.chars().take(SHOWN).map(visible).collect();
    if text.chars().nth(SHOWN).is_some() {
        shown.push_str("...");
    }
    shown
}
