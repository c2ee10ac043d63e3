use std::cell::Cell;

use proptest::prelude::*;

use super::window::Windows;
use super::*;
use crate::runs;
use crate::testing::seeded;

thread_local!(static BOUND_FACTOR: Cell<f64> = const { Cell::new(1.0) });

/// Shrinks a forecast about its middle, to show that the tests notice.
pub(super) fn narrowed(Sector { start, width }: Sector) -> Sector {
    let cut = width * (1.0 - BOUND_FACTOR.get());
    Sector { start: start + cut / 2.0, width: width - cut }
}

fn recurrence(p: u64, x: u64, from: u64, to: u64) -> u64 {
    (from + 1..=to).fold(x, |x, row| (x + p) % row)
}

/// The cases and lanes that meet, and the share of all cells that were visited.
fn search(
    level: Level,
    steps: Run,
    targets: &[Target],
    asked: impl Iterator<Item = Range<u32>>,
) -> (Vec<(u32, usize)>, f64) {
    let (mut forecast, mut met, mut cells) =
        (Forecast::new(level, steps, targets, asked), vec![], 0);
    while !forecast.is_finished() {
        let (lanes, row) = (forecast.offsets.len() as u64, forecast.row);
        forecast.advance(&mut |target, lane, x| met.push((target.case_at(x).unwrap(), lane)));
        cells += lanes * (forecast.row - row);
    }
    met.sort_unstable();
    (met, cells as f64 / (steps.len * targets[targets.len() - 1].row) as f64)
}

/// The lanes that put the survivor of `n` at `position`.
fn lanes_at(level: Level, steps: Run, n: u64, position: u64) -> Vec<usize> {
    let met = search(level, steps, &[Target::single(n, position, 0)], std::iter::repeat(0..1)).0;
    met.into_iter().map(|(_, lane)| lane).collect()
}

/// How many seats of some small circles get other steps than the recurrence gives them.
fn wrong_seats(levels: &[Level]) -> usize {
    let mut wrong = 0;
    for (turn, n) in (1..60).chain([97, 128, 255, 360, 601]).enumerate() {
        for (first, stride, len) in [(1, 1, 3), (7, 1, 2), (n, 1, 24), (200, 1, 40), (5 * n, 2, 9)]
        {
            let steps = Run { first, stride, len };
            let survivors = Vec::from_iter(runs::members(steps).map(|p| recurrence(p, 0, 1, n)));
            for position in 0..n {
                let right = (0..survivors.len()).filter(|&lane| survivors[lane] == position);
                let found = lanes_at(levels[turn % levels.len()], steps, n, position);
                wrong += usize::from(!right.eq(found));
            }
        }
    }
    wrong
}

#[test]
fn every_seat_of_small_circles_gets_the_steps_of_the_recurrence() {
    assert_eq!(wrong_seats(&Level::available()), 0);
}

#[test]
fn small_circles_show_a_bound_that_is_too_small() {
    BOUND_FACTOR.set(0.4);
    assert!(wrong_seats(&[Level::best()]) > 0);
}

/// How far `position` is from the middle of `sector`, where 1 is at its edge.
fn share_of_bound(sector: Sector, position: u64, row: u64) -> f64 {
    let miss = sector.start + sector.width / 2.0 - position as f64 / row as f64;
    (miss - miss.round()).abs() / (sector.width / 2.0)
}

#[test]
fn a_step_at_the_edge_of_the_bound_is_kept_and_one_beyond_it_is_lost() {
    // Step 1 keeps the survivor at the end of every row, which is the very worst that can happen.
    let searches = [(1, 1, 3000, 0.95), (900, 100, 9000, 0.05), (5000, 300, 6000, 0.05)];
    for (first, len, n, least_share) in searches {
        let steps = Run { first, stride: 1, len };
        let mut row = cost::first_row(steps.last() as f64, 1.0) as u64;
        let mut bound = Bound::new(steps, row);
        bound.extend_to(n);
        let lanes = |row| Vec::from_iter(runs::members(steps).map(|p| recurrence(p, 0, 1, row)));
        let (mut positions, survivors, mut nearest) = (lanes(row), lanes(n), (0.0, 0));
        while row < n {
            let next = row + cost::rows_between_stops(row);
            for (lane, p) in runs::members(steps).enumerate() {
                let x = positions[lane];
                let sector = bound.forecast(p, x as u32, &Row::new(row), &Row::new(n));
                let share = share_of_bound(sector, survivors[lane], n);
                nearest = if share > nearest.0 { (share, lane) } else { nearest };
                positions[lane] = recurrence(p, x, row, next);
            }
            row = next;
        }
        let (share, lane) = nearest;
        assert!((least_share..1.0).contains(&share), "{share}");
        for level in Level::available() {
            for (factor, is_kept) in [(1.0, true), (share * 1.001, true), (share * 0.9, false)] {
                BOUND_FACTOR.set(factor);
                let found = lanes_at(level, steps, n, survivors[lane]);
                assert_eq!(found.contains(&lane), is_kept, "{factor} of the bound, from {first}");
            }
        }
        BOUND_FACTOR.set(1.0);
    }
}

#[test]
fn most_cells_are_never_visited() {
    let (steps, n) = (Run { first: 100_000, stride: 1, len: 2000 }, 100_000);
    let target = Target::single(n, recurrence(100_777, 0, 1, n), 0);
    let (met, visited) = search(Level::best(), steps, &[target], std::iter::repeat(0..1));
    assert!(met.contains(&(0, 777)) && visited < 0.125, "{visited}");
}

/// Every position is tried, so the bounds are nearly reached.
#[test]
fn the_sums_of_a_window_are_within_their_bounds() {
    let mut tightest = 0f64;
    for (first, len) in [(3, 1), (50, 4), (1000, 1), (1000, 60), (30_011, 300)] {
        let steps = Run { first, stride: 1, len };
        let mut windows = Windows::new(steps);
        for r in (first.isqrt() + 1..4000).step_by(173).chain([first / 2 + 9, first + 9]) {
            windows.suit(r);
            let ([low, high], w) = (windows.least_sums(r), windows.rows);
            for p in [first, first + len / 2, steps.last()] {
                let start = (2 * p - 1) * (2 * r + w) / (2 * (2 * first - 1)) - w / 2;
                for mut x in (0..start).step_by(start as usize / 500 + 1) {
                    let mut sum = 0.0;
                    for row in start..start + w {
                        sum += x as f64 / row as f64;
                        x = (x + p) % (row + 1);
                    }
                    assert!(low <= sum && sum <= w as f64 - high, "step {p}, cell {r}");
                    let middle = w as f64 / 2.0;
                    tightest = tightest.max((middle - sum) / (middle - low));
                }
            }
        }
    }
    assert!(tightest > 0.8, "{tightest}");
}

#[test]
fn the_harmonic_numbers_are_as_close_as_the_proof_says() {
    for a in [1, 2, 63, 4095, 1 << 20, LAST_ROW - 1] {
        // With no cells and the step 1, the width is the harmonic sum and the slack.
        let mut bound = Bound::new(runs::single(1), 1);
        let width = bound.forecast(1, 0, &Row::new(a), &Row::new(a + 1)).width;
        let slack = 0.5f64.powi(44) + (a as f64).powi(-4);
        let error = width - 2.0 * (slack + 0.5f64.powi(36)) - 1.0 / (a + 1) as f64;
        assert!(error.abs() < slack / 2.0, "{a}: {error}");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    /// No search could reach the largest of these rows in a test, so they start there.
    #[test]
    fn any_position_ends_within_its_forecast(
        least in prop_oneof![1..99u64, 1..1u64 << 20, 1..1u64 << 32, LARGEST_STEP - 9999..LARGEST_STEP - 999],
        len in 1..999u64,
        from in prop_oneof![1..99u64, 1..1u64 << 16, 1..1u64 << 26, Just(LAST_ROW - 60_000)],
        rows in 1..=60_000u64,
        seed: u64,
    ) {
        let steps = Run { first: least, stride: 1, len: len.min(from.max(least) / (from / 4096 + 1) + 1) };
        let (mut bound, to) = (Bound::new(steps, from), from + rows);
        bound.extend_to(to.min(bound.end() + 200_000));
        for p in [least, least + seed % steps.len, steps.last()] {
            for x in [0, seed % from, from - 1] {
                let sector = bound.forecast(p, x as u32, &Row::new(from), &Row::new(to));
                let target = Target::single(to, recurrence(p, x, from, to), 0);
                prop_assert!(may_meet(sector, &target, &Row::new(to)));
            }
        }
    }

    #[test]
    fn scattered_steps_follow_the_recurrence(
        least in prop_oneof![1..9999u64, 1..LARGEST_STEP],
        gaps in prop::collection::vec(prop_oneof![9 => 1..9u32, 1 => 1..1u32 << 22], 1..300),
        from in prop_oneof![1..99u64, 1..1u64 << 24, Just(LAST_ROW - 1100)],
        seed: u64,
    ) {
        let offsets = Vec::from_iter(gaps.iter().scan(0, |sum, gap| Some(std::mem::replace(sum, *sum + gap))));
        let before = Vec::from_iter((0..gaps.len() as u64).map(|k| ((from - 1 + (seed >> 9) * k) % from) as u32));
        let climbed = |(&offset, &x)| recurrence(least + u64::from(offset), u64::from(x), from, from + 1100) as u32;
        let after = Vec::from_iter(offsets.iter().zip(&before).map(climbed));
        for level in Level::available() {
            let mut positions = before.clone();
            sweep_scattered(level, (least, &offsets), &mut positions, (from as u32, from as u32 + 1100));
            prop_assert_eq!(&positions, &after);
        }
    }

    /// Each lane has two circles, with a range of positions in each that may hold its survivor.
    #[test]
    fn each_step_can_have_its_own_circles(
        (first, stride, len) in (1..9000u64, prop_oneof![Just(1u64), 1..40u64], 1..150u64),
        (n, gap) in (1..4000u64, 0..900u64),
        (seat_stride, seats) in (1..30u32, 1..6u32),
    ) {
        let steps = Run { first, stride, len };
        let (mut targets, mut right) = (Vec::new(), Vec::new());
        for (lane, p) in runs::members(steps).enumerate() {
            for row in [n + lane as u64, n + lane as u64 + gap] {
                let survivor = recurrence(p, 0, 1, row);
                let position = survivor.saturating_sub(u64::from(seat_stride) * (p % 7) + p % 5 / 4);
                let len = seats.min(((row - 1 - position) / u64::from(seat_stride)) as u32 + 1);
                let target = Target { row, position, stride: seat_stride, len, case: 8 * targets.len() as u32 };
                right.extend(target.case_at(survivor).map(|case| (case, lane)));
                targets.push(target);
            }
        }
        for level in Level::available() {
            let asked = (0..).map(|lane| 2 * lane..2 * lane + 2);
            prop_assert_eq!(&search(level, steps, &targets, asked).0, &right);
        }
    }
}
