//! The ways to take steps down the rows, what each costs, and which to use.

use super::Shape;
use super::{forecasting, leaping};
use crate::simd::Level;
use crate::steps::kernel::{RECIPROCAL_LIMIT, block_lanes};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TileMethod {
    /// The recurrence on vectors of evenly spaced steps, with no division.
    Sweep,
    /// The same, many rows at a time. Where no leap fits, the sweep or the jump stands in.
    Leap,
    /// The sweep, less each step that an early row shows to miss every target. Outside its range,
    /// the fastest of the others stand in.
    Forecast,
    /// The recurrence on vectors of any steps, in floating point.
    Reciprocal,
    /// The recurrence, taking the rows between two wraps in one stride.
    Jump,
    /// The recurrence, with one division for each cell.
    Recurrence,
    /// The turn on which each wanted seat leaves, found from the full circle down.
    Follow,
    /// The literal simulation.
    Naive,
}

/// Nanoseconds on one 2.3 GHz Zen core, from `cargo bench --bench steps`, rounded up. They pick methods
/// and the sizes of tasks, never an answer.
mod nanoseconds {
    /// A row of one block of the sweep, at any width.
    pub const BLOCK_ROW: f64 = 10.0;
    /// Finding a row's residues, once for a run of steps.
    pub const RUN_ROW: f64 = 3.0;
    /// A row of one vector of the reciprocal loop.
    pub const FLOAT_VECTOR: f64 = 3.0;
    pub const DIVISION: f64 = 8.0;
    pub const JUMP: f64 = 12.0;
    /// A jump over a whole lap, in the rows above the step.
    pub const LAP: f64 = 4.0;
    /// A second of leaps, whose costs were read on a core that is twice as fast.
    pub const LEAPING_SECOND: f64 = 2e9;
    /// A second of a forecast, whose costs were read on a core that sweeps this much faster.
    pub const FORECAST_SECOND: f64 = 3.6e9;
    /// Moving one person round the literal circle.
    pub const MOVE: f64 = 0.5;
}

impl TileMethod {
    #[cfg(test)]
    pub const ALL: &[Self] = &[
        Self::Sweep,
        Self::Leap,
        Self::Forecast,
        Self::Reciprocal,
        Self::Jump,
        Self::Recurrence,
        Self::Follow,
        Self::Naive,
    ];

    /// Whether it carries positions from row to row, so that another method can take over.
    pub fn carries_positions(self) -> bool {
        !matches!(self, Self::Forecast | Self::Follow | Self::Naive)
    }

    pub fn takes(self, largest_step: f64, row: u64) -> bool {
        self != Self::Reciprocal
            || (largest_step < (RECIPROCAL_LIMIT / 2) as f64 && row < RECIPROCAL_LIMIT)
    }

    /// The time for the rows after `above`, up to `shape.top`, which hold `shape.targets`.
    pub fn seconds(self, level: Level, shape: &Shape, above: u64) -> f64 {
        use nanoseconds::*;
        let Shape { lanes, runs, largest_step, top, targets, .. } = *shape;
        let rows = (top - above) as f64;
        let words = (largest_step.min(f64::MAX).log2() / 64.0).ceil().max(1.0);
        let nanoseconds = match self {
            _ if !self.takes(largest_step, top) => f64::INFINITY,
            Self::Sweep => {
                let narrowing = match top {
                    ..=0x1_0000 => 1.0,
                    0x1_0001..=0x8000_0000 => 2.0,
                    _ => 8.0,
                };
                let blocks = (lanes / runs * narrowing / block_lanes(level) as f64).ceil();
                let residue = if words > 1.0 { words * DIVISION } else { RUN_ROW };
                runs * (rows * residue + (rows + targets / 2.0) * blocks * BLOCK_ROW)
            }
            Self::Leap => leaping::plan(level, shape, above)
                .map_or(f64::INFINITY, |plan| LEAPING_SECOND * plan.1),
            Self::Forecast => forecasting::seconds(level, shape)
                .map_or(f64::INFINITY, |seconds| FORECAST_SECOND * seconds),
            Self::Reciprocal => {
                let vectors = (lanes * 64.0 / f64::from(level.bits().max(64))).ceil();
                (rows + targets) * (vectors * FLOAT_VECTOR).max(DIVISION)
            }
            Self::Jump => {
                let (rows, laps) = wraps(largest_step, above, top);
                lanes * ((rows + targets) * JUMP + laps * LAP) * words
            }
            Self::Recurrence => lanes * (rows + targets) * DIVISION * words,
            Self::Follow => {
                let (rows, laps) = wraps(largest_step, 1, top);
                lanes * targets * (rows + laps) * JUMP * words
            }
            Self::Naive => {
                let n = top as f64;
                lanes * targets * n * (DIVISION * words + MOVE * largest_step.min(n / 4.0))
            }
        };
        nanoseconds * 1e-9
    }
}

/// About how often the position wraps in the rows after `above`, up to `last`: in those up to the
/// step, and in those beyond it.
fn wraps(step: f64, above: u64, last: u64) -> (f64, f64) {
    let knee = step.clamp(above as f64, last as f64);
    let beyond =
        if knee < last as f64 { step * ((last as f64 - knee) / knee).ln_1p() } else { 0.0 };
    (1.0 + (knee - above as f64), beyond)
}

/// The methods allowed, of which the cheapest is used for each slice of rows.
#[derive(Clone, Copy, Debug)]
pub struct Mixture {
    /// At least one takes every tile.
    pub allowed: &'static [TileMethod],
    pub level: Level,
}

impl Mixture {
    /// The fastest. `is_list` says that the steps searched are not evenly spaced.
    pub fn fastest(level: Level, is_list: bool) -> Self {
        use TileMethod::*;
        Self {
            allowed: if is_list {
                &[Sweep, Leap, Forecast, Reciprocal, Jump]
            } else {
                &[Sweep, Leap, Forecast, Jump]
            },
            level,
        }
    }

    /// The fastest of those that `self` never uses.
    pub fn others(self) -> Self {
        use TileMethod::*;
        let allowed: &[TileMethod] = match self.allowed {
            [Recurrence] | [Follow] => &[Sweep, Reciprocal],
            allowed if allowed.contains(&Reciprocal) && allowed.contains(&Follow) => &[Sweep, Jump],
            allowed if allowed.contains(&Follow) => &[Sweep, Reciprocal, Jump],
            allowed if allowed.contains(&Reciprocal) => &[Recurrence, Follow],
            _ => &[Reciprocal, Recurrence, Follow],
        };
        Self { allowed, ..self }
    }

    /// The same, unless it is the forecast alone and that does not take a tile of this shape.
    pub(super) fn for_tile(self, shape: &Shape) -> Self {
        let is_forced = self.allowed == [TileMethod::Forecast];
        match is_forced && forecasting::seconds(self.level, shape).is_none() {
            true => Self::fastest(self.level, false),
            false => self,
        }
    }

    /// The time for a whole tile.
    pub fn seconds(&self, shape: &Shape) -> f64 {
        self.plan(shape).1
    }

    /// The method for the last rows of a tile, and the time for the whole. A method that carries no
    /// positions does all of a tile or none.
    pub fn plan(&self, shape: &Shape) -> (TileMethod, f64) {
        self.for_tile(shape).cheapest(shape)
    }

    fn cheapest(&self, shape: &Shape) -> (TileMethod, f64) {
        let mut best = (self.allowed[0], f64::INFINITY);
        if self.allowed.iter().any(|method| method.carries_positions()) {
            let (mut above, mut total) = (1, 0.0);
            while above < shape.top {
                let top = self.slice_end(shape, above).min(shape.top);
                let targets = shape.targets * (top - above) as f64 / shape.top as f64;
                let (method, seconds) = self.for_slice(&Shape { top, targets, ..*shape }, above);
                (best.0, above, total) = (method, top, total + seconds);
            }
            best.1 = total;
        }
        for &method in self.allowed.iter().filter(|method| !method.carries_positions()) {
            let seconds = method.seconds(self.level, shape, 0);
            if seconds < best.1 {
                best = (method, seconds);
            }
        }
        best
    }

    /// The cheapest method that carries positions from `above` to `shape.top`, and its time.
    pub fn for_slice(&self, shape: &Shape, above: u64) -> (TileMethod, f64) {
        let allowed = match self.allowed {
            [TileMethod::Leap] if leaping::plan(self.level, shape, above).is_none() => {
                &[TileMethod::Sweep, TileMethod::Jump]
            }
            allowed => allowed,
        };
        let may_leap =
            allowed.len() == 1 || above >= leaping::load(self.level, shape).first_row_to_pay();
        let carriers = (allowed.iter()).filter(|&&method| {
            method.carries_positions() && (may_leap || method != TileMethod::Leap)
        });
        let timed = carriers.map(|&method| (method, method.seconds(self.level, shape, above)));
        timed.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((self.allowed[0], f64::INFINITY))
    }

    /// Where the choice of method is made again. Leaps and the jump gain on the sweep as the rows grow.
    pub fn slice_end(&self, shape: &Shape, above: u64) -> u64 {
        let end = above.saturating_mul(2).max(1 << 16);
        let first_leap = (self.allowed == [TileMethod::Leap])
            .then(|| leaping::load(self.level, shape).rows_that_fit().start);
        first_leap.filter(|&first| first > above).map_or(end, |first| first.min(end))
    }
}
