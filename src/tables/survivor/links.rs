//! A band of cells of any size, under any counts: which chain has the answer of each.

use std::collections::BTreeMap;
use std::ops::Range;

use num_bigint::BigUint;

use super::chain::{Chain, Way};
use super::job::Plan;
use super::known::KnownPlaces;
use super::piece::{BandWork, Piece};
use super::ways::Route;
use crate::Result;
use crate::engine::{Column, Rows, Value};
use crate::tables::grid::{Cell, Cursor};

/// The bits of `n` and `p` in the cells of one thread's share of a band, with 256 more for each.
const BITS_A_THREAD: u64 = 1 << 19;

/// Consecutive cells, each with its chain and its place in that.
pub(super) struct Links(Vec<(Cell, usize, usize)>);

/// Takes up to `most` cells, and at least one if any is left.
pub(super) fn take(
    job: &Plan,
    known: &KnownPlaces,
    at: &mut Cursor,
    most: u64,
) -> Result<(Links, Vec<Chain>)> {
    let (mut links, mut chains, mut by_group) = (Vec::new(), Vec::new(), BTreeMap::new());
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
        match link(job, known, &cell, &mut chains, &mut by_group) {
            Ok((chain, place)) => links.push((cell, chain, place)),
            Err(error) if links.is_empty() => return Err(error),
            Err(_) => {
                at.move_to(cell);
                break;
            }
        }
    }
    Ok((Links(links), chains))
}

/// Adds `cell` to the last chain of its group, or to a new one. Gives the chain and its place there.
fn link(
    job: &Plan,
    known: &KnownPlaces,
    cell: &Cell,
    chains: &mut Vec<Chain>,
    by_group: &mut BTreeMap<BigUint, usize>,
) -> Result<(usize, usize)> {
    let Route { way, group, key, .. } = job.ways.route(cell)?;
    let is_simulated = matches!(way, Way::Simulate(_));
    if let Some(&index) = by_group.get(&group)
        && !is_simulated
        && chains[index].takes(&cell.n)
    {
        let place = chains[index].want(&cell.n, (known, key))?;
        return Ok((index, place));
    }
    let mut rule = job.grid.rule(cell)?;
    if !is_simulated {
        rule = rule.with_start(job.grid.counting().start.shared())?;
        by_group.insert(group, chains.len());
    }
    chains.push(Chain::new(&cell.n, rule, way, job.method, (known, key))?);
    Ok((chains.len() - 1, 0))
}

impl Links {
    pub fn len(&self) -> u64 {
        self.0.len() as u64
    }

    pub fn cell(&self, index: u64) -> Cell {
        self.0[index as usize].0.clone()
    }

    /// Writes the rows before the first that has no survivor, and then gives the reason.
    pub fn write(
        &self,
        job: &Plan,
        pieces: &[Piece],
        cells: Range<u64>,
        rows: &mut Rows,
    ) -> Result<()> {
        let mut columns: [Vec<Value>; 3] = Default::default();
        let mut links = self.0[cells.start as usize..cells.end as usize].iter();
        let outcome = links.try_for_each(|(Cell { n, p }, chain, place)| {
            let BandWork::Chain(chain) = &pieces[*chain].work else {
                unreachable!("links are made of chains")
            };
            let seat = match chain.seat(*place)? {
                seat if chain.is_simulated() => seat.clone(),
                seat => job.grid.counting().start.turned(seat, n)?,
            };
            for (column, number) in columns.iter_mut().zip([n.clone(), p.clone(), seat]) {
                column.push(number.into());
            }
            Ok(())
        });
        let len @ 1.. = columns[0].len() else { return outcome };
        // A long number is slow to format, so one that every row has is formatted once.
        let columns =
            columns.each_ref().map(|values| match values.iter().all(|value| *value == values[0]) {
                true => Column::Same(&values[0]),
                false => Column::Values(values),
            });
        job.grid.counting().write(rows, len, columns);
        outcome
    }
}
