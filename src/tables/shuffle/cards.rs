//! `shuffle --card`: one row for each chosen card of each deck.

use std::sync::{Arc, Mutex, PoisonError};

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use serde::{Deserialize, Serialize};

use super::{Decks, Names, Shuffles, ensure_last_count};
use crate::engine::cells::{CellFunction, CellTable, Walk};
use crate::engine::range::{BigRun, Numbers, RangeSpec};
use crate::engine::{
    AnyQuestion, Chosen, Heading, Index, Job, Kind, Methods, Progress, Request, Rows, Schema,
    Value, erased, methods,
};
use crate::limits::rough;
use crate::math::circle::Rule;
use crate::math::shuffle::{CardPath, CycleMethod, Shuffle, cards};
use crate::math::simd::Level;
use crate::tables::Counting;
use crate::tables::grid::{Cell, Cursor, Grid, RowFactor, Within, index_of, past_empty_sizes};
use crate::{Error, Result};

methods! {
    const _DESCRIBED_WITH_THE_CYCLES;
    const METHODS: Methods<Way> = for "--card";

    "naive" => Way::Deal(CycleMethod::Naive);
    "fenwick" => Way::Deal(CycleMethod::Fenwick);
    "follow" => Way::Deal(CycleMethod::Follow);
    "deal" => Way::Deal(CycleMethod::Deal);
    "trace" => Way::Trace;
}

/// Up to this size, a check deals by hand, which shares no formula with tracing.
const CHECKED_BITS: u64 = 22;
const SECONDS_A_ROW: f64 = 1e-7;

/// How the positions of a deck's cards are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Way {
    Deal(CycleMethod),
    Trace,
    /// Each position is confirmed by undoing the shuffle from there.
    TraceBothWays,
    /// One of `deal` and `trace`, as each deck decides.
    Quickest,
    /// One of `fenwick` and tracing both ways, as each deck decides.
    Checking,
}

impl Way {
    fn overlap(self, other: Self) -> bool {
        use CycleMethod::Deal;
        match (self, other) {
            (Self::Quickest, other) => matches!(other, Self::Trace | Self::Deal(Deal)),
            // The methods by hand differ only in how they count.
            (Self::Checking, Self::Deal(method)) => method != Deal,
            (Self::Deal(one), Self::Deal(other)) => one != Deal && other != Deal,
            _ => false,
        }
    }
}

/// The job of `shuffle --card`.
#[derive(Clone)]
pub(super) struct ChosenCards {
    pub decks: Decks,
    pub cards: RangeSpec,
}

impl Job for ChosenCards {
    fn schema(&self) -> Result<Schema> {
        let keys = ["n", "p", "card"].into_iter().filter(|&key| key != "p" || self.decks.has_p());
        let name = self.decks.names.as_ref().map(|_| Heading::new("name", Kind::Text));
        let headings = keys.map(Heading::key).chain(name).chain([Heading::number("position")]);
        Ok(Schema { headings: headings.collect() })
    }

    fn circles(&self) -> Option<Numbers> {
        self.decks.circles()
    }

    fn index(&self) -> Result<Index> {
        let circles = &self.decks.circles;
        index_of(&circles.sizes()?, &[&circles.counting, &Within(&self.cards)])
    }

    fn several_rows(&self) -> Option<&'static str> {
        self.cards.is_open().then_some("choose one with --card")
    }

    fn set(&mut self, chosen: Chosen) -> Result<()> {
        if chosen.flag != "--card" {
            return self.decks.set(chosen);
        }
        self.cards = chosen.range()?;
        Ok(())
    }

    fn chooses_nothing(&self) -> bool {
        let n = self.decks.circles.asked.only();
        n.is_some_and(|n| self.cards.within(&n).is_ok_and(|cards| cards.is_empty()))
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        let (Decks { shuffles, circles, names }, cards) = (self.decks.clone(), self.cards.clone());
        let sizes = self.decks.sizes()?;
        let counting = circles.counting.for_choice(request.algorithm, &sizes);
        self.ensure_some_row(&sizes, &counting)?;
        let preferred = (Way::Quickest, &[Way::Checking][..]);
        let way = METHODS.choose(request.algorithm, &(), preferred, Way::overlap)?;
        let planner = Planner { shuffles, counting: counting.clone(), cards, way };

        let timed = planner.clone();
        let cost = move |cell: &Cell| timed.deck(cell).map_or(0.0, |deck| deck.seconds());
        let count = |cell: &Cell| self.cards.within(&cell.n).map_or(0.0, |it| count(&it));
        let weight = |cell: &Cell| 1.0 + count(cell);
        let grid = Grid::with_shard_weight(sizes, counting, request.shard, weight, cost)?;

        let first = grid.peek(&grid.start()?).and_then(|cell| planner.deck(cell).ok());
        let is_large = |n: BigUint| n.bits() > CHECKED_BITS;
        let name = match first.as_ref().map_or("trace", Deck::method_name) {
            "fenwick" if way == Way::Checking && grid.sizes().last().is_none_or(is_large) => {
                "fenwick or trace-both-ways"
            }
            name => name,
        };
        let bytes = |cell: &Cell| planner.deck(cell).map_or(0.0, |deck| deck.bytes());
        let mut estimate = grid.estimate(name, request, bytes);
        estimate.rows = grid.sum_from(&BigUint::ZERO, count).map(f64::round);
        estimate.first_row_seconds = first.map_or(0.0, |deck| deck.dealing + deck.seconds_a_card);
        let walk = Runs { grid, planner, latest: Mutex::default() };
        let function = Positions { has_p: self.decks.has_p(), names, level: request.level };
        Ok(erased(CellTable { estimate, walk, function }))
    }
}

impl ChosenCards {
    /// Fails where a job with no end would look for its first row for ever.
    fn ensure_some_row(&self, sizes: &Numbers, counting: &Counting) -> Result<()> {
        let Some(least) = sizes.first() else { return Ok(()) };
        let never = match sizes.is_open() {
            true => Within(&self.cards).has_one_throughout(&least, None) == Some(false),
            false => {
                sizes.last().as_ref() == Some(&least)
                    && self.cards.within(&least)?.is_empty()
                    && counting.p_range().is_some_and(RangeSpec::is_open)
            }
        };
        if never {
            return Err(Error::no_rows(
                "no deck of -n has any of these cards, so no row would ever come; choose some in 1..n",
            ));
        }
        Ok(())
    }
}

fn count(cards: &Numbers) -> f64 {
    cards.len().map_or(0.0, |len| rough(&len).min(1e100))
}

#[derive(Clone)]
struct Planner {
    shuffles: Shuffles,
    counting: Counting,
    cards: RangeSpec,
    way: Way,
}

impl Planner {
    fn deck(&self, cell @ Cell { n, p }: &Cell) -> Result<Deck> {
        let (shuffle, rule) = (self.shuffles.at(n, p)?.into_owned(), self.counting.rule_at(n, p)?);
        let (cards, path) = (self.cards.within(n)?, CardPath::new(&shuffle, n, &rule)?);
        let is_traced = || path.is_quicker_than_dealing(&shuffle, count(&cards));
        let way = match self.way {
            Way::Quickest if is_traced() => Way::Trace,
            Way::Quickest => Way::Deal(CycleMethod::Deal),
            Way::Checking if n.bits() > CHECKED_BITS && is_traced() => Way::TraceBothWays,
            Way::Checking => Way::Deal(CycleMethod::Fenwick),
            way => way,
        };
        let (source, dealing, tracing) = match way {
            Way::Deal(method) => {
                let counting = n.to_u64().map(|n| method.counting_cost(&shuffle, n, &rule).1);
                let seconds = method.seconds(&shuffle, n, p, 0).max(counting.unwrap_or(0.0));
                (Source::Dealt { method, shuffle, rule, positions: Mutex::default() }, seconds, 0.0)
            }
            _ => {
                let undone = (way == Way::TraceBothWays).then(|| shuffle.repeated((-1).into()));
                let back = undone.map(|undone| CardPath::new(&undone, n, &rule)).transpose()?;
                let seconds = path.seconds() + back.as_ref().map_or(0.0, CardPath::seconds);
                (Source::Traced { path, back: back.map(Box::new) }, 0.0, seconds.min(1e100))
            }
        };
        let seconds_a_card = tracing + SECONDS_A_ROW;
        Ok(Deck { cell: cell.clone(), cards, source, dealing, seconds_a_card })
    }
}

/// One deck, which the tasks of all its cards share.
struct Deck {
    cell: Cell,
    cards: Numbers,
    source: Source,
    /// The seconds before any card has its position.
    dealing: f64,
    seconds_a_card: f64,
}

enum Source {
    Traced {
        path: CardPath,
        back: Option<Box<CardPath>>,
    },
    /// The first task to need the positions deals, and the others wait.
    Dealt {
        method: CycleMethod,
        shuffle: Shuffle,
        rule: Rule,
        positions: Mutex<Option<Arc<Vec<u64>>>>,
    },
}

/// The function from a card to its position.
type Finder<'a> = dyn Fn(&BigUint) -> Result<Value> + 'a;

impl Deck {
    fn seconds(&self) -> f64 {
        const SECONDS_TO_PLAN: f64 = 2e-6;
        let dealing = if self.cards.is_empty() { 0.0 } else { self.dealing };
        SECONDS_TO_PLAN + dealing + count(&self.cards) * self.seconds_a_card
    }

    fn bytes(&self) -> f64 {
        match self.source {
            Source::Dealt { method, .. } => method.bytes(&self.cell.n, &self.cell.p, 0.0),
            Source::Traced { .. } => 0.0,
        }
    }

    fn method_name(&self) -> &'static str {
        match self.source {
            Source::Dealt { method, .. } => METHODS.name(Way::Deal(method)).unwrap_or_default(),
            Source::Traced { back: None, .. } => "trace",
            Source::Traced { .. } => "trace-both-ways",
        }
    }

    fn finder(&self, level: Level) -> Result<Box<Finder<'_>>> {
        let n = &self.cell.n;
        match &self.source {
            Source::Traced { path, back } => Ok(Box::new(move |card| {
                let position = path.position(card)?;
                match back.as_ref().map(|back| back.position(&position)).transpose()? {
                    Some(other) if other != *card => Err(Error::check_failed(format!(
                        "in a deck of {n}, the position of card {card} leads back to card {other}; please report this"
                    ))),
                    _ => Ok(position.into()),
                }
            })),
            Source::Dealt { method, shuffle, rule, positions } => {
                let mut known = positions.lock().unwrap_or_else(PoisonError::into_inner);
                let positions = match &*known {
                    Some(positions) => positions.clone(),
                    None => {
                        ensure_last_count(n, rule)?;
                        let dealt = method.deal(shuffle, cards(n)?, rule, level)?;
                        known.insert(dealt.positions().into()).clone()
                    }
                };
                let index = |card: &BigUint| card.to_usize().expect("the deck is in memory") - 1;
                Ok(Box::new(move |card| Ok(positions[index(card)].into())))
            }
        }
    }
}

/// The walk over the chosen cards of each deck, a run at a time.
struct Runs {
    grid: Grid,
    planner: Planner,
    /// The deck that has cards left to take.
    latest: Mutex<Option<Arc<Deck>>>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Place {
    decks: Cursor,
    /// The last card of the next deck that has its row, or 0.
    card: BigUint,
}

impl Walk for Runs {
    /// A deck may have none of the cards.
    type Cell = Option<(Arc<Deck>, BigRun)>;
    type Place = Place;
    type Tally = ();

    fn start(&self) -> Result<Place> {
        Ok(Place { decks: self.grid.start()?, card: BigUint::ZERO })
    }

    fn take(&self, at: &mut Place, seconds: f64) -> Result<Option<(Self::Cell, f64)>> {
        let mut after = at.decks.clone();
        let Some(cell) = self.grid.next_cell(&mut after)? else { return Ok(None) };
        let chosen = &self.planner.cards;
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let deck = match latest.take().filter(|deck| deck.cell == cell) {
            Some(deck) => deck,
            None if chosen.within(&cell.n)?.is_empty() => {
                let next = cell.n + 1u8;
                let least = past_empty_sizes(&next, |from, to| chosen.has_none_within(from, to));
                self.grid.skip_to(&mut at.decks, &least);
                return Ok(Some((None, 1e-5)));
            }
            None => Arc::new(self.planner.deck(&cell)?),
        };
        let most = (seconds / deck.seconds_a_card).ceil().max(1.0) as u64;
        let run = deck.cards.run_from(&(&at.card + 1u8), most).ok_or_else(|| {
            Error::bad_input("the saved place is not in this job; start it again without --resume")
        })?;
        let dealing = if at.card.is_zero() { deck.dealing } else { 0.0 };
        let cost = 2e-6 + dealing + run.len as f64 * deck.seconds_a_card;
        at.card = &run.first + &run.stride * (run.len - 1);
        if deck.cards.last().as_ref() == Some(&at.card) {
            *at = Place { decks: after, card: BigUint::ZERO };
        } else {
            *latest = Some(deck.clone());
        }
        Ok(Some((Some((deck, run)), cost)))
    }

    fn progress(&self, at: &Place) -> Progress {
        let mut progress = self.grid.progress(&at.decks);
        let mut after = at.decks.clone();
        if !at.card.is_zero()
            && let Ok(Some(cell)) = self.grid.next_cell(&mut after)
            && let Ok(cards) = self.planner.cards.within(&cell.n)
        {
            let share = count(&cards.at_most(&at.card)) / count(&cards);
            progress.done += share * (self.grid.progress(&after).done - progress.done).max(0.0);
        }
        progress
    }

    fn join(earlier: Place, later: Place) -> Result<Place> {
        Ok(Place { decks: Cursor::join(&earlier.decks, later.decks)?, card: later.card })
    }
}

struct Positions {
    has_p: bool,
    names: Option<Arc<Names>>,
    level: Level,
}

impl CellFunction<Runs> for Positions {
    fn rows(&self, _: &Runs, runs: &[<Runs as Walk>::Cell], rows: &mut Rows) -> Result<()> {
        for (deck, run) in runs.iter().flatten() {
            let (Cell { n, p }, position) = (&deck.cell, deck.finder(self.level)?);
            let keys = [n, p].into_iter().take(1 + usize::from(self.has_p));
            let mut fields = Vec::from_iter(keys.cloned().map(Value::from));
            let shared = fields.len();
            let mut card = run.first.clone();
            for _ in 0..run.len {
                let name = self.names.as_ref().and_then(|names| Some(names.name(card.to_u64()?)));
                fields.push(card.clone().into());
                fields.extend(name.map(|name| Value::Text(name.to_owned())));
                fields.push(position(&card)?);
                rows.push(&fields);
                fields.truncate(shared);
                card += &run.stride;
            }
        }
        Ok(())
    }

    fn text_bytes(&self, run: &<Runs as Walk>::Cell) -> f64 {
        run.as_ref().map_or(0.0, |(deck, run)| {
            run.len as f64 * (8 + deck.cell.n.bits() + deck.cell.p.bits()) as f64
        })
    }
}
