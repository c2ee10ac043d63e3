//! Cells of any size, under any counts. Those with the same counts share one climb.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use num_bigint::BigUint;

use super::band::{Piece, Work};
use super::job::Job;
use crate::Result;
use crate::engine::{Column, Rows, Value};
use crate::limits::rough;
use crate::math::circle::{Rule, Simulation};
use crate::math::survivor::known::{ChainFact, Facts, KnownPlaces};
use crate::math::survivor::{Step, TraceState, Walker, naive_turn_seconds};
use crate::tables::grid::{Cell, Cursor};

/// The bits of `n` and `p` in the cells of one thread's share of a band, with 256 more for each.
const BITS_A_THREAD: u64 = 1 << 19;

/// The bookkeeping for one cell.
const CELL_SECONDS: f64 = 300e-9;

pub(super) struct Chain {
    key: BigUint,
    rule: Rule,
    step: Step,
    /// Ascending.
    sizes: Vec<BigUint>,
    climber: Climber,
    seats: Vec<BigUint>,
}

enum Climber {
    /// With its state at the first size, once it has gone on from there.
    Walker(Walker, Option<Arc<TraceState>>),
    /// Of one circle. It is too large to be saved, so a resumed run starts it again.
    Simulation(Option<Simulation>),
}

impl Chain {
    pub fn first_size(&self) -> &BigUint {
        &self.sizes[0]
    }

    /// The time to reach the first size.
    pub fn approach_seconds(&self) -> f64 {
        match &self.climber {
            Climber::Walker(walker, _) => walker.seconds_to(self.first_size()),
            Climber::Simulation(circle) => {
                let left = circle.as_ref().map_or(rough(self.first_size()), |c| c.len() as f64);
                left * naive_turn_seconds(self.word_size(), &self.rule)
            }
        }
    }

    /// The time from there to the last, which is not sliced.
    pub fn unsliced_seconds(&self, job: &Job) -> f64 {
        let last = &self.sizes[self.sizes.len() - 1];
        self.step.seconds(self.first_size(), last, job.method)
            + CELL_SECONDS * self.sizes.len() as f64
    }

    /// A larger circle is refused for its time, before it is simulated.
    fn word_size(&self) -> u64 {
        u64::try_from(self.first_size()).unwrap_or(u64::MAX)
    }

    /// Works for about `seconds`, less what it used. True once every cell has its answer.
    pub fn advance(&mut self, job: &Job, seconds: &mut f64) -> Result<bool> {
        let n = self.word_size();
        match &mut self.climber {
            Climber::Walker(walker, start) => {
                if !walker.climb(&self.sizes[0], seconds) {
                    return Ok(false);
                }
                *start = Some(Arc::new(walker.state.clone()));
                for n in &self.sizes {
                    walker.climb_at_once(n);
                    self.seats.push(walker.seat(&self.rule));
                }
                walker.rest();
            }
            Climber::Simulation(slot) => {
                let mut circle = slot.take().map_or_else(|| Simulation::new(n, &self.rule), Ok)?;
                let each = naive_turn_seconds(n, &self.rule);
                let turns = ((*seconds / each) as usize).clamp(1, circle.len());
                let seat = circle.nth(turns - 1);
                *seconds -= turns as f64 * each;
                if circle.len() > 0 {
                    *slot = Some(circle);
                    return Ok(false);
                }
                self.seats.extend(seat.map(BigUint::from));
            }
        }
        *seconds -= self.unsliced_seconds(job);
        Ok(true)
    }

    pub fn starts(&self) -> Facts {
        match &self.climber {
            Climber::Walker(_, Some(start)) => self.fact(start.clone()),
            _ => self.end(),
        }
    }

    pub fn end(&self) -> Facts {
        match &self.climber {
            Climber::Walker(walker, _) => self.fact(Arc::new(walker.state.clone())),
            Climber::Simulation(_) => Facts::default(),
        }
    }

    fn fact(&self, state: Arc<TraceState>) -> Facts {
        Facts { chains: vec![ChainFact { key: self.key.clone(), state }], ..Facts::default() }
    }
}

/// Consecutive cells, each with its chain and its place in that.
pub(super) struct Links(Vec<(Cell, usize, usize)>);

/// Takes up to `most` cells, and at least one if any is left.
pub(super) fn take(
    job: &Job,
    known: &KnownPlaces,
    at: &mut Cursor,
    most: u64,
) -> Result<(Links, Vec<Chain>)> {
    let (mut links, mut chains, mut by_key) = (Vec::new(), Vec::<Chain>::new(), BTreeMap::new());
    let mut bits = 0;
    while (links.len() as u64) < most
        && (bits < BITS_A_THREAD * job.threads as u64 || links.len() < job.threads)
    {
        let cell = match job.grid.next_cell(at) {
            Ok(Some(cell)) => cell,
            Err(error) if links.is_empty() => return Err(error),
            _ => break,
        };
        bits += 256 + cell.n.bits() + cell.p.bits();
        let step = job.step(&cell);
        let key = if job.is_naive { links.len().into() } else { step.key() };
        let index = *by_key.entry(key.clone()).or_insert(chains.len());
        if index == chains.len() {
            let walker = || Walker::new(known.chain(&key, &cell.n), step.clone(), job.method);
            let climber = if job.is_naive {
                Climber::Simulation(None)
            } else {
                Climber::Walker(walker(), None)
            };
            let rule = job.grid.rule(&cell)?;
            chains.push(Chain { key, rule, step, sizes: Vec::new(), climber, seats: Vec::new() });
        }
        chains[index].sizes.push(cell.n.clone());
        links.push((cell, index, chains[index].sizes.len() - 1));
    }
    Ok((Links(links), chains))
}

impl Links {
    pub fn len(&self) -> u64 {
        self.0.len() as u64
    }

    pub fn cell(&self, index: u64) -> Cell {
        self.0[index as usize].0.clone()
    }

    pub fn write(&self, job: &Job, pieces: &[Piece], cells: Range<u64>, rows: &mut Rows) {
        let mut columns: [Vec<Value>; 3] = Default::default();
        for (cell, chain, place) in &self.0[cells.start as usize..cells.end as usize] {
            let Work::Chain(chain) = &pieces[*chain].work else {
                unreachable!("links are made of chains")
            };
            for (column, number) in columns.iter_mut().zip([&cell.n, &cell.p, &chain.seats[*place]])
            {
                column.push(number.clone().into());
            }
        }
        // A long number is slow to format, so one that every row has is formatted once.
        let columns =
            columns.each_ref().map(|values| match values.iter().all(|value| *value == values[0]) {
                true => Column::Same(&values[0]),
                false => Column::Values(values),
            });
        job.grid.counting().write(rows, (cells.end - cells.start) as usize, columns);
    }
}
