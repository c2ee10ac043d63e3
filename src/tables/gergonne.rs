//! The table of Gergonne's trick: lists of ranks, and where they bring the card.
//!
//! The rows are numbered cells, so that a task, a checkpoint and a shard are each a range of
//! numbers. Each wanted position has as many cells as any position can have lists; some stay empty.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::sync::OnceLock;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::engine::range::Numbers;
use crate::engine::{
    Algorithm, Choice, Estimate, Heading, Kind, Progress, Question, Request, Rows, Schema, Value,
    Verdict,
};
use crate::limits::rough;
use crate::math::gergonne::Trick;

pub(crate) const ALGORITHMS: &[Algorithm] = &[
    Algorithm {
        name: "naive",
        cost: "O(cards) a round",
        about: "deals the cards; for --position, with every list of ranks",
    },
    Algorithm {
        name: "follow",
        cost: "O(1) divisions a round",
        about: "follows the top and bottom cards through each deal; for --position, bisects",
    },
    Algorithm {
        name: "digits",
        cost: "O(1) divisions a row",
        about: "reads the ranks as the digits of one number; for --position, solves",
    },
];

const TASK_SECONDS: f64 = 0.005;

pub(crate) fn schema() -> Schema {
    let headings = vec![Heading::new("ranks", Kind::List), Heading::number("position")];
    Schema { headings, consecutive_from: None }
}

/// Which rows the table has.
pub(crate) enum Selection {
    Everything,
    /// Valid lists of ranks, one for each spectator.
    Ranks(Vec<Vec<u64>>),
    /// Positions in the deck.
    Positions(Numbers),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    Naive,
    Follow,
    Digits,
}

/// The lists of ranks that surely reach each position.
type Crib = BTreeMap<BigUint, Vec<Vec<u64>>>;

pub(crate) struct GergonneTable {
    trick: Trick,
    selection: Selection,
    method: Method,
    threads: usize,
    cells_for_each_position: BigUint,
    cells: Range<BigUint>,
    dealt_crib: OnceLock<Result<Crib>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Saved {
    next_cell: BigUint,
    positions_reached: u64,
}

pub(crate) struct State {
    planned: BigUint,
    absorbed: Saved,
}

impl GergonneTable {
    pub fn new(trick: Trick, selection: Selection, request: &Request) -> Self {
        let cells_for_each_position = trick.all_ranks().total() / trick.cards();
        let total = match &selection {
            Selection::Everything => trick.all_ranks().total(),
            Selection::Ranks(lists) => lists.len().into(),
            Selection::Positions(positions) => {
                positions.len().unwrap_or_default() * &cells_for_each_position
            }
        };
        let cells = match request.shard {
            Some(shard) => {
                &total * shard.index / shard.count..&total * (shard.index + 1) / shard.count
            }
            None => BigUint::ZERO..total,
        };
        let method = match request.algorithm {
            Choice::Named("naive") => Method::Naive,
            Choice::Named("follow") | Choice::Second => Method::Follow,
            _ => Method::Digits,
        };
        let (threads, dealt_crib) = (request.threads, OnceLock::new());
        Self { trick, selection, method, threads, cells_for_each_position, cells, dealt_crib }
    }

    fn position(&self, ranks: &[u64]) -> Result<Value> {
        let places = match self.method {
            Method::Naive => self.trick.naive_position(ranks)?,
            Method::Follow => self.trick.followed_position(ranks),
            Method::Digits => match self.trick.word_position(ranks) {
                Some((first, last)) if first == last => return Ok(first.into()),
                Some((first, last)) => return Ok(Value::Text(format!("{first}..{last}"))),
                None => self.trick.position(ranks)?,
            },
        };
        Ok(position_field(places))
    }

    fn list_everything(&self, cells: &Range<BigUint>, rows: &mut Rows) -> Result<()> {
        let mut ranks = self.trick.all_ranks().get(&cells.start).unwrap_or_default();
        for _ in 0..(&cells.end - &cells.start).to_u64().unwrap_or(0) {
            let position = self.position(&ranks)?;
            let mut row = [Value::List(ranks), position];
            rows.push(&row);
            let Value::List(list) = &mut row[0] else { unreachable!("the row was built above") };
            ranks = std::mem::take(list);
            for rank in ranks.iter_mut().rev() {
                let carries = *rank == self.trick.piles();
                *rank = if carries { 1 } else { *rank + 1 };
                if !carries {
                    break;
                }
            }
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
        let (mut cell, mut reached) = (cells.start.clone(), 0);
        while cell < cells.end {
            let (index, mut list) = cell.div_rem(&self.cells_for_each_position);
            let Some(position) = positions.nth(&index) else { break };
            let count = (&self.cells_for_each_position - &list).min(&cells.end - &cell);
            cell += &count;
            let ranks_at = self.solved(&position)?;
            for _ in 0..count.to_u64().unwrap_or(0) {
                let Some(ranks) = ranks_at(&list) else { break };
                reached += u64::from(list.is_zero());
                rows.push(&[Value::List(ranks), position.clone().into()]);
                list += 1u8;
            }
        }
        Ok(reached)
    }

    /// The lists that reach `position`, by their index.
    fn solved(&self, position: &BigUint) -> Result<impl Fn(&BigUint) -> Option<Vec<u64>> + '_> {
        let (mut solved, mut dealt) = (None, None);
        match self.method {
            Method::Digits => solved = Some(self.trick.ranks_for(position)?),
            Method::Follow => solved = Some(self.trick.bisected_ranks_for(position)),
            Method::Naive => {
                let crib = self.dealt_crib.get_or_init(|| deal_crib(&self.trick));
                dealt = crib.as_ref().map_err(Clone::clone)?.get(position);
            }
        }
        Ok(move |index: &BigUint| match &solved {
            Some(lists) => lists.get(index),
            None => dealt?.get(index.to_usize()?).cloned(),
        })
    }

    /// The first cell from `cell` on that may hold a row. In a huge deck they can be far apart.
    fn skip_empty_cells(&self, cell: BigUint) -> BigUint {
        let (Selection::Positions(positions), Method::Digits) = (&self.selection, self.method)
        else {
            return cell;
        };
        let width = &self.cells_for_each_position;
        let sure = positions
            .nth(&(&cell / width))
            .and_then(|position| self.trick.next_sure_position(&position));
        let next = sure.map(|sure| positions.count_below(&sure) * width);
        next.map_or(self.cells.end.clone(), |next| next.max(cell).min(self.cells.end.clone()))
    }

    /// The time for one list of ranks by [`Self::position`].
    fn list_seconds(&self) -> f64 {
        let (rounds, limbs) = (self.trick.rounds() as f64, self.limbs());
        match self.method {
            Method::Naive => rounds * (2e-7 + 3e-9 * self.trick.dealing_bytes()),
            Method::Follow => rounds * (2e-7 + 5e-8 * (self.trick.cards().bits() / 64) as f64),
            Method::Digits => 5e-8 + 1.5e-8 * rounds + 2e-7 * limbs * limbs.sqrt(),
        }
    }

    fn cell_seconds(&self) -> f64 {
        let (rounds, width) = (self.trick.rounds() as f64, &self.cells_for_each_position);
        let Selection::Positions(_) = self.selection else { return self.list_seconds() };
        let probes = width.bits() as f64 * (1e-7 + 1e-8 * self.limbs());
        match self.method {
            Method::Naive => 3e-7 + 1e-8 * rounds,
            Method::Digits => 3e-7 + self.list_seconds() + probes,
            Method::Follow => self.solving_seconds() / rough(width).max(1.0) + probes,
        }
    }

    /// The time before a position's first row.
    fn solving_seconds(&self) -> f64 {
        let lists = self.trick.all_ranks().total();
        self.list_seconds()
            * match (&self.selection, self.method) {
                (Selection::Positions(_), Method::Naive) => rough(&lists),
                (Selection::Positions(_), Method::Follow) => 2.0 * lists.bits() as f64,
                _ => 0.0,
            }
    }

    fn limbs(&self) -> f64 {
        (self.trick.rounds() as f64 * (self.trick.piles() as f64).log2() / 64.0).floor()
    }

    fn cells_before(&self, cell: &BigUint) -> f64 {
        rough(&(cell.max(&self.cells.start) - &self.cells.start)).min(f64::MAX)
    }
}

fn position_field(places: RangeInclusive<BigUint>) -> Value {
    let (first, last) = places.into_inner();
    if first == last { first.into() } else { Value::Text(format!("{first}..{last}")) }
}

fn deal_crib(trick: &Trick) -> Result<Crib> {
    let mut crib = Crib::new();
    for ranks in trick.all_ranks() {
        let (first, last) = trick.naive_position(&ranks)?.into_inner();
        if first == last {
            crib.entry(first).or_default().push(ranks);
        }
    }
    Ok(crib)
}

/// Why a position may be out of reach, and the cure.
pub(crate) fn advice_on_reach(trick: &Trick) -> String {
    let (mut rounds, mut lists) = (trick.rounds(), trick.all_ranks().total());
    // A stretch twice as long as the deck holds two multiples of its size, wherever it lies.
    while lists < trick.cards() * 2u8 && !lists.is_multiple_of(trick.cards()) {
        rounds += 1;
        lists *= trick.piles();
    }
    format!("with --rounds {rounds}, every position can be reached")
}

impl Question for GergonneTable {
    type Saved = Saved;
    type State = State;
    type Task = Range<BigUint>;
    type Outcome = Saved;

    fn estimate(&self) -> Estimate {
        let cells = self.cells_before(&self.cells.end);
        let row_bytes = 64.0 + 24.0 * self.trick.rounds() as f64;
        let (dealing_bytes, crib_bytes) = match (self.method, &self.selection) {
            (Method::Naive, Selection::Positions(_)) => {
                (self.trick.dealing_bytes(), row_bytes * rough(&self.trick.all_ranks().total()))
            }
            (Method::Naive, _) => (self.trick.dealing_bytes(), 0.0),
            _ => (0.0, 0.0),
        };
        Estimate {
            method: ALGORITHMS[self.method as usize].name.to_owned(),
            rows: Some(cells),
            seconds: Some(self.solving_seconds() + cells * self.cell_seconds()),
            first_row_seconds: self.solving_seconds() + self.cell_seconds(),
            bytes: crib_bytes + (dealing_bytes + row_bytes) * self.threads as f64,
        }
    }

    fn open(&self, saved: Option<Saved>) -> Result<State> {
        let fresh = || Saved { next_cell: self.cells.start.clone(), positions_reached: 0 };
        let absorbed = saved.unwrap_or_else(fresh);
        Ok(State { planned: absorbed.next_cell.clone(), absorbed })
    }

    fn save(&self, state: &State) -> Saved {
        state.absorbed.clone()
    }

    fn plan(&self, state: &mut State) -> Result<Option<Range<BigUint>>> {
        if state.planned >= self.cells.end {
            return Ok(None);
        }
        let start = self.skip_empty_cells(state.planned.clone());
        let count = (TASK_SECONDS / self.cell_seconds()).max(1.0) as u64;
        state.planned = (&start + count).min(self.cells.end.clone());
        Ok(Some(start..state.planned.clone()))
    }

    fn run(&self, cells: Range<BigUint>, rows: &mut Rows) -> Result<Saved> {
        let mut positions_reached = 0;
        match &self.selection {
            Selection::Everything => self.list_everything(&cells, rows)?,
            Selection::Positions(positions) => {
                positions_reached = self.list_positions(positions, &cells, rows)?;
            }
            Selection::Ranks(lists) => {
                let index = |cell: &BigUint| cell.to_usize().unwrap_or(lists.len());
                for ranks in &lists[index(&cells.start)..index(&cells.end)] {
                    rows.push(&[Value::List(ranks.clone()), self.position(ranks)?]);
                }
            }
        }
        Ok(Saved { next_cell: cells.end, positions_reached })
    }

    fn absorb(&self, state: &mut State, done: Saved, _: &mut Rows) -> Result<Option<Self::Task>> {
        state.absorbed = self.combine(state.absorbed.clone(), done)?;
        Ok(None)
    }

    fn progress(&self, state: &State) -> Progress {
        let total = Some(self.cells_before(&self.cells.end));
        Progress { done: self.cells_before(&state.absorbed.next_cell), total, unit: "rows" }
    }

    fn combine(&self, earlier: Saved, later: Saved) -> Result<Saved> {
        Ok(Saved {
            positions_reached: earlier.positions_reached + later.positions_reached,
            ..later
        })
    }

    fn verdict(&self, state: &State) -> Option<Verdict> {
        let Selection::Positions(positions) = &self.selection else { return None };
        let wanted = positions.len()?;
        let missed = &wanted - state.absorbed.positions_reached;
        let which = match wanted.is_one() {
            true => format!("position {positions}"),
            false => format!("{missed} of the {wanted} positions"),
        };
        let advice = advice_on_reach(&self.trick);
        let message = format!("no ranks surely bring the card to {which}; {advice}");
        (!missed.is_zero()).then_some(Verdict { message, failure: None })
    }
}
