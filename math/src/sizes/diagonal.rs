//! Circles that each come to a step of their own, and go through one forecast together.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::Result;
use crate::circle::Rule;
use crate::forecast::cost::{Load, block_len};
use crate::forecast::{Forecast, LARGEST_STEP, LAST_ROW};
use crate::interrupt;
use crate::runs::{self, Run};
use crate::simd::Level;
use crate::steps::kernel::Target;
use crate::survivor::{ClimbMethod, Stepping, low_word, rotation};

/// A circle whose counts come to one step.
#[derive(Clone, Copy, Debug)]
pub struct SteppedCircle {
    n: u64,
    pub step: u64,
    /// The seat, from 0, that the step takes for position 0.
    rotation: u64,
    /// Whether the step is counted backward, so that positions are the mirror image of its own.
    is_backward: bool,
}

impl SteppedCircle {
    /// `None` unless the counts of `rule` come to a step of a word in a circle of `n`.
    pub fn new(n: u64, rule: &Rule) -> Option<Self> {
        let (stepping, size) = (Stepping::new(rule, ClimbMethod::Auto)?, BigUint::from(n));
        let counts = stepping.at(&size);
        let forward = counts.mirrored(ClimbMethod::Auto).map(|forward| forward.key());
        let is_backward = forward.is_some();
        let step = forward.or_else(|| stepping.one_step(&size))?.to_u64()?;
        Some(Self { n, step, rotation: low_word(&rotation(&size, rule, &counts)), is_backward })
    }

    /// From a position in the circle to that under the forward step, or back.
    fn mirrored(&self, position: u64) -> u64 {
        if self.is_backward { self.n - 1 - position } else { position }
    }
}

/// Circles whose steps rise evenly, each with the seats that are wanted in it.
#[derive(Default)]
pub struct Diagonal {
    circles: Vec<SteppedCircle>,
    targets: Vec<Target>,
    /// Where the targets of each circle end.
    ends: Vec<u32>,
}

impl Diagonal {
    /// Adds a circle and its `seats`, and says so, unless it does not belong with the others.
    pub fn push(&mut self, circle: SteppedCircle, seats: &[Run]) -> bool {
        let SteppedCircle { n, step, rotation, is_backward } = circle;
        if n > LAST_ROW || step > LARGEST_STEP || !self.continues_with(step) {
            return false;
        }
        for &run in seats {
            let lowest = |part: Run| if is_backward { part.last() } else { part.first };
            let before = runs::up_to(run, rotation);
            let after = runs::skip(run, before.map_or(0, |before| before.len));
            self.targets.extend(before.into_iter().chain(after).map(|part| Target {
                row: n,
                position: circle.mirrored((lowest(part) - 1 + n - rotation) % n),
                stride: if part.len > 1 { part.stride as u32 } else { 1 },
                len: part.len as u32,
                case: 0,
            }));
        }
        self.circles.push(circle);
        self.ends.push(self.targets.len() as u32);
        true
    }

    /// A block may be longer than is best, so that no short one is left over.
    fn continues_with(&self, step: u64) -> bool {
        let Some(steps) = self.steps() else { return true };
        let gap = step.saturating_sub(steps.last());
        let is_even = gap > 0 && (steps.len == 1 || gap == steps.stride);
        is_even && steps.len < block_len(steps.first as f64, gap as f64) * 3 / 2
    }

    fn steps(&self) -> Option<Run> {
        let first = self.circles.first()?.step;
        let stride = self.circles.get(1).map_or(1, |second| second.step - first);
        Some(Run { first, stride, len: self.circles.len() as u64 })
    }

    /// What the cost depends on, if there are circles.
    pub fn load(&self) -> Option<Load> {
        let steps = self.steps()?;
        let len = steps.len as f64;
        let shares = self.targets.iter().map(|target| target.width() as f64 / target.row as f64);
        Some(Load {
            step: steps.last() as f64,
            stride: steps.stride as f64,
            len,
            top: self.last_size()? as f64,
            targets: self.targets.len() as f64 / len,
            share: shares.sum::<f64>() / len,
        })
    }

    pub fn last_size(&self) -> Option<u64> {
        self.circles.last().map(|circle| circle.n)
    }

    /// The size and survivor of each circle whose survivor is wanted, in order.
    pub fn survivors(&self, level: Level) -> Result<Vec<[u64; 2]>> {
        let Some(steps) = self.steps() else { return Ok(Vec::new()) };
        let starts = std::iter::once(&0).chain(&self.ends);
        let asked = starts.zip(&self.ends).map(|(&start, &end)| start..end);
        let (mut forecast, mut found) = (Forecast::new(level, steps, &self.targets, asked), vec![]);
        while !forecast.is_finished() {
            interrupt::check()?;
            forecast.advance(&mut |_, lane, position| {
                let circle @ SteppedCircle { n, rotation, .. } = self.circles[lane];
                found.push([n, (circle.mirrored(position) + rotation) % n + 1]);
            });
        }
        found.sort_unstable();
        Ok(found)
    }
}
