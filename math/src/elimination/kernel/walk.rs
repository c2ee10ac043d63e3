//! Walking round the bitmap, a word at a time.

use super::word::Picker;
use crate::simd::{Level, vectorized};

/// A place in the circle: where the next count begins.
#[derive(Clone, Copy, Debug)]
pub struct CountPlace {
    word: usize,
    /// How many people, from the start of that word, come before the place.
    behind: u64,
}

impl CountPlace {
    /// The place of the person of this rank.
    pub fn at_rank(rank: u64) -> Self {
        Self { word: 0, behind: rank }
    }

    /// The number of people before the place.
    pub fn rank(self, words: &[u64], level: Level) -> u64 {
        let mut rank = self.behind;
        vectorized!(level, _ => for word in &words[..self.word] {
            rank += u64::from(word.count_ones());
        });
        rank
    }

    /// Whether [`Self::take_every`] is the quicker way to count with this step.
    pub fn takes_whole_words(step: u64, level: Level) -> bool {
        step <= if Picker::new(level).picks_at_once() { 64 } else { 3 }
    }

    /// For each number, passes over that many people, removes the next, and puts the seat there.
    pub fn take(&mut self, words: &mut [u64], level: Level, passes: &mut [u64]) {
        let picker = Picker::new(level);
        *self = vectorized!(level, _ => self.one_by_one(words, picker, passes));
    }

    /// Fills `seats` by removing every `step`-th person, for a step of at most 64.
    pub fn take_every(&mut self, words: &mut [u64], level: Level, step: u64, seats: &mut [u64]) {
        let picker = Picker::new(level);
        if !seats.is_empty() {
            *self = vectorized!(level, _ => self.word_by_word(words, picker, step, seats));
        }
    }

    #[inline(always)]
    fn one_by_one(self, words: &mut [u64], picker: Picker, passes: &mut [u64]) -> Self {
        // Ranks refer to the word as it was on arrival, so no removal waits for the one before.
        let Self { word: mut at, behind: mut rank } = self;
        let (mut on_arrival, mut remaining) = (words[at], words[at]);
        let mut people = u64::from(on_arrival.count_ones());
        for slot in passes {
            rank += *slot;
            while rank >= people {
                rank -= people;
                at = if at + 1 == words.len() { 0 } else { at + 1 };
                (on_arrival, remaining) = (words[at], words[at]);
                people = on_arrival.count_ones().into();
            }
            let bit = picker.select(on_arrival, rank);
            remaining ^= 1 << bit;
            words[at] = remaining;
            *slot = at as u64 * 64 + bit + 1;
            rank += 1;
        }
        Self { word: at, behind: rank - u64::from((on_arrival ^ remaining).count_ones()) }
    }

    #[inline(always)]
    fn word_by_word(self, words: &mut [u64], picker: Picker, step: u64, seats: &mut [u64]) -> Self {
        let multiples = (0..64).step_by(step as usize).fold(0u64, |bits, at| bits | 1 << at);
        let (mut at, mut rank, mut filled) = (self.word, self.behind + step - 1, 0);
        loop {
            let word = words[at];
            let ranks = if rank < 64 { multiples << rank } else { 0 };
            let mut leaving = picker.pick(word, ranks);
            let (count, room) = (leaving.count_ones() as usize, &mut seats[filled..]);
            let first_seat = at as u64 * 64 + 1;
            if count >= room.len() {
                for seat in room.iter_mut() {
                    *seat = first_seat + u64::from(leaving.trailing_zeros());
                    words[at] ^= 1 << leaving.trailing_zeros();
                    leaving &= leaving - 1;
                }
                return Self { word: at, behind: rank + (room.len() as u64 - 1) * (step - 1) };
            }
            words[at] = word ^ leaving;
            list_bits(leaving, first_seat, room);
            filled += count;
            rank = rank + count as u64 * step - u64::from(word.count_ones());
            at = if at + 1 == words.len() { 0 } else { at + 1 };
        }
    }
}

/// Lists the set bits, as seats, at the start of `room`. The rest of `room` may be overwritten.
#[inline(always)]
fn list_bits(mut bits: u64, first_seat: u64, room: &mut [u64]) {
    // Writing in fours makes the end of the loop far easier to predict.
    let (fours, rest) = room.as_chunks_mut::<4>();
    for four in fours {
        for seat in four {
            *seat = first_seat + u64::from(bits.trailing_zeros());
            bits &= bits.wrapping_sub(1);
        }
        if bits == 0 {
            return;
        }
    }
    for seat in rest {
        *seat = first_seat + u64::from(bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::circle::{Rule, Simulation};

    /// Which steps go word by word depends on the processor, so all are tried here.
    #[test]
    fn every_step_up_to_a_word_is_taken_word_by_word() {
        for (step, picker) in
            (1..=64).flat_map(|s| Picker::available().into_iter().map(move |p| (s, p)))
        {
            let literal: Vec<u64> =
                Simulation::new(320, &Rule::step(step).unwrap()).unwrap().collect();
            for len in [1, 7, 64, 320] {
                let (mut words, mut walk, mut seats) =
                    ([u64::MAX; 5], CountPlace::at_rank(0), [0; 320]);
                for batch in seats.chunks_mut(len) {
                    walk = walk.word_by_word(&mut words, picker, step, batch);
                }
                assert_eq!((&seats[..], words), (&literal[..], [0; 5]), "{step} {len} {picker:?}");
            }
        }
    }
}
