//! The count with several lives, or in a line, by arithmetic on ranks.

use num_integer::Integer;

use super::finder::Finder;
use super::seating::Seating;
use crate::Result;
use crate::circle::Variant;
use crate::interrupt;

/// Counts out a turn for each of `seats`, and puts there the seat that leaves.
pub(super) fn take(
    variant: &Variant,
    mut seating: Seating,
    finder: &mut Finder,
    seats: &mut [u64],
) -> Result<()> {
    // With one life, the ranks do not depend on the seats, so they are looked up together.
    let together = if variant.lives == 1 { seats.len().max(1) } else { 1 };
    for batch in seats.chunks_mut(together) {
        for slot in &mut *batch {
            *slot = next_rank(variant, &mut seating, finder)?;
        }
        finder.take(seating.words, batch);
    }
    Ok(())
}

/// Counts one turn, and gives the rank of the person who is then to be removed.
fn next_rank(variant: &Variant, seating: &mut Seating, finder: &mut Finder) -> Result<u64> {
    let left = seating.left();
    let lap = Lap { left, len: variant.lap(left) as u64, in_line: variant.in_line };
    let mut at = if *seating.is_back { lap.len - *seating.rank } else { *seating.rank };
    at = lap.after(at, 0);
    if left > 1 && !seating.is_chosen() {
        let passed = variant.passed_over(left) as u64;
        at = lap.after(at, passed);
        if variant.lives > 1 {
            at = lap.take_lives(at, passed + 1, seating, finder)?;
        }
    }
    let rank = lap.rank(at);
    *seating.is_back = lap.in_line && at + 1 >= left && rank > 0;
    *seating.rank = rank - u64::from(*seating.is_back);
    *seating.gone += 1;
    Ok(rank)
}

/// The positions `0..len` that the count runs round while nobody leaves.
///
/// In a circle they are the ranks. In a line they go up the ranks, and then down between the ends.
#[derive(Clone, Copy)]
struct Lap {
    left: u64,
    len: u64,
    in_line: bool,
}

impl Lap {
    /// The sum must be less than two laps.
    fn after(self, at: u64, people: u64) -> u64 {
        (at + people).min((at + people).wrapping_sub(self.len))
    }

    fn rank(self, at: u64) -> u64 {
        if at < self.left { at } else { self.len - at }
    }

    /// Takes a life at `first`, `first + stride`, ... up to a position with none to spare.
    fn take_lives(
        self,
        first: u64,
        stride: u64,
        seating: &mut Seating,
        finder: &mut Finder,
    ) -> Result<u64> {
        let mut at = first;
        loop {
            interrupt::check()?;
            let seat = finder.find(seating.words, self.rank(at));
            if seating.lives.spare(seat) == 0 {
                return Ok(at);
            }
            seating.lives.lose(seat, 1);
            at = self.after(at, stride);
            if at == first {
                self.take_whole_rounds(first, stride, seating, finder)?;
            }
        }
    }

    /// The count is back at `first`, so it would repeat itself: takes all the rounds that everyone
    /// can afford, and someone leaves in the next.
    fn take_whole_rounds(
        self,
        first: u64,
        stride: u64,
        seating: &mut Seating,
        finder: &mut Finder,
    ) -> Result<()> {
        let spacing = stride.gcd(&self.len);
        let ranks = (first % spacing..self.len).step_by(spacing as usize).map(|at| self.rank(at));
        // The positions x and -x are one person, so a round has both or never both.
        let is_mirrored = self.in_line && (2 * first).is_multiple_of(spacing);
        let mut rounds = u64::MAX;
        for rank in ranks.clone() {
            interrupt::check()?;
            let is_hit_twice = is_mirrored && 0 < rank && rank + 1 < self.left;
            let spare = seating.lives.spare(finder.find(seating.words, rank));
            rounds = rounds.min(spare >> u32::from(is_hit_twice));
            if rounds == 0 {
                return Ok(());
            }
        }
        for rank in ranks {
            interrupt::check()?;
            seating.lives.lose(finder.find(seating.words, rank), rounds);
        }
        Ok(())
    }
}
