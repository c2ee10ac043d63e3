//! Finding the line that names the columns, below any titles.

use super::layout::{Layout, is_decoration};
use super::{Lines, excerpt};
use crate::{Error, Result};

/// A header is sought no further down than this many lines, or lines of numbers.
const MOST_LINES: usize = 1000;
const MOST_NUMBER_LINES: usize = 5;

/// The names given to the columns of a b-file, which has no header.
const B_FILE_COLUMNS: [&str; 2] = ["index", "value"];

pub(super) struct Header {
    pub layout: Layout,
    pub text: String,
    /// As the file spells them.
    pub labels: Vec<String>,
    pub names: Vec<String>,
}

/// The form in which column names are compared: `Fixed Points` is `fixed_points`.
pub(crate) fn column_name(label: &str) -> String {
    label.split_whitespace().collect::<Vec<_>>().join("_").to_lowercase()
}

impl Header {
    fn new(layout: Layout, text: &str) -> Self {
        let labels = layout.split(text);
        let names = labels.iter().map(|label| column_name(label)).collect();
        Self { layout, text: text.to_owned(), labels, names }
    }

    /// The accepted way to divide `text` that gives the most columns; spaces are a last resort.
    fn read(text: &str, accepts: impl Fn(&[String]) -> bool) -> Option<Self> {
        let headers = Layout::ALL.iter().rev().map(|&layout| Self::new(layout, text));
        headers.filter(|header| !header.names.is_empty() && accepts(&header.names)).max_by_key(
            |h| {
                let is_marked = matches!(h.layout, Layout::Delimited(_)) && h.names.len() > 1;
                let is_aligned = h.layout == Layout::Aligned && h.names.len() > 1;
                (h.layout == Layout::Json, is_marked, is_aligned, h.names.len())
            },
        )
    }

    /// Leaves `lines` just before the first row.
    ///
    /// A title may hold the names too ("least p for each n"), so the header is the last line that
    /// `is_header` accepts before the numbers begin.
    pub fn find(
        lines: &mut Lines,
        wanted: &str,
        is_header: impl Fn(&[String]) -> bool,
    ) -> Result<Self> {
        let mut seen: Vec<(u64, String)> = Vec::new();
        let mut found: Option<(usize, Self)> = None;
        let mut number_lines = 0;
        while seen.len() < MOST_LINES && number_lines < MOST_NUMBER_LINES && lines.advance()? {
            let text = lines.text();
            seen.push((lines.number(), text.to_owned()));
            if is_decoration(text) {
                continue;
            }
            if is_numbers(text) {
                number_lines += 1;
                if found.is_some() {
                    break;
                }
            } else if let Some(header) = Self::read(text, &is_header) {
                if header.layout == Layout::Json {
                    // An earlier object is a row that is damaged or lacks a key, and no title.
                    let first =
                        seen.iter().position(|(_, text)| text.trim_start().starts_with('{'));
                    found = first.map(|first| (first, header));
                    break;
                }
                found = Some((seen.len(), header));
            }
        }
        let Some((first_row, header)) = found.or_else(|| b_file(&seen, &is_header)) else {
            return Err(missing(&seen, wanted).about(lines.name()));
        };
        lines.unread(seen.drain(first_row..));
        Ok(header)
    }
}

/// Whether most of the words of `text` are numbers, as in a row and not in a title.
fn is_numbers(text: &str) -> bool {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    let lead: i32 = words.take(100).map(|word| if is_number(word) { 1 } else { -1 }).sum();
    lead > 0 && !text.trim_start().starts_with('{')
}

fn b_file(
    seen: &[(u64, String)],
    is_header: impl Fn(&[String]) -> bool,
) -> Option<(usize, Header)> {
    let first = seen.iter().position(|(_, text)| !is_decoration(text) && !text.starts_with('#'))?;
    let header = Header::new(Layout::Spaced, &B_FILE_COLUMNS.join(" "));
    let text = &seen[first].1;
    let is_pair = is_numbers(text) && text.split_whitespace().count() == 2 && !text.contains(',');
    (is_pair && is_header(&header.names)).then_some((first, header))
}

fn missing(seen: &[(u64, String)], wanted: &str) -> Error {
    if b_file(seen, |_| true).is_some() {
        let [index, value] = B_FILE_COLUMNS;
        return Error::bad_input(format!(
            "found no header with {wanted}; this looks like a b-file, whose columns are called \
             {index} and {value}"
        ));
    }
    let texts = seen.iter().filter(|(_, text)| !is_decoration(text));
    let likeliest = texts.take_while(|(_, text)| !is_numbers(text)).last();
    let advice = match likeliest.and_then(|(_, text)| Header::read(text, |_| true)) {
        _ if seen.first().is_some_and(|(_, text)| text.starts_with('[')) => {
            "this looks like a JSON array; write one object a line".to_owned()
        }
        Some(header) => {
            let named = header.labels.iter().filter(|label| !label.is_empty());
            let labels: Vec<_> = named.take(20).map(|label| excerpt(label)).collect();
            format!("its columns are {}", labels.join(", "))
        }
        None => "add a first line that names the columns".to_owned(),
    };
    Error::bad_input(format!("found no header with {wanted}; {advice}"))
}
