//! Standard output, whose reader may leave.

use std::io::{self, BufWriter, Write};

use crate::Result;
use crate::engine::files::write_error;

/// For the commands that write no table. A reader that leaves early is no error.
pub(super) fn print_with(print: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match print(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(write_error("the output", &cause))
        }
        _ => Ok(()),
    }
}

/// Whether standard output is a pipe that nobody reads any more.
#[cfg(unix)]
pub(super) fn has_reader_left() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let stdout = io::stdout();
    let mut watched = [PollFd::new(&stdout, PollFlags::OUT)];
    poll(&mut watched, Some(&Timespec { tv_sec: 0, tv_nsec: 0 })).is_ok()
        && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
        && !io::IsTerminal::is_terminal(&stdout)
}

#[cfg(not(unix))]
pub(super) fn has_reader_left() -> bool {
    false
}

/// The standard library's own handle searches every block for its last line end, and copies it.
#[cfg(unix)]
pub(super) fn unbuffered() -> Box<dyn Write> {
    use std::os::fd::AsFd;
    match io::stdout().as_fd().try_clone_to_owned() {
        Ok(descriptor) => Box::new(std::fs::File::from(descriptor)),
        Err(_) => Box::new(io::stdout()),
    }
}

#[cfg(not(unix))]
pub(super) fn unbuffered() -> Box<dyn Write> {
    Box::new(io::stdout())
}
