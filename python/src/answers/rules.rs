//! Answers about one circle or deck, or arrays of them, under given counting rules.

use std::sync::Arc;

use josephus::BigUint;
use josephus::bindings::answers::{self, Query};
use josephus::tables::Array;
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::decks::{Dealt, counts_to_python};
use super::{Texts, run};
use crate::integers::{Natural, signed_to_python, to_python};
use crate::running::{at_once, convert_all, interruptibly};

type Words<'py> = Bound<'py, PyArray1<u64>>;

#[pyclass(frozen, module = "josephus._josephus")]
pub(super) struct Rules {
    rules: Arc<answers::Rules>,
    default_step: BigUint,
}

fn query(name: &str) -> PyResult<Query> {
    Ok(match name {
        "survivor" => Query::Survivor,
        "seat" => Query::SeatAtTurn,
        "turn" => Query::TurnOfSeat,
        "order" => Query::Order,
        "position" => Query::Position,
        _ => return Err(PyValueError::new_err(format!("no answer is called {name}"))),
    })
}

impl Rules {
    fn step_or_default(&self, p: Option<Natural>) -> BigUint {
        p.map_or_else(|| self.default_step.clone(), |p| p.0)
    }

    /// Does `work`, which goes through every person or card once.
    fn listing<T: Send + 'static>(
        &self,
        py: Python,
        (n, p): (Natural, Option<Natural>),
        work: fn(&answers::Rules, &BigUint, &BigUint) -> josephus::Result<T>,
    ) -> PyResult<T> {
        let (rules, p) = (self.rules.clone(), self.step_or_default(p));
        run(py, rules.is_short(Query::Order, &n.0, &p), move || work(&rules, &n.0, &p))
    }
}

#[pymethods]
impl Rules {
    #[new]
    fn new(py: Python, is_deck: bool, texts: Texts) -> PyResult<Self> {
        // A formula such as `3^10^8`, a list or a file may take long to read.
        let is_word = |text: &str| text.parse::<u64>().is_ok();
        let is_short = texts.iter().all(|(_, text)| is_word(text));
        let rules = run(py, is_short, move || answers::Rules::new(is_deck, &texts))?;
        Ok(Self { default_step: rules.default_step(), rules: Arc::new(rules) })
    }

    #[staticmethod]
    fn flags(is_deck: bool) -> Vec<&'static str> {
        answers::Rules::flags(is_deck)
    }

    fn step<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.default_step)
    }

    fn times<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        signed_to_python(py, self.rules.times())
    }

    fn ensure_fits(&self, n: Natural, p: Option<Natural>) -> PyResult<()> {
        at_once(|| self.rules.rule(&n.0, &self.step_or_default(p)).map(drop))
    }

    fn answer<'py>(
        &self,
        py: Python<'py>,
        name: &str,
        n: Natural,
        p: Option<Natural>,
        third: Natural,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (rules, query, p) = (self.rules.clone(), query(name)?, self.step_or_default(p));
        let is_short = rules.is_short(query, &n.0, &p);
        to_python(py, &run(py, is_short, move || rules.answer(query, [&n.0, &p, &third.0]))?)
    }

    fn answers<'py>(
        &self,
        py: Python<'py>,
        name: &str,
        cases: Bound<'py, PyList>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (rules, query) = (self.rules.clone(), query(name)?);
        let cases = convert_all(py, cases, |case| case.extract::<[Natural; 3]>())?;
        let column =
            |at: usize| Array::Values(cases.iter().map(|case| case[at].0.clone().into()).collect());
        let cases = [0, 1, 2].map(column);
        let found = interruptibly(py, move |cancel| rules.answers(query, cases, cancel))?;
        convert_all(py, found.values(), |answer| {
            signed_to_python(py, &answer.to_integer().unwrap_or_default())
        })
    }

    fn word_answers<'py>(
        &self,
        py: Python<'py>,
        name: &str,
        columns: [PyReadonlyArray1<u64>; 3],
    ) -> PyResult<Words<'py>> {
        let (rules, query) = (self.rules.clone(), query(name)?);
        // Another Python thread may write to the arrays while the interpreter is released.
        let cases = columns.map(|column| Array::Words(column.as_array().to_vec()));
        match interruptibly(py, move |cancel| rules.answers(query, cases, cancel))? {
            Array::Words(words) => Ok(PyArray1::from_vec(py, words)),
            _ => Err(PyValueError::new_err(format!("an answer to {name} may not fit a word"))),
        }
    }

    fn eliminate<'py>(
        &self,
        py: Python<'py>,
        n: Natural,
        p: Option<Natural>,
    ) -> PyResult<Words<'py>> {
        Ok(PyArray1::from_vec(py, self.listing(py, (n, p), answers::Rules::eliminate)?))
    }

    fn deal(&self, py: Python, n: Natural, p: Option<Natural>) -> PyResult<Dealt> {
        self.listing(py, (n, p), answers::Rules::deal).map(Dealt::from)
    }

    fn sign_by_formula(&self, py: Python, n: Natural, p: Option<Natural>) -> PyResult<Option<i8>> {
        self.listing(py, (n, p), answers::Rules::sign_by_formula)
    }

    fn cycles_by_formula<'py>(
        &self,
        py: Python<'py>,
        n: Natural,
        p: Option<Natural>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let counts = self.listing(py, (n, p), answers::Rules::cycles_by_formula)?;
        counts.map(|counts| counts_to_python(py, &counts)).transpose()
    }
}
