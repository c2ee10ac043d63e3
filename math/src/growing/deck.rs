//! The literal deck, to which every other method is held.

use super::Shuffle;

pub(super) struct Deck {
    shuffle: Shuffle,
    pub stage: u64,
    /// From the top. The rest of the endless deck follows, from the card `drawn + 1`.
    cards: Vec<u64>,
    drawn: u64,
}

impl Deck {
    pub fn new(shuffle: Shuffle) -> Self {
        Self { shuffle, stage: 0, cards: Vec::new(), drawn: 0 }
    }

    /// Does the next stage, and gives the card that it finds.
    pub fn deal(&mut self) -> u64 {
        self.stage += 1;
        let stage = self.stage as usize;
        let Some(code) = self.shuffle.0 else {
            let mut upper = self.take(2 * stage);
            let lower = upper.split_off(stage);
            self.interleave(lower, upper);
            return self.cards[0];
        };
        let mut left = self.take(2 * stage - 1);
        let mut right = left.split_off(stage);
        let expelled = left.pop().expect("the stage is at least 1");
        if code.left_is_inner {
            left.reverse();
        }
        if !code.right_is_inner {
            right.reverse();
        }
        let (first, second) = if code.right_leads { (right, left) } else { (left, right) };
        self.interleave(first, second);
        expelled
    }

    /// The place of `card`, or 0 if it has been expelled.
    pub fn place(&self, card: u64) -> u64 {
        if card > self.drawn {
            return self.cards.len() as u64 + card - self.drawn;
        }
        self.cards.iter().position(|&other| other == card).map_or(0, |at| at as u64 + 1)
    }

    fn take(&mut self, count: usize) -> Vec<u64> {
        while self.cards.len() < count {
            self.drawn += 1;
            self.cards.push(self.drawn);
        }
        std::mem::take(&mut self.cards)
    }

    fn interleave(&mut self, first: Vec<u64>, second: Vec<u64>) {
        self.cards = first.into_iter().zip(second).flat_map(<[u64; 2]>::from).collect();
    }
}
