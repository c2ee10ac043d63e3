//! The survivors of the classes of sizes that share one climb, under counts that repeat.

use std::sync::Arc;

use num_bigint::BigUint;

use super::job::Plan;
use super::known::{ChainFact, Facts};
use crate::engine::range::Run;
use crate::math::survivor::{ClimbMethod, SizeClass, TraceState, Walker};

/// Storing one answer.
const CELL_SECONDS: f64 = 1e-9;

pub(super) struct ClassClimb {
    key: BigUint,
    /// On its way to the first size, where it stays.
    walker: Walker,
    method: ClimbMethod,
    /// By their first size.
    wanted: Vec<(SizeClass, Run)>,
    cells: usize,
    seats: Vec<u64>,
    end: Option<TraceState>,
}

impl ClassClimb {
    pub fn new(key: BigUint, state: TraceState, class: &SizeClass, method: ClimbMethod) -> Self {
        let walker = Walker::new(state, class.step().clone(), method);
        Self { key, walker, method, wanted: Vec::new(), cells: 0, seats: Vec::new(), end: None }
    }

    /// Gives the place of these sizes in the answers.
    pub fn want(&mut self, class: SizeClass, sizes: Run) -> usize {
        self.wanted.push((class, sizes));
        self.cells += sizes.len as usize;
        self.cells - sizes.len as usize
    }

    fn first_size(&self) -> BigUint {
        self.wanted[0].1.first.into()
    }

    /// The time to reach the first size that is wanted.
    pub fn approach_seconds(&self) -> f64 {
        self.walker.seconds_to(&self.first_size())
    }

    /// The time from there on, which is not sliced.
    pub fn unsliced_seconds(&self) -> f64 {
        let last = self.wanted[0].1.last().into();
        let climb = self.walker.step().seconds(&self.first_size(), &last, self.method);
        climb * self.wanted.len() as f64 + CELL_SECONDS * self.cells as f64
    }

    /// Works for about `seconds`, less what it used. True once every cell has its answer.
    pub fn advance(&mut self, job: &Plan, seconds: &mut f64) -> bool {
        if !self.walker.climb(&self.first_size(), seconds) {
            return false;
        }
        let mut walker = self.walker.clone();
        self.seats = job.buffers.take(self.cells);
        for (class, sizes) in &self.wanted {
            walker.climb_at_once(&sizes.first.into());
            let from = walker.state.word_place().expect("the sizes are words");
            let end = class.list_seats(from, sizes.stride, sizes.len, &mut self.seats);
            self.end = Some(end.into());
        }
        *seconds -= self.unsliced_seconds();
        true
    }

    pub fn seats(&self) -> &[u64] {
        &self.seats
    }

    pub fn into_seats(self) -> Vec<u64> {
        self.seats
    }

    pub fn starts(&self) -> Facts {
        self.facts(&self.walker.state)
    }

    pub fn end(&self) -> Facts {
        self.facts(self.end.as_ref().unwrap_or(&self.walker.state))
    }

    fn facts(&self, state: &TraceState) -> Facts {
        let fact = ChainFact { key: self.key.clone(), state: Arc::new(state.clone()) };
        Facts { chains: vec![fact], ..Facts::default() }
    }
}
