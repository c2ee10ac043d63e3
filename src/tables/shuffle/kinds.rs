//! The value of `--kind`: a list of shuffles, as text.

use num_traits::ToPrimitive;

use super::deck::{Names, has_odd_names};
use super::family::{Amount, Item};
use crate::engine::Spelled;
use crate::engine::input::{List, words};
use crate::math::shuffle::{Kind, Move, Permutation};
use crate::text::excerpt;
use crate::{BigInt, Error, Result};

const GIVEN: &str = "given";
const GATHER: &str = "gather";

type Sized = (&'static str, fn(BigInt) -> Move);

/// The kinds that take a number `K`.
const SIZED: [Sized; 6] = [
    ("cut", Move::Cut),
    ("piles", Move::Piles),
    ("faro-out", Move::FaroOut),
    ("faro-in", Move::FaroIn),
    ("increment", Move::Increment),
    ("reverse", Move::ReverseTop),
];

/// Shuffles that are done one after the other: a [`Kind`], an array of them, a [`Move`], or text
/// such as `"monge,faro-in"`, `"cut:n/3,4*piles:p"` or `"given:2,3,1"`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kinds(Vec<Entry>);

/// `name`, or `name:argument`, perhaps after `times*`.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Entry {
    times: Option<String>,
    name: String,
    argument: Option<String>,
}

impl Kinds {
    /// The files must have been read.
    pub(crate) fn items(&self, names: Option<&Names>) -> Result<Vec<Item>> {
        self.0.iter().map(|entry| entry.item(names)).collect()
    }

    /// The entries as they were typed, less the cards of a given pile.
    pub(crate) fn names(&self) -> Vec<String> {
        let name = |entry: &Entry| if entry.is_given() { entry.head() } else { entry.spelled() };
        self.0.iter().map(|entry| name(entry).to_ascii_lowercase()).collect()
    }

    /// Each entry by itself.
    pub(crate) fn each(self) -> impl Iterator<Item = Self> {
        self.0.into_iter().map(|entry| Self(vec![entry]))
    }

    /// The form in a stored job, which has spaces only in the name of a file.
    pub(crate) fn canonical(text: &str) -> Option<String> {
        let entries = Self::from(text).0.into_iter().map(|entry| match entry.once(None) {
            Ok(Item::Fixed(given @ Move::Given(_)))
                if !entry.argument.as_deref().is_some_and(has_odd_names) =>
            {
                entry.prefix() + &given.to_string()
            }
            _ if entry.is_given() => entry.spelled(),
            _ => entry.spelled().split_whitespace().collect(),
        });
        Some(entries.collect::<Vec<_>>().join(","))
    }
}

impl Entry {
    fn new(text: &str) -> Self {
        let (name, argument) = text.split_once(':').map_or((text, None), |(a, b)| (a, Some(b)));
        let (times, name) = name.rsplit_once('*').map_or((None, name), |(a, b)| (Some(a), b));
        let trimmed = |text: &str| text.trim().to_owned();
        Self { times: times.map(trimmed), name: trimmed(name), argument: argument.map(trimmed) }
    }

    /// Whether `piece`, which follows `text` and a comma, is a part of the same entry.
    fn takes(&self, text: &str, piece: &str) -> bool {
        if !self.is_given() {
            return text.matches('(').count() > text.matches(')').count();
        }
        let next = Self::new(piece);
        let is_kind = next.name.parse::<Kind>().is_ok()
            || SIZED.iter().any(|(name, _)| *name == next.name)
            || next.argument.is_some()
            || next.times.is_some();
        // A repeat such as `gcd(n,6)*monge` has a comma before its `*`.
        let has_call = piece
            .match_indices('(')
            .any(|(at, _)| piece[..at].trim_end().ends_with(char::is_alphabetic));
        let is_card = !(has_call || is_kind && next.name.starts_with(char::is_alphabetic));
        self.argument.is_some() && !self.names_a_file() && is_card
    }

    fn prefix(&self) -> String {
        self.times.iter().flat_map(|times| times.split_whitespace().chain(["*"])).collect()
    }

    fn head(&self) -> String {
        self.prefix() + &self.name
    }

    fn is_given(&self) -> bool {
        self.name.eq_ignore_ascii_case(GIVEN)
    }

    fn names_a_file(&self) -> bool {
        self.is_given() && self.argument.as_ref().is_some_and(|text| text.starts_with('@'))
    }

    fn spelled(&self) -> String {
        self.argument.as_ref().map_or(self.head(), |text| format!("{}:{text}", self.head()))
    }

    fn item(&self, names: Option<&Names>) -> Result<Item> {
        let once = self.once(names)?;
        let Some(times) = &self.times else { return Ok(once) };
        Ok(Item::Repeated(once.into(), Amount::parse(format!("K*{}", self.name), times)?))
    }

    /// The item, not repeated.
    fn once(&self, names: Option<&Names>) -> Result<Item> {
        let sized = SIZED.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&self.name));
        let problem = match (self.name.parse::<Kind>(), sized, self.argument.as_deref()) {
            (Ok(kind), _, None) => return Ok(Item::Fixed(kind.into())),
            (_, Some((name, make)), Some(formula)) => {
                return Ok(Item::Sized(make, Amount::parse(format!("{name}:K"), formula)?));
            }
            (_, _, order) if self.name.eq_ignore_ascii_case(GATHER) => {
                return Ok(Item::Fixed(Move::Gather(gathering(order.unwrap_or_default())?.into())));
            }
            (_, _, Some(pile)) if self.is_given() => {
                let pile = names.map_or_else(|| given(pile), |names| names.given(pile));
                return Ok(Item::Fixed(pile.map_err(|error| error.about(GIVEN))?.into()));
            }
            _ if self.is_given() => {
                "given needs a pile, as in given:@FILE or given:2,3,1".to_owned()
            }
            (Ok(kind), ..) => {
                format!("{kind} takes no number; leave out the colon and what follows")
            }
            (_, Some((name, _)), _) => format!("{name} needs a number, as in {name}:3"),
            _ if self.times.is_some() && self.name.starts_with(['(', '[']) => {
                "`K*` repeats one kind; write a list out again, or repeat all of --kind with --times"
                    .to_owned()
            }
            _ if self.times.is_some() && !self.name.starts_with(char::is_alphabetic) => {
                let entry = self.spelled();
                format!(
                    "{:?} is no shuffle; write the repeats first, as in 4*faro-out",
                    excerpt(&entry)
                )
            }
            (Err(_), None, _) => {
                let plain = Kind::ALL.iter().map(ToString::to_string);
                let names: Vec<_> =
                    plain.chain(SIZED.map(|(name, _)| format!("{name}:K"))).collect();
                format!(
                    "no shuffle is called {:?}; the kinds are {}, gather:2:1:3 and given:@FILE",
                    excerpt(&self.name),
                    names.join(", ")
                )
            }
        };
        Err(Error::bad_input(problem))
    }
}

fn gathering(order: &str) -> Result<Permutation> {
    let piles = order.split(':').map(|pile| pile.trim().parse().ok()).collect::<Option<Vec<u64>>>();
    piles.and_then(|piles| Permutation::from_pile(&piles).ok()).ok_or_else(|| {
        Error::bad_input(format!(
            "gather needs the number of each pile once, from 1 and between colons, as in gather:2:1:3, and has {:?}",
            excerpt(order)
        ))
    })
}

fn given(pile: &str) -> Result<Permutation> {
    if pile.contains('(') {
        return Err(Error::bad_input(
            "cycles are not read here; list the cards as they lie after the shuffle, as in given:2,3,1",
        ));
    }
    if let Some(word) = words(pile).find(|word| word.starts_with(char::is_alphabetic)) {
        return Err(Error::bad_input(format!(
            "no shuffle is called {:?}, and it is no number; if it is a card, name the cards with --deck",
            excerpt(word)
        )));
    }
    let terms = List::typed(pile)?.integers();
    if terms.is_empty() {
        return Err(Error::bad_input("the pile has no cards; write given:@FILE or given:2,3,1"));
    }
    let card = |term: &BigInt| {
        term.to_u64().ok_or_else(|| {
            let (term, n) = (excerpt(&term.to_string()).to_string(), terms.len());
            Error::bad_input(format!("card {term} is outside 1..{n}"))
        })
    };
    Permutation::from_pile(&terms.iter().map(card).collect::<Result<Vec<_>>>()?)
}

/// A comma ends an entry, unless it is inside a formula's brackets or a given pile.
impl From<&str> for Kinds {
    fn from(text: &str) -> Self {
        let mut entries: Vec<Entry> = Vec::new();
        let mut pieces = text.split(',').peekable();
        while let Some(first) = pieces.next() {
            let (mut text, mut entry) = (first.to_owned(), Entry::new(first));
            while let Some(piece) = pieces.next_if(|piece| entry.takes(&text, piece)) {
                text.extend([",", piece]);
                // A pile may be too long to read again for each card.
                if !entry.is_given() {
                    entry = Entry::new(&text);
                }
            }
            entries.push(Entry::new(&text));
        }
        Self(entries)
    }
}

impl From<Kind> for Kinds {
    fn from(kind: Kind) -> Self {
        [kind].into()
    }
}

impl<const LEN: usize> From<[Kind; LEN]> for Kinds {
    fn from(kinds: [Kind; LEN]) -> Self {
        kinds.map(Kind::name).join(",").as_str().into()
    }
}

impl From<Move> for Kinds {
    fn from(step: Move) -> Self {
        step.to_string().as_str().into()
    }
}

impl Spelled for Kinds {
    fn read(text: &str) -> Result<Self> {
        let kinds = Self::from(text);
        // What a pile may hold depends on `--deck`.
        let mut others = kinds.0.iter().filter(|entry| !entry.is_given());
        others.try_for_each(|entry| entry.item(None).map(drop))?;
        Ok(kinds)
    }

    fn spelled(&self) -> Option<String> {
        Some(self.0.iter().map(Entry::spelled).collect::<Vec<_>>().join(","))
    }

    fn lists(&mut self) -> Vec<&mut String> {
        let given = self.0.iter_mut().filter(|entry| entry.is_given());
        given.filter_map(|entry| entry.argument.as_mut()).collect()
    }
}
