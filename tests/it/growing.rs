//! `growing`, with the engine: long waits, bounds, files of keys and the tools.

use crate::common::{Scratch, merges, table};
use crate::driver::running::Running;

const GUY: &str = "josephus growing --kind guy";

/// Its wait is 14568535208344 stages, which no test sees out.
const SLOW_CARD: u64 = 17083;

#[test]
fn shards_merge() {
    merges("growing --kind guy --card 1..300 --within 1e5", 4);
    merges(
        "growing --kind guy --card 1..300 --within 1e5 --where '!isundecided(stage)' --records stage",
        3,
    );
    merges("growing --kind kimberling:liro --stage 1..2000", 3);
    merges("growing --kind kimberling --card 1..2 --stage 1..40", 3);
    let scratch = Scratch::new();
    scratch.ok("(echo card; seq 200 -3 1) > cards.csv");
    scratch.merges("growing --kind guy --input cards.csv --within 1e4", 3);
}

/// Kills `job` after some checkpoints, and gives the stage of the slow card from which it resumed.
fn stage_on_resuming(scratch: &Scratch, job: &str) -> Option<u64> {
    let flags = "-o t.csv --resume --threads 1 --checkpoint-every 0.01";
    let mut run = Running::start(scratch, &format!("growing --kind guy {job} {flags}"));
    run.await_checkpoints(scratch, 6);
    let messages = run.kill().stderr;
    let note = messages.lines().find(|line| line.contains("resumed at"))?;
    note.split_once(&format!("card {SLOW_CARD} at stage "))?.1.parse().ok()
}

#[test]
fn a_killed_run_goes_on_within_a_wait() {
    let card = format!("--card {SLOW_CARD}");
    let (summed, checked) = (format!("{card} --summary count"), format!("{card} --double-check"));
    for job in [&card, &summed, &checked, "--input one.csv", "--input several.csv"] {
        let scratch = Scratch::new();
        scratch.write("one.csv", format!("card\n{SLOW_CARD}\n"));
        scratch.write("several.csv", format!("card\n9\n{SLOW_CARD}\n5\n"));
        let mut stages = Vec::new();
        for _ in 0..100 {
            stages.extend(stage_on_resuming(&scratch, job));
            stages.dedup();
            if stages.len() == 4 {
                break;
            }
        }
        assert!(stages.len() == 4 && stages.is_sorted(), "{job}: {stages:?}");
    }
}

#[test]
fn a_wait_that_is_killed_again_and_again_ends_at_the_same_stage() {
    let (scratch, job) = (Scratch::new(), "growing --kind guy --card 54 --algorithm stepwise");
    let mut lives = 0;
    while !scratch.path("t.csv").exists() {
        let mut run =
            Running::start(&scratch, &format!("{job} -o t.csv --resume --checkpoint-every 0.001"));
        run.await_checkpoints(&scratch, 3 + lives);
        run.kill();
        lives += 1;
    }
    assert!(lives > 1);
    assert_eq!(scratch.read("t.csv"), table("growing --kind guy --card 54"));
}

#[test]
fn other_cards_go_on_while_one_is_slow() {
    let scratch = Scratch::new();
    let cards = format!("--card {SLOW_CARD}..{} --within 1e15", SLOW_CARD + 3000);
    let flags = "-o t.csv --threads 1 --checkpoint-every 0.01";
    let mut run = Running::start(&scratch, &format!("growing --kind guy {cards} {flags}"));
    // The checkpoint holds each card that has been started, as the first has no row yet.
    let last = [&[0x19][..], &(SLOW_CARD as u16 + 3000).to_be_bytes()].concat();
    let has_last = || {
        let checkpoint = std::fs::read(scratch.path("t.csv.checkpoint")).unwrap_or_default();
        checkpoint.windows(4).any(|bytes| bytes[0] == 0x86 && bytes[1..] == last)
    };
    let has_got_there = (0..1000).any(|_| {
        run.await_checkpoints(&scratch, 1);
        has_last()
    });
    let stopped = run.signal("INT").stderr;
    assert!(has_got_there);
    assert!(stopped.contains(&format!("card {SLOW_CARD} at stage ")), "{stopped}");
    assert_eq!(scratch.read("t.csv.partial"), "card,stage\n");
}

#[test]
fn progress_names_the_card() {
    let script = format!(
        "{GUY} --card {SLOW_CARD} --progress 2> log & \
         for i in $(seq 600); do grep -q 'at stage' log && break; sleep 0.1; done; kill $!; cat log"
    );
    assert!(Scratch::new().ok(&script).contains(&format!("0 rows, card {SLOW_CARD} at stage ")));
}

#[test]
fn a_plan_says_when_it_is_a_median() {
    let scratch = Scratch::new();
    scratch.write("cards.csv", "card\n5\n9\n");
    let is_median = |flags| scratch.ok(&format!("{GUY} {flags} --dry-run")).contains("a median");
    for flags in ["--card 1..99", "--card 9 --double-check", "--input cards.csv"] {
        assert!(is_median(flags), "{flags}");
    }
    assert!(!is_median("--stage 1..99") && !is_median("--card 1 --stage 1..99"));
}

#[test]
fn a_card_past_the_bound_is_undecided() {
    let (scratch, job) = (Scratch::new(), format!("{GUY} --card 5..8 --within 50 --no-header"));
    let rows = |flags: &str| scratch.ok(&format!("{job} {flags}"));
    assert_eq!(rows(""), "5,5\n6,4\n7,\n8,37\n");
    assert_eq!(rows("--where 'isundecided(stage)'"), "7,\n");
    assert_eq!(rows("--where '!isundecided(stage)' --records stage"), "5,5\n8,37\n");
    for flags in ["--where 'stage>9'", "--records stage", "--assert 'stage<99'"] {
        scratch.fails(&format!("{job} {flags}"), 3, "undecided");
    }
    scratch.fails(&format!("{job} --format bfile"), 3, "before index 7");
    assert_eq!(scratch.ok(&format!("{GUY} --card 8 --within 37 --no-header")), "8,37\n");
    assert_eq!(scratch.ok(&format!("{GUY} --card 8 --within 36 --no-header")), "8,\n");
}

/// Card 13 waits 349 stages, so no later card within 300 sets a record.
#[test]
fn records_end_at_an_undecided_card_and_are_kept() {
    let scratch = Scratch::new();
    let job = format!("{GUY} --card 1..100 --within 300 --records stage");
    let shards = format!("for i in 1 2; do {job} --shard $i/2 -o s$i; done; josephus merge s?");
    for (script, file) in
        [(job.clone(), "a"), (format!("{job} --double-check"), "b"), (shards, "c")]
    {
        let stopped = scratch.run(&format!("{script} -o {file}"));
        assert_eq!(stopped.code, 3, "{stopped:?}");
        assert!(stopped.stderr.contains("card=13") && !stopped.stderr.contains("--where"));
        assert_eq!(scratch.ok(&format!("cat {file}")), "card,stage\n1,3\n4,8\n7,78\n");
    }
    assert!(scratch.ok("josephus verify s1").contains("agree"));
}

#[test]
fn a_file_does_not_show_what_was_undecided() {
    let scratch = Scratch::new();
    scratch.ok(&format!("{GUY} --card 5..8 --within 50 -o waits.csv"));
    let again = format!("{GUY} --input waits.csv --map old=stage --no-header --where");
    assert_eq!(scratch.ok(&format!("{again} 'isempty(old)'")), "7,78\n");
    assert_eq!(scratch.ok(&format!("{again} 'isempty(old) && !isundecided(stage)'")), "7,78\n");
    for condition in ["isundecided(old)", "card > 0 && !isundecided(old+1)"] {
        scratch.fails(&format!("{again} '{condition}'"), 2, "write isempty");
    }
}

#[test]
fn a_b_file_is_numbered_by_the_range() {
    let b_file = |flags: &str| table(&format!("growing --kind guy {flags} --format bfile"));
    assert_eq!(b_file("--card 5..6"), "5 5\n6 4\n");
    assert_eq!(b_file("--stage 3..4"), "3 1\n4 6\n");
    assert_eq!(b_file("--card 1 --stage 9..10"), "9 4\n10 8\n");
    assert_eq!(b_file("--card 5,8"), "1 5\n2 37\n");
}

#[test]
fn a_file_gives_cards_or_stages_or_both() {
    let scratch = Scratch::new();
    let rows = |file: &str, flags: &str| {
        scratch.write("in.csv", file);
        let piped = scratch.ok(&format!("cat in.csv | {GUY} --input - {flags}"));
        assert_eq!(piped, scratch.ok(&format!("{GUY} --input in.csv {flags}")));
        piped
    };
    assert_eq!(rows("Card\n8\n5\n8\n", ""), "card,stage\n8,37\n5,5\n8,37\n");
    assert_eq!(rows("t\n4\n1\n", "--map stage=t"), "stage,card\n4,6\n1,2\n");
    assert_eq!(rows("card,stage\n8,1\n7,\n", "--within 50"), "card,stage\n8,37\n7,\n");
    assert_eq!(rows("stage,card\n1,8\n", "--within 50"), "card,stage\n8,37\n");
    assert_eq!(rows("card,stage\n8,1\n", ""), "card,stage\n8,37\n");
    assert_eq!(rows("stage,card\n4,1\n", ""), "stage,card\n4,6\n");
    let given = "--map given=stage --where 'stage!=given'";
    assert_eq!(rows("card,stage\n8,37\n5,6\n", given), "card,stage\n5,5\n");

    let positions = "card,stage,position\n1,11,16\n1,9,4\n";
    assert_eq!(rows(positions, ""), positions);
    assert_eq!(rows(positions, "--where 'position>0'"), positions);
    assert_eq!(rows("card,stage\n1,11\n1,9\n", "--columns card,stage,position"), positions);
    assert_eq!(rows("stage\n11\n9\n", "--card 1"), positions);
    assert_eq!(rows("card\n1\n", "--stage 9,11"), "card,stage,position\n1,9,4\n1,11,16\n");

    scratch.write("in.csv", "card,stage\n1,9\n");
    scratch.fails(&format!("{GUY} --input in.csv"), 0, "stage is taken for the answer");
}

#[test]
fn two_shuffles_are_compared_through_a_pipe() {
    let first = "growing --kind kimberling --stage 1..3000 --add other=card --columns stage,other";
    let second = "growing --kind kimberling:liri --input - --where 'card==other' --no-header";
    let cards = |kind| table(&format!("growing --kind {kind} --stage 1..3000 --no-header"));
    let (ours, theirs) = (cards("kimberling"), cards("kimberling:liri"));
    let same = ours.lines().zip(theirs.lines()).filter(|(a, b)| a == b).map(|(row, _)| row);
    let found = table(&format!("{first} | josephus {second} --columns stage,card"));
    assert!(found.lines().count() > 1 && found.lines().eq(same), "{found}");
}

#[test]
fn bad_input_is_named() {
    let scratch = Scratch::new();
    scratch.write("cards.csv", "card\n5\n0\n");
    scratch.write("large.csv", "card\n5\n10^18\n");
    scratch.write("stages.csv", "stage\n5\n");
    scratch.write("other.csv", "n\n5\n");
    for (flags, words) in [
        ("--card 1", "--kind"),
        ("--input stages.csv", "--kind is missing"),
        ("--kind faro --card 1", "--kind"),
        ("--kind kimberling:riri --card 1", "--kind"),
        ("--kind guy", "--card"),
        ("--kind guy --card 0", "--card"),
        ("--kind guy --stage 1e18", "the limit is"),
        ("--kind guy --card 1 --within 0", "--within"),
        ("--kind guy --stage 1 --within 9", "--within"),
        ("--kind guy --card 1..2 --stage 1..", "no end"),
        ("--kind guy --card 1.. --shard 1/2 -o s", "no end"),
        ("--kind guy --input cards.csv", "line 3: card must be at least 1"),
        ("--kind guy --input large.csv", "line 3: --card: the limit is"),
        ("--kind guy --input cards.csv --card 4", "both --card and a column"),
        ("--kind guy --input stages.csv --within 9", "--within"),
        ("--kind guy --input other.csv", "a column card or stage"),
    ] {
        scratch.fails(&format!("josephus growing {flags}"), 2, words);
    }
}

#[test]
fn tables_are_verified() {
    for kind in ["guy", "kimberling", "kimberling:loro"] {
        for flags in ["--card 1..40 --within 900", "--stage 1..40", "--card 21..25 --stage 11..18"]
        {
            let (scratch, job) = (Scratch::new(), format!("growing --kind {kind}"));
            scratch.ok(&format!("josephus {job} {flags} -o t.csv; cp t.csv bare.csv"));
            let report = |words: &str| scratch.ok(&format!("josephus verify {words}"));
            assert!(report("t.csv").contains("all 40 rows agree"));
            assert!(report("t.csv --sample 9").contains("9 of 40 rows recomputed"));
            assert!(report(&format!("bare.csv --job '{job} {flags}'")).contains("all 40 rows"));
            assert!(report(&format!("bare.csv --job '{job}'")).contains("of 40 rows recomputed"));
            assert!(report("bare.csv").contains(&format!("--kind {kind}")), "{job} {flags}");
        }
    }
}

#[test]
fn a_wait_is_verified_no_further_than_its_row_says() {
    let scratch = Scratch::new();
    let verify = |file: &str, flags: &str, code, words| {
        scratch.write("t.csv", file);
        let script = format!("josephus verify t.csv --job 'growing --kind guy {flags}' >&2");
        scratch.fails(&script, code, words);
    };
    verify(&format!("card,stage\n{SLOW_CARD},99999\n"), "", 1, "still waiting after stage 99999");
    // Card 1 is on top after stage 7, but not for the first time.
    verify("card,stage\n1,7\n", "--within 9", 1, "stage is 7, and should be 3");
    verify("card,stage\n1,7\n", "", 2, "unless the table lists the card of each stage");
    verify("stage,card\n7,1\n", "", 0, "1 of 1 rows");
    verify("card,stage\n5,5\n8,\n", "", 0, "not checked: the 1 rows with no stage");
    verify("card,stage\n5,5\n8,\n", "--within 36", 0, "2 of 2 rows");
    verify("card,stage\n5,5\n8,\n", "--within 37", 1, "stage is empty, and should be 37");
    verify("card,stage,position\n1,9,5\n", "", 1, "position is 5, and should be 4");
}

#[test]
fn the_other_tools_take_the_table() {
    let scratch = Scratch::new();
    let times =
        scratch.ok("josephus bench --repeats 1 growing --kind guy --card 1..50 --within 999");
    assert!(times.contains("naive") && times.contains("stepwise"), "{times}");
    let guess = "josephus guess growing --kind guy --card 900 --stage 5..400 --add 'a=3*stage+1'";
    let guessed = scratch.run(guess);
    assert!(guessed.stdout.contains("3*n+1") && guessed.stderr.contains("stage n"), "{guessed:?}");
}

#[test]
fn an_expelled_card_is_not_followed_in_guys_shuffle() {
    let script =
        "josephus growing --kind kimberling --card 1..5 --stage 1e17 > t; josephus verify t";
    assert!(Scratch::new().ok(script).contains("5 of 5 rows"));
}
