//! The sizes of circle in which a given seat is last.
//!
//! Under a constant step `p`, one more person moves the survivor on by `p` seats, until that passes
//! the last seat. The sizes between two such wraps are a *lap*. [`LapSearch`] finds where in each lap the
//! survivor can be among seats that are [`Linear`] in `n`, and [`ClassSearch`] does the same for counts
//! that repeat. Where the counts depend on the turn alone, [`RunningSums`] follow each seat until it
//! leaves. Where each circle has its own step, a [`Diagonal`] of them shares a forecast.
//! [`Survivors`] takes every rule, one size at
//! a time. [`End`] is the size past which no row can follow, where that can be shown.

mod classes;
mod counts;
mod diagonal;
mod end;
mod follow;
mod kernel;
mod laps;
mod linear;
mod sums;
mod survivors;
#[cfg(test)]
mod tests;
mod turns;

pub use classes::ClassSearch;
pub use counts::reads_turn_alone;
pub use diagonal::{Diagonal, SteppedCircle};
pub use end::{End, Sizes};
pub use follow::{RunningSums, SizeCosts};
pub use laps::{Halt, LapSearch};
pub use linear::{Linear, SeatRange, WordRange};
pub use survivors::{Survivors, plain_step, row_by_row};
pub use turns::Person;
