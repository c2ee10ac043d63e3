use proptest::prelude::*;
use proptest::sample::select;

use crate::engine::expr::CountExpression;
use crate::engine::range::{Numbers, RangeSpec};
use crate::math::circle::{Rule, Simulation, Start};
use crate::math::steps::Period;
use crate::tables::Starts;
use crate::tables::counting::Family;
use crate::tables::steps::keep;
use crate::tables::testing::{assert_resumable, csv, output, try_csv};
use crate::testing::seeded;
use crate::{ErrorKind, Result};

/// Formulas that use `p`. Some fail, and many leave most seats with no step.
fn formula() -> impl Strategy<Value = String> {
    let term = select(&["p", "p", "turn", "left", "n", "last", "before", "1", "2", "3", "7"][..]);
    let any = term.prop_map(String::from).prop_recursive(3, 8, 2, |inner| {
        let operator = select(&["+", "+", "-", "*", "*", "%", "//"][..]);
        prop_oneof![
            6 => (inner.clone(), operator, inner.clone()).prop_map(|(a, by, b)| format!("({a}{by}{b})")),
            1 => inner.clone().prop_map(|a| format!("({a}^2)")),
            1 => (inner.clone(), inner.clone(), inner).prop_map(|(c, a, b)| format!("if({c}%2==0,{a},{b})")),
        ]
    });
    let known = select(
        &[
            "2*p",
            "p*0+1",
            "p+turn",
            "p+left",
            "-p",
            "p*p+left",
            "3*p+n",
            "p-turn",
            "2*p-9",
            "p%3+1",
            "100-p",
            "p*2^61",
            "2^(p%80)",
            "floor(ratio(p,3))+1",
            "p*(-1)^turn",
            "p+last",
            "p*left+1",
        ][..],
    );
    let with_step = (any, select(&["p+", "p*", "p-", "1+p%", "2*p+"][..]));
    prop_oneof![known.prop_map(String::from), with_step.prop_map(|(any, p)| format!("{p}{any}"))]
}

/// The flag and the family of a formula, if it parses.
fn formula_family(text: impl AsRef<str>) -> Option<(String, Family)> {
    let text = text.as_ref();
    Some((format!("'--rule={text}'"), Family::Formula(CountExpression::parse(text).ok()?)))
}

fn variant_family((lives, in_line): (u64, bool)) -> (String, Family) {
    let line = if in_line { "--line" } else { "" };
    (format!("--lives {lives} {line}"), Family::Step { lives, in_line })
}

fn family() -> impl Strategy<Value = (String, Family)> {
    prop_oneof![
        3 => formula().prop_filter_map("it must parse", formula_family),
        1 => (1..4u64, any::<bool>()).prop_map(variant_family),
    ]
}

/// By the literal simulation, which stops as soon as it knows.
fn leaves(n: u64, rule: &Rule, seats: &[u64]) -> Result<bool> {
    for seat in Simulation::new(n, rule)?.seats().take(n as usize - seats.len()) {
        if seats.contains(&seat?) {
            return Ok(false);
        }
    }
    Ok(true)
}

struct Job {
    sizes: &'static str,
    seats: (&'static str, &'static str),
    steps: &'static str,
    family: Family,
    start: Starts,
    first: Option<usize>,
    is_least: bool,
}

impl Job {
    /// Adds the rows, one step at a time, up to the first failure.
    fn literal(&self, table: &mut String) -> Result<()> {
        let (seats, steps) =
            (RangeSpec::parse("", self.seats.1)?, RangeSpec::parse("", self.steps)?);
        for n in Numbers::parse("", self.sizes)?.words().iter() {
            let Some(start) = self.start.at(&n.into())? else { continue };
            let cases: Vec<Vec<u64>> = match self.seats.0 {
                "seat" => seats.words_within(n)?.iter().map(|seat| vec![seat]).collect(),
                _ => Vec::from_iter(
                    keep::seats_within(&seats, &n.into())?.map(|it| it.words().iter().collect()),
                ),
            };
            for case in cases {
                let (name, mut found) =
                    (Vec::from_iter(case.iter().map(u64::to_string)).join(" "), 0);
                for p in steps.at(&n.into())?.iter() {
                    if Some(found) != self.first
                        && leaves(n, &self.family.rule(&p)?.with_start(start.clone())?, &case)?
                    {
                        *table += &format!("{n},{name},{p}\n");
                        found += 1;
                    }
                }
                if self.is_least && found == 0 {
                    *table += &format!("{n},{name},\n");
                }
            }
        }
        Ok(())
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_search_matches_the_simulation(
        (rule, family) in family(),
        sizes in select(&["1..9", "7", "3..24:7", "1,2,5..7,19"][..]),
        seats in select(&[
            ("seat", "1"), ("seat", "all"), ("seat", "n"), ("seat", "2..n:2"), ("seat", "1,n//2,n"),
            ("keep", "1,n"), ("keep", "2..n:2"), ("keep", "1.."), ("keep", "2,3,5"),
        ][..]),
        steps in select(&[
            "1..90", "7..12", "2..140:2", "6..300:6", "5", "1..n", "n..3*n:2", "1..30:2,1..30:3,200..210",
            "2^62-9..2^62+9", "2^64-9..2^64+9", "10^30..10^30+90:7",
        ][..]),
        (is_first_out, origin) in (any::<bool>(), select(&["1", "2", "n", "n//2+1", "n-3", "7*n%10"][..])),
        (command, first) in select(&[
            ("steps", None), ("steps --first 3", Some(3)), ("least-step", Some(1)), ("check always-possible", Some(1)),
        ][..]),
        options in select(&[
            "", "", "--threads 1", "--threads 3 --simd none", "--double-check", "--algorithm naive",
            "--algorithm tree", "--algorithm recurrence", "--algorithm follow",
        ][..]),
    ) {
        let start = Starts::parse(if is_first_out { Start::FirstOut } else { Start::At }, origin).unwrap();
        let (is_least, (column, wanted)) = (!command.starts_with("steps"), seats);
        let command = format!("{command} -n {sizes} --{column} {wanted} -p {steps} {} {origin} {rule} {options}", start.flag());
        let mut expected = format!("n,{column},p\n");
        let ending = Job { sizes, seats, steps, family, start, first, is_least }.literal(&mut expected);
        let (table, outcome) = output(&command);
        let message = |outcome: Result<()>| outcome.err().map(|error| error.to_string());
        let (found, ending) = (message(outcome), message(ending));
        let has_no_case = |error: &str| error.contains("in 1..n") && expected.lines().count() == 1;
        prop_assume!(!found.as_ref().is_some_and(|error| error.starts_with("--algorithm") || has_no_case(error)));
        prop_assert_eq!(found, ending, "{}", command);
        prop_assert!(table == expected || (table.is_empty() && expected.lines().count() == 1), "{}\n{}", command, table);
    }

    #[test]
    fn a_period_that_is_claimed_holds(text in formula(), n in 2..7u64, is_first_out in any::<bool>()) {
        let Ok(formula) = CountExpression::parse(&text) else { return Ok(()) };
        let Some(Period { from, len }) = formula.period(n, n - u64::from(is_first_out)) else { return Ok(()) };
        let start = if is_first_out { Start::FirstOut(2u8.into()) } else { Start::At(2u8.into()) };
        let order = |p| {
            let rule = formula.rule(&p).with_start(start.clone()).unwrap();
            Vec::from_iter(Simulation::new(n, &rule).unwrap().seats().map_while(Result::ok))
        };
        for later in (0..40u64).chain([1000, 1 << 40]) {
            prop_assert_eq!(order(&from + later), order(&from + later + len), "{}", text);
        }
    }
}

#[test]
fn periods_are_claimed_only_for_forms_that_prove_them() {
    let period = |text, n| {
        let period = CountExpression::parse(text).unwrap().period(n, n)?;
        Some((u64::try_from(period.from).unwrap(), period.len))
    };
    assert_eq!(period("p+turn", 5), Some((1, 60)));
    assert_eq!(period("2*p", 5), Some((1, 30)));
    assert_eq!(period("p*0+1", 1000), Some((1, 1)));
    assert_eq!(period("p%7+turn", 1000), Some((1, 7)));
    assert_eq!(period("2*p-2001", 3), Some((1002, 3)));
    assert_eq!(period("p+turn", 100), None);
    for text in ["p//2+1", "prime(p)", "2^p", "if(p>1e6,1,2)", "min(p,9)", "turn%p+1"] {
        assert_eq!(period(text, 4), None, "{text}");
    }
}

#[test]
fn endless_searches_end_after_a_whole_period() {
    let formulas = ["2*p", "p*0+1", "6*p-2001", "p*left+last+1", "p%4+1"].map(formula_family);
    let variants = [(1, true), (2, false), (3, true)].map(variant_family);
    for (rule, family) in formulas.into_iter().flatten().chain(variants) {
        for (seats, origin) in
            [(("seat", "all"), "1"), (("keep", "1,n"), "1"), (("seat", "all"), "n")]
        {
            let start =
                Starts::parse(if origin == "n" { Start::FirstOut } else { Start::At }, origin)
                    .unwrap();
            let command = format!(
                "least-step -n 1..5 --{} {} {} {origin} {rule}",
                seats.0,
                seats.1,
                start.flag()
            );
            let (mut expected, family) = (format!("n,{},p\n", seats.0), family.clone());
            let job = Job {
                sizes: "1..5",
                seats,
                steps: "1..500",
                family,
                start,
                first: Some(1),
                is_least: true,
            };
            job.literal(&mut expected).unwrap();
            assert_eq!(csv(&command), expected, "{command}");
        }
    }
    assert_eq!(csv("steps -n 6 --rule 6*p --seat 6"), "n,seat,p\n");
    // The counts are backward up to p = 500, and seat 1 can be last only after that.
    assert_eq!(csv("least-step -n 2 --rule 4*p-2002"), "n,seat,p\n2,1,501\n");
    assert_eq!(csv("steps -n 2 --rule 4*p-10 --seat 2"), "n,seat,p\n2,2,1\n2,2,2\n");
}

#[test]
fn large_circles_agree_between_methods() {
    for rule in ["p+turn", "3*p+1", "p*turn", "p+turn^2", "p*p+left", "-p"] {
        let command = format!("steps -n 299..301 --seat all -p 2^31-20..2^31+20 --rule={rule}");
        assert_eq!(csv(&command), csv(&format!("{command} --algorithm naive")), "{rule}");
    }
}

#[test]
fn searches_can_be_stopped_and_continued() {
    for command in [
        "least-step -n 1..40 --rule p+turn^2",
        "least-step -n 1..60 --rule p*p+left -p 1..900",
        "steps -n 9 --lives 2 -p 1..3000",
        "check always-possible -n 2..9 --seat all --rule 2*p",
        "steps -n 8..10 --keep 1,3,n --line --first 9",
        "least-step -n 1..300 --first-out n//2+1",
    ] {
        assert!(assert_resumable(command) > 0, "{command}");
    }
}

#[test]
fn bad_searches_are_refused_with_the_cause() {
    for (command, kind, words) in [
        ("least-step -n 5 --rule turn", ErrorKind::BadInput, "does not use p"),
        ("least-step -n 5 --keep 1,2 --rule turn", ErrorKind::BadInput, "does not use p"),
        ("least-step -n 5 --rule p-1", ErrorKind::BadInput, "turn 1"),
        ("least-step -n 5 --lives 0", ErrorKind::BadInput, "--lives"),
        ("least-step -n 5 --line --algorithm leap", ErrorKind::BadInput, "naive"),
        ("least-step -n 5 --algorithm tree", ErrorKind::BadInput, "--lives"),
        ("least-step -n 5 --line --device gpu", ErrorKind::Unfinished, "--device cpu"),
        ("least-step -n 1e12 --rule p+turn^2", ErrorKind::Unfinished, "year"),
    ] {
        let error = try_csv(command).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{command}: {error}");
    }
}
