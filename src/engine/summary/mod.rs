//! `--group-by` and `--summary`: a table's rows, folded into one row for each group.
//!
//! Each worker folds its own rows into [`Groups`], and a [`Summarising`] source merges those. Every
//! total is exact until it is written, so it does not matter where the rows were divided.

mod cost;
mod deviation;
mod fields;
mod fractions;
mod groups;
mod index;
mod items;
mod keys;
mod listing;
mod plan;
mod quotient;
mod source;
mod stored;
mod sum;
mod totals;

pub(crate) use groups::Groups;
pub(crate) use items::Item as SummaryItem;
pub(crate) use plan::Summary;
pub(crate) use source::{Summarising, summed_up};
pub(crate) use stored::{SHARD_HEADER, upgrade_header};
