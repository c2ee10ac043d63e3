//! The survivor's positions for evenly spaced steps, in circles of one size.

use serde::{Deserialize, Serialize};

use super::kernel::{self as lanes, LARGEST_IN_16_BITS, LARGEST_IN_32_BITS};
use super::words::{add_mod, reduced};
use super::{Method, Place, Step, cost};
use crate::math::runs::{Run, members};
use crate::math::simd::Level;

/// Seconds for a row of lanes, and for each 16-bit lane in it: `-n 30000 -p 1e6..1e6+W` on Zen 1.
const LANE_ROW: f64 = 9e-9;
const LANE: f64 = 0.14e-9;

/// With fewer steps, the fixed cost of a row of lanes is more than they save.
const FEWEST_LANES: u64 = 16;

/// A lap of the jump costs about as much as this many rows of one lane.
const LANE_ROWS_IN_A_LAP: u64 = 24;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Strip {
    #[serde(rename = "first")]
    pub first: u64,
    #[serde(rename = "stride")]
    pub stride: u64,
    #[serde(rename = "size")]
    pub size: u64,
    /// For the step `first + j * stride`, from 0.
    #[serde(rename = "positions")]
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

    pub fn climb(&mut self, to: u64, method: Method, level: Level) {
        let (steps, rows) = (self.steps(), to - self.size);
        let takes_rows = matches!(method, Method::Auto | Method::Recurrence);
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
                let step = Step::Word(self.first + index * self.stride);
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
        method: Method,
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
        method: Method,
        out: &mut Vec<u64>,
    ) {
        let (p, step) = (self.first, Step::Word(self.first));
        if sizes.stride == 1 && matches!(method, Method::Auto | Method::Recurrence) {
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

/// The size up to which `steps` go faster side by side, row by row, than one by one.
pub(crate) fn lanes_until(steps: Run, method: Method) -> u64 {
    match method {
        _ if steps.len < FEWEST_LANES => 0,
        Method::Auto => middle(steps).saturating_mul(LANE_ROWS_IN_A_LAP).min(LARGEST_IN_32_BITS),
        Method::Recurrence => LARGEST_IN_32_BITS,
        _ => 0,
    }
}

fn middle(steps: Run) -> u64 {
    steps.first + steps.len / 2 * steps.stride
}

/// The rough time of [`Strip::climb`].
pub(crate) fn seconds(steps: Run, from: u64, to: u64, method: Method) -> f64 {
    let seam = lanes_until(steps, method).clamp(from, to);
    let (rows, wide_rows) = (seam - from, seam - LARGEST_IN_16_BITS.clamp(from, seam));
    let each = cost::word_climb(seam as f64, (to - seam) as f64, middle(steps) as f64, method);
    LANE_ROW * rows as f64 + steps.len as f64 * (LANE * (rows + wide_rows) as f64 + each)
}
