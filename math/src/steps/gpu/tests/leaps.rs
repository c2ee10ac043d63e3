//! The shader's leaps against the recurrence.

use super::super::AdapterKind;
use super::super::block::DeviceLanes;
use super::super::leaps::{LAST_LEAP_ROW, rows_to_leap};
use super::*;

/// A job that leaps through `rows` rows after `first_row`. Its targets are `seats`, and then every
/// lane's true last position, so that any wrong landing loses a hit.
fn leaping(runs: &[LaneRun], first_row: u64, rows: u64, mut seats: Vec<Seats>) -> Job {
    let last = first_row + rows;
    let steps = runs.iter().flat_map(|run| (0..run.len).map(|index| run.nth(index)));
    let end = |p: BigUint| (first_row + 1..=last).fold(0, |x, row| (x + residue(&p, row)) % row);
    seats.extend(steps.map(|p| (last, end(p), 1, 1)));
    Job { first_row, may_leap: true, ..Job::new(runs, seats) }
}

fn is_wrong_on(gpu: &Arc<Gpu>, job: &Job) -> bool {
    match job.found_on(gpu) {
        Ok(hits) => hits != job.expected(),
        Err(error) => error.kind() == ErrorKind::CheckFailed,
    }
}

#[test]
fn lanes_at_the_seams_of_threads_teams_and_blocks() {
    for lanes in [1, 2, 15, 17, 511, 512, 513, BLOCK_LANES, BLOCK_LANES + 1] {
        let job = leaping(&[run(7_654_321u32, 1u8, lanes)], 3_000_000, 3000, vec![]);
        assert!(job.assert_right() >= lanes);
    }
}

#[test]
fn rows_at_the_seams_of_words_and_of_the_range() {
    for seam in [1 << 24, 1 << 30, LAST_LEAP_ROW, LAST_ROW - 2000] {
        let first_row = seam - 4000;
        // Small, near a fraction with many laps, across a word, and the largest that leap.
        let largest = (first_row * first_row / 5700).min(first_row << 17) - 2000;
        for first in [1, seam - 99, seam / 3 * 7, 0x9e37_79b9, (1 << 32) - 99, largest, 1 << 60] {
            leaping(&[run(first, 3u8, 200)], first_row, 6000, vec![]).assert_right();
        }
    }
}

#[test]
fn the_sweep_hands_over_in_the_first_row_that_leaps() {
    for steps in [run(1u8, 1u8, 9), run(1u8, 1u8, 600), run(power(33), 5u8, 40)] {
        let runs = [steps];
        let first = rows_to_leap(&DeviceLanes::cut(&runs).unwrap()).start;
        leaping(&runs, first - 300, 5000, vec![]).assert_right();
    }
}

#[test]
fn seats_near_the_gap_are_watched_and_others_stop_the_leaps() {
    let (first_row, runs) = (300_000, [run(777_777u32, 1u8, 1100)]);
    let rows = first_row + 1..first_row + 4000;
    let near = rows.clone().flat_map(|row| [(row, 0, 2, 8), (row, row - 16, 1, 16)]);
    let first = rows.clone().map(first_seat);
    let apart = rows.clone().step_by(700).map(every_seat);
    let crowded = rows.map(|row| (row, if row % 1500 < 200 { row / 2 } else { 0 }, 1, 10));
    for seats in [Vec::from_iter(near), first.collect(), apart.collect(), crowded.collect()] {
        let job = leaping(&runs, first_row, 4000, seats);
        assert!(job.assert_right() > 1105);
        Job { first_only: true, ..job }.assert_right();
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_steps_leap_from_any_row(
        (row_bits, step_bits) in (13.0..30.4f64, -10.0..12.0f64),
        (stride, len) in (1..6u8, prop_oneof![1..20usize, 100..600usize]),
        near in prop::option::of((1..40u64, 1..12u64)),
    ) {
        let row = row_bits.exp2() as u64;
        let first = match near {
            Some((numerator, denominator)) => (row + 1500) * numerator / denominator,
            None => (row_bits + step_bits).exp2() as u64,
        };
        leaping(&[run(first, stride, len)], row, 3000, vec![]).assert_right();
    }
}

#[test]
fn most_rows_are_leapt() {
    let job = leaping(&[run(9_876_543u32, 1u8, BLOCK_LANES)], 1 << 20, 20_000, vec![]);
    // A thread has up to 20,000 cells in a dispatch. This one goes wrong if it walks 2,000.
    let walk = "fn walk(p: Step, position: u32, rows: vec2u, first_goal: u32, lane: u32) -> u32 {";
    let tiring = format!(
        "var<private> walked: u32; {walk} walked += rows.y - rows.x; if walked > 2000u {{ return 0u; }}"
    );
    assert_eq!(job.found_on(&Arc::new(Gpu::miscompiled(walk, &tiring))).unwrap(), job.expected());
}

#[test]
fn half_the_guard_lands_wrongly() {
    let careless = Arc::new(Gpu::miscompiled("guard = 1.001 *", "guard = 0.5 *"));
    // The guard is tightest for many laps of a small denominator, as when p / a is near a whole number.
    let jobs = (0..6).map(|index| {
        let row = 210_000 + 7001 * index;
        leaping(&[run(index % 3 * row + 1, 1u8, 600)], row, 3000, vec![])
    });
    let wrong = Vec::from_iter(jobs.filter(|job| is_wrong_on(&careless, job)));
    assert!(wrong.iter().map(Job::assert_right).sum::<usize>() > 0);
}

#[test]
fn the_long_dispatches_of_a_real_gpu_have_longer_leaps() {
    let mut gpu = Gpu::open().unwrap();
    gpu.kind = AdapterKind::Discrete;
    let gpu = Arc::new(gpu);
    for (first, row) in [(3_000_000_001u64, 100_000_000), (1_500_000_000, LAST_LEAP_ROW - 90_000)] {
        let job = leaping(&[run(first, 1u8, 200)], row, 90_000, vec![]);
        assert!(job.found_on(&gpu).unwrap() == job.expected(), "{row}");
    }
}

#[test]
fn a_guard_without_the_reach_misses_seats() {
    let seats = Vec::from_iter((1..8000).map(|row| ((1 << 20) + row, 31, 1, 1)));
    let job = leaping(&[run(9_876_543u32, 1u8, BLOCK_LANES)], 1 << 20, 8000, seats);
    job.assert_right();
    let blind = Gpu::miscompiled("curve + f32(dispatch.reach)", "curve");
    assert!(is_wrong_on(&Arc::new(blind), &job));
}

#[test]
fn dispatches_leap_only_within_the_range_and_past_watched_targets() {
    let far = [5000, 9000, 9100, 200_000, 400_000].map(|row| Target::single(row, row / 2, 0));
    for kind in [AdapterKind::Discrete, AdapterKind::Software] {
        let mut pace = Pace::new(Widths { step: 1, stride: 1 }, 0, 7000..300_000, kind);
        let mut leapt = 0;
        while !pace.is_at_end(&far) {
            let (slice, weight) = pace.next_slice(&far);
            pace.observe(weight, Duration::from_millis(1), true);
            for leap in slice.into_iter().filter(|dispatch| dispatch.reach.is_some()) {
                assert!(leap.above >= 7000 && leap.last_row <= 300_000, "{leap:?}");
                assert!(far[leap.targets].iter().all(|target| target.row == leap.last_row));
                leapt += leap.last_row - leap.above;
            }
        }
        assert!(leapt > 292_000, "{leapt}");
    }
}
