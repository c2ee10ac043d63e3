//! The `shuffle` table: one row for each deck.

mod method;
mod row;
#[cfg(test)]
mod tests;

use std::sync::{Mutex, PoisonError};

use num_traits::One;

pub(crate) use method::ALGORITHMS;
use method::{Job, Method};
use row::{BYTES_PER_LISTED_NUMBER, Field, Row};

use super::Counting;
use super::grid::{Cell, Cursor, Grid};
use crate::Result;
use crate::engine::range::Numbers;
use crate::engine::{Estimate, Progress, Question, Request, Rows, Schema, Value};
use crate::limits::ensure_memory;
use crate::math::circle::{Rule, Simulation};
use crate::math::elimination;
use crate::math::shuffle::{
    Doubling, LongCycles, Permutation, Shuffle, Steady, Workshop, cards, order_of_power, seats,
};
use crate::math::simd::Level;

/// Short enough that two threads finish a job of 50 ms together.
const TASK_SECONDS: f64 = 0.002;

/// A task may have to count out its first deck, which costs as much as growing about ten.
const DECKS_PER_GROWING_TASK: usize = 128;
const LONGEST_TASK_SECONDS: f64 = 0.1;
const TASK_TEXT_BYTES: f64 = 1e6;

/// A shuffle of decks of several sizes. Where no kind counts, `counting` has one step.
pub(crate) struct Decks {
    pub shuffle: Shuffle,
    pub sizes: Numbers,
    pub counting: Counting,
}

impl Decks {
    pub fn schema(&self) -> Schema {
        Schema {
            headings: row::headings(self.shuffle.counts() && self.counting.has_p()),
            consecutive_from: super::grid::consecutive_from(&self.sizes, &self.counting),
        }
    }

    pub fn question(self, request: &Request) -> Result<ShuffleTable> {
        let largest = self.sizes.last().or_else(|| self.sizes.first()).unwrap_or_default();
        let job = Job::new(self.shuffle, &self.counting, &largest, request);
        let method = job.choose(request.algorithm)?;
        // Shards are cut by the cost of the fastest method, so that every method cuts them alike.
        let (priced, fastest) = (job.clone(), job.fastest());
        let cost = move |cell: &Cell| priced.seconds(fastest, cell);
        let grid = Grid::new(self.sizes, self.counting, request.shard, cost)?;
        let first = grid.peek(&grid.start()?).cloned();
        let bytes = first.as_ref().map_or(0.0, |first| {
            let last = Cell { n: largest, p: first.p.clone() };
            let threads = (request.threads as f64).min(grid.cells().unwrap_or(f64::MAX)).max(1.0);
            threads * job.bytes(method, &last)
        });
        let estimate = Estimate {
            method: method.name().to_owned(),
            rows: grid.cells(),
            seconds: grid.sum(|cell| job.seconds(method, cell)),
            first_row_seconds: first.map_or(0.0, |first| job.seconds(method, &first)),
            bytes,
        };
        Ok(ShuffleTable {
            job,
            method,
            grid,
            estimate,
            level: request.level,
            idle: Mutex::default(),
        })
    }
}

pub(crate) struct ShuffleTable {
    job: Job,
    method: Method,
    grid: Grid,
    estimate: Estimate,
    level: Level,
    /// The workshops that no task holds: one for each thread at most.
    idle: Mutex<Vec<Workshop>>,
}

pub(crate) struct State {
    planned: Cursor,
    absorbed: Cursor,
}

pub(crate) struct Task {
    cells: Vec<Cell>,
    end: Cursor,
}

impl Question for ShuffleTable {
    type Saved = Cursor;
    type State = State;
    type Task = Task;
    type Outcome = Cursor;

    fn estimate(&self) -> Estimate {
        self.estimate.clone()
    }

    fn open(&self, saved: Option<Cursor>) -> Result<State> {
        let at = saved.map_or_else(|| self.grid.start(), Ok)?;
        Ok(State { planned: at.clone(), absorbed: at })
    }

    fn save(&self, state: &State) -> Cursor {
        state.absorbed.clone()
    }

    fn plan(&self, state: &mut State) -> Result<Option<Task>> {
        let mut fewest = if self.method.grows_decks() { DECKS_PER_GROWING_TASK } else { 1 };
        let (mut cells, mut seconds, mut text) = (Vec::<Cell>::new(), 0.0, 0.0);
        while (seconds < TASK_SECONDS || cells.len() < fewest && seconds < LONGEST_TASK_SECONDS)
            && text < TASK_TEXT_BYTES
        {
            let cell = match self.grid.next_cell(&mut state.planned) {
                Ok(Some(cell)) => cell,
                Err(error) if cells.is_empty() => return Err(error),
                // The rows before a fault are written, and the next task meets it again.
                Ok(None) | Err(_) => break,
            };
            seconds += self.job.seconds(self.method, &cell);
            text += self.job.text_bytes(&cell);
            // Each step counts out a first deck of its own, so several need the longest tasks.
            if fewest > 1 && cells.last().is_some_and(|last| last.n != cell.n && last.p > cell.p) {
                fewest = usize::MAX;
            }
            cells.push(cell);
        }
        Ok((!cells.is_empty()).then(|| Task { cells, end: state.planned.clone() }))
    }

    fn run(&self, Task { cells, end }: Task, rows: &mut Rows) -> Result<Cursor> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut workshop = idle().pop().unwrap_or_else(|| Workshop::new(self.level));
        let mut by_step: Vec<_> = cells.iter().enumerate().collect();
        if self.method.grows_decks() {
            by_step.sort_by_key(|&(_, cell)| &cell.p);
        }
        let row = |(index, cell)| Some((index, self.row(cell, &mut workshop).transpose()?));
        let mut found: Vec<_> = by_step.into_iter().filter_map(row).collect();
        idle().push(workshop);
        found.sort_by_key(|&(index, _)| index);
        for (_, fields) in found {
            rows.push(&fields?);
            if rows.is_stopped() {
                break;
            }
        }
        Ok(end)
    }

    fn absorb(&self, state: &mut State, end: Cursor, _: &mut Rows) -> Result<Option<Task>> {
        state.absorbed = end;
        Ok(None)
    }

    fn progress(&self, state: &State) -> Progress {
        const STEPS_IN_A_SECOND: f64 = 1e9;
        Progress {
            done: self.grid.seconds_before(&state.absorbed) * STEPS_IN_A_SECOND,
            total: self.grid.seconds().map(|seconds| seconds * STEPS_IN_A_SECOND),
            unit: "steps",
        }
    }

    fn combine(&self, earlier: Cursor, later: Cursor) -> Result<Cursor> {
        Cursor::join(&earlier, later)
    }
}

impl ShuffleTable {
    /// `None` for a deck that the filter is sure to drop.
    fn row(&self, cell: &Cell, workshop: &mut Workshop) -> Result<Option<Vec<Value>>> {
        let Job { shuffle, wanted, .. } = &self.job;
        let (n, rule) = (&cell.n, self.grid.rule(cell)?);
        let steady = Steady::of(&rule);
        let kind = shuffle.kinds()[0];
        let sign = || shuffle.sign_by_formula(n, steady.as_ref());
        let steady = || steady.as_ref().expect("the method takes only steady counts");
        let doubling = || Doubling::of(kind, n).expect("the method takes only closed forms");

        // A cycle through `n` cards is `n - 1` swaps. Methods that check others trust no formula.
        let is_screened = self.job.wants_one_cycle && self.method == self.job.fastest();
        if is_screened && sign() == Some(if n.bit(0) { -1 } else { 1 }) {
            return Ok(None);
        }
        if self.method == Method::Sieve && !workshop.is_one_cycle(n, &cell.p)? {
            return Ok(None);
        }

        let mut row = Row::new(n, &cell.p, *wanted);
        let repeats = shuffle.repeats();
        match self.method {
            Method::Parity => row.set_sign(sign().expect("the method takes only steady counts")),
            Method::Sieve if wanted.card_lists() == 0 => {
                row.set_long_cycles(&LongCycles::single(n).pow(repeats))?;
            }
            Method::Grow => {
                let once = workshop.cycle_type(kind, cards(n)?, steady())?;
                row.set_cycle_type(&if repeats.is_one() { once } else { once.pow(repeats) });
            }
            Method::Divisors if !wanted.counts_cycles() && !wanted.has(Field::Sign) => {
                row.set_order(order_of_power(doubling().order()?, repeats));
            }
            Method::Divisors => {
                row.set_long_cycles(&doubling().cycles_from_divisors()?.pow(repeats))?;
            }
            Method::FixedPoints => {
                row.set_long_cycles(&doubling().cycles_from_fixed_points()?.pow(repeats))?;
            }
            Method::Naive | Method::Fenwick | Method::Follow | Method::Deal | Method::Sieve => {
                let dealt = self.deal(cards(n)?, &rule)?;
                if wanted.needs_lengths() || wanted.has(Field::Sign) {
                    row.set_cycle_type(&match self.method {
                        Method::Deal | Method::Sieve => dealt.cycle_type_at(self.level),
                        _ => dealt.naive_cycle_type(),
                    });
                }
                row.set_cards(&dealt);
            }
        }
        Ok(Some(row.into_fields()))
    }

    fn deal(&self, n: u64, rule: &Rule) -> Result<Permutation> {
        let Job { shuffle, wanted, .. } = &self.job;
        let listed = n as f64 * wanted.card_lists() as f64;
        ensure_memory(listed * BYTES_PER_LISTED_NUMBER, "listing the cards")?;
        let by_hand = |method| shuffle.deal_by_hand(n, || seats(n, rule, method, self.level));
        match self.method {
            Method::Naive => shuffle.deal_by_hand(n, || Simulation::new(n, rule)),
            Method::Fenwick => by_hand(elimination::Method::Fenwick),
            Method::Follow => by_hand(elimination::Method::Auto),
            _ => shuffle.deal_at(n, rule, self.level),
        }
    }
}
