//! The recurrence row by row, for a leap in doubt and where none fits.

use crate::arithmetic::add_mod;

/// Takes `x` from row `from` to row `to` under the step `p`. In the rows `from..to`, each position
/// within `reach` of an end of its row goes to `report`, with that row.
#[inline(always)]
pub(super) fn walk(
    p: u128,
    mut x: u64,
    (from, to): (u64, u64),
    reach: Option<u64>,
    mut report: impl FnMut(u64, u64),
) -> u64 {
    let near = reach.unwrap_or(0);
    let mut look = |row: u64, x: u64| {
        if reach.is_some() && (x <= near || row - x <= near) {
            report(row, x);
        }
    };
    let mut row = from;
    if let Some(p) = u64::try_from(p).ok().filter(|&p| p < from / 8) {
        while row < to {
            look(row, x);
            // Until it nears the end of its row, the position only moves on by `p`.
            let clear = (row - x - 1).saturating_sub(near) / (p - 1).max(1);
            let rows = if x < near { 1 } else { (clear + 1).min(to - row) };
            (row, x) = (row + rows, x + rows * p);
            x -= if x >= row { row } else { 0 };
        }
        return x;
    }
    while row < to {
        // The residue falls by the quotient from row to row, for as long as the quotient stays.
        let (quotient, mut residue) = match u64::try_from(p) {
            Ok(p) => (p / (row + 1), p % (row + 1)),
            Err(_) => (
                (p / u128::from(row + 1)).try_into().unwrap_or(u64::MAX),
                (p % u128::from(row + 1)) as u64,
            ),
        };
        let end = residue.checked_div(quotient).map_or(to, |more| to.min(row + 1 + more));
        while row < end {
            look(row, x);
            row += 1;
            x = add_mod(x, residue, row);
            residue = residue.wrapping_sub(quotient);
        }
    }
    x
}
