//! From a table to a formula.

#[allow(dead_code)]
mod kinds;
