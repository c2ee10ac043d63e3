//! Comparing a field of the user's file with the right one.

use num_bigint::BigUint;

use crate::engine::input::{
    Likeness, decimal, excerpt, integer, is_spreadsheet_rounding, likeness,
};
use crate::limits::abridged;
use crate::{Error, Result};

pub(super) const ROUNDING_ADVICE: &str =
    "a spreadsheet keeps 15 digits and has rounded it; import the column as text";

/// The columns that hold seats, or places in a deck.
const SEAT_COLUMNS: [&str; 7] =
    ["survivor", "seat", "keep", "leave", "pile", "positions", "position"];

pub(super) const FROM_ZERO: &str =
    "every seat compared is one too low, so the file may count from 0; here seats count from 1";

/// `field` as it would be if the file counted seats from 1 and not from 0.
pub(super) fn counted_from_one(column: &str, field: &str) -> String {
    let raised = |word: &str| match integer(word) {
        Ok(Some(seat)) => (seat + 1u8).to_string(),
        _ => word.to_owned(),
    };
    match SEAT_COLUMNS.contains(&column) {
        true => {
            field.split_whitespace().flat_map(|word| [" ".into(), raised(word)]).skip(1).collect()
        }
        false => field.to_owned(),
    }
}

/// What [`compare`] found, where the job is only assumed and so the file may be right.
pub(super) fn as_supposition(finding: &Error) -> String {
    finding.to_string().replace("and should be", "and that job gives")
}

/// Fails unless `found` says the same as `right`.
pub(super) fn compare(column: &str, found: &str, right: &str) -> Result<()> {
    if found == right {
        return Ok(());
    }
    let about_column = |error: Error| error.about(format_args!("column {column}"));
    let is_same = match decimal(right) {
        _ if found.contains("..") => false,
        Some(right) => match integer(found).map_err(about_column)? {
            Some(number) if number != right && is_spreadsheet_rounding(&number, &right) => {
                return Err(about_column(Error::bad_input(format!("{number}: {ROUNDING_ADVICE}"))));
            }
            number => number == Some(right),
        },
        None if right.parse::<f64>().is_ok() => {
            match likeness(found, right).map_err(about_column)? {
                Likeness::Rounded => {
                    return Err(about_column(Error::bad_input(format!(
                        "{} is {} rounded, as a spreadsheet does; use the original file, or import the column as text",
                        excerpt(found),
                        excerpt(right)
                    ))));
                }
                likeness => matches!(likeness, Likeness::Same),
            }
        }
        None => found.split_whitespace().eq(right.split_whitespace()),
    };
    if is_same {
        return Ok(());
    }
    let show = |field: String| if field.is_empty() { "empty".to_owned() } else { field };
    let (found, right) = (show(excerpt(found)), show(abridged(right)));
    Err(Error::check_failed(format!("{column} is {found}, and should be {right}")))
}

pub(super) fn positive(column: &str, field: &str) -> Result<BigUint> {
    if field.is_empty() {
        return Err(Error::bad_input(format!(
            "column {column} is empty; fill it, or remove the row"
        )));
    }
    let number = integer(field).map_err(|error| error.about(format_args!("column {column}")))?;
    number.and_then(|number| number.try_into().ok()).filter(|n| *n != BigUint::ZERO).ok_or_else(
        || {
            Error::bad_input(format!(
                "column {column}: `{}` is not a number from 1 up",
                excerpt(field)
            ))
        },
    )
}

/// The numbers of a field that holds several.
pub(super) fn positives(column: &str, field: &str) -> Result<Vec<BigUint>> {
    let first = positive(column, field.split_whitespace().next().unwrap_or_default());
    let others = field.split_whitespace().skip(1).map(|word| positive(column, word));
    [first].into_iter().chain(others).collect()
}

pub(super) fn joined(numbers: &[BigUint], separator: &str) -> String {
    numbers.iter().map(BigUint::to_string).collect::<Vec<_>>().join(separator)
}
