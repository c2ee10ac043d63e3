//! The fixed seats of a block, as those of them that must leave do so.

use super::block::SeatSets;

/// What is left of the fixed seats.
#[derive(Clone, Debug)]
pub(super) struct Remnant {
    pub len: u32,
    /// A bit for each seat that is in the block's sets.
    pub kept: u64,
    /// For each other seat, how much lower the remnant's number is without it.
    weights: Vec<usize>,
}

impl Remnant {
    /// Every remnant, from the one with no leaver to the whole.
    ///
    /// Neighbours that must leave cannot be told apart, so a remnant's number has one digit for each
    /// run of them: how many are left.
    pub fn all(block: &SeatSets) -> Vec<Self> {
        let mut remnants = vec![Self { len: 0, kept: 0, weights: Vec::new() }];
        let seats: Vec<bool> =
            (block.open..block.n).map(|seat| block.fixed >> seat & 1 == 1).collect();
        for run in seats.chunk_by(|left, right| !left && !right) {
            let weight = remnants.len();
            let counts = if run[0] { 1..=1 } else { 0..=run.len() };
            let longer = |count: usize| {
                remnants.iter().map(move |earlier| Self {
                    len: earlier.len + count as u32,
                    kept: earlier.kept | u64::from(run[0]) << earlier.len,
                    weights: [&earlier.weights[..], &vec![weight; count]].concat(),
                })
            };
            remnants = counts.flat_map(longer).collect();
        }
        remnants
    }

    /// How much lower its number is without the seats `gone`.
    #[inline(always)]
    pub fn weight(&self, mut gone: u64) -> usize {
        let mut weight = 0;
        while gone != 0 {
            weight += self.weights[gone.trailing_zeros() as usize];
            gone &= gone - 1;
        }
        weight
    }
}
