use proptest::prelude::*;

use super::deck::Deck;
use super::doubling::Doubling;
use super::{Follower, Goal, LIMIT, Method, Shuffle, Spot, Walk};
use crate::simd::Level;
use crate::testing::seeded;

fn followers(shuffle: Shuffle, goal: Goal) -> impl Iterator<Item = Follower> {
    let fast = Level::available().into_iter().map(|level| (Method::Fast, level));
    let methods = fast.chain([(Method::Stepwise, Level::portable())]);
    methods.map(move |(method, level)| Follower::new(shuffle, goal, method, level))
}

/// Finishes `walks` in many short calls.
fn finished(follower: &mut Follower, walks: &[Walk], effort: u64) -> Vec<Spot> {
    let mut walks = walks.to_vec();
    while !walks.iter().all(|walk| follower.is_over(walk)) {
        follower.advance(&mut walks, effort).unwrap();
    }
    walks.iter().map(|walk| walk.spot).collect()
}

/// Every method must end `walks` where single stages do. Gives those spots.
#[track_caller]
fn assert_methods_agree(shuffle: Shuffle, goal: Goal, walks: &[Walk], effort: u64) -> Vec<Spot> {
    let mut ends =
        Vec::from_iter(followers(shuffle, goal).map(|mut it| finished(&mut it, walks, effort)));
    let stepwise = ends.pop().unwrap();
    assert!(ends.iter().all(|fast| *fast == stepwise), "{shuffle} {goal:?} from {:?}", walks[0]);
    stepwise
}

/// A walk of a card that was taken in long ago.
fn from(spot: Spot, until: u64) -> Walk {
    Walk { key: 1, spot, until }
}

#[test]
fn the_literal_deck_gives_the_published_terms() {
    for (name, terms) in [
        ("guy", [2, 3, 1, 6, 5, 9, 1, 4, 2, 16, 10, 12]),
        ("kimberling", [1, 3, 5, 4, 10, 7, 15, 8, 20, 9, 18, 24]),
        ("kimberling:liri", [1, 3, 5, 7, 4, 12, 10, 17, 6, 22, 15, 19]),
        (" Kimberling:ROLO", [1, 3, 5, 2, 8, 9, 4, 10, 7, 20, 12, 24]),
    ] {
        let mut deck = Deck::new(name.parse().unwrap());
        assert_eq!(terms.map(|_| deck.deal()), terms, "{name}");
    }
    assert!("kimberling:riro".parse::<Shuffle>().is_err());
}

#[test]
fn published_long_waits_are_found() {
    assert_eq!(Shuffle::GUY.stage_of(54, LIMIT).unwrap(), Some(252_992_198));
    assert_eq!(Shuffle::GUY.stage_of(54, 252_992_197).unwrap(), None);
    assert!(Shuffle::GUY.stage_of(0, 1).is_err() && Shuffle::GUY.card_at(LIMIT + 1).is_err());
}

#[test]
fn every_method_agrees_with_the_literal_deck() {
    for shuffle in Shuffle::all() {
        let bounds =
            [(Goal::Stage, 900), (Goal::Position, 1), (Goal::Position, 700), (Goal::Card, 1)];
        for (goal, until) in bounds {
            let mut naive = Follower::new(shuffle, goal, Method::Naive, Level::portable());
            let walks = Vec::from_iter(
                (1..=2200).step_by(3).chain(2..99).map(|key| naive.start(key, until)),
            );
            let answer = |spot: Spot| match goal {
                Goal::Card => (shuffle.untouched_card(spot), 0),
                Goal::Position => (0, spot.place),
                Goal::Stage => (spot.stage, spot.place),
            };
            let literal = finished(&mut naive, &walks, 1).into_iter().map(answer);
            let others = assert_methods_agree(shuffle, goal, &walks, 3000).into_iter().map(answer);
            assert!(literal.eq(others), "{shuffle} {goal:?}");
        }
    }
}

#[test]
fn a_stage_is_a_doubling_from_every_place_off_the_centre() {
    for (shuffle, stage) in Shuffle::all().flat_map(|it| (1..40).map(move |stage| (it, stage))) {
        let places = 2 * stage + 1 + u64::from(shuffle == Shuffle::GUY);
        let spots = (1..=places).map(|place| Spot { stage, place });
        let doublings =
            Vec::from_iter(spots.filter_map(|spot| Some((spot, shuffle.doubling(spot)?))));
        assert!(doublings.len() as u64 + 5 >= places);
        for (spot, mut doubling) in doublings {
            assert_eq!(shuffle.spot(doubling), spot);
            doubling.step_to(doubling.edge + doubling.growth);
            assert_eq!(shuffle.spot(doubling), shuffle.next(spot), "{shuffle} {spot:?}");
        }
    }
}

/// Stages on both sides of the first leap, the first leap in lanes, 32 bits, and the last in lanes.
const STAGES: [u64; 9] =
    [4000, 33_000, 1 << 20, 1 << 31, 1 << 44, (1 << 48) - 90, (1 << 50) - 90, 1 << 57, LIMIT - 400];

#[test]
fn a_hit_is_seen_at_every_offset_within_a_leap() {
    for (shuffle, first) in Shuffle::all().flat_map(|it| STAGES.map(|first| (it, first))) {
        let planted = (first + 1..first + 140).filter_map(|stage| {
            let mut spot = shuffle.finding_spot(stage);
            while spot.stage > first {
                spot = Some(spot)
                    .filter(|&it| shuffle.cards_below(it) >= 0)
                    .map(|it| shuffle.previous(it))?;
            }
            Some((from(spot, first + 400), stage))
        });
        let (walks, stages): (Vec<_>, Vec<_>) = planted.unzip();
        assert!(walks.len() > 120);
        let ends = assert_methods_agree(shuffle, Goal::Stage, &walks, 1 << 20);
        assert!(ends.iter().all(|&spot| shuffle.is_found(spot)));
        // Guy's shuffle brings a few of them to the top before that as well.
        let early = ends.iter().zip(&stages).filter(|&(spot, &stage)| spot.stage < stage).count();
        assert!(early < 9 && ends.iter().zip(stages).all(|(spot, stage)| spot.stage <= stage));
    }
}

/// A card 3 from the centre at the first stage of a leap lands on the margin itself, so this fails if
/// either test of the landing is loosened by 1.
#[test]
fn no_leap_passes_the_centre() {
    for (growth, first) in [2, 4].into_iter().flat_map(|it| STAGES.map(|first| (it, first))) {
        let start = growth * first as i64 + 3;
        for (offset, z) in (0..140).flat_map(|offset| [-3, -1, 1, 3].map(|z| (offset, z))) {
            let edge = start + growth * offset;
            let centre = Doubling { x: (z + edge) / 2, edge, growth };
            let mut card = centre;
            while card.edge > start {
                card.edge -= growth;
                card.x = (card.x + card.x % 2 * (card.edge - growth)) / 2;
            }
            let mut stepped = card;
            stepped.step_to(edge);
            card.leap_to(start + growth * 400);
            assert_eq!(card, stepped);
        }
    }
}

#[test]
fn traces_cross_the_width_of_a_lane() {
    for shuffle in Shuffle::all() {
        // Cards that were taken in a little before, so that their traces are short.
        let cards = (0..200).map(|at| {
            let stages_a_card = if shuffle == Shuffle::GUY { 2 } else { 3 };
            ((1 << 30) - 300 + 2 * at) * stages_a_card + at % 3
        });
        let stepwise =
            &mut Follower::new(shuffle, Goal::Position, Method::Stepwise, Level::portable());
        let forward = Vec::from_iter(cards.map(|card| stepwise.start(card, (1 << 30) + 150)));
        let spots = finished(stepwise, &forward, 1 << 20).into_iter().zip(&forward);
        let left_in = spots.filter(|(spot, _)| spot.place > 0);
        let backward = Vec::from_iter(left_in.map(|(spot, walk)| Walk { spot, ..*walk }));
        assert!(backward.len() > 100);
        let ends = assert_methods_agree(shuffle, Goal::Card, &backward, 500);
        assert!(
            ends.iter()
                .zip(&backward)
                .all(|(&spot, walk)| shuffle.untouched_card(spot) == walk.key)
        );
    }
}

#[test]
fn an_early_card_does_not_wait_for_later_ones() {
    let huge = [0, 1, 2, 3, 4].map(|more| LIMIT - 9 + more);
    for (goal, method, key, later) in [
        (Goal::Stage, Method::Fast, 43, huge),
        (Goal::Card, Method::Fast, 30_000, huge),
        (Goal::Stage, Method::Naive, 7, [54; 5]),
    ] {
        let mut follower = Follower::new(Shuffle::GUY, goal, method, Level::best());
        let mut walks =
            Vec::from_iter([key].into_iter().chain(later).map(|it| follower.start(it, LIMIT)));
        follower.advance(&mut walks, 100_000).unwrap();
        assert!(follower.is_over(&walks[0]), "{goal:?} {method:?}");
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn leaps_land_where_single_stages_do(
        shuffle in prop::sample::select(Vec::from_iter(Shuffle::all())),
        cards in prop::collection::vec((10u32..59, any::<u64>(), any::<u64>(), 0u64..6000), 1..70),
        effort in 1u64..5000,
    ) {
        let walks = Vec::from_iter(cards.into_iter().map(|(bits, stage, place, length)| {
            let stage = ((1 << bits) + stage % (1 << bits)).min(LIMIT - length);
            // Places near the top and the bottom are near an edge or the centre.
            let place = [place % 9, 2 * stage - place % 9, place % (2 * stage)][(length % 5).min(2) as usize];
            from(Spot { stage, place: place + 1 }, stage + length)
        }));
        assert_methods_agree(shuffle, Goal::Position, &walks, effort);
    }
}
