//! `--shard` and `merge`.

use super::running::{LONG_JOB, Running, interrupted};
use crate::common::{Scratch, merges};

const JOBS: &[&str] = &[
    "survivor -n 1..60 -p 1..70",
    "survivor -n 5",
    "survivor -n 1..80 -p 1..n",
    "survivor -n 1e15 -p 1..400",
    "survivor -n 1..3 --pattern UDD",
    "survivor -n 2^64-9..2^64+9 -p 3",
    "steps -n 3..20 -p 1..300 --seat 1..3",
    "least-step -n 1..700",
    "least-step -n 1..30 --seat all -p 1..40",
    "check always-possible -n 1..40 --seat all",
    "check always-possible -n 1..40 -p 1..20",
    "least-step -n 2..24:2 --keep 2..n:2",
    "steps -n 5..12 --keep 1,2,n -p 1..900:2,100..3000:3 --first 20 --first-out 3",
    "check always-possible -n 8..11 --keep 1,2,5,8,9",
    "check always-possible -n 9 --keep 1,2,5,8,9 -p 1..2520",
    "check always-possible -n 6..14:2 --keep 1..n/2 -p 1..200",
    "eliminate -n 1..30 -p 2..4",
    "shuffle -n 1..200 -p 2,3",
    "bring -n 1..20 --from 2..n --to 1,n",
    "bring -n 30 --from 1,7,n --to all --moves milk,cut:3",
    "gergonne --piles 4",
    "certificate -n 1..20 --seat all",
    "impossible -n 1..15",
    "sizes -p 2..20 --seat n --first 7 --format latex",
    "sizes -p 3 --seat 1..n/9 -n 1..3000 --format markdown",
];

#[test]
fn every_table_merges() {
    for job in JOBS {
        for count in [1, 2, 5] {
            merges(job, count);
        }
    }
}

#[test]
fn every_table_merges_when_double_checked() {
    for job in JOBS {
        merges(&format!("{job} --double-check"), 3);
    }
}

#[test]
fn every_row_option_merges() {
    let options = [
        "--limit 7",
        "--limit 150",
        "--records p",
        "--records n --limit 90 --columns p",
        "--where 'n%7==0' --no-header",
        "--assert 'n!=130'",
        "--assert 'n!=130' --limit 20",
        "--assert 'n!=130' --records p",
        "--format bfile",
        "--format list --records p",
        "--format table",
        "--format jsonl",
        "--format tsv",
    ];
    for option in options {
        merges(&format!("shuffle -n 1..200 -p n//2+1 {option}"), 3);
        merges(&format!("least-step -n 1..200 {option}"), 3);
    }
    merges("least-step -n 1..200 -p 1..100 --format bfile", 3);
}

#[test]
fn a_job_that_cannot_be_split_is_refused_before_any_work() {
    let scratch = Scratch::new();
    for job in ["survivor -n 1..", "steps -n 5", "least-step -n 1..", "eliminate -n 1e8 -p 3"] {
        scratch.fails(&format!("josephus {job} --shard 1/2 -o s.csv"), 2, "--shard");
    }
    assert_eq!(scratch.ok("ls -A"), "");
}

#[test]
fn merge_names_every_faulty_shard() {
    let scratch = Scratch::new();
    scratch.ok("for i in 1 2 3; do josephus survivor -n 1..90 --shard $i/3 -o s$i; done");
    scratch
        .ok("josephus survivor -n 1..91 --shard 2/3 -o other; josephus survivor -n 1..90 -o whole");
    scratch.ok("josephus survivor -n 1..90 --shard 2/4 -o quarter; cp s2 bare");
    scratch.ok("sed 2d s2 > cut; cp s2.manifest.json cut.manifest.json");
    scratch
        .ok("cp s2 forged; sed 's/\"base64\": \"/&AAAA/' s2.manifest.json > forged.manifest.json");
    let faults = [
        ("s1 s3", "shard 2/3 is missing"),
        ("s1 s2 s2 s3", "shard 2/3 is repeated"),
        ("s1 absent s3", "absent is missing"),
        ("other s1 s3", "other is from another job than s1: that job has -n 1..91"),
        ("s1 quarter s3", "that job has 4 shards"),
        ("s1 whole s3", "whole is a whole table"),
        ("s1 bare s3", "bare has no manifest"),
        ("s1 cut s3", "cut is damaged"),
        ("s1 forged s3", "forged is damaged"),
    ];
    for (shards, words) in faults {
        scratch.fails(&format!("josephus merge {shards} -o m"), 2, words);
        assert!(!scratch.path("m").exists());
    }
    scratch.fails("josephus merge s1 s2 s3 -o ./s2", 2, "one of the shards");
    scratch.ok("josephus merge s1 s2 s3 | cmp - whole");
    let scratch = interrupted(&format!("{LONG_JOB} --shard 1/1"));
    scratch.fails("josephus merge t.csv -o m", 2, "t.csv is unfinished");
}

#[test]
fn a_stopped_merge_resumes_from_its_shards() {
    let scratch = Scratch::new();
    scratch.ok("josephus survivor -n 1..1e6 --shard 1/1 -o part");
    let is_stopped = |_: &u32| {
        scratch.ok("rm -f t.csv*");
        let mut run = Running::start(&scratch, "merge part -o t.csv");
        while !run.has_ended() && !scratch.path("t.csv.checkpoint").exists() {
            std::thread::yield_now();
        }
        run.kill();
        !scratch.path("t.csv").exists() && !scratch.path("t.csv.manifest.next").exists()
    };
    (0..100).find(is_stopped).expect("the merge is too short to interrupt");
    scratch.fails("mv part moved; josephus resume t.csv", 2, "part is missing");
    scratch.ok("mv moved part; josephus resume t.csv && cmp part t.csv");
}

#[test]
fn a_merge_does_not_overwrite_a_manifest_of_its_shards() {
    let scratch = Scratch::new();
    scratch.ok("josephus survivor -n 1..9 --shard 1/1 -o part");
    scratch.fails("josephus merge part -o part.manifest.json", 2, "choose another name");
    scratch.ok("josephus merge part");
}
