//! The rule of the count, and its literal simulation: the oracle for every other algorithm.
//!
//! People sit in seats `1..=n`. Seats and turns count from 1, and turn `n` is the survivor's.

mod counts;
mod formula;
#[allow(missing_docs)]
mod held;
mod rule;
#[allow(missing_docs)]
mod shared_list;
mod signed;
mod simulation;
mod support;
#[allow(missing_docs)]
mod variant;

pub use counts::Counts;
#[doc(hidden)]
pub use counts::Stretch;
pub use formula::Turn;
#[doc(hidden)]
pub use formula::{CountFormula, Formula, Reads, list_one_by_one};
#[doc(hidden)]
pub use held::{HeldCounts, HeldStretch};
#[doc(hidden)]
pub use rule::{Count, Lead};
pub use rule::{Rule, Start};
#[doc(hidden)]
pub use shared_list::SharedList;
#[doc(hidden)]
pub use signed::{LONGEST_CYCLE, SignedStretch, rule_of};
pub use simulation::Simulation;
#[doc(hidden)]
pub use support::Support;
#[doc(hidden)]
pub use variant::Variant;
