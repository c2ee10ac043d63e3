//! The files of a run with `-o`: at every moment, a kill leaves them fit to resume from.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Instant;

use super::checkpoint::{self, Checkpoint, Flaw, Header};
use super::claim::Stamp;
use super::files::{self, writing};
use super::hashing::Hashing;
use super::lock::Lock;
use super::manifest::PROGRAM;
use super::{Claim, Manifest, Paths, Restart, Shards, StoredJob, hash_file};
use crate::engine::driver::source::Source;
use crate::engine::{Layout, SinkState, Verdict};
use crate::{Error, Result};

/// Data is synced as it is written, so that a checkpoint or a cancelled run finds little left to sync.
const SYNC_EVERY_BYTES: u64 = 64 << 20;

const DISCARDING: &str = "--restart to discard its work";

pub(crate) enum Opened {
    Complete(Manifest),
    /// With a warning, if earlier work is of no use.
    Fresh(Store, Option<String>),
    /// With a warning, if the latest checkpoint was of no use.
    Resumed(Store, Box<Checkpoint>, Option<String>),
}

pub(crate) enum Origin {
    StoredJob(StoredJob),
    /// A merge has no state to save until it has read all its shards.
    Shards(Vec<String>),
}

/// What each checkpoint of a run says of the run as a whole.
struct Run {
    job: StoredJob,
    /// What the work took before this process joined it.
    seconds: Option<f64>,
    replaces: Option<Stamp>,
    shards: Vec<String>,
}

impl Run {
    fn new(claim: &Claim, replaces: Option<Stamp>, shards: Option<&Shards>) -> Self {
        let seconds = shards.map_or(Some(0), |shards| shards.seconds).map(|seconds| seconds as f64);
        let paths = shards.iter().flat_map(|shards| &shards.paths);
        let shards = paths.map(|path| path.display().to_string()).collect();
        Self { job: claim.job.clone(), seconds, replaces, shards }
    }
}

pub(crate) struct Store {
    paths: Paths,
    run: Run,
    began: Instant,
    partial: Hashing<File>,
    synced_bytes: u64,
    syncing: Option<JoinHandle<io::Result<()>>>,
    /// Whether a checkpoint has a state, though perhaps that of the very start.
    holds_state: bool,
    /// Whether that state is known to spare a later run some work.
    pub holds_work: bool,
    _lock: Lock,
}

impl Store {
    /// The rows are laid out by `layout`, and begin with those of `shards`.
    pub fn open(
        table: &Path,
        claim: &Claim,
        layout: &Arc<Layout>,
        shards: Option<&Shards>,
    ) -> Result<Opened> {
        let paths = Paths::of_output(table)?;
        let lock = paths.lock()?;
        if paths.is_unfinished() {
            paths.ensure_none_is_foreign()?;
            paths.complete_killed_move(|| ensure_may_go_on_replacing(&paths, claim))?;
        }
        if claim.restart != Restart::Discard && paths.is_unfinished() {
            if claim.restart == Restart::Refuse {
                if let Some(header) = paths.latest_header() {
                    claim.ensure_same_job(table, &header.job, DISCARDING)?;
                }
                return Err(Error::bad_input(format!(
                    "an unfinished run is writing {}; add --resume to go on with it, or {DISCARDING}",
                    table.display()
                )));
            }
            paths.ensure_replaceable()?;
            return Self::resume(paths, claim, layout, shards, lock);
        }
        let mut warning = None;
        if let Some(manifest) = complete_table(&paths, claim)? {
            if manifest.is_version_1() {
                (claim.ensure_input_is_readable)()?;
            }
            let Some(doubt) = manifest.doubt(&paths.table, layout)? else {
                return Ok(Opened::Complete(manifest));
            };
            warning = Some(format!("{} {doubt}, so it is computed again", table.display()));
        }
        paths.ensure_none_is_foreign()?;
        paths.ensure_replaceable()?;
        let replaces = claim.ensure_may_replace(&paths.table, None)?;
        paths.remove_unfinished()?;
        Ok(Opened::Fresh(Self::begin(paths, Run::new(claim, replaces, shards), lock)?, warning))
    }

    /// Fails if, as things stand, `open` could not write. It takes no lock and changes nothing.
    pub fn ensure_writable(table: &Path, restart: Restart) -> Result<()> {
        let paths = Paths::of_output(table)?;
        files::ensure_folder_is_writable(&paths.table)?;
        paths.ensure_lock_is_ours()?;
        let is_complete = paths.table.exists() && paths.manifest.exists() && !paths.is_unfinished();
        if restart == Restart::Resume && is_complete {
            return Ok(());
        }
        paths.ensure_none_is_foreign()?;
        paths.ensure_replaceable()
    }

    /// Looks for others' work as `open` does, but takes no lock and changes nothing.
    pub fn ensure_open_to(table: &Path, claim: &Claim) -> Result<()> {
        let paths = Paths::new(table);
        if !paths.is_unfinished() && complete_table(&paths, claim)?.is_some() {
            return Ok(());
        }
        if let Some(header) = paths.latest_header().filter(|_| claim.restart != Restart::Discard) {
            claim.ensure_same_job(table, &header.job, DISCARDING)?;
        }
        ensure_may_go_on_replacing(&paths, claim)
    }

    /// What the run that is writing `table`, or else the one that wrote it, goes on from.
    pub fn origin_of(table: &Path) -> Result<Origin> {
        let paths = Paths::of_output(table)?;
        let mut flaws = Vec::new();
        for path in [&paths.checkpoint, &paths.previous].into_iter().filter(|path| path.exists()) {
            match checkpoint::read(path) {
                Ok(Checkpoint { header: Header { sink: None, shards, .. }, .. })
                    if !shards.is_empty() =>
                {
                    return Ok(Origin::Shards(shards));
                }
                Ok(found) => return Ok(Origin::StoredJob(found.header.job)),
                Err(Flaw::TooNew(error)) => return Err(error),
                Err(Flaw::Damaged(flaw)) => flaws.push(flaw),
            }
        }
        let manifest = match paths.next_manifest.exists() {
            _ if !flaws.is_empty() => return Err(unresumable(&flaws)),
            true => Some(Manifest::read(&paths.next_manifest)?),
            false => Manifest::of(table)?.filter(|_| table.exists()),
        };
        manifest.map(|manifest| Origin::StoredJob(manifest.job)).ok_or_else(|| {
            Error::bad_input(format!(
                "there is no run to resume: {} is missing; name the file that the run had for its -o",
                paths.checkpoint.display()
            ))
        })
    }

    fn begin(paths: Paths, run: Run, lock: Lock) -> Result<Self> {
        let file = writing(&paths.partial, File::create(&paths.partial))?;
        let mut store = Self::with(paths, run, Hashing::new(file), lock);
        match store.write_checkpoint(None, &|| false) {
            Ok(()) => Ok(store),
            Err(error) => Err(store.abandon(error)),
        }
    }

    fn with(paths: Paths, run: Run, partial: Hashing<File>, lock: Lock) -> Self {
        let (began, synced_bytes) = (Instant::now(), partial.bytes());
        let (holds_state, holds_work) = (false, false);
        Self {
            paths,
            run,
            began,
            partial,
            synced_bytes,
            syncing: None,
            holds_state,
            holds_work,
            _lock: lock,
        }
    }

    fn resume(
        paths: Paths,
        claim: &Claim,
        layout: &Arc<Layout>,
        shards: Option<&Shards>,
        lock: Lock,
    ) -> Result<Opened> {
        let mut flaws = Vec::new();
        for path in [paths.checkpoint.clone(), paths.previous.clone()] {
            let mut found = match checkpoint::read(&path) {
                _ if !path.exists() => continue,
                Ok(found) => found,
                Err(Flaw::TooNew(error)) => return Err(error),
                Err(Flaw::Damaged(flaw)) => {
                    flaws.push(flaw);
                    continue;
                }
            };
            claim.ensure_same_job(&paths.table, &found.header.job, DISCARDING)?;
            let replaces = claim.ensure_may_replace(&paths.table, found.header.replaces)?;
            let Some(prefix) = matching_prefix(&paths.partial, &found.header) else {
                let (partial, path) = (paths.partial.display(), path.display());
                flaws.push(format!("{partial} is damaged (it is not what {path} recorded)"));
                continue;
            };
            if found.is_version_1 {
                (claim.ensure_input_is_readable)()?;
            }
            let mut run = Run::new(claim, replaces, shards);
            if let Some(doubt) = found.doubt(&paths.partial, layout)? {
                drop(found);
                let aside = paths.set_aside(&path)?;
                let warning = format!(
                    "{} {doubt}, so the job starts again. The old work is kept in {}.*",
                    path.display(),
                    aside.display()
                );
                return Ok(Opened::Fresh(Self::begin(paths, run, lock)?, Some(warning)));
            } else if found.header.sink.is_some() {
                run.seconds = found.header.seconds;
            }
            // The next save keeps the latest checkpoint as the previous, so it must be a good one.
            if path == paths.previous {
                files::rename(&paths.previous, &paths.checkpoint)?;
            }
            let file = writing(&paths.partial, cut_to(&paths.partial, prefix.bytes()))?;
            let partial = prefix.continued(file);
            let mut store = Self::with(paths, run, partial, lock);
            store.holds_state = found.header.sink.is_some();
            let warning = flaws.pop().map(|flaw| format!("{flaw}; using the checkpoint before"));
            return Ok(Opened::Resumed(store, Box::new(found), warning));
        }
        Err(unresumable(&flaws))
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        writing(&self.paths.partial, self.partial.write_all(bytes))?;
        if self.partial.bytes() - self.synced_bytes >= SYNC_EVERY_BYTES {
            self.join_sync()?;
            self.synced_bytes = self.partial.bytes();
            let file = writing(&self.paths.partial, self.partial.inner.try_clone())?;
            let thread = std::thread::Builder::new().spawn(move || file.sync_data());
            self.syncing = thread.ok();
        }
        Ok(())
    }

    fn join_sync(&mut self) -> Result<()> {
        let outcome = self.syncing.take().and_then(|thread| thread.join().ok());
        writing(&self.paths.partial, outcome.unwrap_or(Ok(())))
    }

    fn sync(&mut self) -> Result<()> {
        self.join_sync()?;
        self.synced_bytes = self.partial.bytes();
        writing(&self.paths.partial, self.partial.inner.sync_data())
    }

    /// Fails as cancelled, and keeps the last checkpoint, if a large state is still not written when
    /// it `is_out_of_time`.
    pub fn save(
        &mut self,
        sink: &SinkState,
        source: &dyn Source,
        is_out_of_time: &dyn Fn() -> bool,
    ) -> Result<()> {
        self.sync()?;
        self.write_checkpoint(Some((sink, source)), is_out_of_time)?;
        self.holds_state = true;
        Ok(())
    }

    fn write_checkpoint(
        &mut self,
        work: Option<(&SinkState, &dyn Source)>,
        is_out_of_time: &dyn Fn() -> bool,
    ) -> Result<()> {
        let header = Header {
            program: PROGRAM.to_owned(),
            job: self.run.job.clone(),
            bytes: self.partial.bytes(),
            sha256: self.partial.hex(),
            sink: work.map(|(sink, _)| sink.clone()),
            seconds: self.seconds(),
            replaces: self.run.replaces,
            shards: self.run.shards.clone(),
        };
        let paths = &self.paths;
        let source = work.map(|(_, source)| source);
        checkpoint::write(&paths.draft, &header, source, is_out_of_time)
            .inspect_err(|_| drop(files::remove(&paths.draft)))?;
        if paths.checkpoint.exists() {
            writing(&paths.previous, std::fs::rename(&paths.checkpoint, &paths.previous))?;
        }
        files::rename(&paths.draft, &paths.checkpoint)
    }

    fn seconds(&self) -> Option<f64> {
        Some(self.run.seconds? + self.began.elapsed().as_secs_f64())
    }

    pub fn commit(
        &mut self,
        claim: &Claim,
        rows: u64,
        verdict: Option<&Verdict>,
        state: Option<&[u8]>,
    ) -> Result<()> {
        self.sync()?;
        let (job, seconds) = (self.run.job.clone(), self.seconds().map(|seconds| seconds as u64));
        let manifest = Manifest::new(job, rows, self.partial.bytes(), self.partial.hex(), seconds);
        let json = manifest.with_verdict(verdict).with_state(state).to_json();
        let write = |mut file: File| file.write_all(json.as_bytes()).and_then(|()| file.sync_all());
        writing(&self.paths.manifest, File::create(&self.paths.draft).and_then(write))?;
        files::rename(&self.paths.draft, &self.paths.next_manifest)?;
        // The user may have saved a file under that name since the run began.
        claim.ensure_may_replace(&self.paths.table, self.run.replaces)?;
        self.paths.move_into_place()
    }

    /// Ends a run that failed. Saved work stays; a run with none leaves no file behind.
    pub fn abandon(self, error: Error) -> Error {
        // The first error is the one to report, and the next run clears what is left.
        let _ = files::remove(&self.paths.draft);
        let kept = if self.holds_work || self.paths.next_manifest.exists() {
            "the work up to the last checkpoint is saved"
        } else if self.holds_state {
            "the last checkpoint stands"
        } else {
            let _ = self.paths.remove_unfinished();
            return error;
        };
        let advice = "go on with --resume, or discard it with --restart";
        error.followed_by(format_args!("\n{kept}: {advice}"))
    }
}

fn ensure_may_go_on_replacing(paths: &Paths, claim: &Claim) -> Result<()> {
    let header = paths.latest_header().filter(|_| claim.restart != Restart::Discard);
    claim.ensure_may_replace(&paths.table, header.and_then(|header| header.replaces)).map(drop)
}

fn unresumable(flaws: &[String]) -> Error {
    Error::bad_input(format!(
        "cannot resume: {}. Restore the files, or run the job with --restart to start again",
        flaws.join(", and ")
    ))
}

/// The manifest of the table, if the run is to be resumed and has nothing left to do.
fn complete_table(paths: &Paths, claim: &Claim) -> Result<Option<Manifest>> {
    if claim.restart != Restart::Resume || !paths.table.exists() {
        return Ok(None);
    }
    let find = || {
        let Some(manifest) = Manifest::of(&paths.table)? else { return Ok(None) };
        claim.ensure_same_job(&paths.table, &manifest.job, "--overwrite to replace it")?;
        if hash_file(&paths.table)? != manifest.sha256 {
            return Err(Error::bad_input(format!(
                "{} is damaged or edited: it does not have the hash in its manifest; add --overwrite to compute it again",
                paths.table.display()
            )));
        }
        Ok(Some(manifest))
    };
    find().or_else(|refusal| if claim.may_overwrite { Ok(None) } else { Err(refusal) })
}

/// Opens `path` to write after its first `bytes`, and drops the rest.
fn cut_to(path: &Path, bytes: u64) -> io::Result<File> {
    // Windows cannot truncate a file that is open only to append.
    let mut file = File::options().create(true).write(true).truncate(false).open(path)?;
    file.set_len(bytes)?;
    file.seek(io::SeekFrom::End(0))?;
    Ok(file)
}

/// The hash of the start of `partial`, if it is what the checkpoint recorded.
fn matching_prefix(partial: &Path, header: &Header) -> Option<Hashing<io::Sink>> {
    let prefix = match header.bytes {
        0 => Hashing::new(io::sink()),
        bytes => Hashing::of(File::open(partial).ok()?.take(bytes)).ok()?,
    };
    (prefix.hex() == header.sha256).then_some(prefix)
}
