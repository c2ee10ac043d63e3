//! What is built on tables.

pub(crate) mod bench;
pub(crate) mod guess;
pub(crate) mod oeis;
pub(crate) mod plot;
pub(crate) mod self_test;
pub(crate) mod verify;
