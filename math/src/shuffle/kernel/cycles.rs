//! Every cycle length of a permutation.
//!
//! One walker waits a whole load for each card. Several walkers overlap their loads: each starts
//! on an unseen card and stops where another began, and their paths are then joined into cycles.

use fearless_simd::prelude::*;
use fearless_simd::{i8x64, u16x32, u32x16};

use crate::Result;
use crate::interrupt;
use crate::simd::{Level, vectorized};

/// An entry of a table of cards, counted from 0.
pub trait Link: Copy + Ord + Default + Send + 'static {
    /// The most cards in a table. The upper half of the type numbers the paths.
    const MAX_CARDS: usize;

    fn new(index: usize) -> Self;
    fn index(self) -> usize;

    /// Where the first entry below `bound` is.
    fn first_below<S: Simd>(simd: S, links: &[Self], bound: Self) -> Option<usize>;
}

macro_rules! link {
    ($type:ty, $vector:ident) => {
        impl Link for $type {
            const MAX_CARDS: usize = (<$type>::MAX / 2) as usize;

            #[inline(always)]
            fn new(index: usize) -> Self {
                index as Self
            }

            #[inline(always)]
            fn index(self) -> usize {
                self as usize
            }

            #[inline(always)]
            fn first_below<S: Simd>(simd: S, links: &[Self], bound: Self) -> Option<usize> {
                let (lines, rest) = links.as_chunks::<{ 64 / size_of::<$type>() }>();
                for (index, line) in lines.iter().enumerate() {
                    // A bit for each byte: one for each 16-bit lane takes `pext`, which some AMD
                    // processors run so slowly that the whole walk took three times as long.
                    let below = $vector::from_slice(simd, line).simd_lt(bound).to_vector();
                    let bytes = below.bitcast::<i8x64<S>>().simd_lt(0).to_bitmask();
                    if bytes != 0 {
                        let lane = bytes.trailing_zeros() as usize / size_of::<$type>();
                        return Some(index * line.len() + lane);
                    }
                }
                rest.iter().position(|&link| link < bound).map(|at| links.len() - rest.len() + at)
            }
        }
    };
}
link!(u16, u16x32);
link!(u32, u32x16);

#[derive(Clone, Copy, Debug)]
struct Path {
    /// The path that begins where this one ends.
    next: u32,
    /// While the path is being walked, the round in which it began.
    len: u32,
}

/// Finds cycle lengths, and keeps its buffers from one deck to the next.
#[derive(Debug)]
pub struct CycleCounter {
    level: Level,
    paths: Vec<Path>,
    lengths: Vec<u32>,
    /// Every card before this one has been seen.
    unseen_from: usize,
}

impl CycleCounter {
    pub fn new(level: Level) -> Self {
        Self { level, paths: Vec::new(), lengths: Vec::new(), unseen_from: 0 }
    }

    /// The cycle lengths of the permutation `links`, in no order. It overwrites `links`.
    pub fn lengths<T: Link>(&mut self, links: &mut [T]) -> Result<&mut [u32]> {
        assert!(links.len() <= T::MAX_CARDS);
        self.paths.clear();
        self.unseen_from = 0;
        match size_of_val(links) {
            ..FEW_WALKERS_BYTES => self.walk::<T, 8>(links)?,
            _ => self.walk::<T, 16>(links)?,
        }
        self.join_paths();
        while let Some(first) = self.next_unseen(links) {
            self.lengths.push(follow(links, first).1 - 1);
        }
        Ok(&mut self.lengths)
    }

    /// A seen card holds `cards` or more, and the first card of path `i` holds `cards + i`. One
    /// comparison is therefore both the bounds check and the test for the end of a path.
    #[inline(never)]
    fn walk<T: Link, const WALKERS: usize>(&mut self, links: &mut [T]) -> Result<()> {
        let cards = links.len();
        let seen = T::new(cards);
        // A round sees one card for each walker at most, so a restart always finds one unseen.
        let rounds = (cards / WALKERS).saturating_sub(LAST_CARDS_PER_WALKER) as u32;
        if rounds == 0 {
            return Ok(());
        }
        let mut paths: [usize; WALKERS] = std::array::from_fn(|walker| walker);
        let mut at = paths.map(|_| self.begin_path(links, 0));
        for first in (1..rounds).step_by(ROUNDS_BETWEEN_CHECKS as usize) {
            interrupt::check()?;
            for round in first..rounds.min(first + ROUNDS_BETWEEN_CHECKS) {
                for walker in 0..WALKERS {
                    at[walker] = match links.get_mut(at[walker]) {
                        Some(link) => std::mem::replace(link, seen).index(),
                        None => self.restart(links, &mut paths[walker], at[walker], round),
                    };
                }
            }
        }
        for walker in 0..WALKERS {
            let (end, steps) = follow(links, at[walker]);
            self.end_path(paths[walker], end - cards, rounds + steps);
        }
        Ok(())
    }

    /// Ends a walker's path, and starts it on the next unseen card. Returns where it then stands.
    #[cold]
    #[inline(never)]
    fn restart<T: Link>(
        &mut self,
        links: &mut [T],
        path: &mut usize,
        end: usize,
        round: u32,
    ) -> usize {
        self.end_path(*path, end - links.len(), round);
        *path = self.paths.len();
        self.begin_path(links, round)
    }

    #[inline(always)]
    fn begin_path<T: Link>(&mut self, links: &mut [T], round: u32) -> usize {
        let first = self.next_unseen(links).expect("the last cards are left for one walker");
        let number = T::new(links.len() + self.paths.len());
        self.paths.push(Path { next: 0, len: round });
        std::mem::replace(&mut links[first], number).index()
    }

    /// The walker read the first card of path `next` in the round before `round`.
    fn end_path(&mut self, path: usize, next: usize, round: u32) {
        let path = &mut self.paths[path];
        *path = Path { next: next as u32, len: round - path.len - 1 };
    }

    #[inline(always)]
    fn next_unseen<T: Link>(&mut self, links: &[T]) -> Option<usize> {
        let (rest, seen) = (&links[self.unseen_from..], T::new(links.len()));
        self.unseen_from += 1 + vectorized!(self.level, simd => T::first_below(simd, rest, seen))?;
        Some(self.unseen_from - 1)
    }

    fn join_paths(&mut self) {
        self.lengths.clear();
        for first in 0..self.paths.len() {
            let (mut at, mut length) = (first, 0);
            while self.paths[at].len != 0 {
                length += std::mem::take(&mut self.paths[at].len);
                at = self.paths[at].next as usize;
            }
            if length != 0 {
                self.lengths.push(length);
            }
        }
    }
}

const ROUNDS_BETWEEN_CHECKS: u32 = 1 << 12;

/// Eight walkers stay in registers, and were fastest at 60 KB; sixteen were at 400 KB and 4 MB.
const FEW_WALKERS_BYTES: usize = 256 << 10;

/// Paths shorten as the unseen cards run out, and a restart costs about 25 steps of a lone walker.
const LAST_CARDS_PER_WALKER: usize = 32;

/// Walks until a seen card has been read, and returns what it held and the number of reads.
fn follow<T: Link>(links: &mut [T], mut at: usize) -> (usize, u32) {
    let seen = T::new(links.len());
    let mut steps = 0;
    while let Some(link) = links.get_mut(at) {
        at = std::mem::replace(link, seen).index();
        steps += 1;
    }
    (at, steps)
}
