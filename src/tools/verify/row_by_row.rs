//! Checking each row of a file on its own, whatever rows it has and in whatever order.

use std::collections::BinaryHeap;
use std::path::Path;

use super::from_zero::{FROM_ZERO, counted_from_one};
use super::interpretation::{
    Interpretation, chooses_rows, taken_for_step, unread_columns, vocabulary,
};
use super::reading::{Finding, Reading, Record};
use crate::engine::input::{ColumnMap, Lines, Roles, Row, TableReader, Vocabulary, excerpt};
use crate::engine::{
    Choice, Flag, Flags, Settings, Spec, StoredJob, Summary, Table, leading_keys, text_of,
    write_words,
};
use crate::{Error, ErrorKind, Result};

const KNOWN: &str = "the columns of a table that verify knows, such as n,p,survivor or n,seat,p (--map gives other columns these names; for another table, give the command that made it with --job, and no --sample)";

const OF_THE_JOB: &str = "the columns that name a row of this job and say something of it, which are needed to check it row by row (with all its flags and without --sample, the whole table is verified)";

/// Rows are recomputed together, so that they share work as they did when they were made.
const BATCH_ROWS: usize = 200_000;
const BATCH_BYTES: usize = 32 << 20;

#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub size: u64,
    pub seed: u64,
}

pub(super) struct Checker<'a> {
    header: Interpretation,
    roles: Roles,
    job: Option<&'a Table>,
    settings: Settings,
    /// The jobs that every row so far agrees with.
    readings: Vec<Reading>,
    /// The columns alone do not tell the job.
    is_guess: bool,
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
    job: Option<&'a Table>,
    sample: Option<Sample>,
    settings: &Settings,
) -> Result<Checker<'a>> {
    let is_header = |header: &[String]| Interpretation::of(header, job).is_some();
    let wanted = if job.is_some() { OF_THE_JOB } else { KNOWN };
    let mut reader = TableReader::mapped(Lines::open(path)?, map, wanted, is_header)?;
    let header = Interpretation::of(reader.header(), job).expect("the reader accepted this header");
    map.ensure_read(&Vec::from_iter(header.columns.iter().map(String::as_str)))?;
    let step_advice = match job {
        _ if !header.lacks_step(&*header.spec) => None,
        None => Some("give the command with --job"),
        Some(job) => is_partial(job).then_some("give --job the flag -p"),
    };
    let table = job.cloned().map_or_else(|| Table::named(header.spec.about().name), Ok)?;
    let mut names = Vocabulary { step_advice, ..vocabulary(&table, header.columns.clone()) };
    // A column such as `last` says why the row is there, and cannot change what it should be.
    let is_idle =
        |flag: &Flag| table.about().keys.contains(&flag.name) && chooses_rows(header.shape, flag);
    names.flags.retain(|flag| !is_idle(flag));
    let mut checker = Checker::new(names.roles(&reader)?, header, job, settings);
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
        Some(_) => {
            "only the whole job can confirm that, so verify it with all its flags and without --sample"
        }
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
    fn new(
        roles: Roles,
        header: Interpretation,
        job: Option<&'a Table>,
        settings: &Settings,
    ) -> Self {
        Self {
            header,
            roles,
            job,
            // The rows are recomputed in many small runs, whose progress means nothing.
            settings: Settings { on_progress: None, ..settings.clone() },
            readings: Vec::new(),
            is_guess: false,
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

    /// Lines that say what `spec` assumes, and what is not read.
    fn remarks(&self, spec: &dyn Spec) -> String {
        let may_hide_step = self.job.is_none_or(|job| has_input(job) || is_partial(job));
        let lacks_step = may_hide_step && self.header.lacks_step(spec);
        let step = lacks_step.then(|| "assumed: step 2".to_owned());
        let overruled = self.header.keys.iter().map(|(flag, _)| flag.name).filter(|flag| {
            self.job.is_some_and(|job| is_partial(job) && text_of(job.spec(), flag).is_some())
        });
        let overruled = overruled.map(|flag| format!("not used: {flag}, as a column gives it"));
        let remarks = [taken_for_step(&self.roles), step, unread_columns(&self.roles)];
        remarks.into_iter().flatten().chain(overruled).map(|it| format!("\n{it}")).collect()
    }

    pub fn report(&self, also_unchecked: &[&str]) -> String {
        let (reading, shape) = (&self.readings[0], self.header.shape);
        let how = match (reading.own_method(), words(&*reading.spec)) {
            (Some(method), job) if job.0.len() == 1 => method.to_owned(),
            (method, job) => format!("{}, read as `{job}`", method.unwrap_or("a second algorithm")),
        };
        let mut unchecked: Vec<String> = also_unchecked.iter().map(|&what| what.into()).collect();
        if self.checked < self.rows {
            unchecked.push(format!("the other {} rows", self.rows - self.checked));
        }
        unchecked.extend(shape.unchecked.map(String::from));
        if let Some((_, what)) = shape.if_empty.filter(|_| self.empty_rows > 0) {
            unchecked.push(what.replace("{}", &self.empty_rows.to_string()));
        }
        let unchecked: String =
            unchecked.iter().map(|what| format!("\nnot checked: {what}")).collect();
        let (agreed, rows) = (self.checked - self.empty_rows, self.rows);
        let remarks = self.remarks(&*reading.spec);
        format!("{agreed} of {rows} rows recomputed, and all agree with {how}{remarks}{unchecked}")
    }

    /// The jobs that may have made `batch`, the likeliest first.
    fn first_readings(&self, batch: &[Record]) -> Vec<Reading> {
        let Interpretation { spec, columns, .. } = &self.header;
        let rows = Vec::from_iter(batch.iter().map(|record| &record.fields[..]));
        let guesses = self.job.is_none().then(|| spec.guesses(columns, &rows)).flatten();
        let specs = guesses.unwrap_or_else(|| vec![spec.cloned()]);
        // The table that computes the rows again may have other methods than the job's.
        let is_known =
            |it: &Choice| spec.about().algorithms.iter().any(|own| own.name == it.name());
        let first =
            self.job.and_then(|job| job.choice().ok()).filter(is_known).unwrap_or(Choice::Auto);
        let reading = |spec| Reading::new(spec, first, &self.header, &self.settings);
        specs.into_iter().map(reading).collect()
    }

    fn check_batch(&mut self) -> Finding {
        let mut batch = std::mem::take(&mut self.batch);
        self.batch_bytes = 0;
        batch.extend(self.drawn.drain().map(|(_, record)| record));
        batch.sort();
        if batch.is_empty() {
            return Ok(());
        }
        let is_first_batch = self.checked == 0;
        if is_first_batch {
            self.readings = self.first_readings(&batch);
            self.is_guess = self.readings.len() > 1 || self.header.place("p").is_none();
        }
        self.checked += batch.len() as u64;
        if let Some(at) = self.header.shape.if_empty.and_then(|(name, _)| self.header.place(name)) {
            self.empty_rows += batch.iter().filter(|row| row.fields[at].is_empty()).count() as u64;
        }
        // The reading that holds for longest is the one meant.
        let mut latest: Option<(u64, Error, &dyn Spec)> = None;
        for (at, reading) in self.readings.iter().enumerate() {
            let Err((line, error)) = reading.check(&self.header, &batch, &self.settings) else {
                self.readings = vec![self.readings.swap_remove(at)];
                return Ok(());
            };
            if latest.as_ref().is_none_or(|(latest, ..)| line > *latest) {
                latest = Some((line, error, &*reading.spec));
            }
        }
        let Some((line, error, spec)) = latest else { return Ok(()) };
        let mut error = self.judged(error, spec);
        if is_first_batch && self.counts_from_zero(&batch) {
            error = error.followed_by(format_args!("\n{FROM_ZERO}"));
        }
        Err((line, error.followed_by(self.remarks(spec))))
    }

    /// A row is called wrong only where its job is known.
    fn judged(&self, error: Error, spec: &dyn Spec) -> Error {
        let (supposed, guess) =
            (error.to_string().replace("and should be", "and that job gives"), words(spec));
        let may_hide_key = |job: &Table| {
            let mut keys = spec.about().keys.iter();
            job.options.columns.is_some() && keys.any(|flag| self.header.lacks(spec, flag))
        };
        let may_swap_keys = leading_keys(spec).len() > 1;
        match self.job {
            _ if error.kind() != ErrorKind::CheckFailed => error,
            Some(job) if has_input(job) && (self.header.lacks_step(spec) || may_hide_key(job)) => {
                let column = if self.header.lacks_step(spec) { "p" } else { "for them" };
                Error::bad_input(format!(
                    "{supposed} if it is `{guess}`. But --input may have given other flags, and the table has no column {column}; verify it whole, by a job whose --input is a file"
                ))
            }
            Some(job) if has_input(job) && job.options.columns.is_some() && may_swap_keys => {
                Error::bad_input(format!(
                    "{supposed} if its key is {}. But --columns hides which column --input gave; verify it whole, by a job whose --input is a file",
                    self.header.shape.needs.join(" and ")
                ))
            }
            Some(_) => error,
            None if self.is_guess => Error::bad_input(format!(
                "cannot tell whether the row is right, as the columns do not say which job made it; give that command with --job. It does not fit the nearest guess, `{guess}`: {supposed}"
            )),
            None => error.followed_by(format_args!(
                " (read as `{guess}`; if other flags made it, give them with --job)"
            )),
        }
    }

    /// Whether the rows would be right with each seat one higher.
    fn counts_from_zero(&self, batch: &[Record]) -> bool {
        let raised = |record: &Record| {
            let fields = self.header.columns.iter().zip(&record.fields);
            let fields = fields.map(|(column, field)| counted_from_one(column, field));
            Record { line: record.line, fields: fields.collect() }
        };
        let raised = Vec::from_iter(batch.iter().map(raised));
        let fits = |it: &Reading| it.check(&self.header, &raised, &self.settings).is_ok();
        raised != batch && self.readings.iter().any(fits)
    }
}

fn has_input(job: &Table) -> bool {
    text_of(job.spec(), "--input").is_some()
}

fn words(spec: &dyn Spec) -> StoredJob {
    StoredJob([vec![spec.about().name.to_owned()], write_words(&spec.cloned().fields())].concat())
}

/// Whether `job` leaves a flag that it needs to the columns of the file.
pub(super) fn is_partial(job: &Table) -> bool {
    let mut needed = job.clone();
    let is_implied = |by: &str| text_of(job.spec(), by).is_some();
    let mut needed = (needed.fields().into_iter())
        .filter(|(flag, _)| flag.is_required && !flag.implied_by.is_some_and(is_implied));
    text_of(job.spec(), "--input").is_none() && needed.any(|(_, field)| field.texts().is_empty())
}
