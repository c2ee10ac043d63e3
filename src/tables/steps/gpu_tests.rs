//! The step searches on a device that goes wrong, which no flag can ask for.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::math::steps::gpu::Gpu;
use crate::tables::testing::{assert_resumable, csv, parse};
use crate::{ErrorKind, Result};

fn write(command: &str, path: &Path) -> Result<()> {
    let (table, settings) = parse(command)?;
    table.write(path, &settings.resume().checkpoint_every(Duration::from_millis(1))).map(drop)
}

fn has_rows(path: &Path) -> bool {
    path.with_extension("csv.partial").metadata().is_ok_and(|partial| partial.len() > 100)
}

#[test]
fn a_lost_device_saves_the_work_for_the_processor() {
    // The processor jumps through the second circle, which would take any GPU most of a minute.
    let command = "steps -n 20,2^31 -p 1..30 --seat 1..20";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("steps.csv");
    let gpu = Arc::new(Gpu::open().unwrap());
    let has_ended = AtomicBool::new(false);
    let outcome = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !has_rows(&path) && !has_ended.load(Ordering::Relaxed) {
                std::thread::sleep(Duration::from_millis(1));
            }
            gpu.lose();
        });
        let outcome = gpu.stand_in(|| write(&format!("{command} --device gpu"), &path));
        has_ended.store(true, Ordering::Relaxed);
        outcome
    });
    let error = outcome.unwrap_err();
    let message = error.to_string();
    assert!(error.kind() == ErrorKind::Unfinished && !path.exists(), "{message}");
    assert!(message.contains(&gpu.name) && message.contains("is saved"), "{message}");

    write(command, &path).unwrap();
    assert!(std::fs::read_to_string(path).unwrap() == csv(command));
}

#[test]
fn a_mismatch_fails_the_check_and_leaves_no_table() {
    let gpu = Arc::new(Gpu::miscompiled("+ vec4u(4u, 5u, 6u, 7u)", "+ vec4u(4u, 5u, 6u, 6u)"));
    for command in
        ["steps -n 400 -p 1..4096", "least-step -n 1..400", "check always-possible -n 400"]
    {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("steps.csv");
        let error = gpu.stand_in(|| write(&format!("{command} --device gpu"), &path)).unwrap_err();
        assert!(error.kind() == ErrorKind::CheckFailed && !path.exists(), "{error}");
        assert!(error.to_string().contains(&gpu.name), "{error}");
    }
}

#[test]
fn the_gpu_leaps_only_when_asked() {
    let wrong = Arc::new(Gpu::miscompiled("t + count", "t + count + 1u"));
    for command in [
        "steps -n 20000..21000 -p 30000..30020 --seat 1,n",
        "least-step -n 20000..21000 -p 30000..30020",
        "check always-possible -n 20000 -p 1..20",
    ] {
        let run = |algorithm| {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("steps.csv");
            let outcome = write(&format!("{command} --device gpu --algorithm {algorithm}"), &path);
            (outcome, std::fs::read(path).ok())
        };
        let (swept, leapt) = wrong.stand_in(|| (run("auto"), run("leap")));
        assert!(leapt.0.is_err_and(|error| error.to_string().contains("mismatch")), "{command}");
        assert!(swept.1.is_some() && swept.1 == run("leap").1, "{command}: {:?}", swept.0);
    }
}

#[test]
fn searches_can_be_stopped_and_continued() {
    for command in ["least-step -n 1..900", "steps -n 40 -p 1..2e4", "steps -n 90 --first 100"] {
        assert!(assert_resumable(&format!("{command} --device gpu")) > 0, "{command}");
    }
}
