//! The cases of a search in the order of the table, and where they are cut into bands.

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde::{Deserialize, Serialize};

use super::cost::expected_span;
use super::{Goal, SeatSearch};
use crate::engine::range::{RangeSpec, Words};
use crate::math::steps::Seating;
use crate::{Error, Result};

/// The steps that a band expects to hold before it can write them.
const MOST_HELD: f64 = (1 << 21) as f64;

/// The circles with no seat asked for that are passed over in one go.
const MOST_EMPTY: u64 = 1 << 16;

/// Where seats depend on n, all of this many circles are looked at before any is skipped.
const DENSE_PROBES: u64 = 1024;

/// Where steps depend on n, a band tries those between too, if it then tries at most this many
/// times more. The sweep is that much quicker than one step at a time.
const MOST_WASTE: f64 = 32.0;

/// The point just after a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Cursor {
    pub n: u64,
    pub seat: u64,
}

impl Cursor {
    pub const START: Self = Self { n: 0, seat: 0 };
    pub const END: Self = Self::after_circle(u64::MAX);

    pub const fn after_circle(n: u64) -> Self {
        Self { n, seat: u64::MAX }
    }
}

/// How many cases a band with circles up to `n` may hold. Each band goes down all the rows again,
/// which costs less than looking at 64 whole circles does.
pub(super) fn band_capacity(n: u64) -> u64 {
    n.saturating_mul(64).clamp(1 << 19, 1 << 24)
}

/// Why a band may end before the point that it is asked to reach.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cut {
    Never,
    /// It would outgrow memory, or share too little.
    WhenFull,
    /// That, or its first rows would wait too long for the last.
    WhenFullOrSlow,
}

pub(super) struct Cases {
    pub sizes: Words,
    pub is_open: bool,
    pub steps: RangeSpec,
    pub goal: Goal,
    pub seating: Seating,
    seats: RangeSpec,
    first_size: u64,
}

impl Cases {
    pub fn new(search: &SeatSearch) -> Result<Self> {
        let mut sizes = search.sizes.clone();
        if !search.seats.uses_n() {
            sizes = sizes.at_least(&search.seats.at(&1u8.into())?.first().unwrap_or_default());
        }
        if !sizes.is_empty()
            && (sizes.words().is_empty() || !(sizes.is_open() || sizes.fits_words()))
        {
            return Err(Error::bad_input(
                "-n: a search for steps takes circles up to 2^64-1; for larger ones use `survivor --where 'survivor == 1'`",
            ));
        }
        let mut cases = Self {
            sizes: sizes.words(),
            is_open: sizes.is_open(),
            steps: search.steps.clone(),
            goal: search.goal,
            seating: Seating::new(&search.start),
            seats: search.seats.clone(),
            first_size: 0,
        };
        cases.first_size = cases.find_first_size()?.ok_or_else(|| {
            Error::bad_input(format!(
                "--seat: {} is outside every circle of -n {}; choose a seat in 1..n",
                search.seats, search.sizes
            ))
        })?;
        Ok(cases)
    }

    /// A sample of the sizes, ascending: all of the first, then ever sparser, then the last. Fixed
    /// seats only grow in number with n, so the ends tell all.
    fn probes(&self) -> impl Iterator<Item = u64> {
        let is_varying = self.seats.uses_n();
        let next =
            move |&index: &u64| index.checked_add(1 + index / DENSE_PROBES).filter(|_| is_varying);
        let indices = std::iter::successors(Some(0), next);
        indices.map_while(|index| self.sizes.nth(index)).chain(self.sizes.last())
    }

    fn find_first_size(&self) -> Result<Option<u64>> {
        let mut without = 0;
        for mut with in self.probes() {
            if self.seats(with)?.is_empty() {
                without = with;
                continue;
            }
            // A formula such as n-1e9 gives its first seat somewhere between two probes.
            while self.sizes.next_from(without + 1) != Some(with) {
                let ranks =
                    self.sizes.count_below(without + 1).midpoint(self.sizes.count_below(with));
                let middle = self.sizes.nth(ranks).unwrap_or(with);
                if self.seats(middle)?.is_empty() { without = middle } else { with = middle }
            }
            return Ok(Some(with));
        }
        Ok(None)
    }

    /// The first circle that has a case.
    pub fn first_size(&self) -> u64 {
        self.first_size
    }

    pub fn seats(&self, n: u64) -> Result<Words> {
        self.seats.words_within(n)
    }

    pub fn is_single(&self) -> Result<bool> {
        if self.sizes.len() > DENSE_PROBES {
            return Ok(false);
        }
        let mut count = 0u64;
        let mut sizes = self.probes().collect::<Vec<_>>();
        sizes.dedup();
        for n in sizes {
            count = count.saturating_add(self.seats(n)?.len());
            if count > 1 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The first circle that may have a case after `after`, up to `through`.
    pub fn size_after(&self, after: Cursor, through: Cursor) -> Option<u64> {
        let from = if after.seat < after.n { after.n } else { after.n.checked_add(1)? };
        self.sizes.next_from(from).filter(|&n| after < through && n <= through.n)
    }

    pub fn step_range(&self, n: u64) -> Result<StepRange> {
        let steps = self.steps.at(&n.into())?;
        let float = |number: Option<BigUint>| number?.to_f64();
        let run = steps.first().and_then(|first| steps.run_from(&first, 2));
        Ok(StepRange {
            first: float(steps.first()).unwrap_or(1.0),
            stride: float(run.map(|run| run.stride)).unwrap_or(1.0),
            len: float(steps.len()).map_or(f64::INFINITY, |len| len.min(u64::MAX as f64)),
        })
    }

    /// Passes the cases after `after`, up to `through`, to `add`. Returns where it stopped.
    pub fn gather(
        &self,
        after: Cursor,
        through: Cursor,
        cut: Cut,
        mut add: impl FnMut(u64, u64),
    ) -> Result<Cursor> {
        let Some(first) = self.size_after(after, through) else { return Ok(through) };
        let ceiling = if cut == Cut::WhenFullOrSlow { self.ceiling(first) } else { u64::MAX };
        let quota = self.goal.quota().map_or(f64::INFINITY, |quota| quota as f64);
        let mut steps = self.step_range(first)?;
        let mut hull = Hull::default();
        let (mut reached, mut count, mut held) = (after, 0, 0.0);
        let mut fixed_seats = None;

        for (index, n) in (0..).zip(self.sizes.iter_from(first).take_while(|&n| n <= through.n)) {
            if self.steps.uses_n() && cut != Cut::Never {
                steps = self.step_range(n)?;
                if !hull.admits(&steps, expected_span(n, 1.0, quota)) && index > 0 {
                    return Ok(reached);
                }
            }
            let is_far = cut == Cut::WhenFullOrSlow && n / 8 > reached.n.saturating_add(512);
            if index > 0
                && cut != Cut::Never
                && (n > ceiling || is_far || index > count + MOST_EMPTY)
            {
                return Ok(reached);
            }
            if self.seats.uses_n() || fixed_seats.is_none() {
                let most = if self.seats.uses_n() { n } else { u64::MAX };
                fixed_seats = Some(self.seats(most)?);
            }
            let from = if n == after.n { after.seat + 1 } else { 1 };
            let last = if n == through.n { through.seat.min(n) } else { n };
            let seats = fixed_seats.iter().flat_map(|seats| seats.iter_from(from));
            for seat in seats.take_while(|&seat| seat <= last) {
                held += if quota > 1.0 { quota.min(steps.len / n as f64) } else { 0.0 };
                if cut != Cut::Never && count > 0 && (count >= band_capacity(n) || held > MOST_HELD)
                {
                    return Ok(reached);
                }
                add(n, seat);
                (reached, count) = (Cursor { n, seat }, count + 1);
            }
            reached = Cursor::after_circle(n);
        }
        Ok(through)
    }

    /// The largest circle of a band that starts at `first`. Bands grow fourfold or more, so that
    /// those before the last add at most a fifteenth to its cost.
    fn ceiling(&self, first: u64) -> u64 {
        if self.is_open {
            return first.saturating_mul(4).max(2048);
        }
        let mut ceiling = self.sizes.last().unwrap_or(first);
        while ceiling > 1 << 20 && ceiling / 8 >= first {
            ceiling /= 8;
        }
        ceiling
    }
}

/// The steps of one circle, roughly.
#[derive(Clone, Copy)]
pub(super) struct StepRange {
    pub first: f64,
    /// Between the first two.
    pub stride: f64,
    /// Infinite if there is no end.
    pub len: f64,
}

/// The consecutive steps that cover those of several circles.
#[derive(Default)]
struct Hull {
    bounds: Option<(f64, f64)>,
    needed: f64,
}

impl Hull {
    /// Adds a circle that is expected to need `span` steps, and says whether to share a sweep.
    fn admits(&mut self, steps: &StepRange, span: f64) -> bool {
        let len = steps.len.min(span);
        let (first, last) = (steps.first, steps.first + steps.stride * len);
        if len > 0.0 {
            let (low, high) = self.bounds.unwrap_or((first, last));
            self.bounds = Some((low.min(first), high.max(last)));
            self.needed += len;
        }
        let (low, high) = self.bounds.unwrap_or_default();
        high < 2f64.powi(52) && high - low <= MOST_WASTE * self.needed
    }
}
