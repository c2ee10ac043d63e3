//! The summary of some of a table's rows.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Summary;
use super::keys::Keys;
use super::totals::Totals;
use crate::engine::{Column, Value};

/// Rows are folded this many at a time, so that their groups stay in the nearest cache.
const ROWS_AT_ONCE: usize = 2048;

#[derive(Debug)]
pub(crate) struct Groups {
    pub(super) summary: Arc<Summary>,
    pub(super) keys: Keys,
    pub(super) counts: Vec<u64>,
    /// For each measure of the summary.
    pub(super) totals: Vec<Totals>,
    /// The group of each row being folded.
    assigned: Vec<usize>,
}

impl Groups {
    pub fn new(summary: &Arc<Summary>) -> Self {
        Self {
            summary: summary.clone(),
            keys: Keys::new(summary.keys.len()),
            counts: Vec::new(),
            totals: summary.measures.iter().map(Totals::new).collect(),
            assigned: Vec::new(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.counts.len()
    }

    /// Takes in `rows` of a table's `columns`.
    pub fn fold(
        &mut self,
        columns: &[Column],
        mut rows: impl ExactSizeIterator<Item = usize> + Clone,
    ) {
        let keys: SmallVec<[Column; 4]> = self.summary.keys.iter().map(|&at| columns[at]).collect();
        while rows.len() > 0 {
            let part = rows.clone().take(ROWS_AT_ONCE);
            rows.nth(ROWS_AT_ONCE - 1);
            self.keys.assign(&keys, part.clone(), &mut self.assigned);
            self.make_room();
            let counts = self.counts.as_mut_slice();
            match keys.iter().all(|key| matches!(key, Column::Same(_))) {
                true => counts[self.assigned[0]] += part.len() as u64,
                false => self.assigned.iter().for_each(|&group| counts[group] += 1),
            }
            for (totals, measure) in self.totals.iter_mut().zip(&self.summary.measures) {
                totals
                    .fold(columns[measure.column], part.clone().zip(self.assigned.iter().copied()));
            }
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        let group = |theirs| self.keys.group(other.keys.of(theirs).iter());
        let groups = Vec::from_iter((0..other.len()).map(group));
        self.make_room();
        groups.iter().zip(&other.counts).for_each(|(&group, count)| self.counts[group] += count);
        for (totals, more) in self.totals.iter_mut().zip(&other.totals) {
            totals.merge(more, &groups);
        }
    }

    /// Gives `key` a group, though no row may come for it.
    pub fn add_group(&mut self, key: &[Value]) {
        self.keys.group(key.iter());
        self.make_room();
    }

    /// Gives each new key its count and totals.
    pub(super) fn make_room(&mut self) {
        let groups = self.keys.len();
        if self.counts.len() < groups {
            self.counts.resize(groups, 0);
            self.totals.iter_mut().for_each(|totals| totals.grow_to(groups));
        }
    }

    /// Sets `row` to the summary's row for `group`.
    pub(super) fn row(&self, group: usize, row: &mut Vec<Value>) -> crate::Result<()> {
        let Summary { measures, count_at, schema, .. } = &*self.summary;
        row.clear();
        row.extend_from_slice(self.keys.of(group));
        for at in 0..=measures.len() {
            if *count_at == Some(at) {
                row.push(self.counts[group].into());
            }
            if let Some(measure) = measures.get(at) {
                let field = self.totals[at].field(measure, group);
                let name = schema.headings[row.len()].name();
                row.push(field.map_err(|error| error.about(format_args!("--summary, `{name}`")))?);
            }
        }
        Ok(())
    }

    /// Sets `row` to the summary's row for a circle of `n` that has no group.
    pub(super) fn row_of_none(&self, n: Value, row: &mut Vec<Value>) {
        row.clear();
        row.push(n);
        row.resize(self.summary.schema.headings.len(), Value::Empty);
        if let Some(at) = self.summary.count_at {
            row[1 + at] = 0.into();
        }
    }

    /// The memory held, with what it takes to sort the groups.
    pub(super) fn bytes(&self) -> usize {
        let totals: usize = self.totals.iter().map(Totals::bytes).sum();
        self.keys.bytes() + (self.counts.capacity() + self.len()) * size_of::<u64>() + totals
    }
}
