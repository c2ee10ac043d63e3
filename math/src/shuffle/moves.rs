//! The steps of a shuffle: a plain kind, a kind with a number, or a given permutation.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::kind::ensure_cards;
use super::{Kind, Permutation, Steady};
use crate::circle::Rule;
use crate::simd::Level;
use crate::text::abridged;
use crate::{Error, Result};

/// One step of a [`Shuffle`](super::Shuffle). The variants with a number show their piles for 7 cards.
///
/// ```
/// # use josephus_math as josephus;
/// use josephus::{circle::Rule, shuffle::{Kind, Move, Shuffle}};
/// let shuffle = Shuffle::from_moves([Move::Cut(2.into()), Kind::Reverse.into()])?;
/// assert_eq!(shuffle.deal(7, &Rule::step(2)?)?.pile(), [2, 1, 7, 6, 5, 4, 3]);
/// # Ok::<(), josephus::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// A shuffle that needs no number of its own.
    Plain(Kind),
    /// `3 4 5 6 7 1 2` for 2: that many cards, modulo `n`, go from the top to the bottom.
    Cut(BigInt),
    /// `3 6 2 5 1 4 7` for 3: the cards are dealt in turn to that many piles, at least 1. Each pile
    /// keeps its order, and the last goes on top.
    Piles(BigInt),
    /// `3 4 5 1 6 2 7` for 2: that many cards, from 0 to `n`, are cut off. The two packets interleave
    /// from the bottom up, the lower packet's card first, and what is left over goes on top.
    FaroOut(BigInt),
    /// `3 4 5 6 1 7 2` for 2: like [`Move::FaroOut`], with the cut packet's card first.
    FaroIn(BigInt),
    /// This permutation, which fits only a deck of its own size.
    Given(Arc<Permutation>),
}

impl Move {
    #[doc(hidden)]
    pub fn kind(&self) -> Option<Kind> {
        if let Self::Plain(kind) = self { Some(*kind) } else { None }
    }

    #[doc(hidden)]
    pub fn counts(&self) -> bool {
        self.kind().is_some_and(Kind::counts)
    }

    /// Fails unless this can be done to `n` cards. The methods below rely on it.
    pub(super) fn ensure_fits(&self, n: &BigUint) -> Result<()> {
        let cards = || abridged(&n.to_string());
        let problem = match self {
            Self::Piles(piles) if !piles.is_positive() => {
                "the number of piles must be at least 1".to_owned()
            }
            Self::FaroOut(cut) | Self::FaroIn(cut) if cut.is_negative() || cut.magnitude() > n => {
                format!("the number of cards cut off must be in 0..{}", cards())
            }
            Self::Given(given) if *n != given.size().into() => {
                format!("the pile has {0} cards, so n must be {0}", given.size())
            }
            _ => return Ok(()),
        };
        let name = abridged(&self.to_string());
        Err(Error::bad_input(format!("{name} does not fit a deck of {}: {problem}", cards())))
    }

    /// The plain faro or the cut that this comes to for `n` cards, if any, or else itself. `None`
    /// if it moves no card.
    pub(super) fn simplest(&self, n: &BigUint) -> Option<Cow<'_, Self>> {
        let plain = |is_out| Self::Plain(if is_out { Kind::FaroOut } else { Kind::FaroIn });
        Some(Cow::Owned(match self {
            Self::Cut(cut) if cut.magnitude().is_multiple_of(n) => return None,
            Self::Piles(piles) if piles.is_one() => return None,
            Self::FaroOut(cut) | Self::FaroIn(cut) if cut.is_zero() || cut.magnitude() == n => {
                return None;
            }
            Self::FaroOut(cut) if *cut.magnitude() == n >> 1 => plain(n.is_even()),
            Self::FaroIn(cut) if *cut.magnitude() == (n + 1u8) >> 1 => plain(n.is_odd()),
            Self::FaroIn(cut) if cut.is_one() => Self::Cut(cut.clone()),
            _ => return Some(Cow::Borrowed(self)),
        }))
    }

    /// A faro that cuts off over half of `n` cards leaves the spare ones where they are. Gives the
    /// plain faro that it does to the rest, and their number.
    pub(super) fn as_faro_of_the_bottom(&self, n: &BigUint) -> Option<(Kind, BigUint)> {
        let (kind, cut) = match self {
            Self::FaroOut(cut) => (Kind::FaroOut, cut),
            Self::FaroIn(cut) => (Kind::FaroIn, cut),
            _ => return None,
        };
        let moved = (n - cut.magnitude()) << 1u8;
        (!moved.is_zero() && moved < *n).then_some((kind, moved))
    }

    pub(super) fn deal_at(&self, n: u64, rule: &Rule, level: Level) -> Result<Permutation> {
        let size = ensure_cards(n)?;
        Ok(Permutation::from_cards(match self {
            Self::Plain(kind) => return kind.deal_at(n, rule, level),
            Self::Given(given) => return Ok(Permutation::clone(given)),
            Self::Cut(cut) => {
                let cut = at_most(&cut.mod_floor(&size.into()), size);
                (cut..size).chain(0..cut).collect()
            }
            Self::Piles(piles) => {
                let piles = at_most(piles, size);
                let mut cards = Vec::with_capacity(size as usize);
                for top in (0..piles).rev() {
                    cards.extend((top..size).step_by(piles as usize));
                }
                cards
            }
            Self::FaroOut(cut) | Self::FaroIn(cut) => {
                let cut = at_most(cut, size);
                let pairs = cut.min(size - cut);
                let (upper, lower) = (cut - pairs, size - pairs);
                let pair =
                    if let Self::FaroOut(_) = self { [upper, lower] } else { [lower, upper] };
                let mut cards = Vec::with_capacity(size as usize);
                cards.extend((0..upper).chain(cut..lower));
                cards.extend((0..pairs).flat_map(|down| pair.map(|card| card + down)));
                cards
            }
        }))
    }

    /// Whether the move is an odd permutation, from its inversions. `None` where the counts vary.
    pub(super) fn is_odd(&self, n: &BigUint, steady: Option<&Steady>) -> Option<bool> {
        // Whether `m (m - 1) / 2` is odd.
        let has_odd_pairs = |m: &BigUint| m.bit(1);
        Some(match self {
            Self::Plain(kind) => kind.is_odd(n, steady)?,
            Self::Given(given) => given.sign() < 0,
            Self::Cut(cut) => cut.is_odd() && n.is_even(),
            // A pile of `s` cards has `s (s + 1) / 2` inversions with each pile dealt before it.
            Self::Piles(piles) => {
                let (height, taller) = n.div_rem(piles.magnitude());
                let among_taller = has_odd_pairs(&taller);
                let with_shorter = has_odd_pairs(piles.magnitude()) != among_taller;
                (among_taller && has_odd_pairs(&(&height + 2u8)))
                    != (with_shorter && has_odd_pairs(&(height + 1u8)))
            }
            // The i-th cut card from the bottom passes all but i, or i - 1, of the lower packet.
            Self::FaroOut(cut) | Self::FaroIn(cut) => {
                let lower = n - cut.magnitude();
                let pairs = cut.magnitude().min(&lower);
                let passes_odd = lower.is_odd() != matches!(self, Self::FaroOut(_));
                (pairs.is_odd() && passes_odd) != has_odd_pairs(pairs)
            }
        })
    }
}

/// The lesser of `number`, which is not negative, and `most`.
pub(super) fn at_most(number: &BigInt, most: u32) -> u32 {
    number.to_u32().map_or(most, |number| number.min(most))
}

impl From<Kind> for Move {
    fn from(kind: Kind) -> Self {
        Self::Plain(kind)
    }
}

impl From<Permutation> for Move {
    fn from(given: Permutation) -> Self {
        Self::Given(given.into())
    }
}

/// As `--kind` takes it: `monge`, `cut:2` or `given:2,3,1`.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(kind) => kind.fmt(f),
            Self::Cut(cut) => write!(f, "cut:{cut}"),
            Self::Piles(piles) => write!(f, "piles:{piles}"),
            Self::FaroOut(cut) => write!(f, "faro-out:{cut}"),
            Self::FaroIn(cut) => write!(f, "faro-in:{cut}"),
            Self::Given(given) => {
                let cards: Vec<_> = given.pile().iter().map(u64::to_string).collect();
                write!(f, "given:{}", cards.join(","))
            }
        }
    }
}
