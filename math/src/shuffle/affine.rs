//! Cuts, reversals, faros, increments and deals into piles in closed form.
//!
//! With the cards suitably numbered, each is a map `x -> a x + b` modulo `n`, `n + 1` or `n - 1`.
//! Moves that share a numbering make one such map together.

use std::borrow::Cow;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::doubling::{cards_by_length, order_of, residues_by_order};
use super::moves::{inverse, modulo};
use super::{Kind, LongCycles, Move};
use crate::arithmetic::residue;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Numbering {
    /// `0..n`, modulo `n`.
    Whole,
    /// `1..=n`, modulo `n + 1`. No card is 0.
    Nonzero,
    /// `0..n`, modulo `n - 1`. The top and bottom cards are both 0, and may change places.
    JoinedEnds,
}

/// A shuffle that has card `multiplier * x + shift` at place `x`.
#[derive(Clone, Debug)]
pub struct Affine {
    numbering: Numbering,
    modulus: BigUint,
    multiplier: BigUint,
    shift: BigUint,
    swaps_ends: bool,
    /// The cards above those that are numbered, and those below. They never move.
    still_cards: [BigUint; 2],
}

impl Affine {
    /// Whether `step` is such a map for some decks.
    pub(super) fn may_take(step: &Move) -> bool {
        match step {
            Move::Plain(kind) => matches!(kind, Kind::FaroOut | Kind::FaroIn | Kind::Reverse),
            Move::Given(_) => false,
            Move::Repeated(step, _) => Self::may_take(step),
            _ => true,
        }
    }

    /// `None` unless the moves, which fit `n >= 1` cards, share a numbering.
    pub(super) fn of(moves: &[Move], n: &BigUint) -> Option<Self> {
        if let [step] = moves
            && let Some((kind, moved)) = step.as_faro_of_the_bottom(n)
        {
            let still_cards = [n - &moved, BigUint::ZERO];
            return Some(Self { still_cards, ..Self::of(&[kind.into()], &moved)? });
        }
        if let [Move::ReverseTop(top)] = moves
            && top.is_positive()
        {
            let still_cards = [BigUint::ZERO, n - top.magnitude()];
            return Some(Self {
                still_cards,
                ..Self::of(&[Kind::Reverse.into()], top.magnitude())?
            });
        }
        let moves: Vec<_> = moves.iter().filter_map(|step| step.simplest(n)).collect();
        if moves.iter().any(|step| matches!(**step, Move::FaroOut(_) | Move::FaroIn(_))) {
            return None;
        }
        [Numbering::Whole, Numbering::Nonzero, Numbering::JoinedEnds]
            .into_iter()
            .find_map(|numbering| Self::numbered(numbering, &moves, n))
    }

    fn numbered(numbering: Numbering, moves: &[Cow<Move>], n: &BigUint) -> Option<Self> {
        let modulus = match numbering {
            Numbering::Whole => n.clone(),
            Numbering::Nonzero => n + 1u8,
            Numbering::JoinedEnds => Some(n - 1u8).filter(|modulus| !modulus.is_zero())?,
        };
        let (mut multiplier, mut shift, mut swaps_ends) = (BigUint::one(), BigUint::ZERO, false);
        for step in moves {
            let (times, plus) = if is_reversal(step, n) {
                swaps_ends = !swaps_ends;
                let minus_one = &modulus - 1u8;
                let plus = if numbering == Numbering::Whole { &minus_one } else { &BigUint::ZERO };
                (minus_one.clone(), plus.clone())
            } else if let Move::Repeated(step, count) = &**step {
                let map = Self::numbered(numbering, step.simplest(n).as_slice(), n)?.pow(count);
                swaps_ends ^= map.swaps_ends;
                (map.multiplier, map.shift)
            } else {
                numbering.coefficients(step, n)?
            };
            shift = (shift + &multiplier * plus) % &modulus;
            multiplier = multiplier * times % &modulus;
        }
        let still_cards = Default::default();
        Some(Self { numbering, modulus, multiplier, shift, swaps_ends, still_cards })
    }

    /// This map, `times` over; a negative number undoes it.
    pub(super) fn pow(self, times: &BigInt) -> Self {
        let (mut multiplier, mut shift) = self.power(times.magnitude());
        if times.is_negative() {
            multiplier = inverse(&multiplier.into(), &self.modulus);
            shift = (&self.modulus - shift) * &multiplier % &self.modulus;
        }
        Self { multiplier, shift, swaps_ends: self.swaps_ends && times.is_odd(), ..self }
    }

    /// The card at `place`. Both count from 0.
    pub(super) fn card_at(&self, place: BigUint) -> BigUint {
        let (above, modulus) = (&self.still_cards[0], &self.modulus);
        if place < *above {
            return place;
        }
        let (x, map) = (place - above, |x| (x * &self.multiplier + &self.shift) % modulus);
        above
            + match self.numbering {
                Numbering::Whole if x >= *modulus => x,
                Numbering::Nonzero => map(x + 1u8) - 1u8,
                Numbering::JoinedEnds if x.is_zero() || x == *modulus => {
                    if self.swaps_ends {
                        modulus - x
                    } else {
                        x
                    }
                }
                Numbering::Whole | Numbering::JoinedEnds => map(x),
            }
    }

    /// The modulus is the product of two coprime parts. Modulo one the map has a fixed point, and
    /// seen from there it only multiplies. Modulo the other, all its cycles have one length.
    pub fn cycles(&self) -> Result<LongCycles> {
        let stride = (&self.multiplier + &self.modulus - 1u8).gcd(&self.modulus);
        let mut unfixed_primes = &stride / stride.gcd(&self.shift);
        let mut fixed_part = self.modulus.clone();
        while !unfixed_primes.is_one() {
            fixed_part /= &unfixed_primes;
            unfixed_primes = fixed_part.gcd(&unfixed_primes.pow(2));
        }
        let unfixed_part = &self.modulus / &fixed_part;
        let period = self.period(&unfixed_part);
        let zeros: (u8, u8) = match self.numbering {
            Numbering::Whole => (1, 1),
            Numbering::Nonzero => (1, 0),
            Numbering::JoinedEnds => (1 + u8::from(self.swaps_ends), 2),
        };
        let classes = self.nonzero_residues(&fixed_part)?.into_iter();
        let classes = classes.chain([(zeros.0.into(), zeros.1.into())]);
        Ok(self.with_still_cards(
            classes.map(|(length, cards)| (length.lcm(&period), cards * &unfixed_part)),
        ))
    }

    /// The same cycles, from the number of cards that each power of the map restores.
    pub fn cycles_from_fixed_points(&self) -> Result<LongCycles> {
        // That many shuffles only shift, and twice as many leave the ends in place.
        let to_shift = order_of(&self.multiplier, &self.modulus)? * 2u8;
        let order = &self.modulus / self.modulus.gcd(&self.power(&to_shift).1) * to_shift;
        let (multiplier, shift) = self.power(&order);
        if multiplier != BigUint::one() % &self.modulus || !shift.is_zero() {
            return Err(Error::check_failed(format!("{order} shuffles do not restore the deck")));
        }
        let cards = cards_by_length(&order, |times| self.cards_restored_by(times))?;
        Ok(self.with_still_cards(cards.into_iter()))
    }

    fn with_still_cards(&self, cards: impl Iterator<Item = (BigUint, BigUint)>) -> LongCycles {
        LongCycles::from_cards(cards.chain([(BigUint::one(), self.still_cards.iter().sum())]))
    }

    /// `a x + b = x` has `gcd(a - 1, m)` solutions if that divides `b`, and otherwise none.
    fn cards_restored_by(&self, times: &BigUint) -> BigUint {
        let (multiplier, shift) = self.power(times);
        let solutions = (multiplier + &self.modulus - 1u8).gcd(&self.modulus);
        match self.numbering {
            Numbering::Whole if shift.is_multiple_of(&solutions) => solutions,
            Numbering::Whole => BigUint::ZERO,
            Numbering::JoinedEnds if !self.swaps_ends || times.is_even() => solutions + 1u8,
            Numbering::JoinedEnds | Numbering::Nonzero => solutions - 1u8,
        }
    }

    /// The multiplier and the shift of `times` repeats.
    fn power(&self, times: &BigUint) -> (BigUint, BigUint) {
        let m = &self.modulus;
        (0..times.bits()).rev().fold((BigUint::one() % m, BigUint::ZERO), |(a, b), bit| {
            let (a, b) = (&a * &a % m, (&a * &b + b) % m);
            match times.bit(bit) {
                true => (&a * &self.multiplier % m, (a * &self.shift + b) % m),
                false => (a, b),
            }
        })
    }

    /// Each length of cycle that multiplying has modulo `modulus`, with its number of residues.
    fn nonzero_residues(&self, modulus: &BigUint) -> Result<Vec<(BigUint, BigUint)>> {
        // Cuts and reversals need no factoring.
        if self.multiplier.pow(2) % modulus == BigUint::one() % modulus {
            let still = (&self.multiplier + modulus - 1u8).gcd(modulus);
            return Ok(vec![(2u8.into(), modulus - &still), (BigUint::one(), still - 1u8)]);
        }
        let classes = residues_by_order(&self.multiplier, modulus)?;
        Ok(classes.into_iter().map(|((order, _), residues)| (order, residues)).collect())
    }

    /// The length of every cycle modulo the part with no fixed point.
    ///
    /// `k` shuffles move `x` by `(1 + a + ... + a^(k-1)) ((a - 1) x + b)`, and the second factor
    /// shares with `part` just what `b` does. Each prime of `part` divides `a - 1`, so it divides
    /// the first factor as often as it divides `k`; but for an even `k`, the prime 2 divides it as
    /// often as it divides `k (a + 1) / 2`.
    fn period(&self, part: &BigUint) -> BigUint {
        let needed = part / part.gcd(&self.shift);
        let twos = |number: &BigUint| number.trailing_zeros().unwrap_or(0);
        let spare_twos = twos(&needed).min(twos(&(&self.multiplier + 1u8))).saturating_sub(1);
        needed >> spare_twos
    }
}

impl Numbering {
    /// The `a` and `b` of a move that is no reversal.
    fn coefficients(self, step: &Move, n: &BigUint) -> Option<(BigUint, BigUint)> {
        // The first is a half modulo `n` or `n + 1`, whichever is odd.
        let (above_half, half) = (|| (n >> 1) + 1u8, || n >> 1);
        Some(match (self, step) {
            (Self::Whole, Move::Cut(cut)) => (BigUint::one(), modulo(cut, n)),
            (Self::Whole, Move::Increment(stride)) => (inverse(stride, n), BigUint::ZERO),
            // Each pile must begin where the one above it would go on, past the end of the deck.
            (Self::Whole, Move::Gather(order)) => {
                let (piles, order) = (order.size(), order.pile());
                let spare = residue(n, piles);
                let goes_on = |pair: &[u64]| (pair[1] + spare) % piles == pair[0] % piles;
                order.windows(2).all(goes_on).then(|| (piles.into(), (order[0] - 1).into()))?
            }
            (Self::JoinedEnds, Move::Gather(order))
                if residue(n, order.size()) == 0 && order.pile().is_sorted() =>
            {
                (order.size().into(), BigUint::ZERO)
            }
            (Self::Whole, Move::Plain(Kind::FaroOut)) if n.is_odd() => {
                (above_half(), BigUint::ZERO)
            }
            (Self::Whole, Move::Plain(Kind::FaroIn)) if n.is_odd() => (above_half(), half()),
            (Self::Whole, Move::Piles(piles)) if (n - 1u8).is_multiple_of(piles.magnitude()) => {
                (piles.magnitude().clone(), piles.magnitude() - 1u8)
            }
            (Self::Nonzero, Move::Plain(Kind::FaroIn)) if n.is_even() => {
                (above_half(), BigUint::ZERO)
            }
            (Self::Nonzero, Move::Piles(piles)) if n.is_multiple_of(piles.magnitude()) => {
                (piles.magnitude().clone(), BigUint::ZERO)
            }
            (Self::JoinedEnds, Move::Plain(Kind::FaroOut)) if n.is_even() => {
                (half(), BigUint::ZERO)
            }
            _ => return None,
        })
    }
}

fn is_reversal(step: &Move, n: &BigUint) -> bool {
    match step {
        Move::Piles(piles) => piles.magnitude() >= n,
        _ => step.kind() == Some(Kind::Reverse),
    }
}
