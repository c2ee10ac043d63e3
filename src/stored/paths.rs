//! The names that a run with `-o` uses, and which of the files found under them are its own.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::files::{self, beside, writing};
use super::lock::Lock;
use super::{Manifest, checkpoint, hash_file};
use crate::{Error, Result};

/// Enough of a file to tell whether it is a manifest, in whatever order its fields were saved.
const TELLING_BYTES: u64 = 1 << 20;

pub(crate) struct Paths {
    pub(super) table: PathBuf,
    pub(super) partial: PathBuf,
    pub(super) checkpoint: PathBuf,
    pub(super) previous: PathBuf,
    pub(super) draft: PathBuf,
    pub(super) manifest: PathBuf,
    /// While this exists, the table is complete and is being moved into place.
    pub(super) next_manifest: PathBuf,
    lock: PathBuf,
}

impl Paths {
    pub fn new(table: &Path) -> Self {
        let table = files::followed(table);
        Self {
            partial: beside(&table, ".partial"),
            checkpoint: beside(&table, ".checkpoint"),
            previous: beside(&table, ".checkpoint.previous"),
            draft: beside(&table, ".draft"),
            manifest: Manifest::path_for(&table),
            next_manifest: beside(&table, ".manifest.next"),
            lock: beside(&table, ".lock"),
            table,
        }
    }

    /// The paths of an output, which must be able to name a file.
    pub(super) fn of_output(table: &Path) -> Result<Self> {
        if table.is_dir() || table.file_name().is_none() {
            let name = table.display();
            return Err(Error::bad_input(format!("-o: `{name}` is not a file; name one")));
        }
        Ok(Self::new(table))
    }

    /// Whether the run would write or remove `file`.
    pub fn include(&self, file: &Path) -> bool {
        let Self { table, partial, checkpoint, previous, draft, manifest, next_manifest, lock } =
            self;
        [table, partial, checkpoint, previous, draft, manifest, next_manifest, lock]
            .into_iter()
            .any(|path| files::are_one_file(path, file))
    }

    pub fn is_unfinished(&self) -> bool {
        [&self.checkpoint, &self.previous, &self.next_manifest].iter().any(|path| path.exists())
    }

    /// That of the latest checkpoint that can be read.
    pub(super) fn latest_header(&self) -> Option<checkpoint::Header> {
        let mut checkpoints = [&self.checkpoint, &self.previous].into_iter();
        checkpoints.find_map(|path| checkpoint::read(path).ok()).map(|found| found.header)
    }

    pub(super) fn lock(&self) -> Result<Lock> {
        self.ensure_lock_is_ours()?;
        Lock::take(&self.lock, &self.table)
    }

    pub(super) fn ensure_lock_is_ours(&self) -> Result<()> {
        self.ensure_ours(&self.lock, <[u8]>::is_empty)
    }

    /// Fails if a run would replace or remove a file that no run has made.
    pub(super) fn ensure_none_is_foreign(&self) -> Result<()> {
        self.ensure_ours(&self.manifest, Manifest::could_begin_with)?;
        // A run writes a checkpoint before any row, so one shows whose the rows are. The other
        // names stand free while a run is stopped, and something else may have taken them.
        let is_checkpoint = |path| start_of(path).is_some_and(|s| s.starts_with(checkpoint::MARK));
        if is_checkpoint(&self.checkpoint) || is_checkpoint(&self.previous) {
            let mut passing = [&self.draft, &self.next_manifest].into_iter();
            return passing.try_for_each(|path| match path.is_file() {
                true => self.ensure_ours(path, could_be_a_draft),
                false => Ok(()),
            });
        }
        for path in [&self.checkpoint, &self.previous, &self.draft] {
            self.ensure_ours(path, could_be_a_checkpoint)?;
        }
        self.ensure_ours(&self.next_manifest, Manifest::could_begin_with)?;
        let is_harmless = |start: &[u8]| start.is_empty() || self.is_complete(&self.partial);
        self.ensure_ours(&self.partial, is_harmless).map_err(|error| {
            let checkpoint = self.checkpoint.display();
            Error::bad_input(format!(
                "{error}\nIf it holds the rows of an earlier run, then {checkpoint} is missing or empty; restore that to go on"
            ))
        })
    }

    fn ensure_ours(&self, path: &Path, is_ours: impl Fn(&[u8]) -> bool) -> Result<()> {
        // A shard may be empty, and then only its manifest shows that it is a table.
        let is_table = || Manifest::path_for(path).exists();
        if fs::symlink_metadata(path).is_err()
            || start_of(path).is_some_and(|start| is_ours(&start)) && !is_table()
        {
            return Ok(());
        }
        Err(Error::bad_input(format!(
            "{} is in the way: writing {} needs that name, and the file is not known to be left from an earlier run; move or delete it, or choose another -o",
            path.display(),
            self.table.display()
        )))
    }

    pub(super) fn ensure_replaceable(&self) -> Result<()> {
        files::ensure_replaceable(&self.table)?;
        files::ensure_replaceable(&self.manifest)
    }

    fn remove_checkpoints(&self) -> Result<()> {
        [&self.draft, &self.previous, &self.checkpoint]
            .into_iter()
            .try_for_each(|p| files::remove(p))
    }

    /// The checkpoint goes last, as without it nothing would show whose the others are.
    pub(super) fn remove_unfinished(&self) -> Result<()> {
        files::remove(&self.partial)?;
        self.remove_checkpoints()
    }

    /// Moves the work of `checkpoint` to the names of a run whose output is `FILE.v1`, and gives that.
    pub(super) fn set_aside(&self, checkpoint: &Path) -> Result<PathBuf> {
        let aside = Self::new(&beside(&self.table, ".v1"));
        let moves = [(checkpoint, &aside.checkpoint), (&self.partial, &aside.partial)];
        moves.iter().try_for_each(|(_, to)| self.ensure_ours(to, |_| false))?;
        for (from, to) in moves.into_iter().filter(|(from, _)| from.exists()) {
            files::rename(from, to)?;
        }
        self.remove_checkpoints().map(|()| aside.table)
    }

    /// Each step can be done again, so the next run completes a move that was killed.
    pub(super) fn move_into_place(&self) -> Result<()> {
        if self.partial.exists() {
            self.ensure_replaceable()?;
            if let Ok(old) = fs::metadata(&self.table) {
                writing(&self.table, fs::set_permissions(&self.partial, old.permissions()))?;
            }
            files::rename(&self.partial, &self.table)?;
        }
        self.remove_checkpoints()?;
        files::rename(&self.next_manifest, &self.manifest)
    }

    pub(super) fn complete_killed_move(
        &self,
        ensure_may_replace: impl Fn() -> Result<()>,
    ) -> Result<()> {
        if self.partial.exists() && self.is_complete(&self.partial) {
            ensure_may_replace()?;
            self.move_into_place()
        } else if !self.partial.exists() && self.is_complete(&self.table) {
            self.move_into_place()
        } else {
            files::remove(&self.next_manifest)
        }
    }

    /// Whether `data` is the table that was being moved into place.
    fn is_complete(&self, data: &Path) -> bool {
        Manifest::read(&self.next_manifest)
            .is_ok_and(|manifest| hash_file(data).is_ok_and(|hash| hash == manifest.sha256))
    }
}

fn could_be_a_checkpoint(start: &[u8]) -> bool {
    start.starts_with(checkpoint::MARK) || checkpoint::MARK.starts_with(start)
}

/// After a power cut, a file that was being written may hold only zeros.
fn could_be_a_draft(start: &[u8]) -> bool {
    could_be_a_checkpoint(start)
        || Manifest::could_begin_with(start)
        || start.iter().all(|&byte| byte == 0)
}

/// The first bytes of a regular file.
fn start_of(path: &Path) -> Option<Vec<u8>> {
    let mut start = Vec::new();
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    file.take(TELLING_BYTES).read_to_end(&mut start).ok()?;
    Some(start)
}
