//! The weights of the cells of a survivor table. They began as times in seconds.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};

use crate::Result;
use crate::engine::expr::CountExpression;
use crate::engine::range::Numbers;
use crate::limits::rough;
use crate::math::circle::{Count, Counts};
use crate::tables::Counting;
use crate::tables::counting::Family;
use crate::tables::grid::Cell;

/// The weight of each cell of a job.
pub(crate) fn weight(
    sizes: &Numbers,
    counting: &Counting,
) -> Result<impl Fn(&Cell) -> f64 + use<>> {
    let (kind, sizes, range) = (Kind::of(counting)?, sizes.clone(), counting.p_range().cloned());
    let count = |numbers: &Numbers| numbers.len().and_then(|len| len.to_u64()).unwrap_or(u64::MAX);
    let lanes = match (&range, &kind) {
        (Some(range), _) => {
            let first_row = sizes.first().and_then(|n| range.at(&n).ok());
            let rows = if range.uses_n() { count(&sizes) } else { 1 };
            first_row.map_or(1, |steps| count(&steps)).max(rows)
        }
        (_, Kind::Growing { .. } | Kind::Even { is_shared: false, .. }) => count(&sizes),
        _ => 1,
    };
    Ok(move |cell @ Cell { n, p }: &Cell| {
        let Some(step) = kind.step(cell) else { return rough(n) };
        let is_shared = |other: &BigUint| match &range {
            _ if matches!(kind, Kind::Even { is_shared: false, .. }) => false,
            Some(range) => !range.uses_n() || range.at(other).is_ok_and(|row| row.contains(p)),
            None => !matches!(kind, Kind::StepP | Kind::Growing { .. } | Kind::Listed),
        };
        let index = sizes.count_below(n);
        let from = match (index.bits() > 0).then(|| sizes.nth(&(&index - 1u8))).flatten() {
            Some(before) if is_shared(&before) => before,
            None if sizes.next_from(&(n + 1u8)).is_some_and(|next| is_shared(&next)) => n.clone(),
            _ => BigUint::one(),
        };
        let climb = match (&step, from.to_u64(), n.to_u64()) {
            (&CircleCounts::Word(p), Some(from), Some(to)) if p < u64::MAX / 2 => {
                lane_climb(from, to, p, lanes.clamp(1, 1024))
            }
            _ => step.climb(&from, n),
        };
        let bits = n.bits().max(p.bits());
        climb + if bits <= 64 { 25e-9 } else { 12.0 * product(bits, bits) }
    })
}

/// The kinds of rule that the weights tell apart.
pub(crate) enum Kind {
    StepP,
    Steady(u64),
    Growing {
        first: u64,
        stride: u64,
    },
    /// With the sum of the magnitudes of the counts that repeat.
    Cycle(u128),
    Listed,
    /// A formula that changes evenly, and so comes to one step in each circle.
    Even {
        formula: CountExpression,
        /// Whether that step is the same in all circles.
        is_shared: bool,
    },
    /// A formula that repeats.
    Repeating {
        formula: CountExpression,
        period: u64,
    },
    /// Another formula in `left` and `p` alone, whose circles share one climb.
    OneClimb,
    /// Any other rule. A cell weighs as much as its `n`.
    Other,
}

/// The counts of one circle.
pub(crate) enum CircleCounts {
    Word(u64),
    Big(BigUint),
    Cycle(u128),
    Listed,
}

impl Kind {
    pub fn of(counting: &Counting) -> Result<Self> {
        if let Family::Formula(formula) = &counting.family {
            return Ok(Self::of_formula(formula).unwrap_or(Self::Other));
        }
        Ok(match counting.family.rule(&BigUint::one())?.count() {
            Count::Step(_) => Self::StepP,
            Count::Varying(counts) => Self::of_counts(counts).unwrap_or(Self::Listed),
            Count::Formula(formula) => formula.cycle().map_or(Self::Other, |counts| {
                Self::Cycle(counts.iter().map(|count| u128::from(count.unsigned_abs())).sum())
            }),
            _ => Self::Other,
        })
    }

    /// Goes by the values of the formula in one sample circle, and not by what is made of its
    /// text, which a later release may see through better. A wrong guess only splits unevenly.
    fn of_formula(formula: &CountExpression) -> Option<Self> {
        if formula.reads_seats() {
            return None;
        }
        let cell = |n: u8| Cell { n: n.into(), p: 3u8.into() };
        let Cell { n, p } = cell(127);
        let value = |turn| formula.value(&n, &p, turn).filter(|count| count.bits() <= 256);
        let counts: Vec<BigInt> = (2..=100).map(value).collect::<Option<_>>()?;
        let repeats = |&period: &usize| counts[period..] == counts[..counts.len() - period];
        if counts.windows(3).all(|three| &three[0] + &three[2] == &three[1] * 2) {
            let is_shared = even_step(formula, &cell(127)) == even_step(formula, &cell(251));
            Some(Self::Even { formula: formula.clone(), is_shared })
        } else if let Some(period) = (2..=32).find(repeats) {
            Some(Self::Repeating { formula: formula.clone(), period: period as u64 })
        } else {
            formula.serves_every_circle().then_some(Self::OneClimb)
        }
    }

    fn of_counts(counts: &Counts) -> Option<Self> {
        if let Some(p) = counts.steady_count() {
            return Some(Self::Steady(p));
        }
        if let [only] = counts.stretches()
            && only.len.is_none()
            && counts.at_turn(2) == u128::from(only.first) + u128::from(only.stride)
        {
            return Some(Self::Growing { first: only.first, stride: only.stride });
        }
        let len = counts.stretches().iter().try_fold(0, |len, s| s.len?.checked_add(len));
        let turns = 2..len.filter(|&len| len <= 4096)? + 2;
        let words = turns.map(|turn| u64::try_from(counts.at_turn(turn)).ok().map(u128::from));
        words.sum::<Option<u128>>().map(Self::Cycle)
    }

    pub fn step(&self, cell: &Cell) -> Option<CircleCounts> {
        let one_step = |p: BigUint| p.to_u64().map_or(CircleCounts::Big(p), CircleCounts::Word);
        Some(match *self {
            Self::StepP => one_step(cell.p.clone()),
            Self::Steady(p) => CircleCounts::Word(p),
            Self::Growing { first, stride } => one_step(&cell.n * stride + first),
            Self::Cycle(sum) => CircleCounts::Cycle(sum),
            Self::Listed | Self::OneClimb => CircleCounts::Listed,
            Self::Even { ref formula, .. } => {
                one_step(even_step(formula, cell).unwrap_or_default().max(BigUint::one()))
            }
            Self::Repeating { ref formula, period } => {
                let count = |turn| formula.value(&cell.n, &cell.p, turn)?.magnitude().to_u64();
                CircleCounts::Cycle(
                    (2..period + 2).map(|turn| u128::from(count(turn).unwrap_or(u64::MAX))).sum(),
                )
            }
            Self::Other => return None,
        })
    }
}

/// The magnitude of the one count that evenly changing counts come to: that of turn `n + 1`.
fn even_step(formula: &CountExpression, Cell { n, p }: &Cell) -> Option<BigUint> {
    let (second, third) = (formula.value(n, p, 2)?, formula.value(n, p, 3)?);
    Some(((third - &second) * (BigInt::from(n.clone()) - 1u8) + second).into_parts().1)
}

impl CircleCounts {
    /// Following one person from a circle of `from` back to one of `to`.
    pub fn climb(&self, from: &BigUint, to: &BigUint) -> f64 {
        let seam = BigUint::from(u64::MAX);
        let seam = (&seam).clamp(from, to);
        let in_words = match (self, from.to_u64().zip(seam.to_u64())) {
            (_, None) => 0.0,
            (&Self::Word(p), Some((from, to))) => word_climb(from, to, p),
            _ => self.strides(from, seam) * self.word_stride(),
        };
        match *self {
            _ if seam == to => in_words,
            Self::Word(p @ 2..) if self.strides(seam, to) > 8.0 => {
                in_words + split_laps(p, ln_ratio(to, seam), to.bits())
            }
            _ => in_words + self.strides(seam, to) * self.big_stride(to),
        }
    }

    /// Following a typical seat of a circle of `n` until it leaves.
    pub fn descent(&self, n: &BigUint) -> f64 {
        let looks = rough(self.period().as_ref().map_or(n, |sum| sum.min(n)));
        match *self {
            _ if n.bits() <= 64 => looks * self.word_stride(),
            Self::Word(p @ 2..) => split_laps(p, 1.0, n.bits()),
            _ => looks * self.big_stride(n),
        }
    }

    fn period(&self) -> Option<BigUint> {
        match self {
            Self::Word(p) => Some((*p).into()),
            Self::Big(p) => Some(p.clone()),
            Self::Cycle(sum) => Some((*sum).into()),
            Self::Listed => None,
        }
    }

    fn strides(&self, from: &BigUint, to: &BigUint) -> f64 {
        let Some(sum) = self.period().filter(|sum| sum < to) else { return rough(&(to - from)) };
        let first_lap = from.max(&sum);
        let growth = match rough(&(to - first_lap)) / rough(first_lap) {
            share if share < 1.0 && share > 0.0 => libm::log1p(share),
            _ => ln_ratio(to, first_lap),
        };
        rough(&(first_lap - from)) + (rough(&sum) * growth).min(rough(&(to - first_lap)))
    }

    fn word_stride(&self) -> f64 {
        match self {
            Self::Word(_) => 1.5 * 6e-9,
            Self::Cycle(_) => 15e-9,
            Self::Big(p) => 15e-9 + 15e-9 * (p.bits() / 64) as f64,
            Self::Listed => 40e-9,
        }
    }

    fn big_stride(&self, size: &BigUint) -> f64 {
        300e-9 + 3.0 * product(size.bits(), if let Self::Big(p) = self { p.bits() } else { 64 })
    }
}

/// The share of `p`, among `lanes` steps around it that climb side by side.
fn lane_climb(from: u64, to: u64, p: u64, lanes: u64) -> f64 {
    let middle = p.saturating_sub(lanes / 2).max(1) + lanes / 2;
    let until = if lanes < 16 { 0 } else { middle.saturating_mul(24).min(1 << 31) };
    let seam = until.clamp(from, to);
    let (rows, wide_rows) = (seam - from, seam - (1u64 << 15).clamp(from, seam));
    let each = 0.14e-9 * (rows + wide_rows) as f64 + word_climb(seam, to, middle);
    (9e-9 * rows as f64 + lanes as f64 * each) / lanes as f64
}

fn word_climb(from: u64, to: u64, p: u64) -> f64 {
    if p == 2 {
        return 6e-9;
    }
    let (from, rows, p) = (from as f64, (to - from) as f64, p as f64);
    let rows_below = |size: f64| (size - from).clamp(0.0, rows);
    let laps_above = |size: f64| p * libm::log1p((rows - rows_below(size)) / from.max(size));
    15e-9 * rows_below(4.0 * p.sqrt())
        + 1.1e-9 * rows_below(p)
        + 2.5e-9 * laps_above(p)
        + (6e-9 - 2.5e-9) * laps_above(p.max(p * p * p / 64.0))
}

fn split_laps(p: u64, growth: f64, bits: u64) -> f64 {
    if p == 2 {
        return product(bits, 1);
    }
    let (laps, digits) = (p as f64 * growth, bits as f64 / libm::log2(p as f64));
    let run = laps.min(digits) * libm::log2(p as f64);
    laps * 6e-9 + (laps / digits).max(1.0) * 4.0 * product(bits, run as u64)
}

fn product(bits: u64, other_bits: u64) -> f64 {
    let limbs = |bits: u64| (bits / 64 + 1) as f64;
    50e-9 + 4e-9 * limbs(bits.max(other_bits)) * limbs(bits.min(other_bits)).sqrt()
}

fn ln_ratio(a: &BigUint, b: &BigUint) -> f64 {
    let parts = |x: &BigUint| {
        let exponent = x.bits().saturating_sub(64);
        (rough(&(x >> exponent)), exponent as f64)
    };
    let ((a, a_exponent), (b, b_exponent)) = (parts(a), parts(b));
    libm::log(a / b) + (a_exponent - b_exponent) * std::f64::consts::LN_2
}
