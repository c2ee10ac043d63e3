//! A band of rows in words under counts that repeat, whose seats are listed lap by lap in each
//! class of sizes.

use std::collections::BTreeMap;
use std::ops::Range;

use num_integer::Integer;

use super::batch::BATCH;
use super::class_climb::ClassClimb;
use super::job::Plan;
use super::known::KnownPlaces;
use super::piece::{BandWork, Piece};
use crate::Result;
use crate::engine::range::Run;
use crate::engine::{Column, Rows};
use crate::math::survivor::low_word;
use crate::tables::grid::{Cell, Cursor};

/// Fewer evenly spaced sizes than this do not repay a band of their own.
const FEWEST_SIZES: u64 = 64;

/// Whole rows, and where the answers of each step lie.
pub(super) struct Classes {
    sizes: Run,
    /// Each step, with the climb and the place in it of each class. The rows take them in turn.
    columns: Vec<(u64, Vec<(usize, usize)>)>,
}

/// Takes up to `most` cells, if whole rows of words are next.
pub(super) fn take(
    job: &Plan,
    known: &KnownPlaces,
    at: &mut Cursor,
    most: u64,
) -> Result<Option<(Classes, Vec<ClassClimb>)>> {
    let Some(periods) = &job.ways.periods else { return Ok(None) };
    let rows = most / periods.len() as u64;
    let sizes = job.grid.next_rows(&mut at.clone(), rows).and_then(|sizes| sizes.in_words());
    let Some(sizes) = sizes.filter(|sizes| sizes.len >= rows.min(FEWEST_SIZES)) else {
        return Ok(None);
    };
    let (mut climbs, mut by_key, mut columns) = (Vec::new(), BTreeMap::new(), Vec::new());
    for &(p, period) in periods {
        let (count, mut places) = (period / period.gcd(&sizes.stride), Vec::new());
        for row in 0..count.min(sizes.len) {
            let (first, len) =
                (sizes.first + row * sizes.stride, (sizes.len - row).div_ceil(count));
            let stride = if len > 1 { count * sizes.stride } else { period };
            let cell = Cell { n: first.into(), p: p.into() };
            let (class, key) = job.ways.class(&cell, period)?;
            let index = *by_key.entry(key).or_insert_with_key(|key| {
                let state = known.chain(key, &cell.n);
                climbs.push(ClassClimb::new(key.clone(), state, &class, job.method));
                climbs.len() - 1
            });
            places.push((index, climbs[index].want(class, Run { first, stride, len })));
        }
        columns.push((p, places));
    }
    job.grid.next_rows(at, sizes.len);
    Ok(Some((Classes { sizes, columns }, climbs)))
}

/// How many cells are left of a row that is begun, where whole rows could be taken after it.
pub(super) fn rest_of_row(job: &Plan, at: &Cursor) -> Option<u64> {
    let (periods, p) = (job.ways.periods.as_ref()?, low_word(&job.grid.peek(at)?.p));
    let done = periods.partition_point(|&(step, _)| step < p);
    (done > 0).then_some((periods.len() - done) as u64)
}

impl Classes {
    fn width(&self) -> u64 {
        self.columns.len() as u64
    }

    pub fn len(&self) -> u64 {
        self.sizes.len * self.width()
    }

    pub fn cell(&self, index: u64) -> Cell {
        let (row, column) = index.div_rem(&self.width());
        let n = self.sizes.first + row * self.sizes.stride;
        Cell { n: n.into(), p: self.columns[column as usize].0.into() }
    }

    /// In batches, since the allocator would ask the system anew for each longer column.
    pub fn write(&self, job: &Plan, pieces: &[Piece], cells: Range<u64>, rows: &mut Rows) {
        for first in cells.clone().step_by(BATCH) {
            self.write_batch(job, pieces, first..cells.end.min(first + BATCH as u64), rows);
        }
    }

    fn write_batch(&self, job: &Plan, pieces: &[Piece], cells: Range<u64>, rows: &mut Rows) {
        let (width, counting) = (self.columns.len(), job.grid.counting());
        let (first, end) = (cells.start as usize / width, (cells.end as usize).div_ceil(width));
        let [mut sizes, mut steps, mut seats] = [(); 3].map(|()| vec![0; (end - first) * width]);
        for (column, (p, places)) in self.columns.iter().enumerate() {
            let size = |row: usize| self.sizes.first + row as u64 * self.sizes.stride;
            for (slot, row) in sizes[column..].iter_mut().step_by(width).zip(first..end) {
                *slot = size(row);
            }
            steps[column..].iter_mut().step_by(width).for_each(|slot| *slot = *p);
            for row in (first..end).take(places.len()) {
                let (climb, place) = places[row % places.len()];
                let BandWork::Classes(climb) = &pieces[climb].work else {
                    unreachable!("the band is made of classes")
                };
                let slots = seats[(row - first) * width + column..].iter_mut();
                let found = &climb.seats()[place + row / places.len()..];
                slots.step_by(width * places.len()).zip(found).for_each(|(slot, it)| *slot = *it);
            }
        }
        counting.start.turn_words(&mut seats, &sizes);
        let part = cells.start as usize % width..cells.end as usize - first * width;
        let columns = [&sizes, &steps, &seats].map(|all| Column::Words(&all[part.clone()]));
        counting.write(rows, part.len(), columns);
    }
}
