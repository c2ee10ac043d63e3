//! The numbers at which a run of turns would remove two neighbours.

use super::AffineMap;

pub struct Filter {
    index: AffineMap,
    /// For each residue, a bit for it and for each of the next 31: set if the number is allowed.
    allowed: Vec<u32>,
}

impl Filter {
    /// `allowed` has a 1 for each number that is: one period, and 32 more.
    pub(super) fn new(mut allowed: Vec<u32>, period: u32) -> Self {
        for residue in (1..allowed.len()).rev() {
            allowed[residue - 1] |= allowed[residue] << 1;
        }
        Self { index: AffineMap::new(0, 1, period), allowed }
    }

    /// Whether a number is allowed, given how to take it through a map.
    #[inline(always)]
    pub fn allows(&self, through: impl FnOnce(&AffineMap) -> u32) -> bool {
        self.allowed[through(&self.index) as usize] & 1 == 1
    }

    /// A bit for each of the 32 numbers from `first`.
    #[inline(always)]
    pub(super) fn allowed_from(&self, first: u64) -> u32 {
        self.allowed[self.index.at(first) as usize]
    }
}
