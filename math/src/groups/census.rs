//! Every set of seats that no step leaves, as work that can be shared out and saved.
//!
//! A set is a mask, with seat 1 as bit 0.

use std::collections::BTreeSet;

use num_traits::ToPrimitive;
use serde::{Deserialize, Serialize};

use super::block::SeatSets;
use super::segment::is_free_turn;
use super::units::{self, NAIVE_STEPS_IN_UNIT, OPEN_SEATS, OPEN_SEATS_UNCOVERED};
use crate::arithmetic::lcm_up_to;
use crate::circle::{Rule, Simulation};
use crate::interrupt;
use crate::simd::Level;
use crate::{Error, Result};

/// `lcm(1..47)` does not fit a word, and 46 would already take most of a year.
const LARGEST_CIRCLE: u64 = 46;

/// `lcm(1..23)` is 5 * 10^9.
const LARGEST_NAIVE_CIRCLE: u64 = 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CensusMethod {
    /// Simulates each step, until the steps repeat or every set has been seen.
    Naive,
    /// Searches the residues for each set.
    Backtrack,
    /// Uses symmetry, crosses most sets off in bulk, and searches for the rest.
    Cover,
}

/// How far the census of one circle has come. A stored format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CensusProgress {
    /// The first unit not finished.
    pub unit: u64,
    /// The impossible sets so far; for the naive method, the sets not yet seen.
    pub sets: Vec<u64>,
}

#[derive(Clone, Copy, Debug)]
pub struct Census {
    n: u32,
    method: CensusMethod,
    level: Level,
    /// `lcm(1..n)`, after which the steps repeat.
    period: u64,
    pub(super) open_seats: u32,
    /// Which of how many shares of the blocks it takes, from 0.
    share: (u64, u64),
}

impl Census {
    pub fn new(n: u64, method: CensusMethod, level: Level) -> Result<Self> {
        if n > LARGEST_CIRCLE {
            return Err(Error::unfinished(format!(
                "the sets of seats of so large a circle are too many to go through; the limit is {LARGEST_CIRCLE} people"
            )));
        }
        if method == CensusMethod::Naive && n > LARGEST_NAIVE_CIRCLE {
            return Err(Error::bad_input(format!(
                "naive takes circles of up to {LARGEST_NAIVE_CIRCLE} people, not {n}; use cover or backtrack"
            )));
        }
        let period = lcm_up_to(n).to_u64().expect("the largest circle's period fits a word");
        Ok(Self { n: n as u32, method, level, period, open_seats: OPEN_SEATS, share: (0, 1) })
    }

    /// The same census, of one share of the blocks of each size. The naive method has no blocks.
    pub fn share(self, index: u64, count: u64) -> Self {
        Self { share: (index, count), ..self }
    }

    /// The rough time on one core.
    pub fn seconds(&self) -> f64 {
        let sets = (1u64 << self.n) as f64;
        match self.method {
            CensusMethod::Naive => self.period as f64 * f64::from(self.n) * 2e-8,
            CensusMethod::Backtrack => sets * f64::from(self.n).powi(2) * 1e-8,
            // The more seats a block fixes, the fewer of a draw's sets fall in it.
            CensusMethod::Cover => sets * (3e-8 + 2e-9 * 1.25f64.powi(self.fixed_seats() as i32)),
        }
    }

    pub fn begin(&self) -> CensusProgress {
        let unseen = if self.method == CensusMethod::Naive { (1 << self.n) - 1 } else { 0 };
        CensusProgress { unit: 0, sets: (1..unseen).collect() }
    }

    fn fixed_seats(&self) -> u32 {
        match self.method {
            CensusMethod::Cover => self.n.saturating_sub(self.open_seats).next_multiple_of(2),
            _ => self.n.saturating_sub(OPEN_SEATS_UNCOVERED),
        }
    }

    pub fn units(&self) -> u64 {
        match self.method {
            CensusMethod::Naive => self.period.div_ceil(NAIVE_STEPS_IN_UNIT),
            _ => u64::from(self.n.saturating_sub(1)) << self.fixed_seats(),
        }
    }

    /// The first unit from `unit` on that has work in it, or the number of units.
    pub fn next_unit(&self, unit: u64) -> u64 {
        let has_work =
            |&unit: &u64| self.method == CensusMethod::Naive || self.block(unit).is_some();
        (unit..self.units()).find(has_work).unwrap_or(self.units())
    }

    pub fn is_complete(&self, tally: &CensusProgress) -> bool {
        self.next_unit(tally.unit) == self.units()
            || self.method == CensusMethod::Naive && tally.sets.is_empty()
    }

    /// The block of a unit, unless it is empty or follows from others.
    fn block(&self, unit: u64) -> Option<SeatSets> {
        let open = self.n - self.fixed_seats();
        let (kept, fixed) = units::block_of(self.n, unit, self.share)?;
        let fixed = fixed << open;
        let mirrored = fixed.reverse_bits() >> (64 - self.n) << open;
        let follows = mirrored < fixed || is_free_turn(kept + 1, self.n);
        let block = SeatSets { n: self.n, kept, open, fixed };
        (block.sets() > 0.0 && !(follows && self.method == CensusMethod::Cover)).then_some(block)
    }

    /// The impossible sets of a unit; for the naive method, a bitmap of the sets that it saw.
    pub fn run(&self, unit: u64) -> Result<Vec<u64>> {
        interrupt::check()?;
        if self.method != CensusMethod::Naive {
            let sets = |block: SeatSets| match self.method {
                CensusMethod::Cover => block.impossible_by_cover(self.level),
                _ => block.impossible_by_search(self.level),
            };
            return self.block(unit).map_or(Ok(Vec::new()), sets);
        }
        let mut seen = vec![0u64; (1usize << self.n).div_ceil(64)];
        let first = unit * NAIVE_STEPS_IN_UNIT;
        for step in first + 1..=self.period.min(first + NAIVE_STEPS_IN_UNIT) {
            let mut set = (1usize << self.n) - 1;
            for seat in Simulation::new(self.n.into(), &Rule::step(step)?)? {
                set ^= 1 << (seat - 1);
                seen[set / 64] |= 1 << (set % 64);
            }
        }
        Ok(seen)
    }

    pub fn absorb(&self, tally: &mut CensusProgress, unit: u64, outcome: Vec<u64>) {
        tally.unit = unit + 1;
        match self.method {
            CensusMethod::Naive => {
                tally.sets.retain(|set| outcome[(set / 64) as usize] >> (set % 64) & 1 == 0);
            }
            _ => tally.sets.extend(outcome),
        }
    }

    /// The impossible sets of a complete tally, by size and then in dictionary order.
    pub fn conclude(&self, tally: CensusProgress) -> Vec<Vec<u64>> {
        let mut sets = BTreeSet::from_iter(tally.sets);
        if self.method == CensusMethod::Cover {
            // The step 1 - p counts the other way round from the other end.
            sets.extend(sets.clone().iter().map(|set| set.reverse_bits() >> (64 - self.n)));
            for size in (2..self.n).rev().filter(|&size| is_free_turn(size, self.n)) {
                sets.extend(self.sets_below(size, &sets));
            }
        }
        let seats =
            |set: u64| (1..=self.n.into()).filter(|seat| set >> (seat - 1) & 1 == 1).collect();
        let mut sets: Vec<Vec<u64>> = sets.into_iter().map(seats).collect();
        sets.sort_by(|left, right| (left.len(), left).cmp(&(right.len(), right)));
        sets
    }

    /// The impossible sets one smaller than `size`, whose turn is free and so can remove anyone.
    fn sets_below(&self, size: u32, impossible: &BTreeSet<u64>) -> Vec<u64> {
        let bits = || (0..self.n).map(|seat| 1u64 << seat);
        let larger = impossible.iter().filter(|set| set.count_ones() == size);
        larger
            .flat_map(|set| bits().filter(move |bit| set & bit != 0).map(move |bit| set ^ bit))
            .filter(|set| bits().all(|bit| set & bit != 0 || impossible.contains(&(set | bit))))
            .collect()
    }

    /// The whole census, on this thread.
    pub fn take(&self) -> Result<Vec<Vec<u64>>> {
        let mut tally = self.begin();
        while !self.is_complete(&tally) {
            let unit = self.next_unit(tally.unit);
            self.absorb(&mut tally, unit, self.run(unit)?);
        }
        Ok(self.conclude(tally))
    }
}
