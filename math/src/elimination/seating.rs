//! Who is still in, and where the count stands: the state that every method shares, and saves.

use std::sync::Arc;

use num_traits::{ToPrimitive, Zero};
use serde::{Deserialize, Serialize};

use crate::circle::{Count, Reads, Rule, Start, Turn};
use crate::interrupt;
use crate::{Error, Result};

/// Filled between two looks at whether the run is cancelled.
const WORDS_AT_ONCE: usize = 1 << 20;

/// A circle part of the way through its count, in the same form for every method and level.
///
/// Clones share the lists, so that saving a large circle does not copy it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    /// How many have left.
    pub turn: u64,
    /// How many of those left sit before the next to be counted. For a count that reads the seats
    /// it is `before`, so a gap above everyone makes it `left`, and not 0.
    pub(super) rank: u64,
    /// Bit `i % 64` of word `i / 64` is set while seat `i + 1` is taken.
    present: Arc<Vec<u64>>,
    /// The seat that left last, for a count that reads the seats.
    #[serde(default, skip_serializing_if = "Zero::is_zero")]
    last: u64,
    /// Whether the count in a line is going back, towards seat 1.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_back: bool,
    /// Where there are several lives, those lost at each seat, packed as [`Lives`] says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lost: Option<Arc<Vec<u64>>>,
}

impl Snapshot {
    pub(super) fn bytes(n: f64, rule: &Rule) -> f64 {
        n / 8.0 * (1 + Lives::width(rule.lives())) as f64
    }

    /// For a circle that holds the starting seat, and fits in memory.
    pub(super) fn at_start(n: u64, rule: &Rule) -> Result<Self> {
        let words = n.div_ceil(64) as usize;
        let mut present = Vec::with_capacity(words);
        while present.len() < words {
            interrupt::check()?;
            present.resize(words.min(present.len() + WORDS_AT_ONCE), u64::MAX);
        }
        present[words - 1] >>= n.wrapping_neg() % 64;
        let rank = rule.start().seat().to_u64().map_or(0, |seat| seat - 1);
        let lost = Lives::words(n, rule.lives()).map(|words| vec![0; words].into());
        Ok(Self { turn: 0, rank, present: present.into(), last: 0, is_back: false, lost })
    }

    /// Fails unless the count can go on from here, in a circle of `n`.
    pub(super) fn ensure_of(&self, n: u64, rule: &Rule) -> Result<()> {
        let left: u64 = self.present.iter().map(|word| u64::from(word.count_ones())).sum();
        let is_sound = self.present.len() as u64 == n.div_ceil(64)
            && self.present.last().is_some_and(|last| last >> ((n - 1) % 64) <= 1)
            && n.checked_sub(self.turn) == Some(left)
            && self.rank < left.max(1) + u64::from(self.last > 0)
            && self.lost.as_ref().map(|lost| lost.len()) == Lives::words(n, rule.lives());
        if is_sound {
            return Ok(());
        }
        Err(Error::bad_input(format!(
            "the saved circle is not one of {n} people; delete the checkpoint and start again"
        )))
    }

    /// Without what the rule cannot tell apart, in which the methods may differ.
    pub(super) fn tidied(mut self, left: u64, rule: &Rule) -> Self {
        if !reads_seats(rule) {
            (self.rank, self.last) = (self.rank % left.max(1), 0);
        }
        self.is_back &= 0 < self.rank && self.rank + 1 < left;
        self
    }

    pub(super) fn words(&self) -> &[u64] {
        &self.present
    }

    /// Copies the lists, if a clone still shares them.
    pub(super) fn seating(&mut self, n: u64, rule: &Rule) -> Seating<'_> {
        let Self { turn, rank, present, last, is_back, lost } = self;
        let lost = lost.as_mut().map_or(&mut [][..], |lost| &mut Arc::make_mut(lost)[..]);
        Seating {
            n,
            is_first_chosen: matches!(rule.start(), Start::FirstOut(_)),
            gone: turn,
            rank,
            last,
            is_back,
            words: &mut Arc::make_mut(present)[..],
            lives: Lives { lost, spare: rule.lives() - 1, width: Lives::width(rule.lives()) },
        }
    }
}

/// A [`Snapshot`] while it is counted on.
pub(super) struct Seating<'a> {
    n: u64,
    is_first_chosen: bool,
    pub gone: &'a mut u64,
    pub rank: &'a mut u64,
    last: &'a mut u64,
    pub is_back: &'a mut bool,
    pub words: &'a mut [u64],
    pub lives: Lives<'a>,
}

impl Seating<'_> {
    pub fn left(&self) -> u64 {
        self.n - *self.gone
    }

    /// Whether the next to be counted leaves with no count, as the first out.
    pub fn is_chosen(&self) -> bool {
        self.is_first_chosen && *self.gone == 0
    }

    pub fn turn(&self) -> Turn {
        Turn { number: *self.gone + 1, left: self.left(), last: *self.last, before: *self.rank }
    }

    pub fn note_departure(&mut self, seat: u64) {
        (*self.gone, *self.last) = (*self.gone + 1, seat);
    }
}

pub(super) fn vacate(words: &mut [u64], seat: u64) {
    words[((seat - 1) / 64) as usize] ^= 1 << ((seat - 1) % 64);
}

/// How many lives each seat has lost, in `width` bits apiece, from the low end of each word.
///
/// A last life is not recorded, since its owner leaves.
pub(super) struct Lives<'a> {
    lost: &'a mut [u64],
    /// At first, all but one.
    spare: u64,
    width: u64,
}

impl Lives<'_> {
    /// A power of two, so that no seat lies across two words. It is 0 for one life.
    fn width(lives: u64) -> u64 {
        (lives - 1).checked_ilog2().map_or(0, |top| u64::from(top + 1).next_power_of_two())
    }

    fn words(n: u64, lives: u64) -> Option<usize> {
        (lives > 1).then(|| n.div_ceil(64 / Self::width(lives)) as usize)
    }

    fn locate(&self, seat: u64) -> (usize, u64) {
        let bit = (seat - 1) * self.width;
        ((bit / 64) as usize, bit % 64)
    }

    /// How many lives `seat` can lose, and stay in.
    pub fn spare(&self, seat: u64) -> u64 {
        let (word, shift) = self.locate(seat);
        self.spare.saturating_sub(self.lost[word] >> shift & u64::MAX >> (64 - self.width))
    }

    /// There must be as many to spare.
    pub fn lose(&mut self, seat: u64, lives: u64) {
        let (word, shift) = self.locate(seat);
        self.lost[word] += lives << shift;
    }
}

/// Whether a turn's count depends on who has left.
pub(super) fn reads_seats(rule: &Rule) -> bool {
    matches!(rule.count(), Count::Formula(formula) if formula.reads() == Reads::Seats)
}
