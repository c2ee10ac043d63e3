//! The circles in which a given seat is last.

mod diagonal;
mod following;
mod method;
mod question;
mod search;
pub(super) mod spec;

use num_bigint::BigUint;
use num_traits::One;

use self::diagonal::Rise;
use self::following::Followers;
pub(crate) use self::method::ALGORITHMS;
use self::method::{Effort, Extent, SizeMethod};
use super::Counting;
use crate::engine::range::{Numbers, RangeSpec, Words};
use crate::engine::{Choice, Heading, Notes, Request, Schema};
use crate::math::circle::Rule;
use crate::math::simd::Level;
use crate::math::sizes::{End, SeatRange, Sizes, plain_step};
use crate::stored::shards::sizes as shards;
use crate::{Error, Result};

/// So many steps are examined, to see whether an endless search would hide those after it.
const STEPS_EXAMINED: usize = 100;

pub(crate) fn schema(counting: &Counting) -> Schema {
    let names = &["p", "seat", "n"][usize::from(!counting.has_p())..];
    Schema { headings: names.iter().copied().map(Heading::key).collect() }
}

pub(crate) struct SizesTable {
    counting: Counting,
    /// A rule with no `p` has the one step 1.
    steps: Numbers,
    sizes: Numbers,
    size_words: Words,
    seats: RangeSpec,
    first: Option<u64>,
    choice: Choice,
    level: Level,
    /// That of the first step.
    method: SizeMethod,
    extent: Extent,
    /// Whether the last size may never be approached.
    may_stop_early: bool,
    followers: Followers,
    /// Whether a search stops where it is shown to have no more rows. One that is there to check
    /// another relies on that only if it would not stop otherwise.
    seeks_end: bool,
    is_endless: bool,
    notes: Notes,
}

/// The search of one step.
struct StepPlan {
    p: BigUint,
    /// From the start that all circles share.
    rule: Rule,
    /// The step of every count, if every circle starts from seat 1. A formula's need not be `p`.
    plain: Option<BigUint>,
    /// Given if each circle comes to a step of its own, so that a forecast can take them.
    rise: Option<Rise>,
    /// That of the counts, if they repeat from a fixed start and are not plain.
    period: Option<u64>,
    method: SizeMethod,
    seats: RangeSpec,
    /// The seats, if all their ends are linear in `n`.
    ranges: Option<Vec<SeatRange>>,
    end: Option<End>,
    /// The last size to search.
    last: Option<BigUint>,
}

impl SizesTable {
    pub fn new(
        counting: Counting,
        sizes: Numbers,
        seats: RangeSpec,
        first: Option<u64>,
        request: &Request,
    ) -> Result<Self> {
        let counting = counting.for_choice(request.algorithm, &sizes);
        let steps = match counting.p_range().map(RangeSpec::fixed) {
            None => Numbers::parse("-p", "1")?,
            Some(Some(steps)) => steps.clone(),
            Some(None) => {
                return Err(Error::bad_input(
                    "-p: `sizes` searches n for each step, so the step cannot depend on n; filter `survivor` instead, as in: survivor -n 1.. -p n --where 'survivor == 1'",
                ));
            }
        };
        let mut table = Self {
            choice: request.algorithm,
            level: request.level,
            extent: Extent::new(&steps, &sizes),
            may_stop_early: first.is_some() || request.may_end_early,
            followers: Followers::new(request),
            seeks_end: sizes.is_open() || request.algorithm == Choice::Auto,
            size_words: sizes.words(),
            is_endless: steps.is_open(),
            method: SizeMethod::Naive,
            notes: request.notes.clone(),
            counting,
            steps,
            sizes,
            seats,
            first,
        };
        table.method = table.step(table.steps.first().unwrap_or_else(BigUint::one))?.method;
        if let Some(shard) = request.shard {
            (table.steps, table.sizes) =
                shards::cut(&table.steps, &table.sizes, first.is_some(), shard)?;
            table.size_words = table.sizes.words();
        }
        table.is_endless |= table.has_endless_step(request.may_end_early)?;
        Ok(table)
    }

    /// Fails if that step is not the last, unless `--limit` may end the table within it.
    fn has_endless_step(&self, may_end_early: bool) -> Result<bool> {
        if self.first.is_some() || !self.sizes.is_open() {
            return Ok(false);
        }
        for p in self.steps.iter().take(STEPS_EXAMINED) {
            let is_last = self.steps.last().as_ref() == Some(&p);
            match self.step(p)?.last {
                Some(_) => {}
                None if is_last || may_end_early => return Ok(true),
                None => {
                    return Err(Error::bad_input(
                        "-n has no end, so the search of one step would never make way for the next; give -n an end, such as 1..10^100, or add --first K",
                    ));
                }
            }
        }
        Ok(self.steps.nth(&STEPS_EXAMINED.into()).is_some())
    }

    fn step(&self, p: BigUint) -> Result<StepPlan> {
        let rule = self.counting.family.rule(&p)?.with_start(self.counting.start.shared())?;
        let plain = self.counting.fixed_start().and_then(|_| plain_step(&rule));
        let may_repeat = plain.is_none() && self.counting.fixed_start().is_some();
        let period = may_repeat.then(|| self.counting.family.size_period(&p)).flatten();
        let seats = self.seats.with_step(&p);
        let ranges = seats.linear_ranges();
        // A formula may fail in a circle past the end, and then must do so under no algorithm.
        let seeks_end = self.seeks_end || rule.can_fail();
        let end = seeks_end.then(|| self.end(plain.as_ref(), &seats, ranges.as_deref())).flatten();
        let last = self.sizes.last().into_iter().chain(end.clone().map(|end| end.last)).min();
        let last = if self.sizes.is_empty() { Some(BigUint::ZERO) } else { last };
        let step = StepPlan {
            p,
            rule,
            plain,
            rise: None,
            period,
            method: SizeMethod::Naive,
            seats,
            ranges,
            end,
            last,
        };
        let step = StepPlan { rise: self.rise(&step, self.extent.typical_size), ..step };
        Ok(StepPlan { method: self.choose(&step)?, ..step })
    }

    /// The rule of the circles that are `n` modulo `period`, which is that of `step`.
    fn class_rule(&self, step: &StepPlan, n: &BigUint, period: u64) -> Result<Rule> {
        self.counting.family.class_rule(n, &step.p, period)?.with_start(step.rule.start().clone())
    }

    fn end(
        &self,
        plain: Option<&BigUint>,
        seats: &RangeSpec,
        ranges: Option<&[SeatRange]>,
    ) -> Option<End> {
        let Some(ranges) = ranges else {
            let is_outside_past =
                |n: &BigUint| seats.has_one_throughout(&(n + 1u8), None, true) == Some(false);
            let tried = [0u32, 1 << 4, 1 << 16].map(BigUint::from).into_iter();
            return tried.filter(|_| self.sizes.is_open()).find(is_outside_past).map(End::outside);
        };
        let contains = |n: &BigUint| self.sizes.contains(n);
        // A range with an end is taken as all sizes, which can only hide an end.
        let sizes = match self.sizes.is_open() {
            true => Sizes {
                from: self.sizes.periodic_from(),
                period: self.sizes.period(),
                contains: &contains,
            },
            false => Sizes { from: BigUint::ZERO, period: BigUint::one(), contains: &|_| true },
        };
        End::of(ranges, plain, &sizes, |index, n| seats.ends_at(index, n))
    }
}
