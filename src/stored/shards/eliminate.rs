//! The weights of the cells of a table of departures.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::survivor::{CircleCounts, Kind};
use crate::Result;
use crate::engine::range::Numbers;
use crate::limits::rough;
use crate::math::circle::{Count, Rule, Turn};
use crate::tables::Counting;
use crate::tables::eliminate::Selection;
use crate::tables::grid::Cell;

/// The weight of each cell of a job. One that gives an error weighs nothing.
pub(crate) fn weight(
    counting: &Counting,
    selection: &Selection,
) -> Result<impl Fn(&Cell) -> f64 + use<>> {
    let (kind, counting, selection) = (Kind::of(counting)?, counting.clone(), selection.clone());
    Ok(move |cell @ Cell { n, p }: &Cell| {
        let Some(step) = kind.step(cell) else { return rough(n) };
        let (Ok(rule), Ok(keys)) =
            (counting.rule_at(n, p).map(|rule| rule.as_stated()), selection.keys(n))
        else {
            return 0.0;
        };
        let (simulated, bytes) = simulation(n, &rule, &keys, selection.is_by_seat());
        if keys.len().as_ref() == Some(n) {
            return simulated;
        }
        let Some(traced) = tracing(n, &rule, &step, &keys, selection.is_by_seat()) else {
            return 0.0;
        };
        let handicap = if bytes > (2u64 << 30) as f64 { 100.0 } else { 1.0 };
        let is_simulated = n.bits() < 64 && !keys.is_empty() && simulated * handicap < traced;
        if is_simulated { simulated } else { traced }
    })
}

/// The weight of simulating the circle, and its bytes.
fn simulation(n: &BigUint, rule: &Rule, keys: &Numbers, is_by_seat: bool) -> (f64, f64) {
    let rows = finite(keys.len());
    let (turns, listing_bytes) = match is_by_seat {
        true => (finite(Some(n.clone())), 8.0 * rows),
        false => (finite(keys.last()), 0.0),
    };
    let word = n.to_u64().unwrap_or(u64::MAX);
    let passed_over = |quarter| match rule.count() {
        Count::Formula(_) | Count::Variant(_) => word / 2,
        _ => rule.try_passed_over(Turn::numbered(word / 4 * quarter + 1, word)).unwrap_or(0),
    };
    let passes = [1, 2, 3].map(|quarter| passed_over(quarter) as f64);
    let (size, passed) = (word as f64, passes.iter().sum::<f64>() / 3.0);
    let levels = f64::from(word.ilog2() + 1);
    let walk = 8.0 + (passed * levels).min(size) / 64.0;
    let turn = 1e-9 * (15.0 + 1.5 * levels).min(walk + passed / 2.0);
    let bytes = size / 8.0 * (1.0 + 0.3) * (rough(n) / u64::MAX as f64).max(1.0) + listing_bytes;
    (2e-7 + 1e-9 * bytes + turns * turn + rows * 2e-8, bytes)
}

/// The weight of a single question for each key, unless one is refused.
fn tracing(
    n: &BigUint,
    rule: &Rule,
    step: &CircleCounts,
    keys: &Numbers,
    is_by_seat: bool,
) -> Option<f64> {
    let question = |key: Option<BigUint>| match key {
        None => Some(0.0),
        Some(_) if rule.start().seat() > n => None,
        Some(_) if is_by_seat => Some(step.descent(n)),
        Some(turn) if matches!(step, CircleCounts::Listed) && turn.bits() > 64 => None,
        Some(turn) => Some(step.climb(&(n - turn + 1u8), n)),
    };
    let (first, last, rows) = (question(keys.first())?, question(keys.last())?, finite(keys.len()));
    let middle = keys.len().and_then(|len| keys.nth(&(len >> 1u8)));
    let mean = if rows > 2.0 { question(middle)? } else { (first + last) / 2.0 };
    Some(2e-7 + last + rows * (mean + 2e-8) - mean.min(last))
}

fn finite(number: Option<BigUint>) -> f64 {
    number.as_ref().map_or(f64::INFINITY, rough).min(1e300)
}
