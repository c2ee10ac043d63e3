//! The file of `--input`, as a list of keys. The place of a key is the line on which its row begins.
//!
//! Every line counts, also a title or an empty one, so the bounds of a shard do not depend on how
//! the file is read.

mod columns;
mod header;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use num_traits::Signed;
use smallvec::SmallVec;
use tempfile::NamedTempFile;

use self::columns::{Columns, find_header, read_header};
pub(super) use self::header::InputHeader;
use super::{Key, KeyList, Keys};
use crate::engine::input::{
    Lines, Mentions, Row, TableReader, exact, excerpt, is_read_once, typed_integer, untyped,
};
use crate::engine::{Flag, Spec, Value, column_of, text_of};
use crate::math::interrupt;
use crate::{Error, Result};

pub(super) struct InputFile {
    /// What messages call it.
    name: String,
    columns: Columns,
    flags: Vec<&'static str>,
    carried: Vec<String>,
    first: Option<Key>,
    /// The number of the last line, unless the file can be read only once.
    lines: Option<u64>,
    path: PathBuf,
    spec: Box<dyn Spec>,
    mentioned: Mentions,
    _copy: Option<NamedTempFile>,
    /// The reader that found the header and the first key, until a run takes it.
    unused: Mutex<Option<Records>>,
}

impl InputFile {
    /// `None` if `spec` has no `--input`.
    pub fn open(
        spec: &dyn Spec,
        mentioned: &Mentions,
        is_read_twice: bool,
    ) -> Result<Option<Self>> {
        let Some(path) = path_of(spec)? else { return Ok(None) };
        let (name, is_pipe) = (Lines::name_of(path.as_ref()), is_read_once(&path));
        let copy = (is_pipe && is_read_twice).then(|| copy_of(&path, &name)).transpose()?;
        let path = copy.as_ref().map_or(path.as_ref(), NamedTempFile::path).to_owned();
        let is_file = !is_pipe || is_read_twice;
        let mut records = Records::open(&path, &name, spec, mentioned)?;
        // The whole job is refused, so that none of it is stored under a step that was assumed.
        if is_file && records.columns.roles.has_doubts() {
            Records::open(&path, &name, spec, mentioned)?.hidden_step()?.map_or(Ok(()), Err)?;
        }
        Ok(Some(Self {
            first: records.next().transpose()?,
            lines: is_file.then(|| count_lines(&path)).transpose()?,
            flags: records.columns.flag_names(),
            carried: records.columns.carried(),
            columns: records.columns.clone(),
            unused: Mutex::new(Some(records)),
            spec: spec.cloned(),
            mentioned: mentioned.clone(),
            name,
            path,
            _copy: copy,
        }))
    }

    fn reopened(&self, after: u64, through: u64) -> Result<Keys> {
        let records = Records::open(&self.path, &self.name, &*self.spec, &self.mentioned)?;
        Ok(Box::new(Records { after, through, ..records }))
    }
}

impl KeyList for InputFile {
    fn flags(&self) -> &[&'static str] {
        &self.flags
    }

    fn carried(&self) -> &[String] {
        &self.carried
    }

    fn unread(&self) -> &[String] {
        &self.columns.roles.unread
    }

    fn keys(&self, after: u64, through: u64) -> Result<Keys> {
        let mut unused = self.unused.lock().unwrap_or_else(PoisonError::into_inner);
        match unused.take().filter(|_| self.lines.is_none()) {
            Some(pipe) => Ok(Box::new(self.first.clone().map(Ok).into_iter().chain(pipe))),
            None => self.reopened(after, through),
        }
    }

    fn sample(&self, after: u64, through: u64) -> Result<Keys> {
        match self.lines {
            Some(_) => self.reopened(after, through),
            None => Ok(Box::new(self.first.clone().map(Ok).into_iter())),
        }
    }

    fn len(&self) -> Option<u64> {
        self.lines
    }

    fn locate(&self, key: &Key, error: Error) -> Error {
        error.about(format_args!("{}, line {}", self.name, key.line))
    }

    fn notes(&self) -> &[String] {
        &self.columns.notes
    }
}

fn path_of(spec: &dyn Spec) -> Result<Option<String>> {
    match (text_of(spec, "--input"), text_of(spec, "--map")) {
        (None, Some(_)) => {
            Err(Error::bad_input("--map names the columns of a file; add --input FILE"))
        }
        (path, _) => Ok(path),
    }
}

/// What the file of `--input` says of the step.
#[derive(PartialEq, Eq)]
pub(crate) enum InputSteps {
    Absent,
    InAColumn,
    /// An unread column holds integers, so the job is refused unless it has `-p`.
    InDoubt,
}

/// It reads the file's header, and its rows if they may hide a step.
pub(crate) fn input_steps(spec: &dyn Spec, mentioned: &Mentions) -> Result<InputSteps> {
    let Some(path) = text_of(spec, "--input") else { return Ok(InputSteps::Absent) };
    let records = Records::open(path.as_ref(), &path, spec, mentioned)?;
    if records.columns.roles.has("p") {
        return Ok(InputSteps::InAColumn);
    }
    Ok(records.hidden_step()?.map_or(InputSteps::Absent, |_| InputSteps::InDoubt))
}

/// The name and the label of each column of `--input` that is named like a flag.
pub(crate) fn flag_columns(spec: &dyn Spec, mentioned: &Mentions) -> Result<Vec<(String, String)>> {
    let Some(path) = text_of(spec, "--input") else { return Ok(Vec::new()) };
    let (reader, vocabulary, _) = find_header(Lines::open(Path::new(&path))?, spec, mentioned)?;
    let names = reader.header().iter().enumerate();
    let names = names
        .filter(|(_, name)| vocabulary.flag_like(name).is_some() || vocabulary.read.contains(name));
    Ok(names.map(|(place, name)| (name.clone(), reader.label(place).to_owned())).collect())
}

/// Fails at the first row of `--input` that cannot be read. It computes nothing.
pub(crate) fn read_all_input(spec: &dyn Spec, mentioned: &Mentions) -> Result<()> {
    let Some(path) = text_of(spec, "--input") else { return Ok(()) };
    let mut records = Records::open(path.as_ref(), &path, spec, mentioned)?;
    records.try_for_each(|key| key.and_then(|_| interrupt::check()))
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

struct Records {
    reader: TableReader,
    columns: Columns,
    /// Rows that begin on or before this line are passed over, with their numbers unread.
    after: u64,
    /// The last line on which a row may begin.
    through: u64,
}

impl Records {
    fn open(path: &Path, name: &str, spec: &dyn Spec, mentioned: &Mentions) -> Result<Self> {
        let lines = Lines::new(name, Lines::source_of(path)?)?;
        let (reader, columns) = read_header(lines, spec, mentioned)?;
        Ok(Self { reader, columns, after: 0, through: u64::MAX })
    }

    /// What to say of the first row with an unread integer that may be its step, if any has one.
    fn hidden_step(mut self) -> Result<Option<Error>> {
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

    fn read(&mut self) -> Result<Option<Key>> {
        let may_group = self.reader.may_group_with_points();
        while let Some(row) = self.reader.next_row()?.filter(|row| row.line() <= self.through) {
            let line = row.line();
            if line > self.after {
                let key = numbers(&row, &self.columns).and_then(|numbers| {
                    let carried = carried(&row, &self.columns, may_group)?;
                    Ok(Some(Key { place: line, line, numbers, carried }))
                });
                return key.map_err(|error| {
                    error.about(format_args!("{}, line {line}", self.reader.name()))
                });
            }
            interrupt::check()?;
        }
        Ok(None)
    }
}

impl Iterator for Records {
    type Item = Result<Key>;

    fn next(&mut self) -> Option<Result<Key>> {
        self.read().transpose()
    }
}

fn numbers(row: &Row, columns: &Columns) -> Result<SmallVec<[Value; 3]>> {
    columns.roles.ensure_no_hidden_step(row)?;
    let mut numbers: SmallVec<[Value; 3]> = SmallVec::new();
    for (flag, &place) in columns.flags.iter().zip(&columns.roles.places) {
        let number = number(flag, &row.number(place))?;
        // A flag passes over such a seat, but here each row must have its answer.
        if flag.is_in_circle && columns.flags[0].name == "-n" && number.compare(&numbers[0]).is_gt()
        {
            let (whole, what) = match flag.name {
                "--card" => ("deck", "card"),
                "--turn" => ("circle", "turn"),
                _ => ("circle", "seat"),
            };
            let (number, n) = (number.brief(), numbers[0].brief());
            return Err(Error::bad_input(format!(
                "a {whole} of {n} has no {what} {number}; correct or remove the row"
            )));
        }
        numbers.push(number);
    }
    Ok(numbers)
}

fn carried(row: &Row, columns: &Columns, may_group_with_points: bool) -> Result<Box<[Value]>> {
    let field = |(name, place): &(String, usize)| {
        exact(untyped(&row.number(*place)), may_group_with_points)
            .map_err(|error| error.about(format_args!("the column {name}")))
    };
    columns.roles.carried.iter().map(field).collect()
}

fn number(flag: &Flag, field: &str) -> Result<Value> {
    if let Ok(word @ 1..) = field.parse::<u64>() {
        return Ok(Value::Word(word));
    }
    let name = column_of(flag.name);
    let problem = match typed_integer(field).map_err(|error| error.about(&name))? {
        Some(number) if number.is_positive() || flag.is_signed => return Ok(number.into()),
        Some(_) => format!("{name} must be at least 1, and is {}", excerpt(field)),
        None => format!("{name} is empty"),
    };
    Err(Error::bad_input(format!("{problem}; correct or remove the row")))
}
