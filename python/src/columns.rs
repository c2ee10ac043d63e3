//! A table's fields as Python's values, and its batches gathered into whole columns.

use josephus::bindings::tables::integers_in;
use josephus::bindings::{ensure_memory, unfinished};
use josephus::tables::{Array, Batches, ColumnKind, Heading, Value};
use josephus::{BigInt, Error, Result};
use numpy::IntoPyArray;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyRange};

use crate::integers::signed_to_python;
use crate::running::convert_all;

/// A field as iteration gives it.
pub(crate) fn field_to_python<'py>(
    py: Python<'py>,
    kind: ColumnKind,
    value: &Value,
) -> PyResult<Bound<'py, PyAny>> {
    let integer = |number: &BigInt| signed_to_python(py, number);
    match value {
        Value::Empty => Ok(py.None().into_bound(py)),
        Value::Undecided => py.import("josephus")?.getattr("UNDECIDED"),
        Value::Word(word) => word.into_bound_py_any(py),
        Value::Big(number) => integer(number),
        Value::List(words) => words.into_bound_py_any(py),
        Value::Double(double) => double.into_bound_py_any(py),
        Value::Fraction(exact) => {
            let parts = (integer(exact.numer())?, integer(exact.denom())?);
            py.import("fractions")?.call_method1("Fraction", parts)
        }
        Value::Text(text) if kind == ColumnKind::Text => text.into_bound_py_any(py),
        Value::Text(text) => match (kind, &integers_in(text)[..]) {
            (ColumnKind::Number, [first, last]) => {
                py.get_type::<PyRange>().call1((integer(first)?, integer(&(last + 1))?))
            }
            (_, items) => {
                items.iter().map(integer).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
            }
        },
        other => other.to_string().into_bound_py_any(py),
    }
}

pub(crate) fn fields_to_python<'py>(
    py: Python<'py>,
    kind: ColumnKind,
    values: &[Value],
) -> PyResult<Bound<'py, PyList>> {
    PyList::new(py, convert_all(py, values, |value| field_to_python(py, kind, value))?)
}

/// Whether a column lists the names of cards. The engine holds each such list as one text.
pub(crate) fn lists_names(heading: &Heading, has_deck: bool) -> bool {
    has_deck && heading.name() == "pile"
}

pub(crate) fn names_in(field: &Value) -> Vec<String> {
    field.to_string().split_whitespace().map(str::to_owned).collect()
}

pub(crate) fn names_to_python<'py>(
    py: Python<'py>,
    fields: &[Value],
) -> PyResult<Bound<'py, PyList>> {
    PyList::new(py, convert_all(py, fields, |field| PyList::new(py, names_in(field)))?)
}

/// All of one column, in the narrowest form that holds it.
pub(crate) enum Column {
    /// `is_empty` ends with the last empty field.
    Integers {
        values: Vec<i64>,
        is_empty: Vec<bool>,
    },
    /// NaN is an empty field.
    Doubles(Vec<f64>),
    Fields(Vec<Value>),
}

const FRAME: &str = "the result";

/// Reads every batch, of which there are about `rows` rows if that is known.
pub(crate) fn gather(batches: &mut Batches, rows: Option<f64>) -> Result<Vec<Column>> {
    let new = |kind| match kind {
        ColumnKind::Number | ColumnKind::Fraction => {
            Column::Integers { values: Vec::new(), is_empty: Vec::new() }
        }
        ColumnKind::Double => Column::Doubles(Vec::new()),
        _ => Column::Fields(Vec::new()),
    };
    let mut columns: Vec<_> =
        batches.headings().iter().map(|heading| new(heading.kind())).collect();
    let rows = rows.unwrap_or(0.0);
    let (mut held, mut allowed) = (0.0, rows * (size_of::<i64>() * columns.len()) as f64);
    ensure_memory(allowed, FRAME)?;
    for column in &mut columns {
        if let Column::Integers { values, .. } = column {
            reserve(values, rows as usize)?;
        }
    }
    for batch in batches {
        for (column, array) in columns.iter_mut().zip(batch?.into_columns()) {
            held += column.append(array)? as f64;
        }
        if held > allowed {
            // Room for as much again leaves some for the rest of the program.
            ensure_memory(held, FRAME)?;
            allowed = 1.5 * held;
        }
    }
    Ok(columns)
}

impl Column {
    /// Gives about how much memory the fields take, with their copies in a frame.
    fn append(&mut self, array: Array) -> Result<usize> {
        if let (Self::Integers { values, .. }, Some(words)) = (&mut *self, array.as_words())
            && i64::try_from(words.iter().fold(0, |all, word| all | word)).is_ok()
        {
            reserve(values, words.len())?;
            values.extend(words.iter().map(|&word| word as i64));
            return Ok(size_of_val(words));
        }
        match array {
            Array::Values(values) => values.into_iter().map(|value| self.push(value)).sum(),
            other => other.values().map(|value| self.push(value)).sum(),
        }
    }

    /// Quotients are held as integers, and so exactly, until one is not whole.
    fn push(&mut self, value: Value) -> Result<usize> {
        // A frame has one kind of missing value.
        let mut value = if value.is_empty() { Value::Empty } else { value };
        if let Value::Fraction(exact) = &value
            && !matches!(self, Self::Doubles(_))
        {
            if exact.numer() % exact.denom() == BigInt::ZERO {
                value = (exact.numer() / exact.denom()).into();
            } else {
                let doubles = self.values().map(|value| double(&value));
                *self = Self::Doubles(doubles.collect::<Result<_>>()?);
            }
        }
        match self {
            Self::Integers { values, is_empty } => {
                let small = match &value {
                    Value::Empty => {
                        reserve(is_empty, values.len() + 1 - is_empty.len())?;
                        is_empty.resize(values.len(), false);
                        is_empty.push(true);
                        Some(0)
                    }
                    Value::Word(word) => i64::try_from(*word).ok(),
                    Value::Big(number) => i64::try_from(number).ok(),
                    _ => None,
                };
                let Some(small) = small else {
                    let bytes = values.len() * FIELD_BYTES;
                    ensure_memory(bytes as f64, FRAME)?;
                    *self = Self::Fields(self.values().collect());
                    return Ok(bytes + self.push(value)?);
                };
                reserve(values, 1)?;
                values.push(small);
                Ok(size_of::<i64>())
            }
            Self::Doubles(doubles) => {
                reserve(doubles, 1)?;
                doubles.push(double(&value)?);
                Ok(size_of::<f64>())
            }
            Self::Fields(fields) => {
                let contents = match &value {
                    Value::Big(number) => number.bits() as usize / 2,
                    Value::List(words) => 48 * words.len(),
                    Value::Text(text) => 2 * text.len(),
                    _ => 0,
                };
                reserve(fields, 1)?;
                fields.push(value);
                Ok(FIELD_BYTES + contents)
            }
        }
    }

    fn values(&self) -> Box<dyn Iterator<Item = Value> + '_> {
        match self {
            Self::Integers { values, is_empty } => {
                Box::new(values.iter().enumerate().map(|(row, &number)| match is_empty.get(row) {
                    Some(true) => Value::Empty,
                    _ => BigInt::from(number).into(),
                }))
            }
            Self::Doubles(doubles) => Box::new(doubles.iter().map(|&double| Value::Double(double))),
            Self::Fields(fields) => Box::new(fields.iter().cloned()),
        }
    }

    /// A NumPy array that owns the memory, with the mask of its empty fields if it has any, or a list.
    pub fn into_python(
        self,
        py: Python<'_>,
        kind: ColumnKind,
    ) -> PyResult<(Bound<'_, PyAny>, Option<Bound<'_, PyAny>>)> {
        Ok(match self {
            Self::Integers { values, mut is_empty } => {
                let mask = (!is_empty.is_empty()).then(|| {
                    is_empty.resize(values.len(), false);
                    is_empty.into_pyarray(py).into_any()
                });
                (values.into_pyarray(py).into_any(), mask)
            }
            Self::Doubles(doubles) => (doubles.into_pyarray(py).into_any(), None),
            Self::Fields(fields) => {
                // In a frame, a span stays text.
                let kind = if kind == ColumnKind::List { kind } else { ColumnKind::Text };
                (fields_to_python(py, kind, &fields)?.into_any(), None)
            }
        })
    }
}

/// NaN for an empty field. Below the normal doubles, digits are lost.
fn double(value: &Value) -> Result<f64> {
    let Some(double) = value.to_f64() else { return Ok(f64::NAN) };
    let is_lost = match value {
        Value::Fraction(exact) => !double.is_normal() && *exact.numer() != BigInt::ZERO,
        _ => double.is_infinite(),
    };
    if is_lost {
        let side = if double.is_infinite() { "large" } else { "small" };
        return Err(unfinished(format!(
            "a fraction is too {side} for a frame's doubles; iterate over the table to have it exactly"
        )));
    }
    Ok(double)
}

/// A `Value` and the Python object that is made of it.
const FIELD_BYTES: usize = 96;

fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    if items.capacity() - items.len() < more {
        items.try_reserve(more).map_err(|_| no_memory())?;
        prefer_huge_pages(items.as_ptr().addr(), items.capacity() * size_of::<T>());
    }
    Ok(())
}

fn no_memory() -> Error {
    unfinished(
        "the result does not fit in memory; ask for less, or iterate over a table, or write it",
    )
}

/// Touching fresh pages of 4 KiB costs more than computing most rows. NumPy gives the same advice.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn prefer_huge_pages(address: usize, bytes: usize) {
    if bytes >= 4 << 20 {
        // SAFETY: neither call reads or changes the contents of any memory.
        unsafe {
            let before = address % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let start = std::ptr::without_provenance_mut(address - before);
            libc::madvise(start, before + bytes, libc::MADV_HUGEPAGE);
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages(_address: usize, _bytes: usize) {}
