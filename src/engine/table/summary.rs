//! The two layouts of a summary: that of the rows folded into it, and that of its own.

use std::sync::Arc;

use super::Options;
use crate::engine::expr::{Condition, Formula};
use crate::engine::{Form, Format, Job, Layout, Schema, Summary, SummaryItem};
use crate::{Error, Result};

impl Options {
    pub fn has_summary(&self) -> bool {
        self.group_by.is_some() || self.summary.is_some()
    }

    pub(super) fn summary_items(&self) -> Result<Vec<SummaryItem>> {
        SummaryItem::list(self.summary.as_deref().unwrap_or("count"))
    }

    /// Gives `rows` a column for each formula of the summary, which is named by its text.
    fn add_formulas(&self, items: &[SummaryItem], rows: &mut Layout) -> Result<()> {
        let named = rows.schema.clone();
        for text in items.iter().filter_map(SummaryItem::formula) {
            if rows.schema.place(text).is_some() {
                continue;
            }
            let (heading, mut formula) = Formula::unnamed("--summary", text, &named)?;
            // Columns come before the filter, but a row that it drops may have no such value.
            if let Some(filter) = &self.filter {
                let guarded = format!("if({filter}, {text}, 0)");
                formula = Formula::unnamed("--where or --summary", &guarded, &named)?.1;
            }
            rows.schema.headings.push(heading);
            rows.added.push(formula);
        }
        Ok(())
    }

    /// The layout of what is written, which is the summary if there is one.
    pub(super) fn final_layout(&self, job: &dyn Job, schema: Schema, form: Form) -> Result<Layout> {
        let has_verdict =
            job.claim().is_some() || self.assert.is_some() || self.double_check == Some(true);
        if !self.has_summary() {
            return match self.having {
                None => {
                    let layout = self.asserting(job.claim()).layout(schema, form)?;
                    self.indexed(Layout { has_verdict, ..layout }, job)
                }
                Some(_) => Err(Error::bad_input(
                    "--having chooses among the rows of a summary; add --group-by, or use --where",
                )),
            };
        }
        let mut before = self.clone();
        let after = Self {
            format: before.format.take(),
            columns: before.columns.take(),
            no_header: before.no_header.take(),
            digits: before.digits.take(),
            records: before.records.take(),
            limit: before.limit.take(),
            offset: before.offset.take(),
            shard: self.shard.clone(),
            ..Self::default()
        };
        let (mut rows, items) = (before.layout(schema, Form::Typed)?, self.summary_items()?);
        self.add_formulas(&items, &mut rows)?;
        let mut summary = Summary::parse(self.group_by.as_deref(), &items, &rows.schema)?;
        summary.set_circles(job.circles(), &rows.schema, rows.supplied());
        summary.schema.headings.iter_mut().for_each(|heading| heading.derivation = None);
        let is_sifted = self.having.is_some() || self.records.is_some();
        summary.tells_undecided = is_sifted || form == Form::Typed;
        let mut layout = Layout { has_verdict, ..after.layout(summary.schema.clone(), form)? };
        if self.format() == Format::Bfile && self.offset.is_none() && !is_sifted {
            index_by_key(&mut summary, &mut layout);
        }
        let having =
            |text: &String| Condition::parse("--having", text, &summary.schema).map(Arc::new);
        layout.filter = self.having.as_ref().map(having).transpose()?;
        if layout.is_shard {
            // Only `merge` has the whole summary to choose from.
            (layout.records, layout.limit) = (None, None);
        }
        let rows = Layout { shown: summary.columns(), summary: Some(Arc::new(summary)), ..rows };
        Ok(Layout { summarised: Some(Arc::new(rows)), ..layout })
    }
}

/// Makes the only key the index of a b-file, unless that lists the keys themselves, or has a stride.
fn index_by_key(summary: &mut Summary, layout: &mut Layout) {
    if let Some(sizes) = &summary.sizes {
        if let Some(first) = sizes.first().filter(|_| sizes.is_consecutive()) {
            layout.first_index = first.into();
        }
    } else if summary.only_key().is_some_and(|key| key.kind.is_numeric()) && layout.shown != [0] {
        (summary.is_indexed_by_key, layout.stops_at_gaps) = (true, true);
    }
}
