//! The order of leaving: all of it, or one turn or seat.
//!
//! ```
//! # use josephus_math as josephus;
//! use josephus::circle::Rule;
//! use josephus::elimination::Elimination;
//! let order: Vec<u64> = Elimination::new(7, &Rule::step(3)?)?.collect();
//! assert_eq!(order, [3, 6, 2, 7, 5, 1, 4]);
//! # Ok::<(), josephus::Error>(())
//! ```

#[allow(missing_docs)]
mod circle;
mod fenwick;
mod finder;
mod iterator;
#[allow(unsafe_code, reason = "processor instructions that have no safe form")]
mod kernel;
mod passes;
mod seating;
#[allow(missing_docs)]
mod shared;
mod simulator;
#[cfg(test)]
mod tests;
mod variant;

pub use crate::survivor::{seat_at_turn, seat_at_turn_big, turn_of_seat, turn_of_seat_big};
#[doc(hidden)]
pub use circle::{Circle, CircleKind, Seats, note_turns};
pub use iterator::Elimination;
#[doc(hidden)]
pub use seating::Snapshot;
#[doc(hidden)]
pub use shared::{Findings, SharedSimulation, misfit};
pub use simulator::Method;
#[doc(hidden)]
pub use simulator::Simulator;
