//! Comparing a file with its whole job, computed again.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::from_zero::{FROM_ZERO, counted_from_one};
use super::interpretation::{taken_for_step, unread_columns, vocabulary};
use crate::engine::files::read_error;
use crate::engine::input::{
    B_FILE_COLUMNS, ColumnMap, Lines, TableReader, column_name, excerpt, fields, is_digits,
};
use crate::engine::{Form, Format, Kind, Layout, Outcome, Settings, Table, Wants, upgrade_header};
use crate::{Error, Result};

/// How much of a line is shown on each side of a wrong byte.
const CONTEXT_BYTES: usize = 30;

/// This many rows are compared to learn whether the file counts from 0.
const FROM_ZERO_WITNESSES: u64 = 100;

pub(super) fn has_header(table: &Table) -> bool {
    let (options, format) = (&table.options, table.options.format());
    let has_names = matches!(format, Format::Csv | Format::Tsv | Format::Table | Format::Markdown);
    options.shard.is_none() && (format == Format::Jsonl || (has_names && options.has_header()))
}

/// Fails at the first line that is not the job's, byte for byte. Gives the algorithm used, and
/// how the job ended.
pub(super) fn compare_bytes(
    path: &Path,
    table: &Table,
    is_version_1: bool,
    settings: &Settings,
) -> Result<(String, Outcome)> {
    let unreadable = |cause| read_error(path, &cause);
    let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
    let (mut line, mut found) = (1, Vec::new());
    let job = table.prepare(Form::Text, settings)?;
    let outcome = job.feed(&mut |right| {
        found.clear();
        file.by_ref().take(right.len() as u64).read_to_end(&mut found).map_err(unreadable)?;
        let is_old = (line == 1 && upgrade_header(&mut found)) || is_version_1;
        if is_old && found != right && stores_reals(&job.layout) {
            return Err(Error::bad_input(
                "this shard holds real numbers as an earlier release stored them, so it cannot be checked alone; merge the shards, and verify that table",
            ));
        }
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
    Ok((job.question.estimate().method, outcome))
}

/// Whether it is a shard with real numbers among its keys or totals, in their stored form.
fn stores_reals(layout: &Layout) -> bool {
    let is_real = |rows: &Layout, at: usize| rows.schema.headings[at].kind() == Kind::Double;
    layout.is_shard
        && match &layout.summarised {
            Some(rows) => rows.shown.iter().any(|&at| is_real(rows, at)),
            None => layout.records.is_some_and(|at| is_real(layout, at)),
        }
}

fn around(text: &[u8], at: usize) -> String {
    let is_in_line = |byte: &&u8| **byte != b'\n';
    let before = text[..at].iter().rev().take(CONTEXT_BYTES).take_while(is_in_line).count();
    let after = text[at..].iter().take(CONTEXT_BYTES).take_while(is_in_line).count();
    excerpt(&String::from_utf8_lossy(&text[at - before..at + after]))
}

pub(super) fn agreement(rows: u64, method: &str) -> String {
    match rows {
        0 => format!("the table has no rows, and by {method} none is missing"),
        _ => format!("all {rows} rows agree with {method}, and none is missing"),
    }
}

/// Fails at the first row that is not the job's, in whatever form the file was saved.
pub(super) fn compare_rows(
    path: &Path,
    map: &ColumnMap,
    table: Table,
    settings: &Settings,
) -> Result<String> {
    let (format, has_header) = (table.options.format(), has_header(&table));
    if table.options.shard.is_some()
        || (!has_header && matches!(format, Format::List | Format::Table | Format::Latex))
    {
        return Err(Error::bad_input(
            "--job: a shard, a list or an aligned table with no header is verified only by its manifest; give a job that writes CSV or a b-file",
        ));
    }
    let is_b_file = format == Format::Bfile;
    let table = if is_b_file { table } else { table.format(Format::Tsv).no_header(true) };
    let job = table.prepare(Form::Text, settings)?;
    let shown = Vec::from_iter(job.layout.shown_names().into_iter().map(column_name));
    let (names, separator) = match is_b_file {
        true => (B_FILE_COLUMNS.to_vec(), ' '),
        false => (shown.iter().map(String::as_str).collect(), '\t'),
    };
    map.ensure_read(&names)?;
    let vocabulary = vocabulary(&table, names.iter().map(|&name| name.to_owned()).collect());
    let has_all =
        |header: &[String]| names.iter().all(|name| vocabulary.place(header, name).is_some());
    let lines = Lines::open(path)?;
    let mut reader = if has_header || !map.is_empty() {
        let wanted = format!(
            "the columns that the job writes, {} (--map names them; give the job --columns if the file has fewer, or --format bfile if it is a b-file)",
            names.join(",")
        );
        TableReader::mapped(lines, map, &wanted, has_all)?
    } else if is_b_file {
        TableReader::b_file(lines)?
    } else {
        TableReader::with_columns(lines, &names)?
    };
    let roles = vocabulary.roles(&reader)?;
    let assumed = taken_for_step(&roles).map_or(String::new(), |remark| format!("\n{remark}"));
    // A b-file's value is the job's last column, whose name tells whether it holds seats.
    let meanings = if is_b_file { vec![names[0], &shown[shown.len() - 1]] } else { names.clone() };
    let (mut rows, mut last_line) = (0u64, 1);
    // The first wrong row, which is held back while the file may count from 0.
    let (mut first_wrong, mut counts_from_zero) = (None, true);
    let compared = job.feed(&mut |lines| {
        for right in String::from_utf8_lossy(lines).lines() {
            let whole_row = || match right {
                "" => "\"\"".to_owned(),
                _ => excerpt(&right.replace(separator, ",")),
            };
            let is_blank = right.trim().is_empty();
            let row = if is_blank { reader.next_row_or_blank() } else { reader.next_row() };
            let Some(row) = row? else {
                let (line, right) = (last_line + 1, whole_row());
                return Err(Error::check_failed(format!(
                    "line {line} is missing: it should be {right}"
                )));
            };
            (rows, last_line) = (rows + 1, row.line());
            for (at, right) in right.split(separator).take(names.len()).enumerate() {
                let place = roles.places[at];
                // Beside a fraction, `1,234` may well have a decimal comma.
                let found =
                    if is_digits(right) { row.number(place) } else { row.field(place).into() };
                if let (None, Err(error)) =
                    (&first_wrong, fields::compare(names[at], &found, right))
                {
                    let subject = format!("line {last_line} is not the row {}", whole_row());
                    first_wrong = Some(error.followed_by(&assumed).about(subject));
                }
                if counts_from_zero && rows <= FROM_ZERO_WITNESSES {
                    let raised = counted_from_one(meanings[at], &found);
                    counts_from_zero = fields::compare(names[at], &raised, right).is_ok();
                }
            }
            if first_wrong.is_some() && (!counts_from_zero || rows >= FROM_ZERO_WITNESSES) {
                return Ok(Wants::NoMore);
            }
        }
        Ok(Wants::More)
    });
    match first_wrong {
        Some(error) if counts_from_zero && rows <= FROM_ZERO_WITNESSES => {
            return Err(error.followed_by(format_args!("\n{FROM_ZERO}")));
        }
        Some(error) => return Err(error),
        None => compared?,
    };
    if let Some(row) = reader.next_row()? {
        return Err(Error::check_failed(format!(
            "line {} is past the end of the table",
            row.line()
        )));
    }
    let unread = unread_columns(&roles).map_or(String::new(), |remark| format!("\n{remark}"));
    Ok(format!("{}{assumed}{unread}", agreement(rows, &job.question.estimate().method)))
}
