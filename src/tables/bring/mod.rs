//! The `bring` table: the fewest shuffles that take a card from one place to another.
//!
//! It is the worked example of docs/architecture.md.

pub(super) mod moves;
mod search;
pub(super) mod spec;
#[cfg(test)]
mod tests;
mod walk;

use search::{Dealt, Method, Routes, naive_route};
use walk::{Journeys, Run};

use super::grid::Cell;
use crate::Result;
use crate::engine::cells::CellFunction;
use crate::engine::{Methods, Rows, Value, methods};
use crate::limits::ensure_memory;
use crate::math::shuffle::{CycleMethod, cards};
use crate::math::simd::Level;

methods! {
    const ALGORITHMS;
    const METHODS: Methods<Method> = for "these moves";

    "naive" => Method::Naive, cost "O(n) a row for each move",
        about "deals card by card, and works back from the place where the card is to end";
    "spread" => Method::Spread, cost "O(n) a start for each move",
        about "one breadth-first search from each start serves all of --to";
}

struct BringRows {
    has_p: bool,
    level: Level,
}

impl BringRows {
    /// Each move, done to one deck.
    fn deal(&self, walk: &Journeys, deck: &Cell) -> Result<Vec<Dealt>> {
        let (n, rule) = (cards(&deck.n)?, walk.decks.rule(deck)?);
        ensure_memory(walk.bytes(deck), "the search")?;
        let dealer = match walk.method {
            Method::Naive => CycleMethod::Naive,
            Method::Spread => CycleMethod::Deal,
        };
        let dealt = walk.job.moves.iter().map(|shuffles| {
            let shuffle = shuffles.at(&deck.n, &deck.p)?;
            Ok(Dealt::from(&dealer.deal(&shuffle, n, &rule, self.level)?))
        });
        dealt.collect()
    }

    /// The fields `length` and `moves`, unless the card cannot get there.
    fn route(walk: &Journeys, run: &Run, moves: &[Dealt], to: u64) -> Result<Option<[Value; 2]>> {
        let fields = |route: Vec<u64>| [(route.len() as u64).into(), Value::List(route)];
        if walk.method == Method::Naive {
            return Ok(naive_route(moves, run.from, to)?.map(fields));
        }
        let routes = run.routes.get_or_init(|| Routes::search(moves, run.from));
        let routes = routes.as_ref().map_err(Clone::clone)?;
        Ok(match walk.lists_moves {
            true => routes.to(to).map(fields),
            false => routes.length(to).map(|length| [length.into(), Value::Empty]),
        })
    }
}

impl CellFunction<Journeys> for BringRows {
    fn rows(&self, walk: &Journeys, runs: &[Option<Run>], rows: &mut Rows) -> Result<()> {
        for run in runs.iter().flatten() {
            let moves = run.moves.get_or_init(|| self.deal(walk, &run.deck));
            let moves = moves.as_ref().map_err(Clone::clone)?;
            let mut row = vec![run.deck.n.clone().into()];
            row.extend(self.has_p.then(|| run.deck.p.clone().into()));
            row.push(run.from.into());
            let keys = row.len();
            for to in run.to.iter() {
                let route = Self::route(walk, run, moves, to)?;
                row.truncate(keys);
                row.push(to.into());
                row.extend(route.unwrap_or([Value::Empty, Value::Empty]));
                rows.push(&row);
            }
        }
        Ok(())
    }
}
