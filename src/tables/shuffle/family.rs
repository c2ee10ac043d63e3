//! The shuffles that a table runs over: one for each deck, as a `K` may depend on `n` and `p`.

use std::borrow::Cow;

use num_bigint::{BigInt, BigUint};

use crate::engine::expr::{Program, Token, Tokens, Variables, parse_arithmetic};
use crate::math::shuffle::{Move, Shuffle};
use crate::tables::{Counting, CountingFlags};
use crate::text::abridged;
use crate::{Error, Result};

const VARIABLES: Variables = Variables { user: "K", names: &["n", "p"] };
const P: usize = 1;

/// One item of `--kind`.
#[derive(Clone, Debug)]
pub(crate) enum Item {
    Fixed(Move),
    /// A move, such as [`Move::Cut`], and its `K`.
    Sized(fn(BigInt) -> Move, Amount),
    Repeated(Box<Item>, Amount),
}

/// A formula for a `K`, or for how often an item is done.
#[derive(Clone, Debug)]
pub(crate) struct Amount {
    formula: Program,
    /// The item's form, such as `cut:K`.
    form: String,
}

impl Amount {
    pub fn parse(form: String, text: &str) -> Result<Self> {
        let mut tokens = Tokens::new(text);
        let formula =
            parse_arithmetic(&mut tokens, &VARIABLES).and_then(|formula| match tokens.current() {
                Token::End => Ok(formula.with_constants_folded()),
                _ => Err(tokens.expected("an operator")),
            });
        let name = form.trim_end_matches(":K");
        Ok(Self { formula: formula.map_err(|fault| fault.report(name, text))?, form })
    }

    fn at(&self, values: [&BigUint; 2]) -> Result<BigInt> {
        let value = |variable: usize| Some(BigInt::from(values[variable].clone()).into());
        let none = || Error::bad_input("the formula has no value; give it one with `if`");
        let amount = self.formula.run(&mut Vec::new(), value).and_then(|k| k.ok_or_else(none));
        let about = |error: Error| {
            let n = abridged(&values[0].to_string());
            error.about(format!("the K of {}, for a deck of {n}", self.form))
        };
        Ok(amount.map_err(about)?.into_big())
    }
}

impl Item {
    fn with(&self, value: &impl Fn(&Amount) -> Result<BigInt>) -> Result<Move> {
        Ok(match self {
            Self::Fixed(step) => step.clone(),
            Self::Sized(make, amount) => make(value(amount)?),
            Self::Repeated(item, times) => Move::Repeated(item.with(value)?.into(), value(times)?),
        })
    }

    fn uses_step(&self) -> bool {
        match self {
            Self::Fixed(_) => false,
            Self::Sized(_, amount) => amount.formula.uses(P),
            Self::Repeated(item, times) => item.uses_step() || times.formula.uses(P),
        }
    }
}

/// A shuffle for each `n` and `p`.
#[derive(Clone, Debug)]
pub(crate) struct Shuffles {
    /// The flag that gave them.
    flag: &'static str,
    items: Vec<Item>,
    outline: Shuffle,
}

impl Shuffles {
    pub fn new(flag: &'static str, items: Vec<Item>, times: BigInt) -> Result<Self> {
        let outline = shuffle_of(&items, |_| Ok(1.into()))?.repeated(times);
        Ok(Self { flag, items, outline })
    }

    pub fn with_times(&self, times: BigInt) -> Result<Self> {
        Self::new(self.flag, self.items.clone(), times)
    }

    /// The shuffle with 1 for every `K`. It tells only what the decks share: the kinds, and the repeats.
    pub fn outline(&self) -> &Shuffle {
        &self.outline
    }

    /// Whether some `K` depends on `p`.
    pub fn uses_step(&self) -> bool {
        self.items.iter().any(Item::uses_step)
    }

    /// Their rules, which have steps if either a rule or a `K` uses `p`. Fails if one of `flags` was
    /// given to kinds that have no use for it.
    pub fn counting(&self, flags: &CountingFlags, names: &[String]) -> Result<Counting> {
        let (for_rule, unused) = match self.uses_step() {
            true => {
                (CountingFlags { p: None, ..flags.clone() }, "the counting flags other than -p")
            }
            false => (flags.clone(), "-p and the other counting flags"),
        };
        if !self.outline.counts() && for_rule.is_given() {
            return Err(Error::bad_input(format!(
                "{} {} counts no cards out; leave out {unused}",
                self.flag,
                names.join(",")
            )));
        }
        let mut counting = for_rule.counting()?;
        if self.uses_step() {
            let steps = CountingFlags { p: flags.p.clone(), ..CountingFlags::default() };
            counting.steps = steps.counting()?.steps;
        }
        Ok(counting)
    }

    /// Whether a table of them has the column `p`.
    pub fn has_p(&self, counting: &Counting) -> bool {
        self.uses_step() || (self.outline.counts() && counting.has_p())
    }

    /// The shuffle of one deck, which it fits.
    pub fn at(&self, n: &BigUint, p: &BigUint) -> Result<Cow<'_, Shuffle>> {
        self.fitted(n, p).map_err(|error| match self.uses_step() {
            true => error.about(format!("{}, with p = {}", self.flag, abridged(&p.to_string()))),
            false => error.about(self.flag),
        })
    }

    fn fitted(&self, n: &BigUint, p: &BigUint) -> Result<Cow<'_, Shuffle>> {
        let shuffle = if self.items.iter().all(|item| matches!(item, Item::Fixed(_))) {
            Cow::Borrowed(&self.outline)
        } else {
            let once = shuffle_of(&self.items, |amount| amount.at([n, p]))?;
            Cow::Owned(once.repeated(self.outline.times().clone()))
        };
        shuffle.ensure_fits(n).map(|()| shuffle)
    }
}

fn shuffle_of(items: &[Item], value: impl Fn(&Amount) -> Result<BigInt>) -> Result<Shuffle> {
    Shuffle::from_moves(items.iter().map(|item| item.with(&value)).collect::<Result<Vec<_>>>()?)
}
