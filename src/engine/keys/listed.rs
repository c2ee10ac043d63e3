//! Keys that a program holds in memory.

use std::sync::Arc;

use super::{Key, KeyList, Keyed, Keys};
use crate::Result;
use crate::engine::{
    Batch, Batches, Choice, Job, Layout, Prepared, Schema, Settings, Spec, with_keys,
};

/// A job that is ready to be asked for any keys.
///
/// Its rows have the job's columns, with one for each flag of the keys that lacks one, and last the
/// column `key`, which counts the keys from 1. A key may have no row, or several. Its error comes
/// after the rows of the keys before it.
#[derive(Clone)]
pub(crate) struct Answers {
    job: Box<dyn Job>,
    flags: Vec<&'static str>,
    order: &'static [&'static str],
}

impl Answers {
    /// `flags` are among the [keys](crate::engine::About::keys) of `spec`, and take the place of
    /// what it has for them.
    pub fn new(spec: &dyn Spec, flags: &[&'static str]) -> Result<Self> {
        let job = with_keys(spec, flags)?.job()?;
        Ok(Self { job, flags: flags.to_vec(), order: spec.about().order })
    }

    pub fn schema(&self) -> Result<Schema> {
        self.keyed(Batch::default())?.schema()
    }

    /// The `columns` of the rows, on every thread. `keys` has a column for each flag.
    pub fn of(
        &self,
        keys: Batch,
        columns: &[usize],
        method: Choice,
        settings: &Settings,
    ) -> Result<Batches> {
        let keyed = self.keyed(keys)?;
        let layout = Arc::new(Layout { shown: columns.to_vec(), ..Layout::whole(keyed.schema()?) });
        let question = keyed.question(&settings.request(layout.needed(), method)?)?;
        Prepared { question, layout, settings: settings.clone(), shards: None }.batches()
    }

    fn keyed(&self, keys: Batch) -> Result<Keyed> {
        let list = Arc::new(Listed { flags: self.flags.clone(), keys: Arc::new(keys) });
        let mut keyed = Keyed::new(self.job.clone(), self.order, list)?;
        keyed.columns.is_numbered = true;
        Ok(keyed)
    }
}

pub(super) struct Listed {
    flags: Vec<&'static str>,
    keys: Arc<Batch>,
}

impl Listed {
    pub fn without_keys(flags: &[&'static str]) -> Self {
        Self { flags: flags.to_vec(), keys: Arc::default() }
    }
}

impl KeyList for Listed {
    fn flags(&self) -> &[&'static str] {
        &self.flags
    }

    fn keys(&self, after: u64, through: u64) -> Result<Keys> {
        let keys = self.keys.clone();
        Ok(Box::new((after..through.min(keys.len() as u64)).map(move |at| {
            let numbers =
                keys.columns().iter().map(|all| all.column().at(at as usize).into_owned());
            Ok(Key::new(at + 1, numbers))
        })))
    }

    fn len(&self) -> Option<u64> {
        Some(self.keys.len() as u64)
    }
}
