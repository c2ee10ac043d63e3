//! How leaps are best arranged near a row, what they then cost, and where they are worth taking.
//!
//! The constants were read from `benches/leaps.rs` on an AMD Zen 3. They never change an answer.

use std::ops::Range;

use super::{LAST_ROW, Steps, kernel};

/// The best largest denominator, over `(a^2 / p)^(1/3)`. Above 1.2, often neither neighbour fits.
const ORDER_BY_CURVE: f64 = 1.05;
/// The same over `(a / span)^(1/2)`, since the slopes of a block's steps must be near one fraction.
const ORDER_BY_SPAN: f64 = 0.95;
/// The same over `a^(1/2)`, which keeps the guard small.
const ORDER_BY_GUARD: f64 = 0.2;
const ROWS_BY_ORDER: f64 = 1.7;

/// Nanoseconds to plan a leap, and to begin and end a climb for one block.
const PLAN: f64 = 55.0;
const ENDS: f64 = 700.0;

/// Some steps that climb side by side, as far as the cost depends on them.
#[derive(Clone, Copy, Debug)]
pub struct Load {
    /// The largest.
    pub step: f64,
    pub stride: f64,
    pub len: f64,
    /// How near the ends of the rows their positions are watched.
    pub reach: f64,
    /// The width of the processor's vectors.
    pub bits: u32,
}

/// Nanoseconds for one step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prices {
    /// A leap, apart from its margins, with its share of the planning.
    pub leap: f64,
    /// One margin.
    pub look: f64,
    /// One row of a leap in doubt.
    pub row: f64,
    pub most_laps: u64,
}

impl Prices {
    /// The chance of doubt grows with the square of the laps, and its cost with the laps.
    #[inline(always)]
    pub fn laps_worth_the_doubt(&self, b: f64, scale: f64) -> f64 {
        (0.5 * self.leap / (self.row * b * scale)).cbrt().clamp(1.0, self.most_laps as f64)
    }
}

/// The way to leap near one row.
#[derive(Clone, Copy, Debug)]
pub(super) struct LeapLayout {
    /// The steps that share each leap.
    pub lanes: usize,
    pub in_vectors: bool,
    /// The largest denominator, or 0 where no leap fits.
    pub order: u64,
    pub prices: Prices,
    /// For one step through one row.
    nanoseconds: f64,
}

impl Steps {
    /// What their cost depends on, with no watch and on the usual vectors.
    pub fn load(&self) -> Load {
        let (stride, len) = (self.stride as f64, self.len as f64);
        Load { step: self.first as f64 + stride * (len - 1.0), stride, len, reach: 0.0, bits: 256 }
    }
}

impl Load {
    /// The cheapest layout for rows near `row` that end at `last`.
    pub(super) fn layout(&self, row: u64, last: u64) -> LeapLayout {
        let curve = (row as f64 * row as f64 / self.step).cbrt();
        let alone = self.layout_of(1.0, false, row as f64, curve);
        if self.len == 1.0 {
            return alone;
        }
        // The most steps whose slopes are as good as equal.
        let alike = 0.6 * row as f64 / (curve * curve * self.stride);
        let in_vectors = last <= kernel::LAST_ROW;
        let wide = match in_vectors {
            true => (alike / 64.0).round().clamp(4.0, 16.0) * 64.0,
            false => alike.round().clamp(16.0, 64.0),
        };
        let others =
            [wide, wide / 8.0].map(|lanes| self.layout_of(lanes, in_vectors, row as f64, curve));
        others.into_iter().fold(alone, |best, other| {
            if other.nanoseconds < best.nanoseconds { other } else { best }
        })
    }

    fn layout_of(&self, lanes: f64, in_vectors: bool, a: f64, curve: f64) -> LeapLayout {
        let lanes = lanes.min(self.len).floor();
        let span = self.stride * (lanes - 1.0);
        let order = (ORDER_BY_CURVE * curve)
            .min(ORDER_BY_SPAN * (a / span).sqrt())
            .min(ORDER_BY_GUARD * a.sqrt());
        let row = (4.0 * self.step / a).min(1.0);
        let prices = if in_vectors {
            let idle = (lanes / 32.0).ceil() * 32.0 / lanes;
            let lane = idle * if self.bits == 0 { 5.0 } else { 256.0 / f64::from(self.bits) };
            Prices {
                leap: 0.45 * lane + PLAN / lanes,
                look: 0.08 * lane,
                row,
                most_laps: kernel::MOST_LAPS,
            }
        } else {
            Prices { leap: 12.0 + PLAN / lanes, look: 2.0, row, most_laps: 1 << 20 }
        };
        let rows = ROWS_BY_ORDER * order;
        let doubt = (0.5 * order * order + 2.0 * rows * self.reach) / a;
        let leaping = (prices.leap + 4.0 * prices.look) / rows + doubt * row;
        let (order, nanoseconds) = if order < 2.0 { (0, 10.0) } else { (order as u64, leaping) };
        LeapLayout { lanes: lanes as usize, in_vectors, order, prices, nanoseconds }
    }

    /// The rows in which leaps fit. From `p^2` on, a leap would be no longer than a lap of the jump.
    pub fn rows_that_fit(&self) -> Range<u64> {
        let first = (5.0 * self.step.sqrt()).max(1024.0);
        (first as u64).min(LAST_ROW)..((self.step * self.step) as u64).min(LAST_ROW)
    }

    /// Below this row the loops that do not leap are always faster, the more so once the steps fill vectors.
    pub fn first_row_to_pay(&self) -> u64 {
        if self.len < 64.0 { 1 << 16 } else { 1 << 19 }
    }

    /// The part of `rows` in which leaps are faster than `rival`, which times any part. It may be
    /// empty. With no rival, it is all the part in which they fit.
    pub fn rows_to_leap(
        &self,
        rows: Range<u64>,
        rival: Option<&dyn Fn(Range<u64>) -> f64>,
    ) -> Range<u64> {
        let none = rows.end..rows.end;
        if rival.is_some() && (rows.end <= self.first_row_to_pay() || rows.end - rows.start < 256) {
            return none;
        }
        let fit = self.rows_that_fit();
        let within = rows.start.max(fit.start)..rows.end.min(fit.end);
        let Some(rival) = rival else { return if within.is_empty() { none } else { within } };
        let parts = doublings(within.start.max(self.first_row_to_pay())..within.end);
        let paying = parts.filter(|part| self.seconds(part.clone()) < rival(part.clone()));
        paying.reduce(|first, last| first.start..last.end).unwrap_or(none)
    }

    /// The time to leap through `rows`.
    pub fn seconds(&self, rows: Range<u64>) -> f64 {
        let part = |part: Range<u64>| {
            let row = part.start + (part.end - part.start) / 5 * 2;
            let layout = self.layout(row, part.end);
            let ends = ENDS / layout.lanes as f64 + 4.0 * layout.prices.row;
            let each_row = layout.nanoseconds * self.shortfall(&layout, row);
            (part.end - part.start) as f64 * each_row + ends + 3.0 * layout.prices.leap
        };
        1e-9 * self.len * doublings(rows).map(part).sum::<f64>()
    }

    /// How many times longer a block takes than if every leap were of the best length. A fraction
    /// must suit all its steps, and there are none between 0 and `1 / order`, where the slopes lie
    /// once the row is far above the step.
    fn shortfall(&self, layout: &LeapLayout, row: u64) -> f64 {
        if layout.lanes == 1 || layout.order == 0 {
            return 1.0;
        }
        (2.0 + 4.0 * row as f64 / (self.step * layout.order as f64)).min(16.0)
    }

    /// Whether leaps from `row` on can keep watch so far from the ends, and still mostly be sure.
    pub fn can_watch(&self, row: u64) -> bool {
        32.0 * self.reach * self.layout(row, row).order as f64 <= row as f64
    }
}

/// `rows`, cut where the row doubles.
fn doublings(rows: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    let from =
        move |start: u64| (start < rows.end).then(|| start..start.saturating_mul(2).min(rows.end));
    std::iter::successors(from(rows.start), move |before| from(before.end))
}
