//! The kinds of formula that `guess` knows, and how each is fitted to terms.
//!
//! A fit agrees exactly with every term that it was given, past its guard. Whether it goes on to
//! hold is for the caller to find out, with terms that it has kept back.

mod classes;
mod digits;
mod form;
mod linear;
mod members;
mod order;
mod relation;
mod sequence;
#[cfg(test)]
mod tests;
mod text;
mod wrap;

use num_bigint::BigInt;

use classes::{Case, Class};
use sequence::Sequence;

/// What the terms are, and so what a formula calls them.
#[derive(Clone, Debug)]
pub(crate) enum Subject {
    /// A column, such as `survivor`, which is `survivor(n-1)` in another row.
    Column(String),
    /// The terms of a file: `a(n)` and `a(n-1)`.
    File,
    /// Whether a table lists n: the term is 1 if this condition holds, and otherwise 0.
    Listed(String),
}

/// The terms to fit.
#[derive(Clone, Debug)]
pub(crate) struct Terms {
    pub subject: Subject,
    /// Each n with its term, with n rising strictly. There may be a stride, or gaps.
    pub values: Vec<(u64, BigInt)>,
}

/// A formula that agrees with the terms.
#[derive(Clone, Debug)]
pub(crate) struct Fit {
    pub kind: &'static str,
    /// A condition for `--assert`. It speaks of the n that keep to the terms' stride, and looks
    /// only at earlier terms, none of them before the first.
    pub formula: String,
    /// How many numbers were chosen to make it agree.
    pub free_numbers: usize,
    /// How many terms it was fitted to.
    pub fitted: usize,
    /// The guard lets every n below this pass, so those confirm nothing.
    pub from: u64,
}

/// One form of formula. It need only fit a single residue class: [`classes`] finds which to ask for.
trait Kind {
    fn name(&self) -> &'static str;

    /// The most residue classes that the terms may be split into.
    fn most_classes(&self) -> i128;

    /// The simplest case that [`Class::accept`] takes.
    fn fit<'a>(&self, class: &Class<'a>) -> Option<Case<'a>>;
}

/// At most one formula of each kind, the simplest first. It gives up soon after `stop` is true.
///
/// A few hundred terms find most formulas, and a few thousand find the rest.
pub(crate) fn fit(terms: &Terms, stop: &dyn Fn() -> bool) -> Vec<Fit> {
    let kinds: &[&dyn Kind] = match terms.subject {
        Subject::Listed(_) => &[&members::Members],
        _ => {
            &[&linear::Polynomial, &linear::Recurrence, &wrap::Wrap, &digits::Digits, &order::Order]
        }
    };
    let Some(sequence) = Sequence::new(terms, stop) else { return Vec::new() };
    let mut fits: Vec<Fit> = Vec::new();
    for &kind in kinds {
        if fits.iter().all(|fit| fit.kind != kind.name()) {
            fits.extend(classes::fit(kind, &sequence));
        }
    }
    fits.sort_by_key(|fit| fit.formula.len());
    fits
}
