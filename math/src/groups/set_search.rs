//! The search for any step, of whatever size, that leaves one set of a circle of under 64.
//!
//! It goes forward through the first turns, and may take the others from the last one back. Going
//! back meets the turns that the first ones decide while there is still choice left for the others,
//! and may end anywhere, since it ends at a free turn.

use super::segment::is_free_turn;
use super::turns::{Span, TreeLevel};
use super::walk::{Masks, TurnWalk, count_back};
use crate::Result;
use crate::arithmetic::lcm_up_to;
use crate::interrupt;
use crate::simd::{Level, vectorized};

/// The nodes of a first attempt.
const FIRST_BUDGET: usize = 1 << 11;

/// Some milliseconds.
const NODES_BETWEEN_CHECKS: usize = 1 << 18;

/// A circle that is being filled again, cut before a seat that stays. Place `i` is before seat `i`.
#[derive(Clone, Copy)]
struct Refill {
    /// A bit for each seat that stays, and one for the cut at the end.
    kept: u64,
    /// A bit for each place in a gap that has room.
    places: u64,
    /// The seat filled last.
    position: u32,
}

pub(super) struct SetSearch {
    n: u32,
    kept: u32,
    forward: Vec<TreeLevel<u64>>,
    /// The turn in each circle from `kept` up; `None` if whoever left before it can be anywhere.
    backward: Vec<Option<TreeLevel<u64>>>,
    /// How many are yet to be seated in each gap.
    room: [u8; 64],
    nodes: usize,
    /// The last node of this attempt, and the last before it asks whether to go on.
    last_node: usize,
    next_check: usize,
    level: Level,
}

impl SetSearch {
    /// Takes every turn forward.
    pub fn forward(n: u32, kept: u32, level: Level) -> Self {
        Self::meeting_at(n, kept, kept, level)
    }

    /// Goes forward to the first free turn, and back to it from the end.
    pub fn from_both_ends(n: u32, kept: u32, level: Level) -> Self {
        let first_free = (kept + 1..=n).rfind(|&size| is_free_turn(size, n));
        Self::meeting_at(n, kept, first_free.unwrap_or(kept), level)
    }

    fn meeting_at(n: u32, kept: u32, meeting: u32, level: Level) -> Self {
        let every_step = Span { first: 1u8.into(), stride: 1u8.into(), len: lcm_up_to(n.into()) };
        let is_bound = |size: &u32| *size > kept && !is_free_turn(*size, n);
        let sizes = (meeting + 1..=n).rev().chain((kept..meeting).filter(is_bound));
        let mut forward = every_step.turns(sizes);
        let mut bound = forward.split_off((n - meeting) as usize).into_iter();
        let backward = (kept..meeting).map(|size| is_bound(&size).then(|| bound.next())?).collect();
        Self {
            n,
            kept,
            forward,
            backward,
            room: [0; 64],
            nodes: 0,
            last_node: 0,
            next_check: 0,
            level,
        }
    }

    /// The nodes visited so far, for all sets.
    pub fn nodes(&self) -> usize {
        self.nodes
    }

    /// Whether some step leaves `set`, which has seat 1 as bit 0.
    ///
    /// A few early choices can lead into a huge subtree with no step, so the search starts again, in
    /// another order and with a larger budget of nodes, until it finds a step or exhausts the tree.
    pub fn has_step(&mut self, set: u64) -> Result<bool> {
        let (leavers, mut budget) = (set ^ ((1 << self.n) - 1), FIRST_BUDGET);
        loop {
            interrupt::check()?;
            self.last_node = self.nodes + budget;
            self.next_check = self.nodes + budget.min(NODES_BETWEEN_CHECKS);
            if let Some(has_step) = self.descend(0, leavers, 0) {
                return Ok(has_step);
            }
            budget += budget / 2;
        }
    }

    #[cold]
    fn may_go_on(&mut self) -> bool {
        self.next_check = self.last_node.min(self.nodes + NODES_BETWEEN_CHECKS);
        self.nodes <= self.last_node && interrupt::check().is_ok()
    }

    /// Counts a node, and lists the bits of its `children`, beginning anywhere below `width`. `None`
    /// if the attempt is over.
    #[inline(always)]
    fn visit(&mut self, children: u64, width: u32) -> Option<impl Iterator<Item = u32> + use<>> {
        self.nodes += 1;
        let scrambled = (self.nodes as u32).wrapping_mul(0x9e37_79b9);
        let first = ((u64::from(scrambled) * u64::from(width)) >> 32) as u32;
        let mut children = children.rotate_right(first);
        (self.nodes <= self.next_check || self.may_go_on()).then_some(std::iter::from_fn(
            move || {
                let child = (children != 0).then(|| (children.trailing_zeros() + first) % 64)?;
                children &= children - 1;
                Some(child)
            },
        ))
    }

    /// Whether some residue that extends `residue` sends out the `leavers`; `None` if cut short.
    fn descend(&mut self, depth: usize, leavers: u64, residue: u64) -> Option<bool> {
        let Some(turn) = self.forward.get(depth).cloned() else {
            return if leavers == 0 { Some(true) } else { self.begin_refill(leavers, residue) };
        };
        let walk = Masks(leavers);
        let children = children(&turn, residue, |offset| walk.allows(&leavers, turn.size, offset));
        for child in self.visit(children, turn.fan)? {
            let residue = residue + turn.modulus * u64::from(child);
            let leavers = walk.after(&leavers, turn.size, turn.offset.at(residue));
            if self.descend(depth + 1, leavers, residue)? {
                return Some(true);
            }
        }
        Some(false)
    }

    fn begin_refill(&mut self, leavers: u64, residue: u64) -> Option<bool> {
        let size = self.kept + self.backward.len() as u32;
        // The leavers before the first seat that stays belong to the last gap.
        let mut stayers = (!leavers & ((1 << size) - 1)) >> leavers.trailing_ones() | 1 << size;
        let mut places = 0;
        for gap in 1..=self.kept as usize {
            let room = (stayers >> 1).trailing_zeros();
            (self.room[gap], stayers) = (room as u8, stayers >> 1 >> room);
            places |= u64::from(room > 0) << gap;
        }
        self.refill(0, Refill { kept: (2 << self.kept) - 1, places, position: 0 }, residue)
    }

    /// Seats the one who left just before the turn at `depth`, and then the others.
    fn refill(&mut self, depth: usize, circle: Refill, residue: u64) -> Option<bool> {
        vectorized!(self.level, _ => {
            let Some(turn) = self.backward.get(depth) else { return Some(true) };
            let Some(turn) = turn.clone() else {
                for place in self.visit(circle.places, self.kept + depth as u32 + 1)? {
                    if self.seat(depth, circle, place, residue)? {
                        return Some(true);
                    }
                }
                return Some(false);
            };
            let place = |offset| count_back(circle.position, turn.size, offset);
            let children = children(&turn, residue, |offset| circle.places >> place(offset) & 1 == 1);
            for child in self.visit(children, turn.fan)? {
                let residue = residue + turn.modulus * u64::from(child);
                if self.seat(depth, circle, place(turn.offset.at(residue)), residue)? {
                    return Some(true);
                }
            }
            Some(false)
        })
    }

    #[inline(always)]
    fn seat(&mut self, depth: usize, circle: Refill, place: u32, residue: u64) -> Option<bool> {
        let before = circle.kept & ((1 << place) - 1);
        let after = (circle.kept ^ before) << 1;
        let gap = before.count_ones() as usize % 64;
        let whole_gap = (2 << after.trailing_zeros()) - (2 << before.ilog2());
        let places = (circle.places + (circle.places >> place << place)) & !whole_gap;
        self.room[gap] -= 1;
        let places = places | if self.room[gap] > 0 { whole_gap } else { 0 };
        let found = self.refill(
            depth + 1,
            Refill { kept: before | after, places, position: place },
            residue,
        );
        self.room[gap] += 1;
        found
    }
}

/// A bit for each child of `residue` whose offset is allowed.
#[inline(always)]
fn children(turn: &TreeLevel<u64>, residue: u64, allows: impl Fn(u32) -> bool) -> u64 {
    let (mut offset, mut children) = (turn.offset.at(residue), 0);
    for child in 0..turn.fan {
        children |= u64::from(allows(offset)) << child;
        offset = turn.next_offset(offset);
    }
    children
}
