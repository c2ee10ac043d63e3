//! The table `sizes`, against the literal simulation and against `survivor`.

use josephus::circle::{Rule, Simulation};
use josephus::tables::{Settings, Table};
use proptest::prelude::*;

use crate::common::{Scratch, seeded, table};

const PLAIN: [&str; 4] = ["laps", "ceiling", "jump", "recurrence"];

/// The rows of a job whose words have no spaces in them.
fn rows(job: &str) -> String {
    let table = Table::from_words(&Vec::from_iter(job.split_whitespace())).unwrap();
    let mut text = Vec::new();
    table.no_header(true).write_to(&mut text, &Settings::new().threads(2)).unwrap();
    String::from_utf8(text).unwrap()
}

/// A formula that is linear in `n`, but for rounding.
fn end() -> impl Strategy<Value = String> {
    let general = (-2..4, -9..12, 1..6).prop_map(|(a, b, c)| format!("({a}*n+({b}))//{c}"));
    let shapes =
        ["1", "2", "5", "n", "n-1", "n+1", "p-1", "n//p", "n-n%3", "2*(n//4)", "(n//2+1)//2"];
    prop_oneof![general, proptest::sample::select(shapes.to_vec()).prop_map(str::to_owned)]
}

fn seats() -> impl Strategy<Value = String> {
    // The `0*n` keeps a range that runs backwards from being refused.
    let range = (end(), end(), 1..4).prop_map(|(a, b, by)| format!("{a}+0*n..{b}:{by}"));
    let between = (end(), end()).prop_map(|(a, b)| format!("{a}+0*n..{b}").replace("//", "/"));
    proptest::collection::vec(prop_oneof![end(), range, between], 1..3)
        .prop_map(|items| items.join(","))
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_algorithm_is_the_simulation(
        seats in seats(), least in 1..40, stride in 1..4, first in proptest::option::of(1..9),
    ) {
        let first = first.map_or(String::new(), |first| format!("--first {first}"));
        let job = format!("sizes -p 1..5,64,2^64-1,2^64 -n {least}..90:{stride},200 --seat={seats} {first}");
        let literal = rows(&format!("{job} --algorithm naive"));
        for name in PLAIN.iter().chain(&["auto"]) {
            prop_assert_eq!(&rows(&format!("{job} --algorithm {name}")), &literal, "{}", name);
        }
    }

    /// Only `auto` stops where a range with an end is shown to have no more rows.
    #[test]
    fn an_end_hides_no_row(seats in seats(), least in 1..9, stride in 1..7) {
        let job = format!("sizes -p 1,2 -n {least}..9000:{stride} --seat={seats} --first 40");
        let every_size = rows(&format!("{job} --algorithm recurrence"));
        prop_assert_eq!(&rows(&job), &every_size);
    }
}

#[test]
fn rows_are_those_of_the_simulation() {
    let mut expected = String::new();
    for (p, n) in (1..=7).flat_map(|p| (1..=300).map(move |n| (p, n))) {
        let seat = Simulation::new(n, &Rule::step(p).unwrap()).unwrap().last().unwrap();
        if seat < p || seat == n.div_ceil(2) || seat == n.isqrt() {
            expected += &format!("{p},{seat},{n}\n");
        }
    }
    for name in PLAIN.iter().chain(&["naive", "auto"]) {
        let job =
            format!("sizes -p 1..7 -n 1..300 --seat 1..p-1,(n+1)//2,isqrt(n) --algorithm {name}");
        assert_eq!(rows(&job), expected, "{name}");
    }
}

#[test]
fn other_rules_agree_with_survivor() {
    for rule in ["--counts 3,1,2", "--counts 1..", "--counts 5,1..", "--pattern DUU --start 4"] {
        let expected =
            rows(&format!("survivor -n 1..2500 {rule} --where survivor<=n/9 --columns survivor,n"));
        let job = format!("sizes {rule} --seat 1..n/9");
        assert_eq!(rows(&format!("{job} -n 1..2500 --double-check")), expected, "{rule}");
        assert_eq!(
            rows(&format!("{job} --first {}", expected.lines().count())),
            expected,
            "{rule}"
        );
    }
    let job = "sizes -p 2..9 --first-out 3 -n 1..200 --seat 1,n";
    assert_eq!(rows(job), rows(&format!("{job} --algorithm naive")));
}

#[test]
fn laps_cross_the_seam_of_words() {
    for p in [1, 2, 3, 10, 1000] {
        for sizes in ["2^63-9..2^63+9", "2^64-9..2^64+9", "2^64-90..2^64+90:7,10^40"] {
            let all = rows(&format!("survivor -n {sizes} -p {p} --columns p,survivor,n"));
            for name in &PLAIN[..3] {
                let job = format!("sizes -p {p} -n {sizes} --seat all --algorithm {name}");
                assert_eq!(rows(&job), all, "{job}");
            }
        }
    }
    // Step 2 leaves seat 1 in the powers of 2, and seat n just before them.
    let ends = (2..200).map(|k| josephus::BigUint::from(1u8) << k);
    let expected: String = ends.map(|n| format!("2,{0},{0}\n2,1,{n}\n", &n - 1u8)).collect();
    assert_eq!(rows("sizes --seat 1,n -n 3..2^199 --double-check"), expected);
    // Every lap begins at one of these seats, so each size follows from the one before.
    let starts = rows("sizes -p 3 --seat 1..p-1 -n 4..10^60 --columns seat,n --double-check");
    let starts = starts.lines().map(|row| row.split_once(',').unwrap());
    let starts = Vec::from_iter(starts.map(|(seat, n)| [seat, n].map(|x| x.parse().unwrap())));
    assert!(starts.len() > 330);
    for pair in starts.windows(2) {
        let [[seat, n], [next_seat, next]]: &[[josephus::BigUint; 2]; 2] = pair.try_into().unwrap();
        assert_eq!(seat + (next - n) * 3u8, next + next_seat);
    }
    let job = "sizes -p 3..10 --seat n,(n+1)//2,n//10^13 -n 1..10^45 --double-check";
    let confirmed = rows(&format!("{job} --assert josephus(n,p)==seat"));
    assert!(confirmed.lines().count() > 1000);
}

#[test]
fn a_search_that_is_shown_to_have_no_more_rows_ends() {
    for (flags, sizes, why) in [
        ("-p 1", "1", "step 1 leaves seat n"),
        ("-p 1 --seat 3..n/2+4", "3, 4, 5, 6, 7, 8", "step 1"),
        ("-p 1 --seat 2..n:2 -n 1..:2", "", "step 1"),
        ("-p 2 --seat 2 --first 1", "", "odd seat"),
        ("-p 2 --seat 2..n:2", "", "odd seat"),
        ("-p 2 --seat '2*(n//3)'", "", "odd seat"),
        ("-p 2 --seat 1 -n 1..:2", "1", "odd seat"),
        ("-p 2 --seat n -n 2..:2", "", "odd seat"),
        ("-p 3 --seat n+1", "", "no larger circle has a seat"),
        ("-p 3 --seat 4-n", "2", "no larger circle has a seat"),
        ("-p 3 --seat n^2+1", "", "no larger circle has a seat"),
        ("--counts 1.. --seat 2*n+1", "", "this rule has no more rows"),
    ] {
        let job = format!("set -f; timeout 60 josephus sizes {flags} --format list --double-check");
        let finished = Scratch::new().run(&job);
        assert_eq!((finished.code, finished.stdout.trim()), (0, sizes), "{flags}");
        assert!(finished.stderr.contains(why), "{flags}: {}", finished.stderr);
    }
}

#[test]
fn no_end_is_claimed_where_rows_go_on() {
    for (flags, sizes) in [
        ("-p 1 --seat n", "1, 2, 3, 4"),
        ("-p 2 --seat n-1", "2, 6, 14, 30"),
        ("-p 2 --seat n//2", "2, 10, 42, 170"),
        ("-p 2 -n 1..:3", "1, 4, 16, 64"),
        ("-p 2 --seat 2 --start 2", "2, 4, 8, 16"),
    ] {
        let finished =
            Scratch::new().run(&format!("josephus sizes {flags} --first 4 --format list"));
        assert_eq!((finished.stdout.trim(), finished.stderr.as_str()), (sizes, ""), "{flags}");
    }
}

#[test]
fn an_endless_search_shows_progress_and_can_be_stopped() {
    for flags in ["-p 3 --where 'n<0'", "-p 1 --start 3", "--counts 1.. --where 'n<0'"] {
        let script = format!("timeout --preserve-status -s INT 1 josephus sizes {flags} -o t");
        Scratch::new().fails(&script, 130, "--resume");
    }
}

#[test]
fn bad_input_is_explained() {
    for (flags, words) in [
        ("-p n", "survivor -n 1.. -p n"),
        ("-p 3,4", "--first K"),
        ("--counts 1,2 --seat p", "`p`"),
        ("--first 0", "--first"),
        ("--start 2 --algorithm ceiling", "needs one step, counted from seat 1"),
        ("--counts 1.. --algorithm laps", "needs counts that repeat"),
        ("--seat '9//(5-n)'", "n = 5"),
        ("-p 3 --first 2 -n 1..99 --shard 1/2 -o s", "cannot be split"),
    ] {
        Scratch::new().fails(&format!("josephus sizes {flags}"), 2, words);
    }
    // The size at which the formula fails is never reached.
    assert_eq!(table("sizes --seat '1+0/(2000-n)' --first 3 --format list"), "1, 2, 4\n");
    Scratch::new().fails("josephus sizes -n 10^30.. -p 10^25 --dry-run", 3, "year");
}

#[test]
fn stored_tables_are_verified() {
    for job in ["-p 3..5 --seat n -n 1..10^50", "--counts 3,1,2 --seat 1..5 -n 1..999"] {
        let scratch = Scratch::new();
        let report = scratch.ok(&format!("josephus sizes {job} -o t && josephus verify t"));
        assert!(report.contains("none is missing"), "{report}");
        assert!(scratch.ok("josephus verify t --sample 5").contains("5 of"));
        scratch.fails("sed -i 3d t; josephus verify t", 1, "line 3");
    }
    let report = Scratch::new().ok("josephus sizes -p 3 --first 80 > t; josephus verify t");
    assert!(report.contains("80 of 80"), "{report}");
    let job = "josephus sizes --pattern UUDUD -n 1..10^50 -o t && josephus verify t";
    assert!(Scratch::new().ok(job).contains("none is missing"));
}

#[test]
fn a_summary_with_first_is_not_charged_for_all_of_n() {
    for sizes in ["1..", "1..10^30"] {
        let job = format!("sizes -p 3 --seat 'isqrt(n)' -n {sizes} --first 3");
        for check in ["", "--double-check"] {
            let summary = table(&format!("{job} --summary 'count,max(n)' {check}"));
            assert_eq!(summary, "count,max_n\n3,361\n");
        }
        assert!(table(&format!("{job} --dry-run")).contains("time       not known"));
    }
    let whole = "josephus sizes -p 3 --seat 'isqrt(n)' -n 1..10^30 --summary count";
    Scratch::new().fails(whole, 3, "year");
}
