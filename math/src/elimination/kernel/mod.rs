//! Finding and removing people in a bitmap of who is left.
//!
//! Bit `i % 64` of word `i / 64` stands for seat `i + 1`. A person's rank is the number of people
//! left in lower seats.

mod finger;
mod tier;
mod tree;
mod walk;
mod word;

pub use finger::Finger;
pub use tree::CountTree;
pub use walk::CountPlace;
