//! The mathematics: a folder for each topic, with its kernels (its vector loops) inside.
//!
//! Nothing here reads a file, starts a thread or prints.

pub(crate) mod arithmetic;
pub mod certificate;
pub mod circle;
pub mod elimination;
pub mod gergonne;
pub mod groups;
pub(crate) mod interrupt;
pub(crate) mod leap;
pub(crate) mod runs;
pub mod shuffle;
pub(crate) mod simd;
pub(crate) mod sizes;
pub mod steps;
pub mod survivor;
