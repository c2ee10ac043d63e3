//! How the rows are cut into dispatches, and how much is sent to the device at once.
//!
//! Work is weighed by the most turns that it can give one thread's loops. That follows its time
//! closely enough, and must be bounded anyway: Mesa's software driver silently ends a thread's
//! loops after 65,535 turns in all.

use std::ops::Range;
use std::time::Duration;

use super::block::Widths;
use super::leaps::reach_of;
use super::{AdapterKind, THREADS};
use crate::steps::kernel::Target;

const MOST_TURNS: u64 = 48_000;
const ROW_TURNS: u64 = 4;
/// Each of a thread's 16 lanes may meet it.
const TARGET_TURNS: u64 = 20;
/// Each of them may walk it, and a leap of as few as 8 rows may take 160 turns besides.
const LEAP_ROW_TURNS: u64 = 36;

/// Leaps take far fewer turns than they might. Where no driver counts them, they weigh this many
/// times less, so that the ends of dispatches seldom cut them short.
const LEAP_DISCOUNT: u64 = 16;

/// Leaps stop at each target that they cannot watch for. Between nearer stops, the rows are swept.
const FEWEST_ROWS_TO_A_STOP: u64 = 256;

/// From sending a slice to seeing it done. That includes its time in the queue, so it bounds the
/// slice's own time from above. Windows resets a device after 2 s.
const LATENCY: Duration = Duration::from_millis(100);

/// Growth goes by measured steps, as the first slices are too short to time well.
const MOST_GROWTH: f64 = 4.0;

/// About a thousand dispatches, which take a few milliseconds to encode.
const MOST_SLICE_TURNS: u64 = 1000 * MOST_TURNS;

/// One run of the shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Dispatch {
    /// The rows up to this one are done, but for any of its targets that are in `targets`.
    pub above: u64,
    pub first_row: u64,
    pub last_row: u64,
    pub targets: Range<usize>,
    /// If it leaps: the targets before its last row are this near an end of their rows.
    pub reach: Option<u64>,
}

/// How far a batch has been sent, and how much to send next.
#[derive(Debug)]
pub(super) struct Pace {
    pub row: u64,
    next_target: usize,
    /// For the residues and the targets of one chunk of rows.
    chunk_turns: u64,
    slice_turns: u64,
    leap_rows: Range<u64>,
    leap_discount: u64,
}

impl Pace {
    /// Starts after `row`, with a slice that is short on any device. It may leap from `leap_rows`.
    pub fn new(widths: Widths, row: u64, leap_rows: Range<u64>, kind: AdapterKind) -> Self {
        let chunk_turns = 32 + 35 * u64::from(widths.step + widths.stride);
        // A virtual adapter may have a software driver behind it.
        let leap_discount = if kind <= AdapterKind::Integrated { LEAP_DISCOUNT } else { 1 };
        let mut pace =
            Self { row, next_target: 0, chunk_turns, slice_turns: 0, leap_rows, leap_discount };
        pace.slice_turns = pace.least_turns();
        pace
    }

    /// A chunk, with a target in each row. Any dispatch of this weight gets somewhere.
    fn least_turns(&self) -> u64 {
        self.turns(THREADS as u64, ROW_TURNS, THREADS)
    }

    fn turns(&self, rows: u64, row_turns: u64, targets: usize) -> u64 {
        rows.div_ceil(THREADS as u64) * self.chunk_turns
            + rows * row_turns
            + targets as u64 * TARGET_TURNS
    }

    pub fn is_at_end(&self, targets: &[Target]) -> bool {
        self.next_target == targets.len()
    }

    /// The dispatches of the next slice, and their weight. Not to be asked at the end.
    pub fn next_slice(&mut self, targets: &[Target]) -> (Vec<Dispatch>, u64) {
        let (mut slice, mut weight) = (Vec::new(), 0);
        while !self.is_at_end(targets) && weight + self.least_turns() <= self.slice_turns {
            let dispatch = self.next_dispatch(targets, MOST_TURNS.min(self.slice_turns - weight));
            weight += self.weight(&dispatch);
            (self.row, self.next_target) = (dispatch.last_row, dispatch.targets.end);
            slice.push(dispatch);
        }
        (slice, weight)
    }

    fn weight(&self, dispatch: &Dispatch) -> u64 {
        let (rows, targets) = (dispatch.last_row - dispatch.first_row + 1, dispatch.targets.len());
        let weight = match dispatch.reach {
            Some(_) => self.turns(rows, LEAP_ROW_TURNS, targets) / self.leap_discount,
            None => self.turns(rows, ROW_TURNS, targets),
        };
        // However short, a dispatch takes time to encode.
        weight.max(self.least_turns())
    }

    fn next_dispatch(&self, targets: &[Target], turns: u64) -> Dispatch {
        let sweep_to = |last_row| self.longest(targets, last_row, ROW_TURNS, turns);
        let Range { start: first_leap, end: last_landing } = self.leap_rows;
        if self.leap_rows.is_empty() || self.row >= last_landing {
            return sweep_to(u64::MAX);
        }
        if self.row < first_leap || targets[self.next_target].row == self.row {
            return sweep_to(first_leap.max(self.row));
        }
        let stops = |dispatch: Dispatch| {
            let unwatched = targets[dispatch.targets].iter().filter(|t| reach_of(t).is_none());
            unwatched.map(|target| target.row)
        };
        let mut crowded_to = self.row;
        for stop in stops(sweep_to(u64::MAX)) {
            if stop - crowded_to >= FEWEST_ROWS_TO_A_STOP {
                break;
            }
            crowded_to = stop;
        }
        if crowded_to > self.row {
            return sweep_to(crowded_to);
        }
        let leap_to =
            |last_row| self.longest(targets, last_row, LEAP_ROW_TURNS, turns * self.leap_discount);
        let leap = leap_to(stops(leap_to(last_landing)).next().unwrap_or(last_landing));
        let reach = targets[leap.targets.clone()].iter().filter_map(reach_of).max();
        Dispatch { reach: Some(reach.unwrap_or(0)), ..leap }
    }

    /// As many of the rows up to `last_row` as `turns` allow.
    fn longest(&self, targets: &[Target], last_row: u64, row_turns: u64, turns: u64) -> Dispatch {
        let rest = &targets[self.next_target..];
        let first_row = rest[0].row.min(self.row + 1);
        let count = |rows| rest.partition_point(|target| target.row < first_row + rows);
        let (mut fits, mut too_many) = (1, rest[rest.len() - 1].row.min(last_row) - first_row + 2);
        while fits + 1 < too_many {
            let rows = fits.midpoint(too_many);
            if self.turns(rows, row_turns, count(rows)) <= turns {
                fits = rows
            } else {
                too_many = rows
            }
        }
        // Only a single row can have more targets than fit. The next dispatch visits it again.
        let room = (turns - self.turns(fits, row_turns, 0)) / TARGET_TURNS;
        let targets = self.next_target..self.next_target + count(fits).min(room as usize);
        Dispatch {
            above: self.row,
            first_row,
            last_row: first_row + fits - 1,
            targets,
            reach: None,
        }
    }

    /// A slice of this weight was seen done `latency` after it was sent. If it was not awaited, it
    /// may have been done long before, which is no reason to send less.
    pub fn observe(&mut self, weight: u64, latency: Duration, was_awaited: bool) {
        let fitting = weight as f64 * LATENCY.div_duration_f64(latency).min(MOST_GROWTH);
        let is_late = was_awaited && latency > LATENCY;
        let floor = if is_late { self.least_turns() } else { self.slice_turns };
        self.slice_turns = (fitting as u64).clamp(floor, MOST_SLICE_TURNS);
    }
}
