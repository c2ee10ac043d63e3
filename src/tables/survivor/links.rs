//! A band of cells of any size, under any counts: which chain has the answer of each.

use std::collections::BTreeMap;
use std::ops::Range;

use super::band::{Piece, Work};
use super::job::Job;
use crate::Result;
use crate::engine::{Column, Rows, Value};
use crate::math::survivor::Chain;
use crate::math::survivor::known::KnownPlaces;
use crate::tables::grid::{Cell, Cursor};

/// The bits of `n` and `p` in the cells of one thread's share of a band, with 256 more for each.
const BITS_A_THREAD: u64 = 1 << 19;

/// Consecutive cells, each with its chain and its place in that.
pub(super) struct Links(Vec<(Cell, usize, usize)>);

/// Takes up to `most` cells, and at least one if any is left.
pub(super) fn take(
    job: &Job,
    known: &KnownPlaces,
    at: &mut Cursor,
    most: u64,
) -> Result<(Links, Vec<Chain>)> {
    let (mut links, mut chains, mut by_key) = (Vec::new(), Vec::<Chain>::new(), BTreeMap::new());
    let mut bits = 0;
    while (links.len() as u64) < most
        && (bits < BITS_A_THREAD * job.threads as u64 || links.len() < job.threads)
    {
        let cell = match job.grid.next_cell(at) {
            Ok(Some(cell)) => cell,
            Err(error) if links.is_empty() => return Err(error),
            _ => break,
        };
        bits += 256 + cell.n.bits() + cell.p.bits();
        let step = job.step(&cell);
        let key = if job.is_naive { links.len().into() } else { step.key() };
        let index = *by_key.entry(key).or_insert(chains.len());
        if index == chains.len() {
            let known = (!job.is_naive).then_some(known);
            chains.push(Chain::new(&cell.n, job.grid.rule(&cell)?, step, job.method, known));
        }
        let place = chains[index].want(cell.n.clone());
        links.push((cell, index, place));
    }
    Ok((Links(links), chains))
}

impl Links {
    pub fn len(&self) -> u64 {
        self.0.len() as u64
    }

    pub fn cell(&self, index: u64) -> Cell {
        self.0[index as usize].0.clone()
    }

    pub fn write(&self, job: &Job, pieces: &[Piece], cells: Range<u64>, rows: &mut Rows) {
        let mut columns: [Vec<Value>; 3] = Default::default();
        for (cell, chain, place) in &self.0[cells.start as usize..cells.end as usize] {
            let Work::Chain(chain) = &pieces[*chain].work else {
                unreachable!("links are made of chains")
            };
            for (column, number) in
                columns.iter_mut().zip([&cell.n, &cell.p, &chain.seats()[*place]])
            {
                column.push(number.clone().into());
            }
        }
        // A long number is slow to format, so one that every row has is formatted once.
        let columns =
            columns.each_ref().map(|values| match values.iter().all(|value| *value == values[0]) {
                true => Column::Same(&values[0]),
                false => Column::Values(values),
            });
        job.grid.counting().write(rows, (cells.end - cells.start) as usize, columns);
    }
}
