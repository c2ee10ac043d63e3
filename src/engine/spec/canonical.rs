//! The value of a flag as a stored job spells it, however it was typed.

use crate::engine::range::{RangeSpec, is_several, parse_number};

pub(super) fn evaluated_range(text: &str) -> Option<String> {
    RangeSpec::parse_with_step("", text).map(|range| range.to_string()).ok()
}

pub(super) fn evaluated_number(text: &str) -> Option<String> {
    parse_number("", text).map(|number| number.to_string()).ok()
}

/// A range of one number stays a range, since it gives the table a column.
pub(super) fn evaluated_as_written(text: &str) -> Option<String> {
    let range = evaluated_range(text);
    if !is_several(text) {
        return evaluated_number(text).or(range);
    }
    let range = range.unwrap_or_else(|| text.split_whitespace().collect());
    Some(if is_several(&range) { range } else { format!("{range}..{range}") })
}
