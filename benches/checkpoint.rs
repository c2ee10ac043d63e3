//! What checkpoints cost at the default interval of 60 seconds.
//!
//! One checkpoint in a run is lost in the noise, so each job runs with none and with many, and the
//! difference is divided by their number. The job with a circle in memory has the largest state.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

const DEFAULT_INTERVAL_SECONDS: f64 = 60.0;
const FREQUENT_INTERVAL: &str = "0.05";
const REPEATS: usize = 3;

const JOBS: &[&str] = &[
    "survivor -n 1..10000 -p 1..2000",
    "least-step -n 1..1e5",
    "least-step -n 1..3000 --seat all",
    "eliminate -n 1e8 -p 3 --where seat<9",
];

/// The time of a run, the checkpoints that it was seen to write, and the hash of its table.
fn run(job: &str, interval: &str, folder: &Path) -> (f64, usize, String) {
    let began = Instant::now();
    let mut child = Command::new(env!("CARGO_BIN_EXE_josephus"))
        .args(job.split(' '))
        .args(["-o", "t.csv", "--checkpoint-every", interval])
        .current_dir(folder)
        .spawn()
        .unwrap();
    let mut stamps = Vec::new();
    while child.try_wait().unwrap().is_none() {
        stamps
            .extend(folder.join("t.csv.checkpoint").metadata().and_then(|found| found.modified()));
        std::thread::sleep(Duration::from_millis(5));
    }
    let seconds = began.elapsed().as_secs_f64();
    assert!(child.wait().unwrap().success());
    stamps.dedup();
    let manifest = std::fs::read_to_string(folder.join("t.csv.manifest.json")).unwrap();
    let hash = manifest.lines().find(|line| line.contains("sha256")).unwrap().to_owned();
    std::fs::remove_file(folder.join("t.csv")).unwrap();
    (seconds, stamps.len().saturating_sub(1), hash)
}

fn main() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    println!("| Job | One checkpoint | Share of 60 s |\n| --- | --: | --: |");
    for job in JOBS {
        let best = |interval| {
            let runs = (0..REPEATS).map(|_| run(job, interval, folder.path()));
            runs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
        };
        let (without, _, right) = best("1e9");
        let (with, checkpoints, hash) = best(FREQUENT_INTERVAL);
        assert_eq!(hash, right);
        let each = (with - without).max(0.0) / checkpoints.max(1) as f64;
        let share = 100.0 * each / DEFAULT_INTERVAL_SECONDS;
        println!("| `{job}` | {:.0} ms | {share:.2}% |", 1e3 * each);
    }
}
