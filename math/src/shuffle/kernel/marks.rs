//! Whether a permutation is one cycle, decided without writing to it.
//!
//! The lowest points are marked, and walkers go from each mark to the next one that they meet. The
//! answer is no as soon as those paths close a cycle early, which is halfway on average.

use crate::Result;
use crate::interrupt;

/// Marks for each walker, for `points` points. More marks cost a mispredicted branch each; fewer
/// waste more steps on the paths that are under way when a cycle closes.
fn marks_for(points: u32, walkers: usize) -> u32 {
    ((points as usize * walkers / 128).isqrt() as u32).clamp(1, points)
}

/// Whether a permutation of `0..points` is one cycle. `advance(at, marks)` moves every walker on
/// together, at least once, until one stands below `marks`, and returns the number of steps.
#[inline(always)]
pub(super) fn is_one_cycle<const WALKERS: usize>(
    points: u32,
    mut advance: impl FnMut(&mut [u32; WALKERS], u32) -> u64,
) -> Result<bool> {
    let marks = marks_for(points, WALKERS);
    let mut chains = Chains::new(marks);
    let mut unwalked = 0..marks;
    // A walker with no path of its own keeps moving, and is ignored.
    let mut paths: [Option<(u32, u64)>; WALKERS] =
        std::array::from_fn(|_| unwalked.next().map(|mark| (mark, 0)));
    let mut at = paths.map(|path| path.map_or(0, |(mark, _)| mark));
    let (mut now, mut covered) = (0, 0);
    loop {
        interrupt::check()?;
        now += advance(&mut at, marks);
        let arrivals = at.iter().enumerate().map(|(walker, &at)| u64::from(at < marks) << walker);
        let mut arrived = arrivals.fold(0, |all, one| all | one);
        while arrived != 0 {
            let walker = arrived.trailing_zeros() as usize;
            arrived &= arrived - 1;
            let Some((from, since)) = paths[walker] else { continue };
            covered += now - since;
            if chains.closes_cycle(from, at[walker]) {
                return Ok(chains.joins == marks && covered == u64::from(points));
            }
            paths[walker] = unwalked.next().map(|mark| (mark, now));
            at[walker] = paths[walker].map_or(at[walker], |(mark, _)| mark);
        }
    }
}

/// The marks, joined end to end by the paths walked so far.
struct Chains {
    /// For the last mark of a chain, its first.
    first: Vec<u32>,
    /// For the first mark of a chain, its last.
    last: Vec<u32>,
    joins: u32,
}

impl Chains {
    fn new(marks: u32) -> Self {
        Self { first: (0..marks).collect(), last: (0..marks).collect(), joins: 0 }
    }

    fn closes_cycle(&mut self, from: u32, to: u32) -> bool {
        let (first, last) = (self.first[from as usize], self.last[to as usize]);
        self.last[first as usize] = last;
        self.first[last as usize] = first;
        self.joins += 1;
        first == to
    }
}

/// Whether `i -> n - 1 - links[i]` is one cycle, where `links` holds each of `0..n` once.
pub fn is_one_cycle_reversed(links: &[u32]) -> Result<bool> {
    let top = links.len() as u32 - 1;
    is_one_cycle::<32>(top + 1, |at, marks| {
        for steps in 1.. {
            let mut least = u32::MAX;
            for at in at.iter_mut() {
                *at = top - links[*at as usize];
                least = least.min(*at);
            }
            if least < marks {
                return steps;
            }
        }
        unreachable!("a walker that left a mark comes back to one")
    })
}
