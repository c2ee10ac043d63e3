//! Where the cases of a search for steps are cut into bands, for any limit on a band.

use std::ops::Range;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::even_share;
use crate::Result;
use crate::tables::steps::band::Cursor;
use crate::tables::steps::cases::Cases;

/// Where seats depend on n, all of this many circles are looked at before any is skipped. That
/// decides a job's first circle, and whether it has a single case.
pub const DENSE_PROBES: u64 = 1024;

/// Some circles in a row, over which the cost is taken to be linear.
pub struct Stretch {
    /// Their places among the sizes of the job.
    pub circles: Range<u64>,
    /// The sizes of the last one and of the middle one.
    pub top: u64,
    pub middle: u64,
    /// Their cases, if each has as many as the middle one.
    pub cases: f64,
    /// How many steps the last one may try.
    pub steps: f64,
}

/// Where a band ends before the point that it is asked to reach.
pub struct BandLimit {
    /// The most cases, given the largest circle.
    pub cases: fn(u64) -> u64,
    /// The most steps that it expects to hold before it can write them.
    pub held: f64,
    /// By how many its circles may outnumber its cases, where some have no seat asked for.
    pub empty_circles: u64,
    /// Where steps depend on n, it tries those between too, up to this many times more.
    pub waste: f64,
    /// The steps needed, given the largest circle, the cases and the hits wanted for each.
    pub span: fn(u64, f64, f64) -> f64,
    /// Its largest circle, given its first and the job's last.
    pub ceiling: fn(u64, Option<u64>) -> u64,
    /// Whether a circle is too far from the next for them to share it.
    pub is_far: fn(u64, u64) -> bool,
}

/// The steps of one circle, roughly.
#[derive(Clone, Copy)]
pub struct StepRange {
    pub first: f64,
    /// Between the first two.
    pub stride: f64,
    /// Infinite if there is no end.
    pub len: f64,
}

/// The consecutive steps that cover those of several circles.
#[derive(Default)]
pub struct Hull {
    bounds: Option<(f64, f64)>,
    needed: f64,
}

impl Hull {
    /// Adds a circle that is expected to need `span` steps, and says whether to share a sweep.
    pub fn admits(&mut self, steps: &StepRange, span: f64, waste: f64) -> bool {
        let len = steps.len.min(span);
        let (first, last) = (steps.first, steps.first + steps.stride * len);
        if len > 0.0 {
            let (low, high) = self.bounds.unwrap_or((first, last));
            self.bounds = Some((low.min(first), high.max(last)));
            self.needed += len;
        }
        let (low, high) = self.bounds.unwrap_or_default();
        high < (1u64 << 52) as f64 && high - low <= waste * self.needed
    }
}

impl Cases {
    /// By chance, one step in so many serves a case.
    pub fn odds(&self, n: u64) -> u64 {
        let size = self.group_size(n);
        let choose = |ways: u64, k: u64| {
            u64::try_from(u128::from(ways) * u128::from(n - k) / u128::from(k + 1)).ok()
        };
        (0..size.min(n - size)).try_fold(1, choose).unwrap_or(u64::MAX)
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
    fn size_after(&self, after: Cursor, through: Cursor) -> Option<u64> {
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

    /// The circles from the first with a case on, in at most `most` even stretches.
    pub fn stretches(&self, most: u64) -> Result<Vec<Stretch>> {
        let skipped = self.sizes.count_below(self.first_size());
        let (circles, count) = (skipped..self.sizes.len(), most.min(self.sizes.len() - skipped));
        let stretch = |index| {
            let circles = even_share(&circles, index, count);
            let size = |at| self.sizes.nth(at).unwrap_or(1);
            let (top, middle) =
                (size(circles.end - 1), size(circles.start.midpoint(circles.end - 1)));
            let cases = (circles.end - circles.start) as f64 * self.seats(middle)?.len() as f64;
            Ok(Stretch { circles, top, middle, cases, steps: self.step_range(top)?.len })
        };
        (0..count).map(stretch).collect()
    }

    /// Passes the cases after `after`, up to `through`, to `add`. Returns where it stopped.
    ///
    /// Shards depend on where it stops for a given `limit`, so tune the limit and not this.
    pub fn gather(
        &self,
        after: Cursor,
        through: Cursor,
        limit: Option<&BandLimit>,
        mut add: impl FnMut(u64, u64),
    ) -> Result<Cursor> {
        let Some(first) = self.size_after(after, through) else { return Ok(through) };
        let (last_size, quota) = (self.sizes.last().filter(|_| !self.is_open), self.goal.hits());
        let ceiling = limit.map_or(u64::MAX, |limit| (limit.ceiling)(first, last_size));
        let mut steps = self.step_range(first)?;
        let mut hull = Hull::default();
        let (mut reached, mut count, mut held) = (after, 0, 0.0);
        let mut fixed_seats = None;

        for (index, n) in (0..).zip(self.sizes.iter_from(first).take_while(|&n| n <= through.n)) {
            if let Some(limit) = limit {
                let mut is_apart = (limit.is_far)(reached.n, n);
                if self.steps.uses_n() {
                    steps = self.step_range(n)?;
                    is_apart |= !hull.admits(&steps, (limit.span)(n, 1.0, quota), limit.waste);
                }
                if index > 0 && (is_apart || n > ceiling || index > count + limit.empty_circles) {
                    return Ok(reached);
                }
            }
            if self.has_varying_seats() || fixed_seats.is_none() {
                let most = if self.has_varying_seats() { n } else { u64::MAX };
                fixed_seats = Some(self.seats(most)?);
            }
            let from = if n == after.n { after.seat + 1 } else { 1 };
            let last = if n == through.n { through.seat.min(n) } else { n };
            let (most_cases, most_held) =
                limit.map_or((u64::MAX, f64::INFINITY), |limit| ((limit.cases)(n), limit.held));
            let seats = fixed_seats.iter().flat_map(|seats| seats.iter_from(from));
            for seat in seats.take_while(|&seat| seat <= last) {
                held += if quota > 1.0 { quota.min(steps.len / n as f64) } else { 0.0 };
                if count > 0 && (count >= most_cases || held > most_held) {
                    return Ok(reached);
                }
                add(n, seat);
                (reached, count) = (Cursor { n, seat }, count + 1);
            }
            reached = Cursor::after_circle(n);
        }
        Ok(through)
    }
}
