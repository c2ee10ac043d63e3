//! The value of `--deck`: the names of the cards.

use std::collections::HashMap;

use num_bigint::BigUint;

use crate::engine::input::{is_digits, typed_names};
use crate::engine::range::{Numbers, RangeSpec};
use crate::engine::{Spelled, Value};
use crate::math::shuffle::Permutation;
use crate::text::{abridged, excerpt};
use crate::{Error, Result};

/// The names of the cards from the top: an array of them, or text such as `"AS,2D,3H"` or `"@FILE"`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deck(String);

impl From<&str> for Deck {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl<const LEN: usize> From<[&str; LEN]> for Deck {
    fn from(names: [&str; LEN]) -> Self {
        Self(names.join(","))
    }
}

impl Spelled for Deck {
    fn read(text: &str) -> Result<Self> {
        Ok(text.into())
    }

    fn spelled(&self) -> Option<String> {
        Some(self.0.clone())
    }

    fn lists(&mut self) -> Vec<&mut String> {
        vec![&mut self.0]
    }
}

impl Deck {
    /// The form in a stored job.
    pub(super) fn canonical(text: &str) -> Option<String> {
        typed_names(text).ok().map(|names| names.join(","))
    }
}

/// Whether `text` may be a list of names that would change if it were read as numbers.
pub(super) fn has_odd_names(text: &str) -> bool {
    let is_plain = |name: &&str| is_digits(name) && !name.starts_with('0');
    typed_names(text).is_ok_and(|names| !names.iter().all(is_plain))
}

/// The form of `--card` in a stored job. Names stay names, and a range stays a range.
pub(super) fn canonical_cards(text: &str) -> Option<String> {
    let range = RangeSpec::parse("", text).ok()?.to_string();
    (typed_names(text).is_err() && typed_names(&range).is_err()).then_some(range)
}

/// Cards that have names. Each is still known by its place from the top, from 1.
#[derive(Debug)]
pub(crate) struct Names {
    names: Vec<String>,
    /// The cards of each name in capitals: several, if only their case tells them apart.
    cards: HashMap<String, Vec<u64>>,
}

impl Names {
    /// The file must have been read.
    pub(super) fn new(deck: &Deck) -> Result<Self> {
        let names = typed_names(&deck.0)?;
        if names.is_empty() {
            return Err(Error::bad_input("the deck has no cards; name them, as in AS,2D,3H"));
        }
        let (mut seen, mut cards) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for (&name, card) in names.iter().zip(1..) {
            if let Some(earlier) = seen.insert(name, card) {
                return Err(Error::bad_input(format!(
                    "`{}` names both card {earlier} and card {card}; give each card a name of its own, without spaces",
                    excerpt(name)
                )));
            }
            cards.entry(name.to_ascii_uppercase()).or_default().push(card);
        }
        Ok(Self { names: names.into_iter().map(str::to_owned).collect(), cards })
    }

    pub fn all(&self) -> &[String] {
        &self.names
    }

    pub fn name(&self, card: u64) -> &str {
        &self.names[card as usize - 1]
    }

    /// The card called `name`, in any case that leaves no doubt.
    pub(super) fn card(&self, name: &str) -> Result<u64> {
        let alike = self.cards.get(&name.to_ascii_uppercase()).map_or(&[][..], Vec::as_slice);
        let card = alike.iter().find(|&&card| alike.len() == 1 || self.name(card) == name);
        card.copied().ok_or_else(|| {
            let (name, names) = (excerpt(name), self.names.join(" "));
            Error::bad_input(format!(
                "no card of --deck is called `{name}`; it has {}",
                excerpt(&names)
            ))
        })
    }

    /// The shuffle that leaves the cards as `pile` names them.
    pub(super) fn given(&self, pile: &str) -> Result<Permutation> {
        let pile = typed_names(pile)?.into_iter().map(|name| self.card(name));
        let pile = pile.collect::<Result<Vec<_>>>()?;
        let mut is_listed = vec![false; self.names.len()];
        let twice =
            pile.iter().find(|&&card| std::mem::replace(&mut is_listed[card as usize - 1], true));
        let (card, problem) = match (twice, is_listed.iter().position(|is_listed| !is_listed)) {
            (Some(&card), _) => (card, "is in the pile twice"),
            (_, Some(place)) => (place as u64 + 1, "is missing from the pile"),
            _ => return Permutation::from_pile(&pile),
        };
        let name = excerpt(self.name(card));
        Err(Error::bad_input(format!("`{name}` {problem}; list each card of --deck once")))
    }

    /// The value of `--card`: names, or else a range of places from the top.
    pub(super) fn chosen(&self, text: &str) -> Result<RangeSpec> {
        let places = || RangeSpec::parse("--card", text);
        let Ok(names) = typed_names(text) else { return places() };
        let cards = names.iter().map(|name| self.card(name).map(BigUint::from));
        match cards.collect::<Result<Vec<_>>>() {
            Ok(cards) if cards.is_empty() => places(),
            Ok(cards) => Ok(RangeSpec::of("--card", Numbers::of(cards)?)),
            // Where some cards have numbers for names, another number may be a slip.
            Err(error) => match names[..] {
                ["all" | "n"] => places(),
                _ if names.iter().all(|name| is_digits(name)) && !self.has_a_numeral() => {
                    RangeSpec::parse("--card", &names.join(","))
                }
                _ => Err(error.about("--card")),
            },
        }
    }

    fn has_a_numeral(&self) -> bool {
        self.names.iter().any(|name| is_digits(name))
    }

    pub fn ensure_size(&self, n: &BigUint) -> Result<()> {
        if *n == self.names.len().into() {
            return Ok(());
        }
        let (len, n) = (self.names.len(), abridged(&n.to_string()));
        Err(Error::bad_input(format!("--deck names {len} cards, but n is {n}; leave out -n")))
    }

    /// Text, so that no format takes a name such as `007` for a number.
    pub(super) fn pile(&self, shuffle: &Permutation) -> Value {
        Value::Text(self.listed(&shuffle.pile()))
    }

    pub(super) fn cycle_list(&self, shuffle: &Permutation) -> Value {
        let cycles = shuffle.cycles().into_iter();
        Value::Text(
            cycles.flat_map(|cycle| ["(".into(), self.listed(&cycle), ")".into()]).collect(),
        )
    }

    fn listed(&self, cards: &[u64]) -> String {
        Vec::from_iter(cards.iter().map(|&card| self.name(card))).join(" ")
    }
}
