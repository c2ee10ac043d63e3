//! How long the searches of a table will take, from a few of its circles.

use num_bigint::BigUint;

use super::KeepSearch;
use crate::Result;
use crate::limits::ensure_time;
use crate::math::groups::{GroupSearch, Method, SearchCost};
use crate::math::simd::Level;
use crate::tables::grid::sum_over;
use crate::text::duration;

/// Listing more seats than this, only to say what they cost, would hold up the first row.
const MOST_SEATS: u32 = 1 << 16;

/// The time can double from one circle to the next, so the last few are not sampled.
const LAST_CIRCLES: u32 = 4;
const SAMPLES: u32 = 8;

/// `None` for a group that is too large to look at quickly.
pub(super) fn of_circle(
    job: &KeepSearch,
    n: &BigUint,
    method: Method,
) -> Result<Option<SearchCost>> {
    match job.seats(n)?.and_then(|seats| seats.len()) {
        None => Ok(Some(SearchCost::nothing(method))),
        Some(seats) if seats > MOST_SEATS.into() => Ok(None),
        Some(_) => Ok(Some(job.search(n, method, Level::best())?.cost())),
    }
}

/// The time for the circles from `first` to just before `last`.
pub(super) fn seconds_between(
    job: &KeepSearch,
    (first, last): (&BigUint, &BigUint),
    method: Method,
) -> f64 {
    let seconds = |n: &BigUint| of_circle(job, n, method).ok().flatten().map_or(0.0, |f| f.seconds);
    let sizes = job.sizes.at_least(first).at_most(&(last - 1u8));
    let sampled = sizes.len().unwrap_or_default().max(LAST_CIRCLES.into()) - LAST_CIRCLES;
    let Some(cut) = sizes.nth(&sampled) else { return 0.0 };
    sum_over(&sizes.at_most(&(&cut - 1u8)), SAMPLES, seconds)
        + sizes.at_least(&cut).iter().map(|n| seconds(&n)).sum::<f64>()
}

/// What to say of a search that is likely to take years. It is not refused, as the group may be one
/// of the few that have a small step.
pub(super) fn warning(search: &GroupSearch) -> Option<String> {
    let SearchCost { seconds, is_lower_bound, .. } = search.cost();
    let group = search.group();
    (!search.is_over() && ensure_time(seconds, "").is_err()).then(|| {
        format!(
            "a typical group of {} seats among {} would take {} {} on one core; searching on, as this one may have a small step. To bound the search, give -p a nearer end",
            group.seats().len(),
            group.n(),
            if is_lower_bound { "more than" } else { "about" },
            duration(seconds)
        )
    })
}
