//! What a version 1 job made of the columns of its `--input`.

use super::super::StoredJob;
use crate::engine::Table;

/// The job with the flags that make it read its file as it did. One whose file cannot be read is
/// left as it is, for the run to refuse.
pub(super) fn reading_as_before(job: StoredJob) -> StoredJob {
    if job.value_of("--input").is_none() {
        return job;
    }
    let mut job = with_unread_columns(job);
    // The step was then taken to be 2, and was not stored.
    if Table::from_words(&job.0).is_ok_and(|table| table.has_step_in_doubt()) {
        job.0.push("-p=2".to_owned());
    }
    job
}

/// A column that is named like a flag was left unread. Today it is read, or else refused.
fn with_unread_columns(job: StoredJob) -> StoredJob {
    let columns = Table::from_words(&job.0).and_then(|table| table.flag_columns());
    let columns = columns.unwrap_or_default();
    let has_turn = job.value_of("--turn").is_some() || columns.iter().any(|it| it.0 == "turn");
    let mut passed = match job.command() {
        "survivor" | "shuffle" => vec!["n", "p"],
        "eliminate" if has_turn => vec!["n", "p", "turn"],
        "eliminate" => vec!["n", "p", "seat"],
        _ => vec!["n", "seat"],
    };
    let mut map = Vec::from_iter(job.value_of("--map").map(str::to_owned));
    for (name, label) in &columns {
        if !passed.contains(&name.as_str()) {
            map.push(format!("_={label}"));
            passed.push(name);
        }
    }
    let map = map.join(",");
    if map == job.value_of("--map").unwrap_or_default() {
        return job;
    }
    let mut job = job.without("--map");
    job.0.push(format!("--map={map}"));
    job
}
