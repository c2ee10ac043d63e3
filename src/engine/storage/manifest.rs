//! `FILE.manifest.json`: what a finished file is. See docs/formats.md.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::Job;
use super::files::{beside, followed, read_error};
use super::hashing::hash_bytes;
use crate::engine::Verdict;
use crate::{Error, ErrorKind, Result};

const FORMAT_VERSION: u64 = 1;

pub(super) const PROGRAM: &str = concat!("josephus ", env!("CARGO_PKG_VERSION"));

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    #[serde(rename = "format_version")]
    format_version: u64,
    #[serde(rename = "program")]
    program: String,
    #[serde(rename = "job")]
    pub job: Job,
    #[serde(rename = "rows")]
    pub rows: u64,
    #[serde(rename = "bytes")]
    pub bytes: u64,
    #[serde(rename = "sha256")]
    pub sha256: String,
    #[serde(rename = "exit_code")]
    exit_code: u8,
    #[serde(rename = "verdict", default, skip_serializing_if = "Option::is_none")]
    verdict: Option<String>,
    #[serde(rename = "shard", default, skip_serializing_if = "Option::is_none")]
    shard: Option<ShardState>,
}

/// What `merge` needs beside a shard's lines.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct ShardState {
    #[serde(rename = "sha256")]
    sha256: String,
    #[serde(rename = "base64")]
    base64: String,
}

impl Manifest {
    pub(super) fn new(job: Job, rows: u64, bytes: u64, sha256: String) -> Self {
        let (format_version, program) = (FORMAT_VERSION, PROGRAM.to_owned());
        let (exit_code, verdict, shard) = (0, None, None);
        Self { format_version, program, job, rows, bytes, sha256, exit_code, verdict, shard }
    }

    pub(super) fn with_verdict(self, verdict: Option<&Verdict>) -> Self {
        let exit_code = verdict.and_then(|v| v.failure).map_or(0, ErrorKind::exit_code);
        Self { exit_code, verdict: verdict.map(|verdict| verdict.message.clone()), ..self }
    }

    pub(super) fn with_state(self, state: Option<&[u8]>) -> Self {
        let pack = |state| ShardState { sha256: hash_bytes(state), base64: STANDARD.encode(state) };
        Self { shard: state.map(pack), ..self }
    }

    pub fn path_for(table: &Path) -> PathBuf {
        beside(&followed(table), ".manifest.json")
    }

    /// The manifest beside `table`, if there is one.
    pub fn of(table: &Path) -> Result<Option<Self>> {
        let path = Self::path_for(table);
        path.exists().then(|| Self::read(&path)).transpose()
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            #[serde(rename = "format_version")]
            format_version: u64,
        }
        let text = std::fs::read(path).map_err(|cause| read_error(path, &cause))?;
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
        let damaged = |cause| Error::bad_input(format!("{} is damaged: {cause}", path.display()));
        let Versioned { format_version } = serde_json::from_slice(text).map_err(damaged)?;
        if format_version != FORMAT_VERSION {
            return Err(Error::bad_input(format!(
                "{} has format version {format_version}, and {PROGRAM} reads version {FORMAT_VERSION}; use a newer josephus",
                path.display()
            )));
        }
        serde_json::from_slice(text).map_err(damaged)
    }

    /// Whether a file that begins so is a manifest, though perhaps cut short or edited.
    pub(super) fn could_begin_with(start: &[u8]) -> bool {
        let has = |words: &str| memchr::memmem::find(start, words.as_bytes()).is_some();
        let opening = b"{\n  \"format_version\": 1,\n  \"program\": \"josephus ";
        opening.starts_with(start) || has("\"format_version\"") && has("\"josephus ")
    }

    pub(super) fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a manifest is plain data") + "\n"
    }

    pub fn verdict(&self) -> Option<Verdict> {
        let kinds = [ErrorKind::CheckFailed, ErrorKind::BadInput, ErrorKind::Unfinished];
        let failure = kinds.into_iter().find(|kind| kind.exit_code() == self.exit_code);
        Some(Verdict { message: self.verdict.clone()?, failure })
    }

    /// A shard's final state. One that `--limit` or `--assert` cut short has none.
    pub(super) fn state(&self) -> Result<Option<Vec<u8>>> {
        let Some(shard) = &self.shard else { return Ok(None) };
        let state = STANDARD.decode(&shard.base64).ok();
        match state.filter(|state| hash_bytes(state) == shard.sha256) {
            None => Err(Error::bad_input("the state in its manifest does not match its hash")),
            state => Ok(state),
        }
    }
}
