//! The rows that version 1 wrote, against what today's release makes of the same answers.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;

use num_bigint::BigInt;

use super::super::files::read_error;
use super::Work;
use crate::Result;
use crate::engine::input::decimal;
use crate::engine::{Format, Kind, Layout, Rows, Text, Value};
use crate::math::interrupt;

fn lines(work: &Work) -> Result<impl Iterator<Item = Result<String>>> {
    let path = work.file.to_owned();
    let file = (work.bytes > 0).then(|| File::open(&path)).transpose();
    let file = file.map_err(|cause| read_error(&path, &cause))?;
    let lines = file.map(|file| BufReader::new(file.take(work.bytes)).lines());
    let named = move |line: io::Result<String>| line.map_err(|cause| read_error(&path, &cause));
    Ok(lines.into_iter().flatten().map(named))
}

/// Whether a b-file that has any line begins at `index`.
pub(super) fn begin_at(work: &Work, index: &BigInt) -> Result<bool> {
    let first = lines(work)?.next().transpose()?;
    Ok(first.is_none_or(|line| line.starts_with(&format!("{index} "))))
}

/// Whether the table's own fields in each line give that line today, and the same verdict. It is
/// `false` if the lines do not show all that the expressions read.
pub(super) fn are_as_today(
    work: &Work,
    layout: &Arc<Layout>,
    may_be_undecided: bool,
) -> Result<bool> {
    let is_shard = work.has("--shard");
    let has_keys = is_shard && layout.records.is_some();
    let layout = Arc::new(Layout { records: None, ..Layout::clone(layout) });
    let (separator, has_header) = match layout.format {
        Format::Csv => (',', layout.has_header),
        Format::Tsv => ('\t', layout.has_header),
        format if is_shard && format != Format::Jsonl => ('\t', false),
        _ => return Ok(false),
    };
    let needed = layout.needed();
    if (0..layout.supplied()).any(|place| needed[place] && !layout.shown.contains(&place)) {
        return Ok(false);
    }
    let (mut rows, mut text, mut has_failed) = (Rows::new(&layout), Text::default(), false);
    let mut row = vec![Value::Empty; layout.supplied()];
    for line in lines(work)?.skip(has_header.into()) {
        interrupt::check()?;
        let line = line?;
        let line = line.split_once('\t').filter(|_| has_keys).map_or(&*line, |(_, rest)| rest);
        for (field, &place) in line.split(separator).zip(&layout.shown) {
            let Some(value) = row.get_mut(place) else { continue };
            let is_number = layout.schema.headings[place].kind == Kind::Number;
            *value = match decimal(field).filter(|_| is_number) {
                Some(number) => number.into(),
                None if field.is_empty() && may_be_undecided => return Ok(false),
                None if field.is_empty() => Value::Empty,
                None => Value::Text(field.to_owned()),
            };
        }
        rows.push(&row);
        let block = rows.take_block(text);
        let is_same = block.text.as_bytes().strip_suffix(b"\n") == Some(line.as_bytes());
        if !is_same || has_failed || block.error.is_some() {
            return Ok(false);
        }
        (text, has_failed) = (block.text, block.failed_assertion.is_some());
    }
    Ok(has_failed == work.has_failed)
}
