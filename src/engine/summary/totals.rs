//! One measure, such as `max(p)`, for every group.

use std::cmp::Ordering;

use super::deviation::deviation;
use super::fields;
use super::plan::{Function, Measure};
use super::sum::Sum;
use crate::Result;
use crate::engine::{Column, Value};

#[derive(Debug)]
pub(super) enum Totals {
    /// How a new extreme compares with the old, and the extremes so far.
    Extremes(Ordering, Vec<Value>),
    Sums(Vec<Sum>),
    /// The sums of the terms, and of their squares.
    Deviations(Vec<[Sum; 2]>),
}

impl Totals {
    pub fn new(measure: &Measure) -> Self {
        match measure.function {
            Function::Min => Self::Extremes(Ordering::Less, Vec::new()),
            Function::Max => Self::Extremes(Ordering::Greater, Vec::new()),
            Function::Sum | Function::Mean => Self::Sums(Vec::new()),
            Function::Sd => Self::Deviations(Vec::new()),
        }
    }

    pub fn grow_to(&mut self, groups: usize) {
        match self {
            Self::Extremes(_, extremes) => extremes.resize(groups, Value::Empty),
            Self::Sums(sums) => sums.resize(groups, Sum::default()),
            Self::Deviations(pairs) => pairs.resize(groups, Default::default()),
        }
    }

    /// Takes in the field of `column` in each row, for the group that comes with the row.
    pub fn fold(&mut self, column: Column, rows: impl Iterator<Item = (usize, usize)>) {
        match (self, column) {
            (Self::Sums(sums), Column::Words(words)) => {
                rows.for_each(|(row, group)| sums[group].add_word(words[row]));
            }
            (Self::Sums(sums), _) => {
                rows.for_each(|(row, group)| sums[group].add(&column.at(row), 1))
            }
            (Self::Deviations(pairs), _) => rows.for_each(|(row, group)| {
                let (field, [sum, squares]) = (column.at(row), &mut pairs[group]);
                sum.add(&field, 1);
                squares.add(&field, 2);
            }),
            (Self::Extremes(order, extremes), Column::Words(words)) => {
                rows.for_each(|(row, group)| match extremes[group] {
                    Value::Word(extreme) if words[row].cmp(&extreme) != *order => {}
                    _ => improve(&mut extremes[group], &Value::Word(words[row]), *order),
                });
            }
            (Self::Extremes(order, extremes), _) => {
                rows.for_each(|(row, group)| {
                    improve(&mut extremes[group], &column.at(row), *order)
                });
            }
        }
    }

    /// Takes in each total of `other`, for the group that `groups` has in its place.
    pub fn merge(&mut self, other: &Self, groups: &[usize]) {
        match (self, other) {
            (Self::Sums(sums), Self::Sums(more)) => {
                groups.iter().zip(more).for_each(|(&group, sum)| sums[group].merge(sum));
            }
            (Self::Deviations(pairs), Self::Deviations(more)) => {
                for (&group, more) in groups.iter().zip(more) {
                    pairs[group].iter_mut().zip(more).for_each(|(sum, more)| sum.merge(more));
                }
            }
            (totals @ Self::Extremes(..), Self::Extremes(_, more)) => {
                totals.fold(Column::Values(more), groups.iter().copied().enumerate());
            }
            _ => unreachable!("the totals are of one measure"),
        }
    }

    pub fn field(&self, measure: &Measure, group: usize) -> Result<Value> {
        match self {
            Self::Extremes(_, extremes) => Ok(extremes[group].clone()),
            Self::Sums(sums) => {
                let divisor =
                    if measure.function == Function::Mean { sums[group].terms } else { 1 };
                sums[group].divided(divisor, measure.kind)
            }
            Self::Deviations(pairs) => deviation(&pairs[group][0], &pairs[group][1]),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Extremes(_, extremes) => fields::bytes(extremes),
            Self::Sums(sums) => {
                sums.capacity() * size_of::<Sum>() + sums.iter().map(Sum::bytes).sum::<usize>()
            }
            Self::Deviations(pairs) => {
                let outside: usize = pairs.iter().flatten().map(Sum::bytes).sum();
                pairs.capacity() * size_of::<[Sum; 2]>() + outside
            }
        }
    }
}

#[inline]
fn improve(extreme: &mut Value, field: &Value, order: Ordering) {
    if field.is_number() && (*extreme == Value::Empty || field.compare(extreme) == order) {
        extreme.clone_from(field);
    }
}
