//! The file of `--input`, as rows of numbers.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use num_traits::Signed;
use smallvec::SmallVec;
use tempfile::NamedTempFile;

use super::columns::{Columns, read_header};
use crate::engine::input::{Lines, Row, TableReader, excerpt, is_read_once, typed_integer};
use crate::engine::{Notes, Spec, Value};
use crate::math::interrupt;
use crate::{Error, Result};

/// A row of the file: its numbers, in the order of the columns' names.
#[derive(Clone)]
pub(super) struct Record {
    pub line: u64,
    pub numbers: SmallVec<[Value; 3]>,
}

pub(super) struct InputFile {
    /// What messages call it.
    pub name: String,
    pub columns: Columns,
    pub first: Option<Record>,
    /// The number of the last line, unless the file can be read only once.
    pub lines: Option<u64>,
    path: PathBuf,
    mentioned: Vec<String>,
    _copy: Option<NamedTempFile>,
    /// The reader that found the header, until a run takes it.
    unused: Mutex<Option<Records>>,
}

impl InputFile {
    pub fn open(
        path: &str,
        spec: &dyn Spec,
        mentioned: &[String],
        is_read_twice: bool,
        notes: &Notes,
    ) -> Result<Self> {
        let (name, is_pipe) = (Lines::name_of(path.as_ref()), is_read_once(path));
        let copy = (is_pipe && is_read_twice).then(|| copy_of(path, &name)).transpose()?;
        let path = copy.as_ref().map_or(path.as_ref(), NamedTempFile::path).to_owned();
        let mut records = Records::open(&path, &name, spec, mentioned)?;
        let first = records.peek()?.cloned();
        // The whole job is refused, so that none of it is stored under a step that was assumed.
        if (!is_pipe || is_read_twice) && records.columns.roles.has_doubts() {
            Records::open(&path, &name, spec, mentioned)?.hidden_step()?.map_or(Ok(()), Err)?;
        }
        records.columns.notes.iter().for_each(|note| notes.tell(format_args!("{note}")));
        let lines = (!is_pipe || is_read_twice).then(|| count_lines(&path)).transpose()?;
        let (columns, unused) = (records.columns.clone(), Mutex::new(Some(records)));
        let mentioned = mentioned.to_vec();
        Ok(Self { name, columns, first, lines, path, mentioned, _copy: copy, unused })
    }

    /// The rows from the first on. A pipe has them only once.
    pub fn records(&self, spec: &dyn Spec) -> Result<Records> {
        let unused = self.unused.lock().unwrap_or_else(PoisonError::into_inner).take();
        unused.map_or_else(|| Records::open(&self.path, &self.name, spec, &self.mentioned), Ok)
    }

    pub fn locate(&self, line: u64, error: Error) -> Error {
        match error.kind() {
            crate::ErrorKind::Cancelled => error,
            _ => error.about(format_args!("{}, line {line}", self.name)),
        }
    }
}

fn copy_of(path: &str, name: &str) -> Result<NamedTempFile> {
    let mut source = Lines::source_of(path.as_ref())?;
    let copied = NamedTempFile::new().and_then(|mut copy| {
        io::copy(&mut source, &mut copy)?;
        Ok(copy)
    });
    copied.map_err(|cause| {
        Error::unfinished(format!(
            "--double-check reads {name} twice, and cannot keep a copy ({cause}); give --input a file"
        ))
    })
}

/// A line that cannot be read ends the count. It is reported after the rows before it.
fn count_lines(path: &Path) -> Result<u64> {
    let mut lines = Lines::open(path)?;
    while lines.advance().unwrap_or(false) {
        interrupt::check()?;
    }
    Ok(lines.number())
}

pub(super) struct Records {
    reader: TableReader,
    columns: Columns,
    /// Rows that begin on or before this line are passed over, with their numbers unread.
    after: u64,
    /// The last line on which a row may begin.
    through: u64,
    /// What [`Self::peek`] found. The end and an error stay here for good.
    next: Option<Result<Option<Record>>>,
}

impl Records {
    pub fn open(path: &Path, name: &str, spec: &dyn Spec, mentioned: &[String]) -> Result<Self> {
        let lines = Lines::new(name, Lines::source_of(path)?)?;
        let (reader, columns) = read_header(lines, spec, mentioned)?;
        Ok(Self { reader, columns, after: 0, through: u64::MAX, next: None })
    }

    pub fn has(&self, column: &str) -> bool {
        self.columns.roles.has(column)
    }

    /// What to say of the first row with an unread integer that may be its step, if any has one.
    pub fn hidden_step(mut self) -> Result<Option<Error>> {
        let roles = &self.columns.roles;
        while roles.has_doubts()
            && let Ok(Some(row)) = self.reader.next_row()
        {
            interrupt::check()?;
            if let (line, Err(error)) = (row.line(), roles.ensure_no_hidden_step(&row)) {
                return Ok(Some(error.about(format_args!("{}, line {line}", self.reader.name()))));
            }
        }
        Ok(None)
    }

    /// Only the rows that begin after the line `after`, and no later than `through`.
    pub fn between(mut self, after: u64, through: u64) -> Self {
        (self.after, self.through) = (after, through);
        match &self.next {
            Some(Ok(Some(record))) if record.line <= after => self.next = None,
            Some(Ok(Some(record))) if record.line > through => self.next = Some(Ok(None)),
            _ => {}
        }
        self
    }

    pub fn peek(&mut self) -> Result<Option<&Record>> {
        if self.next.is_none() {
            self.next = Some(self.read());
        }
        match &self.next {
            Some(Err(error)) => Err(error.clone()),
            next => Ok(next.as_ref().and_then(|next| next.as_ref().ok()?.as_ref())),
        }
    }

    /// Takes the row that [`Self::peek`] gave.
    pub fn take(&mut self) -> Option<Record> {
        self.next.take_if(|next| matches!(next, Ok(Some(_))))?.ok()?
    }

    fn read(&mut self) -> Result<Option<Record>> {
        while let Some(row) = self.reader.next_row()?.filter(|row| row.line() <= self.through) {
            let line = row.line();
            if line > self.after {
                return match numbers(&row, &self.columns) {
                    Ok(numbers) => Ok(Some(Record { line, numbers })),
                    Err(error) => {
                        Err(error.about(format_args!("{}, line {line}", self.reader.name())))
                    }
                };
            }
            interrupt::check()?;
        }
        Ok(None)
    }
}

fn numbers(row: &Row, columns: &Columns) -> Result<SmallVec<[Value; 3]>> {
    columns.roles.ensure_no_hidden_step(row)?;
    let mut numbers: SmallVec<[Value; 3]> = SmallVec::new();
    for (&name, &place) in columns.names.iter().zip(&columns.roles.places) {
        let number = positive(name, &row.number(place))?;
        // A flag passes over such a seat, but here each row must have its answer.
        let is_in_circle = matches!(name, "seat" | "turn") && columns.names[0] == "n";
        if is_in_circle && number.to_integer() > numbers[0].to_integer() {
            let (number, n) = (number.brief(), numbers[0].brief());
            return Err(Error::bad_input(format!(
                "a circle of {n} has no {name} {number}; correct or remove the row"
            )));
        }
        numbers.push(number);
    }
    Ok(numbers)
}

fn positive(name: &str, field: &str) -> Result<Value> {
    if let Ok(word @ 1..) = field.parse::<u64>() {
        return Ok(Value::Word(word));
    }
    let problem = match typed_integer(field).map_err(|error| error.about(name))? {
        Some(number) if number.is_positive() => return Ok(number.into()),
        Some(_) => format!("{name} must be at least 1, and is {}", excerpt(field)),
        None => format!("{name} is empty"),
    };
    Err(Error::bad_input(format!("{problem}; correct or remove the row")))
}
