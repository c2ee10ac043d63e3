//! `(a + b t) mod m` with no division.

/// The map from `t` to `(a + b t) mod m`.
///
/// It holds `a / m` and `b / m` as 128-bit fractions, rounded up. For a 64-bit `t` the fractional
/// part of the sum is then less than 2^-62 too large, which `m < 2^32` cannot magnify to 1.
#[derive(Clone, Copy, Debug)]
pub struct AffineMap {
    constant: u128,
    slope: u128,
    /// The slope of the high word of a 128-bit `t`.
    high_slope: u128,
    modulus: u32,
}

impl AffineMap {
    pub fn new(constant: u64, slope: u64, modulus: u32) -> Self {
        let wide = u128::from(modulus);
        let fraction = |numerator: u128| {
            let shifted = (numerator % wide) << 64;
            ((shifted / wide) << 64) + ((shifted % wide) << 64).div_ceil(wide)
        };
        Self {
            // The added 2^-64 makes up for the low word that `scale` drops.
            constant: fraction(constant.into()) + (1 << 64),
            slope: fraction(slope.into()),
            high_slope: fraction(u128::from(slope) << 64),
            modulus,
        }
    }

    pub fn modulus(&self) -> u32 {
        self.modulus
    }

    /// The map from `u` to this one's value at `t = factor * u`.
    pub fn scaled(&self, factor: u64) -> Self {
        let (constant, modulus) = (u64::from(self.at(0)), u64::from(self.modulus));
        Self::new(constant, u64::from(self.at(factor)) + modulus - constant, self.modulus)
    }

    #[inline(always)]
    pub fn at(&self, t: u64) -> u32 {
        self.scale(self.slope.wrapping_mul(t.into()))
    }

    #[inline(always)]
    pub fn at_wide(&self, t: u128) -> u32 {
        let low = self.slope.wrapping_mul((t as u64).into());
        self.scale(low.wrapping_add(self.high_slope.wrapping_mul(t >> 64)))
    }

    #[inline(always)]
    fn scale(&self, fraction: u128) -> u32 {
        (((fraction.wrapping_add(self.constant) >> 64) * u128::from(self.modulus)) >> 64) as u32
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::AffineMap;

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn matches_division(
            (a, b) in any::<(u64, u64)>(),
            t in prop_oneof![any::<u128>(), 0..3u128, u128::MAX - 2..=u128::MAX],
            m in prop_oneof![1..130u32, any::<u32>().prop_map(|m| m.max(1)), Just(u32::MAX)],
        ) {
            let (map, m) = (AffineMap::new(a, b, m), u128::from(m));
            let expected = |t: u128| ((u128::from(a) + u128::from(b) % m * (t % m)) % m) as u32;
            prop_assert_eq!(map.at_wide(t), expected(t));
            prop_assert_eq!(map.at(t as u64), expected((t as u64).into()));
            prop_assert_eq!(map.scaled(t as u64).at(7), expected(u128::from(t as u64) * 7));
        }
    }
}
