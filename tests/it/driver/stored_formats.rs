//! Files that a release has stored open in every later one. The samples are never made again;
//! `tests/data/README.md` describes them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ciborium::Value as Cbor;
use serde_json::Value as Json;

use super::damage::reseal;
use super::running::resumed_at;
use crate::common::Scratch;

const FIRST_LINE_BYTES: usize = "josephus checkpoint 1\n".len();
const DIGEST_BYTES: usize = 32;

/// A copy of one sample.
struct Sample {
    scratch: Scratch,
    origin: PathBuf,
    job: String,
}

fn samples(kind: &str) -> Vec<Sample> {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data");
    let folders = ["v1", "v2"].map(|version| data.join(version).join(kind).read_dir().unwrap());
    let copied = |origin: PathBuf| {
        let scratch = Scratch::new();
        scratch.ok(&format!("cp '{}'/* .", origin.display()));
        Sample { job: scratch.read("job").trim().to_owned(), scratch, origin }
    };
    let samples =
        Vec::from_iter(folders.into_iter().flatten().map(|entry| copied(entry.unwrap().path())));
    assert!(!samples.is_empty());
    samples
}

fn manifest(scratch: &Scratch, name: &str) -> Json {
    let mut manifest: Json = serde_json::from_str(&scratch.read(name)).unwrap();
    for field in ["format_version", "program", "seconds"] {
        manifest.as_object_mut().unwrap().remove(field);
    }
    // The samples' verdicts have no spaces in lists, and do not always say which steps leave no seat.
    let findings = |text: &str| {
        let text = text.replace(", ", ",");
        let parts = text.split_once("no step").zip(text.split_once(" leaves "));
        parts.map_or(text.clone(), |((before, _), (_, after))| format!("{before}{after}"))
    };
    manifest["verdict"] = manifest["verdict"].as_str().map(findings).into();
    manifest
}

impl Sample {
    /// Asserts that `script` leaves in `t.csv` what the release made in one run, and ends as it did.
    fn assert_completed_by(&self, script: &str) -> String {
        let Self { scratch, origin, .. } = self;
        let (finished, whole) = (scratch.run(script), manifest(scratch, "whole.json"));
        assert_eq!(whole["exit_code"], finished.code, "{origin:?}: {}", finished.stderr);
        assert_eq!(whole["sha256"], scratch.ok("sha256sum t.csv")[..64], "{origin:?}");
        assert_eq!(whole, manifest(scratch, "t.csv.manifest.json"), "{origin:?}");
        finished.stderr
    }

    fn resumption(&self, name: &str, flags: &str) -> String {
        format!("josephus {} {flags} -o {name} --resume", self.job)
    }
}

#[test]
fn checkpoints_resume() {
    for sample in samples("checkpoints") {
        let messages = sample.assert_completed_by(&sample.resumption("t.csv", ""));
        assert!(resumed_at(&messages).unwrap() > 0.0, "{:?}", sample.origin);
    }
}

#[test]
fn shards_merge() {
    for sample in samples("shards") {
        sample.assert_completed_by("josephus merge s?.csv -o t.csv");
    }
}

#[test]
fn shards_merge_with_resumed_and_new_ones() {
    for sample in samples("stopped-shards") {
        let resumed = sample.scratch.run(&sample.resumption("s1.csv", "--shard 1/3"));
        assert_eq!(resumed.code, 0, "{:?}: {}", sample.origin, resumed.stderr);
        assert!(resumed_at(&resumed.stderr).unwrap() > 0.0, "{:?}", sample.origin);
        sample.scratch.ok(&format!("josephus {} --shard 3/3 -o s3.csv", sample.job));
        sample.assert_completed_by("josephus merge s?.csv -o t.csv");
    }
}

/// A merge would hide a bound that moved among filtered rows, or shards whose steps overlap.
#[test]
fn shards_hold_what_they_held_in_version_1() {
    let jobs = include_str!("../../data/v1/shard-hashes.tsv");
    assert_ne!(jobs.lines().count(), 0);
    for line in jobs.lines() {
        let (job, hashes) = line.split_once('\t').unwrap();
        let (scratch, hashes) = (Scratch::new(), Vec::from_iter(hashes.split('\t')));
        for (index, hash) in (1..).zip(&hashes) {
            let shard = format!("{job} --shard {index}/{}", hashes.len());
            scratch.ok(&format!("set -f; josephus {shard} -o s{index}"));
            let made = manifest(&scratch, &format!("s{index}.manifest.json"));
            let contents = if made["rows"] == 0 { &made["shard"] } else { &made };
            assert_eq!(&contents["sha256"].as_str().unwrap()[..hash.len()], *hash, "{shard}");
        }
    }
}

/// Gives a value of the wrong type to the first field that is not yet in `seen`, and names it.
fn spoil_a_field(value: &mut Cbor, path: &str, seen: &mut HashSet<String>) -> Option<String> {
    match value {
        Cbor::Array(items) => items.iter_mut().find_map(|item| spoil_a_field(item, path, seen)),
        Cbor::Map(fields) => fields.iter_mut().find_map(|(key, value)| {
            let Some(name) = key.as_text() else { return spoil_a_field(value, path, seen) };
            let path = format!("{path}.{name}");
            if !seen.insert(path.clone()) {
                return spoil_a_field(value, &path, seen);
            }
            *value = if value.is_float() { Cbor::Bool(true) } else { Cbor::Float(0.5) };
            Some(path)
        }),
        _ => None,
    }
}

/// `checkpoint` with one more of its fields spoilt, and the name of that field.
fn spoilt(checkpoint: &[u8], table: &str, seen: &mut HashSet<String>) -> Option<(Vec<u8>, String)> {
    let mut unread = &checkpoint[FIRST_LINE_BYTES..checkpoint.len() - DIGEST_BYTES];
    let (mut bytes, mut field, mut owner) =
        (checkpoint[..FIRST_LINE_BYTES].to_vec(), None, "header");
    while !unread.is_empty() {
        let mut item: Cbor = ciborium::from_reader(&mut unread).unwrap();
        field = field.or_else(|| spoil_a_field(&mut item, owner, seen));
        ciborium::into_writer(&item, &mut bytes).unwrap();
        owner = table;
    }
    bytes.extend([0; DIGEST_BYTES]);
    reseal(&mut bytes);
    Some((bytes, field?))
}

/// If an optional field were renamed, the stored one would be skipped in silence, and the run would
/// only lose work. A wrong value there is refused only if the field is still read.
#[test]
fn every_field_of_a_checkpoint_is_read() {
    let mut seen = HashSet::new();
    let kinds = [("checkpoints", "t.csv", ""), ("stopped-shards", "s1.csv", "--shard 1/3")];
    for (kind, output, flags) in kinds {
        for sample in samples(kind) {
            let name = format!("{output}.checkpoint");
            let checkpoint = std::fs::read(sample.origin.join(&name)).unwrap();
            let table = sample.job.split(' ').next().unwrap();
            while let Some((bytes, field)) = spoilt(&checkpoint, table, &mut seen) {
                sample.scratch.write(&name, bytes);
                let finished = sample.scratch.run(&sample.resumption(output, flags));
                let is_refused = finished.code == 2 && finished.stderr.contains("damaged");
                assert!(is_refused, "{field} of {:?}: {}", sample.origin, finished.stderr);
            }
        }
    }
    assert!(seen.len() > 150, "{}", seen.len());
}

#[test]
fn manifests_verify() {
    for sample in samples("tables") {
        assert!(sample.scratch.ok("josephus verify t.csv").contains("none is missing"));
        sample.scratch.fails(&sample.resumption("t.csv", ""), 0, "already complete");
    }
}
