//! What rows are made of: typed fields, and the columns that hold them.

mod schema;
mod value;

pub(crate) use schema::{Heading, Kind, Schema};
pub(crate) use value::{Column, Value};
