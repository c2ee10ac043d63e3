//! The way of counting that a job's flags state.

use crate::Result;
use crate::engine::{Flags, StoredJob, read_words};
use crate::tables::{Counting, CountingFlags};

pub(super) fn counting_of(job: &StoredJob) -> Result<Counting> {
    let mut flags = CountingFlags::default();
    let names = Vec::from_iter(flags.fields().iter().map(|(flag, _)| flag.name));
    read_words(&job.without("-p").words_of(&names), flags.fields())?;
    flags.counting()
}

/// Whether the count depends on `p`. A list that cannot be read here does not.
pub(super) fn has_a_step(job: &StoredJob) -> bool {
    let rule = StoredJob(job.words_of(&["--counts", "--pattern", "--rule"]));
    counting_of(&rule).is_ok_and(|counting| counting.has_p())
}
