//! From a table to a formula.
//!
//! [`kinds`] fits formulas to the first terms. Here each is held against terms that it has not seen,
//! by evaluating the very text that is printed, and is dropped unless enough of them agree.

mod clock;
mod column;
mod found;
mod kinds;
mod sequence;

use std::time::Duration;

use num_bigint::BigInt;

use self::clock::Clock;
use self::column::TableColumn;
pub(crate) use self::found::table_of;
use self::kinds::{Fit, Subject, Terms};
use self::sequence::Sequence;
use crate::Result;
use crate::engine::range::parse_word;
use crate::engine::{Settings, Table};

/// How many terms the formulas are fitted to. The second try is made if the first finds nothing.
const FITTED: [usize; 2] = [300, 3000];

/// A formula is tested on this many times the terms that it was fitted to, if there are so many.
const REACH: usize = 10;

/// A formula needs this many confirming terms, and so many for each of its free numbers.
const FEWEST_CONFIRMING: usize = 20;
const CONFIRMING_PER_NUMBER: usize = 5;

/// A third of these are fitted, and the rest can just confirm a formula.
const FEWEST_TERMS: usize = FEWEST_CONFIRMING * 3 / 2;

/// The share of the time that is left which may go into terms to fit. Testing computes them again.
const GATHERING_SHARE: f64 = 0.25;

/// A formula that terms have confirmed. That is evidence, and no proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guess {
    /// Which of the five kinds it is.
    pub kind: &'static str,
    /// A condition that `--assert` takes.
    pub formula: String,
    /// How many terms found it.
    pub fitted: usize,
    /// How many others then agreed.
    pub confirmed: usize,
}

/// How far a search for formulas goes.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// The time after which it answers with what it has.
    budget: Duration,
    /// How many terms to use, from the first on. By default, as many as the fit calls for.
    pub(crate) terms: Option<usize>,
}

impl Effort {
    /// From the text of `--terms`.
    pub fn new(budget: Duration, terms: Option<&str>) -> Result<Self> {
        let terms = terms.map(|text| parse_word("--terms", text)).transpose()?;
        Ok(Self { budget, terms: terms.map(|terms| terms as usize) })
    }
}

/// Each n with its term.
type Values = Vec<(u64, BigInt)>;

/// Where terms come from, and where a formula is tested.
trait Source {
    /// The first `count` terms, or those that there are, or that come before `clock` runs out.
    fn terms(&mut self, count: usize, clock: &Clock) -> Result<Terms>;

    /// The terms on which the formula holds, out of the first `count` at least, time allowing.
    /// `None` if it fails on one.
    fn agreeing(&self, fit: &Fit, count: usize, clock: &Clock) -> Result<Option<Values>>;

    /// How many terms at far larger n than `last` agree. `None` if one does not.
    fn agreeing_far(&self, _fit: &Fit, _last: u64, _clock: &Clock) -> Result<Option<usize>> {
        Ok(Some(0))
    }
}

/// Formulas for the last column of `table`, the simplest first.
pub fn guess_table(table: &Table, effort: Effort, settings: &Settings) -> Result<Vec<Guess>> {
    let clock = Clock::start(effort.budget, settings);
    let table = column::with_sizes(table)?;
    if let Some(mut column) = TableColumn::of(&table)? {
        return search(&mut column, effort, &clock);
    }
    let count = effort.terms.unwrap_or(3 * FITTED[1]);
    search(&mut column::as_sequence(&table, count, &clock.share(0.5))?, effort, &clock)
}

/// Formulas for `terms`, of which the first is a(`offset`), the simplest first.
pub fn guess_terms(
    terms: Vec<BigInt>,
    offset: &BigInt,
    effort: Effort,
    settings: &Settings,
) -> Result<Vec<Guess>> {
    let mut sequence = Sequence::numbered(terms, offset, effort.terms)?;
    search(&mut sequence, effort, &Clock::start(effort.budget, settings))
}

fn search(source: &mut dyn Source, effort: Effort, clock: &Clock) -> Result<Vec<Guess>> {
    let (mut known, mut is_out_of_time) = (0, false);
    for size in FITTED {
        let reach = effort.terms.unwrap_or(REACH * size);
        let gathering = clock.share(GATHERING_SHARE);
        let terms = source.terms(reach.min(3 * size), &gathering)?;
        let count = terms.values.len();
        is_out_of_time = gathering.has_run_out() && count < reach.min(3 * size);
        if count <= known {
            break;
        }
        known = count;
        if count < FEWEST_TERMS {
            break;
        }
        let is_short = count < 3 * size;
        for fitted in [count / 3].into_iter().chain(is_short.then_some(count / 2)) {
            let guesses = confirmed(source, &terms, fitted, reach, clock)?;
            if !guesses.is_empty() {
                return Ok(guesses);
            }
        }
        if is_short {
            break;
        }
    }
    clock.ensure_wanted()?;
    let notes = &clock.settings().notes;
    let advice = match is_out_of_time || clock.has_run_out() {
        true => "; the time ran out, so a larger budget would go further",
        false => "",
    };
    if known < FEWEST_TERMS {
        notes.warn(format_args!(
            "too few terms to guess from: {known}, where a formula needs at least {FEWEST_TERMS}, and most need a few hundred{advice}"
        ));
    } else if known < FITTED[0] {
        notes.warn(format_args!(
            "no formula was confirmed, but {known} terms are too few for most: they need a few hundred{advice}"
        ));
    } else {
        notes.tell(format_args!("no formula was found in {known} terms{advice}"));
    }
    Ok(Vec::new())
}

/// The formulas that fit the first `fitted` of `terms`, and that later ones confirm.
fn confirmed(
    source: &dyn Source,
    terms: &Terms,
    fitted: usize,
    reach: usize,
    clock: &Clock,
) -> Result<Vec<Guess>> {
    let first = Terms { subject: terms.subject.clone(), values: terms.values[..fitted].to_vec() };
    let fitting = clock.share(0.5);
    let fits = kinds::fit(&first, &|| fitting.has_run_out());
    let mut guesses = Vec::new();
    for (done, fit) in fits.iter().enumerate() {
        let clock = clock.share(1.0 / (fits.len() - done) as f64);
        let agreeing = source.agreeing(fit, reach, &clock.share(0.8))?;
        // A term that was computed and never tested might be a counterexample.
        let Some(agreeing) = agreeing.filter(|all| all.len() >= terms.values.len()) else {
            continue;
        };
        let fresh = Vec::from_iter(agreeing[fitted..].iter().filter(|(n, _)| *n >= fit.from));
        // Where few n are listed, almost any condition agrees on those that are not.
        let telling = match terms.subject {
            Subject::Listed(_) => fresh.iter().filter(|(_, term)| term.bits() > 0).count(),
            Subject::Column(_) | Subject::File => fresh.len(),
        };
        if telling < FEWEST_CONFIRMING || fresh.len() < CONFIRMING_PER_NUMBER * fit.free_numbers {
            continue;
        }
        if let Some(far) = source.agreeing_far(fit, fresh[fresh.len() - 1].0, &clock)? {
            let (kind, formula) = (fit.kind, fit.formula.clone());
            guesses.push(Guess { kind, formula, fitted: fit.fitted, confirmed: fresh.len() + far });
        }
    }
    Ok(guesses)
}
