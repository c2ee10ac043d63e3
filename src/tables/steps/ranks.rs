//! The steps that a band tries, each known by its rank: a word, however large the step.

use std::ops::Range;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::band::{Band, Cursor, Cutoff, Ranked, Ready, period_in_row};
use super::cases::Cases;
use crate::Result;
use crate::engine::Value;
use crate::engine::range::{BigRun, Numbers, Words};
use crate::math::steps::Period;
use crate::math::steps::kernel::LaneRun;
use crate::stored::shards::bands::BandLimit;

/// Shorter runs of a list are put together in one tile.
const LONG_RUN: u64 = 32;

/// Finding the members of a list takes the planning thread about a microsecond each.
const MOST_LISTED: u64 = 2048;

pub(crate) struct Ranks {
    steps: Numbers,
    /// The first step and the stride, if all are evenly spaced.
    spacing: Option<(BigUint, BigUint)>,
    /// Where circles with steps of their own share a sweep of all steps: each n, and its steps.
    own_steps: Vec<(u64, Words)>,
}

impl Ranks {
    pub fn new(steps: Numbers) -> Self {
        Self { spacing: spacing(&steps), steps, own_steps: Vec::new() }
    }

    pub fn is_list(&self) -> bool {
        self.spacing.is_none()
    }

    /// No search lives to reach rank `u64::MAX`, so that stands for no end.
    fn len(&self) -> u64 {
        self.steps.len().and_then(|len| len.to_u64()).unwrap_or(u64::MAX)
    }

    /// The rank of the least step that is at least `p`.
    fn rank_from(&self, p: &BigUint) -> u64 {
        self.steps.count_below(p).to_u64().unwrap_or(u64::MAX)
    }

    /// The steps at `ranks`, if they are evenly spaced words.
    pub fn words(&self, ranks: &[Option<u64>]) -> Option<Vec<u64>> {
        let (first, stride) = self.spacing.as_ref()?;
        let (first, stride) = (first.to_u64()?, stride.to_u64()?);
        ranks.iter().map(|&rank| stride.checked_mul(rank?)?.checked_add(first)).collect()
    }

    /// The field `p` in a row of `ready`.
    pub fn value(&self, ready: &Ready, row: usize) -> Value {
        match ready.ranks[row] {
            Some(rank) => self.step(rank).into(),
            None if ready.undecided.binary_search(&row).is_ok() => Value::Undecided,
            None => Value::Empty,
        }
    }

    /// From 1 to `most` steps, from `rank` on: one long run, or some short ones.
    pub fn runs(&self, rank: u64, most: u64) -> Vec<LaneRun> {
        let mut next = self.step(rank);
        if let Some((_, stride)) = &self.spacing {
            return vec![LaneRun { first: next, stride: stride.clone(), len: most as usize }];
        }
        let (mut runs, mut count) = (Vec::new(), 0);
        while count < most.min(MOST_LISTED)
            && let Some(BigRun { first, stride, len }) = self.steps.run_from(&next, most - count)
            && (len < LONG_RUN || runs.is_empty())
        {
            next = &first + &stride * (len - 1) + 1u8;
            runs.push(LaneRun { first, stride, len: len as usize });
            count += len;
            if len >= LONG_RUN {
                break;
            }
        }
        runs
    }
}

impl Ranked for Ranks {
    fn stride(&self) -> f64 {
        self.spacing.as_ref().map_or(1.0, |(_, stride)| crate::limits::rough(stride))
    }

    /// `rank` must be below [`Self::len`].
    fn step(&self, rank: u64) -> BigUint {
        match &self.spacing {
            Some((first, stride)) => first + stride * rank,
            None => self.steps.nth(&rank.into()).expect("a rank is below the number of steps"),
        }
    }

    fn is_shared(&self) -> bool {
        !self.own_steps.is_empty()
    }

    fn is_for(&self, n: u64, rank: u64) -> bool {
        let own = self.own_steps.get(self.own_steps.partition_point(|own| own.0 < n));
        own.is_none_or(|(_, steps)| steps.contains(rank + 1))
    }
}

fn spacing(steps: &Numbers) -> Option<(BigUint, BigUint)> {
    let Some(first) = steps.first() else { return Some((BigUint::one(), BigUint::one())) };
    let BigRun { stride, len, .. } = steps.run_from(&first, u64::MAX)?;
    let is_all = len == u64::MAX || steps.len() == Some(len.into());
    is_all.then_some((first, stride))
}

/// The first whole period of `steps` in the circle of `n`, if they have one that a search could
/// finish. Consecutive plain steps need none: every seat has a step in each period.
fn first_period(job: &Cases, steps: &Numbers, n: u64) -> Option<Range<BigUint>> {
    if job.family.is_plain() {
        let row = job.seating.row(n);
        let is_consecutive = spacing(steps).is_some_and(|(_, stride)| stride.is_one());
        return (!is_consecutive).then(|| whole_period(steps, |own| period_in_row(own, row)))?;
    }
    let Period { from, len } = job.period(n)?;
    let later = Some(steps.at_least(&from)).filter(|later| !later.is_empty())?;
    whole_period(&later, |own| Some(own.lcm(&len.into())))
}

/// `joint` gives the period of the steps and the counts together, from that of the steps.
fn whole_period(
    steps: &Numbers,
    joint: impl FnOnce(&BigUint) -> Option<BigUint>,
) -> Option<Range<BigUint>> {
    let (from, period, slack) = match spacing(steps) {
        Some((first, stride)) => (first, stride.clone(), stride - 1u8),
        None if steps.is_open() => (steps.periodic_from(), steps.period(), BigUint::ZERO),
        None => return None,
    };
    let until = &from + joint(&period)? - slack;
    steps.last().is_none_or(|last| last + 1u8 >= until).then_some(from..until)
}

/// The band that starts after `after`, with all its steps to try.
pub(crate) fn band(
    job: &Cases,
    after: Cursor,
    through: Cursor,
    limit: Option<&BandLimit>,
) -> Result<Band<Ranks>> {
    let mut cases = Vec::new();
    let through = job.gather(after, through, limit, |n, seat| cases.push((n, seat)))?;
    let (first, last) = (cases.first().map_or(1, |c| c.0), cases.last().map_or(1, |c| c.0));
    // Checkpoints and shards hold ranks, so the choice of these steps is part of a stored format.
    let is_shared = job.steps.uses_n() && first < last;
    let mut ranks = Ranks::new(match (is_shared, cases.is_empty()) {
        (false, false) => job.steps.at(&first.into())?,
        _ => Numbers::parse("-p", "1..")?,
    });

    let (mut next, mut hull) = (0, Range { start: u64::MAX, end: 0 });
    let mut cutoffs = Vec::new();
    for circle in cases.chunk_by(|a, b| a.0 == b.0) {
        let (n, cases) = (circle[0].0, next..next + circle.len() as u32);
        next = cases.end;
        let own = is_shared.then(|| job.steps.at(&n.into())).transpose()?;
        let period = first_period(job, own.as_ref().unwrap_or(&ranks.steps), n);
        cutoffs.extend(period.as_ref().map(|period| Cutoff {
            rank: ranks.rank_from(&period.end),
            cases: cases.clone(),
            repeats_from: Some(ranks.rank_from(&period.start)),
        }));
        if let Some(own) = own {
            let words = own.words();
            let end = if own.fits_words() { words.last().unwrap_or(0) } else { u64::MAX };
            hull = hull.start.min(words.first().map_or(u64::MAX, |p| p - 1))..hull.end.max(end);
            cutoffs.push(Cutoff { rank: end, cases, repeats_from: None });
            ranks.own_steps.push((n, words));
        } else if period.is_none() && job.family.is_plain() {
            break;
        }
    }
    let share = if is_shared { hull.start.min(hull.end)..hull.end } else { 0..ranks.len() };
    Ok(Band::new((after, through), cases, &job.seating, job.goal.quota(), ranks, share, cutoffs))
}
