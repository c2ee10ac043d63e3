//! Moving bits to and from the places that a mask picks.

use fearless_simd::Simd;

/// One instruction each where the level has BMI2, and a loop elsewhere.
pub(crate) trait Bits: Simd {
    /// The low bits of `bits`, spread over the set bits of `mask`.
    #[inline(always)]
    fn deposit(self, mut bits: u64, mut mask: u64) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if self.level().as_avx2().is_some() {
            // SAFETY: holding this level proves that the processor has BMI2.
            return unsafe { std::arch::x86_64::_pdep_u64(bits, mask) };
        }
        let mut spread = 0;
        while bits != 0 && mask != 0 {
            spread |= (bits & 1) * (mask & mask.wrapping_neg());
            (bits, mask) = (bits >> 1, mask & (mask - 1));
        }
        spread
    }

    /// `bits`, closed up over the set bits of `holes`.
    #[inline(always)]
    fn close_up(self, mut bits: u64, mut holes: u64) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if self.level().as_avx2().is_some() {
            // SAFETY: holding this level proves that the processor has BMI2.
            return unsafe { std::arch::x86_64::_pext_u64(bits, !holes) };
        }
        while holes != 0 {
            let below = !holes & (holes - 1);
            bits = bits & below | (bits >> 1) & !below;
            holes = (holes & (holes - 1)) >> 1;
        }
        bits
    }
}

impl<S: Simd> Bits for S {}
