//! A tile: some steps, taken together down the rows to the last one wanted.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::forecasting::Forecasting;
use super::{Mixture, Seating, Shape, TileMethod, Wanted, leaping};
use crate::arithmetic::residue;
use crate::circle::{Rule, Simulation};
use crate::interrupt;
use crate::limits::rough;
use crate::steps::kernel::{
    CaseSet, Collector, Hit, LaneRun, Target, reciprocal, sweep, targets_between,
};
use crate::survivor::{jump_rows, turn_of_seat};
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub struct Tile {
    /// The lanes are these runs of steps, end to end.
    pub steps: Vec<LaneRun>,
    pub wanted: Arc<Wanted>,
}

impl Tile {
    pub fn lanes(&self) -> usize {
        self.steps.iter().map(|run| run.len).sum()
    }

    pub fn shape(&self) -> Shape {
        let largest = self.steps.iter().map(LaneRun::last).max().unwrap_or_default();
        Shape {
            lanes: self.lanes() as f64,
            runs: self.steps.len() as f64,
            largest_step: rough(&largest),
            stride: self
                .steps
                .iter()
                .filter(|run| run.len > 1)
                .map(|run| rough(&run.stride))
                .fold(1.0, f64::max),
            reach: self.wanted.reach,
            top: self.wanted.top(),
            targets: self.wanted.targets.len() as f64,
            share: self.wanted.share,
        }
    }

    pub fn each_step(&self) -> impl Iterator<Item = BigUint> {
        self.steps.iter().flat_map(|run| (0..run.len).map(|index| run.nth(index)))
    }
}

/// A tile on its way down the rows. It can be paused, so that no task is long.
pub struct Descent {
    pub tile: Tile,
    /// What a GPU keeps between two stretches of work.
    #[cfg(feature = "gpu")]
    pub on_gpu: Option<Box<super::gpu::DeviceSearch>>,
    /// The rows up to this one are done.
    pub row: u64,
    /// The survivor's position in that row, for each lane that goes further.
    pub positions: Vec<u64>,
    pub collector: Collector,
    /// If not empty, the last row that each lane needs, falling. Each run is then one step.
    lane_tops: Vec<u64>,
    /// A forecast leaves `row` at 0 until it has done every row.
    forecasting: Option<Forecasting>,
}

impl Descent {
    pub fn new(tile: Tile) -> Self {
        let Wanted { open, first_only, .. } = &*tile.wanted;
        let collector = Collector { open: open.clone(), first_only: *first_only, hits: Vec::new() };
        let positions = vec![0; tile.lanes()];
        Self {
            tile,
            #[cfg(feature = "gpu")]
            on_gpu: None,
            row: 0,
            positions,
            collector,
            lane_tops: Vec::new(),
            forecasting: None,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.row >= self.tile.wanted.top()
    }

    /// Those of one case are in order of lane.
    pub fn into_hits(self) -> Vec<Hit> {
        self.collector.hits
    }

    /// Ends the descent with hits that were found by other means, in any order.
    #[cfg(any(test, feature = "gpu"))]
    pub fn finish_with(&mut self, mut hits: Vec<Hit>) {
        hits.sort_unstable();
        self.collector.hits = hits;
        self.row = self.tile.wanted.top();
    }

    /// Goes on for about `seconds`, or to the end.
    pub fn advance(&mut self, methods: Mixture, seating: &Seating, seconds: f64) -> Result<()> {
        if self.is_finished() {
            return Ok(());
        }
        let wanted = Arc::clone(&self.tile.wanted);
        let shape = self.tile.shape();
        let methods = methods.for_tile(&shape);
        let overall = methods.plan(&shape).0;
        let mut spent = 0.0;
        while !self.is_finished() && spent < seconds {
            if overall == TileMethod::Forecast {
                let Self { tile, collector, forecasting, .. } = self;
                let forecasting = forecasting.get_or_insert_with(|| Forecasting::new(tile));
                match forecasting.advance(methods.level, tile, collector) {
                    Some(piece) => spent += piece,
                    None => self.row = wanted.top(),
                }
            } else if !overall.carries_positions() {
                let next = targets_between(&wanted.targets, self.row, u64::MAX)[0].row;
                let targets = targets_between(&wanted.targets, self.row, next);
                self.count_out(overall, seating, targets)?;
                let done = Shape { top: next, targets: targets.len() as f64, ..shape };
                spent += overall.seconds(methods.level, &done, 0);
                self.row = next;
            } else if self.row == 0 {
                for &target in targets_between(&wanted.targets, 0, 1) {
                    self.collector.scan(target, 0, self.positions.iter().copied());
                }
                self.row = 1;
            } else {
                spent += self.take_slice(methods, &shape, seconds)?;
            }
        }
        Ok(())
    }

    /// Does the next rows by the cheapest method, and returns their estimated time.
    fn take_slice(&mut self, methods: Mixture, shape: &Shape, most_seconds: f64) -> Result<f64> {
        let wanted = Arc::clone(&self.tile.wanted);
        let (above, mut shape) = (self.row, *shape);
        shape.top = shape.top.min(methods.slice_end(&shape, above));
        if !self.lane_tops.is_empty() {
            let lanes = self.lane_tops.partition_point(|&top| top > above);
            self.positions.truncate(lanes);
            self.tile.steps.truncate(lanes);
            (shape.lanes, shape.runs) = (lanes as f64, lanes as f64);
            // Stops when an eighth of the lanes can be dropped.
            shape.top = shape.top.min(self.lane_tops[lanes - 1 - lanes / 8]);
        }
        loop {
            let targets = targets_between(&wanted.targets, above, shape.top);
            shape.targets = targets.len() as f64;
            let (method, seconds) = methods.for_slice(&shape, above);
            if !method.takes(shape.largest_step, shape.top) {
                return Err(Error::bad_input(
                    "the algorithm reciprocal takes steps and circles below 2^48; sweep takes any",
                ));
            }
            if seconds <= most_seconds || shape.top - above == 1 {
                self.carry(method, methods, &shape, targets);
                return Ok(seconds);
            }
            shape.top = above + (shape.top - above) / 2;
        }
    }

    fn carry(&mut self, method: TileMethod, methods: Mixture, shape: &Shape, targets: &[Target]) {
        let (level, last) = (methods.level, shape.top);
        let rows = (self.row, last);
        self.row = last;
        let Self { tile, positions, collector, .. } = self;
        if method == TileMethod::Reciprocal {
            let steps: Vec<_> = tile.steps.iter().filter_map(LaneRun::words).flatten().collect();
            return reciprocal(level, &steps, positions, rows, targets, collector);
        }
        if let TileMethod::Sweep | TileMethod::Leap = method {
            let leaps =
                (method == TileMethod::Leap).then(|| leaping::plan(level, shape, rows.0)).flatten();
            let mut first_lane = 0;
            for run in &tile.steps {
                let known = collector.hits.len();
                let lanes = &mut positions[first_lane..][..run.len];
                match leaps {
                    Some((reach, _)) => {
                        leaping::leap(level, run, lanes, rows.0..last, (targets, reach), collector)
                    }
                    None => sweep(level, run, lanes, rows, targets, collector),
                }
                collector.hits[known..].iter_mut().for_each(|hit| hit.lane += first_lane as u32);
                first_lane += run.len;
            }
            return;
        }
        for (lane, (p, x)) in tile.each_step().zip(positions).enumerate() {
            let descend = |x, above, last| match (method, p.to_u64()) {
                (TileMethod::Jump, Some(p)) => jump_rows(x, above, last, p),
                (_, Some(p)) => recurrence(x, above, last, |row| p % row),
                (_, None) => recurrence(x, above, last, |row| residue(&p, row)),
            };
            let mut row = rows.0;
            for &target in targets {
                (*x, row) = (descend(*x, row, target.row), target.row);
                collector.scan(target, lane, [*x].into_iter());
            }
            *x = descend(*x, row, last);
        }
    }

    /// Answers the targets of one row from the circle itself, under its own start.
    fn count_out(
        &mut self,
        method: TileMethod,
        seating: &Seating,
        targets: &[Target],
    ) -> Result<()> {
        let row = targets[0].row;
        let n = seating.circle(row);
        for (lane, p) in self.tile.each_step().enumerate() {
            if self.lane_tops.get(lane).is_some_and(|&top| top < row) {
                break;
            }
            let rule = Rule::big_step(p)?.with_start(seating.start(n))?;
            let mut survivor = None;
            for &target in targets {
                if self.collector.open.among(target.cases()).next().is_none() {
                    continue;
                }
                if method == TileMethod::Naive {
                    if survivor.is_none() {
                        let mut seats = Simulation::new(n, &rule)?;
                        let last =
                            seats.try_fold(0, |_, seat| interrupt::check().map(|()| seat))?;
                        survivor = seating.position(n, last);
                    }
                } else {
                    for case in self.collector.open.among(target.cases()) {
                        interrupt::check()?;
                        let position = target.position_of(case);
                        let seat = seating.circle_and_seat(row, position).1;
                        if turn_of_seat(n, seat, &rule)? == n {
                            survivor = Some(position);
                            break;
                        }
                    }
                }
                self.collector.scan(target, lane, survivor.into_iter());
            }
        }
        Ok(())
    }
}

fn recurrence(position: u64, above: u64, last: u64, residue: impl Fn(u64) -> u64) -> u64 {
    (above..last).fold(position, |x, smaller| {
        let row = smaller + 1;
        let (step, room) = (residue(row), row - x);
        if step >= room { step - room } else { x + step }
    })
}

/// A second descent, of only those lanes and cases of a tile that had hits.
pub struct Confirmation {
    pub descent: Descent,
    /// The lane of the first tile that each lane here repeats.
    lanes: Vec<u32>,
    hits: Vec<Hit>,
}

impl Confirmation {
    pub fn new(finished: Descent) -> Self {
        let Descent { tile, collector: Collector { hits, .. }, .. } = finished;
        let mut open = CaseSet::empty_like(&tile.wanted.open);
        // Cases are in order of row, so a lane's last case has its last row.
        let mut last_hits: Vec<Option<Hit>> = vec![None; tile.lanes()];
        for &hit in &hits {
            open.insert(hit.case);
            let last = &mut last_hits[hit.lane as usize];
            *last = (*last).max(Some(hit));
        }
        let mut last_hits: Vec<Hit> = last_hits.into_iter().flatten().collect();
        last_hits.sort_unstable_by(|a, b| b.cmp(a));

        let starts: Vec<usize> = (tile.steps.iter())
            .scan(0, |next, run| Some(std::mem::replace(next, *next + run.len)))
            .collect();
        let step_of = |hit: &Hit| {
            let run = starts.partition_point(|&start| start <= hit.lane as usize) - 1;
            let first = tile.steps[run].nth(hit.lane as usize - starts[run]);
            LaneRun { first, stride: 1u8.into(), len: 1 }
        };
        let wanted = Wanted { first_only: false, ..tile.wanted.narrowed(&open) };
        let steps = last_hits.iter().map(step_of).collect();
        let mut descent = Descent::new(Tile { steps, wanted: Arc::new(wanted) });
        descent.lane_tops = last_hits.iter().map(|hit| tile.wanted.row_of(hit)).collect();
        if let Some(&top) = descent.lane_tops.first() {
            let wanted = Arc::make_mut(&mut descent.tile.wanted);
            wanted.targets.retain(|target| target.row <= top);
        }
        Self { descent, lanes: last_hits.iter().map(|hit| hit.lane).collect(), hits }
    }

    /// The hits of the first descent, or one of them that the second did not find.
    pub fn into_hits(self) -> std::result::Result<Vec<Hit>, Hit> {
        let mut again = self.descent.into_hits();
        again.iter_mut().for_each(|hit| hit.lane = self.lanes[hit.lane as usize]);
        again.sort_unstable();
        let mut hits = self.hits;
        hits.sort_unstable();
        let mut again = again.into_iter();
        match hits.iter().find(|&&hit| !again.any(|found| found == hit)) {
            Some(&hit) => Err(hit),
            None => Ok(hits),
        }
    }
}
