//! A band of cells in words: which cells it takes, and where among its tiles their answers lie.

use std::ops::Range;

use super::batch::{BATCH, Batch, Labels};
use super::computing::SLICE_SECONDS;
use super::job::Plan;
use super::known::KnownPlaces;
use super::piece::{BandWork, NARROWEST_LANES, Piece};
use super::tile::SurvivorTile;
use crate::Result;
use crate::engine::Rows;
use crate::engine::range::{BigRun, Run};
use crate::math::runs::{self, width};
use crate::math::survivor::kernel::MOST_LANES;
use crate::math::survivor::strip;
use crate::tables::grid::{Cell, Cursor};

/// Rows of fewer steps are put together a column at a time, and may be computed so too.
const NARROW_ROW: u64 = 16;

/// So many cells in a row, or in a column, repay a call of their own.
const LONG_LINE: u64 = 64;

/// So few steps gain nothing from sharing a division in each row.
const FEW_STEPS: u64 = 8;

/// Steps that leap together share the planning. They are parted if half take this share of the time.
const WORTH_PARTING: f64 = 0.9;

/// Rows that differ from each other are planned one by one, at about a microsecond each.
const MOST_RUNS_A_THREAD: usize = 2048;

/// Where the answers of consecutive cells are, among tiles.
pub(super) struct Blocks(Vec<Rectangle>);

/// Rows that all have the same steps.
struct Rectangle {
    cells_before: u64,
    sizes: Run,
    width: u64,
    parts: Vec<RectanglePart>,
    labels: Option<Labels>,
}

/// Some steps of a block. Their answers lie in one tile, row after row.
struct RectanglePart {
    steps: Run,
    tile: usize,
    offset: usize,
}

/// Takes up to `most` cells, unless the next is not one of words.
pub(super) fn take(
    job: &Plan,
    known: &KnownPlaces,
    at: &mut Cursor,
    most: u64,
) -> Result<Option<(Blocks, Vec<SurvivorTile>)>> {
    let row = job.row.as_deref().filter(|row| width(row) <= most);
    let sizes = row.map(|row| take_rows(job, at, most / width(row))).unwrap_or_default();
    if let Some(row) = row.filter(|_| !sizes.is_empty()) {
        return Ok(Some(lay_out(job, known, row, sizes.iter().map(|&sizes| (sizes, row, None)))));
    }
    let cells = take_runs(job, at, most, row.is_some())?;
    let columns = runs::union(cells.iter().map(|&(_, steps, _)| steps));
    let blocks = cells
        .iter()
        .map(|(n, steps, labels)| (runs::single(*n), std::slice::from_ref(steps), *labels));
    Ok((!cells.is_empty()).then(|| lay_out(job, known, &columns, blocks)))
}

fn take_rows(job: &Plan, at: &mut Cursor, mut most: u64) -> Vec<Run> {
    let mut taken = Vec::new();
    while most > 0 && taken.len() < MOST_RUNS_A_THREAD * job.threads {
        let ahead = job.grid.next_rows(&mut at.clone(), most);
        let Some(sizes) = ahead.as_ref().and_then(BigRun::in_words) else { break };
        job.grid.next_rows(at, sizes.len);
        most -= sizes.len;
        taken.push(sizes);
    }
    taken
}

fn take_runs(
    job: &Plan,
    at: &mut Cursor,
    mut most: u64,
    ends_with_row: bool,
) -> Result<Vec<(u64, Run, Option<Labels>)>> {
    let mut taken: Vec<(u64, Run, Option<Labels>)> = Vec::new();
    while most > 0 && taken.len() < MOST_RUNS_A_THREAD * job.threads {
        let mut after = at.clone();
        let run = match job.grid.next_run(&mut after, most) {
            Ok(Some(run)) => run,
            Err(error) if taken.is_empty() => return Err(error),
            _ => break,
        };
        let Ok(n) = u64::try_from(&run.n) else { break };
        let steps = job.ways.plain_steps(&run).and_then(|steps| steps.in_words());
        let is_past_row = ends_with_row && taken.last().is_some_and(|&(last, ..)| last != n);
        let Some((steps, given)) = steps.zip(run.steps.in_words()).filter(|_| !is_past_row) else {
            break;
        };
        let steps = Run { len: steps.len.min(given.len), ..steps };
        let is_relabelled = job.grid.counting().has_p() && !job.ways.is_step_p();
        if steps.len == run.steps.len {
            *at = after;
        } else {
            job.grid.next_run(at, steps.len)?;
        }
        most -= steps.len;
        taken.push((n, steps, is_relabelled.then_some(Labels { steps, given })));
    }
    Ok(taken)
}

/// Cuts `columns`, which hold the steps of every block, into tiles.
fn lay_out<'a>(
    job: &Plan,
    known: &KnownPlaces,
    columns: &[Run],
    blocks: impl Iterator<Item = (Run, &'a [Run], Option<Labels>)> + Clone,
) -> (Blocks, Vec<SurvivorTile>) {
    let first_sizes = blocks.clone().next().map_or(runs::single(1), |(sizes, ..)| sizes);
    let mut tiles = cut(job, columns, first_sizes);
    let (mut laid, mut cells_before) = (Vec::new(), 0);
    for (sizes, row, labels) in blocks {
        let mut parts = Vec::new();
        for &run in row {
            let mut rest = Some(run);
            while let Some(wanted) = rest {
                let index = tiles.partition_point(|tile| tile.steps().first <= wanted.first) - 1;
                let tile = &mut tiles[index];
                let steps = runs::start_within(wanted, tile.steps()).expect("a tile has each step");
                parts.push(RectanglePart { steps, tile: index, offset: tile.want(sizes, steps) });
                rest = runs::skip(wanted, steps.len);
            }
        }
        laid.push(Rectangle { cells_before, sizes, width: width(row), parts, labels });
        cells_before += sizes.len * width(row);
    }
    for tile in &mut tiles {
        tile.start_from(known);
    }
    (Blocks(laid), tiles)
}

/// Tiles for `columns`, narrow enough that each thread has some.
fn cut(job: &Plan, columns: &[Run], sizes: Run) -> Vec<SurvivorTile> {
    let share = width(columns).div_ceil(job.threads as u64);
    let is_tall = sizes.stride == 1 && sizes.len >= LONG_LINE && width(columns) < NARROW_ROW;
    let mut tiles = Vec::new();
    for &run in columns {
        let widest = match strip::climbs_in_lanes(run, sizes.first, job.method) {
            true if is_worth_parting(job, run, share, sizes.first) => share,
            true => share.max(NARROWEST_LANES),
            // A step by itself keeps its position in a register.
            false if is_tall && (run.len <= FEW_STEPS || run.last() <= sizes.first) => 1,
            false => share.div_ceil(2),
        };
        let len = run.len.div_ceil(run.len.div_ceil(widest.min(MOST_LANES as u64)));
        let mut rest = Some(run);
        while let Some(run) = rest {
            tiles.push(SurvivorTile::new(Run { len: len.min(run.len), ..run }, job.method));
            rest = runs::skip(run, len);
        }
    }
    tiles
}

/// Whether `len` of the `steps` reach a circle of `size` well before all would, on a long climb.
fn is_worth_parting(job: &Plan, steps: Run, len: u64, size: u64) -> bool {
    let seconds = |len| strip::seconds(Run { len, ..steps }, 1, size, job.method);
    len < steps.len.min(NARROWEST_LANES)
        && seconds(steps.len) > SLICE_SECONDS
        && seconds(len) < WORTH_PARTING * seconds(steps.len)
}

impl Blocks {
    pub fn len(&self) -> u64 {
        self.0.last().map_or(0, |block| block.cells_before + block.sizes.len * block.width)
    }

    fn index_of(&self, cell: u64) -> usize {
        self.0.partition_point(|block| block.cells_before <= cell) - 1
    }

    pub fn cell(&self, job: &Plan, index: u64) -> Cell {
        let block = &self.0[self.index_of(index)];
        let (row, column) = block.split(index);
        let mut steps = block.parts.iter().flat_map(|part| runs::members(part.steps));
        let p = steps.nth(column as usize).filter(|_| job.grid.counting().has_p());
        let p = p.map(|step| block.labels.map_or(step, |labels| labels.of(step)));
        Cell { n: (block.sizes.first + row * block.sizes.stride).into(), p: p.unwrap_or(1).into() }
    }

    pub fn write(&self, job: &Plan, pieces: &[Piece], cells: Range<u64>, rows: &mut Rows) {
        let positions = |part: &RectanglePart| match &pieces[part.tile].work {
            BandWork::Tile(tile) => &tile.positions()[part.offset..],
            _ => unreachable!("blocks are made of tiles"),
        };
        let mut batch = Batch::new(job, rows);
        let mut next = cells.start;
        for block in &self.0[self.index_of(next)..] {
            let (mut row, mut column) = block.split(next);
            batch.labels = block.labels;
            while next < cells.end && row < block.sizes.len {
                let n = block.sizes.first + row * block.sizes.stride;
                let len =
                    (block.sizes.len - row).min((cells.end - next).min(BATCH as u64) / block.width);
                if block.width < NARROW_ROW && column == 0 && len > 1 {
                    let from_row = |part: &RectanglePart| {
                        (part.steps, &positions(part)[(row * part.steps.len) as usize..])
                    };
                    let sizes = Run { first: n, stride: block.sizes.stride, len };
                    batch.add_rows(sizes, block.width as usize, block.parts.iter().map(from_row));
                    (row, next) = (row + len, next + len * block.width);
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
                if block.width >= LONG_LINE {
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

impl Rectangle {
    /// The row and column of a cell of the band.
    fn split(&self, cell: u64) -> (u64, u64) {
        ((cell - self.cells_before) / self.width, (cell - self.cells_before) % self.width)
    }
}
