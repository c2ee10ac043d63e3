//! Gergonne's pile trick, in both directions.
//!
//! The cards are dealt into piles, the spectator points to the pile with the chosen card, and the
//! performer gathers that pile at some *rank* from the top. After enough rounds, the ranks alone
//! decide where the card lies. Ranks and positions count from 1, from the top.
//!
//! ```
//! # use josephus_math as josephus;
//! use josephus::gergonne::Trick;
//! let trick = Trick::new(3)?;
//! assert_eq!(trick.position(&[1, 3, 2])?, 10u8.into()..=10u8.into());
//! assert_eq!(trick.ranks_for(&10u8.into())?.next(), Some(vec![1, 3, 2]));
//! # Ok::<(), josephus::Error>(())
//! ```

mod dealing;
mod digits;
mod rank_lists;
#[allow(missing_docs)]
mod solver;
#[cfg(test)]
mod tests;
mod trick;

pub use rank_lists::RankLists;
#[doc(hidden)]
pub use solver::{Solver, TrickMethod};
pub use trick::Trick;
