//! `FILE.manifest.json`: what a finished file is. See docs/internals/formats.md.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::files::{beside, followed, read_error};
use super::hashing::hash_bytes;
use super::v1::Doubt;
use super::{StoredJob, v1};
use crate::engine::{Layout, Verdict};
use crate::{Error, ErrorKind, Result};

const FORMAT_VERSION: u64 = 2;

pub(super) const PROGRAM: &str = concat!("josephus ", env!("CARGO_PKG_VERSION"));

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    format_version: u64,
    program: String,
    pub job: StoredJob,
    pub rows: u64,
    pub bytes: u64,
    pub sha256: String,
    /// How long the work took, rounded down, unless version 1 did some of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) seconds: Option<u64>,
    exit_code: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<ShardState>,
}

/// What `merge` needs beside a shard's lines.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct ShardState {
    sha256: String,
    base64: String,
}

impl Manifest {
    pub(super) fn new(
        job: StoredJob,
        rows: u64,
        bytes: u64,
        sha256: String,
        seconds: Option<u64>,
    ) -> Self {
        let (format_version, program) = (FORMAT_VERSION, PROGRAM.to_owned());
        let (exit_code, verdict, shard) = (0, None, None);
        Self {
            format_version,
            program,
            job,
            rows,
            bytes,
            sha256,
            seconds,
            exit_code,
            verdict,
            shard,
        }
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
            format_version: u64,
        }
        let text = std::fs::read(path).map_err(|cause| read_error(path, &cause))?;
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
        let damaged = |cause| Error::bad_input(format!("{} is damaged: {cause}", path.display()));
        let Versioned { format_version } = serde_json::from_slice(text).map_err(damaged)?;
        if !(1..=FORMAT_VERSION).contains(&format_version) {
            return Err(Error::bad_input(format!(
                "{} has format version {format_version}, and {PROGRAM} reads up to version {FORMAT_VERSION}; use a newer josephus",
                path.display()
            )));
        }
        let mut manifest: Self = serde_json::from_slice(text).map_err(damaged)?;
        if manifest.is_version_1() {
            manifest.job =
                v1::migrated(&manifest.job).map_err(|error| error.about(path.display()))?;
            if manifest.failed_within_its_limit() {
                manifest.job = manifest.job.without("--limit");
            }
        }
        Ok(manifest)
    }

    /// In version 1, such a `check` went on past a failed row, as it now does only with no limit.
    fn failed_within_its_limit(&self) -> bool {
        let limit = self.job.value_of("--limit").and_then(|limit| limit.parse::<u64>().ok());
        self.job.command() == "check"
            && self.exit_code != 0
            && !self.has_failed_assertion()
            && limit.is_some_and(|limit| self.rows < limit)
            && self.job.words_of(&["--shard", "--summary", "--group-by"]).is_empty()
    }

    fn has_failed_assertion(&self) -> bool {
        self.verdict.as_ref().is_some_and(|verdict| verdict.contains(" fails at "))
    }

    pub fn is_version_1(&self) -> bool {
        self.format_version == 1
    }

    /// Why the `table` that it describes may be wrong, though it is as it was written.
    pub(super) fn doubt(&self, table: &Path, layout: &Arc<Layout>) -> Result<Option<Doubt>> {
        if !self.is_version_1() {
            return Ok(None);
        }
        let has_failed = self.has_failed_assertion();
        let work = v1::Work {
            job: &self.job,
            file: table,
            bytes: self.bytes,
            is_finished: true,
            has_failed,
        };
        let state = self.state()?;
        work.doubt(state.as_deref().as_mut().map(|state| state as &mut dyn Read), layout)
    }

    /// Whether a file that begins so is a manifest, though perhaps cut short or edited.
    pub(super) fn could_begin_with(start: &[u8]) -> bool {
        let has = |words: &str| memchr::memmem::find(start, words.as_bytes()).is_some();
        let opening =
            |version| format!("{{\n  \"format_version\": {version},\n  \"program\": \"josephus ");
        (1..=FORMAT_VERSION).any(|version| opening(version).as_bytes().starts_with(start))
            || has("\"format_version\"") && has("\"josephus ")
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
