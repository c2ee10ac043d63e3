//! Card shuffles, as permutations.
//!
//! A deck starts as `1..=n` from the top. A [`Kind`] is one way to shuffle it, a [`Shuffle`] is
//! several in a row, repeated, and dealing either gives a [`Permutation`].

mod cycle_type;
mod kind;
mod permutation;

use num_bigint::BigInt;
use num_traits::One;

pub use cycle_type::CycleType;
pub use kind::Kind;
pub use permutation::Permutation;

use crate::circle::Rule;
use crate::{Error, Result};

/// One or more kinds, done one after the other, and the whole repeated.
///
/// ```
/// use josephus::{circle::Rule, shuffle::{Kind, Shuffle}};
/// let shuffle = Shuffle::new(&[Kind::Monge, Kind::FaroIn])?;
/// assert_eq!(shuffle.deal(8, &Rule::step(2)?)?.pile(), [1, 8, 3, 6, 5, 4, 7, 2]);
/// # Ok::<(), josephus::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shuffle {
    /// Never empty.
    kinds: Vec<Kind>,
    times: BigInt,
}

impl Shuffle {
    /// Each of `kinds` in turn, once.
    ///
    /// # Errors
    /// If there are none.
    pub fn new(kinds: &[Kind]) -> Result<Self> {
        if kinds.is_empty() {
            return Err(Error::bad_input("a shuffle needs at least one kind"));
        }
        Ok(Self { kinds: kinds.to_vec(), times: BigInt::one() })
    }

    /// This whole shuffle, `times` over; a negative number undoes it.
    pub fn repeated(self, times: BigInt) -> Self {
        Self { times: self.times * times, ..self }
    }

    /// Whether any of the kinds counts cards out, and so uses the [`Rule`].
    pub fn counts(&self) -> bool {
        self.kinds.iter().any(|kind| kind.counts())
    }

    /// Shuffles `n` cards, in O(n log n) time at most for each kind, and O(n) memory.
    ///
    /// # Errors
    /// If `n` is 0, the rule starts outside the deck, or the deck does not fit in memory.
    pub fn deal(&self, n: u64, rule: &Rule) -> Result<Permutation> {
        let once = self.once(|kind| kind.deal(n, rule))?;
        Ok(if self.times.is_one() { once } else { once.pow(&self.times) })
    }

    /// The kinds in turn, each dealt by `deal`, and not repeated.
    fn once(&self, deal: impl Fn(Kind) -> Result<Permutation>) -> Result<Permutation> {
        let first = deal(self.kinds[0])?;
        self.kinds[1..].iter().try_fold(first, |deck, &kind| deck.then(&deal(kind)?))
    }
}

impl From<Kind> for Shuffle {
    fn from(kind: Kind) -> Self {
        Self { kinds: vec![kind], times: BigInt::one() }
    }
}
