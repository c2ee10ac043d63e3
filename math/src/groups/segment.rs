//! The turns of a count, cut before each free turn.
//!
//! A free turn can remove anyone, whatever the other turns do. So the turns from one free turn to
//! the next remove a fixed shape, at any place in the circle.

use num_integer::Integer;

use crate::arithmetic::is_prime_word;
use crate::groups::kernel::AffineMap;

/// Whether no other turn of a circle of `n` shares a factor with the turn of `size`.
pub(super) fn is_free_turn(size: u32, n: u32) -> bool {
    2 * size > n && is_prime_word(size.into())
}

/// The seats of `mask`, moved `places` along a circle of `size`, which is under 64.
#[inline(always)]
pub(super) fn rotated(mask: u64, places: u32, size: u32) -> u64 {
    (mask << places | mask >> (size - places)) & ((1 << size) - 1)
}

/// Some turns in a circle of under 64.
#[derive(Clone, Debug)]
pub(super) struct Segment {
    /// The people before its first turn.
    pub size: u32,
    pub turns: u32,
    /// It begins with a free turn. Only the first segment may not.
    pub is_free: bool,
    /// How many shapes it has once the step is fixed modulo [`Segments::classes`].
    pub choices: u64,
    /// The offsets of the turns that are not free, from `step - 1`.
    offsets: Vec<AffineMap>,
}

impl Segment {
    fn period(&self) -> u64 {
        self.offsets.iter().fold(1, |period, offset| period.lcm(&offset.modulus().into()))
    }

    /// The seats that the step `1 + residue` removes, with the next to be counted as bit 0. A free
    /// turn removes that one.
    #[inline(always)]
    pub fn shape(&self, residue: u64) -> u64 {
        let (mut positions, mut position) = ([0u8; 64], 0);
        let bound_turns = positions.iter_mut().skip(self.is_free.into());
        for (noted, offset) in bound_turns.zip(&self.offsets) {
            position += offset.at(residue);
            position = position.min(position.wrapping_sub(offset.modulus()));
            *noted = position as u8;
            // The count goes on from the gap, which is the cut if the last in the line has left.
            position *= u32::from(position + 1 < offset.modulus());
        }
        let reseat =
            |shape: u64, &position: &u8| shape + (shape >> position << position) + (1 << position);
        positions[..self.turns as usize].iter().rev().fold(0, reseat)
    }

    /// `shape`, moved `place` seats along the circle.
    #[inline(always)]
    pub fn moved(&self, shape: u64, place: u32) -> u64 {
        rotated(shape, place, self.size)
    }

    /// The places at which `shape` covers only seats of `allowed`.
    #[inline(always)]
    pub fn places(&self, mut shape: u64, allowed: u64) -> u64 {
        let mut places = allowed;
        for _ in 1..self.turns {
            shape &= shape - 1;
            let seat = shape.trailing_zeros();
            places &= allowed >> seat | allowed << (self.size - seat);
        }
        places
    }
}

/// The turns that take a circle down to a set.
pub(super) struct Segments {
    pub list: Vec<Segment>,
    /// The modulus that the segments share. Within one class of it, they choose independently.
    pub classes: u64,
}

impl Segments {
    pub fn new(n: u32, kept: u32) -> Self {
        let mut list: Vec<Segment> = Vec::new();
        for size in (kept + 1..=n).rev() {
            let is_free = is_free_turn(size, n);
            if is_free || size == n {
                list.push(Segment { size, turns: 0, is_free, choices: 1, offsets: Vec::new() });
            }
            let last = list.len() - 1;
            list[last].turns += 1;
            list[last].offsets.extend((!is_free).then(|| AffineMap::new(0, 1, size)));
        }
        let (mut classes, mut earlier) = (1u64, 1u64);
        for period in list.iter().map(Segment::period) {
            (classes, earlier) = (classes.lcm(&period.gcd(&earlier)), earlier.lcm(&period));
        }
        for segment in &mut list {
            segment.choices = segment.period().lcm(&classes) / classes;
        }
        Self { list, classes }
    }
}
