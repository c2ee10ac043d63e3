//! `FILE.lock`, which stops two runs from sharing one output.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::files::writing;
use crate::math::interrupt;
use crate::{Error, Result};

/// A process that was killed holds its lock until the system has taken back its memory.
const PATIENCE: Duration = Duration::from_secs(5);

const PAUSE: Duration = Duration::from_millis(20);

/// The system releases it when the process dies.
pub(super) struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    pub fn take(path: &Path, output: &Path) -> Result<Self> {
        let began = Instant::now();
        loop {
            // Windows cannot lock a file that is open only to append.
            let file = File::options().create(true).write(true).truncate(false).open(path);
            let file = writing(output, file)?;
            match file.try_lock() {
                Ok(()) if is_still_at(&file, path) => {
                    return Ok(Self { path: path.to_owned(), _file: file });
                }
                // The run before removed it between our opening and our locking.
                Ok(()) => {}
                Err(TryLockError::WouldBlock) if began.elapsed() < PATIENCE => {
                    interrupt::check()?;
                    std::thread::sleep(PAUSE);
                }
                Err(TryLockError::WouldBlock) => {
                    return Err(Error::bad_input(format!(
                        "{} is locked: another run is writing it; wait for that run, or choose another name",
                        output.display()
                    )));
                }
                Err(TryLockError::Error(cause)) => {
                    return Err(Error::unfinished(format!(
                        "cannot lock {}: {cause}; write to a file system that has locks",
                        path.display()
                    ))
                    .caused_by(&cause));
                }
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A lock file that stays behind holds no lock.
        let _ = fs::remove_file(&self.path);
    }
}

#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let inode = |found: std::io::Result<fs::Metadata>| found.ok().map(|found| found.ino());
    inode(file.metadata()) == inode(fs::metadata(path))
}

#[cfg(not(unix))]
fn is_still_at(_file: &File, path: &Path) -> bool {
    path.exists()
}
