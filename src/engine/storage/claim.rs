//! What a run may do with the file that its output names: go on with it, replace it, or neither.

use std::fs;
use std::path::Path;

use super::{Job, Manifest, files, hash_file, seal};
use crate::{Error, Result};

/// What to do about an earlier run with the same output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Restart {
    Refuse,
    Resume,
    Discard,
}

/// Brings a stored job to this release's canonical form.
pub(crate) type Canonical<'a> = &'a dyn Fn(&Job) -> Result<Job>;

/// The job that wants an output, and what its user allows.
pub(crate) struct Claim<'a> {
    pub job: Job,
    /// The same words then stand for other rows each time.
    pub reads_a_pipe: bool,
    pub restart: Restart,
    pub may_overwrite: bool,
    pub canonical: Canonical<'a>,
}

impl Claim<'_> {
    /// Fails if `stored` is another job. `remedy` is what would let this one have `table`.
    pub(super) fn ensure_same_job(&self, table: &Path, stored: &Job, remedy: &str) -> Result<()> {
        let Some(difference) = self.job.difference(&(self.canonical)(stored)?) else {
            return Ok(());
        };
        Err(Error::bad_input(format!(
            "{} belongs to a different job: {difference}. Choose another -o, or add {remedy}. That job goes on with\n  josephus {stored} {} --resume",
            table.display(),
            Job(vec![format!("-o={}", table.display())])
        )))
    }

    /// Fails if to replace `table` would lose something, unless the user allows that.
    pub(super) fn ensure_may_replace(&self, table: &Path) -> Result<()> {
        let is_own = |stored: &Job| {
            let stored = (self.canonical)(stored);
            !self.reads_a_pipe && stored.is_ok_and(|job| self.job.difference(&job).is_none())
        };
        if self.may_overwrite { Ok(()) } else { ensure_nothing_is_lost(table, is_own) }
    }
}

/// Fails if a picture may not take the place of the file at `path`.
pub(crate) fn ensure_open_to_picture(path: &Path, may_overwrite: bool) -> Result<()> {
    if files::is_stream(path) {
        return Ok(());
    }
    files::ensure_replaceable(path)?;
    if may_overwrite { Ok(()) } else { ensure_nothing_is_lost(path, |_| false) }
}

fn ensure_nothing_is_lost(path: &Path, is_own: impl Fn(&Job) -> bool) -> Result<()> {
    let found = fs::metadata(path).ok().filter(fs::Metadata::is_file);
    let Some(bytes) = found.map(|found| found.len()) else { return Ok(()) };
    let manifest = Manifest::of(path).ok().flatten();
    // A shard may have no rows, and all its work in its manifest.
    let is_empty = bytes == 0 && manifest.as_ref().is_none_or(|manifest| manifest.bytes > 0);
    if is_empty || seal::is_intact(path) {
        return Ok(());
    }
    let is_unedited = |manifest: &Manifest| {
        manifest.bytes == bytes && hash_file(path).is_ok_and(|hash| hash == manifest.sha256)
    };
    let what = match manifest {
        None => "is not a table with its manifest, or a picture as josephus drew it".to_owned(),
        Some(manifest) if !is_unedited(&manifest) => "has changed since it was written".to_owned(),
        Some(manifest) if is_own(&manifest.job) => return Ok(()),
        Some(manifest) if manifest.job.reads_files() => {
            "is a table that was made from a file or a pipe".to_owned()
        }
        Some(_) => return Ok(()),
    };
    Err(Error::bad_input(format!(
        "{} exists, and {what}; add --overwrite to replace it, or choose another -o",
        path.display()
    )))
}
