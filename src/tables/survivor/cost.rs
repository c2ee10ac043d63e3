//! How long a survivor table will take, and in how much memory.

use num_bigint::BigUint;
use num_traits::One;

use super::chain::Way;
use super::job::Plan;
use super::known;
use super::ways::Ways;
use crate::Result;
use crate::engine::Estimate;
use crate::limits::rough;
use crate::math::elimination::CircleKind;
use crate::math::survivor::{ClimbMethod, CountAtSize};
use crate::tables::grid::{Cell, Cursor};

pub(super) struct TableCost {
    /// The first cell, and the time that its row spends on what later rows go on from.
    head_start: Option<(Cell, f64)>,
}

impl TableCost {
    pub fn new(job: &Plan) -> Result<Self> {
        let first = job.grid.peek(&job.grid.start()?).cloned();
        let head_start = first.map(|cell| (cell.clone(), head_start(job, &cell)));
        Ok(Self { head_start })
    }

    pub fn estimate(&self, job: &Plan) -> Estimate {
        let head_start = &self.head_start;
        let first = head_start.as_ref().map(|(cell, _)| cell);
        let circles =
            job.grid.cells().map_or(job.threads as f64, |cells| cells.min(job.threads as f64));
        let held = match job.grid.sizes().len().is_some_and(|len| len.is_one()) {
            true => 0,
            false => job.row.as_ref().map_or(known::MOST_BYTES, |_| 0),
        };
        let for_many = (80 * job.most_cells() as usize + held) as f64;
        let answers = job.grid.cells().map_or(for_many, |cells| for_many.min(400.0 * cells));
        let long_numbers = first.map_or(0.0, |cell| 2.0 * (cell.n.bits() + cell.p.bits()) as f64);
        let each = long_numbers + first.and_then(|cell| circle_bytes(job, cell)).unwrap_or(0.0);
        Estimate {
            method: self.method_name(job).to_owned(),
            rows: job.grid.cells(),
            seconds: job.grid.seconds().map(|all| all + head_start.as_ref().map_or(0.0, |h| h.1)),
            first_row_seconds: first
                .map_or(0.0, |cell| job.ways.climb(cell, &BigUint::one(), false)),
            bytes: answers + circles * each,
            is_median: false,
        }
    }

    /// The time for the cells after `planned`, if they have an end.
    pub fn seconds_after(&self, job: &Plan, planned: &Cursor) -> Option<f64> {
        let grid = &job.grid;
        let unplanned = (grid.seconds()? - grid.seconds_before(planned)).max(0.0);
        let head_start = match (&self.head_start, grid.peek(planned)) {
            (Some((first, seconds)), Some(next)) if next.n == first.n => {
                seconds * share_left(job, next) / share_left(job, first)
            }
            _ => 0.0,
        };
        Some(unplanned + head_start)
    }

    /// The algorithm that does most of the first row.
    fn method_name(&self, job: &Plan) -> &'static str {
        let head_start = &self.head_start;
        let route = head_start.as_ref().and_then(|(cell, _)| job.ways.route(cell).ok());
        let step = match route.map(|route| route.way) {
            Some(Way::Climb(step)) => Some(step.mirrored(job.method).unwrap_or(step)),
            Some(Way::Follow) => return Ways::name(Some(ClimbMethod::Recurrence)),
            Some(Way::Simulate(CircleKind::Literal)) => return Ways::name(None),
            Some(Way::Simulate(_)) => return "simulation",
            None => None,
        };
        let is_long = head_start.as_ref().is_some_and(|(cell, _)| cell.n.bits() > 64);
        let is_dense = job.ways.is_dense();
        let size = head_start.as_ref().and_then(|(cell, _)| u64::try_from(&cell.n).ok());
        let leaps =
            step.as_ref().zip(size).is_some_and(|(step, n)| step.is_mostly_leaps(n, job.method));
        Ways::name(Some(match (job.method, step) {
            (ClimbMethod::Auto, Some(CountAtSize::Word(2))) if job.grid.is_one_cell() => {
                ClimbMethod::Binary
            }
            (ClimbMethod::Auto, Some(CountAtSize::Word(_))) if is_long => ClimbMethod::Ceiling,
            (ClimbMethod::Auto, _) if leaps => ClimbMethod::Leap,
            (ClimbMethod::Auto, _) if is_dense => ClimbMethod::Recurrence,
            (ClimbMethod::Auto, _) => ClimbMethod::Jump,
            (ClimbMethod::Second, Some(CountAtSize::Word(_))) if is_long => ClimbMethod::Jump,
            (ClimbMethod::Second, Some(CountAtSize::Word(_))) => ClimbMethod::Ceiling,
            (ClimbMethod::Second, _) => return "recurrence, turn by turn",
            (named, _) => named,
        }))
    }
}

/// The memory of the circle of `cell`, if it is simulated.
fn circle_bytes(job: &Plan, cell: &Cell) -> Option<f64> {
    let Way::Simulate(kind) = job.ways.route(cell).ok()?.way else { return None };
    Some(kind.cost(u64::try_from(&cell.n).unwrap_or(u64::MAX), &job.grid.rule(cell).ok()?).0)
}

/// The time to climb to the row of `first`, for the steps that the next row goes on with.
fn head_start(job: &Plan, first: &Cell) -> f64 {
    let row = job.grid.steps_at(&first.n).ok();
    let Some((steps, len)) = row.as_ref().and_then(|steps| Some((steps, steps.len()?))) else {
        return 0.0;
    };
    let samples = (0..8u8).filter_map(|part| steps.nth(&(&len * (2 * part + 1) / 16u8)));
    let cells =
        samples.map(|p| Cell { n: first.n.clone(), p }).filter(|cell| job.ways.is_carried_on(cell));
    cells.map(|cell| job.ways.climb(&cell, &BigUint::one(), true) * rough(&len) / 8.0).sum()
}

/// The share of its row that is not before `cell`.
fn share_left(job: &Plan, cell: &Cell) -> f64 {
    let Ok(steps) = job.grid.steps_at(&cell.n) else { return 1.0 };
    steps.len().map_or(1.0, |len| rough(&(&len - steps.count_below(&cell.p))) / rough(&len))
}
