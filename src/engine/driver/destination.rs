//! Where a table goes.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::files::write_error;
use super::store::{Canonical, Store};
use super::{Job, Restart};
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

impl Destination {
    /// Fails if a run of `job` would be refused because its output belongs to another job.
    pub fn ensure_open_to(&self, job: &Job) -> Result<()> {
        match self {
            Self::File { path, restart, canonical, .. } => {
                Store::ensure_open_to(path, job, *restart, *canonical)
            }
            _ => Ok(()),
        }
    }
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
    is_stdout: bool,
}

impl Stream {
    pub fn stdout() -> Self {
        Self { name: "the output".to_owned(), out: unbuffered_stdout(), is_stdout: true }
    }

    pub fn at(path: &std::path::Path) -> Result<Self> {
        let file = super::files::writing(path, std::fs::File::options().append(true).open(path))?;
        Ok(Self { name: path.display().to_string(), out: Box::new(file), is_stdout: false })
    }

    /// With no bytes, only asks whether the reader is still there.
    pub fn write(&mut self, bytes: &[u8]) -> Result<Wants> {
        if bytes.is_empty() && self.is_stdout && has_reader_left() {
            return Ok(Wants::NoMore);
        }
        match self.out.write_all(bytes).and_then(|()| self.out.flush()) {
            Ok(()) => Ok(Wants::More),
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(Wants::NoMore),
            Err(cause) => Err(write_error(&self.name, &cause)),
        }
    }
}

/// Whether standard output is a pipe that nobody reads any more.
#[cfg(unix)]
pub(crate) fn has_reader_left() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let stdout = io::stdout();
    let mut watched = [PollFd::new(&stdout, PollFlags::OUT)];
    poll(&mut watched, Some(&Timespec { tv_sec: 0, tv_nsec: 0 })).is_ok()
        && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
        && !io::IsTerminal::is_terminal(&stdout)
}

#[cfg(not(unix))]
pub(crate) fn has_reader_left() -> bool {
    false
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
