//! The compiled part of the Python package.

mod allocator;
mod answers;
mod arrow;
mod columns;
mod errors;
mod integers;
mod keywords;
mod listening;
mod running;
mod tables;

use std::ffi::OsString;

use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::prelude::*;

/// Runs the `josephus` command on the arguments after its name, and gives its exit code.
///
/// It takes over the process's signals, standard output and standard error.
#[pyfunction]
fn _main(py: Python, args: Vec<OsString>) -> u8 {
    // The command reports a panic as the binary does.
    drop(std::panic::take_hook());
    allocator::exit_on_failure();
    py.detach(|| josephus::bindings::run_command(args))
}

/// The `numpy` crate, too, finds its functions on first use, behind a lock.
fn prepare_for_fork(py: Python) {
    josephus::bindings::prepare_for_fork();
    drop(vec![0u64].into_pyarray(py).readonly());
}

#[pymodule]
fn _josephus(module: &Bound<PyModule>) -> PyResult<()> {
    // A panic becomes an exception, which has its message. No other library shares this hook.
    std::panic::set_hook(Box::new(|_| {}));
    prepare_for_fork(module.py());
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(_main, module)?)?;
    module.add_function(wrap_pyfunction!(running::_panic, module)?)?;
    answers::register(module)?;
    keywords::register(module)?;
    tables::register(module)?;
    Ok(())
}
