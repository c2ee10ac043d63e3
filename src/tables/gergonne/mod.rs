//! The table of Gergonne's trick: lists of ranks, and where they bring the card.
//!
//! The rows are numbered cells, so that a task, a checkpoint and a shard are each a range of
//! numbers. Each wanted position has as many cells as any position can have lists; some stay empty.

mod check;
mod play;
pub(super) mod spec;

use std::ops::Range;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::engine::cells::{CellFunction, CellTable, Walk};
use crate::engine::range::Numbers;
use crate::engine::{
    Choice, Estimate, Heading, Kind, Methods, Progress, Request, Rows, Schema, Value, Verdict,
    methods,
};
use crate::limits::rough;
use crate::math::gergonne::{Solver, Trick, TrickMethod};
use crate::stored::shards::gergonne::shard_cells;

methods! {
    pub(crate) const ALGORITHMS;
    const METHODS: Methods<TrickMethod> = for "this trick";

    "naive" => TrickMethod::Naive, cost "O(cards) a round",
        about "deals the cards; for --position, with every list of ranks";
    "follow" => TrickMethod::Follow, cost "O(1) divisions a round",
        about "follows the top and bottom cards through each deal; for --position, bisects";
    "digits" => TrickMethod::Digits, cost "O(1) divisions a row",
        about "reads the ranks as the digits of one number; for --position, solves";
}

fn choose(choice: Choice) -> Result<TrickMethod> {
    METHODS.choose_plainly(choice, TrickMethod::Digits, TrickMethod::Follow)
}

pub(crate) fn schema() -> Schema {
    let headings = vec![Heading::new("ranks", Kind::List), Heading::number("position")];
    Schema { headings }
}

/// Which rows the table has.
#[derive(Clone)]
pub(crate) enum Selection {
    Everything,
    /// Valid lists of ranks, one for each spectator.
    Ranks(Vec<Vec<u64>>),
    /// Positions in the deck.
    Positions(Numbers),
}

/// The one position that the card can have, or their range.
fn field<T: PartialEq + Into<Value> + std::fmt::Display>((first, last): (T, T)) -> Value {
    if first == last { first.into() } else { Value::Text(format!("{first}..{last}")) }
}

pub(crate) struct GergonneTable {
    solver: Solver,
    selection: Selection,
}

impl GergonneTable {
    pub fn new(
        trick: Trick,
        selection: Selection,
        request: &Request,
    ) -> Result<CellTable<Numbered, Self>> {
        let method = choose(request.algorithm)?;
        let cells = shard_cells(&trick, &selection, request.shard);
        let solver = Solver::new(trick, method);
        let (cost, sparse) = match &selection {
            Selection::Positions(positions) => {
                let sparse =
                    || (solver.trick().clone(), positions.clone(), solver.trick().most_lists());
                (solver.ranks_cost(), (method == TrickMethod::Digits).then(sparse))
            }
            _ => (solver.position_cost(), None),
        };
        let walk = Numbered { cells, cell_seconds: cost.row_seconds, sparse };
        let rows = rough(&(&walk.cells.end - &walk.cells.start));
        let estimate = Estimate {
            method: METHODS.name(method).unwrap_or_default().to_owned(),
            rows: Some(rows),
            seconds: Some(cost.set_up_seconds + rows * cost.row_seconds),
            first_row_seconds: cost.set_up_seconds + cost.row_seconds,
            bytes: cost.shared_bytes + cost.thread_bytes * request.threads as f64,
            is_median: false,
        };
        Ok(CellTable { estimate, walk, function: Self { solver, selection } })
    }

    fn position(&self, ranks: &[u64]) -> Result<Value> {
        Ok(match self.solver.word_position(ranks) {
            Some(places) => field(places),
            None => field(self.solver.position(ranks)?.into_inner()),
        })
    }

    fn list_everything(&self, cells: &Range<BigUint>, rows: &mut Rows) -> Result<()> {
        let trick = self.solver.trick();
        let mut ranks = trick.all_ranks().get(&cells.start).unwrap_or_default();
        for _ in 0..(&cells.end - &cells.start).to_u64().unwrap_or(0) {
            let position = self.position(&ranks)?;
            let mut row = [Value::List(ranks), position];
            rows.push(&row);
            let Value::List(list) = &mut row[0] else { unreachable!("the row was built above") };
            ranks = std::mem::take(list);
            trick.advance_ranks(&mut ranks);
        }
        Ok(())
    }

    /// Gives the number of positions whose first row is among the cells.
    fn list_positions(
        &self,
        positions: &Numbers,
        cells: &Range<BigUint>,
        rows: &mut Rows,
    ) -> Result<u64> {
        let width = self.solver.trick().most_lists();
        let (mut cell, mut reached) = (cells.start.clone(), 0);
        while cell < cells.end {
            let (index, mut list) = cell.div_rem(&width);
            let Some(position) = positions.nth(&index) else { break };
            let count = (&width - &list).min(&cells.end - &cell);
            cell += &count;
            let ranks_at = self.solver.ranks_for(&position)?;
            for _ in 0..count.to_u64().unwrap_or(0) {
                let Some(ranks) = ranks_at(&list) else { break };
                reached += u64::from(list.is_zero());
                rows.push(&[Value::List(ranks), position.clone().into()]);
                list += 1u8;
            }
        }
        Ok(reached)
    }
}

impl CellFunction<Numbered> for GergonneTable {
    const TASK_SECONDS: f64 = 0.005;

    fn rows(&self, _: &Numbered, runs: &[Range<BigUint>], rows: &mut Rows) -> Result<u64> {
        let mut reached = 0;
        for cells in runs {
            match &self.selection {
                Selection::Everything => self.list_everything(cells, rows)?,
                Selection::Positions(wanted) => {
                    reached += self.list_positions(wanted, cells, rows)?
                }
                Selection::Ranks(lists) => {
                    let index = |cell: &BigUint| cell.to_usize().unwrap_or(lists.len());
                    for ranks in &lists[index(&cells.start)..index(&cells.end)] {
                        rows.push(&[Value::List(ranks.clone()), self.position(ranks)?]);
                    }
                }
            }
        }
        Ok(reached)
    }

    fn verdict(&self, end: &Place) -> Option<Verdict> {
        let Selection::Positions(positions) = &self.selection else { return None };
        let wanted = positions.len()?;
        let missed = &wanted - end.positions_reached;
        let which = match wanted.is_one() {
            true => format!("position {positions}"),
            false => format!("{missed} of the {wanted} positions"),
        };
        let advice = advice_on_reach(self.solver.trick());
        let message = format!("no ranks surely bring the card to {which}; {advice}");
        (!missed.is_zero()).then_some(Verdict { message, failure: None })
    }
}

/// Why a position may be out of reach, and the cure.
fn advice_on_reach(trick: &Trick) -> String {
    format!("with --rounds {}, every position can be reached", trick.rounds_to_reach_all())
}

/// The walk over the numbered cells.
pub(crate) struct Numbered {
    cells: Range<BigUint>,
    cell_seconds: f64,
    /// The trick, the wanted positions and the cells for each, where empty cells may be skipped.
    sparse: Option<(Trick, Numbers, BigUint)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Place {
    next_cell: BigUint,
    positions_reached: u64,
}

impl Numbered {
    /// The first cell from `cell` on that may hold a row. In a huge deck they can be far apart.
    fn skip_empty_cells(&self, cell: BigUint) -> BigUint {
        let Some((trick, positions, width)) = &self.sparse else { return cell };
        let sure = positions.nth(&(&cell / width)).and_then(|at| trick.next_sure_position(&at));
        let next = sure.map(|sure| positions.count_below(&sure) * width);
        next.map_or(self.cells.end.clone(), |next| next.max(cell).min(self.cells.end.clone()))
    }

    fn cells_before(&self, cell: &BigUint) -> f64 {
        rough(&(cell.max(&self.cells.start) - &self.cells.start)).min(f64::MAX)
    }
}

impl Walk for Numbered {
    type Cell = Range<BigUint>;
    type Place = Place;
    /// The positions reached.
    type Tally = u64;

    fn start(&self) -> Result<Place> {
        Ok(Place { next_cell: self.cells.start.clone(), positions_reached: 0 })
    }

    /// One run fills the task.
    fn take(&self, at: &mut Place, seconds: f64) -> Result<Option<(Self::Cell, f64)>> {
        Ok((at.next_cell < self.cells.end).then(|| {
            let start = self.skip_empty_cells(at.next_cell.clone());
            let count = (seconds / self.cell_seconds).max(1.0) as u64;
            at.next_cell = (&start + count).min(self.cells.end.clone());
            (start..at.next_cell.clone(), seconds)
        }))
    }

    fn progress(&self, at: &Place) -> Progress {
        let total = Some(self.cells_before(&self.cells.end));
        Progress { done: self.cells_before(&at.next_cell), total, unit: "rows" }
    }

    fn advance(at: &mut Place, end: Place, reached: u64) {
        *at = Place { positions_reached: at.positions_reached + reached, ..end };
    }

    fn join(earlier: Place, later: Place) -> Result<Place> {
        Ok(Place {
            positions_reached: earlier.positions_reached + later.positions_reached,
            ..later
        })
    }
}
