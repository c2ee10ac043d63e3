//! An expression in one real variable.

use super::parser::{Names, parse_whole};
use super::types::Type;
use super::{Number, Program, Real, Tokens};
use crate::Result;
use crate::engine::Kind;

/// A function to draw, between the integers too.
#[derive(Clone, Debug)]
pub(crate) struct Curve(Program);

impl Curve {
    pub fn parse(flag: &str, text: &str, variable: &str) -> Result<Self> {
        let parsed = parse_whole(&mut Tokens::new(text), &Variable(variable), Type::Real);
        parsed.map(|(program, _)| Self(program)).map_err(|fault| fault.report(flag, text))
    }

    /// `None` where the function has no value, or none that a double can hold.
    pub fn at(&self, x: f64) -> Option<f64> {
        let x = x.is_finite().then(|| Number::from(Real::double(x + 0.0)));
        let y = match self.0.run(&mut Vec::new(), |_| x.clone()).ok()?? {
            Number::Real(real) => real.settled().ok()?,
            exact => exact,
        };
        let y = y.nearest_double();
        y.is_finite().then_some(y)
    }
}

struct Variable<'a>(&'a str);

impl Names for Variable<'_> {
    fn look_up(&self, name: &str) -> Option<std::result::Result<usize, String>> {
        (name == self.0).then_some(Ok(0))
    }

    fn kind(&self, _: usize) -> Kind {
        Kind::Double
    }

    fn all(&self) -> Vec<&str> {
        vec![self.0]
    }

    fn advice(&self) -> String {
        format!("a curve can use `{}`", self.0)
    }
}
