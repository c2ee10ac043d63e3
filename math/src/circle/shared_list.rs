//! Counts that depend on the turn alone, computed once for all circles and threads.

use std::sync::OnceLock;

use num_bigint::BigInt;

use super::{CountFormula, Reads, Turn};
use crate::Result;

const BLOCK: usize = 256;

/// These hold 8 MB. Later counts are computed each time, which keeps memory constant.
const BLOCKS: usize = 4096;

type Block = OnceLock<Box<[i64]>>;

/// A formula that [reads the turn](Reads::Turn), and the first of its counts.
///
/// A block is kept once all of it has been asked for, so no count is computed ahead of need.
#[derive(Debug)]
pub struct SharedList<F> {
    formula: F,
    blocks: OnceLock<Box<[Block]>>,
}

impl<F: CountFormula> SharedList<F> {
    pub fn new(formula: F) -> Self {
        Self { formula, blocks: OnceLock::new() }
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
            if part.len() == BLOCK {
                let blocks = self.blocks.get_or_init(|| vec![Block::new(); BLOCKS].into());
                blocks[index].get_or_init(|| (&*part).into());
            }
            (gone, counts) = (gone + part.len() as u64, rest);
        }
        if !counts.is_empty() {
            self.formula.list_words(n, gone + 1, counts);
        }
    }
}
