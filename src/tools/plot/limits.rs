//! The ends of an axis, where the user has chosen them.

use num_traits::ToPrimitive;

use super::axis::LARGEST_LINEAR;
use crate::engine::expr::Curve;
use crate::engine::input::{self, decimal, excerpt};
use crate::engine::range::parse_positive;
use crate::{Error, Result};

pub(super) struct Limit {
    /// As a table would hold it, so that a huge one can be compared exactly.
    pub field: String,
    /// On a log axis, the logarithm.
    pub value: f64,
}

/// The low one and the high one.
#[derive(Default)]
pub(crate) struct Limits(pub(super) [Option<Limit>; 2]);

impl Limits {
    /// Reads `LOW..HIGH`, `LOW..` or `..HIGH`, for the axis that has this `letter`.
    pub fn parse(letter: char, text: Option<&str>, is_log: bool) -> Result<Self> {
        let Some(text) = text else { return Ok(Self::default()) };
        let flag = format!("--{letter}-limits");
        let refuse = |cause: &str| Error::bad_input(format!("{flag}: `{}` {cause}", excerpt(text)));
        let ends = text.split_once("..").map(|(low, high)| [low.trim(), high.trim()]);
        let is_clear = !text.contains("...") && text.matches("..").count() == 1;
        let Some(ends) = ends.filter(|ends| is_clear && *ends != ["", ""]) else {
            return Err(refuse("is not LOW..HIGH; write it as in 0..2.5, or leave one end out"));
        };
        let [low, high] =
            ends.map(|end| (!end.is_empty()).then(|| Limit::parse(&flag, end, is_log)));
        let limits = [low.transpose()?, high.transpose()?];
        if let [Some(low), Some(high)] = &limits {
            let exact = decimal(&low.field).zip(decimal(&high.field)).filter(|_| !is_log);
            let (span, least) = match exact.and_then(|(low, high)| (high - low).to_f64()) {
                Some(span) => (span, 0.0),
                None => (high.value - low.value, (high.value.abs() * 1e-12).max(1e-290)),
            };
            if span < 0.0 {
                return Err(refuse("runs downwards; give the low limit first"));
            } else if span <= least {
                return Err(refuse("leaves the axis no length; move the limits apart"));
            }
        }
        Ok(Self(limits))
    }
}

impl Limit {
    fn parse(flag: &str, text: &str, is_log: bool) -> Result<Self> {
        let refuse = |cause: &str| Error::bad_input(format!("{flag}: `{}` {cause}", excerpt(text)));
        let double = || Some(format!("{:e}", Curve::parse(flag, text, "").ok()?.at(0.0)?));
        let integer = parse_positive(flag, text).ok().map(|integer| integer.to_string());
        let plain = || input::real(text, false).ok().map(|_| text.to_owned());
        let field = integer.or_else(plain).or_else(double);
        let number = field.as_ref().and_then(|field| input::real(field, false).ok()?);
        let Some((field, number)) = field.zip(number) else {
            return Err(refuse("is not a number; write one such as -2.5, 1e-3 or 10^6"));
        };
        let value = match number.log10() {
            Some(logarithm) if is_log => logarithm,
            None if is_log => {
                return Err(refuse("is not on a log axis; give a limit above 0, or leave it out"));
            }
            _ if number.value().abs() > LARGEST_LINEAR => {
                return Err(refuse("is too large for a linear axis; make the axis logarithmic"));
            }
            _ => number.value(),
        };
        Ok(Self { field, value })
    }
}
