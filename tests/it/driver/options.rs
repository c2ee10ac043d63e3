//! Formats and row options.

use crate::common::{Scratch, table};

#[test]
fn each_format_has_its_bytes() {
    let formats = [
        ("csv", "n,seat,p\n6,1,3\n7,1,\n8,1,2\n"),
        ("tsv", "n\tseat\tp\n6\t1\t3\n7\t1\t\n8\t1\t2\n"),
        ("table", "n  seat  p\n6     1  3\n7     1\n8     1  2\n"),
        ("list", "3, , 2\n"),
        ("csv --columns p", "p\n3\n\"\"\n2\n"),
        ("jsonl --columns p,n", "{\"p\":3,\"n\":6}\n{\"p\":null,\"n\":7}\n{\"p\":2,\"n\":8}\n"),
    ];
    for (format, bytes) in formats {
        assert_eq!(table(&format!("least-step -n 6..8 -p 1..5 --format {format}")), bytes);
    }
    assert_eq!(
        table("shuffle -n 3 --format jsonl --columns pile,sign,cycle_list"),
        "{\"pile\":[3,1,2],\"sign\":1,\"cycle_list\":\"(1 3 2)\"}\n"
    );
}

#[test]
fn a_finite_table_is_aligned_as_a_whole_and_an_endless_one_streams() {
    let whole = table("survivor -n 1..20000 --format table --columns survivor,n");
    assert_eq!(whole.lines().count(), 20_001);
    assert!(whole.lines().all(|line| line.len() == "survivor  20000".len()));
    assert_eq!(
        table("survivor -n 1.. --format table | head -2"),
        " n  p  survivor\n 1  2         1\n"
    );
}

#[test]
fn the_row_options_apply_in_their_order() {
    let scratch = Scratch::new();
    let outcome = |options: &str| {
        let finished =
            scratch.run(&format!("josephus survivor -n 1..16 --columns n --format list {options}"));
        (finished.code, finished.stdout.trim().to_owned())
    };
    assert_eq!(outcome("--records survivor --limit 4"), (0, "1, 3, 6, 7".into()));
    assert_eq!(outcome("--where 'n%2==0' --records survivor"), (0, "2, 6, 12, 14".into()));
    assert_eq!(outcome("--records survivor --assert 'n!=9'"), (1, "1, 3, 6, 7, 9".into()));
    assert_eq!(outcome("--where 'n!=2' --assert '6//(n-2)!=2'"), (1, "1, 3, 4, 5".into()));
    assert_eq!(outcome("--assert 'n<4' --limit 3"), (0, "1, 2, 3".into()));
    assert_eq!(outcome("--assert 'n<4' --limit 4"), (1, "1, 2, 3, 4".into()));
    assert_eq!(outcome("--where '9/(4-n)>0' --limit 3"), (0, "1, 2, 3".into()));
    assert_eq!(outcome("--where '9/(4-n)>0'"), (2, "1, 2, 3".into()));
    assert_eq!(outcome("--where '9/(4-n)>0' --assert 'n<2'"), (1, "1, 2".into()));
    assert_eq!(
        table("shuffle -n 2..9 --kind elimination --records sign --columns n,sign"),
        "n,sign\n2,-1\n4,1\n"
    );
}

#[test]
fn the_first_failing_row_is_the_same_on_any_threads() {
    let scratch = Scratch::new();
    for threads in [1, 2, 7] {
        let job = format!("josephus survivor -n 1.. -p 1..900 --threads {threads}");
        let finished =
            scratch.run(&format!("{job} --assert 'n<700 || p%450!=0' | tail -1 | cut -d, -f1,2"));
        assert_eq!((finished.code, finished.stdout.as_str()), (1, "700,450\n"));
    }
}

#[test]
fn a_double_check_changes_nothing() {
    let scratch = Scratch::new();
    let jobs = [
        "survivor -n 1..400 -p 1..400 --records survivor",
        "survivor -n 1.. -p 1..300 --assert 'n*p<70000'",
        "survivor -n 1..9 --where '9/(4-n)>0'",
        "survivor -n 10^300 -p 3",
        "survivor -n 1..99 --algorithm recurrence",
        "steps -n 5 --limit 500",
        "least-step -n 1..900 --format bfile",
        "least-step -n 2..20:2 --keep 1..n/2",
        "check always-possible -n 1..30 --seat all -p 1..60",
        "eliminate -n 1..60 -p 1..9 --by-seat",
        "shuffle -n 1..300 --kind elimination -p 3 --where 'cycles==1'",
        "gergonne --piles 3",
        "certificate -n 1..30 --seat all",
        "impossible -n 1..12",
    ];
    for job in jobs {
        let [once, twice] =
            ["", "--double-check"].map(|flag| scratch.run(&format!("josephus {job} {flag}")));
        assert_eq!(once.code, twice.code, "{job}: {}", twice.stderr);
        assert!(once.stdout == twice.stdout && !once.stdout.is_empty(), "{job}");
    }
}

#[test]
fn a_closed_pipe_is_silent() {
    // This job has no end, and never writes again after its first rows.
    let silent = "survivor -n 1.. --where 'n<3'";
    for job in ["steps -n 5", "survivor -n 1..1e9 --format jsonl", "man", "completions zsh", silent]
    {
        let finished = Scratch::new().run(&format!("josephus {job} | head -1"));
        assert_eq!((finished.code, finished.stderr.as_str()), (0, ""), "{job}");
    }
}

#[test]
fn progress_and_plans_are_given_on_request() {
    let scratch = Scratch::new();
    scratch.fails("josephus survivor -n 1..9 --progress", 0, "100%, 9 rows");
    assert_eq!(scratch.run("josephus check always-possible -n 5 --quiet").stderr, "");
    let plan = scratch.ok("josephus least-step -n 1..1e7 -o t.csv --dry-run");
    assert!(
        plan.contains("josephus least-step -n 1..10000000") && plan.contains("on one core"),
        "{plan}"
    );
    assert_eq!(scratch.ok("ls -A"), "");
}

#[test]
fn bad_options_name_the_flag() {
    let scratch = Scratch::new();
    let refusals = [
        ("--columns n,survivr", "Did you mean `survivor`"),
        ("--columns n,n", "named twice"),
        ("--columns ''", "--columns"),
        ("--records q", "--records"),
        ("--limit 0", "--limit"),
        ("--limit -3", "--limit"),
        ("--threads 0", "--threads"),
        ("--threads 1e9", "--threads"),
        ("--offset 1", "--format bfile"),
        ("--format xml", "jsonl"),
        ("--simd sse9", "avx2"),
        ("--algorithm jmp", "Did you mean `jump`"),
        ("--resume", "--output"),
        ("--checkpoint-every 5", "--output"),
        ("--resume -o -", "no checkpoint"),
        ("--restart -o /dev/null", "no checkpoint"),
        ("--shard 1/2", "-o FILE"),
        ("--shard 3/2 -o t", "--shard"),
        ("--checkpoint-every nan -o t", "--checkpoint-every"),
        ("--checkpoint-every -1 -o t", "--checkpoint-every"),
    ];
    for (options, words) in refusals {
        scratch.fails(&format!("josephus survivor -n 5 {options}"), 2, words);
    }
    scratch.fails("josephus impossible -n 9 --format bfile", 2, "keep");
    scratch.fails("josephus survivor -n 5 --device gpu", 3, "no GPU kernel");
}

#[test]
fn a_performance_takes_no_option_of_tables() {
    let scratch = Scratch::new();
    for (options, flag) in
        [("-o t.csv", "--output"), ("--format csv", "--format"), ("--dry-run", "--dry-run")]
    {
        scratch.fails(&format!("josephus gergonne --play {options}"), 2, flag);
    }
    scratch.fails("josephus bench gergonne --play", 2, "--play writes no table");
}
