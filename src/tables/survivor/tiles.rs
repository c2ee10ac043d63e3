//! Cells whose `n` and `p` are words. Each step climbs once through all the `n` that need it.

use std::ops::Range;
use std::sync::Arc;

use super::band::{Piece, Work};
use super::front::{Facts, Front};
use super::job::Job;
use super::runs;
use super::strip::{self, Strip, reduced};
use crate::Result;
use crate::kernel::survivor::MOST_LANES;
use crate::range::{BigRun, Run};
use crate::survivor::{add_mod, reach};
use crate::table::{Column, Rows, Value};
use crate::tables::grid::{Cell, Cursor};

/// A row of lanes has a fixed cost of about 150 lanes.
pub(super) const NARROWEST_LANES: u64 = 256;

/// Rows that differ from each other are planned one by one, at about a microsecond each.
const MOST_RUNS_A_THREAD: usize = 2048;

const BATCH: usize = 2048;

/// Storing one answer.
const CELL_SECONDS: f64 = 1.5e-9;

/// Evenly spaced steps, and the cells that are wanted of them.
pub(super) struct Tile {
    steps: Run,
    /// Together they hold the steps, in circles no larger than the first that is wanted.
    starts: Vec<Arc<Strip>>,
    /// Sizes and steps, by ascending size.
    wanted: Vec<(Run, Run)>,
    cells: usize,
    positions: Vec<u64>,
    end: Option<Arc<Strip>>,
}

impl Tile {
    pub fn steps(&self) -> Run {
        self.steps
    }

    pub fn first_size(&self) -> u64 {
        self.wanted[0].0.first
    }

    /// The time to reach the first size that is wanted.
    pub fn approach_seconds(&self, job: &Job) -> f64 {
        let cost = |start: &Strip| {
            strip::seconds(start.steps(), start.size, self.first_size(), job.method)
        };
        self.starts.iter().map(|start| cost(start)).sum()
    }

    /// The time from there to the last, which is not sliced.
    pub fn sweep_seconds(&self, job: &Job) -> f64 {
        let last = self.wanted[self.wanted.len() - 1].0.last();
        strip::seconds(self.steps, self.first_size(), last, job.method)
            + CELL_SECONDS * self.cells as f64
    }

    /// Works for about `seconds`, less what it used. True once every cell has its answer.
    pub fn advance(&mut self, job: &Job, seconds: &mut f64) -> bool {
        let n = self.first_size();
        for start in &mut self.starts {
            while start.size < n {
                if *seconds <= 0.0 {
                    return false;
                }
                let cost = |to| strip::seconds(start.steps(), start.size, to, job.method);
                let to = reach(start.size, n, seconds, cost);
                Arc::make_mut(start).climb(to, job.method, job.level);
            }
        }
        let positions = self.starts.iter().flat_map(|start| &start.positions).copied().collect();
        let mut strip =
            Strip { first: self.steps.first, stride: self.steps.stride, size: n, positions };
        self.positions.reserve_exact(self.cells);
        for &(sizes, steps) in &self.wanted {
            strip.sweep(sizes, steps, job.method, job.level, &mut self.positions);
        }
        self.end = Some(Arc::new(strip));
        *seconds -= self.sweep_seconds(job);
        true
    }

    pub fn starts(&self) -> Facts {
        Facts { strips: self.starts.clone(), ..Facts::default() }
    }

    pub fn end(&self) -> Facts {
        Facts { strips: self.end.iter().cloned().collect(), ..Facts::default() }
    }
}

/// Where the answers of consecutive cells are, among tiles.
pub(super) struct Blocks(Vec<Block>);

/// Rows that all have the same steps.
struct Block {
    cells_before: u64,
    sizes: Run,
    width: u64,
    parts: Vec<Part>,
}

/// Some steps of a block. Their answers lie in one tile, row after row.
struct Part {
    steps: Run,
    tile: usize,
    offset: usize,
}

/// Takes up to `most` cells, unless the next is not one of words.
pub(super) fn take(
    job: &Job,
    front: &Front,
    at: &mut Cursor,
    most: u64,
) -> Result<Option<(Blocks, Vec<Tile>)>> {
    let row = job.row.as_deref().filter(|row| width(row) <= most);
    let sizes = row.map(|row| take_rows(job, at, most / width(row))).unwrap_or_default();
    if let Some(row) = row.filter(|_| !sizes.is_empty()) {
        return Ok(Some(lay_out(job, front, row, sizes.iter().map(|&sizes| (sizes, row)))));
    }
    let cells = take_runs(job, at, most, row.is_some())?;
    let columns = runs::union(cells.iter().map(|&(_, steps)| steps));
    let blocks = cells.iter().map(|(n, steps)| (runs::single(*n), std::slice::from_ref(steps)));
    Ok((!cells.is_empty()).then(|| lay_out(job, front, &columns, blocks)))
}

fn width(row: &[Run]) -> u64 {
    row.iter().map(|steps| steps.len).sum()
}

fn take_rows(job: &Job, at: &mut Cursor, mut most: u64) -> Vec<Run> {
    let mut taken = Vec::new();
    while most > 0 && taken.len() < MOST_RUNS_A_THREAD * job.threads {
        let ahead = job.grid.next_rows(&mut at.clone(), most);
        let Some(sizes) = ahead.as_ref().and_then(runs::in_words) else { break };
        job.grid.next_rows(at, sizes.len);
        most -= sizes.len;
        taken.push(sizes);
    }
    taken
}

fn take_runs(
    job: &Job,
    at: &mut Cursor,
    mut most: u64,
    ends_with_row: bool,
) -> Result<Vec<(u64, Run)>> {
    let mut taken: Vec<(u64, Run)> = Vec::new();
    while most > 0 && taken.len() < MOST_RUNS_A_THREAD * job.threads {
        let mut after = at.clone();
        let run = match job.grid.next_run(&mut after, most) {
            Ok(Some(run)) => run,
            Err(error) if taken.is_empty() => return Err(error),
            _ => break,
        };
        let Ok(n) = u64::try_from(&run.n) else { break };
        let first = job.one_step(&run.n, &run.steps.first);
        let steps = first.and_then(|first| runs::in_words(&BigRun { first, ..run.steps.clone() }));
        let is_past_row = ends_with_row && taken.last().is_some_and(|&(last, _)| last != n);
        let Some(steps) = steps.filter(|_| !is_past_row) else { break };
        if steps.len == run.steps.len {
            *at = after;
        } else {
            job.grid.next_run(at, steps.len)?;
        }
        most -= steps.len;
        taken.push((n, steps));
    }
    Ok(taken)
}

/// Cuts `columns`, which hold the steps of every block, into tiles.
fn lay_out<'a>(
    job: &Job,
    front: &Front,
    columns: &[Run],
    blocks: impl Iterator<Item = (Run, &'a [Run])> + Clone,
) -> (Blocks, Vec<Tile>) {
    let first_size = blocks.clone().next().map_or(1, |(sizes, _)| sizes.first);
    let mut tiles = cut(job, columns, first_size);
    let (mut laid, mut cells_before) = (Vec::new(), 0);
    for (sizes, row) in blocks {
        let mut parts = Vec::new();
        for &run in row {
            let mut rest = Some(run);
            while let Some(wanted) = rest {
                let index = tiles.partition_point(|tile| tile.steps.first <= wanted.first) - 1;
                let tile = &mut tiles[index];
                let steps = runs::start_within(wanted, tile.steps).expect("a tile has each step");
                parts.push(Part { steps, tile: index, offset: tile.cells });
                tile.wanted.push((sizes, steps));
                tile.cells += (sizes.len * steps.len) as usize;
                rest = runs::skip(wanted, steps.len);
            }
        }
        laid.push(Block { cells_before, sizes, width: width(row), parts });
        cells_before += sizes.len * width(row);
    }
    for tile in &mut tiles {
        tile.starts = front.strips(tile.steps, tile.first_size());
    }
    (Blocks(laid), tiles)
}

fn cut(job: &Job, columns: &[Run], first_size: u64) -> Vec<Tile> {
    let share = width(columns).div_ceil(job.threads as u64);
    let mut tiles = Vec::new();
    for &run in columns {
        let in_lanes = first_size <= strip::lanes_until(run, job.method);
        let widest = if in_lanes { share.max(NARROWEST_LANES) } else { share.div_ceil(2) };
        let len = run.len.div_ceil(run.len.div_ceil(widest.min(MOST_LANES as u64)));
        let mut rest = Some(run);
        while let Some(run) = rest {
            let steps = Run { len: len.min(run.len), ..run };
            let (starts, wanted, positions) = Default::default();
            tiles.push(Tile { steps, starts, wanted, cells: 0, positions, end: None });
            rest = runs::skip(run, len);
        }
    }
    tiles
}

impl Blocks {
    pub fn len(&self) -> u64 {
        self.0.last().map_or(0, |block| block.cells_before + block.sizes.len * block.width)
    }

    fn index_of(&self, cell: u64) -> usize {
        self.0.partition_point(|block| block.cells_before <= cell) - 1
    }

    pub fn cell(&self, job: &Job, index: u64) -> Cell {
        let block = &self.0[self.index_of(index)];
        let (row, column) = block.split(index);
        let mut steps = block.parts.iter().flat_map(|part| runs::members(part.steps));
        let p = steps.nth(column as usize).filter(|_| job.grid.counting().has_p());
        Cell { n: (block.sizes.first + row * block.sizes.stride).into(), p: p.unwrap_or(1).into() }
    }

    pub fn write(&self, job: &Job, pieces: &[Piece], cells: Range<u64>, rows: &mut Rows) {
        let positions = |part: &Part| match &pieces[part.tile].work {
            Work::Tile(tile) => &tile.positions[part.offset..],
            Work::Chain(_) => unreachable!("blocks are made of tiles"),
        };
        let mut batch =
            Batch { job, rows, sizes: Vec::new(), steps: Vec::new(), seats: Vec::new() };
        let mut next = cells.start;
        for block in &self.0[self.index_of(next)..] {
            let (mut row, mut column) = block.split(next);
            while next < cells.end && row < block.sizes.len {
                let n = block.sizes.first + row * block.sizes.stride;
                if block.width == 1 {
                    let len = (block.sizes.len - row).min(cells.end - next).min(BATCH as u64);
                    let part = &block.parts[0];
                    let sizes = Run { first: n, stride: block.sizes.stride, len };
                    batch.add_column(sizes, part.steps.first, &positions(part)[row as usize..]);
                    (row, next) = (row + len, next + len);
                    continue;
                }
                for part in &block.parts {
                    if let Some(steps) = runs::skip(part.steps, column) {
                        let steps = Run { len: steps.len.min(cells.end - next), ..steps };
                        let at = (row * part.steps.len + column) as usize;
                        batch.add_row(n, steps, &positions(part)[at..]);
                        next += steps.len;
                    }
                    column = column.saturating_sub(part.steps.len);
                    if next == cells.end {
                        break;
                    }
                }
                // A row of its own has its `n` formatted once.
                if block.width >= 64 {
                    batch.flush();
                }
                row += 1;
            }
            if next == cells.end {
                break;
            }
        }
        batch.flush();
    }
}

impl Block {
    /// The row and column of a cell of the band.
    fn split(&self, cell: u64) -> (u64, u64) {
        ((cell - self.cells_before) / self.width, (cell - self.cells_before) % self.width)
    }
}

/// Rows on their way to be formatted.
struct Batch<'a> {
    job: &'a Job,
    rows: &'a mut Rows,
    sizes: Vec<u64>,
    steps: Vec<u64>,
    /// Positions, until the batch is flushed.
    seats: Vec<u64>,
}

impl Batch<'_> {
    fn add_row(&mut self, n: u64, steps: Run, positions: &[u64]) {
        self.sizes.resize(self.sizes.len() + steps.len as usize, n);
        self.steps.extend(runs::members(steps));
        self.add(&positions[..steps.len as usize]);
    }

    fn add_column(&mut self, sizes: Run, p: u64, positions: &[u64]) {
        self.sizes.extend(runs::members(sizes));
        self.steps.resize(self.sizes.len(), p);
        self.add(&positions[..sizes.len as usize]);
    }

    fn add(&mut self, positions: &[u64]) {
        self.seats.extend(positions.iter().map(|position| position + 1));
        if self.seats.len() >= BATCH {
            self.flush();
        }
    }

    fn flush(&mut self) {
        let (Some(&n), Some(&p)) = (self.sizes.first(), self.steps.first()) else { return };
        self.rotate();
        let (same_n, same_p) = (Value::Word(n), Value::Word(p));
        let is_one_row = self.sizes.last() == Some(&n);
        let is_one_column = self.steps.iter().all(|&step| step == p);
        let sizes = if is_one_row { Column::Same(&same_n) } else { Column::Words(&self.sizes) };
        let steps = if is_one_column { Column::Same(&same_p) } else { Column::Words(&self.steps) };
        self.job.write(self.rows, self.seats.len(), [sizes, steps, Column::Words(&self.seats)]);
        self.sizes.clear();
        self.steps.clear();
        self.seats.clear();
    }

    /// As `survivor::rotation`, in words.
    fn rotate(&mut self) {
        let start = u64::try_from(self.job.rule.start().seat()).expect("it is at most n") - 1;
        let first_count = crate::survivor::first_count(&self.job.rule);
        if start == 0 && first_count.is_none() {
            return;
        }
        for ((seat, &n), &p) in self.seats.iter_mut().zip(&self.sizes).zip(&self.steps) {
            let mut position = add_mod(*seat - 1, start, n);
            if let Some(count) = first_count {
                position = add_mod(add_mod(position, reduced(count, n), n), n - reduced(p, n), n);
            }
            *seat = position + 1;
        }
    }
}
