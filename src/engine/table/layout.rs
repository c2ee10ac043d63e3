//! From the options on a table's rows to its layout.

use std::sync::Arc;

use num_bigint::BigInt;

use super::Options;
use crate::engine::expr::{Condition, Formula, suggestion};
use crate::engine::range::{parse_number, parse_word};
use crate::engine::{Digits, Form, Format, Integer, Job, Layout, Schema};
use crate::{Error, Result};

impl Options {
    pub fn format(&self) -> Format {
        self.format.unwrap_or(Format::Csv)
    }

    pub fn has_header(&self) -> bool {
        self.no_header != Some(true)
    }

    pub(super) fn layout(&self, mut schema: Schema, form: Form) -> Result<Layout> {
        let mut added = Vec::new();
        for text in &self.add {
            let (heading, formula) = Formula::definition("--add", text, &schema)?;
            schema.headings.push(heading);
            added.push(formula);
        }
        let condition = |flag, text: &String| Condition::parse(flag, text, &schema).map(Arc::new);
        let assertion = |text: &String| Ok((condition("--assert", text)?, text.trim().to_owned()));
        let records = |name: &String| number_column("--records", name, &schema);
        let limit = |limit: &Integer| parse_word("--limit", limit.text());
        Ok(Layout {
            shown: self.shown(&schema)?,
            format: self.format(),
            has_header: self.has_header(),
            digits: self.digits()?,
            filter: self.filter.as_ref().map(|text| condition("--where", text)).transpose()?,
            assertion: self.assert.as_ref().map(assertion).transpose()?,
            records: self.records.as_ref().map(records).transpose()?,
            limit: self.limit.as_ref().map(limit).transpose()?,
            first_index: self.first_index()?,
            form,
            is_double_checked: self.double_check == Some(true),
            is_shard: self.shard.is_some(),
            added,
            ..Layout::whole(schema)
        })
    }

    fn digits(&self) -> Result<Option<Digits>> {
        if self.digits.is_some() && self.format() == Format::Bfile {
            return Err(Error::bad_input("--digits: a b-file holds integers; leave the flag out"));
        }
        self.digits.map(Digits::checked).transpose().map_err(|error| error.about("--digits"))
    }

    /// A table that `--limit` ends has no verdict, so its rows are held to its `claim` as they come.
    pub(super) fn asserting(&self, claim: Option<&str>) -> Self {
        let assert = claim.filter(|_| self.limit.is_some()).map(|claim| match &self.assert {
            Some(own) => format!("({own}) && {claim}"),
            None => claim.to_owned(),
        });
        Self { assert: assert.or(self.assert.clone()), ..self.clone() }
    }

    fn shown(&self, schema: &Schema) -> Result<Vec<usize>> {
        let headings = &schema.headings;
        let mut shown: Vec<usize> = match &self.columns {
            None => (0..headings.len()).filter(|&at| headings[at].shown_by_default).collect(),
            Some(names) => names
                .split(',')
                .map(|name| column("--columns", name, schema))
                .collect::<Result<_>>()?,
        };
        if let Some(twice) = (1..shown.len()).find(|&at| shown[..at].contains(&shown[at])) {
            let name = headings[shown[twice]].name();
            return Err(Error::bad_input(format!(
                "--columns: `{name}` is named twice; name it once"
            )));
        }
        if matches!(self.format(), Format::List | Format::Bfile) {
            shown.drain(..shown.len() - 1);
        }
        if self.format() == Format::Bfile {
            number_column("--format bfile", headings[shown[0]].name(), schema)?;
        }
        Ok(shown)
    }

    /// `layout`, with the index that `job` gives a b-file of all its rows.
    pub(super) fn indexed(&self, layout: Layout, job: &dyn Job) -> Result<Layout> {
        let is_sifted = self.filter.is_some() || self.records.is_some();
        if self.format() != Format::Bfile || self.offset.is_some() || is_sifted {
            return Ok(layout);
        }
        let index = job.index()?;
        // A list of the keys that have a row.
        if index.gaps_in.contains(&layout.shown_names()[0]) {
            return Ok(layout);
        }
        let first = index.first.ok_or_else(|| {
            Error::bad_input(
                "--format bfile: these formulas do not show whether each n has one row, so the index is not known; give the first with --offset",
            )
        })?;
        Ok(Layout { first_index: first.into(), stops_at_gaps: !index.gaps_in.is_empty(), ..layout })
    }

    fn first_index(&self) -> Result<BigInt> {
        match &self.offset {
            None => Ok(1.into()),
            Some(text) if self.format() == Format::Bfile => parse_number("--offset", text.text()),
            Some(_) => {
                Err(Error::bad_input("--offset is a b-file's first index; add --format bfile"))
            }
        }
    }
}

pub(in crate::engine) fn column(flag: &str, name: &str, schema: &Schema) -> Result<usize> {
    let name = name.trim();
    schema.place(name).ok_or_else(|| {
        let names: Vec<_> = schema.headings.iter().map(|heading| heading.name()).collect();
        Error::bad_input(format!(
            "{flag}: there is no column `{name}`.{} The columns are {}",
            suggestion(name, &names),
            names.join(", ")
        ))
    })
}

pub(in crate::engine) fn number_column(flag: &str, name: &str, schema: &Schema) -> Result<usize> {
    let at = column(flag, name, schema)?;
    if !schema.headings[at].kind.is_numeric() {
        return Err(Error::bad_input(format!(
            "{flag}: the column `{name}` does not hold one number a row; choose a column that does"
        )));
    }
    Ok(at)
}
