//! The sequences that are not simply a column of a table.

use std::iter::{from_fn, successors};

use num_bigint::BigUint;
use num_integer::Integer;

use super::{Rows, Terms, rows};
use crate::engine::{Settings, Value};
use crate::math::circle::Rule;
use crate::math::survivor::{seat_at_turn, survivor};
use crate::{Error, Result};

pub(super) fn decimal(numbers: impl Iterator<Item = impl ToString> + 'static) -> Terms {
    Box::new(numbers.map(|number| Ok(number.to_string())))
}

fn checked(numbers: impl Iterator<Item = Result<impl ToString>> + 'static) -> Terms {
    Box::new(numbers.map(|number| Ok(number?.to_string())))
}

pub(super) fn last_column(rows: Rows) -> Terms {
    checked(rows.map(|row| row?.pop().filter(|field| *field != Value::Empty).ok_or_else(no_term)))
}

fn words(rows: Rows) -> impl Iterator<Item = Result<u64>> {
    last_column(rows).map(|term| term?.parse().map_err(|_| no_term()))
}

fn no_term() -> Error {
    Error::unfinished("the engine has no value for the next term")
}

/// The last column, cut into groups of the given lengths.
fn groups(
    rows: Rows,
    lengths: impl Iterator<Item = usize>,
) -> impl Iterator<Item = Result<Vec<u64>>> {
    let mut words = words(rows);
    lengths
        .map(move |len| (0..len).map(|_| words.next().unwrap_or_else(|| Err(no_term()))).collect())
}

pub(super) fn lowest_of_last(settings: &Settings, last: usize) -> Result<Terms> {
    let rows = rows(&format!("eliminate -n {last}.. -p 1..n --last {last}"), settings)?;
    let standing = groups(rows, std::iter::repeat(last));
    Ok(checked(standing.map(|seats| seats?.into_iter().min().ok_or_else(no_term))))
}

/// For each n, the seat whose least step is the greatest. Sizes and steps both start at `first`.
pub(super) fn hardest_seats(
    settings: &Settings,
    first: usize,
    pick: fn(u64, u64) -> u64,
) -> Result<Terms> {
    let rows = rows(&format!("least-step -n {first}.. -p {first}.. --seat all"), settings)?;
    Ok(checked(groups(rows, first..).map(move |steps| {
        let (seat, step) = (1..).zip(steps?).max_by_key(|&(_, step)| step).ok_or_else(no_term)?;
        Ok(pick(seat, step))
    })))
}

/// Moving the start moves every departure with it, so one count from seat 1 gives the answer.
pub(super) fn starts_that_remove_seat_one_half_way(settings: &Settings) -> Result<Terms> {
    let steps = words(rows("least-step -n 2.. -p 2..", settings)?);
    Ok(checked((1..).zip(steps).map(|(n, step)| {
        let seat = seat_at_turn(2 * n, n, &Rule::step(step?)?)?;
        Ok((2 * n + 1 - seat) % (2 * n) + 1)
    })))
}

fn survivors(cells: impl Iterator<Item = (u64, u64)> + 'static) -> Terms {
    checked(cells.map(|(n, p)| survivor(n, &Rule::step(p)?)))
}

/// `cell` gives `(n, p)` from the number that rises along an antidiagonal and the one that falls.
pub(super) fn antidiagonals(cell: fn(u64, u64) -> (u64, u64)) -> Terms {
    survivors((2..).flat_map(move |sum| (1..sum).map(move |rising| cell(rising, sum - rising))))
}

/// The period passes 64 bits at n = 47, which is more than 10^19 terms in.
pub(super) fn whole_periods() -> Terms {
    let periods = successors(Some((1, 1u64)), |&(n, period)| Some((n + 1, period.lcm(&(n + 1)))));
    survivors(periods.flat_map(|(n, period)| (1..=period).map(move |p| (n, p))))
}

/// The n whose survivor is seat 1, for a step of 2 or more.
///
/// With each person added, the survivor moves `step` seats on, until it passes the end of the circle.
/// Only then can it land on seat 1, so the walk jumps from one such pass to the next.
pub(super) fn sizes_sparing_seat_one(step: u32) -> impl Iterator<Item = BigUint> {
    let (mut n, mut from_first) = (BigUint::from(1u8), BigUint::ZERO);
    from_fn(move || {
        let found = (from_first == BigUint::ZERO).then(|| n.clone());
        let added = (&n - &from_first + (step - 2)) / (step - 1);
        n += &added;
        from_first = (&from_first + added * step) % &n;
        Some(found)
    })
    .flatten()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::circle::Simulation;

    #[test]
    fn the_jump_misses_no_size_that_spares_seat_one() {
        for step in 2..12 {
            let rule = Rule::step(step.into()).unwrap();
            let spares = |&n: &u64| Simulation::new(n, &rule).unwrap().last() == Some(1);
            let simulated: Vec<BigUint> = (1..400).filter(spares).map(BigUint::from).collect();
            let jumped = sizes_sparing_seat_one(step).take_while(|n| *n < 400u32.into());
            assert_eq!(jumped.collect::<Vec<_>>(), simulated, "step {step}");
        }
    }
}
