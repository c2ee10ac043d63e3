//! The tuned paths for the two counting shuffles, and the buffers that they keep between decks.

use std::collections::HashMap;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::growing::GrowingDeck;
use super::short_cycles::ShortCycles;
use super::{CycleType, Kind, Steady, cards};
use crate::Result;
use crate::arithmetic::{is_prime, multiplicative_order};
use crate::limits::rough;
use crate::shuffle::kernel::{Calls, CycleCounter, Link, is_one_cycle_reversed};
use crate::simd::Level;

/// Past this step, one lap's worth of guesses costs more than it saves on any deck that fits.
const LARGEST_SOLVED_STEP: u64 = 256;

/// One thread's decks: O(n) memory. Asking for sizes in ascending order, one step at a time, lets
/// each deck grow from the last.
#[derive(Debug)]
pub struct CountedDecks {
    level: Level,
    counter: CycleCounter,
    /// Half-width entries keep twice as many cards in each cache.
    narrow: Buffers<u16>,
    wide: Buffers<u32>,
    short_cycles: HashMap<u64, ShortCycles>,
    /// The latest step, and the time that holding its deck would have saved so far.
    forgone: (u64, f64),
}

#[derive(Debug, Default)]
struct Buffers<T> {
    deck: GrowingDeck<T>,
    /// The copy that the walk overwrites.
    links: Vec<T>,
}

impl<T: Link> Buffers<T> {
    /// Where each card ends, which has the same cycle lengths as the pile.
    fn positions(&mut self, kind: Kind, n: u64, rule: &Steady, level: Level) -> Result<&mut [T]> {
        let places = self.deck.places(n, &rule.step, level)?;
        let (front, back) = places.split_at((n - rule.turned_by(n)) as usize);
        self.links.clear();
        for part in [back, front] {
            match kind {
                Kind::Josephus => self.links.extend_from_slice(part),
                _ => self
                    .links
                    .extend(part.iter().map(|place| T::new(n as usize - 1 - place.index()))),
            }
        }
        Ok(&mut self.links)
    }
}

impl CountedDecks {
    pub fn new(level: Level) -> Self {
        Self {
            level,
            counter: CycleCounter::new(level),
            narrow: Buffers::default(),
            wide: Buffers::default(),
            short_cycles: HashMap::new(),
            forgone: (0, 0.0),
        }
    }

    /// The cycle type of one shuffle of a `kind` that counts, for `n >= 1` cards.
    pub fn cycle_type(&mut self, kind: Kind, n: u64, rule: &Steady) -> Result<CycleType> {
        Ok(CycleType::from_lengths(if n <= u16::MAX_CARDS as u64 {
            self.counter.lengths(self.narrow.positions(kind, n, rule, self.level)?)?
        } else {
            self.counter.lengths(self.wide.positions(kind, n, rule, self.level)?)?
        }))
    }

    /// Whether the elimination shuffle of `n >= 1` cards, counted from seat 1, is one cycle.
    pub fn is_one_cycle(&mut self, n: &BigUint, step: &BigUint) -> Result<bool> {
        let p = saturated(step);
        if p <= 2 {
            return if p == 1 { Ok(n.is_one()) } else { two_is_primitive(&(n * 2u8 + 1u8)) };
        }
        let n = cards(n)?;
        if let Some(calls) = Calls::new(n, p) {
            let (by_calls, by_deck) = (calls_seconds(&calls), deck_seconds(n as f64));
            // A guess is worth following while it finds cycles more cheaply than the walk does.
            let price = WALK_SHARE * f64::from(calls.len()) * (by_deck / by_calls).min(1.0);
            if p <= LARGEST_SOLVED_STEP && self.finds_short_cycle(n as u32, p, &calls, price) {
                return Ok(false);
            }
            if by_calls <= by_deck || !self.deck_pays(n, p, by_calls - by_deck) {
                return calls.is_one_cycle(self.level);
            }
        }
        is_one_cycle_reversed(self.wide.deck.places(n, step, self.level)?)
    }

    /// The first deck of each step must be counted out. Where steps alternate that never pays, so
    /// it waits until going without has cost as much.
    fn deck_pays(&mut self, n: u64, p: u64, saving: f64) -> bool {
        const COUNTING_SECONDS_PER_CARD: f64 = 15e-9;
        let (step, so_far) = self.forgone;
        self.forgone = (p, if step == p { so_far + saving } else { saving });
        self.forgone.1 >= COUNTING_SECONDS_PER_CARD * n as f64
    }

    fn finds_short_cycle(&mut self, n: u32, p: u64, calls: &Calls, price: f64) -> bool {
        let solve = || ShortCycles::new(p, 1.25 * price);
        let known = self.short_cycles.entry(p).or_insert_with(solve);
        if known.max_price() < price {
            *known = solve();
        }
        known.finds_one(n, calls, price, self.level)
    }
}

/// For `p = 2` the calls, counted from 1, are doubled modulo `2 n + 1`.
fn two_is_primitive(modulus: &BigUint) -> Result<bool> {
    Ok(is_prime(modulus)? && multiplicative_order(&2u8.into(), modulus)? == Some(modulus - 1u8))
}

/// The walk ends after half of the calls, on average.
const WALK_SHARE: f64 = 0.5;

/// Measured on AVX2, for a walk that ends at the first cycle.
fn calls_seconds(calls: &Calls) -> f64 {
    f64::from(calls.len()) * if calls.only_shifts() { 0.14e-9 } else { 0.31e-9 }
}

/// Measured: 1 ns a card while the deck fits in the second cache, and 5 ns at a million cards.
fn deck_seconds(n: f64) -> f64 {
    n * (n * 5e-15).clamp(1e-9, 10e-9)
}

/// Roughly how long [`CountedDecks::cycle_type`] takes, after the deck one card smaller.
pub(super) fn full_count_seconds(n: f64) -> f64 {
    2e-6 + 2.0 * deck_seconds(n)
}

/// Roughly how long [`CountedDecks::is_one_cycle`] takes, on average.
pub(super) fn one_cycle_seconds(n: &BigUint, step: &BigUint) -> f64 {
    const UNSOLVED_SHARE: f64 = 0.25;
    let p = saturated(step);
    if p <= 2 {
        return 2e-6;
    }
    let by_deck = deck_seconds(rough(n));
    match calls_for(n, p).filter(|_| p <= LARGEST_SOLVED_STEP) {
        Some(calls) => 1e-6 + UNSOLVED_SHARE * calls_seconds(&calls).min(by_deck),
        None => 1e-6 + by_deck,
    }
}

/// Whether [`CountedDecks::is_one_cycle`] may hold the deck in memory.
pub(super) fn one_cycle_needs_deck(n: &BigUint, step: &BigUint) -> bool {
    let p = saturated(step);
    let by_deck = deck_seconds(rough(n));
    p > 2 && calls_for(n, p).is_none_or(|calls| calls_seconds(&calls) > by_deck)
}

fn calls_for(n: &BigUint, p: u64) -> Option<Calls> {
    Calls::new(n.to_u64()?, p)
}

/// Only small steps have their own methods.
fn saturated(step: &BigUint) -> u64 {
    step.to_u64().unwrap_or(u64::MAX)
}
