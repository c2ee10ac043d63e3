//! The cards that have been started, and whose rows are not all written.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::math::growing::{Spot, Walk};

/// No card is started while this many, or this many rows of positions, wait for an earlier card.
pub(super) const MOST_HELD: usize = 1 << 20;

/// A task has enough cards to keep its lanes full, and few enough that lending them is cheap.
const FEWEST_LENT: usize = 256;
const MOST_LENT: usize = 1 << 14;

#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "StoredEntry", into = "StoredEntry")]
pub(crate) struct Entry {
    pub walk: Walk,
    /// Each is a stage, and the card's place after it.
    pub positions: Vec<(u64, u64)>,
    pub is_over: bool,
}

/// The key, the stage, the place, the next stop, the positions, and whether it is over. It has no
/// names, as a checkpoint may hold a million.
type StoredEntry = (u64, u64, u64, u64, Vec<(u64, u64)>, bool);

impl From<StoredEntry> for Entry {
    fn from((key, stage, place, until, positions, is_over): StoredEntry) -> Self {
        Self { walk: Walk { key, spot: Spot { stage, place }, until }, positions, is_over }
    }
}

impl From<Entry> for StoredEntry {
    fn from(Entry { walk: Walk { key, spot, until }, positions, is_over }: Entry) -> Self {
        (key, spot.stage, spot.place, until, positions, is_over)
    }
}

impl Entry {
    pub fn new(walk: Walk) -> Self {
        Self { walk, positions: Vec::new(), is_over: false }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Saved {
    /// How many keys of the whole job have all their rows written.
    written: u64,
    /// Those that follow them.
    entries: VecDeque<Entry>,
    /// By all cards together. It serves only to show progress.
    stages_walked: f64,
}

impl Saved {
    pub fn before(place: u64) -> Self {
        Self { written: place, entries: VecDeque::new(), stages_walked: 0.0 }
    }
}

pub(crate) struct Pool {
    saved: Saved,
    /// The places of the entries that are neither over nor lent, ascending.
    idle: Vec<u64>,
    /// The entries that are not over.
    open: usize,
    held_positions: usize,
    /// With more tasks than threads, the card that the table waits for would stand in a queue.
    free_threads: usize,
    threads: usize,
    /// How many cards a task should get. It follows how many the last one finished.
    batch: usize,
}

impl Pool {
    pub fn new(saved: Saved, threads: usize) -> Self {
        let places = saved.entries.iter().zip(saved.written..);
        let idle = Vec::from_iter(places.filter(|(entry, _)| !entry.is_over).map(|(_, at)| at));
        let held_positions = saved.entries.iter().map(|entry| entry.positions.len()).sum();
        let (open, batch) = (idle.len(), FEWEST_LENT);
        Self { saved, idle, open, held_positions, free_threads: threads, threads, batch }
    }

    pub fn save(&self) -> Saved {
        self.saved.clone()
    }

    pub fn is_empty(&self) -> bool {
        self.saved.entries.is_empty()
    }

    /// The place of the first key that has not been started.
    pub fn next_place(&self) -> u64 {
        self.saved.written + self.saved.entries.len() as u64
    }

    pub fn stages_walked(&self) -> f64 {
        self.saved.stages_walked
    }

    /// The first is the one that the table waits for.
    pub fn open_walks(&self) -> impl Iterator<Item = &Walk> {
        self.saved.entries.iter().filter(|entry| !entry.is_over).map(|entry| &entry.walk)
    }

    /// Starts as many of `walks` as the threads need.
    pub fn admit(&mut self, walks: impl Iterator<Item = Walk>) {
        let room = MOST_HELD.saturating_sub(self.saved.entries.len());
        for walk in walks.take((self.batch * self.threads).saturating_sub(self.open).min(room)) {
            self.idle.push(self.next_place());
            self.saved.entries.push_back(Entry::new(walk));
            self.open += 1;
        }
    }

    /// A thread's share of the open cards, the earliest first.
    pub fn lend(&mut self) -> Option<(Vec<u64>, Vec<Walk>)> {
        let count = match self.held_positions < MOST_HELD {
            true => self.open.div_ceil(self.threads).min(self.batch).min(self.idle.len()),
            false => usize::from(self.idle.first() == Some(&self.saved.written)),
        };
        if count == 0 || self.free_threads == 0 {
            return None;
        }
        self.free_threads -= 1;
        let places = Vec::from_iter(self.idle.drain(..count));
        let walk = |place: &u64| self.saved.entries[(place - self.saved.written) as usize].walk;
        let walks = places.iter().map(walk).collect();
        Some((places, walks))
    }

    pub fn take_back(&mut self, lent: Vec<(u64, Entry)>, walked: impl Fn(&Walk, &Walk) -> f64) {
        let open_before = self.open;
        for (place, mut later) in lent {
            let entry = &mut self.saved.entries[(place - self.saved.written) as usize];
            self.saved.stages_walked += walked(&entry.walk, &later.walk);
            self.held_positions += later.positions.len();
            entry.positions.append(&mut later.positions);
            (entry.walk, entry.is_over) = (later.walk, later.is_over);
            if later.is_over { self.open -= 1 } else { self.idle.push(place) }
        }
        self.idle.sort();
        self.free_threads += 1;
        self.batch = (2 * (open_before - self.open)).clamp(FEWEST_LENT, MOST_LENT);
    }

    /// Gives `write` each entry whose turn has come, for it to take the rows.
    pub fn write(&mut self, mut write: impl FnMut(&mut Entry) -> Result<()>) -> Result<()> {
        while let Some(first) = self.saved.entries.front_mut() {
            self.held_positions -= first.positions.len();
            write(first)?;
            if !first.is_over {
                break;
            }
            self.saved.entries.pop_front();
            self.saved.written += 1;
        }
        Ok(())
    }
}
