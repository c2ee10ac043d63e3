//! Card shuffles, as permutations.
//!
//! A deck starts as `1..=n` from the top. A [`Kind`] is one way to shuffle it, and a [`Move`] is a
//! kind or a way that needs a number, such as a cut. A [`Shuffle`] is several in a row, repeated, and
//! dealing it gives a [`Permutation`].

mod affine;
mod by_hand;
#[allow(missing_docs)]
mod counted;
mod cycle_type;
#[allow(missing_docs)]
mod doubling;
mod growing;
mod kernel;
mod kind;
#[allow(missing_docs)]
mod long_cycles;
#[allow(missing_docs)]
mod method;
mod moves;
#[allow(missing_docs)]
mod path;
mod permutation;
mod short_cycles;
#[allow(missing_docs)]
mod steady;
#[cfg(test)]
mod tests;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use affine::Affine;
#[doc(hidden)]
pub use counted::CountedDecks;
pub use cycle_type::CycleType;
#[doc(hidden)]
pub use doubling::Doubling;
pub use kind::Kind;
#[doc(hidden)]
pub use long_cycles::{LongCycles, order_of_power};
#[doc(hidden)]
pub use method::CycleMethod;
pub use moves::Move;
#[doc(hidden)]
pub use path::CardPath;
pub use permutation::Permutation;
#[doc(hidden)]
pub use steady::Steady;

use crate::circle::Rule;
use crate::simd::Level;
use crate::{Error, Result};

/// One or more moves, done one after the other, and the whole repeated.
///
/// ```
/// # use josephus_math as josephus;
/// use josephus::{circle::Rule, shuffle::{Kind, Shuffle}};
/// let shuffle = Shuffle::new(&[Kind::Monge, Kind::FaroIn])?;
/// assert_eq!(shuffle.deal(8, &Rule::step(2)?)?.pile(), [1, 8, 3, 6, 5, 4, 7, 2]);
/// # Ok::<(), josephus::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shuffle {
    /// Never empty.
    moves: Vec<Move>,
    times: BigInt,
}

impl Shuffle {
    /// Each of `kinds` in turn, once.
    ///
    /// # Errors
    /// If there are none.
    pub fn new(kinds: &[Kind]) -> Result<Self> {
        Self::from_moves(kinds.iter().copied().map(Move::from))
    }

    /// Each of `moves` in turn, once.
    ///
    /// # Errors
    /// If there are none.
    pub fn from_moves(moves: impl IntoIterator<Item = Move>) -> Result<Self> {
        let moves: Vec<_> = moves.into_iter().collect();
        if moves.is_empty() {
            return Err(Error::bad_input("a shuffle needs at least one kind"));
        }
        // A move that stands alone may have quick methods of its own.
        if let [Move::Repeated(step, times)] = &moves[..] {
            return Ok(Self::from_moves([Move::clone(step)])?.repeated(times.clone()));
        }
        Ok(Self { moves, times: BigInt::one() })
    }

    /// This whole shuffle, `times` over; a negative number undoes it.
    pub fn repeated(self, times: BigInt) -> Self {
        Self { times: self.times * times, ..self }
    }

    /// Whether any of the kinds counts cards out, and so uses the [`Rule`].
    pub fn counts(&self) -> bool {
        self.moves.iter().any(Move::counts)
    }

    /// Shuffles `n` cards, in O(n log n) time at most for each kind, and O(n) memory.
    ///
    /// # Errors
    /// If `n` is 0, the rule starts outside the deck, a move does not fit the deck, or the deck does
    /// not fit in memory.
    pub fn deal(&self, n: u64, rule: &Rule) -> Result<Permutation> {
        self.deal_at(n, rule, Level::best())
    }

    /// The least number of repeats that restores `n` cards.
    ///
    /// A lone faro, Monge or milk shuffle is not dealt: it costs the factoring of a number near
    /// `n` or `2 n`. Nor is one with a reversal, or a list of cuts and reversals. Any other costs at
    /// most what [`Shuffle::deal`] does.
    ///
    /// # Errors
    /// As for [`Shuffle::deal`], or if a number past 2^64 resists factoring.
    ///
    /// ```
    /// # use josephus_math as josephus;
    /// use josephus::{BigUint, circle::Rule, shuffle::{Kind, Shuffle}};
    /// let n = BigUint::from(2u8).pow(100);
    /// assert_eq!(Shuffle::from(Kind::FaroOut).order(&n, &Rule::step(2)?)?, 100u8.into());
    /// # Ok::<(), josephus::Error>(())
    /// ```
    pub fn order(&self, n: &BigUint, rule: &Rule) -> Result<BigUint> {
        self.ensure_fits(n)?;
        match self.order_by_formula(n)? {
            Some(order) => Ok(order),
            None => Ok(self.deal(cards(n)?, rule)?.order()),
        }
    }

    /// The order for `n` cards, which the moves fit, where nothing need be dealt.
    #[doc(hidden)]
    pub fn order_by_formula(&self, n: &BigUint) -> Result<Option<BigUint>> {
        let once = match self.doubling(n) {
            Some(doubling) => Some(doubling.order()?),
            None => self.affine(n).map(|map| map.cycles()).transpose()?.map(|once| once.order()),
        };
        Ok(once.map(|order| order_of_power(order, self.repeats())))
    }

    /// Fails unless every move can be done to `n` cards, and there are some.
    #[doc(hidden)]
    pub fn ensure_fits(&self, n: &BigUint) -> Result<()> {
        if n.is_zero() {
            return Err(kind::no_cards());
        }
        self.moves.iter().try_for_each(|step| step.ensure_fits(n))
    }

    pub(crate) fn deal_at(&self, n: u64, rule: &Rule, level: Level) -> Result<Permutation> {
        let once = self.once(n, |step| step.deal_at(n, rule, level))?;
        if self.times.is_one() { Ok(once) } else { once.try_pow(&self.times) }
    }

    #[doc(hidden)]
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    #[doc(hidden)]
    pub fn times(&self) -> &BigInt {
        &self.times
    }

    #[doc(hidden)]
    pub fn lone_kind(&self) -> Option<Kind> {
        if let [Move::Plain(kind)] = self.moves[..] { Some(kind) } else { None }
    }

    /// The moves, not repeated, as a doubling of `n >= 1` cards. They are one for every `n`, or none.
    #[doc(hidden)]
    pub fn doubling(&self, n: &BigUint) -> Option<Doubling> {
        use Move::Plain;
        match self.moves[..] {
            [Plain(kind)] => Doubling::of(kind, n),
            // The two orders are conjugate, so they have the same cycle type.
            [Plain(kind), Plain(Kind::Reverse)] | [Plain(Kind::Reverse), Plain(kind)] => {
                Doubling::reversed(kind, n)
            }
            _ => None,
        }
    }

    #[doc(hidden)]
    pub fn is_doubling(&self) -> bool {
        self.doubling(&BigUint::one()).is_some()
    }

    /// The moves, not repeated, as an affine map of `n` cards, which they fit.
    #[doc(hidden)]
    pub fn affine(&self, n: &BigUint) -> Option<Affine> {
        Affine::of(&self.moves, n)
    }

    /// Whether [`Self::affine`] may give a map for some `n`, with these or other numbers in the moves.
    #[doc(hidden)]
    pub fn may_be_affine(&self) -> bool {
        self.moves.iter().all(Affine::may_take)
    }

    /// How often the shuffle is done or undone, which is all that its cycle type depends on.
    #[doc(hidden)]
    pub fn repeats(&self) -> &BigUint {
        self.times.magnitude()
    }

    /// The sign for `n` cards, which the moves fit, with nothing dealt; `None` where the counts vary
    /// from turn to turn.
    #[doc(hidden)]
    pub fn sign_by_formula(&self, n: &BigUint, steady: Option<&Steady>) -> Option<i8> {
        let mut moves = self.moves.iter();
        let is_odd =
            moves.try_fold(false, |is_odd, step| Some(is_odd != step.is_odd(n, steady)?))?;
        Some(if is_odd && self.times.is_odd() { -1 } else { 1 })
    }

    /// The moves in turn, each dealt by `deal` to `n` cards, and not repeated.
    fn once(&self, n: u64, deal: impl Fn(&Move) -> Result<Permutation>) -> Result<Permutation> {
        self.ensure_fits(&n.into())?;
        let first = deal(&self.moves[0])?;
        self.moves[1..].iter().try_fold(first, |deck, step| deck.then(&deal(step)?))
    }
}

/// `n` as the size of a deck that is to be dealt.
#[doc(hidden)]
pub fn cards(n: &BigUint) -> Result<u64> {
    n.to_u64().ok_or_else(|| {
        Error::unfinished("a deck of 2^64 cards or more is too large to deal; the most is 2^31-1")
    })
}

impl From<Kind> for Shuffle {
    fn from(kind: Kind) -> Self {
        Self { moves: vec![kind.into()], times: BigInt::one() }
    }
}
