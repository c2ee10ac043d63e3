//! The index of a b-file.

use crate::common::{Scratch, table};

#[test]
fn a_bfile_is_indexed_by_n_only_where_each_n_has_one_row() {
    assert_eq!(table("survivor -n 5..6 --format bfile"), "5 3\n6 5\n");
    assert_eq!(table("survivor -n 5,7 --format bfile"), "1 3\n2 7\n");
    assert_eq!(table("survivor -n 5..7 --where 'n!=6' --format bfile"), "1 3\n2 7\n");
    let late_gap = "least-step -n 3..1e5 --seat 'min(1,abs(n-77777))' --format bfile --limit 1";
    assert_eq!(table(late_gap), "1 5\n");
    assert_eq!(table("survivor -n 5..6 --format bfile --offset -1"), "-1 3\n0 5\n");
    assert_eq!(
        table("survivor -n 2^64..2^64+1 --format bfile").lines().last(),
        Some("18446744073709551617 3")
    );
    let cut = Scratch::new().run("josephus least-step -n 6..8 -p 1..5 --format bfile");
    assert_eq!((cut.code, cut.stdout.as_str()), (3, "6 3\n"));
    assert!(cut.stderr.contains("index 7, where no step was found"));
    let open = "josephus gergonne --piles 3 --cards 21 --format bfile";
    Scratch::new().fails(open, 3, "--where '!isempty(position)'");
    assert!(
        Scratch::new()
            .ok(&format!("{open} --where '!isempty(position)'"))
            .starts_with("1 1\n2 8\n")
    );
}

/// The exit code and the lines of a job's b-file, which its shards must give too.
#[track_caller]
fn assert_b_file(job: &str, code: i32, lines: &str) {
    let job = format!("josephus {job} --format bfile");
    let shards = format!("for i in 1 2 3; do {job} --shard $i/3 -o s$i; done; josephus merge s?");
    for script in [format!("{job} --double-check"), job, shards] {
        let finished = Scratch::new().run(&script);
        let found = finished.stdout.trim_end().replace('\n', "|");
        assert_eq!((finished.code, found.as_str()), (code, lines), "{script}: {}", finished.stderr);
        assert!(code == 0 || finished.stderr.contains("--offset"), "{script}: {}", finished.stderr);
    }
}

#[test]
fn the_first_row_of_each_key_ends_at_a_gap() {
    assert_b_file("steps -n 1..12 -p 1..n --first 1", 3, "1 1|2 2");
    assert_b_file("steps -n 4..6 -p 1..n --first 1", 0, "4 2|5 4|6 3");
    assert_b_file("steps -n 4..9 -p 1..n --first 1 --add 'x=2*n'", 3, "4 8|5 10|6 12");
    assert_b_file("steps -n 5..9:2 -p 1..n --first 1", 3, "1 4");
    assert_b_file("steps -n 5 --seat all -p 1..4 --first 1", 3, "1 4");
    assert_b_file("steps -n 2..9 -p 1..n --first 1 --rule p+turn", 3, "2 1|3 1");
    assert_b_file("steps -n 4..9 -p 1..n --first 1 --keep 1", 3, "4 2|5 4|6 3");
    assert_b_file("sizes -p 2..6 -n 2..3 --first 1", 3, "2 2");
    assert_b_file("sizes -p 2..4 -n 2..99 --first 1", 0, "2 2|3 4|4 2");
}

#[test]
fn a_list_has_no_gaps() {
    let job = "steps -n 2..5 -p 1..n --first 1";
    assert_b_file(&format!("{job} --offset 0"), 0, "0 2|1 2|2 4");
    assert_b_file(&format!("{job} --columns n"), 0, "1 2|2 4|3 5");
    assert_b_file(&format!("{job} --where 'p<n'"), 0, "1 2|2 4");
    assert_b_file("survivor -n 1..7 --group-by survivor --columns survivor", 0, "1 1|2 3|3 5|4 7");
    assert_b_file("survivor -n 1..7 --group-by survivor --having 'count<3'", 0, "1 2|2 1|3 1");
}

#[test]
fn a_summary_is_indexed_by_its_only_key() {
    let counts = "1 1|2 1|3 0|4 2|5 1|6 2|7 0";
    assert_b_file("steps -n 1..7 -p 1..n --group-by n", 0, counts);
    assert_b_file("steps -n 3..7:2 -p 1..n --group-by n", 0, "1 0|2 1|3 0");
    assert_b_file("survivor -n 1..7 --add 'k=n//3-1' --group-by k", 0, "-1 2|0 3|1 2");
    assert_b_file("survivor -n 4..8:2 --add k=n/2 --group-by k", 0, "2 1|3 1|4 1");
    assert_b_file("survivor -n 4..8 --add k=n/2 --group-by k", 3, "2 1");
    assert_b_file("survivor -n 1..7 --group-by survivor", 3, "1 3");
    assert_b_file("least-step -n 1..9 -p 1..5 --group-by p", 3, "1 1|2 3|3 2|4 1|5 1");
    assert_b_file("sizes -p 2,3 -n 1..9 --group-by n", 3, "1 2|2 1");
}

#[test]
fn every_size_has_a_say_in_the_index() {
    let first = |job: &str| table(&format!("{job} --format bfile --limit 1"));
    assert_eq!(first("eliminate -n 5..20000 --seat 'n-isqrt(n)' --columns turn"), "5 5\n");
    assert_eq!(first("least-step -n 4.. --keep 1..n/2"), "4 7\n");
    assert_eq!(first("least-step -n 4.. --keep 2..n:2"), "4 5\n");
    assert_eq!(first("least-step -n 4..9000 --keep 'min(1,abs(n-8000))'"), "1 2\n");
    assert_eq!(first("least-step -n 4..99 --start 'n-isqrt(n)-1'"), "4 2\n");
    let unknown = "josephus eliminate -n 5.. --seat 'n-isqrt(n)' --format bfile --limit 1";
    Scratch::new().fails(unknown, 2, "--offset");
    assert_eq!(Scratch::new().ok(&format!("{unknown} --offset 5")), "5 3\n");
}

#[test]
fn verify_refuses_terms_under_wrong_indices() {
    let scratch = Scratch::new();
    let job = "steps -n 1..12 -p 1..n";
    for (asked, slipped) in [("--group-by n", "--having 'count>0'"), ("--first 1", "--offset 1")] {
        scratch.ok(&format!("josephus {job} {asked} {slipped} --format bfile > b"));
        let verify = format!("josephus verify b --job '{job} {asked} --format bfile'");
        scratch.fails(&verify, 1, "line 3");
    }
}
