//! Rows that name a step: each is confirmed by counting out its own circle, with no search.

use std::collections::BTreeSet;

use num_bigint::BigUint;

use super::fields::{ROUNDING_ADVICE, joined, positive, positives};
use crate::engine::Job;
use crate::engine::range::parse_positive;
use crate::limits::abridged;
use crate::math::circle::{Rule, Start};
use crate::math::survivor::seat_without_leaps;
use crate::{Error, Result};

const SPREADSHEET_DIGITS: usize = 15;

pub(super) fn start_of(reading: &[String]) -> Result<Start> {
    let job = Job(reading.to_vec());
    let seat = |flag| job.value_of(flag).map(|seat| parse_positive(flag, seat)).transpose();
    let start = seat("--start")?.map(Start::At).or(seat("--first-out")?.map(Start::FirstOut));
    Ok(start.unwrap_or_default())
}

/// `fields` are n, the seat or seats, and p.
pub(super) fn check(seat_column: &str, fields: &[String], start: &Start) -> Result<()> {
    let (n, wanted) = (positive("n", &fields[0])?, positives(seat_column, &fields[1])?);
    if wanted.iter().any(|seat| *seat > n) || BigUint::from(wanted.len()) > n {
        return Err(Error::check_failed(format!("{seat_column} is outside a circle of {n}")));
    }
    if fields[2].is_empty() {
        return Ok(());
    }
    let p = positive("p", &fields[2])?;
    let rule = Rule::big_step(p.clone())?.with_start(start.clone())?;
    let last = |from_end: usize| seat_without_leaps(&n, &(&n - from_end), &rule);
    let left: BTreeSet<BigUint> = (0..wanted.len()).map(last).collect::<Result<_>>()?;
    if left == wanted.iter().cloned().collect() {
        return Ok(());
    }
    let digits = p.to_string();
    if digits.len() > SPREADSHEET_DIGITS && digits.trim_end_matches('0').len() <= SPREADSHEET_DIGITS
    {
        let p = abridged(&digits);
        return Err(Error::bad_input(format!(
            "column p: {p} fails, and it seems that {ROUNDING_ADVICE}"
        )));
    }
    let [left, wanted] = [Vec::from_iter(left), wanted].map(|seats| abridged(&joined(&seats, " ")));
    Err(Error::check_failed(format!("step {} leaves {left} last, not {wanted}", abridged(&digits))))
}
