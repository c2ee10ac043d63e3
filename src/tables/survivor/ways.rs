//! How each cell of a survivor table is computed, and in about what time.

use num_bigint::{BigUint, Sign};
use num_traits::{One, ToPrimitive};

use super::chain::Way;
use crate::Result;
use crate::engine::range::{BigRun, Numbers, Run};
use crate::engine::{Choice, Methods, methods};
use crate::limits::rough;
use crate::math::circle::{Count, Rule, Support};
use crate::math::elimination::{self, CircleKind};
use crate::math::survivor::cost::{FORMULA_LANE, FORMULA_ROW, formula_row, product};
use crate::math::survivor::kernel::MOST_LANES;
use crate::math::survivor::{ClimbMethod, CountAtSize, SizeClass, Stepping, strip, window};
use crate::tables::Counting;
use crate::tables::grid::{Cell, CellRun};

methods! {
    pub(crate) const ALGORITHMS;
    const METHODS: Methods<Option<ClimbMethod>, Ways> = for "this rule";

    "naive" => None, cost "O(n min(p, n)) a row",
        about "the literal simulation";
    "recurrence" => Some(ClimbMethod::Recurrence), cost "O(n) for each p",
        about "J(n) = (J(n-1) + p) mod n, for many p side by side",
        needs "counts that do not depend on who has left" if |job| job.support.recurrence;
    "jump" => Some(ClimbMethod::Jump), cost "O(p log n) for each p",
        about "the recurrence, with each lap of the circle in one stride",
        needs "counts that do not depend on who has left" if |job| job.support.recurrence;
    "leap" => Some(ClimbMethod::Leap), cost "O((n p)^(1/3)) for each p",
        about "the recurrence, about (n^2/p)^(1/3) rows at a time, wherever that fits",
        needs "one step p, or counts that rise evenly" if Ways::can_leap;
    "ceiling" => Some(ClimbMethod::Ceiling), cost "O(p log n) for each p",
        about "d -> ceil(d p/(p-1)), by divide and conquer for a long n",
        needs "one step p, below 2^64" if Ways::has_word_steps;
    "binary" => Some(ClimbMethod::Binary), cost "O(1) a row",
        about "rotates the bits of n; p = 2 only",
        needs "-p 2" if Ways::has_step_two;
}

/// Handing on a row of words. The engine reckons its text.
pub(super) const ROW_SECONDS: f64 = 8e-9;

/// The literal simulation makes the best check, and is the second algorithm unless it is this many
/// times slower than another.
const LITERAL_SLOWDOWN: f64 = 10.0;

/// Each class of sizes of each step is set up again for every band.
const MOST_CLASSES: u64 = 1 << 13;

/// Each class holds a whole period of counts.
const MOST_COUNTS: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Approach {
    Recurrence,
    Simulation,
    Literal,
}

/// The way of one cell.
pub(super) struct Route {
    pub way: Way,
    /// Cells with equal groups have the same counts, and may share a chain.
    pub group: BigUint,
    /// Names the place of the cell's survivor, in checkpoints too: the formula must not change.
    pub key: BigUint,
    /// Whether the climb to it is the start of the climb to larger circles.
    serves_larger_circles: bool,
}

/// One number for each list of a given length.
fn packed<const N: usize>(numbers: [&BigUint; N]) -> BigUint {
    let pair = |a: BigUint, b: &BigUint| (&a + b) * (&a + b + 1u8) / 2u8 + b;
    numbers.into_iter().fold(BigUint::ZERO, pair)
}

/// Backward, if the first cell comes to a plain step that is.
fn first_sign(sizes: &Numbers, counting: &Counting) -> Sign {
    let backward = || {
        let (formula, n) = (counting.family.formula()?, sizes.first()?);
        let p = counting.p_range().map_or(Some(BigUint::one()), |it| it.at(&n).ok()?.first())?;
        // One step for every circle is a list that repeats.
        let is_listed = !counting.has_p() && formula.rule(&p).is_simplified();
        formula.plain_steps(&n, [&p; 2], Sign::Minus).filter(|_| !is_listed)
    };
    backward().map_or(Sign::Plus, |_| Sign::Minus)
}

pub(super) struct Ways {
    sizes: Numbers,
    counting: Counting,
    support: Support,
    /// For a step or a list that does not depend on `p`.
    varying: Option<Stepping>,
    pub method: ClimbMethod,
    pub approach: Approach,
    lanes: u64,
    /// The direction of the [`Self::plain_steps`].
    pub sign: Sign,
    /// Each step and the period of its counts, if the rows can go by classes of sizes.
    pub periods: Option<Vec<(u64, u64)>>,
}

impl Ways {
    pub fn new(sizes: &Numbers, counting: &Counting, choice: Choice) -> Result<Self> {
        let (rule, support) = (counting.family.rule(&BigUint::one())?, counting.support()?);
        let varying = |method| (!counting.has_p()).then(|| Stepping::new(&rule, method)).flatten();
        let mut ways = Self {
            sizes: sizes.clone(),
            counting: counting.clone(),
            support,
            varying: varying(ClimbMethod::Auto),
            method: ClimbMethod::Auto,
            approach: if support.recurrence { Approach::Recurrence } else { Approach::Simulation },
            lanes: 1,
            sign: first_sign(sizes, counting),
            periods: None,
        };
        let preferred = (Some(ClimbMethod::Auto), &[Some(ClimbMethod::Second)][..]);
        match METHODS.choose(choice, &ways, preferred, |a, b| ways.overlap(a, b))? {
            None => ways.approach = Approach::Literal,
            Some(ClimbMethod::Auto) => {}
            Some(method) => (ways.method, ways.varying) = (method, varying(method)),
        }
        Ok(Self { lanes: ways.count_lanes(), periods: ways.find_periods(), ..ways })
    }

    fn find_periods(&self) -> Option<Vec<(u64, u64)>> {
        let (n, first) = (self.sizes.first()?, BigUint::one());
        let steps = self.counting.p_range().map_or(Some(None), |spec| spec.fixed().map(Some))?;
        let first = steps.map_or(Some(first), Numbers::first)?;
        let run = CellRun { n, steps: BigRun { first, stride: BigUint::one(), len: 1 } };
        let can_jump = matches!(self.method, ClimbMethod::Auto | ClimbMethod::Jump);
        let has_rows = run.n.bits() <= 64 && self.sizes.len().is_none_or(|len| !len.is_one());
        let is_wanted = can_jump && has_rows && self.approach == Approach::Recurrence;
        if !is_wanted || self.plain_steps(&run).is_some() {
            return None;
        }
        let (mut classes, mut counts) = (0, 0u64);
        let period = |p: BigUint| {
            let period = self.counting.family.size_period(&p)?;
            classes += period;
            counts = counts.saturating_add(period.saturating_mul(period));
            p.to_u64().zip((classes <= MOST_CLASSES && counts <= MOST_COUNTS).then_some(period))
        };
        match steps {
            Some(steps) => steps.iter().map(period).collect(),
            None => [run.steps.first].into_iter().map(period).collect(),
        }
    }

    /// The class of `cell`, whose step has one of the [`Self::periods`], and the key of its climb.
    pub fn class(&self, cell @ Cell { n, p }: &Cell, period: u64) -> Result<(SizeClass, BigUint)> {
        let Counting { family, start, .. } = &self.counting;
        let rule = family.class_rule(n, p, period)?.with_start(start.shared())?;
        let key = match self.route(cell)? {
            Route { way: Way::Climb(_), key, serves_larger_circles: true, .. } => key,
            _ => packed([p, &packed([&period.into(), &(n % period)]), &3u8.into()]),
        };
        Ok((SizeClass::new(&rule, n, period).expect("the counts repeat"), key))
    }

    /// How many classes of sizes climb apart under the step `p`.
    fn classes(&self, p: &BigUint) -> f64 {
        let periods = self.periods.as_deref().unwrap_or_default();
        let index = periods.binary_search_by_key(&p.to_u64(), |&(step, _)| Some(step));
        let sizes = || self.sizes.len().as_ref().map_or(f64::INFINITY, rough);
        index.map_or(1.0, |index| (periods[index].1 as f64).min(sizes()))
    }

    /// Whether both may climb to some circle by the same loop. `None` is the literal simulation.
    fn overlap(&self, a: Option<ClimbMethod>, b: Option<ClimbMethod>) -> bool {
        use ClimbMethod::*;
        let is_long = |n: BigUint| n.bits() > 64;
        let has_long = || self.sizes.last().or_else(|| self.sizes.first()).is_some_and(is_long);
        match (a, b) {
            (None, Some(Second)) => !self.support.recurrence,
            (Some(Jump), Some(Auto | Leap)) => true,
            // Both would go row by row, where `Auto` has a way of its own.
            (Some(Recurrence), Some(Second)) => {
                let can_jump =
                    |it| matches!(it, &Stepping::Cycle { .. } | &Stepping::Growing { .. });
                !self.is_dense() && self.varying.as_ref().is_some_and(can_jump)
            }
            // Past a word, `Auto` and `Second` change places: the one iterates, the other jumps.
            (Some(Jump), Some(Second)) | (Some(Ceiling), Some(Auto | Leap | Binary)) => has_long(),
            (Some(Ceiling), Some(Second)) => !self.sizes.first().is_some_and(is_long),
            _ => false,
        }
    }

    /// The name of a method that `--algorithm` can ask for.
    pub fn name(method: Option<ClimbMethod>) -> &'static str {
        METHODS.name(method).unwrap_or_default()
    }

    /// Whether every count is `p`.
    pub fn is_step_p(&self) -> bool {
        self.support.constant_step
    }

    fn can_leap(&self) -> bool {
        let (n, first) = (self.sizes.first().unwrap_or_default(), BigUint::one());
        let steps = BigRun { first, stride: BigUint::one(), len: 1 };
        self.support.recurrence && self.plain_steps(&CellRun { n, steps }).is_some()
    }

    fn has_word_steps(&self) -> bool {
        let last = self.counting.p_range().and_then(|steps| steps.fixed()?.last());
        self.support.steady_count && last.is_none_or(|p| p.bits() <= 64)
    }

    fn has_step_two(&self) -> bool {
        let is_two = |p: Option<BigUint>| p == Some(2u8.into());
        match self.counting.p_range().map(|steps| steps.fixed()) {
            None => matches!(self.varying, Some(Stepping::Same(CountAtSize::Word(2)))),
            Some(steps) => {
                self.is_step_p() && steps.is_some_and(|it| is_two(it.first()) && is_two(it.last()))
            }
        }
    }

    /// The steps that the counts of some first cells of `run` come to, if they do. Such steps can
    /// climb side by side, in vectors.
    pub fn plain_steps(&self, CellRun { n, steps }: &CellRun) -> Option<BigRun> {
        let single = |first| BigRun { first, stride: BigUint::one(), len: 1 };
        match &self.varying {
            _ if self.is_step_p() => return Some(steps.clone()),
            Some(stepping) => return stepping.one_step(n).map(single),
            None => {}
        }
        let formula = self.counting.family.formula()?;
        let plain = |last| formula.plain_steps(n, [&steps.first, last], self.sign);
        let last = &steps.first + &steps.stride * (steps.len - 1);
        Some(match plain(&last) {
            Some([first, last]) if first < last => {
                BigRun { stride: (last - &first) / (steps.len - 1), first, len: steps.len }
            }
            Some([first, _]) => single(first),
            None => single(plain(&steps.first)?[0].clone()),
        })
    }

    pub fn route(&self, Cell { n, p }: &Cell) -> Result<Route> {
        let shared = |way, key: BigUint, serves_larger_circles| {
            Ok(Route { way, group: key.clone(), key, serves_larger_circles })
        };
        let family = &self.counting.family;
        let simulated =
            || shared(Way::Simulate(self.circle(n, &family.rule_at(n, p)?)), BigUint::ZERO, false);
        match &self.varying {
            _ if self.approach != Approach::Recurrence => return simulated(),
            None if self.is_step_p() => {
                return shared(Way::Climb(p.clone().into()), p.clone(), true);
            }
            Some(stepping) => {
                let step = stepping.at(n);
                return shared(
                    Way::Climb(step.clone()),
                    step.key(),
                    stepping.serves_larger_circles(),
                );
            }
            None => {}
        }
        // Cells may now go different ways, so a key says which.
        let key = |kind: u8, circle: &BigUint| packed([p, circle, &kind.into()]);
        let rule = family.rule(p)?;
        if let Some(stepping) = Stepping::new(&rule, self.method) {
            let step = stepping.at(n);
            return shared(
                Way::Climb(step.clone()),
                key(0, &step.key()),
                stepping.serves_larger_circles(),
            );
        }
        let is_one_climb = matches!(rule.count(), Count::Formula(it) if it.reads_only_left());
        let circle = if is_one_climb { &BigUint::ZERO } else { n };
        match Stepping::new(&family.rule_at(n, p)?, self.method) {
            // A list that is read by turn serves only its own circle.
            Some(stepping) if stepping.serves_larger_circles() => {
                shared(Way::Climb(stepping.at(n)), key(1, circle), is_one_climb)
            }
            Some(stepping) => shared(Way::Climb(stepping.at(n)), key(1, n), false),
            None if self.method == ClimbMethod::Second => simulated(),
            None => Ok(Route {
                way: Way::Follow,
                group: key(2, &BigUint::ZERO),
                key: key(2, circle),
                serves_larger_circles: is_one_climb,
            }),
        }
    }

    fn circle(&self, n: &BigUint, rule: &Rule) -> CircleKind {
        let seconds = |kind: CircleKind| kind.cost(n.to_u64().unwrap_or(u64::MAX), rule).1;
        let other = CircleKind::Indexed(elimination::Method::Fenwick);
        match (self.approach, self.method) {
            (Approach::Literal, _) => CircleKind::Literal,
            (Approach::Simulation, ClimbMethod::Second) => {
                let is_slow = seconds(CircleKind::Literal) > LITERAL_SLOWDOWN * seconds(other);
                if is_slow { other } else { CircleKind::Literal }
            }
            _ => CircleKind::FASTEST,
        }
    }

    /// With the row before it known. What the first row does for later ones is left out, as every
    /// shard has to do it.
    pub fn seconds(&self, cell: &Cell) -> f64 {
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
        let has_step = self.counting.p_range().is_none_or(|spec| {
            !spec.uses_n() || spec.at(other).is_ok_and(|steps| steps.contains(&cell.p))
        });
        let serves = || self.route(cell).is_ok_and(|route| route.serves_larger_circles);
        has_step && (self.periods.is_some() || serves())
    }

    /// From a circle of `from`, alone or as one cell of this table.
    pub fn climb(&self, cell: &Cell, from: &BigUint, is_in_table: bool) -> f64 {
        let (Ok(Route { way, .. }), Ok(rule)) =
            (self.route(cell), self.counting.family.rule(&cell.p))
        else {
            return 0.0;
        };
        let way = match way {
            Way::Climb(step) => Way::Climb(step.mirrored(self.method).unwrap_or(step)),
            other => other,
        };
        let climbs = if is_in_table { self.classes(&cell.p) } else { 1.0 };
        climbs
            * match (&way, rule.count(), from.to_u64().zip(cell.n.to_u64()).filter(|_| is_in_table))
            {
                (&Way::Climb(CountAtSize::Word(p)), _, Some((from, to))) if p < u64::MAX / 2 => {
                    let len = self.lanes;
                    let steps = Run { first: p.saturating_sub(len / 2).max(1), stride: 1, len };
                    strip::seconds(steps, from, to, self.method) / len as f64
                }
                (Way::Follow, Count::Formula(formula), Some((_, n)))
                    if window::takes(formula, n)
                        && self.is_dense()
                        && self.periods.is_none()
                        && formula_row(&rule, &cell.n) == FORMULA_ROW =>
                {
                    FORMULA_LANE * rough(&cell.n)
                }
                _ => way.seconds(from, &cell.n, &rule, self.method),
            }
    }

    /// Whether the sizes are several, with none missing.
    pub fn is_dense(&self) -> bool {
        self.sizes.is_consecutive() && self.sizes.len().is_none_or(|len| !len.is_one())
    }

    /// About how many steps climb side by side.
    fn count_lanes(&self) -> u64 {
        let count =
            |numbers: &Numbers| numbers.len().and_then(|len| len.to_u64()).unwrap_or(u64::MAX);
        let lanes = match (self.counting.p_range(), &self.varying) {
            (Some(spec), _) => {
                let first_row = self.sizes.first().and_then(|n| spec.at(&n).ok());
                let rows = if spec.uses_n() || !self.is_step_p() { count(&self.sizes) } else { 1 };
                first_row.map_or(1, |steps| count(&steps)).max(rows)
            }
            (_, Some(counts)) if !counts.has_step_for_each_size() => 1,
            _ => count(&self.sizes),
        };
        lanes.clamp(1, MOST_LANES as u64)
    }
}
