//! The ways in which one line divides into fields.

use std::fmt;
use std::ops::Range;

use csv::StringRecord;
use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{excerpt, is_digits};
use crate::Error;

/// A field takes many times the memory of its separator, so a row may have no more than these.
pub(super) const MOST_FIELDS: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum InputLayout {
    Delimited(u8),
    /// Two or more spaces divide fields, since one divides the numbers of a list.
    Aligned,
    Spaced,
    /// The lines of a b-file, with any separator and no header.
    Pairs,
    /// One JSON object a line.
    Json,
}

impl InputLayout {
    /// Those that a header can have, in order of preference.
    pub const ALL: [Self; 7] = [
        Self::Json,
        Self::Delimited(b','),
        Self::Delimited(b';'),
        Self::Delimited(b'\t'),
        Self::Delimited(b'|'),
        Self::Aligned,
        Self::Spaced,
    ];

    /// The fields of `line`; for JSON, its keys. Too slow for the rows.
    pub fn split(self, line: &str) -> Vec<String> {
        match self {
            Self::Delimited(delimiter) => {
                let mut record = StringRecord::new();
                let found = csv_reader(delimiter, line.as_bytes()).read_record(&mut record);
                unescape_markdown(delimiter, &mut record);
                let fields = record.iter().filter(|_| found.is_ok());
                fields.map(|field| bare(field).to_owned()).collect()
            }
            Self::Aligned => aligned_spans(line).map(|span| line[span].to_owned()).collect(),
            Self::Spaced => line.split_whitespace().map(str::to_owned).collect(),
            Self::Pairs => pair_fields(line).into_iter().map(str::to_owned).collect(),
            Self::Json => json_members(line).into_iter().flatten().map(|(key, _)| key).collect(),
        }
    }

    /// The most separators that `line` can have. The splitting of pairs and JSON bounds itself.
    pub fn separators(self, line: &str) -> usize {
        match self {
            Self::Delimited(delimiter) => memchr::memchr_iter(delimiter, line.as_bytes()).count(),
            Self::Aligned => aligned_spans(line).skip(1).count(),
            Self::Spaced => line.split_whitespace().skip(1).count(),
            Self::Pairs | Self::Json => 0,
        }
    }
}

pub(super) fn too_many_fields() -> Error {
    Error::bad_input(
        "the row has over a million separators, which is the limit; check that the file has line \
         ends, and a row for each case",
    )
}

pub(super) fn csv_reader<R: std::io::Read>(delimiter: u8, source: R) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(source)
}

/// In a row of Markdown, which begins with `|`, a backslash makes text of the punctuation after it.
pub(super) fn unescape_markdown(delimiter: u8, record: &mut StringRecord) {
    let is_markdown =
        delimiter == b'|' && record.get(0).is_some_and(|field| field.trim().is_empty());
    if !is_markdown || !record.as_slice().contains('\\') {
        return;
    }
    let (line, mut field) = (Vec::from_iter(record.iter()).join("|"), String::new());
    let mut characters = line.chars().peekable();
    record.clear();
    while let Some(character) = characters.next() {
        match character {
            '\\' => field.push(characters.next_if(char::is_ascii_punctuation).unwrap_or('\\')),
            '|' => record.push_field(&std::mem::take(&mut field)),
            _ => field.push(character),
        }
    }
    record.push_field(&field);
}

/// A field without its padding, or the quotes that padding hid from the CSV parser.
pub(super) fn bare(field: &str) -> &str {
    if let [b'0'..=b'9'] | [b'0'..=b'9', .., b'0'..=b'9'] = field.as_bytes() {
        return field;
    }
    let field = field.trim();
    field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(field, str::trim)
}

/// A blank line, a comment, a code fence or a rule. `#N/A` and `#DIV/0!` are fields, not comments.
pub(super) fn is_decoration(line: &str) -> bool {
    let line = line.trim_start();
    match line.as_bytes() {
        [b'0'..=b'9', ..] => false,
        [] | [b'#'] | [b'\x1A'] | [b'#', b' ' | b'\t', ..] | [b'`', b'`', b'`', ..] => true,
        _ => {
            let is_ruled = line.contains("---") || (line.contains('|') && line.contains('-'));
            is_ruled && line.chars().all(|c| "-+|: \t".contains(c))
        }
    }
}

/// Whether `text` opens with what a spreadsheet shows for a failed formula, in any language.
pub(super) fn is_cell_error(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('#') else { return false };
    let after = rest.trim_start_matches(|c: char| c.is_uppercase() || "/0_¡¿".contains(c));
    let word = &rest[..rest.len() - after.len()];
    ["N/A", "N/D", "NV"].contains(&word) || (!word.is_empty() && after.starts_with(['!', '?']))
}

/// `line` up to its comment.
pub(super) fn uncommented(line: &str) -> &str {
    match line.find('#') {
        _ if is_decoration(line) => "",
        Some(at) if !is_cell_error(&line[at..]) => &line[..at],
        _ => line,
    }
}

pub(super) fn has_digit_first(word: &str) -> bool {
    word.trim_start_matches(['-', '+', '\u{2212}']).starts_with(char::is_numeric)
}

/// The index and the rest of a line such as `5: 120`.
pub(super) fn indexed(text: &str) -> Option<(&str, &str)> {
    let (index, rest) = text.split_once(':')?;
    is_digits(index.trim()).then(|| (index.trim(), rest.trim()))
}

/// The fields of a line of a b-file, up to the first that is too many. Commas separate only where
/// nothing else does: they may be inside a number.
pub(super) fn pair_fields(line: &str) -> Vec<&str> {
    let text = uncommented(line);
    let (index, rest) = indexed(text).map_or((None, text), |(index, rest)| (Some(index), rest));
    let split = |is_separator: fn(char) -> bool| -> Vec<&str> {
        let fields = rest.split(is_separator).map(|field| bare(field.trim_matches(',')));
        index.into_iter().chain(fields.filter(|field| !field.is_empty())).take(3).collect()
    };
    let fields = split(|c| matches!(c, ' ' | '\t' | ';' | '|'));
    if fields.len() == 1 { split(|c| c == ',' || c.is_whitespace()) } else { fields }
}

pub(super) fn not_a_pair(line: &str) -> Error {
    let text = excerpt(line.trim());
    Error::bad_input(format!("`{text}` is not an index and a value, as in `5 120`"))
}

pub(super) fn aligned_spans(line: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + line[at..].find(|c| c != ' ')?;
        at = line[start..].find("  ").map_or(line.trim_end_matches(' ').len(), |len| start + len);
        Some(start..at)
    })
}

/// The keys of a JSON object, in order, each with its value as a CSV file would hold it.
pub(super) fn json_members(line: &str) -> Option<Vec<(String, String)>> {
    let mut parser = serde_json::Deserializer::from_str(line.trim());
    let members = parser.deserialize_map(Members).ok()?;
    parser.end().ok().map(|()| members)
}

/// Takes values as raw text, since `serde_json::Value` rounds integers past 64 bits.
struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = Vec<(String, String)>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let mut members = Vec::new();
        while let Some((key, value)) = object.next_entry::<String, &RawValue>()? {
            if members.len() == MOST_FIELDS {
                return Err(de::Error::custom(too_many_fields()));
            }
            members.push((key, json_field(value.get()).map_err(de::Error::custom)?));
        }
        Ok(members)
    }
}

fn json_field(text: &str) -> serde_json::Result<String> {
    match text.as_bytes()[0] {
        b'n' => Ok(String::new()),
        b'"' => serde_json::from_str(text),
        b'[' => {
            let items = text[1..text.len() - 1].split(',');
            Ok(items.flat_map(|item| [" ", bare(item)]).skip(1).collect())
        }
        _ => Ok(text.to_owned()),
    }
}
