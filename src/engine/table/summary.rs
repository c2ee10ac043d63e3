//! The two layouts of a summary: that of the rows folded into it, and that of its own.

use std::sync::Arc;

use super::Options;
use crate::engine::expr::Condition;
use crate::engine::{Form, Layout, Schema, Summary};
use crate::{Error, Result};

impl Options {
    pub fn has_summary(&self) -> bool {
        self.group_by.is_some() || self.summary.is_some()
    }

    /// The layout of what is written, which is the summary if there is one.
    pub(super) fn final_layout(&self, schema: Schema, form: Form) -> Result<Layout> {
        if !self.has_summary() {
            return match self.having {
                None => self.layout(schema, form),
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
            records: before.records.take(),
            limit: before.limit.take(),
            offset: before.offset.take(),
            shard: self.shard.clone(),
            ..Self::default()
        };
        let rows = before.layout(schema, Form::Typed)?;
        let mut summary =
            Summary::parse(self.group_by.as_deref(), self.summary.as_deref(), &rows.schema)?;
        summary.may_index_by_key &=
            self.offset.is_none() && self.having.is_none() && self.records.is_none();
        let mut layout = after.layout(summary.schema.clone(), form)?;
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
