//! Whole columns as an Arrow stream, which takes over the memory of numbers with no copy.

use std::sync::Arc;

use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{
    ArrayRef, Decimal128Array, Float64Array, GenericListArray, Int64Array, LargeStringArray,
    OffsetSizeTrait, RecordBatch, RecordBatchIterator, StringArray,
};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{DECIMAL128_MAX_PRECISION, DataType, Field};
use josephus::bindings::tables::integers_in;
use josephus::bindings::{ensure_memory, unfinished};
use josephus::tables::{ColumnKind, Heading, Value};
use josephus::{BigInt, Result};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::columns::{Column, lists_names, names_in};

/// A computed table, for any library that reads Arrow.
#[pyclass(frozen, module = "josephus._josephus")]
pub(crate) struct ArrowFrame(RecordBatch);

impl ArrowFrame {
    pub fn new(headings: &[Heading], columns: Vec<Column>, has_deck: bool) -> Result<Self> {
        let arrays = (headings.iter().zip(columns)).map(|(heading, column)| {
            let array = match column {
                Column::Fields(fields) if lists_names(heading, has_deck) => name_lists(&fields),
                column => array(heading.kind(), column)?,
            };
            Ok((heading.name(), array, true))
        });
        let batch = RecordBatch::try_from_iter_with_nullable(arrays.collect::<Result<Vec<_>>>()?);
        Ok(Self(batch.expect("the columns are equally long")))
    }
}

#[pymethods]
impl ArrowFrame {
    #[pyo3(signature = (requested_schema=None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        // The protocol lets the reader cast for itself.
        drop(requested_schema);
        let batches = RecordBatchIterator::new([Ok(self.0.clone())], self.0.schema());
        PyCapsule::new_with_value(
            py,
            FFI_ArrowArrayStream::new(Box::new(batches)),
            c"arrow_array_stream",
        )
    }
}

fn array(kind: ColumnKind, column: Column) -> Result<ArrayRef> {
    Ok(match column {
        Column::Integers { values, is_empty } => {
            let is_present = (0..values.len()).map(|row| is_empty.get(row) != Some(&true));
            let nulls = (!is_empty.is_empty()).then(|| is_present.collect());
            Arc::new(Int64Array::new(values.into(), nulls))
        }
        Column::Doubles(doubles) => {
            let nulls: NullBuffer = doubles.iter().map(|double| !double.is_nan()).collect();
            Arc::new(Float64Array::new(doubles.into(), Some(nulls)))
        }
        Column::Fields(fields) if kind == ColumnKind::List => {
            let lens: Vec<usize> = fields.iter().map(|field| items(field).count()).collect();
            match i32::try_from(lens.iter().sum::<usize>()) {
                Ok(_) => lists::<i32>(&fields, lens)?,
                Err(_) => lists::<i64>(&fields, lens)?,
            }
        }
        Column::Fields(fields) if kind != ColumnKind::Text && fields.iter().all(is_integer) => {
            large_integers(|| fields.iter().map(Value::to_integer))?
        }
        Column::Fields(fields) => {
            strings(fields.iter().map(|field| (*field != Value::Empty).then(|| field.to_string())))
        }
    })
}

fn is_integer(field: &Value) -> bool {
    matches!(field, Value::Empty | Value::Word(_) | Value::Big(_))
}

/// Decimals where all fit. Polars has no wider number, so the rest are text of one width, which
/// sorts as the numbers do.
fn large_integers<I: Iterator<Item = Option<BigInt>>>(numbers: impl Fn() -> I) -> Result<ArrayRef> {
    let limit = 10u128.pow(DECIMAL128_MAX_PRECISION.into());
    let decimal = |number: BigInt| i128::try_from(number).ok().filter(|x| x.unsigned_abs() < limit);
    let decimals = numbers().map(|number| number.map_or(Some(None), |x| decimal(x).map(Some)));
    if let Some(decimals) = decimals.collect::<Option<Decimal128Array>>() {
        let whole = DataType::Decimal128(DECIMAL128_MAX_PRECISION, 0);
        return Ok(Arc::new(decimals.with_data_type(whole)));
    }
    if numbers().flatten().any(|number| number < BigInt::ZERO) {
        return Err(unfinished(
            "Arrow has no type for a column with both a negative integer and one of over 38 digits; use to_pandas(), or iterate over the table",
        ));
    }
    let texts: Vec<_> = numbers().map(|number| Some(number?.to_string())).collect();
    let width = texts.iter().flatten().map(String::len).max().unwrap_or(0);
    ensure_memory(2.0 * width as f64 * texts.len() as f64, "the result")?;
    let padded = |text: String| "0".repeat(width - text.len()) + &text;
    Ok(strings(texts.into_iter().map(|text| text.map(padded))))
}

fn strings(texts: impl Iterator<Item = Option<String>>) -> ArrayRef {
    let large: LargeStringArray = texts.collect();
    match i32::try_from(large.value_data().len()) {
        Ok(_) => Arc::new(large.iter().collect::<StringArray>()),
        Err(_) => Arc::new(large),
    }
}

fn name_lists(fields: &[Value]) -> ArrayRef {
    let lens = fields.iter().map(|field| names_in(field).len());
    let offsets = OffsetBuffer::from_lengths(lens);
    let names = strings(fields.iter().flat_map(names_in).map(Some));
    let item = Arc::new(Field::new_list_field(names.data_type().clone(), true));
    Arc::new(GenericListArray::<i64>::new(item, offsets, names, None))
}

/// A list with an item past a word is held as text.
fn items(field: &Value) -> impl Iterator<Item = BigInt> {
    let (words, others) = match field {
        Value::List(words) => (&words[..], Vec::new()),
        Value::Text(text) => (&[][..], integers_in(text)),
        _ => (&[][..], Vec::new()),
    };
    words.iter().map(|&word| word.into()).chain(others)
}

fn lists<Offset: OffsetSizeTrait>(fields: &[Value], lens: Vec<usize>) -> Result<ArrayRef> {
    let numbers = || fields.iter().flat_map(items);
    let values = match numbers().map(|number| number.try_into().ok()).collect::<Option<Vec<i64>>>()
    {
        Some(small) => Arc::new(Int64Array::from(small)),
        None => large_integers(|| numbers().map(Some))?,
    };
    let item = Arc::new(Field::new_list_field(values.data_type().clone(), true));
    let nulls = fields.iter().map(|field| *field != Value::Empty).collect();
    let offsets = OffsetBuffer::from_lengths(lens);
    Ok(Arc::new(GenericListArray::<Offset>::new(item, offsets, values, Some(nulls))))
}
