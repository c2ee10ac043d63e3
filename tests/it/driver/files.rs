//! `-o`, the manifest, `--resume`, the lock and signals.

use super::running::{LONG_JOB, Running, interrupted};
use crate::common::{Scratch, table};

const ENDLESS: &str = "survivor -n 1.. -p 1..500 --where 'survivor==1 && p==3' -o t.csv";

#[test]
fn the_manifest_describes_the_file() {
    let scratch = Scratch::new();
    scratch.ok("josephus survivor --format csv --threads 1 -p 2+1 -n 3,1..2 -o t.csv");
    let manifest: serde_json::Value =
        serde_json::from_str(&scratch.read("t.csv.manifest.json")).unwrap();
    let expected = serde_json::json!({
        "format_version": 2,
        "program": concat!("josephus ", env!("CARGO_PKG_VERSION")),
        "job": ["survivor", "-n=1..3", "-p=3"],
        "rows": 3,
        "bytes": 31,
        "sha256": scratch.ok("sha256sum t.csv || shasum -a 256 t.csv")[..64],
        "seconds": manifest["seconds"].as_u64().unwrap(),
        "exit_code": 0,
    });
    assert_eq!(manifest, expected);
}

#[test]
fn the_step_2_is_stored_where_it_is_not_the_default() {
    for job in
        ["steps -n 8", "check always-possible -n 4", "least-step -n 8", "least-step --input in.csv"]
    {
        let scratch = Scratch::new();
        scratch.write("in.csv", "n\n8\n");
        scratch.ok(&format!("josephus {job} -p 2 -o t.csv"));
        assert!(scratch.read("t.csv.manifest.json").contains("\"-p=2\""), "{job}");
    }
}

#[test]
fn an_unfinished_run_is_never_overwritten() {
    let scratch = interrupted(LONG_JOB);
    scratch.ok("rm t.csv.lock");
    let before = scratch.ok("cksum t.csv*");
    scratch.fails(&format!("josephus {LONG_JOB} -o t.csv"), 2, "--resume");
    let other = LONG_JOB.replace("1..3000", "1..3001");
    for flags in ["--resume", ""] {
        let difference = "that job has -p 1..3000 and this one -p 1..3001";
        scratch.fails(&format!("josephus {other} -o t.csv {flags}"), 2, difference);
    }
    scratch.fails(&format!("josephus {LONG_JOB} -o t.csv --resume --limit 5"), 2, "no --limit");
    scratch.fails("josephus shuffle -n 5 -o t.csv --resume", 2, "that job is `survivor");
    assert_eq!(scratch.ok("cksum t.csv*"), before);
    let respelled = "survivor --where 'survivor < 4' -p 1..3e3 -n 1..=6_000 --format csv";
    scratch.fails(&format!("josephus {respelled} -o t.csv --resume"), 0, "resumed at");
    assert!(scratch.read("t.csv") == table(LONG_JOB));
}

#[test]
fn resume_goes_on_with_the_job_of_a_checkpoint() {
    for name in ["t.csv", "t.csv.partial"] {
        let scratch = interrupted(LONG_JOB);
        scratch.fails(&format!("josephus resume {name} --threads 2"), 0, "resumed at");
        assert!(scratch.read("t.csv") == table(LONG_JOB));
        scratch.fails("josephus resume t.csv", 0, "already complete");
    }
    let scratch = interrupted(&format!("{LONG_JOB} --shard 1/1"));
    assert!(scratch.ok("josephus resume t.csv && josephus merge t.csv") == table(LONG_JOB));
    scratch.fails("echo mine > notes; josephus resume notes", 2, "no run to resume");
    scratch.fails("josephus resume -", 2, "name a file");
}

#[test]
fn the_refusal_of_another_job_gives_the_command_that_goes_on() {
    let scratch = interrupted(LONG_JOB);
    let refusal = scratch.run("josephus survivor -n 6 -o t.csv --resume").stderr;
    scratch.fails(refusal.lines().last().unwrap(), 0, "resumed at");
    assert!(scratch.read("t.csv") == table(LONG_JOB));
}

#[test]
fn resuming_a_complete_file_repeats_its_verdict_and_nothing_else() {
    let scratch = Scratch::new();
    let job = "josephus survivor -n 1..9 --assert 'survivor<5' -o t.csv --resume";
    scratch.fails(job, 1, "n=6");
    assert!(scratch.read("t.csv").ends_with("\n6,2,5\n"));
    let inode = scratch.ok("ls -i t.csv");
    scratch.fails(job, 1, "already complete");
    assert_eq!(scratch.ok("ls -i t.csv"), inode);
    scratch.fails("josephus survivor -n 1..8 -o t.csv --resume", 2, "different job");
    scratch.ok("echo 7,2,7 >> t.csv");
    scratch.fails(job, 2, "damaged or edited");
    scratch.fails(&format!("{job} --overwrite"), 1, "n=6");
    assert!(scratch.read("t.csv").ends_with("\n6,2,5\n"));
}

#[test]
fn two_runs_cannot_share_an_output() {
    let scratch = Scratch::new();
    let mut run =
        Running::start(&scratch, &format!("{ENDLESS} --checkpoint-every 0.01 --threads 1"));
    run.await_checkpoints(&scratch, 2);
    let second = scratch.run(&format!("josephus {ENDLESS} --restart"));
    run.kill();
    assert_eq!(second.code, 2);
    assert!(second.stderr.contains("locked"), "{}", second.stderr);
}

#[test]
fn signals_save_the_work() {
    let scratch = Scratch::new();
    for (signal, code) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
        let size = || scratch.path("t.csv.partial").metadata().map_or(0, |found| found.len());
        let before = size();
        let run = Running::start(
            &scratch,
            &format!("{ENDLESS} --resume --threads 1").replace("==1 &&", "<9e9 &&"),
        );
        while size() < before + 100 {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        let finished = run.signal(signal);
        assert_eq!(finished.code, code, "{}", finished.stderr);
        assert!(!scratch.path("t.csv").exists());
        let rows = scratch.read("t.csv.partial").lines().count() - 1;
        let saved = format!("stopped at row {}; the work so far is saved", rows + 1);
        assert!(finished.stderr.contains(&saved), "{}", finished.stderr);
        assert!(scratch.read("t.csv.partial") == table(&format!("survivor -n 1..{rows} -p 3")));
    }
}

#[test]
fn a_run_that_fails_with_no_saved_work_leaves_nothing() {
    let scratch = Scratch::new();
    scratch.fails("josephus survivor -n 1..9 --where '1//(n-5)>0' -o t.csv", 2, "n=5");
    scratch.fails("josephus survivor -n 1e20 -p 1e20 -o t.csv", 3, "year");
    scratch.fails("josephus survivor -n 5 -o nowhere/t.csv", 2, "folder");
    scratch.fails("josephus survivor -n 5 -o .", 2, "not a file");
    assert_eq!(scratch.ok("ls -A"), "");
}

#[test]
fn devices_are_written_to_and_links_are_followed() {
    let scratch = Scratch::new();
    for name in ["-", "/dev/stdout"] {
        assert_eq!(
            scratch.ok(&format!("josephus survivor -n 6 -o {name} | cat")),
            "n,p,survivor\n6,2,5\n"
        );
    }
    scratch.ok("touch real.csv; ln -s real.csv link.csv; josephus survivor -n 6 -o link.csv");
    assert!(scratch.path("link.csv").is_symlink());
    assert_eq!(scratch.read("real.csv"), "n,p,survivor\n6,2,5\n");
    assert!(scratch.ok("josephus verify link.csv").contains("SHA-256"));
}

#[test]
fn a_dry_run_sees_the_files_of_another_job() {
    let scratch = Scratch::new();
    scratch.ok("josephus survivor -n 1..9 -o t.csv");
    scratch.ok("josephus survivor -n 1..9 -o t.csv --resume --dry-run");
    scratch.ok("josephus survivor -n 1..8 -o t.csv --dry-run");
    let other = "josephus survivor -n 1..8 -o t.csv --resume --dry-run";
    scratch.fails(other, 2, "different job");
    interrupted(LONG_JOB).fails(other, 2, "different job");
}
