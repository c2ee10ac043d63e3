//! The inner loops of the searches for groups.

mod affine;
mod checklist;
mod filter;
mod patterns;
mod shapes;
mod sieve;

pub(crate) use affine::Affine;
pub(crate) use checklist::Checklist;
pub(crate) use filter::Filter;
pub(crate) use patterns::Patterns;
pub(crate) use shapes::{LONGEST_SHAPE, Shapes};
pub(crate) use sieve::{BLOCK, Prefix, Sieve};
