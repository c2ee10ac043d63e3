//! Random formulas, against a count that shares no code with the product.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, Zero};
use proptest::prelude::*;

use crate::engine::Choice;
use crate::engine::expr::CountExpression;
use crate::engine::range::Numbers;
use crate::math::circle::{Rule, Start};
use crate::math::survivor::{seat_at_turn, turn_of_seat};
use crate::tables::counting::{Counting, Family};
use crate::tables::testing::{assert_resumable, csv, output};
use crate::testing::seeded;

const NAMES: [&str; 6] = ["n", "p", "turn", "left", "last", "before"];

#[derive(Clone, Debug)]
enum Term {
    Constant(i128),
    Variable(usize),
    Binary(&'static str, Box<Term>, Box<Term>),
    Sign(Box<Term>),
    IfLess(Box<[Term; 4]>),
}

impl Term {
    fn text(&self) -> String {
        match self {
            Self::Constant(number) => format!("({number})"),
            Self::Variable(index) => NAMES[*index].into(),
            Self::Binary(operator, a, b) => format!("({}{operator}{})", a.text(), b.text()),
            Self::Sign(exponent) => format!("((-1)^{})", exponent.text()),
            Self::IfLess(terms) => {
                let [a, b, then, otherwise] = terms.each_ref().map(Self::text);
                format!("if({a}<{b},{then},{otherwise})")
            }
        }
    }

    /// `None` for a division by zero.
    fn value(&self, variables: &[u64; 6]) -> Option<BigInt> {
        Some(match self {
            Self::Constant(number) => (*number).into(),
            Self::Variable(index) => variables[*index].into(),
            Self::Binary(operator, a, b) => {
                match (*operator, a.value(variables)?, b.value(variables)?) {
                    ("+", a, b) => a + b,
                    ("-", a, b) => a - b,
                    ("*", a, b) => a * b,
                    (_, _, b) if b.is_zero() => return None,
                    ("%", a, b) => a.mod_floor(&b.abs()),
                    (_, a, b) => a.div_floor(&b),
                }
            }
            Self::Sign(exponent) => {
                if exponent.value(variables)?.is_even() { 1 } else { -1 }.into()
            }
            Self::IfLess(terms) => {
                let is_less = terms[0].value(variables)? < terms[1].value(variables)?;
                terms[if is_less { 2 } else { 3 }].value(variables)?
            }
        })
    }

    /// The seats in their order of leaving, up to the first turn that has no count.
    fn order(&self, n: u64, p: u64, start: u64, is_first_out: bool) -> Vec<u64> {
        let (mut seats, mut order) = (Vec::from_iter(1..=n), Vec::new());
        for turn in 1..=n {
            let (left, last) = (seats.len(), order.last().copied().unwrap_or(0));
            let gap = if turn == 1 { start } else { last };
            let before = seats.iter().filter(|&&seat| seat < gap).count();
            let count = match left == 1 || (turn == 1 && is_first_out) {
                true => Some(1.into()),
                false => self.value(&[n, p, turn, left as u64, last, before as u64]),
            };
            let Some(count) = count.filter(|count| !count.is_zero()) else { break };
            let index = if count.is_positive() { count - 1 + before } else { count + before };
            order.push(seats.remove(index.mod_floor(&left.into()).try_into().unwrap()));
        }
        order
    }
}

/// Formulas in the first so many of `variables`, often of the shapes that are simplified.
fn terms() -> impl Strategy<Value = Term> {
    let variables = [&[2][..], &[3], &[1, 2], &[1, 3], &[0, 1], &[0, 1, 2, 3], &[1, 2, 3, 4, 5]];
    prop::sample::select(variables.to_vec()).prop_flat_map(|variables| {
        let leaf = prop_oneof![
            8 => prop::sample::select(variables).prop_map(Term::Variable),
            6 => (-4..9i128).prop_map(Term::Constant),
            1 => prop::sample::select(vec![1 << 29, 1 << 50, -1 << 62, 1 << 70]).prop_map(Term::Constant),
        ];
        let binary = |operator, a, b| Term::Binary(operator, Box::new(a), Box::new(b));
        let term = leaf.prop_recursive(3, 10, 3, move |term| {
            let operator = prop::sample::select(vec!["+", "+", "-", "*", "*", "%", "//"]);
            prop_oneof![
                6 => (operator, term.clone(), term.clone()).prop_map(move |(it, a, b)| binary(it, a, b)),
                3 => (prop::sample::select(vec!["%", "//"]), term.clone(), 1..7i128)
                    .prop_map(move |(it, a, by)| binary(it, a, Term::Constant(by))),
                2 => term.clone().prop_map(|exponent| Term::Sign(exponent.into())),
                1 => prop::array::uniform4(term).prop_map(|terms| Term::IfLess(terms.into())),
            ]
        });
        // An odd count is never 0.
        (term, any::<bool>()).prop_map(move |(term, is_odd)| match is_odd {
            true => binary("+", binary("*", term, Term::Constant(2)), Term::Constant(1)),
            false => term,
        })
    })
}

/// A flag, and the seat that it gives a circle.
type Beginning = (&'static str, fn(u64) -> u64);

fn beginnings() -> impl Strategy<Value = Beginning> {
    let beginnings: Vec<Beginning> = vec![
        ("", |_| 1),
        ("", |_| 1),
        ("--start 3", |_| 3),
        ("--first-out 2", |_| 2),
        ("--start n//2+1", |n| n / 2 + 1),
        ("--first-out n", |n| n),
        ("--start n%5", |n| n % 5),
        ("--first-out 17-n", |n| 17u64.saturating_sub(n)),
    ];
    prop::sample::select(beginnings)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn tables_of_random_rules_match_the_count_by_hand(
        term in terms(),
        (flag, seat) in beginnings(),
        (first, last, stride) in prop::sample::select(vec![(1, 24, 1), (9, 70, 4), (13, 13, 1)]),
        algorithm in prop::sample::select(vec!["auto", "auto", "auto --double-check", "naive"]),
    ) {
        let text = term.text();
        let has_p = text.contains('p');
        let (mut expected, mut failing_turn) = (String::new(), None);
        let sizes = (first..=last).step_by(stride).filter(|&n| (1..=n).contains(&seat(n)));
        for (n, p) in sizes.flat_map(|n| [1, 3, 5].into_iter().take(if has_p { 3 } else { 1 }).map(move |p| (n, p))) {
            let order = term.order(n, p, seat(n), flag.starts_with("--first"));
            let Some(last) = order.get(n as usize - 1) else {
                failing_turn = Some(order.len() + 1);
                break;
            };
            expected += &if has_p { format!("{n},{p},{last}\n") } else { format!("{n},{last}\n") };
        }
        let steps = if has_p { "-p 1..5:2" } else { "" };
        let job = format!(
            "survivor -n {first}..{last}:{stride} {steps} --rule '{text}' {flag} --no-header --algorithm {algorithm}"
        );
        let (table, outcome) = output(&job);
        let named_turn = outcome.as_ref().err().map(|error| {
            let words = error.to_string();
            words.split("on turn ").nth(1)?.split([' ', ':']).next()?.parse::<usize>().ok()
        });
        prop_assert_eq!(named_turn, failing_turn.map(Some), "{}: {:?}", job, outcome);
        // A double check may hold back rows that only one of its algorithms has reached.
        let may_end_early = failing_turn.is_some() && algorithm.contains("double");
        prop_assert!(table == expected || (may_end_early && expected.starts_with(&table)), "{}", job);
    }

    #[test]
    fn single_questions_under_random_rules_match_the_count_by_hand(
        term in terms(),
        n in prop_oneof![1..40u64, 100..300u64],
        p in 1..9u64,
        is_first_out: bool,
        seeds: [u64; 4],
    ) {
        let seat = seeds[0] % n + 1;
        let start = if is_first_out { Start::FirstOut } else { Start::At };
        let expression = CountExpression::parse(&term.text()).unwrap();
        let rule = expression.rule_at(&n.into(), &p.into()).with_start(start(seat.into())).unwrap();
        let order = term.order(n, p, seat, is_first_out);
        let failure = format!("on turn {}", order.len() + 1);
        let answer = |found: crate::Result<u64>| found.map_err(|error| error.to_string().contains(&failure));
        for key in seeds.map(|seed| seed % n + 1).into_iter().chain([1, n]) {
            let seat = order.get(key as usize - 1).copied().ok_or(true);
            prop_assert_eq!(answer(seat_at_turn(n, key, &rule)), seat, "{}", term.text());
            let turn = order.iter().position(|&seat| seat == key).map(|at| at as u64 + 1);
            prop_assert_eq!(answer(turn_of_seat(n, key, &rule)), turn.ok_or(true), "{}", term.text());
        }
    }
}

#[test]
fn long_tables_match_the_simulation() {
    for rule in [
        "-n 1000..1040,2500,2510..2570:3 --rule 'letters(turn)+1'",
        "-n 2300..2320 --rule 'prime(turn)*(-1)^turn' --first-out n//3",
        "-n 2300..2310 --rule 'if(turn==700,2^70,turn^2)'",
        "-n 2300..2310 -p 1..3 --rule 'isqrt(left)+p' --start n-5",
        "-n 1100..1103 --rule 'floor(sqrt(turn*n))'",
        "-n 1..150 -p 1..40:3 --rule 'p+turn' --first-out n//2",
        "-n 1..150 -p 1..9 --rule '30*n-p*left'",
        "-n 1270..1290 -p 1,2 --rule '(turn+p)%40*2-31'",
        "-n 1270..1290 --rule 'left%40*2-31' --first-out n//2",
        "-n 1..30 --rule 2*left-3",
        "-n 1..200 --rule 'if(turn==1,n//2+1,2-left%2)'",
        "-n 1..90 --rule 'if(turn>1,turn,-n^2-1)' --start n//2",
        "-n 1..90 -p 1..4 --rule '1+if(left==n,7,p*(-1)^turn*2)' --first-out n",
        "-n 1..90 -p 1..4 --rule 'if(2>turn,p,if(turn!=1,-3,5))'",
        "-n 1..90 --rule 'if(turn<=2,7,3)'",
        "-n 1..90 --rule 'if(1==1,left%3+1,isqrt(left))'",
        "-n 1..400 --counts 3,3,-3,-3 --start n",
        "-n 1..150 --rule=-n --first-out n//2",
        "-n 1..150 -p 1..40 --rule=-p-turn --start 3",
        "-n 1..150 -p 1..9 --rule 2*p-9 --first-out 2",
        "-n 1..150 -p 1..9 --rule=9-2*p",
        "-n 1..150 --rule=2*n-41",
        "-n 1..90 --counts=-9..-2:3,-2^64+1,5..",
        "-n 1..90 -p 1..70 --first-out n//2+1",
        "-n 1..90 -p 1..4 --start n%7",
        "-n 1..60 -p 1..4 --lives 3 --start n//2",
        "-n 1..60 -p 1..4 --line --first-out n-1",
    ] {
        let job = format!("survivor {rule}");
        let literal = csv(&format!("{job} --algorithm naive"));
        assert!(csv(&job) == literal && csv(&format!("{job} --double-check")) == literal, "{job}");
    }
}

#[test]
fn a_rule_gets_the_method_that_its_form_allows() {
    let equals = |rule, other| {
        let [table, expected] =
            [rule, other].map(|it| csv(&format!("survivor -n 10^30 {it} --columns survivor")));
        assert_eq!(table, expected, "{rule}");
    };
    equals("--rule 3", "-p 3");
    equals("--rule left+3", "-p 3");
    equals("--rule 2*p+1 -p 1", "-p 3");
    equals("--rule 2-left%2", "--counts 2,1");
    equals("--rule (turn+p)%2*2+turn%49*0+1 -p 1", "--counts 1,3");
    equals("--rule turn%3+1", "--counts 2,3,1");
    equals("--rule '3*(-1)^((turn-1)//2)'", "--counts 3,3,-3,-3");
    equals("--rule 'if(turn==1,n//2+1,2-left%2)'", "--counts 2,1 --first-out n//2+1");
    equals("--rule 'if(turn>1,3,-1)'", "-p 3 --first-out n");
    let simplified = |text| CountExpression::parse(text).unwrap().rule(&BigUint::from(4u8));
    let growing = Rule::counts(crate::math::circle::Counts::growing(5, 1).unwrap());
    assert_eq!(simplified("p+turn").count(), growing.count());
    let refusal = output("survivor -n 2^64 --rule 'letters(turn)'").1.unwrap_err();
    assert!(
        refusal.to_string().contains("2^64") || refusal.to_string().contains("year"),
        "{refusal}"
    );
}

#[test]
fn a_count_past_the_limit_on_digits_is_reduced() {
    for job in ["survivor -n 1..40", "eliminate -n 40", "sizes -n 1..60 --seat 1..3"] {
        let table = |rule| csv(&format!("{job} --rule '{rule}'"));
        assert_eq!(table("3^(10^12+turn)"), table("3^(10^12+turn)%left+left"), "{job}");
    }
}

#[test]
fn a_second_opinion_takes_the_formula_as_typed() {
    let is_simplified = |choice, sizes| {
        let family = Family::Formula(CountExpression::parse("turn%3+1").unwrap());
        let counting = Counting { steps: None, family, start: Default::default() };
        let counting = counting.for_choice(choice, &Numbers::parse("-n", sizes).unwrap());
        counting.rule_at(&99u8.into(), &1u8.into()).unwrap().is_simplified()
    };
    assert!(!is_simplified(Choice::Second, "1..1000"));
    assert!(is_simplified(Choice::Auto, "1..1000") && is_simplified(Choice::Second, "10^30"));
}

#[test]
fn a_formula_is_cut_into_shards_as_the_step_or_list_that_it_comes_to() {
    for (rule, same) in [
        ("--rule 3", "-p 3"),
        ("--rule turn", "--counts 1.."),
        ("--rule turn%3+1", "--counts 2,3,1"),
        ("--rule p+0*left -p 2..4", "-p 2..4"),
    ] {
        let shard = |it| csv(&format!("survivor -n 1..900 {it} --shard 2/5 --columns n,survivor"));
        assert_eq!(shard(rule), shard(same), "{rule}");
    }
}

#[test]
fn a_table_under_a_formula_goes_on_from_any_stop() {
    for arguments in [
        "-n 6e6 --rule 'letters(turn)'",
        "-n 3e5..3e5+40 --rule 'prime(turn)' --first-out n",
        "-n 3e6..3e6+9 -p 1,2 --rule 'isqrt(left)+p'",
        "-n 1..9000 --counts 3,-1,2 --start n%4",
        "-n 1..3000 -p 1..5 --rule p+(n+turn)%3 --first-out 2",
        "-n 1e12..1e12+700 --rule 20000+left%3",
        "-n 10^3000 --counts=-1000",
    ] {
        assert!(assert_resumable(&format!("survivor {arguments}")) > 0, "{arguments}");
    }
}

#[test]
fn repeating_counts_lose_no_row_where_the_sizes_pass_a_word() {
    for rule in ["--counts 2,3", "--pattern UUDUD", "--rule=-3"] {
        let table = csv(&format!("survivor -n 1e19..3e19:1e17 {rule} --no-header"));
        assert_eq!(table.lines().count(), 201, "{rule}");
        for row in table.lines().skip(83).take(4) {
            let n = row.split(',').next().unwrap();
            assert_eq!(csv(&format!("survivor -n {n} {rule} --no-header")).trim_end(), row);
        }
    }
}
