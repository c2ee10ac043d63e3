//! How many groups a summary may have, and what they cost.

use super::Summary;
use super::plan::{Function, Measure};
use super::sum::Sum;
use crate::engine::range::Numbers;
use crate::engine::{Kind, Schema, Span, Value};
use crate::limits::rough;

/// What the names of the keys tell of the number of groups.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Spread {
    #[default]
    Unknown,
    /// `n` is a key, and there are so many circles.
    Circles(f64),
    EveryRow,
}

impl Summary {
    /// Tells it the circles of its table, and the question's columns, which come first in `rows`.
    pub fn set_circles(&mut self, circles: Option<Numbers>, rows: &Schema, supplied: usize) {
        let count = circles.as_ref().and_then(Numbers::len).map(|len| rough(&len));
        let varies = |&at: &usize| count != Some(1.0) || rows.headings[at].name != "n";
        let others =
            Vec::from_iter((0..supplied).filter(varies).filter(|at| !self.keys.contains(at)));
        let leaves_the_answer =
            others.len() <= 1 && others.iter().all(|&at| !rows.headings[at].names_the_row);
        self.spread = match count {
            Some(_) if leaves_the_answer && !self.is_by_size() => Spread::EveryRow,
            Some(count) if self.keys.iter().any(|&at| rows.headings[at].name == "n") => {
                Spread::Circles(count)
            }
            _ => Spread::Unknown,
        };
        self.sizes = circles.filter(|_| self.is_by_size());
    }

    pub fn groups(&self, rows: Span) -> Span {
        match self.spread {
            _ if self.keys.is_empty() => 1.0.into(),
            Spread::Unknown => rows.or_none(),
            Spread::Circles(count) => {
                let most = if self.is_by_size() { rows.most.min(count) } else { rows.most };
                Span::new(rows.least.min(count), most)
            }
            Spread::EveryRow => rows,
        }
    }

    pub fn seconds_a_row(&self, rows: &Schema) -> Span {
        let measure = |it: &Measure| match (rows.headings[it.column].kind, it.function) {
            (Kind::Number, Function::Sd) => Span::new(10e-9, 150e-9),
            (Kind::Number, _) => 3e-9.into(),
            // A common denominator of long ones may grow with each row.
            (Kind::Fraction, Function::Sum | Function::Mean | Function::Sd) => {
                Span::new(150e-9, f64::INFINITY)
            }
            _ => 150e-9.into(),
        };
        self.measures.iter().map(measure).sum::<Span>() + (3e-9 * self.keys.len() as f64).into()
    }

    pub fn seconds_a_group(&self) -> f64 {
        80e-9 * self.schema.headings.len() as f64
    }

    /// With its count, its place in the index, and its place in the order.
    pub fn bytes_a_group(&self) -> f64 {
        let total = |measure: &Measure| match measure.function {
            Function::Min | Function::Max => size_of::<Value>(),
            Function::Sum | Function::Mean => size_of::<Sum>(),
            Function::Sd => size_of::<[Sum; 2]>(),
        };
        let totals: usize = self.measures.iter().map(total).sum();
        (self.keys.len() * size_of::<Value>() + totals + 3 * size_of::<u64>()) as f64
    }
}
