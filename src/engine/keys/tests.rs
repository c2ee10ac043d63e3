//! Keys that are asked together give the rows that each gives by itself.

use proptest::prelude::*;

use super::Answers;
use crate::engine::{Array, Batch, Choice, Settings, Value};
use crate::tables::testing::{assert_resumable, csv, output, try_csv};
use crate::tables::{Eliminate, LeastStep};
use crate::testing::seeded;

/// Runs `work` with the name of a file that has these lines.
fn with_file<T>(lines: impl IntoIterator<Item = String>, work: impl FnOnce(&str) -> T) -> T {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, lines.into_iter().map(|line| line + "\n").collect::<String>()).unwrap();
    work(&shlex::try_quote(file.path().to_str().unwrap()).unwrap())
}

fn joined(numbers: &[i64]) -> String {
    Vec::from_iter(numbers.iter().map(i64::to_string)).join(",")
}

/// The rows of `job` for each key in turn, by the literal simulation.
fn one_by_one(job: &str, flags: &[&str], keys: &[Vec<i64>]) -> String {
    let rows = keys.iter().map(|key| {
        let flags: String =
            flags.iter().zip(key).map(|(flag, it)| format!(" {flag}={it}")).collect();
        csv(&format!("{job}{flags} --algorithm naive --no-header --threads 1"))
    });
    rows.collect()
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn a_file_gives_the_rows_of_its_lines(
        draws in prop::collection::vec([1..14i64, 1..5i64, 0..99i64, 1..3i64], 1..40),
        threads in 1..4,
    ) {
        let cases: [(&str, &[&str]); 10] = [
            ("eliminate --columns n,p,turn,seat", &["-n", "-p", "--turn"]),
            ("eliminate --columns n,p,turn,seat", &["-n", "-p", "--last"]),
            ("eliminate -p 2..3 --seat 2..n-1", &["-n"]),
            ("survivor --columns n,p,survivor", &["-n", "-p", "--start", "--lives"]),
            ("eliminate --columns n,p,turn,seat", &["-n", "-p"]),
            ("eliminate --columns n,p,turn,seat", &["-n", "-p", "--seat"]),
            ("eliminate --last 2 --columns n,p,turn,seat", &["-n", "-p"]),
            ("shuffle --columns n,order,pile", &["-n", "-p", "--times"]),
            ("least-step", &["-n", "--seat"]),
            ("least-step -p 1..9 --columns n,seat,p", &["-n", "--first-out", "--lives"]),
        ];
        for (job, flags) in cases {
            let key = |&[n, p, any, lives]: &[i64; 4]| {
                Vec::from_iter(flags.iter().map(|flag| match *flag {
                    "-n" => n,
                    "-p" => p,
                    "--lives" => lives,
                    "--times" => any % 5 - 2,
                    _ => any % n + 1,
                }))
            };
            let keys = Vec::from_iter(draws.iter().map(key));
            let header = Vec::from_iter(flags.iter().map(|flag| crate::engine::column_of(flag))).join(",");
            let lines = [header].into_iter().chain(keys.iter().map(|key| joined(key)));
            let rows = with_file(lines, |file| csv(&format!("{job} --input {file} --no-header --threads {threads}")));
            prop_assert_eq!(rows, one_by_one(job, flags, &keys), "{}", job);
        }
    }
}

#[test]
fn a_range_gives_the_rows_of_its_numbers_and_a_column() {
    let mut keys = Vec::new();
    for (n, p) in (1..6).flat_map(|n| (2..=n + 1).map(move |p| (n, p))) {
        keys.extend((2..=n).flat_map(|start| [1, 3].map(|lives| vec![n, p, start, lives])));
    }
    let seats =
        one_by_one("survivor --columns survivor", &["-n", "-p", "--start", "--lives"], &keys);
    let rows =
        keys.iter().zip(seats.lines()).map(|(key, seat)| format!("{},{seat}\n", joined(key)));
    let expected = "n,p,start,lives,survivor\n".to_owned() + &rows.collect::<String>();
    assert_eq!(csv("survivor -n 1..5 -p 2..n+1 --start 2.. --lives 3,1"), expected);

    let piles = "times,pile\n-1,1 4 2 3\n0,1 2 3 4\n1,1 3 4 2\n";
    assert_eq!(csv("shuffle -n 4 --kind given:1,3,4,2 --times=-1..1 --columns times,pile"), piles);
    assert_eq!(csv("survivor -n 6 -p 4 --lives 2..2"), "n,p,lives,survivor\n6,4,2,3\n");
    assert_eq!(csv("survivor -n 6 -p 4 --lives 1.. --limit 3 --format list"), "5, 3, 3\n");
    // The circles below 4 have no such seat.
    assert_eq!(
        csv("least-step -n 1..4 --seat 4 --start 1..2"),
        "n,start,seat,p\n4,1,4,1\n4,2,4,6\n"
    );
}

#[test]
fn a_bad_key_is_named_after_the_rows_before_it() {
    let lines = ["n", "7", "9", "3", "8"].map(String::from);
    for job in ["least-step --seat 5", "shuffle --start 5", "survivor --start 5"] {
        let (rows, outcome) =
            with_file(lines.clone(), |file| output(&format!("{job} --input {file}")));
        assert_eq!(rows, csv(&format!("{job} -n 7,9")), "{job}");
        assert!(outcome.unwrap_err().to_string().contains("line 4"), "{job}");
    }
    let job = "shuffle --rule 6//(n-3)+7";
    let (rows, outcome) = with_file(lines, |file| output(&format!("{job} --input {file}")));
    assert_eq!(rows, csv(&format!("{job} -n 7,9")));
    assert!(outcome.unwrap_err().to_string().contains("line 4"));
    assert!(try_csv("survivor -n 1..2 --lives 1..").unwrap_err().to_string().contains("no end"));
}

#[test]
fn any_number_of_like_circles_is_counted_and_skipped_at_once() {
    let rows =
        csv("survivor -n 1.. --start 10^12..10^12+1 --limit 2 --columns n,start --no-header");
    assert_eq!(rows, "1000000000000,1000000000000\n1000000000001,1000000000000\n");
    let spec = crate::tables::Survivor::new("1..10^15").start("2..3");
    let (spec, varied) = super::ranges::without_varied(&spec).unwrap();
    let schema = spec.job().unwrap().schema().unwrap();
    let list: &dyn super::KeyList =
        &super::ranges::Ranges::new(None, &*spec, &schema, varied).unwrap();
    let len = 2 * 10u64.pow(15) - 3;
    assert_eq!(list.len(), Some(len));
    let last = list.keys(len - 2, u64::MAX).unwrap().map(|key| key.unwrap().as_flags(list.flags()));
    let expected = [2, 3].map(|start| format!("-n 1000000000000000 -p 2 --start {start}"));
    assert_eq!(Vec::from_iter(last), expected);
}

#[test]
fn a_range_hides_no_refusal() {
    let refusal = |job: &str| try_csv(job).unwrap_err().to_string();
    for (job, cause) in [
        ("check always-possible -n 1..4 --seat 9 --start 1..2", "outside every circle"),
        ("least-step -n 1.. --seat n+1 --lives 1..2", "--seat"),
        ("eliminate -n 1.. --seat n+1 --start 1..2", "no circle"),
        ("survivor -n 1..4 --start 5..6 --lives 1..2", "--start: no circle"),
        ("sizes -p 2 -n 1..9 --start 1..n", "cannot use n"),
        ("survivor -n 4..6 --lives 2..2 --format bfile", "--offset"),
    ] {
        assert!(refusal(job).contains(cause), "{job}: {}", refusal(job));
    }
    for job in ["survivor --start 4..5", "least-step --seat 4 --start 1..2"] {
        let lines = ["n", "5", "2", "9"].map(String::from);
        let error = with_file(lines, |file| refusal(&format!("{job} --input {file}")));
        assert!(error.contains("line 3"), "{job}: {error}");
    }
}

#[test]
fn a_range_with_no_end_is_refused_if_no_row_can_come() {
    for job in [
        "shuffle -n 8 --card 9 --times 1..",
        "shuffle -n 8 --card n+1.. --lives 2..",
        "shuffle --deck A,B,C --card 4..5 --times 1..",
        "eliminate -n 8 --seat 9 --lives 1..",
        "eliminate -n 8 --turn 9.. --lives 1..",
        "eliminate -n 8 --last n-8 --lives 1..",
        "eliminate -n 8 -p 1.. --seat 9 --lives 1..2",
        "sizes -n 1..8 --seat 9 --lives 1..",
        "sizes -n 1..8 --seat 9 --start 1..",
    ] {
        let error = try_csv(job).unwrap_err().to_string();
        assert!(error.contains("no row would ever come"), "{job}: {error}");
    }
    // The first cases of some of these have no row.
    for (job, endless, finite) in [
        ("shuffle -n 8 --card 8..9 --times", "1..", "1..2"),
        ("eliminate -n 8 --seat 8..9 --lives", "1..", "1..2"),
        ("eliminate --seat 9 --lives 1..2 -n", "1..", "9"),
        ("eliminate -n 8 --seat 3 --start", "1..", "1..2"),
        ("sizes -n 8 --seat 8 --start", "1..", "1..8"),
    ] {
        let rows = csv(&format!("{job} {finite} --limit 1"));
        assert_eq!(rows.lines().count(), 2, "{job}");
        assert_eq!(csv(&format!("{job} {endless} --limit 1")), rows, "{job}");
    }
    assert_eq!(csv("eliminate -n 8 --seat 9 --lives 1..2"), "n,p,lives,turn,seat\n");
}

#[test]
fn keys_can_be_stopped_anywhere() {
    assert!(assert_resumable("eliminate -n 1..3,90000..90002 -p 3 --start 1..2") > 2);
    assert!(assert_resumable("shuffle -n 1..60 --times 0..30 --limit 1800") > 2);
    let lines =
        (0..900).map(|at| if at == 0 { "n".to_owned() } else { (at * 77 % 901).to_string() });
    assert!(
        with_file(lines, |file| assert_resumable(&format!(
            "least-step --input {file} --limit 890"
        ))) > 2
    );
}

#[test]
fn a_program_learns_whose_each_row_is() {
    let keys = Batch::of(vec![Array::Words(vec![5, 2, 5]), Array::Words(vec![3, 2, 2])]);
    let answers = Answers::new(&Eliminate::default().turn("2..3"), &["-n", "-p"]).unwrap();
    let rows = [[1, 1], [5, 1], [1, 2], [4, 3], [1, 3]].map(|row| row.map(Value::Word).to_vec());
    let columns = ["seat", "key"].map(|name| answers.schema().unwrap().place(name).unwrap());
    let all = answers.of(keys, &columns, Choice::Auto, &Settings::new()).unwrap();
    assert_eq!(all.rows().collect::<crate::Result<Vec<_>>>().unwrap(), rows);

    let answers = Answers::new(&LeastStep::default(), &["-n"]).unwrap();
    let keys = Batch::of(vec![Array::Words(vec![133, 0, 7])]);
    let mut rows = answers.of(keys, &[2], Choice::Auto, &Settings::new()).unwrap().rows();
    assert_eq!(rows.next(), Some(Ok(vec![Value::Word(513)])));
    assert!(rows.next().unwrap().unwrap_err().to_string().contains("at least 1"));
}
