//! Rows of words on their way to be formatted.

use num_bigint::Sign;

use super::job::Plan;
use crate::engine::range::Run;
use crate::engine::{Column, Rows, Value};
use crate::math::runs;
use crate::math::survivor::rotate_seats;

pub(super) const BATCH: usize = 2048;

/// The plain `steps` that a formula comes to, for the values of `p` that were `given`.
#[derive(Clone, Copy)]
pub(super) struct Labels {
    pub steps: Run,
    pub given: Run,
}

impl Labels {
    /// The `p` that gives `step`.
    pub fn of(&self, step: u64) -> u64 {
        self.given.first + (step - self.steps.first) / self.steps.stride * self.given.stride
    }
}

pub(super) struct Batch<'a> {
    job: &'a Plan,
    rows: &'a mut Rows,
    sizes: Vec<u64>,
    steps: Vec<u64>,
    /// For the cells that are added next, if their steps are not their `p`.
    pub labels: Option<Labels>,
    labelled: Vec<u64>,
    /// Before their rotation, until the batch is flushed.
    seats: Vec<u64>,
}

impl<'a> Batch<'a> {
    pub fn new(job: &'a Plan, rows: &'a mut Rows) -> Self {
        let (sizes, steps, labelled, seats) = Default::default();
        Self { job, rows, sizes, steps, labels: None, labelled, seats }
    }

    pub fn add_row(&mut self, n: u64, steps: Run, positions: &[u64]) {
        let before = self.seats.len();
        self.sizes.resize(before + steps.len as usize, n);
        self.steps.extend(runs::members(steps));
        self.seats.extend(positions[..steps.len as usize].iter().map(|position| position + 1));
        self.added_from(before);
    }

    /// Whole rows of `width` cells. Each part has some steps, and their positions row after row.
    pub fn add_rows<'b>(
        &mut self,
        sizes: Run,
        width: usize,
        parts: impl Iterator<Item = (Run, &'b [u64])>,
    ) {
        if width == 1 {
            return parts.for_each(|(p, all)| self.add_column(sizes, p.first, all));
        }
        let before = self.seats.len();
        let end = before + sizes.len as usize * width;
        let mut cells = [&mut self.sizes, &mut self.steps, &mut self.seats].map(|column| {
            column.resize(end, 0);
            &mut column[before..]
        });
        let columns = parts.flat_map(|(steps, positions)| {
            let column = move |(at, p)| (p, &positions[at..], steps.len as usize);
            runs::members(steps).enumerate().map(column)
        });
        for (column, (p, positions, apart)) in columns.enumerate() {
            let [of_sizes, of_steps, of_seats] = &mut cells;
            for (row, n) in runs::members(sizes).enumerate() {
                let at = row * width + column;
                (of_sizes[at], of_steps[at], of_seats[at]) = (n, p, positions[row * apart] + 1);
            }
        }
        self.added_from(before);
    }

    fn add_column(&mut self, sizes: Run, p: u64, positions: &[u64]) {
        let before = self.seats.len();
        self.sizes.extend(runs::members(sizes));
        self.steps.resize(self.sizes.len(), p);
        self.seats.extend(positions[..sizes.len as usize].iter().map(|position| position + 1));
        self.added_from(before);
    }

    fn added_from(&mut self, first: usize) {
        if let Some(labels) = self.labels {
            self.labelled.extend(self.steps[first..].iter().map(|&step| labels.of(step)));
        }
        if self.seats.len() >= BATCH {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        let Some(&n) = self.sizes.first() else { return };
        let mut moves = &self.steps;
        let backward: Vec<u64>;
        if self.job.ways.sign == Sign::Minus {
            // A backward step leaves the mirror image, and moves a position by 1 less the step.
            self.seats.iter_mut().zip(&self.sizes).for_each(|(seat, n)| *seat = n - *seat + 1);
            backward = self.sizes.iter().zip(moves).map(|(n, p)| n - (p - 1) % n).collect();
            moves = &backward;
        }
        rotate_seats(&self.job.rule, &mut self.seats, &self.sizes, moves);
        self.job.grid.counting().start.turn_words(&mut self.seats, &self.sizes);
        if !self.labelled.is_empty() {
            self.steps.clear();
            self.steps.append(&mut self.labelled);
        }
        let p = self.steps[0];
        let (same_n, same_p) = (Value::Word(n), Value::Word(p));
        let is_one_row = self.sizes.last() == Some(&n);
        let is_one_column = self.steps.iter().all(|&step| step == p);
        let sizes = if is_one_row { Column::Same(&same_n) } else { Column::Words(&self.sizes) };
        let steps = if is_one_column { Column::Same(&same_p) } else { Column::Words(&self.steps) };
        self.job.grid.counting().write(
            self.rows,
            self.seats.len(),
            [sizes, steps, Column::Words(&self.seats)],
        );
        self.sizes.clear();
        self.steps.clear();
        self.seats.clear();
    }
}
