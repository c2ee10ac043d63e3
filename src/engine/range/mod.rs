//! Numbers, ranges and lists, as users type them.
//!
//! Each function that reads text takes the flag that it came from, such as `-n`, for its errors.

mod listed;
mod numbers;
mod seat;
mod seats;
mod set;
mod spec;
mod syntax;
#[cfg(test)]
mod tests;
mod thousands;
mod words;

pub(crate) use numbers::Numbers;
pub(crate) use seat::SeatFormula;
pub(crate) use spec::RangeSpec;
pub(crate) use syntax::{
    SIGNED_OFFSET, is_several, parse_held, parse_number, parse_ordered, parse_positive,
    parse_signed, parse_word, unambiguous,
};
pub(crate) use words::Words;

pub(crate) use crate::math::runs::{BigRun, Run};
