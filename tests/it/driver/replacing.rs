//! Which files `-o` replaces, and which need `--overwrite`.

use super::running::{LONG_JOB, Running, interrupted};
use crate::common::{Scratch, table};

const WRITERS: [&str; 6] = [
    "survivor -n 7",
    "survivor -n 7 --restart",
    "survivor -n 7 --resume",
    "merge shard",
    "plot in -x n -y p",
    "draw circle -n 5",
];

fn with_inputs() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok("josephus survivor -n 1..3 > in; josephus survivor -n 7 --shard 1/1 -o shard");
    scratch
}

#[test]
fn what_would_be_lost_needs_overwrite() {
    let makers = [
        "echo mine > t.svg",
        "josephus survivor -n 6 > t.svg",
        "josephus survivor -n 7 -o t.svg; echo 8,2,1 >> t.svg",
        "josephus survivor -n 7 -o t.svg; sed -i s/7$/6/ t.svg",
        "josephus survivor -n 6 -o t.svg; sed -i '/seconds/s/:.*/: 60,/' t.svg.manifest.json",
        "josephus survivor -n 6 -o t.svg; sed -i /seconds/d t.svg.manifest.json",
        "josephus survivor --input in -o t.svg",
        "josephus survivor -n @- -o t.svg <<< 5",
        "josephus draw circle -n 6 -o t.svg; sed -i s/circle.of/ring\\ of/ t.svg",
    ];
    let scratch = with_inputs();
    for (maker, writer) in makers.iter().flat_map(|maker| WRITERS.map(|writer| (maker, writer))) {
        let before = scratch.ok(&format!("rm -f t.svg*; {maker}; cksum *"));
        scratch.fails(&format!("josephus {writer} -o t.svg"), 2, "--overwrite");
        assert_eq!(scratch.ok("cksum *"), before, "{maker}; {writer}");
        assert_ne!(
            scratch.ok(&format!("josephus {writer} -o t.svg --overwrite && cksum *")),
            before
        );
    }
}

#[test]
fn what_is_easily_made_again_is_replaced() {
    let scratch = with_inputs();
    for name in ["t.svg", "t.png"] {
        for maker in [": >", "josephus survivor -n 6 -o", "josephus draw cycles -n 6 -o"] {
            for writer in WRITERS.iter().filter(|writer| !writer.contains("--resume")) {
                let before = scratch.ok(&format!("rm -f t.*; {maker} {name}; cksum {name}"));
                let after = scratch.ok(&format!("josephus {writer} -o {name} && cksum {name}"));
                assert_ne!(after, before, "{maker}; {writer}");
            }
        }
    }
}

#[test]
fn a_job_replaces_its_own_table_unless_its_rows_came_from_elsewhere() {
    let scratch = with_inputs();
    let job = "josephus survivor --input in -o t";
    scratch.ok(&format!("{job} && {job}"));
    scratch.fails(&format!("echo 9,2,3 >> in; {job}"), 2, "made from a file");
    let piped = "josephus survivor --input - -o piped < in";
    scratch.fails(&format!("{piped} && {piped}"), 2, "made from a file or a pipe");
}

#[test]
fn a_merged_table_took_as_long_as_all_its_shards() {
    let scratch = Scratch::new();
    scratch.ok("for i in 1 2; do josephus least-step -n 1..9 --shard $i/2 -o s$i; done");
    scratch.ok("sed -i '/seconds/s/:.*/: 40,/' s?.manifest.json; josephus merge s1 s2 -o t");
    scratch.fails("josephus survivor -n 6 -o t", 2, "which took");
    scratch.ok("josephus least-step -n 1..9 -o t");
}

#[test]
fn a_shard_with_no_rows_is_not_an_empty_file() {
    let scratch = Scratch::new();
    scratch.ok("josephus least-step -n 1..9 --shard 1/2 --no-header -o s; test ! -s s");
    scratch.ok("sed -i '/seconds/s/:.*/: 9000,/' s.manifest.json");
    scratch.fails("josephus survivor -n 6 -o s", 2, "which took");
}

#[test]
fn a_file_that_came_while_the_run_was_stopped_is_kept() {
    let scratch = interrupted(LONG_JOB);
    scratch.fails("echo mine > t.csv; josephus resume t.csv", 2, "--overwrite");
    assert_eq!(scratch.read("t.csv"), "mine\n");
    scratch.fails("josephus resume t.csv --overwrite", 0, "resumed at");
}

#[test]
fn a_file_that_came_during_the_run_is_kept_and_so_is_the_work() {
    let scratch = Scratch::new();
    let is_in_time = |_: &u32| {
        scratch.ok("rm -f t.csv*");
        let mut run = Running::start(&scratch, &format!("{LONG_JOB} -o t.csv --threads 1"));
        while !run.has_ended() && !scratch.path("t.csv.checkpoint").exists() {
            std::thread::yield_now();
        }
        scratch.write("t.csv", "mine\n");
        run.finish().stderr.contains("--overwrite")
    };
    (0..100).find(is_in_time).expect("the job is too short to get ahead of");
    scratch.fails("josephus resume t.csv", 2, "--overwrite");
    assert_eq!(scratch.ok("cat t.csv; rm t.csv"), "mine\n");
    scratch.fails("josephus resume t.csv", 0, "already complete");
    assert!(scratch.read("t.csv") == table(LONG_JOB));
}

#[test]
fn a_dry_run_refuses_what_the_run_would() {
    let scratch = Scratch::new();
    scratch.fails("echo mine > t; josephus survivor -n 6 -o t --dry-run", 2, "--overwrite");
    scratch.ok("josephus survivor -n 6 -o t --dry-run --overwrite");
    assert_eq!(scratch.ok("ls; cat t"), "t\nmine\n");
}
