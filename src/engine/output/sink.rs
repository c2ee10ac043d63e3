//! What depends on the order of rows: `--records`, `--limit`, indices and alignment.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use serde::{Deserialize, Serialize};

use super::aligned::{Aligned, lines};
use super::markup::Markup;
use super::rows::{ALWAYS_KEPT, GAP, UNDECIDED};
use super::{Block, Format, Heading, Layout, Value};
use crate::engine::{Kind, SHARD_HEADER};
use crate::text::excerpt;

const WHY_A_GAP: &str = "the table has no row; give --offset to number the rows one after another";

/// Why a table ends before its question does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cut {
    Limit,
    FailedAssertion(String),
    UnsettledRecord(String),
    EmptyInBfile { index: BigInt, cause: String },
}

/// A stored format: part of a checkpoint.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SinkState {
    rows: u64,
    /// The highest key so far, as [`Value::exact_text`] gives it.
    record: Option<String>,
    is_endless: bool,
    aligned: Aligned,
}

/// Turns blocks, in order, into the bytes of the table.
pub(crate) struct Sink {
    layout: Arc<Layout>,
    state: SinkState,
    out: Vec<u8>,
}

impl Sink {
    pub fn new(layout: Arc<Layout>, state: SinkState) -> Self {
        Self { layout, state, out: Vec::new() }
    }

    pub fn is_shard(&self) -> bool {
        self.layout.is_shard
    }

    pub fn is_summary(&self) -> bool {
        self.layout.summarised.is_some()
    }

    pub fn state(&self) -> &SinkState {
        &self.state
    }

    pub fn rows(&self) -> u64 {
        self.state.rows
    }

    /// The line that starts a shard of this layout, if it has one.
    pub fn shard_header(layout: &Layout) -> Option<String> {
        if layout.summarised.is_some() {
            return Some(SHARD_HEADER.to_owned());
        }
        let is_final = matches!(layout.format, Format::Csv | Format::Tsv);
        (layout.has_header && is_final).then(|| {
            let key = if layout.records.is_some() { "key\t" } else { "" };
            format!("{key}{}\n", layout.shown_names().join(layout.separator()))
        })
    }

    /// The bytes before the first row.
    pub fn begin(&mut self, is_endless: bool) -> &[u8] {
        self.out.clear();
        self.state.is_endless = is_endless && self.layout.limit.is_none();
        let names = self.layout.shown_names().join(self.layout.separator());
        if self.is_shard() {
            self.out.extend(Self::shard_header(&self.layout).unwrap_or_default().bytes());
        } else if let Some(markup) = Markup::of(self.layout.format) {
            markup.open(&self.layout.shown_headings(), self.layout.has_header, &mut self.out);
        } else if self.layout.has_header
            && matches!(self.layout.format, Format::Csv | Format::Tsv | Format::Table)
        {
            self.write(names.as_bytes());
        }
        &self.out
    }

    /// The bytes that `block` adds, and the reason if the table ends with them.
    pub fn accept<'a>(&'a mut self, block: &'a Block) -> (&'a [u8], Option<Cut>) {
        if let Some(first_index) = &block.first_index {
            Arc::make_mut(&mut self.layout).first_index.clone_from(first_index);
        }
        // A shard cannot know which of its records will count.
        let limit = self.layout.limit.filter(|_| !self.is_shard() || self.layout.records.is_none());
        let failure = block.failed_assertion.clone().map(Cut::FailedAssertion);
        let keeps_lines = self.is_shard()
            || matches!(self.layout.format, Format::Csv | Format::Tsv | Format::Jsonl);
        let is_within_limit = limit.is_none_or(|limit| block.lines < limit - self.state.rows);
        if keeps_lines && is_within_limit && self.layout.records.is_none() {
            self.state.rows += block.lines;
            return (block.text.as_bytes(), failure);
        }
        self.out.clear();
        for (line, number) in lines(block.text.as_bytes()).zip(1..) {
            let line = match self.if_record(line) {
                Ok(Some(line)) => line,
                Ok(None) => continue,
                Err(cut) => return (&self.out, Some(cut)),
            };
            let has_no_term = line.is_empty() || line == GAP;
            if self.layout.format == Format::Bfile && !self.is_shard() && has_no_term {
                let index = &self.layout.first_index + self.state.rows;
                let cause = if line == GAP { WHY_A_GAP.to_owned() } else { self.why_empty() };
                let failure = failure.filter(|_| number == block.lines);
                return (&self.out, failure.or(Some(Cut::EmptyInBfile { index, cause })));
            }
            self.write(line);
            self.state.rows += 1;
            if limit == Some(self.state.rows) {
                let failure = failure.filter(|_| number == block.lines);
                return (&self.out, failure.or(Some(Cut::Limit)));
            }
        }
        (&self.out, failure)
    }

    fn why_empty(&self) -> String {
        let Heading { name, if_empty, .. } = &self.layout.schema.headings[self.layout.shown[0]];
        let general =
            || format!("`{name}` is not one number; keep the rows --where '!isempty({name})'");
        if_empty.map_or_else(general, str::to_owned)
    }

    /// Leaves in `block.batch` the rows that the table has, and gives the reason if it ends there.
    pub fn accept_typed(&mut self, block: &mut Block) -> Option<Cut> {
        let mut failure = block.failed_assertion.clone().map(Cut::FailedAssertion);
        let batch = &mut block.batch;
        let room = self.layout.limit.map_or(u64::MAX, |limit| limit - self.state.rows);
        if let Some(keys) = self.layout.records.and_then(|_| batch.pop_column()) {
            let failed_row = failure.as_ref().map(|_| batch.len() - 1);
            let mut kept = Vec::new();
            for (row, key) in keys.values().enumerate() {
                let described = || {
                    let fields = batch.columns().iter().map(|all| all.column().at(row).to_string());
                    Vec::from_iter(fields).join(",")
                };
                if Some(row) == failed_row {
                    kept.push(row);
                    continue;
                }
                let is_record = match key {
                    Value::Text(description) => self.is_record(UNDECIDED, || description),
                    key => self.is_record(key.exact_text().as_bytes(), described),
                };
                match is_record {
                    Ok(is_record) => kept.extend(is_record.then_some(row)),
                    Err(cut) => {
                        failure = Some(cut).filter(|_| (kept.len() as u64) < room);
                        break;
                    }
                }
            }
            *batch = batch.select(kept.into_iter());
        }
        if batch.len() as u64 > room {
            (*batch, failure) = (batch.select(0..room as usize), None);
        }
        for (place, &at) in self.layout.shown.iter().enumerate() {
            if self.layout.schema.headings[at].kind == Kind::Double {
                batch.round_to_doubles(place);
            }
        }
        self.state.rows += batch.len() as u64;
        failure.or((self.layout.limit == Some(self.state.rows)).then_some(Cut::Limit))
    }

    /// The bytes after the last row.
    pub fn finish(&mut self) -> &[u8] {
        self.out.clear();
        self.state.aligned.release(&mut self.out);
        if self.layout.format == Format::List && !self.is_shard() && self.state.rows > 0 {
            self.out.push(b'\n');
        }
        if let Some(markup) = Markup::of(self.layout.format).filter(|_| !self.is_shard()) {
            markup.close(&mut self.out);
        }
        &self.out
    }

    /// The line to write, unless `--records` drops it.
    fn if_record<'a>(&mut self, line: &'a [u8]) -> Result<Option<&'a [u8]>, Cut> {
        if self.layout.records.is_none() {
            return Ok(Some(line));
        }
        let Some(tab) = memchr::memchr(b'\t', line) else { return Ok(None) };
        let (key, fields) = (&line[..tab], &line[tab + 1..]);
        let is_kept =
            key == ALWAYS_KEPT || self.is_record(key, || String::from_utf8_lossy(fields).into())?;
        Ok(is_kept.then(|| if self.is_shard() { line } else { fields }))
    }

    /// Whether `key`, the exact text of a number, is above all before it.
    fn is_record(&mut self, key: &[u8], row: impl FnOnce() -> String) -> Result<bool, Cut> {
        let text = String::from_utf8_lossy(key);
        let is_record = match (self.layout.records, &self.state.record) {
            (Some(column), _) if key == UNDECIDED => {
                Err(self.layout.schema.headings[column].undecided())
            }
            (_, Some(record)) => is_above(&text, record).map_err(|error| error.to_string()),
            (_, None) => Ok(true),
        };
        match is_record {
            Ok(false) => Ok(false),
            Ok(true) => {
                self.state.record = Some(text.into_owned());
                Ok(true)
            }
            // A shard's record may be none in the whole table, so `merge` decides.
            Err(_) if self.is_shard() => Ok(true),
            Err(cause) => Err(Cut::UnsettledRecord(format!(
                "at the row {}: --records: {cause}",
                excerpt(&row())
            ))),
        }
    }

    fn write(&mut self, line: &[u8]) {
        match self.layout.format {
            _ if self.is_shard() => {}
            Format::Csv | Format::Tsv | Format::Jsonl => {}
            Format::Table => {
                return self.state.aligned.add(line, self.state.is_endless, &mut self.out);
            }
            Format::Markdown => return Markup::Markdown.row(line, &mut self.out),
            Format::Latex => return Markup::Latex.row(line, &mut self.out),
            Format::List => {
                if self.state.rows > 0 {
                    self.out.extend_from_slice(b", ");
                }
                return self.out.extend_from_slice(line);
            }
            Format::Bfile => {
                let (first, rows) = (&self.layout.first_index, self.state.rows);
                match first.to_i64().and_then(|first| first.checked_add_unsigned(rows)) {
                    Some(index) => self.out.extend(itoa::Buffer::new().format(index).bytes()),
                    None => self.out.extend((first + rows).to_string().bytes()),
                }
                self.out.push(b' ');
            }
        }
        self.out.extend_from_slice(line);
        self.out.push(b'\n');
    }
}

/// Compares the exact texts of two numbers. Plain digits, the usual case, need not be read.
fn is_above(a: &str, b: &str) -> crate::Result<bool> {
    if a.bytes().chain(b.bytes()).all(|byte| byte.is_ascii_digit()) {
        return Ok((a.len(), a) > (b.len(), b));
    }
    let numbers = Value::from_exact_text(a).zip(Value::from_exact_text(b));
    numbers.map_or(Ok(false), |(a, b)| Ok(a.try_compare(&b)?.is_gt()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_compare_as_their_numbers_do() {
        let keys = ["-100", "-99", "-9", "-1/2", "0", "1", "1.5e0", "9", "10", "99/2", "100"];
        for (i, a) in keys.iter().enumerate() {
            for (j, b) in keys.iter().enumerate() {
                assert_eq!(is_above(a, b).unwrap(), i > j, "{a} and {b}");
            }
        }
    }
}
