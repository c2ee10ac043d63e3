use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use proptest::prelude::*;

use super::*;
use crate::circle::{Counts, Start, Stretch};
use crate::runs::{self, Run};
use crate::testing::seeded;

const METHODS: [ClimbMethod; 4] =
    [ClimbMethod::Auto, ClimbMethod::Recurrence, ClimbMethod::Jump, ClimbMethod::Second];

fn big(max_limbs: usize) -> impl Strategy<Value = BigUint> {
    prop::collection::vec(any::<u32>(), 1..2 * max_limbs)
        .prop_map(|limbs| BigUint::new(limbs) + 1u8)
}

/// Of every length in bits, and often at the top of the range.
fn word() -> impl Strategy<Value = u64> {
    let any_length = (any::<u64>(), 0..64u32).prop_map(|(bits, shift)| (bits >> shift).max(1));
    prop_oneof![3 => any_length, 1 => u64::MAX - 3..=u64::MAX]
}

/// Rules under which a huge circle is quick.
fn short_rule() -> impl Strategy<Value = Rule> {
    prop_oneof![
        prop_oneof![1..10u64, 60..70u64, 1..400u64].prop_map(|p| Rule::step(p).unwrap()),
        "[UD]{0,5}D[UD]{0,3}".prop_map(|word| Rule::counts(Counts::from_pattern(&word).unwrap())),
    ]
}

fn any_rule() -> impl Strategy<Value = Rule> {
    let stretch = (1..9u64, 0..4u64, prop::option::of(1..6000u64))
        .prop_map(|(first, stride, len)| Stretch { first, stride, len });
    prop_oneof![
        short_rule(),
        word().prop_map(|p| Rule::step(p).unwrap()),
        big(4).prop_map(|p| Rule::big_step(p).unwrap()),
        prop::collection::vec(word(), 1..4)
            .prop_map(|counts| Rule::counts(Counts::repeating(&counts).unwrap())),
        (word(), word()).prop_map(|(a, b)| Rule::counts(Counts::growing(a, b).unwrap())),
        (1..5u64, stretch).prop_map(|(first, last)| {
            let head = Stretch { first, stride: 1, len: Some(first) };
            Rule::counts(Counts::new(None, vec![head, last]).unwrap())
        }),
    ]
}

fn run() -> impl Strategy<Value = Run> {
    (1..60u64, 1..5u64, 1..30u64).prop_map(|(first, stride, len)| Run { first, stride, len })
}

fn started(rule: Rule, n: &BigUint, (kind, seat): (u8, u64)) -> Rule {
    let seat = seat % n + 1u8;
    match kind % 3 {
        0 => rule,
        1 => rule.with_start(Start::At(seat)).unwrap(),
        _ => rule.with_start(Start::FirstOut(seat)).unwrap(),
    }
}

/// The answer, with the state moved to a new trace after every slice.
fn in_slices(new: impl Fn() -> Trace, seconds: f64) -> BigUint {
    let mut trace = new();
    loop {
        if let Some(answer) = trace.advance(seconds).unwrap() {
            return answer;
        }
        let state = trace.state();
        trace = new();
        trace.resume(state);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_method_matches_the_simulation(n in 1..120u64, rule in any_rule(), start: (u8, u64)) {
        let rule = started(rule, &n.into(), start);
        let order: Vec<u64> = Simulation::new(n, &rule)?.collect();
        for (turn, &seat) in (1..).zip(&order).step_by(1 + n as usize / 8) {
            prop_assert_eq!(turn_of_seat(n, seat, &rule)?, turn);
            for method in METHODS {
                prop_assert_eq!(word_seat(method, n, turn, &rule)?, seat, "{:?}", method);
            }
        }
        for algorithm in [survivor, naive, recurrence, jump] {
            prop_assert_eq!(Some(&algorithm(n, &rule)?), order.last());
        }
        if let Ok(seat) = binary(n, &rule) {
            prop_assert_eq!(Some(&seat), order.last());
        }
    }

    #[test]
    fn a_reciprocal_divides_exactly(x in word(), divisor in word()) {
        for x in [x, x - x % divisor, x - 1] {
            prop_assert_eq!(words::Divisor::new(divisor).div_rem(x), (x / divisor, x % divisor));
        }
    }

    #[test]
    fn word_loops_agree_from_any_place(to in word(), p in word(), laps in 0..3000u128, x: u64) {
        let rows = (laps * u128::from(to / p + 1)).min(u128::from(to - 1)) as u64;
        let from = Place { size: to - rows, position: x % (to - rows) };
        let expected = CountAtSize::Word(p).climb(from, to, ClimbMethod::Second);
        prop_assert_eq!(CountAtSize::Word(p).climb(from, to, ClimbMethod::Auto), expected);
        prop_assert_eq!(words::jump(from, to, p), expected);
        if rows < 20_000 {
            prop_assert_eq!(words::rows(from, to, p), expected);
            prop_assert_eq!(words::divide_rows(from, to, p), expected);
        }
    }

    #[test]
    fn early_turns_of_a_huge_circle_are_inverses(
        n in prop_oneof![word().prop_map(BigUint::from), big(4)],
        turn in 1..200u64,
        rule in any_rule(),
        start: (u8, u64),
    ) {
        let (turn, rule) = (turn % &n + 1u8, started(rule, &n, start));
        let seat = seat_at_turn_big(&n, &turn, &rule)?;
        prop_assert_eq!(&finish(Trace::seat_by(ClimbMethod::Recurrence, &n, &turn, &rule)?)?, &seat);
        prop_assert_eq!(turn_of_seat_big(&n, &seat, &rule)?, turn);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn late_turns_of_a_huge_circle_are_inverses_in_any_slices(
        n in prop_oneof![word().prop_map(BigUint::from), big(6)],
        left in prop_oneof![Just(BigUint::ZERO), big(5)],
        rule in short_rule(),
        start: (u8, u64),
        seconds in 1e-6..1e-4,
    ) {
        let (turn, rule) = (&n - left % &n, started(rule, &n, start));
        let seat = in_slices(|| Trace::seat_at_turn(&n, &turn, &rule).unwrap(), seconds);
        prop_assert_eq!(&finish(Trace::seat_by(ClimbMethod::Jump, &n, &turn, &rule)?)?, &seat);
        prop_assert_eq!(in_slices(|| Trace::turn_of_seat(&n, &seat, &rule).unwrap(), seconds), turn);
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_union_holds_each_member_once(runs in prop::collection::vec(run(), 1..6)) {
        let expected: BTreeSet<u64> = runs.iter().copied().flat_map(runs::members).collect();
        prop_assert!(runs::union(runs.iter().copied()).into_iter().flat_map(runs::members).eq(expected));
    }
}

#[test]
fn divide_and_conquer_matches_the_textbook_iteration() {
    for (p, digits) in [(2u64, 900), (3, 2000), (4, 1500), (5, 700), (10, 300), (65, 90), (999, 25)]
    {
        let (n, rule) = (BigUint::from(10u8).pow(digits), Rule::step(p).unwrap());
        let (mut label, limit) = (BigUint::one(), &n * (p - 1));
        while label <= limit {
            label += (&label + (p - 2)) / (p - 1);
        }
        let seat = &n * p + 1u8 - label;
        assert_eq!(survivor_big(&n, &rule).unwrap(), seat, "p = {p}");
        assert_eq!(turn_of_seat_big(&n, &seat, &rule).unwrap(), n, "p = {p}");
    }
}

#[test]
fn a_few_laps_of_a_large_step_on_a_huge_circle() {
    for p in [1 << 20, 1_000_000_007, 1 << 63, u64::MAX] {
        for bits in [65u32, 130, 700, 3000] {
            let (n, rule) = ((BigUint::one() << bits) - 77u8, Rule::step(p).unwrap());
            let turn = &n / p * 300u16;
            let seat = seat_at_turn_big(&n, &turn, &rule).unwrap();
            let jumped = Trace::seat_by(ClimbMethod::Jump, &n, &turn, &rule).unwrap();
            assert_eq!(finish(jumped).unwrap(), seat, "{p} {bits}");
            assert_eq!(turn_of_seat_big(&n, &seat, &rule).unwrap(), turn, "{p} {bits}");
        }
    }
}

#[test]
fn the_rotation_holds_at_every_power_of_two() {
    let rule = Rule::step(2).unwrap();
    for n in
        (1..=64).flat_map(|bits| [0, 1].map(|more| (u64::MAX >> (64 - bits)).saturating_add(more)))
    {
        let expected = 2 * (n - (1 << n.ilog2())) + 1;
        for algorithm in [survivor, binary, jump] {
            assert_eq!(algorithm(n, &rule), Ok(expected));
        }
    }
}

#[test]
fn bad_and_endless_questions_are_refused() {
    let kind = |result: Result<u64>| result.unwrap_err().kind();
    let rule = Rule::step(3).unwrap();
    for algorithm in [survivor, naive, recurrence, jump, binary] {
        assert_eq!(kind(algorithm(0, &rule)), crate::ErrorKind::BadInput);
    }
    for outside in [0, 6] {
        assert_eq!(kind(seat_at_turn(5, outside, &rule)), crate::ErrorKind::BadInput);
        assert_eq!(kind(turn_of_seat(5, outside, &rule)), crate::ErrorKind::BadInput);
    }
    // Half of these rows are past the last that can be leapt.
    let (n, rule) = (u64::MAX, Rule::step(u64::MAX).unwrap());
    for algorithm in [survivor, naive, recurrence, jump] {
        assert_eq!(kind(algorithm(n, &rule)), crate::ErrorKind::Unfinished);
    }
    assert_eq!(turn_of_seat(n, n, &rule), Ok(1));
}

#[test]
fn a_climb_of_many_slices_matches_one_stride() {
    for (n, p) in [(40_000_000, 7), (30_000_000, 20_000_001), (1 << 62, 300_000)] {
        let rule = Rule::step(p).unwrap();
        let whole =
            CountAtSize::Word(p).climb(Place { size: 1, position: 0 }, n, ClimbMethod::Jump) + 1;
        let sliced = if p == 7 { recurrence } else { survivor };
        assert_eq!(sliced(n, &rule), Ok(whole));
    }
}

#[test]
fn cancelled_questions_end_at_once() {
    let (n, huge) = (1 << 39, BigUint::from(10u8).pow(10_000));
    let steps = [3, 1 << 38].map(Rule::step).map(Result::unwrap);
    let listed = Rule::counts(Counts::repeating(&[3, 1, 2]).unwrap());
    interrupt::watching(&Arc::new(AtomicBool::new(true)), || {
        for rule in steps.iter().chain([&listed]) {
            let answers =
                [survivor(n, rule), recurrence(n, rule), turn_of_seat(n, 5, rule), naive(99, rule)];
            assert_eq!(answers.map(Result::err), [(); 4].map(|()| Some(Error::cancelled())));
        }
        assert_eq!(survivor_big(&huge, &steps[0]), Err(Error::cancelled()));
        assert_eq!(turn_of_seat_big(&huge, &huge, &steps[0]), Err(Error::cancelled()));
    });
    assert_eq!(survivor(41, &steps[0]), Ok(31));
}
