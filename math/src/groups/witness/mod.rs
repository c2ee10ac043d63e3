//! A quick search for one impossible set, among those that only a few seats leave.
//!
//! What it finds depends on `n` alone, and more effort only goes on where less has stopped. Stored
//! tables are verified by searching again, so the order of the search must not change.

mod climb;
mod orders;
mod residues;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::climb::Climb;
use self::orders::Orders;
pub use self::residues::can_leave_first;
use super::{Group, GroupSearch, Method, Progression};
use crate::circle::Start;
use crate::interrupt;
use crate::simd::Level;
use crate::{BigUint, Result};

/// The sum of two seats must fit a word.
pub const LARGEST_CIRCLE: u64 = 10u64.pow(18);

/// The search for a least step tries `n` residues at each node, which is too slow beyond this.
pub const LARGEST_SEARCHED_TWICE: u64 = 1000;

/// The partial orders tried for each unit of effort.
const ORDERS_AN_EFFORT: u64 = 1_000_000;

/// The partial orders tried before the blocks, so that a set with very few leavers comes first.
const ORDERS_AT_FIRST: u64 = 30_000;

/// Beyond this many scattered seats, one shape takes too long to count.
const MOST_SCATTERED: usize = 14;

/// The most neighbours in a block.
const LONGEST_BLOCK: u64 = 1000;

/// A block is judged by the order of its last few leavers.
const BLOCK_TAIL: usize = 10;

/// Ascending seats that no step sends out of a circle of `n` before the rest. `None` proves nothing.
pub fn find_leavers(n: u64, effort: u64) -> Result<Option<Vec<u64>>> {
    let mut climbs = climbs(n);
    let mut found = climb_until(&mut climbs, ORDERS_AT_FIRST)?;
    if found.is_none() {
        found = shortest_block(n)?;
    }
    if found.is_none() {
        found = climb_until(&mut climbs, effort.saturating_mul(ORDERS_AN_EFFORT))?;
    }
    Ok(found.map(|(shape, rotation)| {
        let mut seats = Vec::from_iter(shape.iter().map(|seat| (seat + rotation) % n + 1));
        seats.sort_unstable();
        seats
    }))
}

/// The seats of a circle of `n` that are not among the ascending `seats`.
pub fn others(n: u64, seats: &[u64]) -> Vec<u64> {
    (1..=n).filter(|seat| seats.binary_search(seat).is_err()).collect()
}

/// What [`can_leave_first`] says, by the backward search for a least step. `None` for a large circle.
pub fn has_step_by_search(n: u64, leave: &[u64]) -> Result<Option<bool>> {
    if n > LARGEST_SEARCHED_TWICE {
        return Ok(None);
    }
    let group = Arc::new(Group::new(n, &others(n, leave), Start::default())?);
    // The turns repeat within this many steps, so one band of that width holds every residue.
    let width = BigUint::from(n).pow(leave.len() as u32) * 2u8;
    for &first in leave {
        // Naming the first to leave lets the last turns rule a branch out early.
        let steps = vec![Progression { first: first.into(), stride: n.into(), last: None }];
        let search =
            GroupSearch::new(group.clone(), steps, Some(1), Method::Backward, Level::best())?;
        if search.after(width.clone(), Vec::new()).next_step()?.is_some() {
            return Ok(Some(true));
        }
    }
    Ok(Some(false))
}

/// A climb for each number of leavers at which rotations differ, with the price of its work. Sets
/// are mostly found where the last turn is the first to share some factor with `n`.
fn climbs(n: u64) -> Vec<(Climb, u64)> {
    let period = |k: usize| Orders::period(n, k as u64, k);
    let sizes = (4..=MOST_SCATTERED).filter(|&k| k as u64 <= n / 2 && period(k) > 1);
    sizes.map(|k| (Climb::new(n, k), if period(k) > period(k - 1) { 1 } else { 8 })).collect()
}

/// A shape and its rotation, if one is found before `budget` partial orders are tried in all.
fn climb_until(climbs: &mut [(Climb, u64)], budget: u64) -> Result<Option<(Vec<u64>, u64)>> {
    while climbs.iter().map(|(climb, _)| climb.tried()).sum::<u64>() < budget
        && let Some((climb, _)) = climbs.iter_mut().min_by_key(|(climb, price)| climb.due(*price))
    {
        interrupt::check()?;
        if let Some(found) = climb.step() {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// The fewest neighbours that are seen to be impossible in some rotation, and that rotation.
fn shortest_block(n: u64) -> Result<Option<(Vec<u64>, u64)>> {
    for k in 4..=LONGEST_BLOCK.min(n / 2) {
        interrupt::check()?;
        if let Some(rotation) = rotation_of_block(n, k) {
            return Ok(Some(((0..k).collect(), rotation)));
        }
    }
    Ok(None)
}

/// Where `k` neighbours can begin so that no step that fits their last turns hits any of them first.
fn rotation_of_block(n: u64, k: u64) -> Option<u64> {
    let tail = BLOCK_TAIL.min(k as usize);
    if Orders::period(n, k, tail) <= k {
        return None;
    }
    let (mut orders, mut hit) = (Orders::new(n, k, tail), Vec::new());
    orders.visit(&Vec::from_iter(0..tail as u64), |_, count| {
        hit.push(count);
        true
    });
    hit.sort_unstable();
    hit.push(hit.first()? + orders.period);
    hit.windows(2).find(|pair| pair[1] - pair[0] > k).map(|pair| pair[0] + 1)
}
