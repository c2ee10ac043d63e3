//! How the tables of impossible sets are checked.

use num_traits::ToPrimitive;

use super::spec::Impossible;
use super::witness::{IMPOSSIBLE, LARGEST_LISTED, UNDECIDED};
use crate::engine::input::fields::{compare, positive, positives};
use crate::engine::{Checks, FoundRow, RowCheck, Shape, Spec, Table, Trial, Value};
use crate::math::groups::witness::{LARGEST_CIRCLE, can_leave_first, others};
use crate::tables::LeastStep;
use crate::{Error, Result};

const WITNESS: Shape = Shape {
    if_empty: Some(("leave", "{} undecided rows, which claim nothing")),
    ..Shape::new(&["n", "leave"], &["keep", "verdict"])
};

impl Checks for Impossible {
    fn trials(&self) -> &'static [Trial] {
        &[Trial::Literal("-n 1..10")]
    }

    fn shapes(&self) -> &'static [Shape] {
        const { &[WITNESS, Shape::new(&["n", "keep"], &[])] }
    }

    fn guesses(&self, columns: &[String], _: &[&[String]]) -> Option<Vec<Box<dyn Spec>>> {
        Some(vec![Box::new(Self::default().any(columns[1] == "leave"))])
    }

    fn row_check(&self, _: &Shape) -> Option<Result<RowCheck>> {
        Some(Ok(RowCheck::new("solving for the step", |row| match row.columns[1] == "leave" {
            true => check_witness(row.columns, row.fields),
            false => check_set(row),
        })))
    }
}

fn check_set(FoundRow { fields, settings, .. }: &FoundRow) -> Result<()> {
    let search = LeastStep::new(positive("n", &fields[0])?).keep(positives("keep", &fields[1])?);
    let row = Table::new(search).columns("p").batches(settings)?.rows().next().transpose()?;
    match row.as_deref() {
        Some([step]) if !step.is_empty() => {
            Err(Error::check_failed(format!("step {step} leaves these seats")))
        }
        _ => Ok(()),
    }
}

/// Any impossible set is right, and not only the one that `--any` would find.
fn check_witness(columns: &[String], row: &[String]) -> Result<()> {
    let has_keep = columns.iter().any(|name| name == "keep");
    let largest = if has_keep { LARGEST_LISTED } else { LARGEST_CIRCLE };
    let n = positive("n", &row[0])?.to_u64().filter(|&n| n <= largest).ok_or_else(|| {
        Error::unfinished(format!("column n: a table with these columns ends at {largest}"))
    })?;
    let leave = (!row[1].is_empty()).then(|| seats(n, &row[1])).transpose()?;
    for (column, found) in columns.iter().zip(row).skip(2) {
        let right = match (column.as_str(), &leave) {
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
