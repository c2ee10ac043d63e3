//! `josephus survivor`, as a user runs it.

use crate::common::{Scratch, published, table};
use josephus::circle::{Counts, Rule};
use josephus::survivor::{survivor, turn_of_seat};

fn last_column(arguments: &str) -> Vec<u64> {
    let list = table(&format!("survivor {arguments} --format list"));
    list.trim().split(", ").map(|term| term.parse().unwrap()).collect()
}

#[test]
fn tables_match_the_published_terms() {
    assert_eq!(last_column("-n 1.. --limit 50"), published("A006257")[1..51]);
    for (id, counting) in [
        ("A054995", "-p 3"),
        ("A088333", "-p 4"),
        ("A181281", "-p 5"),
        ("A360268", "-p 6"),
        ("A007495", "-p n"),
        ("A032434", "-p 1..n"),
        ("A291317", "--counts 2.."),
    ] {
        let terms = published(id);
        for algorithm in ["auto", "naive", "recurrence", "jump"] {
            let arguments =
                format!("-n 1.. {counting} --limit {} --algorithm {algorithm}", terms.len());
            assert_eq!(last_column(&arguments), terms, "{id} by {algorithm}");
        }
    }
}

#[test]
fn the_library_matches_the_published_terms() {
    let by_antidiagonals = (1..).flat_map(|sum| (1..=sum).map(move |p| (sum + 1 - p, p)));
    for ((n, p), term) in by_antidiagonals.zip(published("A198788")) {
        assert_eq!(survivor(n, &Rule::step(p).unwrap()), Ok(term));
    }
    for (n, term) in (1..).zip(published("A225381")) {
        assert_eq!(turn_of_seat(n, 1, &Rule::step(2).unwrap()), Ok(term));
    }
    assert_eq!(survivor(100, &Rule::counts(Counts::growing(1, 1).unwrap())), Ok(31));
}

#[test]
fn algorithms_agree_on_numbers_past_a_word() {
    for (job, algorithms) in [
        ("-n 10^300,2^64-1,2^64", &["jump", "ceiling", "binary"][..]),
        ("-n 10^300..10^300+9 -p 1..7", &["jump", "ceiling", "auto --double-check"]),
        ("-n 10^30 -p 3 --first-out 10^29", &["jump", "ceiling"]),
    ] {
        let expected = table(&format!("survivor {job}"));
        for algorithm in algorithms {
            assert_eq!(table(&format!("survivor {job} --algorithm {algorithm}")), expected);
        }
    }
}

#[test]
fn open_ranges_stream() {
    assert_eq!(table("survivor -n 5 -p 1.. --no-header | head -2"), "5,1,5\n5,2,3\n");
    assert_eq!(
        table("survivor -n 2^64-1.. --no-header --columns survivor | head -2"),
        "18446744073709551615\n1\n"
    );
}

#[test]
fn what_cannot_be_done_is_refused_with_its_cause() {
    let scratch = Scratch::new();
    for (arguments, code, words) in [
        ("-n 1e20 -p 1e20", 3, "years"),
        ("-n 10^100 -p 10^30", 3, "years"),
        ("-n 10^100 --counts 5,1..", 3, "years"),
        ("-n 1e18 --algorithm recurrence", 3, "years"),
        ("-n 1e13 --algorithm naive", 3, "memory"),
        ("-n 9 -p 3 --algorithm binary", 2, "-p 2"),
        ("-n 9 --counts 1,2 --algorithm ceiling", 2, "one step"),
        ("-n 1..9 -p 1..", 2, "second n"),
        ("-n 1..3 -p n-7", 2, "no step"),
    ] {
        scratch.fails(&format!("josephus survivor {arguments}"), code, words);
    }
}

#[test]
fn the_rows_before_an_endless_one_are_written() {
    let finished =
        Scratch::new().run("josephus survivor -n 1,2,1e20 -p 1e20 --no-header --columns n");
    assert_eq!((finished.code, finished.stdout.as_str()), (3, "1\n2\n"));
    assert!(finished.stderr.contains("years"), "{}", finished.stderr);
}
