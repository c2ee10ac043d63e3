//! Integers between Python and Rust. Large ones travel as bytes, as Python limits decimal text.

use josephus::{BigInt, BigUint};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt, PyString};

/// The floats narrower than a double, by a part of their `dtype`'s name, and their bits of precision.
const NARROW_FLOATS: [(&str, u32); 3] = [("bfloat16", 8), ("float16", 11), ("float32", 24)];

/// An argument that is an integer of any size and sign.
pub(crate) struct Signed(pub BigInt);

/// An argument that is an integer of any size, and not negative.
pub(crate) struct Natural(pub BigUint);

/// An argument that is an integer from 0 to 2^64-1.
pub(crate) struct Word(pub u64);

impl FromPyObject<'_, '_> for Signed {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Self> {
        if let Ok(small) = value.extract::<i64>() {
            return Ok(Self(small.into()));
        }
        if !value.hasattr("__index__")? {
            return match whole_decimal(&value)? {
                Some(integer) => integer.extract(),
                None => whole_float(&value).map(|whole| Self(whole.into())),
            };
        }
        let integer = value.py().import("operator")?.call_method1("index", (value,))?;
        let len = integer.call_method0("bit_length")?.extract::<usize>()?.div_ceil(8);
        let bytes = integer.abs()?.call_method1("to_bytes", (len, "little"))?;
        let size = BigInt::from(BigUint::from_bytes_le(bytes.cast::<PyBytes>()?.as_bytes()));
        Ok(Self(if integer.lt(0)? { -size } else { size }))
    }
}

/// A frame holds its large integers as decimals. One such as `1E+30` may have been rounded.
fn whole_decimal<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
    let is_written_out =
        value.hasattr("as_tuple")? && value.call_method0("as_tuple")?.getattr("exponent")?.eq(0)?;
    is_written_out.then(|| value.call_method0("__int__")).transpose()
}

/// The name and the bits of precision of the type of a float, or of an array of them, if it is narrow.
fn narrow_float(value: &Bound<PyAny>) -> Option<(&'static str, u32)> {
    let dtype = value.getattr("dtype").ok()?.to_string();
    NARROW_FLOATS.into_iter().find(|(name, _)| dtype.contains(name))
}

/// `values`, as a NumPy array if they are narrow floats. Other containers hand those out as doubles,
/// which would pass for exact.
#[pyfunction]
pub(crate) fn keeping_width<'py>(values: &Bound<'py, PyAny>) -> Bound<'py, PyAny> {
    let is_array =
        ["__array__", "itemsize"].iter().any(|name| values.hasattr(name).unwrap_or(false));
    let array = || values.py().import("numpy").ok()?.call_method1("asanyarray", (values,)).ok();
    let narrow = is_array.then(array).flatten().filter(|array| narrow_float(array).is_some());
    narrow.unwrap_or_else(|| values.clone())
}

fn whole_float(value: &Bound<PyAny>) -> PyResult<i64> {
    let float = value.extract::<f64>().ok().filter(|_| !value.is_instance_of::<PyString>());
    let (name, bits) = narrow_float(value).unwrap_or(("float", f64::MANTISSA_DIGITS));
    let problem = match float {
        Some(float) if float.is_finite() && float.abs() >= (1u64 << bits) as f64 => format!(
            "the {name} {float:e} may have been rounded, as it is not below 2^{bits}; give an integer, such as 10**20"
        ),
        // A fraction or a wider float can round to a whole double.
        Some(float) if float.fract() == 0.0 && value.eq(float)? => return Ok(float as i64),
        Some(_) => format!("an integer is needed, and {value} is not whole"),
        None => format!("an integer is needed, not {}", value.get_type().name()?),
    };
    Err(PyTypeError::new_err(problem))
}

impl FromPyObject<'_, '_> for Natural {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Self> {
        let natural = BigUint::try_from(value.extract::<Signed>()?.0);
        natural.map(Self).map_err(|_| PyValueError::new_err("the number must not be negative"))
    }
}

impl FromPyObject<'_, '_> for Word {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Self> {
        let word = value.extract::<u64>().or_else(|_| {
            u64::try_from(value.extract::<Natural>()?.0)
                .map_err(|_| PyValueError::new_err("the largest number allowed here is 2^64-1"))
        });
        word.map(Self)
    }
}

pub(crate) fn to_python<'py>(py: Python<'py>, number: &BigUint) -> PyResult<Bound<'py, PyAny>> {
    if let Ok(word) = u64::try_from(number) {
        return Ok(word.into_pyobject(py)?.into_any());
    }
    let bytes = PyBytes::new(py, &number.to_bytes_le());
    py.get_type::<PyInt>().call_method1("from_bytes", (bytes, "little"))
}

pub(crate) fn signed_to_python<'py>(
    py: Python<'py>,
    number: &BigInt,
) -> PyResult<Bound<'py, PyAny>> {
    let size = to_python(py, number.magnitude())?;
    if *number < BigInt::ZERO { size.neg() } else { Ok(size) }
}
