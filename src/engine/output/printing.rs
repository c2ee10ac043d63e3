//! Fields that the chosen format or `--digits` cannot show.

use super::{Column, Form, Format, Layout, Value};
use crate::engine::expr::Number;
use crate::engine::{Digits, Kind};
use crate::{Error, Result};

impl Layout {
    /// The columns shown in which some field may be one of those.
    pub(super) fn doubtful_columns(&self) -> impl Iterator<Item = usize> + Clone {
        let is_text = self.form == Form::Text && self.summary.is_none();
        let is_doubtful = move |&at: &usize| match self.schema.headings[at].kind {
            Kind::Fraction => is_text && self.format == Format::Bfile,
            Kind::Double => is_text,
            _ => false,
        };
        self.shown.iter().copied().filter(is_doubtful)
    }

    pub(super) fn ensure_printable(&self, columns: &[Column], row: usize) -> Result<()> {
        self.doubtful_columns().try_for_each(|at| match (&*columns[at].at(row), self.digits) {
            (field @ Value::Real(_), Some(digits @ Digits::Places(_))) => {
                digits.text(field).map(drop).map_err(|error| error.about("--digits"))
            }
            (Value::Real(real), _) if self.format != Format::Bfile => {
                let name = &self.schema.headings[at].name;
                real.ensure_printable().map_err(|error| error.about(format_args!("`{name}`")))
            }
            (field, None) if field.is_number() && self.format == Format::Bfile && !Number::of(field).is_some_and(|it| it.is_integer()) => {
                Err(Error::bad_input(format!(
                    "--format bfile: a b-file holds integers, and `{}` is not one; round it with floor(...), or divide with `//`",
                    self.schema.headings[at].name
                )))
            }
            _ => Ok(()),
        })
    }
}
