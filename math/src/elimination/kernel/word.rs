//! Finding set bits within one word.

use crate::simd::Level;

/// The best way that a level has to pick out the set bits of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Picker(Instructions);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Instructions {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Popcnt,
    /// Only where the processor has BMI2.
    #[cfg(target_arch = "x86_64")]
    Pdep,
}

impl Picker {
    pub fn new(level: Level) -> Self {
        Self(match level {
            // Both levels include BMI2.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) | Level::Avx512(_) if is_pdep_fast() => Instructions::Pdep,
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) | Level::Avx512(_) => Instructions::Popcnt,
            _ => Instructions::Portable,
        })
    }

    /// Every way that this processor has, even where it is slow.
    #[cfg(test)]
    pub fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("bmi2") {
            return [Instructions::Portable, Instructions::Popcnt, Instructions::Pdep]
                .map(Self)
                .into();
        }
        vec![Self(Instructions::Portable)]
    }

    /// The position of the set bit of `word` that has `rank` set bits below it. There must be one.
    #[inline(always)]
    pub fn select(self, word: u64, rank: u64) -> u64 {
        match self.0 {
            Instructions::Portable => select_by_bytes(word, rank),
            #[cfg(target_arch = "x86_64")]
            Instructions::Popcnt => select_by_halves(word, rank),
            #[cfg(target_arch = "x86_64")]
            Instructions::Pdep => self.pick(word, 1 << rank).trailing_zeros().into(),
        }
    }

    /// The set bits of `word` whose ranks are set in `ranks`.
    #[inline(always)]
    pub fn pick(self, word: u64, ranks: u64) -> u64 {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: this way is chosen only where the processor has BMI2.
            Instructions::Pdep => unsafe { std::arch::x86_64::_pdep_u64(ranks, word) },
            _ => pick_by_bits(word, ranks),
        }
    }

    /// Whether [`Self::pick`] takes no longer for many bits than for one.
    pub fn picks_at_once(self) -> bool {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Instructions::Pdep => true,
            _ => false,
        }
    }
}

/// AMD and Hygon processors before Zen 3 (family 0x19) run `pdep` in microcode, bit by bit.
#[cfg(target_arch = "x86_64")]
fn is_pdep_fast() -> bool {
    use std::arch::x86_64::__cpuid;
    static IS_FAST: crate::Lazy<bool> = crate::Lazy::new(|| {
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

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn select_by_halves(mut word: u64, mut rank: u64) -> u64 {
    use std::hint::select_unpredictable;
    let mut position = 0;
    for half in [32, 16, 8] {
        let below = u64::from((word & ((1 << half) - 1)).count_ones());
        let shift = select_unpredictable(rank >= below, half, 0);
        rank = select_unpredictable(rank >= below, rank.wrapping_sub(below), rank);
        (word, position) = (word >> shift, position + shift);
    }
    position + u64::from(SELECT_IN_BYTE[(word & 0xff) as usize][rank as usize & 7])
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
                for picker in Picker::available() {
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
