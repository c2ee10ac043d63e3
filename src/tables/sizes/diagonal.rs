//! The search under a rule that comes to a step of its own in each circle, by forecasts.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::search::SizeSearch;
use super::{SizesTable, StepPlan};
use crate::Result;
use crate::engine::Choice;
use crate::math::circle::Count;
use crate::math::forecast::LAST_ROW;
use crate::math::forecast::cost::{Load, block_len};
use crate::math::simd::Level;
use crate::math::sizes::{Diagonal, SteppedCircle, Survivors, reads_turn_alone};

/// Each run of seats is looked for apart, so with more it is faster to find the survivor.
const MOST_RUNS: usize = 32;

/// To find the step and the seats of one circle.
const CIRCLE_SECONDS: f64 = 1e-6;

/// The rule is sampled in a circle no smaller than this, where any pattern has set in.
const LEAST_SAMPLE: u64 = 1000;

/// How the steps of a search rise with its sizes, judged from a few circles. Only costs rest on it.
#[derive(Clone, Copy)]
pub(super) struct Rise {
    /// Near the size `load.top`. Its `len` is the most sizes that are evenly spaced.
    load: Load,
    /// What the step gains with each further person.
    slope: f64,
    level: Level,
}

impl Rise {
    /// A block of circles from the size `n` on, if a forecast takes them.
    pub fn block(&self, n: &BigUint) -> Option<Load> {
        let top = n.to_u64()? as f64;
        let step = (self.load.step + self.slope * (top - self.load.top)).max(1.0);
        let len = self.load.len.min(block_len(step, self.load.stride) as f64);
        Some(Load { step, len, top, ..self.load }).filter(Load::is_in_range)
    }

    /// The time for each size near `n`.
    pub fn seconds(&self, n: &BigUint) -> Option<f64> {
        self.block(n).map(|block| CIRCLE_SECONDS + block.seconds(self.level) / block.len)
    }
}

impl SizesTable {
    /// `None` unless the circles near `typical_size` come to steps that rise evenly.
    pub(super) fn rise(&self, step: &StepPlan, typical_size: u64) -> Option<Rise> {
        let is_same_for_all =
            matches!(step.rule.count(), Count::Formula(_)) && reads_turn_alone(&step.rule);
        if step.plain.is_some() || is_same_for_all || !step.rule.support().recurrence {
            return None;
        }
        let n = typical_size.clamp(LEAST_SAMPLE, LAST_ROW);
        let sizes = self.size_words.runs_from(1).take(MOST_RUNS).max_by_key(|run| run.len)?;
        let step_at = |index: u64| {
            let n = n.checked_add(index.checked_mul(sizes.stride)?)?;
            let rule = self.counting.family.rule_at(&n.into(), &step.p).ok()?;
            Some(SteppedCircle::new(n, &rule)?.step)
        };
        let (first, second) = (step_at(0)?, step_at(1)?);
        let stride = second.checked_sub(first).filter(|&stride| stride > 0)?;
        (step_at(2)?.checked_sub(second)? == stride).then_some(())?;
        // A formula that fails is reported when the search comes to it.
        let seats = step.seats.words_within(n).ok();
        let runs = seats.iter().flat_map(|seats| seats.runs_from(1)).take(MOST_RUNS + 1);
        let (targets, width) =
            runs.fold((0, 0), |sum, run| (sum.0 + 1, sum.1 + run.last() - run.first));
        let load = Load {
            step: first as f64,
            stride: stride as f64,
            len: sizes.len as f64,
            top: n as f64,
            targets: targets.max(1).into(),
            share: width as f64 / n as f64,
        };
        Some(Rise { load, slope: stride as f64 / sizes.stride as f64, level: self.level })
    }
}

impl SizeSearch<'_, '_> {
    /// Tests the size `first` and some after it, up to `last`. False if that size is better taken
    /// alone, or must be, and then nothing is tested.
    pub(super) fn by_forecast(
        &mut self,
        survivors: &Survivors,
        first: &BigUint,
        last: Option<&BigUint>,
    ) -> Result<bool> {
        let Self { table, step, .. } = *self;
        let Some(n) = first.to_u64() else { return Ok(false) };
        let last = last.and_then(ToPrimitive::to_u64).unwrap_or(u64::MAX).min(LAST_ROW);
        let (mut diagonal, mut runs) = (Diagonal::default(), Vec::new());
        // A circle in which a formula fails ends the block, and is then taken alone.
        let mut add = |n: u64| {
            let circle = SteppedCircle::new(n, &table.counting.rule_at(&n.into(), &step.p).ok()?)?;
            runs.clear();
            runs.extend(step.seats.words_within(n).ok()?.runs_from(1).take(MOST_RUNS + 1));
            (runs.len() <= MOST_RUNS && diagonal.push(circle, &runs)).then_some(())
        };
        table.size_words.iter_from(n).take_while(|&n| n <= last).try_for_each(&mut add);
        let Some((load, last)) = diagonal.load().zip(diagonal.last_size()) else {
            return Ok(false);
        };
        let seconds = load.seconds(table.level);
        if table.choice == Choice::Auto && seconds > load.len * survivors.next_seconds(first) {
            return Ok(false);
        }
        *self.seconds -= seconds + load.len * CIRCLE_SECONDS;
        for [n, seat] in diagonal.survivors(table.level)? {
            self.test(n.into(), seat.into())?;
            if self.is_full() {
                return Ok(true);
            }
        }
        self.at.n = (last + 1).into();
        Ok(true)
    }
}
