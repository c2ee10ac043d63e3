//! A circle that is simulated in any of the ways, and what each way costs.

use num_integer::Integer;

use super::seating::reads_seats;
use super::{Method, Simulator};
use crate::Result;
use crate::circle::{Count, Rule, Simulation, Start, Variant};
use crate::interrupt;
use crate::simd::Level;

/// How a circle is simulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CircleKind {
    Literal,
    Indexed(Method),
}

impl CircleKind {
    pub const FASTEST: Self = Self::Indexed(Method::Auto);

    /// The bytes, and the mean seconds a turn, as `cargo bench --bench elimination` shows them.
    pub fn cost(self, n: u64, rule: &Rule) -> (f64, f64) {
        if let Count::Variant(variant) = rule.count() {
            return self.variant_cost(n, rule, variant);
        }
        let (size, passed) = (n as f64, rule.mean_passed_over(n));
        let counting = match rule.count() {
            Count::Formula(_) if reads_seats(rule) => 100.0,
            Count::Formula(_) => 20.0,
            _ => 0.0,
        };
        let Self::Indexed(method) = self else {
            return (8.0 * size, 1e-9 * (counting + 20.0 + 0.5 * passed.min(size / 8.0)));
        };
        let levels = f64::from(n.ilog2() + 1);
        let tree = 15.0 + 1.5 * levels;
        let walk = 8.0 + (passed * levels).min(size) / 64.0;
        let nanoseconds = match method {
            Method::Auto => tree.min(walk + passed / 2.0),
            Method::Sweep => walk,
            Method::Tree => tree,
            Method::Fenwick => 30.0 + levels * levels,
        };
        (method.bytes(size, rule), 1e-9 * (counting + nanoseconds))
    }

    fn variant_cost(self, n: u64, rule: &Rule, variant: &Variant) -> (f64, f64) {
        let Self::Indexed(method) = self else { return variant.literal_cost(n) };
        let (size, levels) = (n as f64, f64::from(n.ilog2() + 1));
        let walk = 8.0 + (variant.mean_passed_over(n) * levels).min(size) / 64.0;
        let search = match method {
            Method::Auto => walk.min(15.0 + 1.5 * levels),
            Method::Sweep => walk,
            Method::Tree => 15.0 + 1.5 * levels,
            Method::Fenwick => 30.0 + levels * levels,
        };
        // Where the first round reaches everyone, all come to their last life together. Otherwise,
        // however many the lives, a turn is seen to take about half the root of n in searches.
        let reaches_all = !variant.in_line && (variant.passed_over(n) + 1).gcd(&n.into()) == 1;
        let is_even = reaches_all && matches!(rule.start(), Start::At(_));
        let most = if is_even { 4.0 } else { 4.0 + size.sqrt() / 2.0 };
        (method.bytes(size, rule), 1e-9 * search * most.min(variant.lives as f64))
    }
}

pub enum Circle {
    Literal(Simulation),
    Indexed(Simulator),
}

impl Circle {
    pub fn new(n: u64, rule: &Rule, kind: CircleKind, level: Level) -> Result<Self> {
        match kind {
            CircleKind::Literal => Simulation::new(n, rule).map(Self::Literal),
            CircleKind::Indexed(method) => {
                Simulator::new(n, rule, method, level).map(Self::Indexed)
            }
        }
    }

    /// The next `len` seats to leave. There must be as many people.
    pub fn next_seats(&mut self, len: u64) -> Result<Vec<u64>> {
        let (seats, outcome) = self.seats_until_failure(len);
        outcome.map(|()| seats)
    }

    /// Like [`Self::next_seats`], with those who leave before a turn that fails.
    pub fn seats_until_failure(&mut self, len: u64) -> (Vec<u64>, Result<()>) {
        let mut seats = Vec::new();
        let outcome = interrupt::check().and_then(|()| match self {
            Self::Literal(simulation) => {
                seats.reserve_exact(len as usize);
                simulation
                    .seats()
                    .take(len as usize)
                    .try_for_each(|seat| seat.map(|s| seats.push(s)))
            }
            Self::Indexed(simulator) => simulator.list(&mut seats, len),
        });
        (seats, outcome)
    }
}

/// Seats whose turns are wanted.
pub trait Seats {
    fn len(&self) -> u64;

    /// The least, if none is missing between two of them.
    fn consecutive_from(&self) -> Option<u64>;

    /// How many are below `seat`, if it is one of them.
    fn index_of(&self, seat: u64) -> Option<u64>;
}

/// Notes, in the order of the seats `wanted`, the turns of those among `seats`, who follow `gone`.
pub fn note_turns(wanted: &impl Seats, gone: u64, seats: &[u64], turns: &mut [u64]) {
    let departures = seats.iter().zip(gone + 1..);
    if let Some(first) = wanted.consecutive_from() {
        for (seat, turn) in departures {
            if let Some(slot) = seat.checked_sub(first).and_then(|at| turns.get_mut(at as usize)) {
                *slot = turn;
            }
        }
    } else {
        for (index, turn) in
            departures.filter_map(|(&seat, turn)| Some((wanted.index_of(seat)?, turn)))
        {
            turns[index as usize] = turn;
        }
    }
}
