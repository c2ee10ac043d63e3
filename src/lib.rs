//! A fast, exact engine for counting-out circles and card shuffles.
//!
//! `n` people sit in seats `1..=n`. Counting starts at seat 1 and every `p`-th person leaves.
//! Seats, turns and cards all count from 1. Every function is exact or returns an [`Error`].
//!
//! ```
//! use josephus::circle::{Rule, Simulation};
//! assert_eq!(Simulation::new(41, &Rule::step(3)?)?.last(), Some(31));
//! # Ok::<(), josephus::Error>(())
//! ```
//!
//! With the feature `engine`, the module `tables` runs whole tables, as the command line does.

// Without the command line, what only it and its tools call is unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, unused_macros))]

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod bindings;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "engine")]
mod engine;
#[cfg(feature = "engine")]
mod stored;
#[cfg(feature = "engine")]
pub mod tables;
#[cfg(test)]
mod testing;
#[cfg(feature = "cli")]
mod tools;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::ExitingAllocator;
#[cfg(feature = "cli")]
pub use cli::run_command_line;
use josephus_math::{self as math, limits, text};
pub use josephus_math::{Error, ErrorKind, Result};
pub use josephus_math::{
    certificate, circle, elimination, gergonne, groups, growing, shuffle, steps, survivor,
};
pub use num_bigint::{BigInt, BigUint};

/// The manual's page on the library, whose examples are run with the others.
#[cfg(all(doctest, feature = "engine"))]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
