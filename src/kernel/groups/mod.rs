//! The inner loops of the searches for groups.

mod affine;
mod shapes;
mod sieve;

pub(crate) use affine::Affine;
pub(crate) use shapes::{LONGEST_SHAPE, Shapes};
pub(crate) use sieve::{BLOCK, Prefix, Sieve};
