//! From a rank to a seat, for counts that do not simply go on round the circle.

use super::kernel::{CountTree, Finger};
use super::seating::vacate;
use crate::simd::Level;

/// Crossing this many words takes about as long as a search of the tree.
const WORDS_A_SEARCH: u64 = 8;

#[derive(Clone, Debug)]
pub(super) struct Finder {
    way: Way,
    level: Level,
}

#[derive(Clone, Debug)]
enum Way {
    /// `excess` is how many more words it has crossed than a tree would have cost, if it adapts.
    Finger {
        finger: Finger,
        excess: Option<u64>,
    },
    Tree(CountTree),
}

impl Finder {
    pub fn with_tree(words: &[u64], level: Level) -> Self {
        Self { way: Way::Tree(CountTree::over(words, level)), level }
    }

    /// If it `adapts`, it builds a tree once the finger has proved slower.
    pub fn with_finger(adapts: bool, level: Level) -> Self {
        Self { way: Way::Finger { finger: Finger::default(), excess: adapts.then_some(0) }, level }
    }

    /// The seat of the person of this rank.
    pub fn find(&mut self, words: &[u64], rank: u64) -> u64 {
        self.adapt(words);
        match &mut self.way {
            Way::Tree(tree) => tree.find(words, self.level, rank),
            Way::Finger { finger, excess } => {
                let (seat, crossed) = finger.find(words, self.level, rank);
                *excess = excess.map(|excess| (excess + crossed).saturating_sub(WORDS_A_SEARCH));
                seat
            }
        }
    }

    /// Builds the tree, once going without it has cost as much as building it does.
    fn adapt(&mut self, words: &[u64]) {
        if let Way::Finger { excess: Some(excess), .. } = self.way
            && excess > words.len() as u64 + WORDS_A_SEARCH
        {
            self.way = Way::Tree(CountTree::over(words, self.level));
        }
    }

    /// Removes the people of these ranks, one after another, and replaces each rank by the seat.
    pub fn take(&mut self, words: &mut [u64], ranks: &mut [u64]) {
        for at in 0..ranks.len() {
            self.adapt(words);
            if let Way::Tree(tree) = &mut self.way {
                return tree.take(words, self.level, &mut ranks[at..]);
            }
            ranks[at] = self.find(words, ranks[at]);
            vacate(words, ranks[at]);
        }
    }
}
