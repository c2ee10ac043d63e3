//! Counts that depend on the turn alone, computed once for all circles and threads.

use num_bigint::BigInt;
use once_cell::race::OnceBox;

use super::{CountFormula, Reads, Turn};
use crate::Result;

const BLOCK: usize = 256;

/// These hold 8 MB. Later counts are computed each time, which keeps memory constant.
const BLOCKS: usize = 4096;

/// Not a `OnceLock`, as a rule outlives its jobs in Python, and may be in use at a `fork`.
type KeptCounts = OnceBox<[i64; BLOCK]>;

/// A formula that [reads the turn](Reads::Turn), and the first of its counts.
///
/// A block is kept once all of it has been asked for, so no count is computed ahead of need.
#[derive(Debug)]
pub struct SharedList<F> {
    formula: F,
    blocks: OnceBox<Vec<KeptCounts>>,
}

impl<F: CountFormula> SharedList<F> {
    pub fn new(formula: F) -> Self {
        Self { formula, blocks: OnceBox::new() }
    }
}

impl<F: CountFormula> CountFormula for SharedList<F> {
    fn reads(&self) -> Reads {
        Reads::Turn
    }

    fn count(&self, turn: Turn) -> Result<BigInt> {
        self.formula.count(turn)
    }

    fn word(&self, turn: Turn) -> Option<i64> {
        self.formula.word(turn)
    }

    fn passed_over_if_huge(&self, turn: Turn) -> Option<u64> {
        self.formula.passed_over_if_huge(turn)
    }

    fn list_words(&self, n: u64, first: u64, mut counts: &mut [i64]) {
        let mut gone = first - 1;
        while !counts.is_empty() && gone < (BLOCKS * BLOCK) as u64 {
            let (index, offset) = (gone as usize / BLOCK, gone as usize % BLOCK);
            let (part, rest) = counts.split_at_mut(counts.len().min(BLOCK - offset));
            match self.blocks.get().and_then(|blocks| blocks[index].get()) {
                Some(block) => part.copy_from_slice(&block[offset..][..part.len()]),
                None => self.formula.list_words(n, gone + 1, part),
            }
            if let Some(whole) = part.first_chunk::<BLOCK>() {
                let empty = || Box::new((0..BLOCKS).map(|_| KeptCounts::new()).collect());
                self.blocks.get_or_init(empty)[index].get_or_init(|| Box::new(*whole));
            }
            (gone, counts) = (gone + part.len() as u64, rest);
        }
        if !counts.is_empty() {
            self.formula.list_words(n, gone + 1, counts);
        }
    }
}
