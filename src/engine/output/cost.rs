//! The rough cost of what becomes of a question's rows. `scripts/check-estimates` measures it.

use super::{Format, Layout};
use crate::engine::{Kind, Span};

/// Time on one core, and memory.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RowCost {
    pub seconds: Span,
    pub bytes: Span,
}

impl Layout {
    /// For so many rows of the question: their expressions, their summary and their text.
    pub fn cost(&self, rows: f64) -> RowCost {
        let (mut cost, mut rows) = (RowCost::default(), Span::from(rows));
        if let Some(table) = &self.summarised
            && let Some(summary) = &table.summary
        {
            let (sifting, kept) = table.sifting(rows);
            let groups = summary.groups(kept);
            cost.seconds = sifting
                + summary.seconds_a_row(&table.schema) * kept
                + groups * summary.seconds_a_group();
            (cost.bytes, rows) = (groups * summary.bytes_a_group(), groups);
        }
        let (sifting, kept) = self.sifting(rows);
        let limit = self.limit.map_or(f64::INFINITY, |limit| limit as f64);
        let written = Span::new(kept.least.min(limit), kept.most.min(limit));
        let runs = if self.is_double_checked { 2.0 } else { 1.0 };
        RowCost {
            seconds: (cost.seconds + sifting + self.seconds_a_line() * written) * runs,
            ..cost
        }
    }

    /// The time for the expressions on `rows`, and the rows that are kept.
    fn sifting(&self, rows: Span) -> (Span, Span) {
        let added: Span = self.added.iter().map(|formula| formula.seconds(&self.schema)).sum();
        let filter: Span = self.filter.iter().map(|it| it.seconds(&self.schema)).sum();
        let assertion: Span = self.assertion.iter().map(|it| it.0.seconds(&self.schema)).sum();
        let passed = if self.filter.is_some() { rows.or_none() } else { rows };
        let (records, kept) = match self.records {
            Some(_) => (Span::new(10e-9, 50e-9), passed.or_none()),
            None => (Span::default(), passed),
        };
        ((added + filter) * rows + (assertion + records) * passed, kept)
    }

    fn seconds_a_line(&self) -> Span {
        let field = |&at: &usize| match self.schema.headings[at].kind {
            Kind::Fraction | Kind::Double if self.digits.is_some() => 1200e-9.into(),
            Kind::Fraction | Kind::Double => 350e-9.into(),
            // A number that is negative, or no word, is written as one of any size.
            _ if at >= self.supplied() => Span::new(4e-9, 100e-9),
            _ => 4e-9.into(),
        };
        let finish = match self.format {
            Format::Csv | Format::Tsv | Format::Jsonl => 0.0,
            Format::List | Format::Bfile | Format::Markdown | Format::Latex => 15e-9,
            Format::Table => 50e-9,
        };
        self.shown.iter().map(field).sum::<Span>() + finish.into()
    }
}
