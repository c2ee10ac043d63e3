//! Reading a field of a file that is being verified, and comparing it with the right one.

use num_bigint::{BigInt, BigUint};

use super::{Likeness, decimal, excerpt, integer, is_spreadsheet_rounding, likeness};
use crate::text::abridged;
use crate::{Error, Result};

pub(crate) const ROUNDING_ADVICE: &str =
    "a spreadsheet keeps 15 digits and has rounded it; import the column as text";

/// Fails unless `found` says the same as `right`.
pub(crate) fn compare(column: &str, found: &str, right: &str) -> Result<()> {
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

fn number(column: &str, field: &str) -> Result<Option<BigInt>> {
    if field.is_empty() {
        return Err(Error::bad_input(format!(
            "column {column} is empty; fill it, or remove the row"
        )));
    }
    integer(field).map_err(|error| error.about(format_args!("column {column}")))
}

fn is_not(wanted: &str, column: &str, field: &str) -> Error {
    Error::bad_input(format!("column {column}: `{}` is not {wanted}", excerpt(field)))
}

pub(crate) fn whole(column: &str, field: &str) -> Result<BigInt> {
    number(column, field)?.ok_or_else(|| is_not("an integer", column, field))
}

pub(crate) fn positive(column: &str, field: &str) -> Result<BigUint> {
    let number = number(column, field)?.and_then(|number| number.try_into().ok());
    number
        .filter(|n| *n != BigUint::ZERO)
        .ok_or_else(|| is_not("a number from 1 up", column, field))
}

/// The numbers of a field that holds several.
pub(crate) fn positives(column: &str, field: &str) -> Result<Vec<BigUint>> {
    let first = positive(column, field.split_whitespace().next().unwrap_or_default());
    let others = field.split_whitespace().skip(1).map(|word| positive(column, word));
    [first].into_iter().chain(others).collect()
}
