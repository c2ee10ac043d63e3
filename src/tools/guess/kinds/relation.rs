//! Finding a term as a sum of rational multiples of earlier terms and of powers of n.
//!
//! The equations are solved modulo a prime, where numbers cannot grow. The multiples are then read
//! back as fractions, and the relation is checked in integers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::Ratio;
use num_traits::{One, Signed, Zero};

use super::classes::{Case, Class};
use super::sequence::{Sequence, Term};
use super::text::{over, sum};
use crate::math::arithmetic::{power_modulo_word, residue};

const PRIME: u64 = (1 << 61) - 1;
/// Fractions with both parts below this differ modulo the prime.
const FRACTION_BOUND: i128 = 1 << 30;

/// Something that a term may depend on.
#[derive(Clone, Copy)]
pub(super) enum Summand {
    Power(u32),
    /// The term at `times*(n//divisor) + plus`.
    Earlier {
        times: i128,
        divisor: i128,
        plus: i128,
    },
}

impl Summand {
    /// The term at `n - lag`.
    pub fn lag(lag: i128) -> Self {
        Self::Earlier { times: 1, divisor: 1, plus: -lag }
    }

    fn at<T>(
        self,
        sequence: &Sequence,
        term: &Term,
        power: impl Fn(u32) -> T,
        earlier: impl Fn(&Term) -> T,
    ) -> Option<T> {
        match self {
            Self::Power(exponent) => Some(power(exponent)),
            Self::Earlier { times, divisor, plus } => {
                sequence.before(term, times * (term.n / divisor) + plus).map(earlier)
            }
        }
    }

    fn text(self, sequence: &Sequence) -> String {
        match self {
            Self::Power(0) => String::new(),
            Self::Power(1) => "n".to_owned(),
            Self::Power(exponent) => format!("n^{exponent}"),
            Self::Earlier { times, divisor, plus } => {
                let quotient = match (times, divisor) {
                    (_, 1) => "n".to_owned(),
                    (1, _) => format!("n//{divisor}"),
                    _ => format!("(n//{divisor})"),
                };
                sequence.call(&sum([(times, &quotient[..]), (plus, "")]))
            }
        }
    }
}

pub(super) fn reduce(value: &BigInt) -> u64 {
    let size = residue(value.magnitude(), PRIME);
    if value.is_negative() { (PRIME - size) % PRIME } else { size }
}

/// The relation that holds on the class. Of several, it is the one with the summands listed first.
pub(super) fn find<'a>(class: &Class<'a>, summands: &[Summand]) -> Option<Case<'a>> {
    let sequence = class.sequence;
    let (solution, deciding) = solve(class, summands, &[])?;
    // Most terms of a piecewise linear sequence repeat one equation, which leaves spare multiples
    // to absorb its few breaks. So the terms that decided must be dispensable.
    if solve(class, summands, &deciding)?.0 != solution {
        return None;
    }
    let fractions = solution.into_iter().map(fraction).collect::<Option<Vec<_>>>()?;
    let denominator =
        fractions.iter().fold(BigInt::one(), |lcm, part| lcm.lcm(&(*part.denom()).into()));
    let multiples = fractions.iter().map(|part| &denominator / part.denom() * part.numer());
    let mut parts: Vec<_> = multiples.zip(summands.iter().copied()).collect();
    parts.retain(|(multiple, _)| !multiple.is_zero());
    parts.sort_by_key(|&(_, summand)| match summand {
        Summand::Earlier { plus, .. } => (0, -plus),
        Summand::Power(exponent) => (1, -i128::from(exponent)),
    });

    let (text, free_numbers) = (text(sequence, &parts, &denominator), parts.len().max(1));
    class.accept(Case::new(text, free_numbers, move |term| {
        let power = |exponent| BigInt::from(term.n).pow(exponent);
        let product = |(multiple, summand): &(BigInt, Summand)| {
            Some(multiple * summand.at(sequence, term, power, |earlier| earlier.value.clone())?)
        };
        Some(parts.iter().map(product).sum::<Option<BigInt>>()? == &denominator * term.value)
    }))
}

/// The earlier terms stand outside the quotient where they can: `a(n//2)+(n+1)/2`.
fn text(sequence: &Sequence, parts: &[(BigInt, Summand)], denominator: &BigInt) -> String {
    let is_whole = |(multiple, summand): &&(BigInt, Summand)| {
        denominator.is_one()
            || matches!(summand, Summand::Earlier { .. }) && multiple.is_multiple_of(denominator)
    };
    let (whole, rest): (Vec<_>, Vec<_>) = parts.iter().partition(is_whole);
    let named = |parts: Vec<&(BigInt, Summand)>, divisor: &BigInt| -> Vec<_> {
        parts
            .into_iter()
            .map(|(times, summand)| (times / divisor, summand.text(sequence)))
            .collect()
    };
    let sign = BigInt::from(if rest.iter().all(|part| part.0.is_negative()) { -1 } else { 1 });
    let quotient = (!rest.is_empty()).then(|| over(&sum(named(rest, &sign)), denominator.clone()));
    sum(named(whole, denominator).into_iter().chain(quotient.map(|quotient| (sign, quotient))))
}

/// The multiples, and the n whose equations decided them. Those of `left_out` are not used.
///
/// This is Gauss-Jordan elimination, an equation at a time, so that a contradiction ends it early.
fn solve(class: &Class, summands: &[Summand], left_out: &[i128]) -> Option<(Vec<u64>, Vec<i128>)> {
    let (mut pivots, mut deciding) = (Vec::<(usize, Vec<u64>)>::new(), Vec::new());
    // Survivors are linear over long stretches, so terms from both ends disagree sooner.
    let (low, high) = class.terms.split_at(class.terms.len() / 2);
    let terms =
        high.iter().rev().enumerate().flat_map(|(at, high)| low.get(at).into_iter().chain([high]));
    for term in terms.filter(|term| !left_out.contains(&term.n)) {
        let power =
            |exponent: u32| power_modulo_word(term.n as u64 % PRIME, exponent.into(), PRIME);
        let left =
            summands.iter().map(|it| it.at(class.sequence, term, power, |term| term.residue));
        let Some(mut row) = left.chain([Some(term.residue)]).collect::<Option<Vec<_>>>() else {
            continue;
        };
        pivots.iter().for_each(|(column, pivot)| clear(&mut row, *column, pivot));
        let Some(column) = row.iter().position(|&entry| entry != 0) else { continue };
        if column == summands.len() {
            return None;
        }
        let inverse = power_modulo_word(row[column], PRIME - 2, PRIME);
        row.iter_mut().for_each(|entry| *entry = times(*entry, inverse));
        pivots.iter_mut().for_each(|(_, pivot)| clear(pivot, column, &row));
        pivots.push((column, row));
        deciding.push(term.n);
    }
    let mut multiples = vec![0; summands.len()];
    pivots.iter().for_each(|(column, row)| multiples[*column] = row[summands.len()]);
    Some((multiples, deciding))
}

/// Subtracts the multiple of `pivot` that leaves 0 in `column`.
fn clear(row: &mut [u64], column: usize, pivot: &[u64]) {
    let multiple = row[column];
    for (entry, &other) in row.iter_mut().zip(pivot) {
        *entry = (*entry + PRIME - times(multiple, other)) % PRIME;
    }
}

fn times(a: u64, b: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(PRIME)) as u64
}

/// The small fraction that has this residue, by Euclid's algorithm stopped half way.
fn fraction(residue: u64) -> Option<Ratio<i128>> {
    let (mut last, mut next) = ((i128::from(PRIME), 0), (i128::from(residue), 1i128));
    while next.0 >= FRACTION_BOUND {
        let quotient = last.0 / next.0;
        (last, next) = (next, (last.0 - quotient * next.0, last.1 - quotient * next.1));
    }
    (next.1.abs() < FRACTION_BOUND).then(|| Ratio::new(next.0, next.1))
}
