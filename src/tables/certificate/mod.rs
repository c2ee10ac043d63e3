//! The table of certificates: one checked step for each `n` and seat.

pub(super) mod spec;

use serde::{Deserialize, Serialize};

use self::shards::Band;
use super::grid::{RowFactor, Within, sum_over};
use crate::engine::cells::{CellFunction, CellTable, Walk};
use crate::engine::range::{Numbers, RangeSpec, Words};
use crate::engine::{Estimate, Heading, Methods, Progress, Request, Rows, Schema, Shard, methods};
use crate::limits::{ensure_time, rough};
use crate::math::certificate::{Certificates, bytes, naive_step_seconds, step_seconds};
use crate::stored::shards::certificate as shards;
use crate::{Error, Result};

const NAIVE: bool = true;

methods! {
    pub(crate) const ALGORITHMS;
    const METHODS: Methods<bool> = for "a certificate";

    "naive" => NAIVE, cost "O(n^2) a row",
        about "tries the multiples of L/P in turn, and counts the circle out to check";
    "crt" => !NAIVE, cost "O(n^1.5 log n) a row",
        about "solves the two congruences, and checks by the recurrence on a remainder tree";
}

/// This many sizes are searched for a seat before the job starts.
const SIZES_PROBED: usize = 1 << 16;

pub(crate) fn schema(sizes: &Numbers, seats: &RangeSpec) -> Result<Schema> {
    seated_sizes(sizes, seats)?;
    Ok(Schema { headings: vec![Heading::key("n"), Heading::number("seat"), Heading::key("p")] })
}

/// `sizes`, from the first that holds one of the seats.
fn seated_sizes(sizes: &Numbers, seats: &RangeSpec) -> Result<Words> {
    let mut words = sizes.words();
    if words.is_empty() {
        refuse_past_words()?;
    }
    if !seats.uses_n() {
        let least = seats.words_within(u64::MAX)?.first();
        words = least.map_or_else(|| words.at_most(0), |seat| words.at_least(seat));
    }
    let never_has_a_seat =
        |least| Within(seats).has_one_throughout(&least, sizes.last().as_ref()) == Some(false);
    if sizes.first().is_some_and(never_has_a_seat) {
        return Err(no_such_seat());
    }
    for (probed, n) in words.iter().enumerate() {
        if probed == SIZES_PROBED || !seats.words_within(n)?.is_empty() {
            return Ok(words.at_least(n));
        }
    }
    if !sizes.fits_words() {
        refuse_past_words()?;
    }
    Err(no_such_seat())
}

fn no_such_seat() -> Error {
    Error::no_rows("--seat: no circle of -n has such a seat; a seat is in 1..n")
}

/// The error for a size that no word holds.
fn refuse_past_words() -> Result<()> {
    ensure_time(step_seconds(u64::MAX as f64), "checking the certificate")
}

/// A place in the table: the rows before it have a smaller `n`, or this `n` and a smaller seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Place {
    pub n: u64,
    pub seat: u64,
}

pub(crate) const END: Place = Place { n: u64::MAX, seat: u64::MAX };

pub(crate) struct CertificateTable {
    is_naive: bool,
}

impl CertificateTable {
    pub fn new(
        sizes: &Numbers,
        seats: RangeSpec,
        request: &Request,
    ) -> Result<CellTable<Seats, Self>> {
        let is_naive = METHODS.choose_plainly(request.algorithm, !NAIVE, NAIVE)?;
        let row_seconds = if is_naive { naive_step_seconds } else { step_seconds };
        let walk = Seats::new(sizes, seats, request.shard, row_seconds)?;
        let estimate = walk.estimate(METHODS.name(is_naive).unwrap_or_default(), request.threads);
        Ok(CellTable { estimate, walk, function: Self { is_naive } })
    }
}

impl CellFunction<Seats> for CertificateTable {
    /// Each task sets its circles up anew.
    const TASK_SECONDS: f64 = 0.01;

    fn rows(&self, _: &Seats, circles: &[(u64, Words)], rows: &mut Rows) -> Result<()> {
        for &(n, ref seats) in circles.iter().filter(|(_, seats)| !seats.is_empty()) {
            let circle = if self.is_naive { Certificates::naive(n) } else { Certificates::new(n) }?;
            for seat in seats.iter() {
                let step = if self.is_naive { circle.naive_step(seat) } else { circle.step(seat) }?;
                rows.push(&[n.into(), seat.into(), step.into()]);
            }
        }
        Ok(())
    }
}

/// The walk over the seats of each circle.
pub(crate) struct Seats {
    pub sizes: Words,
    pub seats: RangeSpec,
    is_open: bool,
    /// What `-n` has past `sizes`.
    past_words: Numbers,
    row_seconds: fn(f64) -> f64,
    pub bands: Vec<Band>,
    pub start: Place,
    end: Place,
}

impl Seats {
    pub fn new(
        sizes: &Numbers,
        seats: RangeSpec,
        shard: Option<Shard>,
        row_seconds: fn(f64) -> f64,
    ) -> Result<Self> {
        let past_words = sizes.at_least(&(1u128 << 64).into());
        let (is_open, sizes) = (sizes.is_open(), seated_sizes(sizes, &seats)?);
        let bands = shards::bands(&sizes, &seats);
        let start = Place { n: sizes.first().unwrap_or(1), seat: 1 };
        let mut walk =
            Self { sizes, seats, is_open, past_words, row_seconds, bands, start, end: END };
        if let Some(Shard { index, count }) = shard {
            if is_open {
                return Err(Shard::of_endless("-n"));
            }
            (walk.start, walk.end) = (walk.bound(index, count), walk.bound(index + 1, count));
        }
        Ok(walk)
    }

    /// The sum of `of` over the whole job, times the share of the job from `start` to `place`.
    fn sum_before(&self, place: Place, of: impl Fn(&Band) -> f64) -> Option<f64> {
        let share = (self.weight_before(place) - self.weight_before(self.start))
            / self.weight_before(END).max(f64::MIN_POSITIVE);
        (!self.is_open).then(|| share * self.bands.iter().map(of).sum::<f64>())
    }

    /// The sum of `each` over the rows of this shard, if it has an end.
    fn sum(&self, each: impl Fn(f64) -> f64) -> Option<f64> {
        let in_words = self.sum_before(self.end, |band| band.rows * each(band.middle))?;
        if self.end != END {
            return Some(in_words);
        }
        let rows = |n: &_| self.seats.within(n).ok()?.len().as_ref().map(rough);
        Some(
            in_words + sum_over(&self.past_words, 128, |n| rows(n).unwrap_or(1.0) * each(rough(n))),
        )
    }

    fn estimate(&self, method: &str, threads: usize) -> Estimate {
        let seconds = self.sum(self.row_seconds);
        // A job too long to finish is run for its first rows. Each circle is checked in its turn.
        let can_finish = seconds.is_some_and(|seconds| ensure_time(seconds, "").is_ok());
        let largest = if can_finish { self.sizes.last() } else { self.sizes.first() };
        Estimate {
            method: method.to_owned(),
            rows: self.sum(|_| 1.0),
            seconds,
            first_row_seconds: (self.row_seconds)(self.sizes.first().unwrap_or(1) as f64),
            bytes: bytes(largest.unwrap_or(1) as f64) * threads as f64,
            is_median: false,
        }
    }
}

impl Walk for Seats {
    /// A size, and some of its seats.
    type Cell = (u64, Words);
    type Place = Place;
    type Tally = ();

    fn start(&self) -> Result<Place> {
        Ok(self.start)
    }

    fn take(&self, at: &mut Place, seconds: f64) -> Result<Option<(Self::Cell, f64)>> {
        if *at >= self.end {
            if !self.past_words.is_empty() && self.end == END {
                refuse_past_words()?;
            }
            return Ok(None);
        }
        let (n, each) = (at.n, (self.row_seconds)(at.n as f64));
        let mut seats = self.seats.words_within(n)?.at_least(at.seat);
        let next_size = || self.sizes.next_from(n.checked_add(1)?).map(|n| Place { n, seat: 1 });
        let rest = seats.nth((seconds / each).max(1.0) as u64).map(|seat| Place { n, seat });
        *at = rest.or_else(next_size).unwrap_or(END).min(self.end);
        if at.n == n {
            seats = seats.at_most(at.seat - 1);
        }
        let cost = each * seats.len().max(1) as f64;
        Ok(Some(((n, seats), cost)))
    }

    fn progress(&self, at: &Place) -> Progress {
        let rows_before = |place| self.sum_before(place, |band| band.rows);
        match rows_before(*at) {
            Some(done) => Progress { done, total: rows_before(self.end), unit: "certificates" },
            None => {
                Progress { done: self.sizes.count_below(at.n) as f64, total: None, unit: "circles" }
            }
        }
    }
}
