//! The numbers that a version 1 job took from the cells of its `--input`.

use std::fs::{self, File};
use std::io::Write;

use super::super::{StoredJob, hash_file};
use super::formula::{self, Part};
use super::lists::{lines_of, number};
use super::words::doubled;
use crate::engine::input::{ColumnMap, Lines, TableReader, decimal, is_read_once, typed_integer};
use crate::{Error, Result};

const COLUMNS: [&str; 8] = ["n", "p", "k", "m", "q", "step", "seat", "turn"];

/// The job with a copy of its `--input`, if today's reader would not take the same numbers from the
/// file itself. No flag can hold rows, and the work that goes on must name a file that lasts. A file
/// that is gone or has changed is left as it is, for the run to refuse.
pub(super) fn with_cells_as_before(job: &StoredJob) -> Result<StoredJob> {
    let found = hashed_input(job).and_then(|(file, hash)| Some((file, hash, respelled(job)?)));
    let Some((file, hash, text)) = found else { return Ok(job.clone()) };
    let copy = format!("{file}.v1-{}", &hash[..8]);
    if !fs::read(&copy).is_ok_and(|bytes| bytes == text.as_bytes()) {
        let written = File::create_new(&copy)
            .and_then(|mut new| new.write_all(text.as_bytes()).and_then(|()| new.sync_all()));
        written.map_err(|cause| {
            Error::bad_input(format!(
                "an earlier release read {file} in another way, and the copy {copy} with its \
                 numbers cannot be made ({cause}); make sure that the name is free and can be written"
            ))
        })?;
    }
    let copy_hash = hash_file(copy.as_ref())?;
    let renamed = |word: &String| match word.split_once('=') {
        Some(("--input", _)) => format!("--input={copy}"),
        Some(("--file-hash", it)) if it == format!("{file}={hash}") => {
            format!("--file-hash={copy}={copy_hash}")
        }
        _ => word.clone(),
    };
    Ok(StoredJob(job.0.iter().map(renamed).collect()))
}

/// Whether a cell has a formula whose doubles may have misled version 1.
pub(super) fn may_be_rounded(job: &StoredJob) -> bool {
    let read = |cell: &str| formula::read(cell, &|_| Part::default());
    let cells = unusual_cells(job);
    let mut formulas = cells.iter().filter(|(_, cell)| is_formula(cell));
    formulas.any(|(_, cell)| read(cell).is_some_and(|(part, _)| part.may_be_wrong))
}

fn is_formula(cell: &str) -> bool {
    cell.contains(['^', 'e'])
}

fn has_thousands_marks(cell: &str) -> bool {
    cell.rsplit_once(['.', ',']).is_some_and(|(_, last)| last.len() == 3)
}

fn hashed_input(job: &StoredJob) -> Option<(&str, &str)> {
    let file = job.value_of("--input").filter(|file| !is_read_once(file))?;
    Some((file, job.value_of(&format!("--file-hash={file}"))?))
}

/// The file as UTF-8, with `//` and with no doubtful thousands marks, if it needs any of that. Rows
/// keep their lines, by which shards count.
fn respelled(job: &StoredJob) -> Option<String> {
    let (file, hash) = hashed_input(job)?;
    let changed = unusual_cells(job).into_iter().filter_map(|(line, old)| {
        let new = match is_formula(&old) {
            true => doubled(&old, &formula::read(&old, &|_| Part::default())?.1.between_integers),
            false => number(&old).filter(|_| has_thousands_marks(&old))?,
        };
        (typed_integer(&old).ok() != typed_integer(&new).ok()).then_some((line, old, new))
    });
    let mut changed = changed.peekable();
    if changed.peek().is_none() && is_text_today(file) || hash_file(file.as_ref()).ok()? != hash {
        return None;
    }
    let (mut lines, mut text) = (lines_of(file)?, String::new());
    while lines.advance().ok()? {
        let mut row = lines.text().to_owned();
        while let Some((_, old, new)) = changed.next_if(|(line, ..)| *line <= lines.number()) {
            row = with_cell_replaced(&row, &old, &new);
        }
        text += &(row + "\n");
    }
    Some(text)
}

/// The text of one cell may also be a part of another.
fn with_cell_replaced(row: &str, old: &str, new: &str) -> String {
    let goes_on = |c: char| c.is_alphanumeric() || ".^*/+-()".contains(c);
    let is_whole =
        |at: &usize| !row[..*at].ends_with(goes_on) && !row[at + old.len()..].starts_with(goes_on);
    let mut replaced = row.to_owned();
    for at in row.rmatch_indices(old).map(|(at, _)| at).filter(is_whole) {
        replaced.replace_range(at..at + old.len(), new);
    }
    replaced
}

/// UTF-16 with no byte-order mark has a zero byte by its second line.
fn is_text_today(file: &str) -> bool {
    Lines::open(file).is_ok_and(|mut lines| lines.advance().and_then(|_| lines.advance()).is_ok())
}

/// The line and the text of each cell that was read, and is more than plain digits.
fn unusual_cells(job: &StoredJob) -> Vec<(u64, String)> {
    let is_read = |name: &String| COLUMNS.contains(&name.as_str());
    let reader = hashed_input(job).and_then(|(file, _)| {
        let lines = if is_text_today(file) { Lines::open(file).ok() } else { lines_of(file) };
        let map = job.value_of("--map").map_or(Ok(ColumnMap::default()), ColumnMap::parse).ok()?;
        TableReader::mapped(lines?, &map, "", |names| names.iter().any(is_read)).ok()
    });
    let Some(mut reader) = reader else { return Vec::new() };
    let header = reader.header();
    let places = Vec::from_iter((0..header.len()).filter(|&at| is_read(&header[at])));
    let mut unusual = Vec::new();
    while let Ok(Some(row)) = reader.next_row() {
        let cells = places.iter().filter(|&&at| decimal(&row.number(at)).is_none());
        unusual.extend(cells.map(|&at| (row.line(), row.field(at).to_owned())));
    }
    unusual
}
