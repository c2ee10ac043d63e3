//! Format version 1, which releases 0.1.0 and 0.2.0 wrote. See docs/internals/formats.md.
//!
//! Its files are laid out as today's are, but its jobs were in another language: `/` between
//! integers rounded down, doubles were taken at their word, and an undecided search counted as one
//! with no answer. So a job's words are migrated as they are read, and its work is kept only where
//! it is sure to be right.

mod cells;
mod doubts;
mod formula;
mod input;
mod lists;
mod rows;
#[cfg(test)]
mod tests;
mod words;

pub(super) use doubts::{Doubt, Work};
pub(super) use words::{migrated, with_floors_spelled_out};
