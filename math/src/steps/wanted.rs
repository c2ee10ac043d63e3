//! The cases that a search is still looking for.

use super::Seating;
use crate::steps::kernel::{CaseSet, Hit, Target};

/// Testing a block for one position takes about 5 cycles, and scanning it about 150.
const MOST_SINGLES: usize = 24;

/// A case is a seat of a circle. Cases are numbered in the order of the table.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    /// Sorted by row and by case. They cover every open case, and may cover closed ones.
    pub targets: Vec<Target>,
    pub open: CaseSet,
    /// Only the first hit of each case is of use.
    pub first_only: bool,
    /// How far from the nearer end of its row a target can be.
    pub reach: u64,
    /// The shares of their rows that the targets stretch over, added up.
    pub share: f64,
}

impl Wanted {
    /// `cases` are pairs of a circle's size and a seat, in order. `open` holds only possible ones.
    pub fn new(
        seating: &Seating,
        cases: impl Iterator<Item = (u64, u64)>,
        open: &CaseSet,
        first_only: bool,
    ) -> Self {
        let mut targets: Vec<Target> = Vec::with_capacity(cases.size_hint().0);
        for (case, (n, seat)) in (0..).zip(cases) {
            let Some(position) = seating.position(n, seat) else { continue };
            let next = Target::single(seating.row(n), position, case);
            if !targets.last_mut().is_some_and(|last| extend(last, &next)) {
                targets.push(next);
            }
        }
        Self { targets, open: CaseSet::default(), first_only, reach: 0, share: 0.0 }.narrowed(open)
    }

    /// The last row that matters; 0 if none does.
    #[inline]
    pub fn top(&self) -> u64 {
        self.targets.last().map_or(0, |target| target.row)
    }

    /// The same search, for the cases `open` alone.
    pub fn narrowed(&self, open: &CaseSet) -> Self {
        let mut targets = Vec::with_capacity(self.targets.len());
        for target in &self.targets {
            if target.len == 1 {
                targets.extend(open.contains(target.case).then_some(target));
                continue;
            }
            let count = open.among(target.cases()).take(MOST_SINGLES + 1).count();
            if count > MOST_SINGLES || count as u64 > target.width() {
                targets.push(*target);
            } else {
                let single = |case| Target::single(target.row, target.position_of(case), case);
                targets.extend(open.among(target.cases()).map(single));
            }
        }
        let from_an_end = |t: &Target| (t.position + t.width()).min(t.row - t.position);
        let reach = targets.iter().map(from_an_end).max().unwrap_or(0);
        let wide = targets.iter().filter(|target| target.len > 1);
        let share = wide.map(|target| target.width() as f64 / target.row as f64).sum();
        Self { targets, open: open.clone(), first_only: self.first_only, reach, share }
    }

    /// The row of a hit's case.
    pub fn row_of(&self, hit: &Hit) -> u64 {
        self.targets[self.targets.partition_point(|target| target.case <= hit.case) - 1].row
    }
}

/// Adds the single position `next` to `target`, if it continues it.
fn extend(target: &mut Target, next: &Target) -> bool {
    let gap = next.position.checked_sub(target.position + target.width());
    let Some(gap) = gap.and_then(|gap| u32::try_from(gap).ok()) else { return false };
    let continues = target.row == next.row
        && target.cases().end == next.case
        && gap > 0
        && (target.len == 1 || gap == target.stride);
    if continues {
        target.stride = gap;
        target.len += 1;
    }
    continues
}
