//! Reading numbers and lists. The arithmetic inside them is that of expressions.

use std::ops::Range;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, ToPrimitive};

use super::thousands::{commas_before_groups, replaced};
use crate::engine::expr::{self, Fault, Names, Program, Token, Tokens, parse_arithmetic};
use crate::math::circle::{HeldCounts, HeldStretch, SignedStretch, Stretch};
use crate::math::progression::Progression;
use crate::text::excerpt;
use crate::{Error, Result};

type Parsed<T> = std::result::Result<T, Fault>;

/// One integer, of any sign and size.
pub(crate) fn parse_number(flag: &str, text: &str) -> Result<BigInt> {
    lone_number(text).map_err(|fault| fault.report(flag, text))
}

/// One integer of at least 1.
pub(crate) fn parse_positive(flag: &str, text: &str) -> Result<BigUint> {
    let number = lone_number(text).and_then(|number| positive(number, 0..text.len(), "the number"));
    number.map_err(|fault| fault.report(flag, text))
}

/// One integer in `1..=u64::MAX`.
pub(crate) fn parse_word(flag: &str, text: &str) -> Result<u64> {
    parse_positive(flag, text)?.to_u64().ok_or_else(|| past_a_word(flag, text))
}

/// A list whose order and repeats matter. Only its last item may have no end.
pub(crate) fn parse_ordered(flag: &str, text: &str) -> Result<Vec<Stretch>> {
    let stretch = |part: &Progression<BigUint>| {
        let (first, stride) = (part.first.to_u64()?, part.stride.to_u64()?);
        let len = match &part.last {
            Some(last) => Some((last.to_u64()? - first) / stride + 1),
            None => None,
        };
        Some(Stretch { first, stride, len })
    };
    ordered(flag, text, Scope::Constants, stretch)
}

/// [`parse_ordered`], for numbers of any sign.
pub(crate) fn parse_signed(flag: &str, text: &str) -> Result<Vec<SignedStretch>> {
    let stretch = |part: &Progression<BigUint>| {
        let signed = |raised: &BigUint| {
            Some(raised.to_i128()? - SIGNED_OFFSET).filter(|&number| number < SIGNED_OFFSET)
        };
        let (first, stride) = (signed(&part.first)?, part.stride.to_u64()?);
        let len = match &part.last {
            Some(last) => Some(((signed(last)? - first) / i128::from(stride) + 1).try_into().ok()?),
            None => None,
        };
        Some(SignedStretch { first, stride, len })
    };
    ordered(flag, text, Scope::Signed, stretch)
}

/// The counts that the seats hold: a list as for [`parse_signed`], with numbers of any size.
pub(crate) fn parse_held(flag: &str, text: &str) -> Result<HeldCounts> {
    let (mut held, mut is_open) = (HeldCounts::default(), false);
    let read = list(text, |tokens| {
        let start = tokens.span().start;
        let (stretch, has_end) = held_stretch(tokens, text)?;
        let span = tokens.span_since(start);
        if std::mem::replace(&mut is_open, !has_end) {
            return Err(Fault::new(span, NEVER_REACHED));
        }
        held.push(stretch).map_err(|error| Fault::new(span, error.to_string()))
    });
    read.map(|()| held).map_err(|fault| fault.report(flag, text))
}

/// The next item, and whether it has an end.
fn held_stretch(tokens: &mut Tokens, text: &str) -> Parsed<(HeldStretch, bool)> {
    let mut again = tokens.clone();
    match item(tokens, text, Scope::Signed) {
        Ok(item) => {
            let Progression { first, stride, last } = item.constant().expect("no name is in scope");
            let len = last.as_ref().and_then(|last| ((last - &first) / &stride + 1u8).to_u64());
            let first = BigInt::from(first) - SIGNED_OFFSET;
            Ok((HeldStretch { first, stride: stride.into(), len }, last.is_some()))
        }
        // A lone number may be further below 0 than the end of a range.
        Err(fault) => {
            let written = Written::read(&mut again, Scope::Signed).ok();
            let first = written.and_then(|it| evaluate(&it.program.whole(), it.span).ok());
            let is_lone = matches!(again.current(), Token::End | Token::Symbol(","));
            let first = first.filter(|it| is_lone && it.bits() > 64).ok_or(fault)?;
            *tokens = again;
            Ok((HeldStretch { first, stride: BigInt::one(), len: Some(1) }, true))
        }
    }
}

const NEVER_REACHED: &str =
    "what follows a range with no end is never reached; put that range last";

/// The `stretch` of each item, which is `None` past a word.
fn ordered<T>(
    flag: &str,
    text: &str,
    scope: Scope,
    stretch: impl Fn(&Progression<BigUint>) -> Option<T>,
) -> Result<Vec<T>> {
    let (mut stretches, mut first_open) = (Vec::new(), None);
    parse_list(flag, text, scope, |item| {
        if let Some(part) = item.constant() {
            stretches.push(stretch(&part));
            first_open = first_open.or(part.last.is_none().then_some(stretches.len()));
        }
    })?;
    if first_open.is_some_and(|count| count < stretches.len()) {
        return Err(Fault::new(0..text.len(), NEVER_REACHED).report(flag, text));
    }
    stretches.into_iter().collect::<Option<_>>().ok_or_else(|| past_a_word(flag, text))
}

/// One number, which may be a formula in `n`. `None` if it is a constant.
pub(super) fn parse_in_n(flag: &str, text: &str) -> Result<Option<Program>> {
    let program = lone_program(text, Scope::OneInN).map_err(|fault| fault.report(flag, text))?;
    Ok(program.uses(0).then_some(program))
}

fn past_a_word(flag: &str, text: &str) -> Error {
    Fault::new(0..text.len(), "the largest number allowed here is 2^64-1").report(flag, text)
}

pub(super) fn no_value() -> Error {
    Error::bad_input("znorder(a,m) has no value where a and m share a factor")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Constants,
    /// Constants of any sign. The ends of a range are held with [`SIGNED_OFFSET`] added.
    Signed,
    WithN,
    /// With `n`, in one number and not a range.
    OneInN,
    /// With `n` and `p`.
    WithStep,
}

pub(crate) const SIGNED_OFFSET: i128 = 1 << 64;

/// The variable `p`. The variable 0 is `n`.
pub(super) const STEP: usize = 1;

impl Names for Scope {
    fn look_up(&self, name: &str) -> Option<std::result::Result<usize, String>> {
        match (name, self) {
            ("n", Self::WithN | Self::OneInN | Self::WithStep) => Some(Ok(0)),
            ("p", Self::WithStep) => Some(Ok(STEP)),
            ("all", Self::WithN | Self::WithStep) => {
                Some(Err("`all` stands alone; write the range with n".into()))
            }
            ("n" | "all", _) => Some(Err(format!("`{name}` has no meaning here; give numbers"))),
            _ => None,
        }
    }

    fn all(&self) -> Vec<&str> {
        match self {
            Self::Constants | Self::Signed => Vec::new(),
            Self::OneInN => vec!["n"],
            Self::WithN => vec!["n", "all"],
            Self::WithStep => vec!["n", "p", "all"],
        }
    }

    fn advice(&self) -> String {
        let more = match self {
            Self::Constants | Self::Signed => "",
            Self::OneInN => ", or a formula in `n`",
            Self::WithN => ", a formula in `n`, or `all`",
            Self::WithStep => ", a formula in `n` and `p`, or `all`",
        };
        format!("write a number such as 41, 1e6 or 2^64-1{more}")
    }
}

/// What stands between two commas.
pub(super) enum Item {
    Constant(Progression<BigUint>),
    Formula(Formula),
}

impl Item {
    pub fn constant(self) -> Option<Progression<BigUint>> {
        if let Self::Constant(part) = self { Some(part) } else { None }
    }
}

/// A range that uses `n`.
#[derive(Clone, Debug)]
pub(super) struct Formula {
    pub first: Program,
    pub last: Option<Program>,
    pub stride: Program,
    pub text: String,
}

/// Gives `each` item as it is read, since a list from a file may have millions.
pub(super) fn parse_list(
    flag: &str,
    text: &str,
    scope: Scope,
    mut each: impl FnMut(Item),
) -> Result<()> {
    let read = list(text, |tokens| item(tokens, text, scope).map(&mut each));
    read.map_err(|fault| fault.report(flag, text))
}

/// Whether `text` begins with a range that may have several members.
fn is_range(text: &str, scope: Scope) -> bool {
    let is_lone = |part: Progression<BigUint>| part.last == Some(part.first);
    item(&mut Tokens::new(text), text, scope)
        .is_ok_and(|item| !item.constant().is_some_and(is_lone))
}

/// Whether `text` is written as a range or a list, however many numbers that holds.
pub(crate) fn is_several(text: &str) -> bool {
    let mut depth = 0i64;
    let has_comma = text.chars().any(|letter| {
        depth += i64::from(letter == '(') - i64::from(letter == ')');
        letter == ',' && depth == 0
    });
    has_comma || text.contains("..") || text.trim() == "all"
}

/// `list`, with a space after each comma if it would otherwise be refused as ambiguous.
pub(crate) fn unambiguous(list: &str) -> String {
    match thousands_commas(list) {
        Some(commas) => replaced(list, &commas, ", "),
        None => list.to_owned(),
    }
}

/// The places of the commas in `list`, if it also reads as one range with thousands commas.
fn thousands_commas(list: &str) -> Option<Vec<usize>> {
    let commas = commas_before_groups(list)?;
    // Nobody means 5100..200 by `5,100..200`, or a stride of 2200 by `1..90:2,200`.
    let is_one_range = |scope| is_range(&replaced(list, &commas, ""), scope);
    [Scope::WithStep, Scope::Signed].into_iter().any(is_one_range).then_some(commas)
}

fn ensure_no_thousands(text: &str) -> Parsed<()> {
    let Some(commas) = thousands_commas(text) else { return Ok(()) };
    // No item of a list begins with 0, and `list` says so.
    if commas.iter().any(|comma| text[comma + 1..].starts_with('0')) {
        return Ok(());
    }
    let [range, list] = ["_", ", "].map(|mark| excerpt(&replaced(text.trim_end(), &commas, mark)));
    let message = format!(
        "this comma may separate thousands, or the items of a list; write {range} for one range, or '{list}' for a list"
    );
    Err(Fault::new(commas[0]..commas[0] + 1, message))
}

fn lone_number(text: &str) -> Parsed<BigInt> {
    evaluate(&lone_program(text, Scope::Constants)?, 0..text.len())
}

fn lone_program(text: &str, scope: Scope) -> Parsed<Program> {
    let mut tokens = Tokens::new(text);
    ensure_ungrouped(&tokens)?;
    let program = parse_arithmetic(&mut tokens, &scope)?;
    match tokens.current() {
        Token::End => Ok(program),
        Token::Symbol(",") => Err(tokens.fault(
            "one number is needed, not a list; separate thousands with `_`, as in 1_000_000",
        )),
        Token::Symbol(".." | "..=") => Err(tokens.fault("one number is needed, not a range")),
        _ => Err(tokens.expected("an operator")),
    }
}

fn list(text: &str, mut read_item: impl FnMut(&mut Tokens) -> Parsed<()>) -> Parsed<()> {
    ensure_no_thousands(text)?;
    let mut tokens = Tokens::new(text);
    read_item(&mut tokens)?;
    while tokens.take(",") {
        if let Token::Numeral(digits) = tokens.current()
            && let [b'0', b'0'..=b'9', b'0'..=b'9', ..] = digits.as_bytes()
        {
            return Err(tokens.fault(
                "a comma separates the items of a list; separate thousands with `_`, as in 1_000_000, or write 1e6",
            ));
        }
        read_item(&mut tokens)?;
    }
    match tokens.current() {
        Token::End => Ok(()),
        Token::Symbol(":") => Err(tokens.fault("a stride follows a range, as in 2..100:2")),
        _ => Err(tokens.expected("an operator, `..` or `,`")),
    }
}

fn item(tokens: &mut Tokens, text: &str, scope: Scope) -> Parsed<Item> {
    let start = tokens.span().start;
    let one = || Bound::Constant(BigUint::one());
    match tokens.current() {
        Token::Name("all") if matches!(scope, Scope::WithN | Scope::WithStep) => {
            tokens.advance();
            let (first, last, stride) =
                (one().program(), Some(Program::variable(0)), one().program());
            return Ok(Item::Formula(Formula { first, last, stride, text: "1..n".to_owned() }));
        }
        Token::Symbol(".." | "..=") => {
            return Err(tokens.fault("a range needs a start, as in 1..9"));
        }
        _ => {}
    }
    let first = Written::read(tokens, scope)?;
    let (mut is_rounded, mut needless_floor) = (!first.program.is_integer(), None);
    let must_end = tokens.take("..=");
    let (first, last, stride) = if must_end || tokens.take("..") {
        let ends = must_end || !matches!(tokens.current(), Token::End | Token::Symbol("," | ":"));
        let last = ends.then(|| Written::read(tokens, scope)).transpose()?;
        if let Some(last) = &last {
            is_rounded |= !last.program.is_integer();
            needless_floor = last.needless_floor(text);
        }
        let unsigned = if scope == Scope::Signed { Scope::Constants } else { scope };
        let stride = tokens.take(":").then(|| Written::read(tokens, unsigned)).transpose()?;
        // A stride is counted from the start, so that cannot be rounded.
        let rounding = if stride.is_some() { Program::whole } else { Program::ceil };
        let role = if is_rounded { "an end, once it is rounded," } else { "a number here" };
        (
            first.bound(rounding, role)?,
            last.map(|last| last.bound(Program::floor, role)).transpose()?,
            stride.map_or(Ok(one()), |stride| stride.bound(Program::whole, "the stride"))?,
        )
    } else {
        let number = first.bound(Program::whole, "a number here")?;
        (number.clone(), Some(number), one())
    };
    let span = tokens.span_since(start);
    let backwards = || match is_rounded {
        true => Fault::new(span.clone(), "this range runs backwards, or holds no integer"),
        false => Fault::new(span.clone(), "this range runs backwards; put the smaller end first"),
    };
    match (first, last, stride) {
        (Bound::Constant(first), Some(Bound::Constant(last)), _) if last < first => {
            Err(backwards())
        }
        (Bound::Constant(first), Some(Bound::Constant(last)), Bound::Constant(stride)) => {
            Progression::new(first, stride, Some(last)).map(Item::Constant).ok_or_else(backwards)
        }
        (Bound::Constant(first), None, Bound::Constant(stride)) => {
            Ok(Item::Constant(Progression { first, stride, last: None }))
        }
        (first, last, stride) => Ok(Item::Formula(Formula {
            first: first.program(),
            last: last.map(Bound::program),
            stride: stride.program(),
            text: (text[span].char_indices())
                .filter(|&(at, letter)| {
                    !letter.is_whitespace() && Some(start + at) != needless_floor
                })
                .map(|(_, letter)| letter)
                .collect(),
        })),
    }
}

/// An end or a stride.
#[derive(Clone)]
enum Bound {
    Constant(BigUint),
    Formula(Program),
}

impl Bound {
    fn program(self) -> Program {
        match self {
            Self::Constant(number) => Program::constant(BigInt::from(number).into()),
            Self::Formula(program) => program,
        }
    }
}

/// An end or a stride as it is written, which may be any number.
struct Written {
    program: Program,
    span: Range<usize>,
    scope: Scope,
}

impl Written {
    fn read(tokens: &mut Tokens, scope: Scope) -> Parsed<Self> {
        let start = tokens.span().start;
        ensure_ungrouped(tokens)?;
        let program = expr::parse_number(tokens, &scope)?;
        // What was read of `0n` is zero, but that is not the mistake.
        if !ends_bound(tokens.current()) {
            return Err(tokens.expected("an operator, `..` or `,`"));
        }
        Ok(Self { program, span: tokens.span_since(start), scope })
    }

    fn bound(self, to_integer: fn(Program) -> Program, role: &str) -> Parsed<Bound> {
        let (program, span) = (to_integer(self.program), self.span);
        if program.uses(0) || program.uses(STEP) {
            program.ensure_size().map_err(|error| Fault::new(span, error.to_string()))?;
            return Ok(Bound::Formula(program.with_constants_folded()));
        }
        let number = evaluate(&program, span.clone())?;
        if !number.is_positive() && program.is_difference_of_constants() {
            return Err(Fault::new(
                span,
                "this is a difference, and below 1; a range is written 1..9",
            ));
        }
        if self.scope == Scope::Signed {
            let raised = (number + SIGNED_OFFSET).to_biguint().filter(|raised| raised.bits() > 0);
            let too_small = || Fault::new(span, "the smallest number allowed here is -(2^64-1)");
            return raised.map(Bound::Constant).ok_or_else(too_small);
        }
        positive(number, span, role).map(Bound::Constant)
    }

    /// The place in `text` of a `//` that may as well be `/` in the last end of a range, which is
    /// rounded down in any case. So `1..n//2+1` and `1..n/2+1` are stored as the same job.
    fn needless_floor(&self, text: &str) -> Option<usize> {
        let (mut tokens, mut depth) = (Tokens::new(&text[self.span.clone()]), 0);
        let mut found = None;
        while tokens.current() != Token::End {
            match (tokens.current(), depth, found) {
                (Token::Symbol("("), ..) => depth += 1,
                (Token::Symbol(")"), ..) => depth -= 1,
                (Token::Symbol("//"), 0, None) => {
                    found = Some(self.span.start + tokens.span().start)
                }
                // Only integers may be added to the quotient, or taken from it.
                (Token::Symbol("-"), 0, None)
                | (Token::Symbol("*" | "/" | "//" | "%"), 0, Some(_)) => return None,
                _ => {}
            }
            tokens.advance();
        }
        found.filter(|_| self.program.is_integer())
    }
}

fn ends_bound(token: Token) -> bool {
    matches!(token, Token::End | Token::Symbol("," | ":" | ".." | "..="))
}

/// Fails if what comes next is a bare `1.000`, which is a thousand in much of the world.
fn ensure_ungrouped(tokens: &Tokens) -> Parsed<()> {
    let mut ahead = tokens.clone();
    let _has_sign = ahead.take("-") || ahead.take("+");
    let (Token::Numeral(numeral), span) = (ahead.current(), ahead.span()) else { return Ok(()) };
    ahead.advance();
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let is_grouped = numeral.split_once('.').is_some_and(|(first, group)| {
        let opens_groups = first.len() <= 3 && !first.starts_with('0') && is_digits(first);
        opens_groups && group.len() == 3 && is_digits(group)
    });
    if is_grouped && (ends_bound(ahead.current()) || ahead.current() == Token::Symbol(".")) {
        let message = "this point may separate thousands or decimals; separate thousands with `_`, as in 1_000";
        return Err(Fault::new(span, message));
    }
    Ok(())
}

fn evaluate(program: &Program, span: Range<usize>) -> Parsed<BigInt> {
    let value = program.ensure_size().and_then(|()| program.run(&mut Vec::new(), |_| None));
    match value.and_then(|value| value.ok_or_else(no_value)) {
        Ok(number) => Ok(number.into_big()),
        Err(error) => Err(Fault::new(span, error.to_string())),
    }
}

fn positive(number: BigInt, span: Range<usize>, role: &str) -> Parsed<BigUint> {
    if number.is_positive() {
        return Ok(number.into_parts().1);
    }
    let cause = if number.is_negative() { "negative" } else { "zero" };
    Err(Fault::new(span, format!("{role} must be at least 1, and this is {cause}")))
}
