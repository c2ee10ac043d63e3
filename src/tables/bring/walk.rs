//! The walk over the rows of `bring`: each deck, each start in it, and runs of the places to reach.

use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::search::{Dealt, Method, Routes};
use super::spec::BringJob;
use crate::engine::cells::Walk;
use crate::engine::range::{RangeSpec, Words};
use crate::engine::{Estimate, Progress, Request, Shard};
use crate::limits::rough;
use crate::math::shuffle::cards;
use crate::stored::shards::share_of_places;
use crate::tables::grid::{Cell, Cursor, Grid, RowFactor, Within};
use crate::{Error, Result};

const SECONDS_TO_DEAL_A_CARD: f64 = 2e-8;
const SECONDS_TO_TRY_A_MOVE: f64 = 1e-8;
const SECONDS_TO_LIST_A_MOVE: f64 = 1e-8;
const SECONDS_TO_WRITE_A_ROW: f64 = 2e-7;

/// Work that the first task to need it does for the others.
type Shared<T> = Arc<OnceLock<Result<T>>>;

/// Rows that have the same deck and start.
pub(super) struct Run {
    pub deck: Cell,
    pub from: u64,
    pub to: Words,
    pub moves: Shared<Vec<Dealt>>,
    pub routes: Shared<Routes>,
}

/// The rows before it have an earlier deck, or else a smaller `from`, or else a smaller `to`.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Place {
    deck: Cursor,
    from: u64,
    to: u64,
    #[serde(skip)]
    moves: Option<Shared<Vec<Dealt>>>,
    #[serde(skip)]
    routes: Option<Shared<Routes>>,
}

impl Place {
    fn before(deck: Cursor) -> Self {
        Self { deck, from: 1, to: 1, moves: None, routes: None }
    }
}

pub(super) struct Journeys {
    pub job: BringJob,
    pub decks: Grid,
    pub method: Method,
    pub lists_moves: bool,
    /// The shards of a job with one deck share out its starts. Any others share out the decks.
    share_of_starts: Option<Shard>,
}

/// About how many of `places` a deck has.
fn count(places: &RangeSpec, deck: &Cell) -> f64 {
    places.within(&deck.n).ok().and_then(|places| places.len()).map_or(1.0, |len| rough(&len))
}

/// The seconds to deal a deck, to search from one start, and to make one row without its list.
fn costs(job: &BringJob, method: Method, deck: &Cell) -> [f64; 3] {
    let tries = rough(&deck.n) * job.moves.len() as f64;
    let (dealing, search) = (tries * SECONDS_TO_DEAL_A_CARD, tries * SECONDS_TO_TRY_A_MOVE);
    match method {
        Method::Naive => [dealing, 0.0, SECONDS_TO_WRITE_A_ROW + search],
        Method::Spread => [dealing, search, SECONDS_TO_WRITE_A_ROW],
    }
}

impl Journeys {
    pub fn new(
        job: &BringJob,
        method: Method,
        lists_moves: bool,
        request: &Request,
    ) -> Result<Self> {
        let mut sizes = job.decks.sizes()?;
        for (flag, places) in [("--from", &job.from), ("--to", &job.to)] {
            if let Some(least) = places.fixed().and_then(|places| places.first()) {
                sizes = sizes.at_least(&least);
            }
            let has_none = |n| Within(places).has_one_throughout(&n, sizes.last().as_ref());
            if sizes.first().is_none_or(|n| has_none(n) == Some(false)) {
                let problem = "no deck of -n has such a place; a place is in 1..n";
                return Err(Error::no_rows(format!("{flag}: {problem}")));
            }
        }
        let counting = job.decks.counting.clone().for_choice(request.algorithm, &sizes);
        let grid = |shard| {
            // The weight cuts shards, and so is frozen. The seconds may be tuned.
            let weight = |deck: &Cell| rough(&deck.n) * count(&job.from, deck).max(1.0);
            let job = job.clone();
            let seconds = move |deck: &Cell| {
                let [dealing, search, row] = costs(&job, method, deck);
                dealing + count(&job.from, deck) * (search + count(&job.to, deck) * row)
            };
            Grid::with_shard_weight(sizes.clone(), counting.clone(), shard, weight, seconds)
        };
        let (decks, share_of_starts) = match grid(None)? {
            whole if whole.is_one_cell() || request.shard.is_none() => (whole, request.shard),
            _ => (grid(request.shard)?, None),
        };
        Ok(Self { job: job.clone(), decks, method, lists_moves, share_of_starts })
    }

    /// The most memory for one deck and one search in it.
    pub fn bytes(&self, deck: &Cell) -> f64 {
        rough(&deck.n) * (24.0 + 8.0 * self.job.moves.len() as f64)
    }

    pub fn estimate(&self, method: &str, request: &Request) -> Estimate {
        let whole = self.decks.estimate(method, request, |deck| self.bytes(deck));
        let rows = |deck: &Cell| count(&self.job.from, deck) * count(&self.job.to, deck);
        let share = |all: f64| all / self.share_of_starts.map_or(1.0, |shard| shard.count as f64);
        let first = self.decks.start().ok().and_then(|at| self.decks.peek(&at).cloned());
        Estimate {
            rows: self.decks.sum_from(&BigUint::ZERO, rows).map(|all| share(all).round()),
            seconds: whole.seconds.map(share),
            first_row_seconds: first
                .map_or(0.0, |deck| costs(&self.job, self.method, &deck).iter().sum()),
            ..whole
        }
    }

    /// The starts of this shard in a deck of `n`.
    fn starts(&self, n: u64) -> Result<Words> {
        let starts = self.job.from.words_within(n)?;
        let Some(shard) = self.share_of_starts else { return Ok(starts) };
        let (first, end) = share_of_places(starts.len(), shard);
        let bound = |index| starts.nth(index).unwrap_or(u64::MAX);
        Ok(starts.at_least(bound(first)).at_most(bound(end) - 1))
    }
}

impl Walk for Journeys {
    /// `None` for a deck that lacks the places.
    type Cell = Option<Run>;
    type Place = Place;
    type Tally = ();

    fn start(&self) -> Result<Place> {
        self.decks.start().map(Place::before)
    }

    fn take(&self, at: &mut Place, seconds: f64) -> Result<Option<(Option<Run>, f64)>> {
        let mut next_deck = at.deck.clone();
        let Some(deck) = self.decks.next_cell(&mut next_deck)? else { return Ok(None) };
        let n = cards(&deck.n)?;
        let (starts, ends) = (self.starts(n)?, self.job.to.words_within(n)?.at_least(at.to));
        let Some(from) = starts.next_from(at.from).filter(|_| !ends.is_empty()) else {
            *at = Place::before(next_deck);
            return Ok(Some((None, SECONDS_TO_WRITE_A_ROW)));
        };

        let [dealing, search, row] = costs(&self.job, self.method, &deck);
        let set_up =
            at.moves.as_ref().map_or(dealing, |_| 0.0) + at.routes.as_ref().map_or(search, |_| 0.0);
        let moves = at.moves.get_or_insert_default().clone();
        let routes = at.routes.get_or_insert_default().clone();
        // Until the search has ended, any route may pass through every place.
        let found = routes.get().and_then(|routes| routes.as_ref().ok());
        let longest = found.map_or(n, |routes| routes.longest.into());
        let row =
            row + if self.lists_moves { longest as f64 * SECONDS_TO_LIST_A_MOVE } else { 0.0 };

        let rest = ends.nth((seconds / row).max(1.0) as u64);
        match (rest, starts.next_from(from.saturating_add(1))) {
            (Some(to), _) => (at.from, at.to) = (from, to),
            (None, Some(next)) => (at.from, at.to, at.routes) = (next, 1, None),
            (None, None) => *at = Place::before(next_deck),
        }
        let to = ends.at_most(rest.map_or(n, |rest| rest - 1));
        let cost = set_up + row * to.len() as f64;
        Ok(Some((Some(Run { deck, from, to, moves, routes }), cost)))
    }

    fn progress(&self, at: &Place) -> Progress {
        let (before, mut next_deck) = (self.decks.progress(&at.deck), at.deck.clone());
        let deck = self.decks.next_cell(&mut next_deck).ok().flatten();
        let starts = deck.and_then(|deck| self.starts(cards(&deck.n).ok()?).ok());
        let share =
            starts.map_or(0.0, |all| all.count_below(at.from) as f64 / all.len().max(1) as f64);
        let in_deck = (self.decks.progress(&next_deck).done - before.done).max(0.0);
        Progress { done: before.done + share * in_deck, ..before }
    }
}
