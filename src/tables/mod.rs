//! The questions: each table's columns, state and tasks.

pub(crate) mod certificate;
mod counting;
pub(crate) mod gergonne;
#[cfg(test)]
pub(crate) mod testing;

pub(crate) use counting::{Counting, Steps};

// Circles.
pub(crate) mod eliminate;
pub(crate) mod grid;
#[cfg(test)]
mod shard_bounds;
pub(crate) mod survivor;

// Step searches.
pub(crate) mod step_backend;
pub(crate) mod steps;

// Groups.
pub(crate) mod impossible;
pub(crate) mod keep;

// Cards.
pub(crate) mod shuffle;
