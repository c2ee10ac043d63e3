//! The inner loops of the searches for groups.

mod affine;
mod checklist;
mod filter;
mod patterns;
mod shapes;
mod sieve;

pub use affine::AffineMap;
pub use checklist::Checklist;
pub use filter::Filter;
pub use patterns::Patterns;
pub use shapes::{LONGEST_SHAPE, Shapes};
pub use sieve::{BLOCK, Prefix, Sieve};
