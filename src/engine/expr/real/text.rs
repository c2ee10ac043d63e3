//! A real number as text with nothing lost. A stored format: see docs/internals/formats.md.

use super::ball::Ball;
use super::{Real, applied};
use crate::engine::Value;
use crate::engine::expr::number::Number;
use crate::engine::expr::operator::Operator::{self, *};

const WORDS: [(&str, Operator); 9] = [
    ("+", Add),
    ("-", Subtract),
    ("*", Multiply),
    ("/", Ratio),
    ("^", Raise),
    ("negate", Negate),
    ("sqrt", Sqrt),
    ("log", Log),
    ("exp", Exp),
];

impl Real {
    /// Its formula in postfix order, and then its double and the error of that, as in
    /// `2 sqrt 1.4142135623730951e0~1.6e-16`.
    pub(crate) fn exact_text(&self) -> String {
        let ball = |Ball { middle, radius }| format!("{middle:e}~{radius:e}");
        if self.node.is_none() {
            return ball(self.ball);
        }
        let leaf = |number: &Number| match number {
            Number::Real(real) => ball(real.ball),
            _ => Value::from(number.clone()).exact_text(),
        };
        let formula = self.fold(leaf, |node, [a, b]| {
            let word = WORDS.iter().find(|word| word.1 == node.operator).map_or("", |word| word.0);
            if node.operator.arity() == 1 { a + " " + word } else { a + " " + &b + " " + word }
        });
        formula + " " + &ball(self.ball)
    }

    /// The reverse of [`Self::exact_text`]. `None` if the text is damaged.
    pub(crate) fn from_exact_text(text: &str) -> Option<Self> {
        let mut stack: Vec<Number> = Vec::new();
        for word in text.split(' ') {
            let number = if let Some(&(_, operator)) = WORDS.iter().find(|known| known.0 == word) {
                let b = if operator.arity() == 2 { stack.pop()? } else { 0.into() };
                applied(operator, &stack.pop()?, &b).ok()?
            } else if let Some((middle, radius)) = word.split_once('~') {
                let ball = Ball { middle: middle.parse().ok()?, radius: radius.parse().ok()? };
                let is_sound = ball.middle.is_finite() && ball.radius >= 0.0;
                is_sound.then_some(Self { ball, node: None })?.into()
            } else {
                Number::of(&Value::from_exact_text(word)?)?
            };
            stack.push(number);
        }
        match &stack[..] {
            [Number::Real(only)] => Some(only.clone()),
            [Number::Real(Self { node, .. }), Number::Real(Self { ball, .. })] => {
                Some(Self { ball: *ball, node: node.clone() })
            }
            _ => None,
        }
    }
}
