use num_bigint::{BigInt, BigUint};
use proptest::prelude::*;

use super::short_cycles::ShortCycles;
use super::*;
use crate::circle::{Counts, Start};
use crate::shuffle::kernel::{Calls, is_one_cycle_reversed};
use crate::testing::seeded;

const DOUBLING: [Kind; 4] = [Kind::Monge, Kind::Milk, Kind::FaroOut, Kind::FaroIn];

fn step(p: u64) -> Rule {
    Rule::step(p).unwrap()
}

fn by_hand(shuffle: impl Into<Shuffle>, n: u64, rule: &Rule) -> Permutation {
    shuffle.into().deal_by_hand(n, || kind::literal_seats(n, rule)).unwrap()
}

fn lengths(cycles: &LongCycles) -> CycleType {
    let word = |number: &BigUint| number.to_u64().unwrap();
    CycleType::from_runs(
        cycles.runs().map(|(length, count)| (word(length), word(&count))).collect(),
    )
}

fn permutations(most: u64) -> impl Strategy<Value = Permutation> {
    let piles = (0..=most).prop_flat_map(|n| Just(Vec::from_iter(1..=n)).prop_shuffle());
    piles.prop_map(|pile| Permutation::from_pile(&pile).unwrap())
}

/// A size, and a rule that fits it and counts the same on each turn after the first.
fn steady_rules() -> impl Strategy<Value = (u64, Rule)> {
    let counts = prop_oneof![
        (1..12u64).prop_map(step),
        (1..=u64::MAX).prop_map(step),
        any::<u64>().prop_map(|low| Rule::big_step((BigUint::one() << 70) + low).unwrap()),
        "U{0,3}DU{0,3}".prop_map(|word| Rule::counts(Counts::from_pattern(&word).unwrap())),
    ];
    (1..300u64, counts, any::<u64>(), 0..3).prop_map(|(n, rule, seat, start)| {
        let seat = BigUint::from(seat % n + 1);
        let start = [Start::default(), Start::At(seat.clone()), Start::FirstOut(seat)]
            [start as usize]
            .clone();
        (n, rule.with_start(start).unwrap())
    })
}

/// A move that fits `n` cards.
fn moves(n: u64) -> impl Strategy<Value = Move> {
    let times = prop_oneof![-3..4i128, any::<i128>()];
    let repeated = (single_moves(n), times)
        .prop_map(|(step, times)| Move::Repeated(step.into(), times.into()));
    prop_oneof![3 => single_moves(n), 1 => repeated]
}

fn gather(order: &[u64]) -> Move {
    Move::Gather(Permutation::from_pile(order).unwrap().into())
}

fn single_moves(n: u64) -> impl Strategy<Value = Move> {
    let pile = Just(Vec::from_iter(1..=n)).prop_shuffle();
    let prime_to_n = move |from: i64| (from..).find(|k| k.unsigned_abs().gcd(&n) == 1).unwrap();
    let order = (1..9u64).prop_flat_map(|piles| Just(Vec::from_iter(1..=piles)).prop_shuffle());
    prop_oneof![
        (-999..999i64).prop_map(move |from| Move::Increment(prime_to_n(from).into())),
        (0..=n).prop_map(|cards| Move::ReverseTop(cards.into())),
        order.prop_map(|order| gather(&order)),
        prop::sample::select(Kind::ALL).prop_map(Move::from),
        any::<i128>().prop_map(|cards| Move::Cut(cards.into())),
        prop_oneof![1..=n + 2, 1..=u64::MAX].prop_map(|piles| Move::Piles(piles.into())),
        (0..=n).prop_map(|cards| Move::FaroOut(cards.into())),
        (0..=n).prop_map(|cards| Move::FaroIn(cards.into())),
        pile.prop_map(|pile| Permutation::from_pile(&pile).unwrap().into()),
    ]
}

/// Checks every fast answer against dealing by hand, and says whether a closed form gave the cycles.
fn assert_matches_hand(shuffle: &Shuffle, n: u64, rule: &Rule) -> bool {
    let (expected, size) = (by_hand(shuffle.clone(), n, rule), BigUint::from(n));
    let (cycles, case) = (expected.naive_cycle_type().unwrap(), format!("{shuffle:?} of {n}"));
    assert_eq!(shuffle.deal(n, rule).unwrap(), expected, "{case}");
    assert_eq!(shuffle.order(&size, rule).unwrap(), cycles.order(), "{case}");
    let sign = shuffle.sign_by_formula(&size, Steady::of(rule).as_ref());
    assert_eq!(sign, Some(cycles.sign()), "{case}");
    let (path, positions) = (CardPath::new(shuffle, &size, rule).unwrap(), expected.positions());
    // Some paths take a round for each card of a long cycle.
    let stride = if path.seconds() < 1e-5 { 1 } else { 1 + n as usize / 3 };
    for card in (1..=n).rev().step_by(stride).filter(|_| path.seconds() < 1e-3) {
        assert_eq!(path.position(&card.into()), Ok(positions[card as usize - 1].into()), "{case}");
    }
    assert_eq!(shuffle.position(&size, &BigUint::one(), rule), Ok(positions[0].into()), "{case}");
    let doubling = shuffle.doubling(&size);
    let found = [
        shuffle.affine(&size).map(|map| map.cycles()),
        shuffle.affine(&size).map(|map| map.cycles_from_fixed_points()),
        doubling.as_ref().map(Doubling::cycles_from_divisors),
        doubling.as_ref().map(Doubling::cycles_from_fixed_points),
    ];
    for once in found.iter().flatten() {
        let found = once.clone().unwrap().pow(shuffle.repeats());
        assert_eq!(lengths(&found), cycles, "{case}");
        assert_eq!(found.longest_cycle(), cycles.longest_cycle().into(), "{case}");
    }
    found.iter().any(Option::is_some)
}

#[test]
fn the_conventions_on_seven_cards() {
    let pile = |only: Move| Shuffle::from_moves([only]).unwrap().deal(7, &step(2)).unwrap().pile();
    assert_eq!(pile(Kind::Reverse.into()), [7, 6, 5, 4, 3, 2, 1]);
    assert_eq!(pile(Move::Cut(2.into())), [3, 4, 5, 6, 7, 1, 2]);
    assert_eq!(pile(Move::Cut((-1).into())), [7, 1, 2, 3, 4, 5, 6]);
    assert_eq!(pile(Move::Piles(3.into())), [3, 6, 2, 5, 1, 4, 7]);
    assert_eq!(pile(Move::FaroOut(2.into())), [3, 4, 5, 1, 6, 2, 7]);
    assert_eq!(pile(Move::FaroIn(2.into())), [3, 4, 5, 6, 1, 7, 2]);
    assert_eq!(pile(Move::FaroIn(4.into())), pile(Kind::FaroOut.into()));
    assert_eq!(pile(Move::Increment(3.into())), [1, 6, 4, 2, 7, 5, 3]);
    assert_eq!(pile(Move::ReverseTop(3.into())), [3, 2, 1, 4, 5, 6, 7]);
    assert_eq!(pile(gather(&[2, 1, 3])), [2, 5, 1, 4, 7, 3, 6]);
}

#[test]
fn every_order_of_gathering_a_few_piles_matches_the_hand() {
    let mut orders = vec![vec![]];
    for piles in 1..=4 {
        let inserted = |order: &Vec<u64>, at| [&order[..at], &[piles], &order[at..]].concat();
        let longer = orders.iter().flat_map(|it| (0..=it.len()).map(move |at| inserted(it, at)));
        orders = longer.collect();
        for (order, n) in orders.iter().flat_map(|order| (1..=13).map(move |n| (order, n))) {
            let shuffle = Shuffle::from_moves([gather(order)]).unwrap();
            let is_closed = assert_matches_hand(&shuffle, n, &step(2));
            assert!(is_closed || piles > 2, "{order:?} of {n}");
            assert_matches_hand(&shuffle.repeated((-2).into()), n, &step(2));
        }
    }
}

#[test]
fn a_card_is_followed_where_no_deck_can_be_dealt() {
    let position = |moves: &[Move], times: BigInt, n: &BigUint, card: &BigUint| {
        Shuffle::from_moves(moves.to_vec()).unwrap().repeated(times).position(n, card, &step(3))
    };
    let (n, card, times) = ((BigUint::one() << 127u8) - 1u8, 2020u32, BigUint::from(10u8).pow(40));
    let expected = BigUint::from(7u8 * 16).modpow(&times, &n) * (card - 1) % &n + 1u8;
    let moves =
        [Move::Increment(7.into()), Move::Repeated(Move::from(Kind::FaroOut).into(), 4.into())];
    assert_eq!(position(&moves, times.clone().into(), &n, &card.into()), Ok(expected));

    // The order of each comes from number theory that shares nothing with the path.
    let n = BigUint::one() << 64u8;
    for kind in DOUBLING {
        let order = BigInt::from(Shuffle::from(kind).order(&n, &step(2)).unwrap());
        let after = |times| position(&[kind.into()], times, &n, &card.into()).unwrap();
        assert_eq!(after(&order * -5 + 3), after(3.into()), "{kind}");
    }

    let moves =
        [Kind::Josephus.into(), gather(&[2, 1, 3]), Move::FaroIn(99.into()), Kind::Monge.into()];
    let there = position(&moves, 3.into(), &n, &card.into()).unwrap();
    assert_eq!(position(&moves, (-3).into(), &n, &there), Ok(card.into()));
    assert!(position(&moves, times.into(), &n, &there).is_err());
    for outside in [BigUint::ZERO, &n + 1u8] {
        assert!(position(&moves, 1.into(), &n, &outside).is_err());
    }
}

#[test]
fn every_number_of_every_move_matches_the_hand() {
    for (n, k) in (1..=40).flat_map(|n| (0..=n).map(move |k| (n, k))) {
        let matches =
            |only| assert_matches_hand(&Shuffle::from_moves([only]).unwrap(), n, &step(2));
        assert!(matches(Move::Cut(k.into())));
        assert_eq!(matches(Move::Piles((k + 1).into())), n % (k + 1) <= 1 || k + 1 >= n);
        matches(Move::FaroOut(k.into()));
        matches(Move::FaroIn(k.into()));
        assert!(matches(Move::ReverseTop(k.into())));
        assert!(k.gcd(&n) > 1 || matches(Move::Increment(k.into())));
    }
}

#[test]
fn a_reversal_keeps_a_closed_form() {
    for (kind, n) in DOUBLING.into_iter().flat_map(|kind| (1..=200).map(move |n| (kind, n))) {
        for kinds in [[kind, Kind::Reverse], [Kind::Reverse, kind]] {
            assert!(assert_matches_hand(&Shuffle::new(&kinds).unwrap(), n, &step(2)));
        }
    }
}

/// Prime powers are where a map with no fixed point has its special cases.
#[test]
fn maps_with_no_fixed_point_match_the_hand() {
    for n in [16, 27, 32, 36, 45, 64] {
        for piles in (1..n).filter(|piles| (n - 1) % piles == 0) {
            for (cut, reversals) in (0..n).flat_map(|cut| [(cut, 0), (cut, 1)]) {
                let moves =
                    [Move::Piles(piles.into()), Move::Cut(cut.into()), Kind::Reverse.into()];
                let shuffle = Shuffle::from_moves(moves[..2 + reversals].to_vec()).unwrap();
                assert!(assert_matches_hand(&shuffle, n, &step(2)));
            }
        }
    }
}

#[test]
fn affine_maps_agree_where_no_deck_can_be_dealt() {
    let (cut, reverse) = (|cards: i32| Move::Cut(cards.into()), Move::from(Kind::Reverse));
    let lists = [
        [cut(6), reverse.clone()],
        [Kind::FaroIn.into(), reverse.clone()],
        [Kind::FaroOut.into(), reverse],
        [Move::Piles(3.into()), cut(-5)],
    ];
    let mut maps = 0;
    for (bits, more) in [32, 63, 64].into_iter().flat_map(|bits| (0..4u8).map(move |m| (bits, m))) {
        let n = (BigUint::one() << bits) + more - 1u8;
        for map in lists.iter().filter_map(|moves| Affine::of(moves, &n)) {
            let cycles = map.cycles().unwrap();
            assert_eq!(map.cycles_from_fixed_points().unwrap(), cycles, "{map:?}");
            assert_eq!(cycles.runs().map(|(length, count)| length * count).sum::<BigUint>(), n);
            maps += 1;
        }
    }
    assert!(maps > 36);
}

#[test]
fn sized_faros_are_not_dealt_where_they_equal_a_closed_form() {
    for (n, cut) in (1..=40u64).flat_map(|n| (0..=n).map(move |cut| (n, cut))) {
        let faros = [(Move::FaroOut(cut.into()), n / 2), (Move::FaroIn(cut.into()), n.div_ceil(2))];
        for (faro, even_cut) in faros {
            let is_closed = |more: &[Move]| {
                let shuffle = Shuffle::from_moves([faro.clone()].iter().chain(more).cloned());
                assert_matches_hand(&shuffle.unwrap(), n, &step(2))
            };
            assert!(is_closed(&[]) || (1..even_cut).contains(&cut), "{faro} of {n}");
            let idle = [Kind::Reverse.into(), Move::Cut(n.into()), Move::Piles(1.into())];
            assert!(is_closed(&idle) || cut != even_cut, "{faro} of {n}");
        }
    }
}

#[test]
fn a_move_that_does_not_fit_is_refused() {
    let given = Permutation::identity(6).unwrap().into();
    let never = Move::Repeated(Move::Increment(14.into()).into(), 0.into());
    let sized = [Move::Piles(0.into()), Move::FaroIn(8.into()), Move::FaroOut((-1).into())];
    for only in sized.into_iter().chain([given, never, Move::ReverseTop(8.into()), gather(&[])]) {
        let shuffle = Shuffle::from_moves([only]).unwrap().repeated(0.into());
        assert!(shuffle.deal(7, &step(2)).is_err());
        assert!(shuffle.order(&7u8.into(), &step(2)).is_err());
        assert!(CycleMethod::Naive.deal(&shuffle, 7, &step(2), Level::best()).is_err());
    }
}

#[test]
fn the_conventions_on_eight_and_five_cards() {
    let pile = |kind: Kind, n| kind.deal(n, &step(2)).unwrap().pile();
    assert_eq!(pile(Kind::Josephus, 8), [1, 5, 7, 3, 8, 6, 4, 2]);
    assert_eq!(pile(Kind::Elimination, 8), [2, 4, 6, 8, 3, 7, 5, 1]);
    assert_eq!(pile(Kind::Monge, 8), [8, 6, 4, 2, 1, 3, 5, 7]);
    assert_eq!(pile(Kind::Milk, 8), [4, 5, 3, 6, 2, 7, 1, 8]);
    assert_eq!(pile(Kind::FaroOut, 8), [1, 5, 2, 6, 3, 7, 4, 8]);
    assert_eq!(pile(Kind::FaroIn, 8), [5, 1, 6, 2, 7, 3, 8, 4]);
    assert_eq!(pile(Kind::Milk, 5), [3, 2, 4, 1, 5]);
    assert_eq!(pile(Kind::FaroOut, 5), [1, 4, 2, 5, 3]);
    assert_eq!(pile(Kind::FaroIn, 5), [3, 1, 4, 2, 5]);
}

#[test]
fn what_is_not_a_deck_is_refused() {
    for pile in [&[1, 1][..], &[0, 1], &[1, 3]] {
        assert!(Permutation::from_pile(pile).is_err());
    }
    let deck = |n| Permutation::identity(n);
    assert!(deck(3).unwrap().then(&deck(4).unwrap()).is_err());
    assert!(deck(1 << 31).is_err());
    assert!(Shuffle::new(&[]).is_err());
    for &kind in Kind::ALL {
        assert!(kind.deal(0, &step(2)).is_err());
        assert!(Shuffle::from(kind).order(&BigUint::ZERO, &step(2)).is_err());
        assert_eq!(kind.to_string().parse(), Ok(kind));
    }
}

#[test]
fn an_order_passes_every_machine_word() {
    let primes = crate::arithmetic::primes_up_to(120);
    let mut pile = Vec::new();
    for &prime in &primes {
        let before = pile.len() as u64;
        pile.extend((1..=prime).map(|card| before + card % prime + 1));
    }
    let shuffle = Permutation::from_pile(&pile).unwrap();
    let order: BigUint = primes.iter().product();
    assert!(order.bits() > 128);
    assert_eq!(shuffle.order(), order);
    assert_eq!(shuffle.pow(&(BigInt::from(order) * -7 + 1)), shuffle);
}

#[test]
fn closed_forms_match_dealing() {
    for (kind, n) in DOUBLING.into_iter().flat_map(|kind| (1..=700).map(move |n| (kind, n))) {
        let dealt = by_hand(kind, n, &step(2)).naive_cycle_type().unwrap();
        let doubling = Doubling::of(kind, &n.into()).unwrap();
        let cycles = doubling.cycles_from_divisors().unwrap();
        assert_eq!(lengths(&cycles), dealt, "{kind} {n}");
        assert_eq!(doubling.cycles_from_fixed_points().unwrap(), cycles, "{kind} {n}");
        assert_eq!((doubling.order().unwrap(), cycles.order()), (dealt.order(), dealt.order()));
        assert_eq!(cycles.sign(), dealt.sign());
        let times = BigUint::from(n % 13);
        assert_eq!(lengths(&cycles.pow(&times)), dealt.pow(&times), "{kind} {n}");
    }
}

#[test]
fn closed_forms_agree_where_no_deck_can_be_dealt() {
    // The order of 2 is the same modulo 1093 and 1093^2.
    let wieferich = BigUint::from(1093u32).pow(3) * 3511u32 * 3511u32;
    let seams = [31, 32, 63, 64].map(|bits| BigUint::one() << bits);
    for middle in seams.into_iter().chain([wieferich]) {
        for (kind, shift) in DOUBLING.into_iter().flat_map(|kind| (0..3u8).map(move |s| (kind, s)))
        {
            let n = &middle + shift - 1u8;
            let doubling = Doubling::of(kind, &n).unwrap();
            let cycles = doubling.cycles_from_divisors().unwrap();
            assert_eq!(doubling.cycles_from_fixed_points().unwrap(), cycles, "{kind} {n}");
            assert_eq!(doubling.order().unwrap(), cycles.order());
            assert_eq!(cycles.runs().map(|(length, count)| length * count).sum::<BigUint>(), n);
            assert_eq!(Shuffle::from(kind).sign_by_formula(&n, None), Some(cycles.sign()));
        }
    }
}

#[test]
fn decks_grow_across_the_seams() {
    let sizes = (1..=140).chain(32_765..=32_770).chain([65_535, 65_536, 65_537, 140_000, 7]);
    let mut at_each_level: Vec<_> = Level::available().into_iter().map(CountedDecks::new).collect();
    for (kind, p) in [(Kind::Josephus, 3), (Kind::Elimination, 1), (Kind::Elimination, 77)] {
        for n in sizes.clone() {
            let expected = by_hand(kind, n, &step(p)).naive_cycle_type().unwrap();
            for decks in &mut at_each_level {
                let found = decks.cycle_type(kind, n, &Steady::of(&step(p)).unwrap());
                assert_eq!(found.unwrap(), expected, "{kind} {n} {p}");
            }
        }
    }
}

#[test]
fn every_test_for_one_cycle_matches_dealing() {
    let mut at_each_level: Vec<_> = Level::available().into_iter().map(CountedDecks::new).collect();
    for p in (1..=21).chain([33, 256, 257, 1_000_003]) {
        let short_cycles = ShortCycles::new(p.max(2), 2e4);
        for n in 1..=200 {
            let shuffle = by_hand(Kind::Elimination, n, &step(p));
            let is_single = shuffle.naive_cycle_type().unwrap().cycles() == 1;
            let reversed: Vec<u32> = shuffle.pile().iter().map(|card| (n - card) as u32).collect();
            assert_eq!(is_one_cycle_reversed(&reversed).unwrap(), is_single, "{n} {p}");
            for (decks, level) in at_each_level.iter_mut().zip(Level::available()) {
                assert_eq!(decks.is_one_cycle(&n.into(), &p.into()), Ok(is_single), "{n} {p}");
                let Some(calls) = Calls::new(n, p).filter(|_| p < 100) else { continue };
                assert_eq!(calls.is_one_cycle(level).unwrap(), is_single, "{n} {p}");
                assert!(!(is_single && short_cycles.finds_one(n as u32, &calls, 2e4, level)));
            }
        }
    }
}

#[test]
fn cancelled_work_stops_and_spoils_nothing() {
    let (n, rule, level) = (5_000, step(3), Level::best());
    let (shuffle, steady) = (Shuffle::from(Kind::Josephus), Steady::of(&rule).unwrap());
    let dealt = by_hand(Kind::Josephus, n, &rule);
    let expected = dealt.naive_cycle_type().unwrap();
    let doubling = Doubling::of(Kind::FaroIn, &n.into()).unwrap();
    let mut decks = CountedDecks::new(level);
    crate::interrupt::watching(&std::sync::Arc::new(true.into()), || {
        let cancelled = Some(Error::cancelled());
        for method in
            [CycleMethod::Naive, CycleMethod::Fenwick, CycleMethod::Follow, CycleMethod::Deal]
        {
            assert_eq!(method.deal(&shuffle, n, &rule, level).err(), cancelled);
            assert_eq!(method.cycle_type(&dealt, level).err(), cancelled);
        }
        assert_eq!(decks.cycle_type(Kind::Josephus, n, &steady).err(), cancelled);
        assert_eq!(Calls::new(n, 3).unwrap().is_one_cycle(level).err(), cancelled);
        assert_eq!(dealt.try_pow(&2.into()).err(), cancelled);
        assert_eq!(dealt.then(&dealt).err(), cancelled);
        assert_eq!(doubling.cycles_from_divisors().err(), cancelled);
        assert_eq!(doubling.cycles_from_fixed_points().err(), cancelled);
        assert_eq!(dealt.cycle_type(), expected);
    });
    assert_eq!(decks.cycle_type(Kind::Josephus, n, &steady), Ok(expected));
}

/// The answers would be right without this, but slow.
#[test]
fn short_cycles_are_found_where_they_are() {
    for p in [3, 4, 7] {
        let short_cycles = ShortCycles::new(p, 3e5);
        let (mut present, mut found) = (0, 0);
        for n in 2000..2300 {
            let lengths = by_hand(Kind::Elimination, n, &step(p)).naive_cycle_type().unwrap();
            if lengths.lengths().any(|length| length <= 2) {
                let calls = Calls::new(n, p).unwrap();
                present += 1;
                found += u32::from(short_cycles.finds_one(n as u32, &calls, 3e5, Level::best()));
            }
        }
        assert!(found * 100 >= present * 90, "p = {p}: {found} of {present}");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn permutations_obey_the_group_laws(shuffle in permutations(150), times in -40..40i32) {
        let mut repeated = Permutation::identity(shuffle.size()).unwrap();
        let once = if times < 0 { shuffle.inverse() } else { shuffle.clone() };
        for _ in 0..times.abs() {
            repeated = repeated.then(&once).unwrap();
        }
        prop_assert_eq!(&shuffle.pow(&times.into()), &repeated);
        let cycle_type = shuffle.naive_cycle_type().unwrap();
        prop_assert_eq!(cycle_type.pow(&times.unsigned_abs().into()), repeated.naive_cycle_type().unwrap());
        for level in Level::available() {
            prop_assert_eq!(&shuffle.cycle_type_at(level).unwrap(), &cycle_type);
        }
        let pile = shuffle.pile();
        let inversions = (0..pile.len()).flat_map(|i| (0..i).map(move |j| (j, i)));
        let inversions = inversions.filter(|&(j, i)| pile[j] > pile[i]).count();
        prop_assert_eq!(shuffle.sign(), if inversions % 2 == 0 { 1 } else { -1 });
        let order = shuffle.cycles().iter().fold(1, |order: usize, cycle| order.lcm(&cycle.len()));
        prop_assert_eq!(shuffle.order(), order.into());
    }

    #[test]
    fn compositions_and_signs_match_dealing_by_hand(
        (n, rule) in steady_rules(),
        kinds in prop::collection::vec(prop::sample::select(Kind::ALL), 1..4),
        times in prop_oneof![Just(1), -3..4i128, any::<i128>()],
    ) {
        let shuffle = Shuffle::new(&kinds).unwrap().repeated(times.into());
        let expected = by_hand(shuffle.clone(), n, &rule);
        prop_assert_eq!(&shuffle.deal(n, &rule).unwrap(), &expected);
        prop_assert_eq!(shuffle.order(&n.into(), &rule).unwrap(), expected.order());
        let sign = shuffle.sign_by_formula(&n.into(), Steady::of(&rule).as_ref());
        prop_assert_eq!(sign, Some(expected.sign()));
    }

    #[test]
    fn lists_of_any_moves_match_the_hand(
        (n, rule, moves) in steady_rules()
            .prop_flat_map(|(n, rule)| (Just(n), Just(rule), prop::collection::vec(moves(n), 1..4))),
        times in prop_oneof![Just(1), -3..4i128, any::<i128>()],
    ) {
        assert_matches_hand(&Shuffle::from_moves(moves).unwrap().repeated(times.into()), n, &rule);
    }

    #[test]
    fn affine_lists_match_the_hand(
        moves in prop::collection::vec(prop_oneof![
            prop::sample::select(&[Kind::FaroOut, Kind::FaroIn, Kind::Reverse][..]).prop_map(Move::from),
            (-50..50).prop_map(|cards: i32| Move::Cut(cards.into())),
            (1..5).prop_map(|piles: i32| Move::Piles(piles.into())),
            Just(Move::Increment((-367).into())),
        ].prop_flat_map(|step| {
            let once = Just(step.clone());
            prop_oneof![once, any::<i128>().prop_map(move |k| Move::Repeated(step.clone().into(), k.into()))]
        }), 1..5),
        dozens in 0..30u64,
        times in -4..5i32,
    ) {
        let shuffle = Shuffle::from_moves(moves).unwrap().repeated(times.into());
        // Every one of these moves is affine modulo such an `n`.
        prop_assert!(assert_matches_hand(&shuffle, 12 * dozens + 1, &step(2)));
        for n in [2, 3, 4, 12] {
            assert_matches_hand(&shuffle, 12 * dozens + n, &step(2));
        }
    }

    #[test]
    fn growing_takes_every_steady_rule((n, rule) in steady_rules(), gap in 1..9u64) {
        let mut decks = CountedDecks::new(Level::best());
        let steady = Steady::of(&rule).unwrap();
        for (n, kind) in [(n, Kind::Josephus), (n + gap, Kind::Elimination), (n + gap + 1, Kind::Josephus)] {
            let expected = by_hand(kind, n, &rule).naive_cycle_type().unwrap();
            prop_assert_eq!(decks.cycle_type(kind, n, &steady).unwrap(), expected);
        }
    }
}
