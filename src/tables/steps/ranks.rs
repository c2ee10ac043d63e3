//! The steps that a band tries, each known by its rank: a word, however large the step.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use crate::engine::Value;
use crate::engine::range::{BigRun, Numbers};
use crate::math::arithmetic::lcm_up_to;
use crate::math::steps::kernel::Progression;

/// Shorter runs of a list are put together in one tile.
const LONG_RUN: u64 = 32;

/// Finding the members of a list takes the planning thread about a microsecond each.
const MOST_LISTED: u64 = 2048;

pub(super) struct Ranks {
    steps: Numbers,
    /// The first step and the stride, if all are evenly spaced.
    spacing: Option<(BigUint, BigUint)>,
}

/// As far as a circle can tell, the steps after those in `from..until` repeat them.
#[derive(Clone, Debug)]
pub(super) struct Cycle {
    pub from: BigUint,
    pub until: BigUint,
}

impl Ranks {
    pub fn new(steps: Numbers) -> Self {
        Self { spacing: spacing(&steps), steps }
    }

    pub fn is_list(&self) -> bool {
        self.spacing.is_none()
    }

    pub fn steps(&self) -> &Numbers {
        &self.steps
    }

    /// No search lives to reach rank `u64::MAX`, so that stands for no end.
    pub fn len(&self) -> u64 {
        self.steps.len().and_then(|len| len.to_u64()).unwrap_or(u64::MAX)
    }

    /// The rank of the least step that is at least `p`.
    pub fn rank_from(&self, p: &BigUint) -> u64 {
        self.steps.count_below(p).to_u64().unwrap_or(u64::MAX)
    }

    /// `rank` must be below [`Self::len`].
    pub fn step(&self, rank: u64) -> BigUint {
        match &self.spacing {
            Some((first, stride)) => first + stride * rank,
            None => self.steps.nth(&rank.into()).expect("a rank is below the number of steps"),
        }
    }

    /// The steps at `ranks`, if they are evenly spaced words.
    pub fn words(&self, ranks: &[Option<u64>]) -> Option<Vec<u64>> {
        let (first, stride) = self.spacing.as_ref()?;
        let (first, stride) = (first.to_u64()?, stride.to_u64()?);
        ranks.iter().map(|&rank| stride.checked_mul(rank?)?.checked_add(first)).collect()
    }

    pub fn value(&self, rank: Option<u64>) -> Value {
        rank.map(|rank| self.step(rank)).into()
    }

    /// From 1 to `most` steps, from `rank` on: one long run, or some short ones.
    pub fn runs(&self, rank: u64, most: u64) -> Vec<Progression> {
        let mut next = self.step(rank);
        if let Some((_, stride)) = &self.spacing {
            return vec![Progression { first: next, stride: stride.clone(), len: most as usize }];
        }
        let (mut runs, mut count) = (Vec::new(), 0);
        while count < most.min(MOST_LISTED)
            && let Some(BigRun { first, stride, len }) = self.steps.run_from(&next, most - count)
            && (len < LONG_RUN || runs.is_empty())
        {
            next = &first + &stride * (len - 1) + 1u8;
            runs.push(Progression { first, stride, len: len as usize });
            count += len;
            if len >= LONG_RUN {
                break;
            }
        }
        runs
    }
}

fn spacing(steps: &Numbers) -> Option<(BigUint, BigUint)> {
    let Some(first) = steps.first() else { return Some((BigUint::one(), BigUint::one())) };
    let BigRun { stride, len, .. } = steps.run_from(&first, u64::MAX)?;
    let is_all = len == u64::MAX || steps.len() == Some(len.into());
    is_all.then_some((first, stride))
}

/// The first whole period of `steps` in a row, if they have one that a search could finish.
///
/// Steps that agree modulo lcm(1..row) count alike, so a seat that no step of a period saves is
/// saved by no later one. Consecutive steps need no test: every seat has a step in each period.
pub(super) fn cycle(steps: &Numbers, row: u64) -> Option<Cycle> {
    let (from, period, slack) = match spacing(steps) {
        Some((_, stride)) if stride.is_one() => return None,
        Some((first, stride)) => (first, stride.clone(), stride - 1u8),
        None if steps.is_open() => (steps.periodic_from(), steps.period(), BigUint::ZERO),
        None => return None,
    };
    // lcm(1..row) is at least 2^row from 7 on.
    if row > period.bits() + 64 {
        return None;
    }
    let until = &from + period.lcm(&lcm_up_to(row)) - slack;
    steps.last().is_none_or(|last| last + 1u8 >= until).then_some(Cycle { from, until })
}
