//! The questions: each table's columns, state and tasks.

mod counting;

pub(crate) use counting::{Counting, Steps};

// Circles.

// Step searches.

// Groups.

// Cards.
