//! The inner loops of the searches for groups.

mod affine;
mod bits;
mod shapes;
mod sieve;

pub(crate) use affine::Affine;
pub(crate) use bits::Bits;
pub(crate) use shapes::{LONGEST_SHAPE, Shapes};
pub(crate) use sieve::{BLOCK, Prefix, Sieve};
