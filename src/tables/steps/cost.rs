//! What a search is likely to cost, taking each step to save a seat of n with chance 1/n.
//!
//! These models size bands and tiles, and feed estimates. They may be tuned freely: what is stored
//! depends only on [`crate::stored::shards`].

use crate::math::steps::Wanted;
use crate::stored::shards::bands::{BandLimit, Stretch};

/// In cells of the sweep: looking at one lane of a row with many open seats, and making one row.
const LOOK_CELLS: f64 = 30.0;
const ROW_CELLS: f64 = 1500.0;

/// The circles at which the cost is worked out. Between them it is taken to be linear.
pub const STRETCHES: u64 = 64;

/// A band ends where it would outgrow memory or share too little, or its first rows would wait too
/// long for the last.
pub const BAND_LIMIT: BandLimit = BandLimit {
    cases: band_capacity,
    held: (1 << 21) as f64,
    empty_circles: 1 << 16,
    // The sweep is that much quicker than one step at a time.
    waste: 32.0,
    span: expected_span,
    ceiling: band_ceiling,
    is_far: |before, n| n / 8 > before.saturating_add(512),
};

/// How many cases a band with circles up to `n` may hold. Each band goes down all the rows again,
/// which costs less than looking at 64 whole circles does.
pub fn band_capacity(n: u64) -> u64 {
    n.saturating_mul(64).clamp(1 << 19, 1 << 24)
}

/// The largest circle of a band that starts at `first`. Bands grow fourfold or more, so that those
/// before the last add at most a fifteenth to its cost.
fn band_ceiling(first: u64, last: Option<u64>) -> u64 {
    let Some(mut ceiling) = last else { return first.saturating_mul(4).max(2048) };
    while ceiling > 1 << 20 && ceiling / 8 >= first {
        ceiling /= 8;
    }
    ceiling
}

/// Within 0.05 of the natural logarithm, and exactly the same on every machine.
fn rough_ln(x: f64) -> f64 {
    let one = 1f64.to_bits();
    (x.max(1.0).to_bits() - one) as f64 / (1u64 << 52) as f64 * std::f64::consts::LN_2
}

/// The steps until each of `cases` cases, in circles up to `n`, has had `quota` hits.
///
/// For one seat of each circle up to N, about N e^-c / c are left after c N steps. This leaves
/// about one; going on to (ln N + 2) N would add a third to the cost.
pub fn expected_span(n: u64, cases: f64, quota: f64) -> f64 {
    let spread = 0.8 * rough_ln(cases);
    n as f64 * (quota + spread + (2.0 * spread * (quota - 1.0).min(1e30)).sqrt())
}

/// The steps until the last of `open` cases has its next hit.
pub fn expected_rest(wanted: &Wanted, open: usize) -> f64 {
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
pub struct Costs(Vec<Total>);

#[derive(Clone, Copy, Default)]
pub struct Total {
    /// How many of the sizes lie before the point.
    circles: u64,
    pub cases: f64,
    pub rows: f64,
    pub cells: f64,
}

impl Costs {
    pub fn new(stretches: &[Stretch], quota: f64, has_row_for_each_case: bool) -> Self {
        let mut sum = 0.0;
        Self::added_up(stretches, |&Stretch { top: n, middle, cases, steps, .. }, before| {
            let capacity = band_capacity(n) as f64;
            let in_band = (before.cases + cases).min(capacity);
            let span = expected_span(n, in_band, quota).min(steps);
            let hits = if has_row_for_each_case { 1.0 } else { quota.min(span / middle as f64) };
            let pass = n as f64 * span;
            sum += cases * (pass / capacity + LOOK_CELLS * span / n as f64 + ROW_CELLS * hits);
            (hits, pass + sum)
        })
    }

    /// `cost` is given each stretch in turn, and the total before it. It gives the rows of one of
    /// its cases, and the cells from the start to its end.
    pub fn added_up(
        stretches: &[Stretch],
        mut cost: impl FnMut(&Stretch, Total) -> (f64, f64),
    ) -> Self {
        let circles = stretches.first().map_or(0, |first| first.circles.start);
        let mut total = Total { circles, ..Total::default() };
        let mut totals = vec![total];
        for stretch in stretches {
            let (hits, cells) = cost(stretch, total);
            total = Total {
                circles: stretch.circles.end,
                cases: total.cases + stretch.cases,
                rows: total.rows + stretch.cases * hits,
                cells: cells.max(total.cells + 1.0),
            };
            totals.push(total);
        }
        Self(totals)
    }

    pub fn total(&self) -> Total {
        self.0[self.0.len() - 1]
    }

    /// The cells for the first `circles` sizes.
    pub fn cells_to(&self, circles: f64) -> f64 {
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
}
