//! Solving for the short cycles of the elimination shuffle, lap by lap.
//!
//! Within one lap of the count, the seat that leaves is a linear function of the turn, apart from
//! rounding. A list of laps therefore has one real point that comes back to itself after visiting
//! them, and if a cycle visits those laps, it nearly always starts at the nearest integer. That
//! happens for one deck in `slope`, the product of the laps' slopes.
//!
//! Only the guess is approximate. It is followed in exact integers, so a cycle that is reported is
//! real, and one that is missed costs time alone.

use crate::shuffle::kernel::{Calls, PROBES};
use crate::simd::Level;

/// The map `x -> slope * x + per_card * n + constant` that a path through the calls makes.
#[derive(Clone, Copy, Debug)]
struct Line {
    slope: f64,
    per_card: f64,
    constant: f64,
    steps: u32,
}

impl Line {
    const IDENTITY: Self = Self { slope: 1.0, per_card: 0.0, constant: 0.0, steps: 0 };

    /// Followed by the step from a turn to its last call.
    fn then_turn(self, p: f64) -> Self {
        self.then(p, 0.0, p - 1.0)
    }

    /// Followed by the step to the same person's call one lap earlier, with the mean rounding.
    fn then_lap(self, p: f64) -> Self {
        let slope = p / (p - 1.0);
        self.then(slope, -slope, (2.0 - p) / (2.0 * (p - 1.0)))
    }

    fn then(self, slope: f64, per_card: f64, constant: f64) -> Self {
        Self {
            slope: self.slope * slope,
            per_card: self.per_card * slope + per_card,
            constant: self.constant * slope + constant,
            steps: self.steps + 1,
        }
    }

    /// The steps that are spent, on average, for each cycle found.
    fn price(&self) -> f64 {
        self.slope * f64::from(self.steps)
    }
}

/// Guesses that are followed side by side. Each is `per_card * n + constant`, rounded down, in
/// fixed point with 32 bits after the point.
#[derive(Debug)]
struct Guesses {
    per_card: [u32; PROBES],
    constant: [i64; PROBES],
    steps: u32,
    /// The steps that are spent, on average, for each cycle found.
    price: f64,
}

impl Guesses {
    fn new(lines: &[Line]) -> Self {
        const ONE: f64 = (1u64 << 32) as f64;
        let line = |lane: usize| lines[lane % lines.len()];
        let steps = lines.iter().map(|line| line.steps).max().unwrap_or(0);
        let chance: f64 = lines.iter().map(|line| line.slope.recip()).sum();
        Self {
            per_card: std::array::from_fn(|lane| {
                (line(lane).per_card / (1.0 - line(lane).slope) * ONE) as u32
            }),
            constant: std::array::from_fn(|lane| {
                ((line(lane).constant / (1.0 - line(lane).slope) + 0.5) * ONE) as i64
            }),
            steps,
            price: f64::from(steps) * PROBES as f64 / chance,
        }
    }

    fn guesses(&self, n: u32) -> [u32; PROBES] {
        std::array::from_fn(|lane| {
            let guess = i64::from(self.per_card[lane]) * i64::from(n) + self.constant[lane];
            ((guess >> 32) as i32).clamp(0, n as i32 - 1) as u32
        })
    }
}

/// The likeliest short cycles for one step `p`, cheapest first. They do not depend on `n`.
#[derive(Debug)]
pub(super) struct ShortCycles {
    batches: Vec<Guesses>,
    max_price: f64,
}

impl ShortCycles {
    /// Those that cost at most `max_price` steps for each cycle found.
    pub fn new(p: u64, max_price: f64) -> Self {
        let mut search = Necklaces { p: p as f64, max_price, laps: Vec::new(), lines: Vec::new() };
        search.extend(Line::IDENTITY, 1);
        search.lines.sort_unstable_by(|a, b| a.price().total_cmp(&b.price()));
        Self { batches: search.lines.chunks(PROBES).map(Guesses::new).collect(), max_price }
    }

    pub fn max_price(&self) -> f64 {
        self.max_price
    }

    /// Whether a cycle that misses some card turns up among those that cost at most `price`.
    pub fn finds_one(&self, n: u32, calls: &Calls, price: f64, level: Level) -> bool {
        let mut worthwhile = self.batches.iter().take_while(|batch| batch.price <= price);
        worthwhile.any(|batch| {
            batch.steps < calls.len() && calls.any_returns(level, &batch.guesses(n), batch.steps)
        })
    }
}

/// Lists each cyclic sequence of laps once, as its least rotation, leaving out mere repeats: the
/// Lyndon words, by the method of Fredricksen, Kessler and Maiorana.
struct Necklaces {
    p: f64,
    max_price: f64,
    laps: Vec<u32>,
    lines: Vec<Line>,
}

impl Necklaces {
    /// `period` is the length of the longest Lyndon word that `self.laps` starts with.
    fn extend(&mut self, so_far: Line, period: usize) {
        let len = self.laps.len();
        let least = len.checked_sub(period).map_or(0, |at| self.laps[at]);
        let mut line = so_far.then_turn(self.p);
        for lap in 0.. {
            if line.price() > self.max_price {
                return;
            }
            if lap >= least {
                let period = if lap == least { period } else { len + 1 };
                if period == len + 1 {
                    self.lines.push(line);
                }
                self.laps.push(lap);
                self.extend(line, period);
                self.laps.pop();
            }
            line = line.then_lap(self.p);
        }
    }
}
