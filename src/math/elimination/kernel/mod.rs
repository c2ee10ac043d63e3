//! Finding and removing people in a bitmap of who is left.
//!
//! Bit `i % 64` of word `i / 64` stands for seat `i + 1`. A person's rank is the number of people
//! left in lower seats.

mod sweep;
mod tier;
mod tree;
mod word;

pub(crate) use sweep::Sweep;
pub(crate) use tree::Tree;
