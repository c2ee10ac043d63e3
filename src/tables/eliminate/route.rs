//! Choosing, for each circle, between simulating it and asking single questions.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Cell, Selection};
use crate::engine::range::Numbers;
use crate::engine::{Algorithm, Choice};
use crate::limits::{ensure_memory, rough};
use crate::math::circle::{Rule, Support};
use crate::math::elimination::{CircleKind, Method};
use crate::math::survivor::Trace;
use crate::tables::counting::unsupported;
use crate::{Error, Result};

pub(crate) const ALGORITHMS: &[Algorithm] = &[
    Algorithm { name: "naive", cost: "O(min(p, n)) a turn", about: "the literal simulation" },
    Algorithm { name: "fenwick", cost: "O(log n) a turn", about: "a Fenwick tree of who is left" },
    Algorithm {
        name: "tree",
        cost: "O(log n) a turn",
        about: "a bitmap under a wide tree of counts, searched with vector instructions",
    },
    Algorithm {
        name: "sweep",
        cost: "O(1 + p log n / 64) a turn",
        about: "walks round a bitmap, 64 seats at a time",
    },
    Algorithm {
        name: "trace",
        cost: "O(p log n) a row",
        about: "follows one person through the count, with no circle in memory",
    },
];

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
            Self::Simulate(CircleKind::Literal) => "naive",
            Self::Simulate(CircleKind::Indexed(method)) => method.name(),
            Self::Trace => "trace",
            Self::TraceBothWays => "trace-both-ways",
        }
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
    choice: Choice,
    can_trace: bool,
}

impl Router {
    pub fn new(selection: Selection, choice: Choice, support: Support) -> Result<Self> {
        if choice == Choice::Named("trace") && !support.recurrence {
            return Err(unsupported(choice));
        }
        Ok(Self { selection, choice, can_trace: support.recurrence })
    }

    /// Whether a circle with rows may take either route, as its size decides.
    pub fn has_a_choice(&self) -> bool {
        self.can_trace && !matches!(self.choice, Choice::Named(_))
    }

    /// What a job with no rows calls its method. A second opinion must have another name.
    pub fn name_without_rows(&self) -> &'static str {
        match self.choice {
            Choice::Named(name) => name,
            Choice::Auto if self.can_trace => Route::Trace.name(),
            Choice::Second if self.can_trace => Route::TraceBothWays.name(),
            Choice::Auto => Route::Simulate(CircleKind::Indexed(Method::Auto)).name(),
            Choice::Second => Route::Simulate(CircleKind::Indexed(Method::Fenwick)).name(),
        }
    }

    pub fn cost(&self, n: &BigUint, rule: &Rule, keys: &Numbers) -> Result<RouteCost> {
        let simulated = |kind| self.simulation(kind, n, rule, keys);
        let indexed = |method| simulated(CircleKind::Indexed(method));
        let (simulation, traced) = match self.choice {
            _ if keys.is_empty() && !self.has_a_choice() => {
                return self.tracing(Route::Trace, n, rule, keys);
            }
            Choice::Named("naive") => return Ok(simulated(CircleKind::Literal)),
            Choice::Named("fenwick") => return Ok(indexed(Method::Fenwick)),
            Choice::Named("tree") => return Ok(indexed(Method::Tree)),
            Choice::Named("sweep") => return Ok(indexed(Method::Sweep)),
            Choice::Named(_) => return self.tracing(Route::Trace, n, rule, keys),
            Choice::Auto => (indexed(Method::Auto), Route::Trace),
            Choice::Second => (indexed(Method::Fenwick), Route::TraceBothWays),
        };
        // A full order that does not fit is refused, rather than traced for ever.
        if !self.can_trace || keys.len().as_ref() == Some(n) {
            return Ok(simulation);
        }
        let tracing = self.tracing(traced, n, rule, keys)?;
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
        Ok(RouteCost { route, rows, turns: 0.0, seconds, first_row_seconds: first, bytes: 0.0 })
    }

    /// The single question that gives the row of `key`, or that leads back from its answer.
    pub fn trace(&self, n: &BigUint, from: &BigUint, rule: &Rule, is_back: bool) -> Result<Trace> {
        match self.selection.is_by_seat() != is_back {
            true => Trace::turn_of_seat(n, from, rule),
            false => Trace::seat_at_turn(n, from, rule),
        }
    }

    /// Fails unless tracing the answer back gave the key that was asked about.
    pub fn confirm(&self, cell: &Cell, key: &BigUint, traced_back: &BigUint) -> Result<()> {
        if key == traced_back {
            return Ok(());
        }
        let (n, what) = (&cell.n, if self.selection.is_by_seat() { "seat" } else { "turn" });
        Err(Error::check_failed(format!(
            "in a circle of {n}, the answer for {what} {key} leads back to {what} {traced_back}; please report this"
        )))
    }
}

/// Always finite, so that estimates can be divided.
pub(super) fn roughly(number: Option<&BigUint>) -> f64 {
    number.map_or(f64::INFINITY, rough).min(1e300)
}
