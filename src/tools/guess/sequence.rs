//! Terms that are all at hand, as those of a file are. A formula calls them `a(n)`.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::clock::Clock;
use super::kinds::{Fit, Subject, Terms};
use super::{Source, Values};
use crate::engine::expr::{Condition, Formula, Scratch, Token, Tokens};
use crate::engine::{Array, Heading, Schema, Value};
use crate::{Error, Result};

/// How many terms are tested together.
const TERMS_AT_ONCE: usize = 4096;

pub(super) struct Sequence(Values);

impl Sequence {
    pub fn new(values: Values) -> Self {
        Self(values)
    }

    /// The first `most` of `terms`, numbered from `offset`. Those before a(0) are left out.
    pub fn numbered(terms: Vec<BigInt>, offset: &BigInt, most: Option<usize>) -> Result<Self> {
        let (skipped, first) = match offset.is_negative() {
            true => ((-offset).to_usize().unwrap_or(usize::MAX), Some(0)),
            false => (0, offset.to_i64()),
        };
        let first = first.ok_or_else(|| {
            Error::bad_input("the first index is too large; it must be below 2^63")
        })?;
        let terms = terms.into_iter().skip(skipped).take(most.unwrap_or(usize::MAX));
        Ok(Self((first as u64..).zip(terms).collect()))
    }

    /// The term with this index. A formula's guard must keep it from those that are empty.
    fn at(&self, index: &Value) -> Value {
        let index = match index {
            Value::Fraction(exact) if exact.is_integer() => exact.to_integer().to_u64(),
            _ => index.to_integer().and_then(|index| index.to_u64()),
        };
        let place = index.and_then(|index| self.0.binary_search_by_key(&index, |(n, _)| *n).ok());
        place.map_or(Value::Empty, |place| self.0[place].1.clone().into())
    }

    /// Whether `formula` holds on every term, with each `a(...)` in it as a column of its own.
    fn satisfies(&self, formula: &str, clock: &Clock) -> Result<bool> {
        let (text, arguments) = without_calls(formula);
        let mut schema = Schema { headings: vec![Heading::number("n")] };
        let index = |text: &&str| Formula::definition("a", &format!("index={text}"), &schema);
        let indices = arguments.iter().map(index).collect::<Result<Vec<_>>>()?;
        schema.headings.extend((0..indices.len()).map(|k| Heading::key_named(format!("a{k}"))));
        let condition = Condition::parse("the formula", &text, &schema)?;
        let (scratch, mut holds) = (&mut Scratch::default(), Vec::new());
        for terms in self.0.chunks(TERMS_AT_ONCE) {
            clock.ensure_wanted()?;
            let mut arrays = vec![Array::Words(terms.iter().map(|(n, _)| *n).collect())];
            for (_, index) in &indices {
                let (indices, None) = index.values(terms.len(), &[arrays[0].column()], scratch)
                else {
                    return Ok(false);
                };
                arrays.push(Array::from_values(indices.values().map(|i| self.at(&i)).collect()));
            }
            let columns = Vec::from_iter(arrays.iter().map(Array::column));
            let outcome = condition.evaluate(terms.len(), &columns, scratch, &mut holds);
            if outcome.is_err() || holds.contains(&false) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Source for Sequence {
    fn terms(&mut self, count: usize, _: &Clock) -> Result<Terms> {
        Ok(Terms { subject: Subject::File, values: self.0.iter().take(count).cloned().collect() })
    }

    /// Every term is tested, whatever the time, as any may be the one that breaks the formula.
    fn agreeing(&self, fit: &Fit, _: usize, clock: &Clock) -> Result<Option<Values>> {
        Ok(self.satisfies(&fit.formula, clock)?.then(|| self.0.clone()))
    }
}

/// `formula` with `a0`, `a1` and so on for its calls of `a`, and the argument of each.
fn without_calls(formula: &str) -> (String, Vec<&str>) {
    let (mut text, mut arguments, mut copied) = (String::new(), Vec::new(), 0);
    let mut tokens = Tokens::new(formula);
    while tokens.current() != Token::End {
        let (is_call, start) = (tokens.current() == Token::Name("a"), tokens.span().start);
        tokens.advance();
        if !is_call {
            continue;
        }
        let (open, mut depth) = (tokens.span().start, 0);
        let length = formula[open..].find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        });
        let Some(length @ 1..) = length else { continue };
        text += &format!("{}a{}", &formula[copied..start], arguments.len());
        arguments.push(&formula[open + 1..open + length]);
        copied = open + length + 1;
    }
    (text + &formula[copied..], arguments)
}
