use std::collections::BTreeSet;

use num_bigint::BigUint;
use proptest::prelude::*;

use super::Trick;

fn trick(piles: u64, cards: impl Into<BigUint>, rounds: u64, face_up: bool) -> Trick {
    let trick = Trick::with_cards(piles, cards.into()).unwrap().with_rounds(rounds).unwrap();
    if face_up { trick.face_up() } else { trick }
}

/// Performs the trick once for each card that the spectator may choose.
fn performed(trick: &Trick, cards: u64, ranks: &[u64]) -> BTreeSet<u64> {
    let end_of = |card| {
        let deck = ranks.iter().fold((1..=cards).collect(), |deck: Vec<u64>, &rank| {
            let piles = trick.deal(&deck);
            let chosen = piles.iter().position(|pile| pile.contains(&card)).unwrap();
            Trick::gather(piles, chosen, rank)
        });
        deck.iter().position(|&other| other == card).unwrap() as u64 + 1
    };
    (1..=cards).map(end_of).collect()
}

fn check_against_performing(piles: u64, cards: u64, rounds: u64, face_up: bool) {
    let trick = trick(piles, cards, rounds, face_up);
    let lists: Vec<_> = trick.all_ranks().collect();
    assert!(lists.len() as u64 == piles.pow(rounds as u32) && lists.is_sorted_by(|a, b| a < b));
    let mut sure = vec![Vec::new(); cards as usize + 1];
    for ranks in lists {
        let ends = performed(&trick, cards, &ranks);
        let (first, last) = (*ends.first().unwrap(), *ends.last().unwrap());
        assert_eq!(ends.len() as u64, last - first + 1);
        let places = first.into()..=last.into();
        assert_eq!(trick.position(&ranks).unwrap(), places, "{trick:?} {ranks:?}");
        assert_eq!(trick.naive_position(&ranks).unwrap(), places);
        assert_eq!(trick.followed_position(&ranks).unwrap(), places);
        assert_eq!(trick.word_position(&ranks), Some((first, last)));
        if first == last {
            sure[first as usize].push(ranks);
        }
    }
    for at in 1..sure.len() {
        assert_eq!(trick.ranks_for(&at.into()).unwrap().collect::<Vec<_>>(), sure[at]);
        assert_eq!(trick.bisected_ranks_for(&at.into()).unwrap().collect::<Vec<_>>(), sure[at]);
        let next = (at..sure.len()).find(|&later| !sure[later].is_empty());
        assert_eq!(trick.next_sure_position(&at.into()), next.map(BigUint::from));
    }
}

#[test]
fn every_method_agrees_with_performing_the_trick() {
    for (piles, most_rounds) in [(2, 7), (3, 4), (4, 3), (5, 3)] {
        for height in 1..=9 {
            for rounds in 1..=most_rounds {
                check_against_performing(piles, piles * height, rounds, false);
                check_against_performing(piles, piles * height, rounds, true);
            }
        }
    }
}

#[test]
fn the_default_rounds_are_the_fewest_that_cover_the_deck() {
    for piles in [2u64, 3, 10, 1 << 32, u64::MAX] {
        for rounds in 1..70 {
            let power = BigUint::from(piles).pow(rounds as u32);
            assert_eq!(Trick::with_cards(piles, power.clone()).unwrap().rounds(), rounds);
            assert_eq!(Trick::with_cards(piles, power + piles).unwrap().rounds(), rounds + 1);
        }
    }
}

#[test]
fn malformed_tricks_are_refused() {
    assert!(Trick::new(1).is_err() && Trick::new(u64::MAX).is_err());
    assert!(Trick::with_cards(3, 0u8.into()).is_err() && Trick::with_cards(0, 3u8.into()).is_err());
    let trick = Trick::new(3).unwrap();
    assert!(trick.position(&[1, 2]).is_err() && trick.position(&[0, 1, 2]).is_err());
    assert!(trick.ranks_for(&0u8.into()).is_err() && trick.ranks_for(&28u8.into()).is_err());
    assert!(trick.with_rounds(0).is_err());
    assert!(Trick::new(100).unwrap().naive_position(&[1; 100]).is_err());
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn solving_inverts_the_formula_on_huge_decks(
        piles in prop_oneof![2..200u64, Just(1 << 32), Just(u64::MAX)],
        (height, place, index) in any::<(u128, u128, u128)>(),
        more_rounds in 1..90u64,
        face_up: bool,
    ) {
        let cards = (BigUint::from(height) + 1u8) * piles;
        let rounds = Trick::with_cards(piles, cards.clone()).unwrap().rounds() + more_rounds;
        let position = BigUint::from(place) % &cards + 1u8;
        let trick = trick(piles, cards, rounds, face_up);
        let lists = trick.ranks_for(&position).unwrap();
        let index = BigUint::from(index) % lists.total();
        let ranks = lists.get(&index).unwrap();
        prop_assert_eq!(trick.position(&ranks).unwrap(), position.clone()..=position.clone());
        prop_assert_eq!(trick.followed_position(&ranks).unwrap(), position.clone()..=position);
        prop_assert!(lists.get(&(index + 1u8)).is_none_or(|next| next > ranks));
    }
}

#[test]
fn cancelled_work_stops() {
    crate::interrupt::watching(&std::sync::Arc::new(true.into()), || {
        for method in [super::TrickMethod::Naive, super::TrickMethod::Follow] {
            let solver = super::Solver::new(Trick::new(3).unwrap(), method);
            assert_eq!(solver.position(&[1, 2, 3]), Err(crate::Error::cancelled()));
            assert_eq!(solver.ranks_for(&5u8.into()).err(), Some(crate::Error::cancelled()));
        }
    });
}
