//! The walk over the cells `(n, p)` of a table, in the order of its rows.

mod cost;
mod index;
mod sampling;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use num_bigint::BigUint;
use num_traits::{One, Zero};
use serde::{Deserialize, Serialize};

pub(crate) use self::index::{RowFactor, Within, index_of, one_or_none};
pub(crate) use self::sampling::{long_steps_from, past_empty_sizes, sum_over};
use super::counting::Counting;
use crate::engine::cells::Walk;
use crate::engine::range::{BigRun, Numbers};
use crate::engine::{Progress, Shard};
use crate::math::circle::Rule;
use crate::stored::shards::grid::first_cell;
use crate::stored::shards::profile::Profile;
use crate::{Error, Result};

/// Looking through this many sizes with no step takes about a second, and may never end.
const MOST_EMPTY_ROWS: u32 = 1 << 21;

const NO_STEPS: &str =
    "-p: there is no step of 1 or more for any of these n; choose larger n or other steps";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Cell {
    pub n: BigUint,
    /// 1 under varying counts.
    pub p: BigUint,
}

/// A place between two cells.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cursor {
    /// Where the walk began.
    from: Option<Cell>,
    /// `None` at the end of the whole job. `p` is 0 where finding the next cell gives an error.
    next: Option<Cell>,
}

impl Cursor {
    /// Moves to just before `cell`, which the walk has given.
    pub fn move_to(&mut self, cell: Cell) {
        self.next = Some(cell);
    }

    /// The place after two shards that follow each other.
    pub fn join(earlier: &Self, later: Self) -> Result<Self> {
        if earlier.next != later.from {
            return Err(Error::bad_input(
                "one shard does not begin where the last ends; run them all with the same build of josephus",
            ));
        }
        Ok(Self { from: earlier.from.clone(), next: later.next })
    }
}

/// Cells with one `n` and evenly spaced `p`.
#[derive(Clone, Debug)]
pub(crate) struct CellRun {
    pub n: BigUint,
    pub steps: BigRun,
}

impl CellRun {
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        let BigRun { first, stride, len } = &self.steps;
        (0..*len).map(move |index| Cell { n: self.n.clone(), p: first + stride * index })
    }
}

type Weight<'a> = dyn Fn(&Cell) -> f64 + Send + Sync + 'a;

/// The cells of a job, or of one shard of it.
pub(crate) struct Grid {
    sizes: Numbers,
    counting: Counting,
    /// The steps, unless they depend on `n`.
    fixed_steps: Option<Numbers>,
    /// Whether some size may not hold its starting seat, and so have no steps.
    may_skip_sizes: bool,
    cost: Box<Weight<'static>>,
    /// `None` for a job with no end.
    costs: Option<Profile>,
    first: Option<Cell>,
    /// The first cell of the next shard.
    end: Option<Cell>,
}

impl Grid {
    /// Shards get equal sums of `weight`, which may never change once it is released. A plain one,
    /// such as 1 or `n`, will do. `cost` gives the rough seconds for a cell, and may be tuned.
    pub fn with_shard_weight(
        sizes: Numbers,
        counting: Counting,
        shard: Option<Shard>,
        weight: impl Fn(&Cell) -> f64,
        cost: impl Fn(&Cell) -> f64 + Send + Sync + 'static,
    ) -> Result<Self> {
        let (fixed_steps, steps_are_open) = match &counting.steps {
            Some(spec) if spec.uses_n() => (None, spec.is_open()),
            Some(spec) => (Some(spec.at(&BigUint::one())?), spec.is_open()),
            None => (Some(Numbers::parse("-p", "1")?), false),
        };
        let may_skip_sizes = !counting.start.is_inside_all(&sizes);
        if steps_are_open && !is_one(&sizes) {
            return Err(Error::bad_input(
                "-p: a range with no end would never let the table reach its second n; give -p an end, or ask for one n",
            ));
        }
        let cost = Box::new(cost);
        let mut grid = Self {
            sizes,
            counting,
            fixed_steps,
            may_skip_sizes,
            cost,
            costs: None,
            first: None,
            end: None,
        };
        grid.first = grid.first_cell_from(&BigUint::ZERO).map_err(|(_, error)| error)?;
        if grid.first.is_none() {
            return Err(Error::no_rows(NO_STEPS));
        }
        grid.costs = if steps_are_open { None } else { grid.estimated(&grid.sizes, &*grid.cost) };
        if let Some(Shard { index, count }) = shard {
            if grid.costs.is_none() {
                return Err(Error::bad_input(
                    "--shard: a job with no end cannot be split; give every range an end",
                ));
            }
            let bound = |index| match index {
                0 => Ok(grid.first.clone()),
                _ => first_cell(&grid, &weight, index, count),
            };
            (grid.first, grid.end) = (bound(index)?, bound(index + 1)?);
        }
        Ok(grid)
    }

    pub fn sizes(&self) -> &Numbers {
        &self.sizes
    }

    pub fn counting(&self) -> &Counting {
        &self.counting
    }

    /// The steps of every row, if they do not depend on `n`.
    pub fn fixed_steps(&self) -> Option<&Numbers> {
        self.fixed_steps.as_ref().filter(|_| !self.may_skip_sizes)
    }

    pub fn steps_at(&self, n: &BigUint) -> Result<Cow<'_, Numbers>> {
        if self.may_skip_sizes && self.counting.start.at(n)?.is_none() {
            return Ok(Cow::Owned(self.sizes.at_most(&BigUint::ZERO)));
        }
        match (&self.fixed_steps, &self.counting.steps) {
            (Some(steps), _) => Ok(Cow::Borrowed(steps)),
            (None, Some(spec)) => spec.at(n).map(Cow::Owned),
            (None, None) => unreachable!("varying counts have the one step 1"),
        }
    }

    pub fn rule(&self, cell: &Cell) -> Result<Rule> {
        self.ensure_found(cell)?;
        self.counting.rule_at(&cell.n, &cell.p)
    }

    /// Whether the whole job is a single cell.
    pub fn is_one_cell(&self) -> bool {
        let has_one_step = |n| self.steps_at(&n).is_ok_and(|steps| is_one(&steps));
        is_one(&self.sizes) && self.sizes.first().is_some_and(has_one_step)
    }

    /// The place before the first cell of this shard.
    pub fn start(&self) -> Result<Cursor> {
        Ok(Cursor { from: self.first.clone(), next: self.first.clone() })
    }

    /// The next cell, or `None` at the end of this shard.
    pub fn peek<'a>(&self, at: &'a Cursor) -> Option<&'a Cell> {
        at.next.as_ref().filter(|&cell| self.is_before_end(cell))
    }

    fn is_before_end(&self, cell: &Cell) -> bool {
        self.end.as_ref().is_none_or(|end| cell < end)
    }

    pub fn next_cell(&self, at: &mut Cursor) -> Result<Option<Cell>> {
        Ok(self.next_run(at, 1)?.map(|run| Cell { n: run.n, p: run.steps.first }))
    }

    /// Takes from 1 to `max_len` cells.
    pub fn next_run(&self, at: &mut Cursor, max_len: u64) -> Result<Option<CellRun>> {
        let Some(cell) = self.peek(at) else { return Ok(None) };
        self.ensure_found(cell)?;
        let (n, row) = (cell.n.clone(), self.steps_at(&cell.n)?);
        let mut steps = row.run_from(&cell.p, max_len.max(1)).ok_or_else(foreign_cursor)?;
        if let Some(end) = self.end.as_ref().filter(|end| end.n == n) {
            steps.len = steps.len.min(members_below(&steps, &end.p));
        }
        at.next = self.cell_from(&n, &row, &(last_of(&steps) + 1u8));
        Ok(Some(CellRun { n, steps }))
    }

    /// Takes up to `max_len` whole rows, with evenly spaced `n`, and gives those `n`. Takes none
    /// unless the steps are fixed, and a whole row of this shard is next.
    pub fn next_rows(&self, at: &mut Cursor, max_len: u64) -> Option<BigRun> {
        let (cell, steps) = (self.peek(at)?, self.fixed_steps()?);
        if steps.is_open() || steps.first().as_ref() != Some(&cell.p) {
            return None;
        }
        let mut sizes = self.sizes.run_from(&cell.n, max_len.max(1))?;
        let allowed = self.end.as_ref().map_or(u64::MAX, |end| members_below(&sizes, &end.n));
        sizes.len = Some(sizes.len.min(allowed).min(max_len)).filter(|&len| len > 0)?;
        at.next = self.cell_after_row(&last_of(&sizes));
        Some(sizes)
    }

    /// Moves on to the first cell whose `n` is at least `least`, or to the end of this shard.
    pub fn skip_to(&self, at: &mut Cursor, least: &BigUint) {
        let next = self.cell_after_row(&(least - 1u8));
        at.next = next.filter(|cell| self.is_before_end(cell)).or_else(|| self.end.clone());
    }

    /// The least cell whose `n` is at least `least`, or the `n` at which the search fails.
    fn first_cell_from(
        &self,
        least: &BigUint,
    ) -> std::result::Result<Option<Cell>, (BigUint, Error)> {
        let size_from = |least: &BigUint| match self.may_skip_sizes {
            true => self.counting.start.next_size(&self.sizes, least),
            false => Ok(self.sizes.next_from(least)),
        };
        let mut size = size_from(least)?;
        for _ in 0..MOST_EMPTY_ROWS {
            let Some(n) = size else { return Ok(None) };
            match self.steps_at(&n).map(|steps| steps.first()) {
                Ok(Some(p)) => return Ok(Some(Cell { n, p })),
                Ok(None) => size = size_from(&(n + 1u8))?,
                Err(error) => return Err((n, error)),
            }
        }
        let message = format!(
            "-p: there is no step of 1 or more for {MOST_EMPTY_ROWS} values of n in a row; leave them out of -n"
        );
        Err((least.clone(), Error::bad_input(message)))
    }

    /// An error waits in the cursor, so that the rows before it are written.
    pub fn cell_after_row(&self, n: &BigUint) -> Option<Cell> {
        self.first_cell_from(&(n + 1u8)).unwrap_or_else(|(n, _)| Some(Cell { n, p: BigUint::ZERO }))
    }

    fn ensure_found(&self, cell: &Cell) -> Result<()> {
        if !cell.p.is_zero() {
            return Ok(());
        }
        Err(self.first_cell_from(&cell.n).err().map_or_else(foreign_cursor, |(_, error)| error))
    }

    fn cell_from(&self, n: &BigUint, row: &Numbers, least: &BigUint) -> Option<Cell> {
        row.next_from(least).map(|p| Cell { n: n.clone(), p }).or_else(|| self.cell_after_row(n))
    }
}

impl Walk for Grid {
    type Cell = Cell;
    type Place = Cursor;
    type Tally = ();

    fn start(&self) -> Result<Cursor> {
        Grid::start(self)
    }

    fn take(&self, at: &mut Cursor, _: f64) -> Result<Option<(Cell, f64)>> {
        let cell = self.next_cell(at)?;
        let seconds = cell.as_ref().map(&self.cost);
        Ok(cell.zip(seconds))
    }

    fn progress(&self, at: &Cursor) -> Progress {
        const STEPS_IN_A_SECOND: f64 = 1e9;
        Progress {
            done: self.seconds_before(at) * STEPS_IN_A_SECOND,
            total: self.seconds().map(|seconds| seconds * STEPS_IN_A_SECOND),
            unit: "steps",
        }
    }

    fn join(earlier: Cursor, later: Cursor) -> Result<Cursor> {
        Cursor::join(&earlier, later)
    }
}

fn is_one(numbers: &Numbers) -> bool {
    numbers.len().is_some_and(|len| len.is_one())
}

fn last_of(run: &BigRun) -> BigUint {
    &run.first + &run.stride * (run.len - 1)
}

/// How many members below `end` the run would have, if it went on. `end` is not below its first.
fn members_below(run: &BigRun, end: &BigUint) -> u64 {
    ((end - &run.first + &run.stride - 1u8) / &run.stride).try_into().unwrap_or(u64::MAX)
}

fn foreign_cursor() -> Error {
    Error::bad_input("the saved place is not a cell of this job; start it again without --resume")
}
