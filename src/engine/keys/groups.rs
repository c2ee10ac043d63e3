//! Sorting keys into groups, each of which one job answers as quickly as it would a range.
//!
//! An *axis* is a flag of the keys that is also a column, such as `-n`, so a job can take many of
//! its numbers at once and its rows still say whose they are. A group is a grid: some numbers on
//! each axis and one for each other flag, where every combination is a key. So no row is computed
//! that nobody asked for.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::Key;
use crate::BigInt;
use crate::engine::Value;

pub(super) struct Group {
    /// For each flag of the keys, its numbers in ascending order.
    pub numbers: Vec<Vec<BigInt>>,
    /// The places of its keys in their list, in no order.
    pub members: Vec<usize>,
}

/// The groups of `keys`, by their first members. `axes` are places in a key.
pub(super) fn groups(keys: &[Key], axes: &[usize]) -> Vec<Group> {
    let width = keys.first().map_or(0, |key| key.numbers.len());
    // Lines along one axis, and then those that are alike side by side.
    let lines = |axis: Option<usize>| {
        let others = Vec::from_iter((0..width).filter(|&at| Some(at) != axis));
        let compare =
            |a: &usize, b: &usize| compare_at(&others, &keys[*a].numbers, &keys[*b].numbers);
        let mut order = Vec::from_iter(0..keys.len());
        order.sort_by(compare);
        Vec::from_iter(order.chunk_by(|a, b| compare(a, b).is_eq()).map(<[usize]>::to_vec))
    };
    let fewest =
        axes.iter().map(|&axis| (axis, lines(Some(axis)))).min_by_key(|(_, all)| all.len());
    let (axis, lines) = fewest.map_or_else(|| (None, lines(None)), |(axis, all)| (Some(axis), all));
    let mut groups = Vec::from_iter(lines.into_iter().map(|line| Group::of_line(keys, line, axis)));
    for &other in axes.iter().filter(|&&other| Some(other) != axis) {
        groups = merged_along(other, groups);
    }
    groups.sort_by_cached_key(|group| group.members.iter().min().copied());
    groups
}

pub(super) fn compare_at(places: &[usize], a: &[Value], b: &[Value]) -> Ordering {
    first_difference(places.iter().map(|&at| a[at].compare(&b[at])))
}

pub(super) fn first_difference(mut orders: impl Iterator<Item = Ordering>) -> Ordering {
    orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

impl Group {
    pub fn of_one(key: &Key) -> Self {
        Self::of_line(std::slice::from_ref(key), vec![0], None)
    }

    fn of_line(keys: &[Key], members: Vec<usize>, axis: Option<usize>) -> Self {
        let numbers = (0..keys[members[0]].numbers.len()).map(|at| {
            let some = if Some(at) == axis { &members[..] } else { &members[..1] };
            ascending(some.iter().filter_map(|&member| keys[member].numbers[at].to_integer()))
        });
        Self { numbers: numbers.collect(), members }
    }
}

/// Joins the groups that differ only on `axis`.
fn merged_along(axis: usize, groups: Vec<Group>) -> Vec<Group> {
    let mut alike: BTreeMap<_, (Vec<BigInt>, Vec<usize>)> = BTreeMap::new();
    for Group { mut numbers, members } in groups {
        let own = std::mem::take(&mut numbers[axis]);
        let (on_axis, all_members) = alike.entry(numbers).or_default();
        on_axis.extend(own);
        all_members.extend(members);
    }
    let group = |(mut numbers, (on_axis, members)): (Vec<Vec<BigInt>>, (Vec<BigInt>, _))| {
        numbers[axis] = ascending(on_axis);
        Group { numbers, members }
    };
    alike.into_iter().map(group).collect()
}

fn ascending(numbers: impl IntoIterator<Item = BigInt>) -> Vec<BigInt> {
    let mut numbers = Vec::from_iter(numbers);
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn keys(numbers: impl IntoIterator<Item = [u64; 3]>) -> Vec<Key> {
        Vec::from_iter(numbers.into_iter().map(|numbers| Key::new(0, numbers.map(Value::Word))))
    }

    #[test]
    fn a_grid_in_any_order_is_one_group() {
        let grid = keys((0..600).map(|at| at * 7 % 600).map(|at| [at % 30 + 1, at / 30 + 1, 5]));
        assert_eq!(groups(&grid, &[0, 1]).len(), 1);
        assert_eq!(groups(&grid, &[0]).len(), 20);
        assert_eq!(groups(&grid, &[]).len(), 600);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn the_grids_hold_each_key_once_and_no_other(
            numbers in prop::collection::vec([1..6u64, 1..4u64, 1..3u64], 1..40),
            axes in prop::sample::subsequence(vec![0, 1, 2], 0..=3),
        ) {
            let mut members = Vec::new();
            for group in groups(&keys(numbers.clone()), &axes) {
                let mut own = Vec::from_iter(group.members.iter().map(|&at| numbers[at]));
                own.sort_unstable();
                own.dedup();
                prop_assert_eq!(own.len(), group.numbers.iter().map(Vec::len).product::<usize>());
                for (at, on_axis) in group.numbers.iter().enumerate() {
                    prop_assert!(on_axis.len() == 1 || axes.contains(&at));
                    prop_assert!(own.iter().all(|key| on_axis.contains(&key[at].into())));
                }
                members.extend(group.members);
            }
            members.sort_unstable();
            prop_assert_eq!(members, Vec::from_iter(0..numbers.len()));
        }
    }
}
