//! A circle, as the runs of seats that stay and the gaps of seats that must leave.

use num_traits::ToPrimitive;

use crate::circle::{Rule, Simulation, Start};
use crate::interrupt;
use crate::{BigUint, Error, Result};

/// Positions are held in 32 bits, and the sum of two must fit.
const LARGEST_CIRCLE: u64 = 1 << 31;

/// Some seats of a circle, to be left as the last ones standing.
///
/// ```
/// # use josephus_math as josephus;
/// use josephus::{circle::Start, groups::Group};
/// let friends = Group::new(41, &[16, 31], Start::default())?;
/// assert!(friends.is_left_by(&3u8.into())?);
/// # Ok::<(), josephus::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    n: u64,
    seats: Vec<u64>,
    start: Start,
}

impl Group {
    /// The `seats`, in any order, of a circle of `n` whose count begins at `start`.
    ///
    /// # Errors
    /// If there is no seat, a seat or the start is outside `1..=n`, or `n` is above 2^31.
    pub fn new(n: u64, seats: &[u64], start: Start) -> Result<Self> {
        Rule::step(1)?.with_start(start.clone())?.ensure_fits(&n.into())?;
        Self::ensure_searchable(&n.into())?;
        let mut seats = seats.to_vec();
        seats.sort_unstable();
        seats.dedup();
        if seats.is_empty() {
            return Err(Error::bad_input("a group needs at least one seat"));
        }
        if let Some(seat) = seats.iter().find(|seat| !(1..=n).contains(seat)) {
            return Err(Error::bad_input(format!(
                "there is no seat {seat} in a circle of {n}; choose seats in 1..{n}"
            )));
        }
        Ok(Self { n, seats, start })
    }

    /// `n` as a word, if a group may have a circle so large.
    #[doc(hidden)]
    pub fn ensure_searchable(n: &BigUint) -> Result<u64> {
        n.to_u64().filter(|&n| n <= LARGEST_CIRCLE).ok_or_else(|| {
            Error::unfinished(format!(
                "a circle of {n} is too large to search for a group; the limit is 2^31 people"
            ))
        })
    }

    /// The number of people in the circle.
    pub fn n(&self) -> u64 {
        self.n
    }

    /// The seats that stay, in ascending order.
    pub fn seats(&self) -> &[u64] {
        &self.seats
    }

    /// Whether counting by `p` sends everyone else out first, by the literal simulation.
    ///
    /// O(n min(p, n)) time and O(n) memory.
    ///
    /// # Errors
    /// If `p` is 0, or the circle does not fit in memory.
    pub fn is_left_by(&self, p: &BigUint) -> Result<bool> {
        let rule = Rule::big_step(p.clone())?.with_start(self.start.clone())?;
        for seat in Simulation::new(self.n, &rule)?.take(self.n as usize - self.seats.len()) {
            interrupt::check()?;
            if self.seats.binary_search(&seat).is_ok() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The circle from the first turn that the step decides; `None` if the group is broken by then.
    pub(super) fn ring(&self) -> Option<Ring> {
        let first = self.start.seat().to_u64().unwrap_or(1);
        let is_first_out = matches!(self.start, Start::FirstOut(_));
        if !is_first_out || self.seats.len() as u64 == self.n {
            return Some(Ring::new(self.n, self.seats.iter().map(|seat| seat - 1), first - 1));
        }
        let closed_up = self.seats.iter().map(|&seat| seat - 1 - u64::from(seat > first));
        let is_whole = self.seats.binary_search(&first).is_err();
        is_whole.then(|| Ring::new(self.n - 1, closed_up, first - 1))
    }
}

/// A run of seats that stay, and the gap after it.
#[derive(Clone, Copy, Debug)]
pub(super) struct KeptRun {
    pub kept: u32,
    pub gap: u32,
}

/// A circle cut open at the start of a run that stays. Positions count from 0 at the cut.
#[derive(Clone, Debug)]
pub(super) struct Ring {
    pub size: u32,
    pub kept: u32,
    pub stretches: Vec<KeptRun>,
    /// The position counted first.
    pub start: u32,
}

impl Ring {
    /// `kept` is ascending and not empty.
    fn new(size: u64, kept: impl Iterator<Item = u64>, start: u64) -> Self {
        let mut runs: Vec<(u64, u64)> = Vec::new();
        for position in kept {
            match runs.last_mut() {
                Some((_, end)) if *end == position => *end += 1,
                _ => runs.push((position, position + 1)),
            }
        }
        if runs.len() > 1 && runs[0].0 + size == runs[runs.len() - 1].1 {
            let (_, wrapped) = runs.remove(0);
            let last = runs.len() - 1;
            runs[last].1 += wrapped;
        }
        let cut = runs[0].0;
        let next_starts = runs[1..].iter().map(|run| run.0).chain([cut + size]);
        let stretch = |(&(first, end), next): (&(u64, u64), u64)| KeptRun {
            kept: (end - first) as u32,
            gap: (next - end) as u32,
        };
        let stretches: Vec<_> = runs.iter().zip(next_starts).map(stretch).collect();
        Self {
            size: size as u32,
            kept: stretches.iter().map(|stretch| stretch.kept).sum(),
            stretches,
            start: ((start + size - cut) % size) as u32,
        }
    }

    /// The number of people who must leave.
    pub fn turns(&self) -> u32 {
        self.size - self.kept
    }

    /// A bit for each seat that must leave, from the one counted first. The size is at most 128.
    pub fn leavers(&self) -> u128 {
        let (mut position, mut mask) = (self.size - self.start, 0);
        for stretch in &self.stretches {
            position += stretch.kept;
            for _ in 0..stretch.gap {
                mask |= 1 << (position % self.size);
                position += 1;
            }
        }
        mask
    }
}
