//! Groups: the steps that leave given seats as the last ones standing, and the sets that no step leaves.
//!
//! ```
//! # use josephus_math as josephus;
//! use josephus::circle::Start;
//! use josephus::groups::{self, Group};
//! let first_half = Group::new(20, &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10], Start::default())?;
//! assert_eq!(groups::least_step(&first_half)?, Some(93_313u32.into()));
//! # Ok::<(), josephus::Error>(())
//! ```

mod block;
#[allow(missing_docs)]
mod census;
#[allow(missing_docs)]
mod cost;
mod cover;
mod fixed;
mod join;
mod kernel;
mod layout;
mod neighbours;
mod plan;
mod ring;
mod sample;
#[allow(missing_docs)]
mod search;
mod segment;
mod set_search;
mod span_plan;
#[cfg(test)]
mod tests;
mod tree;
#[allow(missing_docs)]
mod turns;
mod units;
mod walk;
#[doc(hidden)]
pub mod witness;

use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

#[doc(hidden)]
pub use census::{Census, CensusMethod, CensusProgress};
#[doc(hidden)]
pub use cost::SearchCost;
pub use plan::Method;
pub use ring::Group;
#[doc(hidden)]
pub use search::{GroupSearch, Position, SearchUnit};
#[doc(hidden)]
pub use turns::Progression;

use crate::simd::Level;
use crate::{BigUint, Result};

/// The least step that leaves `group`, or `None` if no step of any size does.
///
/// For `k` seats the answer is about `n` choose `k`, and the time is about its 3/4 power, or far
/// less where the seats sit together. It runs on one thread, in up to 300 MB.
///
/// # Errors
/// If the search does not fit in memory.
///
/// ```
/// # use josephus_math as josephus;
/// use josephus::{circle::Start, groups};
/// let hopeless = groups::Group::new(9, &[1, 2, 5, 8, 9], Start::default())?;
/// assert_eq!(groups::least_step(&hopeless)?, None);
/// # Ok::<(), josephus::Error>(())
/// ```
pub fn least_step(group: &Group) -> Result<Option<BigUint>> {
    let (group, steps) = (Arc::new(group.clone()), vec![Progression::every_step()]);
    GroupSearch::new(group, steps, Some(1), Method::Auto, Level::best())?.next_step()
}

/// The steps in `range` that leave `group`, in ascending order, found as they are asked for.
///
/// A range with no end gives an iterator with no end, unless no step leaves the group. The cost is
/// that of [`least_step`], with the last step taken in place of the least.
///
/// # Errors
/// If `method` does not take the circle. An item is an error if the search does not fit in memory.
///
/// ```
/// # use josephus_math as josephus;
/// use josephus::{BigUint, circle::Start, groups};
/// let friends = groups::Group::new(41, &[16, 31], Start::default())?;
/// let mut steps = groups::steps(&friends, ..BigUint::from(100u8), groups::Method::Auto)?;
/// assert_eq!(steps.next().transpose()?, Some(3u8.into()));
/// # Ok::<(), josephus::Error>(())
/// ```
pub fn steps<R: RangeBounds<BigUint>>(
    group: &Group,
    range: R,
    method: Method,
) -> Result<impl Iterator<Item = Result<BigUint>> + use<R>> {
    let mut part = Progression::every_step();
    match range.start_bound() {
        Bound::Included(first) => part.first = part.first.max(first.clone()),
        Bound::Excluded(before) => part.first += before,
        Bound::Unbounded => {}
    }
    part.last = match range.end_bound() {
        Bound::Included(last) => Some(last.clone()),
        Bound::Excluded(end) => Some(end.max(&part.first) - 1u8),
        Bound::Unbounded => None,
    };
    let search =
        GroupSearch::new(Arc::new(group.clone()), vec![part], None, method, Level::best())?;
    let mut search = Some(search);
    Ok(std::iter::from_fn(move || {
        let step = search.as_mut()?.next_step();
        search.take_if(|_| step.is_err());
        step.transpose()
    }))
}

/// The sets of seats among `n` that no step leaves, by size and then in dictionary order.
///
/// About 2^n * 40 ns on one thread up to 34 people, in a few MB.
///
/// # Errors
/// If `n` is above 46.
///
/// ```
/// # use josephus_math as josephus;
/// let sets = josephus::groups::impossible_sets(9)?;
/// assert_eq!(sets, [[1, 2, 5, 8, 9], [2, 3, 4, 5, 8], [2, 5, 6, 7, 8]]);
/// # Ok::<(), josephus::Error>(())
/// ```
pub fn impossible_sets(n: u64) -> Result<Vec<Vec<u64>>> {
    Census::new(n, CensusMethod::Cover, Level::best())?.take()
}

/// How many sets of seats among `n` some step leaves, with the full and the empty set (A208849).
///
/// The cost is that of [`impossible_sets`].
///
/// # Errors
/// If `n` is above 46.
///
/// ```
/// # use josephus_math as josephus;
/// assert_eq!(josephus::groups::count_possible_sets(9)?, 509);
/// # Ok::<(), josephus::Error>(())
/// ```
pub fn count_possible_sets(n: u64) -> Result<u64> {
    impossible_sets(n).map(|sets| (1 << n) - sets.len() as u64)
}
