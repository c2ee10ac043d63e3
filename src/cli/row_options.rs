//! The options that choose a table's rows, columns and format.

use std::sync::Arc;

use num_bigint::BigInt;

use crate::engine::expr::{Condition, nearest_name};
use crate::engine::range::{parse_number, parse_word};
use crate::engine::{Format, Kind, Layout, Schema};
use crate::{Error, Result};

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Rows and columns")]
pub(crate) struct RowOptions {
    /// `table` is aligned, `list` is the last column on one line, `bfile` an index and that column
    #[arg(long, value_enum, default_value = "csv")]
    pub format: Format,

    /// Which columns, in which order: n,p
    #[arg(long, value_name = "NAMES")]
    columns: Option<String>,

    /// Leave out the header line
    #[arg(long)]
    pub no_header: bool,

    /// Keep the rows where this holds: 'p > n && isprime(n)'
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    filter: Option<String>,

    /// Stop, with exit code 1, at the first row where this fails
    #[arg(long = "assert", value_name = "EXPR", allow_hyphen_values = true)]
    assertion: Option<String>,

    /// Keep the rows where this column reaches a new maximum
    #[arg(long, value_name = "COLUMN")]
    records: Option<String>,

    /// Stop after this many rows
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    limit: Option<String>,

    /// The first index of a b-file [default: n if each n has one row, or else 1]
    #[arg(long, value_name = "INDEX", allow_hyphen_values = true)]
    offset: Option<String>,
}

impl RowOptions {
    pub fn layout(&self, schema: Schema) -> Result<Layout> {
        let condition = |flag, text: &String| Condition::parse(flag, text, &schema).map(Arc::new);
        let assertion = |text: &String| Ok((condition("--assert", text)?, text.trim().to_owned()));
        let records = |name: &String| number_column("--records", name, &schema);
        Ok(Layout {
            shown: self.shown(&schema)?,
            format: self.format,
            has_header: !self.no_header,
            filter: self.filter.as_ref().map(|text| condition("--where", text)).transpose()?,
            assertion: self.assertion.as_ref().map(assertion).transpose()?,
            records: self.records.as_ref().map(records).transpose()?,
            limit: self.limit.as_ref().map(|text| parse_word("--limit", text)).transpose()?,
            first_index: self.first_index(&schema)?,
            thins_records: true,
            schema,
        })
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
            let name = headings[shown[twice]].name;
            return Err(Error::bad_input(format!(
                "--columns: `{name}` is named twice; name it once"
            )));
        }
        if matches!(self.format, Format::List | Format::Bfile) {
            shown.drain(..shown.len() - 1);
        }
        if self.format == Format::Bfile {
            number_column("--format bfile", headings[shown[0]].name, schema)?;
        }
        Ok(shown)
    }

    fn first_index(&self, schema: &Schema) -> Result<BigInt> {
        let keeps_every_row = self.filter.is_none() && self.records.is_none();
        let first_n = schema.consecutive_from.clone().filter(|_| keeps_every_row);
        match &self.offset {
            None => Ok(first_n.map_or(1.into(), BigInt::from)),
            Some(text) if self.format == Format::Bfile => parse_number("--offset", text),
            Some(_) => {
                Err(Error::bad_input("--offset is a b-file's first index; add --format bfile"))
            }
        }
    }
}

fn column(flag: &str, name: &str, schema: &Schema) -> Result<usize> {
    let (name, names) = (name.trim(), schema.headings.iter().map(|heading| heading.name));
    names.clone().position(|known| known == name).ok_or_else(|| {
        let guess =
            nearest_name(name, names.clone()).map(|near| format!(" Did you mean `{near}`?"));
        Error::bad_input(format!(
            "{flag}: there is no column `{name}`.{} The columns are {}",
            guess.unwrap_or_default(),
            names.collect::<Vec<_>>().join(", ")
        ))
    })
}

fn number_column(flag: &str, name: &str, schema: &Schema) -> Result<usize> {
    let at = column(flag, name, schema)?;
    if schema.headings[at].kind != Kind::Number {
        return Err(Error::bad_input(format!(
            "{flag}: the column `{name}` does not hold one number a row; choose a column that does"
        )));
    }
    Ok(at)
}
