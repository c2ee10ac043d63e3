//! Rows of words on their way to be formatted.

use super::job::Job;
use crate::engine::range::Run;
use crate::engine::{Column, Rows, Value};
use crate::math::runs;
use crate::math::survivor::rotate_seats;

pub(super) const BATCH: usize = 2048;

pub(super) struct Batch<'a> {
    job: &'a Job,
    rows: &'a mut Rows,
    sizes: Vec<u64>,
    steps: Vec<u64>,
    /// Before their rotation, until the batch is flushed.
    seats: Vec<u64>,
}

impl<'a> Batch<'a> {
    pub fn new(job: &'a Job, rows: &'a mut Rows) -> Self {
        Self { job, rows, sizes: Vec::new(), steps: Vec::new(), seats: Vec::new() }
    }

    pub fn add_row(&mut self, n: u64, steps: Run, positions: &[u64]) {
        self.sizes.resize(self.sizes.len() + steps.len as usize, n);
        self.steps.extend(runs::members(steps));
        self.add(&positions[..steps.len as usize]);
    }

    pub fn add_column(&mut self, sizes: Run, p: u64, positions: &[u64]) {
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

    pub fn flush(&mut self) {
        let (Some(&n), Some(&p)) = (self.sizes.first(), self.steps.first()) else { return };
        rotate_seats(&self.job.rule, &mut self.seats, &self.sizes, &self.steps);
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
