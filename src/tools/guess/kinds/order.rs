//! `order`: a multiplicative order, or the least power that is ±1, modulo un+v.

use super::classes::{Case, Class};
use super::form::Form;
use super::sequence::Term;
use super::text::bracketed;
use super::{Kind, linear};
use crate::math::arithmetic::{multiplicative_order_word, power_modulo_word};

pub(super) const MOST_BASE: i128 = 16;

pub(super) struct Order;

impl Kind for Order {
    fn name(&self) -> &'static str {
        "order"
    }

    fn most_classes(&self) -> i128 {
        16
    }

    fn fit<'a>(&self, class: &Class<'a>) -> Option<Case<'a>> {
        linear::plain(class).or_else(|| {
            let forms = Form::all(class);
            let pairs =
                (2..=MOST_BASE).flat_map(|base| forms.iter().map(move |&form| (base, form)));
            let fits = |&(base, form): &_| {
                class
                    .terms
                    .iter()
                    .rev()
                    .take(4)
                    .all(|term| is_period(base, form, term) == Some(true))
            };
            let pairs: Vec<_> = pairs.filter(fits).collect();
            let with = |factor| {
                let powers = pairs.iter().flat_map(|&(base, form)| {
                    [(base, false), (-base, false), (base, true)].map(|it| (it, form))
                });
                powers.map(move |((base, is_signless), form)| case(base, form, is_signless, factor))
            };
            let cases = [Factor::None, Factor::Even, Factor::Twice].into_iter().flat_map(with);
            cases.into_iter().find_map(|case| class.accept(case))
        })
    }
}

/// What the cards outside the arithmetic, such as a top and a bottom that swap, do to the order.
#[derive(Clone, Copy)]
enum Factor {
    None,
    Even,
    Twice,
}

/// The order of `base` modulo `modulus`, as `znorder` has it.
pub(super) fn order(base: i128, modulus: u64) -> Option<u64> {
    multiplicative_order_word(base.rem_euclid(modulus.into()) as u64, modulus)
}

/// Whether twice the term is a period of the powers, which every case implies and is quick to test.
fn is_period(base: i128, form: Form, term: &Term) -> Option<bool> {
    let (modulus, exponent) = (form.at(term.n)?, u64::try_from(2 * term.word?).ok()?);
    Some(exponent > 0 && power_modulo_word(base as u64, exponent, modulus) == 1)
}

/// With `is_signless` a power of -1 counts too. If there is one, it comes at half the order.
fn case<'a>(base: i128, form: Form, is_signless: bool, factor: Factor) -> Case<'a> {
    let mut text = format!("znorder({base},{})", form.text());
    if is_signless {
        let (modulus, minus_one) = (bracketed(&form.text()), form.less_one_over(1));
        text = format!("{text}/if({base}^({text}//2)%{modulus}=={minus_one}, 2, 1)");
    }
    let text = match factor {
        Factor::None => text,
        Factor::Even => format!("lcm(2,{text})"),
        Factor::Twice => format!("2*{text}"),
    };
    Case::new(text, 4, move |term| {
        let modulus = form.at(term.n)?;
        let mut least = order(base, modulus)?;
        if is_signless && power_modulo_word(base as u64, least / 2, modulus) == modulus - 1 {
            least = (least % 2 == 0).then_some(least / 2)?;
        }
        let least = i128::from(least);
        let value = match factor {
            Factor::None => least,
            Factor::Even => num_integer::lcm(2, least),
            Factor::Twice => 2 * least,
        };
        Some(term.word == Some(value))
    })
}
