use std::collections::BTreeSet;

use proptest::prelude::*;

use crate::tables::testing::{assert_resumable, csv, try_csv};

const MOVES: &[&str] = &[
    "faro-out",
    "faro-in",
    "monge",
    "milk",
    "reverse",
    "josephus",
    "cut:1",
    "cut:n//2",
    "piles:3",
    "[cut:1,faro-in]",
    "[reverse,elimination,milk]",
];

/// Shuffles real decks by every list of moves in turn, the shortest first and then in dictionary
/// order. A list that leaves the card where an earlier one did is not made longer.
fn by_hand(n: usize, moves: &[&str]) -> String {
    let piles = Vec::from_iter(moves.iter().map(|kinds| {
        let kinds = kinds.trim_matches(['[', ']']);
        let flags = "--algorithm naive --columns pile --no-header";
        let pile = csv(&format!("shuffle -n {n} --kind {kinds} {flags}"));
        Vec::from_iter(pile.split_whitespace().map(|card| card.parse::<usize>().unwrap()))
    }));
    let mut rows = String::new();
    for card in 1..=n {
        let (mut found, mut seen) = (vec![",".to_owned(); n], BTreeSet::new());
        let mut lists = std::collections::VecDeque::from([(vec![], Vec::from_iter(1..=n))]);
        while let Some((list, deck)) = lists.pop_front() {
            let place = deck.iter().position(|&it| it == card).unwrap();
            if seen.insert(place) {
                found[place] = format!("{},{}", list.len(), list.join(" "));
                lists.extend(piles.iter().zip(1..).map(|(pile, number): (_, u32)| {
                    let longer = [&list[..], &[number.to_string()]].concat();
                    (longer, pile.iter().map(|&at| deck[at - 1]).collect())
                }));
            }
        }
        rows.extend(found.iter().zip(1..).map(|(route, to)| format!("{n},{card},{to},{route}\n")));
    }
    rows
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn both_methods_agree_with_real_decks(
        n in 1..24usize,
        moves in prop::collection::vec(prop::sample::select(MOVES), 1..4),
    ) {
        let job = format!("bring -n {n} --from all --to all --moves {}", moves.join(","));
        let expected = by_hand(n, &moves);
        for method in ["naive", "spread"] {
            let flags = format!("--algorithm {method} --columns n,from,to,length,moves --no-header");
            prop_assert_eq!(&csv(&format!("{job} {flags}")), &expected);
        }
    }
}

/// Elmsley's rule: write the number of cards above the place in binary, with 1 for an in-shuffle.
#[test]
fn the_top_card_goes_down_by_binary_digits() {
    let rows = csv("bring -n 20000 --from 1 --to 2..n --columns moves --no-header");
    assert_eq!(rows.lines().count(), 19999);
    for (row, above) in rows.lines().zip(1..) {
        assert_eq!(row.replace(' ', "").replace('1', "0").replace('2', "1"), format!("{above:b}"));
    }
}

#[test]
fn a_deck_has_rows_for_the_places_that_it_holds() {
    assert_eq!(csv("bring -n 1.. --from 10^3 --limit 1 --columns n --format list"), "1000\n");
    assert_eq!(csv("bring -n 1..7 --from 6 --to n-4 --columns n,to --no-header"), "6,2\n7,3\n");
    let stepped = csv("bring -n 5 -p 2,4 --from 5 --moves cut:p --columns p,length --no-header");
    assert_eq!(stepped, "2,2\n4,1\n");
}

#[test]
fn a_mistake_names_its_flag() {
    for (flags, message) in [
        ("--from 9", "--from: no deck"),
        ("--from 1 --to n+1", "--to: no deck"),
        ("--from 1 -p 3", "--moves faro-out,faro-in counts no cards out"),
        ("--from 1 --moves faro-in:9", "--moves: "),
        ("--from 1 --moves monge,[milk", "square brackets"),
        ("--from 1 --moves [[milk],monge]", "square brackets"),
        ("--from 1 --moves [milk]monge", "square brackets"),
        ("--from 1 --moves monge,,[milk]", "no shuffle is called"),
    ] {
        let error = try_csv(&format!("bring -n 8 {flags}")).unwrap_err().to_string();
        assert!(error.contains(message), "{flags}: {error}");
    }
}

#[test]
fn the_table_can_be_stopped_anywhere() {
    assert!(assert_resumable("bring -n 1..30 --from all --to 2..n:2") > 1);
    assert!(assert_resumable("bring -n 9000 --from 3,5 --to all") > 1);
}
