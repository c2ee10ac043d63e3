//! Finding the hits of a tile under a rule, one circle after another.

use std::sync::Arc;
use std::time::Instant;

use num_bigint::BigUint;

use super::RuleSearch;
use super::method::{RuleMethod, TREE};
use crate::Result;
use crate::math::interrupt;
use crate::math::steps::kernel::{Collector, LaneRun, Target, targets_between};
use crate::math::steps::one_step::count_out;
use crate::math::steps::side_by_side::{self, SIZE_LIMIT, UNKNOWN};
use crate::math::steps::{Backend, Descent, Mixture, Seating, Shape, TASK_SECONDS, Tile, Wanted};
use crate::tables::steps::backend::TILES_A_THREAD;

/// With fewer steps side by side, most of the time goes on reading the formula.
const LEAST_LANES: f64 = 64.0;

/// A shorter task is not worth handing to a thread.
const LEAST_TASK_SECONDS: f64 = 2e-5;

/// The seats that the rows of one tile are expected to list: about 1 MB of text.
const MOST_SEATS: f64 = (1 << 17) as f64;

/// A case that is still looked for in one circle.
#[derive(Clone, Copy)]
struct OpenCase {
    seat: u64,
    target: Target,
}

impl OpenCase {
    fn hit(self, lane: usize, collector: &mut Collector) {
        collector.scan(self.target, lane, [self.target.position].into_iter());
    }
}

impl Backend for RuleSearch {
    fn seconds(&self, shape: &Shape) -> f64 {
        shape.lanes * self.step_cost(self.job.seating.circle(shape.top)).1
    }

    fn lanes(&self, shape: &Shape) -> u64 {
        let n = self.job.seating.circle(shape.top);
        let seconds = self.step_cost(n).1;
        let share = shape.lanes / self.threads as f64 / TILES_A_THREAD;
        let lanes = share.clamp(LEAST_TASK_SECONDS / seconds, TASK_SECONDS / seconds);
        let least = match self.method {
            RuleMethod::Simulate(_) => 1.0,
            RuleMethod::Sweep => 4.0 * LEAST_LANES,
            _ if self.shares_circles() => 4.0 * LEAST_LANES,
            _ => LEAST_LANES,
        };
        let listed = MOST_SEATS * self.job.odds(n) as f64 / self.job.group_size(n) as f64;
        lanes.max(least).min(listed).min(MOST_SEATS) as u64
    }

    fn advance(&self, descent: &mut Descent, _: &Seating) -> Result<()> {
        let (wanted, started) = (Arc::clone(&descent.tile.wanted), Instant::now());
        let runs: Option<Vec<_>> = descent.tile.steps.iter().map(LaneRun::words).collect();
        let words = runs.map(|runs| Vec::from_iter(runs.into_iter().flatten()));
        while !descent.is_finished() && started.elapsed().as_secs_f64() < 2.0 * TASK_SECONDS {
            let row = targets_between(&wanted.targets, descent.row, u64::MAX)[0].row;
            let targets = targets_between(&wanted.targets, descent.row, row);
            let swept = if self.shares_circles() { &wanted.targets } else { targets };
            if self.method == RuleMethod::Sweep
                && swept[0].row == row
                && let Some(last) = self.sweep(descent, swept)?
            {
                descent.row = last;
                continue;
            }
            self.answer(descent, targets, words.as_deref().filter(|_| row < SIZE_LIMIT))?;
            descent.row = row;
        }
        Ok(())
    }
}

impl RuleSearch {
    /// Finds the hits on `targets` and gives their last row, if the steps come to plain ones there.
    fn sweep(&self, descent: &mut Descent, targets: &[Target]) -> Result<Option<u64>> {
        let Some(last) = targets.last() else { return Ok(None) };
        let n = self.job.seating.circle(last.row).into();
        let plain = |run: &LaneRun| {
            let [first, last] = self.job.family.plain_steps(&n, &run.first, &run.last())?;
            match run.len {
                1 => Some(LaneRun { first, ..run.clone() }),
                len => (first < last).then(|| LaneRun {
                    stride: (last - &first) / (len - 1),
                    first,
                    len,
                }),
            }
        };
        let Some(steps) = descent.tile.steps.iter().map(plain).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let (open, methods) =
            (descent.collector.open.clone(), Mixture::fastest(self.level, steps.len() > 1));
        let Wanted { first_only, reach, share, .. } = *descent.tile.wanted;
        let wanted = Arc::new(Wanted { targets: targets.to_vec(), open, first_only, reach, share });
        let mut swept = Descent::new(Tile { steps, wanted });
        while !swept.is_finished() {
            interrupt::check()?;
            swept.advance(methods, &self.job.seating, TASK_SECONDS)?;
        }
        descent.collector.hits.extend(swept.into_hits());
        Ok(Some(last.row))
    }

    /// Finds the hits on `targets`, which are of one row. `words` are the steps, if they fit.
    fn answer(
        &self,
        descent: &mut Descent,
        targets: &[Target],
        words: Option<&[u64]>,
    ) -> Result<()> {
        let Descent { tile, positions, collector, row: above, .. } = descent;
        let row = targets[0].row;
        let n = self.job.seating.circle(row);
        match (self.method, self.job.family.formula().zip(words)) {
            // Nobody is counted out.
            _ if row == 1 => scan(targets, 0, positions, collector),
            (RuleMethod::Sweep | RuleMethod::Recurrence, Some((formula, steps))) => {
                let done = if self.shares_circles() { (*above).max(1) } else { 1 };
                if done == 1 {
                    positions.fill(0);
                }
                let sizes = (n, done + 1..=row);
                side_by_side::climb(&mut formula.step_counts(), steps, positions, sizes)?;
                let mut lane = 0;
                for run in positions.chunk_by(|&a, &b| a != UNKNOWN && b != UNKNOWN) {
                    if run[0] == UNKNOWN {
                        let step = [(lane, steps[lane].into())].into_iter();
                        self.try_each(n, step, targets, collector)?;
                    } else {
                        scan(targets, lane, run, collector);
                    }
                    lane += run.len();
                }
            }
            (RuleMethod::Follow, Some((formula, steps))) => {
                for case in self.open_cases(targets, collector) {
                    let seats = self.job.seats_of_case(n, case.seat)?;
                    let (mut counts, positions) =
                        (formula.step_counts(), self.positions(n, &seats));
                    for (lane, is_sure) in
                        side_by_side::follow(&mut counts, steps, (n, row), &positions)?
                    {
                        if !collector.open.contains(case.target.case) {
                            break;
                        }
                        let leaves = || self.leaves(self.method, n, &seats, &steps[lane].into());
                        if is_sure || self.is_hit(leaves())? {
                            case.hit(lane, collector);
                        }
                    }
                }
            }
            _ => self.try_each(n, tile.each_step().enumerate(), targets, collector)?,
        }
        Ok(())
    }

    /// In the order of their seats, each with a target of its own.
    fn open_cases(&self, targets: &[Target], collector: &Collector) -> Vec<OpenCase> {
        let of_target = |target: &Target| {
            let target = *target;
            collector.open.among(target.cases()).map(move |case| {
                let position = target.position_of(case);
                let seat = self.job.seating.circle_and_seat(target.row, position).1;
                OpenCase { seat, target: Target::single(target.row, position, case) }
            })
        };
        targets.iter().flat_map(of_target).collect()
    }

    /// Tries the steps of some lanes, one at a time.
    fn try_each(
        &self,
        n: u64,
        steps: impl Iterator<Item = (usize, BigUint)>,
        targets: &[Target],
        collector: &mut Collector,
    ) -> Result<()> {
        let mut cases = self.open_cases(targets, collector);
        let Some(first) = cases.first() else { return Ok(()) };
        let seats =
            (cases.len() == 1).then(|| self.job.seats_of_case(n, first.seat)).transpose()?;
        for (lane, p) in steps {
            let hits = match &seats {
                Some(seats) => {
                    let is_hit = self.is_hit(self.leaves(self.method, n, seats, &p))?;
                    Vec::from_iter(is_hit.then_some(cases[0]))
                }
                None => self.still_in(n, &p, &cases)?,
            };
            if !hits.is_empty() {
                hits.iter().for_each(|case| case.hit(lane, collector));
                cases.retain(|case| collector.open.contains(case.target.case));
                if cases.is_empty() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Those of `cases` whose seats are in when one simulation ends or fails.
    fn still_in(&self, n: u64, p: &BigUint, cases: &[OpenCase]) -> Result<Vec<OpenCase>> {
        let kind = match self.method {
            RuleMethod::Simulate(kind) => kind,
            _ => TREE,
        };
        let (mut is_in, mut left) = (vec![true; cases.len()], cases.len());
        let goes_on = |seat| {
            if let Ok(at) = cases.binary_search_by_key(&seat, |case| case.seat) {
                (is_in[at], left) = (false, left - 1);
            }
            left > 0
        };
        self.is_hit(count_out((n, &self.rule(n, p)?), (kind, self.level), n - 1, goes_on))?;
        Ok(cases.iter().zip(is_in).filter_map(|(&case, is_in)| is_in.then_some(case)).collect())
    }

    /// A failure is a hit, for [`Self::write`] to meet again.
    fn is_hit(&self, leaves: Result<bool>) -> Result<bool> {
        leaves.or_else(|_| {
            interrupt::check()?;
            self.doubt_hits();
            Ok(true)
        })
    }
}

fn scan(targets: &[Target], first_lane: usize, positions: &[u64], collector: &mut Collector) {
    for &target in targets {
        collector.scan(target, first_lane, positions.iter().copied());
    }
}
