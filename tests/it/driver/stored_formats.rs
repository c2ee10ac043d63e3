//! Files that a release has stored open in every later one. The samples are never made again.

use std::path::{Path, PathBuf};

use super::running::resumed_at;
use crate::common::Scratch;

fn samples(kind: &str) -> Vec<(Scratch, PathBuf)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/v1").join(kind);
    let copied = |sample: PathBuf| {
        let scratch = Scratch::new();
        scratch.ok(&format!("cp '{}'/* .", sample.display()));
        (scratch, sample)
    };
    let samples =
        Vec::from_iter(folder.read_dir().unwrap().map(|entry| copied(entry.unwrap().path())));
    assert!(!samples.is_empty());
    samples
}

#[test]
fn version_1_checkpoints_resume() {
    for (scratch, sample) in samples("checkpoints") {
        let job = format!("josephus {}", scratch.read("job").trim());
        let finished = scratch.run(&format!("{job} -o t.csv --resume && {job} | cmp - t.csv"));
        assert_eq!(finished.code, 0, "{sample:?}: {}", finished.stderr);
        assert!(resumed_at(&finished.stderr).unwrap() > 0.0, "{sample:?}");
    }
}

#[test]
fn version_1_shards_merge() {
    for (scratch, _) in samples("shards") {
        let job = scratch.read("job");
        scratch.ok(&format!(
            "josephus merge s?.csv -o t.csv && josephus {} | cmp - t.csv",
            job.trim()
        ));
    }
}

#[test]
fn version_1_manifests_verify() {
    for (scratch, _) in samples("tables") {
        assert!(scratch.ok("josephus verify t.csv").contains("none is missing"));
        let resume = format!("josephus {} -o t.csv --resume", scratch.read("job").trim());
        scratch.fails(&resume, 0, "already complete");
    }
}
