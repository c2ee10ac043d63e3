//! The algorithms of `sizes`, the choice among them, and what each costs.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::following::{LEAST_SIZES, MOST_SEATS};
use super::{Rise, SizesTable, StepPlan};
use crate::Result;
use crate::engine::range::Numbers;
use crate::engine::{Methods, methods};
use crate::limits::rough;
use crate::math::circle::Rule;
use crate::math::elimination::CircleKind;
use crate::math::sizes::{
    ClassSearch, LapSearch, SeatRange, SizeCosts, Survivors, reads_turn_alone,
};
use crate::math::survivor::{ClimbMethod, SizeClass, TraceState};

methods! {
    pub(crate) const ALGORITHMS;
    const METHODS: Methods<SizeMethod, Traits> = for "this rule";

    "naive" => SizeMethod::Naive, cost "O(n min(p,n)) a size",
        about "simulates each circle";
    "recurrence" => SizeMethod::Recurrence, cost "O(n) a step",
        about "tests each size, and reaches it row by row",
        needs "counts that do not depend on who has left" if |rule| rule.has_recurrence;
    "jump" => SizeMethod::Jump, cost "O(1) a size, for a constant step",
        about "tests each size, and reaches it by the fastest method of `survivor`",
        needs "counts that do not depend on who has left" if |rule| rule.has_recurrence;
    "ceiling" => SizeMethod::Ceiling, cost "O(p log n) a step",
        about "as laps, with the laps from the iteration d -> ceil(d p / (p-1))",
        needs "one step, counted from seat 1" if |rule| rule.is_plain;
    "laps" => SizeMethod::Laps, cost "O(p log n) a step",
        about "solves for n in each lap, where the counts repeat and the seat is linear in n",
        needs "counts that repeat, and one start for all circles" if |rule| rule.has_laps;
    "follow" => SizeMethod::Follow, cost "O(c) a seat and size, for counts near c",
        about "follows each seat until it leaves, where the counts depend on the turn alone",
        needs "counts that depend on the turn alone" if |rule| rule.has_sums;
    "trace" => SizeMethod::Trace, cost "O(c log n) a size, for counts near c",
        about "tests each size, and traces its survivor back lap by lap, for the same rules",
        needs "counts that depend on the turn alone" if |rule| rule.has_sums;
    "forecast" => SizeMethod::Forecast, cost "O(n^(2/3)) a size",
        about "drops each size that an early row shows to miss the seat, where each has its own step",
        needs "counts that come to one step in each circle, which rises evenly with n" if |rule| rule.has_rise;
    "simulation" => SizeMethod::Simulation, cost "O(n log n) a size",
        about "simulates each circle, by the fastest method of `eliminate`";
}

/// A double check tests every size, where the job has no more rows of the recurrence than this.
const MOST_ROWS_TO_CHECK: f64 = 1e8;

/// For no more sizes than this, it is not worth while to list the counts.
const FEW_SIZES: f64 = 8.0;

/// Testing one size under counts that repeat takes at least this long.
const TEST_SECONDS: f64 = 100e-9;

/// A search with no last size spends its time on circles at least this large.
const OPEN_SIZE: u64 = 100_000;

/// The memory for the longest block of a forecast, with one seat in each circle.
const FORECAST_BYTES: f64 = 25e6;

/// What the choice of method needs to know of the whole job, so that its shards choose as it does.
pub(super) struct Extent {
    sizes: f64,
    /// The first size and the last.
    ends: Option<[BigUint; 2]>,
    pub typical_size: u64,
    is_short: bool,
}

impl Extent {
    pub fn new(steps: &Numbers, sizes: &Numbers) -> Self {
        let rows = steps.len().zip(sizes.last()).map(|(steps, n)| rough(&(steps * n)));
        let typical = sizes.last().or(sizes.first().max(Some(OPEN_SIZE.into())));
        Self {
            sizes: sizes.len().as_ref().map_or(f64::INFINITY, rough),
            ends: sizes.first().zip(sizes.last()).map(Into::into),
            typical_size: typical.and_then(|n| n.to_u64()).unwrap_or(u64::MAX),
            is_short: rows.is_some_and(|rows| rows <= MOST_ROWS_TO_CHECK),
        }
    }
}

/// What the rule of one step allows.
struct Traits {
    has_recurrence: bool,
    is_plain: bool,
    has_laps: bool,
    has_sums: bool,
    has_rise: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SizeMethod {
    Naive,
    Recurrence,
    Jump,
    Ceiling,
    Laps,
    /// The check of `Laps` for counts that repeat, in which the jump goes from lap to lap.
    JumpedLaps,
    Follow,
    Trace,
    Forecast,
    Simulation,
}

impl SizeMethod {
    pub fn name(self) -> &'static str {
        METHODS.name(self).unwrap_or("laps, by the jump")
    }

    pub fn takes_laps(self) -> bool {
        matches!(self, Self::Ceiling | Self::Laps | Self::JumpedLaps)
    }

    pub fn takes_sums(self) -> bool {
        matches!(self, Self::Follow | Self::Trace)
    }

    pub fn survivors(self, rule: &Rule, place: Option<TraceState>) -> Survivors {
        let climb = match self {
            Self::Naive => return Survivors::simulating(rule.as_stated(), CircleKind::Literal),
            Self::Simulation => return Survivors::simulating(rule.clone(), CircleKind::FASTEST),
            Self::Recurrence | Self::Trace => ClimbMethod::Recurrence,
            Self::Ceiling => ClimbMethod::Second,
            Self::Jump | Self::Laps | Self::JumpedLaps | Self::Follow | Self::Forecast => {
                ClimbMethod::Auto
            }
        };
        Survivors::climbing(rule.clone(), climb, place)
    }
}

/// The rough cost of testing one size.
pub(super) struct Effort {
    /// The time for the first size of a task, and for each after it.
    pub alone: f64,
    pub each: f64,
    /// The time for what all tasks share.
    pub shared: f64,
    /// The memory for the sums, or for one circle.
    pub bytes: f64,
}

impl StepPlan {
    /// Whether the work goes by laps, and not by sizes.
    pub(super) fn skips_sizes(&self) -> bool {
        self.method.takes_laps() && self.has_narrow_seats()
    }

    fn has_narrow_seats(&self) -> bool {
        self.ranges.as_ref().is_some_and(|ranges| ranges.iter().all(SeatRange::is_narrow))
    }

    /// Whether `follow` follows the seats of every circle, and so traces none.
    fn has_few_seats(&self) -> bool {
        self.seats.most_members().is_some_and(|most| most <= MOST_SEATS.into())
    }

    /// How its steps rise, if it goes by forecasts.
    pub(super) fn forecast(&self) -> Option<&Rise> {
        self.rise.as_ref().filter(|_| self.method == SizeMethod::Forecast)
    }

    pub(super) fn effort(&self, n: &BigUint) -> Effort {
        let (survivors, n) =
            (self.method.survivors(&self.rule, None), &n.max(&BigUint::one()).clone());
        let (alone, each) = (survivors.first_seconds(n), survivors.next_seconds(n));
        if let Some(each) = self.forecast().and_then(|rise| rise.seconds(n)) {
            return Effort { alone: each, each, shared: 0.0, bytes: FORECAST_BYTES };
        }
        let Some(n) = n.to_u64().filter(|_| self.method.takes_sums()) else {
            return Effort { alone, each, shared: 0.0, bytes: survivors.bytes(n) };
        };
        let costs = SizeCosts::new(&self.rule, n);
        let [alone, each] = self.following_seconds(n, &costs).map_or([alone, each], |it| [it; 2]);
        Effort { alone, each, shared: costs.list_seconds, bytes: costs.bytes }
    }
}

impl SizesTable {
    /// A formula may come to a simpler rule for some steps, so each step has its own method.
    pub(super) fn choose(&self, step: &StepPlan) -> Result<SizeMethod> {
        let is_plain = step.plain.is_some();
        let has_laps = is_plain || step.period.is_some();
        let has_sums = reads_turn_alone(&step.rule);
        let has_recurrence = step.rule.support().recurrence;
        let jump = || SizeMethod::Jump.survivors(&step.rule, None);
        let best = if (is_plain && step.ranges.is_some()) || self.is_faster_by_classes(step) {
            SizeMethod::Laps
        } else if !has_recurrence {
            SizeMethod::Simulation
        } else if self.is_faster_to_forecast(step) {
            SizeMethod::Forecast
        } else if has_sums && self.is_faster_to_follow(step, &jump()) {
            SizeMethod::Follow
        } else {
            SizeMethod::Jump
        };
        let check = self.choice.is_second().then(|| match best {
            SizeMethod::Laps if self.extent.is_short => SizeMethod::Recurrence,
            _ if is_plain => SizeMethod::Ceiling,
            SizeMethod::Laps => SizeMethod::JumpedLaps,
            SizeMethod::Simulation => SizeMethod::Naive,
            SizeMethod::Follow if step.has_few_seats() => SizeMethod::Trace,
            _ if jump().can_jump() => SizeMethod::Recurrence,
            _ => SizeMethod::Simulation,
        });
        let overlap = |a, b| match (a, b) {
            // Under one step, the laps take their first circle from the jump.
            (SizeMethod::Laps, SizeMethod::Jump) => step.ranges.is_none() || step.period == Some(1),
            (SizeMethod::JumpedLaps, SizeMethod::Jump) => true,
            (SizeMethod::Follow, SizeMethod::Trace) => !step.has_few_seats(),
            // The jump takes the circles that fit no block.
            (SizeMethod::Forecast, SizeMethod::Jump) => true,
            (SizeMethod::Jump | SizeMethod::Forecast, SizeMethod::Recurrence) => !jump().can_jump(),
            _ => false,
        };
        let traits =
            Traits { has_recurrence, is_plain, has_laps, has_sums, has_rise: step.rise.is_some() };
        METHODS.choose(self.choice, &traits, (best, check.as_slice()), overlap)
    }

    fn is_faster_to_forecast(&self, step: &StepPlan) -> bool {
        let Some(rise) = &step.rise else { return false };
        let (first, typical) = (self.sizes.first().unwrap_or_default(), self.extent.typical_size);
        // The larger circles may be past its range.
        let costs = [typical.into(), first.max(typical.min(OPEN_SIZE).into())].map(|n| {
            Some((rise.seconds(&n)?, SizeMethod::Jump.survivors(&step.rule, None).next_seconds(&n)))
        });
        costs.into_iter().flatten().next().is_some_and(|(forecast, jump)| forecast < jump)
    }

    fn is_faster_by_classes(&self, step: &StepPlan) -> bool {
        let Extent { sizes, ends, .. } = &self.extent;
        let is_faster = |[first, last]: &[BigUint; 2]| {
            // One large circle costs the same either way, and only laps have a check that gets there.
            (first == last && !self.extent.is_short)
                || self.class(step, first).is_some_and(|class| {
                    ClassSearch::seconds(&class, first, last) < sizes * TEST_SECONDS
                })
        };
        step.period.is_some() && step.has_narrow_seats() && ends.as_ref().is_none_or(is_faster)
    }

    /// The class of the size `n`, if the counts of `step` repeat.
    fn class(&self, step: &StepPlan, n: &BigUint) -> Option<SizeClass> {
        let period = step.period?;
        SizeClass::new(&self.class_rule(step, n, period).ok()?, n, period)
    }

    fn is_faster_to_follow(&self, step: &StepPlan, jump: &Survivors) -> bool {
        let Extent { sizes, typical_size: n, .. } = self.extent;
        if jump.share_their_work() || !jump.can_jump() {
            return !jump.share_their_work() && sizes > FEW_SIZES;
        }
        // Counts that rise evenly come to one step in each circle, which can jump and leap.
        let seats = step.seats.words_within(n).map_or(1, |seats| seats.len());
        let following = seats as f64 * SizeCosts::new(&step.rule, n).seat_seconds;
        sizes >= LEAST_SIZES as f64 && following < jump.next_seconds(&n.into())
    }

    /// The rough time to search the sizes up to `last`.
    pub(super) fn seconds_to(&self, step: &StepPlan, last: &BigUint) -> f64 {
        const STEP_SECONDS: f64 = 5e-6;
        const CANDIDATE_SECONDS: f64 = 500e-9;
        let first = self.sizes.first().unwrap_or_else(BigUint::one);
        if *last < first {
            return STEP_SECONDS;
        }
        if let Some(class) = step.method.takes_laps().then(|| self.class(step, &first)).flatten() {
            let sizes = rough(&self.sizes.count_below(&(last + 1u8)));
            let approach = class.step().seconds(&BigUint::one(), &first, ClimbMethod::Auto);
            let tests = if step.skips_sizes() { 0.0 } else { sizes * CANDIDATE_SECONDS };
            let laps = ClassSearch::seconds(&class, &first, last);
            return STEP_SECONDS + approach * sizes.min(class.period() as f64) + laps + tests;
        }
        let search = match step.plain.as_ref().filter(|_| step.skips_sizes()) {
            Some(p) => (LapSearch::seconds(p, last) - LapSearch::seconds(p, &first)).max(0.0),
            None => {
                let (each, end) = (step.effort(&((&first + last) / 2u8)).each, step.effort(last));
                rough(&self.sizes.count_below(&(last + 1u8))) * each + end.alone + end.shared
            }
        };
        STEP_SECONDS + step.effort(&first).alone + search
    }
}
