//! Rows as lines of text.
//!
//! In `csv`, `tsv` and `jsonl` a line is final. In the other formats its fields are separated by
//! tabs, and the sink finishes it.

use super::{Column, Format, Layout, Text, Value, digits};
use crate::engine::Digits;

/// Text up to this long is copied as one block of fixed size, with no call and no branch.
const SHORT_TEXT: usize = 32;

/// Room is made for this many rows at a time, so that it stays small.
const ROWS_AT_ONCE: usize = 512;

pub(super) struct LineWriter {
    format: Format,
    digits: Option<Digits>,
    /// Each column shown, and the text before it.
    fields: Vec<(usize, String)>,
    end: &'static str,
}

impl LineWriter {
    pub fn new(layout: &Layout) -> Self {
        let is_json = layout.format == Format::Jsonl;
        let before = |(place, name): (usize, &str)| match (is_json, place) {
            (true, 0) => format!("{{\"{name}\":"),
            (true, _) => format!(",\"{name}\":"),
            (false, 0) => String::new(),
            (false, _) => layout.separator().to_owned(),
        };
        let befores = layout.shown_names().into_iter().enumerate().map(before);
        let fields = layout.shown.iter().copied().zip(befores).collect();
        Self {
            format: layout.format,
            digits: layout.digits,
            fields,
            end: if is_json { "}\n" } else { "\n" },
        }
    }

    fn write_row(&self, columns: &[Column], row: usize, text: &mut Text) {
        for (column, before) in &self.fields {
            text.push(before.as_bytes());
            self.write_value(&columns[*column].at(row), text);
        }
        text.push(self.end.as_bytes());
    }

    /// Writes `rows`, formatting only once the fields that they share.
    pub fn write_rows(
        &self,
        columns: &[Column],
        rows: impl ExactSizeIterator<Item = usize>,
        text: &mut Text,
    ) {
        let pattern = (rows.len() > 4).then(|| self.pattern(columns)).flatten();
        match pattern.as_ref().map(|(fields, end)| (fields.as_slice(), end)) {
            Some((&[a], end)) => write_words([a], end, rows, text),
            Some((&[a, b], end)) => write_words([a, b], end, rows, text),
            Some((&[a, b, c], end)) => write_words([a, b, c], end, rows, text),
            Some((&[a, b, c, d], end)) => write_words([a, b, c, d], end, rows, text),
            _ => self.write_mixed(columns, rows, text),
        }
    }

    /// The line as columns of words with short, fixed text between them, if it has that shape.
    fn pattern<'a>(&self, columns: &[Column<'a>]) -> Option<(Vec<WordField<'a>>, ShortText)> {
        let (mut fields, mut fixed) = (Vec::new(), Text::default());
        for (column, before) in &self.fields {
            fixed.push(before.as_bytes());
            match columns[*column] {
                Column::Same(value @ (Value::Word(_) | Value::Empty | Value::Undecided)) => {
                    self.write_value(value, &mut fixed);
                }
                Column::Words(words) => {
                    fields.push(WordField { before: ShortText::new(&fixed)?, words });
                    fixed.clear();
                }
                _ => return None,
            }
        }
        fixed.push(self.end.as_bytes());
        Some((fields, ShortText::new(&fixed)?))
    }

    fn write_mixed(
        &self,
        columns: &[Column],
        rows: impl ExactSizeIterator<Item = usize>,
        text: &mut Text,
    ) {
        if rows.len() <= 1 {
            return rows.for_each(|row| self.write_row(columns, row, text));
        }
        let (mut varying, mut fixed) = (Vec::new(), Text::default());
        for (column, before) in &self.fields {
            fixed.push(before.as_bytes());
            match columns[*column] {
                Column::Same(value) => self.write_value(value, &mut fixed),
                column => varying.push((std::mem::take(&mut fixed), column)),
            }
        }
        fixed.push(self.end.as_bytes());
        for row in rows {
            for (before, column) in &varying {
                text.push(before.as_bytes());
                self.write_value(&column.at(row), text);
            }
            text.push(fixed.as_bytes());
        }
    }

    fn write_value(&self, value: &Value, text: &mut Text) {
        match (value, self.format) {
            (Value::Word(word), _) => text.push_word(*word),
            (Value::Big(number), _) => text.push(number.to_string().as_bytes()),
            (Value::Fraction(_) | Value::Double(_) | Value::Real(_), format) => {
                // A row whose digits cannot be settled has ended the table before this.
                let chosen = self.digits.and_then(|digits| digits.text(value).ok());
                let mut number = chosen.unwrap_or_else(|| value.to_string());
                if format == Format::Jsonl && number.contains('/') {
                    number = format!("\"{number}\"");
                }
                text.push(number.as_bytes());
            }
            (Value::Empty | Value::Undecided, Format::Jsonl) => text.push(b"null"),
            // Readers of CSV skip a blank line, which would lose the row.
            (Value::Empty | Value::Undecided, Format::Csv) if self.fields.len() == 1 => {
                text.push(b"\"\"")
            }
            (Value::List(words), Format::Csv) if words.is_empty() && self.fields.len() == 1 => {
                text.push(b"\"\"")
            }
            (Value::Empty | Value::Undecided, _) | (Value::Text(_), Format::Bfile) => {}
            (Value::List(words), Format::Jsonl) => {
                text.push(b"[");
                write_list(words, b",", text);
                text.push(b"]");
            }
            (Value::List(words), _) => write_list(words, b" ", text),
            (Value::Text(string), Format::Jsonl) => {
                text.push(serde_json::Value::from(string.as_str()).to_string().as_bytes());
            }
            (Value::Text(string), Format::Csv) if string.contains([',', '"']) => {
                text.push(format!("\"{}\"", string.replace('"', "\"\"")).as_bytes());
            }
            (Value::Text(string), _) => {
                debug_assert!(!string.contains(['\t', '\n']), "a field stays within its line");
                text.push(string.as_bytes());
            }
        }
    }
}

fn write_list(words: &[u64], separator: &[u8; 1], text: &mut Text) {
    for (place, &word) in words.iter().enumerate() {
        if place > 0 {
            text.push(separator);
        }
        text.push_word(word);
    }
}

#[derive(Clone, Copy)]
struct ShortText {
    padded: [u8; SHORT_TEXT],
    len: u8,
}

impl ShortText {
    fn new(text: &Text) -> Option<Self> {
        let (bytes, mut padded) = (text.as_bytes(), [0; SHORT_TEXT]);
        padded.get_mut(..bytes.len())?.copy_from_slice(bytes);
        Some(Self { padded, len: bytes.len() as u8 })
    }

    #[inline(always)]
    fn write(&self, out: &mut [u8]) -> usize {
        out[..SHORT_TEXT].copy_from_slice(&self.padded);
        self.len.into()
    }
}

#[derive(Clone, Copy)]
struct WordField<'a> {
    before: ShortText,
    words: &'a [u64],
}

fn write_words<const FIELDS: usize>(
    fields: [WordField; FIELDS],
    end: &ShortText,
    mut rows: impl ExactSizeIterator<Item = usize>,
    text: &mut Text,
) {
    let longest_line = FIELDS * (SHORT_TEXT + digits::ROOM) + SHORT_TEXT;
    while rows.len() > 0 {
        let out = text.room(longest_line * rows.len().min(ROWS_AT_ONCE));
        let mut at = 0;
        for row in rows.by_ref().take(ROWS_AT_ONCE) {
            for field in &fields {
                at += field.before.write(&mut out[at..]);
                at += digits::write(field.words[row], &mut out[at..]);
            }
            at += end.write(&mut out[at..]);
        }
        text.keep(at);
    }
}
