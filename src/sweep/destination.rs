//! Where a table goes.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::Restart;
use super::files::write_error;
use super::store::Canonical;
use crate::Result;

pub(crate) enum Destination {
    Stdout,
    /// A device or a named pipe: it has no checkpoint and no manifest.
    Stream(PathBuf),
    File {
        path: PathBuf,
        restart: Restart,
        checkpoint_every: Duration,
        canonical: Canonical,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wants {
    More,
    NoMore,
}

/// An output whose reader may leave.
pub(super) struct Stream {
    name: String,
    out: Box<dyn Write>,
}

impl Stream {
    pub fn stdout() -> Self {
        Self { name: "the output".to_owned(), out: unbuffered_stdout() }
    }

    pub fn at(path: &std::path::Path) -> Result<Self> {
        let file = super::files::writing(path, std::fs::File::options().append(true).open(path))?;
        Ok(Self { name: path.display().to_string(), out: Box::new(file) })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<Wants> {
        match self.out.write_all(bytes).and_then(|()| self.out.flush()) {
            Ok(()) => Ok(Wants::More),
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(Wants::NoMore),
            Err(cause) => Err(write_error(&self.name, &cause)),
        }
    }
}

/// The standard library's own handle searches every block for its last line end, and copies it.
#[cfg(unix)]
fn unbuffered_stdout() -> Box<dyn Write> {
    use std::os::fd::AsFd;
    match io::stdout().as_fd().try_clone_to_owned() {
        Ok(descriptor) => Box::new(std::fs::File::from(descriptor)),
        Err(_) => Box::new(io::stdout()),
    }
}

#[cfg(not(unix))]
fn unbuffered_stdout() -> Box<dyn Write> {
    Box::new(io::stdout())
}
