//! Finding set bits within one word.

use crate::kernel::Level;

/// The best way that a level has to pick out the set bits of a word.
#[derive(Clone, Copy, Debug)]
pub(super) struct Picker {
    /// Only ever true where the processor has BMI2.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code, reason = "pdep is x86 only"))]
    has_fast_pdep: bool,
}

impl Picker {
    pub fn new(level: Level) -> Self {
        let has_fast_pdep = match level {
            // Both levels include BMI2.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) | Level::Avx512(_) => is_pdep_fast(),
            _ => false,
        };
        Self { has_fast_pdep }
    }

    /// The position of the set bit of `word` that has `rank` set bits below it. There must be one.
    #[inline(always)]
    pub fn select(self, word: u64, rank: u64) -> u64 {
        match self.pdep(1 << rank, word) {
            Some(bit) => bit.trailing_zeros().into(),
            None => select_by_bytes(word, rank),
        }
    }

    /// The set bits of `word` whose ranks are set in `ranks`.
    #[inline(always)]
    pub fn pick(self, word: u64, ranks: u64) -> u64 {
        self.pdep(ranks, word).unwrap_or_else(|| pick_by_bits(word, ranks))
    }

    pub fn picks_at_once(self) -> bool {
        self.has_fast_pdep
    }

    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables, reason = "pdep is x86 only"))]
    fn pdep(self, source: u64, mask: u64) -> Option<u64> {
        #[cfg(target_arch = "x86_64")]
        if self.has_fast_pdep {
            // SAFETY: `new` sets the flag only for levels that prove BMI2.
            return Some(unsafe { std::arch::x86_64::_pdep_u64(source, mask) });
        }
        None
    }
}

/// AMD and Hygon processors before Zen 3 (family 0x19) run `pdep` in microcode, bit by bit.
#[cfg(target_arch = "x86_64")]
fn is_pdep_fast() -> bool {
    use std::arch::x86_64::__cpuid;
    static IS_FAST: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        #[allow(unused_unsafe, reason = "older compilers need it")]
        // SAFETY: every x86-64 processor has leaves 0 and 1.
        let (vendor, signature) = unsafe { (__cpuid(0).ebx, __cpuid(1).eax) };
        let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
        !matches!(&vendor.to_le_bytes(), b"Auth" | b"Hygo") || family >= 0x19
    });
    *IS_FAST
}

/// `SELECT_IN_BYTE[byte][rank]`.
static SELECT_IN_BYTE: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut rest, mut rank) = (byte, 0);
        while rest != 0 {
            table[byte][rank] = rest.trailing_zeros() as u8;
            rest &= rest - 1;
            rank += 1;
        }
        byte += 1;
    }
    table
};

#[inline(always)]
fn select_by_bytes(word: u64, rank: u64) -> u64 {
    const ONES: u64 = u64::MAX / 0xff;
    const TOPS: u64 = ONES << 7;
    let in_pairs = word - (word >> 1 & (0x55 * ONES));
    let in_nibbles = (in_pairs & (0x33 * ONES)) + (in_pairs >> 2 & (0x33 * ONES));
    let in_bytes = (in_nibbles + (in_nibbles >> 4)) & (0x0f * ONES);
    let through_byte = in_bytes.wrapping_mul(ONES);
    // Totals and ranks are below 128, so a byte's top bit survives exactly where total <= rank.
    let is_passed = (((rank * ONES) | TOPS) - through_byte) & TOPS;
    let shift = (is_passed >> 7).wrapping_mul(ONES) >> 56 << 3;
    let rank_in_byte = rank - (through_byte << 8 >> shift & 0xff);
    shift + u64::from(SELECT_IN_BYTE[(word >> shift & 0xff) as usize][rank_in_byte as usize & 7])
}

fn pick_by_bits(mut word: u64, mut ranks: u64) -> u64 {
    let mut picked = 0;
    while word != 0 {
        let rest = word & (word - 1);
        picked |= (word ^ rest) * (ranks & 1);
        (word, ranks) = (rest, ranks >> 1);
    }
    picked
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn every_level_finds_the_same_bits(a: u64, b: u64, ranks: u64) {
            for word in [a, a & b, a | b, u64::MAX, 1, 1 << 63] {
                let bits: Vec<u64> = (0..64).filter(|bit| word >> bit & 1 == 1).collect();
                for picker in Level::available().into_iter().map(Picker::new) {
                    let mut picked = 0;
                    for (rank, &bit) in (0..).zip(&bits) {
                        prop_assert_eq!(picker.select(word, rank), bit);
                        picked |= (ranks >> rank & 1) << bit;
                    }
                    prop_assert_eq!(picker.pick(word, ranks), picked);
                }
            }
        }
    }
}
