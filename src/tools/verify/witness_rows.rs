//! Checking a row of `impossible --any`. Any impossible set is right, not only the one we would find.

use num_traits::ToPrimitive;

use super::fields::{compare, positive, positives};
use crate::engine::Value;
use crate::math::groups::witness::{LARGEST_CIRCLE, can_leave_first, others};
use crate::tables::impossible::witness::{IMPOSSIBLE, LARGEST_LISTED, UNDECIDED};
use crate::{Error, Result};

/// `columns` begin with `n` and `leave`.
pub(super) fn check(columns: &[&str], row: &[String]) -> Result<()> {
    let largest = if columns.contains(&"keep") { LARGEST_LISTED } else { LARGEST_CIRCLE };
    let n = positive("n", &row[0])?.to_u64().filter(|&n| n <= largest).ok_or_else(|| {
        Error::unfinished(format!("column n: a table with these columns ends at {largest}"))
    })?;
    let leave = (!row[1].is_empty()).then(|| seats(n, &row[1])).transpose()?;
    for (&column, found) in columns.iter().zip(row).skip(2) {
        let right = match (column, &leave) {
            ("keep", Some(leave)) => Value::List(others(n, leave)).to_string(),
            ("keep", None) => String::new(),
            (_, Some(_)) => IMPOSSIBLE.to_owned(),
            (_, None) => UNDECIDED.to_owned(),
        };
        compare(column, found, &right)?;
    }
    match leave {
        Some(leave) if can_leave_first(n, &leave)? => {
            Err(Error::check_failed("some step sends these seats out first"))
        }
        _ => Ok(()),
    }
}

fn seats(n: u64, field: &str) -> Result<Vec<u64>> {
    let seats = positives("leave", field)?;
    let seats: Option<Vec<u64>> =
        seats.iter().map(|seat| seat.to_u64().filter(|&seat| seat <= n)).collect();
    let mut seats =
        seats.ok_or_else(|| Error::bad_input(format!("column leave: choose seats in 1..{n}")))?;
    seats.sort_unstable();
    seats.dedup();
    Ok(seats)
}
