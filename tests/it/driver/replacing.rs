//! Which files `-o` replaces, and which need `--overwrite`.

use crate::common::Scratch;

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
fn a_dry_run_refuses_what_the_run_would() {
    let scratch = Scratch::new();
    scratch.fails("echo mine > t; josephus survivor -n 6 -o t --dry-run", 2, "--overwrite");
    scratch.ok("josephus survivor -n 6 -o t --dry-run --overwrite");
    assert_eq!(scratch.ok("ls; cat t"), "t\nmine\n");
}
