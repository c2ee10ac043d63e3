//! What a search is likely to cost, taking each step to save a seat of n with chance 1/n.
//!
//! Shards are cut by [`Costs`], so it uses only arithmetic that is the same on every machine.

use super::cases::{Cases, Cursor, band_capacity};
use crate::Result;
use crate::math::steps::Wanted;

/// In cells of the sweep: looking at one lane of a row with many open seats, and making one row.
const LOOK_CELLS: f64 = 30.0;
const ROW_CELLS: f64 = 1500.0;

/// The circles at which the cost is worked out. Between them it is taken to be linear.
const SAMPLES: u64 = 64;

/// Within 0.05 of the natural logarithm, and exactly the same on every machine.
fn rough_ln(x: f64) -> f64 {
    let one = 1f64.to_bits();
    (x.max(1.0).to_bits() - one) as f64 / (1u64 << 52) as f64 * std::f64::consts::LN_2
}

/// The steps until each of `cases` cases, in circles up to `n`, has had `quota` hits.
///
/// For one seat of each circle up to N, about N e^-c / c are left after c N steps. This leaves
/// about one; going on to (ln N + 2) N would add a third to the cost.
pub(super) fn expected_span(n: u64, cases: f64, quota: f64) -> f64 {
    let spread = 0.8 * rough_ln(cases);
    n as f64 * (quota + spread + (2.0 * spread * (quota - 1.0).min(1e30)).sqrt())
}

/// The steps until the last of `open` cases has its next hit.
pub(super) fn expected_rest(wanted: &Wanted, open: usize) -> f64 {
    let stride = wanted.targets.len().div_ceil(32).max(1);
    let rows: Vec<f64> =
        wanted.targets.iter().rev().step_by(stride).map(|t| t.row as f64).collect();
    let weight = open as f64 / rows.len().max(1) as f64;
    let (mut low, mut high) = (0.0, 32.0 * wanted.top() as f64);
    for _ in 0..12 {
        let steps = f64::midpoint(low, high);
        let left: f64 = rows.iter().map(|row| weight * (-steps / row).exp()).sum();
        // The level at which one case alone is expected to need as many steps as its row.
        if left > (-1f64).exp() { low = steps } else { high = steps }
    }
    high
}

/// The cost of a search with an end, from its start to each of some points.
pub(super) struct Costs(Vec<Total>);

#[derive(Clone, Copy, Default)]
pub(super) struct Total {
    /// How many of the sizes lie before the point.
    circles: u64,
    pub cases: f64,
    pub rows: f64,
    pub cells: f64,
}

impl Costs {
    pub fn new(job: &Cases) -> Result<Self> {
        let quota = job.goal.quota().map_or(f64::INFINITY, |quota| quota as f64);
        let mut total =
            Total { circles: job.sizes.count_below(job.first_size()), ..Total::default() };
        let (skipped, count) = (total.circles, job.sizes.len() - total.circles);
        let (mut totals, mut sum) = (vec![total], 0.0);
        let samples = count.min(SAMPLES);
        for sample in 1..=samples {
            let circles =
                skipped + (u128::from(count) * u128::from(sample) / u128::from(samples)) as u64;
            let n = job.sizes.nth(circles - 1).unwrap_or(1);
            let middle = job.sizes.nth(total.circles.midpoint(circles - 1)).unwrap_or(1);
            let cases = (circles - total.circles) as f64 * job.seats(middle)?.len() as f64;
            let capacity = band_capacity(n) as f64;
            let in_band = (total.cases + cases).min(capacity);
            let span = expected_span(n, in_band, quota).min(job.step_range(n)?.len);
            let hits = if job.goal.has_row_for_each_case() {
                1.0
            } else {
                quota.min(span / middle as f64)
            };
            let pass = n as f64 * span;
            sum += cases * (pass / capacity + LOOK_CELLS * span / n as f64 + ROW_CELLS * hits);
            total = Total {
                circles,
                cases: total.cases + cases,
                rows: total.rows + cases * hits,
                cells: (pass + sum).max(total.cells + 1.0),
            };
            totals.push(total);
        }
        Ok(Self(totals))
    }

    pub fn total(&self) -> Total {
        self.0[self.0.len() - 1]
    }

    /// The cells up to `point`.
    pub fn cells_to(&self, job: &Cases, point: Cursor) -> f64 {
        let mut circles = job.sizes.count_below(point.n) as f64;
        if job.sizes.contains(point.n) {
            circles += job.seats(point.n).map_or(0.0, |seats| {
                seats.at_most(point.seat).len() as f64 / seats.len().max(1) as f64
            });
        }
        let next = self.0.partition_point(|total| (total.circles as f64) < circles);
        match (next.checked_sub(1).map(|at| self.0[at]), self.0.get(next)) {
            (Some(a), Some(b)) => {
                let fraction = (circles - a.circles as f64) / (b.circles - a.circles) as f64;
                a.cells + (b.cells - a.cells) * fraction
            }
            (Some(last), None) => last.cells,
            (None, _) => 0.0,
        }
    }

    /// The point before which lie `index` of `count` equal shares of the cost.
    pub fn boundary(&self, job: &Cases, index: u64, count: u64) -> Result<Cursor> {
        if index == 0 || index == count {
            return Ok(if index == 0 { Cursor::START } else { Cursor::END });
        }
        let cells = self.total().cells * (index as f64 / count as f64);
        let next = self.0.partition_point(|total| total.cells <= cells).min(self.0.len() - 1);
        let (a, b) = (self.0[next - 1], self.0[next]);
        let circles = (b.circles - a.circles) as f64 * ((cells - a.cells) / (b.cells - a.cells));
        let Some(n) = job.sizes.nth(a.circles.saturating_add(circles as u64).min(b.circles)) else {
            return Ok(Cursor::END);
        };
        let seats = job.seats(n)?;
        let before = (circles.fract() * seats.len() as f64) as u64;
        Ok(Cursor { n, seat: before.checked_sub(1).and_then(|last| seats.nth(last)).unwrap_or(0) })
    }
}
