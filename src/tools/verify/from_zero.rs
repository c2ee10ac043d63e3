//! Noticing a file that counts seats from 0.

use crate::engine::input::integer;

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
        true => Vec::from_iter(field.split_whitespace().map(raised)).join(" "),
        false => field.to_owned(),
    }
}
