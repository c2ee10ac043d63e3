//! The mathematics of `josephus`: a folder for each topic, with its kernels (its vector loops) inside.
//!
//! Nothing here reads a user's file, starts a thread or prints.
//!
//! Programs should depend on the crate `josephus-engine`, which shows the stable part of this one.
//! What is marked `doc(hidden)` serves that crate alone, and may change.

// Most of what is public here is public to the engine alone.
#![allow(missing_docs, clippy::len_without_is_empty)]

pub mod arithmetic;
pub mod certificate;
pub mod circle;
pub mod elimination;
mod error;
pub mod gergonne;
pub mod groups;
pub mod interrupt;
mod lazy;
pub mod leap;
pub mod limits;
pub mod progression;
pub mod runs;
pub mod shuffle;
pub mod simd;
pub mod sizes;
pub mod steps;
pub mod survivor;
#[cfg(test)]
mod testing;
pub mod text;

pub use error::{Error, ErrorKind, Result};
#[doc(hidden)]
pub use lazy::Lazy;
pub use num_bigint::{BigInt, BigUint};
