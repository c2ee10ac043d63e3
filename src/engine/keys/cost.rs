//! The rough cost of a list of keys, from its first ones.

use super::Key;
use super::asking::Asking;
use super::groups::groups;
use super::lot::ensure_feasible;
use super::question::{MOST_KEYS, MOST_LOTS, ROWS_A_TASK};
use crate::engine::{Estimate, Request};
use crate::limits::ensure_time;
use crate::{Error, Result};

const SAMPLED_KEYS: usize = 1 << 16;
const SAMPLED_GROUPS: usize = 32;

/// To read a key and write its fields, and to set up the question of a group.
const KEY_SECONDS: f64 = 200e-9;
const GROUP_SECONDS: f64 = 20e-6;

/// A key in its list, its lot and its group, with a row.
const KEY_BYTES: f64 = 500.0;

/// A task of quick rows, with their order and their text.
const TASK_BYTES: f64 = 90.0 * ROWS_A_TASK as f64;

/// A key that is bad or too large is left out, as the run reports it in its place. But the first
/// must be sound, and it gives the job's warnings.
pub(super) fn estimate(
    asking: &Asking,
    (after, through): (u64, u64),
    request: &Request,
) -> Result<Estimate> {
    let first = match asking.list.sample(0, u64::MAX)?.next().transpose()? {
        Some(key) => of_first(asking, &key, request)?,
        None => None,
    };
    let mut all = first.unwrap_or(Estimate {
        method: request.algorithm.name().to_owned(),
        rows: None,
        seconds: None,
        first_row_seconds: 0.0,
        bytes: 0.0,
        is_median: false,
    });
    let (threads, tasks) = (request.threads as f64, 4.0 * request.threads as f64);
    let Some(len) = asking.list.len() else {
        let least = asking.list.has_end().then(|| asking.list.fewest() * KEY_SECONDS);
        return Ok(Estimate {
            rows: None,
            // It may be far too low, so it is given only where it shows the job to be hopeless.
            seconds: least.filter(|&seconds| ensure_time(seconds / threads, "").is_err()),
            bytes: all.bytes + tasks * TASK_BYTES,
            ..all
        });
    };

    let (mut rows, mut seconds, mut slow, mut cells) = (0.0, 0.0, Vec::new(), Vec::new());
    let mut places = None;
    for key in asking.list.sample(after, through)?.map_while(Result::ok).take(SAMPLED_KEYS) {
        places = Some((places.map_or(key.place, |(first, _)| first), key.place));
        // A key may cost less after the one before it.
        cells.drain(..cells.len().saturating_sub(1));
        let before = cells.len();
        seconds += KEY_SECONDS;
        match asking.quick.as_ref().and_then(|quick| quick.add(&key.numbers, &mut cells)) {
            Some(cost) => (rows, seconds) = (rows + (cells.len() - before) as f64, seconds + cost),
            None => slow.push(key),
        }
    }
    let times = places.map_or(0.0, |(first, last)| {
        (len.min(through) - first + 1) as f64 / (last - first + 1) as f64
    });
    let groups = groups(&slow, &asking.columns.axes);
    seconds += GROUP_SECONDS * groups.len() as f64;
    let sampled = groups.iter().step_by(groups.len().div_ceil(SAMPLED_GROUPS).max(1));
    let sampled =
        sampled.filter_map(|group| Some(asking.question(group, groups.len()).ok()??.estimate()));
    let sampled = Vec::from_iter(sampled.filter(|estimate| ensure_feasible(estimate).is_ok()));
    let total = |of: fn(&Estimate) -> Option<f64>, quick: f64| {
        let sum: f64 = sampled.iter().map(of).sum::<Option<_>>()?;
        Some(times * (quick + sum * groups.len() as f64 / sampled.len().max(1) as f64))
    };
    (all.rows, all.seconds) = (total(|it| it.rows, rows), total(|it| it.seconds, seconds));
    let largest = sampled.iter().map(|it| it.bytes).fold(0.0, f64::max);
    all.bytes = largest * threads.min(groups.len() as f64)
        + KEY_BYTES * (times * slow.len() as f64).min((MOST_LOTS * MOST_KEYS) as f64)
        + TASK_BYTES * tasks.min(times * rows / ROWS_A_TASK as f64);
    Ok(all)
}

fn of_first(asking: &Asking, key: &Key, request: &Request) -> Result<Option<Estimate>> {
    let Some(question) = asking.question_of(key, &request.notes)? else { return Ok(None) };
    let estimate = question.estimate();
    let ensure_sound = || {
        ensure_feasible(&estimate)?;
        if estimate.rows.is_none() && question.as_part(None)?.share_done().is_none() {
            return Err(Error::bad_input(
                "a range has no end, so the next case would never be reached; give it an end",
            ));
        }
        Ok(())
    };
    ensure_sound().map_err(|error| asking.locate(key, error))?;
    Ok(Some(estimate))
}
