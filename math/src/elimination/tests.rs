use num_bigint::{BigInt, BigUint};
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::circle::{CountFormula, Counts, Formula, Reads, Rule, Simulation, Start, Turn};
use crate::simd::Level;
use crate::{Error, Result};

const METHODS: [Method; 4] = [Method::Auto, Method::Sweep, Method::Tree, Method::Fenwick];

/// Counts of either sign, up to `most`, that depend on all that they may read.
#[derive(Debug)]
struct Scramble {
    seed: u64,
    most: u64,
    reads_seats: bool,
    fails_on: u64,
}

impl Scramble {
    fn rule(self) -> Rule {
        Rule::formula(Formula::new(self))
    }
}

impl CountFormula for Scramble {
    fn reads(&self) -> Reads {
        if self.reads_seats { Reads::Seats } else { Reads::Size }
    }

    fn count(&self, turn: Turn) -> Result<BigInt> {
        if turn.number == self.fails_on {
            return Err(Error::bad_input(format!("turn {}", turn.number)));
        }
        let read = [turn.number, turn.left, turn.last, turn.before];
        let mix = |hash: u64, word: &u64| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 7;
        let hash = read[..if self.reads_seats { 4 } else { 2 }].iter().fold(self.seed, mix);
        let count = BigInt::from(hash % self.most + 1);
        Ok(if self.seed & hash >> 20 & 1 == 1 { -count } else { count })
    }
}

fn variant(step: BigUint, lives: u64, in_line: bool) -> Result<Rule> {
    let rule = Rule::big_step(step)?.with_lives(lives)?;
    if in_line { rule.in_line() } else { Ok(rule) }
}

fn variants() -> impl Strategy<Value = Result<Rule>> {
    let step = prop_oneof![1..8u64, 1..200u64];
    (step, 1..5u64, any::<bool>()).prop_map(|(p, lives, in_line)| variant(p.into(), lives, in_line))
}

fn rules() -> impl Strategy<Value = Rule> {
    let step = prop_oneof![1..8u64, 1..140u64, 1..10_000u64, 1..=u64::MAX, u64::MAX - 1..];
    let list = prop::collection::vec(prop_oneof![1..5u64, step.clone()], 1..5);
    prop_oneof![
        4 => step.clone().prop_map(Rule::step),
        1 => any::<u64>().prop_map(|p| Rule::big_step(BigUint::from(p).pow(3) + 1u8)),
        1 => list.prop_map(|list| Counts::repeating(&list).map(Rule::counts)),
        1 => (1..9u64, step).prop_map(|(first, by)| Counts::growing(first, by).map(Rule::counts)),
        3 => variants(),
        3 => (any::<u64>(), 1..300u64, any::<bool>()).prop_map(|(seed, most, reads_seats)| {
            Ok(Scramble { seed, most, reads_seats, fails_on: 0 }.rule())
        }),
        2 => "[UD]{0,4}DU{0,3}".prop_map(|word| Counts::from_pattern(&word).map(Rule::counts)),
    ]
    .prop_map(Result::unwrap)
}

fn circles() -> impl Strategy<Value = (u64, Rule)> {
    let seams = select(vec![1, 2, 63, 64, 65, 127, 128, 129, 511, 512, 513, 2047, 2048, 2049]);
    let sizes = prop_oneof![seams, 1..200u64, 1..5000u64];
    (sizes, rules(), any::<u64>(), 0..4).prop_map(|(n, rule, seat, kind)| {
        let seat = (seat % n + 1).into();
        let start = match kind {
            0 => Start::At(seat),
            1 => Start::FirstOut(seat),
            _ => Start::default(),
        };
        (n, rule.with_start(start).unwrap())
    })
}

fn next_seats(simulator: &mut Simulator, len: usize) -> Vec<u64> {
    let mut seats = vec![0; len];
    let found = simulator.fill(&mut seats).unwrap();
    seats[..found].to_vec()
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn every_method_agrees_with_the_literal_simulation((n, rule) in circles(), len in 1..1200usize) {
        let literal: Vec<u64> = Simulation::new(n, &rule).unwrap().collect();
        prop_assert_eq!(&Elimination::new(n, &rule).unwrap().collect::<Vec<_>>(), &literal);
        for (method, level) in METHODS.iter().flat_map(|&m| Level::available().into_iter().map(move |l| (m, l))) {
            let mut simulator = Simulator::new(n, &rule, method, level).unwrap();
            for expected in literal.chunks(len) {
                prop_assert_eq!(next_seats(&mut simulator, len), expected, "{:?} {:?}", method, level);
            }
            prop_assert_eq!(simulator.fill(&mut [0; 3]), Ok(0));
        }
    }

    #[test]
    fn whole_rounds_and_whole_laps_change_nothing(
        n in 1..70u64,
        (step, power) in (1..150u64, select(vec![1, 1, 9, 30])),
        lives in select(vec![1, 2, 3, 4, 5, 16, 17, 18, 100, 256, 257, 258]),
        (in_line, is_chosen, seat) in any::<(bool, bool, u64)>(),
    ) {
        let start = if is_chosen { Start::FirstOut } else { Start::At };
        let rule = variant(BigUint::from(step).pow(power), lives, in_line).unwrap();
        let rule = rule.with_start(start((seat % n + 1).into())).unwrap();
        let literal: Vec<u64> = Simulation::new(n, &rule).unwrap().collect();
        for method in METHODS {
            let order: Vec<u64> = Elimination::with_method(n, &rule, method).unwrap().collect();
            prop_assert_eq!(&order, &literal, "{:?}", method);
        }
    }

    #[test]
    fn a_failure_comes_after_the_seats_before_it(
        (n, seed, reads_seats) in (2..1500u64, any::<u64>(), any::<bool>()),
        most in select(vec![3, 5000]),
    ) {
        let rule = Scramble { seed, most, reads_seats, fails_on: seed % n + 1 }.rule();
        let count = |kind| Circle::new(n, &rule, kind, Level::best()).unwrap().seats_until_failure(n);
        let literal = count(CircleKind::Literal);
        prop_assert_eq!(literal.0.len() as u64, if literal.1.is_ok() { n } else { seed % n });
        for method in METHODS {
            prop_assert_eq!(&count(CircleKind::Indexed(method)), &literal, "{:?}", method);
        }
    }

    #[test]
    fn a_snapshot_is_the_same_for_every_method_and_resumes_under_any(
        (n, rule) in circles(),
        turn: u64,
    ) {
        let turn = (turn % (n + 1)) as usize;
        let rest: Vec<u64> = Simulation::new(n, &rule).unwrap().skip(turn).collect();
        let snapshots = METHODS.map(|method| {
            let mut simulator = Simulator::new(n, &rule, method, Level::best()).unwrap();
            next_seats(&mut simulator, turn);
            simulator.snapshot()
        });
        for (method, snapshot) in METHODS.into_iter().zip(snapshots.iter().rev()) {
            prop_assert_eq!(snapshot, &snapshots[0]);
            let resumed = Simulator::resume(n, &rule, method, Level::portable(), snapshot.clone());
            prop_assert_eq!(&next_seats(&mut resumed.unwrap(), n as usize), &rest);
        }
    }
}

#[test]
fn taller_trees_agree_with_fenwick() {
    let circles = [(65_535, 3), (65_536, 700), (65_537, 1_000_000_007), ((1 << 20) + 1, 70_001)];
    let rules = circles.map(|(n, p)| (n, Rule::step(p).unwrap()));
    for (n, rule) in rules.into_iter().chain([(65_537, variant(9001u16.into(), 2, true).unwrap())])
    {
        let order = |method, level| {
            next_seats(&mut Simulator::new(n, &rule, method, level).unwrap(), 100_000)
        };
        let expected = order(Method::Fenwick, Level::portable());
        for level in Level::available() {
            assert!(order(Method::Tree, level) == expected, "{n} {rule:?} {level:?}");
            assert!(order(Method::Auto, level) == expected, "{n} {rule:?} {level:?}");
        }
    }
}

#[test]
fn methods_agree_on_more_lives_than_could_be_counted() {
    let lives = [65_537, 1 << 32, (1 << 32) + 1, u64::MAX];
    for (lives, (n, p)) in lives.into_iter().zip([(300, 7u8), (1000, 6), (129, 64), (700, 35)]) {
        for in_line in [false, true] {
            let rule = variant(p.into(), lives, in_line).unwrap();
            let orders = METHODS.map(|method| Elimination::with_method(n, &rule, method).unwrap());
            let orders = orders.map(Vec::from_iter);
            assert!(orders.iter().all(|order| *order == orders[0]), "{n} {p} {lives} {in_line}");
        }
    }
}

#[test]
fn a_count_with_lives_is_cancelled_within_a_turn() {
    let (flag, rule) =
        (std::sync::Arc::new(true.into()), variant(3u8.into(), u64::MAX, false).unwrap());
    let mut literal = Simulation::new(7, &rule).unwrap();
    let simulators = METHODS.map(|method| Simulator::new(7, &rule, method, Level::best()).unwrap());
    crate::interrupt::watching(&flag, || {
        assert_eq!(literal.try_next(), Err(Error::cancelled()));
        for mut simulator in simulators {
            assert_eq!(simulator.fill(&mut [0]), Err(Error::cancelled()));
        }
    });
}

#[test]
fn a_snapshot_of_another_circle_is_refused() {
    let (rule, level) = (Rule::step(3).unwrap(), Level::best());
    let snapshot = Simulator::new(100, &rule, Method::Auto, level).unwrap().snapshot();
    for n in [64, 99, 101, 200] {
        assert!(Simulator::resume(n, &rule, Method::Auto, level, snapshot.clone()).is_err());
    }
}

#[test]
fn the_iterator_knows_its_length() {
    let mut order = Elimination::new(1000, &Rule::step(7).unwrap()).unwrap();
    for left in (1..=1000).rev() {
        assert_eq!(order.len(), left);
        assert!(order.next().is_some());
    }
    assert_eq!((order.next(), order.next(), order.len()), (None, None, 0));
}

#[test]
fn impossible_circles_are_refused() {
    let rule = Rule::step(3).unwrap();
    assert_eq!(Elimination::new(0, &rule).unwrap_err().kind(), crate::ErrorKind::BadInput);
    let error = Elimination::new(u64::MAX, &rule).unwrap_err();
    assert_eq!(error.kind(), crate::ErrorKind::Unfinished);
    assert!(error.to_string().contains("2.6 EiB"), "{error}");
}

#[test]
fn a_cancelled_circle_is_neither_built_nor_counted() {
    let (flag, rule) = (std::sync::Arc::new(true.into()), Rule::step(3).unwrap());
    for kind in METHODS.map(CircleKind::Indexed).into_iter().chain([CircleKind::Literal]) {
        let new = || Circle::new(7, &rule, kind, Level::best());
        let mut circle = new().unwrap();
        crate::interrupt::watching(&flag, || {
            assert_eq!(new().err(), Some(crate::Error::cancelled()));
            assert_eq!(circle.next_seats(7), Err(crate::Error::cancelled()));
        });
        assert_eq!(circle.next_seats(3), Ok(vec![3, 6, 2]));
    }
}
