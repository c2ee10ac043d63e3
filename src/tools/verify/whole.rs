//! Comparing a file with its whole job, computed again.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::fields;
use crate::engine::files::read_error;
use crate::engine::input::{Lines, TableReader, excerpt};
use crate::engine::{Form, Format, Settings, Table, Wants};
use crate::{Error, Result};

/// How much of a line is shown on each side of a wrong byte.
const CONTEXT_BYTES: usize = 30;

pub(super) fn has_header(table: &Table) -> bool {
    let (options, format) = (&table.options, table.options.format());
    let has_names = matches!(format, Format::Csv | Format::Tsv | Format::Table);
    options.shard.is_none() && (format == Format::Jsonl || (has_names && options.has_header()))
}

/// Fails at the first line that is not the job's, byte for byte. Gives the algorithm used.
pub(super) fn compare_bytes(path: &Path, table: &Table, settings: &Settings) -> Result<String> {
    let unreadable = |cause| read_error(path, &cause);
    let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
    let (mut line, mut found) = (1, Vec::new());
    let job = table.prepare(Form::Text, settings)?;
    job.feed(&mut |right| {
        found.clear();
        file.by_ref().take(right.len() as u64).read_to_end(&mut found).map_err(unreadable)?;
        if found == right {
            line += memchr::memchr_iter(b'\n', right).count();
            return Ok(Wants::More);
        }
        let at = found.iter().zip(right).take_while(|(a, b)| a == b).count();
        let line = line + memchr::memchr_iter(b'\n', &right[..at]).count();
        let right = around(right, at);
        Err(Error::check_failed(match at < found.len() {
            true => format!("line {line} has `{}`, and should have `{right}`", around(&found, at)),
            false => format!("line {line} is missing or cut short: it should have `{right}`"),
        }))
    })?;
    if !file.fill_buf().map_err(unreadable)?.is_empty() {
        return Err(Error::check_failed(format!("line {line} is past the end of the table")));
    }
    Ok(job.question.estimate().method)
}

fn around(text: &[u8], at: usize) -> String {
    let is_in_line = |byte: &&u8| **byte != b'\n';
    let before = text[..at].iter().rev().take(CONTEXT_BYTES).take_while(is_in_line).count();
    let after = text[at..].iter().take(CONTEXT_BYTES).take_while(is_in_line).count();
    excerpt(&String::from_utf8_lossy(&text[at - before..at + after]))
}

/// Fails at the first row that is not the job's, in whatever form the file was saved.
pub(super) fn compare_rows(path: &Path, table: Table, settings: &Settings) -> Result<String> {
    if !has_header(&table) {
        return Err(Error::bad_input(
            "--job: the table must have a header; give a job that writes one",
        ));
    }
    let job = table.format(Format::Tsv).no_header(true).prepare(Form::Text, settings)?;
    let names = job.layout.shown_names();
    let has_every_name =
        |header: &[String]| names.iter().all(|name| header.iter().any(|h| h == name));
    let wanted = format!("the columns that the job writes, {}", names.join(","));
    let mut reader = TableReader::new(Lines::open(path)?, &wanted, has_every_name)?;
    let places: Vec<usize> = names.iter().map(|name| reader.column(name)).collect::<Result<_>>()?;
    let (mut rows, mut last_line) = (0u64, 1);
    job.feed(&mut |lines| {
        for right in String::from_utf8_lossy(lines).lines() {
            let whole_row = || excerpt(&right.replace('\t', ","));
            let Some(row) = reader.next_row()? else {
                let (line, right) = (last_line + 1, whole_row());
                return Err(Error::check_failed(format!(
                    "line {line} is missing: it should be {right}"
                )));
            };
            (rows, last_line) = (rows + 1, row.line());
            for ((name, &place), right) in names.iter().zip(&places).zip(right.split('\t')) {
                fields::compare(name, row.field(place), right).map_err(|error| {
                    error.about(format_args!("line {last_line} is not the row {}", whole_row()))
                })?;
            }
        }
        Ok(Wants::More)
    })?;
    if let Some(row) = reader.next_row()? {
        return Err(Error::check_failed(format!(
            "line {} is past the end of the table",
            row.line()
        )));
    }
    let method = job.question.estimate().method;
    Ok(format!("all {rows} rows agree with {method}, and none is missing"))
}
