//! What stays the same through a survivor table: its cells, its method and its costs.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::buffers::Buffers;
use super::shards;
use crate::engine::range::{Numbers, Run};
use crate::engine::{Choice, Request};
use crate::limits::rough;
use crate::math::circle::{Rule, Support};
use crate::math::runs;
use crate::math::simd::Level;
use crate::math::survivor::cost::product;
use crate::math::survivor::kernel::MOST_LANES;
use crate::math::survivor::strip;
use crate::math::survivor::{Method, Step, Stepping, naive_turn_seconds};
use crate::tables::Counting;
use crate::tables::counting::unsupported;
use crate::tables::grid::{Cell, Grid};
use crate::{Error, Result};

/// The answers of a band take 8 bytes a cell, and three or four bands are held at once.
const CELLS_A_THREAD: u64 = 1 << 16;
const MOST_CELLS: u64 = 1 << 20;

/// Formatting a row of words.
pub(super) const ROW_SECONDS: f64 = 25e-9;

pub(super) struct Job {
    pub grid: Grid,
    pub method: Method,
    pub is_naive: bool,
    pub level: Level,
    pub threads: usize,
    /// The rule for `p = 1`, if there is a `p`. It holds the start.
    pub rule: Rule,
    /// The steps of every row, if they are the same few words.
    pub row: Option<Vec<Run>>,
    pub costs: Arc<Costs>,
    pub buffers: Buffers,
}

impl Job {
    pub fn new(sizes: Numbers, counting: Counting, request: &Request) -> Result<Self> {
        let (method, is_naive) = choose(request.algorithm, counting.support()?, counting.has_p())?;
        let costs = Arc::new(Costs::new(&sizes, &counting, method, is_naive)?);
        let (weight, own) = (shards::weight(&sizes, &counting)?, costs.clone());
        let rule = counting.rule(&BigUint::one())?;
        let grid = Grid::with_shard_weight(sizes, counting, request.shard, weight, move |cell| {
            own.of(cell)
        })?;
        let (level, threads) = (request.level, request.threads.max(1));
        let buffers = Buffers::new(2 * most_cells(threads) as usize);
        let mut job =
            Self { grid, method, is_naive, level, threads, rule, row: None, costs, buffers };
        job.row = job.fixed_row();
        job.ensure_taken()?;
        Ok(job)
    }

    fn fixed_row(&self) -> Option<Vec<Run>> {
        if !self.grid.counting().has_p() {
            return self.rule.steady_word().map(|p| vec![runs::single(p)]);
        }
        let steps = self.grid.fixed_steps().filter(|steps| steps.fits_words())?.words();
        (steps.len() <= self.most_cells()).then(|| steps.runs_from(0).collect())
    }

    fn ensure_taken(&self) -> Result<()> {
        let steps_are_words = self.rule.support().steady_count
            && self.grid.fixed_steps().and_then(Numbers::last).is_none_or(|p| p.bits() <= 64);
        let is_two = |row: &[Run]| matches!(row, [Run { first: 2, len: 1, .. }]);
        let refusal = match self.method {
            Method::Binary if !self.row.as_deref().is_some_and(is_two) => {
                "binary is for -p 2 alone"
            }
            Method::Leap if self.one_step(&BigUint::one(), &BigUint::one()).is_none() => {
                "leap needs one step p, or counts that rise evenly"
            }
            Method::Ceiling if !steps_are_words => "ceiling needs one step p, below 2^64",
            _ => return Ok(()),
        };
        Err(Error::bad_input(format!("--algorithm {refusal}; jump and recurrence take any rule")))
    }

    /// The most cells in a band.
    pub fn most_cells(&self) -> u64 {
        most_cells(self.threads)
    }

    pub fn step(&self, cell: &Cell) -> Step {
        self.costs.step(cell)
    }

    /// The one step that the counts of a cell come to, if they do.
    pub fn one_step(&self, n: &BigUint, p: &BigUint) -> Option<BigUint> {
        self.costs.varying.as_ref().map_or_else(|| Some(p.clone()), |counts| counts.one_step(n))
    }
}

/// The method of climbing, and whether each circle is simulated instead.
pub(super) fn choose(choice: Choice, support: Support, has_p: bool) -> Result<(Method, bool)> {
    // Climbs are shared between rows by `p`, which must then be the step.
    let can_climb = support.recurrence && (support.constant_step || !has_p);
    let method = match choice {
        Choice::Named("naive") => return Ok((Method::Auto, true)),
        Choice::Auto => return Ok((Method::Auto, !can_climb)),
        _ if !can_climb => return Err(unsupported(choice)),
        Choice::Named("recurrence") => Method::Recurrence,
        Choice::Named("jump") => Method::Jump,
        Choice::Named("leap") => Method::Leap,
        Choice::Named("ceiling") => Method::Ceiling,
        Choice::Named("binary") => Method::Binary,
        Choice::Named(_) => Method::Auto,
        Choice::Second => Method::Second,
    };
    Ok((method, false))
}

fn most_cells(threads: usize) -> u64 {
    (CELLS_A_THREAD * threads as u64).min(MOST_CELLS)
}

/// The rough seconds for a cell, by one method.
pub(super) struct Costs {
    sizes: Numbers,
    counting: Counting,
    varying: Option<Stepping>,
    method: Method,
    is_naive: bool,
    lanes: u64,
}

impl Costs {
    fn new(sizes: &Numbers, counting: &Counting, method: Method, is_naive: bool) -> Result<Self> {
        let rule = counting.rule(&BigUint::one())?;
        let is_varying = !counting.has_p() && rule.support().recurrence;
        let varying = is_varying.then(|| Stepping::new(&rule, method));
        let (sizes, counting) = (sizes.clone(), counting.clone());
        let costs = Self { sizes, counting, varying, method, is_naive, lanes: 1 };
        Ok(Self { lanes: costs.count_lanes(), ..costs })
    }

    fn step(&self, cell: &Cell) -> Step {
        self.varying.as_ref().map_or_else(|| cell.p.clone().into(), |stepping| stepping.at(&cell.n))
    }

    /// With the row before it known. What the first row does for later ones is left out, as every
    /// shard has to do it.
    pub fn of(&self, cell: &Cell) -> f64 {
        let index = self.sizes.count_below(&cell.n);
        let before = (index.bits() > 0).then(|| self.sizes.nth(&(&index - 1u8))).flatten();
        let from = match before {
            Some(before) if self.is_shared(cell, &before) => before,
            None if self.is_carried_on(cell) => cell.n.clone(),
            _ => BigUint::one(),
        };
        let bits = cell.n.bits().max(cell.p.bits());
        self.climb(cell, &from, true)
            + if bits <= 64 { ROW_SECONDS } else { 12.0 * product(bits, bits) }
    }

    /// Whether the next row goes on from this cell.
    pub fn is_carried_on(&self, cell: &Cell) -> bool {
        self.sizes.next_from(&(&cell.n + 1u8)).is_some_and(|next| self.is_shared(cell, &next))
    }

    fn is_shared(&self, cell: &Cell, other: &BigUint) -> bool {
        match self.counting.p_range() {
            _ if self.is_naive => false,
            Some(spec) => {
                !spec.uses_n() || spec.at(other).is_ok_and(|steps| steps.contains(&cell.p))
            }
            None => self.varying.as_ref().is_some_and(Stepping::serves_larger_circles),
        }
    }

    /// From a circle of `from`, alone or as one cell of this table.
    pub fn climb(&self, cell: &Cell, from: &BigUint, is_in_table: bool) -> f64 {
        if self.is_naive {
            let n = cell.n.to_u64().unwrap_or(u64::MAX);
            let each = self.counting.rule(&cell.p).map_or(0.0, |rule| naive_turn_seconds(n, &rule));
            return rough(&cell.n) * each;
        }
        match (self.step(cell), from.to_u64(), cell.n.to_u64()) {
            (Step::Word(p), Some(from), Some(to)) if is_in_table && p < u64::MAX / 2 => {
                let len = self.lanes;
                let steps = Run { first: p.saturating_sub(len / 2).max(1), stride: 1, len };
                strip::seconds(steps, from, to, self.method) / len as f64
            }
            (step, ..) => step.seconds(from, &cell.n, self.method),
        }
    }

    /// About how many steps climb side by side.
    fn count_lanes(&self) -> u64 {
        let count =
            |numbers: &Numbers| numbers.len().and_then(|len| len.to_u64()).unwrap_or(u64::MAX);
        let lanes = match (self.counting.p_range(), &self.varying) {
            (Some(spec), _) => {
                let first_row = self.sizes.first().and_then(|n| spec.at(&n).ok());
                let rows = if spec.uses_n() { count(&self.sizes) } else { 1 };
                first_row.map_or(1, |steps| count(&steps)).max(rows)
            }
            (_, Some(counts)) if counts.has_step_for_each_size() => count(&self.sizes),
            _ => 1,
        };
        lanes.clamp(1, MOST_LANES as u64)
    }
}
