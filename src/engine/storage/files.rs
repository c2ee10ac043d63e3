//! Writing files so that a crash leaves the old contents or the new, and errors that name the file.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

pub(crate) fn write_error(what: impl Display, cause: &io::Error) -> Error {
    let message = format!("cannot write {what}: {cause}");
    match cause.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => {
            Error::bad_input(format!("{message}; make its folder first"))
        }
        ErrorKind::IsADirectory | ErrorKind::InvalidFilename => {
            Error::bad_input(format!("{message}; choose another name"))
        }
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            Error::unfinished(format!("{message}; free some space, or write elsewhere"))
        }
        _ => Error::unfinished(message),
    }
}

pub(crate) fn read_error(path: &Path, cause: &io::Error) -> Error {
    Error::bad_input(format!("cannot read {}: {cause}", path.display()))
}

/// Names `path` in the error of writing to it.
pub(crate) fn writing<T>(path: &Path, result: io::Result<T>) -> Result<T> {
    result.map_err(|cause| write_error(path.display(), &cause))
}

/// `path` with `suffix` added to its name.
pub(crate) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Whether `path` is a device or a pipe, which can be written to but must not be replaced.
pub(crate) fn is_stream(path: &Path) -> bool {
    let names_an_open_file = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    names_an_open_file.iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// The file that a symbolic link points to, which is the one to replace.
pub(crate) fn followed(path: &Path) -> PathBuf {
    let target = path.is_symlink().then(|| fs::canonicalize(path).ok()).flatten();
    target.unwrap_or_else(|| path.to_owned())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Puts `bytes` in `path`, all at once.
pub(crate) fn replace(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    if is_stream(path) {
        return writing(path, fs::write(path, bytes));
    }
    let path = &followed(path);
    let attempt = || {
        let create = |name: &Path| File::create_new(name);
        let mut draft = tempfile::Builder::new().make_in(folder_of(path), create)?;
        draft.write_all(bytes.as_ref())?;
        draft.as_file().sync_all()?;
        draft.persist(path).map_err(|failure| failure.error)
    };
    writing(path, attempt())?;
    sync_folder(path);
    Ok(())
}

/// Renames, and makes that last through a power cut.
pub(super) fn rename(from: &Path, to: &Path) -> Result<()> {
    writing(to, fs::rename(from, to))?;
    sync_folder(to);
    Ok(())
}

pub(super) fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
        result => writing(path, result),
    }
}

fn sync_folder(of: &Path) {
    // Windows and some network file systems cannot sync a folder, and order renames themselves.
    let _ = File::open(folder_of(of)).and_then(|folder| folder.sync_all());
}

/// Stops two runs from sharing one output. The system releases it when the process dies.
pub(super) struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    pub fn take(output: &Path) -> Result<Self> {
        let path = beside(output, ".lock");
        loop {
            let file = writing(output, File::options().create(true).append(true).open(&path))?;
            match file.try_lock() {
                Ok(()) if is_still_at(&file, &path) => return Ok(Self { path, _file: file }),
                // The run before removed it between our opening and our locking.
                Ok(()) => {}
                Err(fs::TryLockError::WouldBlock) => {
                    return Err(Error::bad_input(format!(
                        "{} is locked: another run is writing it; wait for that run, or choose another name",
                        output.display()
                    )));
                }
                Err(fs::TryLockError::Error(cause)) => {
                    return Err(Error::unfinished(format!(
                        "cannot lock {}: {cause}; write to a file system that has locks",
                        path.display()
                    )));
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
    let inode = |found: io::Result<fs::Metadata>| found.ok().map(|found| found.ino());
    inode(file.metadata()) == inode(fs::metadata(path))
}

#[cfg(not(unix))]
fn is_still_at(_file: &File, path: &Path) -> bool {
    path.exists()
}
