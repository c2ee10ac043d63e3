//! Rows of words on their way to be formatted.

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
        if let Some(labels) = self.labels {
            self.labelled
                .extend(self.steps[self.seats.len()..].iter().map(|&step| labels.of(step)));
        }
        self.seats.extend(positions.iter().map(|position| position + 1));
        if self.seats.len() >= BATCH {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        let Some(&n) = self.sizes.first() else { return };
        rotate_seats(&self.job.rule, &mut self.seats, &self.sizes, &self.steps);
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
