//! The steps of a shuffle: a plain kind, a kind with a number, or a given permutation.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::kind::ensure_cards;
use super::{Kind, Permutation, Steady};
use crate::arithmetic::jacobi;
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
    /// `1 6 4 2 7 5 3` for 3: the cards are dealt to every third place of a ring of `n` places. The
    /// number must be prime to `n`.
    Increment(BigInt),
    /// `3 2 1 4 5 6 7` for 3: that many cards, from 0 to `n`, are turned over on top of the deck.
    ReverseTop(BigInt),
    /// `2 5 1 4 7 3 6` for the pile `2 1 3`: the cards are dealt in turn to that many piles, at least
    /// 1. Each keeps its order, and they are gathered in this order from the top.
    Gather(Arc<Permutation>),
    /// A move, so many times over; a negative number undoes it.
    Repeated(Box<Move>, BigInt),
}

impl Move {
    #[doc(hidden)]
    pub fn kind(&self) -> Option<Kind> {
        if let Self::Plain(kind) = self { Some(*kind) } else { None }
    }

    #[doc(hidden)]
    pub fn counts(&self) -> bool {
        match self {
            Self::Repeated(step, _) => step.counts(),
            _ => self.kind().is_some_and(Kind::counts),
        }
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
            Self::Increment(stride) if !stride.magnitude().gcd(n).is_one() => {
                let shared = abridged(&stride.magnitude().gcd(n).to_string());
                format!("the increment must be prime to n, and {shared} divides both")
            }
            Self::ReverseTop(top) if top.is_negative() || top.magnitude() > n => {
                format!("the number of cards turned over must be in 0..{}", cards())
            }
            Self::Gather(order) if order.size() == 0 => {
                "the number of piles must be at least 1".to_owned()
            }
            Self::Repeated(step, _) => return step.ensure_fits(n),
            _ => return Ok(()),
        };
        let name = abridged(&self.to_string());
        Err(Error::bad_input(format!("{name} does not fit a deck of {}: {problem}", cards())))
    }

    /// The more usual move that this comes to for `n` cards, if any, or else itself. `None`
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
            Self::ReverseTop(top) if top.bits() <= 1 => return None,
            Self::ReverseTop(top) if top.magnitude() == n => Kind::Reverse.into(),
            Self::Gather(order) if order.size() == 1 => return None,
            Self::Gather(order) if order.pile().iter().rev().is_sorted() => {
                Self::Piles(order.size().into())
            }
            Self::Repeated(_, times) if times.is_zero() => return None,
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
                gathered(size, piles as usize, (0..piles).rev())
            }
            Self::Gather(order) => {
                let tops = order.pile().into_iter().map(|pile| pile as u32 - 1);
                gathered(size, order.size() as usize, tops)
            }
            Self::Increment(stride) => {
                let stride = at_most(&inverse(stride, &n.into()).into(), size);
                let next =
                    |card: &u32| Some((card + stride).min((card + stride).wrapping_sub(size)));
                std::iter::successors(Some(0), next).take(size as usize).collect()
            }
            Self::ReverseTop(top) => {
                let top = at_most(top, size);
                (0..top).rev().chain(top..size).collect()
            }
            Self::Repeated(step, times) => return step.deal_at(n, rule, level)?.try_pow(times),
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
            Self::ReverseTop(top) => has_odd_pairs(top.magnitude()),
            Self::Repeated(step, times) => step.is_odd(n, steady)? && times.is_odd(),
            // Zolotarev's lemma, as Frobenius and Lerch extended it.
            Self::Increment(stride) if n.is_odd() => jacobi(&modulo(stride, n), n.clone()) < 0,
            Self::Increment(stride) => !n.bit(1) && stride.bit(1),
            // It differs from `Piles` by exchanges of piles, which are odd if both piles are.
            Self::Gather(order) => {
                let mut odd = order.pile();
                odd.retain(|&pile| pile_height(n, order.size(), pile).is_odd());
                let mut ranked = Vec::from_iter(0..odd.len() as u32);
                ranked.sort_by_key(|&at| std::cmp::Reverse(odd[at as usize]));
                Self::Piles(order.size().into()).is_odd(n, steady)?
                    != (Permutation::from_cards(ranked).sign() < 0)
            }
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

/// The piles that begin with the cards `tops`, where `size` cards were dealt to so many `piles`.
fn gathered(size: u32, piles: usize, tops: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut cards = Vec::with_capacity(size as usize);
    tops.for_each(|top| cards.extend((top..size).step_by(piles)));
    cards
}

/// How many of `n` cards are dealt to `pile`, which is in `1..=piles`.
pub(super) fn pile_height(n: &BigUint, piles: u64, pile: u64) -> BigUint {
    (n + (piles - pile)) / piles
}

pub(super) fn modulo(number: &BigInt, modulus: &BigUint) -> BigUint {
    number.mod_floor(&modulus.clone().into()).into_parts().1
}

/// The inverse of `unit`, which is prime to `modulus`.
pub(super) fn inverse(unit: &BigInt, modulus: &BigUint) -> BigUint {
    modulo(unit, modulus).modinv(modulus).expect("a shuffle can be undone")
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

/// As `--kind` takes it: `monge`, `cut:2`, `4*faro-out` or `given:2,3,1`.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listed = |deck: &Permutation, between| {
            Vec::from_iter(deck.pile().iter().map(u64::to_string)).join(between)
        };
        match self {
            Self::Plain(kind) => kind.fmt(f),
            Self::Cut(cut) => write!(f, "cut:{cut}"),
            Self::Piles(piles) => write!(f, "piles:{piles}"),
            Self::FaroOut(cut) => write!(f, "faro-out:{cut}"),
            Self::FaroIn(cut) => write!(f, "faro-in:{cut}"),
            Self::Given(given) => write!(f, "given:{}", listed(given, ",")),
            Self::Increment(stride) => write!(f, "increment:{stride}"),
            Self::ReverseTop(top) => write!(f, "reverse:{top}"),
            Self::Gather(order) => write!(f, "gather:{}", listed(order, ":")),
            Self::Repeated(step, times) => write!(f, "{times}*{step}"),
        }
    }
}
