//! Choosing, for each circle, between simulating it and asking single questions.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::remaining::Lists;
use super::{Cell, Selection};
use crate::engine::range::Numbers;
use crate::engine::{Choice, Methods, methods};
use crate::limits::{ensure_memory, rough};
use crate::math::circle::{Rule, Support};
use crate::math::elimination::{CircleKind, Method};
use crate::math::survivor::Trace;
use crate::{Error, Result};

methods! {
    pub(crate) const ALGORITHMS;
    const METHODS: Methods<Routes, Support> = for "this rule";

    "naive" => Routes::Simulating(CircleKind::Literal, None), cost "O(min(p, n)) a turn",
        about "the literal simulation";
    "fenwick" => Routes::indexed(Method::Fenwick, None), cost "O(log n) a turn",
        about "a Fenwick tree of who is left";
    "tree" => Routes::indexed(Method::Tree, None), cost "O(log n) a turn",
        about "a bitmap under a wide tree of counts, searched with vector instructions";
    "sweep" => Routes::indexed(Method::Sweep, None), cost "O(1 + p log n / 64) a turn",
        about "walks round a bitmap, 64 seats at a time";
    "trace" => Routes::Tracing, cost "O(p log n) a row",
        about "follows one person through the count, with no circle in memory",
        needs "counts that do not depend on who has left" if |rule| rule.recurrence;
}

const SECONDS_A_CELL: f64 = 2e-7;
pub(super) const SECONDS_A_ROW: f64 = 2e-8;

/// A circle of more bytes is simulated only where tracing would be a hundred times slower. The
/// memory at hand must not decide, or shards on different machines would disagree.
const AMPLE_BYTES: f64 = (2u64 << 30) as f64;

/// How the rows of a circle are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Route {
    Simulate(CircleKind),
    /// A single question for each row.
    Trace,
    /// The same, with each answer confirmed by asking the opposite question of it.
    TraceBothWays,
}

impl Route {
    pub fn name(self) -> &'static str {
        match self {
            Self::Simulate(kind) => {
                METHODS.name(Routes::Simulating(kind, None)).unwrap_or("sweep-then-tree")
            }
            Self::Trace => "trace",
            Self::TraceBothWays => "trace-both-ways",
        }
    }
}

/// The routes that the circles of a job may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Routes {
    /// This simulation, or the other route where there is one and it is faster.
    Simulating(CircleKind, Option<Route>),
    Tracing,
}

impl Routes {
    const fn indexed(method: Method, other: Option<Route>) -> Self {
        Self::Simulating(CircleKind::Indexed(method), other)
    }

    /// The way back is no part of `trace`, so only simulations can be shared.
    fn overlap(self, other: Self) -> bool {
        matches!((self, other), (Self::Simulating(a, _), Self::Simulating(b, _)) if a == b)
    }
}

/// A route, and its rough cost for one circle.
#[derive(Clone, Copy, Debug)]
pub(super) struct RouteCost {
    pub route: Route,
    pub rows: f64,
    /// How many turns are simulated.
    pub turns: f64,
    pub seconds: f64,
    pub first_row_seconds: f64,
    pub bytes: f64,
    /// How many seats the column `remaining` lists in all, and how many such rows make a task.
    pub listed: f64,
    pub rows_a_share: f64,
}

impl RouteCost {
    /// The size of the circle, if it can be simulated.
    pub fn simulated_size(&self, n: &BigUint) -> Result<u64> {
        ensure_memory(self.bytes, "the circle")?;
        n.to_u64().ok_or_else(|| Error::unfinished("a circle past 2^64 cannot be simulated"))
    }
}

/// All that decides a circle's route, besides the circle.
#[derive(Clone, Debug)]
pub(super) struct Router {
    pub selection: Selection,
    pub lists_remaining: bool,
    routes: Routes,
}

impl Router {
    pub fn new(
        selection: Selection,
        lists_remaining: bool,
        choice: Choice,
        support: Support,
    ) -> Result<Self> {
        let or = |method, route| Routes::indexed(method, support.recurrence.then_some(route));
        let fastest = or(Method::Auto, Route::Trace);
        let checks = [Method::Fenwick, Method::Auto].map(|it| or(it, Route::TraceBothWays));
        let routes = METHODS.choose(choice, &support, (fastest, &checks), Routes::overlap)?;
        Ok(Self { selection, lists_remaining, routes })
    }

    /// Whether a circle with rows may take either route, as its size decides.
    pub fn has_a_choice(&self) -> bool {
        matches!(self.routes, Routes::Simulating(_, Some(_)))
    }

    /// What a job with no rows calls its method.
    pub fn name_without_rows(&self) -> &'static str {
        match self.routes {
            Routes::Simulating(kind, other) => other.unwrap_or(Route::Simulate(kind)).name(),
            Routes::Tracing => Route::Trace.name(),
        }
    }

    pub fn cost(&self, n: &BigUint, rule: &Rule, keys: &Numbers) -> Result<RouteCost> {
        let lists = match self.lists_remaining {
            true => Lists::of(n, keys, self.selection.is_by_seat())?,
            false => None,
        };
        let with_lists = |once| lists.as_ref().map_or(once, |lists| lists.cost(once));
        let traced_keys = lists.as_ref().map_or(keys, |lists| &lists.turns);
        let tracing = |route| self.tracing(route, n, rule, traced_keys).map(with_lists);
        let (simulation, traced) = match self.routes {
            Routes::Simulating(kind, other) if other.is_some() || !keys.is_empty() => {
                (with_lists(self.simulation(kind, n, rule, keys)), other)
            }
            _ => return tracing(Route::Trace),
        };
        // A full order that does not fit is refused, rather than traced for ever.
        let Some(traced) = traced.filter(|_| keys.len().as_ref() != Some(n)) else {
            return Ok(simulation);
        };
        let tracing = tracing(traced)?;
        let handicap = if simulation.bytes > AMPLE_BYTES { 100.0 } else { 1.0 };
        let is_possible = n.bits() < 64 && !keys.is_empty();
        let is_simulated = is_possible && simulation.seconds * handicap < tracing.seconds;
        Ok(if is_simulated { simulation } else { tracing })
    }

    fn simulation(&self, kind: CircleKind, n: &BigUint, rule: &Rule, keys: &Numbers) -> RouteCost {
        let (size, rows) = (roughly(Some(n)), roughly(keys.len().as_ref()));
        let (first_turn, turns, listing_bytes) = match self.selection.is_by_seat() {
            true => (size, size, 8.0 * rows),
            false => (roughly(keys.first().as_ref()), roughly(keys.last().as_ref()), 0.0),
        };
        // With lives, the first to leave may wait for most of the count.
        let counted = |turns: f64| if rule.lives() > 1 { turns.max(size / 2.0) } else { turns };
        let (bytes, seconds_a_turn) = kind.cost(n.to_u64().unwrap_or(u64::MAX), rule);
        let past_a_word = (rough(n) / u64::MAX as f64).max(1.0);
        let bytes = bytes * past_a_word + listing_bytes;
        let setup = SECONDS_A_CELL + 1e-9 * bytes;
        RouteCost {
            route: Route::Simulate(kind),
            rows,
            turns,
            seconds: setup + counted(turns) * seconds_a_turn + rows * SECONDS_A_ROW,
            first_row_seconds: setup + counted(first_turn) * seconds_a_turn,
            bytes,
            listed: 0.0,
            rows_a_share: rows,
        }
    }

    fn tracing(&self, route: Route, n: &BigUint, rule: &Rule, keys: &Numbers) -> Result<RouteCost> {
        let seconds_for = |key: Option<BigUint>| -> Result<f64> {
            let Some(key) = key else { return Ok(0.0) };
            let there = self.trace(n, &key, rule, false)?.seconds();
            Ok(match route {
                Route::TraceBothWays if self.selection.is_by_seat() => 2.0 * there,
                // The way back from a seat to its turn crosses the same rows, but cannot leap.
                Route::TraceBothWays => there + Trace::seat_without_leaps(n, &key, rule)?.seconds(),
                _ => there,
            })
        };
        let (first, last) = (seconds_for(keys.first())?, seconds_for(keys.last())?);
        let rows = roughly(keys.len().as_ref());
        // Late turns cost far more than the middle one, but only their mean matters.
        let middle = keys.len().and_then(|len| keys.nth(&(len >> 1u8)));
        let mean = if rows > 2.0 { seconds_for(middle)? } else { (first + last) / 2.0 };
        let seconds = SECONDS_A_CELL + last + rows * (mean + SECONDS_A_ROW) - mean.min(last);
        Ok(RouteCost {
            route,
            rows,
            turns: 0.0,
            seconds,
            first_row_seconds: first,
            bytes: 0.0,
            listed: 0.0,
            rows_a_share: rows,
        })
    }

    /// The single question that gives the row of `key`, or that leads back from its answer.
    pub fn trace(&self, n: &BigUint, from: &BigUint, rule: &Rule, is_back: bool) -> Result<Trace> {
        match self.selection.is_by_seat() != is_back {
            true => Trace::turn_of_seat(n, from, rule),
            false => Trace::seat_at_turn(n, from, rule),
        }
    }

    /// Fails unless tracing the answer back gave the key that was asked about.
    pub fn confirm(cell: &Cell, of_seat: bool, key: &BigUint, traced_back: &BigUint) -> Result<()> {
        if key == traced_back {
            return Ok(());
        }
        let (n, what) = (&cell.n, if of_seat { "seat" } else { "turn" });
        Err(Error::check_failed(format!(
            "in a circle of {n}, the answer for {what} {key} leads back to {what} {traced_back}; please report this"
        )))
    }
}

/// Always finite, so that estimates can be divided.
pub(super) fn roughly(number: Option<&BigUint>) -> f64 {
    number.map_or(f64::INFINITY, rough).min(1e300)
}
