//! No command harms a file that is not its own.

use crate::common::Scratch;

const SIDE_FILES: [&str; 7] = [
    "t.partial",
    "t.draft",
    "t.lock",
    "t.checkpoint",
    "t.checkpoint.previous",
    "t.manifest.json",
    "t.manifest.next",
];

const TABLE: &str = "n,p,survivor\n6,2,5\n";

#[test]
fn a_file_with_the_name_of_a_side_file_is_left_alone() {
    for name in SIDE_FILES {
        let (scratch, refusal) = (Scratch::new(), format!("{name} is in the way"));
        scratch.write(name, "mine\n");
        for flag in ["", "--resume", "--restart"] {
            scratch.fails(&format!("josephus survivor -n 6 -o t {flag}"), 2, &refusal);
            assert_eq!(scratch.ok("ls -A; cat t*"), format!("{name}\nmine\n"));
        }
        scratch.fails("josephus survivor -n 6 -o t --dry-run", 0, &refusal);
    }
}

#[test]
fn a_merge_keeps_its_inputs_whatever_their_names() {
    for name in SIDE_FILES {
        let scratch = Scratch::new();
        let job = "josephus least-step -n 1..50";
        scratch.ok(&format!("{job} --shard 1/2 -o {name} && {job} --shard 2/2 -o other"));
        let before = scratch.ok("cksum *");
        scratch.fails(&format!("josephus merge {name} other -o t"), 2, "one of the shards");
        scratch.fails("josephus survivor -n 6 -o t", 2, "in the way");
        assert_eq!(scratch.ok("cksum *"), before);
    }
}

#[test]
fn what_a_kill_leaves_before_the_first_checkpoint_is_cleared() {
    for draft in ["", "josephus che", "josephus checkpoint 1\n\u{1}"] {
        let scratch = Scratch::new();
        scratch.write("t.draft", draft);
        scratch.ok("touch t.lock t.partial; josephus survivor -n 6 -o t --resume");
        assert_eq!(scratch.ok("echo t*; cat t"), format!("t t.manifest.json\n{TABLE}"));
    }
}

#[test]
fn a_manifest_that_was_cut_short_can_be_replaced() {
    let scratch = Scratch::new();
    let job = "josephus survivor -n 6 -o t --overwrite";
    scratch.ok(&format!(
        "{job}; for n in 0 9 90; do truncate -s $n t.manifest.json; {job} || exit; done"
    ));
    assert!(scratch.ok("josephus verify t").contains("SHA-256"));
}

#[test]
fn a_plot_keeps_its_input() {
    let scratch = Scratch::new();
    scratch.write("t.svg", TABLE);
    scratch.ok("ln -s t.svg link.svg");
    for files in ["t.svg -o t.svg", "link.svg -o ./t.svg", "t.svg -o link.svg", "- -o t.svg <t.svg"]
    {
        scratch.fails(&format!("josephus plot -x n -y survivor {files}"), 2, "to be plotted");
    }
    assert_eq!(scratch.read("t.svg"), TABLE);
}

#[test]
fn a_read_only_file_is_kept() {
    let scratch = Scratch::new();
    scratch.ok("josephus survivor -n 6 -o t.svg; cp t.svg in; chmod a-w t.svg");
    scratch.ok("josephus survivor -n 7 --shard 1/1 -o shard");
    for command in ["survivor -n 7", "merge shard", "plot in -x n -y p", "draw circle -n 5"] {
        scratch.fails(&format!("josephus {command} -o t.svg"), 2, "t.svg is read-only");
    }
    scratch.fails("josephus survivor -n 6 -o t.svg --resume", 0, "already complete");
    assert_eq!(scratch.ok("echo t*; cat t.svg"), format!("t.svg t.svg.manifest.json\n{TABLE}"));
}

#[test]
fn a_redirected_stream_keeps_its_order() {
    let scratch = Scratch::new();
    scratch.ok("ln -s /dev/stdout link");
    for (name, number) in [("/dev/stdout", 1), ("link", 1), ("/dev/stderr", 2), ("/dev/fd/5", 5)] {
        let table = format!("josephus survivor -n 6 -o {name}");
        scratch.ok(&format!("{{ echo a >&{number}; {table}; echo z >&{number}; }} {number}>mix"));
        assert_eq!(scratch.read("mix"), format!("a\n{TABLE}z\n"), "{name}");
    }
}

#[test]
fn a_link_to_a_file_not_yet_made_stays_a_link() {
    let scratch = Scratch::new();
    scratch.ok("mkdir d; ln -s real d/link; josephus survivor -n 6 -o d/link");
    assert!(scratch.path("d/link").is_symlink());
    assert_eq!(scratch.read("d/real"), TABLE);
}

#[test]
fn a_dry_run_warns_of_an_output_that_cannot_be_written() {
    let scratch = Scratch::new();
    scratch.ok("touch kept; chmod a-w kept");
    for (name, words) in
        [("missing/t", "make its folder"), (".", "not a file"), ("kept", "read-only")]
    {
        scratch.fails(&format!("josephus survivor -n 6 --dry-run -o {name}"), 0, words);
    }
    assert_eq!(scratch.run("josephus survivor -n 6 --dry-run -o t").stderr, "");
    assert_eq!(scratch.ok("ls -A"), "kept\n");
}
