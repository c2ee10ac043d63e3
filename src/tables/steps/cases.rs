//! The cases of a search in the order of the table.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::band::Cursor;
use super::keep;
use super::{Goal, SeatSearch};
use crate::engine::range::{RangeSpec, Words};
use crate::math::steps::{Origin, Period, Seating};
use crate::stored::shards::bands::DENSE_PROBES;
use crate::tables::Starts;
use crate::tables::counting::Family;
use crate::tables::grid::long_steps_from;
use crate::{Error, Result};

/// Looking through this many circles for a case takes about a second.
const MOST_TRIED: usize = 1 << 20;

/// A group is one case, which is known by the seat that is first out if that dooms it, and
/// otherwise by the seat that the count begins with.
#[derive(Clone)]
pub(crate) struct Cases {
    pub sizes: Words,
    /// The sizes have no end, or none that can be planned for.
    pub is_open: bool,
    /// `-n` ends, but past `sizes`, so the table fails after their rows.
    pub passes_words: bool,
    pub steps: RangeSpec,
    pub goal: Goal,
    pub seating: Seating,
    pub family: Family,
    pub is_group: bool,
    start: Starts,
    seats: RangeSpec,
    first_size: u64,
}

impl Origin for Starts {
    fn seat(&self, n: u64) -> u64 {
        // A circle with no start has no case.
        self.at(&n.into()).ok().flatten().and_then(|start| start.seat().to_u64()).unwrap_or(1)
    }
}

pub(crate) fn too_large() -> Error {
    Error::bad_input(
        "-n: a search for steps takes circles up to 2^64-1; for larger ones use `survivor --where 'survivor == 1'`",
    )
}

impl Cases {
    pub fn new(search: &SeatSearch) -> Result<Self> {
        let cases = Self::in_words(search)?;
        if cases.passes_words { Err(too_large()) } else { Ok(cases) }
    }

    /// For a table that may end early, so that its last circles must not refuse it or hold it up.
    pub fn for_first_rows(search: &SeatSearch) -> Result<Self> {
        let mut cases = Self::in_words(search)?;
        cases.is_open |=
            cases.passes_words || long_steps_from(&search.sizes, &search.steps).is_some();
        Ok(cases)
    }

    fn in_words(search: &SeatSearch) -> Result<Self> {
        let mut sizes = search.sizes.clone();
        if !search.seats.uses_n() {
            sizes = sizes.at_least(&search.seats.at(&1u8.into())?.first().unwrap_or_default());
        }
        if !sizes.is_empty() && sizes.words().is_empty() {
            return Err(too_large());
        }
        let mut cases = Self {
            sizes: sizes.words(),
            is_open: sizes.is_open(),
            passes_words: !(sizes.is_open() || sizes.fits_words()),
            steps: search.steps.clone(),
            goal: search.goal,
            seating: match search.start.fixed() {
                Some(start) => Seating::new(start),
                None => Seating::moving(search.start.is_first_out(), search.start.clone()),
            },
            family: search.family.clone(),
            is_group: search.is_group,
            start: search.start.clone(),
            seats: search.seats.clone(),
            first_size: 0,
        };
        cases.first_size = cases.find_first_size()?.ok_or_else(|| {
            if cases.passes_words {
                return too_large();
            }
            let flag = if search.is_group { "--keep" } else { "--seat" };
            let started = search.start.fixed().map_or(" that holds the start", |_| "");
            Error::no_rows(format!(
                "{flag}: {} is outside every circle of -n {}{started}; choose a seat in 1..n",
                search.seats, search.sizes
            ))
        })?;
        Ok(cases)
    }

    /// A sample of the sizes, ascending: all of the first, then ever sparser, then the last. Fixed
    /// seats only grow in number with n, so the ends tell all.
    pub fn probes(&self) -> impl Iterator<Item = u64> {
        let is_varying = self.has_varying_seats();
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
        // A formula may have seats only between the probes.
        let (least, most) = (self.sizes.first().unwrap_or(1), self.sizes.last().map(BigUint::from));
        let has_one = self.seats.has_one_throughout(&least.into(), most.as_ref(), true);
        if self.has_varying_seats() && has_one != Some(false) {
            for n in self.sizes.iter().take(MOST_TRIED) {
                if !self.seats(n)?.is_empty() {
                    return Ok(Some(n));
                }
            }
        }
        Ok(None)
    }

    /// The first circle that has a case.
    pub fn first_size(&self) -> u64 {
        self.first_size
    }

    /// Whether a circle's cases may be other than those of a larger one, up to `n`.
    pub fn has_varying_seats(&self) -> bool {
        self.seats.uses_n() || self.is_group || self.start.fixed().is_none()
    }

    /// The seat of each case in the circle of `n`.
    pub fn seats(&self, n: u64) -> Result<Words> {
        if self.start.fixed().is_none() && self.start.at(&n.into())?.is_none() {
            return Words::span(1, 0);
        }
        if !self.is_group {
            return self.seats.words_within(n);
        }
        let Some(group) = self.group(n)? else { return Words::span(1, 0) };
        let seat = match self.seating.first_out(n) {
            Some(seat) if n == 1 || (group.len() < n && group.contains(seat)) => seat,
            _ => self.seating.circle_and_seat(self.seating.row(n), 0).1,
        };
        Words::span(seat, seat)
    }

    fn group(&self, n: u64) -> Result<Option<Words>> {
        Ok(keep::seats_within(&self.seats, &n.into())?.map(|seats| seats.words()))
    }

    /// The seats that the case known by `seat` asks to be left.
    pub fn seats_of_case(&self, n: u64, seat: u64) -> Result<Vec<u64>> {
        if self.is_group {
            self.group(n)?.map_or(Ok(Vec::new()), |it| keep::listed(&it))
        } else {
            Ok(vec![seat])
        }
    }

    /// How many seats one case asks for.
    pub fn group_size(&self, n: u64) -> u64 {
        let group = self.is_group.then(|| self.group(n).ok().flatten()).flatten();
        group.map_or(1, |group| group.len())
    }

    /// What a message calls the seats of a case.
    pub fn name(&self, seat: u64) -> String {
        if self.is_group { format!("the seats {}", self.seats) } else { format!("seat {seat}") }
    }

    /// When the counts of a rule other than the plain step repeat, if that is known.
    pub fn period(&self, n: u64) -> Option<Period> {
        self.family.period(n, self.seating.row(n))
    }

    /// How many circles lie before `point`, with a fraction for the seats of its own.
    pub fn circles_to(&self, point: Cursor) -> f64 {
        let seats = self.sizes.contains(point.n).then(|| self.seats(point.n).ok()).flatten();
        let share =
            |seats: Words| seats.at_most(point.seat).len() as f64 / seats.len().max(1) as f64;
        self.sizes.count_below(point.n) as f64 + seats.map_or(0.0, share)
    }
}
