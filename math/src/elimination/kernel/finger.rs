//! Finding a rank by walking the bitmap, either way, from the one found before.

use super::word::Picker;
use crate::simd::{Level, vectorized};

/// The word of the last rank that was found.
#[derive(Clone, Copy, Debug, Default)]
pub struct Finger {
    word: usize,
    /// How many people sit in the words before it.
    before: u64,
}

impl Finger {
    /// The seat of the person of this rank, and how many words were crossed to reach it.
    ///
    /// That person may then be removed, but nobody in an earlier word.
    pub fn find(&mut self, words: &[u64], level: Level, rank: u64) -> (u64, u64) {
        let picker = Picker::new(level);
        vectorized!(level, _ => self.walk_to(words, picker, rank))
    }

    #[inline(always)]
    fn walk_to(&mut self, words: &[u64], picker: Picker, rank: u64) -> (u64, u64) {
        let people = |word: usize| u64::from(words[word].count_ones());
        let from = if rank < self.before / 2 { Self::default() } else { *self };
        let Self { mut word, mut before } = from;
        while rank < before {
            word -= 1;
            before -= people(word);
        }
        while rank - before >= people(word) {
            before += people(word);
            word += 1;
        }
        *self = Self { word, before };
        let seat = word as u64 * 64 + picker.select(words[word], rank - before) + 1;
        (seat, word.abs_diff(from.word) as u64)
    }
}
