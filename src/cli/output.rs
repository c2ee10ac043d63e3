//! Standard output for the commands that do not go through the driver.

use std::io::{self, BufWriter, Write};

use crate::Result;
use crate::engine::files::write_error;

/// A reader that leaves early is no error.
pub(crate) fn print_with(print: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match print(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(write_error("the output", &cause))
        }
        _ => Ok(()),
    }
}
