//! Following single cards through a shuffle, with no deck.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::affine::Affine;
use super::moves::pile_height;
use super::{CycleMethod, Kind, Move, Permutation, Shuffle, cards};
use crate::arithmetic::residue;
use crate::circle::Rule;
use crate::elimination::{CircleKind, Method};
use crate::interrupt;
use crate::limits::{ensure_time, rough};
use crate::survivor::{Trace, seat_at_turn_big, turn_of_seat_big};
use crate::text::abridged;
use crate::{Error, Result};

/// A deck of more cards takes a gigabyte, so it is dealt only to save a great deal of time. The
/// memory at hand must not decide, or machines would differ in what they refuse.
const AMPLE_CARDS: f64 = (1u64 << 26) as f64;

impl Shuffle {
    /// Where `card` ends in a deck of `n`. Both count from 1 at the top.
    ///
    /// Under a linear map, or a lone Monge or milk shuffle, this takes a number of multiplications
    /// that is logarithmic in the repeats, for any `n`. Otherwise the card is followed from move to
    /// move, where a counting-out costs what [`turn_of_seat_big`] does, or the deck is dealt if that
    /// is quicker.
    ///
    /// # Errors
    /// If `card` is outside `1..=n`, a move or the rule does not fit the deck, or neither way is
    /// within reach.
    ///
    /// ```
    /// # use josephus_math as josephus;
    /// use josephus::{BigUint, circle::Rule, shuffle::{Kind, Shuffle}};
    /// let (n, shuffle) = (BigUint::from(10u8).pow(12), Shuffle::from(Kind::FaroOut));
    /// let position = shuffle.repeated(40.into()).position(&n, &5u8.into(), &Rule::step(2)?)?;
    /// assert_eq!(position, 398_046_511_109u64.into());
    /// # Ok::<(), josephus::Error>(())
    /// ```
    pub fn position(&self, n: &BigUint, card: &BigUint, rule: &Rule) -> Result<BigUint> {
        let path = CardPath::new(self, n, rule)?;
        if card.is_zero() || card > n {
            let [n, card] = [n, card].map(|number| abridged(&number.to_string()));
            return Err(Error::bad_input(format!(
                "a deck of {n} has no card {card}; choose a card in 1..{n}"
            )));
        }
        if path.is_quicker_than_dealing(self, 1.0) {
            return path.position(card);
        }
        Ok(self.deal(cards(n)?, rule)?.inverse().card_at(&(card - 1u8)) + 1u8)
    }
}

/// A shuffle of one deck, made ready for following any of its cards.
#[derive(Debug)]
pub struct CardPath {
    n: BigUint,
    rule: Rule,
    whole: Leg,
    seconds: f64,
}

/// A map from places to places, which count from 0.
#[derive(Debug)]
enum Leg {
    Linear(Affine),
    /// `u -> ±multiplier * u`, where `u` is `zero` less the place.
    Folded {
        zero: BigUint,
        modulus: BigUint,
        multiplier: BigUint,
    },
    Listed(Permutation),
    Single {
        step: Move,
        is_undone: bool,
    },
    Loop {
        legs: Vec<Leg>,
        times: BigUint,
    },
}

impl CardPath {
    pub fn new(shuffle: &Shuffle, n: &BigUint, rule: &Rule) -> Result<Self> {
        shuffle.ensure_fits(n)?;
        let counting = if shuffle.counts() { counting_seconds(n, rule)? } else { 0.0 };
        let whole = Leg::new(shuffle.moves(), shuffle.times(), n)?;
        Ok(Self { seconds: whole.seconds(n, counting), n: n.clone(), rule: rule.clone(), whole })
    }

    /// Roughly how long one card takes.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// Whether to follow so many cards of `shuffle`, whose path this is. A deck that is too large
    /// to deal leaves no choice.
    pub fn is_quicker_than_dealing(&self, shuffle: &Shuffle, followed: f64) -> bool {
        let Some(n) = u32::try_from(&self.n).ok().filter(|n| n >> 31 == 0) else { return true };
        let (_, counting) = CycleMethod::Deal.counting_cost(shuffle, n.into(), &self.rule);
        let dealing = counting + CycleMethod::Deal.seconds(shuffle, &self.n, &BigUint::one(), 0);
        let handicap = if f64::from(n) > AMPLE_CARDS { 1e3 } else { 1.0 };
        followed * self.seconds <= handicap * dealing
    }

    /// Where `card`, which is in `1..=n`, ends.
    pub fn position(&self, card: &BigUint) -> Result<BigUint> {
        // A lone counting-out guards itself, and knows that some seats leave early.
        if !matches!(self.whole, Leg::Single { .. }) {
            ensure_time(self.seconds, "following a card through so many shuffles")?;
        }
        Ok(self.whole.follow(card - 1u8, &self.n, &self.rule)? + 1u8)
    }
}

/// The time for one card to be counted out.
fn counting_seconds(n: &BigUint, rule: &Rule) -> Result<f64> {
    rule.ensure_fits(n)?;
    if rule.support().recurrence {
        return Ok(Trace::turn_of_seat(n, n, rule)?.seconds());
    }
    let size = n.try_into().unwrap_or(u64::MAX);
    Ok(rough(n) * CircleKind::Indexed(Method::Auto).cost(size, rule).1)
}

impl Leg {
    fn new(moves: &[Move], times: &BigInt, n: &BigUint) -> Result<Self> {
        // A map says which card is at each place, so its inverse says where each card goes.
        if let Some(map) = Affine::of(moves, n) {
            return Ok(Self::Linear(map.pow(&-times)));
        }
        let is_undone = times.is_negative();
        let mut legs = match moves {
            [Move::Repeated(step, count)] => {
                return Self::new(std::slice::from_ref(step), &(times * count), n);
            }
            [Move::Given(given)] => return given.try_pow(&-times).map(Self::Listed),
            [Move::Plain(Kind::Monge)] => {
                return Ok(Self::folded(n - (n & BigUint::one()), -times));
            }
            [Move::Plain(Kind::Milk)] => return Ok(Self::folded(n - 1u8, times.clone())),
            [step] => vec![Self::Single { step: step.clone(), is_undone }],
            _ => {
                let legs = moves.chunks(1).map(|step| Self::new(step, &times.signum(), n));
                legs.collect::<Result<_>>()?
            }
        };
        if is_undone {
            legs.reverse();
        }
        Ok(match (legs.len(), times.magnitude()) {
            (1, times) if times.is_one() => legs.remove(0),
            (_, times) => Self::Loop { legs, times: times.clone() },
        })
    }

    fn folded(zero: BigUint, doublings: BigInt) -> Self {
        let modulus = &zero * 2u8 + 1u8;
        let base = if doublings.is_negative() { &zero + 1u8 } else { 2u8.into() };
        Self::Folded { multiplier: base.modpow(doublings.magnitude(), &modulus), zero, modulus }
    }

    fn seconds(&self, n: &BigUint, counting: f64) -> f64 {
        let arithmetic = 1e-7 + 2e-9 * (n.bits() as f64 / 64.0).powi(2);
        match self {
            Self::Single { step, .. } if step.counts() => arithmetic + counting,
            Self::Single { step: Move::Gather(order), .. } => arithmetic * order.size() as f64,
            Self::Loop { times, .. } if times.is_zero() => arithmetic,
            // A card is home again within `n` rounds.
            Self::Loop { legs, times } => {
                let round: f64 = legs.iter().map(|leg| leg.seconds(n, counting)).sum();
                round * rough(times).min(2.0 * rough(n))
            }
            _ => arithmetic,
        }
    }

    fn follow(&self, place: BigUint, n: &BigUint, rule: &Rule) -> Result<BigUint> {
        Ok(match self {
            Self::Linear(map) => map.card_at(place),
            Self::Folded { zero, modulus, multiplier } => {
                let product = (zero - place) * multiplier % modulus;
                zero - (modulus - &product).min(product)
            }
            Self::Listed(places) => places.card_at(&place),
            Self::Single { step, is_undone: false } => step.place_of(place, n, rule)?,
            Self::Single { step, is_undone: true } => step.card_at(place, n, rule)?,
            Self::Loop { legs, times } => {
                let (mut at, mut left, mut done) = (place.clone(), times.clone(), 0u64);
                while !left.is_zero() {
                    interrupt::check()?;
                    at = legs.iter().try_fold(at, |at, leg| leg.follow(at, n, rule))?;
                    (left, done) = (left - 1u8, done + 1);
                    if at == place {
                        left = residue(&left, done).into();
                    }
                }
                at
            }
        })
    }
}

/// For the moves that may be no other kind of [`Leg`]. Cards and places count from 0.
impl Move {
    fn place_of(&self, card: BigUint, n: &BigUint, rule: &Rule) -> Result<BigUint> {
        Ok(match self {
            Self::Plain(Kind::Elimination) => turn_of_seat_big(n, &(card + 1u8), rule)? - 1u8,
            Self::Plain(Kind::Josephus) => n - turn_of_seat_big(n, &(card + 1u8), rule)?,
            Self::Piles(piles) => {
                let piles = piles.magnitude();
                let ((height, taller), (depth, pile)) = (n.div_rem(piles), card.div_rem(piles));
                let next = pile + 1u8;
                (piles - &next) * height + (taller.max(next.clone()) - next) + depth
            }
            Self::Gather(order) => {
                let own = residue(&card, order.size()) + 1;
                let above = order.pile().into_iter().take_while(|&pile| pile != own);
                above.map(|pile| pile_height(n, order.size(), pile)).sum::<BigUint>()
                    + card / order.size()
            }
            Self::FaroOut(cut) | Self::FaroIn(cut) => {
                let (cut, is_out) = (cut.magnitude(), matches!(self, Self::FaroOut(_)));
                let [upper, lower, spare] = packets(n, cut);
                match (card < *cut, card >= upper, card >= lower) {
                    (true, false, _) => card,
                    (true, true, _) => spare + (card - upper) * 2u8 + u8::from(!is_out),
                    (false, _, false) => card - cut,
                    (false, _, true) => spare + (card - lower) * 2u8 + u8::from(is_out),
                }
            }
            _ => unreachable!("{self} has a leg of its own"),
        })
    }

    fn card_at(&self, mut place: BigUint, n: &BigUint, rule: &Rule) -> Result<BigUint> {
        Ok(match self {
            Self::Plain(Kind::Elimination) => seat_at_turn_big(n, &(place + 1u8), rule)? - 1u8,
            Self::Plain(Kind::Josephus) => seat_at_turn_big(n, &(n - place), rule)? - 1u8,
            Self::Piles(piles) => {
                let piles = piles.magnitude();
                let (height, taller) = n.div_rem(piles);
                let in_shorter = (piles - &taller) * &height;
                let (end, (passed, depth)) = match place < in_shorter {
                    true => (piles, place.div_rem(&height)),
                    false => (&taller, (place - in_shorter).div_rem(&(height + 1u8))),
                };
                depth * piles + end - passed - 1u8
            }
            Self::Gather(order) => {
                for pile in order.pile() {
                    let height = pile_height(n, order.size(), pile);
                    if place < height {
                        return Ok(place * order.size() + pile - 1u8);
                    }
                    place -= height;
                }
                unreachable!("the piles hold every card")
            }
            Self::FaroOut(cut) | Self::FaroIn(cut) => {
                let [upper, lower, spare] = packets(n, cut.magnitude());
                if place < spare {
                    return Ok(if place < upper { place } else { place + cut.magnitude() });
                }
                place -= spare;
                let is_upper = place.is_even() == matches!(self, Self::FaroOut(_));
                (place >> 1u8) + if is_upper { upper } else { lower }
            }
            _ => unreachable!("{self} has a leg of its own"),
        })
    }
}

/// The first card of each packet that a faro interleaves, and how many cards are left over.
fn packets(n: &BigUint, cut: &BigUint) -> [BigUint; 3] {
    let pairs = (n - cut).min(cut.clone());
    [cut - &pairs, n - &pairs, n - pairs * 2u8]
}
