//! A band: consecutive cells, which are computed in pieces that share nothing, and then written.

use std::ops::Range;

use super::blocks::{self, Blocks};
use super::classes::{self, Classes};
use super::job::Plan;
use super::known::KnownPlaces;
use super::links::{self, Links};
use super::piece::{BandWork, Piece};
use super::ways::Approach;
use crate::Result;
use crate::engine::Rows;
use crate::limits::ensure_time;
use crate::tables::grid::{Cell, Cursor};

/// The longest that a piece may run with no chance to be saved.
const LONGEST_UNSLICED: f64 = 0.05;

/// How long rows are held back, on all threads, to be written with others.
const LONGEST_BAND: f64 = 0.4;

/// The cells in one task of writing: about 400 KB of text.
const CELLS_A_WRITE: u64 = 1 << 14;

enum Order {
    Blocks(Blocks),
    Classes(Classes),
    Links(Links),
}

pub(super) struct Band {
    order: Order,
    pub end: Cursor,
    /// What was known before it.
    pub known: KnownPlaces,
}

impl Band {
    /// The cells from `start`: at most `most`, and fewer if they would take long.
    pub fn new(
        job: &Plan,
        known: &KnownPlaces,
        start: &Cursor,
        mut most: u64,
    ) -> Result<(Self, Vec<Piece>)> {
        loop {
            let mut end = start.clone();
            let (order, work) = Order::take(job, known, &mut end, most)?;
            let pieces: Vec<_> = work.into_iter().map(Piece::new).collect();
            let seconds = pieces.iter().map(|piece| piece.seconds).sum::<f64>();
            let (threads, is_feasible) = (job.threads as f64, ensure_time(seconds, "the next row"));
            let is_long = seconds > LONGEST_BAND * threads
                && pieces.iter().map(|piece| piece.work.threads(job)).sum::<f64>() >= 2.0 * threads;
            let is_unsliced =
                pieces.iter().any(|piece| piece.work.unsliced_seconds() > LONGEST_UNSLICED);
            most = order.len() / 2;
            if most == 0 || !(is_long || is_unsliced || is_feasible.is_err()) {
                return is_feasible.map(|()| (Self { order, end, known: known.clone() }, pieces));
            }
        }
    }

    pub fn len(&self) -> u64 {
        self.order.len()
    }

    pub fn cell(&self, job: &Plan, index: u64) -> Cell {
        match &self.order {
            Order::Blocks(blocks) => blocks.cell(job, index),
            Order::Classes(classes) => classes.cell(index),
            Order::Links(links) => links.cell(index),
        }
    }

    /// The cells from `first` that make one task of writing.
    pub fn write_from(&self, job: &Plan, first: u64) -> Range<u64> {
        let cells = match &self.order {
            Order::Blocks(_) | Order::Classes(_) => CELLS_A_WRITE,
            Order::Links(_) => self.len().div_ceil(job.threads as u64),
        };
        first..self.len().min(first + cells)
    }

    pub fn write(
        &self,
        job: &Plan,
        pieces: &[Piece],
        cells: Range<u64>,
        rows: &mut Rows,
    ) -> Result<()> {
        match &self.order {
            Order::Blocks(blocks) => blocks.write(job, pieces, cells, rows),
            Order::Classes(classes) => classes.write(job, pieces, cells, rows),
            Order::Links(links) => return links.write(job, pieces, cells, rows),
        }
        Ok(())
    }
}

impl Order {
    fn len(&self) -> u64 {
        match self {
            Self::Blocks(blocks) => blocks.len(),
            Self::Classes(classes) => classes.len(),
            Self::Links(links) => links.len(),
        }
    }

    /// Takes up to `most` cells, in the quickest form that suits them.
    fn take(
        job: &Plan,
        known: &KnownPlaces,
        at: &mut Cursor,
        most: u64,
    ) -> Result<(Self, Vec<BandWork>)> {
        if job.approach == Approach::Recurrence
            && let Some((blocks, tiles)) = blocks::take(job, known, at, most)?
        {
            return Ok((Self::Blocks(blocks), tiles.into_iter().map(BandWork::Tile).collect()));
        }
        if let Some((classes, climbs)) = classes::take(job, known, at, most)? {
            let work = climbs.into_iter().map(Box::new).map(BandWork::Classes);
            return Ok((Self::Classes(classes), work.collect()));
        }
        let most = classes::rest_of_row(job, at).map_or(most, |rest| rest.min(most));
        let (links, chains) = links::take(job, known, at, most)?;
        Ok((Self::Links(links), chains.into_iter().map(Box::new).map(BandWork::Chain).collect()))
    }
}
