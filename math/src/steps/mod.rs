//! "First equals last": the steps that leave a chosen seat as the survivor.
//!
//! One pass of the recurrence for a step serves every circle up to its size, and many steps go
//! through it at once on vector instructions. Everything here runs on the calling thread.
//!
//! ```
//! # use josephus_math as josephus;
//! use josephus::circle::Start;
//! use josephus::steps::{least_step, least_steps};
//! assert_eq!(least_step(7, 1, &Start::default())?, Some(11));
//! assert_eq!(least_steps(1..=7, 1)?, [1, 2, 5, 2, 4, 3, 11]);
//! # Ok::<(), josephus::Error>(())
//! ```

mod backend;
mod forecasting;
#[cfg(feature = "gpu")]
#[doc(hidden)]
pub mod gpu;
#[doc(hidden)]
pub mod kernel;
#[allow(missing_docs)]
mod leaping;
#[allow(missing_docs)]
mod method;
#[doc(hidden)]
pub mod one_step;
#[allow(missing_docs)]
mod period;
#[allow(missing_docs)]
mod seating;
#[doc(hidden)]
pub mod side_by_side;
#[cfg(test)]
mod tests;
#[allow(missing_docs)]
mod tile;
#[allow(missing_docs)]
mod wanted;

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

#[doc(hidden)]
pub use backend::{Backend, TASK_SECONDS};
#[doc(hidden)]
pub use leaping::Shape;
#[doc(hidden)]
pub use method::{Mixture, TileMethod};
#[doc(hidden)]
pub use period::{Period, checked_lcm};
#[doc(hidden)]
pub use seating::{Origin, Seating};
#[doc(hidden)]
pub use tile::{Confirmation, Descent, Tile};
#[doc(hidden)]
pub use wanted::Wanted;

use crate::circle::{Rule, Start};
use crate::forecast::cost::block_len;
use crate::interrupt;
use crate::limits::{ensure_memory, ensure_time};
use crate::simd::Level;
use crate::steps::kernel::{CaseSet, Hit, LaneRun};
use crate::{Error, Result};

/// The steps of a tile, unless a forecast wants more. Finding each row's residues is then under 5% of the work.
const TILE_LANES: u64 = 4096;

/// The steps in a range that leave one seat last, in ascending order. See [`steps`].
#[derive(Clone, Debug)]
pub struct Steps {
    search: Search,
    found: VecDeque<u64>,
}

impl Iterator for Steps {
    type Item = u64;

    fn next(&mut self) -> Option<u64> {
        while self.found.is_empty() {
            // An item cannot be an error, and to end early would pass for having no more steps.
            let tile = self.search.next_tile(|| Ok(()));
            let (first, hits) = tile.expect("the sweep and the jump take every tile")?;
            self.found.extend(hits.iter().map(|hit| first + u64::from(hit.lane)));
        }
        self.found.pop_front()
    }
}

/// The steps in `range` that leave `seat` as the last of `n`, found lazily.
///
/// About one step in `n` does. Each step tried takes O(min(n, p log n)) time; the memory is O(1).
///
/// # Errors
/// If `seat` or the start is not in `1..=n`, or the range holds 0.
///
/// ```
/// # use josephus_math as josephus;
/// use josephus::circle::Start;
/// let steps = josephus::steps::steps(5, 1, &Start::default(), 1..=20)?;
/// assert_eq!(steps.collect::<Vec<_>>(), [4, 8, 15, 18, 19]);
/// # Ok::<(), josephus::Error>(())
/// ```
pub fn steps(n: u64, seat: u64, start: &Start, range: RangeInclusive<u64>) -> Result<Steps> {
    ensure_seated(n, seat, start)?;
    if range.contains(&0) {
        return Err(Error::bad_input("the step p must be at least 1"));
    }
    let search = Search::new(&[(n, seat)], start, range, false);
    Ok(Steps { search, found: VecDeque::new() })
}

/// The least step that leaves `seat` as the last of `n`; `None` if that seat is the first out.
///
/// The step is typically about `n`, and the time O(n²); the memory is O(1).
///
/// # Errors
/// If `seat` or the start is not in `1..=n`, or the search is expected to take over a year.
///
/// ```
/// # use josephus_math as josephus;
/// use josephus::circle::Start;
/// let start = Start::FirstOut(1u8.into());
/// assert_eq!(josephus::steps::least_step(17, 13, &start)?, Some(7));
/// assert_eq!(josephus::steps::least_step(17, 1, &start)?, None);
/// # Ok::<(), josephus::Error>(())
/// ```
pub fn least_step(n: u64, seat: u64, start: &Start) -> Result<Option<u64>> {
    ensure_seated(n, seat, start)?;
    Ok(least_of(&[(n, seat)], start)?.into_iter().find(|&p| p > 0))
}

/// For each size in `sizes`, the least step that leaves `seat` last, counting from seat 1.
///
/// The whole table is one sweep: O(N² log N) time for sizes up to N, and O(1) memory for each size.
///
/// # Errors
/// If `seat` is not in the smallest circle, or the table needs too much memory or over a year.
///
/// ```
/// # use josephus_math as josephus;
/// assert_eq!(josephus::steps::least_steps(2..=6, 1)?, [2, 5, 2, 4, 3]);
/// # Ok::<(), josephus::Error>(())
/// ```
pub fn least_steps(sizes: RangeInclusive<u64>, seat: u64) -> Result<Vec<u64>> {
    if sizes.is_empty() {
        return Ok(Vec::new());
    }
    ensure_seated(*sizes.start(), seat, &Start::default())?;
    ensure_room(sizes.end() - sizes.start() + 1)?;
    least_of(&sizes.map(|n| (n, seat)).collect::<Vec<_>>(), &Start::default())
}

/// For each seat of `n` in turn, the least step that leaves it last, counting from seat 1.
///
/// One sweep: O(n² log n) time and O(n) memory.
///
/// # Errors
/// If `n` is 0, or the table needs too much memory or over a year.
///
/// ```
/// # use josephus_math as josephus;
/// assert_eq!(josephus::steps::least_steps_by_seat(5)?, [4, 5, 2, 3, 1]);
/// # Ok::<(), josephus::Error>(())
/// ```
pub fn least_steps_by_seat(n: u64) -> Result<Vec<u64>> {
    ensure_seated(n, 1, &Start::default())?;
    ensure_room(n)?;
    least_of(&(1..=n).map(|seat| (n, seat)).collect::<Vec<_>>(), &Start::default())
}

fn ensure_seated(n: u64, seat: u64, start: &Start) -> Result<()> {
    Rule::step(1)?.with_start(start.clone())?.ensure_fits(&n.into())?;
    if !(1..=n).contains(&seat) {
        return Err(Error::bad_input(format!(
            "a circle of {n} has no seat {seat}; choose a seat in 1..{n}"
        )));
    }
    Ok(())
}

fn ensure_room(cases: u64) -> Result<()> {
    ensure_memory(96.0 * cases as f64, "the table of least steps")?;
    if cases > u64::from(u32::MAX / 2) {
        return Err(Error::unfinished("one table holds at most 2^31 least steps; ask in parts"));
    }
    Ok(())
}

/// The least step of each case, or 0 for the seat that is first out.
fn least_of(cases: &[(u64, u64)], start: &Start) -> Result<Vec<u64>> {
    let mut search = Search::new(cases, start, 1..=u64::MAX, true);
    let top = search.wanted.top();
    let (lanes, reach) = (top as f64, search.wanted.reach);
    let (largest_step, share) = (lanes, cases.len() as f64 / lanes);
    let shape =
        Shape { lanes, runs: 1.0, largest_step, stride: 1.0, top, targets: 1.0, share, reach };
    ensure_time(search.methods.seconds(&shape), "the search for the least step")?;

    let mut least = vec![0; cases.len()];
    let mut open = search.wanted.open.clone();
    while let Some((first, hits)) = search.next_tile(interrupt::check)? {
        for hit in &hits {
            least[hit.case as usize] = first + u64::from(hit.lane);
            open.remove(hit.case);
        }
        if !hits.is_empty() {
            search.wanted = Arc::new(search.wanted.narrowed(&open));
        }
    }
    Ok(least)
}

/// Consecutive steps, a tile at a time.
#[derive(Clone, Debug)]
struct Search {
    wanted: Arc<Wanted>,
    seating: Seating,
    methods: Mixture,
    untried: RangeInclusive<u64>,
    lanes: u64,
}

impl Search {
    fn new(
        cases: &[(u64, u64)],
        start: &Start,
        untried: RangeInclusive<u64>,
        first_only: bool,
    ) -> Self {
        let seating = Seating::new(start);
        let open = CaseSet::full(cases.len());
        let wanted = Arc::new(Wanted::new(&seating, cases.iter().copied(), &open, first_only));
        let methods = Mixture::fastest(Level::best(), false);
        Self { wanted, seating, methods, untried, lanes: 128 }
    }

    /// The first step of the next tile, and its hits. Tiles grow, so that early answers are cheap.
    /// `check` is called between short stretches of work.
    fn next_tile(&mut self, check: fn() -> Result<()>) -> Result<Option<(u64, Vec<Hit>)>> {
        if self.untried.is_empty() || self.wanted.targets.is_empty() {
            return Ok(None);
        }
        let first = *self.untried.start();
        let len = (self.untried.end() - first).min(self.lanes - 1) as usize + 1;
        self.untried.nth(len - 1);
        self.lanes = TILE_LANES.max(block_len(first as f64, 1.0)).min(2 * self.lanes);
        let steps = vec![LaneRun { first: first.into(), stride: 1u8.into(), len }];
        let mut descent = Descent::new(Tile { steps, wanted: Arc::clone(&self.wanted) });
        while !descent.is_finished() {
            check()?;
            descent.advance(self.methods, &self.seating, TASK_SECONDS)?;
        }
        Ok(Some((first, descent.into_hits())))
    }
}
