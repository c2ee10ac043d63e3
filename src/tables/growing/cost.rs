//! What a job costs.
//!
//! A card that is waiting at stage s is still waiting at stage t with a chance of about sqrt(s/t).
//! So a wait has no finite mean, and the figures here are for a job whose longest wait is its median.

use super::pool::{Entry, MOST_HELD, Pool};
use super::{GrowingTable, METHODS};
use crate::engine::Estimate;
use crate::math::growing::{Goal, Method, Shuffle, Walk};

pub(super) const SECONDS_TO_STEP: f64 = 1.2e-9;
const SECONDS_TO_LEAP: f64 = 2.8e-9;
const SECONDS_TO_LEAP_IN_A_LANE: f64 = 4e-10;
const SECONDS_TO_TRACE_IN_A_LANE: f64 = 3e-11;
const SECONDS_TO_DEAL_A_CARD: f64 = 2e-9;
const SECONDS_TO_WRITE_A_ROW: f64 = 1e-7;

/// The keys that stand for all in a sum.
const SAMPLES: u64 = 64;

/// The sum of `each` over the keys of the shard from the place `first`.
fn sum(table: &GrowingTable, first: u64, each: impl Fn(u64) -> f64) -> f64 {
    let len = table.share.end.saturating_sub(first);
    let count = len.min(SAMPLES);
    let place = |at: u64| (u128::from(len) * u128::from(2 * at + 1) / u128::from(2 * count)) as u64;
    let keys = (0..count).filter_map(|at| table.keys.nth(first + place(at)));
    keys.map(each).sum::<f64>() * len as f64 / count.max(1) as f64
}

/// The stage at which the work on `key` begins.
fn first_stage(table: &GrowingTable, key: u64) -> f64 {
    (if table.goal == Goal::Card { key } else { table.shuffle.stages_before(key) + 1 }) as f64
}

/// The mean number of stages from `stage` on, if no card goes past `last`.
fn mean_stages(table: &GrowingTable, stage: f64, last: f64) -> f64 {
    match (table.goal, table.shuffle == Shuffle::GUY) {
        (Goal::Card, true) => 0.5 * stage,
        (Goal::Card, false) => 0.4 * stage,
        (Goal::Position, true) => (last - stage).max(0.0),
        _ => (2.0 * ((stage * last).sqrt() - stage)).max(0.0),
    }
}

/// The median of the last stage that any card reaches, given the sum of the roots of their stages.
fn last_stage(table: &GrowingTable, roots: f64) -> f64 {
    let bound = table.stops.last().unwrap_or(1) as f64;
    let is_never_over = table.goal == Goal::Position && table.shuffle == Shuffle::GUY;
    if is_never_over { bound } else { bound.min((2.0 * roots).powi(2)) }
}

/// The time for `stages` in all, of which `longest` are one card's, in a deck that reaches `last`.
fn seconds(table: &GrowingTable, stages: f64, longest: f64, last: f64) -> f64 {
    let narrowness = 512.0 / f64::from(table.level.bits().max(64));
    match (table.method, table.goal) {
        (Method::Naive, _) => last * last * SECONDS_TO_DEAL_A_CARD,
        (Method::Stepwise, _) => stages * SECONDS_TO_STEP,
        (Method::Fast, Goal::Card) if last > 1e9 => stages * SECONDS_TO_STEP,
        (Method::Fast, Goal::Card) => {
            (stages * narrowness * SECONDS_TO_TRACE_IN_A_LANE).max(longest * SECONDS_TO_STEP)
        }
        (Method::Fast, _) => {
            let in_lanes = stages * narrowness * SECONDS_TO_LEAP_IN_A_LANE;
            (in_lanes + longest * SECONDS_TO_LEAP) / (last.log2() - 9.0).clamp(2.0, 42.0)
        }
    }
}

pub(super) fn estimate(table: &GrowingTable) -> Estimate {
    let Some(first) = table.keys.nth(table.share.start).map(|key| first_stage(table, key)) else {
        let method = METHODS.name(table.method).unwrap_or_default().to_owned();
        let none = Some(0.0);
        return Estimate {
            method,
            rows: none,
            seconds: none,
            first_row_seconds: 0.0,
            bytes: 0.0,
            is_median: false,
        };
    };
    let over_keys = |each: &dyn Fn(f64) -> f64| {
        sum(table, table.share.start, |key| each(first_stage(table, key)))
    };
    let (first_last, last) = match table.goal {
        Goal::Card => (first, table.keys.nth(table.share.end.max(1) - 1).unwrap_or(1) as f64),
        _ => (
            last_stage(table, first.sqrt()).min(table.stops.first().unwrap_or(1) as f64),
            last_stage(table, over_keys(&f64::sqrt)),
        ),
    };
    let one_card = |last: f64| match table.goal {
        Goal::Card => mean_stages(table, last, last),
        _ => (last - first).max(0.0),
    };
    let stages = over_keys(&|stage| mean_stages(table, stage, last)).max(one_card(last));
    let rows = (table.share.end - table.share.start) as f64 * table.stops.len() as f64;
    let has_end = table.endless.is_none();
    Estimate {
        method: METHODS.name(table.method).unwrap_or_default().to_owned(),
        rows: has_end.then_some(rows),
        seconds: has_end
            .then(|| seconds(table, stages, one_card(last), last) + rows * SECONDS_TO_WRITE_A_ROW),
        first_row_seconds: seconds(table, one_card(first_last), one_card(first_last), first_last),
        // A checkpoint copies the entries.
        bytes: 2.0 * rows.min(MOST_HELD as f64) * size_of::<Entry>() as f64,
        is_median: table.goal == Goal::Stage,
    }
}

/// The stages between two states of a walk, without those before its card is taken in.
pub(super) fn stages_walked(table: &GrowingTable, before: &Walk, after: &Walk) -> f64 {
    let idle = if table.goal == Goal::Card { 0 } else { table.shuffle.stages_before(before.key) };
    let is_stuck = table.goal != Goal::Card && table.shuffle.is_stuck(after.spot);
    if is_stuck {
        0.0
    } else {
        before.spot.stage.max(idle).abs_diff(after.spot.stage.max(idle)) as f64
    }
}

/// The stages that are likely still to be walked. Nothing can be said of that without a bound.
pub(super) fn stages_left(table: &GrowingTable, pool: &Pool) -> Option<f64> {
    let last = table.stops.last().filter(|_| table.is_bounded && table.endless.is_none())? as f64;
    let begun = pool.open_walks().map(|walk| match table.goal {
        Goal::Card => walk.spot.stage as f64,
        _ => first_stage(table, walk.key).max(walk.spot.stage as f64),
    });
    let later =
        sum(table, pool.next_place(), |key| mean_stages(table, first_stage(table, key), last));
    Some(later + begun.map(|stage| mean_stages(table, stage, last)).sum::<f64>())
}
