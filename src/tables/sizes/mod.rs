//! The circles in which a given seat is last.

mod question;
mod search;
mod shards;

use num_bigint::BigUint;
use num_traits::One;

use super::Counting;
use super::counting::unsupported;
use crate::engine::range::{Numbers, RangeSpec, Words};
use crate::engine::{Algorithm, Choice, Heading, Notes, Request, Schema};
use crate::limits::rough;
use crate::math::circle::Rule;
use crate::math::sizes::{End, Laps, SeatRange, Sizes, Survivors, plain_step};
use crate::math::survivor::{Method as Climb, TraceState};
use crate::{Error, Result};

pub(crate) const ALGORITHMS: &[Algorithm] = &[
    Algorithm { name: "naive", cost: "O(n min(p,n)) a size", about: "simulates each circle" },
    Algorithm {
        name: "recurrence",
        cost: "O(n) a step",
        about: "tests each size, and reaches it row by row",
    },
    Algorithm {
        name: "jump",
        cost: "O(1) a size, for a constant step",
        about: "tests each size, and reaches it by the fastest method of `survivor`",
    },
    Algorithm {
        name: "ceiling",
        cost: "O(p log n) a step",
        about: "as laps, with the laps from the iteration d -> ceil(d p / (p-1))",
    },
    Algorithm {
        name: "laps",
        cost: "O(p log n) a step",
        about: "solves for n in each lap, where the step is constant and the seat linear in n",
    },
];

/// A double check tests every size, where the job has no more rows of the recurrence than this.
const MOST_ROWS_TO_CHECK: f64 = 1e8;

/// So many steps are examined, to see whether an endless search would hide those after it.
const STEPS_EXAMINED: usize = 100;

pub(crate) fn schema(counting: &Counting) -> Schema {
    let names = &["p", "seat", "n"][usize::from(!counting.has_p())..];
    Schema { headings: names.iter().copied().map(Heading::key).collect(), consecutive_from: None }
}

/// In the order of [`ALGORITHMS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Method {
    Naive,
    Recurrence,
    Jump,
    Ceiling,
    Laps,
}

impl Method {
    const ALL: [Self; 5] = [Self::Naive, Self::Recurrence, Self::Jump, Self::Ceiling, Self::Laps];

    fn name(self) -> &'static str {
        ALGORITHMS[self as usize].name
    }

    fn takes_laps(self) -> bool {
        matches!(self, Self::Ceiling | Self::Laps)
    }

    fn survivors(self, rule: &Rule, place: Option<TraceState>) -> Survivors {
        let climb = match self {
            Self::Naive => None,
            Self::Recurrence => Some(Climb::Recurrence),
            Self::Ceiling => Some(Climb::Second),
            Self::Jump | Self::Laps => Some(Climb::Auto),
        };
        Survivors::new(rule.clone(), climb, place)
    }
}

pub(crate) struct SizesTable {
    counting: Counting,
    /// A rule with no `p` has the one step 1.
    steps: Numbers,
    sizes: Numbers,
    size_words: Words,
    seats: RangeSpec,
    first: Option<u64>,
    method: Method,
    /// Whether a search stops where it is shown to have no more rows. One that is there to check
    /// another relies on that only if it would not stop otherwise.
    seeks_end: bool,
    is_endless: bool,
    notes: Notes,
}

/// The search of one step.
struct Step {
    p: BigUint,
    rule: Rule,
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
            seeks_end: sizes.is_open() || request.algorithm == Choice::Auto,
            size_words: sizes.words(),
            is_endless: steps.is_open(),
            method: Method::Naive,
            notes: request.notes.clone(),
            counting,
            steps,
            sizes,
            seats,
            first,
        };
        table.method = table.choose(request.algorithm)?;
        if let Some(shard) = request.shard {
            (table.steps, table.sizes) =
                shards::cut(&table.steps, &table.sizes, first.is_some(), shard)?;
            table.size_words = table.sizes.words();
        }
        table.is_endless |= table.has_endless_step(request.may_end_early)?;
        Ok(table)
    }

    fn choose(&self, choice: Choice) -> Result<Method> {
        let step = self.step(self.steps.first().unwrap_or_else(BigUint::one))?;
        let has_laps = plain_step(&step.rule).is_some();
        let is_linear = has_laps && step.ranges.is_some();
        let rows = self.steps.len().zip(self.sizes.last()).map(|(steps, n)| rough(&(steps * n)));
        let is_short = rows.is_some_and(|rows| rows <= MOST_ROWS_TO_CHECK);
        let has_recurrence = step.rule.support().recurrence;
        let method = match choice {
            Choice::Named(name) => Method::ALL.into_iter().find(|method| method.name() == name),
            Choice::Auto if is_linear => Some(Method::Laps),
            Choice::Auto => Some(if has_recurrence { Method::Jump } else { Method::Naive }),
            Choice::Second if has_laps && !(is_linear && is_short) => Some(Method::Ceiling),
            Choice::Second => Some(Method::Recurrence),
        };
        let takes_rule = |method: &Method| match method {
            Method::Naive => true,
            Method::Recurrence | Method::Jump => has_recurrence,
            Method::Ceiling | Method::Laps => has_laps,
        };
        method.filter(takes_rule).ok_or_else(|| unsupported(choice))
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

    fn step(&self, p: BigUint) -> Result<Step> {
        let (rule, seats) = (self.counting.rule(&p)?, self.seats.with_step(&p));
        let ranges = seats.linear_ranges();
        let end = self.seeks_end.then(|| self.end(&rule, &seats, ranges.as_deref())).flatten();
        let last = self.sizes.last().into_iter().chain(end.clone().map(|end| end.last)).min();
        let last = if self.sizes.is_empty() { Some(BigUint::ZERO) } else { last };
        Ok(Step { p, rule, seats, ranges, end, last })
    }

    fn end(&self, rule: &Rule, seats: &RangeSpec, ranges: Option<&[SeatRange]>) -> Option<End> {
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
        End::of(ranges, plain_step(rule).as_ref(), &sizes, |index, n| seats.ends_at(index, n))
    }

    /// Whether the work goes by laps, and not by sizes.
    fn skips_sizes(&self, step: &Step) -> bool {
        let is_narrow = |ranges: &Vec<SeatRange>| ranges.iter().all(SeatRange::is_narrow);
        self.method.takes_laps() && step.ranges.as_ref().is_some_and(is_narrow)
    }

    /// The rough time to search the sizes up to `last`.
    fn seconds_to(&self, step: &Step, last: &BigUint) -> f64 {
        const STEP_SECONDS: f64 = 5e-6;
        let first = self.sizes.first().unwrap_or_else(BigUint::one);
        if *last < first {
            return STEP_SECONDS;
        }
        let survivors = self.method.survivors(&step.rule, None);
        let search = match self.skips_sizes(step) {
            true => (Laps::seconds(&step.p, last) - Laps::seconds(&step.p, &first)).max(0.0),
            false => {
                let each = survivors.next_seconds(&((&first + last) / 2u8));
                rough(&self.sizes.count_below(&(last + 1u8))) * each + survivors.first_seconds(last)
            }
        };
        STEP_SECONDS + survivors.first_seconds(&first) + search
    }
}
