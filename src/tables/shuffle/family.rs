//! The shuffles that a table runs over: one for each deck, as a `K` may depend on `n` and `p`.

use std::borrow::Cow;

use num_bigint::{BigInt, BigUint};

use crate::engine::expr::{Program, Token, Tokens, Variables, parse_arithmetic};
use crate::math::shuffle::{Move, Shuffle};
use crate::text::abridged;
use crate::{Error, Result};

const VARIABLES: Variables = Variables { user: "K", names: &["n", "p"] };
const P: usize = 1;

/// One item of `--kind`.
#[derive(Clone, Debug)]
pub(crate) enum Item {
    Fixed(Move),
    /// A move, such as [`Move::Cut`], and the formula for its `K`.
    Sized {
        make: fn(BigInt) -> Move,
        formula: Program,
        name: &'static str,
    },
}

impl Item {
    pub fn sized(name: &'static str, make: fn(BigInt) -> Move, text: &str) -> Result<Self> {
        let mut tokens = Tokens::new(text);
        let formula =
            parse_arithmetic(&mut tokens, &VARIABLES).and_then(|formula| match tokens.current() {
                Token::End => Ok(formula.with_constants_folded()),
                _ => Err(tokens.expected("an operator")),
            });
        Ok(Self::Sized { make, formula: formula.map_err(|fault| fault.report(name, text))?, name })
    }

    fn at(&self, values: [&BigUint; 2]) -> Result<Move> {
        match self {
            Self::Fixed(step) => Ok(step.clone()),
            Self::Sized { make, formula, name } => {
                let value = |variable: usize| Some(BigInt::from(values[variable].clone()).into());
                let none = || Error::bad_input("the formula has no value; give it one with `if`");
                let size = formula.run(&mut Vec::new(), value).and_then(|k| k.ok_or_else(none));
                let about = |error: Error| {
                    let n = abridged(&values[0].to_string());
                    error.about(format!("the K of {name}:K, for a deck of {n}"))
                };
                Ok(make(size.map_err(about)?.into_big()))
            }
        }
    }
}

/// A shuffle for each `n` and `p`.
#[derive(Clone, Debug)]
pub(crate) struct Shuffles {
    items: Vec<Item>,
    outline: Shuffle,
}

impl Shuffles {
    pub fn new(items: Vec<Item>, times: BigInt) -> Result<Self> {
        let outline = Shuffle::from_moves(items.iter().map(|item| match item {
            Item::Fixed(step) => step.clone(),
            Item::Sized { make, .. } => make(1.into()),
        }))?;
        Ok(Self { items, outline: outline.repeated(times) })
    }

    pub fn with_times(&self, times: BigInt) -> Result<Self> {
        Self::new(self.items.clone(), times)
    }

    /// The shuffle with 1 for every `K`. It tells only what the decks share: the kinds, and the repeats.
    pub fn outline(&self) -> &Shuffle {
        &self.outline
    }

    /// Whether some `K` depends on `p`.
    pub fn uses_step(&self) -> bool {
        self.items.iter().any(|item| matches!(item, Item::Sized { formula, .. } if formula.uses(P)))
    }

    /// The shuffle of one deck, which it fits.
    pub fn at(&self, n: &BigUint, p: &BigUint) -> Result<Cow<'_, Shuffle>> {
        self.fitted(n, p).map_err(|error| match self.uses_step() {
            true => error.about(format!("--kind, with p = {}", abridged(&p.to_string()))),
            false => error.about("--kind"),
        })
    }

    fn fitted(&self, n: &BigUint, p: &BigUint) -> Result<Cow<'_, Shuffle>> {
        let shuffle = if self.items.iter().all(|item| matches!(item, Item::Fixed(_))) {
            Cow::Borrowed(&self.outline)
        } else {
            let moves: Result<Vec<_>> = self.items.iter().map(|item| item.at([n, p])).collect();
            Cow::Owned(Shuffle::from_moves(moves?)?.repeated(self.outline.times().clone()))
        };
        shuffle.ensure_fits(n).map(|()| shuffle)
    }
}
