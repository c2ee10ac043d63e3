//! The `table` format: lines are held back until the widths of their columns are known.

use serde::{Deserialize, Serialize};

/// A table with no end is aligned in blocks of this many lines.
const STREAMED_LINES: u64 = 50;

/// Any other is aligned as a whole, unless it has more text than this.
const MOST_HELD_BYTES: usize = 32 << 20;

/// The most memory for aligning `rows` of `columns` short fields: the text held, and its padded copy.
pub(super) fn bytes(rows: f64, columns: usize) -> f64 {
    2.5 * (rows * 8.0 * columns as f64).min(MOST_HELD_BYTES as f64)
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Aligned {
    /// Lines not yet written, with tabs between their fields.
    #[serde(with = "serde_bytes")]
    held: Vec<u8>,
    held_lines: u64,
    /// Columns never get narrower, so most blocks line up with the one before.
    widths: Vec<usize>,
}

impl Aligned {
    pub fn add(&mut self, line: &[u8], is_endless: bool, out: &mut Vec<u8>) {
        for (column, field) in fields(line).enumerate() {
            match self.widths.get_mut(column) {
                Some(width) => *width = field.len().max(*width),
                None => self.widths.push(field.len()),
            }
        }
        self.held.extend_from_slice(line);
        self.held.push(b'\n');
        self.held_lines += 1;
        if self.held.len() >= MOST_HELD_BYTES || (is_endless && self.held_lines >= STREAMED_LINES) {
            self.release(out);
        }
    }

    pub fn release(&mut self, out: &mut Vec<u8>) {
        for line in lines(&self.held) {
            let mut padding = 0;
            for (field, width) in fields(line).zip(&self.widths) {
                padding += width - field.len();
                if !field.is_empty() {
                    out.resize(out.len() + std::mem::take(&mut padding), b' ');
                    out.extend_from_slice(field);
                }
                padding += 2;
            }
            out.push(b'\n');
        }
        self.held.clear();
        self.held_lines = 0;
    }
}

fn fields(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| byte == b'\t')
}

/// The lines of `text`, without their ends.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    memchr::memchr_iter(b'\n', text)
        .map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}
