//! The engine's flags as keywords, and a keyword's value as the text of its flag.

use josephus::BigInt;
use josephus::bindings::tables::{Declaration, commands, common_flags, machine_flags, unambiguous};
use josephus::bindings::{self, Lazy};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyByteArray, PyBytes, PyDict, PyInt, PyList, PyRange, PyString};

use crate::errors::raise;
use crate::integers::{Signed, keeping_width};
use crate::running::interruptibly;

/// A list's text is checked against the free memory each time it has grown by this much.
const CHECKED_BYTES: usize = 8 << 20;

/// About how much memory the engine takes to read one character of a list.
const BYTES_PER_CHARACTER: f64 = 64.0;

/// An integer of this size is written in decimal within a few milliseconds.
const QUICKLY_WRITTEN_BITS: u64 = 1 << 16;

/// One flag of the engine.
#[pyclass(frozen, get_all, module = "josephus._josephus")]
struct Flag {
    name: &'static str,
    keyword: String,
    value_name: &'static str,
    help: &'static str,
    default: Option<&'static str>,
    is_required: bool,
    repeats: bool,
    choices: Vec<&'static str>,
}

/// `--first-out` is `first_out`, and a word that Python reserves gets a `_`, as in `assert_`.
fn keyword_of(flag: &str) -> String {
    let keyword = flag.trim_start_matches('-').replace('-', "_");
    if matches!(&*keyword, "assert" | "from") { keyword + "_" } else { keyword }
}

fn flags(declarations: Vec<Declaration>) -> Vec<Flag> {
    let flag = |declared: Declaration| {
        let Declaration { name, value_name, help, default, is_required, repeats, choices } =
            declared;
        let (keyword, choices) = (keyword_of(name), choices.to_vec());
        Flag { name, keyword, value_name, help, default, is_required, repeats, choices }
    };
    declarations.into_iter().map(flag).collect()
}

/// What the help calls the value of the flag that `keyword` stands for.
fn value_name(keyword: &str) -> Option<&'static str> {
    static ALL: Lazy<Vec<Flag>> = Lazy::new(|| {
        let own = commands().into_iter().flat_map(|command| command.flags);
        flags(own.chain(common_flags()).chain(machine_flags()).collect())
    });
    ALL.iter().find(|flag| flag.keyword == keyword).map(|flag| flag.value_name)
}

/// The text that gives the flag of `keyword` this value, or `None` if the flag is left out. A list
/// keeps its order, and a switch that is on has an empty text.
#[pyfunction]
pub(crate) fn flag_text(keyword: &str, value: &Bound<PyAny>) -> PyResult<Option<String>> {
    let py = value.py();
    let text = match value_name(keyword) {
        _ if value.is_none() => Ok(None),
        Some("") => match value.extract::<bool>() {
            Ok(is_on) => Ok(is_on.then(String::new)),
            Err(_) => Err(PyTypeError::new_err("it is True or False")),
        },
        _ if keyword == "kind" => kinds_text(value).map(Some),
        _ if keyword == "deck" && is_list(value) => names_text(value).map(Some),
        _ if keyword == "moves" => moves_text(value).map(Some),
        _ if keyword == "rule" && value.is_callable() => Err(PyTypeError::new_err(
            "a formula is wanted, not a function; write it as text, as in rule=\"turn^2+1\"",
        )),
        name => list_text(value, name == Some("RANGE")).map(Some),
    };
    text.map_err(|error| {
        let class = error.get_type(py);
        match class.is(py.get_type::<PyTypeError>()) || class.is(py.get_type::<PyValueError>()) {
            true => PyErr::from_type(class, format!("{keyword}: {}", error.value(py))),
            false => error,
        }
    })
}

/// The text of `kind`, with the cards of each `given:@FILE` in its place, unless that is a pipe.
#[pyfunction]
fn with_piles(py: Python, kinds: String) -> PyResult<String> {
    interruptibly(py, move |_| bindings::answers::with_piles(&kinds))
}

fn list_text(value: &Bound<PyAny>, is_set: bool) -> PyResult<String> {
    let items = match value.cast::<PyDict>() {
        Ok(pairs) => return pairs_text(pairs),
        Err(_) if is_bytes(value) || value.is_instance_of::<PyString>() => None,
        Err(_) if value.is_instance_of::<PyRange>() => return range_text(value, is_set),
        Err(_) => keeping_width(value).try_iter().ok(),
    };
    let Some(items) = items else { return item_text(value, is_set) };
    let (mut text, mut checked, mut count) = (String::new(), CHECKED_BYTES, 0);
    for item in items {
        value.py().check_signals()?;
        text += &item_text(&item?, is_set)?;
        text.push(',');
        count += 1;
        if text.len() > checked {
            checked += CHECKED_BYTES;
            let bytes = BYTES_PER_CHARACTER * checked as f64;
            bindings::ensure_memory(bytes, "a list so long").map_err(raise)?;
        }
    }
    text.pop().ok_or_else(empty)?;
    // The commas of a lone item are the user's own.
    Ok(if count > 1 { unambiguous(&text) } else { text })
}

fn is_list(value: &Bound<PyAny>) -> bool {
    !value.is_instance_of::<PyString>() && !is_bytes(value) && value.try_iter().is_ok()
}

/// Each item is one name, so none may hold what separates names in text.
fn names_text(names: &Bound<PyAny>) -> PyResult<String> {
    let name = |item: PyResult<Bound<PyAny>>| match item_text(&item?, false)? {
        name if !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric()) => {
            Ok(name)
        }
        name => Err(PyValueError::new_err(format!(
            "a name is ASCII letters and digits, not {name:?}; Shuffle.apply takes any objects"
        ))),
    };
    if let Ok(len) = names.len() {
        bindings::ensure_memory(4.0 * BYTES_PER_CHARACTER * len as f64, "a deck so large")
            .map_err(raise)?;
    }
    let names = names.try_iter()?.map(name).collect::<PyResult<Vec<_>>>()?;
    if names.is_empty() { Err(empty()) } else { Ok(names.join(",")) }
}

/// Each item of a list is one move, which is written as `kind` is.
fn moves_text(value: &Bound<PyAny>) -> PyResult<String> {
    if !is_list(value) {
        return item_text(value, false);
    }
    let one = |item: PyResult<Bound<PyAny>>| match item? {
        kinds if is_list(&kinds) => Ok(format!("[{}]", kinds_text(&kinds)?)),
        name if name.is_instance_of::<PyString>() => name.extract(),
        _ => Err(PyTypeError::new_err("each is the name of a kind, a pile, or a list of those")),
    };
    let moves = value.try_iter()?.map(one).collect::<PyResult<Vec<String>>>()?;
    if moves.is_empty() { Err(empty()) } else { Ok(moves.join(",")) }
}

/// A list of cards, alone or among the names of other kinds, is the kind `given`.
fn kinds_text(value: &Bound<PyAny>) -> PyResult<String> {
    if !is_list(value) {
        return item_text(value, false);
    }
    let items = value.py().get_type::<PyList>().call1((keeping_width(value),))?;
    let first = items.get_item(0).map_err(|_| empty())?;
    if !is_list(&first) && !first.is_instance_of::<PyString>() {
        return Ok(format!("given:{}", list_text(&items, false)?));
    }
    let kind = |item: PyResult<Bound<PyAny>>| match item? {
        cards if is_list(&cards) => {
            Ok(format!("given:{}", list_text(keeping_width(&cards).try_iter()?.as_any(), false)?))
        }
        name => name.extract(),
    };
    Ok(items.try_iter()?.map(kind).collect::<PyResult<Vec<String>>>()?.join(","))
}

fn is_bytes(value: &Bound<PyAny>) -> bool {
    value.is_instance_of::<PyBytes>() || value.is_instance_of::<PyByteArray>()
}

/// `{"n": "people"}` is `n=people`.
fn pairs_text(pairs: &Bound<PyDict>) -> PyResult<String> {
    let pair = |(name, value)| Ok(format!("{name}={}", item_text(&value, false)?));
    Ok(pairs.iter().map(pair).collect::<PyResult<Vec<_>>>()?.join(","))
}

fn item_text(item: &Bound<PyAny>, is_set: bool) -> PyResult<String> {
    if let Ok(text) = item.cast::<PyString>() {
        text.extract()
    } else if item.is_instance_of::<PyRange>() {
        range_text(item, is_set)
    } else if item.is_instance_of::<PyBool>()
        || (!item.is_instance_of::<PyInt>() && item.extract::<bool>().is_ok())
    {
        Err(PyTypeError::new_err("it takes a value, not True or False"))
    } else {
        decimal(item.py(), item.extract::<Signed>()?.0)
    }
}

fn decimal(py: Python, number: BigInt) -> PyResult<String> {
    match number.bits() {
        ..=QUICKLY_WRITTEN_BITS => Ok(number.to_string()),
        _ => interruptibly(py, move |_| Ok(number.to_string())),
    }
}

fn range_text(range: &Bound<PyAny>, is_set: bool) -> PyResult<String> {
    if !range.is_truthy()? {
        return Err(empty());
    }
    let number = |value: PyResult<Bound<PyAny>>| value?.extract().map(|Signed(number)| number);
    let (first, last) = (number(range.get_item(0))?, number(range.get_item(-1))?);
    let stride = number(range.getattr("step"))?;
    let (first, last, stride) = match first.cmp(&last) {
        std::cmp::Ordering::Equal => return decimal(range.py(), first),
        std::cmp::Ordering::Less => (first, last, stride),
        std::cmp::Ordering::Greater if is_set => (last, first, -stride),
        // The engine's ranges only ascend.
        std::cmp::Ordering::Greater => return list_text(range.try_iter()?.as_any(), is_set),
    };
    let (first, last) = (decimal(range.py(), first)?, decimal(range.py(), last)?);
    Ok(match stride == BigInt::from(1) {
        true => format!("{first}..{last}"),
        false => format!("{first}..{last}:{stride}"),
    })
}

fn empty() -> PyErr {
    PyValueError::new_err("it is empty; give at least one value")
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    let tables =
        commands().into_iter().map(|table| (table.name, table.summary, flags(table.flags)));
    module.add_class::<Flag>()?;
    module.add("COMMANDS", tables.collect::<Vec<_>>())?;
    module.add("COMMON_FLAGS", flags(common_flags()))?;
    module.add("MACHINE_FLAGS", flags(machine_flags()))?;
    module.add_function(wrap_pyfunction!(keeping_width, module)?)?;
    module.add_function(wrap_pyfunction!(with_piles, module)?)?;
    module.add_function(wrap_pyfunction!(flag_text, module)?)
}
