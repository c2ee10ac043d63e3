//! Damaged files and a full disk: a run recovers or names the damage, and is never wrong.

use sha2::{Digest, Sha256};

use super::running::{LONG_JOB, interrupted, resumed_at};
use crate::common::{Scratch, table};

fn alter(scratch: &Scratch, name: &str, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = std::fs::read(scratch.path(name)).unwrap();
    change(&mut bytes);
    scratch.write(name, bytes);
}

#[test]
fn each_kind_of_damage_is_recovered_from_or_named() {
    let (scratch, right) = (interrupted(LONG_JOB), table(LONG_JOB));
    scratch.ok("mkdir kept && cp t.csv.* kept");
    let flip = |name: &str, at: &str| {
        format!("printf '\\377\\1' | dd of={name} bs=1 seek={at} conv=notrunc status=none")
    };
    let recoverable = [
        ("truncate -s -1 t.csv.checkpoint".to_owned(), "t.csv.checkpoint is damaged"),
        (": > t.csv.checkpoint".to_owned(), "t.csv.checkpoint is damaged"),
        (flip("t.csv.checkpoint", "20"), "t.csv.checkpoint is damaged"),
        (flip("t.csv.checkpoint", "200"), "t.csv.checkpoint is damaged"),
        ("rm t.csv.checkpoint".to_owned(), "resumed at"),
        (": > t.csv.checkpoint.previous".to_owned(), "resumed at"),
        ("printf '7,7,' >> t.csv.partial".to_owned(), "resumed at"),
        ("printf { > t.csv.manifest.next; truncate -s 99 t.csv.draft".to_owned(), "resumed at"),
    ];
    let fatal = [
        ("truncate -s 40 t.csv.checkpoint*".to_owned(), "t.csv.checkpoint.previous is damaged"),
        ("rm t.csv.checkpoint*".to_owned(), "t.csv.checkpoint is missing"),
        ("truncate -s 5 t.csv.partial".to_owned(), "t.csv.partial is damaged"),
        (flip("t.csv.partial", "3"), "t.csv.partial is damaged"),
        ("rm t.csv.partial".to_owned(), "t.csv.partial is damaged"),
    ];
    let resume = format!("josephus {LONG_JOB} -o t.csv --resume");
    for (damage, words) in recoverable {
        scratch.ok(&format!("rm t.csv*; cp kept/* .; {damage}"));
        scratch.fails(&resume, 0, words);
        assert!(scratch.read("t.csv") == right, "{damage}");
    }
    for (damage, words) in fatal {
        scratch.ok(&format!("rm t.csv*; cp kept/* .; rm t.csv.lock; {damage}"));
        let before = scratch.ok("cksum t.csv*");
        scratch.fails(&resume, 2, words);
        assert_eq!(scratch.ok("cksum t.csv*"), before, "{damage}");
    }
    scratch.ok(&format!("josephus {LONG_JOB} -o t.csv --restart"));
    assert!(scratch.read("t.csv") == right);
}

pub fn reseal(checkpoint: &mut [u8]) {
    let (body, digest) = checkpoint.split_at_mut(checkpoint.len() - 32);
    digest.copy_from_slice(&Sha256::digest(body));
}

/// A mark put in the saved rows, with the checksums forged to fit, is still there at the end.
#[test]
fn saved_rows_are_not_computed_again() {
    let scratch = interrupted(LONG_JOB);
    let mut partial = std::fs::read(scratch.path("t.csv.partial")).unwrap();
    alter(&scratch, "t.csv.checkpoint", |checkpoint| {
        let header = &checkpoint["josephus checkpoint 2\n".len()..];
        let Header { bytes: saved, sha256: hash } = ciborium::from_reader(header).unwrap();
        partial[saved as usize - 2] = b'#';
        let digest = Sha256::digest(&partial[..saved as usize]);
        let forged: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        let at = memchr::memmem::find(checkpoint, hash.as_bytes()).unwrap();
        checkpoint[at..at + 64].copy_from_slice(forged.as_bytes());
        reseal(checkpoint);
    });
    scratch.write("t.csv.partial", partial);
    let finished = scratch.run(&format!("josephus {LONG_JOB} -o t.csv --resume"));
    assert!(resumed_at(&finished.stderr).unwrap() > 0.0);
    assert_eq!(scratch.read("t.csv").matches('#').count(), 1);
    assert_eq!(scratch.read("t.csv").len(), table(LONG_JOB).len());
}

#[derive(serde::Deserialize)]
struct Header {
    bytes: u64,
    sha256: String,
}

#[test]
fn a_checkpoint_from_a_later_release_is_left_alone() {
    let scratch = interrupted(LONG_JOB);
    alter(&scratch, "t.csv.checkpoint", |checkpoint| {
        checkpoint["josephus checkpoint ".len()] = b'9';
        reseal(checkpoint);
    });
    scratch.fails(&format!("josephus {LONG_JOB} -o t.csv --resume"), 2, "format version 9");
}

#[test]
fn a_full_disk_keeps_the_old_file_and_the_saved_work() {
    let scratch = Scratch::new();
    let job = "josephus survivor -n 1..1000 -p 1..1000";
    scratch.write("t.csv", "old\n");
    scratch.fails(&format!("ulimit -f 100; {job} -o t.csv --overwrite"), 3, "space");
    assert_eq!(scratch.ok("echo t.csv*; cat t.csv"), "t.csv\nold\n");
    scratch.fails(
        &format!("ulimit -f 6000; {job} -o t.csv --overwrite --checkpoint-every 1e-9"),
        3,
        "--resume",
    );
    assert_eq!(scratch.read("t.csv"), "old\n");
    let finished = scratch.run(&format!("josephus resume t.csv && {job} | cmp - t.csv"));
    assert_eq!(finished.code, 0, "{}", finished.stderr);
    assert!(resumed_at(&finished.stderr).unwrap() > 0.0);
}

#[test]
fn a_file_that_took_a_free_name_of_a_stopped_run_is_left_alone() {
    let scratch = interrupted(LONG_JOB);
    for name in ["t.csv.draft", "t.csv.manifest.next"] {
        scratch.write(name, "mine\n");
        for flag in ["--resume", "--restart"] {
            scratch.fails(&format!("josephus {LONG_JOB} -o t.csv {flag}"), 2, "is in the way");
        }
        assert_eq!(scratch.ok(&format!("cat {name}; rm {name}")), "mine\n");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_disk_that_fills_under_a_checkpoint_loses_nothing() {
    let scratch = interrupted(LONG_JOB);
    scratch.ok("ln -sf /dev/full t.csv.draft");
    let resume = format!("josephus {LONG_JOB} -o t.csv --resume --checkpoint-every 1e-9");
    scratch.fails(&resume, 3, "No space left");
    scratch.fails(&resume, 0, "resumed at");
    assert!(scratch.read("t.csv") == table(LONG_JOB));
    scratch.fails("josephus survivor -n 1..1e5 > /dev/full", 3, "space");
}

#[test]
fn a_run_killed_while_moving_its_table_into_place_is_completed() {
    let scratch = Scratch::new();
    for table_is_still_partial in ["mv t.csv t.csv.partial", "true"] {
        scratch.ok("josephus survivor -n 1..3 -o t.csv");
        scratch
            .ok(&format!("mv t.csv.manifest.json t.csv.manifest.next; {table_is_still_partial}"));
        scratch.fails("josephus survivor -n 1..3 -o t.csv --resume", 0, "already complete");
        assert_eq!(scratch.ok("echo t.csv*; tail -1 t.csv"), "t.csv t.csv.manifest.json\n3,2,3\n");
    }
}
