//! Counting a circle out in batches, and choosing how.

use super::fenwick::Fenwick;
use super::finder::Finder;
use super::seating::{Seating, Snapshot, reads_seats};
use super::{passes, variant};
use crate::Result;
use crate::circle::{Count, Rule};
use crate::elimination::kernel::{CountPlace, CountTree};
use crate::limits::ensure_memory;
use crate::simd::Level;

/// Turns that go through the tree together: 4 KiB, which stays in the first cache.
const BATCH: usize = 512;

/// `Auto` leaves the walk once those who leave are more seats apart than this.
const WIDEST_WALKED_GAP: f64 = 128.0;

/// A way to find the order of leaving. All take every rule, and give the same order.
///
/// Several lives take some bits more for each person, and a search for each life that is lost, but
/// for whole rounds in which nobody leaves: those are taken at once.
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
    #[doc(hidden)]
    pub fn bytes(self, n: f64, rule: &Rule) -> f64 {
        Snapshot::bytes(n, rule) + self.index_bytes(n, rule)
    }

    fn index_bytes(self, n: f64, rule: &Rule) -> f64 {
        match self {
            Self::Sweep => 0.0,
            Self::Auto | Self::Tree => n / 8.0 * CountTree::OVERHEAD,
            Self::Fenwick => n * Fenwick::bytes_a_seat(rule),
        }
    }
}

#[derive(Clone, Debug)]
enum Index {
    /// The walk keeps its own place, so the rank in the snapshot is out of date.
    Walk(CountPlace),
    Tree(CountTree),
    /// For lives, lines, and counts that depend on who has left.
    Finder(Finder),
    Fenwick(Fenwick),
}

/// The seats in their order of leaving, a buffer at a time.
#[derive(Clone, Debug)]
pub struct Simulator {
    n: u64,
    now: Snapshot,
    index: Index,
    rule: Rule,
    method: Method,
    level: Level,
}

impl Simulator {
    #[doc(hidden)]
    pub fn new(n: u64, rule: &Rule, method: Method, level: Level) -> Result<Self> {
        rule.ensure_fits(&n.into())?;
        ensure_memory(method.bytes(n as f64, rule), "the circle")?;
        Self::assemble(n, rule, method, level, Snapshot::at_start(n, rule)?)
    }

    /// Goes on from a snapshot of the same circle.
    pub fn resume(
        n: u64,
        rule: &Rule,
        method: Method,
        level: Level,
        from: Snapshot,
    ) -> Result<Self> {
        from.ensure_of(n, rule)?;
        ensure_memory(method.index_bytes(n as f64, rule), "the circle")?;
        Self::assemble(n, rule, method, level, from)
    }

    fn assemble(n: u64, rule: &Rule, method: Method, level: Level, now: Snapshot) -> Result<Self> {
        let index = match method {
            Method::Fenwick => Index::Fenwick(Fenwick::over(now.words())?),
            Method::Tree if needs_finder(rule) => {
                Index::Finder(Finder::with_tree(now.words(), level))
            }
            _ if needs_finder(rule) => {
                Index::Finder(Finder::with_finger(method == Method::Auto, level))
            }
            Method::Auto | Method::Sweep => Index::Walk(CountPlace::at_rank(now.rank)),
            Method::Tree => Index::Tree(CountTree::over(now.words(), level)),
        };
        // As the check on the others, it must not rely on how a formula was simplified.
        let rule = if method == Method::Fenwick { rule.as_stated() } else { rule.clone() };
        Ok(Self { n, now, index, rule, method, level })
    }

    /// Shares the bitmap, which is copied only if the count goes on while the snapshot lives.
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = self.now.clone();
        if let Index::Walk(walk) = &self.index {
            snapshot.rank = walk.rank(snapshot.words(), self.level);
        }
        snapshot.tidied(self.left(), &self.rule)
    }

    /// How many people are still seated.
    pub fn left(&self) -> u64 {
        self.n - self.now.turn
    }

    /// Writes the next seats to leave, and returns how many: fewer than fit only at the end.
    ///
    /// If a turn's count fails, the seats before it are written, as [`Self::left`] shows. A count
    /// with lives that is cancelled cannot go on.
    pub fn fill(&mut self, seats: &mut [u64]) -> Result<usize> {
        let len = self.left().min(seats.len() as u64) as usize;
        let mut rest = &mut seats[..len];
        while !rest.is_empty() {
            // Batches shrink with the circle, so that the switch is never far overshot.
            let most = match (&self.index, self.method) {
                (Index::Walk(_), _) if self.now.turn == 0 => 1,
                (Index::Walk(_), Method::Auto) => {
                    (self.left() / 2).clamp(16, BATCH as u64) as usize
                }
                _ => BATCH,
            };
            let (batch, later) = rest.split_at_mut(most.min(rest.len()));
            match self.take(batch) {
                // These list a batch's counts before anyone leaves, so they go up to the failure.
                Err(_) if matches!(self.index, Index::Walk(_) | Index::Tree(_)) => {
                    batch.chunks_mut(1).try_for_each(|seat| self.take(seat))?;
                }
                outcome => outcome?,
            }
            rest = later;
        }
        Ok(len)
    }

    /// The seats that are still to leave, up to the first failure, which is the last item.
    pub fn seats(self) -> impl Iterator<Item = Result<u64>> + use<> {
        let mut unfailed = Some(self);
        let batches = std::iter::from_fn(move || {
            let simulator = unfailed.as_mut().filter(|simulator| simulator.left() > 0)?;
            let mut seats = Vec::new();
            let failure = simulator.list(&mut seats, simulator.left().min(1024)).err();
            unfailed.take_if(|_| failure.is_some());
            Some(seats.into_iter().map(Ok).chain(failure.map(Err)))
        });
        batches.flatten()
    }

    /// Sets `seats` to the next `len` to leave, or to those before a failure.
    pub(super) fn list(&mut self, seats: &mut Vec<u64>, len: u64) -> Result<()> {
        let left = self.left();
        *seats = vec![0; len as usize];
        let outcome = self.fill(seats);
        seats.truncate((left - self.left()) as usize);
        outcome.map(drop)
    }

    fn take(&mut self, seats: &mut [u64]) -> Result<()> {
        let (n, gone, left, level, rule) =
            (self.n, self.now.turn, self.left(), self.level, &self.rule);
        let mut seating = self.now.seating(n, rule);
        match &mut self.index {
            Index::Walk(walk) => {
                let words = seating.words;
                let step = rule
                    .steady_word()
                    .filter(|&step| gone > 0 && CountPlace::takes_whole_words(step, level));
                let mean_count = match step {
                    Some(step) => step,
                    None => {
                        passes::list(rule, n, gone, seats)?;
                        1 + seats.iter().sum::<u64>() / seats.len() as u64
                    }
                };
                let is_sparse = mean_count as f64 * n as f64 > WIDEST_WALKED_GAP * left as f64;
                if self.method == Method::Auto && gone > 0 && is_sparse {
                    *seating.rank = walk.rank(words, level);
                    self.index = Index::Tree(CountTree::over(words, level));
                    return self.take(seats);
                }
                match step {
                    Some(step) => walk.take_every(words, level, step, seats),
                    None => walk.take(words, level, seats),
                }
                *seating.gone += seats.len() as u64;
            }
            Index::Tree(tree) => {
                passes::list(rule, n, gone, seats)?;
                *seating.rank = passes::into_ranks(*seating.rank, left, seats);
                tree.take(seating.words, level, seats);
                *seating.gone += seats.len() as u64;
            }
            Index::Finder(finder) => match rule.count() {
                Count::Variant(counted) => variant::take(counted, seating, finder, seats)?,
                _ => take_turn_by_turn(rule, seating, finder, seats)?,
            },
            Index::Fenwick(fenwick) => {
                for seat in seats {
                    *seat = fenwick.take(rule, &mut seating)?;
                }
            }
        }
        Ok(())
    }
}

fn needs_finder(rule: &Rule) -> bool {
    matches!(rule.count(), Count::Variant(_)) || reads_seats(rule)
}

fn take_turn_by_turn(
    rule: &Rule,
    mut seating: Seating,
    finder: &mut Finder,
    seats: &mut [u64],
) -> Result<()> {
    for seat in seats {
        let passed = if seating.is_chosen() { 0 } else { rule.try_passed_over(seating.turn())? };
        *seat = passed;
        let seat = std::slice::from_mut(seat);
        *seating.rank = passes::into_ranks(*seating.rank, seating.left(), seat);
        finder.take(seating.words, seat);
        seating.note_departure(seat[0]);
    }
    Ok(())
}
