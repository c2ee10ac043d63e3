//! The file of `--input` as far as it shapes the table's columns. It gives no keys.

use super::Records;
use super::columns::{lacking, needed_flag, schema_with};
use crate::Result;
use crate::engine::input::{Mentions, is_read_once};
use crate::engine::keys::{KeyList, Keys};
use crate::engine::{Spec, column_of, text_of};

pub(in crate::engine::keys) struct InputHeader {
    flags: Vec<&'static str>,
    carried: Vec<String>,
}

impl InputHeader {
    /// `None` if `spec` has no `--input`. A pipe, or a file that cannot be read yet, is taken to
    /// have just the columns that the job needs.
    pub fn read(spec: &dyn Spec, mentioned: &Mentions) -> Result<Option<Self>> {
        let Some(path) = super::path_of(spec)? else { return Ok(None) };
        if !is_read_once(&path)
            && let Ok(Records { columns, .. }) =
                Records::open(path.as_ref(), &path, spec, mentioned)
        {
            return Ok(Some(Self { flags: columns.flag_names(), carried: columns.carried() }));
        }
        let headings = schema_with(spec, &[])?.headings;
        let own = headings.iter().map(|heading| heading.name().to_owned());
        let given = spec.about().keys.iter().filter(|flag| text_of(spec, flag).is_some());
        let own = Vec::from_iter(own.chain(given.map(|flag| column_of(flag))));
        Ok(Some(Self {
            flags: Vec::from_iter(needed_flag(spec, &[])),
            carried: lacking(&own, mentioned),
        }))
    }
}

impl KeyList for InputHeader {
    fn flags(&self) -> &[&'static str] {
        &self.flags
    }

    fn carried(&self) -> &[String] {
        &self.carried
    }

    fn keys(&self, _: u64, _: u64) -> Result<Keys> {
        Ok(Box::new(std::iter::empty()))
    }

    fn len(&self) -> Option<u64> {
        None
    }
}
