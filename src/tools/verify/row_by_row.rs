//! Checking each row of a file on its own, whatever rows it has and in whatever order.

use std::collections::{BTreeSet, BinaryHeap, HashMap};
use std::path::Path;

use num_bigint::BigUint;
use rayon::prelude::*;

use super::fields::{self, joined, positive, positives};
use super::shape::{Family, Shape};
use super::step_rows;
use crate::engine::input::{Lines, TableReader};
use crate::engine::{Job, Settings, Table, Value, Workers};
use crate::{Error, ErrorKind, Result};

/// Rows are recomputed together, so that they share work as they did when they were made.
const BATCH_ROWS: usize = 200_000;
const BATCH_BYTES: usize = 32 << 20;

/// A batch is halved until the grid of its keys has at most this many cells for each row.
const CELLS_A_ROW: usize = 4;

/// ... and until each list of keys has at most this many parts.
const MOST_PARTS: usize = 256;

#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub size: u64,
    pub seed: u64,
}

/// A row of the file, with the fields in the order of its `Shape`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Record {
    line: u64,
    fields: Vec<String>,
}

/// The first wrong line.
type Finding = std::result::Result<(), (u64, Error)>;

pub(super) struct Checker<'a> {
    shape: Shape,
    job: Option<&'a Job>,
    settings: Settings,
    /// The commands that every row so far agrees with.
    readings: Vec<Vec<String>>,
    other_columns: Vec<String>,
    pub rows: u64,
    checked: u64,
    empty_steps: u64,
}

pub(super) fn check<'a>(
    path: &Path,
    job: Option<&'a Job>,
    sample: Option<Sample>,
    settings: &Settings,
) -> Result<Checker<'a>> {
    let fits = |shape: Shape| job.is_none_or(|job| shape.fits(job));
    let is_header = |header: &[String]| Shape::of(header).is_some_and(fits);
    let wanted = if job.is_some() { Shape::SAMPLED } else { Shape::KNOWN };
    let mut reader = TableReader::new(Lines::open(path)?, wanted, is_header)?;
    let shape = Shape::of(reader.header()).expect("the reader accepted this header");
    let places: Vec<usize> =
        shape.columns.iter().map(|name| reader.column(name)).collect::<Result<_>>()?;
    let others = (0..reader.header().len()).filter(|place| !places.contains(place));
    let others = others.map(|place| crate::engine::input::excerpt(reader.label(place)));
    let other_columns = others.filter(|label| !label.is_empty()).collect();
    let (readings, rows, checked, empty_steps) = (Vec::new(), 0, 0, 0);
    // The rows are recomputed in many small runs, whose progress means nothing.
    let settings = Settings { on_progress: None, ..settings.clone() };
    let mut checker =
        Checker { shape, job, settings, readings, other_columns, rows, checked, empty_steps };
    let (mut batch, mut bytes, mut drawn) = (Vec::new(), 0, BinaryHeap::new());
    let unreadable = loop {
        let row = match reader.next_row() {
            Ok(Some(row)) => row,
            ended => break ended.err(),
        };
        checker.rows += 1;
        let fields = places.iter().map(|&place| row.field(place).to_owned()).collect();
        let record = Record { line: row.line(), fields };
        if let Some(Sample { size, seed }) = sample {
            drawn.push((scrambled(checker.rows ^ scrambled(seed)), record));
            if drawn.len() as u64 > size {
                drawn.pop();
            }
            continue;
        }
        bytes += record.fields.iter().map(String::len).sum::<usize>();
        batch.push(record);
        if batch.len() >= BATCH_ROWS || bytes >= BATCH_BYTES {
            checker.check_batch(reader.name(), &std::mem::take(&mut batch))?;
            bytes = 0;
        }
    };
    batch.extend(drawn.into_iter().map(|(_, record)| record));
    batch.sort();
    checker.check_batch(reader.name(), &batch)?;
    unreadable.map_or(Ok(checker), Err)
}

/// The finaliser of SplitMix64. The rows with the least values are a uniform sample.
fn scrambled(x: u64) -> u64 {
    let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

impl Checker<'_> {
    pub fn report(&self, also_unchecked: &[&str]) -> String {
        let how = match (self.shape.family, self.readings.first()) {
            (Family::Steps, _) => "counting out each circle".to_owned(),
            (_, Some(reading)) => format!("a second algorithm, read as `{}`", Job(reading.clone())),
            (_, None) => "a second algorithm".to_owned(),
        };
        let mut unchecked: Vec<String> = also_unchecked.iter().map(|&what| what.into()).collect();
        if self.checked < self.rows {
            unchecked.push(format!("the other {} rows", self.rows - self.checked));
        }
        if self.shape.family == Family::Steps {
            unchecked.push("whether each step is the least".into());
        }
        if self.empty_steps > 0 {
            unchecked.push(format!("that {} rows with an empty p have no step", self.empty_steps));
        }
        if !self.other_columns.is_empty() {
            unchecked.push(format!("the columns {}", self.other_columns.join(", ")));
        }
        let unchecked: String =
            unchecked.iter().map(|what| format!("\nnot checked: {what}")).collect();
        format!(
            "{} of {} rows recomputed, and all agree with {how}{unchecked}",
            self.checked, self.rows
        )
    }

    fn check_batch(&mut self, name: &str, batch: &[Record]) -> Result<()> {
        if batch.is_empty() {
            return Ok(());
        }
        if self.readings.is_empty() {
            let first_keys: Vec<&str> = batch.iter().map(|record| &*record.fields[0]).collect();
            self.readings = self.shape.readings(self.job, &first_keys);
        }
        self.checked += batch.len() as u64;
        if self.shape.family == Family::Steps {
            self.empty_steps += batch.iter().filter(|row| row.fields[2].is_empty()).count() as u64;
        }
        // The reading that holds for longest is the one meant.
        let mut latest: Option<(u64, Error, Job)> = None;
        for reading in self.readings.clone() {
            let Err((line, error)) = self.check_as(&reading, batch) else {
                self.readings = vec![reading];
                return Ok(());
            };
            if latest.as_ref().is_none_or(|(latest, ..)| line > *latest) {
                latest = Some((line, error, Job(reading)));
            }
        }
        let Some((line, error, reading)) = latest else { return Ok(()) };
        let is_guessed = self.job.is_none() && error.kind() == ErrorKind::CheckFailed;
        let advice =
            format!(" (read as `{reading}`; if other flags made it, give them with --job)");
        let message = format!("{name}, line {line}: {error}");
        Err(Error::new(error.kind(), if is_guessed { message + &advice } else { message }))
    }

    fn check_as(&self, reading: &[String], batch: &[Record]) -> Finding {
        let at =
            |record: &Record, outcome: Result<()>| outcome.map_err(|error| (record.line, error));
        match self.shape.family {
            Family::Steps => {
                let at_first = |error| (batch[0].line, error);
                let start = step_rows::start_of(reading).map_err(at_first)?;
                let workers = Workers::new(&self.settings.machine).map_err(at_first)?;
                let seat_column = self.shape.columns[1];
                let fault = |row: &Record| {
                    at(row, step_rows::check(seat_column, &row.fields, &start)).err()
                };
                workers.pool.install(|| batch.par_iter().find_map_first(fault)).map_or(Ok(()), Err)
            }
            Family::Impossible | Family::Gergonne => {
                batch.iter().try_for_each(|row| at(row, self.check_alone(reading, &row.fields)))
            }
            Family::Survivor | Family::Elimination | Family::Shuffle => {
                let mut keyed = Vec::new();
                for record in batch {
                    let keys = self.shape.columns.iter().zip(&record.fields).take(self.shape.keys);
                    match keys.map(|(column, field)| positive(column, field)).collect() {
                        Ok(keys) => keyed.push((keys, record)),
                        Err(error) => {
                            return self.check_grid(reading, &keyed).and(at(record, Err(error)));
                        }
                    }
                }
                self.check_grid(reading, &keyed)
            }
        }
    }

    fn recompute(&self, reading: &[String], flags: Vec<String>) -> Result<Vec<Vec<String>>> {
        let rows = Table::from_words(&[reading, &flags].concat())?.batches(&self.settings)?.rows();
        rows.map(|row| Ok(row?.iter().map(Value::to_string).collect())).collect()
    }

    fn check_alone(&self, reading: &[String], row: &[String]) -> Result<()> {
        let list =
            |at: usize| positives(self.shape.columns[at], &row[at]).map(|all| joined(&all, ","));
        let flags = match self.shape.family {
            Family::Gergonne => vec![format!("--ranks={}", list(0)?)],
            _ => vec![format!("-n={}", positive("n", &row[0])?), format!("--keep={}", list(1)?)],
        };
        let right = self.recompute(reading, flags)?.pop().and_then(|mut fields| fields.pop());
        match (self.shape.family, right.unwrap_or_default()) {
            (Family::Gergonne, right) => fields::compare("position", &row[1], &right),
            (_, step) if step.is_empty() => Ok(()),
            (_, step) => Err(Error::check_failed(format!("step {step} leaves these seats"))),
        }
    }

    fn check_grid(&self, reading: &[String], rows: &[(Vec<BigUint>, &Record)]) -> Finding {
        let Some((_, first)) = rows.first() else { return Ok(()) };
        let Shape { columns, keys, .. } = &self.shape;
        let axis = |key: usize| rows.iter().map(|(keys, _)| &keys[key]).collect::<BTreeSet<_>>();
        let axes: Vec<_> = (0..*keys).map(axis).collect();
        let cells = axes.iter().fold(1usize, |cells, axis| cells.saturating_mul(axis.len()));
        let lists: Vec<Vec<String>> = axes.iter().map(as_ranges).collect();
        let mut flags = vec![format!("--columns={}", columns.join(","))];
        for (column, list) in columns.iter().zip(&lists) {
            let dashes = if column.len() == 1 { "-" } else { "--" };
            flags.push(format!("{dashes}{column}={}", list.join(",")));
        }
        // One row more than there are cells shows that keys repeat, even if the job has no end.
        flags.push(format!("--limit={}", cells.saturating_add(1)));
        let is_compact =
            cells <= CELLS_A_ROW * rows.len() && lists.iter().all(|list| list.len() <= MOST_PARTS);
        let right = match is_compact.then(|| self.recompute(reading, flags)) {
            Some(Ok(right)) => right,
            Some(Err(error)) if rows.len() == 1 => return Err((first.line, error)),
            // Halving also finds the row that an error belongs to.
            _ => {
                let (earlier, later) = rows.split_at(rows.len() / 2);
                return self
                    .check_grid(reading, earlier)
                    .and_then(|()| self.check_grid(reading, later));
            }
        };
        let right_rows = right.len();
        let right: HashMap<&[String], &[String]> =
            right.iter().map(|row| row.split_at(*keys)).collect();
        if right.len() < right_rows {
            let problem = "the row does not say which of the job's steps is its own, as the column p is left out; verify without --sample";
            return Err((first.line, Error::bad_input(problem)));
        }
        for (numbers, record) in rows {
            let key: Vec<String> = numbers.iter().map(BigUint::to_string).collect();
            let Some(facts) = right.get(key.as_slice()) else {
                return Err((record.line, Error::check_failed("no table has such a row")));
            };
            for ((column, found), right) in
                columns.iter().zip(&record.fields).skip(*keys).zip(*facts)
            {
                fields::compare(column, found, right).map_err(|error| (record.line, error))?;
            }
        }
        Ok(())
    }
}

fn as_ranges(numbers: &BTreeSet<&BigUint>) -> Vec<String> {
    let numbers = Vec::from_iter(numbers.iter().copied());
    let runs = numbers.chunk_by(|&a, &b| a + 1u8 == *b);
    runs.map(|run| format!("{}..{}", run[0], run[run.len() - 1])).collect()
}
