//! The textbook O(n log n) simulation. It shares no step with the faster methods, and checks them.

use super::seating::{Seating, vacate};
use crate::Result;
use crate::circle::{Count, Rule, Variant};
use crate::interrupt;

/// `sums[i]` is the number of people left in the `i & -i` seats that end with seat `i`.
#[derive(Clone, Debug)]
pub(super) struct Fenwick {
    sums: Vec<u64>,
}

impl Fenwick {
    pub fn bytes_a_seat(rule: &Rule) -> f64 {
        // With lives, a round of up to 2n seats is listed, in a vector that grows by doubling.
        if rule.lives() > 1 { 40.0 } else { 8.0 }
    }

    pub fn over(words: &[u64]) -> Result<Self> {
        let mut sums = vec![0; 64 * words.len() + 1];
        for seat in 1..sums.len() {
            if seat.is_multiple_of(1 << 20) {
                interrupt::check()?;
            }
            sums[seat] += words[(seat - 1) / 64] >> ((seat - 1) % 64) & 1;
            let parent = seat + lowest_bit(seat);
            if parent < sums.len() {
                sums[parent] += sums[seat];
            }
        }
        Ok(Self { sums })
    }

    /// Counts out the next turn, and returns the seat that leaves.
    pub fn take(&mut self, rule: &Rule, seating: &mut Seating) -> Result<u64> {
        let left = seating.left();
        let mut pointer = Pointer { rank: *seating.rank, is_back: *seating.is_back };
        match rule.count() {
            _ if seating.is_chosen() || left == 1 => pointer.rank = pointer.rank.min(left - 1),
            Count::Variant(variant) => pointer = self.take_lives(variant, seating, pointer)?,
            _ => pointer.advance(rule.try_passed_over(seating.turn())?, left, false),
        }
        let seat = self.search::<true>(pointer.rank);
        if rule.is_in_line() && left > 1 {
            pointer.advance(1, left, true);
            pointer.rank -= u64::from(!pointer.is_back);
        }
        (*seating.rank, *seating.is_back) = (pointer.rank, pointer.is_back);
        vacate(seating.words, seat);
        seating.note_departure(seat);
        Ok(seat)
    }

    /// Counts from `pointer` up to someone with no life to spare.
    fn take_lives(
        &mut self,
        variant: &Variant,
        seating: &mut Seating,
        mut pointer: Pointer,
    ) -> Result<Pointer> {
        let (left, in_line) = (seating.left(), variant.in_line);
        let passed = variant.passed_over(left) as u64;
        pointer.advance(passed, left, in_line);
        if variant.lives == 1 {
            return Ok(pointer);
        }
        let (first, mut round) = (pointer, Vec::new());
        loop {
            interrupt::check()?;
            let seat = self.search::<false>(pointer.rank);
            if seating.lives.spare(seat) == 0 {
                return Ok(pointer);
            }
            seating.lives.lose(seat, 1);
            round.push(seat);
            pointer.advance(passed + 1, left, in_line);
            // At an end of a line, both directions lead the same way.
            let is_at_end = pointer.rank == 0 || pointer.rank == left - 1;
            if pointer.rank == first.rank && (is_at_end || pointer.is_back == first.is_back) {
                round.sort_unstable();
                let each_person = round.chunk_by(PartialEq::eq);
                let repeats =
                    each_person.map(|hits| seating.lives.spare(hits[0]) / hits.len() as u64);
                let repeats = repeats.min().unwrap_or(0);
                round.drain(..).for_each(|seat| seating.lives.lose(seat, repeats));
            }
        }
    }

    /// The seat of the person of this rank.
    fn search<const REMOVES: bool>(&mut self, mut rank: u64) -> u64 {
        let mut before = 0;
        for bit in (0..=self.sums.len().ilog2()).rev() {
            let end = before + (1 << bit);
            match self.sums.get_mut(end) {
                Some(sum) if *sum <= rank => (before, rank) = (end, rank - *sum),
                // The blocks that are not passed are exactly those that hold the seat.
                Some(sum) if REMOVES => *sum -= 1,
                _ => {}
            }
        }
        before as u64 + 1
    }
}

/// The person who is being counted, and the way that the count last moved.
#[derive(Clone, Copy)]
struct Pointer {
    rank: u64,
    is_back: bool,
}

impl Pointer {
    /// Moves on by `people`, at most a lap, among two or more.
    fn advance(&mut self, mut people: u64, left: u64, in_line: bool) {
        if !in_line {
            self.rank = (self.rank + people) % left;
            return;
        }
        loop {
            let room = if self.is_back { self.rank } else { left - 1 - self.rank };
            let moved = people.min(room);
            self.rank = if self.is_back { self.rank - moved } else { self.rank + moved };
            people -= moved;
            if people == 0 {
                return;
            }
            self.is_back = !self.is_back;
        }
    }
}

fn lowest_bit(number: usize) -> usize {
    number & number.wrapping_neg()
}
