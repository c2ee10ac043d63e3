//! The arithmetic of the count, which needs no knowledge of who sits where.

use crate::Result;
use crate::circle::{Count, Rule, Start, Turn};

/// Lists how many are passed over, less whole laps, on the turns after the first `gone` of `n`.
pub(super) fn list(rule: &Rule, n: u64, mut gone: u64, mut passes: &mut [u64]) -> Result<()> {
    if gone == 0
        && let Some(first) = passes.split_off_first_mut()
    {
        let is_chosen = matches!(rule.start(), Start::FirstOut(_));
        *first = if is_chosen { 0 } else { rule.try_passed_over(Turn::numbered(1, n))? };
        gone = 1;
    }
    let left = n - gone;
    match (rule.steady_word(), rule.count()) {
        _ if passes.is_empty() => {}
        (Some(step), _) => list_remainders(step - 1, left, passes),
        (_, Count::Formula(formula)) => {
            formula.list_passes(n, gone + 1, passes).map_err(|(_, error)| error)?;
        }
        _ => {
            for (at, pass) in (0..).zip(passes) {
                *pass = rule.try_passed_over(Turn::numbered(gone + at + 1, left - at))?;
            }
        }
    }
    Ok(())
}

/// Lists `number` modulo `left`, `left - 1`, ...
fn list_remainders(number: u64, mut left: u64, remainders: &mut [u64]) {
    let least = left - remainders.len() as u64;
    if number < least {
        remainders.fill(number);
    } else if number < least.saturating_mul(least) {
        // q * left + r = q * (left - 1) + (r + q), and q < left - 1, so one subtraction reduces it.
        let (mut quotient, mut remainder) = (number / left, number % left);
        for slot in remainders {
            *slot = remainder;
            left -= 1;
            remainder += quotient;
            quotient += u64::from(remainder >= left);
            remainder = remainder.min(remainder.wrapping_sub(left));
        }
    } else if number < 1 << 52 {
        // While number + divisor < 2^53, rounding cannot lift the quotient to the next integer.
        for (at, slot) in (0..).zip(remainders) {
            let divisor = left - at;
            *slot = number - (number as f64 / divisor as i64 as f64) as i64 as u64 * divisor;
        }
    } else {
        (0..).zip(remainders).for_each(|(at, slot)| *slot = number % (left - at));
    }
}

/// Replaces each pass by the rank of the person who then leaves, and returns the last.
pub(super) fn into_ranks(mut rank: u64, mut left: u64, passes: &mut [u64]) -> u64 {
    for slot in passes {
        // rank <= left and the pass is below left, so one subtraction reduces their sum.
        rank += *slot;
        rank = rank.min(rank.wrapping_sub(left));
        *slot = rank;
        left -= 1;
    }
    rank
}

#[cfg(test)]
mod tests {
    #[test]
    fn remainders_are_exact_on_both_sides_of_each_shortcut() {
        for left in [9, 10, 1000, 1 << 26, (1 << 32) + 9, 1 << 40] {
            let least: u64 = left - 9;
            let multiple = (1 << 52) / left * left;
            for seam in [least, left, least.saturating_mul(least), multiple, 1 << 52, u64::MAX] {
                for number in seam.saturating_sub(2)..=seam.saturating_add(2) {
                    let mut remainders = [0; 9];
                    super::list_remainders(number, left, &mut remainders);
                    assert_eq!(remainders, std::array::from_fn(|at| number % (left - at as u64)));
                }
            }
        }
    }
}
