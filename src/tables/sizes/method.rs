//! The algorithms of `sizes`, the choice among them, and what each costs.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::following::{LEAST_SIZES, MOST_SEATS};
use super::{SizesTable, StepPlan};
use crate::Result;
use crate::engine::range::Numbers;
use crate::engine::{Algorithm, Choice};
use crate::limits::rough;
use crate::math::circle::Rule;
use crate::math::elimination::CircleKind;
use crate::math::sizes::{LapSearch, SeatRange, SizeCosts, Survivors, reads_turn_alone};
use crate::math::survivor::{Method as Climb, TraceState};
use crate::tables::counting::unsupported;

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
    Algorithm {
        name: "follow",
        cost: "O(c) a seat and size, for counts near c",
        about: "follows each seat until it leaves, where the counts depend on the turn alone",
    },
    Algorithm {
        name: "trace",
        cost: "O(c log n) a size, for counts near c",
        about: "tests each size, and traces its survivor back lap by lap, for the same rules",
    },
    Algorithm {
        name: "simulation",
        cost: "O(n log n) a size",
        about: "simulates each circle, by the fastest method of `eliminate`",
    },
];

/// A double check tests every size, where the job has no more rows of the recurrence than this.
const MOST_ROWS_TO_CHECK: f64 = 1e8;

/// For no more sizes than this, it is not worth while to list the counts.
const FEW_SIZES: f64 = 8.0;

/// A search with no last size spends its time on circles at least this large.
const OPEN_SIZE: u64 = 100_000;

/// What the choice of method needs to know of the whole job, so that its shards choose as it does.
pub(super) struct Extent {
    sizes: f64,
    typical_size: u64,
    is_short: bool,
}

impl Extent {
    pub fn new(steps: &Numbers, sizes: &Numbers) -> Self {
        let rows = steps.len().zip(sizes.last()).map(|(steps, n)| rough(&(steps * n)));
        let typical = sizes.last().or(sizes.first().max(Some(OPEN_SIZE.into())));
        Self {
            sizes: sizes.len().as_ref().map_or(f64::INFINITY, rough),
            typical_size: typical.and_then(|n| n.to_u64()).unwrap_or(u64::MAX),
            is_short: rows.is_some_and(|rows| rows <= MOST_ROWS_TO_CHECK),
        }
    }
}

/// In the order of [`ALGORITHMS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Naive,
    Recurrence,
    Jump,
    Ceiling,
    Laps,
    Follow,
    Trace,
    Simulation,
}

impl Method {
    const ALL: [Self; 8] = [
        Self::Naive,
        Self::Recurrence,
        Self::Jump,
        Self::Ceiling,
        Self::Laps,
        Self::Follow,
        Self::Trace,
        Self::Simulation,
    ];

    pub fn name(self) -> &'static str {
        ALGORITHMS[self as usize].name
    }

    pub fn takes_laps(self) -> bool {
        matches!(self, Self::Ceiling | Self::Laps)
    }

    pub fn takes_sums(self) -> bool {
        matches!(self, Self::Follow | Self::Trace)
    }

    pub fn survivors(self, rule: &Rule, place: Option<TraceState>) -> Survivors {
        let climb = match self {
            Self::Naive => return Survivors::simulating(rule.as_stated(), CircleKind::Literal),
            Self::Simulation => return Survivors::simulating(rule.clone(), CircleKind::FASTEST),
            Self::Recurrence | Self::Trace => Climb::Recurrence,
            Self::Ceiling => Climb::Second,
            Self::Jump | Self::Laps | Self::Follow => Climb::Auto,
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
        let is_narrow = |ranges: &Vec<SeatRange>| ranges.iter().all(SeatRange::is_narrow);
        self.method.takes_laps() && self.ranges.as_ref().is_some_and(is_narrow)
    }

    /// Whether `follow` follows the seats of every circle, and so traces none.
    fn has_few_seats(&self) -> bool {
        self.seats.most_members().is_some_and(|most| most <= MOST_SEATS.into())
    }

    pub(super) fn effort(&self, n: &BigUint) -> Effort {
        let (survivors, n) =
            (self.method.survivors(&self.rule, None), &n.max(&BigUint::one()).clone());
        let (alone, each) = (survivors.first_seconds(n), survivors.next_seconds(n));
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
    pub(super) fn choose(&self, step: &StepPlan) -> Result<Method> {
        let has_laps = step.plain.is_some();
        let has_sums = reads_turn_alone(&step.rule);
        let has_recurrence = step.rule.support().recurrence;
        let jump = || Method::Jump.survivors(&step.rule, None);
        let best = if has_laps && step.ranges.is_some() {
            Method::Laps
        } else if !has_recurrence {
            Method::Simulation
        } else if has_sums && self.is_faster_to_follow(step, &jump()) {
            Method::Follow
        } else {
            Method::Jump
        };
        let method = match self.choice {
            Choice::Named(name) => Method::ALL.into_iter().find(|method| method.name() == name),
            Choice::Auto => Some(best),
            Choice::Second => Some(match best {
                Method::Laps if self.extent.is_short => Method::Recurrence,
                _ if has_laps => Method::Ceiling,
                Method::Simulation => Method::Naive,
                Method::Follow if step.has_few_seats() => Method::Trace,
                _ if jump().can_jump() => Method::Recurrence,
                _ => Method::Simulation,
            }),
        };
        let takes_rule = |method: &Method| match method {
            Method::Naive | Method::Simulation => true,
            Method::Recurrence | Method::Jump => has_recurrence,
            Method::Ceiling | Method::Laps => has_laps,
            Method::Follow | Method::Trace => has_sums,
        };
        method.filter(takes_rule).ok_or_else(|| unsupported(self.choice))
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
        let first = self.sizes.first().unwrap_or_else(BigUint::one);
        if *last < first {
            return STEP_SECONDS;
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
