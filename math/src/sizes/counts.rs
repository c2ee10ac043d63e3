//! The counts of a rule in `turn` alone, which are the same in every circle.

use std::ops::Range;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::Result;
use crate::circle::{Count, Formula, Reads, Rule, Start, Turn};
use crate::interrupt;

/// Stands for a count that does not fit an `i64`. No count is 0.
pub(super) const TOO_LARGE: i64 = 0;

/// Whether a turn has the same count in every circle.
pub fn reads_turn_alone(rule: &Rule) -> bool {
    match rule.count() {
        Count::Step(_) | Count::BigStep(_) | Count::Varying(_) => true,
        Count::Formula(formula) => formula.reads() == Reads::Turn,
        Count::Variant(_) => false,
    }
}

/// Replaces `counts` by those of `turns`. If one fails, those before it are left.
///
/// To put a seat out first is to start from it with a count of 1.
pub(super) fn list(rule: &Rule, mut turns: Range<u64>, counts: &mut Vec<i64>) -> Result<()> {
    counts.clear();
    if turns.contains(&1) && matches!(rule.start(), Start::FirstOut(_)) {
        counts.push(1);
        turns.start = 2;
    }
    let listed = counts.len();
    counts.resize(listed + turns.end.saturating_sub(turns.start) as usize, TOO_LARGE);
    if let Count::Formula(formula) = rule.count() {
        formula.list_words(u64::MAX, turns.start, &mut counts[listed..]);
    }
    for (at, turn) in (listed..).zip(turns) {
        if counts[at] == TOO_LARGE && huge_formula(rule, turn).is_none() {
            let count = match rule.count() {
                Count::Varying(list) => Ok(list.at_turn(turn).to_i64()),
                _ => interrupt::check().and_then(|()| exact(rule, turn)).map(|it| it.to_i64()),
            };
            counts[at] = count.inspect_err(|_| counts.truncate(at))?.unwrap_or(TOO_LARGE);
        }
    }
    Ok(())
}

/// The formula, if its count on `turn` is better reduced for each circle than built once.
pub(super) fn huge_formula(rule: &Rule, turn: u64) -> Option<&Formula> {
    let Count::Formula(formula) = rule.count() else { return None };
    formula.passed_over_if_huge(Turn::numbered(turn, 2)).map(|_| formula)
}

/// The count of `turn`, however large.
pub(super) fn exact(rule: &Rule, turn: u64) -> Result<BigInt> {
    match rule.count() {
        Count::Step(p) => Ok((*p).into()),
        Count::BigStep(p) => Ok(p.clone().into()),
        Count::Varying(list) => Ok(list.at_turn(turn).into()),
        Count::Formula(formula) => formula.count(Turn::numbered(turn, 2)),
        Count::Variant(_) => unreachable!("its count is no list"),
    }
}
