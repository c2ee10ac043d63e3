//! The survivor's recurrence for circles of consecutive sizes, one to a lane, under counts that
//! depend on the turn alone.
//!
//! When all have shrunk to one size, they are on consecutive turns. So a row adds a window of the
//! list of counts to the lanes, modulo that size, and the window slides by one from row to row.

use crate::circle::{Formula, Reads};
use crate::simd::{Level, vectorized};

/// A position plus a count of up to the size fits 32 bits, with its sign.
const LARGEST_CIRCLE: u64 = 1 << 30;

/// Up to here a double holds every sum and product, and the quotient is off by less than 1.
const LARGEST_COUNT: u64 = 1 << 50;

/// Adding this to a double, and taking it away, rounds to a whole number.
const ROUNDER: f64 = (3u64 << 51) as f64;

pub fn takes(formula: &Formula, n: u64) -> bool {
    formula.reads() == Reads::Turn && n <= LARGEST_CIRCLE
}

/// Takes `positions[j]`, in the circle that had `n + j` people, from the size `from` to the size
/// `to`, which is below `n`. False, with nothing changed, if some count is large or fails.
pub fn climb(
    level: Level,
    formula: &Formula,
    n: u64,
    positions: &mut [i32],
    from: u64,
    to: u64,
) -> bool {
    let mut counts = vec![0; (to - from) as usize + positions.len() - 1];
    formula.list_words(n, n - to + 1, &mut counts);
    let largest = counts.iter().map(|count| count.unsigned_abs()).max().unwrap_or(0);
    if largest > LARGEST_COUNT || counts.contains(&0) {
        return false;
    }
    let moves = counts.iter().map(|&count| count + i64::from(count < 0));
    if largest <= from {
        let moves: Vec<_> = moves.map(|step| step as i32).collect();
        vectorized!(level, _ => add_short(positions, &moves, from as i32));
    } else {
        let moves: Vec<_> = moves.map(|step| step as f64).collect();
        let mut doubles: Vec<_> = positions.iter().copied().map(f64::from).collect();
        vectorized!(level, _ => add_long(&mut doubles, &moves, from as f64));
        positions.iter_mut().zip(doubles).for_each(|(position, double)| *position = double as i32);
    }
    true
}

/// For moves of at most a lap.
#[inline(always)]
fn add_short(positions: &mut [i32], moves: &[i32], mut size: i32) {
    for window in moves.windows(positions.len()).rev() {
        size += 1;
        for (position, &step) in positions.iter_mut().zip(window) {
            // With no sign, the one of the three that lies in the circle is the least.
            let (sum, size) = (position.wrapping_add(step) as u32, size as u32);
            *position = sum.min(sum.wrapping_sub(size)).min(sum.wrapping_add(size)) as i32;
        }
    }
}

#[inline(always)]
fn add_long(positions: &mut [f64], moves: &[f64], mut size: f64) {
    for window in moves.windows(positions.len()).rev() {
        size += 1.0;
        let reciprocal = 1.0 / size;
        for (position, &step) in positions.iter_mut().zip(window) {
            let sum = *position + step;
            let rest = sum - (sum * reciprocal + ROUNDER - ROUNDER) * size;
            *position = rest + if rest < 0.0 { size } else { 0.0 };
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::circle::{Count, Rule};
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn lanes_match_the_recurrence(
            lanes in 1..70usize,
            from in prop_oneof![1..50u64, 1000..1100u64, Just(LARGEST_CIRCLE - 200)],
            rows in 1..40u64,
            seam in 0..3usize,
            raw in prop::collection::vec((0..3u64, any::<u64>(), any::<bool>()), 1..9),
        ) {
            let largest = [from, from + 1, LARGEST_COUNT][seam];
            let count = |&(kind, seed, is_back): &(u64, u64, bool)| {
                let count = if kind == 0 { largest } else { seed % largest + 1 } as i64;
                if is_back { -count } else { count }
            };
            let counts: Vec<i64> = raw.iter().map(count).chain([-1]).collect();
            let rule = Rule::signed_counts(&counts).unwrap();
            let Count::Formula(formula) = rule.count() else { unreachable!() };
            let (n, to) = (from + rows + 5, from + rows);
            let start = (0..lanes as u64).map(|j| (raw[0].1.wrapping_mul(j) % from) as i32);
            let literal = |(j, position): (u64, i32)| {
                (from + 1..=to).fold(position, |position, size| {
                    let count = counts[(n + j - size) as usize % counts.len()];
                    (i64::from(position) + count + i64::from(count < 0)).rem_euclid(size as i64) as i32
                })
            };
            let expected: Vec<i32> = (0..).zip(start.clone()).map(literal).collect();
            for level in Level::available() {
                let mut positions: Vec<i32> = start.clone().collect();
                prop_assert!(climb(level, formula, n, &mut positions, from, to));
                prop_assert_eq!(&positions, &expected, "{}", level.name());
            }
        }
    }
}
