//! What becomes of rows: text, or batches of typed columns.
//!
//! Workers filter rows and turn them into lines or columns ([`Rows`]). The [`Sink`] then does what depends on
//! their order.

mod aligned;
mod cost;
mod digits;
mod layout;
mod lines;
mod markup;
mod printing;
mod rows;
mod sink;
mod text;

use super::rows::{Batch, Column, Heading, Schema, Value};
pub(crate) use cost::RowCost;
pub use layout::Format;
pub(crate) use layout::{Form, Layout};
pub(crate) use rows::{Block, NamedRow, Rows};
pub(crate) use sink::{Cut, Sink, SinkState};
pub(crate) use text::Text;
