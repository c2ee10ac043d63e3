//! The terms, made ready to be fitted.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::{Subject, Terms, relation};

/// The most terms at the start that a formula may get wrong.
const MOST_EXCEPTIONS: usize = 48;

pub(super) struct Term<'a> {
    pub n: i128,
    pub value: &'a BigInt,
    /// The value, if it fits 64 bits, so that sums of such cannot overflow.
    pub word: Option<i128>,
    /// The value modulo the prime that relations are sought with.
    pub residue: u64,
}

pub(super) struct Sequence<'a> {
    pub subject: &'a Subject,
    pub terms: Vec<Term<'a>>,
    /// The greatest number that divides every gap between two n.
    pub stride: i128,
    pub stop: &'a dyn Fn() -> bool,
}

impl<'a> Sequence<'a> {
    /// `None` if there are not even two terms.
    pub fn new(given: &'a Terms, stop: &'a dyn Fn() -> bool) -> Option<Self> {
        let term = |(n, value): &'a (u64, BigInt)| Term {
            n: (*n).into(),
            value,
            word: value.to_i64().map(i128::from),
            residue: relation::reduce(value),
        };
        let terms: Vec<_> = given.values.iter().map(term).collect();
        let stride = terms.windows(2).fold(0, |stride, pair| stride.gcd(&(pair[1].n - pair[0].n)));
        (stride > 0).then_some(Self { subject: &given.subject, terms, stride, stop })
    }

    /// The terms that a formula must get right. Small circles often break a rule, so the first few
    /// take no part in finding it.
    pub fn settled(&self) -> &[Term<'a>] {
        &self.terms[MOST_EXCEPTIONS.min(self.terms.len() / 4)..]
    }

    /// The term at `n`, if there is one and it comes before `term`.
    pub fn before(&self, term: &Term, n: i128) -> Option<&Term<'a>> {
        let index = self.terms.binary_search_by_key(&n, |term| term.n).ok()?;
        (n < term.n).then(|| &self.terms[index])
    }

    /// What a formula calls the term at `index`.
    pub fn call(&self, index: &str) -> String {
        match self.subject {
            Subject::Column(name) => format!("{name}({index})"),
            _ => format!("a({index})"),
        }
    }
}
