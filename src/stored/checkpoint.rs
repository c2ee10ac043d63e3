//! The checkpoint file. See docs/internals/formats.md.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::claim::Stamp;
use super::files::{read_error, writing};
use super::hashing::Hashing;
use super::v1::Doubt;
use super::{StoredJob, v1};
use crate::engine::driver::source::{Source, decode, encode};
use crate::engine::{Layout, SinkState};
use crate::{Error, Result};

const NAME: &str = "josephus checkpoint ";
/// How a checkpoint of any version begins.
pub(super) const MARK: &[u8] = NAME.as_bytes();
const FORMAT_VERSION: &str = "2";
const DIGEST_BYTES: u64 = 32;

/// A checkpoint is synced in pieces of this size, and one of a single piece is always finished.
const PIECE_BYTES: u64 = 128 << 20;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Header {
    pub program: String,
    pub job: StoredJob,
    /// The length and hash of the part of the partial file that this checkpoint follows.
    pub bytes: u64,
    pub sha256: String,
    /// `None` in the checkpoint that only marks a run as begun. No state follows it.
    pub sink: Option<SinkState>,
    /// How long the work has taken, unless version 1 did some of it.
    pub seconds: Option<f64>,
    /// The file that the run was allowed to replace.
    pub replaces: Option<Stamp>,
    /// The files that the run merges.
    #[serde(default)]
    pub shards: Vec<String>,
}

pub(crate) struct Checkpoint {
    pub header: Header,
    pub is_version_1: bool,
    /// The question's state. It is streamed, as it can be most of the memory in use.
    pub state: BufReader<File>,
}

pub(super) enum Flaw {
    Damaged(String),
    /// Whole, but not for this release to read or to discard.
    TooNew(Error),
}

impl Checkpoint {
    /// Why the work that it saved, with its rows in `partial`, may be wrong.
    pub(super) fn doubt(&mut self, partial: &Path, layout: &Arc<Layout>) -> Result<Option<Doubt>> {
        let Header { job, bytes, sink, .. } = &self.header;
        if !self.is_version_1 || sink.is_none() {
            return Ok(None);
        }
        let work =
            v1::Work { job, file: partial, bytes: *bytes, is_finished: false, has_failed: false };
        let unreadable = |cause| read_error(partial, &cause);
        let start = self.state.stream_position().map_err(unreadable)?;
        let doubt = work.doubt(Some(&mut self.state), layout)?;
        self.state.seek(io::SeekFrom::Start(start)).map_err(unreadable)?;
        Ok(doubt)
    }
}

/// A checkpoint on its way to the disk, which a large one may take too long to reach.
struct Draft<'a> {
    file: File,
    bytes: u64,
    is_out_of_time: &'a dyn Fn() -> bool,
    is_given_up: bool,
}

impl Write for Draft<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes >= PIECE_BYTES && (self.is_out_of_time)() {
            self.is_given_up = true;
            return Err(io::ErrorKind::TimedOut.into());
        }
        let (written, pieces) = (self.file.write(bytes)?, self.bytes / PIECE_BYTES);
        self.bytes += written as u64;
        if self.bytes / PIECE_BYTES > pieces {
            self.file.sync_data()?;
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Fails as cancelled if the checkpoint is large, and still not written when it `is_out_of_time`.
pub(super) fn write(
    path: &Path,
    header: &Header,
    source: Option<&dyn Source>,
    is_out_of_time: &dyn Fn() -> bool,
) -> Result<()> {
    let file = writing(path, File::create(path))?;
    let mut out = Hashing::new(Draft { file, bytes: 0, is_out_of_time, is_given_up: false });
    writing(path, writeln!(out, "{NAME}{FORMAT_VERSION}"))?;
    encode(header, &mut out)?;
    let saved = source.map_or(Ok(()), |source| source.save(&mut out));
    if out.inner.is_given_up {
        return Err(Error::cancelled());
    }
    saved?;
    let (digest, mut file) = (out.digest(), out.inner.file);
    writing(path, file.write_all(&digest).and_then(|()| file.sync_all()))
}

pub(super) fn read(path: &Path) -> std::result::Result<Checkpoint, Flaw> {
    let damaged = |cause: &dyn std::fmt::Display| {
        Flaw::Damaged(format!("{} is damaged ({cause})", path.display()))
    };
    let mut state = BufReader::new(open_if_whole(path).map_err(|cause| damaged(&cause))?);
    let mut first_line = String::new();
    state.read_line(&mut first_line).map_err(|cause| damaged(&cause))?;
    let is_version_1 = match first_line.trim_end().strip_prefix(NAME) {
        Some("1") => true,
        Some(FORMAT_VERSION) => false,
        Some(version) => {
            return Err(Flaw::TooNew(Error::bad_input(format!(
                "{} has format version {version}, and this release reads up to version {FORMAT_VERSION}; use a newer josephus",
                path.display()
            ))));
        }
        None => return Err(damaged(&"it is not a checkpoint")),
    };
    let mut header: Header = decode(&mut state).map_err(|cause| damaged(&cause))?;
    if is_version_1 {
        header.job = v1::migrated(&header.job).map_err(|cause| damaged(&cause))?;
    }
    Ok(Checkpoint { header, is_version_1, state })
}

fn open_if_whole(path: &Path) -> io::Result<File> {
    let mut file = File::open(path)?;
    let body = file.metadata()?.len().saturating_sub(DIGEST_BYTES);
    let digest = Hashing::of((&file).take(body))?.digest();
    let mut stored = Vec::new();
    file.read_to_end(&mut stored)?;
    if stored != digest {
        return Err(io::Error::other("its checksum is wrong"));
    }
    file.rewind()?;
    Ok(file)
}
