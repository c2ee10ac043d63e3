//! Which vector instructions to use, chosen at run time.

use fearless_simd::Fallback;

/// A set of vector instructions. Holding one proves that the processor has it.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    Portable(Fallback),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
}

impl Level {
    /// The names that cap the level, each with its vector width in bits.
    pub const CAPS: [(&str, u32); 4] = [("none", 0), ("neon", 128), ("avx2", 256), ("avx512", 512)];

    /// Every level of this processor, narrowest first.
    pub fn available() -> Vec<Self> {
        #[allow(unused_mut, reason = "other processors have the portable level alone")]
        let mut levels = vec![Self::portable()];
        #[cfg(target_arch = "aarch64")]
        levels.extend(fearless_simd::Level::new().as_neon().map(Self::Neon));
        #[cfg(target_arch = "x86_64")]
        {
            let detected = fearless_simd::Level::new();
            levels.extend(detected.as_avx2().map(Self::Avx2));
            levels.extend(detected.as_avx512().map(Self::Avx512));
        }
        levels
    }

    pub fn portable() -> Self {
        Self::Portable(Fallback::new())
    }

    pub fn best() -> Self {
        Self::at_most(u32::MAX)
    }

    /// The widest level of this processor whose vectors have at most `bits` bits.
    pub fn at_most(bits: u32) -> Self {
        let widest = Self::available().into_iter().rfind(|level| level.bits() <= bits);
        widest.unwrap_or_else(Self::portable)
    }

    pub fn name(self) -> &'static str {
        self.cap().0
    }

    pub fn bits(self) -> u32 {
        self.cap().1
    }

    fn cap(self) -> (&'static str, u32) {
        Self::CAPS[match self {
            Self::Portable(_) => 0,
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => 1,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => 2,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => 3,
        }]
    }
}

/// `vectorized!(level, simd => body)` compiles `body` once for each level, with `simd` bound to
/// that level's `fearless_simd::Simd` token. What `body` calls must be `#[inline(always)]`, or it
/// is compiled without the level's instructions.
macro_rules! vectorized {
    (@with $token:ident, $simd:pat => $body:expr) => {{
        let $simd = $token;
        ::fearless_simd::Simd::vectorize($token, #[inline(always)] || $body)
    }};
    ($level:expr, $simd:pat => $body:expr) => {
        match $level {
            $crate::simd::Level::Portable(token) => {
                $crate::simd::vectorized!(@with token, $simd => $body)
            }
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Level::Neon(token) => {
                $crate::simd::vectorized!(@with token, $simd => $body)
            }
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx2(token) => {
                $crate::simd::vectorized!(@with token, $simd => $body)
            }
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx512(token) => {
                $crate::simd::vectorized!(@with token, $simd => $body)
            }
        }
    };
}
pub(crate) use vectorized;
