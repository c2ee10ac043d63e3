//! The survivor's positions for evenly spaced steps, in circles of one size.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::kernel::{self as lanes, LARGEST_IN_16_BITS, LARGEST_IN_32_BITS};
use super::words::reduced;
use super::{ClimbMethod, CountAtSize, Place};
use crate::arithmetic::add_mod;
use crate::leap;
use crate::runs::{Run, members};
use crate::simd::Level;

/// Seconds for a row of lanes, and for each 16-bit lane in it: `-n 30000 -p 1e6..1e6+W` on Zen 1.
const LANE_ROW: f64 = 9e-9;
const LANE: f64 = 0.14e-9;

/// With fewer steps, the fixed cost of a row of lanes is more than they save.
const FEWEST_LANES: u64 = 16;

/// A lap of the jump costs about as much as this many rows of one lane.
const LANE_ROWS_IN_A_LAP: u64 = 24;

/// A grid climbs a few rows at a time, and must not stop to weigh leaps for each.
const FEWEST_ROWS_TO_LEAP: u64 = 64;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Strip {
    pub first: u64,
    pub stride: u64,
    pub size: u64,
    /// For the step `first + j * stride`, from 0.
    pub positions: Vec<u64>,
}

impl Strip {
    /// Circles of one person.
    pub fn new(steps: Run) -> Self {
        let positions = vec![0; steps.len as usize];
        Self { first: steps.first, stride: steps.stride, size: 1, positions }
    }

    pub fn steps(&self) -> Run {
        Run { first: self.first, stride: self.stride, len: self.positions.len() as u64 }
    }

    /// The same for `steps`, all of which it holds.
    pub fn part(&self, steps: Run) -> Self {
        let mut positions = Vec::new();
        self.copy(steps, &mut positions);
        Self { first: steps.first, stride: steps.stride, size: self.size, positions }
    }

    /// Appends the positions for `steps`, all of which it holds.
    pub fn copy(&self, steps: Run, out: &mut Vec<u64>) {
        let len = steps.len as usize;
        if len == self.positions.len() {
            return out.extend_from_slice(&self.positions);
        }
        let from_first = &self.positions[((steps.first - self.first) / self.stride) as usize..];
        match (steps.stride / self.stride) as usize {
            0 | 1 => out.extend_from_slice(&from_first[..len]),
            apart => out.extend(from_first.iter().step_by(apart).take(len)),
        }
    }

    pub fn climb(&mut self, to: u64, method: ClimbMethod, level: Level) {
        let rows = rows_to_leap(self.steps(), self.size, to, method);
        if !rows.is_empty() {
            self.climb_row_by_row(rows.start, method, level);
            leap::climb(level, self.steps().into(), &mut self.positions, rows.clone(), None);
            self.size = rows.end;
        }
        self.climb_row_by_row(to, method, level);
    }

    /// In lanes while that is fastest, and then each step alone.
    fn climb_row_by_row(&mut self, to: u64, method: ClimbMethod, level: Level) {
        let (steps, rows) = (self.steps(), to - self.size);
        let takes_rows =
            matches!(method, ClimbMethod::Auto | ClimbMethod::Leap | ClimbMethod::Recurrence);
        let fits_lanes = takes_rows && steps.len >= FEWEST_LANES && to <= LARGEST_IN_32_BITS;
        if rows == 1 && takes_rows && !(fits_lanes && steps.len >= 8 * FEWEST_LANES) {
            return self.one_row();
        }
        let seam = match fits_lanes && rows <= LANE_ROWS_IN_A_LAP {
            true => to,
            false => lanes_until(steps, method).clamp(self.size, to),
        };
        if self.size < seam {
            lanes::climb(level, &mut self.positions, self.first, self.stride, self.size, seam);
        }
        if seam < to {
            for (index, position) in (0..).zip(&mut self.positions) {
                let step = CountAtSize::Word(self.first + index * self.stride);
                *position = step.climb(Place { size: seam, position: *position }, to, method);
            }
        }
        self.size = to;
    }

    /// Climbs to each of `sizes` in turn, and appends the positions for `steps` there.
    pub fn climb_through(
        &mut self,
        sizes: Run,
        steps: Run,
        method: ClimbMethod,
        level: Level,
        out: &mut Vec<u64>,
    ) {
        self.climb(sizes.first, method, level);
        self.copy(steps, out);
        if let [position] = self.positions[..] {
            return self.climb_through_alone(position, sizes, method, out);
        }
        while self.size < sizes.last() {
            self.climb(self.size + sizes.stride, method, level);
            self.copy(steps, out);
        }
    }

    /// The rest of that for a single step, whose position can stay in a register.
    fn climb_through_alone(
        &mut self,
        mut position: u64,
        sizes: Run,
        method: ClimbMethod,
        out: &mut Vec<u64>,
    ) {
        let (p, step) = (self.first, CountAtSize::Word(self.first));
        if sizes.stride == 1
            && matches!(method, ClimbMethod::Auto | ClimbMethod::Leap | ClimbMethod::Recurrence)
        {
            out.extend((sizes.first..sizes.last()).map(|before| {
                position = add_mod(position, reduced(p, before + 1), before + 1);
                position
            }));
        } else {
            out.extend(members(Run { len: sizes.len - 1, ..sizes }).map(|size| {
                position = step.climb(Place { size, position }, size + sizes.stride, method);
                position
            }));
        }
        (self.positions[0], self.size) = (position, sizes.last());
    }

    fn one_row(&mut self) {
        self.size += 1;
        let (mut residue, gap) = (reduced(self.first, self.size), reduced(self.stride, self.size));
        for position in &mut self.positions {
            *position = add_mod(*position, residue, self.size);
            residue = add_mod(residue, gap, self.size);
        }
    }
}

/// The rows of a climb that `steps` leap through side by side. One step leaps as a [`CountAtSize`].
fn rows_to_leap(steps: Run, from: u64, to: u64, method: ClimbMethod) -> Range<u64> {
    if steps.len == 1
        || to - from < FEWEST_ROWS_TO_LEAP
        || !matches!(method, ClimbMethod::Auto | ClimbMethod::Leap)
    {
        return to..to;
    }
    let rival = |rows: Range<u64>| seconds_row_by_row(steps, rows.start, rows.end, method);
    leap::Steps::from(steps)
        .load()
        .rows_to_leap(from..to, (method == ClimbMethod::Auto).then_some(&rival))
}

/// Whether `steps` reach a circle of `size` side by side, so that more of them cost less each.
pub fn climbs_in_lanes(steps: Run, size: u64, method: ClimbMethod) -> bool {
    size <= lanes_until(steps, method)
        || !rows_to_leap(steps, size.div_ceil(2), size, method).is_empty()
}

/// The size up to which `steps` go faster side by side, row by row, than one by one.
fn lanes_until(steps: Run, method: ClimbMethod) -> u64 {
    match method {
        _ if steps.len < FEWEST_LANES => 0,
        ClimbMethod::Auto | ClimbMethod::Leap => {
            middle(steps).saturating_mul(LANE_ROWS_IN_A_LAP).min(LARGEST_IN_32_BITS)
        }
        ClimbMethod::Recurrence => LARGEST_IN_32_BITS,
        _ => 0,
    }
}

fn middle(steps: Run) -> u64 {
    steps.first + steps.len / 2 * steps.stride
}

/// The rough time of [`Strip::climb`].
pub fn seconds(steps: Run, from: u64, to: u64, method: ClimbMethod) -> f64 {
    let leaps = rows_to_leap(steps, from, to, method);
    let plain = |from, to| seconds_row_by_row(steps, from, to, method);
    match leaps.is_empty() {
        true => plain(from, to),
        false => {
            plain(from, leaps.start)
                + plain(leaps.end, to)
                + leap::Steps::from(steps).load().seconds(leaps)
        }
    }
}

fn seconds_row_by_row(steps: Run, from: u64, to: u64, method: ClimbMethod) -> f64 {
    let seam = lanes_until(steps, method).clamp(from, to);
    let (rows, wide_rows) = (seam - from, seam - LARGEST_IN_16_BITS.clamp(from, seam));
    let each = CountAtSize::Word(middle(steps)).word_seconds(seam, to, method);
    LANE_ROW * rows as f64 + steps.len as f64 * (LANE * (rows + wide_rows) as f64 + each)
}
