//! The ways to try a step under a rule, which of them a rule allows, and what they cost.

use super::RuleSearch;
use crate::Result;
use crate::engine::{Choice, Estimate, Methods, Request, methods};
use crate::math::elimination::{self, CircleKind};
use crate::stored::shards::bands::{BandLimit, Stretch};
use crate::tables::steps::cases::Cases;
use crate::tables::steps::cost::{BAND_LIMIT, Costs, expected_span};

// The fastest first.
methods! {
    pub(crate) const ALGORITHMS;
    const METHODS: Methods<RuleMethod, Traits> = for "this rule";

    "sweep" => RuleMethod::Sweep, needs "a seat, and counts that come to one step in each circle"
        if |job| job.is_plain && !job.is_group;
    "recurrence" => RuleMethod::Recurrence, needs "a seat, and counts that do not depend on who has left"
        if |job| job.has_recurrence && !job.is_group;
    "follow" => RuleMethod::Follow, needs "counts that do not depend on who has left"
        if |job| job.has_recurrence;
    "tree" => RuleMethod::Simulate(TREE), cost "O(n log n) a step, for each n",
        about "with --rule, --lives, --line or --held: the fast simulator, until the seats asked for have left";
    "naive" => RuleMethod::Simulate(CircleKind::Literal);
}

/// What a search allows.
struct Traits {
    is_group: bool,
    /// The counts of a circle come to one step.
    is_plain: bool,
    has_recurrence: bool,
}

pub(super) const TREE: CircleKind = CircleKind::Indexed(elimination::Method::Auto);

/// One turn of one step, among many side by side.
const TURN_SECONDS: f64 = 4e-9;

const SWEPT_TURN_SECONDS: f64 = 1e-10;

/// Making the rule and the circle for one step.
const SET_UP_SECONDS: f64 = 5e-7;

/// Where circles share no work, each is searched before the next, and its rows wait for no other.
const ONE_CIRCLE: BandLimit = BandLimit { is_far: |_, _| true, ..BAND_LIMIT };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RuleMethod {
    /// The loops of the plain step, where the counts of a circle come to one. The recurrence stands
    /// in for other steps.
    Sweep,
    /// From the survivor back to the full circle, which answers for every seat at once.
    Recurrence,
    /// From the full circle on, until one of the seats leaves.
    Follow,
    Simulate(CircleKind),
}

impl RuleMethod {
    pub fn choose(job: &Cases, choice: Choice) -> Result<Self> {
        let (family, n) = (&job.family, job.first_size().max(2).into());
        let steps = job.steps.at(&n).ok();
        let first = steps.as_ref().and_then(|steps| steps.first());
        let plain = first.as_ref().and_then(|p| family.plain_steps(&n, p, &(p + 1u8)));
        let traits = Traits {
            is_group: job.is_group,
            is_plain: plain.is_some_and(|[first, next]| first < next),
            has_recurrence: family.support()?.recurrence && family.formula().is_some(),
        };
        let mut takers = METHODS.entries.iter().filter(|entry| (entry.takes)(&traits));
        let fastest = takers.next().map_or(Self::Simulate(TREE), |entry| entry.code);
        // These two leave a step past a word to the simulator.
        let has_long_steps =
            steps.and_then(|it| it.last()).or(first).is_some_and(|p| p.bits() > 64);
        let overlap = |a, b| {
            has_long_steps
                && matches!(a, Self::Recurrence | Self::Follow)
                && b == Self::Simulate(TREE)
        };
        METHODS.choose(choice, &traits, (fastest, &[Self::Simulate(TREE)]), overlap)
    }

    /// The simulation that confirms the steps that this one finds.
    pub fn confirmer(self, job: &Cases) -> Result<Self> {
        let second = Self::choose(job, Choice::Besides(METHODS.name(self).unwrap_or_default()))?;
        Ok(if second == Self::Simulate(TREE) {
            second
        } else {
            Self::Simulate(CircleKind::Literal)
        })
    }
}

impl RuleSearch {
    /// Whether one pass of a step serves all the circles.
    pub(super) fn shares_circles(&self) -> bool {
        let is_shared = self.job.family.formula().is_some_and(|it| it.serves_every_circle());
        is_shared && matches!(self.method, RuleMethod::Sweep | RuleMethod::Recurrence)
    }

    pub fn band_limit(&self) -> &'static BandLimit {
        if self.shares_circles() { &BAND_LIMIT } else { &ONE_CIRCLE }
    }

    /// The bytes that one step needs in the circle of `n`, and its seconds.
    pub(super) fn step_cost(&self, n: u64) -> (f64, f64) {
        let size = self.job.group_size(n) as f64;
        // The first of a group leaves after about this many turns.
        let turns = if self.job.is_group { n as f64 / (size + 1.0) } else { n as f64 };
        match (self.method, self.job.family.rule(&n.into())) {
            (RuleMethod::Simulate(kind), Ok(rule)) => {
                let (bytes, seconds) = kind.cost(n, &rule);
                (bytes, SET_UP_SECONDS + turns * seconds)
            }
            (RuleMethod::Sweep, _) => (0.0, turns * SWEPT_TURN_SECONDS),
            _ => (16.0 * size, turns.max(1.0) * (TURN_SECONDS + 1e-9 * size)),
        }
    }

    /// The steps that the `cases` cases of the circle of `n` are likely to need, out of `steps`.
    fn span(&self, n: u64, cases: f64, steps: f64) -> f64 {
        expected_span(self.job.odds(n), cases, self.job.goal.hits()).min(steps)
    }

    /// In turns, and as if a step worked by chance. A rule with no answer takes as long as `-p` is.
    pub fn costs(&self, stretches: &[Stretch]) -> Costs {
        let (quota, is_single) = (self.job.goal.hits(), self.job.goal.has_row_for_each_case());
        let turns = |n| self.step_cost(n).1 / TURN_SECONDS;
        Costs::added_up(stretches, |stretch, before| {
            let (n, circles) = (stretch.middle, stretch.circles.end - stretch.circles.start);
            let span = self.span(n, stretch.cases / circles as f64, stretch.steps);
            let hits = if is_single { 1.0 } else { quota.min(span / self.job.odds(n) as f64) };
            let cases = before.cases + stretch.cases;
            let turns = match self.shares_circles() {
                true => self.span(stretch.top, cases, stretch.steps) * turns(stretch.top),
                false => before.cells + circles as f64 * span * turns(n),
            };
            (hits, turns)
        })
    }

    pub fn estimate(&self, costs: Option<&Costs>, request: &Request) -> Result<Estimate> {
        let (first, shares) =
            (self.job.first_size(), request.shard.map_or(1, |it| it.count) as f64);
        let reached = self.job.sizes.last().filter(|_| costs.is_some() && !request.may_end_early);
        // A group may be one of the few that have a small step.
        let steps = if self.job.is_group { 1.0 } else { first as f64 };
        Ok(Estimate {
            method: METHODS.name(self.method).unwrap_or_default().to_owned(),
            rows: costs.map(|costs| costs.total().rows / shares),
            seconds: costs.map(|costs| costs.total().cells * TURN_SECONDS / shares),
            first_row_seconds: steps.min(self.job.step_range(first)?.len) * self.step_cost(first).1,
            bytes: (self.step_cost(reached.unwrap_or(first)).0 + 4e6) * request.threads as f64,
            is_median: false,
        })
    }
}
