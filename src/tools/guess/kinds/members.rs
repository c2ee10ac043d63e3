//! `members`: which n are listed, by residues, primes and primitive roots.

use super::Kind;
use super::classes::{ALWAYS, Case, Class, NEVER};
use super::form::Form;
use super::order::{MOST_BASE, order};
use super::sequence::Term;
use crate::math::arithmetic::is_prime_word;

/// A few listed n agree with some form by chance, however many are not listed.
const LEAST_MEMBERS: usize = 8;
/// The order may be that of a primitive root, divided by up to this.
const MOST_INDEX: i128 = 4;

pub(super) struct Members;

impl Kind for Members {
    fn name(&self) -> &'static str {
        "members"
    }

    fn most_classes(&self) -> i128 {
        60
    }

    fn fit<'a>(&self, class: &Class<'a>) -> Option<Case<'a>> {
        let members: Vec<_> = class.terms.iter().filter(|term| is_listed(term)).collect();
        if members.is_empty() || members.len() == class.terms.len() {
            let is_full = !members.is_empty();
            let case =
                case((if is_full { ALWAYS } else { NEVER }).to_owned(), 1, move |_| Some(is_full));
            return class.accept(Case { is_plain: !is_full || class.parts() == 1, ..case });
        }
        if members.len() < LEAST_MEMBERS {
            return None;
        }
        let mut forms = Form::all(class);
        forms.retain(|&form| members.iter().all(|term| is_prime(form, term.n)));
        let primes =
            forms.iter().map(|&form| case(prime(form), 2, move |n| Some(is_prime(form, n))));
        let roots = forms.iter().flat_map(|&form| {
            let bases = || (2..=MOST_BASE).flat_map(|base| [base, -base]);
            (1..=MOST_INDEX).flat_map(move |index| bases().map(move |base| root(form, base, index)))
        });
        let pairs = forms.iter().enumerate().flat_map(|(index, &second)| {
            forms[..index].iter().map(move |&first| {
                let text = format!("{} && {}", prime(first), prime(second));
                case(text, 4, move |n| Some(is_prime(first, n) && is_prime(second, n)))
            })
        });
        primes.chain(roots).chain(pairs).find_map(|case| class.accept(case))
    }
}

fn is_listed(term: &Term) -> bool {
    term.word == Some(1)
}

fn is_prime(form: Form, n: i128) -> bool {
    form.at(n).is_some_and(is_prime_word)
}

fn prime(form: Form) -> String {
    format!("isprime({})", form.text())
}

fn case<'a>(
    text: String,
    free_numbers: usize,
    lists: impl Fn(i128) -> Option<bool> + 'a,
) -> Case<'a> {
    Case::new(text, free_numbers, move |term| Some(lists(term.n)? == is_listed(term)))
}

/// The form is prime, and the powers of `base` make up one in `index` of its nonzero residues.
fn root<'a>(form: Form, base: i128, index: i128) -> Case<'a> {
    let (modulus, powers) = (form.text(), form.less_one_over(index));
    case(format!("{} && znorder({base},{modulus})=={powers}", prime(form)), 4, move |n| {
        let Some(prime) = form.at(n).filter(|&value| is_prime_word(value)) else {
            return Some(false);
        };
        Some(i128::from(order(base, prime)?) * index == i128::from(prime - 1))
    })
}
