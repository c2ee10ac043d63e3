//! The value of `--kind`: a list of shuffles, as text.

use num_traits::ToPrimitive;

use crate::engine::Spelled;
use crate::engine::input::List;
use crate::math::shuffle::{Kind, Move, Permutation};
use crate::tables::shuffle::Item;
use crate::text::excerpt;
use crate::{BigInt, Error, Result};

const GIVEN: &str = "given";

type Sized = (&'static str, fn(BigInt) -> Move);

/// The kinds that take a number `K`.
const SIZED: [Sized; 4] = [
    ("cut", Move::Cut),
    ("piles", Move::Piles),
    ("faro-out", Move::FaroOut),
    ("faro-in", Move::FaroIn),
];

/// Shuffles that are done one after the other: a [`Kind`], an array of them, a [`Move`], or text
/// such as `"monge,faro-in"`, `"cut:n/3,piles:p"` or `"given:2,3,1"`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kinds(Vec<Entry>);

/// `name`, or `name:argument`.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Entry {
    name: String,
    argument: Option<String>,
}

impl Kinds {
    /// The files must have been read.
    pub(super) fn items(&self) -> Result<Vec<Item>> {
        self.0.iter().map(Entry::item).collect()
    }

    /// The entries as they were typed, less the cards of a given pile.
    pub(super) fn names(&self) -> Vec<String> {
        let name = |entry: &Entry| if entry.is_given() { GIVEN.into() } else { entry.spelled() };
        self.0.iter().map(|entry| name(entry).to_ascii_lowercase()).collect()
    }

    /// The form in a stored job, which has spaces only in the name of a file.
    pub(super) fn canonical(text: &str) -> Option<String> {
        let entries = Self::from(text).0.into_iter().map(|entry| match entry.item() {
            Ok(Item::Fixed(given @ Move::Given(_))) => given.to_string(),
            _ if entry.is_given() => entry.spelled(),
            _ => entry.spelled().split_whitespace().collect(),
        });
        Some(entries.collect::<Vec<_>>().join(","))
    }
}

impl Entry {
    fn new(text: &str) -> Self {
        let (name, argument) = text.split_once(':').map_or((text, None), |(a, b)| (a, Some(b)));
        Self { name: name.trim().to_owned(), argument: argument.map(|text| text.trim().to_owned()) }
    }

    fn is_given(&self) -> bool {
        self.name.eq_ignore_ascii_case(GIVEN)
    }

    fn names_a_file(&self) -> bool {
        self.is_given() && self.argument.as_ref().is_some_and(|text| text.starts_with('@'))
    }

    fn spelled(&self) -> String {
        self.argument.as_ref().map_or(self.name.clone(), |text| format!("{}:{text}", self.name))
    }

    fn item(&self) -> Result<Item> {
        let sized = SIZED.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&self.name));
        let problem = match (self.name.parse::<Kind>(), sized, self.argument.as_deref()) {
            (Ok(kind), _, None) => return Ok(Item::Fixed(kind.into())),
            (_, Some((name, make)), Some(formula)) => return Item::sized(name, make, formula),
            (_, _, Some(pile)) if self.is_given() => {
                return Ok(Item::Fixed(given(pile).map_err(|error| error.about(GIVEN))?.into()));
            }
            _ if self.is_given() => {
                "given needs a pile, as in given:@FILE or given:2,3,1".to_owned()
            }
            (Ok(kind), ..) => {
                format!("{kind} takes no number; leave out the colon and what follows")
            }
            (_, Some((name, _)), _) => format!("{name} needs a number, as in {name}:3"),
            (Err(_), None, _) => {
                let plain = Kind::ALL.iter().map(ToString::to_string);
                let names: Vec<_> =
                    plain.chain(SIZED.map(|(name, _)| format!("{name}:K"))).collect();
                format!(
                    "no shuffle is called {:?}; the kinds are {} and given:@FILE",
                    excerpt(&self.name),
                    names.join(", ")
                )
            }
        };
        Err(Error::bad_input(problem))
    }
}

fn given(pile: &str) -> Result<Permutation> {
    if pile.contains('(') {
        return Err(Error::bad_input(
            "cycles are not read here; list the cards as they lie after the shuffle, as in given:2,3,1",
        ));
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
        for piece in text.split(',') {
            let is_name = piece.trim_start().starts_with(char::is_alphabetic);
            let goes_on = |entry: &&mut Entry| match &entry.argument {
                _ if entry.is_given() => !entry.names_a_file() && !is_name,
                Some(formula) => formula.matches('(').count() > formula.matches(')').count(),
                None => false,
            };
            match entries.last_mut().filter(goes_on).and_then(|entry| entry.argument.as_mut()) {
                Some(argument) => argument.extend([",", piece]),
                None => entries.push(Entry::new(piece)),
            }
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
        let mut inline = kinds.0.iter().filter(|entry| !entry.names_a_file());
        inline.try_for_each(|entry| entry.item().map(drop))?;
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
