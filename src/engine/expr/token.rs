//! Cutting text into tokens, and pointing at the one that is wrong.

use std::ops::Range;

use winnow::ascii::digit1;
use winnow::combinator::{alt, opt, preceded, separated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, one_of, take_while};

use super::number::{self, MAX_DIGITS, Number};
use crate::Error;
use crate::engine::input::decimal;
use crate::text::excerpt;

/// A mistake, and the bytes of the text that hold it.
#[derive(Debug)]
pub(crate) struct Fault {
    pub span: Range<usize>,
    pub message: String,
}

impl Fault {
    pub fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }

    /// The error for the user: the flag, the cause, and the text with carets under the place.
    pub fn report(&self, flag: &str, text: &str) -> Error {
        const CONTEXT: usize = 36;
        let visible = |part: &str| -> Vec<char> {
            part.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
        };
        let mut before = visible(&text[..self.span.start]);
        let mut from = visible(&text[self.span.start..]);
        if before.len() > CONTEXT {
            before.splice(..before.len() - CONTEXT + 3, "...".chars());
        }
        if from.len() > 2 * CONTEXT {
            from.splice(2 * CONTEXT - 3.., "...".chars());
        }
        let carets = "^".repeat(text[self.span.clone()].chars().count().min(from.len()).max(1));
        let indent = " ".repeat(before.len());
        let line: String = before.into_iter().chain(from).collect();
        Error::bad_input(format!("{flag}: {}\n  {line}\n  {indent}{carets}", self.message))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token<'a> {
    Numeral(&'a str),
    Name(&'a str),
    /// Anything else, whether the language knows it or not.
    Symbol(&'a str),
    End,
}

/// A cursor over the tokens of a text.
#[derive(Clone, Debug)]
pub(crate) struct Tokens<'a> {
    text: &'a str,
    current: Token<'a>,
    span: Range<usize>,
    previous_end: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = Self { text, current: Token::End, span: 0..0, previous_end: 0 };
        tokens.advance();
        tokens
    }

    pub fn current(&self) -> Token<'a> {
        self.current
    }

    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// From `start` to the end of the last token passed.
    pub fn span_since(&self, start: usize) -> Range<usize> {
        start..self.previous_end
    }

    pub fn advance(&mut self) {
        self.previous_end = self.span.end;
        let mut rest = self.text[self.span.end..].trim_start();
        let start = self.text.len() - rest.len();
        self.current = token.parse_next(&mut rest).unwrap_or(Token::End);
        self.span = start..self.text.len() - rest.len();
    }

    /// Passes `symbol`, if it is next.
    pub fn take(&mut self, symbol: &str) -> bool {
        let is_next = self.current == Token::Symbol(symbol);
        if is_next {
            self.advance();
        }
        is_next
    }

    /// A fault at the current token.
    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::new(self.span(), message)
    }

    /// The fault of finding the current token where `wanted` should be.
    pub fn expected(&self, wanted: &str) -> Fault {
        use Token::{End, Name, Numeral, Symbol};
        let found = match self.current {
            End => return self.fault(format!("expected {wanted}, but the text ends here")),
            Numeral(found) | Name(found) | Symbol(found) => quoted(found),
        };
        let advice = match self.current {
            Symbol("=") => "; equality is `==`",
            Symbol("<>") => "; inequality is `!=`",
            Symbol("=<" | "=>") => "; write `<=` or `>=`",
            Symbol("**") => "; a power is `^`",
            Symbol("&") | Name("and" | "AND") => "; write `&&`",
            Symbol("|") | Name("or" | "OR") => "; write `||`",
            Name("mod") => "; a remainder is `%`",
            Symbol("[" | "]" | "{" | "}") => "; only round brackets group",
            Symbol(")") if wanted.starts_with("an operator") => "; no bracket is open",
            Name(_) | Symbol("(") if self.span.start == self.previous_end => {
                "; a product needs `*`, as in 2*n"
            }
            _ => "",
        };
        self.fault(format!("expected {wanted}, but found `{found}`{advice}"))
    }
}

/// A token for a message. Invisible characters are often the fault, so they are spelled out.
pub(super) fn quoted(token: &str) -> String {
    excerpt(&token.escape_debug().to_string())
}

fn token<'a>(input: &mut &'a str) -> Result<Token<'a>, EmptyError> {
    let in_name = |c: char| c.is_alphanumeric() || c == '_';
    let range_mark = alt(("..=", ".."));
    let comparison = alt(("==", "!=", "<=", ">=", "<>", "=<", "=>"));
    alt((
        alt((other_base, numeral.take())).map(Token::Numeral),
        take_while(1.., in_name).map(Token::Name),
        alt((range_mark, comparison, "&&", "||", "**", "//", any.take())).map(Token::Symbol),
    ))
    .parse_next(input)
}

/// `0x1F`, `0o17` or `0b11`, which is one token so that it can be refused as what it is.
fn other_base<'a>(input: &mut &'a str) -> Result<&'a str, EmptyError> {
    let digits = take_while(1.., |c: char| c.is_ascii_hexdigit() || c == '_');
    ('0', one_of(['x', 'X', 'o', 'O', 'b', 'B']), digits).take().parse_next(input)
}

/// The whole part, the fraction and the exponent of a numeral such as `2_000.5e9`.
fn numeral<'a>(input: &mut &'a str) -> Result<[&'a str; 3], EmptyError> {
    let digits = || separated::<_, _, (), _, _, _, _>(1.., digit1, '_').take();
    let exponent = preceded(one_of(['e', 'E']), (opt(one_of(['+', '-'])), digits()).take());
    (digits(), opt(preceded('.', digits())), opt(exponent))
        .map(|(whole, fraction, exponent)| [whole, fraction.unwrap_or(""), exponent.unwrap_or("0")])
        .parse_next(input)
}

/// A numeral as `significand * 10^exponent`, both whole. The exponent is negative just where
/// the value is not whole.
pub(super) fn numeral_parts(mut text: &str) -> Result<(Number, i64), String> {
    if let Ok(word) = text.parse::<i64>() {
        return Ok((word.into(), 0));
    }
    if other_base.parse_peek(text).is_ok() {
        return Err(format!("{} is not in decimal; write the number in base 10", quoted(text)));
    }
    let no_number = format!("{} is not a number", quoted(text));
    let parts = numeral.parse_next(&mut text).map_err(|_| no_number.clone())?;
    let [whole, fraction, exponent] = parts.map(|part| part.replace('_', ""));
    let digits = whole + &fraction;
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return Ok((0.into(), 0));
    }
    let beyond_any_limit = if exponent.starts_with('-') { i32::MIN } else { i32::MAX };
    let exponent = i64::from(exponent.parse().unwrap_or(beyond_any_limit)) - fraction.len() as i64
        + (digits.len() - significant.len()) as i64;
    let significant = significant.trim_start_matches('0');
    if significant.len() as i64 + exponent.max(0) > MAX_DIGITS || -exponent >= MAX_DIGITS {
        return Err(number::too_many_digits().to_string());
    }
    let significand = decimal(significant).ok_or(no_number)?;
    Ok((significand.into(), exponent))
}
