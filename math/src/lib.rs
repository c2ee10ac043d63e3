//! The mathematics of `josephus`: a folder for each topic, with its kernels (its vector loops) inside.
//!
//! Nothing here reads a user's file, starts a thread or prints.
//!
//! Programs should depend on the crate `josephus-engine`, which shows the stable part of this one.
//! What is marked `doc(hidden)` serves that crate alone, and may change.

// A module that allows `missing_docs` exports only hidden items, which the lint cannot tell.

#![allow(clippy::len_without_is_empty)]

#[doc(hidden)]
pub mod arithmetic;
pub mod certificate;
pub mod circle;
pub mod elimination;
mod error;
#[doc(hidden)]
pub mod forecast;
pub mod gergonne;
pub mod groups;
pub mod growing;
#[doc(hidden)]
pub mod interrupt;
#[allow(missing_docs)]
mod lazy;
#[doc(hidden)]
pub mod leap;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod progression;
#[doc(hidden)]
pub mod runs;
pub mod shuffle;
#[doc(hidden)]
pub mod simd;
#[doc(hidden)]
pub mod sizes;
pub mod steps;
pub mod survivor;
#[cfg(test)]
mod testing;
#[doc(hidden)]
pub mod text;

pub use error::{Error, ErrorKind, Result};
#[doc(hidden)]
pub use lazy::Lazy;
pub use num_bigint::{BigInt, BigUint};
