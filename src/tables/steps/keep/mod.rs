//! `steps`, `least-step` and `check` for a group of seats.

mod cost;
mod held;
mod question;
mod verdict;

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::One;

use super::Goal;
use crate::engine::range::{Numbers, RangeSpec, Words};
use crate::engine::{AnyQuestion, Heading, Kind, Methods, Request, Schema, erased, methods};
use crate::limits::ensure_memory;
use crate::math::groups::{Group, GroupSearch, Method, Progression};
use crate::math::simd::Level;
use crate::tables::Starts;
use crate::tables::grid::{RowFactor, past_empty_sizes};
use crate::{Error, Result};

methods! {
    pub(super) const ALGORITHMS;
    const METHODS: Methods<Method, u64> = for "--keep";

    "naive" => Method::Naive;
    "backtrack" => Method::Backtrack, cost "about p^0.75 a circle",
        about "with --keep: backtracks over the residues of p, from the first turn on";
    "backward" => Method::Backward, cost "about p^0.45 a circle, if the seats sit together",
        about "with --keep: backtracks over the residues of p, from the last turn back";
    "join" => Method::Join, cost "about p^0.75 a circle, 512 at a time",
        about "with --keep: matches the residues of the first turns with those of the next",
        needs "circles of up to 128 people"
        if |&largest| Method::Join.ensure_takes(largest).is_ok();
}

/// Looking through this many circles for one that fits takes seconds, and may never end.
const MOST_TRIED: u32 = 1 << 20;
/// Bounds take far longer than one size does.
const TRIED_BETWEEN_BOUNDS: u32 = 256;

/// A seat, in the lists of a group and of its ring.
const SEAT_BYTES: f64 = 48.0;

pub(crate) struct KeepSearch {
    pub sizes: Numbers,
    pub keep: RangeSpec,
    pub steps: RangeSpec,
    pub start: Starts,
    pub goal: Goal,
}

/// The seats to keep, unless the circle is too small for them. A part with no end stops at `n`.
pub(super) fn seats_within(keep: &RangeSpec, n: &BigUint) -> Result<Option<Numbers>> {
    let seats = keep.at(n)?;
    let fits = seats.progressions().all(|(first, _, last)| last.unwrap_or(first) <= *n);
    Ok((fits && !seats.is_empty()).then(|| seats.at_most(n)))
}

pub(super) fn listed(seats: &Words) -> Result<Vec<u64>> {
    ensure_memory(SEAT_BYTES * seats.len() as f64, "the list of seats")?;
    Ok(seats.iter().collect())
}

impl KeepSearch {
    /// `None` unless the circle holds the seats and the start.
    fn seats(&self, n: &BigUint) -> Result<Option<Numbers>> {
        self.start.at(n)?.map_or(Ok(None), |_| seats_within(&self.keep, n))
    }

    /// The first circle from `from` on that is large enough.
    fn next_size(&self, from: &BigUint) -> Result<Option<BigUint>> {
        let mut next = from.clone();
        for tried in 1..=MOST_TRIED {
            let Some(n) = self.sizes.next_from(&next) else { return Ok(None) };
            if self.seats(&n)?.is_some() {
                return Ok(Some(n));
            }
            next = n + 1u8;
            if tried % TRIED_BETWEEN_BOUNDS == 0 {
                // A formula such as n+1 fits no circle, and the job must still end.
                if self.has_one_throughout(&next, self.sizes.last().as_ref()) == Some(false) {
                    return Ok(None);
                }
                next = past_empty_sizes(&next, |least, most| {
                    self.has_one_throughout(least, Some(most)) == Some(false)
                });
            }
        }
        Err(Error::bad_input(format!(
            "--keep: {MOST_TRIED} circles in a row from n = {from} do not hold all of the seats {}; give -n the circles that do",
            self.keep
        )))
    }

    fn first_size(&self) -> Result<BigUint> {
        self.next_size(&BigUint::one())?.ok_or_else(|| {
            Error::no_rows(format!(
                "--keep: no circle of -n holds all of the seats {}; a seat is in 1..n",
                self.keep
            ))
        })
    }

    /// The group in a circle that is large enough.
    fn group(&self, n: &BigUint) -> Result<Group> {
        let size = Group::ensure_searchable(n).map_err(|error| error.about("-n"))?;
        let seats = self.seats(n)?.expect("the circle was chosen to fit").words();
        Group::new(size, &listed(&seats)?, self.start.require_at(n)?)
    }

    fn search(&self, n: &BigUint, method: Method, level: Level) -> Result<GroupSearch> {
        let steps = self.steps.at(n)?;
        let parts =
            steps.progressions().map(|(first, stride, last)| Progression { first, stride, last });
        GroupSearch::new(
            Arc::new(self.group(n)?),
            parts.collect(),
            self.goal.quota(),
            method,
            level,
        )
    }
}

impl RowFactor for KeepSearch {
    fn has_one(&self, n: &BigUint) -> Result<Option<bool>> {
        Ok(Some(self.seats(n)?.is_some()))
    }

    fn has_one_throughout(&self, least: &BigUint, most: Option<&BigUint>) -> Option<bool> {
        match (self.start.has_one_throughout(least, most), self.keep.fits_throughout(least, most)) {
            (Some(false), _) | (_, Some(false)) => Some(false),
            (holds_start, fits) => holds_start.and(fits),
        }
    }
}

pub(crate) fn schema(search: &KeepSearch) -> Result<Schema> {
    search.first_size()?;
    Ok(Schema {
        headings: vec![Heading::key("n"), Heading::new("keep", Kind::List), super::FOUND_STEP],
    })
}

pub(crate) fn question(search: KeepSearch, request: &Request) -> Result<Box<dyn AnyQuestion>> {
    if request.shard.is_some() && (search.sizes.is_open() || search.goal.quota().is_none()) {
        return Err(Error::bad_input(
            "--shard: with --keep, only a search for the least steps of a range of -n with an end can be split; end -n and add --first, or give each machine its own range of -p",
        ));
    }
    if request.on_gpu {
        return Err(Error::unfinished("--device: --keep has no GPU kernel; use --device cpu"));
    }
    let first = search.first_size()?;
    let has_second = search.next_size(&(&first + 1u8))?.is_some();
    if has_second && search.goal.quota().is_none() && search.steps.is_open() {
        return Err(Error::bad_input(
            "-p has no end, so the second n would never be reached; end -p, or add --first",
        ));
    }
    let last = search.sizes.last().filter(|_| !request.may_end_early).unwrap_or(first);
    let largest = Group::ensure_searchable(&last).map_err(|error| error.about("-n"))?;
    // `Second` chooses anew for each span of steps, and avoids only what `Auto` would use there.
    let checks = [Method::Second, Method::Backward, Method::Backtrack];
    let overlap = |a, b| a == Method::Second && b != Method::Auto;
    let method = METHODS.choose(request.algorithm, &largest, (Method::Auto, &checks), overlap)?;
    Ok(erased(question::KeepTable::new(search, method, request)?))
}
