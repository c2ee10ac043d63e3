//! The sum over windows: where a position in one row can be in a later one. The names are those of
//! docs/internals/forecast.md.

use super::window::Windows;
use crate::runs::Run;

/// Savings are whole numbers of this unit, so that their sums are exact.
const UNIT: f64 = 1.0 / (1u64 << 56) as f64;

/// Covers the rounding of a forecast: so much for each unit of the step, and so much besides.
const ROUNDING_BY_STEP: f64 = 1.0 / (1u64 << 44) as f64;
const ROUNDING: f64 = 1.0 / (1u64 << 36) as f64;

/// A row, with what every forecast from it or to it needs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub size: f64,
    pub reciprocal: f64,
    /// The harmonic number, less Euler's constant.
    harmonic: f64,
}

impl Row {
    pub fn new(row: u64) -> Self {
        let (size, middle) = (row as f64, row as f64 + 0.5);
        let harmonic = logarithm(middle) + 1.0 / (24.0 * middle * middle);
        Self { size, reciprocal: 1.0 / size, harmonic }
    }
}

/// `f64::ln` promises no accuracy, and the proof needs some.
fn logarithm(x: f64) -> f64 {
    let exponent = (x as u64).ilog2();
    let reduced = x / (1u64 << exponent) as f64;
    let t = (reduced - 1.0) / (reduced + 1.0);
    let series = (0..17).rfold(0.0, |sum, k| sum * (t * t) + 2.0 / f64::from(2 * k + 1));
    f64::from(exponent) * std::f64::consts::LN_2 + t * series
}

/// A part of the circle, as shares of the whole. It may go round more than once.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sector {
    pub start: f64,
    pub width: f64,
}

/// Where a cell starts, and what the cells before it save from the sums of `f` and of `1 - f`.
#[derive(Clone, Copy, Debug)]
struct Edge {
    row: f64,
    saved: [i64; 2],
}

/// The bound for some steps, tabulated in the rows of the least.
#[derive(Clone, Debug)]
pub(super) struct Bound {
    windows: Windows,
    least_h: f64,
    edges: Vec<Edge>,
    /// The edges that the last forecast used. The next one's are seldom far away.
    used: [usize; 2],
}

impl Bound {
    /// With no cells yet. They will serve forecasts from `first_row` on.
    pub fn new(steps: Run, first_row: u64) -> Self {
        let start = (first_row as f64 * steps.first as f64 / steps.last() as f64) as u64;
        let edge = Edge { row: start.max(steps.first.isqrt() + 1) as f64, saved: [0; 2] };
        let (windows, least_h) = (Windows::new(steps), steps.first as f64 - 0.5);
        Self { windows, least_h, edges: vec![edge], used: [0; 2] }
    }

    /// The row at which the cells end.
    pub fn end(&self) -> u64 {
        self.edges[self.edges.len() - 1].row as u64
    }

    pub fn extend_to(&mut self, last: u64) {
        let (mut row, mut saved) = (self.end(), self.edges[self.edges.len() - 1].saved);
        while row < last {
            self.windows.suit(row);
            let suited_to = last.min(row + row / 16 + 1);
            while row < suited_to {
                let sums = self.windows.least_sums(row);
                row += self.windows.rows;
                for (saved, sum) in saved.iter_mut().zip(sums) {
                    *saved += (sum / (row + 1) as f64 / UNIT) as i64;
                }
                self.edges.push(Edge { row: row as f64, saved });
            }
        }
    }

    /// Where `position` in the row `from` can be in the later row `to`, under one of the steps.
    #[inline(always)]
    pub fn forecast(&mut self, step: u64, position: u32, from: &Row, to: &Row) -> Sector {
        let p = step as i64 as f64;
        let scale = self.least_h / (p - 0.5);
        // The edges `first..end` lie between the two rows.
        let first = self.edges_up_to(0, from.size * scale);
        let end = self.edges_up_to(1, to.size * scale);
        let saved = |side: usize| match first < end {
            true => (self.edges[end - 1].saved[side] - self.edges[first].saved[side]) as f64,
            false => 0.0,
        };
        let (from_top, from_bottom) = (saved(0) * (scale * UNIT), saved(1) * (scale * UNIT));
        let harmonic = to.harmonic - from.harmonic;
        let square = from.reciprocal * from.reciprocal;
        let slack = p * (ROUNDING_BY_STEP + square * square) + ROUNDING;
        let sector = Sector {
            start: (f64::from(position) * from.reciprocal + from_bottom - slack)
                + (p - 1.0) * harmonic,
            width: harmonic - from_top - from_bottom + 2.0 * slack,
        };
        #[cfg(test)]
        let sector = super::tests::narrowed(sector);
        sector
    }

    /// How many edges are at most `row`.
    #[inline(always)]
    fn edges_up_to(&mut self, which: usize, row: f64) -> usize {
        let known = self.used[which];
        let is_too_few = self.edges.get(known).is_some_and(|edge| edge.row <= row);
        if is_too_few || (known > 0 && self.edges[known - 1].row > row) {
            self.used[which] = self.edges.partition_point(|edge| edge.row <= row);
        }
        self.used[which]
    }
}
