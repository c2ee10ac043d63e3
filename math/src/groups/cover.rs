//! Crossing off, in bulk, the sets of one block that some step leaves.
//!
//! A draw fixes the step modulo what the segments share, and takes a few shapes for each segment.
//! Each choice of one shape and one place in every segment is then a real step. The sets that these
//! leave are built from the end, as patterns over the open seats: putting a segment's leavers back
//! does the same to every pattern, and how the count can go on depends only on the fixed seats.
//!
//! Which draws are made decides only how many sets remain for the exact search.

use std::ops::Range;

use fearless_simd::Simd;

use super::block::{SeatSets, binomial};
use super::fixed::Remnant;
use super::segment::{Segment, Segments};
use super::set_search::SetSearch;
use crate::groups::kernel::{Checklist, Patterns};
use crate::simd::{Level, vectorized};
use crate::{Result, interrupt};

/// The most shapes that a draw takes for the first segment, and for each other. The first is given
/// more, because its shapes share all the work of the others.
const MOST_SHAPES: [u64; 2] = [256, 32];

/// The sets of one draw are much alike, so it aims at no more than this share of the block.
const SHARE_OF_A_DRAW: f64 = 1.0 / 128.0;

const SAMPLE: usize = 32;

/// What a node of a search costs, where crossing off one set costs 1.
const NODE_WORK: usize = 24;

/// The most patterns that a segment keeps: 1 MiB. With many free turns and few sets a draw makes far
/// more, and dropping them only crosses fewer sets off.
const MOST_PATTERNS: usize = 1 << 18;

/// What placing a shape costs, where crossing off one set costs 1.
const MOVE_WORK: usize = 8;
const LEAST_ROUND_WORK: f64 = (1 << 14) as f64;

/// A segment, and what the present draw has made of it.
struct DrawnSegment {
    shapes: Vec<u64>,
    /// For each remnant of the fixed seats before the segment, the draw in which it was last met,
    /// and the patterns that it leads to.
    lists: Vec<(u64, Range<usize>)>,
    patterns: Patterns,
}

pub(super) struct Cover<'a> {
    block: &'a SeatSets,
    segments: &'a Segments,
    remnants: Vec<Remnant>,
    /// One for each segment, and one for the end.
    stages: Vec<DrawnSegment>,
    /// How many patterns a draw is expected to make.
    draw_size: f64,
    draws: u64,
    random: u64,
    work: usize,
    checklist: Checklist,
    level: Level,
}

impl<'a> Cover<'a> {
    pub fn new(block: &'a SeatSets, segments: &'a Segments, level: Level) -> Self {
        let remnants = Remnant::all(block);
        let stage = |shapes: u64, patterns| DrawnSegment {
            shapes: vec![0; shapes as usize],
            lists: vec![(0, 0..0); remnants.len()],
            patterns,
        };
        let free = segments.list.iter().filter(|segment| segment.is_free);
        let places: f64 = free.map(|segment| f64::from(segment.size)).product();
        let (mut share, mut stages) = (places / binomial(block.n, block.kept), Vec::new());
        for (depth, segment) in segments.list.iter().enumerate() {
            let most = segment.choices.min(MOST_SHAPES[depth.min(1)]);
            let shapes = ((SHARE_OF_A_DRAW / share) as u64).clamp(1, most);
            share *= shapes as f64;
            stages.push(stage(shapes, Patterns::default()));
        }
        stages.push(stage(0, Patterns::only((1 << block.open_kept()) - 1)));
        Self {
            block,
            segments,
            remnants,
            stages,
            draw_size: share * block.sets(),
            draws: 0,
            random: 1,
            work: 0,
            checklist: Checklist::new(block.open, block.open_kept()),
            level,
        }
    }

    /// A round is long enough to show how fast the sets that are left dwindle.
    pub fn round_work(&self) -> f64 {
        2.0 * self.block.sets().max(self.draw_size) + LEAST_ROUND_WORK
    }

    /// The pattern of every `stride`-th set that is not crossed off.
    pub fn left(&self, stride: usize) -> impl Iterator<Item = u64> + use<> {
        self.checklist.left(stride).into_iter().map(u64::from)
    }

    /// Returns how many sets are then left.
    pub fn run_round(&mut self) -> usize {
        let work = self.work + self.round_work() as usize;
        while self.work < work {
            self.draw();
        }
        vectorized!(self.level, _ => self.checklist.count_left())
    }

    /// Knuth's MMIX generator, of which the high bits count most.
    fn below(&mut self, end: u64) -> u64 {
        self.random =
            self.random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        ((u128::from(self.random) * u128::from(end)) >> 64) as u64
    }

    fn draw(&mut self) {
        let Segments { list, classes } = self.segments;
        let class = self.below(*classes);
        self.draws += 1;
        for (depth, segment) in list.iter().enumerate() {
            let first = self.below(segment.choices);
            let stage = &mut self.stages[depth];
            for (shape, choice) in stage.shapes.iter_mut().zip((first..segment.choices).chain(0..))
            {
                *shape = segment.shape(class + classes * choice);
            }
            stage.patterns.clear();
            self.work += MOVE_WORK * stage.shapes.len();
        }
        self.list(0, self.remnants.len() - 1);
    }

    /// Where the patterns are that a remnant leads to, from the segment `depth` on.
    #[inline(always)]
    fn list(&mut self, depth: usize, remnant: usize) -> Range<usize> {
        if self.stages[depth].lists[remnant].0 != self.draws {
            let list = self.new_list(depth, remnant);
            self.stages[depth].lists[remnant] = (self.draws, list);
        }
        self.stages[depth].lists[remnant].1.clone()
    }

    fn new_list(&mut self, depth: usize, remnant: usize) -> Range<usize> {
        let Some(segment) = self.segments.list.get(depth) else {
            return 0..usize::from(remnant == 0);
        };
        let first = self.stages[depth].patterns.len();
        let open = segment.size.checked_sub(self.remnants[remnant].len);
        // Else too few turns remain to send out the fixed seats that must leave.
        if open >= Some(self.block.open_kept()) {
            vectorized!(self.level, simd => self.place_shapes(simd, segment, depth, remnant));
        }
        first..self.stages[depth].patterns.len()
    }

    /// The first segment crosses its patterns off, and the others keep theirs.
    #[inline(always)]
    fn place_shapes<S: Simd>(&mut self, simd: S, segment: &Segment, depth: usize, remnant: usize) {
        let Remnant { len, kept, .. } = self.remnants[remnant];
        let open = segment.size - len;
        let allowed = ((1 << segment.size) - 1) ^ kept << open;
        for at in 0..self.stages[depth].shapes.len() {
            let shape = self.stages[depth].shapes[at];
            let mut places = if segment.is_free {
                segment.places(shape, allowed)
            } else {
                u64::from(segment.moved(shape, self.block.start()) & !allowed == 0)
                    << self.block.start()
            };
            while places != 0 {
                let gone = segment.moved(shape, places.trailing_zeros());
                places &= places - 1;
                let list =
                    self.list(depth + 1, remnant - self.remnants[remnant].weight(gone >> open));
                self.work += MOVE_WORK + list.len() / 8;
                let (earlier, later) = self.stages.split_at_mut(depth + 1);
                let (stage, later) = (&mut earlier[depth], &later[0]);
                if stage.patterns.len() + list.len() > MOST_PATTERNS {
                    return;
                }
                let holes = (gone & ((1 << open) - 1)) as u32;
                stage.patterns.extend_reseated(simd, &later.patterns, list, holes, segment.turns);
                if depth == 0 {
                    self.checklist.cross_off(stage.patterns.as_slice());
                    self.work += stage.patterns.len();
                    stage.patterns.clear();
                }
            }
        }
    }
}

impl SeatSets {
    /// The sets that no step leaves. Sets are crossed off for as long as that beats searching.
    pub fn impossible_by_cover(&self, level: Level) -> Result<Vec<u64>> {
        let mut search = SetSearch::from_both_ends(self.n, self.kept, level);
        let segments = Segments::new(self.n, self.kept);
        let mut cover = Cover::new(self, &segments, level);
        let (mut left, round) = (self.sets() as usize, cover.round_work());
        // Before the first round, the guess is that it would cross off half.
        let mut share = 0.5;
        while left > SAMPLE {
            // The sets that the cover misses have few steps, so only a sample shows what they cost.
            let before = search.nodes();
            for pattern in cover.left(left / SAMPLE).take(SAMPLE) {
                search.has_step(self.set(pattern))?;
            }
            let work_for_a_set = (NODE_WORK * (search.nodes() - before) / SAMPLE) as f64;
            let pays = |left: usize, share: f64| left as f64 * share * work_for_a_set > round;
            if !pays(left, share) {
                break;
            }
            while pays(left, share) {
                interrupt::check()?;
                let earlier = std::mem::replace(&mut left, cover.run_round());
                share = 1.0 - left as f64 / earlier as f64;
            }
        }
        self.impossible_among(cover.left(1), search)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draw_with_many_free_turns_and_few_sets_keeps_its_lists_short() {
        let (block, segments) =
            (SeatSets { n: 46, kept: 6, open: 24, fixed: 0 }, Segments::new(46, 6));
        let mut cover = Cover::new(&block, &segments, Level::best());
        let mut longest = 0;
        for _ in 0..8 {
            cover.draw();
            longest =
                cover.stages.iter().map(|stage| stage.patterns.len()).fold(longest, usize::max);
        }
        assert!((MOST_PATTERNS / 2..=MOST_PATTERNS).contains(&longest), "{longest}");
    }
}
