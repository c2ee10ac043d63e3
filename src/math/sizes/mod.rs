//! The sizes of circle in which a given seat is last.
//!
//! Under a constant step `p`, one more person moves the survivor on by `p` seats, until that passes
//! the last seat. The sizes between two such wraps are a *lap*. [`Laps`] finds where in each lap the
//! survivor can be among seats that are [`Linear`] in `n`. [`Survivors`] takes every rule, one size
//! at a time. [`End`] is the size past which no row can follow, where that can be shown.

mod end;
mod laps;
mod linear;
mod survivors;

pub(crate) use end::{End, Sizes};
pub(crate) use laps::{Halt, Laps};
pub(crate) use linear::{Linear, SeatRange};
pub(crate) use survivors::{Survivors, plain_step, row_by_row};
