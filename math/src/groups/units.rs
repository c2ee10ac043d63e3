//! What a numbered unit of a group search or a census stands for.
//!
//! Checkpoints and shards hold those numbers, so this file is frozen, like the engine's `stored/`.

use num_integer::Integer;
use num_traits::One;

use super::ring::Ring;
use super::turns::Span;
use crate::BigUint;
use crate::limits::rough;

/// The seats that vary in a block of a census, with the cover and without.
pub(super) const OPEN_SEATS: u32 = 24;
pub(super) const OPEN_SEATS_UNCOVERED: u32 = 14;

pub(super) const NAIVE_STEPS_IN_UNIT: u64 = 1 << 15;

/// The size of the sets in a unit of a census and their fixed seats, if the unit is in share `index`
/// of `count`.
pub(super) fn block_of(n: u32, unit: u64, (index, count): (u64, u64)) -> Option<(u32, u64)> {
    let (fixed, size) = unit.div_rem(&u64::from(n - 1));
    ((size + fixed + u64::from(n)) % count == index).then_some((size as u32 + 1, fixed))
}

/// How many units a tree of residues aims for.
///
/// A checkpoint holds how many it got, which does not tell how the nodes were dealt out: 9 nodes
/// make three units whether they go three or four at a time.
pub(super) fn tree_units(ring: &Ring, span: &Span, is_backward: bool) -> usize {
    let (size, kept) = (f64::from(ring.size), f64::from(ring.kept));
    let (gaps, leavers) = (ring.stretches.len() as f64, size - kept);
    let (mut modulus, mut residues, mut alive, mut children) = (BigUint::one(), 1.0, 1.0, 0.0);
    for turn in 0..ring.turns() {
        if modulus < span.len {
            let circle = if is_backward { ring.kept + 1 + turn } else { ring.size - turn };
            modulus = modulus.lcm(&span.period(circle).into());
            residues = rough((&modulus).min(&span.len)).min(f64::MAX);
        }
        children += residues * alive;
        let turn = f64::from(turn);
        alive *= if is_backward {
            let open = 1.0 - (turn / leavers / (leavers / gaps)) * (1.0 - 1.0 / gaps);
            ((turn + 1.0 + gaps) / (kept + 1.0 + turn) * open).min(1.0)
        } else {
            (leavers - turn) / (size - turn)
        };
    }
    let work = match is_backward {
        true if gaps <= 4.0 => gaps * children * gaps.min(2.0),
        true => gaps * children * (10.0 + gaps / 2.0),
        false if ring.size <= 128 => children,
        false => children * (10.0 + gaps / 2.0),
    };
    (work * 8e-9 / 4e-3).clamp(1.0, 65_536.0) as usize
}

#[cfg(test)]
mod tests {
    //! The values are those of release 0.1.0. If a test fails, mend the code and not the test.

    use super::super::{Census, CensusMethod, Group};
    use super::*;
    use crate::circle::Start;
    use crate::simd::Level;

    fn ring(n: u64, stays: fn(&u64) -> bool, start: Start) -> Option<Ring> {
        Group::new(n, &Vec::from_iter((1..=n).filter(stays)), start).unwrap().ring()
    }

    #[test]
    fn trees_have_their_released_units() {
        let units = |n, stays, digits| {
            let len = BigUint::from(10u8).pow(digits);
            let span = Span { first: One::one(), stride: One::one(), len };
            let ring = ring(n, stays, Start::default()).unwrap();
            [false, true].map(|is_backward| tree_units(&ring, &span, is_backward))
        };
        assert_eq!(units(20, |&seat| seat <= 10, 4), [1, 1]);
        assert_eq!(units(30, |seat| seat % 2 == 0, 9), [5, 65_536]);
        assert_eq!(units(40, |&seat| seat <= 20, 11), [289, 1]);
        assert_eq!(units(40, |seat| seat % 10 < 5, 10), [96, 20]);
    }

    #[test]
    fn a_census_has_its_released_shards_and_units() {
        let census = |n, method| Census::new(n, method, Level::best()).unwrap();
        let sets = |census: Census| {
            let mut sets =
                Vec::from_iter((0..census.units()).flat_map(|at| census.run(at).unwrap()));
            sets.sort_unstable();
            sets
        };
        let cover = census(12, CensusMethod::Cover);
        assert_eq!(sets(cover.share(0, 3)), [2171, 3011, 3133, 3553]);
        assert_eq!(sets(cover.share(1, 3)), [1375, 1469, 1711, 2005, 2750, 3034, 3315, 3926, 4010]);
        assert_eq!(
            sets(census(15, CensusMethod::Backtrack).share(1, 4)),
            [10175, 10238, 12023, 12254, 15551, 15614, 15831, 15866, 16286, 16370]
        );
        assert_eq!(census(24, CensusMethod::Cover).units(), 23);
        assert_eq!(census(27, CensusMethod::Cover).units(), 26 << 4);
        assert_eq!(census(17, CensusMethod::Backtrack).units(), 16 << 3);
        assert_eq!(census(17, CensusMethod::Naive).units(), 374);
    }
}
