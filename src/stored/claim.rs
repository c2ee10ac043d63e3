//! What a run may do with the file that its output names: go on with it, replace it, or neither.

use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use super::{Manifest, StoredJob, files, hash_file, seal};
use crate::text::duration;
use crate::{Error, Result};

/// A table that took less than this is cheap to make again.
const CHEAP_SECONDS: u64 = 60;

/// Enough to tell that a file is still the one that a run was allowed to replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    bytes: u64,
    /// In nanoseconds since 1970.
    modified: u64,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let found = fs::metadata(path).ok()?;
        let modified = found.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
        Some(Self { bytes: found.len(), modified: modified.as_nanos().try_into().ok()? })
    }
}

/// What to do about an earlier run with the same output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Restart {
    Refuse,
    Resume,
    Discard,
}

/// Brings a stored job to this release's canonical form.
pub(crate) type Canonical<'a> = &'a dyn Fn(&StoredJob) -> Result<StoredJob>;

/// The job that wants an output, and what its user allows.
pub(crate) struct Claim<'a> {
    pub job: StoredJob,
    /// The same words then stand for other rows each time.
    pub reads_a_pipe: bool,
    pub restart: Restart,
    pub may_overwrite: bool,
    pub canonical: Canonical<'a>,
    /// Work of version 1 may rest on numbers that it misread.
    pub ensure_input_is_readable: &'a dyn Fn() -> Result<()>,
}

impl Claim<'_> {
    /// Fails if `stored` is another job. `remedy` is what would let this one have `table`.
    pub(super) fn ensure_same_job(
        &self,
        table: &Path,
        stored: &StoredJob,
        remedy: &str,
    ) -> Result<()> {
        let stored = (self.canonical)(stored)?;
        let Some(difference) = self.job.difference(&stored) else { return Ok(()) };
        Err(Error::bad_input(format!(
            "{} belongs to a different job: {difference}. Choose another -o, or add {remedy}. That job goes on with\n  {}",
            table.display(),
            stored.resumption(table)
        )))
    }

    /// Fails if to replace `table` would lose something, unless the user allows that, or
    /// `allowed` it earlier in the run. Gives the stamp of the file that may go.
    pub(super) fn ensure_may_replace(
        &self,
        table: &Path,
        allowed: Option<Stamp>,
    ) -> Result<Option<Stamp>> {
        let is_own = |stored: &StoredJob| {
            let stored = (self.canonical)(stored);
            !self.reads_a_pipe && stored.is_ok_and(|job| self.job.difference(&job).is_none())
        };
        let stamp = Stamp::of(table);
        if !self.may_overwrite && (stamp.is_none() || stamp != allowed) {
            ensure_nothing_is_lost(table, is_own)?;
        }
        Ok(stamp)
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

fn ensure_nothing_is_lost(path: &Path, is_own: impl Fn(&StoredJob) -> bool) -> Result<()> {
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
        Some(manifest) => match manifest.seconds {
            Some(..CHEAP_SECONDS) => return Ok(()),
            Some(seconds) => {
                format!("is the table of another job, which took {}", duration(seconds as f64))
            }
            None => "is the table of another job, which may have taken long".to_owned(),
        },
    };
    Err(Error::bad_input(format!(
        "{} exists, and {what}; add --overwrite to replace it, or choose another -o",
        path.display()
    )))
}
