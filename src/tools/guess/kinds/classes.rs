//! Trying a kind on the residue classes of n, and joining its cases into one formula.

use super::sequence::{Sequence, Term};
use super::{Fit, Kind, Subject};
use crate::math::arithmetic::primes_up_to;

/// The text of a case of `members` in which every n is listed.
pub(super) const ALWAYS: &str = "always";
/// The text of a case of `members` in which no n is listed.
pub(super) const NEVER: &str = "never";

/// The settled terms whose n leaves one residue.
pub(super) struct Class<'a> {
    pub sequence: &'a Sequence<'a>,
    pub modulus: i128,
    pub residue: i128,
    pub terms: Vec<&'a Term<'a>>,
}

/// Whether a case is true of a term; `None` if it needs another that is missing, or has no value.
type Test<'a> = Box<dyn Fn(&Term) -> Option<bool> + 'a>;

/// The right side of a formula, for one class.
pub(super) struct Case<'a> {
    pub text: String,
    pub free_numbers: usize,
    /// Whether it shows nothing of its kind. A formula needs one case that does.
    pub is_plain: bool,
    pub holds: Test<'a>,
}

impl<'a> Case<'a> {
    pub fn new(
        text: String,
        free_numbers: usize,
        holds: impl Fn(&Term) -> Option<bool> + 'a,
    ) -> Self {
        Self { text, free_numbers, is_plain: false, holds: Box::new(holds) }
    }
}

impl<'a> Class<'a> {
    /// How many classes like this one the terms fall into.
    pub fn parts(&self) -> i128 {
        self.modulus / self.sequence.stride
    }

    /// The case, if it holds for the whole class, and for far more terms than it has free numbers.
    /// Only at the start may it lack the terms that it looks back to.
    pub fn accept(&self, case: Case<'a>) -> Option<Case<'a>> {
        let start = self.terms.iter().position(|term| (case.holds)(term).is_some())?;
        let tested = &self.terms[start..];
        let is_enough = tested.len() >= start.max(3 * case.free_numbers + 5);
        let holds = |term: &&Term| !(self.sequence.stop)() && (case.holds)(term) == Some(true);
        (is_enough && tested.iter().rev().all(holds)).then_some(case)
    }

    fn part(&self, factor: i128, index: i128) -> Self {
        let (modulus, residue) = (self.modulus * factor, self.residue + self.modulus * index);
        let terms = self.terms.iter().copied().filter(|term| term.n % modulus == residue).collect();
        Self { sequence: self.sequence, modulus, residue, terms }
    }
}

/// A case, with the class that it speaks of.
struct Branch<'a> {
    modulus: i128,
    residue: i128,
    case: Case<'a>,
}

/// The formula of this kind that has the fewest cases.
pub(super) fn fit<'a>(kind: &dyn Kind, sequence: &'a Sequence<'a>) -> Option<Fit> {
    let (modulus, terms) = (sequence.stride, &sequence.terms);
    let residue = terms[0].n % modulus;
    let whole = Class { sequence, modulus, residue, terms: sequence.settled().iter().collect() };
    let mut branches = cover(kind, &whole)?;
    if branches.iter().all(|branch| branch.case.is_plain) {
        return None;
    }
    branches.sort_by_key(|branch| (branch.modulus, branch.residue));

    let fails = |term: &Term| {
        let branch = branches.iter().find(|branch| term.n % branch.modulus == branch.residue);
        branch.and_then(|branch| (branch.case.holds)(term)) != Some(true)
    };
    let exceptions = terms.iter().rposition(fails).map_or(0, |last| last + 1);
    let from = u64::try_from(terms.get(exceptions)?.n).ok()?;
    let guard = if exceptions == 0 { String::new() } else { format!("n<{from} || ") };
    let groups = group(&branches);
    let claim = match sequence.subject {
        Subject::Column(name) => format!("{name} == {}", choice(&groups)),
        Subject::File => format!("a(n) == {}", choice(&groups)),
        Subject::Listed(condition) => format!("({condition}) == ({})", alternatives(&groups)),
    };
    let free_numbers = branches.iter().map(|branch| branch.case.free_numbers).sum();
    Some(Fit {
        kind: kind.name(),
        formula: guard + &claim,
        free_numbers,
        fitted: terms.len(),
        from,
    })
}

/// Fits the class whole, or else splits it by the prime that leads to the fewest cases.
fn cover<'a>(kind: &dyn Kind, class: &Class<'a>) -> Option<Vec<Branch<'a>>> {
    if class.terms.is_empty() || (class.sequence.stop)() {
        return None;
    }
    if let Some(case) = kind.fit(class) {
        return Some(vec![Branch { modulus: class.modulus, residue: class.residue, case }]);
    }
    let split = |prime: i128| {
        let parts = (0..prime).map(|index| cover(kind, &class.part(prime, index)));
        Some(parts.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
    };
    let primes = primes_up_to((kind.most_classes() / class.parts()) as u64);
    primes.into_iter().map(i128::from).filter_map(split).min_by_key(Vec::len)
}

/// Each distinct text, with the conditions on n under which it applies.
fn group<'a>(branches: &'a [Branch]) -> Vec<(&'a str, Vec<String>)> {
    let mut groups: Vec<(&str, Vec<String>)> = Vec::new();
    for Branch { modulus, residue, case } in branches {
        let condition = format!("n%{modulus}=={residue}");
        match groups.iter_mut().find(|(text, _)| *text == case.text) {
            Some((_, conditions)) => conditions.push(condition),
            None => groups.push((&case.text, vec![condition])),
        }
    }
    // The last of a choice needs no condition, so it should be the one that has most.
    groups.sort_by_key(|(_, conditions)| conditions.len());
    groups
}

fn choice(groups: &[(&str, Vec<String>)]) -> String {
    match groups {
        [(text, conditions), rest @ ..] if !rest.is_empty() => {
            format!("if({}, {text}, {})", conditions.join(" || "), choice(rest))
        }
        _ => groups.iter().map(|&(text, _)| text).collect(),
    }
}

fn alternatives(groups: &[(&str, Vec<String>)]) -> String {
    let alternative = |(text, conditions): &(&str, Vec<String>)| match (*text, &conditions[..]) {
        (NEVER, _) => None,
        (ALWAYS, _) => Some(conditions.join(" || ")),
        _ if groups.len() == 1 => Some((*text).to_owned()),
        (_, [condition]) => Some(format!("{condition} && {text}")),
        _ => Some(format!("({}) && {text}", conditions.join(" || "))),
    };
    groups.iter().filter_map(alternative).collect::<Vec<_>>().join(" || ")
}
