//! Crossing off, in bulk, the sets of one block that some step leaves.
//!
//! Every set crossed off is one that a real step leaves. Which steps are tried is guesswork, and
//! decides only how many sets remain for the exact search.

use super::block::Block;
use super::census::{binomial, is_free_turn};
use super::turns::Turn;
use crate::kernel::{Level, vectorized};

/// Steering stops as soon as the steps that it can reach leave each set about this often.
const STEERED_STEPS_FOR_A_SET: f64 = 64.0;

/// The most turns that are taken together from a free turn on.
const LONGEST_TAIL: u32 = 12;

/// The most steps tried below one steered path.
const LARGEST_SUBTREE: f64 = (1 << 15) as f64;

/// What a node costs, where crossing off one set costs 1.
const NODE_WORK: usize = 6;

/// A circle part of the way through the count.
#[derive(Clone, Copy)]
struct Circle {
    /// The seats left, from the next to be counted, and then all of them again.
    seats: [u8; 2 * Self::WINDOW],
    present: u64,
    residue: u64,
}

impl Circle {
    const WINDOW: usize = 48;

    #[inline(always)]
    fn after(&self, turn: &Turn<u64>, child: u32, offset: u32) -> Self {
        let mut seats = [0; 2 * Self::WINDOW];
        let rest = &self.seats[offset as usize + 1..][..Self::WINDOW];
        seats[..Self::WINDOW].copy_from_slice(rest);
        seats[turn.size as usize - 1..][..Self::WINDOW].copy_from_slice(rest);
        let present = self.present ^ 1 << self.seats[offset as usize];
        Self { seats, present, residue: self.residue + turn.modulus * u64::from(child) }
    }
}

/// The turns from a free turn to the next. They remove a fixed shape, at any place in the circle.
#[derive(Clone, Copy, Default)]
struct Segment {
    seats: [u8; LONGEST_TAIL as usize],
    len: usize,
    /// The places at which the shape spares the block's fixed seats.
    places: u64,
}

pub(super) struct Cover<'a> {
    block: &'a Block,
    turns: &'a [Turn<u64>],
    /// The fixed seats that must leave do so within this many turns.
    steered_turns: usize,
    /// The turns taken at random, and the first turn of the tail.
    path_turns: usize,
    tail_from: usize,
    /// The first turn of each segment of the tail, and the end.
    breaks: Vec<usize>,
    random: u64,
    /// The work of the last round, and the sets that it added to those crossed off.
    work: usize,
    gain: f64,
    crossed_off: f64,
    /// A bit for each pattern of the block's open seats.
    seen: Vec<u64>,
    level: Level,
}

impl<'a> Cover<'a> {
    pub fn new(
        block: &'a Block,
        turns: &'a [Turn<u64>],
        steps_for_a_set: f64,
        level: Level,
    ) -> Self {
        let (count, fixed_leavers) = (turns.len() as u32, block.fixed_leavers().count_ones());
        let share = |early: u32| binomial(early, fixed_leavers) / binomial(count, fixed_leavers);
        let enough = STEERED_STEPS_FOR_A_SET.min(steps_for_a_set / 2.0);
        let is_enough = |&early: &u32| steps_for_a_set * share(early) >= enough;
        let steered_turns = (fixed_leavers..count).find(is_enough).unwrap_or(count) as usize;
        let subtree = |from: usize| turns[from..].iter().map(|turn| f64::from(turn.fan)).product();
        let largest = LARGEST_SUBTREE.min(block.sets() / 64.0).max(1.0);
        let path_turns = (steered_turns..turns.len())
            .find(|&from| largest >= subtree(from))
            .unwrap_or(turns.len());
        let first_break = path_turns.max(count.saturating_sub(LONGEST_TAIL) as usize);
        let is_free = |&turn: &usize| is_free_turn(turns[turn].size, block.n);
        let breaks: Vec<_> =
            (first_break..turns.len()).filter(is_free).chain([turns.len()]).collect();
        let seen = vec![0; (1usize << block.open).div_ceil(64)];
        let tail_from = breaks[0];
        Self {
            block,
            turns,
            steered_turns,
            path_turns,
            tail_from,
            breaks,
            random: 1,
            work: 0,
            gain: 0.0,
            crossed_off: 0.0,
            seen,
            level,
        }
    }

    pub fn has_seen(&self, open_seats: u64) -> bool {
        self.seen[(open_seats / 64) as usize] >> (open_seats % 64) & 1 == 1
    }

    /// Whether another round is likely to cost less than `search_work` for each set it crosses off.
    pub fn is_paying(&self, search_work: f64) -> bool {
        self.gain.min(self.block.sets() - self.crossed_off) * search_work > self.work as f64
    }

    /// Runs a round, and more while they pay.
    pub fn run(&mut self, search_work: f64) {
        let round = 2 * self.block.sets() as usize + self.seen.len();
        loop {
            self.work = 0;
            while self.work < round {
                if let Some(circle) = self.steered_path() {
                    self.descend(&circle, self.path_turns);
                }
            }
            let ones = vectorized!(self.level, _ => {
                self.seen.iter().map(|word| word.count_ones()).sum::<u32>()
            });
            (self.gain, self.crossed_off) = (f64::from(ones) - self.crossed_off, ones.into());
            if !self.is_paying(search_work) {
                return;
            }
        }
    }

    /// Knuth's MMIX generator; only its high bits are used.
    fn below(&mut self, end: u32) -> u32 {
        self.random =
            self.random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (((self.random >> 32) * u64::from(end)) >> 32) as u32
    }

    /// A random path on which the fixed seats that must leave do so, if it meets no dead end.
    fn steered_path(&mut self) -> Option<Circle> {
        let (block, turns) = (self.block, self.turns);
        let (mut seats, mut seat) = ([0; 2 * Circle::WINDOW], block.start());
        for place in &mut seats {
            *place = seat as u8;
            seat = if seat + 1 == block.n { 0 } else { seat + 1 };
        }
        let mut circle = Circle { seats, present: (1 << block.n) - 1, residue: 0 };
        for (depth, turn) in turns[..self.path_turns].iter().enumerate() {
            self.work += 3 * NODE_WORK;
            let owed = circle.present & block.fixed_leavers();
            let slack = self.steered_turns.saturating_sub(depth) as u32;
            let pays = self.below(slack) < owed.count_ones();
            let favoured = if pays { owed } else { block.open_mask() };
            let allowed =
                if owed.count_ones() < slack { owed | block.open_mask() } else { favoured };
            let (child, offset) = self
                .random_child(&circle, turn, favoured)
                .or_else(|| self.random_child(&circle, turn, allowed))?;
            circle = circle.after(turn, child, offset);
        }
        Some(circle)
    }

    fn random_child(
        &mut self,
        circle: &Circle,
        turn: &Turn<u64>,
        seats: u64,
    ) -> Option<(u32, u32)> {
        let (mut offset, mut children) = (turn.offset.at(circle.residue), 0u64);
        for child in 0..turn.fan {
            children |= (seats >> circle.seats[offset as usize] & 1) << child;
            offset = turn.next_offset(offset);
        }
        for _ in 0..self.below(children.count_ones()) {
            children &= children - 1;
        }
        let child = (children != 0).then(|| children.trailing_zeros())?;
        Some((child, turn.offset.at(circle.residue + turn.modulus * u64::from(child))))
    }

    fn descend(&mut self, circle: &Circle, depth: usize) {
        self.work += NODE_WORK;
        if depth == self.tail_from {
            return self.finish(circle);
        }
        let turn = &self.turns[depth];
        let (mut offset, mut children) = (turn.offset.at(circle.residue), [(0u8, 0u8); 64]);
        let mut count = 0;
        for child in 0..turn.fan {
            children[count % 64] = (child as u8, offset as u8);
            count += usize::from(u32::from(circle.seats[offset as usize]) < self.block.open);
            offset = turn.next_offset(offset);
        }
        for &(child, offset) in &children[..count] {
            self.descend(&circle.after(turn, child.into(), offset.into()), depth + 1);
        }
    }

    /// Takes every place for each free turn of the tail, and one residue for each other turn.
    fn finish(&mut self, circle: &Circle) {
        let (mut segments, mut residue) = ([Segment::default(); 5], circle.residue);
        let count = self.breaks.len() - 1;
        for (at, segment) in segments[..count].iter_mut().enumerate() {
            let turns = &self.turns[self.breaks[at]..self.breaks[at + 1]];
            let size = turns[0].size;
            let open = (1u64 << (size - self.block.fixed.count_ones())) - 1;
            let (mut positions, mut position) = ([0; LONGEST_TAIL as usize], 0);
            (segment.len, segment.places) = (turns.len(), open);
            for (index, turn) in turns.iter().enumerate().skip(1) {
                if turn.fan > 1 {
                    residue += turn.modulus * u64::from(self.below(turn.fan));
                }
                position += turn.offset.at(residue);
                position = position.min(position.wrapping_sub(turn.size));
                positions[index] = position;
                let reopen = |seat: u32, &earlier: &u32| seat + u32::from(seat >= earlier);
                let seat = positions[..index].iter().rev().fold(position, reopen);
                segment.seats[index] = seat as u8;
                segment.places &= open >> seat | open << (size - seat);
            }
            self.work += 2 * turns.len();
            if segment.places == 0 {
                return;
            }
        }
        let size = self.block.n - self.tail_from as u32;
        self.cross_off(circle.present & self.block.open_mask(), size, &segments[..count]);
    }

    /// `present` holds the open seats of a circle of `size`; its fixed seats come after them.
    fn cross_off(&mut self, present: u64, size: u32, segments: &[Segment]) {
        let Some((segment, later)) = segments.split_first() else {
            self.seen[(present / 64) as usize] |= 1 << (present % 64);
            return;
        };
        let (mut bits, mut rest, mut place) = ([0u32; 128], present as u32, 0);
        while rest != 0 {
            let bit = rest & rest.wrapping_neg();
            (bits[place % 128], bits[(place + size as usize) % 128]) = (bit, bit);
            (rest, place) = (rest ^ bit, place + 1);
        }
        let mut places = segment.places;
        self.work += NODE_WORK + places.count_ones() as usize;
        while places != 0 {
            let place = places.trailing_zeros() as usize;
            places &= places - 1;
            let seats = segment.seats[..segment.len].iter();
            let left = seats
                .fold(present as u32, |left, &at| left ^ bits[(place + usize::from(at)) % 128]);
            if later.is_empty() {
                self.seen[(left / 64) as usize] |= 1 << (left % 64);
            } else {
                self.cross_off(left.into(), size - segment.len as u32, later);
            }
        }
    }
}
