//! The real shader against the recurrence. These tests fail if there is no adapter.

mod leaps;

use std::sync::Arc;
use std::time::Duration;

use num_bigint::BigUint;
use proptest::prelude::*;

use super::block::Widths;
use super::device::{position_of, position_of_only_gpu};
use super::pace::Pace;
use super::{BLOCK_LANES, DeviceSearch, Goals, Gpu, LAST_ROW};
use crate::arithmetic::residue;
use crate::simd::Level;
use crate::steps::kernel::{CaseSet, Hit, LaneRun, Target};
use crate::testing::seeded;
use crate::{ErrorKind, Result};

#[derive(Clone, Debug)]
struct Job {
    runs: Vec<LaneRun>,
    targets: Vec<Target>,
    open: CaseSet,
    first_only: bool,
    first_row: u64,
    may_leap: bool,
}

fn run(first: impl Into<BigUint>, stride: impl Into<BigUint>, len: usize) -> LaneRun {
    LaneRun { first: first.into(), stride: stride.into(), len }
}

fn power(bits: u32) -> BigUint {
    BigUint::from(1u8) << bits
}

/// A target's row, position, stride and length.
type Seats = (u64, u64, u32, u32);

fn first_seat(row: u64) -> Seats {
    (row, 0, 1, 1)
}

fn every_seat(row: u64) -> Seats {
    (row, 0, 1, row as u32)
}

impl Job {
    fn new(runs: &[LaneRun], seats: impl IntoIterator<Item = Seats>) -> Self {
        let mut cases = 0;
        let targets = Vec::from_iter(seats.into_iter().map(|(row, position, stride, len)| {
            cases += len;
            Target { row, position, stride, len, case: cases - len }
        }));
        let open = CaseSet::full(cases as usize);
        Self {
            runs: runs.to_vec(),
            targets,
            open,
            first_only: false,
            first_row: 0,
            may_leap: false,
        }
    }

    fn tidy(&self, mut hits: Vec<Hit>) -> Vec<Hit> {
        hits.sort_unstable();
        if self.first_only {
            hits.dedup_by_key(|hit| hit.case);
        }
        hits
    }

    /// By one division for each cell.
    fn expected(&self) -> Vec<Hit> {
        let steps = self.runs.iter().flat_map(|run| (0..run.len).map(|index| run.nth(index)));
        let mut hits = Vec::new();
        for (lane, p) in (0..).zip(steps) {
            let (mut x, mut done) = (0, self.first_row);
            for target in &self.targets {
                x = (done + 1..=target.row).fold(x, |x, row| (x + residue(&p, row)) % row);
                done = target.row;
                let case = target.case_at(x).filter(|&case| self.open.contains(case));
                hits.extend(case.map(|case| Hit { case, lane }));
            }
        }
        self.tidy(hits)
    }

    fn search(&self, gpu: &Arc<Gpu>) -> Result<DeviceSearch> {
        let goals = Goals::new(gpu, &self.targets, &self.open, self.first_only)?;
        let mut search =
            DeviceSearch::new(Arc::new(goals), &self.runs, Level::best(), self.may_leap)?;
        search.first_row = self.first_row;
        Ok(search)
    }

    fn finish(&self, search: &mut DeviceSearch) -> Result<Vec<Hit>> {
        loop {
            if let Some(hits) = search.advance(Duration::from_millis(5))? {
                return Ok(self.tidy(hits));
            }
        }
    }

    fn found_on(&self, gpu: &Arc<Gpu>) -> Result<Vec<Hit>> {
        self.finish(&mut self.search(gpu)?)
    }

    /// Gives the number of hits.
    #[track_caller]
    fn assert_right(&self) -> usize {
        let found = self.found_on(&shared()).unwrap();
        assert!(found == self.expected(), "{:?}", self.runs);
        found.len()
    }
}

fn shared() -> Arc<Gpu> {
    Gpu::shared().unwrap()
}

#[test]
fn lanes_and_rows_at_the_seams_of_threads_blocks_and_chunks() {
    for lanes in [1, 15, 16, 17, BLOCK_LANES - 1, BLOCK_LANES, BLOCK_LANES + 1] {
        for top in [1, 2, 127, 128, 129, 257] {
            let job = Job::new(&[run(1u8, 1u8, lanes)], [every_seat(top)]);
            assert_eq!(job.assert_right(), lanes);
        }
    }
}

#[test]
fn steps_and_strides_at_the_seams_of_words() {
    for bits in [16, 31, 32, 33, 63, 64, 96, 333, 4095] {
        let below = power(bits) - 20u8;
        let runs =
            [run(below.clone(), 1u8, 40), run(7u8, below.clone() >> 5, 33), run(1u8, below, 2)];
        assert_eq!(Job::new(&runs, [3, 150, 300].map(every_seat)).assert_right(), 3 * 75);
    }
    // The second block is a word wider than the first.
    let across = run(power(32) - 100u8, 1u8, BLOCK_LANES + 50);
    Job::new(&[across], [every_seat(200)]).assert_right();
}

#[test]
fn rows_at_the_seams_of_words() {
    for top in [1 << 16, 1 << 24, LAST_ROW - 150] {
        let rows = top - 150..=top + 150;
        for stride in [1, 3, top / 16, top - 1, 0x9e37_79b9_7f4a] {
            // All positions near either end; the sample checks those between.
            let ends = |row| [(row, 0, 1, 1 << 12), (row, row - (1 << 12), 1, 1 << 12)];
            let mut job =
                Job::new(&[run(top - 1000, stride, BLOCK_LANES)], rows.clone().flat_map(ends));
            job.first_row = rows.start() - 1;
            assert!(job.assert_right() > 0);
        }
        // Every lane's last position, to within 1 in 64.
        let last = *rows.end();
        let seats = (last, 5, 64, (last / 64 - 1) as u32);
        let mut job = Job::new(&[run(power(40) / 3u8, 0x1234_5679u32, BLOCK_LANES)], [seats]);
        job.first_row = rows.start() - 1;
        assert!(job.assert_right() > 0);
    }
}

#[test]
fn long_descents_cross_dispatches_and_slices() {
    let sparse = Job::new(&[run(69_990u32, 1u8, 20)], [65_535, 65_536, 70_001].map(every_seat));
    assert_eq!(sparse.assert_right(), 60);
    let dense = Job::new(&[run(1u8, 1u8, 16)], (1..=6000).map(every_seat));
    assert_eq!(dense.assert_right(), 16 * 6000);
}

#[test]
fn a_row_with_more_targets_than_a_dispatch_is_visited_again() {
    let singles = (0..5000).map(|position| (5000, position, 1, 1));
    let job = Job::new(&[run(4990u32, 7u8, 100)], singles.chain([every_seat(5001)]));
    assert_eq!(job.assert_right(), 200);
}

fn any_run() -> impl Strategy<Value = LaneRun> {
    let number = || (0..100u32, 1..5000u32).prop_map(|(bits, low)| power(bits) + low - 1u8);
    let stride = prop_oneof![Just(1u8.into()), (2..70u8).prop_map(BigUint::from), number()];
    (number(), stride, prop_oneof![1..40usize, 2000..2200usize])
        .prop_map(|(first, stride, len)| LaneRun { first, stride, len })
}

fn any_seats() -> impl Strategy<Value = Seats> {
    (1..400u64, any::<u64>(), 1..5u32, prop_oneof![Just(1), 1..400u32]).prop_map(
        |(row, position, stride, len)| {
            let position = position % row;
            (row, position, stride, len.min((row - 1 - position) as u32 / stride + 1))
        },
    )
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_steps_meet_any_targets(
        runs in prop::collection::vec(any_run(), 1..4),
        mut seats in prop::collection::vec(any_seats(), 1..60),
        closed in prop::collection::vec(any::<u32>(), 0..200),
        first_only in any::<bool>(),
    ) {
        seats.sort_unstable();
        let mut job = Job { first_only, ..Job::new(&runs, seats) };
        let cases = job.targets[job.targets.len() - 1].cases().end;
        closed.iter().for_each(|case| job.open.remove(case % cases));
        job.assert_right();
    }
}

#[test]
fn a_full_buffer_is_kept_and_one_hit_more_splits_the_batch() {
    let job = Job::new(&[run(1u8, 1u8, BLOCK_LANES + 100)], [9, 50].map(first_seat));
    let expected = job.expected();
    for (capacity, overflows) in
        [(expected.len(), 0..=0), (expected.len() - 1, 1..=1), (20, 8..=99)]
    {
        let mut search = job.search(&shared()).unwrap();
        search.capacity = capacity;
        assert_eq!(job.finish(&mut search).unwrap(), expected);
        assert!(overflows.contains(&search.overflows), "{capacity}: {}", search.overflows);
    }
}

#[test]
fn hits_far_from_random_overflow_and_are_all_found() {
    // The step 1 leaves the last seat in every circle, so one lane alone overflows.
    let last_seats = Job::new(&[run(1u8, 1u8, 1)], (1..=5000).map(|row| (row, row - 1, 1, 1)));
    // A stride of lcm(1..=12) makes every lane count as the step 1 does.
    let alike = Job::new(&[run(1u8, 27_720u32, 9000)], [(12, 11, 1, 1)]);
    for (job, hits) in [(last_seats, 5000), (alike, 9000)] {
        let mut search = job.search(&shared()).unwrap();
        let found = job.finish(&mut search).unwrap();
        assert!(search.overflows > 0 && found.len() == hits && found == job.expected());
    }
}

#[test]
fn a_split_batch_still_gives_the_least_lanes() {
    let job = Job { first_only: true, ..Job::new(&[run(1u8, 1u8, 300)], [every_seat(90)]) };
    let mut search = job.search(&shared()).unwrap();
    search.capacity = 40;
    assert_eq!(job.finish(&mut search).unwrap(), job.expected());
    assert!(search.overflows > 0);
}

#[test]
fn the_sample_catches_wrong_cells_and_wrong_hits() {
    let steps = [run(1u8, 1u8, 3000)];
    let mut no_hits = Job::new(&steps, [first_seat(500)]);
    no_hits.open.remove(0);
    let all_hit = Job::new(&steps, [every_seat(500)]);
    for (right, wrong, job) in [
        ("if row > dispatch.above {", "if row > dispatch.above && row != 77u {", &no_hits),
        ("while left != 0u {", "left &= 0x7fffu; while left != 0u {", &all_hit),
        ("vec2u(found, lane);", "vec2u(found, select(lane, 3000u, lane == 5u));", &all_hit),
    ] {
        let error = job.found_on(&Arc::new(Gpu::miscompiled(right, wrong))).unwrap_err();
        assert!(error.kind() == ErrorKind::CheckFailed, "{error}");
    }
}

#[test]
fn a_lost_device_is_an_error_at_every_stage() {
    let job = Job::new(&[run(1u8, 1u8, 100)], [first_seat(20_000)]);
    let gpu = Arc::new(Gpu::open().unwrap());
    let (mut fresh, mut under_way) = (job.search(&gpu).unwrap(), job.search(&gpu).unwrap());
    assert_eq!(under_way.advance(Duration::ZERO), Ok(None));
    gpu.lose();
    for outcome in [job.finish(&mut under_way), job.finish(&mut fresh), job.found_on(&gpu)] {
        let error = outcome.unwrap_err();
        assert!(error.kind() == ErrorKind::Unfinished, "{error}");
        assert!(error.to_string().contains(&gpu.name), "{error}");
    }
}

#[test]
fn a_panic_of_wgpu_becomes_an_error_that_lasts() {
    let gpu = Gpu::open().unwrap();
    let error = gpu.guard::<()>(|| panic!("Parent device is lost")).unwrap_err();
    assert!(error.kind() == ErrorKind::Unfinished && error.to_string().contains("device is lost"));
    assert_eq!(gpu.guard(|| Ok(())), Err(error));
}

#[test]
fn what_is_too_wide_is_refused() {
    let wide_row = Job::new(&[run(1u8, 1u8, 1)], [first_seat(LAST_ROW + 1)]);
    let wide_step = Job::new(&[run(power(4096) - 1u8, 1u8, 2)], [first_seat(5)]);
    for (job, words) in [(wide_row, "2^31"), (wide_step, "2^4096")] {
        let error = job.found_on(&shared()).unwrap_err();
        assert!(error.kind() == ErrorKind::Unfinished && error.to_string().contains(words));
    }
}

#[test]
fn slices_grow_on_a_quick_device_and_shrink_on_a_slow_one() {
    let targets = [Target::single(LAST_ROW, 0, 0)];
    let mut pace = Pace::new(Widths { step: 1, stride: 1 }, 0, 0..0, super::AdapterKind::Discrete);
    let mut settle = |row_time: Duration| {
        let mut send = || {
            let before = pace.row;
            let weight = pace.next_slice(&targets).1;
            let time = row_time * (pace.row - before) as u32;
            pace.observe(weight, time, true);
            time.as_millis()
        };
        Vec::from_iter((0..12).map(|_| send()))
    };
    let quick = settle(Duration::from_nanos(500));
    assert!(quick.iter().all(|&time| time <= 101) && quick[11] >= 90, "{quick:?}");
    let slow = settle(Duration::from_micros(5));
    assert!(slow[1..].iter().all(|time| (90..=101).contains(time)), "{slow:?}");
}

#[test]
fn adapters_are_picked_by_number_or_name() {
    let names = ["GeForce RTX 4090", "GeForce RTX 4090", "llvmpipe"].map(str::to_owned);
    for (wanted, position) in [("", 0), ("2", 1), ("4090", 0), ("LLVM", 2)] {
        assert_eq!(position_of(wanted, &names), Ok(position));
    }
    for wanted in ["0", "4", "radeon"] {
        assert!(position_of(wanted, &names).unwrap_err().to_string().contains("3: llvmpipe"));
    }
}

#[test]
fn one_of_several_like_cards_is_never_guessed() {
    use super::AdapterKind::{Discrete, Software};

    let names = ["H100 at 0000:5e:00.0", "H100 at 0000:3b:00.0", "llvmpipe"].map(String::from);
    assert_eq!(position_of("at 0000:3B:00.0", &names), Ok(1));
    assert!(position_of("at 0000:af:00.0", &names).is_err());

    assert_eq!(position_of_only_gpu(&[Discrete, Software], &names[1..]), Ok(0));
    let refusal = |kinds, names| position_of_only_gpu(kinds, names).unwrap_err().to_string();
    assert!(refusal(&[Discrete, Discrete, Software], &names).contains("there are 2"));
    assert!(refusal(&[Software], &names[2..]).contains("there are 0"));
}

#[test]
fn two_runs_share_the_device() {
    use crate::circle::Start;
    use crate::steps::{Backend, Descent, Seating, Tile, Wanted, steps};

    let search = |n: u64| {
        let backend = super::OnGpu::new(Gpu::shared().unwrap(), Level::best(), false);
        let seating = Seating::new(&Start::default());
        let wanted =
            Arc::new(Wanted::new(&seating, [(n, 1)].into_iter(), &CaseSet::full(1), false));
        let mut descent = Descent::new(Tile { steps: vec![run(1u8, 1u8, 9000)], wanted });
        while !descent.is_finished() {
            backend.advance(&mut descent, &seating).unwrap();
        }
        let found = descent.into_hits().into_iter().map(|hit| u64::from(hit.lane) + 1);
        assert!(found.eq(steps(n, 1, &Start::default(), 1..=9000).unwrap()), "{n}");
    };
    std::thread::scope(|scope| {
        scope.spawn(|| search(700));
        search(901);
    });
}
