//! `--input`: a table whose flags come, row by row, from the columns of a file.
//!
//! A row stands for the job that has its numbers as flags, and the table is those jobs' rows, end
//! to end. So a table takes `--input` by naming its columns in [`Spec::input_columns`].

mod columns;
mod file;
mod question;
mod shards;

use std::sync::{Arc, OnceLock};

use self::file::{InputFile, Records};
use self::question::FileRows;
use super::{
    About, AnyQuestion, Boxed, Fields, Flags, Request, Rows, Schema, Spec, Value, ensure_complete,
    erased,
};
use crate::math::interrupt;
use crate::{Error, Result};

/// The rows of a file that take less time to answer than a job takes to set up.
pub(crate) trait SmallRows: Send + Sync {
    /// Adds the pairs `[n, p]` that `row` stands for, and gives their most seconds. `None` adds
    /// nothing, and leaves the row to a job of its own.
    fn add(&self, row: &[Value], pairs: &mut Vec<[u64; 2]>) -> Option<f64>;

    /// Adds a row of the table for each pair, in order.
    fn write(&self, pairs: &[[u64; 2]], rows: &mut Rows) -> Result<()>;
}

/// A spec that has `--input`.
#[derive(Clone)]
struct FromFile {
    spec: Box<dyn Spec>,
    path: String,
    /// The names in the job's expressions and `--columns`.
    mentioned: Vec<String>,
    is_read_twice: bool,
    /// Opened by the first question, as the header of a pipe can be read only once.
    file: Arc<OnceLock<Result<Arc<InputFile>>>>,
}

/// `spec`, reading the file of its `--input` if it has one. A double check `is_read_twice`.
pub(super) fn with_input(
    mut spec: Box<dyn Spec>,
    mentioned: Vec<String>,
    is_read_twice: bool,
) -> Result<Box<dyn Spec>> {
    match text_of(&mut *spec, "--input") {
        Some(path) => {
            Ok(Box::new(FromFile { spec, path, mentioned, is_read_twice, file: Arc::default() }))
        }
        None if text_of(&mut *spec, "--map").is_some() => {
            Err(Error::bad_input("--map names the columns of a file; add --input FILE"))
        }
        None => Ok(spec),
    }
}

/// What the file of `--input` says of the step.
#[derive(PartialEq, Eq)]
pub(super) enum InputSteps {
    Absent,
    InAColumn,
    /// An unread column holds integers, so the job is refused unless it has `-p`.
    InDoubt,
}

/// It reads the file's header, and its rows if they may hide a step.
pub(super) fn input_steps(spec: &dyn Spec, mentioned: &[String]) -> Result<InputSteps> {
    let Some(path) = text_of(&mut *spec.cloned(), "--input") else { return Ok(InputSteps::Absent) };
    let records = Records::open(path.as_ref(), &path, spec, mentioned)?;
    if records.has("p") {
        return Ok(InputSteps::InAColumn);
    }
    Ok(records.hidden_step()?.map_or(InputSteps::Absent, |_| InputSteps::InDoubt))
}

/// Fails at the first row of `--input` that cannot be read. It computes nothing.
pub(super) fn read_all_input(spec: &dyn Spec, mentioned: &[String]) -> Result<()> {
    let Some(path) = text_of(&mut *spec.cloned(), "--input") else { return Ok(()) };
    let mut records = Records::open(path.as_ref(), &path, spec, mentioned)?;
    while records.peek()?.is_some() {
        records.take();
        interrupt::check()?;
    }
    Ok(())
}

/// The value of `flag`, if it is given.
pub(super) fn text_of(flags: &mut dyn Flags, flag: &str) -> Option<String> {
    flags.field(flag)?.texts().pop().map(|text| text.trim().to_owned())
}

/// The flag that a column stands for.
fn flag_of(column: &str) -> String {
    format!("{}{column}", if column.len() == 1 { "-" } else { "--" })
}

/// `spec`, with the flag of each column set to its text.
fn filled<'a>(
    spec: &dyn Spec,
    columns: impl IntoIterator<Item = (&'a str, String)>,
) -> Result<Box<dyn Spec>> {
    let mut spec = spec.cloned();
    for (column, text) in columns {
        spec.field(&flag_of(column)).expect("each column is a flag").read(&text)?;
    }
    ensure_complete(&spec.fields())?;
    Ok(spec)
}

/// The columns of `spec` when a file gives it `columns`, whatever their numbers are.
fn schema_with(spec: &dyn Spec, columns: &[&str]) -> Result<Schema> {
    let sizes = text_of(&mut *spec.cloned(), "-n").is_none().then(|| ("n", "1..".to_owned()));
    let others = columns.iter().filter(|&&name| name != "n").map(|&name| (name, "1".to_owned()));
    filled(spec, sizes.into_iter().chain(others))?.schema()
}

impl Spec for FromFile {
    fn about(&self) -> &'static About {
        self.spec.about()
    }

    fn schema(&self) -> Result<Schema> {
        schema_with(&*self.spec, &[])
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        let open = || {
            InputFile::open(
                &self.path,
                &*self.spec,
                &self.mentioned,
                self.is_read_twice,
                &request.notes,
            )
        };
        let file = self.file.get_or_init(|| open().map(Arc::new)).clone()?;
        FileRows::new(self.spec.clone(), file, request).map(erased)
    }
}

impl Flags for FromFile {
    fn fields(&mut self) -> Fields<'_> {
        self.spec.fields()
    }
}

impl Boxed for FromFile {
    fn cloned(&self) -> Box<dyn Spec> {
        Box::new(self.clone())
    }

    fn blank(&self) -> Box<dyn Spec> {
        self.spec.blank()
    }
}

impl std::fmt::Debug for FromFile {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.spec.fmt(out)
    }
}
