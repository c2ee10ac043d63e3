//! FROZEN: which work each shard of a search for steps does.
//!
//! Shards made by different releases must fit together, so no result of this file may ever change.
//! Its formulas began as copies of those in [`super::cost`]; tune those, and leave these. They use
//! only arithmetic that is the same on every machine.

use std::ops::Range;

/// Where seats depend on n, all of this many circles are looked at before any is skipped. That
/// decides a job's first circle, and whether it has a single case.
pub const DENSE_PROBES: u64 = 1024;

/// How many stretches [`boundary`] is given.
pub const STRETCHES: u64 = 64;

/// If all of a job's cases are within this limit, its shards divide the steps and not the cases.
pub const ONE_BAND: BandLimit = BandLimit {
    cases: capacity,
    held: (1 << 21) as f64,
    empty_circles: 1 << 16,
    waste: 32.0,
    span,
    ceiling: |_, _| u64::MAX,
    is_far: |_, _| false,
};

fn capacity(n: u64) -> u64 {
    n.saturating_mul(64).clamp(1 << 19, 1 << 24)
}

fn span(n: u64, cases: f64, quota: f64) -> f64 {
    let log2 = (cases.max(1.0).to_bits() - 1f64.to_bits()) as f64 / (1u64 << 52) as f64;
    let spread = 0.8 * (log2 * std::f64::consts::LN_2);
    n as f64 * (quota + spread + (2.0 * spread * (quota - 1.0).min(1e30)).sqrt())
}

/// Part `index` of `count` nearly equal parts of `whole`.
pub fn even_share(whole: &Range<u64>, index: u64, count: u64) -> Range<u64> {
    let len = u128::from(whole.end - whole.start);
    let boundary = |index| whole.start + (len * u128::from(index) / u128::from(count)) as u64;
    boundary(index)..boundary(index + 1)
}

/// The `ranks` that shards divide, for `cases` cases in circles up to `top`. `merge` tries the rest.
pub fn shared_ranks(ranks: &Range<u64>, top: u64, cases: usize, quota: f64) -> Range<u64> {
    let len = (span(top, cases as f64, quota) as u64).min(ranks.end - ranks.start);
    ranks.start..ranks.start + len
}

/// Where `share` of the work lies behind: after so many circles, and a fraction of the next.
pub fn boundary(
    stretches: &[Stretch],
    quota: f64,
    has_row_for_each_case: bool,
    share: f64,
) -> (u64, f64) {
    // The work before each stretch, and after the last.
    let mut work = vec![0.0];
    let (mut all_cases, mut sum) = (0.0, 0.0);
    for (at, &Stretch { top, middle, cases, steps, .. }) in stretches.iter().enumerate() {
        all_cases += cases;
        let capacity = capacity(top) as f64;
        let span = span(top, f64::min(all_cases, capacity), quota).min(steps);
        let hits = if has_row_for_each_case { 1.0 } else { quota.min(span / middle as f64) };
        let pass = top as f64 * span;
        sum += cases * (pass / capacity + 30.0 * span / top as f64 + 1500.0 * hits);
        work.push(f64::max(pass + sum, work[at] + 1.0));
    }
    let goal = work[stretches.len()] * share;
    let at = work.partition_point(|&before| before <= goal).min(stretches.len()) - 1;
    let Range { start, end } = stretches[at].circles;
    let circles = (end - start) as f64 * ((goal - work[at]) / (work[at + 1] - work[at]));
    (start.saturating_add(circles as u64).min(end), circles.fract())
}

/// Some circles in a row, over which the cost is taken to be linear.
pub struct Stretch {
    /// Their places among the sizes of the job.
    pub circles: Range<u64>,
    /// The sizes of the last one and of the middle one.
    pub top: u64,
    pub middle: u64,
    /// Their cases, if each has as many as the middle one.
    pub cases: f64,
    /// How many steps the last one may try.
    pub steps: f64,
}

/// Where a band ends before the point that it is asked to reach.
pub struct BandLimit {
    /// The most cases, given the largest circle.
    pub cases: fn(u64) -> u64,
    /// The most steps that it expects to hold before it can write them.
    pub held: f64,
    /// By how many its circles may outnumber its cases, where some have no seat asked for.
    pub empty_circles: u64,
    /// Where steps depend on n, it tries those between too, up to this many times more.
    pub waste: f64,
    /// The steps needed, given the largest circle, the cases and the hits wanted for each.
    pub span: fn(u64, f64, f64) -> f64,
    /// Its largest circle, given its first and the job's last.
    pub ceiling: fn(u64, Option<u64>) -> u64,
    /// Whether a circle is too far from the next for them to share it.
    pub is_far: fn(u64, u64) -> bool,
}

/// The steps of one circle, roughly.
#[derive(Clone, Copy)]
pub struct StepRange {
    pub first: f64,
    /// Between the first two.
    pub stride: f64,
    /// Infinite if there is no end.
    pub len: f64,
}

/// The consecutive steps that cover those of several circles.
#[derive(Default)]
pub struct Hull {
    bounds: Option<(f64, f64)>,
    needed: f64,
}

impl Hull {
    /// Adds a circle that is expected to need `span` steps, and says whether to share a sweep.
    pub fn admits(&mut self, steps: &StepRange, span: f64, waste: f64) -> bool {
        let len = steps.len.min(span);
        let (first, last) = (steps.first, steps.first + steps.stride * len);
        if len > 0.0 {
            let (low, high) = self.bounds.unwrap_or((first, last));
            self.bounds = Some((low.min(first), high.max(last)));
            self.needed += len;
        }
        let (low, high) = self.bounds.unwrap_or_default();
        high < 2f64.powi(52) && high - low <= waste * self.needed
    }
}
