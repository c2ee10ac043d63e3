//! Writing files so that a crash leaves the old contents or the new, and errors that name the file.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// As many symbolic links in a row as Linux follows.
const MOST_LINKS: usize = 40;

pub(crate) fn write_error(what: impl Display, cause: &io::Error) -> Error {
    let message = format!("cannot write {what}: {cause}");
    let error = match cause.kind() {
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
    };
    error.caused_by(cause)
}

pub(crate) fn read_error(path: &Path, cause: &io::Error) -> Error {
    Error::bad_input(format!("cannot read {}: {cause}", path.display())).caused_by(cause)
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

/// Whether `path` is a device, a pipe or a file already open, which can be written to but must not
/// be replaced.
pub(crate) fn is_stream(path: &Path) -> bool {
    descriptor_named(path).is_some()
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// The open file that a name such as `/dev/stdout` stands for.
fn descriptor_named(path: &Path) -> Option<u16> {
    links_from(path).find_map(|path| {
        let standard = (0..).zip(["/dev/stdin", "/dev/stdout", "/dev/stderr"]);
        let mut standard = standard.filter(|(_, name)| path == Path::new(name));
        standard.next().map(|(number, _)| number).or_else(|| {
            let number = path.strip_prefix("/dev/fd").or(path.strip_prefix("/proc/self/fd"));
            number.ok()?.to_str()?.parse().ok()
        })
    })
}

/// Opens what [`is_stream`] to write to it.
pub(crate) fn open_stream(path: &Path) -> Result<File> {
    // Opened again by name, a file would have a position of its own, and whoever wrote to the first
    // descriptor next would write over our bytes.
    #[cfg(unix)]
    if let Some(number) = descriptor_named(path).filter(|_| path.exists()) {
        // SAFETY: the descriptor is open, as its name exists, and is borrowed only to be copied.
        #[allow(unsafe_code)]
        let open = unsafe { std::os::fd::BorrowedFd::borrow_raw(number.into()) };
        return writing(path, open.try_clone_to_owned().map(File::from));
    }
    writing(path, File::options().append(true).open(path))
}

/// `path`, then what each symbolic link points to, whether or not that exists.
fn links_from(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS + 1)
}

/// The file that a symbolic link points to, which is the one to replace.
pub(crate) fn followed(path: &Path) -> PathBuf {
    links_from(path).last().unwrap_or_else(|| path.to_owned())
}

/// Whether two names lead to the same regular file.
pub(crate) fn are_one_file(first: &Path, second: &Path) -> bool {
    // To compare files opens them, and a named pipe would wait for a writer.
    first.is_file() && second.is_file() && same_file::is_same_file(first, second).unwrap_or(false)
}

/// Fails if `path` is a file that may not be written, which a rename would replace all the same.
pub(crate) fn ensure_replaceable(path: &Path) -> Result<()> {
    let is_denied = || {
        let opened = File::options().write(true).open(path);
        opened.is_err_and(|cause| cause.kind() == ErrorKind::PermissionDenied)
    };
    match fs::metadata(path) {
        Ok(found) if found.is_file() && (found.permissions().readonly() || is_denied()) => {
            Err(Error::bad_input(format!(
                "{} is read-only; make it writable, or choose another -o",
                path.display()
            ))
            .caused_by(&ErrorKind::PermissionDenied.into()))
        }
        _ => Ok(()),
    }
}

/// Fails if no file can be made beside `path`. It leaves nothing behind.
pub(super) fn ensure_folder_is_writable(path: &Path) -> Result<()> {
    // The library's own error names its temporary file.
    let attempt = tempfile::tempfile_in(folder_of(path)).map_err(|cause| cause.kind().into());
    writing(path, attempt).map(drop)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Puts `bytes` in `path`, all at once.
pub(crate) fn replace(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    if is_stream(path) {
        return writing(path, open_stream(path)?.write_all(bytes.as_ref()));
    }
    let path = &followed(path);
    ensure_replaceable(path)?;
    let attempt = || {
        let create = |name: &Path| File::create_new(name);
        let mut draft = tempfile::Builder::new().make_in(folder_of(path), create)?;
        if let Some(old) = fs::metadata(path).ok().filter(fs::Metadata::is_file) {
            draft.as_file().set_permissions(old.permissions())?;
        }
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
