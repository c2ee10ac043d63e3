//! Rows, and the text that they become.

mod schema;
mod value;

pub(crate) use schema::{Heading, Kind, Schema};
pub(crate) use value::{Column, Value};
