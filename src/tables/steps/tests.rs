use num_bigint::BigUint;
use proptest::prelude::*;

use crate::ErrorKind;
use crate::engine::range::{Numbers, RangeSpec};
use crate::math::circle::{Rule, Simulation, Start};
use crate::tables::testing::{assert_resumable, csv, try_csv};
use crate::testing::seeded;

/// The table by the literal simulation, one cell at a time. `steps` must have an end.
fn literal(
    sizes: &str,
    seats: &str,
    steps: &str,
    start: &Start,
    first: Option<usize>,
    is_least: bool,
) -> String {
    let mut table = "n,seat,p\n".to_owned();
    let (seats, steps) =
        (RangeSpec::parse("", seats).unwrap(), RangeSpec::parse("", steps).unwrap());
    for n in Numbers::parse("", sizes).unwrap().at_least(start.seat()).words().iter() {
        let survivor = |p: BigUint| {
            let rule = Rule::big_step(p.clone()).unwrap().with_start(start.clone()).unwrap();
            (p, Simulation::new(n, &rule).unwrap().last().unwrap())
        };
        let survivors: Vec<_> = steps.at(&n.into()).unwrap().iter().map(survivor).collect();
        for seat in seats.words_within(n).unwrap().iter() {
            let found = survivors.iter().filter(|(_, survivor)| *survivor == seat);
            let found: Vec<_> = found.take(first.unwrap_or(usize::MAX)).collect();
            table.extend(found.iter().map(|(p, _)| format!("{n},{seat},{p}\n")));
            if is_least && found.is_empty() {
                table += &format!("{n},{seat},\n");
            }
        }
    }
    table
}

fn one_of(options: &'static [&'static str]) -> impl Strategy<Value = &'static str> {
    prop::sample::select(options)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_search_matches_the_simulation(
        sizes in one_of(&["1..24", "9", "3..40:7", "1,2,5..8,61", "127..130"]),
        seats in one_of(&["1", "all", "n", "n-3..n", "2..n:2", "1,n//2,n", "2,3,7"]),
        steps in one_of(&[
            "1..300", "7..12", "2..600:2", "6..900:6", "5", "n", "1..n", "n..3*n:2", "n^3..n^3+40", "n-5..20",
            "1..90:2,1..90:3,200..260", "2^64-40..2^64+40", "10^30..10^30+400:7", "1..9,2^70..2^70+9", "2^n..2^n+9",
        ]),
        (start_seat, is_first_out) in (1..4u8, any::<bool>()),
        (command, first) in prop::sample::select(vec![
            ("steps", None), ("steps --first 1", Some(1)), ("steps --first 3", Some(3)),
            ("least-step", Some(1)), ("check always-possible", Some(1)),
        ]),
        options in one_of(&[
            "", "--threads 1", "--threads 3 --simd none", "--double-check", "--algorithm naive",
            "--algorithm jump", "--algorithm sweep", "--algorithm recurrence", "--algorithm follow",
        ]),
    ) {
        let (start, flag) = match is_first_out {
            true => (Start::FirstOut(start_seat.into()), "--first-out"),
            false => (Start::At(start_seat.into()), "--start"),
        };
        let expected = literal(sizes, seats, steps, &start, first, !command.starts_with("steps"));
        let command = format!("{command} -n {sizes} --seat {seats} -p {steps} {flag} {start_seat} {options}");
        prop_assert_eq!(csv(&command), expected, "{}", command);
    }
}

#[test]
fn searches_can_be_stopped_and_continued() {
    for command in [
        "least-step -n 1..2500",
        "least-step -n 1..300 --seat all --first-out 2",
        "least-step -n 1..2500 -p 1..n",
        "least-step -n 1.. --limit 2500",
        "least-step -n 1..12 --seat all -p 6..:6",
        "check always-possible -n 5,600,9000",
        "steps -n 40 -p 1..1e5",
        "steps -n 40 --first 900",
        "steps -n 2..30 --seat 1,n --first 300",
        "steps -n 3..9 -p 10^30..10^30+9000",
    ] {
        assert!(assert_resumable(command) > 0, "{command}");
    }
}

#[test]
fn bands_join_without_a_seam() {
    let whole = csv("least-step -n 1020..1030 --seat all");
    assert!(csv("least-step -n 1..1030 --seat all").ends_with(&whole["n,seat,p\n".len()..]));
    assert_eq!(csv("least-step -n 1.. --limit 2100"), csv("least-step -n 1..2100"));
}

#[test]
fn searches_that_cannot_succeed_end() {
    assert_eq!(csv("least-step -n 2 -p 2..:2 --seat 2"), "n,seat,p\n2,2,\n");
    assert_eq!(csv("least-step -n 2 -p 2..1e18:2 --seat 2"), "n,seat,p\n2,2,\n");
    assert_eq!(csv("least-step -n 2..3 -p 6*n..:6 --seat n"), "n,seat,p\n2,2,\n3,3,\n");
    assert_eq!(csv("least-step -n 1e9 --first-out 1"), "n,seat,p\n1000000000,1,\n");
    assert_eq!(csv("steps -n 2 -p 2..:2 --seat 2"), "n,seat,p\n");
    assert_eq!(csv("steps -n 2 -p 1,5,2..:2,7 --seat 2"), "n,seat,p\n2,2,1\n2,2,5\n2,2,7\n");
    assert_eq!(
        csv("steps -n 2 -p 2..:2,5001..:5000 --seat 2 --first 3 --format list"),
        "5001, 10001, 15001\n"
    );
    let every_residue = literal("1..8", "all", "4..840:4", &Start::default(), Some(1), true);
    assert_eq!(csv("least-step -n 1..8 --seat all -p 4..:4"), every_residue);
}

#[test]
fn large_circles_agree_between_methods() {
    // Rows past 16 bits, and far past what the sweep can reach.
    let wide = "steps -n 32767..32769,64511..64513,65535..65537 --seat all -p 99990..100030";
    assert_eq!(
        csv(&format!("{wide} --algorithm sweep")),
        csv(&format!("{wide} --algorithm recurrence"))
    );
    assert_eq!(
        csv("steps -n 2^63 -p 1..60 --double-check"),
        format!("n,seat,p\n{},1,2\n", 1u64 << 63)
    );
    assert_eq!(csv("steps -n 2^64-1 --seat n -p 1..9 --format list"), "1, 2\n");
}

#[test]
fn bad_searches_are_refused_with_the_cause() {
    for (command, kind, words) in [
        ("steps -n 3..5", ErrorKind::BadInput, "--first"),
        ("steps -n 5 --seat 1,2", ErrorKind::BadInput, "--first"),
        ("steps -n 5 --first 0", ErrorKind::BadInput, "--first"),
        ("least-step -n 5 --seat 6", ErrorKind::BadInput, "--seat"),
        ("least-step -n 1.. --seat n+1", ErrorKind::BadInput, "--seat"),
        ("least-step -n 1.. --shard 1/2", ErrorKind::BadInput, "no end"),
        ("least-step -n 9 -p 2^60.. --algorithm reciprocal", ErrorKind::BadInput, "sweep"),
        ("least-step -n 1e12", ErrorKind::Unfinished, "year"),
    ] {
        let error = try_csv(command).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{command}: {error}");
    }
}
