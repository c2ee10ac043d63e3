//! Following and tracing, against the literal simulation.

use proptest::prelude::*;

use super::sums::Sums;
use super::{Person, RunningSums};
use crate::circle::{Counts, Rule, Simulation, Start};
use crate::simd::{Level, vectorized};
use crate::survivor::survivor;
use crate::testing::seeded;

/// Stretches of counts of very different sizes, so that buckets overflow, stand empty and are cut anew.
fn counts() -> impl Strategy<Value = Vec<u64>> {
    let stretch = |bits: u32| proptest::collection::vec(1..=1u64 << bits, 1..60);
    let bits = prop_oneof![8 => 0..7u32, 2 => 7..20u32, 1 => 20..64u32];
    proptest::collection::vec(bits.prop_flat_map(stretch), 1..5).prop_map(|all| all.concat())
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn ranks_are_those_of_the_list(counts in counts(), at_once in 1..70usize) {
        let (mut sums, signed) = (Sums::new(), Vec::from_iter(counts.iter().map(|&c| c as i64)));
        let is_whole = signed.chunks(at_once).all(|counts| sums.extend(counts).unwrap());
        prop_assert_eq!(is_whole, sums.turns() == counts.len() as u64);
        let mut listed = Vec::new();
        for turn in 1..=sums.turns() {
            listed.push(counts[..turn as usize].iter().sum::<u64>());
            prop_assert_eq!(Some(&sums.sum(turn)), listed.last());
        }
        for x in listed.iter().flat_map(|&sum| [sum / 2, sum - 1, sum, sum + 1]) {
            let expected = (listed.partition_point(|&sum| sum < x) as u64, listed.contains(&x));
            for level in Level::available() {
                prop_assert_eq!(vectorized!(level, simd => sums.rank(simd, x)), expected);
            }
        }
    }

    #[test]
    fn only_the_survivor_is_followed_to_the_end(
        counts in counts(), first in 1..90u64, has_first_out: bool,
    ) {
        let start = if has_first_out { Start::FirstOut(1u8.into()) } else { Start::default() };
        let rule = Rule::counts(Counts::repeating(&counts).unwrap()).with_start(start).unwrap();
        let sizes = [1, 2, first + 2, first + 3, first + 60];
        let last = |n| Person { n, seat: Simulation::new(n, &rule).unwrap().last().unwrap() };
        let expected = sizes.map(last);
        let circles = sizes.map(|n| Vec::from_iter((1..=n).map(|seat| Person { n, seat })));
        for level in Level::available() {
            let follower = RunningSums::new(rule.clone(), level);
            prop_assert_eq!(follower.reach(sizes[4]).unwrap(), (sizes[4], None));
            for from in [0, 2] {
                let found = follower.survivors(&circles[from..].concat()).unwrap();
                prop_assert_eq!(&found, &expected[from..]);
            }
            let is_small = counts.iter().all(|&count| count <= first);
            for Person { n, seat } in expected {
                let traced = follower.trace(n);
                prop_assert!(traced == Some(seat) || (traced.is_none() && !(is_small && n > first)));
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    /// Enough neighbours for the vectors, with counts on both sides of the largest that they take.
    #[test]
    fn crowds_leave_the_survivors_of_the_recurrence(
        mut counts in (2..40u64).prop_flat_map(|most| proptest::collection::vec(1..=most, 1..50)),
        large in proptest::option::of(2040..2056u64),
        (first, len, stride) in (2000..9000u64, 15..200usize, 1..4usize),
    ) {
        counts.extend(large.into_iter().flat_map(|count| [count; 40]));
        let rule = Rule::counts(Counts::repeating(&counts).unwrap());
        let first = if large.is_some() { first * 20 } else { first };
        let sizes = Vec::from_iter((first..).step_by(stride).take(if large.is_some() { 40 } else { len }));
        let last = |&n: &u64| Person { n, seat: survivor(n, &rule).unwrap() };
        let expected = Vec::from_iter(sizes.iter().map(last));
        // Seats that ascend with the sizes, and hold the survivor of one of them.
        for Person { seat, .. } in expected.iter().step_by(7) {
            let people = Vec::from_iter(sizes.iter().map(|&n| Person { n, seat: n.min(*seat) }));
            let follower = RunningSums::new(rule.clone(), Level::best());
            follower.reach(first + 600).unwrap();
            let wanted = Vec::from_iter(people.iter().copied().filter(|it| expected.contains(it)));
            prop_assert_eq!(follower.survivors(&people).unwrap(), wanted);
        }
    }
}
