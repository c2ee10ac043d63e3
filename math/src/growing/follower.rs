//! Follows many cards for a while, by one method, so that work can stop and go on at any stage.

use std::collections::HashMap;

use super::deck::Deck;
use super::kernel::{leaps, traces};
use super::{Shuffle, Spot};
use crate::Result;
use crate::simd::Level;

/// What a unit of effort buys of one card. It takes a few nanoseconds.
const STAGES_STEPPED: u64 = 2;
const STAGES_LEAPT: u64 = 24;

/// At this stage the literal deck hands back the cards that it has found, as the next may take for ever.
const LONG_WAIT: u64 = 4096;

/// What is asked of each card or stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The stage that finds a card.
    Stage,
    /// The place of a card after a stage.
    Position,
    /// The card that a stage finds. It is traced backward until it is untouched.
    Card,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Naive,
    /// One card, one stage at a time.
    Stepwise,
    /// Leaps forward, and vectors of traces backward.
    Fast,
}

/// One card on its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Walk {
    /// The card, or for [`Goal::Card`] the stage.
    pub key: u64,
    pub spot: Spot,
    /// The stage at which a walk forward ends.
    pub until: u64,
}

pub struct Follower {
    pub(super) shuffle: Shuffle,
    goal: Goal,
    method: Method,
    level: Level,
    /// That of the last call, which often goes on from there.
    deck: Deck,
}

impl Follower {
    pub fn new(shuffle: Shuffle, goal: Goal, method: Method, level: Level) -> Self {
        Self { shuffle, goal, method, level, deck: Deck::new(shuffle) }
    }

    /// `key` and `until` are from 1 to [`LIMIT`](super::LIMIT).
    pub fn start(&self, key: u64, until: u64) -> Walk {
        let spot = match self.goal {
            Goal::Card => self.shuffle.finding_spot(key),
            Goal::Stage | Goal::Position => Spot { stage: 0, place: key },
        };
        Walk { key, spot, until }
    }

    #[inline(always)]
    pub fn is_over(&self, &Walk { spot, until, .. }: &Walk) -> bool {
        match self.goal {
            Goal::Stage => spot.stage >= until || self.shuffle.is_found(spot),
            Goal::Position => spot.stage >= until || spot.place == 0,
            Goal::Card => self.shuffle.cards_below(spot) < 0,
        }
    }

    /// Takes `walks` on, the earlier ones first, until all are over or about `effort` is spent. Gives
    /// what is left of it. The literal deck finishes at least one, whatever that costs.
    pub fn advance(&mut self, walks: &mut [Walk], mut effort: u64) -> Result<u64> {
        match (self.method, self.goal) {
            (Method::Naive, _) => return self.deal(walks, effort),
            (Method::Fast, Goal::Card) => traces::advance(
                self,
                self.level,
                self.before(traces::LAST_STAGE, walks),
                &mut effort,
            ),
            (Method::Fast, _) => {
                leaps::advance(self, self.level, self.before(leaps::LAST_STAGE, walks), &mut effort)
            }
            (Method::Stepwise, _) => {}
        }
        // Each takes a share, so that a slow card does not hold up the next few.
        let share = effort.div_ceil(leaps::FEWEST_CARDS as u64);
        while effort > 0 && walks.iter().any(|walk| !self.is_over(walk)) {
            for walk in &mut *walks {
                let spent = match self.goal {
                    Goal::Card => self.trace(walk, share.min(effort)),
                    Goal::Stage | Goal::Position => self.walk(walk, share.min(effort)),
                };
                effort = effort.saturating_sub(spent);
            }
        }
        Ok(effort)
    }

    /// The walks before the first that is past the stage `last`. It would hold up a whole vector.
    fn before<'a>(&self, last: u64, walks: &'a mut [Walk]) -> &'a mut [Walk] {
        let is_past = |walk: &Walk| {
            walk.spot.stage.max(self.shuffle.stages_before(walk.key)) > last && !self.is_over(walk)
        };
        let len = walks.iter().position(is_past).unwrap_or(walks.len());
        &mut walks[..len]
    }

    /// Traces one card backward for at most `effort`, and gives the effort spent.
    pub(super) fn trace(&self, walk: &mut Walk, effort: u64) -> u64 {
        let (shuffle, mut spot) = (self.shuffle, walk.spot);
        let last = spot.stage.saturating_sub(effort.saturating_mul(STAGES_STEPPED));
        while spot.stage > last && shuffle.cards_below(spot) >= 0 {
            spot = shuffle.previous(spot);
        }
        (std::mem::replace(&mut walk.spot, spot).stage - spot.stage).div_ceil(STAGES_STEPPED)
    }

    /// The same, forward.
    pub(super) fn walk(&self, walk: &mut Walk, effort: u64) -> u64 {
        let rate = if self.method == Method::Fast { STAGES_LEAPT } else { STAGES_STEPPED };
        self.skip_idle_stages(walk);
        let first = walk.spot.stage;
        let until = walk.until.min(first.saturating_add(effort.saturating_mul(rate)));
        let (shuffle, mut part) = (self.shuffle, Walk { until, ..*walk });
        while !self.is_over(&part) {
            part.spot = shuffle.next(part.spot);
            if self.method == Method::Fast
                && !self.is_over(&part)
                && let Some(mut doubling) = shuffle.doubling(part.spot)
            {
                doubling.leap_to(shuffle.edge(until));
                part.spot = shuffle.spot(doubling);
            }
        }
        walk.spot = part.spot;
        self.skip_idle_stages(walk);
        (part.spot.stage - first).div_ceil(rate)
    }

    /// Passes over the stages that do not yet take the card in, or can no longer move it.
    pub(super) fn skip_idle_stages(&self, walk: &mut Walk) {
        let idle = self.shuffle.stages_before(walk.key).min(walk.until);
        if walk.spot.stage < idle {
            walk.spot = self.shuffle.untouched_spot(walk.key, idle);
        }
        if self.shuffle.is_stuck(walk.spot) {
            walk.spot.stage = walk.until;
        }
    }

    fn deal(&mut self, walks: &mut [Walk], effort: u64) -> Result<u64> {
        let mut open = Vec::from_iter(walks.iter_mut().filter(|walk| !self.is_over(walk)));
        let (shuffle, goal) = (self.shuffle, self.goal);
        let end = |walk: &Walk| if goal == Goal::Card { walk.key } else { walk.until };
        let is_behind = |walk: &&mut Walk| goal == Goal::Stage || end(walk) <= self.deck.stage;
        if open.iter().any(is_behind) {
            self.deck = Deck::new(shuffle);
        }
        open.sort_by_key(|walk| end(walk));
        let (mut found, mut card) = (HashMap::new(), 0);
        for (finished, walk) in open.into_iter().enumerate() {
            let has_ended = |deck: &Deck, found: &HashMap<u64, u64>| {
                deck.stage >= end(walk) || goal == Goal::Stage && found.contains_key(&walk.key)
            };
            while !has_ended(&self.deck, &found) {
                if goal == Goal::Stage && finished > 0 && self.deck.stage == LONG_WAIT {
                    return Ok(0);
                }
                crate::interrupt::check()?;
                card = self.deck.deal();
                found.entry(card).or_insert(self.deck.stage);
                if goal == Goal::Stage && self.is_stuck_in_deck(walk) {
                    break;
                }
            }
            walk.spot = match (goal, found.get(&walk.key)) {
                (Goal::Card, _) => shuffle.untouched_spot(card, 0),
                (Goal::Stage, Some(&stage)) => {
                    Spot { stage, place: (shuffle == Shuffle::GUY).into() }
                }
                _ => Spot { stage: walk.until, place: self.deck.place(walk.key) },
            };
        }
        Ok(effort)
    }

    fn is_stuck_in_deck(&self, walk: &Walk) -> bool {
        self.shuffle.is_stuck(Spot { stage: self.deck.stage, place: self.deck.place(walk.key) })
    }
}
