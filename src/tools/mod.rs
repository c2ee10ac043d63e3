//! What is built on tables.

pub(crate) mod oeis;
pub(crate) mod plot;
