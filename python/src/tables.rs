//! The ways to run a table, for `_table.py`. Each takes the listener that hears of the run.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use josephus::bindings::tables::{self as engine, all_batches, within_memory};
use josephus::bindings::{self, Effort, Guess, bad_input};
use josephus::tables::{Array, Batch, Batches, Heading, Outcome, Settings, Table};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::arrow::ArrowFrame;
use crate::columns::{Column, fields_to_python, gather, lists_names, names_to_python};
use crate::integers::{Signed, signed_to_python};
use crate::listening::{Run, locked};
use crate::running::{GRACE, at_once, convert_all, interruptibly};

/// The longest that the driver takes to save its work and let go of its files.
const SAVING_GRACE: Duration = Duration::from_millis(1_700);

/// The name and text of each flag.
type Given = Vec<(String, String)>;

/// `resume`, `restart`, `overwrite` and `checkpoint_every`.
type Saving = (bool, bool, bool, f64);

type Estimate = (String, Option<f64>, Option<f64>, f64, f64, bool);

/// `budget`, and the text of `terms`.
type Allowed = (f64, Option<String>);

/// The kind, formula, fitted and confirmed terms of each guess.
type Guesses = Vec<(&'static str, String, usize, usize)>;

/// A table with its settings, and whether its cards have names.
#[pyclass(frozen, module = "josephus._josephus")]
struct Job(Table, Settings, bool);

#[pymethods]
impl Job {
    #[new]
    fn new(command: &str, given: Given) -> PyResult<Self> {
        let (table, settings) = at_once(|| engine::job(command, &given))?;
        Ok(Self(table, settings, given.iter().any(|(flag, _)| flag == "--deck")))
    }

    fn command(&self, py: Python) -> PyResult<String> {
        let table = self.0.clone();
        interruptibly(py, move |_| Ok(table.to_string()))
    }

    fn columns(&self, py: Python) -> PyResult<Vec<String>> {
        let table = self.0.clone();
        interruptibly(py, move |_| Ok(names(&table.headings()?)))
    }

    fn estimate(&self, py: Python, listener: Py<PyAny>) -> PyResult<Estimate> {
        let (table, run) = self.run(listener);
        let cost = run.wait_for(py, GRACE, move |settings| table.estimate(settings))?;
        Ok((
            cost.method,
            cost.rows,
            cost.seconds,
            cost.first_row_seconds,
            cost.bytes,
            cost.is_median,
        ))
    }

    fn reader(&self, py: Python, listener: Py<PyAny>) -> PyResult<Reader> {
        let (table, run) = self.run(listener);
        let batches = run.wait_for(py, GRACE, move |settings| table.batches(settings))?;
        let (headings, process) = (batches.headings().to_vec(), std::process::id());
        Ok(Reader { headings, has_deck: self.2, batches: Mutex::new(Some(batches)), run, process })
    }

    /// The names, and each column as NumPy's array and mask, or as a list.
    fn arrays<'py>(
        &self,
        py: Python<'py>,
        listener: Py<PyAny>,
    ) -> PyResult<(Vec<String>, Bound<'py, PyList>)> {
        let (headings, columns) =
            self.whole(py, listener, |all, columns, _| Ok((all.to_vec(), columns)))?;
        let columns = (columns.into_iter().zip(&headings)).map(|(column, heading)| match column {
            Column::Fields(fields) if lists_names(heading, self.2) => {
                Ok((names_to_python(py, &fields)?.into_any(), None))
            }
            column => column.into_python(py, heading.kind()),
        });
        Ok((names(&headings), PyList::new(py, columns.collect::<PyResult<Vec<_>>>()?)?))
    }

    fn arrow(&self, py: Python, listener: Py<PyAny>) -> PyResult<ArrowFrame> {
        self.whole(py, listener, ArrowFrame::new)
    }

    fn guess(&self, py: Python, allowed: Allowed, listener: Py<PyAny>) -> PyResult<Guesses> {
        let ((table, run), effort) = (self.run(listener), effort(allowed)?);
        run.wait_for(py, GRACE, move |settings| bindings::guess_table(&table, effort, settings))
            .map(guesses)
    }

    fn write(
        &self,
        py: Python,
        path: PathBuf,
        saving: Saving,
        listener: Py<PyAny>,
    ) -> PyResult<(u64, Option<String>)> {
        let table = self.0.clone();
        written(py, self.1.clone(), saving, listener, move |settings| table.write(path, settings))
    }
}

impl Job {
    fn run(&self, listener: Py<PyAny>) -> (Table, Run) {
        (self.0.clone(), Run::new(self.1.clone(), listener))
    }

    fn whole<T: Send + 'static>(
        &self,
        py: Python,
        listener: Py<PyAny>,
        finish: fn(&[Heading], Vec<Column>, bool) -> josephus::Result<T>,
    ) -> PyResult<T> {
        let ((table, run), has_deck) = (self.run(listener), self.2);
        let (frame, outcome) = run.wait_for(py, GRACE, move |settings| {
            let (mut batches, rows) = all_batches(&table, settings)?.ok_or_else(|| {
                bad_input("the result has no end, so memory cannot hold it; give each range an end, or take a table with --limit, or iterate over one")
            })?;
            let columns = within_memory(settings, || gather(&mut batches, rows))?;
            let frame = within_memory(settings, || finish(batches.headings(), columns, has_deck))?;
            Ok((frame, batches.outcome().cloned()))
        })?;
        conclude(py, &run, outcome.as_ref())?;
        Ok(frame)
    }
}

fn names(headings: &[Heading]) -> Vec<String> {
    headings.iter().map(|heading| heading.name().to_owned()).collect()
}

fn conclude(py: Python, run: &Run, outcome: Option<&Outcome>) -> PyResult<()> {
    outcome.and_then(Outcome::verdict).map_or(Ok(()), |verdict| run.note(py, verdict))
}

fn written(
    py: Python,
    settings: Settings,
    (resume, restart, overwrite, seconds): Saving,
    listener: Py<PyAny>,
    write: impl FnOnce(&Settings) -> josephus::Result<Outcome> + Send + 'static,
) -> PyResult<(u64, Option<String>)> {
    let every = positive_time("checkpoint_every", seconds)?;
    let settings = match (resume, restart) {
        (true, true) => {
            return Err(PyValueError::new_err(
                "resume cannot be used with restart; leave one of them out",
            ));
        }
        (true, false) => settings.resume(),
        (false, true) => settings.restart(),
        (false, false) => settings,
    };
    let settings = if overwrite { settings.overwrite() } else { settings };
    let run = Run::new(settings.checkpoint_every(every), listener);
    let outcome = run.wait_for(py, SAVING_GRACE, write)?;
    conclude(py, &run, Some(&outcome))?;
    Ok((outcome.rows(), outcome.verdict().map(str::to_owned)))
}

/// A table that is being read.
#[pyclass(frozen, module = "josephus._josephus")]
struct Reader {
    headings: Vec<Heading>,
    has_deck: bool,
    batches: Mutex<Option<Batches>>,
    run: Run,
    /// The process that has the workers, of which a child of `fork` has none.
    process: u32,
}

#[pymethods]
impl Reader {
    fn columns(&self) -> Vec<String> {
        names(&self.headings)
    }

    /// The columns of the next rows, or `None` at the end.
    fn read<'py>(&self, py: Python<'py>) -> PyResult<Option<Vec<Bound<'py, PyList>>>> {
        if self.process != std::process::id() {
            return Err(PyRuntimeError::new_err(
                "this iterator was begun before `fork`, and its workers are the parent's; iterate over the table again",
            ));
        }
        let Some(mut batches) = locked(&self.batches).take() else { return Ok(None) };
        let (batch, batches) =
            self.run.wait_for(py, GRACE, |_| Ok((batches.next().transpose()?, batches)))?;
        let Some(batch): Option<Batch> = batch else {
            return conclude(py, &self.run, batches.outcome()).map(|()| None);
        };
        *locked(&self.batches) = Some(batches);
        let list = |(array, heading): (&Array, &Heading)| match array {
            Array::Words(words) => PyList::new(py, words),
            other if lists_names(heading, self.has_deck) => {
                names_to_python(py, &Vec::from_iter(other.values()))
            }
            other => fields_to_python(py, heading.kind(), &other.values().collect::<Vec<_>>()),
        };
        batch.columns().iter().zip(&self.headings).map(list).collect::<PyResult<_>>().map(Some)
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        // The parent's workers may have held a lock at the moment of the fork.
        if self.process != std::process::id() {
            std::mem::forget(locked(&self.batches).take());
        }
    }
}

#[pyfunction]
fn merge(
    py: Python,
    shards: Vec<PathBuf>,
    output: PathBuf,
    given: Given,
    saving: Saving,
    listener: Py<PyAny>,
) -> PyResult<(u64, Option<String>)> {
    let join = move |settings: &Settings| josephus::tables::merge(&shards, output, settings);
    written(py, at_once(|| engine::settings(&given))?, saving, listener, join)
}

#[pyfunction]
fn resume(
    py: Python,
    path: PathBuf,
    given: Given,
    saving: Saving,
    listener: Py<PyAny>,
) -> PyResult<(u64, Option<String>)> {
    let go_on = move |settings: &Settings| josephus::tables::resume(path, settings);
    written(py, at_once(|| engine::settings(&given))?, saving, listener, go_on)
}

#[pyfunction]
fn sequence(py: Python<'_>, id: String, terms: Option<String>) -> PyResult<Vec<Bound<'_, PyAny>>> {
    let terms = interruptibly(py, move |_| engine::sequence(&id, terms.as_deref()))?;
    convert_all(py, &terms, |term| signed_to_python(py, term))
}

#[pyfunction]
fn guess_terms(
    py: Python,
    terms: Vec<Signed>,
    offset: Signed,
    allowed: Allowed,
    listener: Py<PyAny>,
) -> PyResult<Guesses> {
    let (terms, effort) = (terms.into_iter().map(|term| term.0).collect(), effort(allowed)?);
    let search =
        move |settings: &Settings| bindings::guess_terms(terms, &offset.0, effort, settings);
    Run::new(Settings::new(), listener).wait_for(py, GRACE, search).map(guesses)
}

fn effort((seconds, terms): Allowed) -> PyResult<Effort> {
    let budget = positive_time("budget", seconds)?;
    at_once(|| Effort::new(budget, terms.as_deref()))
}

fn guesses(found: Vec<Guess>) -> Guesses {
    found.into_iter().map(|it| (it.kind, it.formula, it.fitted, it.confirmed)).collect()
}

fn positive_time(keyword: &str, seconds: f64) -> PyResult<Duration> {
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero());
    time.ok_or_else(|| {
        PyValueError::new_err(format!("{keyword}: give a number of seconds above 0"))
    })
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<ArrowFrame>()?;
    module.add_class::<Job>()?;
    module.add_class::<Reader>()?;
    module.add_function(wrap_pyfunction!(guess_terms, module)?)?;
    module.add_function(wrap_pyfunction!(merge, module)?)?;
    module.add_function(wrap_pyfunction!(resume, module)?)?;
    module.add_function(wrap_pyfunction!(sequence, module)?)
}
