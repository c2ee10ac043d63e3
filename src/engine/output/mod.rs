//! Rows, and the text that they become.
//!
//! Workers filter rows and turn them into lines ([`Rows`]). The [`Sink`] then does what depends on
//! their order.

mod aligned;
mod digits;
mod layout;
mod lines;
mod rows;
mod sink;
mod text;

use super::rows::{Column, Schema, Value};
pub(crate) use layout::{Format, Layout};
pub(crate) use rows::{Block, Rows};
pub(crate) use sink::{Cut, Sink, SinkState};
pub(crate) use text::Text;
