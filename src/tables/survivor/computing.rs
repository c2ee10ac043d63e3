//! The band that is being computed, whose pieces take turns on the workers.

use std::collections::VecDeque;

use super::band::Band;
use super::known::Facts;
use super::piece::Piece;

/// The work in one task, and the least for which a task of its own is worth planning.
pub(super) const SLICE_SECONDS: f64 = 0.02;
const LEAST_TASK_SECONDS: f64 = 50e-6;

pub(super) struct Computing {
    pub band: Band,
    slots: Vec<Slot>,
    /// Those that have no task, with the ones not yet begun in front.
    idle: VecDeque<usize>,
    not_begun: usize,
    unfinished: usize,
    task_seconds: f64,
}

/// A piece, and what is known of it while a worker has it.
struct Slot {
    piece: Option<Piece>,
    starts: Facts,
    seconds: f64,
}

impl Computing {
    pub fn new(band: Band, pieces: Vec<Piece>, threads: usize) -> Self {
        let count = pieces.len();
        let share = pieces.iter().map(|piece| piece.seconds).sum::<f64>() / (2 * threads) as f64;
        Self {
            band,
            slots: pieces.into_iter().map(Slot::new).collect(),
            idle: (0..count).collect(),
            not_begun: count,
            unfinished: count,
            task_seconds: share.clamp(LEAST_TASK_SECONDS, SLICE_SECONDS),
        }
    }

    pub fn has_all_begun(&self) -> bool {
        self.not_begun == 0
    }

    pub fn is_done(&self) -> bool {
        self.unfinished == 0
    }

    pub fn seconds_left(&self) -> f64 {
        self.slots.iter().map(|slot| slot.seconds).sum()
    }

    pub fn starts(&self) -> Vec<Facts> {
        self.slots.iter().map(|slot| slot.starts.clone()).collect()
    }

    /// The pieces for one task, each with its index.
    pub fn lend(&mut self) -> Option<Vec<(usize, Piece)>> {
        let (mut pieces, mut seconds) = (Vec::new(), 0.0);
        while seconds < self.task_seconds
            && let Some(index) = self.idle.pop_front()
        {
            self.not_begun = self.not_begun.saturating_sub(1);
            seconds += self.slots[index].seconds;
            pieces.extend(self.slots[index].piece.take().map(|piece| (index, piece)));
        }
        (!pieces.is_empty()).then_some(pieces)
    }

    /// Gives the time that the piece has gained.
    pub fn take_back(&mut self, index: usize, piece: Piece) -> f64 {
        if piece.is_done {
            self.unfinished -= 1;
        } else {
            self.idle.push_back(index);
        }
        let gained = (self.slots[index].seconds - piece.seconds).max(0.0);
        self.slots[index] = Slot::new(piece);
        gained
    }

    pub fn finish(self) -> (Band, Vec<Piece>) {
        (self.band, self.slots.into_iter().filter_map(|slot| slot.piece).collect())
    }
}

impl Slot {
    fn new(piece: Piece) -> Self {
        Self { starts: piece.starts(), seconds: piece.seconds, piece: Some(piece) }
    }
}
