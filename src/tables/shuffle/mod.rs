//! The `shuffle` table: one row for each deck, or in `cards` for each chosen card.

mod cards;
mod costs;
pub(super) mod deck;
mod family;
mod job;
pub(super) mod kinds;
mod row;
pub(super) mod spec;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, PoisonError};

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use cards::ChosenCards;
use costs::DeckCosts;
use deck::Names;
pub(crate) use family::Shuffles;
pub(crate) use job::ALGORITHMS;
use job::DeckPlan;
use row::{BYTES_PER_LISTED_NUMBER, Field, Row};

use super::Circles;
use super::grid::{Cell, Grid, index_of};
use crate::Result;
use crate::engine::cells::{CellFunction, CellTable};
use crate::engine::range::Numbers;
use crate::engine::{AnyQuestion, Chosen, Index, Job, Request, Rows, Schema, Value, erased};
use crate::limits::ensure_memory;
use crate::math::circle::{Count, Reads, Rule};
use crate::math::shuffle::CycleMethod::*;
use crate::math::shuffle::{CountedDecks, CycleMethod, LongCycles, Steady, cards, order_of_power};
use crate::math::simd::Level;
use crate::stored::shards::shuffle as shards;

/// A task may have to count out its first deck, which costs as much as growing about ten.
const DECKS_PER_GROWING_TASK: usize = 128;

/// A shuffle of decks of several sizes. Where no kind counts or uses `p`, `counting` has one step.
#[derive(Clone)]
struct Decks {
    shuffles: Shuffles,
    circles: Circles,
    names: Option<Arc<Names>>,
}

impl Decks {
    fn sizes(&self) -> Result<Numbers> {
        let sizes = self.circles.sizes()?;
        if let Some(names) = &self.names {
            sizes.iter().take(2).try_for_each(|n| names.ensure_size(&n))?;
        }
        Ok(sizes)
    }

    fn has_p(&self) -> bool {
        self.shuffles.has_p(&self.circles.counting)
    }
}

impl Job for Decks {
    fn schema(&self) -> Result<Schema> {
        Ok(Schema { headings: row::headings(self.has_p(), self.names.is_some()) })
    }

    fn circles(&self) -> Option<Numbers> {
        Some(self.circles.asked.clone())
    }

    fn index(&self) -> Result<Index> {
        index_of(&self.circles.sizes()?, &[&self.circles.counting])
    }

    fn set(&mut self, chosen: Chosen) -> Result<()> {
        if chosen.flag != "--times" {
            return self.circles.set(chosen);
        }
        self.shuffles = self.shuffles.with_times(chosen.integer())?;
        Ok(())
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        let (has_p, sizes) = (self.has_p(), self.sizes()?);
        let Self { shuffles, circles: Circles { counting, .. }, names } = self.clone();
        let counting = counting.for_choice(request.algorithm, &sizes);
        let largest = sizes.last().or_else(|| sizes.first()).unwrap_or_default();
        let (outline, filter) = (shuffles.outline().clone(), request.filter.as_deref());
        let job = DeckPlan::new(outline, &counting, has_p, &largest, &request.needed, filter)?;
        let (method, name) = job.choose(request.algorithm)?;
        let costs = DeckCosts {
            job: job.clone(),
            method,
            shuffles: shuffles.clone(),
            counting: counting.clone(),
        };
        let timed = costs.clone();
        let cost = move |cell: &Cell| timed.seconds(cell);
        let weight = shards::weight(&job.shuffle, &sizes, &counting, job.asked())?;
        let walk = Grid::with_shard_weight(sizes, counting, request.shard, weight, cost)?;
        let estimate = walk.estimate(name, request, |at| costs.bytes_near(at, walk.sizes()));
        let function = ShuffleRows {
            shuffles,
            names,
            job,
            method,
            level: request.level,
            idle: Mutex::default(),
        };
        Ok(erased(CellTable { estimate, walk, function }))
    }
}

pub(crate) struct ShuffleRows {
    shuffles: Shuffles,
    names: Option<Arc<Names>>,
    job: DeckPlan,
    method: CycleMethod,
    level: Level,
    /// The decks that no task holds: a set for each thread at most.
    idle: Mutex<Vec<CountedDecks>>,
}

impl CellFunction<Grid> for ShuffleRows {
    fn rows(&self, grid: &Grid, cells: &[Cell], rows: &mut Rows) -> Result<()> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut decks = idle().pop().unwrap_or_else(|| CountedDecks::new(self.level));
        let mut by_step: Vec<_> = cells.iter().enumerate().collect();
        if self.method.grows_decks() {
            by_step.sort_by_key(|&(_, cell)| &cell.p);
        }
        let row = |(index, cell)| {
            let fields = grid.rule(cell).and_then(|rule| self.row(cell, &rule, &mut decks));
            Some((index, fields.transpose()?))
        };
        let mut found: Vec<_> = by_step.into_iter().filter_map(row).collect();
        idle().push(decks);
        found.sort_by_key(|&(index, _)| index);
        found.into_iter().try_for_each(|(_, fields)| fields.map(|fields| rows.push(&fields)))
    }

    fn fewest_cells(&self, cells: &[Cell]) -> usize {
        match cells {
            _ if !self.method.grows_decks() => 1,
            // Each step counts out a first deck of its own, so several need the longest tasks.
            [.., earlier, last] if earlier.n != last.n && earlier.p > last.p => usize::MAX,
            _ => DECKS_PER_GROWING_TASK,
        }
    }

    fn text_bytes(&self, cell: &Cell) -> f64 {
        self.job.text_bytes(cell)
    }
}

/// A formula that outgrows a limit, as `prime(turn)` does, would fail only at the end of a long deal.
fn ensure_last_count(n: &BigUint, rule: &Rule) -> Result<()> {
    const LONG_DEAL: u64 = 1 << 24;
    match (n.to_u64(), rule.count()) {
        (Some(n @ LONG_DEAL..), Count::Formula(formula)) if formula.reads() < Reads::Seats => {
            formula.list_passes(n, n - 1, &mut [0]).map_err(|(_, error)| error)
        }
        _ => Ok(()),
    }
}

impl ShuffleRows {
    /// `None` for a deck that the filter is sure to drop.
    fn row(
        &self,
        cell: &Cell,
        rule: &Rule,
        decks: &mut CountedDecks,
    ) -> Result<Option<Vec<Value>>> {
        let (n, wanted) = (&cell.n, &self.job.wanted);
        ensure_last_count(n, rule)?;
        let (shuffle, steady) = (&*self.shuffles.at(n, &cell.p)?, Steady::of(rule));
        let sign = || shuffle.sign_by_formula(n, steady.as_ref());
        let method = match self.method {
            Grow if steady.is_none() => Deal,
            method => method.for_deck(shuffle, n),
        };
        let steady = || steady.as_ref().expect("the method takes only steady counts");
        let doubling = || shuffle.doubling(n).expect("the method takes only closed forms");

        // A cycle through `n` cards is `n - 1` swaps. Methods that check others trust no formula.
        let is_screened = self.job.wants_one_cycle && self.method == self.job.fastest();
        if is_screened && sign() == Some(if n.bit(0) { -1 } else { 1 }) {
            return Ok(None);
        }
        if self.method == Sieve && !decks.is_one_cycle(n, &steady().step)? {
            return Ok(None);
        }

        let mut row = Row::new(n, &cell.p, *wanted);
        let repeats = shuffle.repeats();
        let affine = || shuffle.affine(n).expect("any other deck is dealt");
        match method {
            Parity => row.set_sign(sign().expect("the method takes only steady counts")),
            Sieve if wanted.card_lists() == 0 => {
                row.set_long_cycles(&LongCycles::single(n).pow(repeats))?;
            }
            Grow => {
                let kind = shuffle.lone_kind().expect("the method takes only one kind");
                let once = decks.cycle_type(kind, cards(n)?, steady())?;
                row.set_cycle_type(&if repeats.is_one() { once } else { once.pow(repeats) });
            }
            Divisors if !wanted.counts_cycles() && !wanted.has(Field::Sign) => {
                row.set_order(order_of_power(doubling().order()?, repeats));
            }
            Divisors => {
                row.set_long_cycles(&doubling().cycles_from_divisors()?.pow(repeats))?;
            }
            FixedPoints => {
                let once = match shuffle.doubling(n) {
                    Some(doubling) => doubling.cycles_from_fixed_points()?,
                    None => affine().cycles_from_fixed_points()?,
                };
                row.set_long_cycles(&once.pow(repeats))?;
            }
            Affine => row.set_long_cycles(&affine().cycles()?.pow(repeats))?,
            Naive | Fenwick | Follow | Deal | Sieve | Trace => {
                let n = cards(n)?;
                let listed = n as f64 * wanted.card_lists() as f64;
                ensure_memory(listed * BYTES_PER_LISTED_NUMBER, "listing the cards")?;
                let dealt = method.deal(shuffle, n, rule, self.level)?;
                if wanted.needs_lengths() || wanted.has(Field::Sign) {
                    row.set_cycle_type(&method.cycle_type(&dealt, self.level)?);
                }
                row.set_cards(&dealt, self.names.as_deref());
            }
        }
        Ok(Some(row.into_fields()))
    }
}
