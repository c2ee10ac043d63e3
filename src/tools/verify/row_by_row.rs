//! Checking each row of a file on its own, whatever rows it has and in whatever order.

use std::collections::{BTreeSet, BinaryHeap, HashMap};
use std::path::Path;

use num_bigint::BigUint;
use rayon::prelude::*;

use super::fields::{self, FROM_ZERO, joined, positive, positives};
use super::interpretation::{roles, shape_of, taken_for_step, unread_columns};
use super::rule::counting_of;
use super::shape::{Family, Shape};
use super::{PIPE_IS_GONE, step_rows, witness_rows};
use crate::engine::input::{ColumnMap, Lines, Roles, Row, TableReader, excerpt, is_read_once};
use crate::engine::{Settings, StoredJob, Summary, Table, Value, Workers};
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
    roles: Roles,
    job: Option<&'a StoredJob>,
    settings: Settings,
    /// The commands that every row so far agrees with.
    readings: Vec<Vec<String>>,
    /// The rows that wait to be checked: all of them, or those drawn for the sample.
    batch: Vec<Record>,
    batch_bytes: usize,
    drawn: BinaryHeap<(u64, Record)>,
    pub rows: u64,
    checked: u64,
    empty_rows: u64,
}

/// Fails at the first row that is wrong or cannot be read, and if no row could be checked.
pub(super) fn check<'a>(
    path: &Path,
    map: &ColumnMap,
    job: Option<&'a StoredJob>,
    sample: Option<Sample>,
    settings: &Settings,
) -> Result<Checker<'a>> {
    let is_header = |header: &[String]| shape_of(header, job).is_some();
    let wanted = if job.is_some() { Shape::SAMPLED } else { Shape::KNOWN };
    let mut reader = TableReader::mapped(Lines::open(path)?, map, wanted, is_header)?;
    let shape = shape_of(reader.header(), job).expect("the reader accepted this header");
    map.ensure_read(&shape.columns)?;
    let mut checker = Checker::new(roles(&reader, &shape, job)?, shape, job, settings);
    let (finding, unreadable) = loop {
        match reader.next_row() {
            Ok(Some(row)) => match checker.add(&row, sample) {
                Ok(()) => {}
                finding => break (finding, None),
            },
            ended => break (checker.check_batch(), ended.err()),
        }
    };
    if let Err((line, error)) = finding {
        let error = error.about(format_args!("{}, line {line}", reader.name()));
        let summed = reader.header().iter().find(|name| Summary::could_name(name));
        return Err(match summed.filter(|_| job.is_none()) {
            None => error,
            Some(name) => error.followed_by(format_args!(
                "\nThe column {} suggests a summary. If it is one, give the command that made it with --job",
                excerpt(name)
            )),
        });
    }
    unreadable.map_or(Ok(()), Err)?;
    let cause = match checker.rows {
        _ if checker.checked > checker.empty_rows => return Ok(checker),
        0 => "the table has no rows",
        _ => "the rows that were read have no answer in them",
    };
    let advice = match job {
        None => "to check that against the command that made it, give --job",
        Some(_) => "only the whole job can confirm that, so verify it without --sample",
    };
    Err(Error::bad_input(format!("nothing was checked, as {cause}; {advice}")).about(reader.name()))
}

/// The finaliser of SplitMix64. The rows with the least values are a uniform sample.
fn scrambled(x: u64) -> u64 {
    let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

impl<'a> Checker<'a> {
    fn new(roles: Roles, shape: Shape, job: Option<&'a StoredJob>, settings: &Settings) -> Self {
        Self {
            shape,
            roles,
            job,
            // The rows are recomputed in many small runs, whose progress means nothing.
            settings: Settings { on_progress: None, ..settings.clone() },
            readings: Vec::new(),
            batch: Vec::new(),
            batch_bytes: 0,
            drawn: BinaryHeap::new(),
            rows: 0,
            checked: 0,
            empty_rows: 0,
        }
    }

    fn add(&mut self, row: &Row, sample: Option<Sample>) -> Finding {
        self.roles.ensure_no_hidden_step(row).map_err(|error| (row.line(), error))?;
        self.rows += 1;
        let fields = self.roles.places.iter().map(|&at| row.number(at).into_owned()).collect();
        let record = Record { line: row.line(), fields };
        if let Some(Sample { size, seed }) = sample {
            self.drawn.push((scrambled(self.rows ^ scrambled(seed)), record));
            if self.drawn.len() as u64 > size {
                self.drawn.pop();
            }
        } else {
            self.batch_bytes += record.fields.iter().map(String::len).sum::<usize>();
            self.batch.push(record);
        }
        let is_full = self.batch.len() >= BATCH_ROWS || self.batch_bytes >= BATCH_BYTES;
        if is_full { self.check_batch() } else { Ok(()) }
    }

    /// Lines that say what `reading` assumes, and which columns are not read.
    fn remarks(&self, reading: &[String]) -> String {
        let may_hide_step = self.job.is_none_or(|job| job.value_of("--input").is_some());
        let lacks_step = may_hide_step && self.shape.lacks_step(reading);
        let step = lacks_step.then(|| "assumed: step 2".to_owned());
        let remarks = [taken_for_step(&self.roles), step, unread_columns(&self.roles)];
        remarks.into_iter().flatten().map(|remark| format!("\n{remark}")).collect()
    }

    pub fn report(&self, also_unchecked: &[&str]) -> String {
        let how = match (self.shape.family, self.readings.first()) {
            (Family::Steps, _) => "counting out each circle".to_owned(),
            (Family::Witness, _) => "solving for the step".to_owned(),
            (_, Some(reading)) => {
                format!("a second algorithm, read as `{}`", StoredJob(reading.clone()))
            }
            (_, None) => "a second algorithm".to_owned(),
        };
        let mut unchecked: Vec<String> = also_unchecked.iter().map(|&what| what.into()).collect();
        if self.checked < self.rows {
            unchecked.push(format!("the other {} rows", self.rows - self.checked));
        }
        if self.shape.family == Family::Steps {
            unchecked.push("whether each step is the least".into());
        }
        if self.shape.family == Family::Sizes {
            unchecked.push("whether each seat is one of --seat".into());
        }
        if self.empty_rows > 0 && self.shape.family == Family::Witness {
            unchecked.push(format!("{} undecided rows, which claim nothing", self.empty_rows));
        } else if self.empty_rows > 0 {
            unchecked.push(format!("that {} rows with an empty p have no step", self.empty_rows));
        }
        let unchecked: String =
            unchecked.iter().map(|what| format!("\nnot checked: {what}")).collect();
        let remarks = self.readings.first().map_or(String::new(), |reading| self.remarks(reading));
        let (agreed, rows) = (self.checked - self.empty_rows, self.rows);
        format!("{agreed} of {rows} rows recomputed, and all agree with {how}{remarks}{unchecked}")
    }

    fn check_batch(&mut self) -> Finding {
        let mut batch = std::mem::take(&mut self.batch);
        self.batch_bytes = 0;
        batch.extend(self.drawn.drain().map(|(_, record)| record));
        batch.sort();
        if batch.is_empty() {
            return Ok(());
        }
        if self.readings.is_empty() {
            let first_keys: Vec<&str> = batch.iter().map(|record| &*record.fields[0]).collect();
            self.readings = self.shape.readings(self.job, &first_keys);
            let mut files = self.readings.iter().flatten().filter_map(|word| word.split_once("=@"));
            if files.any(|(_, file)| is_read_once(file)) {
                return Err((batch[0].line, Error::bad_input(PIPE_IS_GONE)));
            }
        }
        let is_first_batch = self.checked == 0;
        self.checked += batch.len() as u64;
        if self.shape.family == Family::Steps {
            self.empty_rows += batch.iter().filter(|row| row.fields[2].is_empty()).count() as u64;
        }
        if self.shape.family == Family::Witness {
            self.empty_rows += batch.iter().filter(|row| row.fields[1].is_empty()).count() as u64;
        }
        // The reading that holds for longest is the one meant.
        let mut latest: Option<(u64, Error, StoredJob)> = None;
        for reading in self.readings.clone() {
            let Err((line, error)) = self.check_as(&reading, &batch) else {
                self.readings = vec![reading];
                return Ok(());
            };
            if latest.as_ref().is_none_or(|(latest, ..)| line > *latest) {
                latest = Some((line, error, StoredJob(reading)));
            }
        }
        let Some((line, error, reading)) = latest else { return Ok(()) };
        let mut error = self.judged(error, &reading);
        if is_first_batch && self.counts_from_zero(&batch) {
            error = error.followed_by(format_args!("\n{FROM_ZERO}"));
        }
        Err((line, error.followed_by(self.remarks(&reading.0))))
    }

    /// A row is called wrong only where its job is known.
    fn judged(&self, error: Error, reading: &StoredJob) -> Error {
        let supposed = fields::as_supposition(&error);
        let guess = match self.shape.family {
            Family::Impossible => "impossible".to_owned(),
            Family::Witness => "impossible --any".to_owned(),
            _ => reading.to_string(),
        };
        match self.job {
            _ if error.kind() != ErrorKind::CheckFailed => error,
            Some(job) if job.value_of("--input").is_some() && self.shape.lacks_step(&reading.0) => {
                Error::bad_input(format!(
                    "{supposed} if the step is 2. But --input may have given another, and the table has no column p; verify it whole, by a job whose --input is a file"
                ))
            }
            Some(_) => error,
            None if self.shape.tells_job() => error.followed_by(format_args!(
                " (read as `{reading}`; if other flags made it, give them with --job)"
            )),
            None => Error::bad_input(format!(
                "cannot tell whether the row is right, as the columns do not say which job made it; give that command with --job. It does not fit the nearest guess, `{guess}`: {supposed}"
            )),
        }
    }

    /// Whether the rows would be right with each seat one higher.
    fn counts_from_zero(&self, batch: &[Record]) -> bool {
        let raised = |record: &Record| {
            let fields = self.shape.columns.iter().zip(&record.fields);
            let fields = fields.map(|(column, field)| fields::counted_from_one(column, field));
            Record { line: record.line, fields: fields.collect() }
        };
        let raised = Vec::from_iter(batch.iter().map(raised));
        raised != batch
            && self.readings.iter().any(|reading| self.check_as(reading, &raised).is_ok())
    }

    fn check_as(&self, reading: &[String], batch: &[Record]) -> Finding {
        let at =
            |record: &Record, outcome: Result<()>| outcome.map_err(|error| (record.line, error));
        match self.shape.family {
            Family::Steps => {
                let at_first = |error| (batch[0].line, error);
                let counting = counting_of(&StoredJob(reading.to_vec())).map_err(at_first)?;
                let workers = Workers::new(&self.settings.machine).map_err(at_first)?;
                let seat_column = self.shape.columns[1];
                let fault = |row: &Record| {
                    at(row, step_rows::check(seat_column, &row.fields, &counting)).err()
                };
                workers.pool.install(|| batch.par_iter().find_map_first(fault)).map_or(Ok(()), Err)
            }
            Family::Witness => (batch.iter())
                .try_for_each(|row| at(row, witness_rows::check(&self.shape.columns, &row.fields))),
            Family::Impossible | Family::Gergonne => {
                batch.iter().try_for_each(|row| at(row, self.check_alone(reading, &row.fields)))
            }
            Family::Survivor | Family::Sizes | Family::Elimination | Family::Shuffle => {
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
        let names = Vec::from_iter(columns.iter().map(|column| self.shape.recomputed(column)));
        let mut flags = vec![format!("--columns={}", names.join(","))];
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
