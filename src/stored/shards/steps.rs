//! Which cases or steps each shard of a search for steps takes.

use std::ops::Range;

use super::bands::{BandLimit, Stretch};
use super::even_share;
use crate::Result;
use crate::engine::Shard;
use crate::tables::steps::band::{Band, Cursor};
use crate::tables::steps::cases::Cases;
use crate::tables::steps::ranks::Ranks;

/// How a shard takes its part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Split {
    /// It searches some of the cases. Without shards, that is all of them.
    Cases,
    /// It tries some of the steps on all the cases, and leaves the rows to `merge`.
    HeldSteps(Shard),
    /// It tries some of the steps on the only case, and writes each that works.
    WrittenSteps(Shard),
}

impl Split {
    /// Leaves `band` only the steps that this shard tries.
    pub fn restrict(self, band: &mut Band<Ranks>, job: &Cases) {
        if let Self::HeldSteps(shard) | Self::WrittenSteps(shard) = self {
            let odds = if job.is_group { job.odds(band.top()) } else { band.top() };
            let ranks = shared_ranks(&band.share, odds, band.len(), job.goal.hits());
            band.restrict(even_share(&ranks, shard.index, shard.count));
        }
    }
}

/// How `shard` takes its part of a job with an end, and the points between which its cases lie.
pub(crate) fn share(job: &Cases, shard: Shard) -> Result<(Split, Cursor, Cursor)> {
    let (start, end) = (Cursor::START, Cursor::END);
    if job.goal.quota().is_none() && job.is_single()? {
        return Ok((Split::WrittenSteps(shard), start, end));
    }
    if !job.family.is_plain() && !job.is_group && job.sizes.len() >= shard.count {
        return whole_circles(job, shard);
    }
    if job.gather(start, end, Some(&ONE_BAND), |_, _| ())? == end {
        return Ok((Split::HeldSteps(shard), start, end));
    }
    let stretches = job.stretches(STRETCHES)?;
    let point = |index: u64| -> Result<Cursor> {
        if index == 0 || index == shard.count {
            return Ok(if index == 0 { start } else { end });
        }
        let share = index as f64 / shard.count as f64;
        let (circles, fraction) =
            boundary(&stretches, job.goal.hits(), job.goal.has_row_for_each_case(), share);
        let Some(n) = job.sizes.nth(circles) else { return Ok(end) };
        let seats = job.seats(n)?;
        let before = (fraction * seats.len() as f64) as u64;
        Ok(Cursor { n, seat: before.checked_sub(1).and_then(|last| seats.nth(last)).unwrap_or(0) })
    };
    Ok((Split::Cases, point(shard.index)?, point(shard.index + 1)?))
}

/// Under a rule each circle is a search of its own, of about n steps of n turns.
fn whole_circles(job: &Cases, shard: Shard) -> Result<(Split, Cursor, Cursor)> {
    let stretches = job.stretches(STRETCHES)?;
    let work = |stretch: &Stretch| {
        let (n, circles) = (stretch.middle as f64, stretch.circles.end - stretch.circles.start);
        circles as f64 * n * (n * job.goal.hits()).min(stretch.steps).max(1.0)
    };
    let total: f64 = stretches.iter().map(work).sum();
    let point = |index: u64| {
        let mut ahead = total * (index as f64 / shard.count as f64);
        for stretch in stretches.iter().filter(|_| index < shard.count) {
            let Range { start, end } = stretch.circles;
            if ahead < work(stretch) {
                let before = ((end - start) as f64 * (ahead / work(stretch)) + 0.5) as u64;
                let n = job.sizes.nth(start + before.min(end - start));
                return n.map_or(Cursor::END, |n| Cursor { n, seat: 0 });
            }
            ahead -= work(stretch);
        }
        Cursor::END
    };
    let after = if shard.index == 0 { Cursor::START } else { point(shard.index) };
    Ok((Split::Cases, after, point(shard.index + 1)))
}

/// How many stretches [`boundary`] is given.
const STRETCHES: u64 = 64;

/// If all of a job's cases are within this limit, its shards divide the steps and not the cases.
const ONE_BAND: BandLimit = BandLimit {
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

/// The `ranks` that shards divide, for `cases` cases in circles up to `top`. `merge` tries the rest.
fn shared_ranks(ranks: &Range<u64>, top: u64, cases: usize, quota: f64) -> Range<u64> {
    let len = (span(top, cases as f64, quota) as u64).min(ranks.end - ranks.start);
    ranks.start..ranks.start + len
}

/// Where `share` of the work lies behind: after so many circles, and a fraction of the next.
fn boundary(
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

#[cfg(test)]
mod tests {
    //! The bounds are those of release 0.1.0. If a test fails, mend the code and not the test.

    use super::*;
    use crate::engine::range::{Numbers, RangeSpec};
    use crate::tables::steps::{Goal, SeatSearch, ranks};

    /// The ranks, or the cases as `n:seat`, of shard `index` of `count`, counting from 1.
    fn bounds([n, seat, p]: [&str; 3], goal: Goal, index: u64, count: u64) -> String {
        let [seats, steps] = [seat, p].map(|text| RangeSpec::parse("", text).unwrap());
        let (sizes, start) = (Numbers::parse("", n).unwrap(), Default::default());
        let (family, is_group) = (crate::tables::counting::Family::PLAIN, false);
        let job =
            Cases::new(&SeatSearch { sizes, seats, is_group, steps, family, start, goal }).unwrap();
        let (split, after, through) = share(&job, Shard { index: index - 1, count }).unwrap();
        if split == Split::Cases {
            return format!("{}:{} to {}:{}", after.n, after.seat, through.n, through.seat);
        }
        let mut band = ranks::band(&job, after, through, None).unwrap();
        split.restrict(&mut band, &job);
        let verb = if matches!(split, Split::HeldSteps(_)) { "holds" } else { "writes" };
        format!("{verb} {:?}", band.share)
    }

    #[test]
    fn shards_have_their_released_bounds() {
        let (least, all) = (Goal::Least, Goal::Steps { first: None });
        let first = |count| Goal::Steps { first: Some(count) };
        for (job, goal, index, count, expected) in [
            (["1..50", "1", "1.."], least, 2, 3, "holds 68..136"),
            (["1..9000", "1", "1.."], least, 7, 8, "holds 55777..65073"),
            (["1..1e6", "1", "1.."], least, 3, 100_000, "holds 240..361"),
            (["1..1023", "all", "1.."], least, 9, 40, "holds 2360..2655"),
            (["1..1024", "all", "1.."], least, 9, 40, "465:55 to 492:385"),
            (["5..3000:7", "all", "1.."], least, 11, 100, "985:911 to 1034:683"),
            (["1..400", "1", "n..3*n"], least, 2, 3, "holds 400..800"),
            (["1..400", "1", "2..:2"], least, 3, 3, "holds 1532..2299"),
            (["1..300", "1", "n^4.."], least, 2, 3, "142:0 to 231:0"),
            (["1..60000", "n-59990", "1.."], least, 2, 500, "holds 336..672"),
            (["1..70000", "n-69990", "1.."], least, 2, 500, "69991:0 to 69991:0"),
            (["2..90", "1,n", "1.."], first(7), 3, 5, "holds 651..977"),
            (["2..3000", "1", "1.."], first(1000), 3, 500, "39:0 to 57:0"),
            (["1..40", "all", "1..1e5"], all, 5, 70, "3:0 to 3:2"),
            (["7", "1", "5..1000:3"], all, 2, 7, "writes 47..94"),
        ] {
            assert_eq!(bounds(job, goal, index, count), expected, "{job:?}");
        }
    }
}
