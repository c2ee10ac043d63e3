//! Files that a release has stored open in every later one. The samples are never made again.

use std::path::{Path, PathBuf};

use crate::common::Desk;
use crate::running::resumed_at;

fn samples(kind: &str) -> Vec<(Desk, PathBuf)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/v1").join(kind);
    let copied = |sample: PathBuf| {
        let desk = Desk::new();
        desk.ok(&format!("cp '{}'/* .", sample.display()));
        (desk, sample)
    };
    let samples =
        Vec::from_iter(folder.read_dir().unwrap().map(|entry| copied(entry.unwrap().path())));
    assert!(!samples.is_empty());
    samples
}

#[test]
fn version_1_checkpoints_resume() {
    for (desk, sample) in samples("checkpoints") {
        let job = format!("josephus {}", desk.read("job").trim());
        let finished = desk.run(&format!("{job} -o t.csv --resume && {job} | cmp - t.csv"));
        assert_eq!(finished.code, 0, "{sample:?}: {}", finished.stderr);
        assert!(resumed_at(&finished.stderr).unwrap() > 0.0, "{sample:?}");
    }
}

#[test]
fn version_1_shards_merge() {
    for (desk, _) in samples("shards") {
        let job = desk.read("job");
        desk.ok(&format!(
            "josephus merge s?.csv -o t.csv && josephus {} | cmp - t.csv",
            job.trim()
        ));
    }
}

#[test]
fn version_1_manifests_verify() {
    for (desk, _) in samples("tables") {
        assert!(desk.ok("josephus verify t.csv").contains("none is missing"));
        let resume = format!("josephus {} -o t.csv --resume", desk.read("job").trim());
        desk.fails(&resume, 0, "already complete");
    }
}
