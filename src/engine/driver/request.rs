//! What the driver tells a question about how it is to be answered.

use std::sync::Arc;

use super::{Choice, Device, Notes, Settings};
use crate::engine::expr::Condition;
use crate::math::simd::Level;
use crate::{Error, Result};

#[derive(Clone)]
pub(crate) struct Request {
    /// For each column of the schema, whether anything reads it.
    pub needed: Vec<bool>,
    /// `--where`. The driver applies it; a question may use it to skip rows.
    pub filter: Option<Arc<Condition>>,
    pub algorithm: Choice,
    pub level: Level,
    pub on_gpu: bool,
    pub threads: usize,
    pub shard: Option<Shard>,
    /// `--limit` may end the table, so a job is not refused for what only its later rows need.
    pub may_end_early: bool,
    pub notes: Notes,
    /// For what a run says as it goes. Unlike `notes`, it is heard from every row of `--input`.
    pub running_notes: Notes,
}

/// One share of a job. Its bounds depend on the job alone, never on the algorithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    /// Counts from 0.
    pub index: u64,
    pub count: u64,
}

impl Shard {
    /// The refusal of a job in which the range of `flag` has no end.
    pub fn of_endless(flag: &str) -> Error {
        Error::bad_input(format!("--shard: a job with no end cannot be split; end {flag}"))
    }
}

impl Settings {
    /// The request for a whole table, of which the `needed` columns are read.
    pub(crate) fn request(&self, needed: Vec<bool>, algorithm: Choice) -> Result<Request> {
        Ok(Request {
            needed,
            filter: None,
            algorithm,
            level: self.machine.level(),
            on_gpu: self.machine.device() == Device::Gpu,
            threads: self.machine.threads()?,
            shard: None,
            may_end_early: false,
            notes: self.notes.clone(),
            running_notes: self.notes.clone(),
        })
    }
}
