//! `-o`, the manifest, `--resume`, the lock and signals.

use crate::common::{Desk, table};
use crate::running::{LONG_JOB, Running, interrupted};

const ENDLESS: &str = "survivor -n 1.. -p 1..500 --where 'survivor==1 && p==3' -o t.csv";

#[test]
fn the_manifest_describes_the_file() {
    let desk = Desk::new();
    desk.ok("josephus survivor --format csv --threads 1 -p 2+1 -n 3,1..2 -o t.csv");
    let manifest: serde_json::Value =
        serde_json::from_str(&desk.read("t.csv.manifest.json")).unwrap();
    let expected = serde_json::json!({
        "format_version": 1,
        "program": concat!("josephus ", env!("CARGO_PKG_VERSION")),
        "job": ["survivor", "-n=1..3", "-p=3"],
        "rows": 3,
        "bytes": 31,
        "sha256": desk.ok("sha256sum t.csv || shasum -a 256 t.csv")[..64],
        "exit_code": 0,
    });
    assert_eq!(manifest, expected);
}

#[test]
fn an_unfinished_run_is_never_overwritten() {
    let desk = interrupted(LONG_JOB);
    desk.ok("rm t.csv.lock");
    let before = desk.ok("cksum t.csv*");
    desk.fails(&format!("josephus {LONG_JOB} -o t.csv"), 2, "--resume");
    let other = LONG_JOB.replace("1..3000", "1..3001");
    for flags in ["--resume", ""] {
        let difference = "that job has -p 1..3000 and this one -p 1..3001";
        desk.fails(&format!("josephus {other} -o t.csv {flags}"), 2, difference);
    }
    desk.fails(&format!("josephus {LONG_JOB} -o t.csv --resume --limit 5"), 2, "no --limit");
    desk.fails("josephus shuffle -n 5 -o t.csv --resume", 2, "that job is `survivor");
    assert_eq!(desk.ok("cksum t.csv*"), before);
    let respelled = "survivor --where 'survivor < 4' -p 1..3e3 -n 1..=6_000 --format csv";
    desk.fails(&format!("josephus {respelled} -o t.csv --resume"), 0, "resumed at");
    assert!(desk.read("t.csv") == table(LONG_JOB));
}

#[test]
fn resuming_a_complete_file_repeats_its_verdict_and_nothing_else() {
    let desk = Desk::new();
    let job = "josephus survivor -n 1..9 --assert 'survivor<5' -o t.csv --resume";
    desk.fails(job, 1, "n=6");
    assert!(desk.read("t.csv").ends_with("\n6,2,5\n"));
    let inode = desk.ok("ls -i t.csv");
    desk.fails(job, 1, "already complete");
    assert_eq!(desk.ok("ls -i t.csv"), inode);
    desk.fails("josephus survivor -n 1..8 -o t.csv --resume", 2, "different job");
    desk.ok("echo 7,2,7 >> t.csv");
    desk.fails(job, 2, "damaged or edited");
    desk.ok("josephus survivor -n 1..8 -o t.csv");
}

#[test]
fn two_runs_cannot_share_an_output() {
    let desk = Desk::new();
    let mut run = Running::start(&desk, &format!("{ENDLESS} --checkpoint-every 0.01 --threads 1"));
    run.await_checkpoints(&desk, 2);
    let second = desk.run(&format!("josephus {ENDLESS} --restart"));
    run.kill();
    assert_eq!(second.code, 2);
    assert!(second.stderr.contains("locked"), "{}", second.stderr);
}

#[test]
fn signals_save_the_work() {
    let desk = Desk::new();
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let size = || desk.path("t.csv.partial").metadata().map_or(0, |found| found.len());
        let before = size();
        let run = Running::start(
            &desk,
            &format!("{ENDLESS} --resume --threads 1").replace("==1 &&", "<9e9 &&"),
        );
        while size() < before + 100 {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        let finished = run.signal(signal);
        assert_eq!(finished.code, code, "{}", finished.stderr);
        assert!(!desk.path("t.csv").exists());
        let rows = desk.read("t.csv.partial").lines().count() - 1;
        let saved = format!("stopped at row {}; the work so far is saved", rows + 1);
        assert!(finished.stderr.contains(&saved), "{}", finished.stderr);
        assert!(desk.read("t.csv.partial") == table(&format!("survivor -n 1..{rows} -p 3")));
    }
}

#[test]
fn a_run_that_fails_with_no_saved_work_leaves_nothing() {
    let desk = Desk::new();
    desk.fails("josephus survivor -n 1..9 --where '1/(n-5)>0' -o t.csv", 2, "n=5");
    desk.fails("josephus survivor -n 1e18 -p 1e18 -o t.csv", 3, "year");
    desk.fails("josephus survivor -n 5 -o nowhere/t.csv", 2, "folder");
    desk.fails("josephus survivor -n 5 -o .", 2, "not a file");
    assert_eq!(desk.ok("ls -A"), "");
}

#[test]
fn devices_are_written_to_and_links_are_followed() {
    let desk = Desk::new();
    for name in ["-", "/dev/stdout"] {
        assert_eq!(
            desk.ok(&format!("josephus survivor -n 6 -o {name} | cat")),
            "n,p,survivor\n6,2,5\n"
        );
    }
    desk.ok("echo old > real.csv; ln -s real.csv link.csv; josephus survivor -n 6 -o link.csv");
    assert!(desk.path("link.csv").is_symlink());
    assert_eq!(desk.read("real.csv"), "n,p,survivor\n6,2,5\n");
    assert!(desk.ok("josephus verify link.csv").contains("SHA-256"));
}

#[test]
fn a_dry_run_sees_the_files_of_another_job() {
    let desk = Desk::new();
    desk.ok("josephus survivor -n 1..9 -o t.csv");
    desk.ok("josephus survivor -n 1..9 -o t.csv --resume --dry-run");
    desk.ok("josephus survivor -n 1..8 -o t.csv --dry-run");
    let other = "josephus survivor -n 1..8 -o t.csv --resume --dry-run";
    desk.fails(other, 2, "different job");
    interrupted(LONG_JOB).fails(other, 2, "different job");
}
