//! `josephus::tables`, as a Rust program uses it.

use std::sync::{Arc, Mutex};

use josephus::shuffle::Kind;
use josephus::tables::*;
use josephus::{BigUint, ErrorKind, Result};
use proptest::prelude::*;

use crate::common::{Scratch, seeded, table};

fn job(words: &str) -> Table {
    Table::from_words(&shlex::split(words).unwrap()).unwrap()
}

fn text(table: &Table, settings: &Settings) -> (String, Result<u64>) {
    let mut text = Vec::new();
    let outcome = table.write_to(&mut text, settings);
    (String::from_utf8(text).unwrap(), outcome.map(|outcome| outcome.rows()))
}

/// The batches, written out as `--format tsv` would.
fn batches_as_text(table: &Table, settings: &Settings) -> (String, Result<u64>) {
    let mut batches = table.batches(settings).unwrap();
    let names: Vec<_> = batches.headings().iter().map(Heading::name).collect();
    let mut text = names.join("\t") + "\n";
    for batch in &mut batches {
        let batch = match batch {
            Ok(batch) => batch,
            Err(error) => return (text, Err(error)),
        };
        assert!(!batch.is_empty());
        for row in batch.rows() {
            text += &(Vec::from_iter(row.iter().map(Value::to_string)).join("\t") + "\n");
        }
    }
    (text, Ok(batches.outcome().unwrap().rows()))
}

#[test]
fn typed_specs_are_the_jobs_of_the_command_line() {
    let huge = BigUint::from(10u8).pow(30);
    for (spec, words) in [
        (Table::new(Survivor::new(1..=9).p([5, 3]).start(2)), "survivor -n=1..9 -p=3,5 --start=2"),
        (Table::new(Survivor::new(&huge).p(2)), &format!("survivor -n={huge}")),
        (Table::new(Steps::new(5).first("1e1")), "steps -n=5 --first=10"),
        (Table::new(LeastStep::new(4..9).keep("1 .. n/2")), "least-step -n=4..8 --keep=1..n/2"),
        (
            Table::new(Check::always_possible(7).seat("all")),
            "check always-possible -n=7 --seat=1..n",
        ),
        (
            Table::new(Eliminate::new(7).pattern("DU").by_seat(true)),
            "eliminate -n=7 --pattern=DU --by-seat",
        ),
        (
            Table::new(Shuffle::new(8).kind([Kind::Monge, Kind::Milk]).times(-1)),
            "shuffle -n=8 --kind=monge,milk --times=-1",
        ),
        (
            Table::new(Gergonne::new(3).ranks([3, 1, 2]).ranks(1..=3)),
            "gergonne --ranks=3,1,2 --ranks=1..3",
        ),
        (Table::new(Certificate::new(5)).format(Format::List), "certificate -n=5 --format=list"),
        (
            Table::new(Impossible::new(9).count(false)).filter("n > 1"),
            "impossible -n=9 '--where=n>1'",
        ),
    ] {
        assert_eq!(spec.words(), shlex::split(words).unwrap());
        assert_eq!(job(words).words(), spec.words());
        assert_eq!(text(&spec, &Settings::new()).0, table(&format!("{spec} -q")));
    }
}

#[test]
fn a_spec_that_is_malformed_names_the_cause() {
    let error = |table: Table| table.estimate(&Settings::new()).unwrap_err().to_string();
    assert!(error(Table::new(Survivor::default())).contains("-n is missing"));
    assert!(error(Table::new(Survivor::new(-1))).contains("negative"));
    assert!(
        error(Table::new(Survivor::new(5).p(3).counts(1..))).contains("cannot be used with -p")
    );
    assert!(error(Table::new(Shuffle::new(5).kind("riffle"))).contains("no shuffle is called"));
    assert!(error(Table::new(Survivor::new(5)).shard((3, 2))).contains("from 1 to N"));
    for (words, cause) in [
        (&[][..], "no table"),
        (&["survivor", "-n"], "needs a value"),
        (&["survivor", "-n=5", "-n=6"], "twice"),
        (&["survivor", "-n=5", "--seat=1"], "not a flag"),
        (&["survivor", "-n=5", "--no-header=yes"], "no value"),
        (&["check", "-n=5"], "CONJECTURE is missing"),
    ] {
        let error = Table::from_words(words).unwrap_err();
        assert!(
            error.kind() == ErrorKind::BadInput && error.to_string().contains(cause),
            "{error}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn batches_hold_the_rows_of_the_text(
        (question, key) in prop::sample::select(vec![
            ("survivor -n 1..300 -p 1..90", "survivor"),
            ("survivor -n 2^64-9..2^64+9 -p 2..5", "survivor"),
            ("least-step -n 1..200 -p 1..150", "p"),
            ("check always-possible -n 1..9 -p 1..5", "p"),
            ("eliminate -n 1..40,5000 -p 3", "seat"),
            ("shuffle -n 1..60 --columns n,sign,pile,cycle_list", "sign"),
            ("impossible -n 1..10", "n"),
        ]),
        filter in prop::sample::select(vec!["", "--where n%3!=0", "--where 9/(n-8)<99"]),
        assertion in prop::sample::select(vec!["", "--assert n!=31", "--assert n<7"]),
        has_records in any::<bool>(),
        limit in prop::option::of(prop_oneof![1..12u64, 1..30_000u64]),
        is_double_checked in any::<bool>(),
        threads in 1..4,
    ) {
        let mut table = job(&format!("{question} {filter} {assertion}")).double_check(is_double_checked);
        if has_records {
            table = table.records(key);
        }
        if let Some(limit) = limit {
            table = table.limit(limit);
        }
        let settings = Settings::new().threads(threads);
        let as_text = text(&table.clone().format(Format::Tsv), &settings);
        prop_assert!(batches_as_text(&table, &settings) == as_text, "{table}");
    }
}

#[test]
fn a_reader_can_leave_a_table_with_no_end() {
    let mut batches = Table::new(Survivor::new(1..).p(3)).batches(&Settings::new()).unwrap();
    let first = batches.next().unwrap().unwrap();
    assert_eq!(first.columns()[2].as_words().unwrap()[..6], [1, 2, 2, 1, 4, 1]);
    assert!(batches.outcome().is_none());
}

#[test]
fn a_cancelled_run_ends_and_leaves_another_alone() {
    let cancel = Cancel::new();
    let endless = Table::new(LeastStep::new(1..));
    let mut cancelled = endless.batches(&Settings::new().cancel(&cancel)).unwrap();
    let other = endless.clone().limit(3000).batches(&Settings::new()).unwrap();
    assert!(cancelled.next().unwrap().is_ok());
    cancel.cancel();
    assert_eq!(cancelled.next().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(cancelled.next().is_none());
    let other: Vec<_> = other.rows().map(Result::unwrap).collect();
    assert_eq!((other.len(), &other[132][2]), (3000, &Value::Word(513)));
    assert_eq!(text(&endless.limit(2), &Settings::new()).0, "n,seat,p\n1,1,1\n2,1,2\n");
}

#[test]
fn the_command_line_finishes_a_file_that_a_cancelled_program_began() {
    let (scratch, cancel) = (Scratch::new(), Cancel::new());
    let table = Table::new(Survivor::new(1..=3000).p(1..=300));
    let settings = Settings::new().threads(1).cancel(&cancel).on_progress(move |_| cancel.cancel());
    let error = table.write(scratch.path("t.csv"), &settings).unwrap_err();
    assert!(error.kind() == ErrorKind::Cancelled && !scratch.path("t.csv").exists(), "{error}");
    scratch.fails(&format!("josephus {table} -o t.csv --resume"), 0, "resumed at");
    assert!(scratch.read("t.csv") == text(&table, &Settings::new()).0);

    let notes = Arc::new(Mutex::new(Vec::new()));
    let heard = notes.clone();
    let settings =
        Settings::new().resume().on_note(move |note| heard.lock().unwrap().push(note.to_string()));
    assert_eq!(table.write(scratch.path("t.csv"), &settings).unwrap().rows(), 900_000);
    assert!(notes.lock().unwrap()[0].ends_with("is already complete"));
}

#[test]
fn shards_merge_to_the_table_and_its_verdict() {
    let (scratch, settings) = (Scratch::new(), Settings::new());
    let table = Table::new(Check::always_possible(1..=40).seat("all"));
    let shards = ["a", "b", "c"].map(|name| scratch.path(name));
    for (number, path) in (1..).zip(&shards) {
        table.clone().shard((number, 3)).write(path, &settings).unwrap();
    }
    let outcome = merge(&shards, scratch.path("all"), &settings).unwrap();
    assert!(outcome.rows() == 820 && outcome.verdict().unwrap().contains("holds"));
    assert_eq!(scratch.read("all"), text(&table, &settings).0);
    assert!(table.shard((1, 3)).batches(&settings).is_err());
}

#[test]
fn progress_ends_with_the_whole_table() {
    let reports = Arc::new(Mutex::new(Vec::new()));
    let heard = reports.clone();
    let settings = Settings::new().on_progress(move |status| heard.lock().unwrap().push(*status));
    let table = Table::new(Survivor::new(1..=100).p(1..=7));
    assert_eq!(table.estimate(&settings).unwrap().rows, Some(700.0));
    assert_eq!(table.batches(&settings).unwrap().rows().count(), 700);
    let reports = reports.lock().unwrap();
    let ends = [reports[0], reports[reports.len() - 1]];
    let ends = ends.map(|status| (status.fraction(), status.rows(), status.is_finished()));
    assert_eq!(ends, [(Some(0.0), 0, false), (Some(1.0), 700, true)]);
}
