//! The checkpoint file. See docs/formats.md.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Job;
use super::files::writing;
use super::hashing::Hashing;
use crate::engine::SinkState;
use crate::engine::driver::source::{Source, decode, encode};
use crate::{Error, Result};

const NAME: &str = "josephus checkpoint ";
/// How a checkpoint of any version begins.
pub(super) const MARK: &[u8] = NAME.as_bytes();
const FORMAT_VERSION: &str = "1";
const DIGEST_BYTES: u64 = 32;

/// A checkpoint is synced in pieces of this size, and one of a single piece is always finished.
const PIECE_BYTES: u64 = 128 << 20;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Header {
    #[serde(rename = "program")]
    pub program: String,
    #[serde(rename = "job")]
    pub job: Job,
    /// The length and hash of the part of the partial file that this checkpoint follows.
    #[serde(rename = "bytes")]
    pub bytes: u64,
    #[serde(rename = "sha256")]
    pub sha256: String,
    /// `None` in the checkpoint that only marks a run as begun. No state follows it.
    #[serde(rename = "sink")]
    pub sink: Option<SinkState>,
}

pub(crate) struct Checkpoint {
    pub header: Header,
    /// The question's state. It is streamed, as it can be most of the memory in use.
    pub state: BufReader<File>,
}

pub(super) enum Flaw {
    Damaged(String),
    /// Whole, but not for this release to read or to discard.
    TooNew(Error),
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
    match first_line.trim_end().strip_prefix(NAME) {
        Some(FORMAT_VERSION) => {}
        Some(version) => {
            return Err(Flaw::TooNew(Error::bad_input(format!(
                "{} has format version {version}, and this release reads version {FORMAT_VERSION}; use a newer josephus",
                path.display()
            ))));
        }
        None => return Err(damaged(&"it is not a checkpoint")),
    }
    let header = decode(&mut state).map_err(|cause| damaged(&cause))?;
    Ok(Checkpoint { header, state })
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
