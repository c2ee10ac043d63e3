//! The rules that a table runs over.

mod flags;
#[cfg(test)]
mod held_tests;
pub(crate) mod small;
mod starts;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use num_bigint::{BigUint, Sign};

pub(crate) use self::flags::{CountingFlags, RuleFlags, StartFlags};
pub(crate) use self::starts::Starts;
use crate::Result;
use crate::engine::expr::CountExpression;
use crate::engine::range::{Numbers, RangeSpec};
use crate::engine::{Choice, Chosen, Column, Heading, Rows};
use crate::limits::rough;
use crate::math::circle::{Count, Counts, HeldCounts, LONGEST_CYCLE, Rule, Start, Support};
use crate::math::steps::Period;
use crate::math::survivor::{ClimbMethod, SizeClass, Stepping};

/// A job of so many turns can be counted out one by one in some seconds.
const MOST_TURNS_AS_TYPED: f64 = 1e8;

/// The circles of a table, and how they are counted.
#[derive(Clone)]
pub(crate) struct Circles {
    /// Some may be too small for the start.
    pub asked: Numbers,
    pub counting: Counting,
}

impl Circles {
    /// The flags that [`Self::set`] takes.
    pub const KEYS: &[&str] = &["-n", "-p", "--start", "--first-out", "--lives"];

    /// The sizes, from the first that holds the starting seat.
    pub fn sizes(&self) -> Result<Numbers> {
        self.counting.start.fitting(&self.asked)
    }

    pub fn set(&mut self, chosen: Chosen) -> Result<()> {
        let Counting { steps, family, start } = &mut self.counting;
        match (chosen.flag, family) {
            ("-n", _) => self.asked = chosen.set()?,
            ("-p", _) => *steps = Some(chosen.range()?),
            ("--start", _) => *start = Start::At(chosen.positive()?).into(),
            ("--first-out", _) => *start = Start::FirstOut(chosen.positive()?).into(),
            ("--lives", Family::Step { lives, .. }) => *lives = chosen.word()?,
            _ => return Err(chosen.is_no_key()),
        }
        Ok(())
    }
}

#[derive(Clone)]
pub(crate) struct Counting {
    /// With none, there is one rule, and no `p` column.
    pub steps: Option<RangeSpec>,
    pub family: Family,
    pub start: Starts,
}

/// A rule for each step `p`.
#[derive(Clone, Debug)]
pub(crate) enum Family {
    /// Every count is `p`.
    Step {
        lives: u64,
        in_line: bool,
    },
    /// These counts, whatever `p` is.
    Listed(Counts),
    /// The rule of a list with backward counts, whatever `p` is.
    Signed(Rule),
    Formula(CountExpression),
    /// The first count is `p`, and each later one is held by the seat that has just left.
    Held(Arc<HeldCounts>),
}

impl Family {
    pub const PLAIN: Self = Self::Step { lives: 1, in_line: false };

    pub fn is_plain(&self) -> bool {
        matches!(self, Self::Step { lives: 1, in_line: false })
    }

    pub fn uses_step(&self) -> bool {
        match self {
            Self::Step { .. } | Self::Held(_) => true,
            Self::Listed(_) | Self::Signed(_) => false,
            Self::Formula(formula) => formula.uses_step(),
        }
    }

    /// The rule for the step `p`, from seat 1. That of a formula is in its simplest form, which may
    /// be a step other than `p`.
    pub fn rule(&self, p: &BigUint) -> Result<Rule> {
        match self {
            &Self::Step { lives, in_line } => {
                let rule = Rule::big_step(p.clone())?.with_lives(lives)?;
                if in_line { rule.in_line() } else { Ok(rule) }
            }
            Self::Listed(counts) => Ok(Rule::counts(counts.clone())),
            Self::Signed(rule) => Ok(rule.clone()),
            Self::Formula(formula) => Ok(formula.rule(p)),
            Self::Held(counts) => Rule::held(p.clone(), counts.clone()),
        }
    }

    /// The same for a circle of `n` alone, which may be simpler still.
    pub fn rule_at(&self, n: &BigUint, p: &BigUint) -> Result<Rule> {
        if let Self::Formula(formula) = self { Ok(formula.rule_at(n, p)) } else { self.rule(p) }
    }

    /// The expression of its counts, which can be evaluated for many steps side by side.
    pub fn formula(&self) -> Option<&CountExpression> {
        if let Self::Formula(formula) = self { Some(formula) } else { None }
    }

    /// The plain steps that the rules for `first` and `last` come to in a circle of `n`, if those
    /// of a formula do, and those between them are evenly spaced.
    pub fn plain_steps(
        &self,
        n: &BigUint,
        first: &BigUint,
        last: &BigUint,
    ) -> Option<[BigUint; 2]> {
        self.formula()?.plain_steps(n, [first, last], Sign::Plus)
    }

    /// A period of the counts, if they are words that repeat, and circles that differ in size by
    /// that many have the same ones.
    pub fn size_period(&self, p: &BigUint) -> Option<u64> {
        let (period, circles) = match self {
            Self::Formula(formula) => formula.size_period(p)?,
            _ => (Stepping::new(&self.rule(p).ok()?, ClimbMethod::Auto)?.period()?, 1),
        };
        let repeats = |n: u64| {
            let rule = self.class_rule(&n.into(), p, period);
            rule.is_ok_and(|rule| SizeClass::new(&rule, &n.into(), period).is_some())
        };
        (period * circles <= LONGEST_CYCLE && (1..=circles).all(repeats)).then_some(period)
    }

    /// The rule of all circles whose size is `n` modulo the [`Self::size_period`]. It is that of a
    /// large one, since a long period is not looked for in a small circle.
    pub fn class_rule(&self, n: &BigUint, p: &BigUint, period: u64) -> Result<Rule> {
        self.rule_at(&(n + (period << 20)), p)
    }

    /// When the steps repeat in a circle of `n`, of whom `counted` are counted out, if that is known
    /// and they are not plain.
    pub fn period(&self, n: u64, counted: u64) -> Option<Period> {
        match self {
            Self::Formula(formula) => return formula.period(n, counted),
            // The step only chooses who leaves first, and not even that where a seat is first out.
            Self::Held(_) => return Some(Period::of(if counted == n { n } else { 1 })),
            _ => {}
        }
        match self.rule(&1u8.into()).ok()?.count() {
            Count::Variant(variant) => Period::of_variant(variant, counted),
            _ => None,
        }
    }

    /// How a verdict names it, after a comma. The plain step needs no name.
    pub fn in_words(&self) -> String {
        let (lives, in_line) = match *self {
            Self::Step { lives, in_line } => (lives, in_line),
            Self::Held(_) => return ", under --held".to_owned(),
            _ => return ", under --rule".to_owned(),
        };
        let lives = if lives == 1 { String::new() } else { format!(", with {lives} lives") };
        lives + if in_line { ", in a line" } else { "" }
    }

    /// The methods that the rules of every `p` allow.
    pub fn support(&self) -> Result<Support> {
        let rule = self.rule(&1u8.into())?;
        Ok(match self {
            Self::Formula(formula) if formula.uses_step() => rule.as_stated().support(),
            Self::Formula(_) => Support { constant_step: false, ..rule.support() },
            _ => rule.support(),
        })
    }
}

impl Counting {
    pub fn has_p(&self) -> bool {
        self.p_range().is_some()
    }

    /// The range of `p`, if the rule has one.
    pub fn p_range(&self) -> Option<&RangeSpec> {
        self.steps.as_ref()
    }

    /// The methods that all its rules allow.
    pub fn support(&self) -> Result<Support> {
        self.family.support()
    }

    /// Columns of numbers: `n`, then `p` if the rule has one, then `others`.
    pub fn headings(&self, others: &[&'static str]) -> Vec<Heading> {
        let cell = if self.has_p() { &["n", "p"][..] } else { &["n"] };
        let others = others.iter().copied().map(Heading::number);
        cell.iter().copied().map(Heading::key).chain(others).collect()
    }

    /// Adds rows under [`Self::headings`]. The second column is `p`, wanted or not.
    pub fn write<const N: usize>(&self, rows: &mut Rows, len: usize, mut columns: [Column; N]) {
        if self.has_p() {
            return rows.batch(len, &columns);
        }
        columns.swap(0, 1);
        rows.batch(len, &columns[1..]);
    }

    /// The rule for the step `p` in a circle of `n`.
    pub fn rule_at(&self, n: &BigUint, p: &BigUint) -> Result<Rule> {
        self.family.rule_at(n, p)?.with_start(self.start.require_at(n)?)
    }

    /// The counting for `choice`. A second opinion takes a formula as it was typed, so that it
    /// checks the simplification too, unless the job is too large to be done without that.
    pub fn for_choice(mut self, choice: Choice, sizes: &Numbers) -> Self {
        if let Some(formula) = self.family.formula().filter(|_| choice.is_second())
            && self.most_turns(sizes).is_some_and(|turns| turns <= MOST_TURNS_AS_TYPED)
        {
            self.family = Family::Formula(formula.as_typed());
        }
        self
    }

    /// About how many turns all circles have, at most. `None` if they have no end.
    fn most_turns(&self, sizes: &Numbers) -> Option<f64> {
        let (smallest, largest) = (sizes.first()?, sizes.last()?);
        let steps = |n| self.p_range().map_or(Some(1u8.into()), |range| range.at(n).ok()?.len());
        Some(rough(&(steps(&smallest)?.max(steps(&largest)?) * sizes.len()? * &largest)))
    }

    /// The start of every circle, unless it depends on `n`.
    pub fn fixed_start(&self) -> Option<&Start> {
        self.start.fixed()
    }
}

#[cfg(test)]
impl Counting {
    pub fn stepped(steps: RangeSpec) -> Self {
        Self { steps: Some(steps), family: Family::PLAIN, start: Starts::default() }
    }

    pub fn listed(counts: Counts) -> Self {
        Self { steps: None, family: Family::Listed(counts), start: Starts::default() }
    }
}
