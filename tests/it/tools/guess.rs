//! `guess` prints only what goes on to hold. Each search is bounded by terms, and never by time.

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::common::{Scratch, seeded};

const GUESS: &str = "josephus guess --budget 10000 --format tsv --no-header";

/// The kind and text of each formula, and how many terms it saw.
fn guesses(scratch: &Scratch, arguments: &str) -> Vec<(String, String, u64)> {
    let row = |line: &str| {
        let [kind, formula, fitted, confirmed] = Vec::from_iter(line.split('\t'))[..] else {
            panic!("{arguments}: {line}");
        };
        let [fitted, confirmed] = [fitted, confirmed].map(|count| count.parse::<u64>().unwrap());
        (kind.to_owned(), formula.to_owned(), fitted + confirmed)
    };
    scratch.ok(&format!("{GUESS} {arguments}")).lines().map(row).collect()
}

fn kinds(scratch: &Scratch, arguments: &str) -> Vec<String> {
    guesses(scratch, arguments).into_iter().map(|(kind, ..)| kind).collect()
}

/// The entries with one row for each n, or that list some n, and whose first rows are cheap.
fn plain_entries() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = include_str!("../../../src/tools/oeis/entries.tsv").lines().skip(1);
    lines.map(|line| Vec::from_iter(line.split('\t'))).filter_map(|fields| {
        let (id, job, meaning) = (fields[0], fields[3], fields[4]);
        // Each further term of these searches costs a multiple of the one before, or is a wait
        // with no finite mean.
        let is_dear = job.starts_with("impossible")
            || (job.starts_with("growing") && !job.contains("--stage"))
            || (job.starts_with("least-step") && job.contains("--keep"))
            || (job.starts_with("sizes") && !job.contains("-p "));
        let has_many = job.contains("..") || job.starts_with("sizes");
        let is_plain = !meaning.contains("in rows") && !job.contains("1..n") && has_many;
        (is_plain && !is_dear).then_some((id, job))
    })
}

#[test]
fn formulas_for_the_oeis_hold_on_ten_times_the_terms() {
    let (scratch, mut found) = (Scratch::new(), Vec::new());
    for (id, job) in plain_entries() {
        // Each row of a line costs far more than one of a circle.
        let terms = if job.contains("--line") || job.starts_with("sizes") { 450 } else { 900 };
        let first = |terms: u64| guesses(&scratch, &format!("--terms {terms} {job}"));
        let guesses = first(terms);
        for (kind, formula, seen) in &guesses {
            // `--assert` knows no a(n), so only `guess` can test a formula for a list.
            if formula.contains("a(n)") {
                assert!(first(10 * seen).iter().any(|again| again.1 == *formula), "{id}");
                continue;
            }
            let job = match job.split_once(" --where ") {
                Some((unfiltered, _)) if kind == "members" => unfiltered,
                _ => job,
            };
            let rows = 10 * seen;
            let check = format!("josephus {job} --assert '{formula}' --limit {rows} --no-header");
            assert_eq!(scratch.ok(&check).lines().count() as u64, rows, "{id}");
        }
        found.extend((!guesses.is_empty()).then_some(id));
    }
    println!("{}", found.join(" "));
    assert!(found.len() >= 35, "{found:?}");
}

#[test]
fn sequences_with_no_known_formula_get_none() {
    let scratch = Scratch::new();
    for job in [
        "--terms 1500 least-step",
        "--terms 1500 least-step -n 2.. -p 2..",
        "--terms 100 shuffle -p 3 --kind elimination --where cycles==1 --columns n",
        "--terms 1000 shuffle -p 3 --kind elimination --where cycles==1 --columns n",
        "--terms 9000 shuffle -p 3 --kind elimination --where cycles==1 --columns n",
    ] {
        assert_eq!(kinds(&scratch, job), [""; 0], "{job}");
    }
}

#[test]
fn random_lists_get_no_formula() {
    let (scratch, mut runner) = (Scratch::new(), TestRunner::new(seeded(1)));
    for count in [30, 45, 80, 300, 2000] {
        for most in [|_| 2, |_| 5, |n| n, |_| 1 << 40] as [fn(u64) -> u64; 4] {
            let mut random = |n| (1..=most(n)).new_tree(&mut runner).unwrap().current();
            let terms = (1..=count).map(|n| format!("{}\n", random(n)));
            scratch.write("list", terms.collect::<String>());
            assert_eq!(kinds(&scratch, "list"), [""; 0], "{}", scratch.read("list"));
        }
    }
}

#[test]
fn a_formula_that_breaks_later_is_not_printed() {
    let scratch = Scratch::new();
    let planted = |at: &str| format!("survivor --add 'x=if(n<{at},n*n,n*n+1)'");
    let within = guesses(&scratch, &format!("{} -n 1..1e6", planted("1e7")));
    assert!(within.iter().any(|(_, formula, _)| !formula.contains("x(")), "{within:?}");
    // Among the terms that follow the fit, and at n that only the far terms reach.
    for at in ["2500", "1e7", "1e50"] {
        let found = guesses(&scratch, &format!("--terms 2600 {}", planted(at)));
        assert!(found.iter().all(|(_, formula, _)| formula.contains("x(")), "{at}: {found:?}");
    }
    for (count, broken) in [(60, 60), (400, 399), (20_000, 19_999)] {
        let term = |n: u64| format!("{n} {}\n", 3 * n + u64::from(n == broken));
        scratch.write("b", (1..=count).map(term).collect::<String>());
        assert_eq!(kinds(&scratch, "b"), [""; 0], "{count}");
        assert!(!kinds(&scratch, &format!("--terms {} b", broken - 1)).is_empty(), "{count}");
    }
}

#[test]
fn one_straight_stretch_of_a_survivor_is_no_formula() {
    let scratch = Scratch::new();
    // The survivor is 2n-8191 from 4096 to 8191, and with two lives it is 2n-511 from 256 to 511.
    for job in [
        "--terms 300 survivor -n 5000..40000",
        "--terms 300 survivor -n 5000..8192",
        "--terms 300 survivor -n 5000.. --limit 20000",
        "--terms 90 survivor --lives 2 -n 300..",
    ] {
        assert_eq!(kinds(&scratch, job), [""; 0], "{job}");
    }
    assert_eq!(kinds(&scratch, "--terms 300 survivor -n 5000..8191"), ["linear"]);
}

#[test]
fn formulas_go_to_the_file_of_o() {
    let scratch = Scratch::new();
    for (flags, job) in [("", "survivor -p 3"), ("--overwrite", "survivor -p 4")] {
        assert_eq!(scratch.ok(&format!("{GUESS} --terms 300 -o out {flags} {job}")), "");
        assert_eq!(scratch.read("out"), scratch.ok(&format!("{GUESS} --terms 300 {job}")));
    }
}

#[test]
fn a_file_gives_the_same_formulas_however_it_was_saved() {
    let scratch = Scratch::new();
    let b_file = scratch.ok("josephus survivor -n 1..200 --format bfile");
    scratch.write("b", &b_file);
    let expected = guesses(&scratch, "b");
    assert!(expected.iter().any(|(kind, ..)| kind == "digits"));
    let list = scratch.ok("josephus survivor -n 1..200 --format list");
    let csv = scratch.ok("josephus survivor -n 1..200 --columns n,survivor");
    assert_eq!(guesses(&scratch, &list), expected);
    for file in super::resaved(&b_file).into_iter().chain([list.into(), csv.into()]) {
        scratch.write("saved", file);
        assert_eq!(guesses(&scratch, "- < saved"), expected);
    }
}

#[test]
fn a_b_file_is_numbered_by_its_own_indices() {
    let scratch = Scratch::new();
    let formula = |first: i64| {
        scratch.write("b", (first..200).map(|n| format!("{n} {}\n", n * n)).collect::<String>());
        guesses(&scratch, "b").swap_remove(0).1
    };
    assert_eq!([formula(-3), formula(0), formula(5)], [formula(1), formula(1), formula(1)]);
}

#[test]
fn a_formula_with_commas_is_one_field_of_csv() {
    let scratch = Scratch::new();
    let job = "--terms 900 --columns formula --no-header shuffle --kind faro-in --columns order";
    let bare = scratch.ok(&format!("josephus guess --format tsv {job}"));
    assert!(bare.contains(','));
    assert_eq!(scratch.ok(&format!("josephus guess {job}")), format!("\"{}\"\n", bare.trim_end()));
}

#[test]
fn too_few_terms_are_told_so() {
    let scratch = Scratch::new();
    for source in ["1,2,3,4,5,6,7,8", "survivor -n 1..20", "survivor --limit 20"] {
        let run = scratch.run(&format!("josephus guess {source}"));
        assert_eq!((run.code, &*run.stdout), (0, "kind,formula,fitted,confirmed\n"));
        assert!(run.stderr.contains("too few terms"), "{run:?}");
    }
}

#[test]
fn other_tables_are_taken_as_users_mean_them() {
    let scratch = Scratch::new();
    for (job, note) in [
        ("survivor --add 'x=n+3//(n-1)*0'", "using -n 2.."),
        ("sizes --seat n", "`n` in row n"),
        ("sizes --seat n --add m=n-1", "`m` in row n"),
        ("survivor -n 1..200 -p 1..n --group-by n --summary count", "`count` for n"),
    ] {
        let run = scratch.run(&format!("{GUESS} --terms 200 {job}"));
        assert!(run.stdout.starts_with("linear") && run.stderr.contains(note), "{run:?}");
    }
}

#[test]
fn what_cannot_be_guessed_names_the_cause() {
    let scratch = Scratch::new();
    scratch.write("list", "1,2,3");
    for (arguments, cause) in [
        ("survivor -p 2,3", "several rows for n = 1"),
        ("survivor --add 'r=survivor/n'", "only for integers"),
        ("shuffle --columns n,pile", "does not hold one integer"),
        ("survivor -n 1e30..", "below 2^64"),
        ("survivor --budget 3", "before the table command"),
        ("survivor --format tsv", "before the table command"),
        ("survivor --dry-run", "leave out"),
        ("survivor -o out", "before the table command"),
        ("-o list list", "add --overwrite"),
        ("--columns formla survivor", "Did you mean `formula`"),
        ("survivr", "Did you mean `survivor`"),
        ("list --limit 1", "follows the file"),
    ] {
        scratch.fails(&format!("josephus guess {arguments}"), 2, cause);
    }
}
