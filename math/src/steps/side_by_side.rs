//! Many steps side by side, under a formula that does not read who has left.
//!
//! The formula is computed for all the steps at once, a turn at a time. A position counts from 0
//! at the next person after the gap.

use std::ops::RangeInclusive;

use crate::Result;
use crate::circle::Turn;
use crate::interrupt;
use crate::survivor::Divisor;

/// The position for a step whose count has failed or outgrown a word. It must be tried by itself.
pub const UNKNOWN: u64 = u64::MAX;

/// Counts and circles are below this in size, so that their sums fit a word.
pub const SIZE_LIMIT: u64 = 1 << 62;

/// The most positions that are followed at once.
const MOST_POSITIONS: usize = 1 << 14;

pub trait StepCounts {
    /// The count of `turn` under each of `steps`, in two's complement. It is 0 where the formula
    /// fails, or is not known to be within [`SIZE_LIMIT`].
    fn counts(&mut self, turn: Turn, steps: &[u64]) -> &[u64];
}

/// Reduces counts by whole laps.
struct LapDivisor {
    left: Divisor,
    /// Enough whole laps to make any count positive.
    laps: u64,
}

impl LapDivisor {
    fn new(left: u64) -> Self {
        Self { left: Divisor::new(left), laps: (SIZE_LIMIT + 1).next_multiple_of(left) }
    }

    /// `ahead` more than the number that `count` passes over.
    #[inline]
    fn passed_over(&self, count: u64, ahead: u64) -> u64 {
        let onward = count.wrapping_sub(u64::from(count.cast_signed() > 0));
        self.left.div_rem((self.laps + ahead).wrapping_add(onward)).1
    }
}

/// Takes each step's survivor through the `sizes` of a circle that began with `n`.
pub fn climb(
    formula: &mut impl StepCounts,
    steps: &[u64],
    positions: &mut [u64],
    (n, sizes): (u64, RangeInclusive<u64>),
) -> Result<()> {
    for left in sizes {
        interrupt::check()?;
        if positions.iter().all(|&position| position == UNKNOWN) {
            break;
        }
        let (counts, laps) =
            (formula.counts(Turn::numbered(n - left + 1, left), steps), LapDivisor::new(left));
        for (position, &count) in positions.iter_mut().zip(counts) {
            let is_known = count != 0 && *position != UNKNOWN;
            *position = if is_known { laps.passed_over(count, *position + 1) } else { UNKNOWN };
        }
    }
    Ok(())
}

/// Moves `positions` past one departure, and says whether it was somebody else's.
#[inline]
pub(super) fn stay_in(positions: &mut [u64], passed_over: u64, left: u64) -> bool {
    let mut stays = true;
    for position in positions {
        stays &= *position != passed_over;
        let (ahead, wraps) = position.overflowing_sub(passed_over + 1);
        *position = ahead.wrapping_add(if wraps { left } else { 0 });
    }
    stays
}

/// The indices of the steps that may leave those at `positions` last, among the `counted` of `n`
/// who are in when the first count begins. They ascend, and each has whether it surely does.
pub fn follow(
    formula: &mut impl StepCounts,
    steps: &[u64],
    (n, counted): (u64, u64),
    positions: &[u64],
) -> Result<Vec<(usize, bool)>> {
    let (size, mut found) = (positions.len(), Vec::new());
    let width = MOST_POSITIONS.div_ceil(size);
    for (first, steps) in (0..).step_by(width).zip(steps.chunks(width)) {
        let (mut steps, mut groups) = (steps.to_vec(), positions.repeat(steps.len()));
        let mut indices = Vec::from_iter(first..first + steps.len());
        let mut left = counted;
        while left > size as u64 && !steps.is_empty() {
            interrupt::check()?;
            let counts = formula.counts(Turn::numbered(n - left + 1, left), &steps);
            let (laps, mut kept) = (LapDivisor::new(left), 0);
            for (lane, &count) in counts.iter().enumerate() {
                let group = lane * size..(lane + 1) * size;
                if count == 0 {
                    found.push((indices[lane], false));
                } else if stay_in(&mut groups[group.clone()], laps.passed_over(count, 0), left) {
                    groups.copy_within(group, kept * size);
                    (steps[kept], indices[kept]) = (steps[lane], indices[lane]);
                    kept += 1;
                }
            }
            steps.truncate(kept);
            left -= 1;
        }
        found.extend(indices[..steps.len()].iter().map(|&index| (index, true)));
    }
    found.sort_unstable();
    Ok(found)
}
