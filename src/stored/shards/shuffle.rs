//! The weights of the cells of a table of shuffles.

use num_traits::{One, ToPrimitive};

use crate::Result;
use crate::engine::range::Numbers;
use crate::limits::rough;
use crate::math::circle::Start;
use crate::math::shuffle::{Kind, Move, Shuffle};
use crate::tables::Counting;
use crate::tables::grid::Cell;

/// What the columns and the filter of a job ask of each deck.
pub(crate) struct Asked {
    pub card_lists: usize,
    pub needs_lengths: bool,
    pub counts_cycles: bool,
    /// The filter keeps only the decks that are one cycle.
    pub wants_one_cycle: bool,
}

/// The weight of each cell of a job.
pub(crate) fn weight(
    shuffle: &Shuffle,
    sizes: &Numbers,
    counting: &Counting,
    asked: Asked,
) -> Result<impl Fn(&Cell) -> f64 + use<>> {
    let (shuffle, lone, lists) = (shuffle.clone(), shuffle.lone_kind(), asked.card_lists);
    // As the rule was typed, however well formulas are simplified.
    let is_steady = counting.family.rule(&1u8.into())?.as_stated().support().steady_count;
    let is_plain =
        counting.support()?.constant_step && counting.fixed_start() == Some(&Start::default());
    let has_huge_decks = sizes.last().is_some_and(|n| n.bits() > 63);
    Ok(move |cell: &Cell| {
        let (n, bits) = (rough(&cell.n).min(1e100), cell.n.bits() as f64);
        let whole_deck = 2e-6 + 2.0 * deck(n);
        1e-7 + if lists == 0 && is_steady && !asked.needs_lengths {
            0.0
        } else if lists == 0
            && (lone.is_some_and(|kind| !kind.counts()) || is_never_dealt(shuffle.moves()))
        {
            let is_unfactored = has_huge_decks && asked.counts_cycles;
            let more = if is_unfactored { 1e-6 * bits.min(1e4) } else { 0.0 };
            2e-6 + 2e-8 * libm::exp2(bits.min(100.0) / 4.0) + more
        } else if asked.wants_one_cycle && is_plain && lone == Some(Kind::Elimination) {
            one_cycle(cell) / 2.0
        } else if lists == 0 && is_steady && lone.is_some() {
            whole_deck
        } else {
            let kinds = shuffle.moves();
            let counted = kinds.iter().filter(|kind| kind.counts()).count() as f64;
            let passes = kinds.len() as f64 + if shuffle.repeats().is_one() { 0.0 } else { 4.0 };
            counted * 2e-8 * n + passes * whole_deck + 20e-9 * n * lists as f64
        }
    })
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
