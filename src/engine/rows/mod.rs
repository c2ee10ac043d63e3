//! What rows are made of: typed fields, and the columns that hold them.

mod batch;
mod digits;
pub(crate) mod fraction;
mod index;
mod schema;
mod value;

pub use batch::{Array, Batch};
pub use digits::Digits;
pub use fraction::Fraction;
pub(crate) use index::Index;
pub(crate) use schema::{Derivation, Schema};
pub use schema::{Heading, Kind};
pub(crate) use value::Column;
pub use value::Value;
