use std::collections::BTreeSet;

use super::orders::WIDEST;
use super::*;
use crate::groups::impossible_sets;

/// The leavers of each impossible set of the census.
fn census(n: u64) -> BTreeSet<Vec<u64>> {
    impossible_sets(n).unwrap().iter().map(|keep| others(n, keep)).collect()
}

#[test]
fn each_decision_agrees_with_the_census() {
    for n in [4, 8, 9, 10, 12, 15] {
        let impossible = census(n);
        for set in (1..1u32 << n).filter(|set| set.count_ones() <= 6 && set.count_ones() < n as u32)
        {
            let leave = Vec::from_iter((1..=n).filter(|seat| set >> (seat - 1) & 1 == 1));
            let is_possible = !impossible.contains(&leave);
            assert_eq!(can_leave_first(n, &leave).unwrap(), is_possible, "{n} {leave:?}");
            if !is_possible || set % 37 == 0 {
                assert_eq!(has_step_by_search(n, &leave).unwrap(), Some(is_possible), "{leave:?}");
            }
            let mut orders = Orders::new(n, leave.len() as u64, leave.len());
            let (period, mut has_order) = (orders.period, false);
            orders.visit(&Vec::from_iter(leave.iter().map(|seat| seat - 1)), |first, count| {
                has_order |= first % period == count;
                !has_order
            });
            assert_eq!(has_order, is_possible, "{n} {leave:?}");
        }
    }
}

#[test]
fn a_set_is_found_exactly_where_the_census_has_one() {
    let failing = [9, 12, 15, 18, 20, 21, 24, 25, 27, 28, 30, 33, 35];
    for n in 1..=35 {
        let found = find_leavers(n, 1).unwrap();
        assert_eq!(found.is_some(), failing.contains(&n), "{n}");
        if let Some(leave) = found.filter(|_| n <= 18) {
            assert!(census(n).contains(&leave), "{n}");
        }
    }
}

#[test]
fn blocks_and_huge_circles_are_confirmed() {
    for n in [36, 39, 40, 68, 119, 133, WIDEST * 3, LARGEST_CIRCLE - 1, LARGEST_CIRCLE] {
        let leave = find_leavers(n, 1).unwrap().unwrap();
        assert!(!can_leave_first(n, &leave).unwrap(), "{n}");
        assert_ne!(has_step_by_search(n, &leave).unwrap(), Some(true), "{n}");
        assert_eq!(find_leavers(n, 50).unwrap(), Some(leave), "{n}");
    }
}

#[test]
fn the_first_seats_of_any_circle_can_leave() {
    for n in [77, 119, LARGEST_CIRCLE] {
        assert!(can_leave_first(n, &Vec::from_iter(1..=12)).unwrap());
        assert!(can_leave_first(n, &Vec::from_iter((1..=5).map(|turn| 3 * turn))).unwrap());
    }
}
