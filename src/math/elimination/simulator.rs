//! Counting a circle out in batches, and choosing how.

use std::sync::Arc;

use num_traits::ToPrimitive;
use serde::{Deserialize, Serialize};

use super::fenwick::Fenwick;
use super::passes;
use crate::limits::ensure_memory;
use crate::math::circle::Rule;
use crate::math::elimination::kernel::{Tree, Walk};
use crate::math::interrupt;
use crate::math::simd::Level;
use crate::{Error, Result};

/// Turns that go through the tree together: 4 KiB, which stays in the first cache.
const BATCH: usize = 512;

/// Filled between two looks at whether the run is cancelled.
const WORDS_AT_ONCE: usize = 1 << 20;

/// `Auto` leaves the walk once those who leave are more seats apart than this.
const WIDEST_WALKED_GAP: f64 = 128.0;

/// A way to find the order of leaving. All take every rule, and give the same order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// `Sweep` while those who leave sit close together, then `Tree`.
    #[default]
    Auto,
    /// Walks round a bitmap, 64 seats at a time: O(n + n min(p log n, n) / 64) time, n bits.
    Sweep,
    /// A bitmap under a tree of counts, 16 or 32 wide: O(n log n) time, 1.3 n bits.
    Tree,
    /// A Fenwick tree: O(n log n) time, 8 n bytes.
    Fenwick,
}

impl Method {
    /// The memory that a circle of `n` takes.
    pub(crate) fn bytes(self, n: f64) -> f64 {
        let bitmap = n / 8.0;
        match self {
            Self::Sweep => bitmap,
            Self::Auto | Self::Tree => bitmap * (1.0 + Tree::OVERHEAD),
            Self::Fenwick => bitmap + n * Fenwick::BYTES_A_SEAT,
        }
    }
}

/// A circle part of the way through its count, in the same form for every method and level.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    /// How many have left.
    #[serde(rename = "turn")]
    pub turn: u64,
    /// How many of those left sit before the next to be counted.
    #[serde(rename = "rank")]
    rank: u64,
    /// Bit `i % 64` of word `i / 64` is set while seat `i + 1` is taken.
    #[serde(rename = "present")]
    present: Arc<Vec<u64>>,
}

#[derive(Clone, Debug)]
enum Index {
    Walk(Walk),
    Tree { tree: Tree, rank: u64 },
    Fenwick(Fenwick),
}

/// The seats in their order of leaving, a buffer at a time.
#[derive(Clone, Debug)]
pub(crate) struct Simulator {
    n: u64,
    gone: u64,
    /// Shared with snapshots, so that saving a large circle does not copy it.
    present: Arc<Vec<u64>>,
    index: Index,
    rule: Rule,
    method: Method,
    level: Level,
}

impl Simulator {
    pub fn new(n: u64, rule: &Rule, method: Method, level: Level) -> Result<Self> {
        rule.ensure_fits(&n.into())?;
        ensure_memory(method.bytes(n as f64), "the circle")?;
        let words = n.div_ceil(64) as usize;
        let mut present = Vec::with_capacity(words);
        while present.len() < words {
            interrupt::check()?;
            present.resize(words.min(present.len() + WORDS_AT_ONCE), u64::MAX);
        }
        present[((n - 1) / 64) as usize] >>= n.wrapping_neg() % 64;
        let rank = rule.start().seat().to_u64().map_or(0, |seat| seat - 1);
        let start = Snapshot { turn: 0, rank, present: present.into() };
        Self::assemble(n, rule, method, level, start)
    }

    /// Goes on from a snapshot of the same circle.
    pub fn resume(
        n: u64,
        rule: &Rule,
        method: Method,
        level: Level,
        from: Snapshot,
    ) -> Result<Self> {
        let left: u64 = from.present.iter().map(|word| u64::from(word.count_ones())).sum();
        let is_sound = from.present.len() as u64 == n.div_ceil(64)
            && from.present.last().is_some_and(|last| last >> ((n - 1) % 64) <= 1)
            && n.checked_sub(from.turn) == Some(left)
            && from.rank < left.max(1);
        if !is_sound {
            return Err(Error::bad_input(format!(
                "the saved circle is not one of {n} people; delete the checkpoint and start again"
            )));
        }
        ensure_memory(method.bytes(n as f64) - Method::Sweep.bytes(n as f64), "the circle")?;
        Self::assemble(n, rule, method, level, from)
    }

    fn assemble(n: u64, rule: &Rule, method: Method, level: Level, from: Snapshot) -> Result<Self> {
        let Snapshot { turn: gone, rank, present } = from;
        let index = match method {
            Method::Auto | Method::Sweep => Index::Walk(Walk::at_rank(rank)),
            Method::Tree => Index::Tree { tree: Tree::over(&present, level), rank },
            Method::Fenwick => Index::Fenwick(Fenwick::over(&present, rank)?),
        };
        Ok(Self { n, gone, present, index, rule: rule.clone(), method, level })
    }

    /// Shares the bitmap, which is copied only if the count goes on while the snapshot lives.
    pub fn snapshot(&self) -> Snapshot {
        let rank = match &self.index {
            Index::Walk(walk) => walk.rank(&self.present, self.level),
            Index::Tree { rank, .. } | Index::Fenwick(Fenwick { rank, .. }) => *rank,
        };
        Snapshot { turn: self.gone, rank: rank % self.left().max(1), present: self.present.clone() }
    }

    /// How many people are still seated.
    pub fn left(&self) -> u64 {
        self.n - self.gone
    }

    /// Writes the next seats to leave, and returns how many: fewer than fit only at the end.
    pub fn fill(&mut self, seats: &mut [u64]) -> usize {
        let len = self.left().min(seats.len() as u64) as usize;
        let mut rest = &mut seats[..len];
        while !rest.is_empty() {
            // Batches shrink with the circle, so that the switch is never far overshot.
            let most = match (&self.index, self.method) {
                (Index::Walk(_), _) if self.gone == 0 => 1,
                (Index::Walk(_), Method::Auto) => {
                    (self.left() / 2).clamp(16, BATCH as u64) as usize
                }
                _ => BATCH,
            };
            let (batch, later) = rest.split_at_mut(most.min(rest.len()));
            self.take(batch);
            self.gone += batch.len() as u64;
            rest = later;
        }
        len
    }

    fn take(&mut self, seats: &mut [u64]) {
        let (n, gone, left, level) = (self.n, self.gone, self.left(), self.level);
        let words = &mut Arc::make_mut(&mut self.present)[..];
        match &mut self.index {
            Index::Walk(walk) => {
                let step = self
                    .rule
                    .steady_word()
                    .filter(|&step| gone > 0 && Walk::takes_whole_words(step, level));
                let mean_count = step.unwrap_or_else(|| {
                    passes::list(&self.rule, n, gone, seats);
                    1 + seats.iter().sum::<u64>() / seats.len() as u64
                });
                let is_sparse = mean_count as f64 * n as f64 > WIDEST_WALKED_GAP * left as f64;
                if self.method == Method::Auto && gone > 0 && is_sparse {
                    let rank = walk.rank(words, level);
                    self.index = Index::Tree { tree: Tree::over(words, level), rank };
                    return self.take(seats);
                }
                match step {
                    Some(step) => walk.take_every(words, level, step, seats),
                    None => walk.take(words, level, seats),
                }
            }
            Index::Tree { tree, rank } => {
                passes::list(&self.rule, n, gone, seats);
                *rank = passes::into_ranks(*rank, left, seats);
                tree.take(words, level, seats);
            }
            Index::Fenwick(fenwick) => {
                for (at, seat) in (0..).zip(seats) {
                    *seat = fenwick.take(&self.rule, gone + at + 1, left - at);
                    words[((*seat - 1) / 64) as usize] ^= 1 << ((*seat - 1) % 64);
                }
            }
        }
    }
}
