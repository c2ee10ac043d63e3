//! FROZEN: the weights that cut shards. They look like costs, but must never be tuned or share
//! code with the costs: a change would leave gaps or overlaps between users' stored shards.

use num_traits::{One, ToPrimitive};

use super::job::DeckPlan;
use crate::limits::rough;
use crate::math::shuffle::{Kind, Move};
use crate::tables::grid::Cell;

pub(super) fn weight(job: &DeckPlan, cell: &Cell) -> f64 {
    let (n, bits) = (rough(&cell.n).min(1e100), cell.n.bits() as f64);
    let (lone, lists) = (job.shuffle.lone_kind(), job.wanted.card_lists());
    let whole_deck = 2e-6 + 2.0 * deck(n);
    1e-7 + if lists == 0 && job.is_stated_steady && !job.wanted.needs_lengths() {
        0.0
    } else if lists == 0
        && (lone.is_some_and(|kind| !kind.counts()) || is_never_dealt(job.shuffle.moves()))
    {
        let is_unfactored = job.has_huge_decks && job.wanted.counts_cycles();
        let more = if is_unfactored { 1e-6 * bits.min(1e4) } else { 0.0 };
        2e-6 + 2e-8 * (bits.min(100.0) / 4.0).exp2() + more
    } else if job.wants_one_cycle && job.is_plain && lone == Some(Kind::Elimination) {
        one_cycle(cell) / 2.0
    } else if lists == 0 && job.is_stated_steady && lone.is_some() {
        whole_deck
    } else {
        let kinds = job.shuffle.moves();
        let counted = kinds.iter().filter(|kind| kind.counts()).count() as f64;
        let passes = kinds.len() as f64 + if job.shuffle.repeats().is_one() { 0.0 } else { 4.0 };
        counted * 2e-8 * n + passes * whole_deck + 20e-9 * n * lists as f64
    }
}

/// Cuts and reversals alone, or one reversal with a kind that does not count.
fn is_never_dealt(moves: &[Move]) -> bool {
    use Move::{Cut, Plain};
    match *moves {
        [Plain(kind), Plain(Kind::Reverse)] | [Plain(Kind::Reverse), Plain(kind)] => !kind.counts(),
        _ => moves.iter().all(|step| matches!(step, Cut(_) | Plain(Kind::Reverse))),
    }
}

fn deck(n: f64) -> f64 {
    n * (n * 5e-15).clamp(1e-9, 10e-9)
}

fn one_cycle(Cell { n, p }: &Cell) -> f64 {
    match (p.to_u64(), (n * p).to_i32()) {
        (Some(..=2), _) => 2e-6,
        (Some(p @ ..=256), Some(calls)) => {
            let only_shifts = (p - 1).is_power_of_two() && calls as u64 * p < 1 << 32;
            let by_calls = f64::from(calls) * if only_shifts { 0.14e-9 } else { 0.31e-9 };
            1e-6 + 0.25 * by_calls.min(deck(rough(n)))
        }
        _ => 1e-6 + deck(rough(n)),
    }
}
