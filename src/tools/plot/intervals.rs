//! The intervals of equal width in which a histogram counts values.
//!
//! Each edge is the double nearest to its exact value, as each value read is. Adding up a rounded
//! width instead would put 0.3 below the edge at three tenths.

use num_bigint::BigInt;

use super::axis::{Axis, round_step, scaled};

/// Up to this many integers get a bar each without being asked.
const FEW_INTEGERS: f64 = 120.0;

/// Below this, a double holds the point half way between two integers.
const LARGEST_WHOLE: f64 = (1u64 << 50) as f64;

/// An interval holds its lower edge, and the last one holds both.
pub(super) struct Intervals {
    /// Ascending, and at least two.
    pub edges: Vec<f64>,
    pub width: f64,
}

impl Intervals {
    /// `wanted` intervals that cover the axis, or as many as suit its `rows` values. Integers may get
    /// fewer, since each interval holds equally many of them.
    pub fn covering(axis: &Axis, rows: u64, wanted: Option<u32>) -> Self {
        let Axis { low, high, .. } = *axis;
        let (span, size) = (high - low, low.abs().max(high.abs()));
        let round = || round_step((span / (rows as f64).sqrt().clamp(5.0, 100.0)).max(1e-300));
        if axis.is_whole && !axis.is_log && size < LARGEST_WHOLE {
            // A limit need not be an integer.
            let (low, span) = (low.ceil(), high.floor() - low.ceil());
            let width = match wanted {
                Some(count) => (span as u64 + 1).div_ceil(count.into()),
                None if span < FEW_INTEGERS => 1,
                // An even width, so that a column of odd numbers fills its bars alike.
                None if round() == (5, 0) => 4,
                None => round().0 as u64 * 10u64.pow(round().1 as u32),
            };
            let edges = (0..=span as u64 / width + 1).map(|at| low - 0.5 + (at * width) as f64);
            return Self { edges: edges.collect(), width: width as f64 };
        }
        if span <= size * 1e-13 {
            let Axis { low, high, .. } = axis.padded(0.0);
            return Self { edges: vec![low, high], width: high - low };
        }
        match wanted {
            Some(count) => Self::dividing(low, high, count),
            None => Self::at_multiples(low, high, round()),
        }
    }

    fn dividing(low: f64, high: f64, count: u32) -> Self {
        // Far more digits than a double has.
        const GUARD_DIGITS: i32 = 40;
        let ends = [low, high].map(shortest_decimal);
        let power = ends[0].1.min(ends[1].1) - GUARD_DIGITS;
        let [first, last] =
            ends.map(|(digits, own)| digits * BigInt::from(10).pow((own - power) as u32));
        let edge = |at: u32| nearest((&first * (count - at) + &last * at) / count, power.into());
        Self { edges: (0..=count).map(edge).collect(), width: (high - low) / f64::from(count) }
    }

    fn at_multiples(low: f64, high: f64, (digit, power): (i64, i64)) -> Self {
        let (width, edge) = (scaled(digit, power), |at: i64| nearest((at * digit).into(), power));
        // A quotient of doubles may be out by one.
        let [from, to] = [low, high].map(|end| (end / width).floor() as i64);
        let first = (from - 1..=from + 1).rfind(|&at| edge(at) <= low).unwrap_or(from - 2);
        let last = (to - 1..=to + 1).find(|&at| edge(at) >= high).unwrap_or(to + 2);
        Self { edges: (first..=last).map(edge).collect(), width }
    }

    pub fn count(&self) -> usize {
        self.edges.len() - 1
    }

    /// Which interval holds `value`, if any does.
    pub fn index(&self, value: f64) -> Option<usize> {
        let is_held = (self.edges[0]..=self.edges[self.count()]).contains(&value);
        is_held.then(|| self.edges[1..self.count()].partition_point(|&edge| edge <= value))
    }
}

/// The digits and the power of ten with which `value` is printed.
fn shortest_decimal(value: f64) -> (BigInt, i32) {
    let text = format!("{value:e}");
    let parts = text.split_once('e').and_then(|(mantissa, power)| {
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = format!("{whole}{fraction}").parse().ok()?;
        Some((digits, power.parse::<i32>().ok()? - fraction.len() as i32))
    });
    parts.expect("the value is finite")
}

fn nearest(digits: BigInt, power: i64) -> f64 {
    format!("{digits}e{power}").parse().expect("this spells a number")
}
