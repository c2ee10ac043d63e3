//! The step searches: `steps`, `least-step` and `check always-possible` are one question.
//!
//! A case is one seat of one circle. The cases are cut into bands, and each band is searched by
//! taking the steps in order, a tile at a time, down to its largest circle. Under a rule other than
//! the plain step, a case may be a whole group: see [`rules`].

pub(crate) mod backend;
pub(crate) mod band;
pub(crate) mod cases;
pub(super) mod check;
mod cost;
#[cfg(all(test, feature = "gpu"))]
mod gpu_tests;
mod job;
mod keep;
mod question;
pub(crate) mod ranks;
mod rules;
mod solver;
pub(super) mod spec;
mod tally;
mod task;
#[cfg(test)]
mod tests;
mod verdict;

use crate::Result;
use crate::engine::range::{Numbers, RangeSpec};
use crate::engine::{Algorithm, Heading, Index};
use crate::math::circle::Start;
use crate::tables::Starts;
use crate::tables::counting::Family;
use crate::tables::grid::{RowFactor, Within, index_of};

/// Those for a seat, for `--keep` and for other rules.
const ALGORITHMS: &[Algorithm] = &{
    const LISTS: [&[Algorithm]; 3] = [backend::ALGORITHMS, keep::ALGORITHMS, rules::ALGORITHMS];
    let mut all = [LISTS[0][0]; LISTS[0].len() + LISTS[1].len() + LISTS[2].len()];
    let (seat, others) = all.split_at_mut(LISTS[0].len());
    let (keep, rules) = others.split_at_mut(LISTS[1].len());
    seat.copy_from_slice(LISTS[0]);
    keep.copy_from_slice(LISTS[1]);
    rules.copy_from_slice(LISTS[2]);
    all
};

pub(super) const FOUND_STEP: Heading =
    Heading::key("p").if_empty("no step was found; widen -p if it has an end");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Every step that works, or the first few.
    Steps { first: Option<u64> },
    /// The least step, or an empty field.
    Least,
    /// The same, confirmed by a second algorithm, and a verdict.
    Check,
}

impl Goal {
    /// How many steps each case needs.
    pub fn quota(self) -> Option<u64> {
        match self {
            Self::Steps { first } => first,
            Self::Least | Self::Check => Some(1),
        }
    }

    /// The quota for cost formulas: infinite if there is none.
    pub fn hits(self) -> f64 {
        self.quota().map_or(f64::INFINITY, |quota| quota as f64)
    }

    /// Whether a case with no step has a row all the same.
    pub fn has_row_for_each_case(self) -> bool {
        !matches!(self, Self::Steps { .. })
    }

    /// The index of a b-file, where `cases` gives the number of cases in each circle.
    pub fn index(self, sizes: &Numbers, cases: &[&dyn RowFactor]) -> Result<Index> {
        match self {
            Self::Least | Self::Check => index_of(sizes, cases),
            Self::Steps { first: Some(1) } => {
                Ok(index_of(sizes, cases)?.with_gaps_in(&["n", "seat"]))
            }
            Self::Steps { .. } => Ok(Index::from_one()),
        }
    }
}

#[derive(Clone)]
pub(crate) struct SeatSearch {
    pub sizes: Numbers,
    pub seats: RangeSpec,
    /// The seats are to be kept together. Only a rule other than the plain step comes here so.
    pub is_group: bool,
    pub steps: RangeSpec,
    pub family: Family,
    pub start: Starts,
    pub goal: Goal,
}

impl SeatSearch {
    pub fn index(&self) -> Result<Index> {
        // Among all plain steps, every seat has one.
        let never_misses = self.family.is_plain()
            && self.start.fixed() == Some(&Start::default())
            && self.steps.to_string() == "1..";
        let goal =
            if never_misses && self.goal.quota() == Some(1) { Goal::Least } else { self.goal };
        goal.index(&self.sizes, &[&self.start, &Within(&self.seats)])
    }
}
