//! The vector and GPU loops: the only place where `unsafe` is allowed.

#![allow(unsafe_code)]

pub(crate) mod elimination;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;
pub(crate) mod groups;
mod level;
pub(crate) mod shuffle;
pub(crate) mod steps;
pub(crate) mod survivor;

pub(crate) use level::{Level, vectorized};
